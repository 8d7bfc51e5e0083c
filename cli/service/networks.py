"""Which network answers a request."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from starlette.exceptions import HTTPException

from ...bln import Network, build
from ...common.memo import Memo
from ...knowledge import Pack
from ..options import Source
from .bodies import Query, Question, Seeds
from .lanes import Lane, Lanes
from .replies import AsciiResponse, encoded
from .served import ServedFile
from .warm_up import warm_up

_TRIALS_KEPT = 16
_ANSWER_BYTES, _LONGEST_KEPT = 8_000_000, 20_000


class Networks:
    """The served file, if there is one, and the trial networks that requests describe.

    A trial network is built from a request's seeds and kept in memory only.
    """

    def __init__(self, source: Source) -> None:
        self.lanes = Lanes()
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

    def warm_up(self) -> None:
        warm_up(self.file.current() if self.file else self._build(("object",), self.environment))

    async def ask(
        self,
        body: Question,
        question: Callable[[Network], Any],
        impromptu: Callable[..., Network] | None = None,
    ) -> Any:
        """Ask the body's own network, or the served one, or else an `impromptu` one."""
        lane, network = max(body.lane, Lane.QUICK), self._source(body.network, impromptu)
        return await self.lanes.ask(lambda: question(network()), lane)

    async def ask_once(
        self, body: Query, question: Callable[[Network], Any], impromptu: Callable[..., Network]
    ) -> Any:
        """Like `ask`, but robots repeat queries, so answers are kept until the network changes."""
        network = self.file.at_hand() if self.file and body.network is None else None
        if network is None:
            return await self.ask(body, question, impromptu)
        if network is not self._answered_by:
            self._answered_by, self._answers = network, Memo(_ANSWER_BYTES)
        answers, key = self._answers, (body.query, body.method, body.samples, body.seed)
        if (answer := answers.get(key)) is None:
            answer = encoded(await self.lanes.ask(lambda: question(network), body.lane))
            if len(answer) <= _LONGEST_KEPT:
                answers.keep(key, answer, len(answer) + len(body.query))
        return AsciiResponse(answer)

    async def update(
        self,
        change: Callable[[Network], Network],
        reply: Callable[[Network], Any] = Network.summary,
    ) -> Any:
        """Change the served file, and reply about the changed network."""
        file = self._served()
        return await self.lanes.update(lambda: reply(file.update(change)))

    def environment_of(self, seeds: Seeds) -> str | None:
        return self.environment if seeds.environment is None else seeds.environment

    def _source(
        self, seeds: Seeds | None, impromptu: Callable[..., Network] | None
    ) -> Callable[[], Network]:
        if seeds is not None:
            return lambda: self._trial(tuple(seeds.words), self.environment_of(seeds))
        if self.file is None and impromptu is not None:
            return lambda: impromptu(
                environment=self.environment, pack=self.pack, profile=self.profile
            )
        return self._served().current

    def _served(self) -> ServedFile:
        if self.file is None:
            raise HTTPException(409, "no saved network is served: start the service with -n FILE")
        return self.file

    def _build(self, words: tuple[str, ...], environment: str | None) -> Network:
        return build(words, environment, pack=self.pack, profile=self.profile)
