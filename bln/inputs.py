"""The files that users write: seed lists, observation logs and scenes."""

import csv
import json
import re
from collections.abc import Iterator
from typing import Any

from ..common.errors import FileError
from ..common.files import PathLike, read_text
from ..common.tables import Row, find_header, read_table, truth_of
from ..knowledge import IS_A
from .questions import literal_of
from .template import Literal
from .updating import Observation

_SEED_COLUMNS = ("seed", "seeds", "word", "words", "object", "objects", "name", "item", "items")
_SIGHTING_COLUMNS = ("object", "relation", "concept")
_DETECTION_COLUMNS = ("id", "label", "score")
_TRACKED = re.compile(r"(.*\))\s*@\s*([^()\s]+)")


def read_seeds(path: PathLike) -> list[str]:
    """Words on lines of their own or between commas, or a table's column of them."""
    text = read_text(path)
    if (column := next((c for c in _SEED_COLUMNS if find_header(text, [c])), None)) is not None:
        words = [row.cells[column] for row in read_table(path, [column])]
    else:
        lines = (re.sub("[;\t]", ",", line.partition("#")[0]) for line in text.splitlines())
        try:
            words = [word for row in csv.reader(lines, skipinitialspace=True) for word in row]
        except csv.Error as error:
            raise FileError(f"{path} is not a list of words: {error}") from error
    words = [word.strip() for word in words if word.strip()]
    if not words:
        raise FileError(f"{path} holds no seed words")
    return words


def read_observations(path: PathLike) -> list[Observation]:
    """A table, or one observation on each line: as facts, or as a JSON object."""
    text = read_text(path)
    if find_header(text, _SIGHTING_COLUMNS):
        return [_sighting(row) for row in read_table(path, _SIGHTING_COLUMNS)]
    if find_header(text, ["facts"]):
        rows = read_table(path, ["facts"])
        return [Observation(c["facts"], c.get("track") or None, where) for where, c in rows]
    return [_logged(line, where) for where, line in _lines(text, path)]


def read_detections(path: PathLike) -> Any:
    """A table of id, label and score, or JSON: a list of detections, or an object that has one."""
    text = read_text(path)
    if not find_header(text, _DETECTION_COLUMNS):
        document = _json(text, str(path))
        return document.get("detections") if isinstance(document, dict) else document
    hypotheses: dict[str, list[tuple[str, float]]] = {}
    for where, cells in read_table(path, _DETECTION_COLUMNS):
        if not cells["id"]:
            raise FileError(f"{where}: the id is empty")
        try:
            score = float(cells["score"].replace(",", "."))
        except ValueError as error:
            raise FileError(f"{where}: the score '{cells['score']}' is not a number") from error
        hypotheses.setdefault(cells["id"], []).append((cells["label"], score))
    return [{"id": name, "hypotheses": pairs} for name, pairs in hypotheses.items()]


def _lines(text: str, path: PathLike) -> Iterator[tuple[str, str]]:
    for number, line in enumerate(map(str.strip, text.split("\n")), start=1):
        if line and not line.startswith(("#", "//")):
            yield f"{path}, line {number}", line


def _logged(line: str, where: str) -> Observation:
    if not line.startswith("{"):
        tracked = _TRACKED.fullmatch(line)
        return (
            Observation(tracked[1], tracked[2], where)
            if tracked
            else Observation(line, None, where)
        )
    entry = _json(line, where)
    if "facts" not in entry:
        raise FileError(f'{where}: the object needs "facts"')
    return Observation(entry["facts"], entry.get("track"), where)


def _sighting(row: Row) -> Observation:
    where, cells = row
    if empty := [name for name in _SIGHTING_COLUMNS if not cells[name]]:
        raise FileError(f"{where}: the {empty[0]} is empty")
    value = truth_of(cells.get("value") or "true", where)
    fact = literal_of(cells["relation"], "x", cells["concept"])
    facts = [literal_of(IS_A, "x", cells["object"]), Literal(fact.atom, str(value))]
    return Observation(", ".join(map(str, facts)), cells.get("track") or None, where)


def _json(text: str, where: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise FileError(f"{where} is not valid JSON: {error}") from error
