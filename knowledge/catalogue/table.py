"""One table of the catalogue: its lines by name, each parsed when it is first needed."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from ...common.errors import FileError
from ...common.files import read_text

Parsed = TypeVar("Parsed")

IN_CONTEXT = "~"
_PUNCTUATION = re.compile(r"[ _'.-]")


class CatalogueError(FileError):
    """A faulty row. The message begins with its file and line."""


class Line(NamedTuple):
    path: Path
    number: int
    header: Sequence[str]
    text: str

    @property
    def where(self) -> str:
        return f"{self.path}, line {self.number}"

    @property
    def names(self) -> list[str]:
        return items_of(self.text.partition("|")[0])

    def fault(self, message: str) -> CatalogueError:
        return CatalogueError(f"{self.where}: {message}")

    def cell(self, column: str) -> str:
        """One cell, without splitting the whole line. Empty if there is no such column."""
        at = self.header.index(column) if column in self.header else len(self.header)
        cells = self.text.split("|", at + 1)
        return cells[at].strip() if at < len(cells) else ""

    def cells(self) -> dict[str, str]:
        cells = [cell.strip() for cell in self.text.split("|")]
        if len(cells) != len(self.header):
            raise CatalogueError(f"{self.where}: {len(cells)} cells for {len(self.header)} columns")
        return dict(zip(self.header, cells, strict=True))


class Table(Mapping[str, Parsed], Generic[Parsed]):
    """Rows by their first name. A row of a later file replaces one that has the same first name."""

    def __init__(self, noun: str, paths: Sequence[Path], parse: Callable[[Line], Parsed]) -> None:
        self.noun = noun
        self._parse = parse
        self._parsed: dict[str, Parsed] = {}
        self.all_lines = [line for path in paths for line in read_lines(path)]
        self.lines: dict[str, Line] = {}
        self._name_of: dict[str, str] = {}
        self._in_context: dict[str, list[str]] = {}
        for line in self.all_lines:
            cell = line.text.partition("|")[0]
            name = cell.partition(",")[0].strip()
            self.lines[name] = line
            for key in key_of(cell).split(","):
                if key.startswith(IN_CONTEXT):
                    self._in_context.setdefault(key[1:], []).append(name)
                else:
                    self._name_of[key] = name

    def __getitem__(self, name: str) -> Parsed:
        if name not in self._parsed:
            line = self.lines[name]
            try:
                self._parsed[name] = self._parse(line)
            except ValueError as error:
                raise CatalogueError(f"{line.where}: {error}") from None
            except RecursionError:
                raise CatalogueError(f"{line.where}: '{name}' is a kind of itself") from None
        return self._parsed[name]

    def __contains__(self, name: object) -> bool:
        return name in self.lines

    def __iter__(self) -> Iterator[str]:
        return iter(self.lines)

    def __len__(self) -> int:
        return len(self.lines)

    def find(self, spelling: str) -> str | None:
        """The first name of the row that has this name, whatever its spaces and hyphens."""
        return self._name_of.get(key_of(spelling))

    def find_in_context(self, spelling: str) -> list[str]:
        """The rows that have this name only in some context, as a garden fork has "fork"."""
        return self._in_context.get(key_of(spelling), [])

    def find_all(self, spelling: str) -> list[str]:
        """The row that owns this name, if any, and then those that have it in some context."""
        key = key_of(spelling)
        shared = self._in_context.get(key, [])
        return [self._name_of[key], *shared] if key in self._name_of else shared

    def declared(self, spelling: str) -> str:
        """As `find`, for a term in a cell."""
        if (name := self.find(spelling)) is None:
            raise ValueError(f"'{spelling}' is not a declared {self.noun}")
        return name


def key_of(spelling: str) -> str:
    return _PUNCTUATION.sub("", spelling.lower())


def items_of(cell: str) -> list[str]:
    return [item for part in cell.split(",") if (item := part.strip())]


def read_lines(path: Path) -> Iterator[Line]:
    header: list[str] = []
    for number, text in enumerate(read_text(path).splitlines(), start=1):
        if text.strip() and not text.startswith("#"):
            if header:
                yield Line(path, number, header, text)
            else:
                header = [cell.strip() for cell in text.split("|")]
