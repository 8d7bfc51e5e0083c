"""Labelled data: scenario files, and tables of facts, senses and tasks."""

import json
import math
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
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
    """One labelled fact. `group` is a sort of cell to report apart, such as a kind of trap."""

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
    harmful: tuple[str, ...] = ()
    group: str = ""


class GoldSubstitutions(NamedTuple):
    name: str
    cases: list[Case]


class GoldSwaps(NamedTuple):
    """A missing thing, another, and whether that will do in its place."""

    name: str
    swaps: list[tuple[str, str, bool]]


class GoldMagnitudes(NamedTuple):
    """Each object's size and heaviness, on any scales."""

    name: str
    ratings: dict[str, tuple[float, float]]


class GoldSearches(NamedTuple):
    """How often each object was at each place."""

    name: str
    counts: dict[str, dict[str, float]]


class Tidying(NamedTuple):
    """Where one person put some objects, and where that person would put others."""

    receptacles: list[str]
    seen: list[tuple[str, str]]
    unseen: list[tuple[str, str]]


class GoldTidyings(NamedTuple):
    name: str
    tidyings: list[Tidying]


GoldTasks = GoldSubstitutions | GoldSwaps | GoldMagnitudes | GoldSearches | GoldTidyings
Labels = Scenario | GoldFacts | GoldSenses | GoldTasks

_OPTIONAL_COLUMNS = ("kind", "group", "harmful")
_MAY_BE_EMPTY = ("label", "synset", "purpose", "acceptable")


def read_labels(source: PathLike) -> Labels:
    """A built-in set by its name, or a file, whose sort its header tells."""
    path = BUILT_IN.get(str(source).lower(), as_path(source))
    if not path.suffix and not os.path.exists(path):
        raise FileError(f"'{source}' is neither a file nor one of {', '.join(BUILT_IN)}")
    text = read_text(path)
    if path.suffix.lower() == ".jsonl":
        return _tidyings(text, path)
    for columns, read in _TABLES.items():
        if find_header(text, columns):
            return read(_rows(text, path, columns), path)
    if path.suffix.lower() in (".tsv", ".csv"):
        headers = "; or ".join(", ".join(columns) for columns in _TABLES)
        raise FileError(f"{path} needs a header line with the columns {headers}")
    check_limit(f"characters in {path}", len(text), MAX_SEED_FILE_CHARACTERS)
    try:
        return _scenario(tomllib.loads(text), path.stem)
    except (ValueError, RecursionError, InputError) as error:
        raise FileError(f"{path} is not a valid scenario: {error}") from error


def _rows(text: str, path: Path, columns: tuple[str, ...]) -> list[Row]:
    rows = rows_in(text, path, columns, optional=_OPTIONAL_COLUMNS)
    if not rows:
        raise FileError(f"{path} has no rows under its header")
    for where, cells in rows:
        for name in columns:
            if not cells[name] and name not in _MAY_BE_EMPTY:
                raise FileError(f"{where}: the {name} is empty")
    return rows


def _labelled(rows: list[Row], path: Path) -> list[Row]:
    """A row that nobody has labelled yet is not scored."""
    if not (labelled := [row for row in rows if row.cells["label"]]):
        raise FileError(f"{path} has no label yet: fill some in")
    return labelled


def _facts(rows: list[Row], path: Path) -> GoldFacts:
    return GoldFacts(path.stem, [_cell(row) for row in _labelled(rows, path)])


def _seed_lists(rows: list[Row], path: Path) -> GoldSenses:
    lists: dict[str, list[tuple[str, str]]] = {}
    for _, row in rows:
        lists.setdefault(row["activity"].lower(), []).append((row["word"], row["synset"].lower()))
    return GoldSenses(path.stem, list(lists.values()))


def _lone_words(rows: list[Row], path: Path) -> GoldSenses:
    lists = [[(row["label"], row["synset"].lower())] for _, row in _labelled(rows, path)]
    return GoldSenses(path.stem, lists)


