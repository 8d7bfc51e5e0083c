"""Observation logs, as users and their programs write them."""

import json
import logging
import re
from contextlib import suppress
from typing import Any

from ...common.errors import FileError, InputError
from ...common.files import PathLike, read_text
from ...common.limits import MAX_LINES, check_limit
from ...common.tables import (
    Row,
    column_name,
    find_header,
    is_decoration,
    is_truth,
    rows_in,
    truth_of,
)
from ...knowledge import IS_A
from ..query.names import relation_of
from ..query.questions import literal_of
from ..template import Literal
from ..updates.observations import Observation
from ..updates.stamps import seconds_of, track_of

_log = logging.getLogger(__name__)

_SIGHTING_COLUMNS = ("object", "relation", "concept")
_TRACK_COLUMNS = ("track", "track id", "tracking id")
_TIME_COLUMNS = ("time", "timestamp", "time stamp")
_STAMP_COLUMNS = (*_TRACK_COLUMNS, *_TIME_COLUMNS)
_COUNT_COLUMNS = ("count", "times", "quantity")
# A smaller number is a frame, a spreadsheet's day, or seconds since the robot started.
_EARLIEST = 1e9
_TRACKED = re.compile(r"(.*\))\s*@\s*([^()\s]+)")


def read_observations(path: PathLike) -> list[Observation]:
    """A table, a JSON list, or one observation on each line: as facts, or as a JSON object."""
    text = read_text(path)
    check_limit(f"lines in {path}", text.count("\n"), MAX_LINES)
    if text.lstrip().startswith("["):
        entries = enumerate(_json(text, str(path)), start=1)
        return [_entry(entry, f"{path}, entry {number}") for number, entry in entries]
    if find_header(text, _SIGHTING_COLUMNS):
        rows = rows_in(text, path, _SIGHTING_COLUMNS, optional=("value", *_STAMP_COLUMNS))
        _check_unread_columns(rows, "value", path)
        return [_sighting(row) for row in _with_readable_times(rows, path)]
    if find_header(text, ["facts"]):
        rows = rows_in(text, path, ["facts"], optional=_STAMP_COLUMNS)
        _check_unread_columns(rows, None, path)
        return [_entry(cells, where) for where, cells in _with_readable_times(rows, path)]
    lines = [
        (f"{path}, line {number}", line)
        for number, line in enumerate(map(str.strip, text.split("\n")), start=1)
        if not line.startswith(("#", "//")) and not is_decoration(line)
    ]
    if lines and not any(mark in lines[0][1] for mark in "({"):
        raise FileError(
            f"{lines[0][0]} is neither facts, such as IsA(x,Mug), AtLocation(x,Sofa), nor a header "
            f"with the columns {', '.join(_SIGHTING_COLUMNS)}: put # before a title"
        )
    return [_logged(line, where) for where, line in lines]


def _check_unread_columns(rows: list[Row], value: str | None, path: PathLike) -> None:
    """Passing over a column of counts, or of yes and no, would teach the wrong thing."""
    names = list(rows[0].cells) if rows else []
    for name in names:
        cells = {row.cells[name] for row in rows} - {""}
        if name in _COUNT_COLUMNS and cells - {"1"}:
            raise FileError(
                f"{path} has the column {name}, but each row counts once: repeat the rows, or "
                "remove the column"
            )
        is_read = value in names or name in ("", *_STAMP_COLUMNS)
        if not is_read and all(map(is_truth, cells)) and not all(truth_of(c, name) for c in cells):
            remedy = f"name it {value}" if value else "write ! before each false fact"
            raise FileError(
                f"{path} has yes and no in the column {name}: if they say whether the fact held, "
                f"{remedy}, and otherwise remove it"
            )


def _with_readable_times(rows: list[Row], path: PathLike) -> list[Row]:
    """A column of which no cell is a time, such as 09:30 or a frame's name, is passed over."""
    for name in (name for name in _TIME_COLUMNS if rows and name in rows[0].cells):
        cells = [row.cells[name] for row in rows if row.cells[name]]
        if cells and not any(map(_is_time, cells)):
            _log.warning(
                "Warning: the column %s of %s is not read, since %r is no time such as "
                "2027-01-04T09:30:00Z. Its rows count as seen now.",
                *(name, path, cells[0]),
            )
            rows = [Row(where, {**cells, name: ""}) for where, cells in rows]
    return rows


def _is_time(cell: object) -> bool:
    with suppress(InputError):
        return seconds_of(cell) >= _EARLIEST
    return False


def _logged(line: str, where: str) -> Observation:
    if line.startswith("{"):
        return _entry(_json(line, where), where)
    if tracked := _TRACKED.fullmatch(line):
        return _entry({"facts": tracked[1], "track": tracked[2]}, where)
    return Observation(line, None, where)


def _entry(entry: Any, where: str) -> Observation:
    fields = {column_name(key): entry[key] for key in entry} if isinstance(entry, dict) else {}
    if not isinstance(fields.get("facts"), str):
        raise FileError(f'{where}: expected an object with text under "facts"')
    if is_truth(value := str(fields.get("value", True))) and not truth_of(value, where):
        raise FileError(f'{where}: write ! before each false fact, in place of "value": false')
    for name in _COUNT_COLUMNS:
        if fields.get(name) not in (None, "", 1, "1"):
            raise FileError(f'{where} has "{name}", but each entry counts once: repeat the entry')
    # Programs put many things under "timestamp", so that is read only if it is a time.
    fields = {k: v for k, v in fields.items() if k not in _TIME_COLUMNS[1:] or _is_time(v)}
    track, time = (
        next((fields[name] for name in names if fields.get(name) not in (None, "")), None)
        for names in (_TRACK_COLUMNS, _TIME_COLUMNS)
    )
    try:
        seconds = None if time is None else seconds_of(time)
        return Observation(fields["facts"], track_of(track), where, seconds)
    except InputError as error:
        raise FileError(f"{where}: {error}") from error


def _sighting(row: Row) -> Observation:
    where, cells = row
    _check_filled(row, _SIGHTING_COLUMNS)
    value = truth_of(cells.get("value") or "true", where)
    try:
        fact = literal_of(relation_of(cells["relation"]), "x", cells["concept"])
        facts = [literal_of(IS_A, "x", cells["object"]), Literal(fact.atom, str(value))]
    except InputError as error:
        raise FileError(f"{where}: {error}") from error
    return _entry({**cells, "value": True, "facts": ", ".join(map(str, facts))}, where)


def _check_filled(row: Row, columns: tuple[str, ...]) -> None:
    if empty := [name for name in columns if not row.cells[name]]:
        raise FileError(f"{row.where}: the {empty[0]} is empty")


def _json(text: str, where: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise FileError(f"{where} is not valid JSON: {error}") from error
