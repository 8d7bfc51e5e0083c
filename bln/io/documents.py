"""JSON and YAML as lists, mappings and text."""

import json
import math
import re
from collections.abc import Iterator
from contextlib import suppress
from numbers import Real
from typing import Any

from ...common.errors import FileError
from ...common.files import PathLike
from ...common.limits import MAX_NESTING, MAX_YAML_CHARACTERS, check_limit

_NULLS = ("", "~", "null", "Null", "NULL")
# Text that was copied from Markdown keeps its fences.
_FENCE = re.compile(r"^```\w*[ \t]*$", re.MULTILINE)
_YAML_LINE = re.compile(r"^ {0,200}(- |[^:\n]{1,200}:(\s|$))", re.MULTILINE)


class Unquoted(str):
    """A YAML scalar as typed. Its field decides if it is a number, so the id 007 stays 007."""


class YamlMapping(dict[str, Any]):
    line: int


def is_document(text: str) -> bool:
    """Whether the text looks like JSON or YAML, and not like a table or plain lines."""
    return _FENCE.sub("", text).lstrip().startswith(("[", "{")) or bool(_YAML_LINE.search(text))


def document_in(text: str, path: PathLike) -> Any:
    text = _FENCE.sub("", text)
    if text.lstrip().startswith(("[", "{")) and not str(path).lower().endswith((".yaml", ".yml")):
        try:
            return json.loads(text)
        except (ValueError, RecursionError) as error:
            raise FileError(f"{path} is not valid JSON: {error}") from error
    return _yaml_in(text, path)


def number_of(value: Any) -> float | None:
    """The value as a finite number, or None if it is not one. Quoted text is not a number."""
    if isinstance(value, Real | Unquoted) and not isinstance(value, bool):
        with suppress(ValueError, OverflowError):
            if math.isfinite(number := float(value)):
                return number
    return None


def number_in(cell: str) -> float | None:
    """As `number_of`, for a table's cell, which may have a decimal comma."""
    return number_of(Unquoted(cell.replace(",", ".").replace("\N{MINUS SIGN}", "-")))


def _yaml_in(text: str, path: PathLike) -> Any:
    import yaml

    check_limit(f"characters of YAML in {path}", len(text.strip()), MAX_YAML_CHARACTERS)
    try:
        documents = _YamlBuilder(yaml.parse(text, yaml.BaseLoader), path).documents()
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise FileError(f"{path}{line} is not valid YAML: {error.problem}") from error
    except (yaml.YAMLError, ValueError, OverflowError) as error:
        raise FileError(f"{path} is not valid YAML: {str(error).splitlines()[0]}") from error
    if len(documents) > 1:
        raise FileError(f"{path} holds several YAML documents: remove the --- between them")
    return documents[0] if documents else None


class _YamlBuilder:
    """Builds values from the parser's events. Tags are ignored, so no object is constructed."""

    def __init__(self, events: Iterator[Any], path: PathLike) -> None:
        self._events = events
        self._path = path
        self._anchors: dict[str, tuple[Any, int]] = {}
        self._size = 0  # In characters, with each alias counted as all that it stands for.

    def documents(self) -> list[Any]:
        values = [
            self._value(next(self._events), depth=0)
            for event in self._events
            if _kind(event) == "DocumentStart"
        ]
        return [value for value in values if value is not None]

    def _value(self, event: Any, depth: int) -> Any:
        check_limit(f"levels in {self._path}", depth, MAX_NESTING)
        size_before = self._size
        value: Any
        match _kind(event):
            case "Alias":
                return self._aliased(event)
            case "Scalar":
                self._size += len(event.value)
                plain = None if event.value in _NULLS else Unquoted(event.value)
                value = event.value if event.style else plain
            case "SequenceStart":
                value = [self._value(item, depth + 1) for item in self._until("SequenceEnd")]
            case _:
                value = self._mapping(event, depth + 1)
        self._size += 1
        if event.anchor:
            self._anchors[event.anchor] = value, self._size - size_before
        return value

    def _aliased(self, event: Any) -> Any:
        if event.anchor not in self._anchors:
            raise FileError(f"{self._where(event)}: no value &{event.anchor} comes before this")
        value, size = self._anchors[event.anchor]
        self._size += size
        what = f"characters of YAML in {self._path}, with its aliases written out"
        check_limit(what, self._size, MAX_YAML_CHARACTERS)
        return value

    def _mapping(self, start: Any, depth: int) -> YamlMapping:
        own: dict[str, Any] = {}
        for key in self._until("MappingEnd"):
            if _kind(key) != "Scalar":
                raise FileError(f"{self._where(key)}: a key must be text")
            if key.value in own:
                raise FileError(f"{self._where(key)}: the key '{key.value}' is given twice")
            self._size += len(key.value)
            own[key.value] = self._value(next(self._events), depth)
        inherited = own.pop("<<", {})
        if not isinstance(inherited, dict):
            raise FileError(f"{self._where(start)}: << takes one mapping")
        mapping = YamlMapping(inherited | own)
        mapping.line = start.start_mark.line + 1
        return mapping

    def _until(self, end: str) -> Iterator[Any]:
        while _kind(event := next(self._events)) != end:
            yield event

    def _where(self, event: Any) -> str:
        return f"{self._path}, line {event.start_mark.line + 1}"


def _kind(event: Any) -> str:
    return type(event).__name__.removesuffix("Event")
