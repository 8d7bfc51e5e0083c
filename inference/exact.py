"""Exact inference."""

import numpy as np

from .evidence import Evidence
from .graph import Graph
from .ordering import smallest_clique_order
from .posterior import Marginals
from .program import Program


def exact_marginals(graph: Graph, evidence: Evidence, targets: list[int]) -> Marginals | None:
    """The marginals of `targets`, or None if the evidence is impossible."""
    targets = [target for target in targets if target not in evidence.hard]
    program = Program(graph, evidence.hard, evidence.soft)
    factors = program.inputs(graph.ancestors([*targets, *evidence.variables]))
    order = smallest_clique_order([program.scopes[factor] for factor in factors], graph.sizes)
    program.eliminate(factors, order.variables, targets)
    values = {0: np.ones(())}
    for variable, factor in program.tables.items():
        family = (*graph.parents[variable], variable)
        cut = tuple(evidence.hard.get(member, slice(None)) for member in family)
        values[factor] = graph.probabilities(variable)[cut]
    for variable, factor in program.likelihoods.items():
        values[factor] = evidence.soft[variable][evidence.hard.get(variable, slice(None))]
    for (left, right, scope), factor in program.steps.items():
        axes = list({*program.scopes[left], *program.scopes[right]})
        first, second, result = (
            [axes.index(variable) for variable in variables]
            for variables in (program.scopes[left], program.scopes[right], scope)
        )
        values[factor] = np.einsum(values[left], first, values[right], second, result)
    if not all(values[total] > 0 for total in program.totals):
        return None
    found = {target: values[factor] for target, factor in program.marginals.items()}
    return Marginals("exact", {target: row / row.sum() for target, row in found.items()}, {})
