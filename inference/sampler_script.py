"""The instructions that produce a block of weighted samples."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from ..common.limits import MAX_SAMPLED_STATES, check_limit
from . import sampler_kernels as kernels
from .cpfs import Floats, Integers
from .graph import Graph, Scope, strides
from .logspace import LogFactor
from .query import Evidence
from .runtime import integer_rows
from .sampler_kernels import Array

Span = tuple[int, int]  # The start and length of a table.


class _Draw(NamedTuple):
    """A variable's distributions, in the form that its instruction reads."""

    kind: int
    columns: int
    words: Array


# Kept for variables with no observed parent. Making them is most of a sampler's fixed cost, which
# threads cannot share.
_forward_draws: WeakKeyDictionary[Graph, dict[int, _Draw]] = WeakKeyDictionary()


class Script:
    """Draws and weightings, in order. No weight that it gives is above 1.

    In every table, the axis of the variable being drawn comes last.
    """

    def __init__(self, graph: Graph, evidence: Evidence) -> None:
        self.graph = graph
        self._evidence = evidence
        self.slots: dict[int, int] = {}  # For each variable, its row in a block of states.
        self._instructions: list[tuple[int, ...]] = []
        self._inputs: list[tuple[int, int]] = []
        self._words = _Tables(np.uint32)
        self._numbers = _Tables(np.float32)
        self._widest_product = 0

    def slot(self, variable: int) -> int:
        size = self.graph.sizes[variable]
        check_limit("states in a sampled variable", size, MAX_SAMPLED_STATES)
        return self.slots.setdefault(variable, len(self.slots))

    def draw_forward(self, variables: Iterable[int]) -> None:
        """Draw each unobserved variable given its parents, as if it had no evidence below it."""
        graph, evidence = self.graph, self._evidence
        known = _forward_draws.setdefault(graph, {})
        for variable in sorted(set(variables).difference(evidence.hard)):
            parents = graph.parents[variable]
            free = tuple(parent for parent in parents if parent not in evidence.hard)
            if free != parents:
                draw = _forward_draw(graph, variable, evidence)
            elif variable in known:
                draw = known[variable]
            else:
                draw = known[variable] = _forward_draw(graph, variable, evidence)
            self._add_draw(variable, free, draw)

    def draw(self, variable: int, given: Scope, probabilities: Floats) -> None:
        self._add_draw(variable, given, _encode(probabilities))

    def draw_product(self, variable: int, factors: Sequence[LogFactor]) -> None:
        """Draw in proportion to a product that sums to at most 1, and weigh by that sum."""
        size = self.graph.sizes[variable]
        for scope, values in factors:
            self._add(kernels.MULTIPLY, 0, scope[:-1], size, self._numbers.add(np.exp(values)))
        self._add(kernels.DRAW_PRODUCT, self.slot(variable), (), size, (0, 0))
        self._widest_product = max(self._widest_product, size)

    def weigh(self, factor: LogFactor) -> None:
        """Multiply the weight by a factor whose entries are at most 1."""
        self._add(kernels.WEIGH, 0, factor.scope, 1, self._numbers.add(np.exp(factor.values)))

    def pack(self) -> tuple[Integers, Integers, Array, Array, int]:
        """The script so far, as the first arguments of `run_blocks`."""
        instructions, inputs = integer_rows(self._instructions, 7), integer_rows(self._inputs, 4)
        words, numbers = self._words.joined(), self._numbers.joined()
        return instructions, inputs, words, numbers, self._widest_product

    def _add_draw(self, variable: int, given: Scope, draw: _Draw) -> None:
        self._add(draw.kind, self.slot(variable), given, draw.columns, self._words.add(draw.words))

    def _add(self, kind: int, slot: int, given: Scope, columns: int, span: Span) -> None:
        steps = strides(given, self.graph.sizes).items()
        inputs = [(self.slots[variable], stride * columns) for variable, stride in steps]
        # A stride of 0 adds nothing, and fills out the last pair, or makes the only one.
        inputs += [(slot, 0)] * (len(inputs) % 2 if inputs else 2)
        first = len(self._inputs) // 2
        self._inputs += inputs
        self._instructions.append((kind, slot, columns, *span, first, len(self._inputs) // 2))


class _Tables:
    """Tables put end to end."""

    def __init__(self, dtype: type) -> None:
        self._dtype = dtype
        self._parts: list[Array] = []
        self._length = 0

    def add(self, table: Array) -> Span:
        self._parts.append(table.ravel().astype(self._dtype, copy=False))
        self._length += table.size
        return self._length - table.size, table.size

    def joined(self) -> Array:
        return np.concatenate([*self._parts, np.zeros(kernels.SHORT_TABLE, self._dtype)])


def _forward_draw(graph: Graph, variable: int, evidence: Evidence) -> _Draw:
    table = np.asarray(graph.tables[variable][evidence.cut(graph.parents[variable])])
    return _Draw(kernels.LOOK_UP, 1, table) if graph.is_deterministic(variable) else _encode(table)


def _encode(probabilities: Floats) -> _Draw:
    size = probabilities.shape[-1]
    rows = probabilities.reshape(-1, size)
    if not ((rows > 0) & (rows < 1)).any():
        return _Draw(kernels.LOOK_UP, 1, rows.argmax(axis=1))
    if size == 2:
        # The kernel reads these as signed, so a probability of zero is -1.
        thresholds = np.rint(np.minimum(rows[:, 1], 1) * 2**31).astype(np.int64) - 1
        return _Draw(kernels.FLIP, 1, thresholds.astype(np.uint32))
    columns = 1 << (size - 1).bit_length()
    return _Draw(kernels.DRAW, columns, _alias_tables(rows, columns))


def _alias_tables(rows: Floats, columns: int) -> Array:
    masses = np.zeros((len(rows), columns), np.int64)
    masses[:, : rows.shape[1]] = np.rint(rows * 2**32)
    # What rounding leaves over goes to the likeliest state, never to an impossible one.
    masses[np.arange(len(rows)), rows.argmax(axis=1)] += 2**32 - masses.sum(axis=1)
    table = np.empty(masses.size, np.uint32)
    kernels.fill_alias_tables(masses, table, columns)
    return table
