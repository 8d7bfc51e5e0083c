"""The errors of inference."""

import math
from collections.abc import Mapping

from ..common.errors import InputError, LimitError, SituatedError


class NetworkError(InputError):
    """Nodes or CPFs that do not make a Bayesian network."""


class CycleError(NetworkError):
    """Nodes that are their own ancestors."""


class UnknownVariableError(InputError, KeyError):
    """A parent, observation or query that names no node of the network."""

    __str__ = InputError.__str__  # A KeyError would put the message in quotes.


class UnknownStateError(InputError):
    """A state that its variable does not have."""


class IntractableError(LimitError):
    """Exact inference would need more memory or time than it may use.

    `seconds` is the estimated time if time is all that it lacks, and otherwise infinite.
    """

    def __init__(self, message: str, seconds: float = math.inf) -> None:
        super().__init__(message)
        self.seconds = seconds


class ConvergenceError(SituatedError):
    """A sampler did not reach the required accuracy."""


class ImpossibleEvidenceError(SituatedError):
    """Observations of probability zero.

    `conflict` maps each variable at fault to its observed state, or to its likelihoods if the
    evidence was soft. Without any one of them the others are possible.
    """

    def __init__(self, conflict: Mapping[str, str | tuple[float, ...]]) -> None:
        super().__init__(conflict)
        self.conflict = dict(conflict)

    def __str__(self) -> str:
        named = " and ".join(f"{name}={seen}" for name, seen in self.conflict.items())
        if len(self.conflict) == 1:
            return f"impossible evidence: {named} has probability zero; withdraw it"
        return f"impossible evidence: {named} cannot hold together; withdraw one of them"
