"""Choosing the eliminations that answer a query.

A variable with no evidence below it matters only to its own descendants. So where one elimination
for all the targets would be wide, groups of targets each get a narrow one, over their own
ancestors and a summary of the evidence's ancestors, the core.
"""

import math
from collections.abc import Collection, Iterable
from typing import NamedTuple

from .elimination_order import Order, improve_order, smallest_clique_order
from .exact_program import Elimination, Program
from .graph import Graph

# No plan with more clique entries than this fits in memory.
_HOPELESS_COST = 2e10
# An elimination is narrow enough to leave alone if its cliques hold this many entries for each
# factor, plus this multiple of the factors' own entries.
_NARROW_PER_FACTOR = 500
_NARROW_MULTIPLE = 4
_SPLIT_WAYS = 4
# A search seldom finds an order this many times cheaper than the first one.
_MOST_GAIN_FROM_SEARCH = 50


class TooWideError(Exception):
    """No elimination order was found that could fit in memory."""


def plan(
    graph: Graph, hard: Collection[int], soft: Collection[int], targets: Iterable[int]
) -> Program:
    """A program for the marginals of the unobserved `targets`, and the evidence's probability."""
    program = Program(graph, hard, soft)
    core = graph.ancestors([*hard, *soft])
    wanted = set(targets) - program.hard
    pushed, entangled = [], []
    feeds_entangled: set[int] = set()
    for variable in sorted(graph.ancestors(wanted) - core, reverse=True):
        parents = program.unobserved(graph.parents[variable])
        if len(parents) > 1 or variable in feeds_entangled:
            entangled.append(variable)
            feeds_entangled.update(parents)
        else:
            pushed.append(variable)
            wanted.update(parents)
    wanted.difference_update(pushed)

    whole = _group(program, program.inputs([*sorted(core), *reversed(entangled)]))
    sinks = [variable for variable in entangled if variable not in feeds_entangled]
    if len(sinks) > 1 and not whole.is_narrow:
        # Neighbours in this order tend to share ancestors.
        sinks.sort(key=lambda sink: sorted(graph.ancestors([sink], stop_at=core)))
        splitter = _Splitter(Program(graph, hard, soft), core)
        groups = splitter.cheapest(whole, sinks, _HOPELESS_COST)
        program = groups[0].program
        if program is splitter.program:
            splitter.core_elimination.find_marginals(sorted(wanted & core))
    else:
        groups = [whole.improved(_HOPELESS_COST)]
    for group in groups:
        missing = wanted.intersection(group.order.variables).difference(program.marginals)
        group.eliminate().find_marginals(sorted(missing))
    for variable in reversed(pushed):
        program.push_forward(variable)
    return program


class _Group(NamedTuple):
    """Factors, and an order in which to eliminate them."""

    program: Program
    factors: list[int]
    order: Order

    @property
    def is_narrow(self) -> bool:
        own_entries = sum(map(self.program.entries.__getitem__, self.factors))
        allowed = _NARROW_PER_FACTOR * len(self.factors) + _NARROW_MULTIPLE * own_entries
        return self.order.cost <= allowed

    def improved(self, give_up: float) -> "_Group":
        scopes = [self.program.scopes[factor] for factor in self.factors]
        order = improve_order(self.order, scopes, self.program.graph.sizes, give_up)
        return _Group(self.program, self.factors, order)

    def eliminate(self) -> Elimination:
        if self.order.cost > _HOPELESS_COST:
            raise TooWideError
        return Elimination(self.program, self.factors, self.order.variables)


def _group(program: Program, factors: list[int]) -> _Group:
    scopes = [program.scopes[factor] for factor in factors]
    order = smallest_clique_order(scopes, program.graph.sizes, _HOPELESS_COST)
    return _Group(program, factors, order)


def _cost(groups: list[_Group]) -> float:
    return sum(group.order.cost for group in groups) if groups else math.inf


class _Splitter:
    """Groups the sinks: the targets that have no queried or observed descendant."""

    def __init__(self, program: Program, core: set[int]) -> None:
        self.program = program
        self._core = core
        group = _group(program, program.inputs(sorted(core)))
        self.core_elimination = group.improved(_HOPELESS_COST).eliminate()

    def cheapest(self, joint: _Group, sinks: list[int], budget: float) -> list[_Group]:
        """The `joint` group of all of `sinks`, or groups for parts of them if that costs less."""
        if joint.is_narrow:
            return [joint]
        parts = self._split(sinks, min(joint.order.cost, budget)) if len(sinks) > 1 else []
        if not parts or joint.order.cost < _MOST_GAIN_FROM_SEARCH * _cost(parts):
            joint = joint.improved(min(_cost(parts), budget))
        return parts if _cost(parts) < joint.order.cost else [joint]

    def _split(self, sinks: list[int], budget: float) -> list[_Group]:
        """Groups for parts of `sinks` that together cost at most `budget`, or none."""
        groups = []
        part_size = math.ceil(len(sinks) / _SPLIT_WAYS)
        for start in range(0, len(sinks), part_size):
            part = sinks[start : start + part_size]
            best = self.cheapest(_group(self.program, self._factors(part)), part, budget)
            budget -= _cost(best)
            if budget < 0:
                return []
            groups += best
        return groups

    def _factors(self, sinks: list[int]) -> list[int]:
        program = self.program
        above = program.graph.ancestors(sinks, stop_at=self._core)
        touched = (above & self._core) - program.hard
        return self.core_elimination.summary(touched) + program.inputs(sorted(above - self._core))
