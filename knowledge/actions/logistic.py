"""Logistic regression with a Gaussian prior."""

from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from scipy.sparse.linalg import LinearOperator

_ITERATIONS = 200


def fit_logistic(
    design: "np.ndarray | LinearOperator",
    labels: np.ndarray,
    prior: np.ndarray,
    penalties: np.ndarray,
) -> np.ndarray:
    """The likeliest weights for `design` [case, weight]. `penalties` hold each near its `prior`."""
    from scipy.optimize import minimize
    from scipy.special import expit

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        log_odds, change = design @ weights, weights - prior
        surprise = np.logaddexp(0, np.where(labels, -log_odds, log_odds)).sum(dtype=float)
        gradient = design.T @ (expit(log_odds) - labels)
        return surprise + penalties @ change**2 / 2, gradient + penalties * change

    return minimize(loss, prior, jac=True, method="L-BFGS-B", options={"maxiter": _ITERATIONS}).x
