"""The graph of Vassiliades et al. (2021), section 3.1: ConceptNet, pruned by WordNet's classes.

The paper joins a two-hop subgraph for each label. A walk of up to four edges between two labels
never leaves their two subgraphs, so one pruned graph for the whole pack gives the same walks, and a
pair's score does not depend on the other pairs. A label is never pruned, but a node that only its
being a label has saved is no stop on anyone's way.
"""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import combinations
from typing import TYPE_CHECKING

import numpy as np

from ..lexicon.things import Thing
from ..pack.pack import Pack
from ..pack.wordnet import Link, Synset, WordNet
from ..scoring.edges import SYNONYM, Edges, Step, asserted
from ..scoring.nodes import node_named

if TYPE_CHECKING:
    from scipy.sparse import csr_array

ANY_RELATION = Step(
    (
        *("RelatedTo", "UsedFor", "LocatedAt", "FormOf", "IsA", "PartOf", "HasA", "CapableOf"),
        *("AtLocation", "HasProperty", "CreatedBy", "Synonym", "LocatedNear", "SimilarTo"),
        *("MadeOf", "ReceivesAction", "Causes", "HasSubevent", "HasFirstSubevent"),
        *("HasLastSubevent", "HasPrerequisite", "Antonym", "DefinedAs", "MannerOf", "HasContext"),
        *("EtymologicallyRelatedTo", "EtymologicallyDerivedFrom", "DistinctFrom", "DerivedFrom"),
        "SymbolOf",
    ),
    "both",
)
SUPER_CLASSES = (
    *("abstraction", "physical entity", "thing", "attribute", "communication", "group", "measure"),
    *("otherworld", "set", "causal agent", "matter", "object", "process", "substance", "change"),
)

Nodes = Sequence[int | None]
"""A node for each label, or None for a label that ConceptNet lacks."""


class Graph:
    def __init__(self, pack: Pack) -> None:
        self.pack = pack
        self.size = len(pack.facts.terms)
        self._edges: dict[Step, Edges] = {}
        self._matrices: dict[Step, csr_array] = {}

    @staticmethod
    @lru_cache(maxsize=2)
    def of(pack: Pack) -> "Graph":
        return Graph(pack)

    def object_node(self, thing: Thing) -> int | None:
        return self._first_node([thing.name, *self.pack.wordnet.synonyms(thing.synset)])

    def action_node(self, action: str) -> int | None:
        return self._first_node([action, action.split()[0]])

    def _first_node(self, names: Sequence[str]) -> int | None:
        nodes = (node_named(name, self.pack) for name in names)
        return next((node for node in nodes if node is not None), None)

    @cached_property
    def kept(self) -> np.ndarray:
        """Whether each node has a sense under one of the super-classes."""
        kept = np.zeros(self.size, dtype=bool)
        senses = _under_super_classes(self.pack.wordnet)
        kept[[node for sense in senses for node in self._members[sense]]] = True
        return kept

    def edges(self, step: Step) -> Edges:
        """Before pruning. WordNet's synonyms are added, since ConceptNet 4 has none."""
        if step not in self._edges:
            pairs = np.array(asserted(step.relations, self.pack))
            if SYNONYM.relations[0] in step.relations:
                pairs = np.hstack([pairs, self._synonyms])
            self._edges[step] = Edges.along(step, *pairs)
        return self._edges[step]

    def matrix(self, step: Step) -> "csr_array":
        if step not in self._matrices:
            edges = self.edges(step)
            self._matrices[step] = self._ones(edges.starts, edges.ends, self.size)
        return self._matrices[step]

    def rows_at(self, nodes: Nodes) -> "csr_array":
        """A row for each label, with a 1 at its node."""
        rows = [row for row, node in enumerate(nodes) if node is not None]
        return self._ones(np.array(rows), np.array([nodes[row] for row in rows]), len(nodes))

    def pruned(self, matrix: "csr_array") -> "csr_array":
        """The matrix without what it has in the columns of pruned nodes."""
        copy = matrix.copy()
        copy.data *= self.kept[copy.indices]
        copy.eliminate_zeros()
        return copy

    def subgraphs(self, nodes: Nodes) -> "csr_array":
        """A row for each label, with a 1 at each node of its pruned two-hop subgraph."""
        own, adjacency = self.rows_at(nodes), self.matrix(ANY_RELATION)
        near = own @ adjacency
        reached = own + self.pruned(near + near @ adjacency)
        reached.data[:] = 1
        return reached

    def _ones(self, rows: np.ndarray, columns: np.ndarray, height: int) -> "csr_array":
        from scipy.sparse import csr_array

        cells = rows.astype(np.int32), columns.astype(np.int32)
        return csr_array((np.ones(len(rows), dtype=np.int64), cells), shape=(height, self.size))

    @cached_property
    def _members(self) -> list[set[int]]:
        """The nodes of each synset's words."""
        wordnet = self.pack.wordnet
        node_of = dict(zip(self.pack.facts.terms, range(self.size), strict=True))
        return [
            {node_of[name] for name in wordnet.synonyms(synset) if name in node_of}
            for synset in range(len(wordnet))
        ]

    @cached_property
    def _synonyms(self) -> np.ndarray:
        pairs = [pair for nodes in self._members for pair in combinations(nodes, 2)]
        return np.array(pairs, dtype=np.int64).reshape(-1, 2).T


def _under_super_classes(wordnet: WordNet) -> set[Synset]:
    # A class is known by its synset's first word, as the paper lists it.
    queue = [
        sense
        for name in SUPER_CLASSES
        for sense in wordnet.senses(name, "")
        if wordnet.synonyms(sense)[0] == name
    ]
    found = set(queue)
    for upper in queue:
        lower = [sense for sense in wordnet.linked(upper, Link.HYPONYM) if sense not in found]
        found.update(lower)
        queue += lower
    return found
