"""Adding observations to a history, and telling those that a track only repeats."""

from collections.abc import Iterable, Sequence

from ...knowledge import AT_LOCATION, places_implied
from ..model.history import MOST_RECENT, History, Period
from ..model.sightings import TRACK_GAP, Record, Sighting, Total
from ..structure.situation import Situation

_MOST_UNARCHIVED = 50_000


class Recorder:
    """For one call. The history that it starts from is left as it is."""

    def __init__(self, situation: Situation, history: History) -> None:
        self._experience = situation.experience
        self._catalogue = situation.knowledge.pack.catalogue
        self._first_id = history.last_id + 1
        self._start_from(history)
        self.totals: dict[Sighting, Total] = {}

    def add(self, sightings: Iterable[Sighting], track: str | None, time: float) -> None:
        """Record one observation."""
        observation = self._last_id + 1
        for sighting in sightings:
            self._last_id += 1
            record = self.weighed(Record(self._last_id, observation, sighting, track, time, 1))
            self._recent.append(record)
            self.totals[sighting] = Total.of(record).plus(self.totals.get(sighting))
        if len(self._recent) >= _MOST_UNARCHIVED:
            self._start_from(self.history())

    def history(self) -> History:
        history = History(self._archive, self._last_id, tuple(self._recent), self._periods)
        return history.archived() if len(self._recent) >= MOST_RECENT else history

    def weighed(self, record: Record) -> Record:
        """The record, with no weight if it is a repeat. Later ones are compared with it."""
        if (track := record.track) is None:
            return record
        now, subject = int(record.time // TRACK_GAP), _subject(record)
        periods = self._periods_around(track, now)
        near = [r for period in periods for r in period.get(subject, ())]
        migrated = [r for period in periods for r in period.get(None, ())]
        if subject and (self._repeats(record, near) or self._repeats_migrated(record, migrated)):
            record = record._replace(weight=0)
        kept = _deciding([*periods[1].get(subject, ()), record])
        self._periods[track, now] = {**periods[1], subject: kept}
        return record

    def _start_from(self, history: History) -> None:
        self._archive, self._last_id = history.archive, history.last_id
        self._recent, self._periods = list(history.recent), dict(history.periods)

    def _periods_around(self, track: str, now: int) -> list[Period]:
        """The period before, this one and the next, which hold all that is within the gap."""
        keys = [(track, now + step) for step in (-1, 0, 1)]
        if missing := [key for key in keys if key not in self._periods]:
            span = missing[0][1] * TRACK_GAP, (missing[-1][1] + 1) * TRACK_GAP
            found: dict[tuple[str, int], dict] = {key: {} for key in missing}
            for record in self._archive.records("track = ? AND time BETWEEN ? AND ?", track, *span):
                if (period := found.get((track, int(record.time // TRACK_GAP)))) is not None:
                    period.setdefault(_subject(record), []).append(record)
            for key, period in found.items():
                self._periods[key] = {subject: _deciding(all) for subject, all in period.items()}
        return [self._periods[key] for key in keys]

    def _repeats(self, record: Record, near: Sequence[Record]) -> bool:
        same = [r for r in near if r.sighting == record.sighting]
        if not any(abs(r.time - record.time) <= TRACK_GAP for r in same):
            return False
        last = max(same, key=_order)
        # It is new after all if something else was seen in between. What an earlier call told
        # with one time has no order, so that a list can be sent again.
        after = last.observation if last.id >= self._first_id else float("inf")
        return not any(
            r.weight
            and (last.time, after) < (r.time, r.observation) < (record.time, record.observation)
            and self._rules_out(r.sighting, record.sighting)
            for r in near
        )

    def _repeats_migrated(self, record: Record, migrated: Sequence[Record]) -> bool:
        """A version 1 file knew no track's named object, and not always its kind."""
        described, _, attribute, value = record.sighting
        return any(
            r.sighting[2:] == (attribute, value)
            and abs(r.time - record.time) <= TRACK_GAP
            and described is not None
            and any(
                kind.thing == described.thing or kind.thing.name == described.thing.name
                for kind in ([known] if known else self._experience.tallies.get(attribute, ()))
            )
            for r in migrated
            for known in [r.sighting.described]
        )

    def _rules_out(self, one: Sighting, other: Sighting) -> bool:
        """Whether one sighting contradicts another: its opposite, or a place apart from its own."""
        if one.attribute == other.attribute:
            return one.value != other.value
        if not all(seen.value and seen.attribute.relation == AT_LOCATION for seen in (one, other)):
            return False
        here, there = one.attribute.concept, other.attribute.concept
        return here not in self._around(there) and there not in self._around(here)

    def _around(self, place: str) -> set[str]:
        around = {place, *self._experience.enclosing(place)}
        listed = around & self._catalogue.places.keys()
        return around.union(*(places_implied(word, self._catalogue) for word in listed))


def _subject(record: Record) -> tuple | None:
    return record.sighting[:2] if record.observation else None


def _order(record: Record) -> tuple[float, int]:
    return record.time, record.id


def _deciding(records: Sequence[Record]) -> tuple[Record, ...]:
    """Of one period's records of each sighting, only the first, last and last counted matter."""
    if len(records) <= 3:
        return tuple(records)
    kept: dict[tuple[Sighting, int | None], Record] = {}
    for record in sorted(records, key=_order):
        kept.setdefault((record.sighting, None), record)
        kept[record.sighting, record.weight] = record
    return tuple({record.id: record for record in kept.values()}.values())
