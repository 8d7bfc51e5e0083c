"""Short walks from both ends of a pattern, which meet in its middle.

A walk is weighed as in a symmetrically normalised adjacency matrix: each edge divides by the root
of the degrees at its two ends, so a walk through "person" says less than one through "blade".
"""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from .edges import Edges, Pattern, Step
from .vulgarity import is_vulgar

EdgesOf = Callable[[Step], Edges]

_CANDIDATES = 20


class Walks(NamedTuple):
    """Parallel arrays. `labels` says whose each walk is, and `nodes` has an array for each stop."""

    label_count: int
    labels: np.ndarray
    nodes: tuple[np.ndarray, ...]
    weights: np.ndarray

    @staticmethod
    def starting_at(groups: Sequence[Sequence[int]]) -> "Walks":
        """Walks of no edges, from each label's group of nodes."""
        labels = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
        nodes = np.array([node for group in groups for node in group], dtype=np.int64)
        return Walks(len(groups), labels, (nodes,), np.ones(len(nodes)))

    def extended(self, edges: Edges, hub: float) -> "Walks":
        """Each walk with each next edge, but none onward from a node with more than `hub`."""
        is_first = len(self.nodes) == 1
        taken, walks = edges.leaving(self.nodes[-1], math.inf if is_first else hub)
        labels = self.labels[walks]
        # The nodes that a label starts from count as one node, with all their edges.
        origins = labels if is_first else walks
        degrees = np.bincount(origins)[origins] * edges.arrivals[taken]
        nodes = (*(stop[walks] for stop in self.nodes), edges.ends[taken])
        return Walks(self.label_count, labels, nodes, self.weights[walks] / np.sqrt(degrees))

    def unweighted(self) -> "Walks":
        return self._replace(weights=np.ones(len(self.weights)))


def halves(pattern: Pattern) -> tuple[Pattern, Pattern]:
    """The steps from the object to the middle, and those from the action back to it."""
    middle = (len(pattern) + 1) // 2
    return pattern[:middle], tuple(step.turned() for step in reversed(pattern[middle:]))


def followed(walks: Walks, steps: Pattern, edges_of: EdgesOf, hub: float) -> Walks:
    for step in steps:
        walks = walks.extended(edges_of(step), hub)
    return walks


def total_weights(outward: Walks, inward: Walks) -> np.ndarray:
    """The weight of all the walks that meet [outward label, inward label]."""
    size = 1 + max(outward.nodes[-1].max(initial=0), inward.nodes[-1].max(initial=0))
    reached = np.zeros((2, size), dtype=bool)
    reached[0, outward.nodes[-1]] = reached[1, inward.nodes[-1]] = True
    shared = reached[0] & reached[1]
    middles = np.flatnonzero(shared)
    column_of = np.empty(size, dtype=np.int32)
    column_of[middles] = np.arange(len(middles))

    def table(walks: Walks) -> np.ndarray:
        meets = shared[walks.nodes[-1]]
        columns = column_of[walks.nodes[-1][meets]]
        shape = walks.label_count, len(middles)
        cells = walks.labels[meets] * len(middles) + columns
        return np.bincount(cells, walks.weights[meets], shape[0] * shape[1]).reshape(shape)

    return table(outward) @ table(inward).T


class Finding(NamedTuple):
    """A pattern that connects a pair: its weight, how many walks follow it, and one in words."""

    pattern: str
    weight: float
    walks: int
    example: str


class Path(NamedTuple):
    """One walk. `weight` is its own, and not its pattern's."""

    weight: float
    nodes: tuple[int, ...]
    pattern: Pattern

    def in_words(self, terms: Sequence[str]) -> str:
        names = ["..." if is_vulgar(terms[node]) else terms[node] for node in self.nodes]
        stops = zip(self.pattern, names[1:], strict=True)
        return " ".join([names[0], *(f"{step} {name}" for step, name in stops)])

    def as_finding(self, weight: float, walks: int, terms: Sequence[str]) -> Finding:
        return Finding(" ".join(map(str, self.pattern)), weight, walks, self.in_words(terms))


def heaviest_path(
    starts: Sequence[int],
    pattern: Pattern,
    ends: Sequence[int],
    edges_of: EdgesOf,
    hub: float = math.inf,
) -> Path | None:
    """A telling walk of one pattern between two labels: if it can be, one with no loop."""
    sides = [
        followed(Walks.starting_at([nodes]), steps, edges_of, hub)
        for nodes, steps in zip((starts, ends), halves(pattern), strict=True)
    ]
    outward, inward = sides
    orders = [np.argsort(-side.weights, kind="stable") for side in sides]
    # The first occurrence of a middle node is then the heaviest half that reaches it.
    _, first, second = np.intersect1d(
        outward.nodes[-1][orders[0]], inward.nodes[-1][orders[1]], return_indices=True
    )
    first, second = orders[0][first], orders[1][second]
    weights = outward.weights[first] * inward.weights[second]
    paths = []
    for at in np.argsort(-weights, kind="stable")[:_CANDIDATES]:
        there = [int(stop[first[at]]) for stop in outward.nodes]
        back = [int(stop[second[at]]) for stop in inward.nodes[-2::-1]]
        paths.append(Path(float(weights[at]), (*there, *back), pattern))
    return max(paths, key=lambda path: len(set(path.nodes)), default=None)
