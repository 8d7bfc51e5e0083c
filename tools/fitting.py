"""Labelled examples as matrices of signals, and the weighings fitted to them."""

import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from situated.knowledge import plain_name
from situated.knowledge.scoring.coefficients import AFFINITY, Weighing, family_of, with_constant

FOLDS = 5
_HIDDEN_UNITS, _AXES = 10, 16
# One fit depends much on where it starts, so several are averaged.
_RUNS = 3
_SLOPE_PENALTY, _AXIS_PENALTY = 2.0, 2.0


def fold_of(name: str) -> int:
    """Objects and words are split by name, so that one is in the same fold in every set."""
    return zlib.crc32(plain_name(name).removesuffix("s").encode()) % FOLDS


class Example(NamedTuple):
    """`name` decides the fold. Examples that share a `choice` compete, and one is picked.

    A fact has the term `vectors` of its thing and its concept.
    """

    signals: dict[str, float]
    label: bool
    name: str
    set: str
    choice: int = -1
    vectors: Sequence[np.ndarray] = ((), ())


@dataclass
class Examples:
    signals: list[str]
    values: np.ndarray
    labels: np.ndarray
    names: np.ndarray
    sets: np.ndarray
    choices: np.ndarray
    vectors: np.ndarray
    folds: np.ndarray

    @staticmethod
    def of(examples: Sequence[Example]) -> "Examples":
        signals = sorted(examples[0].signals)
        values = np.array([[e.signals[name] for name in signals] for e in examples], np.float32)
        columns = [np.array(column) for column in list(zip(*examples, strict=True))[1:]]
        folds = np.array([fold_of(example.name) for example in examples])
        return Examples(signals, values, *columns, folds)

    def without(self, fold: int | None = None, family: str | None = None) -> "Examples":
        rows = self.folds != fold
        kept = [at for at, name in enumerate(self.signals) if family_of(name) != family]
        columns = (self.labels, self.names, self.sets, self.choices, self.vectors, self.folds)
        values = self.values[np.ix_(rows, kept)]
        left = Examples([self.signals[at] for at in kept], values, *(c[rows] for c in columns))
        return replace(left, vectors=0 * left.vectors) if family == family_of(AFFINITY) else left

    def log_odds(self, weighing: Weighing) -> np.ndarray:
        signals = dict(zip(self.signals, self.values.T, strict=True))
        if weighing.axes.size:
            things, concepts = (with_constant(self.vectors[:, at]) for at in (0, 1))
            signals[AFFINITY] = (things @ weighing.axes[0] * (concepts @ weighing.axes[1])).sum(1)
        return weighing.log_odds(signals)

    def standardised(self) -> np.ndarray:
        return (self.values - self.values.mean(axis=0)) / self._scales

    def weighing(self, slopes, bias=0.0, hidden=None, hidden_bias=(), hidden_slopes=()) -> Weighing:
        """From figures that were fitted to the standardised values."""
        hidden = np.zeros((len(slopes), 0)) if hidden is None else hidden
        figures = (
            *(self.values.mean(axis=0), slopes / self._scales, bias),
            *(hidden / self._scales[:, None], hidden_bias, hidden_slopes),
        )
        return Weighing(self.signals, *(np.array(f, dtype=np.float32) for f in figures))

    @property
    def _scales(self) -> np.ndarray:
        spread = self.values.std(axis=0)
        return np.where(spread > 1e-6, spread, 1)


