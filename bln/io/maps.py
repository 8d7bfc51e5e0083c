"""A home's map: its rooms, furniture and containers, what holds each, and where each is."""

import os
import re
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from itertools import islice
from numbers import Integral
from reprlib import repr as brief
from typing import Any

from ...common.errors import FileError, InputError
from ...common.files import PathLike, read_text
from ...common.limits import MAX_NAME_CHARACTERS, MAX_SEEDS, check_limit
from ...common.tables import column_name, find_header, rows_in
from ..updates.ids import MapEntry
from .documents import YamlMapping, document_in, is_document, number_in, number_of

_AXES = ("x", "y", "z")
_FIELDS = ("id", "kind", "within", "position", *_AXES)
_SYNONYMS = {
    "type": "kind",
    **dict.fromkeys(("parent", "in", "inside", "room"), "within"),
    "pos": "position",
    **{form.format(axis): axis for axis in _AXES for form in ("{} (m)", "pos {}", "position {}")},
}
_SECTIONS = ("places", "map", "locations", "rooms", "furniture", "containers")
_SHAPE = 'a list of places, each with "id" and optionally "kind", "within" and "position"'


def read_map(source: PathLike | Iterable[Mapping[str, Any]] | Mapping[str, Any]) -> list[MapEntry]:
    """The places of a JSON, YAML or table file, or of a list, each after the one that holds it.

    A `within` that is no id of this map is left as it is, since the network may know it.
    """
    if isinstance(source, str | os.PathLike):
        name, records = str(source), _records_in_file(source)
    else:
        name, records = "the map", _records_in(source, "the map")
    check_limit(f"places in {name}", len(records), MAX_SEEDS)
    if not records:
        raise InputError(f"{name} holds no places")
    entries: dict[str, MapEntry] = {}
    for where, record in records:
        entry = _entry(record, where)
        if (first := entries.setdefault(entry.id.casefold(), entry)) is not entry:
            raise InputError(f"{where}: the id '{entry.id}' is used twice, first in {first.where}")
    return _parents_first(entries)


def _records_in_file(path: PathLike) -> list[tuple[str, Any]]:
    text = read_text(path)
    if find_header(text, ["id"]):
        rows = rows_in(text, path, ["id"], optional=_FIELDS)
        return [(where, cells) for where, cells in rows if not _is_total(cells)]
    if not is_document(text):
        raise FileError(
            f"{path} is neither JSON, YAML nor a table with a header line that has the column id, "
            "and optionally kind, within, x, y and z"
        )
    return _records_in(document_in(text, path), str(path))


def _is_total(cells: Mapping[str, str]) -> bool:
    """A spreadsheet's row of sums, which has no other word."""
    words = [column_name(cell) for cell in cells.values() if any(map(str.isalpha, cell))]
    return len(words) == 1 and words[0].rstrip(":") in ("total", "totals", "grand total", "sum")


def _records_in(value: Any, name: str) -> list[tuple[str, Any]]:
    sections = {name: value}
    if isinstance(value, Mapping):
        keys = [key for key in value if _is_section(key) or _holds_mappings(value[key])]
        if not keys or ("id" in value and not all(map(_is_section, keys))):
            raise InputError(f'{name} must be {_SHAPE}, bare or under "places"')
        if len(keys) > 1 and (strangers := [key for key in keys if not _is_section(key)]):
            raise InputError(f'{name}: move "{strangers[0]}" under "places", or remove it')
        sections = {f"{name}, {key}": value[key] for key in keys if value[key] is not None}
    records = []
    for section, items in sections.items():
        if isinstance(items, str | bytes | Mapping) or not isinstance(items, Iterable):
            raise InputError(f"{section} must be {_SHAPE}")
        for number, item in enumerate(islice(items, MAX_SEEDS + 1), start=1):
            has_line = isinstance(item, YamlMapping)
            where = f"{name}, line {item.line}" if has_line else f"{section}, item {number}"
            records.append((where, item))
    return records


