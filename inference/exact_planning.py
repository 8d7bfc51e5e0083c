"""Choosing the eliminations that answer a query.

A variable with no evidence below it matters only to its own descendants. So where one elimination
for all the targets would be wide, groups of targets each get a narrow one, over their own
ancestors and a summary of the evidence's ancestors, the core.
"""

import math
from collections.abc import Collection, Iterable
from typing import NamedTuple

from .exact_program import Elimination, Program
from .graph import Graph
from .ordering import Order, good_order

# No plan with more clique entries than this fits in memory.
_HOPELESS_COST = 2e10
# An elimination is narrow enough to leave alone if its cliques hold this many entries for each
# factor, plus this multiple of the factors' own entries.
_NARROW_PER_FACTOR = 500
_NARROW_MULTIPLE = 4
_SPLIT_WAYS = 4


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
    if entangled and not whole.is_narrow:
        splitter = _Splitter(Program(graph, hard, soft), core)
        sinks = [variable for variable in entangled if variable not in feeds_entangled]
        if splitter.plan(sinks, wanted, whole.order.cost):
            program, wanted = splitter.program, set()
    if program is whole.program:
        whole.eliminate().find_marginals(sorted(wanted))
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

    def eliminate(self) -> Elimination:
        if self.order.cost == math.inf:
            raise TooWideError
        return Elimination(self.program, self.factors, self.order.variables)


def _group(program: Program, factors: list[int], give_up: float = _HOPELESS_COST) -> _Group:
    scopes = [program.scopes[factor] for factor in factors]
    return _Group(program, factors, good_order(scopes, program.graph.sizes, give_up))


class _Splitter:
    """Divides the sinks, the targets with nothing wanted below them, into groups."""

    def __init__(self, program: Program, core: set[int]) -> None:
        self.program = program
        self._core = core
        group = _group(program, program.inputs(sorted(core)))
        self._core_cost = group.order.cost
        self._core_elimination = group.eliminate()

    def plan(self, sinks: list[int], wanted: set[int], cost_to_beat: float) -> bool:
        """Add the marginals of `wanted` to the program, unless that costs too much."""
        graph = self.program.graph
        # Neighbours in this order tend to share ancestors.
        sinks = sorted(sinks, key=lambda sink: sorted(graph.ancestors([sink], stop_at=self._core)))
        groups = self._split(sinks, min(cost_to_beat, _HOPELESS_COST) - self._core_cost)
        if not groups:
            return False
        self._core_elimination.find_marginals(sorted(wanted & self._core))
        for group in groups:
            found = wanted.intersection(group.order.variables).difference(self.program.marginals)
            group.eliminate().find_marginals(sorted(found))
        return True

    def _split(self, sinks: list[int], budget: float) -> list[_Group]:
        """Groups for parts of `sinks` that together cost at most `budget`, or none."""
        groups = []
        part_size = math.ceil(len(sinks) / _SPLIT_WAYS)
        for start in range(0, len(sinks), part_size):
            part = sinks[start : start + part_size]
            joint = _group(self.program, self._factors(part), budget)
            best = [joint]
            if len(part) > 1 and not joint.is_narrow:
                best = self._split(part, min(joint.order.cost, budget)) or best
            budget -= sum(group.order.cost for group in best)
            if budget < 0:
                return []
            groups += best
        return groups

    def _factors(self, sinks: list[int]) -> list[int]:
        program = self.program
        above = program.graph.ancestors(sinks, stop_at=self._core)
        touched = (above & self._core) - program.hard
        return self._core_elimination.summary(touched) + program.inputs(sorted(above - self._core))
