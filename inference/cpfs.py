"""Conditional probability functions: how a node depends on its parents.

A CPF speaks of states by index. It copies its arguments and checks them once, so one CPF can serve
any number of nodes and networks.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .errors import NetworkError

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

# Wide enough for single precision, too narrow for a slip such as 0.995.
_ROW_SUM_TOLERANCE = 1e-5
_ROUNDING_ERROR = 1e-14


@dataclass(frozen=True, eq=False, init=False)
class Table:
    """A full table: one axis per parent, in the node's order, and the child's axis last."""

    probabilities: Floats

    def __init__(self, probabilities: ArrayLike) -> None:
        _freeze(self, probabilities=_distributions(probabilities))

    @property
    def arity(self) -> int:
        return self.probabilities.ndim - 1

    def check(self, parent_sizes: tuple[int, ...], size: int) -> None:
        """Refuse parents and a child whose numbers of states do not fit."""
        _check_shape(self.probabilities.shape, (*parent_sizes, size))


@dataclass(frozen=True, eq=False, init=False)
class Deterministic:
    """The child's state index for each parent configuration: one axis per parent."""

    outcomes: Integers

    def __init__(self, outcomes: ArrayLike) -> None:
        _freeze(self, outcomes=_indices(outcomes, "outcomes"))

    @property
    def arity(self) -> int:
        return self.outcomes.ndim

    def check(self, parent_sizes: tuple[int, ...], size: int) -> None:
        _check_shape(self.outcomes.shape, parent_sizes)
        if _largest(self.outcomes) >= size:
            raise NetworkError(f"outcome {self.outcomes.max()} is past its {size} states")


@dataclass(frozen=True, eq=False, init=False)
class NoisyOr:
    """Each true parent makes the child true with its strength, and so does the leak."""

    strengths: Floats
    leak: float

    def __init__(self, strengths: ArrayLike, leak: float = 0.0) -> None:
        chances, leaks = _numbers(strengths), _numbers(leak)
        if chances.ndim != 1 or leaks.ndim != 0:
            raise NetworkError("a noisy-OR takes one strength per parent and one leak")
        if not all(0 <= chance <= 1 for chance in [*chances.tolist(), float(leaks)]):
            raise NetworkError("the strengths and leak of a noisy-OR must be between 0 and 1")
        _freeze(self, strengths=chances, leak=float(leaks))

    @property
    def arity(self) -> int:
        return len(self.strengths)

    def check(self, parent_sizes: tuple[int, ...], size: int) -> None:
        if (*parent_sizes, size) != (2,) * (self.arity + 1):
            raise NetworkError(f"its noisy-OR needs {self.arity} boolean parents and two states")


@dataclass(frozen=True, eq=False, init=False)
class Gate:
    """A boolean child of tests "parent i is in state `states[i]`". Use `And` or `Or`."""

    states: tuple[int, ...]

    def __init__(self, states: ArrayLike) -> None:
        tested = _indices(states, "the states that a gate tests")
        if tested.ndim != 1:
            raise NetworkError("a gate takes one state index per parent")
        _freeze(self, states=tuple(tested.tolist()))

    @property
    def arity(self) -> int:
        return len(self.states)

    def check(self, parent_sizes: tuple[int, ...], size: int) -> None:
        if size != 2 or len(parent_sizes) != self.arity:
            raise NetworkError(f"its gate needs {self.arity} parents and two states")
        if any(state >= count for state, count in zip(self.states, parent_sizes, strict=True)):
            raise NetworkError("its gate tests a state that the parent does not have")


class And(Gate):
    """True when every parent is in its tested state: `And([1, 0])` is "first and not second"."""


class Or(Gate):
    """True when any parent is in its tested state."""


