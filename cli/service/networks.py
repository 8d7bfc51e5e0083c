"""Which network answers a request, and on which threads."""

import asyncio
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from typing import Any

from starlette.exceptions import HTTPException
from starlette.responses import Response

from ...bln import Network, build
from ...common.memo import Memo
from ...knowledge import Pack
from ..options import Source
from .bodies import Seeds
from .replies import AsciiResponse
from .served import ServedFile

_TRIALS_KEPT = 16
_ANSWER_BYTES, _LONGEST_KEPT = 8_000_000, 20_000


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
        self._answered_by: Network | None = None
        self._answers = Memo(_ANSWER_BYTES)
        self.pack = Pack.open(source.pack)
        self.environment, self.profile = source.environment, source.profile or "default"
        self.file = None
        if source.path is not None:
            knowledge = source.network(build).situation.knowledge
            self.profile, self.pack = knowledge.profile.name, knowledge.pack
            self.file = ServedFile(source.path, source.pack)

    async def ask(
        self,
        seeds: Seeds | None,
        question: Callable[[Network], Any],
        impromptu: Callable[..., Network] | None = None,
    ) -> Response:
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

    async def ask_once(
        self, key: Hashable, question: Callable[[Network], Any], impromptu: Callable[..., Network]
    ) -> Response:
        """Like `ask` without seeds, and the answer is kept until the served network changes.

        Robots ask the same things over and over, and a trip to a thread costs more than the answer.
        """
        network = None if self.file is None else self.file.at_hand()
        if network is None:
            return await self.ask(None, question, impromptu)
        if network is not self._answered_by:
            self._answered_by, self._answers = network, Memo(_ANSWER_BYTES)
        answers = self._answers
        if key in answers:
            return Response(answers[key], media_type=AsciiResponse.media_type)
        response = await _respond(self._questions, lambda: question(network))
        if len(response.body) <= _LONGEST_KEPT:
            answers.keep(key, response.body, len(response.body) + len(str(key)))
        return response

    async def in_build_lane(self, work: Callable[[], Any]) -> Response:
        return await _respond(self._builds, work)

    async def update(
        self,
        change: Callable[[Network], Network],
        reply: Callable[[Network], Any] = Network.summary,
    ) -> Response:
        """Change the served file, and reply about the changed network."""
        file = self._served()
        return await _respond(self._observations, lambda: reply(file.update(change)))

    def environment_of(self, seeds: Seeds) -> str | None:
        return self.environment if seeds.environment is None else seeds.environment

    def _served(self) -> ServedFile:
        if self.file is None:
            raise HTTPException(409, "no saved network is served: start the service with -n FILE")
        return self.file

    def _build(self, words: tuple[str, ...], environment: str | None) -> Network:
        return build(words, environment, pack=self.pack, profile=self.profile)


async def _respond(lane: ThreadPoolExecutor, work: Callable[[], Any]) -> Response:
    return AsciiResponse(await asyncio.get_running_loop().run_in_executor(lane, work))
