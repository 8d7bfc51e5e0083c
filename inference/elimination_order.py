"""Greedy elimination orders (Kjaerulff 1990, "Triangulation of graphs")."""

import heapq
import math
import random
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from .graph import Scope

_ATTEMPTS = 24
_MOST_GAIN_FROM_RETRIES = 4
# Per factor. A search takes about as long as a few dozen runs over this many entries.
_ENTRIES_WORTH_A_SEARCH = 1_000


class Order(NamedTuple):
    variables: list[int]
    cost: float  # The entries in all its cliques.


def improve_order(
    best: Order, scopes: Sequence[Scope], sizes: Sequence[int], give_up: float = math.inf
) -> Order:
    """Search for a cheaper order. A costlier starting order gets a longer search.

    The search ends early when it is unlikely to get down to a cost of `give_up`.
    """
    near_miss = give_up * _MOST_GAIN_FROM_RETRIES
    for attempt in range(_ATTEMPTS):
        is_cheap = best.cost <= _ENTRIES_WORTH_A_SEARCH * len(scopes) * (attempt + 1) ** 2
        if is_cheap or (attempt and best.cost > near_miss):
            break
        # Weighing edges by size usually helps. Around a variable of many states it hurts: that
        # variable is eliminated last, after its small neighbours have merged into one clique.
        weights = sizes if attempt % 2 else None
        other = least_fill_order(scopes, sizes, weights, min(best.cost, near_miss), attempt // 2)
        best = other if other.cost < best.cost else best
    return best


def interaction_graph(scopes: Iterable[Scope]) -> dict[int, set[int]]:
    """For each variable, the others that share a scope with it."""
    neighbours: dict[int, set[int]] = {}
    for scope in scopes:
        for variable in scope:
            if variable in neighbours:
                neighbours[variable].update(scope)
            else:
                neighbours[variable] = set(scope)
    for variable, others in neighbours.items():
        others.remove(variable)
    return neighbours


def smallest_clique_order(
    scopes: Iterable[Scope],
    sizes: Sequence[int],
    give_up: float = math.inf,
    largest_clique: float = math.inf,
    choose_dropped: Callable[[int, dict[int, set[int]]], int] | None = None,
) -> Order:
    """Always eliminate the variable with the smallest clique. Past `give_up`, costs infinity.

    Where that clique is over `largest_clique`, `choose_dropped(variable, neighbours)` names a
    variable to take out of the graph instead. The order does not list those.
    """
    neighbours = interaction_graph(scopes)
    entries = {
        variable: math.prod([sizes[other] for other in others], start=sizes[variable])
        for variable, others in neighbours.items()
    }
    # Ties go to the later variable, so children tend to be summed out before their parents.
    heap = [(count, -variable) for variable, count in entries.items()]
    heapq.heapify(heap)
    order, cost = [], 0
    while neighbours:
        count, variable = heapq.heappop(heap)
        variable = -variable
        if variable not in neighbours or count != entries[variable]:
            continue
        if choose_dropped and count > largest_clique and neighbours[variable]:
            heapq.heappush(heap, (count, -variable))
            variable, joined = choose_dropped(variable, neighbours), set()
        else:
            order.append(variable)
            joined = neighbours[variable]
            cost += count
            if cost > give_up:
                return Order([], math.inf)
        for member in neighbours.pop(variable):
            others = neighbours[member]
            others.remove(variable)
            count = entries[member] // sizes[variable]
            for other in joined - others:
                if other != member:
                    others.add(other)
                    count *= sizes[other]
            entries[member] = count
            heapq.heappush(heap, (count, -member))
    return Order(order, cost)


def least_fill_order(
    scopes: Iterable[Scope],
    sizes: Sequence[int],
    weights: Sequence[int] | None,
    give_up: float,
    seed: int,
) -> Order:
    """Always eliminate the variable that adds the least weight of edges: slower, often better.

    An edge weighs the product of its ends' `weights`, or 1 without them. A `seed` other than 0
    perturbs the scores, so that repeated tries find different orders.
    """
    graph = _FillGraph(scopes, weights)
    neighbours, fill = graph.neighbours, graph.fill
    chance = random.Random(seed)
    bias = {variable: 1 + chance.random() if seed else 1 for variable in neighbours}
    heap = [(fill[variable] * bias[variable], -variable) for variable in neighbours]
    heapq.heapify(heap)
    order, cost = [], 0
    while neighbours:
        score, variable = heapq.heappop(heap)
        variable = -variable
        if variable not in neighbours or score != fill[variable] * bias[variable]:
            continue
        order.append(variable)
        cost += math.prod([sizes[other] for other in neighbours[variable]], start=sizes[variable])
        if cost > give_up:
            return Order([], math.inf)
        for other in graph.eliminate(variable):
            heapq.heappush(heap, (fill[other] * bias[other], -other))
    return Order(order, cost)


class _FillGraph:
    """A graph that keeps, for each variable, the weight of the edges its neighbours lack."""

    def __init__(self, scopes: Iterable[Scope], weights: Sequence[int] | None) -> None:
        self.neighbours = interaction_graph(scopes)
        self._weights = weights or dict.fromkeys(self.neighbours, 1)
        self._weigh: Callable[[set[int]], int] = self._total_weight if weights else len
        self._around = {v: self._weigh(others) for v, others in self.neighbours.items()}
        self.fill = {variable: self._missing_edges(variable) for variable in self.neighbours}

    def eliminate(self, variable: int) -> set[int]:
        """Join the variable's neighbours and remove it. Returns those whose fill changed."""
        neighbours, weights, around = self.neighbours, self._weights, self._around
        clique = neighbours[variable]
        changed = set(clique)
        if self.fill[variable]:
            for first in clique:
                for second in clique - neighbours[first] - {first}:
                    changed |= self._join(first, second)
        for member in clique:
            neighbours[member].remove(variable)
            around[member] -= weights[variable]
            outside_clique = around[member] - (around[variable] - weights[member])
            self.fill[member] -= weights[variable] * outside_clique
        del neighbours[variable]
        return changed - {variable}

    def _join(self, first: int, second: int) -> set[int]:
        weights = self._weights
        common = self.neighbours[first] & self.neighbours[second]
        for other in common:
            self.fill[other] -= weights[first] * weights[second]
        shared = self._weigh(common)
        for one, other in ((first, second), (second, first)):
            self.fill[one] += weights[other] * (self._around[one] - shared)
            self._around[one] += weights[other]
            self.neighbours[one].add(other)
        return common

    def _missing_edges(self, variable: int) -> int:
        others, weights, total = self.neighbours[variable], self._weights, self._around[variable]
        from_both_ends = sum(
            weights[other] * (total - weights[other] - self._weigh(others & self.neighbours[other]))
            for other in others
        )
        return from_both_ends // 2

    def _total_weight(self, variables: set[int]) -> int:
        return sum(map(self._weights.__getitem__, variables))
