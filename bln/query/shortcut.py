"""The posterior of one object without a ground network, by weighted model counting.

Every row of the CPFs is done at once. `plans.py` says how formulas are taken apart.
"""

from collections.abc import Sequence

import numpy as np

from ...common.allowance import check_time
from ...common.memo import Memo
from ..model import variables as sorts
from ..model.definitions import formula_bytes
from ..model.facts import PLACE_RELATIONS
from ..model.logic import (
    All,
    Cases,
    Compound,
    Dependent,
    Formula,
    Not,
    Variable,
    all_of,
    conjuncts_of,
    restricted,
    variables_of,
)
from ..model.population import Chance, Population
from .plans import Choice, Difference, Product, Sum, literal_of, plan_of, uncertain_in

# Beyond this many variables under sums, elimination or sampling is the quicker.
_MOST_WORK, _WORK_PER_TARGET = 300_000, 30_000
# With no more variables than this, a condition is planned afresh with each target.
_FEW_VARIABLES = 200
_ROUNDING = 1e-13
_SUMS_BYTES, _ROWS_PER_WORK = 96_000_000, 100


class TooTangledError(Exception):
    """The formulas share too many variables for the shortcut."""


def by_row(
    population: Population,
    constraints: Formula,
    evidence: Formula,
    targets: Sequence[Formula],
    memo: Memo,
) -> tuple[Chance, list[Chance]]:
    """In each row, the probability of the constraints and the evidence, and then of each target.

    `constraints` may be huge, and is the same in many questions. Its parts are counted only once.
    """
    counter = _Counter(population, memo, len(targets))
    likelihood: Chance = 1.0
    tangled = []
    for part in conjuncts_of(evidence):
        if (literal := literal_of(part)) and _is_free(literal[0], constraints):
            likelihood = likelihood * counter.probability(part)
            counter.fix(*literal)
        else:
            tangled.append(part)
    evidence = _interned(all_of(tangled), memo)
    try:
        counter.prepare([constraints, evidence, *targets])
        if constraints is True:
            constraints, evidence = evidence, True
        if constraints is True:
            return likelihood, [counter.lasting(target) for target in targets]
        condition = counter.given(evidence, constraints)
        joint = (counter.given(all_of([target, evidence]), constraints) for target in targets)
        likelihood = likelihood * counter.lasting(constraints) * condition
        return likelihood, [_ratio(chance, condition) for chance in joint]
    except RecursionError:
        raise TooTangledError from None


