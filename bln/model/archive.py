"""A network's older records, in an SQLite database in memory that never changes."""

import sqlite3
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from ...common.errors import FileError
from .sightings import TRACK_GAP, Record, Sighting, Total

SCHEMA = (
    "CREATE TABLE records (id INTEGER PRIMARY KEY, observation INTEGER NOT NULL, "
    "sighting INTEGER NOT NULL, track TEXT, time REAL NOT NULL, weight INTEGER NOT NULL)",
    "CREATE INDEX tracks ON records (track, time) WHERE track IS NOT NULL",
    "CREATE TABLE thinned (id INTEGER PRIMARY KEY)",
)

LATEST_KEPT = 10_000
"""Every repeat among this many latest records is kept, so that they can be taken back in turn."""

_THINNING_STEP = 1_000
# Of a track's reports of one sighting in one period, the first and the last are all that is needed
# to tell a repeat, whenever it arrives, and to say when an object was last seen.
_THIN = """
    DELETE FROM records WHERE id IN (
        SELECT id FROM (
            SELECT id, weight, lag(id) OVER reports AS earlier, lead(id) OVER reports AS later
            FROM (
                SELECT DISTINCT track, CAST(time / :gap AS INTEGER) AS period FROM records
                WHERE id > :start AND id <= :end AND NOT weight
            ) CROSS JOIN records USING (track)
            WHERE time >= period * :gap AND time < (period + 1) * :gap
            AND id <= :end AND observation
            WINDOW reports AS (PARTITION BY track, period, sighting ORDER BY time, id)
        ) WHERE NOT weight AND earlier AND later
    )
"""
_TOTALS = """
    SELECT sighting, total, time, max(id) FROM records
    JOIN (SELECT sighting, sum(weight) AS total, max(time) AS time FROM records GROUP BY sighting)
    USING (sighting, time) GROUP BY sighting
"""


class Totals:
    """Each distinct sighting with its total, under the number that stands for it in the table."""

    def __init__(self, by_number: Mapping[int, Total]) -> None:
        self.by_number = dict(by_number)
        self._number_of = {total.sighting: number for number, total in by_number.items()}
        self._last_number = max(by_number, default=0)

    def insert(self, database: sqlite3.Connection, records: Iterable[Record]) -> set[int]:
        """Add records to the table and to these totals. Returns the numbers that changed."""
        rows = []
        for record in records:
            number = self._number_of.setdefault(record.sighting, self._last_number + 1)
            self._last_number = max(self._last_number, number)
            self.by_number[number] = Total.of(record).plus(self.by_number.get(number))
            rows.append((*record[:2], number, *record[3:]))
        database.executemany("INSERT INTO records VALUES (?, ?, ?, ?, ?, ?)", rows)
        if rows:
            _thin(database, rows[0][0] - 1, rows[-1][0])
        return {row[2] for row in rows}


def _thin(database: sqlite3.Connection, last_id_before: int, last_id: int) -> None:
    """Drop the needless repeats among the records that are no longer the latest."""
    start, end = (id - id % _THINNING_STEP - LATEST_KEPT for id in (last_id_before, last_id))
    span = {"start": start, "end": end, "gap": TRACK_GAP}
    if start < end and database.execute(_THIN, span).rowcount:
        database.execute("DELETE FROM thinned")
        database.execute("INSERT INTO thinned VALUES (?)", [end])


class _Database:
    """A connection that threads take in turn, and that closes when the last archive drops it."""

    def __init__(self) -> None:
        self.connection = sqlite3.connect(":memory:", check_same_thread=False)
        self.lock = threading.Lock()

    def __del__(self) -> None:
        self.connection.close()


class Archive:
    """A private copy, so later changes to the network's file do not affect it."""

    def __init__(self, database: _Database | None, totals: Mapping[int, Total]) -> None:
        self._database = database
        self.totals = totals

    @staticmethod
    def copied_from(source: sqlite3.Connection, totals: Mapping[int, Total]) -> "Archive":
        source.backup((database := _Database()).connection)
        return Archive(database, totals)

    def copy_to(self, target: sqlite3.Connection) -> None:
        """Fill an empty database."""
        if self._database is None:
            target.executescript(";".join(SCHEMA))
            return
        with self._database.lock:
            self._database.connection.backup(target)

    def rows(self, query: str, *arguments: Any) -> list[Any]:
        if self._database is None:
            return []
        with self._database.lock, _reporting_damage():
            return self._database.connection.execute(query, arguments).fetchall()

    def records(self, condition: str, *arguments: Any) -> list[Record]:
        """Those that meet an SQL condition, in the order of telling."""
        if not (rows := self.rows(f"SELECT * FROM records WHERE {condition}", *arguments)):
            return []
        with _reporting_damage():
            return [
                Record(id, int(observation), self.totals[at].sighting, track, +time, int(weight))
                for id, observation, at, track, time, weight in sorted(rows)
            ]

    def last_thinned_id(self) -> int:
        """Up to this id, repeats have been dropped."""
        return max((id for (id,) in self.rows("SELECT id FROM thinned")), default=0)

    def with_records(self, records: Iterable[Record]) -> "Archive":
        database, totals = _Database(), Totals(self.totals)
        with _reporting_damage(), database.connection as connection:
            self.copy_to(connection)
            totals.insert(connection, records)
        return Archive(database, totals.by_number)

    def without(self, condition: str, *arguments: Any, repeats: Sequence[int] = ()) -> "Archive":
        """Less the records that meet an SQL condition, and with no weight on some others' ids."""
        database = _Database()
        with _reporting_damage(), database.connection as connection:
            self.copy_to(connection)
            connection.execute(f"DELETE FROM records WHERE {condition}", arguments)
            connection.executemany("UPDATE records SET weight = 0 WHERE id = ?", zip(repeats))
            totals = {
                number: Total(self.totals[number].sighting, weight, (time, id))
                for number, weight, time, id in connection.execute(_TOTALS)
            }
            connection.commit()
            connection.execute("VACUUM")  # Otherwise forgotten records stay readable in the file.
        return Archive(database, totals)

    def with_sightings(self, changed: Callable[[Sighting], Sighting]) -> "Archive":
        totals = {n: t._replace(sighting=changed(t.sighting)) for n, t in self.totals.items()}
        return Archive(self._database, totals)


@contextmanager
def _reporting_damage() -> Iterator[None]:
    """Loading copies the records without reading them, so damage among them shows only here."""
    try:
        yield
    except (sqlite3.DatabaseError, LookupError, TypeError, ValueError) as error:
        raise FileError("the observations in this network's file are damaged") from error
