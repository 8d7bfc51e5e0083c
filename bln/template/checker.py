"""Checks statements against the declarations, and puts them in the form that grounding reads.

That form has a domain for each variable, and negation only at the leaves of a formula.
"""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from ...common.arguments import checked
from ...inference import BOOLEAN, CPF, Deterministic
from .declarations import Entities, Function, as_names, function_of
from .errors import ModelError, WrongTypeError, listing
from .formulas import (
    And,
    Atom,
    Equal,
    Exists,
    ForAll,
    Formula,
    Iff,
    Implies,
    Literal,
    Not,
    Or,
    check_nesting,
)
from .statements import Constraint, Definition, Fragment

# A variable ranges over a type or, if it only ever follows "=", over a function's values.
Domains = dict[str, str | tuple[str, ...]]


class Leaf(NamedTuple):
    claim: Literal | Equal
    positive: bool


class Junction(NamedTuple):
    """All, or else any, of the operands under every binding: a connective or a quantifier."""

    needs_all: bool
    operands: tuple["Condition", ...]
    domains: Domains


class Equivalence(NamedTuple):
    left: "Condition"
    right: "Condition"


Condition = Leaf | Junction | Equivalence


class Template(NamedTuple):
    """A checked fragment or definition. `bound` has the child's variables, `free` the others."""

    child: Atom
    body: Fragment | Condition
    bound: Domains
    free: Domains
    guard: Condition | None


class Requirement(NamedTuple):
    """A checked constraint."""

    constraint: Constraint
    condition: Junction


