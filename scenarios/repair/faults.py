"""Objects that are there, but dirty, full, broken or otherwise in doubt."""

from collections.abc import Iterator, Sequence

from .assumptions import Solution
from .changes import changed
from .commonsense import Commonsense
from .conventions import content
from .guards import Guard, guarded, guards_against
from .missing_object import find_missing
from .planner import Planner
from .results import Assumption, NoPlanError
from .search import bystander_guards, without
from .states import FAULTS, remedies_for, restated
from .task import objects_in
from .uses import Use, is_wanted_for_use, uses_of
from .validator import cost_of

# A smaller loss of fitness than this is not worth a person's attention.
_NOTABLE = 0.95


class Faults:
    def __init__(self, sense: Commonsense, planner: Planner) -> None:
        self._sense, self._planner = sense, planner

    def repaired(self, solution: Solution) -> Solution:
        """From a valid plan, one in which no object does a job that it is not fit for."""
        while True:
            used = objects_in(solution.steps)
            names = [name for name in self._sense.ids if name in solution.task.type_of]
            mended = (self._mended(solution, n) for n in sorted(names, key=lambda n: n not in used))
            if (better := next(filter(None, mended), None)) is None:
                doubts = [doubt for name in names for doubt in self._doubts(solution, name)]
                return solution._replace(
                    assumptions=[*solution.assumptions, *dict.fromkeys(doubts)]
                )
            solution = better

    def _mended(self, solution: Solution, name: str) -> Solution | None:
        """A plan that deals with the object's faults, or None if the solution already does."""
        sense, task = self._sense, solution.task
        changes = restated(task, name, sense.states_of(name, [state.name for state in FAULTS]))
        unfit = [use for use in self._open_uses(solution, name) if self._is_unfit(name, use)]
        if not (unfit or changes.added or changes.dropped):
            return None
        start = solution._replace(task=changed(task, changes))
        options = [] if (kept := self._kept(start, name, unfit)) is None else [kept]
        if kept is None or kept.steps != start.steps:
            try:
                missing = find_missing(start.task, sense.vocabulary, start.steps, name)
                options.append(without(start, missing, sense, self._planner, None))
            except NoPlanError as error:
                if kept is None:
                    job = f" to {unfit[0].purpose}" if unfit and unfit[0].job else " for its job"
                    reason = f"{name} is not fit{job}, and no action mends it"
                    raise type(error)(f"{error} ({reason})") from error
        # Prefer an unchanged goal, and then the lowest cost divided by probability.
        return min(
            options,
            key=lambda s: (s.task.goal != task.goal, cost_of(s.task, s.steps) / s.probability),
        )

    def _kept(self, start: Solution, name: str, unfit: Sequence[Use]) -> Solution | None:
        """A plan that stays with the object, and mends it before the uses that need it."""
        task, guards = start.task, list(start.guards)
        for use in unfit:
            own = (state for state in FAULTS if self._sense.has_property(name, state.name))
            faults = [state for state in own if self._is_unfit(name, use, state.name)]
            for remedies in [remedies_for(task, state) for state in faults] or [frozenset()]:
                parameters = frozenset([use.parameter] if use.parameter else [])
                guards.append(Guard(frozenset([name]), parameters, remedies, not parameters))
        # Other objects are judged later, by the search.
        jobs = {use.parameter for use in self._open_uses(start, name) if use.parameter}
        others = task.type_of.keys() - objects_in(start.steps)
        only_this = guarded(task, guards + guards_against((j, n) for j in jobs for n in others))
        steps = self._planner.kept_or_new(only_this, start.steps)
        if steps is not None:
            tidy = bystander_guards(task, steps, self._sense.kinds.keys() - objects_in(start.steps))
            steps = self._planner.preferring(only_this, steps, tidy)
        return None if steps is None else start._replace(steps=steps, guards=guards)

    def _is_unfit(self, name: str, use: Use, state: str | None = None) -> bool:
        sense = self._sense
        if use.purpose and not state:
            own, usual = (s.check(name, use.purpose).verdict for s in (sense, sense.by_kind()))
            if own == "harmful" != usual:
                return True
        return sense.fitness(name, use.job, state) < sense.min_probability

    def _open_uses(self, solution: Solution, name: str) -> list[Use]:
        """The object's uses in the plan, but for those that already wait for it to be mended."""
        task, guards = solution.task, [g for g in solution.guards if name in g.objects]
        uses = uses_of(task, self._sense.kinds, solution.steps, name)
        if not any(use.is_job for use in uses):
            # The problem's name, such as "cook food", may give the purpose.
            purpose = self._sense.purpose_in(content(task.words(task.name)), name, is_stated=False)
            if name in task.goal_objects and (purpose or is_wanted_for_use(task, name)):
                uses.append(Use(None, purpose, True))
        waiting = {p for g in guards for p in g.parameters} | {None for g in guards if g.is_in_goal}
        return [use for use in uses if use.parameter not in waiting]

    def _doubts(self, solution: Solution, name: str) -> Iterator[Assumption]:
        for use in self._open_uses(solution, name):
            if (share := self._sense.fitness(name, use.job)) < _NOTABLE:
                statement = f"{name} will still do" + (f" (use: {use.job})" if use.job else "")
                yield Assumption("state", name, statement, share, True, "observed", ())
