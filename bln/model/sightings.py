"""What a robot has seen: each fact as it was told, and the totals of those."""

from typing import NamedTuple

from ...knowledge import Described
from .facts import Attribute

TRACK_GAP = 300
"""Trackers restart and reuse their ids: after this many seconds unreported, a fact is new again."""


class Sighting(NamedTuple):
    """One fact about one object. `own` is the case-folded id of a named object.

    `described` is None for a track of a version 1 file whose kind cannot be told.
    """

    described: Described | None
    own: str | None
    attribute: Attribute
    value: bool


class Record(NamedTuple):
    """One sighting as it was told. Ids rise in the order of telling.

    `observation` is the first id of those told together, and 0 for what a version 1 file counted.
    `time` is in seconds since 1970. `weight` is how often it counts: 0 for a repeat.
    """

    id: int
    observation: int
    sighting: Sighting
    track: str | None
    time: float
    weight: int


class Total(NamedTuple):
    """The weight of some records of one sighting, and the time and the id of the latest."""

    sighting: Sighting
    weight: int
    latest: tuple[float, int]

    @staticmethod
    def of(record: Record) -> "Total":
        return Total(record.sighting, record.weight, (record.time, record.id))

    def plus(self, other: "Total | None") -> "Total":
        if other is None:
            return self
        return Total(self.sighting, self.weight + other.weight, max(self.latest, other.latest))
