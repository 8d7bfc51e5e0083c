"""What a model says about its functions: fragments, definitions and constraints.

In each, `variables` lists the names that are variables, and every other name is a constant.
Without it, the variables are the names that begin with a lower-case letter.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ...inference import CPF, Deterministic
from .formulas import Atom, Formula, Literal


@dataclass(frozen=True, slots=True)
class Fragment:
    """The distribution of `child` given `parents`, for each binding of the variables.

    A variable that only parents have is free: the fragment applies once for each of its bindings,
    and the model's combining rule for the child merges these. It applies only `where` a formula
    holds of the model's facts. `allowed` is 0 for each configuration of the parents that no world
    may have, and 1 for the others.
    """

    child: Atom
    parents: tuple[Atom, ...]
    cpf: CPF
    variables: tuple[str, ...] | None = None
    where: Formula | None = None
    allowed: Deterministic | None = None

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
    written: str = field(default="", compare=False)
    """What the user typed, if the formula has been rewritten since. Errors quote it."""

    def __str__(self) -> str:
        return f"the constraint {self.written or self.formula}"


@dataclass(frozen=True, slots=True)
class Database:
    """What is known of one world: its facts, and by type any entities that no fact names."""

    facts: Sequence[Literal]
    objects: Mapping[str, Sequence[str]] = field(default_factory=dict)
