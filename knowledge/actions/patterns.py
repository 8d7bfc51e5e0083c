"""The paper's Relation Pattern method: which sequences of relations lead from object to action."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np

from ..lexicon.things import Thing
from ..pack.pack import Pack
from ..scoring.edges import (
    CAPABLE_OF,
    RECEIVES_ACTION,
    RELATED,
    SYNONYM,
    USED_FOR,
    Edges,
    Pattern,
    Step,
)
from ..scoring.walks import Finding, halves, heaviest_path
from .graph import Graph, Nodes
from .pairs import Measures

if TYPE_CHECKING:
    from scipy.sparse import csr_array

STEPS = (RELATED, SYNONYM, USED_FOR, RECEIVES_ACTION, CAPABLE_OF)
PATTERN_RELATIONS = tuple(step.relations[0] for step in STEPS)
LONGEST = 4
LEAST_WEIGHT = 0.1
_PATTERNS_SHOWN = 5


@cache
def all_patterns() -> dict[str, Pattern]:
    """By name, such as `RelatedTo UsedFor`. The order is that of every array of patterns."""
    return {
        " ".join(step.relations[0] for step in pattern): pattern
        for length in range(1, LONGEST + 1)
        for pattern in product(STEPS, repeat=length)
        if set(pattern) != {SYNONYM}
    }


def count_walks(graph: Graph, objects: Nodes, actions: Nodes) -> np.ndarray:
    """The number of walks [object, action, pattern], as products of the patterns' halves."""
    from scipy.sparse import vstack

    def ends(start: "csr_array", steps: Pattern) -> "csr_array":
        for at, step in enumerate(steps):
            start = (graph.pruned(start) if at else start) @ graph.matrix(step)
        return start

    splits = [halves(pattern) for pattern in all_patterns().values()]
    inward = list(dict.fromkeys(steps for _, steps in splits))
    from_objects, from_actions = graph.rows_at(objects), graph.rows_at(actions)
    middles = [graph.pruned(ends(from_actions, s)) if s else from_actions for s in inward]
    to_actions = vstack(middles).T.tocsr()
    products = {
        steps: (ends(from_objects, steps) @ to_actions)
        .toarray()
        .reshape(len(objects), len(inward), len(actions))
        for steps in dict.fromkeys(steps for steps, _ in splits)
    }
    return np.stack([products[out][:, inward.index(back)] for out, back in splits], axis=-1)


def patterns_found(things: Sequence[Thing], actions: Sequence[str], pack: Pack) -> Measures:
    graph = Graph.of(pack)
    objects = [graph.object_node(thing) for thing in things]
    return {"found": count_walks(graph, objects, [graph.action_node(a) for a in actions]) > 0}


def f1_of_each(found: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Equation 4: for each column of `found` [pair, pattern], the F1 of saying yes there."""
    return 2 * found[labels].sum(axis=0) / np.maximum(found.sum(axis=0) + labels.sum(), 1)


@dataclass(frozen=True)
class Cluster:
    """The patterns over some relations. A pair scores the weight of the best that connects it.

    So the answer is yes if any pattern is found whose weight is above `threshold`.
    """

    weights: Mapping[str, float]
    threshold: float = LEAST_WEIGHT
    relations: tuple[str, ...] = PATTERN_RELATIONS

    @staticmethod
    def blank(measures: Measures) -> "Cluster":
        return Cluster({})

    def refitted(self, measures: Measures, labels: np.ndarray) -> "Cluster":
        weights = zip(all_patterns(), f1_of_each(measures["found"], labels), strict=True)
        return replace(self, weights={name: round(float(w), 4) for name, w in weights if w > 0})

    @staticmethod
    def from_json(figures: Mapping[str, Any]) -> "Cluster":
        weights = {name: float(weight) for name, weight in figures["weights"].items()}
        return Cluster(weights, float(figures["threshold"]), tuple(figures["relations"]))

    def as_json(self) -> dict[str, Any]:
        return {"threshold": self.threshold, "relations": self.relations, "weights": self.weights}

    def scores(self, measures: Measures) -> np.ndarray:
        weights = self._own_weights()
        order = np.argsort(-weights)
        found = measures["found"][:, order]
        return weights[order][found.argmax(axis=1)] * found.any(axis=1)

    def signals(self, measures: Measures) -> dict[str, float]:
        return {"patterns found": int((measures["found"][0] & (self._own_weights() > 0)).sum())}

    def findings(self, thing: Thing, action: str, pack: Pack) -> list[Finding]:
        """The weightiest patterns that connect one pair."""
        graph = Graph.of(pack)
        start, end = graph.object_node(thing), graph.action_node(action)
        if start is None or end is None:
            return []

        @cache
        def to_kept(step: Step) -> Edges:
            edges = graph.edges(step)
            kept = graph.kept[edges.ends]
            return Edges(edges.starts[kept], edges.ends[kept])

        counts = count_walks(graph, [start], [end])[0, 0]
        weights = self._own_weights() * (counts > 0)
        patterns = list(all_patterns().values())
        findings = []
        for at in np.argsort(-weights, kind="stable")[:_PATTERNS_SHOWN]:
            edges_of = to_kept if len(patterns[at]) > 1 else graph.edges
            if weights[at] and (path := heaviest_path([start], patterns[at], [end], edges_of)):
                findings.append(
                    path.as_finding(float(weights[at]), int(counts[at]), pack.facts.terms)
                )
        return findings

    def _own_weights(self) -> np.ndarray:
        within = set(self.relations).issuperset
        return np.array([self.weights.get(n, 0.0) * within(n.split()) for n in all_patterns()])
