"""Checking a plan by running it. This shares no code with any planner."""

import operator
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import reduce
from itertools import permutations, product
from typing import Any, NamedTuple

from .task import (
    END,
    START,
    THROUGHOUT,
    TOTAL_COST,
    UPDATES,
    Action,
    Atom,
    Formula,
    Parameters,
    Step,
    Task,
    filled,
    fits,
    parts_of,
)

Bindings = Mapping[str, Any]

_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
_UPDATE = {"increase": "+", "decrease": "-", "scale-up": "*", "scale-down": "/"}
_COMPARE = {
    "<": operator.lt,
    "<=": operator.le,
    "==": operator.eq,
    ">=": operator.ge,
    ">": operator.gt,
}
# Planners print durations to three decimals.
_DURATION_TOLERANCE = 0.001
# Shortening takes time by the square of the length.
_LONGEST_SHORTENED = 100


class _InapplicableError(Exception):
    """A step's conditions do not hold, or it reads a number that has no value."""


class _Event(NamedTuple):
    """An instantaneous action, or the start or end of a durative one."""

    action: Action
    time: str
    bindings: Bindings


def is_valid(task: Task, steps: Sequence[Step]) -> bool:
    try:
        return _final_state(task, steps).holds(task.goal, {})
    except _InapplicableError:
        return False


def cost_of(task: Task, steps: Sequence[Step]) -> float:
    """A valid plan's total cost, or else its makespan, or else its length."""
    makespan = max(((s.start or 0) + (s.duration or 0) for s in steps), default=0)
    return _final_state(task, steps).values[TOTAL_COST] or makespan or len(steps)


def shortened(task: Task, steps: Sequence[Step]) -> list[Step]:
    """A valid plan without the detours of a greedy search (Nakhost and Müller's elimination)."""
    steps, state, at = list(steps), _initial_state(task), 0
    while at < len(steps) <= _LONGEST_SHORTENED and not task.is_temporal:
        kept, reached = [], state
        for step in steps[at + 1 :]:
            with suppress(_InapplicableError):
                reached = reached.after([reached.start_of(step)])
                kept.append(step)
        if reached.holds(task.goal, {}):
            steps[at:] = kept
        elif shortcut := _shortcut(task, steps, at):
            steps = shortcut
        else:
            state, at = state.after([state.start_of(steps[at])]), at + 1
    return steps


def _shortcut(task: Task, steps: list[Step], at: int) -> list[Step] | None:
    """The plan with `(go a c)` for `(go a b) (go b c)`, if that is valid and costs no more."""
    first, second = steps[at], steps[min(at + 1, len(steps) - 1)]
    if first != second and first.action == second.action:
        pairs = zip(first.arguments, second.arguments, strict=False)
        merged = first._replace(
            arguments=tuple(b if a in second.arguments else a for a, b in pairs)
        )
        shorter = [*steps[:at], merged, *steps[at + 2 :]]
        if is_valid(task, shorter) and cost_of(task, shorter) <= cost_of(task, steps):
            return shorter
    return None


def _initial_state(task: Task) -> "_State":
    return _State(task, frozenset(task.facts), {TOTAL_COST: 0.0, **task.values})


def _final_state(task: Task, steps: Sequence[Step]) -> "_State":
    """By the semantics of PDDL 2.1, of which a sequence of instantaneous actions is one case."""
    starting, ending = defaultdict(list), defaultdict(list)
    for at, step in enumerate(steps):
        starting[at if step.start is None else round(step.start, 6)].append(step)
        if step.start is not None and step.duration is not None:
            ending[round(step.start + step.duration, 6)].append(step)
    state = _initial_state(task)
    running: dict[Step, _Event] = {}
    for now in sorted({*starting, *ending}):
        events = [state.start_of(step) for step in starting[now]]
        running |= {s: e for s, e in zip(starting[now], events, strict=True) if e.action.duration}
        events += [running.pop(s)._replace(time=END) for s in ending[now] if s in running]
        # Events at one time must not interfere, so that their order cannot matter.
        for first, second in permutations(events, 2):
            if state.after([first]).after([second]).facts != state.after([first, second]).facts:
                raise _InapplicableError
            state.after([first]).require(second)
        for event in events:
            if event.time == END:
                state.require(event)
        state = state.after(events)
        for event in running.values():
            state.require(event._replace(time=THROUGHOUT))
    return state


