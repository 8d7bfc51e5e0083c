"""Which network answers a request, and on which threads."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from typing import Any

from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse

from ...bln import Network, Observation, build
from ...knowledge import Pack
from ..options import Source
from .bodies import Seeds
from .served import ServedFile

_TRIALS_KEPT = 16


class Networks:
    """The served file, if there is one, and the trial networks that requests describe.

    A trial network is built from a request's seeds and kept in memory only. Work runs in three
    lanes, so a queue of builds, or of observations waiting for the file, holds up no query.
    """

    def __init__(self, source: Source) -> None:
        self._questions = ThreadPoolExecutor(8, "question")
        self._builds = ThreadPoolExecutor(2, "build")
        self._observations = ThreadPoolExecutor(1, "observation")
        self._trial = lru_cache(_TRIALS_KEPT)(self._build)
        self.pack = Pack.open(source.pack)
        self.environment, self.profile = source.environment, source.profile or "default"
        self.file = None
        if source.path is not None:
            situation = source.network(build).situation
            self.profile = situation.profile
            if situation.available is not None:
                self.pack = situation.available.pack
            self.file = ServedFile(source.path, source.pack)

    async def ask(
        self,
        seeds: Seeds | None,
        question: Callable[[Network], Any],
        impromptu: Callable[..., Network] | None = None,
    ) -> JSONResponse:
        """Put a question to the seeds' network, or the served one, or else an `impromptu` one."""
        if seeds is not None:
            key = tuple(seeds.words), self.environment_of(seeds)
            return await self.in_build_lane(lambda: question(self._trial(*key)))
        if self.file is None and impromptu is not None:
            knowledge = {
                "environment": self.environment,
                "pack": self.pack,
                "profile": self.profile,
            }
            return await self.in_build_lane(lambda: question(impromptu(**knowledge)))
        file = self._served()
        return await _respond(self._questions, lambda: question(file.current()))

    async def in_build_lane(self, work: Callable[[], Any]) -> JSONResponse:
        return await _respond(self._builds, work)

    async def observe(self, observations: Sequence[Observation]) -> JSONResponse:
        file = self._served()
        return await _respond(self._observations, lambda: file.observe(observations).summary())

    def environment_of(self, seeds: Seeds) -> str | None:
        return self.environment if seeds.environment is None else seeds.environment

    def _served(self) -> ServedFile:
        if self.file is None:
            raise HTTPException(409, "no saved network is served: start the service with -n FILE")
        return self.file

    def _build(self, words: tuple[str, ...], environment: str | None) -> Network:
        return build(words, environment, pack=self.pack, profile=self.profile)


async def _respond(lane: ThreadPoolExecutor, work: Callable[[], Any]) -> JSONResponse:
    return JSONResponse(await asyncio.get_running_loop().run_in_executor(lane, work))
