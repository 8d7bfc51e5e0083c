"""Choosing what to show. Each kind has dozens of links, and a reader can follow only a few.

The kinds of interest stand in column 0. What they are goes to the left, and what they are for and
where they are to the right. Each side has two columns, so no edge has to pass a column by.
"""

from collections.abc import Sequence

import numpy as np

from ...knowledge import AT_LOCATION, HAS_PROPERTY, IS_A, RELATIONS, Thing
from ..beliefs import believed, is_member
from ..experience import BELONGS_AT
from ..fragments import Subject
from ..knowing import LIKELY
from ..questions import listed
from ..situation import Situation
from ..tables import Attribute


class Sketch:
    """The column of each subject to show, and the strength of each edge between them.

    Every kind in `centre` has its strongest `links` of each relation, and an edge of any strength
    to each attribute in `named`.
    """

    def __init__(
        self, situation: Situation, centre: Sequence[Thing], named: Sequence[Subject], links: int
    ) -> None:
        self._situation = situation
        self.columns: dict[Subject, int] = dict.fromkeys(centre, 0)
        self.edges: dict[tuple[Subject, Subject], float] = {}
        for subject in named:
            self.columns.setdefault(subject, _side(subject))
        self._add_attributes(centre, named, links)
        self._add_taxonomy(centre, named, links)
        if links:
            self._add_holders()

    def _link(self, parent: Subject, child: Subject, strength: float) -> None:
        self.columns.setdefault(child, self.columns[parent] + _side(child))
        self.edges[parent, child] = strength

    def _add_attributes(
        self, centre: Sequence[Thing], named: Sequence[Subject], links: int
    ) -> None:
        attributes = list(dict.fromkeys([*_attributes(named), *self._on_offer(centre)]))
        strengths = believed(self._situation, centre, attributes).probabilities
        for kind, row in zip(centre, strengths, strict=True):
            # The taxonomy gives most of what a thing is, so `IsA` attributes get one link fewer.
            room = dict.fromkeys([*RELATIONS, BELONGS_AT], links) | {IS_A: min(links - 1, 1)}
            for at in np.argsort(-row, kind="stable"):
                attribute = attributes[at]
                if attribute in named or (row[at] >= LIKELY and room[attribute.relation] > 0):
                    room[attribute.relation] -= 1
                    self._link(kind, attribute, float(row[at]))

    def _on_offer(self, centre: Sequence[Thing]) -> list[Attribute]:
        """Not the environment: everything is there, and its edges would cross all the others."""
        situation = self._situation
        known = [s for relation in RELATIONS for s in listed(situation, relation, centre)]
        everywhere = (AT_LOCATION, situation.environment)
        return [a for a in _attributes([*known, *situation.experience.tallies]) if a != everywhere]

    def _add_taxonomy(self, centre: Sequence[Thing], named: Sequence[Subject], links: int) -> None:
        if links:
            for column in (0, -1):
                for kind in self._kinds_in(column):
                    for parent in self._nearest_above(kind, list(self._situation.tables.row_of))[
                        :1
                    ]:
                        self._link(kind, parent, 1.0)
        # A named kind may stand any number of steps above, so it gets an edge of its own.
        asked = [subject for subject in named if isinstance(subject, Thing)]
        for kind in [*centre, *(kind for kind in asked if kind not in centre)]:
            for parent in self._nearest_above(kind, [*centre, *asked]):
                self._link(kind, parent, 1.0)

    def _kinds_in(self, column: int) -> list[Thing]:
        return [s for s, at in self.columns.items() if at == column and isinstance(s, Thing)]

    def _nearest_above(self, kind: Thing, among: Sequence[Thing]) -> list[Thing]:
        """The ancestors in `among` with no other of them in between, the most specific first."""
        situation = self._situation
        above = [k for k in dict.fromkeys(among) if k != kind and is_member(situation, kind, k)]
        nearest = [
            k for k in above if not any(o != k and is_member(situation, o, k) for o in above)
        ]
        return sorted(nearest, key=lambda k: (len(situation.tables.below.get(k, ())), k))

    def _add_holders(self) -> None:
        held = set()
        for place, holder, strength in sorted(
            self._situation.tables.holders, key=lambda edge: -edge.strength
        ):
            inner = Attribute(AT_LOCATION, place)
            if strength >= LIKELY and self.columns.get(inner) == 1 and inner not in held:
                held.add(inner)
                self._link(inner, Attribute(AT_LOCATION, holder), strength)


def _attributes(subjects: Sequence[Subject]) -> list[Attribute]:
    return [subject for subject in subjects if isinstance(subject, Attribute)]


def _side(subject: Subject) -> int:
    return -1 if isinstance(subject, Thing) or subject.relation in (IS_A, HAS_PROPERTY) else 1
