"""Measures of probabilities against true-or-false labels."""

from collections.abc import Callable, Hashable, Sequence

import numpy as np

THRESHOLD = 0.5
_CALIBRATION_BINS = 10

Metric = Callable[[np.ndarray, np.ndarray], float]


def accuracy(labels: np.ndarray, probabilities: np.ndarray) -> float:
    return float(np.mean((probabilities > THRESHOLD) == labels))


def f1(labels: np.ndarray, probabilities: np.ndarray) -> float:
    yes = probabilities > THRESHOLD
    return float(2 * (yes & labels).sum() / max(yes.sum() + labels.sum(), 1))


def calibration_error(labels: np.ndarray, probabilities: np.ndarray) -> float:
    """The expected gap between confidence and frequency, over ten bins of equal width."""
    bins = np.minimum(probabilities * _CALIBRATION_BINS, _CALIBRATION_BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, probabilities - labels)).sum() / len(labels))


def average_precision(labels: np.ndarray, probabilities: np.ndarray) -> float:
    """The mean precision at each true cell's score. Tied cells are taken together."""
    at_least = probabilities >= probabilities[labels, None]
    return float(np.mean((at_least & labels).sum(axis=1) / at_least.sum(axis=1)))


def area_under_roc(labels: np.ndarray, probabilities: np.ndarray) -> float:
    gaps = probabilities[labels, None] - probabilities[~labels]
    return float(np.mean((np.sign(gaps) + 1) / 2))


def mean_by_group(
    metric: Metric, labels: np.ndarray, probabilities: np.ndarray, groups: Sequence[Hashable]
) -> float | None:
    """The metric's mean over the groups that have both labels; None if no group has."""
    members: dict[Hashable, list[int]] = {}
    for at, group in enumerate(groups):
        members.setdefault(group, []).append(at)
    values = [
        metric(labels[rows], probabilities[rows])
        for rows in members.values()
        if 0 < labels[rows].sum() < len(rows)
    ]
    return mean(values)


def spearman(first: np.ndarray, second: np.ndarray) -> float | None:
    """The correlation of their ranks. Ties share a rank, and a constant has no correlation."""
    ranks = [np.sign(values[:, None] - values).sum(axis=1) for values in (first, second)]
    return float(np.corrcoef(ranks)[0, 1]) if ranks[0].any() and ranks[1].any() else None


def best_accuracy(labels: np.ndarray, scores: np.ndarray) -> float:
    """The accuracy of a score that is no probability, at the threshold that suits it best."""
    thresholds = np.append(np.quantile(scores, np.linspace(0, 1, 101)), -np.inf)
    return float(((scores > thresholds[:, None]) == labels).mean(axis=1).max())


def mean(values: Sequence[float] | np.ndarray) -> float | None:
    return float(np.mean(values)) if len(values) else None
