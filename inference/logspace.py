"""Factors that hold logarithms, for work in which a product could underflow."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..common.limits import MAX_EXPANDED_ENTRIES, check_limit
from .cpfs import Floats
from .graph import Graph, Scope, one_hot
from .query import Evidence, ZeroProbabilityError


class LogFactor(NamedTuple):
    scope: Scope
    values: Floats

    def spread(self, scope: Scope) -> Floats:
        """The values with one axis per variable of `scope`, of length 1 where they lack it."""
        axes = [self.scope.index(variable) for variable in scope if variable in self.scope]
        index = tuple(slice(None) if variable in self.scope else None for variable in scope)
        return np.asarray(self.values.transpose(axes)[index])


def log(values: Floats) -> Floats:
    with np.errstate(divide="ignore"):
        return np.asarray(np.log(values))


def log_sum(values: Floats, axis: int | tuple[int, ...]) -> Floats:
    """The logarithm of the sum of the exponentials along `axis`."""
    peak = values.max(axis=axis, keepdims=True)
    peak = np.where(peak > -np.inf, peak, 0.0)
    return np.asarray(log(np.exp(values - peak).sum(axis=axis)) + peak.squeeze(axis))


def log_ratio(above: Floats, below: Floats) -> Floats:
    """The logarithm of a ratio, in which zero over zero is zero."""
    return above - np.where(below > -np.inf, below, 0.0)


def log_product(factors: Sequence[LogFactor], scope: Scope) -> Floats:
    return np.asarray(sum((factor.spread(scope) for factor in factors), start=np.zeros(())))


def observed_factors(
    graph: Graph, evidence: Evidence, variables: Sequence[int]
) -> tuple[list[LogFactor], float]:
    """The tables of `variables` and all soft evidence, cut to the observed states.

    Factors with the same scope are merged. Those with none are returned apart, as one number.
    Raises `LimitError` if the deterministic tables are too large to write out as probabilities.
    """
    families = [
        tuple(member for member in graph.family(variable) if member not in evidence.hard)
        for variable in variables
    ]
    written_out = sum(
        graph.entries(family)
        for variable, family in zip(variables, families, strict=True)
        if graph.is_deterministic(variable)
    )
    check_limit("entries in deterministic tables", written_out, MAX_EXPANDED_ENTRIES)
    tables = [
        (family, _observed_table(graph, evidence, variable))
        for variable, family in zip(variables, families, strict=True)
    ]
    tables += [((variable,), row) for variable, row in sorted(evidence.soft.items())]
    merged: dict[Scope, Floats] = {}
    for family, table in tables:
        scope = tuple(sorted(family))
        values = LogFactor(family, log(table)).spread(scope)
        merged[scope] = merged[scope] + values if scope in merged else values
    if any(values.max() == -np.inf for values in merged.values()):
        raise ZeroProbabilityError
    constant = float(merged.pop((), 0.0))
    return [LogFactor(scope, values) for scope, values in merged.items()], constant


def _observed_table(graph: Graph, evidence: Evidence, variable: int) -> Floats:
    if not graph.is_deterministic(variable):
        return graph.tables[variable][evidence.cut(graph.family(variable))]
    outcomes = graph.tables[variable][evidence.cut(graph.parents[variable])]
    if variable in evidence.hard:
        return np.asarray(outcomes == evidence.hard[variable], np.float64)
    return one_hot(outcomes, graph.sizes[variable])
