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
from .gibbs_kernel import update_block
from .graph import Graph, Scope, strides
from .logspace import LogFactor
from .ordering import smallest_clique_order
from .runtime import integer_rows
from .sampling_kernels import Array

# Stands in for the logarithm of zero. A chain that starts in an impossible state then moves to
# states that break fewer constraints, and once it breaks none it never does again.
_LOG_OF_ZERO = -1e9

_FEWEST_BLOCKS = 8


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
        orders = _cover(scopes, graph.sizes, largest_clique, chance)
        self._blocks = [self._lay_out(order) for order in orders]

    def __len__(self) -> int:
        return len(self._blocks)

    def new_memory(self) -> Floats:
        memory = np.empty(self._memory_size)
        memory[: len(self._tables)] = self._tables
        return memory

    def update(self, number: int, memory: Floats, state: Integers, stream: Array) -> None:
        """Redraw one block of `state`. The blocks take turns as `number` counts up."""
        update_block(*self._blocks[number % len(self._blocks)], memory, state, stream)

    def _lay_out(self, order: list[int]) -> tuple[Integers, Integers, Integers, Array]:
        """The buckets, terms, inputs and offsets that `update_block` reads."""
        sizes = self._graph.sizes
        position = {variable: index for index, variable in enumerate(order)}
        waiting: list[list[tuple[Scope, int]]] = [[] for _ in order]
        buckets, terms, offsets = [], [], []
        inputs: list[tuple[int, int]] = []
        end, offsets_end = len(self._tables), 0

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
                terms.append((start, steps[variable], offsets_end, *add_inputs(fixed)))
                offsets.append(np.array([steps.get(other, 0) for other in given], int) @ grid)
                offsets_end += rows
            clique, message = end, end + rows * size
            end = message + rows
            own_terms = len(terms) - len(bucket), len(terms)
            row = add_inputs(strides(given, sizes))
            buckets.append((self._slots[variable], size, rows, clique, message, *own_terms, *row))
            place(given, message)
        self._memory_size = max(self._memory_size, end)
        return (
            integer_rows(buckets, 9),
            integer_rows(terms, 5),
            integer_rows(inputs, 2),
            np.concatenate(offsets).astype(np.int32),
        )


def _cover(
    scopes: Sequence[Scope], sizes: Sequence[int], largest_clique: int, chance: random.Random
) -> list[list[int]]:
    """Elimination orders of blocks, which between them hold every variable."""
    variables = {variable for scope in scopes for variable in scope}
    uncovered = set(variables)
    times_fixed: Counter[int] = Counter()

    def choose_fixed(variable: int, neighbours: dict[int, set[int]]) -> int:
        """A variable whose fixing helps most, sparing those that are fixed in other blocks."""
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
