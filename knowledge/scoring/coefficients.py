"""How signals are weighed. `tools/fit_coefficients.py` writes the file of fitted figures."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np

FILE = Path(__file__).parent / "coefficients.json"

SENSE_ALONE, SENSE_IN_CONTEXT, SUBSTITUTE = "sense alone", "sense in context", "substitute"

AFFINITY = "affinity.learnt"

Signals = dict[str, np.ndarray]
"""By name, such as `stated.weight`. The part before the dot is the signal's family."""


@dataclass(frozen=True, eq=False)
class Weighing:
    """Log odds from signals: a weighted sum, plus one hidden layer for how they interact.

    Signals are measured from their `typical` values. `hidden` is [signal, unit], and may be empty.
    So may the `axes` [thing or concept, dimension, axis], from which the signal `AFFINITY` comes.
    """

    signals: list[str]
    typical: np.ndarray
    slopes: np.ndarray
    bias: np.ndarray
    hidden: np.ndarray
    hidden_bias: np.ndarray
    hidden_slopes: np.ndarray
    axes: np.ndarray = field(default_factory=lambda: np.zeros((2, 0, 0), dtype=np.float32))

    @staticmethod
    def from_json(figures: Mapping[str, Any]) -> "Weighing":
        arrays = {k: np.array(v, dtype=np.float32) for k, v in figures.items() if k != "signals"}
        return Weighing(figures["signals"], **arrays)

    def affinity(self, things: np.ndarray, concepts: np.ndarray) -> np.ndarray:
        """How well each sort of thing goes with each sort of concept, from their term vectors.

        A cosine cannot learn that appliances are heavy, since the two words are not alike.
        """
        return with_constant(things) @ self.axes[0] @ (with_constant(concepts) @ self.axes[1]).T

    def log_odds(self, signals: Signals) -> np.ndarray:
        return self.weigh(self.departures(signals))

    def departures(self, signals: Signals) -> np.ndarray:
        """How far each signal [first axis] is from its typical value."""
        shape = np.broadcast_shapes(*(np.shape(values) for values in signals.values()))
        stacked = np.empty((len(self.signals), *shape), dtype=np.float32)
        for at, name in enumerate(self.signals):
            np.subtract(signals[name], self.typical[at], out=stacked[at], casting="unsafe")
        return stacked

    def weigh(self, departures: np.ndarray) -> np.ndarray:
        cases = departures.reshape(len(self.signals), -1).T
        units = np.tanh(cases @ self.hidden + self.hidden_bias)
        total = cases @ self.slopes + units @ self.hidden_slopes + self.bias
        return total.reshape(departures.shape[1:])

    def shares(self, departures: np.ndarray) -> dict[str, float]:
        """For one case, how much lower its log odds would be were each family merely typical."""
        log_odds = self.weigh(departures[:, None] * self._without_each_family)
        return dict(zip(self.families, (log_odds[-1] - log_odds[:-1]).tolist(), strict=True))

    @cached_property
    def families(self) -> list[str]:
        return sorted({family_of(name) for name in self.signals})

    @cached_property
    def _without_each_family(self) -> np.ndarray:
        """[signal, family], with a last column that leaves nothing out."""
        rows = [[family_of(name) != f for f in (*self.families, "")] for name in self.signals]
        return np.array(rows, dtype=np.float32)


Coefficients = Mapping[str, Weighing]


@cache
def fitted() -> Coefficients:
    """The weighing for senses, for each relation, and for substitutes."""
    document = json.loads(FILE.read_text(encoding="utf-8"))
    return {name: Weighing.from_json(figures) for name, figures in document.items()}


def with_constant(vectors: np.ndarray) -> np.ndarray:
    """One more dimension, through which a thing or a concept can count on its own."""
    return np.hstack([vectors, np.full((len(vectors), 1), 0.3, dtype=np.float32)])


def family_of(signal: str) -> str:
    return signal.partition(".")[0]


def logistic(log_odds: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-log_odds.astype(np.float64)))


def logit(probabilities: np.ndarray) -> np.ndarray:
    bounded = np.clip(probabilities, 1e-4, 1 - 1e-4)
    return np.log(bounded / (1 - bounded))
