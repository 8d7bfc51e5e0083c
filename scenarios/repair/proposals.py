"""The ways to do without the missing thing, and what each would change in the problem."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations, islice
from math import prod
from typing import NamedTuple

from ...bln import Substitute
from .changes import Changes
from .commonsense import Commonsense
from .conventions import content
from .guards import Guard, Parameter, guards_against
from .missing_object import IT, Missing
from .places import Placement, Places
from .role import Role
from .states import other_states_as, states_as
from .task import Atom, Slot, Step, Task, filled
from .uses import storage_in

MOST_PLACES = 3
_MOST_TEAMS = 30
_EVEN_ODDS = 0.5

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
    plan: Sequence[Step]
    indispensable: Sequence[str]

    @cached_property
    def approvals(self) -> dict[str, Approvals]:
        """What `substitutes` offers for each purpose. No other object is ever proposed."""
        role, sense = self.role, self.sense
        among = [name for name in self.task.type_of if name not in self.missing.names]
        among = [name for name in among if not self._is_wanted(name)]
        found: dict[str, dict[str | None, Substitute]] = {}
        for purpose in [*sorted(role.all_purposes), None]:
            for name, offer in sense.substitutes(self.missing.name, purpose, among).items():
                found.setdefault(name, {})[purpose] = offer
        for name, offer in self._offers_for_goal(among).items():
            usual = found.setdefault(name, {}).setdefault(None, offer)
            found[name][None] = max(usual, offer, key=lambda o: o.probability)
        return {name: found[name] for name in among if name in found}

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
            if own:  # Keep its own type, and make that a subtype of the wanted one.
                changes = replace(changes, parents={**changes.parents, own[-1]: wanted})
            else:
                changes = replace(changes, types={**changes.types, name: wanted})
        return changes

    def guards(self, team: Team, repaired: Task) -> list[Guard]:
        """What keeps a plan to the approved uses. The repaired task alone would allow more."""
        permitted: dict[tuple[Parameter, str], bool] = {}
        for slot in self.task.slots:
            if slot.position is not None:
                for name in repaired.members[slot.type]:
                    key = (slot.action, slot.position), name
                    permitted[key] = permitted.get(key) or self._permits(team, slot, name)
            elif slot.term in self.missing.names:
                name = self.changes(team).replaced.get(slot.term, slot.term)
                permitted[(slot.action, None), name] = self._permits(team, slot, name)
        return guards_against(key for key, is_permitted in permitted.items() if not is_permitted)

    def assumed_states(self, name: str) -> dict[Atom, float]:
        """The states that the domain's types give no way to say of an object, and their chances."""
        task, type_name = self.task, self.role.type or self.task.type_of[name]
        chances = {
            fact: 1 - self.sense.chance_of(name, state.name)
            for fact, state in states_as(task, name, type_name)
            if state is not None
        }
        for missing in self.missing.names & task.type_of.keys():
            chances |= dict.fromkeys(other_states_as(task, name, missing), _EVEN_ODDS)
        # A fact that the goal asks for is never assumed.
        held = {fact[0] for fact in task.facts if not self.missing.names.isdisjoint(fact[1:])}
        wanted = {atom[0] for atom in task.goal_atoms} - held
        return {fact: chance for fact, chance in chances.items() if fact[0] not in wanted}

    def state_words(self, predicate: str) -> str:
        """The `empty` of `cup_is_empty`."""
        task = self.task
        of_type = task.words(task.signatures[predicate][0])
        return " ".join(w for w in content(task.words(predicate)) if w not in of_type) or predicate

    def is_at_home(self, name: str, slot: Slot) -> bool:
        """Whether the domain already allows an object in a slot, with no repair."""
        task = self.task
        if not task.is_a(name, slot.type):
            return False
        if slot not in self.role.unguarded or self.sense.kinds.get(name) == self.role.kind:
            return True
        planned = any(slot in task.slots_in(step, name) for step in self.plan)
        outcomes = {(atom[0], atom.index(slot.term, 1)) for atom in slot.gives}
        return planned or not outcomes.isdisjoint(self._goals_about(name))

    def slots_taken(self, team: Team, name: str, steps: Iterable[Step]) -> Iterator[Slot]:
        """The slots of the role that an object fills in a plan."""
        pairs = zip(self.indispensable, team, strict=False)
        names = [name, *(missing for missing, stand_in in pairs if stand_in.name == name)]
        slots = (slot for step in steps for n in names for slot in self.task.slots_in(step, n))
        return (slot for slot in slots if slot in self.role.purposes)

    def _offers_for_goal(self, among: Sequence[str]) -> dict[str, Substitute]:
        """If the goal stores things in the missing object, what stores them all will do."""
        task, sense, missing = self.task, self.sense, self.missing.name
        wanted = [atom for atom, is_true in task.literals(task.goal) if is_true]
        purposes = dict.fromkeys(storage_in(task, sense.kinds, wanted, missing))
        offers = [sense.substitutes(missing, purpose, among) for purpose in purposes]
        serving = [name for name in among if offers and all(name in found for found in offers)]
        return {
            n: min((found[n] for found in offers), key=lambda o: o.probability) for n in serving
        }

    def _permits(self, team: Team, slot: Slot, name: str) -> bool:
        stand_in = next((s for s in team if s.name == name), None)
        if name in self.missing.names:
            return stand_in is not None
        if slot.position is not None and self.is_at_home(name, slot):
            return True
        purposes = self.role.purposes.get(slot)
        return bool(stand_in and purposes is not None and purposes <= stand_in.approvals.keys())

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
        if approvals and self.role.type:
            yield from self.assumed_states(name)
            yield from (f for f, state in states_as(self.task, name, self.role.type) if not state)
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
    """Whether a fact is a need, like `(requires omelette pan)`, which must not be dropped."""
    return len(fact) > 2 and fact[0] in task.quantified and fact[0] not in task.changing
