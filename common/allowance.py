"""A bound on the processor time of a piece of work, which its costly steps check as they start.

Python cannot stop a thread from outside, so the work has to stop itself.
"""

import time
from collections.abc import Callable
from contextvars import ContextVar
from typing import TypeVar

from .errors import SituatedError

Outcome = TypeVar("Outcome")

_END: ContextVar[float | None] = ContextVar("end", default=None)


class OutOfTimeError(SituatedError):
    """Work that would not end within its allowance."""


def within(seconds: float, work: Callable[[], Outcome]) -> Outcome:
    """Run `work`, which may be stopped at any `check_time`, so it must change nothing."""
    token = _END.set(time.thread_time() + seconds)
    try:
        return work()
    finally:
        _END.reset(token)


def check_time(next_step_seconds: float = 0.0) -> None:
    """Stop the work if its next step would end too late. Outside `within`, this does nothing."""
    if (end := _END.get()) is not None and time.thread_time() + next_step_seconds > end:
        raise OutOfTimeError("the work takes longer than is allowed")
