"""What a robot has told its network: its own places, objects and rules, and what it has seen."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

from ...knowledge import AT_LOCATION, Described, squeezed
from .facts import ID_MARK, Attribute, Fact
from .history import History
from .rules import Rule
from .sightings import Sighting, Total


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
    `missed` has when it was last missed at each place, unless it has been seen there since.
    """

    sightings: Mapping[str, Tally]
    place: str | None
    time: float
    missed: Mapping[str, float]


class OwnObject(NamedTuple):
    """One real object. `facts` has the latest word on each attribute but place, newest first.

    Those and its `whereabouts` follow from `totals`, which has what was seen of it, oldest first.
    """

    id: str
    described: Described
    facts: tuple[Fact, ...] = ()
    whereabouts: Whereabouts | None = None
    totals: tuple[Total, ...] = ()


class Preference(NamedTuple):
    """That a thing belongs at a place. `name` and `place_name` are as they were typed.

    `described` and `place` are None for what is no known word. `after` is the id of the last
    record of an observation before it.
    """

    name: str
    described: Described | None
    place_name: str
    place: str | None
    after: int = 0


@dataclass(frozen=True, eq=False)
class Experience:
    """`places` and `objects` are keyed by case-folded id, and each place follows its holder.

    `tallies` counts a sighting at its own place only, and not at those round it. It, the
    objects' states and the number of `observations` all follow from the `history`.
    """

    places: Mapping[str, OwnPlace] = field(default_factory=dict)
    objects: Mapping[str, OwnObject] = field(default_factory=dict)
    tallies: Mapping[Attribute, Mapping[Described, Tally]] = field(default_factory=dict)
    history: History = field(default_factory=History)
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

    def with_totals(self, totals: Iterable[Total], history: History) -> "Experience":
        """Count some more sightings, which `history` now holds."""
        tallies: dict[Attribute, dict[Described, Tally]] = {}
        by_object: dict[str, list[Total]] = {}
        observations = self.observations
        for total in totals:
            (described, own, attribute, value), weight, _ = total
            observations += weight
            if own is not None:
                by_object.setdefault(own, []).append(total)
            # A named object's places teach its kind. Its states do not.
            if weight and described and (own is None or attribute.relation == AT_LOCATION):
                if attribute not in tallies:
                    tallies[attribute] = dict(self.tallies.get(attribute, {}))
                _count(tallies[attribute], described, value, weight)
        seen = {key: self._seen(self.objects[key], more) for key, more in by_object.items()}
        return replace(
            self,
            objects={**self.objects, **seen} if seen else self.objects,
            tallies={**self.tallies, **tallies},
            history=history,
            observations=observations,
        )

    def with_history(self, history: History) -> "Experience":
        """Count everything afresh."""
        objects = {key: OwnObject(own.id, own.described) for key, own in self.objects.items()}
        blank, history = (
            replace(self, objects=objects, tallies={}, observations=0),
            history.archived(),
        )
        return blank.with_totals(history.archive.totals.values(), history)

    def with_places(self, places: Mapping[str, OwnPlace]) -> "Experience":
        moved = replace(self, places=places)
        return replace(moved, objects={k: moved._seen(own, ()) for k, own in self.objects.items()})

    def with_things(self, today: Callable[[Described], Described]) -> "Experience":
        """The same experience, of `today(thing)` for each thing."""

        def moved(seen: Sighting) -> Sighting:
            described = seen.described and today(seen.described)._replace(ignored=())
            return seen._replace(described=described)

        return replace(
            self,
            objects={k: o._replace(described=today(o.described)) for k, o in self.objects.items()},
            rules=tuple(rule.with_things(today) for rule in self.rules),
            preferences_told=tuple(
                p._replace(described=p.described and today(p.described))
                for p in self.preferences_told
            ),
        ).with_history(self.history.with_sightings(moved))

    def enclosing(self, concept: str) -> list[str]:
        """What being at a place implies: the kind of each own place, and whatever holds it."""
        found = []
        while (place := self.place_of_concept.get(concept)) is not None:
            concept = place.within or ""
            found += [place.kind, concept] if concept else [place.kind]
        return found

    def _seen(self, own: OwnObject, more: Iterable[Total]) -> OwnObject:
        merged = {total.sighting: total for total in own.totals}
        for total in more:
            merged[total.sighting] = total.plus(merged.get(total.sighting))
        totals = tuple(sorted(merged.values(), key=lambda total: total.latest))
        facts: dict[Attribute, bool] = {}
        sightings: dict[str, Tally] = {}
        missed: dict[str, float] = {}
        place, found_at = None, 0.0
        for (_, _, attribute, value), weight, (time, _) in totals:
            if attribute.relation != AT_LOCATION:
                facts.pop(attribute, None)
                facts[attribute] = value
                continue
            if weight:
                _count(sightings, attribute.concept, value, weight)
            if value:
                place, found_at = attribute.concept, time
                for around in (place, *self.enclosing(place)):
                    missed.pop(around, None)
            else:
                missed[attribute.concept] = time
                if place and attribute.concept in (place, *self.enclosing(place)):
                    place = None
        whereabouts = (
            Whereabouts(sightings, place, found_at, missed) if sightings or place else None
        )
        newest_first = tuple(Fact(*fact) for fact in reversed(facts.items()))
        return OwnObject(own.id, own.described, newest_first, whereabouts, totals)


def _count(tallies: dict[Any, Tally], key: object, value: bool, weight: int) -> None:
    true, total = tallies.get(key, Tally())
    tallies[key] = Tally(true + value * weight, total + weight)
