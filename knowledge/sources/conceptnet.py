"""Files of facts: ConceptNet's assertions dump, edge lists, and ConceptNet 4 as Divisi2 has it."""

import csv
import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ...common.errors import FileError
from ...common.tables import find_header
from .archives import head_of, shards_of
from .edges import (
    CONCEPTNET_LICENCE,
    EXTERNAL_LINK,
    OTHER_LANGUAGE,
    Assertion,
    Edges,
    edges_of_lines,
)
from .reports import MalformedError, Progress, Report
from .workers import Workers

_COLUMNS = ("relation", "start", "end")
_DUMP_ROW = re.compile(r"^/a/[^\t]*\t/r/", re.MULTILINE)
_DUMP_WEIGHT = re.compile(rb'"weight": ?([^,}]+)[,}]')
_DIVISI_ROW = re.compile(
    r"([^\t]*)\t([^\t]*)\t\{'freq': ?(-?\d+), ?'score': ?(-?\d+), ?'rel': ?u'(\w+)'\}"
)
_LICENCE_NOTE = re.compile(r'^[#" ]*licen[cs]e:(.+)', re.IGNORECASE | re.MULTILINE)


class FactSource(NamedTuple):
    """`report` fills as `batches` is read. `inflected` is false if terms are already roots."""

    report: Report
    batches: Iterator[Edges]
    inflected: bool = True


def open_facts(path: Path, workers: Workers, progress: Progress) -> FactSource:
    """Recognise a file by its content. Its rows are read later, as they are asked for."""
    head = head_of(path)
    read_line: Callable[[int, bytes], Assertion | str | None]
    if _DUMP_ROW.search(head):
        read_line, kind, licence = _dump_row, "ConceptNet assertions", CONCEPTNET_LICENCE
    elif _DIVISI_ROW.match(head):
        read_line, kind, licence = _divisi_row, "ConceptNet 4 graph", "see NOTICE"
    else:
        read_line, kind = _EdgeList.under_header(head, path), "edge list"
        note = _LICENCE_NOTE.search(head)
        licence = note[1].strip(' \t,;"') if note else "licence not stated"
    report = Report(path.name, kind, licence)

    def batches() -> Iterator[Edges]:
        shards = shards_of(path, b"\n", workers, progress)
        for edges in workers.map(partial(edges_of_lines, read_line), shards):
            report.tally.add(edges.tally)
            yield edges
        if not report.tally.kept:
            raise FileError(f"{path} holds no English facts: {report.tally.losses()}")

    return FactSource(report, batches(), inflected=read_line is not _divisi_row)


def _dump_row(_: int, line: bytes) -> Assertion | str | None:
    cells = line.split(b"\t")
    if len(cells) != 5:
        if not line.strip():
            return None
        raise MalformedError(f"{len(cells)} columns, where the dump has 5")
    _uri, relation, start, end, details = cells
    if relation == b"/r/ExternalURL":
        return EXTERNAL_LINK
    if start[:6] == b"/c/en/" == end[:6]:
        if (weight := _DUMP_WEIGHT.search(details)) is None:
            raise MalformedError("no weight")
        return Assertion(
            relation.decode(), start.decode(), end.decode(), _number(weight[1].decode())
        )
    if start[:3] == b"/c/" == end[:3]:
        return OTHER_LANGUAGE
    raise MalformedError("a term does not start with /c/")


def _divisi_row(_: int, line: bytes) -> Assertion | str:
    if (match := _DIVISI_ROW.match(line.decode())) is None:
        raise MalformedError("not an edge of a Divisi2 graph")
    start, end, frequency, score, relation = match.groups()
    if (votes := int(score)) <= 0:
        return "voted down"
    weight = votes if votes <= 2 else 2 * math.sqrt(votes - 1)  # As ConceptNet 5 weighs votes.
    relation = relation.removeprefix("Conceptually")
    return Assertion(relation, start, end, math.copysign(weight, int(frequency)))


@dataclass(frozen=True)
class _EdgeList:
    """Reads the lines under a header that has the columns relation, start, end and maybe weight."""

    header_line: int
    separator: str
    header: list[str]

    @staticmethod
    def under_header(head: str, path: Path) -> "_EdgeList":
        if (found := find_header(head, _COLUMNS)) is None:
            raise FileError(
                f"{path} is neither ConceptNet's assertions dump nor an edge list, which needs "
                f"a header line with the columns {', '.join(_COLUMNS)}"
            )
        above, separator = found
        header = [cell.lower() for cell in _cells(head.split("\n")[above], separator)]
        if repeated := [name for name in (*_COLUMNS, "weight") if header.count(name) > 1]:
            raise FileError(f"{path} has the column {repeated[0]} twice")
        return _EdgeList(above + 1, separator, header)

    def __call__(self, number: int, line: bytes) -> Assertion | None:
        if number <= self.header_line:
            return None
        cells = _cells(line.decode(), self.separator)
        if not any(cells) or cells[0].startswith("#"):
            return None
        if any(cells[len(self.header) :]):
            raise MalformedError("more cells than columns")
        row = dict(zip(self.header, cells, strict=False))
        relation, start, end = row.get("relation", ""), row.get("start", ""), row.get("end", "")
        if relation.lower() == "relation":  # The header again, where two files were joined.
            return None
        if (weight := row.get("weight", "")).endswith("1,000"):
            raise MalformedError("the weight '1,000' could be 1 or 1000: write it without a comma")
        weight = weight.replace(",", ".").replace("\N{MINUS SIGN}", "-")
        return Assertion(relation, start, end, _number(weight) if weight else 1.0)


def _cells(line: str, separator: str) -> list[str]:
    if '"' not in line:
        return [cell.strip() for cell in line.split(separator)]
    try:
        [cells] = csv.reader([line], delimiter=separator, skipinitialspace=True)
    except csv.Error as error:
        raise MalformedError(error) from error
    return [cell.strip() for cell in cells]


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise MalformedError(f"the weight '{text}' is not a number") from None
