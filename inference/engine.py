"""The one entry point to inference."""

from collections.abc import Iterable, Mapping

from ..common.errors import InputError
from .errors import ImpossibleEvidenceError
from .evidence import Likelihoods, read_evidence
from .exact import exact_marginals
from .network import GroundNetwork
from .posterior import Posterior


def infer(
    network: GroundNetwork,
    evidence: Mapping[str, str] | None = None,
    *,
    query: Iterable[str] | None = None,
    soft_evidence: Mapping[str, Likelihoods] | None = None,
    method: str = "auto",
    samples: int | None = None,
    seed: int = 0,
    threads: int | None = None,
    tolerance: float = 0.02,
    time_budget: float = 30.0,
) -> Posterior:
    """The marginal of each variable in `query`, given the evidence."""
    if method not in ("auto", "exact"):
        raise InputError(f"unknown method {method!r}: use auto or exact")
    seen = read_evidence(network, evidence, soft_evidence)
    variables = {name: network.variable(name) for name in (network if query is None else query)}
    marginals = exact_marginals(network.graph, seen, list(variables.values()))
    if marginals is None:
        conflict = set(seen.variables)
        for variable in seen.variables:
            if exact_marginals(network.graph, seen.only(conflict - {variable}), []) is None:
                conflict.remove(variable)
        observed = (evidence or {}).items()
        raise ImpossibleEvidenceError(
            {name: state for name, state in observed if network.variable(name) in conflict}
        )
    return Posterior(network, variables, seen.hard, marginals)
