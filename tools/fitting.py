"""Labelled examples as matrices of signals, and the logistic models fitted to them."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from situated.knowledge import Pack, UnknownWordError, plain_name, read_name

FOLDS = 5
PENALTY = 2.0


def fold_of(name: str) -> int:
    """Objects and words are split by name, so that one is in the same fold in every set."""
    return zlib.crc32(plain_name(name).removesuffix("s").encode()) % FOLDS


def readable(names: Iterable[str], pack: Pack) -> list[str]:
    known = []
    for name in dict.fromkeys(names):
        with suppress(UnknownWordError):
            read_name(name, pack)
            known.append(name)
    return known


@dataclass
class Examples:
    """One row for each example. Rows that share a `choice` compete, and one of them is picked."""

    signals: list[str]
    values: np.ndarray
    labels: np.ndarray
    weights: np.ndarray
    folds: np.ndarray
    sets: np.ndarray
    choices: np.ndarray | None = None

    @staticmethod
    def of(rows: Sequence[dict], set_weights: dict[str, float] | None = None) -> "Examples":
        """Each row has "signals", "label", "name" and "set", and may have "choice"."""
        signals = sorted({name for row in rows for name in row["signals"]})
        choices = np.array([row["choice"] for row in rows]) if "choice" in rows[0] else None
        weights = np.array([(set_weights or {}).get(row["set"], 1.0) for row in rows])
        if choices is not None:
            # A word counts once, however many lists it is in.
            lists = defaultdict(set)
            for row in rows:
                lists[row["set"], row["name"]].add(row["choice"])
            weights /= [len(lists[row["set"], row["name"]]) for row in rows]
        return Examples(
            signals,
            np.array([[row["signals"].get(name, 0.0) for name in signals] for row in rows], float),
            np.array([row["label"] for row in rows], dtype=bool),
            weights,
            np.array([fold_of(row["name"]) for row in rows]),
            np.array([row["set"] for row in rows]),
            choices,
        )

    def fit(self, held_out: int | None = None, without: str | None = None) -> dict[str, float]:
        """Weights by signal, from all folds but one, and with one family of signals left out."""
        kept = [at for at, name in enumerate(self.signals) if name.split(".")[0] != without]
        rows = self.folds != held_out
        values = self.values[np.ix_(rows, kept)]
        centre, scale = values.mean(axis=0), values.std(axis=0) + 1e-9
        standard = (values - centre) / scale
        if self.choices is None:
            slopes, bias = _fit_facts(
                standard, self.labels[rows], self.weights[rows], self.sets[rows]
            )
        else:
            choices = np.unique(self.choices[rows], return_inverse=True)[1]
            slopes, bias = (
                _fit_choices(standard, self.labels[rows], self.weights[rows], choices),
                0.0,
            )
        weights = dict(zip((self.signals[at] for at in kept), slopes / scale, strict=True))
        if self.choices is None:
            weights["bias"] = bias - slopes @ (centre / scale)
            typical: Counter[str] = Counter()
            for at, share in zip(kept, slopes * centre / scale, strict=True):
                typical[f"typical:{self.signals[at].split('.')[0]}"] += share
            weights.update(typical)
        return {name: round(float(weight), 3) for name, weight in weights.items()}


CALIBRATING_SET = "scenes"


def _fit_facts(
    values: np.ndarray, labels: np.ndarray, weights: np.ndarray, sets: np.ndarray
) -> tuple[np.ndarray, float]:
    """Logistic regression in which each set has its own intercept.

    In some sets 0 means only "unlisted", and each has its own share of true cells. They all shape
    the slopes, but the intercept that is kept comes from the set in which every cell is judged.
    """
    names, set_of = np.unique(sets, return_inverse=True)
    design = np.hstack([values, np.eye(len(names))[set_of]])
    penalty = np.append(np.full(values.shape[1], PENALTY), np.full(len(names), 1e-3))
    coefficients = np.zeros(design.shape[1])
    for _ in range(25):  # Newton's method
        probabilities = expit(design @ coefficients)
        gradient = design.T @ (weights * (probabilities - labels)) + penalty * coefficients
        curvature = design.T * (weights * probabilities * (1 - probabilities)) @ design
        step = np.linalg.solve(curvature + np.diag(penalty), gradient)
        coefficients -= step
        if np.abs(step).max() < 1e-5:
            break
    intercepts = dict(zip(names, coefficients[values.shape[1] :], strict=True))
    return coefficients[: values.shape[1]], intercepts[CALIBRATING_SET]


def _fit_choices(
    values: np.ndarray, labels: np.ndarray, weights: np.ndarray, choices: np.ndarray
) -> np.ndarray:
    """A softmax over each choice's rows, of which any true one is right."""
    choice_weights = np.bincount(choices, weights) / np.bincount(choices)

    def loss(slopes: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp(values @ slopes)
        total, right = np.bincount(choices, odds), np.bincount(choices, odds * labels)
        gradient = values.T @ (weights * odds * (1 / total[choices] - labels / right[choices]))
        value = choice_weights @ np.log(total / right) + PENALTY / 2 * slopes @ slopes
        return value, gradient + PENALTY * slopes

    return minimize(loss, np.zeros(values.shape[1]), jac=True, method="L-BFGS-B").x
