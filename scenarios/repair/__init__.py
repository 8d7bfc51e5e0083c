"""Mend a PDDL plan when something that it needs is missing, or not fit for its job."""

from .api import repair
from .results import (
    FILE_NAMES,
    Assumption,
    NoPlanError,
    NothingSuitableError,
    PddlError,
    PlannerError,
    Repair,
)

__all__ = [
    "FILE_NAMES",
    "Assumption",
    "NoPlanError",
    "NothingSuitableError",
    "PddlError",
    "PlannerError",
    "Repair",
    "repair",
]
