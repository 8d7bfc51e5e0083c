"""The places of a problem, and the facts that would put a thing in one."""

from collections.abc import Collection
from functools import cached_property
from typing import NamedTuple

from ...bln import Place
from .commonsense import Commonsense
from .conventions import PLACE_CLASSES, Sense, content, is_held, is_place_type, placed_at, sense_of
from .missing import IT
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

    def likely_for(
        self, name: str, type_name: str, searched: Collection[str] = ()
    ) -> list[Placement]:
        """Where a thing of some PDDL type may be, the likeliest place first."""
        task = self._task
        facts = {}
        for place, options in self.options.items():
            lineage = task.lineage(type_name)
            fitting = (f for f in options if task.signatures[f[0]][f.index(IT) - 1] in lineage)
            if place != name and (fact := next(fitting, None)):
                facts[place] = fact
        words = {place: self._sense.kinds.get(place) or self._named(place) for place in facts}
        ranked = self._sense.locate(name, words, searched) if facts else []
        return [Placement(place, facts[place.name]) for place in ranked]

    @cached_property
    def options(self) -> dict[str, list[Atom]]:
        """For each place, the facts that put a thing there, in the problem's most usual form first."""
        task = self._task
        positions = {p: at for p in task.signatures if (at := placed_at(task, p)) is not None}
        placing = [fact for fact in task.facts if fact[0] in positions]
        things = {fact[positions[fact[0]]] for fact in placing}
        options: dict[str, list[Atom]] = {}
        for predicate, at in positions.items():
            signature = task.signatures[predicate]
            if len(signature) == 1:
                place = "-".join(content(task.words(predicate))[1:])
                options.setdefault(place, []).append((predicate, IT))
                continue
            holders = {fact[3 - at] for fact in placing if fact[0] == predicate}
            wanted = signature[2 - at]
            is_for_places = wanted != signature[at - 1] or is_place_type(task, wanted)
            for name in task.type_of:
                if task.is_a(name, wanted) and (
                    name in holders or is_for_places or name not in things
                ):
                    fact = (predicate, IT, name) if at == 1 else (predicate, name, IT)
                    options.setdefault(name, []).append(fact)

        def custom(fact: Atom) -> tuple[bool, int, int]:
            same = [other for other in placing if other[0] == fact[0]]
            of_things = [other for other in same if other[positions[fact[0]]] in self._sense.kinds]
            here = [other for other in of_things if set(fact) - {IT} <= set(other)]
            return bool(here), len(of_things), -len(task.words(fact[0]))

        return {place: sorted(facts, key=custom, reverse=True) for place, facts in options.items()}

    def _named(self, place: str) -> str:
        words = content(self._task.words(place))
        return " ".join(word for word in words if word not in PLACE_CLASSES - {"room"}) or place
