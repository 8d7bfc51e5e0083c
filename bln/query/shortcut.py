"""The posterior of one object without a ground network, by weighted model counting.

Given a row of the CPFs the variables are independent. So parts of a formula that share none are
multiplied, and otherwise the cases of a shared variable are summed. Every row is done at once.
"""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from ...common.memo import Memo
from ..model import variables as sorts
from ..model.definitions import formula_bytes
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
from ..model.population import Population

Chance = np.ndarray | float

_MOST_SUMS = 3_000


class TooTangledError(Exception):
    """Elimination would be quicker."""


class Product(NamedTuple):
    factors: Sequence[Formula]


class Sum(NamedTuple):
    """Each of `steps` implies those before it. In case i, exactly the first i of them hold."""

    steps: Sequence[Variable]
    cases: Sequence[Formula]


def by_row(
    population: Population, evidence: Formula, targets: Sequence[Formula], memo: Memo
) -> tuple[Chance, list[Chance]]:
    """In each row, the probability of the evidence, and of each target given the evidence."""
    variables = variables_of(evidence).union(*map(variables_of, targets))
    counter = _Counter(population.chances(variables))
    likelihood: Chance = 1.0
    tangled = []
    for part in conjuncts_of(evidence):
        if (literal := _literal(part)) is None:
            tangled.append(part)
        else:
            # Setting a variable's chance leaves the targets as they are, with their plans.
            likelihood = likelihood * counter.probability(part)
            counter.chances[literal[0]] = float(literal[1])
    try:
        groups = [(_interned(group, memo), _uncertain(group)) for group in _independent(tangled)]
        for group, _ in groups:
            likelihood = likelihood * counter.probability(group)
        return likelihood, [counter.given(target, groups, memo) for target in targets]
    except RecursionError:
        raise TooTangledError from None


class _Counter:
    def __init__(self, chances: dict[Variable, Chance]) -> None:
        self.chances = chances
        self._known: dict[Formula, Chance] = {}
        self._sums = 0

    def given(
        self, target: Formula, evidence: Sequence[tuple[Formula, set[Hashable]]], memo: Memo
    ) -> Chance:
        own = _uncertain(target) if evidence else set()
        related = [group for group, shared in evidence if not shared.isdisjoint(own)]
        if not related:
            return self.probability(target)
        condition = self.probability(_interned(all_of(related), memo))
        joint = self.probability(_interned(all_of([target, *related]), memo))
        return joint / np.where(condition > 0, condition, 1)

    def probability(self, formula: Formula) -> Chance:
        if isinstance(formula, Variable):
            return self.chances[formula]
        if isinstance(formula, Not):
            return 1 - self.probability(formula.operand)
        if isinstance(formula, bool):
            return float(formula)
        if (known := self._known.get(formula)) is None:
            known = self._known[formula] = self._evaluate(formula)
        return known

    def _evaluate(self, formula: All | Cases) -> Chance:
        if formula.plan is None:
            formula.plan = _plan(formula)
        plan = formula.plan
        if isinstance(plan, Product):
            result = self.probability(plan.factors[0])
            for factor in plan.factors[1:]:
                result = result * self.probability(factor)
            return result
        if isinstance(plan, Sum):
            return self._sum(plan)
        result = self.probability(formula.parts[-1])
        for condition, value in plan:
            holds = self.probability(condition)
            result = holds * self.probability(value) + (1 - holds) * result
        return result

    def _sum(self, plan: Sum) -> Chance:
        self._sums += 1
        if self._sums > _MOST_SUMS:
            raise TooTangledError
        reached = [1.0, *(self.chances[step] for step in plan.steps), 0.0]
        total: Chance = 0.0
        for at, case in enumerate(plan.cases):
            if case is not False:
                total = total + (reached[at] - reached[at + 1]) * self.probability(case)
        return total


def _plan(formula: All | Cases) -> Product | Sum | list[tuple[Formula, Formula]]:
    """Independent cases need no more than their list, from the last to the first."""
    if isinstance(formula, Cases):
        later = _uncertain(formula.parts[-1])
        for condition, value in reversed(formula.cases):
            later |= _uncertain(value)
            if shared := _uncertain(condition) & later:
                return _sum_over(formula, min(shared, key=str))
            later |= _uncertain(condition)
        return formula.cases[::-1]
    if len(groups := _independent(formula.parts)) > 1:
        return Product(groups)
    if literals := {part: literal for part in formula.parts if (literal := _literal(part))}:
        return Product([*literals, restricted(formula, dict(literals.values()))])
    counts = Counter(key for part in formula.parts for key in _uncertain(part))
    most = max(counts.values())
    return _sum_over(formula, min((k for k, count in counts.items() if count == most), key=str))


def _sum_over(formula: All | Cases, key: Hashable) -> Sum:
    if isinstance(key, Variable):
        steps = [key]
    else:
        steps = sorted(v for v in formula.variables if v.sort == sorts.OVER and v.subject[0] == key)
    values = [{step: at < held for at, step in enumerate(steps)} for held in range(len(steps) + 1)]
    return Sum(steps, [restricted(formula, case) for case in values])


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
        for key in _uncertain(part):
            if (other := first_with.setdefault(key, at)) != at:
                leader[leader_of(at)] = leader_of(other)
    groups: dict[int, list[Formula]] = {}
    for at, part in enumerate(parts):
        groups.setdefault(leader_of(at), []).append(part)
    return [group[0] if len(group) == 1 else All(tuple(group)) for group in groups.values()]


def _uncertain(formula: Formula) -> set[Hashable]:
    """The variables that are uncertain in a row. All the bounds on one quantity count as one."""
    return {
        variable.subject.quantity if variable.sort == sorts.OVER else variable
        for variable in variables_of(formula)
        if variable.sort not in sorts.CERTAIN_SORTS
    }


def _literal(formula: Formula) -> tuple[Variable, bool] | None:
    """The variable that a formula sets, and its value, if that says nothing of any other."""
    variable = formula.operand if isinstance(formula, Not) else formula
    if isinstance(variable, Variable) and variable.sort != sorts.OVER:
        return variable, variable is formula
    return None


def _interned(formula: Formula, memo: Memo) -> Formula:
    """An equal formula that was met before has its plan already."""
    if not isinstance(formula, Compound):
        return formula
    return memo.get(formula) or memo.keep(formula, formula, formula_bytes(formula))
