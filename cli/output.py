"""Printing results: JSON for programs, aligned columns for people, and bars on a terminal."""

import json
import sys
from collections.abc import Mapping, Sequence
from typing import Any

import click

_BAR_WIDTH = 20


def print_json(document: Any) -> None:
    click.echo(json.dumps(document, indent=2))


def print_rows(rows: Sequence[Mapping[str, Any]]) -> None:
    """A table whose columns are the rows' keys."""
    columns = list(rows[0])
    cells = [[_text(row[column]) for column in columns] for row in rows]
    if "probability" in columns and _can_draw_bars():
        at = columns.index("probability")
        for line, row in zip(cells, rows, strict=True):
            line[at] += " " + _bar(row["probability"])
    widths = [max(map(len, column)) for column in zip(columns, *cells, strict=True)]
    header, *lines = (
        "  ".join(map(str.ljust, line, widths)).rstrip() for line in [columns, *cells]
    )
    click.echo("\n".join([click.style(header, bold=True), *lines]))


def print_summary(summary: Mapping[str, Any], as_json: bool) -> None:
    if as_json:
        print_json(summary)
        return
    width = max(map(len, summary))
    for name, value in summary.items():
        if value not in (None, [], {}):
            click.echo(f"{name.replace('_', ' '):{width}}  {_text(value)}")


def warn(message: str) -> None:
    click.echo(f"Warning: {printable(message)}", err=True)


def printable(text: str) -> str:
    """The text with its control characters spelt out, so that none can steer the terminal."""
    return "".join(c if c.isprintable() or c == "\n" else repr(c)[1:-1] for c in text)


def _text(value: Any) -> str:
    if value is None:
        return "-"
    if isinstance(value, float):
        return f"{value:.3f}"
    if isinstance(value, Mapping):
        return ", ".join(f"{_text(key)}: {_text(item)}" for key, item in value.items())
    if isinstance(value, list | tuple):
        return "; ".join(map(_text, value))
    return printable(str(value))


def _can_draw_bars() -> bool:
    return sys.stdout.isatty() and (sys.stdout.encoding or "").lower().startswith("utf")


def _bar(probability: float) -> str:
    return ("█" * round(probability * _BAR_WIDTH)).ljust(_BAR_WIDTH, "·")
