"""ConceptNet's edges as steps of a walk. Nodes are positions in the pack's list of terms."""

import math
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

import numpy as np

from ..pack.pack import Pack


class Step(NamedTuple):
    """An edge of any of `relations`, followed in one direction or in both."""

    relations: tuple[str, ...]
    direction: Literal["forward", "backward", "both"] = "forward"

    def turned(self) -> "Step":
        if self.direction == "both":
            return self
        return Step(self.relations, "backward" if self.direction == "forward" else "forward")

    def __str__(self) -> str:
        tail = "-" if self.direction == "forward" else "<-"
        head = "-" if self.direction == "backward" else "->"
        return f"{tail}{'/'.join(self.relations)}{head}"


Pattern = tuple[Step, ...]

RELATED = Step(("RelatedTo",), "both")
SYNONYM = Step(("Synonym",), "both")
USED_FOR = Step(("UsedFor",))
RECEIVES_ACTION = Step(("ReceivesAction",))
CAPABLE_OF = Step(("CapableOf",))


class Edges:
    """A sparse matrix of ones: its distinct cells, ordered by row."""

    def __init__(self, starts: np.ndarray, ends: np.ndarray) -> None:
        cells = np.sort(starts.astype(np.int64) << 32 | ends)
        cells = cells[np.diff(cells, prepend=-1) > 0]
        self.starts, self.ends = cells >> 32, cells & 0xFFFFFFFF

    @staticmethod
    def along(step: Step, starts: np.ndarray, ends: np.ndarray) -> "Edges":
        """Edges as they were stated, laid in the direction in which `step` follows them."""
        if step.direction == "both":
            return Edges(np.concatenate([starts, ends]), np.concatenate([ends, starts]))
        return Edges(starts, ends) if step.direction == "forward" else Edges(ends, starts)

    @cached_property
    def arrivals(self) -> np.ndarray:
        """For each edge, how many edges share its end."""
        return np.bincount(self.ends)[self.ends]

    @cached_property
    def _rows(self) -> tuple[np.ndarray, np.ndarray]:
        """Each node's first edge, and how many it has. The last node stands for all beyond it."""
        heads = np.flatnonzero(np.diff(self.starts, prepend=-1))
        first, lengths = np.zeros((2, self.starts.max(initial=0) + 2), dtype=np.int32)
        first[self.starts[heads]] = heads
        lengths[self.starts[heads]] = np.diff(heads, append=len(self.starts))
        return first, lengths

    def leaving(self, nodes: np.ndarray, most: float = math.inf) -> tuple[np.ndarray, np.ndarray]:
        """The edges from those `nodes` that have at `most` so many, and which each one leaves."""
        first, lengths = (column.take(nodes, mode="clip") for column in self._rows)
        lengths[lengths > most] = 0
        owners = np.repeat(np.arange(len(nodes)), lengths)
        return np.arange(len(owners)) + (first - np.cumsum(lengths) + lengths)[owners], owners


@lru_cache(maxsize=32)
def asserted(relations: Sequence[str], pack: Pack) -> tuple[np.ndarray, np.ndarray]:
    """The starts and ends of the pack's edges of some relations, less the denied ones."""
    facts = pack.facts
    wanted = np.zeros(len(facts), dtype=bool)
    for number, name in enumerate(facts.relation_names):
        if name in relations:
            wanted |= facts.relations == number
    chosen = np.flatnonzero(wanted)
    chosen = chosen[facts.weights[chosen] > 0]
    return facts.starts_of(chosen), facts.ends.values[chosen]


@lru_cache(maxsize=32)
def edges_of(step: Step, pack: Pack) -> Edges:
    return Edges.along(step, *asserted(step.relations, pack))
