"""Finding the seeds in a list or a table, among titles, numbering, bullets and counts.

Almost any phrase is a valid seed, so a title that slipped through would pass unnoticed. What is
plainly not a seed is dropped, and what may be one is refused, with its line.
"""

import re
from pathlib import Path
from typing import NamedTuple

from ...common.errors import FileError
from ...common.files import PathLike, read_text
from ...common.limits import MAX_NAME_CHARACTERS, MAX_SEED_FILE_CHARACTERS, MAX_SEEDS, check_limit
from ...common.tables import column_name, find_header, is_decoration, rows_in

_NOUNS = ("seed word", "word", "object", "object name", "item", "item name", "thing", "name")
_COLUMNS = [noun + end for noun in ("seed", *_NOUNS, "label", "class name") for end in ("", "s")]
# Of those headings, these name everyday things too.
_ALSO_THINGS = ("seed", "seeds", "label", "labels")
_TITLE_WORD = re.compile(r"(?i)\b(?:list|inventory|report|objects|items|things|words|names)\b")
_TOTALS = ("total", "totals", "grand total", "sum")

_COMMENT = re.compile(r"#|//")
_SEPARATOR = re.compile(r"[,;\t|\uff0c\u3001]")
_NUMBER = re.compile(r"[-+$€£]?\d[\d.,:/ -]*%?")
_BULLET = re.compile(r"(?:[-*+•◦▪·\u2013\u2014]|\(?\d+[.):](?!\d)|\d+ -|[a-z][.)] |\[[ xX]?\])\s*")
_COUNT = re.compile(r"^\d+ ?[x\u00d7] | [x\u00d7] ?\d+$| ?(?:[:=]| [-\u2013]) ?\d+$| ?\(x?\d+\)$")
_BARE_COUNT = re.compile(r"^\d+ | \d+$")
_PLURAL_COUNT = re.compile(r"^\d+ (?=.*s$)")
_REMARK = re.compile(r"[:=(){}\[\]<>]| [-\u2013\u2014] ")


class _Line(NamedTuple):
    """`cells` are those that are not empty."""

    number: int
    cells: list[str]
    has_bullet: bool
    follows_gap: bool

    @property
    def words(self) -> list[str]:
        return [cell for cell in self.cells if not _NUMBER.fullmatch(cell)]


def read_seeds(path: PathLike) -> list[str]:
    """Words on lines of their own or between commas, or a table's column of them."""
    text = read_text(path)
    check_limit(f"characters in {path}", len(text), MAX_SEED_FILE_CHARACTERS)
    if not (words := seeds_in(text, path)):
        raise FileError(f"{path} holds no seed words")
    return words


def seeds_in(text: str, path: PathLike) -> list[str]:
    lines = _lines(text)
    header, column = _header(text, lines, path) or (None, "")
    if header is not None and len(header.cells) > 1:
        # Blank lines stand for the titles, so that messages still give the right line.
        table = "\n" * (header.number - 1) + text.split("\n", header.number - 1)[-1]
        rows = rows_in(table, path, [column])
        entries = [(where, cells[column]) for where, cells in rows if cells[column]]
    else:
        lines = [line for line in lines if line.words and line.number > (header or [0])[0]]
        if header is None and len(lines) > 1:
            _check_no_title(lines, path)
        _check_one_column(lines, path)
        entries = [(f"{path}, line {line.number}", word) for line in lines for word in line.words]
    if entries and entries[-1][1].lower() in _TOTALS:
        entries.pop()
    return _without_counts(entries)


def _lines(text: str) -> list[_Line]:
    """Without comments, bullets, and headings that end in a colon or are underlined."""
    lines: list[_Line] = []
    follows_gap = False
    for number, typed in enumerate(text.split("\n"), start=1):
        line = _COMMENT.split(typed)[0].strip() if typed[:2] not in ("#,", "#;", "#\t") else typed
        is_underline = len(line) > 2 and not line.strip("=-")
        if (
            is_underline
            and not follows_gap
            and lines
            and (len(lines) == 1 or lines[-1].follows_gap)
        ):
            lines.pop()
        if is_decoration(line) or line.rstrip(',;\t"*').endswith(":"):
            follows_gap = True
            continue
        unmarked = line
        for _ in range(2):  # As in "- [x] pan".
            unmarked = unmarked[bullet.end() :] if (bullet := _BULLET.match(unmarked)) else unmarked
        cells = [" ".join(cell.split()).strip("\"'“”* ") for cell in _SEPARATOR.split(unmarked)]
        lines.append(_Line(number, [c for c in cells if c], unmarked != line, follows_gap))
        follows_gap = False
    return lines


