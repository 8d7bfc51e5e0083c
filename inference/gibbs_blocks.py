"""Blocks of variables for Gibbs sampling (Jensen, Kjaerulff and Kong 1995).

A block is as many variables as can be summed out with small cliques while the others are held
fixed. Variables that determine each other then move together, where one at a time they would stick.
"""

import random
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import accumulate

import numpy as np

from .cpfs import Floats, Integers
from .elimination_order import smallest_clique_order
from .gibbs_kernel import run_chain
from .graph import Graph, Scope, strides
from .logspace import LogFactor
from .query import Deadline
from .runtime import integer_rows
from .sampler_kernels import Array

# Stands in for the logarithm of zero. A chain that starts in an impossible state then moves to
# states that break fewer constraints, and once it breaks none it never does again.
_LOG_OF_ZERO = -1e9

# Holds a variable in one state, whatever number of constraints that breaks.
_LOG_OF_FORBIDDEN = -1e14

_FEWEST_BLOCKS = 8
# Some milliseconds of work, between checks of the deadline.
_ENTRIES_PER_CALL = 1_000_000


class Blocks:
    """Overlapping blocks that cover the variables of `factors`. `slots` places them in a state."""

    def __init__(
        self,
        graph: Graph,
        factors: Sequence[LogFactor],
        slots: Mapping[int, int],
        largest_clique: int,
        chance: random.Random,
    ) -> None:
        self._graph = graph
        self._slots = slots
        self._tables = np.concatenate([factor.values.ravel() for factor in factors])
        self._tables[self._tables == -np.inf] = _LOG_OF_ZERO
        scopes = [factor.scope for factor in factors]
        starts = accumulate(map(graph.entries, scopes), initial=0)
        self._factors = list(zip(scopes, starts, strict=False))
        self._memory_size = len(self._tables)
        self._buckets: list[tuple[int, ...]] = []
        self._terms: list[tuple[int, ...]] = []
        self._inputs: list[tuple[int, int]] = []
        self._offsets: list[Integers] = []
        self._offsets_end = 0
        orders = _cover(scopes, graph.sizes, largest_clique, chance)
        for order in orders:
            self._lay_out(order)
        self._layout = (
            np.array(list(accumulate(map(len, orders), initial=0)), np.int64),
            integer_rows(self._buckets, 9),
            integer_rows(self._terms, 5),
            integer_rows(self._inputs, 2),
            np.concatenate(self._offsets).astype(np.int32),
        )
        self._updates_per_call = 1 + _ENTRIES_PER_CALL * len(orders) // (2 * self._offsets_end)

    def __len__(self) -> int:
        return len(self._layout[0]) - 1

    def new_memory(self, held: tuple[int, int] | None = None) -> Floats:
        """Room for one chain's work. `held` is a variable and the state that it must keep."""
        memory = np.empty(self._memory_size)
        memory[: len(self._tables)] = self._tables
        if held:
            variable, state = held
            scope, start = next(factor for factor in self._factors if variable in factor[0])
            table = memory[start : start + self._graph.entries(scope)]
            by_state = table.reshape(
                -1, self._graph.sizes[variable], strides(scope, self._graph.sizes)[variable]
            )
            by_state[:, :state] = by_state[:, state + 1 :] = _LOG_OF_FORBIDDEN
        return memory

    def run(
        self,
        memory: Floats,
        state: Integers,
        stream: Array,
        turn: int,
        history: Array,
        deadline: Deadline,
    ) -> None:
        """Redraw a block of `state` for each column of `history`, unless time runs out."""
        for done in range(0, history.shape[1], self._updates_per_call):
            if deadline.remaining < 0:
                return
            columns = history[:, done : done + self._updates_per_call]
            run_chain(*self._layout, memory, state, stream, turn + done, columns)

    def _lay_out(self, order: list[int]) -> None:
        """Add one block's buckets, terms, inputs and offsets to those that the kernel reads."""
        sizes = self._graph.sizes
        position = {variable: index for index, variable in enumerate(order)}
        waiting: list[list[tuple[Scope, int]]] = [[] for _ in order]
        buckets, terms, inputs, offsets = self._buckets, self._terms, self._inputs, self._offsets
        end = len(self._tables)

        def place(scope: Scope, start: int) -> None:
            positions = [position[variable] for variable in scope if variable in position]
            if positions:
                waiting[min(positions)].append((scope, start))

        def add_inputs(steps: Mapping[int, int]) -> tuple[int, int]:
            inputs.extend((self._slots[variable], stride) for variable, stride in steps.items())
            return len(inputs) - len(steps), len(inputs)

        for factor in self._factors:
            place(*factor)
        for variable, bucket in zip(order, waiting, strict=True):
            present = {other for scope, _ in bucket for other in scope if other in position}
            given = tuple(sorted(present - {variable}))
            rows, size = self._graph.entries(given), sizes[variable]
            grid = np.indices([sizes[other] for other in given]).reshape(len(given), rows)
            for scope, start in bucket:
                steps = strides(scope, sizes)
                fixed = {other: steps[other] for other in scope if other not in position}
                terms.append((start, steps[variable], self._offsets_end, *add_inputs(fixed)))
                offsets.append(np.array([steps.get(other, 0) for other in given], int) @ grid)
                self._offsets_end += rows
            clique, message = end, end + rows * size
            end = message + rows
            own_terms = len(terms) - len(bucket), len(terms)
            row = add_inputs(strides(given, sizes))
            buckets.append((self._slots[variable], size, rows, clique, message, *own_terms, *row))
            place(given, message)
        self._memory_size = max(self._memory_size, end)


def _cover(
    scopes: Sequence[Scope], sizes: Sequence[int], largest_clique: int, chance: random.Random
) -> list[list[int]]:
    """Elimination orders of blocks, which between them hold every variable."""
    variables = {variable for scope in scopes for variable in scope}
    uncovered = set(variables)
    times_fixed: Counter[int] = Counter()

    def choose_fixed(variable: int, neighbours: dict[int, set[int]]) -> int:
        """The best variable to hold fixed, preferring one that no other block holds fixed."""
        return max(
            sorted((neighbours[variable] | {variable}) - {spared}),
            key=lambda other: (
                len(neighbours[other]) * (0.5 + chance.random()) / 4 ** times_fixed[other]
            ),
        )

    orders: list[list[int]] = []
    while uncovered or len(orders) < _FEWEST_BLOCKS:
        spared = min(uncovered, default=None)
        order = smallest_clique_order(
            scopes, sizes, largest_clique=largest_clique, choose_dropped=choose_fixed
        )
        orders.append(order.variables)
        uncovered.difference_update(order.variables)
        times_fixed.update(variables.difference(order.variables))
    return orders
