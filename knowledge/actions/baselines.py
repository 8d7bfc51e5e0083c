"""The paper's Connecting Paths, Common Nodes and Wu-Palmer methods (its equations 1 to 3)."""

from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from ..lexicon.things import Thing
from ..pack.pack import Pack
from ..pack.wordnet import NOUN, VERB, Link, Synset, WordNet
from .graph import ANY_RELATION, Graph, Nodes
from .pairs import Measures

if TYPE_CHECKING:
    from scipy.sparse import csr_array


def connecting_paths(things: Sequence[Thing], actions: Sequence[str], pack: Pack) -> Measures:
    """Of the loop-free paths of up to four edges from either label, those that reach the other."""
    graph = Graph.of(pack)
    paths = _Paths.of(graph)
    objects = [graph.object_node(thing) for thing in things]
    targets = [graph.action_node(action) for action in actions]
    from_objects, connecting = paths.count(objects, targets)
    from_actions, _ = paths.count(targets, [])
    total = from_objects[:, None] + from_actions
    # The totals count paths to kept nodes, and the other label is kept for this pair in any case.
    total += connecting * (paths.is_pruned(objects)[:, None] + paths.is_pruned(targets))
    return {
        "score": 2 * connecting / np.maximum(total, 1),
        "connecting paths": 2 * connecting,
        "all paths": total,
    }


def common_nodes(things: Sequence[Thing], actions: Sequence[str], pack: Pack) -> Measures:
    graph = Graph.of(pack)
    of_objects = graph.subgraphs([graph.object_node(thing) for thing in things])
    of_actions = graph.subgraphs([graph.action_node(action) for action in actions])
    common = (of_objects @ of_actions.T).toarray()
    total = np.diff(of_objects.indptr)[:, None] + np.diff(of_actions.indptr) - common
    return {"score": common / np.maximum(total, 1), "common nodes": common, "all nodes": total}


def wu_palmer(things: Sequence[Thing], actions: Sequence[str], pack: Pack) -> Measures:
    """The object's sense against the most similar noun that names the action."""
    wordnet = pack.wordnet
    senses = [_nouns_of(action, wordnet) for action in actions]
    scores = [
        [max((wordnet.wu_palmer(thing.synset, s) for s in own), default=0.0) for own in senses]
        for thing in things
    ]
    return {"score": np.array(scores)}


def _nouns_of(action: str, wordnet: WordNet) -> list[Synset]:
    """Verbs share no taxonomy with objects, so "fold" is read as a noun, and "eat" as "eating"."""
    verb = action.split()[0]
    derived = [d for s in wordnet.senses(verb, VERB) for d in wordnet.linked(s, Link.DERIVED)]
    return wordnet.senses(verb) or [d for d in derived if wordnet.category(d).startswith(NOUN)]


class _Paths:
    """Counts loop-free paths without listing them. Two nodes have one edge, whatever its types.

    With the source left out of the graph, the rest of a path has at most three edges. Such a walk
    can only loop by turning straight back or round a triangle, and both are subtracted.
    """

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._kept = np.flatnonzero(graph.kept)
        self._to_kept = graph.matrix(ANY_RELATION)[:, self._kept]
        self._among_kept = self._to_kept[self._kept]
        self._degrees = np.diff(self._among_kept.indptr)
        self._round_trips = 2 * _triangles(self._among_kept)

    @staticmethod
    @lru_cache(maxsize=2)
    def of(graph: Graph) -> "_Paths":
        return _Paths(graph)

    def is_pruned(self, nodes: Nodes) -> np.ndarray:
        return np.array([n is not None and not self._graph.kept[n] for n in nodes], dtype=np.int64)

    def count(self, sources: Nodes, targets: Nodes) -> tuple[np.ndarray, np.ndarray]:
        """How many paths leave each source, and how many reach each target [source, target]."""
        graph = self._graph
        starts, ends = graph.rows_at(sources), graph.rows_at(targets)
        # Dense arrays are [kept node, source].
        is_source = starts[:, self._kept].T.toarray()
        is_kept = is_source.sum(axis=0)
        first = (starts @ self._to_kept).T.toarray()
        degrees = self._degrees[:, None] - first * is_kept

        def onward(paths: np.ndarray) -> np.ndarray:
            return (self._among_kept @ paths) * (1 - is_source)

        second = onward(first)
        third = onward(second) - degrees * first
        round_trips = self._round_trips[:, None] - 2 * second * is_kept
        fourth = onward(third) - (degrees - 1) * second - round_trips * first
        shorter = first + second + third

        at_kept = ends[:, self._kept] @ (shorter + fourth)
        direct = (ends @ graph.matrix(ANY_RELATION) @ starts.T).toarray()
        at_pruned = (direct + ends @ self._to_kept @ shorter) * self.is_pruned(targets)[:, None]
        is_other = 1 - (ends @ starts.T).toarray()
        return (shorter + fourth).sum(axis=0), ((at_kept + at_pruned) * is_other).T


def _triangles(adjacency: "csr_array") -> np.ndarray:
    """How many triangles each node is in.

    Edges are turned towards the higher degree first, so that no hub's neighbours are paired.
    """
    from scipy import sparse

    order = np.argsort(np.diff(adjacency.indptr), kind="stable")
    upward = sparse.csr_array(sparse.triu(adjacency[order][:, order]))
    lowest_to_highest = (upward @ upward) * upward
    middle_to_highest = (upward.T @ upward) * upward
    counts = np.empty(len(order), dtype=np.int64)
    counts[order] = (
        lowest_to_highest.sum(axis=1)
        + middle_to_highest.sum(axis=1)
        + lowest_to_highest.sum(axis=0)
    )
    return counts
