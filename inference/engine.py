"""The one entry point to inference."""

import math
from collections.abc import Iterable, Mapping
from contextlib import suppress
from numbers import Integral, Real

from ..common.allowance import check_time
from ..common.errors import InputError, LimitError
from ..common.limits import MAX_SAMPLES, check_limit
from .conflicts import is_possible, minimal_conflict
from .errors import ConvergenceError, ImpossibleEvidenceError, IntractableError
from .evidence import Likelihoods, read_evidence, read_likelihoods
from .network import GroundNetwork
from .posterior import Posterior
from .query import Deadline, Marginals, Query, ZeroProbabilityError

METHODS = ("auto", "exact", "lw", "gibbs")
DEFAULT_TIME_BUDGET = 30.0
# `auto` tries sampling first if exact inference would take more seconds than this.
_CHEAP_SECONDS = 3.0
_PLANNING_SECONDS = 0.01
# A Gibbs block of this many entries takes a few seconds to build. Chains over smaller blocks take
# longer than that on such a network, and their guarantee is weaker.
_ONE_BLOCK = 30_000_000


def infer(
    network: GroundNetwork,
    evidence: Mapping[str, str] | None = None,
    *,
    query: Iterable[str] | None = None,
    soft_evidence: Mapping[str, Likelihoods] | None = None,
    method: str = "auto",
    samples: int | None = None,
    seed: int | None = 0,
    threads: int | None = None,
    tolerance: float = 0.02,
    time_budget: float | None = None,
) -> Posterior:
    """The marginal of each variable in `query` (all of them by default), given the evidence.

    `evidence` maps variables to observed states. `soft_evidence` maps variables to a likelihood
    per state, which multiplies the belief in that state and does not replace it.

    A sampler draws `samples` samples if that is given, and otherwise runs until every marginal is
    within `tolerance`. One `seed` gives one answer, on any number of `threads`; None means 0.
    `time_budget` is in seconds: 30 by default, and unlimited when `samples` is given.

    The answer is within its stated error, or the call raises `ImpossibleEvidenceError`,
    `IntractableError` (exact inference would not fit) or `ConvergenceError`.
    """
    if not isinstance(network, GroundNetwork):
        raise InputError("infer needs a GroundNetwork: see GroundNetwork.from_pgmpy for pgmpy's")
    if time_budget is None:
        time_budget = DEFAULT_TIME_BUDGET if samples is None else math.inf
    _check_settings(method, samples, seed, threads, tolerance, time_budget)
    check_time(_PLANNING_SECONDS)
    seen = read_evidence(network, evidence, soft_evidence)
    variables = _read_query(network, query)
    task = Query(
        seen,
        tuple(variables.values()),
        Deadline(time_budget),
        threads and int(threads),
        samples and int(samples),
        int(seed or 0),
        tolerance,
    )
    try:
        if method == "auto":
            marginals = _solve_by_any_method(network, task, time_budget)
        elif method == "exact":
            marginals = _solve_exactly(network, task, time_budget)
        else:
            marginals = _sample(network, task, method)
    except ZeroProbabilityError:
        conflict = _name_conflict(network, task, evidence or {}, soft_evidence or {})
        raise ImpossibleEvidenceError(conflict) from None
    return Posterior(network, variables, seen.hard, marginals)


def warm_up() -> None:
    """Load every kernel now, compiling it if need be, so that no later query waits for that.

    Once the kernels are loaded, repeated exact queries use them too, and are faster for it.
    """
    from . import exact_kernel, gibbs_kernel, sampler_kernels  # noqa: F401


def _solve_exactly(network: GroundNetwork, query: Query, time_budget: float) -> Marginals:
    try:
        return network.exact.solve(query, time_budget)
    except IntractableError:
        # Impossible evidence is the more useful thing to report, where it can be shown.
        with suppress(ConvergenceError, LimitError):
            if not is_possible(network.graph, query.evidence, query.deadline):
                raise ZeroProbabilityError from None
        raise


