"""Labelled data: scenario files, and tables of facts, senses and substitutions."""

import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from ..common.errors import FileError, InputError
from ..common.files import PathLike, as_path, read_text
from ..common.limits import MAX_LINES, MAX_SEED_FILE_CHARACTERS, MAX_SEEDS, check_limit
from ..common.tables import Row, find_header, rows_in, truth_of
from ..knowledge import RELATIONS, plain_name, relation_named

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

AFFORDS = "Affords"
_HERE = Path(__file__).parent
SCENARIOS = ("recipe", "laundry", "cleaning")
BUILT_IN = {
    **{name: _HERE / f"{name}.toml" for name in SCENARIOS},
    **{name: _HERE / f"{name}.tsv" for name in ("traps", "facts", "substitutions", "jobs")},
}


class Cell(NamedTuple):
    """One labelled fact. `group` is its kind of trap, if it has one."""

    relation: str
    object: str
    concept: str
    label: bool
    group: str = ""


class Scenario(NamedTuple):
    """`senses` gives each seed's right senses; none means that it is not scored."""

    name: str
    environment: str | None
    senses: dict[str, tuple[str, ...]]
    cells: list[Cell]


class GoldFacts(NamedTuple):
    name: str
    cells: list[Cell]


class GoldSenses(NamedTuple):
    """Seed lists, each as (word, its sense, or "" for a word that is only context)."""

    name: str
    lists: list[list[tuple[str, str]]]


class Case(NamedTuple):
    """A substitution. With nothing `acceptable`, the right answer is "nothing suitable"."""

    missing: str
    purpose: str | None
    available: tuple[str, ...]
    acceptable: tuple[str, ...]


class GoldSubstitutions(NamedTuple):
    name: str
    cases: list[Case]


Labels = Scenario | GoldFacts | GoldSenses | GoldSubstitutions

_FACT_COLUMNS = ("relation", "object", "concept", "label")
_SENSE_COLUMNS = ("activity", "word", "synset")
_CASE_COLUMNS = ("missing", "purpose", "available", "acceptable")


def read_labels(source: PathLike) -> Labels:
    """A built-in set by its name, or a file of any of the four sorts."""
    path = BUILT_IN.get(str(source).lower(), as_path(source))
    if not path.suffix and not os.path.exists(path):
        raise FileError(f"'{source}' is neither a file nor one of {', '.join(BUILT_IN)}")
    text = read_text(path)
    if find_header(text, _FACT_COLUMNS):
        # A row that nobody has labelled yet is not scored.
        cells = [_cell(row) for row in _rows(text, path, _FACT_COLUMNS) if row.cells["label"]]
        if not cells:
            raise FileError(f"{path} has no label yet: fill some in with 1 or 0")
        return GoldFacts(path.stem, cells)
    if find_header(text, _SENSE_COLUMNS):
        lists: dict[str, list[tuple[str, str]]] = {}
        for _, row in _rows(text, path, _SENSE_COLUMNS):
            lists.setdefault(row["activity"].lower(), []).append(
                (row["word"], row["synset"].lower())
            )
        return GoldSenses(path.stem, list(lists.values()))
    if find_header(text, _CASE_COLUMNS):
        return GoldSubstitutions(
            path.stem, [_case(row) for row in _rows(text, path, _CASE_COLUMNS)]
        )
    if path.suffix.lower() in (".tsv", ".csv"):
        headers = "; or ".join(", ".join(c) for c in (_FACT_COLUMNS, _SENSE_COLUMNS, _CASE_COLUMNS))
        raise FileError(f"{path} needs a header line with the columns {headers}")
    check_limit(f"characters in {path}", len(text), MAX_SEED_FILE_CHARACTERS)
    try:
        return _scenario(tomllib.loads(text), path.stem)
    except (ValueError, RecursionError, InputError) as error:
        raise FileError(f"{path} is not a valid scenario: {error}") from error


