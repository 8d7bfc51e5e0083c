"""The form that every algorithm works on: numbered variables, each with one small table.

A wide CPF becomes a chain of hidden variables (Heckerman 1993, "Causal independence for knowledge
acquisition and inference"), so its size is linear in its parents and no algorithm needs to know
about it.
"""

import math
from collections.abc import Container, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..common.limits import MAX_EXPANDED_ENTRIES, check_limit
from .cpfs import CPF, And, Deterministic, Floats, Gate, Integers, NoisyOr, SparseTable, Table

# Binary inputs to one link of a chain. More would widen cliques; fewer would add steps.
_LINK_ROWS = 8
# A sparse table whose leading parents have this few configurations is indexed directly.
_DIRECT_ROWS = 256
_MOST_AXES = 32  # Of an array, in NumPy 1.

_BOOLEAN_ROWS = np.eye(2)

Scope = tuple[int, ...]
# The chances that an OR is false and true. Both are kept, as 1 - (1 - p) loses a tiny p.
OrRows = list[tuple[float, float]]


def one_hot(outcomes: Integers, size: int) -> Floats:
    """The table in which each of `outcomes` is certain."""
    if size == 2:
        return _BOOLEAN_ROWS.take(outcomes, axis=0)
    return np.equal.outer(outcomes, np.arange(size)).astype(np.float64)


def full_table(cpf: CPF, parent_sizes: list[int], size: int) -> Floats:
    """A CPF written out, with an axis per parent and the child's axis last."""
    if isinstance(cpf, Table):
        return cpf.probabilities
    if isinstance(cpf, Deterministic):
        return one_hot(cpf.outcomes, size)
    if isinstance(cpf, NoisyOr):
        rows = [(1 - cpf.leak, cpf.leak)]
        for strength in cpf.strengths.tolist():
            rows = _with_cause(rows, (0.0, strength))
        return np.array(rows).reshape(*parent_sizes, size)
    if isinstance(cpf, Gate):
        combine = np.logical_and if isinstance(cpf, And) else np.logical_or
        holds = np.array(combine.identity)
        for state, count in zip(cpf.states, parent_sizes, strict=True):
            holds = combine.outer(holds, np.arange(count) == state)
        return full_table(Deterministic(holds), parent_sizes, size)
    table = np.empty((*parent_sizes, size))
    backoff_sizes = parent_sizes[len(parent_sizes) - cpf.backoff.arity :]
    table[...] = full_table(cpf.backoff, backoff_sizes, size)
    later_axes = (1,) * (len(parent_sizes) - cpf.configurations.shape[1])
    table[tuple(cpf.configurations.T)] = cpf.probabilities.reshape(-1, *later_axes, size)
    return table


def _with_cause(rows: OrRows, chances: Sequence[float]) -> OrRows:
    """The rows of an OR with one more parent, which fires with a chance for each of its states."""
    return [
        (quiet * (1 - chance), fired + quiet * chance)
        for quiet, fired in rows
        for chance in chances
    ]


def strides(scope: Scope, sizes: Sequence[int]) -> dict[int, int]:
    """How far one state of each variable moves in a flat table over `scope`."""
    found, stride = {}, 1
    for variable in reversed(scope):
        found[variable] = stride
        stride *= sizes[variable]
    return found


