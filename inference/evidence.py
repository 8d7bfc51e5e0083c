"""Observations, checked and converted to variable and state indices."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from ..common.errors import InputError
from .cpfs import Floats
from .network import GroundNetwork
from .node import Node
from .query import Evidence

Likelihoods = Mapping[str, float] | ArrayLike


def read_evidence(
    network: GroundNetwork,
    observed: Mapping[str, str] | None,
    soft: Mapping[str, Likelihoods] | None,
) -> Evidence:
    evidence = Evidence({}, {})
    if observed is not None:
        for name, state in _mapping(observed, "evidence").items():
            evidence.hard[network.variable(name)] = network[name].state_index(state)
    if soft is not None:
        for name, given in _mapping(soft, "soft_evidence").items():
            row = read_likelihoods(network[name], given)
            if name in (observed or ()):
                raise InputError(f"{name} has both hard and soft evidence: give one of them")
            evidence.soft[network.variable(name)] = row / (row.max() or 1.0)
    return evidence


def read_likelihoods(node: Node, given: Likelihoods) -> Floats:
    """One likelihood per state, from a sequence in state order or a mapping by state."""
    expected = (
        f"soft evidence on {node.name} needs a finite likelihood of 0 or more "
        f"for each of its {len(node.states)} states"
    )
    try:
        if isinstance(given, Mapping):
            for state in given.keys() - set(node.states):
                node.state_index(state)
            given = [given[state] for state in node.states]
        row = np.array(given, dtype=np.float64)
    except (KeyError, TypeError, ValueError):
        raise InputError(expected) from None
    if row.shape != (len(node.states),) or not (row.min() >= 0 and row.max() < np.inf):
        raise InputError(expected)
    return row


def _mapping(given: Mapping, argument: str) -> Mapping:
    if not isinstance(given, (dict, Mapping)):
        raise InputError(f"{argument} must be a mapping whose keys are variable names")
    return given
