"""Likelihood weighting, which turns to an informed proposal when the evidence is unlikely."""

import math
from contextlib import suppress

from ..common.errors import LimitError
from ..common.limits import MAX_SAMPLES
from .conflicts import is_possible
from .errors import ConvergenceError
from .graph import Graph
from .proposals import InformedProposal, prior_proposal
from .query import Marginals, Query, ZeroProbabilityError
from .sampler import LEAST_WEIGHT, STREAMS, Estimate, Sampler, estimate, out_of_time
from .sampler_script import Script

_PILOT_SAMPLES = 2048
# Drawing from the prior will do if the mean weight is at least this.
_ADEQUATE_WEIGHT = 0.05
_FIRST_ROUND = 512 * STREAMS
_MOST_GROWTH = 8.0


def likelihood_weighting(graph: Graph, query: Query) -> Marginals:
    core = graph.ancestors(query.evidence.variables)
    proposal = prior_proposal(graph, query.evidence, core)
    if _mean_weight(proposal.script, query) < _ADEQUATE_WEIGHT:
        # If the core's tables are too large for an informed proposal, keep sampling the prior.
        with suppress(LimitError):
            informed = InformedProposal(graph, query, core).build()
            proposal = informed if informed.log_bound < proposal.log_bound else proposal
            is_doubtful = _mean_weight(proposal.script, query) == 0
            if is_doubtful and not is_possible(graph, query.evidence, query.deadline):
                raise ZeroProbabilityError
    return sample_independently(proposal.script, query, "lw")


def sample_independently(script: Script, query: Query, method: str) -> Marginals:
    """Extend a script that draws the core to the targets, and run it for as long as is needed."""
    script.draw_forward(script.graph.ancestors(query.targets).difference(script.slots))
    sampler = Sampler(script, query, [t for t in query.targets if t not in query.evidence.hard])
    drawn, wanted = 0, query.samples or _FIRST_ROUND
    sums, found = None, None
    while True:
        more = sampler.run(wanted - drawn)
        if more is None:
            raise out_of_time("sampling", query, found, "gibbs" if method == "lw" else "exact")
        sums = more if sums is None else sums + more
        drawn, found = wanted, estimate(sums)
        is_sound = found.weight >= LEAST_WEIGHT and drawn >= STREAMS
        if is_sound and (query.samples or found.margin() <= query.tolerance):
            return sampler.marginals(method, found, drawn)
        if query.samples or _is_hopeless(found, drawn, query.tolerance):
            raise ConvergenceError(
                f"{drawn:,} samples, with an effective sample size of "
                f"{found.effective_samples:,.0f}, are too few to rule out a likelier explanation "
                "of the evidence: ask for more samples, or try another method"
            )
        growth = min(1.2 * (found.margin() / query.tolerance) ** 2, _MOST_GROWTH)
        wanted = _FIRST_ROUND * math.ceil(drawn * max(growth, 1.2) / _FIRST_ROUND)
        wanted = min(wanted, MAX_SAMPLES)


def _mean_weight(script: Script, query: Query) -> float:
    # Another seed than the run's own, so that choosing a proposal does not bias its samples.
    pilot = query._replace(seed=query.seed + 2**64, threads=1)
    sums = Sampler(script, pilot, ()).run(_PILOT_SAMPLES)
    if sums is None:
        raise out_of_time("sampling", query, None, "exact")
    return estimate(sums).weight / _PILOT_SAMPLES


def _is_hopeless(found: Estimate, drawn: int, tolerance: float) -> bool:
    """Whether even the most samples allowed would gather too little weight."""
    if drawn >= MAX_SAMPLES:
        return True
    return drawn > 8 * _FIRST_ROUND and found.weight / drawn * MAX_SAMPLES < 1 / tolerance