class Checker:
    """Checks one statement, and admits its constants to `entities`."""

    def __init__(
        self,
        statement: Fragment | Definition | Constraint,
        functions: Mapping[str, Function],
        entities: Entities,
    ) -> None:
        if isinstance(statement, Fragment):
            checked(statement.parents, tuple | list, "a tuple of Atom as the parents")
        self._statement = statement
        self._functions = functions
        self._entities = entities
        listed = statement.variables
        self._listed = None if listed is None else as_names(listed, "variables")
        self._quantified: tuple[str, ...] = ()
        self._types: dict[str, str] = {}
        # Whether a name beside "=" is a variable is known only once its scope has been read.
        self._comparisons: list[tuple[str, Literal | None]] = []

    def template(self, statement: Fragment | Definition) -> Template:
        function = self._read_atom(statement.child)
        child_variables = tuple(self._types)
        body: Fragment | Condition
        guard = None
        if isinstance(statement, Fragment):
            body = statement
            checked(statement.cpf, CPF, "a CPF, such as Table([0.5, 0.5])")
            checked(statement.allowed, Deterministic | None, "a Deterministic for `allowed`")
            for parent in statement.parents:
                self._read_atom(parent)
            free: Domains = dict(self._types)
            if statement.where is not None:
                guard, free = self._read_formula(statement.where)
        else:
            body, free = self._read_formula(statement.formula)
        bound = {name: free.pop(name) for name in child_variables}
        if isinstance(statement, Definition):
            if function.values != BOOLEAN:
                raise WrongTypeError(f"{statement} needs a boolean function")
            if free:
                raise ModelError(f"{statement} needs EXIST or FORALL over {listing(free)}")
        return Template(statement.child, body, bound, free, guard)

    def requirement(self, constraint: Constraint) -> Requirement:
        condition, domains = self._read_formula(constraint.formula)
        return Requirement(constraint, Junction(True, (condition,), domains))

    def _is_variable(self, name: str) -> bool:
        if name in self._quantified:
            return True
        if self._listed is not None:
            return name in self._listed
        if name[:1].islower() and self._entities.is_declared(name):
            raise ModelError(
                f"{name} in {self._statement} is an entity but looks like a variable: "
                "list the variables with variables="
            )
        return name[:1].islower()

    def _read_atom(self, atom: Atom) -> Function:
        function = function_of(atom, self._functions)
        for name, type_name in zip(atom.arguments, function.argument_types, strict=True):
            if not self._is_variable(name):
                self._entities.admit_constant(name, type_name, atom)
            elif self._types.setdefault(name, type_name) != type_name:
                self._narrow(name, type_name)
        return function

    def _narrow(self, variable: str, type_name: str) -> None:
        earlier = self._types[variable]
        if self._entities.is_subtype(type_name, earlier):
            self._types[variable] = type_name
        elif not self._entities.is_subtype(earlier, type_name):
            raise WrongTypeError(
                f"{variable} has both the types {earlier} and {type_name} in {self._statement}"
            )

    def _read_formula(self, formula: Formula) -> tuple[Condition, Domains]:
        """The formula's condition, and the domains of the variables that no quantifier binds."""
        check_nesting(checked(formula, Formula, "a formula, such as parse_formula gives"))
        condition = self._condition(formula, True)
        variables = list(self._types)
        for name, literal in self._comparisons:
            # Lower case alone does not make a value a variable, or a typo would become one.
            if name in (self._listed or ()) or (literal is None and self._is_variable(name)):
                variables.append(name)
        domains = self._close_scope(dict.fromkeys(variables))
        for _, literal in self._comparisons:
            if literal is not None:
                self._functions[literal.atom.function].check_value(literal)
        return condition, domains

    def _close_scope(self, variables: Iterable[str]) -> Domains:
        domains: Domains = {}
        for variable in variables:
            compared = (use for name, use in self._comparisons if name == variable and use)
            if variable in self._types:
                domains[variable] = self._types.pop(variable)
            elif literal := next(compared, None):
                domains[variable] = self._functions[literal.atom.function].values
            else:
                raise WrongTypeError(
                    f"{variable} has no type in {self._statement}: use it in an atom"
                )
        self._comparisons = [use for use in self._comparisons if use[0] not in domains]
        return domains

    def _condition(self, formula: Formula, positive: bool) -> Condition:
        """`formula` or, if not `positive`, its negation."""
        match formula:
            case Literal(atom, value):
                self._read_atom(atom)
                self._comparisons.append((value, formula))
                return Leaf(formula, positive)
            case Equal(left, right):
                self._comparisons += [(left, None), (right, None)]
                return Leaf(formula, positive)
            case Not(operand):
                return self._condition(operand, not positive)
            case And(operands) | Or(operands):
                conditions = [self._condition(operand, positive) for operand in operands]
                return _junction(isinstance(formula, And) == positive, conditions, {})
            case Implies(left, right):
                return self._condition(Or((Not(left), right)), positive)
            case Iff(left, right):
                return Equivalence(self._condition(left, True), self._condition(right, positive))
            case Exists() | ForAll():
                return self._quantifier(formula, positive)
        raise ModelError(f"{formula!r} is not a formula: read text with parse_formula")

    def _quantifier(self, formula: Exists | ForAll, positive: bool) -> Junction:
        variables = as_names(formula.variables, "quantified variables")
        shadowed = {name: self._types.pop(name) for name in variables if name in self._types}
        outer_quantified, outer_comparisons = self._quantified, self._comparisons
        self._quantified, self._comparisons = (*outer_quantified, *variables), []
        operand = self._condition(formula.operand, positive)
        domains = self._close_scope(dict.fromkeys(variables))
        outer_comparisons += self._comparisons
        self._quantified, self._comparisons = outer_quantified, outer_comparisons
        self._types.update(shadowed)
        return _junction(isinstance(formula, ForAll) == positive, [operand], domains)


def _junction(needs_all: bool, conditions: list[Condition], domains: Domains) -> Junction:
    operands: list[Condition] = []
    for operand in conditions:
        if isinstance(operand, Junction) and operand.needs_all == needs_all and not operand.domains:
            operands += operand.operands
        else:
            operands.append(operand)
    # Equalities go first, since they can settle the junction before any atom is grounded.
    operands.sort(key=lambda item: not (isinstance(item, Leaf) and isinstance(item.claim, Equal)))
    return Junction(needs_all, tuple(operands), domains)
