"""The search for a repair: first with no assumptions, then with the likeliest."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from typing import NoReturn

from ...common.errors import InputError
from .assumptions import Solution, solution_from
from .changes import Changes, changed
from .commonsense import Commonsense
from .conventions import is_guarded, thing_and_place
from .guards import Guard, guarded, guards_against
from .kinds import Kinds
from .missing_object import IT, Missing, not_in_problem
from .places import Placement, Places
from .planner import Planner
from .proposals import MOST_PLACES, Proposals, StandIn, Team, best_case, is_obligation
from .results import NoPlanError, NothingSuitableError
from .role import Role
from .syntax import ROOT_TYPE
from .task import Step, Task, filled, objects_in
from .validator import is_valid

_MOST_NAMED = 3
_LIKELY, _WORTH_A_LOOK = 0.5, 0.02
_SECONDS_TO_IMPROVE = 6


def replanned(start: Solution, missing: Missing, planner: Planner) -> Solution:
    """Plain replanning, for a missing object whose name, type and facts say nothing of its kind."""
    if not missing.names:
        raise not_in_problem(start.task, missing.name)
    if not _is_asked_for(start.task, missing):
        task = changed(start.task, Changes(absent=missing.names))
        guards = [*start.guards, *_guards_against_all(task, missing.names)]
        if (steps := planner.kept_or_new(guarded(task, guards), start.steps)) is not None:
            return Solution(task, steps, start.assumptions, guards)
        planner.check_time()
    raise InputError(
        f"no plan was found without '{missing.name}', and nothing says what kind of thing it is: "
        "name it in a network with 'situated name', and give that network with -n"
    )


class Search:
    """`start` has the task, the plan that failed, and what an earlier repair has settled."""

    def __init__(
        self,
        start: Solution,
        kinds: Kinds,
        missing: Missing,
        sense: Commonsense,
        planner: Planner,
        searched: Collection[str] = (),
    ) -> None:
        self._start, self._missing, self._planner = start, missing, planner
        self._task = task = start.task
        self._role = role = Role(task, kinds, missing, sense)
        if not role.is_in_domain:
            raise not_in_problem(task, missing.name)
        self._places = places = Places(task, sense)
        if unknown := sorted(set(searched) - places.options.keys()):
            raise InputError(f"'{unknown[0]}' is not one of this problem's places")
        self._stated = {place for name in missing.names for place in places.stated_for(name)}
        self._searched = self._stated.union(searched)
        named = {term for atom in task.goal_atoms for term in atom[1:]}
        named |= {slot.term for slot in task.slots}
        indispensable = sorted(missing.names & named)
        self._proposals = Proposals(task, missing, role, sense, places, start.steps, indispensable)

    @cached_property
    def whereabouts(self) -> list[Placement]:
        type_name = self._role.type or ROOT_TYPE
        likely = self._places.likely_for(self._missing.name, type_name, self._searched)
        return [p for p in likely[:MOST_PLACES] if p.place.probability >= _WORTH_A_LOOK]

    def best(self, look_elsewhere: bool = False) -> Solution:
        best = None if _is_asked_for(self._task, self._missing) else self._attempt(())
        if best is None:
            teams = [*self._proposals.teams(), *self._searches(look_elsewhere)]
            for team in sorted(teams, key=best_case, reverse=True):
                if best is None or best_case(team) > best.probability:
                    found = self._attempt(team)
                    if found and (best is None or found.probability > best.probability):
                        best = found
        elif not self._missing.names:
            self._check_not_used(best.steps)
        best = best or self._refuse()
        return best._replace(assumptions=[*self._start.assumptions, *best.assumptions])

    def _check_not_used(self, steps: Sequence[Step]) -> None:
        """Told that the "pan" is missing, a plan must not go on with the frying pan."""
        given = self._missing.name
        for name in objects_in(steps):
            if self._task.words(name)[1:][-1:] == [given.lower()]:
                raise InputError(f"no object is called '{given}': did you mean {name}?")

    def _searches(self, look_elsewhere: bool) -> Iterator[Team]:
        """Finding the thing itself. Once it was not where it should be, that is a long shot."""
        name = self._missing.name
        for placement in self.whereabouts if name in self._task.type_of else []:
            if look_elsewhere or not self._stated or placement.place.probability >= _LIKELY:
                yield (StandIn(name, {}, placement),)

    def _attempt(self, team: Team) -> Solution | None:
        """The old plan with the stand-in, if that is valid, and otherwise a new one."""
        proposals, planner = self._proposals, self._planner
        task = changed(self._task, proposals.changes(team))
        guards = [*self._start.guards, *proposals.guards(team, task)]
        renaming = {name: s.name for name in self._missing.names for s in team[:1]}
        old = [
            step._replace(arguments=tuple(renaming.get(name, name) for name in step.arguments))
            for step in self._start.steps
        ]
        steps = planner.kept_or_new(guarded(task, guards), old)
        if steps and steps != old and (stricter := self._preferences(task, team, steps)):
            better = planner.solve(guarded(task, guards + stricter), _SECONDS_TO_IMPROVE)
            steps = steps if better is None else better
        found = None if steps is None else solution_from(proposals, team, steps)
        return found and found._replace(guards=guards)

    def _preferences(self, task: Task, team: Team, steps: Sequence[Step]) -> list[Guard]:
        """Guards against poor tools and needless things, if the plan has any of either."""
        proposals, role = self._proposals, self._role
        # The domain may take any cookware, but a wok is still better to saute in than a sieve.
        poor = [
            ((slot.action, slot.position), name)
            for slot in ([] if team else role.uses)
            for name in task.members[slot.type]
            if not role.purposes[slot] <= proposals.approvals.get(name, {}).keys()
        ]
        guards = guards_against(poor) + _guards_against_all(task, self._bystanders(task, steps))
        return [] if is_valid(guarded(task, guards), steps) else guards

    def _bystanders(self, task: Task, steps: Sequence[Step]) -> set[str]:
        """Things that the job has no need of. A planner would walk to a sock to be near a sink."""
        needed = {term for atom in task.goal_atoms for term in atom[1:]}
        needed |= {*objects_in(self._start.steps), *(slot.term for slot in task.slots)}
        needed |= self._proposals.approvals.keys() | self._missing.names
        for step in steps:
            needed |= {
                n
                for n in step.arguments
                if any(is_guarded(task, s) for s in task.slots_in(step, n))
            }
        places = list(filter(None, (thing_and_place(task, fact) for fact in task.facts)))
        needed |= {place for thing, place in places if thing in objects_in(steps)}
        return self._proposals.sense.kinds.keys() - needed

    def _refuse(self) -> NoReturn:
        name = self._missing.name
        self._planner.check_time()
        if self._is_hopeless():
            raise NoPlanError(
                f"the problem is unsolvable: no plan reaches the goal even with '{name}' at hand"
            )
        places = ", ".join(f"{p.name} ({p.probability:.2f})" for p, _ in self.whereabouts)
        advice = f". Places to look for it: {places}" if places else ""
        if places and self._stated:
            advice += "; --look-elsewhere plans for the likeliest"
        if offered := self._proposals.offered()[:_MOST_NAMED]:
            raise NoPlanError(
                f"no plan reaches the goal without '{name}', even with {' or '.join(offered)} "
                f"in its place{advice}"
            )
        raise NothingSuitableError(
            f"nothing suitable: no plan reaches the goal without '{name}', "
            f"and no object in the problem would do in its place{advice}"
        )

    def _is_hopeless(self) -> bool:
        """Whether the fault lies elsewhere. That shows only if the problem still has the thing."""
        task, names = self._task, self._missing.names
        if not any(self._places.facts_of(name) for name in names):
            return False
        facts = {filled(fact, {IT: name}) for name in names for fact in self._role.facts}
        intact = changed(task, Changes(added=frozenset(facts.difference(task.facts))))
        return self._planner.solve(intact) is None and not self._planner.gave_up


def _guards_against_all(task: Task, names: Collection[str]) -> list[Guard]:
    parameters = [(slot.action, slot.position) for slot in task.slots if slot.position is not None]
    present = frozenset(task.type_of.keys() & names)
    return [Guard(present, frozenset(parameters))] if present else []


def _is_asked_for(task: Task, missing: Missing) -> bool:
    """Whether to leave the thing out would change what the goal means."""
    in_goal = any(missing.names.intersection(atom[1:]) for atom in task.goal_atoms)
    return in_goal or any(is_obligation(task, fact) for fact in missing.facts)
