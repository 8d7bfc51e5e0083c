"""The search for a repair: first with no assumptions, then with the likeliest."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property, partial
from typing import NoReturn

from ...common.errors import InputError
from .amending import Changes, amended, is_valid
from .assuming import Solution, solution_from
from .commonsense import Commonsense
from .kinds import Kinds
from .missing import IT, Missing, not_in_problem
from .places import Placement, Places
from .planner import Planner
from .proposals import MOST_PLACES, Proposals, StandIn, Team, best_case, is_obligation
from .results import NoPlanError, NothingSuitableError, Repair
from .role import Role
from .task import ROOT_TYPE, Atom, Task, filled, written
from .writing import repaired_files

_MOST_NAMED = 3
_LIKELY, _WORTH_A_LOOK = 0.5, 0.02


def mend_blindly(task: Task, missing: Missing, plan: Sequence[Atom], planner: Planner) -> Repair:
    """Plain replanning, for a missing object whose name, type and facts say nothing of its kind."""
    if not missing.names:
        raise not_in_problem(task, missing.name)
    changes = Changes(absent=missing.names)
    if not _is_asked_for(task, missing):
        if plan and is_valid(task.problem, changes, plan):
            return _repair(task, missing, Solution(plan, changes, []), [])
        steps = planner.solve(
            amended(task.problem, changes), lambda _, __, name: name not in missing.names
        )
        if steps is not None and is_valid(task.problem, changes, steps):
            return _repair(task, missing, Solution(steps, changes, []), [])
    raise InputError(
        f"no plan was found without '{missing.name}', and nothing says what kind of thing it is: "
        "name it in a network with 'situated name', and give that network with -n"
    )


class Mender:
    def __init__(
        self,
        task: Task,
        kinds: Kinds,
        missing: Missing,
        plan: Sequence[Atom],
        sense: Commonsense,
        planner: Planner,
        searched: Collection[str],
    ) -> None:
        self._task, self._missing, self._plan, self._planner = task, missing, plan, planner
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
        self._proposals = Proposals(task, missing, role, sense, places, plan, indispensable)

    def mend(self, look_elsewhere: bool) -> Repair:
        best = self._without_assumptions()
        if best is None:
            teams = [*self._proposals.teams(), *self._searches(look_elsewhere)]
            for team in sorted(teams, key=best_case, reverse=True):
                if best is None or best_case(team) > best.probability:
                    found = self._attempt(team)
                    if found and (best is None or found.probability > best.probability):
                        best = found
        return _repair(self._task, self._missing, best or self._refuse(), self._whereabouts)

    @cached_property
    def _whereabouts(self) -> list[Placement]:
        type_name = self._role.type or ROOT_TYPE
        likely = self._places.likely_for(self._missing.name, type_name, self._searched)
        return [p for p in likely[:MOST_PLACES] if p.place.probability >= _WORTH_A_LOOK]

    def _without_assumptions(self) -> Solution | None:
        if _is_asked_for(self._task, self._missing):
            return None
        found = self._attempt(())
        if found and not self._missing.names:
            # Told that the "pan" is missing, a plan must not go on with the frying pan.
            words = self._task.words
            for name in (name for step in found.steps for name in step[1:]):
                if words(name)[1:] and words(name)[-1:] == [self._missing.name.lower()]:
                    raise InputError(
                        f"no object is called '{self._missing.name}': did you mean {name}?"
                    )
        return found and self._with_better_tools(found)

    def _with_better_tools(self, found: Solution) -> Solution:
        """The domain may take any cookware, but a wok is still better to saute in than a sieve."""
        proposals, role = self._proposals, self._role
        uses = {(slot.action, slot.position): role.purposes[slot] for slot in role.uses}

        def is_apt(action: str, position: int | None, name: str) -> bool:
            purposes = uses.get((action, position), frozenset())
            is_offered = not purposes or purposes <= proposals.approvals.get(name, {}).keys()
            return is_offered and proposals.permits((), action, position, name)

        is_new = found.steps != self._plan
        if is_new and not all(is_apt(s[0], *p) for s in found.steps for p in enumerate(s[1:])):
            steps = self._planner.solve(amended(self._task.problem, found.changes), is_apt)
            return (steps is not None and solution_from(proposals, (), steps)) or found
        return found

    def _searches(self, look_elsewhere: bool) -> Iterator[Team]:
        """Finding the thing itself. Once it was not where it should be, that is a long shot."""
        name = self._missing.name
        for placement in self._whereabouts if name in self._task.type_of else []:
            if look_elsewhere or not self._stated or placement.place.probability >= _LIKELY:
                yield (StandIn(name, {}, placement),)

    def _attempt(self, team: Team) -> Solution | None:
        """The old plan with the stand-in, if that is valid, and otherwise a new one."""
        proposals = self._proposals
        permits = partial(proposals.permits, team)
        renaming = {name: s.name for name in self._missing.names for s in team[:1]}
        steps = [filled(step, renaming) for step in self._plan]
        is_permitted = all(permits(s[0], *pair) for s in steps for pair in enumerate(s[1:]))
        if steps and is_permitted and (found := solution_from(proposals, team, steps)):
            return found
        planned = self._planner.solve(amended(self._task.problem, proposals.changes(team)), permits)
        return None if planned is None else solution_from(proposals, team, planned)

    def _refuse(self) -> NoReturn:
        name, planner = self._missing.name, self._planner
        if planner.gave_up:
            raise NoPlanError(
                f"no plan was found within the time limit of {planner.seconds:g} s: "
                "raise --time-limit, or make the problem smaller"
            )
        if self._is_hopeless():
            raise NoPlanError(
                f"the problem is unsolvable: no plan reaches the goal even with '{name}' at hand"
            )
        places = ", ".join(f"{p.name} ({p.probability:.2f})" for p, _ in self._whereabouts)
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
        problem = amended(task.problem, Changes(added=frozenset(facts)))
        return self._planner.solve(problem, lambda *_: True) is None and not self._planner.gave_up


def _is_asked_for(task: Task, missing: Missing) -> bool:
    """Whether to leave the thing out would change what the goal means."""
    in_goal = any(missing.names.intersection(atom[1:]) for atom in task.goal_atoms)
    return in_goal or any(is_obligation(task, fact) for fact in missing.facts)


def _repair(
    task: Task, missing: Missing, solution: Solution, whereabouts: Sequence[Placement]
) -> Repair:
    return Repair(
        [written(step) for step in solution.steps],
        solution.assumptions,
        sorted(missing.names),
        [placement.place for placement in whereabouts],
        repaired_files(task, solution.changes, solution.steps),
    )
