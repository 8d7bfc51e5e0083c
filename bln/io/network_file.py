"""The saved network: one SQLite file. docs/formats.md describes it.

Observations are appended in one transaction. Any other change writes a new file in its place.
"""

import hashlib
import json
import os
import sqlite3
import uuid
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext, suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from ...common.errors import FileError, InputError
from ...common.files import PathLike, as_path, atomic_write, check_regular_file, exclusive_access
from ...common.limits import MAX_NETWORK_BYTES, check_limit
from ...knowledge import Pack
from ..model import archive
from ..model.archive import Archive, Totals
from ..model.history import MOST_RECENT, History
from ..model.sightings import Record
from ..structure.situation import Situation
from . import version_1, version_2

APPLICATION_ID, VERSION = int.from_bytes(b"SitN", "big"), 2

_SCHEMA = (
    "CREATE TABLE documents (id INTEGER PRIMARY KEY, json TEXT NOT NULL, crc INTEGER NOT NULL)",
)
# The documents with positive ids are the sightings that records refer to.
_NETWORK, _STATE = -1, 0
_SQLITE_HEADER = b"SQLite format 3\0"
_SECONDS_TO_WAIT = 60
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, OSError),
    *(ValueError, TypeError, LookupError, AttributeError, OverflowError, InputError),
    sqlite3.DatabaseError,
)


class _Contents(NamedTuple):
    """What a file holds. Each write gives it another `revision`, and version 1 has none."""

    situation: Situation
    revision: str | None
    totals: Totals


class NetworkFile:
    """It keeps what it last read or wrote, and reads the whole file only if that has changed."""

    def __init__(self, path: PathLike, pack: PathLike | Pack | None = None) -> None:
        self._path, self._pack = as_path(path), None if pack is None else Pack.open(pack)
        self._contents: _Contents | None = None

    def read(self) -> Situation:
        return self._current().situation

    def update(self, change: Callable[[Situation], Situation]) -> Situation:
        """Returns once the changed network is on disk. Other writers wait their turn."""
        with exclusive_access(self._path):
            before = self._current()
            experience = before.situation.experience
            if len(experience.history.recent) >= MOST_RECENT // 2:
                # Archive first. If the change did so, its own records could not be told apart.
                experience = replace(experience, history=experience.history.archived())
                before = before._replace(situation=replace(before.situation, experience=experience))
            after = change(before.situation)
            self._contents = None
            added = _records_added(before.situation, after)
            appended = None if added is None else _append(self._path, before, after, added)
            self._contents = appended or _write(after, self._path)
        return after

    def _current(self) -> _Contents:
        path = self._path
        try:
            check_limit(f"bytes in {path}", os.stat(path).st_size, MAX_NETWORK_BYTES)
            if not os.path.isfile(path) or not os.access(path, os.R_OK):
                reason = "Permission denied" if os.path.isfile(path) else "it is not a regular file"
                raise FileError(f"cannot read {path}: {reason}")
        except OSError as error:
            raise FileError(f"cannot read {path}: {error.strerror}") from error
        try:
            contents = self._contents = self._any_version()
        except _DAMAGE as error:
            raise FileError(
                f"{path} is not a Situated network, or it is damaged or cut short"
            ) from error
        return contents

    def _any_version(self) -> _Contents:
        # SQLite is asked first: closing a file of our own would drop its locks on that file.
        try:
            return self._version_2()
        except sqlite3.OperationalError as error:
            if "locked" in str(error):
                raise FileError(f"cannot read {self._path}: another program holds it") from error
            with exclusive_access(self._path) if _journal(self._path).exists() else nullcontext():
                _roll_back(self._path)
                return self._version_2()
        except sqlite3.DatabaseError:
            with open(self._path, "rb") as stream:
                if stream.read(len(_SQLITE_HEADER)) != _SQLITE_HEADER:
                    return _Contents(version_1.read(stream, self._pack), None, Totals({}))
            return self._version_2()  # Another process has just replaced version 1.

    def _version_2(self) -> _Contents:
        with _connection(self._path, "ro") as database:
            database.execute("BEGIN")
            _check_format(database, self._path)
            state, known = _document(database, _STATE), self._contents
            if known is not None and known.revision == state["revision"]:
                return known
            documents = database.execute("SELECT id, json, crc FROM documents").fetchall()
            records = Archive.copied_from(database, {})
        by_id = {id: _checked(text, crc) for id, text, crc in documents}
        reader = version_2.Reader(by_id[_NETWORK], self._pack)
        records.totals = {id: reader.total(total) for id, total in by_id.items() if id > _STATE}
        experience = reader.experience().with_history(History(records, state["last_id"]))
        if experience.observations != state["observations"]:
            raise ValueError("some sightings are missing")
        situation = Situation(reader.setting(), experience)
        return _Contents(situation, state["revision"], Totals(records.totals))


def last_updated(path: PathLike, pack: PathLike | Pack | None) -> NetworkFile:
    """The file that was last updated, kept so that repeated updates need not read it again."""
    return _kept(as_path(path), None if pack is None else Pack.open(pack))


_kept = lru_cache(maxsize=1)(NetworkFile)


def write(situation: Situation, path: PathLike) -> None:
    check_regular_file(path)
    with exclusive_access(path) if os.path.exists(path) else nullcontext():
        _write(situation, as_path(path))


