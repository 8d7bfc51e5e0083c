"""Tables as people save them: any usual separator, any letter case, a title above the header."""

import csv
import io
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from .errors import FileError
from .files import PathLike, atomic_write, read_text

_SEPARATORS = "\t,;|"
_LINES_ABOVE_HEADER = 20
_TRUTH = {
    **dict.fromkeys(("1", "1.0", "1,0", "true", "yes", "y"), True),
    **dict.fromkeys(("0", "0.0", "0,0", "false", "no", "n"), False),
}
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


class Row(NamedTuple):
    """`where` names the file and the line, for messages."""

    where: str
    cells: dict[str, str]


def find_header(text: str, columns: Sequence[str]) -> tuple[int, str] | None:
    """The first line, counted from 0, that names all of `columns`, and its separator."""
    for number, line in enumerate(text.split("\n", _LINES_ABOVE_HEADER)[:_LINES_ABOVE_HEADER]):
        for separator in _SEPARATORS:
            if {_column_name(cell) for cell in line.split(separator)}.issuperset(columns):
                return number, separator
    return None


def read_table(path: PathLike, columns: Sequence[str]) -> list[Row]:
    """The rows under a header that has `columns`, in any order and among any others."""
    text = read_text(path)
    found = find_header(text, columns)
    if found is None:
        raise FileError(f"{path} needs a header line with the columns {', '.join(columns)}")
    skipped, separator = found
    body = io.StringIO(text.split("\n", skipped)[-1])
    reader = csv.reader(body, delimiter=separator, skipinitialspace=True, strict=True)
    rows = []
    try:
        header = [_column_name(cell) for cell in next(reader)]
        if repeated := [name for name in columns if header.count(name) > 1]:
            raise FileError(f"{path} has the column {repeated[0]} twice")
        for line in reader:
            where = f"{path}, line {skipped + reader.line_num}"
            cells = [cell.strip() for cell in line]
            if any(cells[len(header) :]):
                raise FileError(
                    f"{where}: more cells than columns; quote any that holds {separator!r}"
                )
            is_note = not any(cells) or cells[0].startswith("#")
            if not is_note and [_column_name(cell) for cell in cells] != header:
                cells += [""] * (len(header) - len(cells))
                rows.append(Row(where, dict(zip(header, cells, strict=False))))
    except csv.Error as error:
        raise FileError(f"{path}, line {skipped + reader.line_num}: {error}") from error
    return rows


def truth_of(cell: str, where: str) -> bool:
    """A yes-or-no cell, in any of the usual spellings."""
    if (truth := _TRUTH.get(cell.lower())) is None:
        raise FileError(f"{where}: expected 1 or 0, true or false, and found '{cell}'")
    return truth


def write_csv(path: PathLike, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Write a table in which no spreadsheet will take a user's text for a formula."""
    text = io.StringIO()
    writer = csv.writer(text)
    for row in (header, *rows):
        writer.writerow(
            f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell
            for cell in row
        )
    with atomic_write(path) as stream:
        stream.write(text.getvalue().encode())


def _column_name(cell: str) -> str:
    return cell.strip().strip('"').strip().lower()