def _solve_by_any_method(network: GroundNetwork, query: Query, time_budget: float) -> Marginals:
    try:
        return network.exact.solve(query, min(_CHEAP_SECONDS, time_budget))
    except IntractableError as error:
        exact_seconds, refusals = error.seconds, {"exact": f"exact: {error}"}
    # Slow exact inference comes after `lw`, which gets no longer than it would take, and before
    # `gibbs`, whose guarantee is the weakest.
    remaining = query.deadline.remaining
    if exact_seconds < remaining:
        attempts = {"lw": min(exact_seconds, remaining - exact_seconds), "exact": time_budget}
    else:
        attempts = {"lw": remaining / 2}
    for method, seconds in {**attempts, "gibbs": math.inf}.items():
        deadline = query.deadline.part(seconds)
        try:
            if method == "exact":
                return network.exact.solve(query, seconds)
            return _sample(network, query._replace(deadline=deadline), method)
        except (ConvergenceError, LimitError) as error:
            refusals[method] = f"{method}: {error}"
    raise ConvergenceError("no method can answer this query.\n" + "\n".join(refusals.values()))


def _sample(network: GroundNetwork, query: Query, method: str) -> Marginals:
    # The samplers are imported here because they load numba.
    with query.deadline.paused():
        from .importance_sampler import likelihood_weighting, sample_independently
        from .proposals import InformedProposal
    graph, evidence = network.graph, query.evidence
    if method == "lw":
        return likelihood_weighting(graph, query)
    try:
        core = InformedProposal(graph, query, graph.ancestors(evidence.variables), _ONE_BLOCK)
    except LimitError as error:
        raise LimitError(f"Gibbs sampling needs {error}: try method='lw'") from None
    if core.is_exact:
        # One Gibbs block holds the whole core, so no state of a chain depends on the one before.
        return sample_independently(core.build().script, query, "gibbs")
    with query.deadline.paused():
        from .gibbs import Chains
    return Chains(graph, query, core.factors).run()


def _read_query(network: GroundNetwork, query: Iterable[str] | None) -> Mapping[str, int]:
    if query is None:
        return network.variables
    if isinstance(query, str) or not hasattr(query, "__iter__"):
        raise InputError(f"query must be a list of variable names, such as [{query!r}]")
    return {name: network.variable(name) for name in query}


def _check_settings(
    method: str,
    samples: int | None,
    seed: int | None,
    threads: int | None,
    tolerance: float,
    time_budget: float,
) -> None:
    if not isinstance(method, str) or method not in METHODS:
        raise InputError(f"unknown method {method!r}: use {', '.join(METHODS)}")
    for name, count, least in (("samples", samples, 1), ("seed", seed, 0), ("threads", threads, 1)):
        if count is not None and not (isinstance(count, (int, Integral)) and count >= least):
            raise InputError(f"{name} must be a whole number from {least}, not {count!r}")
    for name, amount in (("tolerance", tolerance), ("time_budget", time_budget)):
        if not (isinstance(amount, (float, Real)) and (0 < amount < 1e300 or amount == math.inf)):
            raise InputError(f"{name} must be a number above 0, not {amount!r}")
    if samples is not None:
        check_limit("samples", samples, MAX_SAMPLES)


def _name_conflict(
    network: GroundNetwork, query: Query, hard: Mapping[str, str], soft: Mapping[str, Likelihoods]
) -> dict[str, str | tuple[float, ...]]:
    deadline = Deadline(min(query.deadline.remaining, DEFAULT_TIME_BUDGET))
    at_fault = set(minimal_conflict(network.graph, query.evidence, deadline))
    observations: dict[str, str | tuple[float, ...]] = {
        name: tuple(read_likelihoods(network[name], given).tolist()) for name, given in soft.items()
    }
    observations.update(hard)
    return {name: seen for name, seen in observations.items() if network.variable(name) in at_fault}