def _rows(text: str, path: Path, columns: tuple[str, ...]) -> list[Row]:
    rows = rows_in(text, path, columns, optional=["kind"])
    if not rows:
        raise FileError(f"{path} has no rows under its header")
    for where, cells in rows:
        for name in columns:
            if not cells[name] and name not in ("label", "synset", "purpose", "acceptable"):
                raise FileError(f"{where}: the {name} is empty")
    return rows


def _cell(row: Row) -> Cell:
    where, cells = row
    label = truth_of(cells["label"], where)
    try:
        relation = relation_named(cells["relation"], (*RELATIONS, AFFORDS))
    except InputError as error:
        raise FileError(f"{where}: {error}") from error
    return Cell(relation, cells["object"], cells["concept"], label, cells.get("kind", "").lower())


def _case(row: Row) -> Case:
    where, cells = row
    available, acceptable = (
        tuple(name.strip().lower() for name in re.split("[,;|]", cells[column]) if name.strip())
        for column in ("available", "acceptable")
    )
    if strangers := set(acceptable) - set(available):
        raise FileError(f"{where}: '{min(strangers)}' is acceptable but not available")
    return Case(cells["missing"], cells["purpose"] or None, available, acceptable)


def _scenario(document: dict[str, Any], default_name: str) -> Scenario:
    top = _fields(document, ("name", "environment", "candidates", "objects"), "the file")
    candidates = _lists(top.get("candidates"), RELATIONS, "[candidates]")
    objects = top.get("objects")
    if not isinstance(objects, dict) or not objects:
        raise InputError("it has no [objects.NAME] table")
    name, environment = top.get("name", default_name), top.get("environment")
    if not isinstance(name, str) or not isinstance(environment, str | None):
        raise InputError("its name and its environment must be text")
    check_limit("objects in a scenario", len(objects), MAX_SEEDS)
    check_limit("cells in a scenario", len(objects) * sum(map(len, candidates.values())), MAX_LINES)

    senses: dict[str, tuple[str, ...]] = {}
    cells: list[Cell] = []
    for word, table in objects.items():
        lists = _lists(table, ("senses", *RELATIONS), f"[objects.{word}]")
        senses[word] = tuple(sense.strip().lower() for sense in lists.pop("senses", ()))
        for relation in RELATIONS:
            cells += _object_cells(word, relation, lists.get(relation, []), candidates)
    if not cells:
        raise InputError("it has no cell to score: list some [candidates]")
    return Scenario(name, environment, senses, cells)


def _object_cells(
    word: str, relation: str, listed: list[str], candidates: dict[str, list[str]]
) -> Iterator[Cell]:
    marks = {plain_name(entry): entry.strip().startswith("?") for entry in listed}
    concepts = {plain_name(concept): concept for concept in candidates.get(relation, [])}
    if strangers := marks.keys() - concepts.keys():
        raise InputError(f"[objects.{word}] lists '{min(strangers)}', no candidate of {relation}")
    for name, concept in concepts.items():
        if not marks.get(name):
            yield Cell(relation, word, concept, name in marks)


def _fields(table: Any, known: tuple[str, ...], where: str) -> dict[str, Any]:
    if not isinstance(table, dict):
        raise InputError(f"{where} is missing, or is not a table")
    spelt = {name.lower(): name for name in known}
    if strangers := [key for key in table if key.lower() not in spelt]:
        raise InputError(f"{where} has the unknown key '{strangers[0]}': use {', '.join(known)}")
    fields = {spelt[key.lower()]: value for key, value in table.items()}
    if len(fields) < len(table):
        raise InputError(f"{where} has one key twice, in different letter cases")
    return fields


def _lists(table: Any, known: tuple[str, ...], where: str) -> dict[str, list[str]]:
    fields = _fields(table, known, where)
    for key, value in fields.items():
        if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
            raise InputError(f"{key} in {where} must be a list of quoted words")
    return fields
