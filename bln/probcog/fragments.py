"""The nodes of a ProbCog network as the fragments of a model.

A node's name is an atom, with marks: `OR:`, `=OR:`, `=AND:` or `AVG:` before it for an aggregate,
and its free variables after `|`; `+` for a parent that must be true for the fragment to apply; `#`
for one that is no fragment itself. A bare variable such as `g` picks rows by that argument's
entity, and a decision node's name is a formula that must hold.
"""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from ...common.limits import MAX_EXPANDED_ENTRIES, check_limit
from ...inference import BOOLEAN, Deterministic, Table
from ..template import (
    And,
    Atom,
    Definition,
    Exists,
    ForAll,
    Formula,
    Fragment,
    Function,
    Implies,
    Literal,
    ModelError,
    ParseError,
    UndeclaredError,
    map_leaves,
    parse_formula,
)
from ..template.bindings import substitute
from ..template.declarations import function_of
from ..template.draft import check_parts
from ..template.errors import listing
from ..template.formulas import Equal
from .declarations import Declarations
from .names import respelt, value_named, variables_in
from .variables import Floats, Variable, located, shape_of, table_of

_MARKED = re.compile(
    r"(?P<mark>[+#]*|=?OR:|=AND:|AVG:)\s*(?P<atom>[^+#|:][^|:]*?)\s*(?:\|[\w\s,]*)?"
)
_RULES = {"OR:": "noisy-or", "AVG:": "average"}


class _Node(NamedTuple):
    """What a variable's name means: an atom, a condition, or else a bare variable."""

    atom: Atom | None = None
    condition: Formula | None = None
    mark: str = ""


class Slice(NamedTuple):
    """A statement, and where its table lies in that of the file's variable at `place`."""

    statement: Fragment | Definition
    place: int
    cells: tuple[np.ndarray, ...] = ()


class FragmentNetwork:
    """The `functions`, `combining_rules` and `closed_world` of declarations and their nodes."""

    def __init__(
        self, declarations: Declarations, variables: Sequence[Variable], source: str
    ) -> None:
        self._variables = variables
        self._source = source
        self._uniform_default = declarations.uniform_default
        self._nodes = []
        for variable in variables:
            with located(source, variable.line):
                self._nodes.append(_node(variable, declarations))
        self.functions = _functions(declarations, self._nodes, variables)
        self.combining_rules = dict(declarations.combining_rules)
        self.closed_world = [s.name for s in declarations.signatures.values() if s.is_logical]
        self._logical = set(self.closed_world)
        for node, variable in zip(self._nodes, variables, strict=True):
            if node.atom is not None:
                with located(source, variable.line):
                    function_of(node.atom, self.functions)
                if node.mark in _RULES:
                    self.combining_rules[node.atom.function] = _RULES[node.mark]

    def slices(self, with_tables: bool) -> Iterator[Slice]:
        """Without `with_tables` the file's numbers are not needed, and each table is uniform."""
        for place, (node, variable) in enumerate(zip(self._nodes, self._variables, strict=True)):
            is_parent_only = node.mark.startswith(("+", "#"))
            if node.atom and not is_parent_only and node.atom.function not in self._logical:
                with located(self._source, variable.line):
                    yield from self._slices(place, node.atom, with_tables)

    def _slices(self, place: int, child: Atom, with_tables: bool) -> Iterator[Slice]:
        variable = self._variables[place]
        parents = [self._nodes[at] for at in variable.parents]
        atoms = [node.atom for node in parents if node.atom and not node.condition]
        conditions = [node.condition for node in parents if node.condition]
        if self._nodes[place].mark == "=AND:" or self._is_plain_or(place):
            yield Slice(self._definition(place, child, atoms, conditions), place)
            return

        entries = min(math.prod(shape_of(variable, self._variables)), 10**18)
        check_limit(f"entries in the table of {variable.name}", entries, MAX_EXPANDED_ENTRIES)
        whole = table_of(variable, self._variables) if with_tables else None
        arguments = {name for atom in (child, *atoms) for name in atom.arguments}
        choices = [self._choices(at, arguments) for at in variable.parents]
        check_parts(math.prod(map(len, choices)))
        kept = [len(self._order(at)) for at in variable.parents if self._is_random(at)]
        shape = (*kept, len(self._order(place)))
        for chosen in product(*choices):
            binding = {name: entity for part, _ in chosen for name, entity in part.items()}
            cells = np.ix_(*(states for _, states in chosen), self._order(place))
            rows = np.full(shape, 1 / shape[-1]) if whole is None else whole[cells].reshape(shape)
            family = [substitute(atom, binding) for atom in (child, *atoms)]
            where = self._formula(And(tuple(conditions)), binding) if conditions else None
            names = variables_in(And((*map(Literal, family), *([where] if where else []))))
            table, allowed = without_zero_rows(rows)
            fragment = Fragment(family[0], tuple(family[1:]), table, names, where, allowed)
            yield Slice(fragment, place, cells)

    def _definition(
        self, place: int, child: Atom, atoms: list[Atom], conditions: list[Formula]
    ) -> Definition:
        """The parents are all true for some binding that meets the conditions, or for every one."""
        variable = self._variables[place]
        if any(self._nodes[at] == _Node() for at in variable.parents):
            raise ModelError(f"{variable.name} cannot have a bare variable as a parent")
        if conditions and child.function in self._uniform_default:
            raise ModelError(f"uniform-default is not supported for the aggregate {variable.name}")
        literals = tuple(map(Literal, atoms))
        is_and = self._nodes[place].mark == "=AND:"
        if is_and and conditions:
            body = self._formula(Implies(And(tuple(conditions)), And(literals)), {})
        else:
            body = self._formula(And((*conditions, *literals)), {})
        names = variables_in(And((Literal(child), body)))
        if free := tuple(name for name in names if name not in child.arguments):
            body = ForAll(free, body) if is_and else Exists(free, body)
        return Definition(child, body, names)

    def _is_random(self, place: int) -> bool:
        return self._nodes[place].atom is not None and self._nodes[place].condition is None

    def _is_plain_or(self, place: int) -> bool:
        """Whether a node is true exactly if, for some binding, all of its parents are."""
        variable, mark = self._variables[place], self._nodes[place].mark
        if mark != "OR:":
            return mark == "=OR:"
        family = [*variable.parents, place]
        if any(sorted(map(str.title, self._variables[at].states)) != [*BOOLEAN] for at in family):
            return False
        if not all(map(self._is_random, family)) or len(variable.numbers) != 2 ** len(family):
            return False
        table = variable.numbers.reshape(shape_of(variable, self._variables))
        chances = table[np.ix_(*map(self._order, family))][..., 1].ravel()
        return chances[-1] == 1 and not chances[:-1].any()

    def _choices(self, place: int, arguments: set[str]) -> list[tuple[dict[str, str], list[int]]]:
        """For each slice along a parent's axis: what it binds, and the states that it keeps."""
        variable = self._variables[place]
        if self._is_random(place):
            return [({}, self._order(place))]
        if self._nodes[place].condition is not None:
            return [({}, _positions(variable, BOOLEAN)[1:])]
        if variable.name not in arguments:
            raise UndeclaredError(
                f"the parent {variable.name} is neither a declared function nor an argument"
            )
        return [({variable.name: state}, [at]) for at, state in enumerate(variable.states)]

    def _order(self, place: int) -> list[int]:
        atom = self._nodes[place].atom
        assert atom is not None
        return _positions(self._variables[place], self.functions[atom.function].values)

    def _formula(self, formula: Formula, binding: dict[str, str]) -> Formula:
        def bound(leaf: Literal | Equal) -> Formula:
            if isinstance(leaf, Equal):
                return Equal(*(binding.get(name, name) for name in leaf.sides))
            return respelt(Literal(substitute(leaf.atom, binding), leaf.value), self.functions)

        return map_leaves(formula, bound)


