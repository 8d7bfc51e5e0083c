"""The methods by name. Each measures a grid of pairs, and fits a judge to those measures."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ...common.errors import InputError
from ..lexicon.things import Thing
from ..pack.pack import Pack
from ..scoring.walks import Finding
from .baselines import common_nodes, connecting_paths, wu_palmer
from .combined import Combination, combined_features
from .link_predictor import receives_action
from .pairs import Measure, Measures
from .patterns import Cluster, f1_of_each, patterns_found

COMBINED, PATTERNS, EMBEDDING = "combined", "patterns", "embedding"
PAPER_TOP_K = (1, 3, 5)


@dataclass(frozen=True)
class Cutoff:
    """For a method that gives its own score, and learns only where yes begins."""

    threshold: float = 0.5

    @classmethod
    def blank(cls, measures: Measures) -> "Cutoff":
        return cls()

    def refitted(self, measures: Measures, labels: np.ndarray) -> "Cutoff":
        """The threshold with the best F1, halfway between two scores. A score of 0 is always no."""
        scores, places = np.unique(np.append(measures["score"], 0), return_inverse=True)
        if len(scores) == 1:
            return self
        accepted = np.cumsum(np.bincount(places)[:0:-1])
        right = np.cumsum(np.bincount(places, np.append(labels, False))[:0:-1])
        lowest = len(scores) - 1 - int(np.argmax(right / (accepted + labels.sum())))
        return Cutoff(float(scores[lowest - 1 : lowest + 1].mean()))

    @classmethod
    def from_json(cls, figures: Mapping[str, Any]) -> "Cutoff":
        return cls(float(figures["threshold"]))

    def as_json(self) -> dict[str, Any]:
        return {"threshold": self.threshold}

    def scores(self, measures: Measures) -> np.ndarray:
        return measures["score"]

    def signals(self, measures: Measures) -> dict[str, float]:
        return {name: values[0].item() for name, values in measures.items() if name != "score"}

    def findings(self, thing: Thing, action: str, pack: Pack) -> list[Finding]:
        return []


class TopK(Cutoff):
    """For a score of 1 over a rank. Fitting chooses among the paper's values of k."""

    @staticmethod
    def of(k: int) -> "TopK":
        return TopK(1 / (k + 0.5))

    def refitted(self, measures: Measures, labels: np.ndarray) -> "TopK":
        rules = [TopK.of(k) for k in PAPER_TOP_K]
        answers = measures["score"][:, None] > [rule.threshold for rule in rules]
        return rules[int(f1_of_each(answers, labels).argmax())]


Judge = Combination | Cluster | Cutoff
"""`scores` takes any number of pairs. `signals` and `findings` explain one."""


class Method(NamedTuple):
    name: str
    measure: Measure
    judge: type[Judge]


METHODS = {
    method.name: method
    for method in (
        Method(COMBINED, combined_features, Combination),
        Method(PATTERNS, patterns_found, Cluster),
        Method("connecting-paths", connecting_paths, Cutoff),
        Method("common-nodes", common_nodes, Cutoff),
        Method("wu-palmer", wu_palmer, Cutoff),
        Method(EMBEDDING, receives_action, TopK),
    )
}


def method_named(name: str) -> Method:
    if (method := METHODS.get(str(name).lower().replace("_", "-"))) is None:
        raise InputError(f"unknown method {name!r}: use {', '.join(METHODS)}")
    return method
