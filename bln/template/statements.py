"""What a model says about its functions: fragments, definitions and constraints.

In each, `variables` lists the names that are variables, and every other name is a constant.
Without it, the variables are the names that begin with a lower-case letter.
"""

from dataclasses import dataclass

from ...inference import CPF
from .formulas import Atom, Formula


@dataclass(frozen=True, slots=True)
class Fragment:
    """The distribution of `child` given `parents`, for each binding of the variables.

    A variable that only parents have is free: the fragment applies once for each of its bindings,
    and the model's combining rule for the child merges these.
    """

    child: Atom
    parents: tuple[Atom, ...]
    cpf: CPF
    variables: tuple[str, ...] | None = None

    def __str__(self) -> str:
        given = f" | {', '.join(map(str, self.parents))}" if self.parents else ""
        return f"the fragment {self.child}{given}"


@dataclass(frozen=True, slots=True)
class Definition:
    """A boolean `child` that is true exactly when `formula` is.

    With `Exists` this is OR aggregation, and with `ForAll` it is AND aggregation.
    """

    child: Atom
    formula: Formula
    variables: tuple[str, ...] | None = None

    def __str__(self) -> str:
        return f"the definition of {self.child}"


@dataclass(frozen=True, slots=True)
class Constraint:
    """A formula that holds in every possible world, for each binding of its free variables."""

    formula: Formula
    variables: tuple[str, ...] | None = None

    def __str__(self) -> str:
        return f"the constraint {self.formula}"
