"""A detector's vocabulary: names for its class numbers, and meanings for its labels."""

import os
import re
from collections.abc import Mapping, Sequence
from itertools import permutations
from numbers import Integral
from pathlib import Path
from reprlib import repr as brief
from typing import Any

from ...common.errors import FileError, InputError
from ...common.files import PathLike, read_text
from ...common.limits import MAX_CLASSES, MAX_SEED_FILE_CHARACTERS, check_limit
from ...common.tables import column_name, find_header, is_decoration, read_table, rows_in
from ..tasks.scenes import is_class_number
from .documents import document_in, is_document

Classes = PathLike | Sequence[str] | Mapping[Any, Any] | None

_NUMBERED_LINE = re.compile(r"(\d+)[\s,;|]+(.+)")
# In a table, the column that comes first here is mapped to the next one that it has.
_COLUMNS = ("id", "class id", "category id", "index", "number", "class", "label")
_COLUMNS_OF_NAMES = ("class name", "name", "sense", "meaning")
_KEYS_OF_NAMES = ("names", "categories", "id2label", "classes", "labels")
# What lists of names hold at a number that is not in use.
_UNUSED = ("", "n/a", "???")


def class_names(classes: Classes) -> dict[str, str]:
    """The table that `renamed` uses, from "coco", "coco80", a list, a mapping or a file."""
    if classes is None:
        return {}
    if isinstance(classes, str) and classes.lower() in ("coco", "coco80"):
        return _coco(by_index=classes.lower() == "coco80")
    if isinstance(classes, str | os.PathLike):
        return _checked(_pairs_in_file(classes), str(classes))
    return _checked(_pairs_in(classes, "classes"), "classes")


def renamed(label: str, names: Mapping[str, str]) -> str:
    """A number becomes its name, and a name what it is pinned to. Others stay as they are."""
    if is_class_number(label):
        label = names.get(_key(label), label)
    return names.get(_key(label), label)


def _key(label: str) -> str:
    if is_class_number(label):
        return label.strip().partition(".")[0].lstrip("0") or "0"
    return column_name(label)


def _coco(by_index: bool) -> dict[str, str]:
    rows = [row.cells for row in read_table(Path(__file__).with_name("coco.csv"), ["id", "name"])]
    names = {str(index) if by_index else row["id"]: row["name"] for index, row in enumerate(rows)}
    return names | {row["name"]: row["meaning"] for row in rows if row["meaning"]}


def _pairs_in_file(path: PathLike) -> list[tuple[Any, Any]]:
    text = read_text(path)
    check_limit(f"characters in {path}", len(text), MAX_SEED_FILE_CHARACTERS)
    columns = (*_COLUMNS, *_COLUMNS_OF_NAMES)
    present = [name for name in columns if find_header(text, [name])]
    for source, target in permutations(present, 2):
        if target in ("class", "label", *_COLUMNS_OF_NAMES) and find_header(text, [source, target]):
            rows = rows_in(text, path, [source, target])
            return [(row.cells[source], row.cells[target]) for row in rows]
    if is_document(re.sub(r"(?m)^#.*", "", text)):
        return _pairs_in(document_in(text, path), str(path))
    return _pairs_in_lines(text, path)


def _pairs_in_lines(text: str, path: PathLike) -> list[tuple[Any, Any]]:
    lines = [
        (number, line.strip().rstrip(",;").strip('"'))
        for number, line in enumerate(text.split("\n"), start=1)
        if not line.startswith("#")
    ]
    filled = [(number, line) for number, line in lines if not is_decoration(line)]
    if filled and column_name(filled[0][1]) in ("class", "label", "name", *_KEYS_OF_NAMES):
        del filled[0]
    numbered = [match for _, line in filled if (match := _NUMBERED_LINE.fullmatch(line))]
    if len(numbered) == len(filled):
        return [(match[1], match[2]) for match in numbered]
    for number, line in lines:
        if is_decoration(line) and filled[0][0] < number < filled[-1][0]:
            raise FileError(
                f"{path}, line {number} has no name, so the numbers after it are in doubt: "
                "remove it, or write n/a for a number that is not in use"
            )
    for number, line in filled:
        if re.search(r"[\t,;|]", line) or len(numbered) > len(filled) / 2:
            raise FileError(
                f"{path}, line {number}: expected one name on each line, a number and a name "
                "on each line, or a table with the columns id and name"
            )
    return list(enumerate(line for _, line in filled))


def _pairs_in(value: Any, where: str) -> list[tuple[Any, Any]]:
    if isinstance(value, Mapping):
        inner = (value.get(key) for key in _KEYS_OF_NAMES)
        value = next((names for names in inner if isinstance(names, list | Mapping)), value)
    if isinstance(value, Mapping):
        return list(value.items())
    if not isinstance(value, list | tuple):
        raise InputError(f"{where} must be a list of names, or map numbers or labels to names")
    return [
        (item.get("id"), item.get("name")) if isinstance(item, Mapping) else (index, item)
        for index, item in enumerate(value)
    ]


def _checked(pairs: list[tuple[Any, Any]], where: str) -> dict[str, str]:
    check_limit(f"classes in {where}", len(pairs), MAX_CLASSES)
    if not pairs:
        raise InputError(f"{where} holds no class names")
    names: dict[str, str] = {}
    for pair in pairs:
        if any(isinstance(part, bool) or not isinstance(part, str | Integral) for part in pair):
            raise InputError(f"{where}: expected a class and its name, not {brief(pair)}")
        label, name = (str(part).strip() for part in pair)
        if is_class_number(name) and not is_class_number(label):  # Written as {"knife": 43}.
            label, name = name, label
        if name.lower() not in _UNUSED and names.setdefault(_key(label), name) != name:
            raise InputError(f"{where} gives the class '{label}' two names")
    return names
