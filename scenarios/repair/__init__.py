"""Mend a PDDL plan when something that it needs is missing."""

from .repairing import repair
from .results import FILE_NAMES, Assumption, NoPlanError, NothingSuitableError, PddlError, Repair

__all__ = [
    "FILE_NAMES",
    "Assumption",
    "NoPlanError",
    "NothingSuitableError",
    "PddlError",
    "Repair",
    "repair",
]
