"""Tables as people save them: any usual separator, any letter case, a title above the header."""

import csv
import io
import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from .errors import FileError
from .files import PathLike, atomic_write, read_text
from .limits import MAX_LINES, MAX_TABLE_CELLS, check_limit

_SEPARATORS = "\t,;|"
_LINES_ABOVE_HEADER = 20
_LONGEST_HEADER = 100_000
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
        for separator in _SEPARATORS if len(line) <= _LONGEST_HEADER else ():
            if {column_name(cell) for cell in line.split(separator)}.issuperset(columns):
                return number, separator
    return None


def read_table(path: PathLike, columns: Sequence[str]) -> list[Row]:
    """The rows under a header that has `columns`, in any order and among any others."""
    return rows_in(read_text(path), path, columns)


def rows_in(
    text: str, path: PathLike, columns: Sequence[str], optional: Sequence[str] = ()
) -> list[Row]:
    """As `read_table`, for text that has been read already: a pipe can be read only once."""
    check_limit(f"lines in {path}", text.count("\n"), MAX_LINES)
    found = find_header(text, columns)
    if found is None:
        raise FileError(f"{path} needs a header line with the columns {', '.join(columns)}")
    skipped, separator = found
    body = io.StringIO(text.split("\n", skipped)[-1])
    reader = csv.reader(body, delimiter=separator, skipinitialspace=True, strict=True)
    rows = []
    try:
        header = [column_name(cell) for cell in next(reader)]
        while header and not header[-1]:
            header.pop()
        check_limit(f"cells in {path}", len(header) * text.count("\n"), MAX_TABLE_CELLS)
        for name in (*columns, *optional):
            if header.count(name) > 1:
                raise FileError(f"{path} has the column {name} twice")
            if name in columns and name not in header:
                raise FileError(f"{path}, line {skipped + 1}: the header is quoted as one cell")
        for line in reader:
            where = f"{path}, line {skipped + reader.line_num}"
            cells = [_tidied(cell) for cell in line]
            if _is_note(cells, where):
                continue
            if any(cells[len(header) :]):
                raise FileError(
                    f"{where}: more cells than columns; quote any that holds {separator!r}"
                )
            cells += [""] * (len(header) - len(cells))
            if any(column_name(cell) != name for name, cell in zip(header, cells, strict=False)):
                rows.append(Row(where, dict(zip(header, cells, strict=False))))
    except csv.Error as error:
        raise FileError(f"{path}, line {skipped + reader.line_num}: {error}") from error
    return rows


def is_decoration(line: str) -> bool:
    """An empty row, a ruled line, or the fence round text that was copied from Markdown."""
    return line.startswith("```") or not line.strip(_SEPARATORS + ' "-=:*_')


def is_truth(cell: str) -> bool:
    return cell.lower() in _TRUTH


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


def column_name(cell: str) -> str:
    """One spelling for `Track ID`, `track_id` and `"track id"`."""
    return " ".join(cell.lower().replace("_", " ").split()).strip('"*\ufeff ')


def _tidied(cell: str) -> str:
    """Cells that look the same must be equal, since they are used as keys."""
    return unicodedata.normalize("NFC", cell.replace("\xa0", " ").strip())


def _is_note(cells: Sequence[str], where: str) -> bool:
    if cells and cells[0].startswith("#"):
        if cells[0][1:].isdecimal() and any(cells[1:]):
            raise FileError(
                f"{where}: '{cells[0]}' may be a number or begin a comment: remove the #, "
                "or put a space after it to skip the row"
            )
        return True
    return is_decoration("".join(cells))
