"""The places of a problem, and the facts that would put a thing in one."""

from collections.abc import Collection, Iterable
from functools import cached_property
from typing import NamedTuple

from ...bln import Place
from .changes import Changes
from .commonsense import Commonsense
from .conventions import PLACE_CLASSES, Sense, content, is_held, is_place_type, placed_at, sense_of
from .missing_object import IT
from .observations import Fact
from .task import Atom, Task, filled


class Placement(NamedTuple):
    place: Place
    fact: Atom


class Places:
    def __init__(self, task: Task, sense: Commonsense) -> None:
        self._task, self._sense = task, sense

    def facts_of(self, name: str) -> list[Atom]:
        """Where the problem says that an object is."""
        task = self._task
        return [
            fact
            for fact in task.facts
            if name in fact[1:]
            and sense_of(task, fact) is Sense.PLACE
            and (is_held(task, fact) or fact[placed_at(task, fact[0]) or 0] == name)
        ]

    def stated_for(self, name: str) -> set[str]:
        facts = {filled(fact, {name: IT}) for fact in self.facts_of(name)}
        return {place for place, options in self.options.items() if not facts.isdisjoint(options)}

    def restated(self, name: str, type_name: str) -> list[Atom]:
        """An object's own place in another type's terms: `(hamper-at ? hall)` for a basket."""
        task = self._task
        types = set(task.lineage(type_name)).difference(task.lineage(task.type_of[name]))
        options = (fact for place in self.stated_for(name) for fact in self.options[place])
        return [fact for fact in options if self._thing_type(fact) in types]

    def likely_for(
        self, name: str, type_name: str, searched: Collection[str] | None = None
    ) -> list[Placement]:
        """Where a thing of some PDDL type may be, the likeliest place first."""
        task = self._task
        facts = {}
        for place, options in self.options.items():
            lineage = task.lineage(type_name)
            fitting = (f for f in options if self._thing_type(f) in lineage)
            if place != name and (fact := next(fitting, None)):
                facts[place] = fact
        words = {place: self._sense.kinds.get(place) or self._named(place) for place in facts}
        ranked = self._sense.locate(name, words, searched) if facts else []
        return [Placement(place, facts[place.name]) for place in ranked]

    def sighted(self, facts: Iterable[Fact]) -> tuple[Changes, dict[str, list[str]]]:
        """The moves that sightings at the problem's places call for, and where things were not."""
        dropped, added = set(), set()
        not_at: dict[str, list[str]] = {}
        for _, name, value, is_true in filter(self.is_sighting, facts):
            options = self.options[value.lower()]
            fitting = [f for f in options if self._task.is_a(name, self._thing_type(f))]
            if not is_true:
                not_at.setdefault(name, []).append(value.lower())
            elif fitting and value.lower() not in self.stated_for(name):
                dropped.update(self.facts_of(name))
                added.add(filled(fitting[0], {IT: name}))
        return Changes(dropped=frozenset(dropped), added=frozenset(added)), not_at

    def is_sighting(self, fact: Fact) -> bool:
        return fact.relation == "atlocation" and fact.value.lower() in self.options

    @cached_property
    def options(self) -> dict[str, list[Atom]]:
        """For each place, the facts that put a thing there, the problem's usual form first."""
        task = self._task
        options: dict[str, list[Atom]] = {}
        for predicate, at in self._positions.items():
            if len(task.signatures[predicate]) == 1:
                place = "-".join(content(task.words(predicate))[1:])
                options.setdefault(place, []).append((predicate, IT))
                continue
            for name in self._holders(predicate, at):
                fact = (predicate, IT, name) if at == 1 else (predicate, name, IT)
                options.setdefault(name, []).append(fact)
        return {place: sorted(facts, key=self._rarity) for place, facts in options.items()}

    @cached_property
    def _positions(self) -> dict[str, int]:
        task = self._task
        return {p: at for p in task.signatures if (at := placed_at(task, p)) is not None}

    @cached_property
    def _placing(self) -> dict[Atom, str]:
        """The problem's facts of place, and the thing that each is about."""
        positions = self._positions
        return {fact: fact[positions[fact[0]]] for fact in self._task.facts if fact[0] in positions}

    def _holders(self, predicate: str, at: int) -> list[str]:
        """The objects that a predicate can put things in. Without types, they are inferred."""
        task = self._task
        thing_type, place_type = (
            task.signatures[predicate][at - 1],
            task.signatures[predicate][2 - at],
        )
        fitting = [name for name in task.type_of if task.is_a(name, place_type)]
        if place_type not in task.lineage(thing_type):
            return fitting
        known = {fact[3 - at] for fact in self._placing if fact[0] == predicate}
        marked = {f[1] for f in task.facts if len(f) == 2 and self._is_place_class(f[0])}
        marked |= {name for name in fitting if is_place_type(task, task.type_of[name])}
        likely = marked or set(fitting).difference(self._placing.values())
        return [name for name in fitting if name in known or name in likely]

    def _thing_type(self, option: Atom) -> str:
        return self._task.signatures[option[0]][option.index(IT) - 1]

    def _is_place_class(self, predicate: str) -> bool:
        return not PLACE_CLASSES.isdisjoint(self._task.words(predicate))

    def _rarity(self, option: Atom) -> tuple[bool, int, int]:
        """Prefer what other things there have, so `(at ? shelf)` to `(robot-at ? shelf)`."""
        same = [
            f for f, it in self._placing.items() if f[0] == option[0] and it in self._sense.kinds
        ]
        is_used_here = any(filled(f, {self._placing[f]: IT}) == option for f in same)
        return not is_used_here, -len(same), len(self._task.words(option[0]))

    def _named(self, place: str) -> str:
        words = content(self._task.words(place))
        return " ".join(word for word in words if word not in PLACE_CLASSES - {"room"}) or place
