"""Fitting a scorer to labelled examples, by penalised maximum likelihood."""

from typing import NamedTuple

import numpy as np

from .scorer import Features, Scorer

_FITTED = ("slopes", "bias", "hidden", "hidden_bias", "hidden_slopes", "thing_axes", "concept_axes")
_CONSTANT = 1e-3


class Vectors(NamedTuple):
    """Some distinct vectors, and which of them each example has."""

    distinct: np.ndarray
    rows: np.ndarray


class Examples(NamedTuple):
    """Arrays have one item for each example. A label may be a probability.

    Examples that share a number in `choices` compete, and any true one is right. `offsets` are
    added to the log odds, and are no part of the scorer. Only an affinity needs the vectors.
    """

    features: Features
    labels: np.ndarray
    weights: np.ndarray | float = 1.0
    choices: np.ndarray | None = None
    offsets: np.ndarray | float = 0.0
    things: Vectors | None = None
    concepts: Vectors | None = None


class Penalties(NamedTuple):
    """How firmly each sort of weight is held to its prior: the precision of a Gaussian."""

    slopes: float = 2.0
    bias: float = 1e-3
    units: float = 25.0
    axes: float = 2.0


def blank_scorer(examples: Examples, units: int = 0, axes: int = 0) -> Scorer:
    """Knows the range of each feature, and nothing of what it means."""
    names = sorted(examples.features)
    values = np.array([examples.features[name] for name in names], dtype=np.float32)
    spread = values.std(axis=1)
    sides = (examples.things, examples.concepts)
    shapes = [(len(names),), (), (len(names), units), (units,), (units,)]
    shapes += [(side.distinct.shape[1] if side and axes else 0, axes) for side in sides]
    zeros = (np.zeros(shape, dtype=np.float32) for shape in shapes)
    return Scorer(names, values.mean(axis=1), np.where(spread > _CONSTANT, spread, 1), *zeros)


def fit(
    prior: Scorer, examples: Examples, penalties: Penalties, steps: int = 200, seed: int = 0
) -> Scorer:
    """The likeliest weights. A few examples adjust the prior's, and many replace them."""
    from scipy.optimize import minimize

    values = np.ascontiguousarray(prior.standardised(examples.features))
    arrays = [getattr(prior, name) for name in _FITTED]
    sizes = [array.size for array in arrays]
    centre = np.concatenate([array.ravel() for array in arrays]).astype(float)
    units, axes = penalties.units, penalties.axes
    precisions = np.repeat([penalties.slopes, penalties.bias, units, 0.1, units, axes, axes], sizes)

    def scorer_of(flat: np.ndarray) -> Scorer:
        parts = np.split(flat.astype(np.float32), np.cumsum(sizes)[:-1])
        shaped = (part.reshape(array.shape) for part, array in zip(parts, arrays, strict=True))
        return Scorer(prior.features, prior.typical, prior.scales, *shaped)

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        surprise, gradient = _surprise(scorer_of(flat), values, examples)
        change = flat - centre
        return surprise + precisions @ change**2 / 2, gradient + precisions * change

    # Units and axes that are all zero have no gradient, so they start at random.
    noise = np.random.default_rng(seed).normal(0, 0.05, len(centre))
    start = centre + noise * np.repeat([not array.any() for array in arrays], sizes)
    return scorer_of(
        minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": steps}).x
    )


def log_odds_of(scorer: Scorer, examples: Examples) -> np.ndarray:
    things, concepts = _along_axes(scorer, examples)
    return scorer.log_odds(examples.features) + np.einsum("ea,ea->e", things, concepts)


def _surprise(scorer: Scorer, values: np.ndarray, examples: Examples) -> tuple[float, np.ndarray]:
    """The negative log likelihood, and its gradient in the order of `_FITTED`."""
    active = np.tanh(values @ scorer.hidden + scorer.hidden_bias)
    things, concepts = _along_axes(scorer, examples)
    log_odds = values @ scorer.slopes + scorer.bias + active @ scorer.hidden_slopes
    log_odds += np.einsum("ea,ea->e", things, concepts)
    surprises, errors = _errors(log_odds + examples.offsets, examples)
    errors = (examples.weights * errors).astype(np.float32)
    inner = 1 - active * active
    inner *= errors[:, None]
    gradient = [errors @ values, errors.sum(), values.T @ inner * scorer.hidden_slopes]
    gradient += [inner.sum(axis=0) * scorer.hidden_slopes, errors @ active]
    if scorer.thing_axes.size and examples.things and examples.concepts:
        gradient += [_axes_gradient(examples.things, errors, concepts)]
        gradient += [_axes_gradient(examples.concepts, errors, things)]
    total = float(np.sum(examples.weights * surprises, dtype=float))
    return total, np.concatenate([np.ravel(part) for part in gradient])


def _errors(log_odds: np.ndarray, examples: Examples) -> tuple[np.ndarray, np.ndarray]:
    """Each example's part of the loss, and the loss's slope in its log odds."""
    labels, choices = examples.labels, examples.choices
    if choices is None:
        softplus = np.maximum(log_odds, 0) + np.log1p(np.exp(-np.abs(log_odds)))
        return softplus - labels * log_odds, np.exp(log_odds - softplus) - labels
    odds = np.exp(log_odds.astype(float))
    total, right = np.bincount(choices, odds)[choices], np.bincount(choices, odds * labels)[choices]
    return np.log(total / right) / np.bincount(choices)[choices], odds * (
        1 / total - labels / right
    )


def _along_axes(scorer: Scorer, examples: Examples) -> tuple[np.ndarray, np.ndarray]:
    things, concepts = examples.things, examples.concepts
    if not scorer.thing_axes.size or things is None or concepts is None:
        none = np.zeros((len(examples.labels), 0), dtype=np.float32)
        return none, none
    return (
        (things.distinct @ scorer.thing_axes).take(things.rows, axis=0),
        (concepts.distinct @ scorer.concept_axes).take(concepts.rows, axis=0),
    )


def _axes_gradient(side: Vectors, errors: np.ndarray, other_side: np.ndarray) -> np.ndarray:
    from scipy.sparse import csc_array

    shape = len(side.distinct), len(errors)
    errors_by_vector = csc_array((errors, side.rows, np.arange(len(errors) + 1)), shape=shape)
    return side.distinct.T @ (errors_by_vector @ other_side)