def fit_choices(examples: Examples) -> Weighing:
    """A softmax over each choice's rows, of which any true one is right."""
    values, labels = examples.standardised().astype(float), examples.labels
    _, first, choices = np.unique(examples.choices, return_index=True, return_inverse=True)
    # A word counts once, however many lists it is in.
    words = list(zip(examples.sets[first], examples.names[first], strict=True))
    lists = Counter(words)
    weights = np.array([1 / lists[word] for word in words])

    def loss(slopes: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp(values @ slopes)
        total, right = np.bincount(choices, odds), np.bincount(choices, odds * labels)
        errors = weights[choices] * odds * (1 / total[choices] - labels / right[choices])
        value = weights @ np.log(total / right) + _SLOPE_PENALTY / 2 * slopes @ slopes
        return value, values.T @ errors + _SLOPE_PENALTY * slopes

    return examples.weighing(minimize(loss, 0 * values[0], jac=True, method="L-BFGS-B").x)


def fit_labels(
    examples: Examples,
    set_weights: dict[str, float],
    units: int = 0,
    axes: int = 0,
    offsets: np.ndarray | float = 0.0,
    unit_penalty: float = 25.0,
    seed: int = 0,
) -> Weighing:
    """Logistic regression, with `units` hidden units and an affinity along `axes` axes.

    In some sets 0 means only "unlisted", and each has its own share of true cells. So each set has
    its own intercept, and the one that is kept is the first set's, in which every cell is judged.
    The `offsets` are added to each example's log odds, and are no part of the result.
    """
    used = np.isin(examples.sets, list(set_weights))
    values, labels = examples.standardised()[used], examples.labels[used]
    offsets = np.broadcast_to(offsets, used.shape)[used]
    set_of = np.array([list(set_weights).index(name) for name in examples.sets[used]])
    weights = np.array(list(set_weights.values()), dtype=np.float32)[set_of]
    things, concepts = (with_constant(examples.vectors[used, at]).astype("f") for at in (0, 1))
    width = values.shape[1]
    shapes = (width, len(set_weights), (width, units), units, units, (2, things.shape[1], axes))
    sizes = [np.prod(shape) for shape in shapes]
    penalties = (_SLOPE_PENALTY, 1e-3, unit_penalty, 0.1, unit_penalty, _AXIS_PENALTY)
    penalties = np.repeat(penalties, sizes)

    def unpacked(flat: np.ndarray) -> list[np.ndarray]:
        parts = np.split(flat.astype(np.float32), np.cumsum(sizes)[:-1])
        return [part.reshape(shape) for part, shape in zip(parts, shapes, strict=True)]

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        slopes, biases, hidden, hidden_bias, hidden_slopes, both_axes = unpacked(flat)
        active = np.tanh(values @ hidden + hidden_bias)
        left, right = things @ both_axes[0], concepts @ both_axes[1]
        log_odds = offsets + values @ slopes + biases[set_of] + active @ hidden_slopes
        log_odds = log_odds + (left * right).sum(axis=1)
        errors = (weights * (expit(log_odds) - labels)).astype(np.float32)
        inner = np.outer(errors, hidden_slopes) * (1 - active**2)
        gradient = (
            *(errors @ values, np.bincount(set_of, errors, len(biases))),
            *(values.T @ inner, inner.sum(axis=0), errors @ active),
            *(things.T @ (errors[:, None] * right), concepts.T @ (errors[:, None] * left)),
        )
        value = weights @ np.logaddexp(0, np.where(labels, -log_odds, log_odds), dtype=float)
        flat_gradient = np.concatenate([part.ravel() for part in gradient])
        return value + penalties @ flat**2 / 2, flat_gradient + penalties * flat

    start = np.random.default_rng(seed).normal(0, 0.1, sum(sizes))
    best = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 200}).x
    slopes, biases, *layer, both_axes = unpacked(best)
    return replace(examples.weighing(slopes, biases[0], *layer), axes=both_axes)


def fit_facts(
    examples: Examples, own: dict[str, float], public: dict[str, float], share: float
) -> Weighing:
    """Everything from the `own` sets, of which `share` is kept; then the slopes again, from all.

    So the `public` sets, which are not ours to reproduce, move only one figure for each signal.
    """
    runs = [fit_labels(examples, own, _HIDDEN_UNITS, _AXES, seed=seed) for seed in range(_RUNS)]
    left, sizes, right = np.linalg.svd(np.mean([r.axes[0] @ r.axes[1].T for r in runs], axis=0))
    rich = Weighing(
        signals=[*examples.signals, AFFINITY],
        typical=np.append(runs[0].typical, 0),
        slopes=np.append(0 * runs[0].slopes, share),
        bias=np.zeros(()),
        hidden=np.pad(np.hstack([run.hidden for run in runs]), ((0, 1), (0, 0))),
        hidden_bias=np.concatenate([run.hidden_bias for run in runs]),
        hidden_slopes=np.concatenate([run.hidden_slopes for run in runs]) * share / _RUNS,
        axes=(np.array([left, right.T]) * np.sqrt(sizes))[..., :_AXES],
    )
    plain = fit_labels(examples, own | public, offsets=examples.log_odds(rich))
    return replace(rich, slopes=np.append(plain.slopes, share), bias=plain.bias)
