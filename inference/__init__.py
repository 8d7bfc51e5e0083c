"""Ground discrete Bayesian networks, and exact and sampled inference on them."""

from .cpfs import CPF, And, Deterministic, NoisyOr, Or, SparseTable, Table
from .engine import infer
from .errors import (
    ConvergenceError,
    CycleError,
    ImpossibleEvidenceError,
    IntractableError,
    NetworkError,
    UnknownStateError,
    UnknownVariableError,
)
from .network import BOOLEAN, GroundNetwork, Node
from .posterior import Posterior
from .runtime import warm_up

__all__ = [
    "BOOLEAN",
    "CPF",
    "And",
    "ConvergenceError",
    "CycleError",
    "Deterministic",
    "GroundNetwork",
    "ImpossibleEvidenceError",
    "IntractableError",
    "NetworkError",
    "Node",
    "NoisyOr",
    "Or",
    "Posterior",
    "SparseTable",
    "Table",
    "UnknownStateError",
    "UnknownVariableError",
    "infer",
    "warm_up",
]
