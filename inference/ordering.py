"""Greedy elimination orders (Kjaerulff 1990, "Triangulation of graphs")."""

import heapq
import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

Scope = tuple[int, ...]


class Order(NamedTuple):
    variables: list[int]
    cost: float  # The entries in all its cliques.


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
    scopes: Iterable[Scope], sizes: Sequence[int], give_up: float = math.inf
) -> Order:
    """Always eliminate the variable with the smallest clique. Past `give_up`, costs infinity."""
    neighbours = interaction_graph(scopes)
    entries = {
        variable: math.prod([sizes[other] for other in others], start=sizes[variable])
        for variable, others in neighbours.items()
    }
    heap = [(count, -variable) for variable, count in entries.items()]
    heapq.heapify(heap)
    order, cost = [], 0
    while neighbours:
        count, variable = heapq.heappop(heap)
        variable = -variable
        if variable not in neighbours or count != entries[variable]:
            continue
        order.append(variable)
        cost += count
        if cost > give_up:
            return Order([], math.inf)
        clique = neighbours.pop(variable)
        for member in clique:
            others = neighbours[member]
            others.remove(variable)
            count = entries[member] // sizes[variable]
            for other in clique - others:
                if other != member:
                    others.add(other)
                    count *= sizes[other]
            entries[member] = count
            heapq.heappush(heap, (count, -member))
    return Order(order, cost)
