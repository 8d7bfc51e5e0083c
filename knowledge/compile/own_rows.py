"""Users' own rows for the catalogue: read as people save them, checked, and stored in a pack."""

import difflib
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ...common.errors import FileError
from ...common.files import PathLike, read_text
from ...common.limits import MAX_CATALOGUE_ROWS, MAX_NAME_CHARACTERS, check_limit
from ...common.tables import Row, find_header, rows_in
from ..catalogue import SHIPPED, Catalogue, CatalogueError, key_of
from ..catalogue.cells import ADDS, NONE
from ..catalogue.checks import row_faults
from ..catalogue.table import IN_CONTEXT, Line, Table, items_of, read_lines
from ..pack.pack import Pack
from ..pack.sense_checks import sense_faults
from ..pack.spelling import plain


class Layout(NamedTuple):
    """One of the catalogue's tables: its name there, its file in a pack, and its columns."""

    table: str
    file: str
    columns: list[str]


_THINGS = "names, kind, sense, materials, cm, g, properties, hazards, made for, also, kept, left"
_LAYOUTS = (
    Layout("things", "things/own.txt", items_of(f"{_THINGS}, if, exposes, like")),
    Layout("uses", "uses/own.txt", items_of("names, broader, role, needs, involves, unless")),
    Layout("places", "places.txt", items_of("names, sort, kind, within, cm")),
    Layout("materials", "materials.txt", items_of("names, kind, density, properties")),
)
_SPELLINGS = {
    "name": "names",
    "kinds": "kind",
    "material": "materials",
    "hazard": "hazards",
    "property": "properties",
    "size cm": "cm",
    "mass g": "g",
    "madefor": "made for",
}
_NOTES = ("note", "notes", "comment", "comments", "remark", "remarks")
_NUMBERS = ("cm", "g", "density")
_DECIMAL_COMMA = re.compile(r"\d+,\d{1,2}")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_SHOWN_FAULTS = 10


class OwnRows(NamedTuple):
    path: Path
    layout: Layout
    rows: list[Row]


def read_own_rows(path: PathLike) -> OwnRows:
    """A table of things, uses, places or materials. Its columns tell which."""
    text = read_text(path)
    first = "name" if find_header(text, ["name"]) else "names"
    every_column = [column for layout in _LAYOUTS for column in layout.columns]
    rows = rows_in(text, path, [first], [*every_column, *_SPELLINGS])
    if not rows:
        raise FileError(f"{path} has no rows under its header")
    check_limit(f"rows in {path}", len(rows), MAX_CATALOGUE_ROWS)
    columns = [_SPELLINGS.get(column, column) for column in rows[0].cells if column not in _NOTES]
    columns = [column for column in columns if column]
    layout = max(_LAYOUTS, key=lambda layout: len(set(columns) & set(layout.columns)))
    for column in columns:
        if columns.count(column) > 1:
            raise FileError(f"{path} has the column {column} twice")
        # Passing over a misspelt `hazards` would leave a thing harmless.
        if column not in layout.columns:
            near = difflib.get_close_matches(column, layout.columns, n=1)
            advice = f"did you mean {near[0]}?" if near else f"use {', '.join(layout.columns)}"
            raise FileError(f"{path}: a table of {layout.table} has no column '{column}': {advice}")
    return OwnRows(Path(path), layout, [_normalised(row) for row in rows])


def store_own_rows(files: Sequence[OwnRows], base: Pack, folder: Path) -> None:
    """Write the base's own rows and these into `folder`, and refuse any that is faulty."""
    origins: dict[str, str] = {}
    for layout in _LAYOUTS:
        table = getattr(base.catalogue, layout.table)
        rows = [_merged(row, table) for own in files if own.layout == layout for row in own.rows]
        replaced = {items_of(row.cells["names"])[0] for row in rows}
        earlier = base.own_rows / layout.file
        lines = read_lines(earlier) if earlier.exists() else ()
        rows[:0] = [Row(ln.where, ln.cells()) for ln in lines if ln.names[0] not in replaced]
        if rows:
            path = folder / layout.file
            path.parent.mkdir(parents=True, exist_ok=True)
            cells = [[row.cells.get(column, "") for column in layout.columns] for row in rows]
            text = "".join(f"{' | '.join(line)}\n" for line in [layout.columns, *cells])
            path.write_bytes(text.encode())
            origins |= {f"{path}, line {at}": row.where for at, row in enumerate(rows, start=2)}
    if files:
        _check(Catalogue([SHIPPED, folder]), base, folder, origins)


