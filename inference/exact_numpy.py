"""Running a program with numpy, which needs no compiler and so starts at once."""

from collections.abc import Callable
from functools import lru_cache, partial
from string import ascii_letters
from typing import Any

import numpy as np

from .cpfs import Floats
from .exact_program import ONE, Program
from .graph import Scope
from .logspace import LogFactor, log, log_product, log_sum
from .query import Evidence, ZeroProbabilityError

Operation = Callable[[Any, Any], Any]

# No factor exceeds 1, so underflow costs each step at most about 1e-308. Against evidence at least
# this probable that is nothing, and less probable evidence is worked out in logarithms.
SMALLEST_SAFE_TOTAL = 1e-250

_ONE = np.ones(())
# From this many states, a variable is worth making the innermost loop of a step.
_LONG_AXIS = 16


class NumpyRunner:
    def __init__(self, program: Program) -> None:
        graph, scopes = program.graph, program.scopes
        self._program = program
        self._inputs: list[Any] = [None] * len(scopes)
        self._inputs[ONE] = _ONE
        self._cut_tables = []
        for variable, factor in program.tables.items():
            table = self._inputs[factor] = graph.probabilities(variable)
            if table.ndim > len(scopes[factor]):
                self._cut_tables.append((factor, table, graph.family(variable)))
        for variable, factor in program.likelihoods.items():
            self._inputs[factor] = np.ones(graph.sizes[variable])
        self._steps = [
            (_operation(scopes[left], scopes[right], scope, graph.sizes), left, right, factor)
            for (left, right, scope), factor in program.steps.items()
        ]

    def run(self, evidence: Evidence) -> dict[int, Floats] | None:
        """The weights of each target's states, or None if they may have underflowed."""
        values = self._observe(evidence)
        for operation, left, right, factor in self._steps:
            values[factor] = operation(values[left], values[right])
        for total in self._program.totals:
            if values[total] < SMALLEST_SAFE_TOTAL:
                return None
        return {target: values[factor] for target, factor in self._program.marginals.items()}

    def run_in_logarithms(self, evidence: Evidence) -> dict[int, Floats]:
        """Slower than `run`, and right however improbable the evidence is."""
        program = self._program
        factors = {
            factor: LogFactor(program.scopes[factor], log(table))
            for factor, table in enumerate(self._observe(evidence))
            if table is not None
        }
        for (left, right, scope), factor in program.steps.items():
            summed = tuple({*factors[left].scope, *factors[right].scope}.difference(scope))
            values = log_product([factors[left], factors[right]], summed + scope)
            if summed:
                values = log_sum(values, tuple(range(len(summed))))
            factors[factor] = LogFactor(scope, values)
        if any(factors[total].values == -np.inf for total in program.totals):
            raise ZeroProbabilityError
        rows = {target: factors[factor].values for target, factor in program.marginals.items()}
        return {target: np.exp(row - row.max()) for target, row in rows.items()}

    def _observe(self, evidence: Evidence) -> list[Any]:
        values = self._inputs.copy()
        for factor, table, family in self._cut_tables:
            values[factor] = table[evidence.cut(family)]
        for variable, row in evidence.soft.items():
            values[self._program.likelihoods[variable]] = row
        return values


def _operation(left: Scope, right: Scope, scope: Scope, sizes: list[int]) -> Operation:
    """The quickest numpy call that multiplies two factors and sums them down to `scope`."""
    if left == right == scope:
        return np.multiply
    if left and len(left) <= 2 >= len(right) and left[-1:] == right[:1]:
        is_matrix_product = scope == left[:-1] + right[1:]
        if is_matrix_product:
            return np.ndarray.dot
    axes = list(dict.fromkeys(left + right))
    letter = dict(zip(axes, ascii_letters, strict=False)).__getitem__
    subscripts = ["".join(map(letter, variables)) for variables in (left, right, scope)]
    return _einsum("{},{}->{}".format(*subscripts), bool(scope) and sizes[scope[0]] >= _LONG_AXIS)


@lru_cache(maxsize=4096)
def _einsum(subscripts: str, first_axis_innermost: bool) -> Operation:
    if first_axis_innermost:
        return partial(np.einsum, subscripts, order="F")
    return partial(np.einsum, subscripts)
