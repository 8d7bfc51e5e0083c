"""ConceptNet's edges as a pack stores them: every relation, with weights and negations."""

from collections.abc import Container, Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from .storage import Part, Rows, position


class Fact(NamedTuple):
    """One edge. A negative weight denies it; assertions and denials are summed."""

    start: str
    relation: str
    end: str
    weight: float

    def __str__(self) -> str:
        relation = self.relation if self.weight > 0 else f"Not{self.relation}"
        return f"{self.start} {relation} {self.end}"


class Facts:
    """The edges, by their start. `starts`, `ends`, `relations` and `weights` are parallel."""

    def __init__(self, part: Part) -> None:
        self._part = part
        self._end_counts: dict[str, np.ndarray] = {}

    @cached_property
    def terms(self) -> list[str]:
        return self._part.strings("terms")

    @cached_property
    def relation_names(self) -> list[str]:
        return self._part.strings("relation_names")

    @cached_property
    def starts(self) -> np.ndarray:
        return np.repeat(np.arange(len(self.ends), dtype=np.int32), np.diff(self.ends.starts))

    @cached_property
    def ends(self) -> Rows:
        return self._part.rows("ends")

    @cached_property
    def relations(self) -> np.ndarray:
        return self._part.array("relations")

    @cached_property
    def weights(self) -> np.ndarray:
        return self._part.array("weights")

    def __len__(self) -> int:
        return len(self.relations)

    def __contains__(self, term: str) -> bool:
        return position(self.terms, term) is not None

    def about(self, term: str, relations: Container[str] | None = None) -> list[Fact]:
        """The edges that start at `term`: all, or those of some relations."""
        start = position(self.terms, term)
        if start is None:
            return []
        names, terms, span = self.relation_names, self.terms, self.ends.span(start)
        wanted = np.array([relations is None or name in relations for name in names])
        edges = span.start + np.flatnonzero(wanted[self.relations[span]])
        columns = (c[edges].tolist() for c in (self.relations, self.ends.values, self.weights))
        return [
            Fact(term, names[relation], terms[end], weight)
            for relation, end, weight in zip(*columns, strict=True)
        ]

    def starts_of(self, edges: np.ndarray) -> np.ndarray:
        """`starts[edges]`, without making the whole column."""
        return np.searchsorted(self.ends.starts, edges, side="right") - 1

    def pointing_at(self, term: str, relations: Iterable[str]) -> list[Fact]:
        """The asserted edges of some relations that end at `term`."""
        edges = np.flatnonzero(self.ends.values == position(self.terms, term))
        starts = self.starts_of(edges)
        facts = (
            Fact(self.terms[start], self.relation_names[self.relations[edge]], term, float(weight))
            for start, edge, weight in zip(starts, edges, self.weights[edges], strict=True)
        )
        return [fact for fact in facts if fact.relation in relations and fact.weight > 0]

    def count_about(self, term: str) -> int:
        start = position(self.terms, term)
        return 0 if start is None else int(self.ends.starts[start + 1] - self.ends.starts[start])

    def count_pointing_at(self, term: str, relation: str) -> int:
        """How many things are said to stand in `relation` to `term`."""
        end = position(self.terms, term)
        return 0 if end is None else int(self._ends_counted(relation)[end])

    def _ends_counted(self, relation: str) -> np.ndarray:
        if relation not in self._end_counts:
            wanted = np.array([name == relation for name in self.relation_names], dtype=bool)
            ends = self.ends.values[wanted[self.relations] & (self.weights > 0)]
            self._end_counts[relation] = np.bincount(ends, minlength=len(self.terms))
        return self._end_counts[relation]
