"""Everything that one network answers from."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from ...common.errors import SituatedError
from .experience import Experience
from .knowing import Knowledge
from .tables import Tables


class MissingPackError(SituatedError):
    """A word outside a network whose pack is not at hand."""


class Memo(dict[Any, Any]):
    """A cache of pure results. Threads may race to fill it, since they compute the same value."""

    def __init__(self, capacity: int = 200_000) -> None:
        self._capacity = capacity

    def keep(self, key: Any, value: Any) -> Any:
        if len(self) >= self._capacity:
            self.clear()
        self[key] = value
        return value


@dataclass(frozen=True, eq=False)
class Situation:
    """`memo` holds what depends on the tables and the pack alone, so observing keeps it."""

    tables: Tables
    environment: str | None
    profile: str
    pack_record: dict[str, str]
    available: Knowledge | None
    experience: Experience = field(default_factory=Experience)
    memo: Memo = field(default_factory=Memo)

    @cached_property
    def findings(self) -> dict[Any, Any]:
        """A cache of what depends on the observations too, so it starts empty after each."""
        return {}

    @cached_property
    def without_rules(self) -> "Situation":
        return replace(self, experience=replace(self.experience, rules=()))

    def knowledge(self, needed_for: str) -> Knowledge:
        if self.available is None:
            record = self.pack_record
            raise MissingPackError(
                f"'{needed_for}' is not in this network, and the pack that it was built from "
                f"({record['name']} {record['fingerprint']}) is not at hand: give it with --pack, "
                "or take the network to another with 'situated data move'"
            )
        return self.available
