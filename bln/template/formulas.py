"""Atoms and first-order formulas. `str` of each gives text that the grammar reads back."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ...common.limits import MAX_NESTING, check_limit

FALSE = "False"
TRUE = "True"

# What can be written without quotes. The grammar is built from the same patterns.
FUNCTION_PATTERN = r"[^\W\d]\w*"
NAME_PATTERN = r"\w[\w'-]*(?:\.\w[\w'-]*)*"
ARGUMENT_PATTERN = r'[^\s(),|!=^"](?:[^(),|!=^"\n]*[^\s(),|!=^"])?'
KEYWORD_PATTERN = r"(?i:not|exists?|forall)\b"

_is_plain_name = re.compile(f"(?!{KEYWORD_PATTERN}){NAME_PATTERN}").fullmatch
_is_plain_argument = re.compile(ARGUMENT_PATTERN).fullmatch


def _quoted(name: str) -> str:
    return json.dumps(name, ensure_ascii=False)


def _spelt(name: str) -> str:
    return name if _is_plain_name(name) else _quoted(name)


class Atom(NamedTuple):
    """A function applied to entities or variables, such as `UsedFor(x,Saute)`."""

    function: str
    arguments: tuple[str, ...]

    def __str__(self) -> str:
        # Every ground node is named here, and `isidentifier` is far cheaper than a pattern.
        arguments = [
            name if name.isidentifier() or _is_plain_argument(name) else _quoted(name)
            for name in self.arguments
        ]
        return f"{self.function}({','.join(arguments)})"


@dataclass(frozen=True, slots=True)
class Literal:
    """The claim that an atom has a value.

    `written` is what the user typed, if the atom has been renamed since. Errors quote it.
    """

    atom: Atom
    value: str = TRUE
    written: str = field(default="", compare=False, repr=False)

    def __str__(self) -> str:
        if self.value == TRUE:
            return str(self.atom)
        if self.value == FALSE:
            return f"!{self.atom}"
        return f"{self.atom}={_spelt(self.value)}"

    @property
    def as_written(self) -> str:
        return self.written or str(self)


@dataclass(frozen=True, slots=True)
class Equal:
    """Two variables or constants name the same entity."""

    left: str
    right: str

    @property
    def sides(self) -> tuple[str, str]:
        return self.left, self.right

    def __str__(self) -> str:
        return f"{_spelt(self.left)}={_spelt(self.right)}"


@dataclass(frozen=True, slots=True)
class Not:
    operand: "Formula"

    def __str__(self) -> str:
        return f"!({self.operand})"


@dataclass(frozen=True, slots=True)
class And:
    operands: tuple["Formula", ...]

    def __str__(self) -> str:
        return _joined(self, " ^ ")


@dataclass(frozen=True, slots=True)
class Or:
    operands: tuple["Formula", ...]

    def __str__(self) -> str:
        return _joined(self, " v ")


@dataclass(frozen=True, slots=True)
class Implies:
    left: "Formula"
    right: "Formula"

    def __str__(self) -> str:
        return _joined(self, " => ")


@dataclass(frozen=True, slots=True)
class Iff:
    left: "Formula"
    right: "Formula"

    def __str__(self) -> str:
        return _joined(self, " <=> ")


@dataclass(frozen=True, slots=True)
class Exists:
    variables: tuple[str, ...]
    operand: "Formula"

    def __str__(self) -> str:
        return f"EXIST {','.join(map(_spelt, self.variables))} ({self.operand})"


@dataclass(frozen=True, slots=True)
class ForAll:
    variables: tuple[str, ...]
    operand: "Formula"

    def __str__(self) -> str:
        return f"FORALL {','.join(map(_spelt, self.variables))} ({self.operand})"


Formula = Literal | Equal | Not | And | Or | Implies | Iff | Exists | ForAll


@dataclass(frozen=True, slots=True)
class Query:
    """`P(targets | evidence)`, where each side is a conjunction."""

    targets: tuple[Literal, ...]
    evidence: tuple[Literal, ...] = ()

    def __str__(self) -> str:
        sides = [", ".join(map(str, side)) for side in (self.targets, self.evidence) if side]
        return f"P({' | '.join(sides)})"


def operands_of(formula: Formula) -> tuple[Formula, ...]:
    """The formulas directly inside `formula`."""
    match formula:
        case And(operands) | Or(operands):
            return operands
        case Implies(left, right) | Iff(left, right):
            return left, right
        case Not(operand) | Exists(_, operand) | ForAll(_, operand):
            return (operand,)
    return ()


def _joined(formula: Formula, connective: str) -> str:
    return connective.join(
        f"({operand})" if isinstance(operand, And | Or | Implies | Iff) else str(operand)
        for operand in operands_of(formula)
    )


def check_nesting(formula: Formula) -> None:
    """Refuse a formula so deep that recursing over it could exhaust the stack."""
    level, depth = [formula], 0
    while level := [operand for outer in level for operand in operands_of(outer)]:
        depth += 1
        check_limit("levels of nesting in a formula", depth, MAX_NESTING)


def leaves_of(formula: Formula) -> Iterator[Literal | Equal]:
    """Each literal and equality, from left to right."""
    if isinstance(formula, Literal | Equal):
        yield formula
    for operand in operands_of(formula):
        yield from leaves_of(operand)


def atoms_of(formula: Formula) -> Iterator[Atom]:
    """Each occurrence of an atom, from left to right."""
    return (leaf.atom for leaf in leaves_of(formula) if isinstance(leaf, Literal))


def map_leaves(formula: Formula, rewrite: Callable[[Literal | Equal], Formula]) -> Formula:
    """`formula` with `rewrite(leaf)` for each literal and equality."""
    operands = tuple(map_leaves(operand, rewrite) for operand in operands_of(formula))
    match formula:
        case Literal() | Equal():
            return rewrite(formula)
        case And() | Or():
            return replace(formula, operands=operands)
        case Implies() | Iff():
            return replace(formula, left=operands[0], right=operands[1])
    return replace(formula, operand=operands[0])


def map_atoms(formula: Formula, rewrite: Callable[[Atom], Atom]) -> Formula:
    """`formula` with `rewrite(atom)` for each atom. Literals remember how they were written."""

    def rewritten(leaf: Literal | Equal) -> Formula:
        if isinstance(leaf, Equal):
            return leaf
        return Literal(rewrite(leaf.atom), leaf.value, leaf.as_written)

    return map_leaves(formula, rewritten)
