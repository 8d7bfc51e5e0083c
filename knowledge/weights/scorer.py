"""A scorer turns features into log odds. Senses, facts and affordances each have their own."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np

FOLDER = Path(__file__).parent

Features = dict[str, np.ndarray]
"""By name, such as `stated.weight`. The part before the dot is the feature's family."""

AFFINITY = "affinity"

# Above about this many multiplications BLAS starts threads, which cost more than they save here.
_ONE_THREAD = 2**18


@dataclass(frozen=True, eq=False)
class Scorer:
    """A weighted sum of standardised features, plus a hidden layer, plus an affinity.

    `hidden` is [feature, unit]. The affinity is the dot product of a thing's vector and a concept's
    along some learnt axes [dimension, axis]: a cosine cannot tell that appliances are heavy, since
    the two words are not alike. There may be no units and no axes.
    """

    features: list[str]
    typical: np.ndarray
    scales: np.ndarray
    slopes: np.ndarray
    bias: np.ndarray
    hidden: np.ndarray
    hidden_bias: np.ndarray
    hidden_slopes: np.ndarray
    thing_axes: np.ndarray
    concept_axes: np.ndarray

    @staticmethod
    @cache
    def shipped(name: str) -> "Scorer":
        return Scorer.from_json(json.loads((FOLDER / f"{name}.json").read_text(encoding="utf-8")))

    @staticmethod
    def from_json(document: Mapping[str, Any]) -> "Scorer":
        arrays = (np.array(document[field.name], dtype=np.float32) for field in fields(Scorer)[1:])
        scorer = Scorer([str(name) for name in document["features"]], *arrays)
        shapes = {scorer.typical.shape, scorer.scales.shape, scorer.slopes.shape}
        units = {scorer.hidden.shape[1:], scorer.hidden_bias.shape, scorer.hidden_slopes.shape}
        axes = {scorer.thing_axes.shape[1:], scorer.concept_axes.shape[1:]}
        is_sound = len(units) == len(axes) == 1 and scorer.scales.all() and not scorer.bias.shape
        if shapes != {(len(scorer.features),)} or not is_sound:
            raise ValueError("the weights do not match the features")
        return scorer

    def as_json(self) -> dict[str, Any]:
        arrays = {field.name: getattr(self, field.name) for field in fields(self)[1:]}
        rounded = {
            name: np.round(array.astype(float), 4).tolist() for name, array in arrays.items()
        }
        return {"features": self.features, **rounded}

    def ship(self, name: str) -> None:
        """Replace the shipped weights, with a line for each array so that a refit can be read."""
        lines = (f' "{key}": {json.dumps(value)}' for key, value in self.as_json().items())
        (FOLDER / f"{name}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")

    def log_odds(self, features: Features) -> np.ndarray:
        """Without the affinity. The features broadcast to one shape, which the result has."""
        return self.weigh(self.standardised(features))

    def standardised(self, features: Features) -> np.ndarray:
        """The features along a last axis."""
        shape = np.broadcast_shapes(*{np.shape(values) for values in features.values()})
        stacked = np.empty((len(self.features), *shape), dtype=np.float32)
        for at, name in enumerate(self.features):
            stacked[at] = features[name]
        standardised = stacked.transpose(*range(1, stacked.ndim), 0)
        standardised -= self.typical
        standardised /= self.scales
        return standardised

    def weigh(self, standardised: np.ndarray) -> np.ndarray:
        cases = standardised.reshape(-1, len(self.features))
        total = product(cases, self.slopes) + self.bias
        if self.hidden.size:
            units = np.tanh(product(cases, self.hidden) + self.hidden_bias)
            total += product(units, self.hidden_slopes)
        return total.reshape(standardised.shape[:-1])

    def shares(self, standardised: np.ndarray) -> dict[str, float]:
        """For one case, how much lower its log odds would be were each family merely typical."""
        log_odds = self.weigh(standardised * self._without_each_family)
        return dict(zip(self.families, (log_odds[-1] - log_odds[:-1]).tolist(), strict=True))

    @cached_property
    def positions(self) -> dict[str, int]:
        return {name: at for at, name in enumerate(self.features)}

    @cached_property
    def families(self) -> list[str]:
        return sorted({family_of(name) for name in self.features})

    @cached_property
    def _without_each_family(self) -> np.ndarray:
        """[family, feature], with a last row that leaves nothing out."""
        rows = [[family_of(name) != f for name in self.features] for f in (*self.families, "")]
        return np.array(rows, dtype=np.float32)


def family_of(feature: str) -> str:
    return feature.partition(".")[0]


def product(rows: np.ndarray, other: np.ndarray) -> np.ndarray:
    """`rows @ other`, in pieces small enough to stay on the caller's thread."""
    step = max(_ONE_THREAD // max(other.size, 1), 1)
    if len(rows) <= step:
        return rows @ other
    return np.concatenate([rows[at : at + step] @ other for at in range(0, len(rows), step)])


def logistic(log_odds: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-log_odds.astype(np.float64)))


def logit(probabilities: np.ndarray) -> np.ndarray:
    bounded = np.clip(probabilities, 1e-4, 1 - 1e-4)
    return np.log(bounded / (1 - bounded))
