"""Bayesian Logic Networks: the model, its grammar and its grounding, with no vocabulary."""

from .declarations import Function
from .errors import (
    CyclicGroundingError,
    EvidenceError,
    ModelError,
    NoFragmentError,
    ParseError,
    UndeclaredError,
    UnsatisfiableError,
    WrongTypeError,
)
from .formulas import (
    And,
    Atom,
    Equal,
    Exists,
    ForAll,
    Formula,
    Iff,
    Implies,
    Literal,
    Not,
    Or,
    Query,
    atoms_of,
    leaves_of,
    map_atoms,
    map_leaves,
)
from .grounder import ground
from .grounding import Estimate, Grounding, GroundingResult
from .learner import Learnt, learn
from .model import Model
from .parser import parse_database, parse_formula, parse_formulas, parse_literals, parse_query
from .queries import ask
from .statements import Constraint, Database, Definition, Fragment
from .worlds import World

__all__ = [
    "And",
    "Atom",
    "Constraint",
    "CyclicGroundingError",
    "Database",
    "Definition",
    "Equal",
    "Estimate",
    "EvidenceError",
    "Exists",
    "ForAll",
    "Formula",
    "Fragment",
    "Function",
    "Grounding",
    "GroundingResult",
    "Iff",
    "Implies",
    "Learnt",
    "Literal",
    "Model",
    "ModelError",
    "NoFragmentError",
    "Not",
    "Or",
    "ParseError",
    "Query",
    "UndeclaredError",
    "UnsatisfiableError",
    "World",
    "WrongTypeError",
    "ask",
    "atoms_of",
    "ground",
    "learn",
    "leaves_of",
    "map_atoms",
    "map_leaves",
    "parse_database",
    "parse_formula",
    "parse_formulas",
    "parse_literals",
    "parse_query",
]