def _substitutions(rows: list[Row], path: Path) -> GoldSubstitutions:
    return GoldSubstitutions(path.stem, [_case(row) for row in rows])


def _swaps(rows: list[Row], path: Path) -> GoldSwaps:
    swaps = [
        (cells["missing"], cells["substitute"], truth_of(cells["label"], where))
        for where, cells in _labelled(rows, path)
    ]
    return GoldSwaps(path.stem, swaps)


def _magnitudes(rows: list[Row], path: Path) -> GoldMagnitudes:
    ratings = {row.cells["object"]: (_number(row, "size"), _number(row, "heavy")) for row in rows}
    return GoldMagnitudes(path.stem, ratings)


def _searches(rows: list[Row], path: Path) -> GoldSearches:
    counts: dict[str, dict[str, float]] = {}
    for row in rows:
        if (count := _number(row, "count")) > 0:
            own, place = (
                counts.setdefault(row.cells["object"].lower(), {}),
                row.cells["place"].lower(),
            )
            own[place] = own.get(place, 0.0) + count
    if not counts:
        raise FileError(f"{path} has no count above 0")
    return GoldSearches(path.stem, counts)


_TABLES: dict[tuple[str, ...], Callable[[list[Row], Path], Labels]] = {
    ("relation", "object", "concept", "label"): _facts,
    ("activity", "word", "synset"): _seed_lists,
    ("label", "synset"): _lone_words,
    ("missing", "purpose", "available", "acceptable"): _substitutions,
    ("missing", "substitute", "label"): _swaps,
    ("object", "size", "heavy"): _magnitudes,
    ("object", "place", "count"): _searches,
}


def _tidyings(text: str, path: Path) -> GoldTidyings:
    tidyings = []
    for number, line in enumerate(text.splitlines(), start=1):
        try:
            if line.strip():
                own = json.loads(line)
                seen, unseen = ([(str(a), str(b)) for a, b in own[k]] for k in ("seen", "unseen"))
                tidyings.append(Tidying([str(name) for name in own["receptacles"]], seen, unseen))
        except (ValueError, LookupError, TypeError, RecursionError) as error:
            wanted = "receptacles, and the [object, receptacle] pairs seen and unseen"
            raise FileError(f"{path}, line {number}: expected JSON with {wanted}") from error
    if not any(tidying.unseen for tidying in tidyings):
        raise FileError(f"{path} has no unseen object to score")
    return GoldTidyings(path.stem, tidyings)


def _number(row: Row, column: str) -> float:
    with suppress(ValueError):
        if math.isfinite(number := float(row.cells[column].replace(",", "."))):
            return number
    raise FileError(f"{row.where}: the {column} must be a number, not '{row.cells[column]}'")


def _cell(row: Row) -> Cell:
    where, cells = row
    label = truth_of(cells["label"], where)
    try:
        relation = relation_named(cells["relation"], (*RELATIONS, AFFORDS))
    except InputError as error:
        raise FileError(f"{where}: {error}") from error
    return Cell(relation, cells["object"], cells["concept"], label, _group(row))


def _case(row: Row) -> Case:
    where, cells = row
    available, acceptable, harmful = (
        tuple(name.strip().lower() for name in re.split("[,;|]", cells.get(c, "")) if name.strip())
        for c in ("available", "acceptable", "harmful")
    )
    if not available:
        raise FileError(f"{where}: nothing is available")
    for word, names in (("acceptable", acceptable), ("harmful", harmful)):
        if strangers := set(names) - set(available):
            raise FileError(f"{where}: '{min(strangers)}' is {word} but not available")
    purpose = cells["purpose"] or None
    return Case(cells["missing"], purpose, available, acceptable, harmful, _group(row))


def _group(row: Row) -> str:
    return (row.cells.get("kind") or row.cells.get("group", "")).lower()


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