def _normalised(row: Row) -> Row:
    cells = {}
    for column, cell in row.cells.items():
        column = _SPELLINGS.get(column, column)
        if not column and cell:
            raise CatalogueError(f"{row.where}: '{cell}' is in a column that has no heading")
        if column and column not in _NOTES:
            if "|" in cell:
                raise CatalogueError(f"{row.where}: a cell cannot hold '|'")
            # A spreadsheet needs a quote before a cell that starts with + or -.
            cells[column] = " ".join(", ".join(cell.lower().lstrip("'").splitlines()).split())
            if column in ("cm", "g") and _THOUSANDS.fullmatch(cell):
                raise CatalogueError(
                    f"{row.where}: '{cell}' is ambiguous: write no separator for thousands, "
                    "and at most two decimals"
                )
            if column in _NUMBERS and _DECIMAL_COMMA.fullmatch(cell):
                cells[column] = cell.replace(",", ".")
    names = [_name(spelling, row.where) for spelling in items_of(cells["names"])]
    if not names or names[0].startswith(IN_CONTEXT):
        raise CatalogueError(f"{row.where}: a row must begin with a name of its own")
    return Row(row.where, {**cells, "names": ", ".join(names)})


def _name(spelling: str, where: str) -> str:
    name = plain(spelling)
    if not any(map(str.isalpha, name)) or len(name) > MAX_NAME_CHARACTERS:
        raise CatalogueError(f"{where}: '{spelling[:MAX_NAME_CHARACTERS]}' cannot be a name")
    if re.search(r"[<>{};=]", spelling):
        raise CatalogueError(f"{where}: '{spelling}' is no plain name: part names with commas")
    return IN_CONTEXT + name if spelling.startswith(IN_CONTEXT) else name


def _merged(row: Row, table: Table) -> Row:
    """A row that names one of the catalogue's changes only the cells that it fills."""
    first, *others = items_of(row.cells["names"])
    existing = table.find(first)
    for name in others:
        if table.find(name) not in (None, existing):
            raise CatalogueError(
                f"{row.where}: '{name}' already names the {table.noun} '{table.find(name)}': "
                f"write {IN_CONTEXT}{name} to share that name"
            )
    if existing is None:
        return row
    line: Line = table.lines[existing]
    cells = line.cells()
    for column, cell in row.cells.items():
        if cell.startswith(ADDS) and cells.get(column, "") not in ("", NONE):
            cells[column] += f"{';' if column == 'if' else ','} {cell.removeprefix(ADDS).strip()}"
        elif cell:
            cells[column] = cell
    known = set(map(key_of, line.names))
    cells["names"] = ", ".join([*line.names, *(n for n in others if key_of(n) not in known)])
    return Row(row.where, cells)


def _check(catalogue: Catalogue, base: Pack, folder: Path, origins: dict[str, str]) -> None:
    """A user's row may also spoil one of ours, by changing what that inherits."""
    faults = _faults(catalogue, base)
    if faults:
        already = set(_faults(Catalogue.shipped(), base))
        faults = [fault for fault in faults if fault not in already]
    if faults:
        stored = re.compile(rf"{re.escape(str(folder))}[\w/\\.]+, line \d+")
        own = [fault for fault in faults if stored.match(fault)]
        shown = [stored.sub(lambda at: origins[at[0]], fault) for fault in own] or [
            f"your rows contradict one that inherits from them: {fault}" for fault in faults
        ]
        more = [f"and {len(shown) - _SHOWN_FAULTS} more"] if shown[_SHOWN_FAULTS:] else []
        raise CatalogueError("\n".join(shown[:_SHOWN_FAULTS] + more))


def _faults(catalogue: Catalogue, base: Pack) -> list[str]:
    return row_faults(catalogue) + sense_faults(catalogue, base.wordnet)