@dataclass(frozen=True, eq=False, init=False)
class SparseTable:
    """Rows for listed configurations of the leading parents, and a back-off CPF for the rest.

    `configurations[r]` holds the state indices of the first parents, and `probabilities[r]` the
    child's distribution there, whatever the later parents are. The back-off reads the last
    `backoff.arity` parents, which may overlap the leading ones.
    """

    configurations: Integers
    probabilities: Floats
    backoff: "Backoff"

    def __init__(
        self, configurations: ArrayLike, probabilities: ArrayLike, backoff: "Backoff"
    ) -> None:
        keys, rows = _indices(configurations, "configurations"), _distributions(probabilities)
        if keys.ndim == 1:
            keys = keys[:, None]
        if keys.ndim != 2 or rows.ndim != 2 or len(keys) != len(rows) or keys.shape[1] == 0:
            raise NetworkError("a sparse table takes one row of probabilities per configuration")
        ordered = keys[np.lexsort(keys.T)]
        if (ordered[1:] == ordered[:-1]).all(axis=1).any():
            raise NetworkError("a sparse table lists a configuration twice")
        if not isinstance(backoff, Backoff):
            raise NetworkError("a back-off must be a Table, Deterministic, NoisyOr, And or Or")
        _freeze(self, configurations=keys, probabilities=rows, backoff=backoff)

    def check(self, parent_sizes: tuple[int, ...], size: int) -> None:
        leading, trailing = self.configurations.shape[1], self.backoff.arity
        if not max(leading, trailing) <= len(parent_sizes) <= leading + trailing:
            raise NetworkError(
                f"its rows read {leading} parents and its back-off {trailing}, "
                f"which does not fit its {len(parent_sizes)} parents"
            )
        if (self.configurations >= parent_sizes[:leading]).any():
            raise NetworkError("a configuration has a state that the parent does not have")
        _check_shape(self.probabilities.shape, (len(self.configurations), size))
        self.backoff.check(parent_sizes[len(parent_sizes) - trailing :], size)


Backoff = Table | Deterministic | NoisyOr | And | Or
CPF = Table | Deterministic | NoisyOr | And | Or | SparseTable


def _freeze(cpf: object, **fields: object) -> None:
    for name, value in fields.items():
        if isinstance(value, np.ndarray):
            value.setflags(write=False)
        object.__setattr__(cpf, name, value)


def _numbers(values: ArrayLike) -> Floats:
    try:
        return np.array(values, dtype=np.float64, order="C")
    except (TypeError, ValueError) as error:
        raise NetworkError(f"probabilities must be an array of numbers: {error}") from error


def _indices(values: ArrayLike, what: str) -> Integers:
    try:
        given = np.asarray(values)
    except ValueError as error:
        raise NetworkError(f"{what} must be an array of state indices: {error}") from error
    if given.size and (given.dtype.kind not in "biu" or _smallest(given) < 0):
        raise NetworkError(f"{what} must be state indices: whole numbers from 0")
    return given.astype(np.int64, order="C")


def _distributions(values: ArrayLike) -> Floats:
    """`values` as an array whose last axis sums to one."""
    rows = _numbers(values)
    if rows.ndim == 0 or rows.shape[-1] == 0:
        raise NetworkError("probabilities need a last axis with one entry per state of the child")
    if rows.size == 0:
        return rows
    if not (_smallest(rows) >= 0 and _largest(rows) <= 1 + _ROW_SUM_TOLERANCE):
        raise NetworkError("probabilities must be between 0 and 1")
    sums = rows.reshape(-1, rows.shape[-1]).dot(_ones(rows.shape[-1]))
    low, high = _smallest(sums), _largest(sums)
    worst = low if 1 - low > high - 1 else high
    if abs(worst - 1) > _ROW_SUM_TOLERANCE:
        raise NetworkError(f"each row of probabilities must sum to 1, and one sums to {worst:g}")
    if abs(worst - 1) > _ROUNDING_ERROR:
        rows /= sums.reshape(*rows.shape[:-1], 1)
    return rows


def _check_shape(shape: tuple[int, ...], expected: tuple[int, ...]) -> None:
    if shape != expected:
        raise NetworkError(f"its CPF has shape {shape}, and its parents and states need {expected}")


# Networks are made per query from small arrays, where these are several times quicker than
# `min`, `max` and `sum`. Like those, they pass a NaN on.
def _smallest(values: NDArray[Any]) -> float:
    return values.item(values.argmin())


def _largest(values: NDArray[Any]) -> float:
    return values.item(values.argmax())


@lru_cache(maxsize=64)
def _ones(count: int) -> Floats:
    return np.ones(count)
