"""Choosing what to show. Each kind has dozens of links, and a reader can follow only a few.

The kinds of interest stand in column 0. What they are goes to the left, and what they are for and
where they are to the right. Each side has two columns, so no edge has to pass a column by.
"""

from collections.abc import Sequence

import numpy as np

from ...knowledge import AT_LOCATION, HAS_PROPERTY, IS_A, RELATIONS, Thing
from ..model.facts import LIKELY, QUERY_RELATIONS, Attribute, Subject
from ..query.links import strengths_of
from ..query.questions import listed
from ..structure.situation import Situation

# Of two links about as strong, one to a node that is there already says more, and takes less room.
_SHARING_BONUS = 0.06
# An attribute that nearly every kind has is uninformative, and its edges clutter the picture.
_COMMONPLACE_PENALTY = 0.5
_FAINTEST = 0.1
_MOST_KINDS_WITH_HOLDERS = 10


class Sketch:
    """The column of each subject to show, and the strength of each edge between them.

    Every kind in `centre` has its edges to what is `named`, and strong ones to other attributes
    until it has `links` of each relation.
    """

    def __init__(
        self, situation: Situation, centre: Sequence[Thing], named: Sequence[Subject], links: int
    ) -> None:
        self._situation, self._centre, self._named = situation, centre, named
        self.columns: dict[Subject, int] = dict.fromkeys(centre, 0)
        self.edges: dict[tuple[Subject, Subject], float] = {}
        for subject in named:
            self.columns.setdefault(subject, _side(subject))
        if links:
            self._add_parents()
        self._add_named_kinds()
        self._add_attributes(links)
        if len(centre) <= _MOST_KINDS_WITH_HOLDERS:
            self._add_holders()

    def add_influence(self, cause: Subject | None, effect: Subject | None, strength: float) -> None:
        """A material or a state stands beside the kinds, with an edge to what it decides."""
        if cause is not None and effect in self.columns and effect not in self._centre:
            if self.columns.get(cause) != 0:
                self.edges = {edge: p for edge, p in self.edges.items() if cause not in edge}
            self.columns[cause] = 0
            self.edges[cause, effect] = strength

    def _link(self, parent: Subject, child: Subject, strength: float) -> None:
        self.columns.setdefault(child, self.columns[parent] + _side(child))
        self.edges[parent, child] = strength

    def _add_parents(self) -> None:
        """Two steps of the taxonomy, by the most specific parent."""
        structure = self._situation.setting.structure
        for column in (0, -1):
            for kind in _kinds([s for s, at in self.columns.items() if at == column]):
                if kind in structure.above:
                    for parent in self._nearest_above(kind, sorted(structure.above[kind]))[:1]:
                        self._link(kind, parent, 1.0)

    def _add_named_kinds(self) -> None:
        """They may stand any number of steps apart, so they get edges of their own."""
        kinds = list(dict.fromkeys([*self._centre, *_kinds(self._named)]))
        for kind in kinds:
            for parent in self._nearest_above(kind, kinds):
                self._link(kind, parent, 1.0)

    def _nearest_above(self, kind: Thing, among: Sequence[Thing]) -> list[Thing]:
        """The ancestors in `among` with no other of them in between, the most specific first."""
        setting = self._situation.setting
        above = [k for k in among if k != kind and setting.kinds.is_under(kind, k)]
        nearest = [
            k for k in above if not any(o != k and setting.kinds.is_under(o, k) for o in above)
        ]
        return sorted(nearest, key=lambda k: (len(setting.structure.below.get(k, ())), k))

    def _add_attributes(self, links: int) -> None:
        attributes = list(dict.fromkeys([*_attributes(self._named), *self._on_offer()]))
        strengths = strengths_of(self._situation, self._centre, attributes)
        # What is named keeps its best edge, however faint.
        faintest = np.minimum(strengths.max(axis=0), _FAINTEST)
        commonplace = _COMMONPLACE_PENALTY * strengths.mean(axis=0)
        classified = {parent for parent, _ in self.edges}
        for kind, row in zip(self._centre, strengths, strict=True):
            room = dict.fromkeys(QUERY_RELATIONS, links)
            room[IS_A] = 0 if kind in classified else min(links, 1)
            is_shown = np.array([attribute in self.columns for attribute in attributes])
            is_seen = np.array([self._is_seen(kind, attribute) for attribute in attributes])
            merit = row + is_seen + _SHARING_BONUS * is_shown - commonplace
            for at in np.argsort(-merit, kind="stable"):
                attribute = attributes[at]
                if attribute in self._named:
                    is_wanted = row[at] >= faintest[at]
                else:
                    least = _FAINTEST if is_seen[at] else LIKELY
                    is_wanted = row[at] >= least and room[attribute.relation] > 0
                if is_wanted:
                    room[attribute.relation] -= 1
                    self._link(kind, attribute, float(row[at]))

    def _is_seen(self, kind: Thing, attribute: Attribute) -> bool:
        """What the robot has observed comes before what the knowledge expects."""
        tallies = self._situation.experience.tallies.get(attribute, ())
        return any(seen.thing == kind for seen in tallies)

    def _on_offer(self) -> list[Attribute]:
        """The attributes that may be drawn: not the environment, since everything is in it."""
        situation = self._situation
        known = [s for relation in RELATIONS for s in listed(situation, relation, self._centre)]
        everywhere = (AT_LOCATION, situation.setting.environment)
        return [a for a in _attributes([*known, *situation.experience.tallies]) if a != everywhere]

    def _add_holders(self) -> None:
        """Add one holder for each place. A query's picture has only those that it names."""
        held = set()
        for holder in sorted(
            self._situation.setting.structure.holders, key=lambda edge: -edge.strength
        ):
            inner, outer = (Attribute(AT_LOCATION, place) for place in holder[:2])
            if self._named:
                is_wanted = inner in self._named and outer in self._named
            else:
                is_outward = self.columns.get(inner) == 1 and self.columns.get(outer) != 1
                is_wanted = is_outward and holder.strength >= LIKELY
            if is_wanted and inner not in held:
                held.add(inner)
                self._link(inner, outer, holder.strength)


def _kinds(subjects: Sequence[Subject]) -> list[Thing]:
    return [subject for subject in subjects if isinstance(subject, Thing)]


def _attributes(subjects: Sequence[Subject]) -> list[Attribute]:
    return [subject for subject in subjects if isinstance(subject, Attribute)]


def _side(subject: Subject) -> int:
    return (
        -1 if not isinstance(subject, Attribute) or subject.relation in (IS_A, HAS_PROPERTY) else 1
    )
