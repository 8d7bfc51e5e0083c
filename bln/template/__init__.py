"""Bayesian Logic Networks: the model, its grammar and its grounding. It knows no words."""

from .asking import ask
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
    map_atoms,
)
from .grounder import ground
from .grounding import Answer, Estimate, Grounding
from .model import Model
from .parsing import parse_facts, parse_formula, parse_formulas, parse_literals, parse_query
from .statements import Constraint, Definition, Fragment

__all__ = [
    "And",
    "Answer",
    "Atom",
    "Constraint",
    "CyclicGroundingError",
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
    "Iff",
    "Implies",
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
    "WrongTypeError",
    "ask",
    "atoms_of",
    "ground",
    "map_atoms",
    "parse_facts",
    "parse_formula",
    "parse_formulas",
    "parse_literals",
    "parse_query",
]
