"""Boolean formulas over the variables of one object. The constructors simplify as they build."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple


class Variable(NamedTuple):
    """A boolean whose only parents are the object's kind and material. See `variables.py`."""

    sort: str
    subject: Any = None


class Not(NamedTuple):
    operand: "Formula"


class Compound:
    """A formula with parts. It keeps its hash and its variables, which are needed very often."""

    __slots__ = ("_hash", "parts", "plan", "uncertain", "variables")

    def __init__(self, parts: tuple["Formula", ...]) -> None:
        self.parts = parts
        self.variables: frozenset[Variable] = frozenset().union(*map(variables_of, parts))
        # The shortcut keeps its way to evaluate the formula here, and what is uncertain in it.
        self.plan: Any = None
        self.uncertain: Any = None
        self._hash = hash(parts)

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: Any) -> bool:
        return self is other or (type(self) is type(other) and self.parts == other.parts)


class All(Compound):
    """True if every part is."""

    __slots__ = ()


class Cases(Compound):
    """The value of the first case whose condition holds, or else the last part."""

    __slots__ = ()

    @property
    def cases(self) -> list[tuple["Formula", "Formula"]]:
        return list(zip(self.parts[:-1:2], self.parts[1::2], strict=True))


class Dependent(Cases):
    """A variable as a function of a parent. If nothing else concerns that, it is its `marginal`."""

    __slots__ = ("marginal",)

    def __init__(self, marginal: Variable, parts: tuple["Formula", Variable, Variable]) -> None:
        super().__init__(parts)
        self.marginal = marginal


Formula = bool | Variable | Not | All | Cases


def variables_of(formula: Formula) -> frozenset[Variable]:
    if isinstance(formula, Compound):
        return formula.variables
    if isinstance(formula, Variable):
        return frozenset((formula,))
    return variables_of(formula.operand) if isinstance(formula, Not) else frozenset()


def negation(formula: Formula) -> Formula:
    if isinstance(formula, bool):
        return not formula
    return formula.operand if isinstance(formula, Not) else Not(formula)


def signed(formula: Formula, value: bool) -> Formula:
    return formula if value else negation(formula)


def conjuncts_of(formula: Formula) -> tuple[Formula, ...]:
    return formula.parts if isinstance(formula, All) else () if formula is True else (formula,)


def all_of(formulas: Iterable[Formula]) -> Formula:
    parts = dict.fromkeys(part for formula in formulas for part in conjuncts_of(formula))
    if False in parts or any(isinstance(part, Not) and part.operand in parts for part in parts):
        return False
    return All(tuple(parts)) if len(parts) > 1 else next(iter(parts), True)


def any_of(formulas: Iterable[Formula]) -> Formula:
    return negation(all_of(map(negation, formulas)))


def factored(clauses: Iterable[Formula]) -> Formula:
    """Their conjunction, with what they share taken out: a => c and b => c become (a or b) => c."""
    others, conditions_of = [], dict[Formula, list[Formula]]()
    for clause in clauses:
        if isinstance(clause, Not) and isinstance(clause.operand, All):
            *conditions, last = clause.operand.parts
            conditions_of.setdefault(last, []).append(all_of(conditions))
        else:
            others.append(clause)
    alike: dict[frozenset[Formula], tuple[list[Formula], list[Formula]]] = {}
    for last, conditions in conditions_of.items():
        alike.setdefault(frozenset(conditions), (conditions, []))[1].append(last)
    return all_of([*others, *(negation(all_of(map(any_of, sides))) for sides in alike.values())])


def first_of(cases: Iterable[tuple[Formula, Formula]], otherwise: Formula) -> Formula:
    """If the first condition holds, its value; if not, the second's; and so on."""
    parts: list[Formula] = []
    for condition, value in cases:
        if condition is True:
            otherwise = value
            break
        if condition is not False:
            parts += [condition, value]
    return Cases((*parts, otherwise)) if parts else otherwise


def restricted(formula: Formula, values: Mapping[Variable, Formula]) -> Formula:
    """The formula with some of its variables set, or replaced by formulas."""
    return _restricted(formula, values, {})


def _restricted(
    formula: Formula, values: Mapping[Variable, Formula], done: dict[int, Formula]
) -> Formula:
    """`done` has the result for each part that was met before, since many rules share parts."""
    if isinstance(formula, Variable):
        return values.get(formula, formula)
    if isinstance(formula, Not):
        return negation(_restricted(formula.operand, values, done))
    if isinstance(formula, bool) or _is_untouched(formula, values):
        return formula
    if id(formula) not in done:
        parts = [_restricted(part, values, done) for part in formula.parts]
        if isinstance(formula, All):
            done[id(formula)] = all_of(parts)
        else:
            done[id(formula)] = first_of(zip(parts[:-1:2], parts[1::2], strict=True), parts[-1])
    return done[id(formula)]


def _is_untouched(formula: Compound, values: Mapping[Variable, Formula]) -> bool:
    """Iterate over the smaller set, since either can have thousands of variables."""
    if len(values) < len(formula.variables):
        return formula.variables.isdisjoint(values)
    return values.keys().isdisjoint(formula.variables)