def _write(situation: Situation, path: Path) -> _Contents:
    history, document = situation.experience.history, version_2.document_of(situation)
    totals = Totals(history.archive.totals)
    # A network that has seen nothing is always the same bytes.
    digest = hashlib.sha256(json.dumps(document).encode())
    revision = uuid.uuid4().hex if history.last_id else digest.hexdigest()
    with _writing(path), atomic_write(path) as draft:
        with _connection(Path(draft.name), "rw") as database:
            database.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
            history.archive.copy_to(database)
            database.executescript(
                f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {VERSION};"
                f"PRAGMA secure_delete = ON; DROP TABLE IF EXISTS documents; {';'.join(_SCHEMA)}"
            )
            database.execute("BEGIN")
            totals.insert(database, history.recent)
            _store(database, [(_NETWORK, document)])
            contents = _Contents(situation, revision, totals)
            _commit(database, contents, totals.by_number)
        # A journal that outlived its file would be rolled back into the new one.
        _roll_back(path)
        _journal(path).unlink(missing_ok=True)
    return contents


def _append(
    path: Path, before: _Contents, after: Situation, records: Sequence[Record]
) -> _Contents | None:
    """None if the file must be replaced instead."""
    if before.revision is None or not os.access(path, os.W_OK):
        return None
    with _writing(path), _connection(path, "rw") as database:
        # EXTRA also waits until the journal's removal is on disk, which is what commits.
        database.executescript("PRAGMA synchronous = EXTRA; BEGIN IMMEDIATE")
        if _document(database, _STATE)["revision"] != before.revision:
            return None
        contents = _Contents(after, uuid.uuid4().hex, before.totals)
        _commit(database, contents, contents.totals.insert(database, records))
    return contents


def _records_added(before: Situation, after: Situation) -> tuple[Record, ...] | None:
    """None if more has changed than observations."""
    old, new = before.experience, after.experience
    is_same = (
        before.setting is after.setting
        and old.places is new.places
        and old.rules is new.rules
        and old.preferences_told is new.preferences_told
        and [own[:2] for own in old.objects.values()] == [own[:2] for own in new.objects.values()]
    )
    if version_2.holds_cells(after):
        is_same &= version_2.subjects_taught(old) == version_2.subjects_taught(new)
    return new.history.since(old.history) if is_same else None


def _commit(database: sqlite3.Connection, contents: _Contents, numbers: Iterable[int]) -> None:
    experience, totals = contents.situation.experience, contents.totals.by_number
    state = {
        "revision": contents.revision,
        "last_id": experience.history.last_id,
        "observations": experience.observations,
    }
    _store(database, [(_STATE, state), *((n, version_2.total_as_json(totals[n])) for n in numbers)])
    check_limit("bytes in a network", _size(database), MAX_NETWORK_BYTES)
    database.commit()


def _store(database: sqlite3.Connection, documents: Iterable[tuple[int, Any]]) -> None:
    texts = ((id, json.dumps(document, separators=(",", ":"))) for id, document in documents)
    rows = [(id, text, zlib.crc32(text.encode())) for id, text in texts]
    database.executemany("REPLACE INTO documents VALUES (?, ?, ?)", rows)


def _document(database: sqlite3.Connection, id: int) -> Any:
    return _checked(
        *database.execute("SELECT json, crc FROM documents WHERE id = ?", [id]).fetchone()
    )


def _checked(text: str, crc: int) -> Any:
    """SQLite itself does not notice a changed byte."""
    if zlib.crc32(text.encode()) != crc:
        raise ValueError("a document differs from its checksum")
    return json.loads(text)


def _check_format(database: sqlite3.Connection, path: Path) -> None:
    if _pragma(database, "application_id") != APPLICATION_ID:
        raise ValueError("another program's database")
    if (version := _pragma(database, "user_version")) > VERSION:
        raise FileError(
            f"{path} is a network of version {version}, and this release reads versions up to "
            f"{VERSION}: upgrade Situated"
        )
    schema = {sql for (sql,) in database.execute("SELECT sql FROM sqlite_master")}
    if schema != {*_SCHEMA, *archive.SCHEMA} or os.stat(path).st_size % _pragma(
        database, "page_size"
    ):
        raise ValueError("other tables, or a page that is cut short")


def _size(database: sqlite3.Connection) -> int:
    return _pragma(database, "page_count") * _pragma(database, "page_size")


def _pragma(database: sqlite3.Connection, name: str) -> int:
    return database.execute(f"PRAGMA {name}").fetchone()[0]


def _connection(path: Path, mode: str) -> closing[sqlite3.Connection]:
    uri = f"{Path(os.path.realpath(path)).as_uri()}?mode={mode}"
    return closing(sqlite3.connect(uri, timeout=_SECONDS_TO_WAIT, isolation_level=None, uri=True))


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        raise FileError(f"cannot write {path}: {error}") from error


def _journal(path: Path) -> Path:
    return Path(f"{os.path.realpath(path)}-journal")


def _roll_back(path: Path) -> None:
    """Undo the half of an update that a killed writer left, which SQLite does on any read."""
    if _journal(path).exists():
        with suppress(sqlite3.DatabaseError), _connection(path, "rw") as database:
            _pragma(database, "user_version")
