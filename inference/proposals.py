"""Two ways to draw the core, the ancestors of the evidence, with weights of at most 1.

Each comes with the bound on the evidence's probability by which its weights were divided. The mean
weight is the probability over the bound, so the lower bound marks the better proposal.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .elimination_order import improve_order, smallest_clique_order
from .graph import Graph, Scope
from .logspace import LogFactor, log_product, log_ratio, log_sum, observed_factors
from .query import Evidence, Query, ZeroProbabilityError
from .sampler import out_of_time
from .sampler_script import Script

# An informed proposal holds about this many entries, plus a multiple of those of the core's tables.
_INFORMED_ENTRIES = 3_000_000
_OWN_ENTRIES_MULTIPLE = 2
# Past this cost, a somewhat better elimination order makes little difference to a proposal.
_WORTH_IMPROVING = 1e10


class Proposal(NamedTuple):
    script: Script
    log_bound: float


def prior_proposal(graph: Graph, evidence: Evidence, core: set[int]) -> Proposal:
    """Plain likelihood weighting (Fung and Chang 1989; Shachter and Peot 1989)."""
    script = Script(graph, evidence)
    script.draw_forward(core)
    factors, log_bound = observed_factors(graph, evidence, sorted(evidence.hard))
    for scope, values in factors:
        script.weigh(LogFactor(scope, values - values.max()))
        log_bound += values.max()
    return Proposal(script, log_bound)


class InformedProposal:
    """Draws each variable given the evidence, by weighted mini-bucket elimination.

    Where the core is narrow enough, no bucket is split: samples come from the posterior itself and
    every weight is 1. See Liu, Fisher and Ihler 2015, "Probabilistic variational bounds for
    graphical models".

    `unsplit_entries` is how many entries the caller would spend for that, beyond the usual size.
    """

    def __init__(
        self, graph: Graph, query: Query, core: set[int], unsplit_entries: int = 0
    ) -> None:
        self._graph = graph
        self._query = query
        self.factors, self._log_constant = observed_factors(graph, query.evidence, sorted(core))
        scopes = [factor.scope for factor in self.factors]
        own_entries = sum(factor.values.size for factor in self.factors)
        allowed = _INFORMED_ENTRIES + _OWN_ENTRIES_MULTIPLE * own_entries
        order = smallest_clique_order(scopes, graph.sizes)
        order = improve_order(order, scopes, graph.sizes, give_up=_WORTH_IMPROVING)
        self._order = order.variables
        self.is_exact = order.cost <= allowed + unsplit_entries
        self._largest_table = math.inf if self.is_exact else allowed / len(self._order)

    def build(self) -> Proposal:
        position = {variable: index for index, variable in enumerate(self._order)}
        buckets: list[list[LogFactor]] = [[] for _ in self._order]
        log_bound = self._log_constant
        for factor in self.factors:
            buckets[min(map(position.__getitem__, factor.scope))].append(factor)
        for variable, bucket in zip(self._order, buckets, strict=True):
            self._check_time()
            parts = _agree(self._partition(variable, bucket))
            bucket.clear()
            for scope, values in parts:
                # By Holder's inequality, these norms multiply to at least the bucket's sum.
                norm = log_sum(values * len(parts), -1) / len(parts)
                bucket.append(LogFactor(scope, log_ratio(values, norm[..., None])))
                if len(scope) > 1:
                    later = min(map(position.__getitem__, scope[:-1]))
                    buckets[later].append(LogFactor(scope[:-1], norm))
                else:
                    log_bound += float(norm)
        if log_bound == -math.inf:
            raise ZeroProbabilityError
        script = Script(self._graph, self._query.evidence)
        for variable in reversed(self._order):
            self._check_time()
            parts = buckets.pop()
            if len(parts) == 1:
                script.draw(variable, parts[0].scope[:-1], np.exp(parts[0].values))
            else:
                script.draw_product(variable, parts)
        return Proposal(script, log_bound)

    def _check_time(self) -> None:
        if self._query.deadline.remaining < 0:
            raise out_of_time("sampling", self._query, None, "exact")

    def _partition(self, variable: int, bucket: Sequence[LogFactor]) -> list[LogFactor]:
        """The bucket as a few products of limited size, each with `variable` as its last axis."""
        parts: list[tuple[set[int], list[LogFactor]]] = []
        for factor in sorted(bucket, key=lambda factor: -factor.values.size):
            for variables, members in parts:
                joined = variables.union(factor.scope)
                if joined == variables or self._graph.entries(joined) <= self._largest_table:
                    variables |= joined
                    members.append(factor)
                    break
            else:
                parts.append((set(factor.scope), [factor]))
        products = []
        for variables, members in parts:
            scope: Scope = (*sorted(variables - {variable}), variable)
            products.append(LogFactor(scope, log_product(members, scope)))
        return products


def _agree(parts: list[LogFactor]) -> list[LogFactor]:
    """Shift mass among the parts until they agree on their last axis: a tighter bound."""
    if len(parts) == 1:
        return parts
    beliefs = [
        log_sum(values.reshape(-1, values.shape[-1]) * len(parts), 0) / len(parts)
        for _, values in parts
    ]
    shared = np.mean(beliefs, axis=0)
    return [
        LogFactor(scope, values + log_ratio(shared, belief))
        for (scope, values), belief in zip(parts, beliefs, strict=True)
    ]