class Graph:
    """Variables in topological order. It is not changed once its network is made."""

    def __init__(self) -> None:
        self.sizes: list[int] = []
        self.parents: list[tuple[int, ...]] = []
        # Probabilities with the child's axis last or, without that axis, integer outcomes.
        self.tables: list[NDArray[Any]] = []

    def __len__(self) -> int:
        return len(self.sizes)

    def is_deterministic(self, variable: int) -> bool:
        return self.tables[variable].ndim == len(self.parents[variable])

    def probabilities(self, variable: int) -> Floats:
        """The variable's table, with an axis per parent and its own axis last."""
        table = self.tables[variable]
        if not self.is_deterministic(variable):
            return table
        return one_hot(table, self.sizes[variable])

    def family(self, variable: int) -> Scope:
        """The axes of the variable's probabilities."""
        return (*self.parents[variable], variable)

    def entries(self, scope: Iterable[int]) -> int:
        """The size of a table over `scope`."""
        return math.prod(map(self.sizes.__getitem__, scope))

    def ancestors(self, variables: Iterable[int], stop_at: Container[int] = ()) -> set[int]:
        """`variables` and their ancestors, going no further up than those in `stop_at`."""
        found = set(variables)
        pending = list(found)
        while pending:
            for parent in self.parents[pending.pop()]:
                if parent not in found:
                    found.add(parent)
                    if parent not in stop_at:
                        pending.append(parent)
        return found

    def add(self, cpf: CPF, parents: tuple[int, ...], size: int) -> int:
        """Add a variable, after any hidden ones that its CPF needs, and return its number."""
        if isinstance(cpf, Table):
            return self._append(parents, size, cpf.probabilities)
        if isinstance(cpf, Deterministic):
            return self._append(parents, size, cpf.outcomes)
        if isinstance(cpf, NoisyOr):
            return self._add_noisy_or(cpf, parents)
        if isinstance(cpf, Gate):
            return self._add_gate(cpf, parents)
        return self._add_sparse_table(cpf, parents, size)

    def _append(self, parents: tuple[int, ...], size: int, table: NDArray[Any]) -> int:
        if 1 in table.shape[: len(parents)]:
            # A parent with one state has no effect, and is dropped since numpy limits the axes.
            table = table.squeeze(tuple(a for a in range(len(parents)) if table.shape[a] == 1))
            parents = tuple(parent for parent in parents if self.sizes[parent] > 1)
        self.sizes.append(size)
        self.parents.append(parents)
        self.tables.append(table)
        return len(self.sizes) - 1

    def _add_noisy_or(self, cpf: NoisyOr, parents: tuple[int, ...]) -> int:
        chances = [(0.0, strength) for strength in cpf.strengths.tolist()]
        return self._add_chain(parents, chances, cpf.leak, fired_state=1)

    def _add_gate(self, cpf: Gate, parents: tuple[int, ...]) -> int:
        # An AND is an OR of failed tests, with the child's states exchanged.
        fires_on_match = not isinstance(cpf, And)
        chances = [
            [float((state == tested) == fires_on_match) for state in range(self.sizes[parent])]
            for parent, tested in zip(parents, cpf.states, strict=True)
        ]
        return self._add_chain(parents, chances, 0.0, fired_state=int(fires_on_match))

    def _add_chain(
        self,
        parents: tuple[int, ...],
        chances: Sequence[Sequence[float]],
        leak: float,
        fired_state: int,
    ) -> int:
        """A variable in `fired_state` if any parent fires, with a chance for each of its states."""
        inputs: tuple[int, ...] = ()
        rows = [(1 - leak, leak)]
        for parent, by_state in zip(parents, chances, strict=True):
            if len(inputs) > 1 and len(rows) * len(by_state) > _LINK_ROWS:
                inputs, rows = (self._add_link(inputs, rows),), [(1.0, 0.0), (0.0, 1.0)]
            inputs += (parent,)
            rows = _with_cause(rows, by_state)
        return self._add_link(inputs, rows if fired_state else [row[::-1] for row in rows])

    def _add_link(self, inputs: tuple[int, ...], rows: OrRows) -> int:
        shape = [self.sizes[variable] for variable in inputs]
        return self._append(inputs, 2, np.array(rows).reshape(*shape, 2))

    def _add_sparse_table(self, cpf: SparseTable, parents: tuple[int, ...], size: int) -> int:
        selectors, keys = parents[: cpf.configurations.shape[1]], cpf.configurations
        choices = self.entries(selectors)
        needs_matcher = len(selectors) > 1 and choices > max(_DIRECT_ROWS, 4 * len(keys))
        # Choosing between a row and the back-off's draw takes a square table for each choice.
        chained = (len(keys) + 1 if needs_matcher else choices) * size * size
        written_out = self.entries(parents) * size
        check_limit("entries for a sparse table", min(chained, written_out), MAX_EXPANDED_ENTRIES)
        if written_out <= chained and len(parents) < _MOST_AXES:
            table = full_table(cpf, [self.sizes[parent] for parent in parents], size)
            return self._append(parents, size, table)
        backoff = self.add(cpf.backoff, parents[len(parents) - cpf.backoff.arity :], size)
        if needs_matcher:
            matcher, keys = self._add_matcher(selectors, keys)
            selectors = (matcher,)
        shape = [self.sizes[parent] for parent in selectors]
        table = np.empty((*shape, size, size))
        table[...] = np.eye(size)
        table[tuple(keys.T)] = cpf.probabilities[:, None, :]
        return self._append((*selectors, backoff), size, table)

    def _add_matcher(self, parents: tuple[int, ...], keys: Integers) -> tuple[int, Integers]:
        """A variable that tells which of `keys` the parents match, and its state for each key.

        It ends a chain that walks the trie of the keys. The last state of a link is "no match".
        """
        matcher, prefixes = parents[0], keys[:, 0]
        for parent, states in zip(parents[1:], keys.T[1:], strict=True):
            shape = (self.sizes[matcher], self.sizes[parent])
            edges, prefixes = np.unique(prefixes * shape[1] + states, return_inverse=True)
            outcomes = np.full(shape, len(edges), dtype=np.int64)
            outcomes.flat[edges] = np.arange(len(edges))
            matcher = self._append((matcher, parent), len(edges) + 1, outcomes)
        return matcher, prefixes[:, None]
