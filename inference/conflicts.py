"""Whether evidence is possible at all, and if not, which observations are at fault."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from ..common.errors import LimitError
from .errors import ConvergenceError, IntractableError
from .exact import ExactSolver
from .graph import Graph
from .logspace import observed_factors
from .query import Deadline, Evidence, Query, ZeroProbabilityError

Domains = dict[int, NDArray[np.bool_]]

# Above this, a search is likely to be quicker than an elimination.
_ELIMINATION_SECONDS = 0.2


def is_possible(graph: Graph, evidence: Evidence, deadline: Deadline) -> bool:
    """Whether the evidence has a probability above zero, however small.

    Raises `ConvergenceError` or `LimitError` if it lacks the time or the memory to tell.
    """
    evidence = evidence.only(set(_suspects(graph, evidence)))
    try:
        try:
            ExactSolver(graph).solve(Query(evidence, (), deadline), _ELIMINATION_SECONDS)
        except IntractableError:
            return _Search(graph, evidence).succeeds(deadline)
    except ZeroProbabilityError:
        return False
    return True


def minimal_conflict(graph: Graph, evidence: Evidence, deadline: Deadline) -> list[int]:
    """Variables whose evidence is impossible together, and possible without any one of them.

    Bisection finds each in a logarithmic number of tests. If time runs out, the list still holds
    a conflict, along with the observations that were not yet cleared.
    """
    conflict: list[int] = []
    suspects = _suspects(graph, evidence)

    def possible_with(count: int) -> bool:
        return is_possible(graph, evidence.only({*conflict, *suspects[:count]}), deadline)

    try:
        while suspects and (not conflict or possible_with(0)):
            harmless, harmful = 0, len(suspects)
            while harmful - harmless > 1:
                middle = (harmless + harmful) // 2
                if possible_with(middle):
                    harmless = middle
                else:
                    harmful = middle
            conflict.append(suspects[harmless])
            suspects = suspects[:harmless]
    except (ConvergenceError, LimitError):
        conflict += suspects
    return sorted(conflict)


def _suspects(graph: Graph, evidence: Evidence) -> list[int]:
    """The observed variables that could be part of a conflict.

    Soft evidence with no zero likelihood cannot be. Nor can a state that is possible for all
    values of its parents, unless one of its descendants could be.
    """
    suspects = {variable for variable, row in evidence.soft.items() if not row.all()}
    suspects.update(
        variable
        for variable, state in evidence.hard.items()
        if graph.is_deterministic(variable) or not graph.tables[variable][..., state].all()
    )
    return sorted(suspects | (graph.ancestors(suspects) & evidence.hard.keys()))


class _Search:
    """Looks for states that avoid every zero, by backtracking with arc consistency."""

    def __init__(self, graph: Graph, evidence: Evidence) -> None:
        factors, _ = observed_factors(graph, evidence, sorted(graph.ancestors(evidence.variables)))
        self._constraints = [
            (scope, values > -np.inf) for scope, values in factors if values.min() == -np.inf
        ]
        self._watchers: dict[int, list[int]] = {}
        for index, (scope, _) in enumerate(self._constraints):
            for variable in scope:
                self._watchers.setdefault(variable, []).append(index)
        self._sizes = graph.sizes

    def succeeds(self, deadline: Deadline) -> bool:
        start = {variable: np.ones(self._sizes[variable], bool) for variable in self._watchers}
        pending: list[tuple[Domains, Iterable[int]]] = [(start, range(len(self._constraints)))]
        # Parents before children: a choice then fails only because of the evidence.
        order = sorted(self._watchers)
        while pending:
            if deadline.remaining < 0:
                raise ConvergenceError(
                    "could not tell within the time budget whether the evidence is possible: "
                    "raise time_budget, or withdraw some observations"
                )
            domains, changed = pending.pop()
            if not self._narrow(domains, set(changed)):
                continue
            variable = next((v for v in order if np.count_nonzero(domains[v]) > 1), None)
            if variable is None:
                return True
            first = np.arange(self._sizes[variable]) == domains[variable].argmax()
            for choice in (domains[variable] & ~first, first):
                pending.append(({**domains, variable: choice}, self._watchers[variable]))
        return False

    def _narrow(self, domains: Domains, unchecked: set[int]) -> bool:
        """Remove the states that no allowed row supports. False if a variable has none left."""
        while unchecked:
            scope, allowed = self._constraints[unchecked.pop()]
            states = [np.flatnonzero(domains[variable]) for variable in scope]
            rows = allowed[np.ix_(*states)]
            if not rows.any():
                return False
            for axis, variable in enumerate(scope):
                supported = rows.any(axis=tuple(a for a in range(len(scope)) if a != axis))
                if not supported.all():
                    domains[variable] = domains[variable].copy()
                    domains[variable][states[axis]] = supported
                    unchecked.update(self._watchers[variable])
        return True