class _State:
    def __init__(self, task: Task, facts: frozenset[Atom], values: Mapping[Atom, float]) -> None:
        self._task, self.facts, self.values = task, facts, values

    def start_of(self, step: Step) -> _Event:
        """The first action of the step's name that applies: Fast Downward allows namesakes."""
        for action in self._task.actions:
            if fits(action, step) and self._are_typed(action.parameters, step.arguments):
                bindings = dict(zip(dict(action.parameters), step.arguments, strict=False))
                event = _Event(action, START, {**bindings, "?duration": step.duration})
                if self.holds(action.conditions[START], event.bindings) and self._lasts(event):
                    return event
        raise _InapplicableError

    def require(self, event: _Event) -> None:
        if not self.holds(event.action.conditions[event.time], event.bindings):
            raise _InapplicableError

    def after(self, events: Sequence[_Event]) -> "_State":
        added, deleted, values = set(), set(), dict(self.values)
        for event in events:
            for effect, bindings in self._effects(event.action.effects[event.time], event.bindings):
                if effect[0] == "not":
                    deleted.add(filled(effect[1], bindings))
                elif effect[0] in UPDATES:
                    target, amount = filled(effect[1], bindings), self._value(effect[2], bindings)
                    if effect[0] != "assign":
                        amount = self._value((_UPDATE[effect[0]], values.get(target), amount), {})
                    values[target] = amount
                else:
                    added.add(filled(effect, bindings))
        return _State(self._task, (self.facts - deleted) | added, values)

    def holds(
        self,
        formula: Formula,
        bindings: Bindings,
        proven: dict[Atom, bool] | None = None,
        is_positive: bool = True,
    ) -> bool:
        """`proven` has the derived atoms whose fixed point is being sought."""
        head, parts = formula[0], formula[1:]
        if head in ("and", "or"):
            truths = (self.holds(part, bindings, proven, is_positive) for part in parts)
            return all(truths) if head == "and" else any(truths)
        if head == "not":
            return not self.holds(parts[0], bindings, proven, not is_positive)
        if head == "imply":
            return self.holds(("or", ("not", parts[0]), parts[1]), bindings, proven, is_positive)
        if head in ("forall", "exists"):
            each = self._extended(bindings, parts[0])
            truths = (self.holds(parts[1], inner, proven, is_positive) for inner in each)
            return all(truths) if head == "forall" else any(truths)
        if head in _COMPARE:
            return _COMPARE[head](*(round(self._value(part, bindings), 9) for part in parts))
        atom = filled(formula, bindings)
        if head not in self._task.derived:
            return atom[1] == atom[2] if head == "=" else atom in self.facts
        # A negated atom belongs to a lower stratum, which is settled on its own.
        return proven.setdefault(atom, False) if proven and is_positive else self._derives(atom)

    def _derives(self, goal: Atom) -> bool:
        """The least fixed point of the axioms, over only those atoms that the goal depends on."""
        proven, before = {goal: False}, None
        while proven != before and not proven[goal]:
            before = dict(proven)
            for atom in [atom for atom, is_proven in reversed(before.items()) if not is_proven]:
                proven[atom] = any(
                    self.holds(condition, dict(zip(dict(typed), atom[1:], strict=False)), proven)
                    for predicate, typed, condition in self._task.axioms
                    if predicate == atom[0] and self._are_typed(typed, atom[1:])
                )
        return proven[goal]

    def _effects(self, effect: Formula, bindings: Bindings) -> Iterator[tuple[Formula, Bindings]]:
        if effect[0] == "and":
            for part in effect[1:]:
                yield from self._effects(part, bindings)
        elif effect[0] == "forall":
            for inner in self._extended(bindings, effect[1]):
                yield from self._effects(effect[2], inner)
        elif effect[0] != "when":
            yield effect, bindings
        elif self.holds(effect[1], bindings):
            yield from self._effects(effect[2], bindings)

    def _value(self, term: Any, bindings: Bindings) -> float:
        value = term
        if term == ("?duration",):
            value = bindings["?duration"]
        elif isinstance(term, tuple) and term[0] in _ARITHMETIC:
            operands = [self._value(part, bindings) for part in term[1:]]
            if term[0] == "/" and 0 in operands[1:]:
                raise _InapplicableError
            value = reduce(_ARITHMETIC[term[0]], operands if operands[1:] else [0.0, *operands])
        elif isinstance(term, tuple):
            value = self.values.get(filled(term, bindings))
        if value is None:
            raise _InapplicableError
        return value

    def _lasts(self, event: _Event) -> bool:
        constraint, bindings = event.action.duration, event.bindings
        if constraint is None or bindings["?duration"] is None:
            return constraint is None
        for relation, *sides in (part for part in parts_of(constraint) if part[0] in _COMPARE):
            left, right = (self._value(side, bindings) for side in sides)
            if not _COMPARE[relation](left, right) and abs(left - right) > _DURATION_TOLERANCE:
                return False
        return True

    def _are_typed(self, parameters: Parameters, names: Sequence[str]) -> bool:
        pairs = zip(parameters, names, strict=False)
        return all(self._task.is_a(name, type_name) for (_, type_name), name in pairs)

    def _extended(self, bindings: Bindings, variables: Parameters) -> Iterator[Bindings]:
        for names in product(*(self._task.members[type_name] for _, type_name in variables)):
            yield {**bindings, **dict(zip(dict(variables), names, strict=False))}
