"""The search for a repair: first with no assumptions, then with the likeliest."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple, NoReturn

from ...common.errors import InputError
from .assumptions import Checked, Solution, solution_from
from .changes import Changes, changed
from .commonsense import Commonsense
from .conventions import is_guarded, thing_and_place
from .guards import Guard, guarded, guards_against
from .missing_object import IT, Missing, not_in_problem
from .places import Placement, Places
from .planner import Planner
from .proposals import MOST_PLACES, Proposals, StandIn, Team, best_case, is_obligation
from .results import NoPlanError, NothingSuitableError
from .role import Role
from .states import FAULTS, remedies_for
from .syntax import ROOT_TYPE
from .task import Step, Task, filled, objects_in
from .uses import Use, uses_of

_MOST_NAMED = 3
_LIKELY, _WORTH_A_LOOK = 0.5, 0.02


class Lookout(NamedTuple):
    """Where a lost thing is not, and whether to plan to find it even against the odds."""

    searched: Collection[str]
    is_hopeful: bool


def intact(start: Solution, planner: Planner) -> Solution:
    """A plan for the task as it stands, which shows what each object is wanted for."""
    if (steps := planner.kept_or_new(start.task, start.steps)) is None:
        planner.check_time()
        raise NoPlanError("the problem is unsolvable: no plan reaches the goal")
    return start._replace(steps=steps)


def without(
    start: Solution, missing: Missing, sense: Commonsense, planner: Planner, lookout: Lookout | None
) -> Solution:
    """A solution that does without one more thing. With no `lookout`, it is not looked for."""
    if missing.name not in sense.kinds:
        found = _replanned(start, missing, planner)
    else:
        try:
            found = _Search(start, missing, sense, planner, lookout).best()
        except NoPlanError:
            # A dirty mug is not offered for a cup, but it may do once the plan has washed it.
            faults = [state.name for state in FAULTS if remedies_for(start.task, state)]
            others = sense.ids.keys() & start.task.type_of.keys() - missing.names
            if not any(sense.has_property(name, fault) for name in others for fault in faults):
                raise
            found = _Search(start, missing, sense.by_kind(), planner, lookout).best()
    return found._replace(
        assumptions=[*start.assumptions, *found.assumptions],
        missing=start.missing | missing.names,
        places=start.places or found.places,
    )


def _replanned(start: Solution, missing: Missing, planner: Planner) -> Solution:
    """Plain replanning, for a missing object whose name, type and facts say nothing of its kind."""
    if not missing.names:
        raise not_in_problem(start.task, missing.name)
    if not _is_asked_for(start.task, missing):
        task = changed(start.task, Changes(absent=missing.names))
        guards = [*start.guards, *_guards_against_all(task, missing.names)]
        if (steps := planner.kept_or_new(guarded(task, guards), start.steps)) is not None:
            return Solution(task, steps, guards=guards)
        planner.check_time()
    raise InputError(
        f"no plan was found without '{missing.name}', and nothing says what kind of thing it is: "
        "name it in a network with 'situated name', and give that network with -n"
    )


class _Search:
    """`start` has the task, the plan that failed, and what an earlier repair has settled."""

    def __init__(
        self,
        start: Solution,
        missing: Missing,
        sense: Commonsense,
        planner: Planner,
        lookout: Lookout | None,
    ) -> None:
        self._start, self._missing, self._planner = start, missing, planner
        self._task = task = start.task
        self._role = role = Role(task, missing, sense)
        if not role.is_in_domain:
            raise not_in_problem(task, missing.name)
        self._places = places = Places(task, sense)
        self._lookout, searched = lookout, lookout.searched if lookout else ()
        if unknown := sorted(set(searched) - places.options.keys()):
            raise InputError(f"'{unknown[0]}' is not one of this problem's places")
        self._stated = {place for name in missing.names for place in places.stated_for(name)}
        self._searched = self._stated.union(searched)
        self._harms: list[Checked] = []
        named = task.goal_objects | {slot.term for slot in task.slots}
        indispensable = sorted(missing.names & named)
        self._proposals = Proposals(task, missing, role, sense, places, start.steps, indispensable)

    @cached_property
    def _whereabouts(self) -> list[Placement]:
        if self._lookout is None:
            return []
        type_name = self._role.type or ROOT_TYPE
        likely = self._places.likely_for(self._missing.name, type_name, self._searched)
        return [p for p in likely[:MOST_PLACES] if p.place.probability >= _WORTH_A_LOOK]

    def best(self) -> Solution:
        best = None if _is_asked_for(self._task, self._missing) else self._attempt(())
        if best is None:
            best = self._likeliest([*self._proposals.teams(), *self._searches()])
        elif not self._missing.names:
            self._check_not_used(best.steps)
        return (best or self._refuse())._replace(places=[p.place for p in self._whereabouts])

    def _check_not_used(self, steps: Sequence[Step]) -> None:
        """Refuse a plan that uses the missing thing under another name: a frying pan for "pan"."""
        given = self._missing.name
        for name in objects_in(steps):
            if self._task.words(name)[1:][-1:] == [given.lower()]:
                raise InputError(f"no object is called '{given}': did you mean {name}?")

    def _searches(self) -> Iterator[Team]:
        """Proposals to look for the thing itself. If it had a stated place, others are unlikely."""
        name, is_hopeful = self._missing.name, self._lookout and self._lookout.is_hopeful
        for placement in self._whereabouts if name in self._task.type_of else []:
            if is_hopeful or not self._stated or placement.place.probability >= _LIKELY:
                yield (StandIn(name, {}, placement),)

    def _likeliest(self, teams: Sequence[Team]) -> Solution | None:
        best = None
        for team in sorted(teams, key=best_case, reverse=True):
            if best is None or best_case(team) > best.probability:
                found = self._attempt(team)
                if found and (best is None or found.probability > best.probability):
                    best = found
        return best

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
        while (steps := planner.kept_or_new(guarded(task, guards), old)) is not None:
            if steps != old:
                preferences = self._preferences(task, team, steps)
                steps = planner.preferring(guarded(task, guards), steps, preferences)
            checks = list(self._checks(team, steps))
            harmful = [check for check in checks if check.verdict.verdict == "harmful"]
            if not harmful:
                found = solution_from(proposals, team, steps, checks)
                return found and found._replace(guards=guards)
            self._harms += harmful
            guards += guards_against((use.parameter, n) for n, use, _ in harmful if use.parameter)
        return None

    def _checks(self, team: Team, steps: Sequence[Step]) -> Iterator[Checked]:
        """Run `check` on each use of a replacement, even one that the domain allows."""
        task, sense = self._task, self._proposals.sense
        constants = {new: old for old, new in self._proposals.changes(team).replaced.items()}
        stand_ins = [stand_in.name for stand_in in team if stand_in.approvals]
        jobs = {(slot.action, slot.position) for slot in self._role.uses if slot.is_means}
        settled = {*objects_in(self._start.steps), *task.goal_objects, *self._missing.names}
        newcomers = [n for n in objects_in(steps) if n in sense.kinds and n not in settled]
        for name in dict.fromkeys([*stand_ins, *newcomers]):
            uses = uses_of(task, sense.kinds, steps, name)
            uses += uses_of(task, sense.kinds, steps, constants[name]) if name in constants else []
            for use in (use for use in uses if name in stand_ins or use.parameter in jobs):
                yield from self._check(name, use)

    def _check(self, name: str, use: Use) -> Iterator[Checked]:
        sense, missing, purpose = self._proposals.sense, self._missing.name, use.purpose or ""
        verdict = sense.check(name, purpose)
        if verdict.verdict == "harmful" or not use.is_named:
            # If the missing thing gets the same verdict, the purpose may have been misread.
            usual = sense.check(missing, purpose)
            if (usual.verdict, usual.reasons[:1]) == (verdict.verdict, verdict.reasons[:1]):
                if not use.is_named:
                    return
                # `substitutes` finds no harm in it, so ask a person to confirm.
                if sense.substitutes(missing, purpose, [name]):
                    doubt = f"it is untrue that {verdict.reasons[0]} (use: {purpose})"
                    verdict = verdict._replace(verdict="confirm", confirm=(doubt,))
        yield Checked(name, use, verdict)

    def _preferences(self, task: Task, team: Team, steps: Sequence[Step]) -> list[Guard]:
        """Guards against poor tools and needless things."""
        proposals, role = self._proposals, self._role
        # The domain may take any cookware, but a wok is still better to saute in than a sieve.
        poor = [
            ((slot.action, slot.position), name)
            for slot in ([] if team else role.uses)
            for name in task.members[slot.type]
            if not role.purposes[slot] <= proposals.approvals.get(name, {}).keys()
        ]
        involved = {*objects_in(self._start.steps), *proposals.approvals, *self._missing.names}
        others = proposals.sense.kinds.keys() - involved
        return guards_against(poor) + bystander_guards(task, steps, others)

    def _refuse(self) -> NoReturn:
        name = self._missing.name
        self._planner.check_time()
        if self._is_hopeless():
            raise NoPlanError(
                f"the problem is unsolvable: no plan reaches the goal even with '{name}' at hand"
            )
        places = ", ".join(f"{p.name} ({p.probability:.2f})" for p, _ in self._whereabouts)
        advice = f". Places to look for it: {places}" if places else ""
        if places and self._stated:
            advice += "; --look-elsewhere plans for the likeliest"
        if self._harms:
            used, use, verdict = self._harms[0]
            advice = f". It is harmful to {use.purpose} with {used}: {verdict.reasons[0]}{advice}"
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


def bystander_guards(task: Task, steps: Sequence[Step], things: set[str]) -> list[Guard]:
    """Keep needless objects out of a plan, which might walk to a sock to be near a sink."""
    used = objects_in(steps)
    needed = task.goal_objects | {slot.term for slot in task.slots}
    for step in steps:
        slots = ((name, slot) for name in step.arguments for slot in task.slots_in(step, name))
        needed |= {name for name, slot in slots if is_guarded(task, slot)}
    places = filter(None, (thing_and_place(task, fact) for fact in task.facts))
    needed |= {place for thing, place in places if thing in used}
    return _guards_against_all(task, things - needed)


def _guards_against_all(task: Task, names: Collection[str]) -> list[Guard]:
    parameters = [(slot.action, slot.position) for slot in task.slots if slot.position is not None]
    present = frozenset(task.type_of.keys() & names)
    return [Guard(present, frozenset(parameters))] if present else []


def _is_asked_for(task: Task, missing: Missing) -> bool:
    """Whether to leave the thing out would change what the goal means."""
    in_goal = not missing.names.isdisjoint(task.goal_objects)
    return in_goal or any(is_obligation(task, fact) for fact in missing.facts)
