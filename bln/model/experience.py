"""What a robot has told its network: its own places, objects and rules, and what it has seen."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from ...knowledge import Described, squeezed
from .facts import ID_MARK, Attribute, Fact
from .rules import Rule


class Tally(NamedTuple):
    true: int = 0
    total: int = 0


class OwnPlace(NamedTuple):
    """One real place, such as `cabinet_1`: a `kind` of place, `within` a room or an own place."""

    id: str
    kind: str
    within: str | None
    position: tuple[float, ...] | None = None
    is_mapped: bool = False  # It came with a map, so a search goes to the named places only.

    @property
    def concept(self) -> str:
        return ID_MARK + self.id


class Whereabouts(NamedTuple):
    """Where one object has been seen: how often at each place, and where and when it last was.

    `time` is in seconds since 1970. `place` is None if it has since been missed there.
    """

    sightings: Mapping[str, Tally]
    place: str | None
    time: float
    missed: Mapping[
        str, float
    ] = {}  # When it was last missed at each place, if not seen there since.


class OwnObject(NamedTuple):
    """One real object. `facts` has the latest word on each attribute but place, newest first."""

    id: str
    described: Described
    facts: tuple[Fact, ...] = ()
    whereabouts: Whereabouts | None = None


class Preference(NamedTuple):
    """That a thing belongs at a place. `name` and `place_name` are as they were typed.

    `described` and `place` are None for what is no known word. `after` is the number of the last
    observation before it.
    """

    name: str
    described: Described | None
    place_name: str
    place: str | None
    after: int = 0


@dataclass(frozen=True, eq=False)
class Experience:
    """`places` and `objects` are keyed by case-folded id, and each place follows its holder.

    `tallies` counts a sighting at its own place only, and not at those round it. `tracks` has
    what is counted already.
    """

    places: Mapping[str, OwnPlace] = field(default_factory=dict)
    objects: Mapping[str, OwnObject] = field(default_factory=dict)
    tallies: Mapping[Attribute, Mapping[Described, Tally]] = field(default_factory=dict)
    tracks: frozenset[tuple[str, Attribute, bool]] = frozenset()
    rules: tuple[Rule, ...] = ()
    observations: int = 0
    preferences_told: tuple[Preference, ...] = ()

    def __bool__(self) -> bool:
        return any(
            [self.places, self.objects, self.observations, self.rules, self.preferences_told]
        )

    @cached_property
    def preferences(self) -> tuple[Preference, ...]:
        """The latest for each name, oldest first. Overruled ones are kept only for `forget`."""
        latest = {squeezed(p.name.casefold()): at for at, p in enumerate(self.preferences_told)}
        return tuple(self.preferences_told[at] for at in sorted(latest.values()))

    @cached_property
    def place_of_concept(self) -> dict[str, OwnPlace]:
        return {place.concept: place for place in self.places.values()}

    def with_things(self, today: Callable[[Described], Described]) -> "Experience":
        """The same experience, of `today(thing)` for each thing."""
        tallies: dict[Attribute, dict[Described, Tally]] = {}
        for attribute, by_kind in self.tallies.items():
            merged = tallies[attribute] = {}
            for described, (true, total) in by_kind.items():
                before = merged.get(now := today(described)._replace(ignored=()), Tally())
                merged[now] = Tally(before.true + true, before.total + total)
        objects = {k: o._replace(described=today(o.described)) for k, o in self.objects.items()}
        rules = tuple(rule.with_things(today) for rule in self.rules)
        return replace(self, objects=objects, tallies=tallies, rules=rules)

    def enclosing(self, concept: str) -> list[str]:
        """What being at a place implies: the kind of each own place, and whatever holds it."""
        found = []
        while (place := self.place_of_concept.get(concept)) is not None:
            concept = place.within or ""
            found += [place.kind, concept] if concept else [place.kind]
        return found