def _is_section(key: Any) -> bool:
    return str(key).lower() in _SECTIONS


def _holds_mappings(value: Any) -> bool:
    return isinstance(value, list) and any(isinstance(item, Mapping) for item in value)


def _entry(record: Any, where: str) -> MapEntry:
    if not isinstance(record, Mapping):
        raise InputError(f'{where}: expected a place with an "id", not {brief(record)}')
    fields = _fields(record, where)
    name, kind, within = (_text(fields, key, where) for key in ("id", "kind", "within"))
    if not name:
        raise InputError(f"{where}: the id is missing")
    return MapEntry(name, kind, within or None, position_in(fields, where), where)


def _fields(record: Mapping[Any, Any], where: str) -> dict[str, Any]:
    """The filled fields, by their usual names. Others are ignored, unless that loses something."""
    fields = {
        column_name(str(key)): value
        for key, value in record.items()
        if value is not None and not (isinstance(value, str) and not value.strip())
    }
    for key, value in list(fields.items()):
        if key in _SYNONYMS:
            fields.setdefault(_SYNONYMS[key], value)
        elif key in _FIELDS:
            continue
        elif _holds_mappings(value) or key in ("children", "contains", *_SECTIONS):
            raise InputError(f'{where}: list the places under "{key}" singly, each with "within"')
        elif (close := get_close_matches(key, _FIELDS, 1, 0.75)) and close[0] not in fields:
            raise InputError(f'{where}: "{key}" is not a field: did you mean "{close[0]}"?')
    return fields


def _text(fields: Mapping[str, Any], key: str, where: str) -> str:
    value = fields.get(key, "")
    if isinstance(value, bool) or not isinstance(value, str | Integral):
        raise InputError(f'{where}: "{key}" must be text, not {brief(value)}')
    check_limit(f'characters in "{key}" in {where}', len(str(value)), MAX_NAME_CHARACTERS)
    return str(value).strip()


def position_in(fields: Mapping[str, Any], where: str) -> tuple[float, ...] | None:
    axes = {axis: fields[axis] for axis in _AXES if axis in fields}
    if axes and "position" in fields:
        raise InputError(f"{where}: give either a position or x and y, not both")
    given = fields.get("position", axes or None)
    if given is None:
        return None
    parts = _coordinates(given, where)
    numbers = [number_in(part) if isinstance(part, str) else number_of(part) for part in parts]
    position = tuple(number for number in numbers if number is not None)
    if len(position) != len(parts) or len(position) not in (2, 3):
        raise InputError(
            f"{where}: the position must be two or three numbers (x, y, z), not {brief(given)}"
        )
    return position


def _coordinates(given: Any, where: str) -> list[Any]:
    if isinstance(given, Mapping):
        axes = {str(key).lower(): value for key, value in given.items()}
        return [axes.get(axis) for axis in _AXES[: 2 if axes.get("z") is None else 3]]
    if isinstance(given, str):
        text = given.strip("()[] ")
        if ";" not in text and re.search(r"\d,\d", text) and ", " in text:
            raise InputError(f"{where}: write the position {brief(given)} with decimal points")
        return text.split(";" if ";" in text else "," if "," in text else None)
    is_sequence = isinstance(given, list | tuple) or getattr(given, "ndim", 0) == 1
    return list(given) if is_sequence else []


def _parents_first(entries: Mapping[str, MapEntry]) -> list[MapEntry]:
    ordered: dict[str, MapEntry] = {}
    for key in entries:
        chain: dict[str, MapEntry] = {}
        while key in entries and key not in ordered:
            entry = entries[key]
            if key in chain:
                circle = [link.id for link in chain.values()][list(chain).index(key) :]
                shown = " within ".join([*circle[:10], *["..."] * (len(circle) > 10), entry.id])
                raise InputError(f"{entry.where}: the places form a cycle: {shown}")
            chain[key] = entry
            key = (entry.within or "").casefold()
        ordered.update(reversed(chain.items()))
    return list(ordered.values())
