"""The ways to do without the missing thing, and what each would change in the problem."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations, islice
from math import prod
from typing import NamedTuple

from ...bln import Substitute
from .amending import Changes
from .commonsense import Commonsense
from .missing import IT, Missing
from .places import Placement, Places
from .role import Role
from .task import Atom, Slot, Task, filled

MOST_PLACES = 3
_MOST_TEAMS = 30

Approvals = Mapping[str | None, Substitute]
"""What `substitutes` said of one object for each purpose. None is the thing's usual uses."""


class StandIn(NamedTuple):
    """An object in the missing thing's role. With no approvals, it is the thing itself, found."""

    name: str
    approvals: Approvals
    placement: Placement | None = None

    @property
    def best_case(self) -> float:
        fitness = max((s.probability for s in self.approvals.values()), default=1.0)
        return fitness * (self.placement.place.probability if self.placement else 1.0)


Team = tuple[StandIn, ...]


@dataclass(frozen=True, eq=False)
class Proposals:
    """`indispensable` has the missing objects that a goal or an action names outright."""

    task: Task
    missing: Missing
    role: Role
    sense: Commonsense
    places: Places
    plan: Sequence[Atom]
    indispensable: Sequence[str]

    @cached_property
    def approvals(self) -> dict[str, Approvals]:
        """Only what `substitutes` offers gets in here, and nothing else is ever proposed."""
        role, sense = self.role, self.sense
        among = [name for name in self.task.type_of if name not in self.missing.names]
        found: dict[str, dict[str | None, Substitute]] = {}
        for purpose in [*sorted(role.all_purposes), None]:
            for name, offer in sense.substitutes(self.missing.name, purpose, among).items():
                found.setdefault(name, {})[purpose] = offer
        return {name: found[name] for name in among if name in found and not self._is_wanted(name)}

    def offered(self) -> list[str]:
        """The objects that would do for one of the thing's uses in the domain, best first."""
        wanted: set[str | None] = {*self.role.all_purposes}
        chances = {
            name: max(approvals[purpose].probability for purpose in served)
            for name, approvals in self.approvals.items()
            if (served := approvals.keys() & (wanted or {None}))
        }
        return sorted(chances, key=lambda name: -chances[name])

    def teams(self) -> list[Team]:
        """The fewest stand-ins that can do, and then all at once, for a role with several uses."""
        stand_ins = sorted(self._stand_ins(), key=lambda stand_in: -stand_in.best_case)
        size = max(len(self.indispensable), 1)
        distinct = (t for t in combinations(stand_ins, size) if len({s.name for s in t}) == size)
        teams = list(islice(distinct, _MOST_TEAMS))
        everyone: dict[str, StandIn] = {}
        for stand_in in stand_ins:
            if stand_in.name not in everyone or not everyone[stand_in.name].placement:
                everyone[stand_in.name] = stand_in
        return teams + [tuple(everyone.values())] * (len(everyone) > size)

    def changes(self, team: Team) -> Changes:
        """Everything that the team may be granted. The plan then shows how much of it is needed."""
        task, found = self.task, [s.name for s in team if not s.approvals]
        added = {filled(fact, {IT: s.name}) for s in team for fact in self._facts_for(s)}
        replaced = dict(zip(self.indispensable, (s.name for s in team), strict=False))
        changes = Changes(
            absent=self.missing.names.difference(found),
            dropped=frozenset(fact for name in found for fact in self.places.facts_of(name)),
            added=frozenset(added.difference(task.facts)),
            replaced={} if found else replaced,
        )
        wanted = self.role.type
        for name in (s.name for s in team if wanted and not task.is_a(s.name, wanted)):
            assert wanted is not None
            own = [t for t in task.lineage(task.type_of[name]) if t not in task.lineage(wanted)]
            if own:  # It must stay what it is as well, and a PDDL type has but one parent.
                changes = replace(changes, parents={**changes.parents, own[-1]: wanted})
            else:
                changes = replace(changes, types={**changes.types, name: wanted})
        return changes

    def permits(self, team: Team, action: str, position: int | None, name: str) -> bool:
        """Whether a plan may put an object in a slot. The changed problem would allow more."""
        stand_in = next((s for s in team if s.name == name), None)
        if name in self.missing.names:
            return stand_in is not None
        if position is None:
            slot = self._slots.get((action, self._replaced_by(team, name)))
            return slot is None or stand_in is None or self._is_approved(stand_in, slot)
        slot = self._slots[action, position]
        return self.is_at_home(name, slot) or bool(stand_in and self._is_approved(stand_in, slot))

    def is_at_home(self, name: str, slot: Slot) -> bool:
        """Whether an object may be in a slot as itself, with no word from common sense."""
        task = self.task
        if not task.is_a(name, slot.type):
            return False
        if slot not in self.role.unguarded or self.sense.kinds.get(name) == self.role.kind:
            return True
        planned = (step[1 + (slot.position or 0)] for step in self.plan if step[0] == slot.action)
        outcomes = {(atom[0], atom.index(slot.term, 1)) for atom in slot.gives}
        return name in planned or not outcomes.isdisjoint(self._goals_about(name))

    def slots_taken(self, team: Team, name: str, steps: Iterable[Atom]) -> Iterator[Slot]:
        """The slots of the role that an object fills in a plan."""
        constant = self._replaced_by(team, name)
        for action, *arguments in steps:
            keys: list[int | str] = [
                constant,
                *(at for at, argument in enumerate(arguments) if argument == name),
            ]
            slots = (self._slots.get((action, key)) for key in keys)
            yield from (slot for slot in slots if slot is not None and slot in self.role.purposes)

    @cached_property
    def _slots(self) -> dict[tuple[str, int | str], Slot]:
        return {
            (s.action, s.term if s.position is None else s.position): s for s in self.task.slots
        }

    def _replaced_by(self, team: Team, name: str) -> str:
        pairs = zip(self.indispensable, team, strict=False)
        return next((missing for missing, stand_in in pairs if stand_in.name == name), "")

    def _is_approved(self, stand_in: StandIn, slot: Slot) -> bool:
        purposes = self.role.purposes.get(slot)
        return purposes is not None and purposes <= stand_in.approvals.keys()

    def _stand_ins(self) -> Iterator[StandIn]:
        for name, approvals in self.approvals.items():
            yield StandIn(name, approvals)
            if not self.places.facts_of(name):
                likely = self.places.likely_for(name, self.role.type or self.task.type_of[name])
                yield from (StandIn(name, approvals, p) for p in likely[:MOST_PLACES])

    def _facts_for(self, stand_in: StandIn) -> Iterator[Atom]:
        name, approvals, placement = stand_in
        if placement:
            yield placement.fact
        elif self.role.type:
            yield from self.places.restated(name, self.role.type)
        for fact in self.role.facts:
            purpose, quality = self.role.purpose_of(fact), self.role.property_of(fact)
            serves = purpose is None or purpose in approvals
            qualifies = quality is None or self.sense.has_property(name, quality)
            if not approvals or (serves and qualifies) or is_obligation(self.task, fact):
                yield fact

    def _is_wanted(self, name: str) -> bool:
        """Whether the goal asks the same of this as of the missing thing, so that it needs both."""
        asked = {goal for missing in self.indispensable for goal in self._goals_about(missing)}
        return not asked.isdisjoint(self._goals_about(name))

    def _goals_about(self, name: str) -> set[tuple[str, int]]:
        return {(atom[0], atom.index(name, 1)) for atom in self.task.goal_atoms if name in atom[1:]}


def best_case(team: Team) -> float:
    return prod(stand_in.best_case for stand_in in team)


def is_obligation(task: Task, fact: Atom) -> bool:
    """Whether a fact is like `(requires omelette pan)`: to drop it would wish the need away."""
    return len(fact) > 2 and fact[0] in task.quantified and fact[0] not in task.changing