class _Counter:
    """`memo` holds formulas with their plans."""

    def __init__(self, population: Population, memo: Memo, targets: int) -> None:
        self._population = population
        self._memo = memo
        self._fixed: dict[Variable, float] = {}
        self._sums = Memo(_SUMS_BYTES)
        self._work_left = _MOST_WORK + _WORK_PER_TARGET * targets

    def fix(self, variable: Variable, value: bool) -> None:
        """Apply evidence by setting a variable's chance, so formulas and their plans are reused."""
        if variable.sort not in sorts.CERTAIN_SORTS:
            self._fixed[variable] = float(value)

    def prepare(self, formulas: Sequence[Formula]) -> None:
        population = self._population
        new = [f for f in formulas if (population.key, f) not in population.memo]
        if variables := frozenset().union(*map(variables_of, new)):
            population.prepare(variables)

    def lasting(self, formula: Formula) -> Chance:
        """A probability, kept for later questions unless it rests on the evidence or the time."""
        population = self._population
        if not isinstance(formula, Compound | Not):
            return self.probability(formula)
        variables, key = variables_of(formula), (population.key, formula)
        if not variables.isdisjoint(self._fixed):
            return self.probability(_interned(formula, self._memo))
        if (chance := population.memo.get(key)) is None:
            chance = self.probability(_interned(formula, self._memo))
            if all(variable.sort != sorts.STILL_THERE for variable in variables):
                population.memo.keep(key, chance, 8 * population.size + 100 * len(variables))
        return chance

    def given(self, target: Formula, condition: Formula) -> Chance:
        """This follows the condition's own plan as far as it can, so as to reuse its parts."""
        own = uncertain_in(target)
        if own.isdisjoint(uncertain_in(condition)):
            return self.lasting(target)
        is_large = len(variables_of(condition)) > _FEW_VARIABLES
        if is_large and isinstance(condition, Not):
            return self._given_denial(target, condition)
        plan = plan_of(condition) if isinstance(condition, All | Cases) else None
        if is_large and isinstance(plan, Sum) and plan.steps[0].sort != sorts.OVER:
            return self._given_sum(target, condition, plan)
        factors = plan.factors if isinstance(plan, Product) else [condition]
        related = [factor for factor in factors if not own.isdisjoint(uncertain_in(factor))]
        if literals := dict(filter(None, map(literal_of, related))):
            rest = [factor for factor in related if not literal_of(factor)]
            return self.given(restricted(target, literals), self._joined(rest))
        if isinstance(plan, Product) and len(related) == 1:
            return self.given(target, related[0])
        return _ratio(self.lasting(all_of([target, *related])), self.lasting(self._joined(related)))

    def probability(self, formula: Formula) -> Chance:
        if isinstance(formula, Variable):
            fixed = self._fixed.get(formula) if self._fixed else None
            return self._population.chance(formula) if fixed is None else fixed
        if isinstance(formula, Not):
            return 1 - self.probability(formula.operand)
        if isinstance(formula, bool):
            return float(formula)
        if isinstance(formula, Dependent):
            return self._population.chance(formula.marginal)
        if (known := self._sums.get(formula) if self._sums else None) is not None:
            return known
        plan = plan_of(formula)
        if isinstance(plan, Product):
            return self._product(plan)
        if isinstance(plan, Difference):
            return _less(self.probability(plan.whole), self.probability(plan.part))
        return self._choice(plan) if isinstance(plan, Choice) else self._sum(formula, plan)

    def _product(self, plan: Product) -> Chance:
        result = self.probability(plan.factors[0])
        for factor in plan.factors[1:]:
            if isinstance(result, float) and result == 0:
                break
            result = result * self.probability(factor)
        return result

    def _choice(self, plan: Choice) -> Chance:
        result = self.probability(plan.otherwise)
        for condition, value in plan.cases:
            holds = self.probability(condition)
            if not isinstance(holds, float) or holds > 0:
                result = holds * self.probability(value) + (1 - holds) * result
        return result

    def _sum(self, formula: All | Cases, plan: Sum) -> Chance:
        check_time()
        work_before = self._work_left
        self._spend(formula)
        reached = [1.0, *map(self.probability, plan.steps), 0.0]
        total: Chance = 0.0
        for at, case in enumerate(plan.cases):
            if case is not False:
                total = total + (reached[at] - reached[at + 1]) * self.probability(case)
        # Over the whole catalogue, cheap sums would soon drive the costly ones out of the memo.
        if (work_before - self._work_left) * _ROWS_PER_WORK < self._population.size:
            return total
        return self._sums.keep(formula, total, 8 * self._population.size)

    def _given_sum(self, target: Formula, condition: Formula, plan: Sum) -> Chance:
        if (known := self._sums.get((target, condition))) is not None:
            return known
        check_time()
        self._spend(target)
        [variable] = plan.steps
        chance = self.probability(variable)
        joint: Chance = 0.0
        for value, weight, case in zip(
            (False, True), (1 - chance, chance), plan.cases, strict=True
        ):
            if case is not False:
                case = _interned(case, self._memo)
                given = self.given(restricted(target, {variable: value}), case)
                joint = joint + weight * self.lasting(case) * given
        result = _ratio(joint, self.lasting(condition))
        return self._sums.keep((target, condition), result, 8 * self._population.size)

    def _given_denial(self, target: Formula, denial: Not) -> Chance:
        """What is left of the target when the denied case is taken away."""
        denied = self.given(target, denial.operand) * self.lasting(denial.operand)
        return np.minimum(_ratio(_less(self.lasting(target), denied), self.lasting(denial)), 1)

    def _spend(self, formula: Formula) -> None:
        self._work_left -= len(variables_of(formula))
        if self._work_left < 0:
            raise TooTangledError

    def _joined(self, formulas: Sequence[Formula]) -> Formula:
        return formulas[0] if len(formulas) == 1 else _interned(all_of(formulas), self._memo)


def _is_free(variable: Variable, constraints: Formula) -> bool:
    """Whether evidence on it can be applied alone. Not for a place, which affects those in it."""
    if variable.sort == sorts.CELL and variable.subject.relation in PLACE_RELATIONS:
        return False
    return variable not in uncertain_in(constraints)


def _less(whole: Chance, part: Chance) -> Chance:
    """What is impossible but for rounding is exactly 0."""
    left = whole - part
    return np.where(left > _ROUNDING * whole, left, 0.0)


def _ratio(joint: Chance, condition: Chance) -> Chance:
    """Where the condition is impossible, so is the joint, and the ratio is 0."""
    return joint / (condition + (condition == 0))


def _interned(formula: Formula, memo: Memo) -> Formula:
    """An equal formula that was met before has its plan already."""
    if not isinstance(formula, Compound) or formula.plan is not None:
        return formula
    return memo.get(formula) or memo.keep(formula, formula, formula_bytes(formula))
