"""What the formulas of every object draw on."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property

from ...common.memo import Memo
from ...knowledge import AT_LOCATION, HAS_PROPERTY
from .experience import Experience, OwnObject
from .facts import BELONGS_AT, PLACE_RELATIONS, Attribute, Fact, attributes_in
from .habits import Habits
from .kinds import Kinds
from .knowledge import Knowledge
from .rulebook import Rulebook
from .structure import Holder

_MEMO_BYTES = 48_000_000


class Context:
    """One network's knowledge, kinds, experience and rules. `memo` keeps what follows from them."""

    def __init__(
        self,
        knowledge: Knowledge,
        kinds: Kinds,
        holders: Sequence[Holder],
        experience: Experience,
        rulebook: Rulebook,
    ) -> None:
        self.knowledge = knowledge
        self.kinds = kinds
        self.holders = holders
        self.experience = experience
        self.rulebook = rulebook
        self.memo = Memo(_MEMO_BYTES)

    def materials_in(self, facts: Iterable[Fact]) -> list[str]:
        """The materials that need a row: those of some facts, of rules and of observations."""
        named = [a.concept for a in attributes_in(facts) if a.relation == HAS_PROPERTY]
        return list(dict.fromkeys([*filter(self.is_material, named), *self._materials_told]))

    def is_material(self, name: str) -> bool:
        catalogue = self.knowledge.pack.catalogue
        is_declared = name in catalogue.materials and name not in catalogue.properties
        return is_declared and self.knowledge.profile.uses_catalogue

    def is_measured(self, name: str) -> bool:
        """Whether a property is read off a row's materials, size or mass, and not off a cell."""
        properties = self.knowledge.pack.catalogue.properties
        is_magnitude = name in properties and properties[name].means is not None
        return self.is_material(name) or (is_magnitude and self.knowledge.profile.uses_catalogue)

    def around(self, concept: str) -> list[str]:
        """Every place that a thing is at if it is at this named one."""
        found = self.experience.enclosing(concept)
        catalogue = self.knowledge.pack.catalogue
        words = [
            c for c in found if self.knowledge.profile.uses_catalogue and c in catalogue.places
        ]
        return list(dict.fromkeys([*found, *(a for c in words for a in catalogue.places_above(c))]))

    def places_ruled(self, relation: str) -> list[Attribute]:
        """The places that rules name. A rule on `AtLocation` also applies to `BelongsAt`."""
        subjects = (s for s in self.rulebook.subjects if isinstance(s, Attribute))
        return sorted(s for s in subjects if s.relation in (AT_LOCATION, relation))

    def places_inside(self, attribute: Attribute, own: OwnObject | None) -> list[str]:
        """The named places that can put a thing at a place when nothing else does."""
        relation, concept = attribute
        seen = (
            own.whereabouts.sightings if own and own.whereabouts and relation == AT_LOCATION else ()
        )
        return [
            inner
            for inner in self._inside.get(concept, ())
            if inner in seen
            or concept not in self.experience.enclosing(inner)
            or Attribute(relation, inner) in self.experience.tallies
            or Attribute(relation, inner) in self.rulebook.subjects
        ]

    @cached_property
    def impairing_states(self) -> list[str]:
        rows = self.knowledge.pack.catalogue.properties.values()
        return [row.name for row in rows if row.impairs and self.knowledge.profile.uses_catalogue]

    @cached_property
    def habits(self) -> Habits | None:
        preferences = self.experience.preferences
        return Habits.of(preferences, self.knowledge.pack) if preferences else None

    @cached_property
    def told_places(self) -> list[str]:
        """The places at which something was seen, or that a rule names."""
        attributes = [*self.experience.tallies, *self.places_ruled(BELONGS_AT)]
        return sorted({place for relation, place in attributes if relation in PLACE_RELATIONS})

    @cached_property
    def twins(self) -> Counter[tuple[str, str | None]]:
        """How many named places there are of each kind in each holder."""
        return Counter((place.kind, place.within) for place in self.experience.places.values())

    @cached_property
    def _inside(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for concept in self.experience.place_of_concept:
            for outer in self.around(concept):
                found.setdefault(outer, []).append(concept)
        return found

    @cached_property
    def materials_seen(self) -> list[str]:
        return self._materials_among(self.experience.tallies)

    @cached_property
    def _materials_told(self) -> list[str]:
        return [*self.materials_seen, *self._materials_among(self.rulebook.subjects)]

    def _materials_among(self, subjects: Iterable[object]) -> list[str]:
        return sorted(
            subject.concept
            for subject in subjects
            if isinstance(subject, Attribute)
            and subject.relation == HAS_PROPERTY
            and self.is_material(subject.concept)
        )
