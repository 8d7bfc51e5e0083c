"""ProbCog's conventions for names: which are variables, and that values ignore letter case."""

from collections.abc import Mapping, Sequence

from ...inference import BOOLEAN
from ..template import Atom, Formula, Function, Literal, Not, leaves_of
from ..template.formulas import FALSE, TRUE


def value_named(name: str, values: Sequence[str]) -> str:
    """The one of `values` that `name` spells, or else `name` itself."""
    if name in values:
        return name
    alike = [value for value in values if value.casefold() == name.casefold()]
    return alike[0] if len(alike) == 1 else name


def respelt(literal: Literal, functions: Mapping[str, Function]) -> Formula:
    """A formula's literal as the model spells it. `colour(x,Red)` means `colour(x)=Red`."""
    function = functions.get(literal.atom.function)
    if function is None:
        return literal
    if _has_value_as_argument(literal, function):
        *arguments, value = literal.atom.arguments
        if not value[:1].islower():
            value = value_named(value, function.values)
        claim = Literal(Atom(function.name, tuple(arguments)), value)
        return claim if literal.value == TRUE else Not(claim)
    return Literal(literal.atom, value_named(literal.value, function.values))


def _has_value_as_argument(literal: Literal, function: Function) -> bool:
    return (
        function.values != BOOLEAN
        and len(literal.atom.arguments) == len(function.argument_types) + 1
        and literal.value in (TRUE, FALSE)
    )


def variables_in(formula: Formula) -> tuple[str, ...]:
    """The arguments, and the sides of equalities, that begin with a lower-case letter."""
    names = (
        name
        for leaf in leaves_of(formula)
        for name in (leaf.atom.arguments if isinstance(leaf, Literal) else leaf.sides)
    )
    return tuple(dict.fromkeys(name for name in names if name[:1].islower()))
