"""Ground discrete Bayesian networks, and exact and sampled inference on them."""

from .cpfs import CPF, And, Deterministic, NoisyOr, Or, SparseTable, Table
from .engine import infer, warm_up
from .errors import (
    ConvergenceError,
    CycleError,
    ImpossibleEvidenceError,
    IntractableError,
    NetworkError,
    UnknownStateError,
    UnknownVariableError,
)
from .network import GroundNetwork
from .node import BOOLEAN, Node
from .posterior import Posterior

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
