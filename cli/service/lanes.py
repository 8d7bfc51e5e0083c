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
from ...common.limits import MAX_REQUEST_SECONDS

_INSTANT_SECONDS, _QUICK_SECONDS = 0.008, 0.2


class Lane(IntEnum):
    INSTANT = 0
    """On the event loop itself, since a trip to a thread costs more than most queries do."""
    QUICK = 1
    SLOW = 2


class Lanes:
    def __init__(self) -> None:
        # Threads take turns in the interpreter, so each busy one delays all the others.
        self._quick = ThreadPoolExecutor(2, "quick")
        self._slow = ThreadPoolExecutor(2, "slow")
        self._updates = ThreadPoolExecutor(1, "update")

    async def ask(self, question: Callable[[], Any], first: Lane) -> Any:
        run = asyncio.get_running_loop().run_in_executor
        if first == Lane.INSTANT:
            with suppress(OutOfTimeError):
                return within(_INSTANT_SECONDS, question)
        if first <= Lane.QUICK:
            with suppress(OutOfTimeError):
                return await run(self._quick, within, _QUICK_SECONDS, question)
        with suppress(OutOfTimeError):
            return await run(self._slow, within, MAX_REQUEST_SECONDS, question)
        raise LimitError(
            f"this request needs more than {MAX_REQUEST_SECONDS} seconds of work, which is the "
            "limit: ask about fewer things at once, or use the command line"
        )

    async def update(self, change: Callable[[], Any]) -> Any:
        """Changes run one at a time and to their end. The limits on a body bound their cost."""
        return await asyncio.get_running_loop().run_in_executor(self._updates, change)