def without_zero_rows(rows: Floats) -> tuple[Table, Deterministic | None]:
    """A table, and which of its rows can occur. An all-zero row forbids its parents' values."""
    possible = np.asarray(rows.any(axis=-1))
    if possible.all():
        return Table(rows), None
    if rows.ndim == 1:
        raise ModelError("a table with no parents is all zero")
    return Table(np.where(possible[..., None], rows, 1 / rows.shape[-1])), Deterministic(possible)


def _node(variable: Variable, declarations: Declarations) -> _Node:
    if variable.is_decision:
        return _Node(condition=parse_formula(variable.name, bracketed=True))
    marked = _MARKED.fullmatch(variable.name)
    if marked and marked["atom"].isidentifier():
        if marked["atom"] not in declarations.signatures:
            if variable.parents or not marked["atom"][0].islower():
                raise UndeclaredError(f"the function {marked['atom']} is not declared")
            return _Node()
        text = f"{marked['atom']}()"
    else:
        text = marked["atom"] if marked else ""
    try:
        literal = parse_formula(text)
    except ParseError:
        literal = None
    if not (marked and isinstance(literal, Literal) and literal == Literal(literal.atom)):
        raise ModelError(f"the node '{variable.name}' must be named as an atom, such as f(x,y)")
    return _Node(literal.atom, literal if "+" in marked["mark"] else None, marked["mark"])


def _functions(
    declarations: Declarations, nodes: Sequence[_Node], variables: Sequence[Variable]
) -> dict[str, Function]:
    """Values are as a function's node spells them, unless they are entities too."""
    listed: Mapping[str, tuple[str, ...]] = {
        node.atom.function: variable.states
        for node, variable in zip(nodes, variables, strict=True)
        if node.atom
    }
    functions = {}
    for name, signature in declarations.signatures.items():
        states = listed.get(name, ())
        values = declarations.guaranteed.get(signature.value_type, states)
        if signature.value_type not in declarations.entity_types:
            values = tuple(value_named(value, states) for value in values)
        if signature.is_boolean or sorted(values) == [*BOOLEAN]:
            values = BOOLEAN
        elif not values:
            raise UndeclaredError(
                f"the type {signature.value_type} of {name} has no values: "
                "list them after 'guaranteed'"
            )
        functions[name] = Function(name, signature.argument_types, values)
    return functions


def _positions(variable: Variable, values: tuple[str, ...]) -> list[int]:
    """Where the file lists each of a function's values."""
    states = [value_named(state, values) for state in variable.states]
    if sorted(states) != sorted(values):
        raise ModelError(
            f"{variable.name} has the states {listing(variable.states)}, "
            f"and is declared with {listing(values)}"
        )
    return [states.index(value) for value in values]