def _header(text: str, lines: list[_Line], path: PathLike) -> tuple[_Line, str] | None:
    """The line and the name of the seeds' column. A wide header comes before a one-word title."""
    by_number = {line.number: line for line in lines}
    found = [
        (line, column)
        for column in _COLUMNS
        if (at := find_header(text, [column])) and (line := by_number.get(at[0] + 1))
        if column not in _ALSO_THINGS or _is_first_of_its_width(line, lines)
    ]
    if not found:
        return None
    line, column = min(found, key=lambda pair: (len(pair[0].cells) == 1, pair[0].number))
    below = [other for other in lines if other.number > line.number]
    if not below and len(line.cells) > 1 and column in _ALSO_THINGS:
        return None
    is_table = Path(path).suffix.lower() in (".csv", ".tsv") or any(
        other.has_bullet or other.words != other.cells for other in below
    )
    if not is_table and not {"\t", "|"} & set(text.split("\n")[line.number - 1].strip()):
        raise FileError(
            f"{path}, line {line.number}: '{column}' may be a heading or a seed. For a heading, "
            "save the file as .csv. For a seed, pin its sense, as in seed.n.01"
        )
    return line, column


def _is_first_of_its_width(line: _Line, lines: list[_Line]) -> bool:
    above = [other for other in lines if other.number < line.number]
    is_set_off = len(above) == 1 and line.follows_gap
    return is_set_off or all(len(other.cells) < len(line.cells) for other in above)


def _check_no_title(lines: list[_Line], path: PathLike) -> None:
    first, rest = lines[0], lines[1:]
    suspects = [line for line in lines if not line.has_bullet]
    if len(suspects) == len(lines) or not lines[-1].has_bullet:
        capitalised = [line for line in rest if line.words[0][0].isupper()]
        stands_out = (
            first.words[0][0].isupper()
            and len(capitalised) < len(rest)
            and all(line.follows_gap for line in capitalised)
            and any(line.follows_gap or len(line.cells) > 1 for line in rest)
        )
        is_set_off = len(rest) > 1 and [line for line in rest if line.follows_gap] == rest[:1]
        is_title = (
            stands_out
            or (is_set_off and first.words[0][0].isupper())
            or _TITLE_WORD.search(column_name(first.words[0]))
        )
        suspects = [first] if is_title and len(first.words) == 1 else []
    if suspects:
        raise FileError(
            f"{path}, line {suspects[0].number}: '{suspects[0].words[0]:.80}' looks like a title. "
            "Put # before it, or if it is a seed, write it like the others, further down"
        )


def _check_one_column(lines: list[_Line], path: PathLike) -> None:
    """Rows with numbers, or with values that repeat down a column, are a table's."""
    wide = [line for line in lines if len(line.words) > 1]
    if not wide or len(lines) < 2:
        return
    is_grid = len({len(line.words) for line in lines}) == 1
    columns = zip(*(line.words for line in lines), strict=True) if is_grid else ()
    if any(line.words != line.cells for line in lines) or any(
        len(set(c)) < len(c) for c in columns
    ):
        raise FileError(
            f"{path}, line {wide[0].number}: this looks like a table. Give it a header line in "
            "which the seeds' column is named 'object'"
        )


def _without_counts(entries: list[tuple[str, str]]) -> list[str]:
    """A bare number is a count only before a plural, or in every entry: "9 volt battery" stays."""
    check_limit("seed words", len({word for _, word in entries}), MAX_SEEDS)
    for where, word in entries:
        check_limit(f"characters in a name ({where})", len(word), MAX_NAME_CHARACTERS)
    words = [_COUNT.sub("", word.removeprefix("and ")) for _, word in entries]
    are_counted = len(words) > 1 and all(map(_BARE_COUNT.search, words))
    words = [(_BARE_COUNT if are_counted else _PLURAL_COUNT).sub("", w, count=1) for w in words]
    for (where, typed), word in zip(entries, words, strict=True):
        if (
            _REMARK.search(word)
            or _NUMBER.fullmatch(word)
            or (len(words) == 1 and word.count(" ") > 3)
        ):
            raise FileError(
                f"{where}: '{typed}' is not just a name. Put commas between names, and # before "
                "a remark"
            )
    return words
