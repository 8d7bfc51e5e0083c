"""Where work runs, so that small questions never queue behind large ones.

A question's cost cannot be told from its text, so it starts with a short allowance of processor
time. If that runs out, it starts again in a slower lane, and finds its earlier steps in the caches.
"""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from enum import IntEnum
from typing import Any

from ...common.allowance import OutOfTimeError, within
from ...common.errors import LimitError
from ...common.limits import MAX_REQUEST_WORK


class Lane(IntEnum):
    INSTANT = 0
    """On the event loop itself, since a trip to a thread costs more than most queries do."""
    QUICK = 1
    STEADY = 2
    SLOW = 3


_SECONDS = {Lane.INSTANT: 0.008, Lane.QUICK: 0.03, Lane.STEADY: 0.4, Lane.SLOW: MAX_REQUEST_WORK}


class Lanes:
    """One thread each: threads take turns in the interpreter, so every busy one delays the rest."""

    def __init__(self) -> None:
        self._threads = {lane: ThreadPoolExecutor(1, lane.name) for lane in Lane if lane}
        self._updates = ThreadPoolExecutor(1, "update")

    async def ask(self, question: Callable[[], Any], first: Lane) -> Any:
        for lane in list(Lane)[first:]:
            with suppress(OutOfTimeError):
                if lane == Lane.INSTANT:
                    return within(_SECONDS[lane], question)
                work = self._threads[lane].submit(within, _SECONDS[lane], question)
                return await asyncio.wrap_future(work)
        raise LimitError(
            f"this request needs more than {MAX_REQUEST_WORK} seconds of work, which is the "
            "limit: ask about fewer things at once, or use the command line"
        )

    async def update(self, change: Callable[[], Any]) -> Any:
        """Changes run one at a time and to their end. The limits on a body bound their cost."""
        return await asyncio.wrap_future(self._updates.submit(change))
