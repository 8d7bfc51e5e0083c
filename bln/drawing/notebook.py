"""Answers as an HTML table. It takes the notebook's own text colour, so dark themes suit it."""

from collections.abc import Sequence

from ..asking.answering import Answer, Result
from .style import LOOKS, escaped

_ROWS_IN_VIEW = 12
_LEFT = 'style="text-align:left"'


def result_html(result: Result) -> str:
    """A row and a bar for each answer. A wildcard's long tail is folded away."""
    first, rest = result.answers[:_ROWS_IN_VIEW], result.answers[_ROWS_IN_VIEW:]
    more = f"<details><summary>{len(rest)} more</summary>{_table(rest)}</details>" if rest else ""
    method = result.method + (f", {result.samples:,} samples" if result.samples else "")
    return f"<div>{_table(first)}{more}<small>Method: {escaped(method)}</small></div>"


def _table(answers: Sequence[Answer]) -> str:
    header = "".join(f"<th {_LEFT}>{name}</th>" for name in ("atom", "probability", "basis"))
    rows = "".join(map(_row, answers))
    return f"<table><thead><tr>{header}</tr></thead><tbody>{rows}</tbody></table>"


def _row(answer: Answer) -> str:
    relation = answer.atom.lstrip("!").partition("(")[0]
    colour = LOOKS[relation].colour
    bar = (
        '<span style="display:inline-block;width:8em;background:#8883;margin-right:.6em">'
        f'<span style="display:block;height:.7em;width:{answer.probability:.1%};'
        f'background:{colour}"></span></span>'
    )
    error = f" ± {answer.stderr:.3f}" if answer.stderr else ""
    cells = (
        f"<code>{escaped(answer.atom)}</code>",
        f"{bar}{answer.probability:.3f}{error}",
        escaped(answer.basis),
    )
    return "<tr>" + "".join(f"<td {_LEFT}>{cell}</td>" for cell in cells) + "</tr>"
