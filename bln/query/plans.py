"""How to take a formula apart to find its probability. A plan depends on the formula alone.

Given a row of the CPFs the variables are independent. So parts that share none are multiplied, and
otherwise the cases of a shared variable are summed.
"""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence, Set
from typing import NamedTuple

from ..model import variables as sorts
from ..model.logic import (
    All,
    Cases,
    Compound,
    Formula,
    Not,
    Variable,
    all_of,
    conjuncts_of,
    restricted,
    variables_of,
)

_WIDE, _MOST_DIFFERENCES = 10, 4


class Product(NamedTuple):
    factors: Sequence[Formula]


class Sum(NamedTuple):
    """Each of `steps` implies those before it. In case i, exactly the first i of them hold."""

    steps: Sequence[Variable]
    cases: Sequence[Formula]


class Difference(NamedTuple):
    """P(not a, b) is P(b) - P(a, b), in which the parts of a can be taken one by one."""

    whole: Formula
    part: Formula


class Choice(NamedTuple):
    """Cases that are independent of each other, from the last to the first."""

    cases: Sequence[tuple[Formula, Formula]]
    otherwise: Formula


def plan_of(formula: All | Cases) -> Product | Sum | Difference | Choice:
    if formula.plan is None:
        formula.plan = _plan_cases(formula) if isinstance(formula, Cases) else _plan_all(formula)
    return formula.plan


def uncertain_in(formula: Formula) -> Set[Hashable]:
    """The variables that are uncertain in a row. All the bounds on one quantity count as one."""
    if isinstance(formula, Compound):
        if formula.uncertain is None:
            formula.uncertain = frozenset().union(*map(uncertain_in, formula.parts))
        return formula.uncertain
    if isinstance(formula, Not):
        return uncertain_in(formula.operand)
    if isinstance(formula, bool) or formula.sort in sorts.CERTAIN_SORTS:
        return frozenset()
    return frozenset([formula.subject.quantity if formula.sort == sorts.OVER else formula])


def literal_of(formula: Formula) -> tuple[Variable, bool] | None:
    """The variable that a formula sets, and its value, unless that is one of several bounds."""
    variable = formula.operand if isinstance(formula, Not) else formula
    if isinstance(variable, Variable) and variable.sort != sorts.OVER:
        return variable, variable is formula
    return None


def _plan_cases(formula: Cases) -> Sum | Choice:
    later, shared = set(uncertain_in(formula.parts[-1])), set[Hashable]()
    for condition, value in reversed(formula.cases):
        later |= uncertain_in(value)
        shared |= uncertain_in(condition) & later
        later |= uncertain_in(condition)
    return _sum_over(formula, shared) if shared else Choice(formula.cases[::-1], formula.parts[-1])


def _plan_all(formula: All) -> Product | Sum | Difference:
    if len(groups := _independent(formula.parts)) > 1:
        return Product(groups)
    if literals := {part: literal for part in formula.parts if (literal := literal_of(part))}:
        return Product([*literals, restricted(formula, dict(literals.values()))])
    denials = [part for part in formula.parts if isinstance(part, Not) and _is_wide(part.operand)]
    if 0 < len(denials) <= _MOST_DIFFERENCES:
        rest = all_of(part for part in formula.parts if part is not denials[0])
        return Difference(rest, all_of([denials[0].operand, rest]))
    # A state that moves the object settles all of its places, so those are taken first, in order.
    if (places := _moved_by_states(formula)) is not None:
        conditions = [condition for condition, _ in places.cases]
        first = next(v for c in conditions for v in _in_order(c) if uncertain_in(v))
        return _sum_over(formula, uncertain_in(first))
    counts = Counter(key for part in formula.parts for key in uncertain_in(part))
    most = max(counts.values())
    return _sum_over(formula, {key for key, count in counts.items() if count == most})


def _is_wide(formula: Formula) -> bool:
    """Whether a formula has many parts, as a use has with the states that spoil it."""
    return isinstance(formula, All) and len(formula.parts) >= _WIDE


def _moved_by_states(formula: Formula) -> Cases | None:
    """The first part that chooses among places by the object's state."""
    if isinstance(formula, Not):
        return _moved_by_states(formula.operand)
    if not isinstance(formula, Compound) or not _may_move(formula):
        return None
    if isinstance(formula, Cases):
        heads = (part for condition, _ in formula.cases for part in conjuncts_of(condition))
        if any(isinstance(head, Variable) and _may_move(head) for head in heads):
            return formula
    return next(filter(None, map(_moved_by_states, formula.parts)), None)


def _may_move(formula: Formula) -> bool:
    return any(variable.sort == sorts.MOVES_IF for variable in variables_of(formula))


def _sum_over(formula: All | Cases, keys: Set[Hashable]) -> Sum:
    """Over whichever key comes first, since an early condition settles the cases after it."""
    steps = [next(v for v in _in_order(formula) if not keys.isdisjoint(uncertain_in(v)))]
    if steps[0].sort == sorts.OVER:
        steps = sorted(v for v in formula.variables if uncertain_in(v) == uncertain_in(steps[0]))
    values = [{step: at < held for at, step in enumerate(steps)} for held in range(len(steps) + 1)]
    return Sum(steps, [restricted(formula, case) for case in values])


def _in_order(formula: Formula) -> Iterator[Variable]:
    if isinstance(formula, Variable):
        yield formula
    elif not isinstance(formula, bool):
        for part in formula.parts if isinstance(formula, Compound) else [formula.operand]:
            yield from _in_order(part)


def _independent(parts: Sequence[Formula]) -> list[Formula]:
    """The parts, joined into conjunctions that share nothing uncertain."""
    leader = list(range(len(parts)))

    def leader_of(at: int) -> int:
        while leader[at] != at:
            leader[at] = leader[leader[at]]
            at = leader[at]
        return at

    first_with: dict[Hashable, int] = {}
    for at, part in enumerate(parts):
        for key in uncertain_in(part):
            if (other := first_with.setdefault(key, at)) != at:
                leader[leader_of(at)] = leader_of(other)
    groups: dict[int, list[Formula]] = {}
    for at, part in enumerate(parts):
        groups.setdefault(leader_of(at), []).append(part)
    return [group[0] if len(group) == 1 else All(tuple(group)) for group in groups.values()]
