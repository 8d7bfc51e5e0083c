"""What a robot has told its network: its own places, objects and rules, and what it has seen."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from ...knowledge import AT_LOCATION, Thing
from ..ruled.rules import Rule
from .tables import Attribute

BELONGS_AT = "BelongsAt"
"""Where a thing should be. It starts out as `AtLocation`, and sightings never change it."""

# No plain word starts with this, so an id can never be taken for one.
_ID_MARK = "#"


class Tally(NamedTuple):
    true: int = 0
    total: int = 0


class OwnPlace(NamedTuple):
    """One real place, such as `cabinet_1`: a `kind` of place, `within` a room or an own place."""

    id: str
    kind: str
    within: str | None

    @property
    def concept(self) -> str:
        return _ID_MARK + self.id


@dataclass(frozen=True, eq=False)
class Experience:
    """`places` and `objects` are keyed by case-folded id. `tracks` has what is counted already."""

    places: Mapping[str, OwnPlace] = field(default_factory=dict)
    objects: Mapping[str, tuple[str, Thing]] = field(default_factory=dict)
    tallies: Mapping[Attribute, Mapping[Thing, Tally]] = field(default_factory=dict)
    tracks: frozenset[tuple[str, Attribute, bool]] = frozenset()
    rules: tuple[Rule, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.places or self.objects or self.tallies or self.rules)

    @cached_property
    def place_of_concept(self) -> dict[str, OwnPlace]:
        return {place.concept: place for place in self.places.values()}

    def with_things(self, renamed: Callable[[Thing], Thing]) -> "Experience":
        """The same experience, of `renamed(thing)` for each thing."""
        return replace(
            self,
            objects={key: (name, renamed(thing)) for key, (name, thing) in self.objects.items()},
            tallies={
                attribute: {renamed(thing): tally for thing, tally in by_kind.items()}
                for attribute, by_kind in self.tallies.items()
            },
            rules=tuple(rule.with_things(renamed) for rule in self.rules),
        )

    def facts_observed(self) -> int:
        """A sighting in an own place counts for its kind and its room too, and is still one."""
        count = 0
        for attribute, tallies in self.tallies.items():
            place = self.place_of_concept.get(attribute.concept)
            echoes = 0 if place is None else 1 + (place.within is not None)
            count += sum(total - echoes * true for true, total in tallies.values())
        return max(count, 0)

    def tally(self, thing: Thing, attribute: Attribute) -> Tally:
        return self.tallies.get(attribute, {}).get(thing, Tally())

    def enclosing(self, concept: str) -> list[str]:
        """What being at a place implies: the kind of each own place, and whatever holds it."""
        place = self.place_of_concept.get(concept)
        if place is None:
            return []
        return [
            place.kind,
            *([place.within, *self.enclosing(place.within)] if place.within else []),
        ]

    def implied_by(self, attribute: Attribute) -> list[Attribute]:
        """The attributes that are true whenever this one is."""
        relation, concept = attribute
        places = self.enclosing(concept) if relation in (AT_LOCATION, BELONGS_AT) else []
        return [Attribute(relation, place) for place in dict.fromkeys(places)]


def display_name(concept: str) -> str:
    return concept.removeprefix(_ID_MARK)


def is_own_place(concept: str) -> bool:
    return concept.startswith(_ID_MARK)
