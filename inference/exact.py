"""Exact inference: which program answers a query, and what runs it."""

import sys
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ..common.allowance import check_time
from ..common.limits import MAX_EXACT_BYTES
from .cpfs import Floats
from .errors import IntractableError
from .exact_numpy import NumpyRunner
from .exact_planner import TooWideError, plan
from .exact_program import Program
from .graph import Graph
from .query import Evidence, Marginals, Query

if TYPE_CHECKING:
    from .exact_kernel import KernelRunner

_ADVICE = "query fewer variables, or use method='lw' or 'gibbs'"
_KEPT_PLANS = 64

# Rough seconds on one core. They only rank the alternatives and screen out hopeless work.
_PLANNING_PER_STEP = 12e-6
_NUMPY_PER_STEP = 2e-6
_NUMPY_PER_ENTRY = 4e-9
_KERNEL_PER_ENTRY = 2e-9
_KERNEL_PER_RUN = 15e-6
_LOGARITHMS_PER_ENTRY = 30e-9
# A single run that would take numpy longer than this is worth loading numba for.
_WORTH_LOADING = 0.05
_KERNEL_MODULE = f"{__package__}.exact_kernel"


class Plan:
    """A program, its cost, and the runners that have been made for it."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self._has_run = False
        graph, scopes, entries = program.graph, program.scopes, program.entries
        # Steps with a vector run at the speed of BLAS in numpy. The others are `heavy`.
        self._work = self._widest = heavy = 0
        for left, right, _ in program.steps:
            if len(scopes[left]) < 2 and scopes[left] == scopes[right][:1]:
                work = entries[right]
            else:
                work = graph.entries({*scopes[left], *scopes[right]})
                heavy += work
            self._work += work
            self._widest = max(self._widest, work)
        tables = sum(graph.entries(graph.family(variable)) for variable in program.tables)
        # The kernel holds two more copies of the tables.
        self._bytes = 8 * (sum(entries) + 3 * tables)
        self._numpy_seconds = _NUMPY_PER_STEP * len(program.steps) + _NUMPY_PER_ENTRY * heavy
        self._kernel_seconds = _KERNEL_PER_RUN + _KERNEL_PER_ENTRY * self._work
        self._needs_kernel = _NUMPY_PER_ENTRY * heavy > _WORTH_LOADING

    @property
    def seconds(self) -> float:
        """An estimate of the time of one run."""
        return self._kernel_seconds if self._prefers_kernel() else self._numpy_seconds

    def run(self, evidence: Evidence, query: Query, seconds: float) -> Mapping[int, Floats]:
        """The weights of the targets' states, unless that would take over `seconds`."""
        _check_cost(self._bytes, self.seconds, seconds)
        # Laying a small program out for the kernel takes longer than one run in numpy.
        if self._needs_kernel or (self._has_run and self._prefers_kernel()):
            weights = self._kernel.run(evidence, query.threads)
        else:
            weights = self._numpy.run(evidence)
        self._has_run = True
        if weights is not None:
            return weights
        # A step in logarithms holds its whole product, and two temporaries of that size.
        _check_cost(self._bytes + 24 * self._widest, _LOGARITHMS_PER_ENTRY * self._work, seconds)
        return self._numpy.run_in_logarithms(evidence)

    def _prefers_kernel(self) -> bool:
        is_faster = self._kernel_seconds < self._numpy_seconds
        return self._needs_kernel or (is_faster and _KERNEL_MODULE in sys.modules)

    @cached_property
    def _numpy(self) -> NumpyRunner:
        return NumpyRunner(self.program)

    @cached_property
    def _kernel(self) -> "KernelRunner":
        from .exact_kernel import KernelRunner

        return KernelRunner(self.program)


class ExactSolver:
    """Answers queries on one graph, and keeps its plans for later ones.

    Threads need no lock here: a race can only make the same plan twice.
    """

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._plans: dict[tuple, Plan | None] = {}  # None where no plan is narrow enough.
        self._last_unplanned: tuple = ()

    def solve(self, query: Query, seconds: float) -> Marginals:
        """The exact marginals, or `IntractableError` before anything large is allocated."""
        evidence = query.evidence
        key = (frozenset(evidence.hard), frozenset(evidence.soft), query.targets)
        chosen = self._plans.get(key)
        if chosen is None:
            if general := self._general_plan(key):
                # If it does not fit, a plan for just this evidence still may.
                with suppress(IntractableError):
                    weights = general.run(self._as_likelihoods(evidence), query, seconds)
                    return Marginals("exact", weights, {})
            chosen = self._plan(key)
        if chosen is None:
            raise IntractableError(
                "the network is too densely connected for exact inference within "
                f"{MAX_EXACT_BYTES / 1e9:g} GB: {_ADVICE}"
            )
        return Marginals("exact", chosen.run(evidence, query, seconds), {})

    def _plan(self, key: tuple) -> Plan | None:
        made = self._plans.get(key, ...)
        if made is ...:
            try:
                made = Plan(plan(self._graph, *key))
            except TooWideError:
                made = None
            if len(self._plans) >= _KEPT_PLANS:
                self._plans = {}
            self._plans[key] = made
        return made

    def _general_plan(self, key: tuple) -> Plan | None:
        """A plan that takes evidence on any target, if it beats planning for this evidence.

        It serves callers who observe other variables each time. Those who ask about the same
        variables twice running get a plan of their own, which runs faster.
        """
        hard, soft, targets = key
        previous, self._last_unplanned = self._last_unplanned, key
        if len(self._plans) < 2 or previous == key or previous[2] != targets:
            return None
        every_target = frozenset(targets)
        if not hard | soft <= every_target:
            return None
        general = self._plan((frozenset(), every_target, targets))
        specific = [
            made for known, made in list(self._plans.items()) if made and known[2] == targets
        ]
        replanning = min(
            (_PLANNING_PER_STEP * len(made.program.steps) + made.seconds for made in specific),
            default=0.0,
        )
        return general if general and general.seconds < replanning else None

    def _as_likelihoods(self, evidence: Evidence) -> Evidence:
        soft = dict(evidence.soft)
        for variable, state in evidence.hard.items():
            soft[variable] = np.zeros(self._graph.sizes[variable])
            soft[variable][state] = 1.0
        return Evidence({}, soft)


def _check_cost(memory: int, seconds: float, allowed_seconds: float) -> None:
    if memory > MAX_EXACT_BYTES:
        raise IntractableError(
            f"exact inference needs about {memory / 1e9:.1f} GB, "
            f"and the limit is {MAX_EXACT_BYTES / 1e9:g} GB: {_ADVICE}"
        )
    if seconds > allowed_seconds:
        raise IntractableError(
            f"exact inference needs about {seconds:.2g} s, which is over the time budget: "
            f"raise time_budget, {_ADVICE}",
            seconds,
        )
    check_time(seconds)
