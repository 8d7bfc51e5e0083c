"""What a query returns, and its table in a notebook, which takes the notebook's text colour."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any, NamedTuple

from ...common.errors import InputError

_ROWS_IN_VIEW = 12
_LEFT = 'style="text-align:left"'


class Answer(NamedTuple):
    """One probability. `name` is the concept that it is about, as it was spelt.

    `basis` is "observed", "stated", "inherited", "similarity" or "nothing". A low probability
    that rests on nothing means "unknown"; on anything else, it means "no".
    """

    atom: str
    name: str
    probability: float
    stderr: float
    basis: str


@dataclass(frozen=True)
class Result:
    """The answers to one query. For a wildcard they are many, the likeliest first."""

    answers: tuple[Answer, ...]
    method: str
    samples: int

    @property
    def probability(self) -> float:
        return self._only.probability

    @property
    def stderr(self) -> float:
        return self._only.stderr

    @property
    def basis(self) -> str:
        return self._only.basis

    @property
    def _only(self) -> Answer:
        if len(self.answers) != 1:
            raise InputError(f"this query has {len(self.answers)} answers: read .answers")
        return self.answers[0]

    def __iter__(self) -> Iterator[Answer]:
        return iter(self.answers)

    def as_json(self) -> dict[str, Any]:
        answers = [answer._asdict() for answer in self.answers]
        return {"answers": answers, "method": self.method, "samples": self.samples}

    def _repr_html_(self) -> str:
        return _as_html(self)


def _as_html(result: Result) -> str:
    """A row and a bar for each answer. A wildcard's long tail is folded away."""
    first, rest = result.answers[:_ROWS_IN_VIEW], result.answers[_ROWS_IN_VIEW:]
    more = f"<details><summary>{len(rest)} more</summary>{_table(rest)}</details>" if rest else ""
    method = result.method + (f", {result.samples:,} samples" if result.samples else "")
    return f"<div>{_table(first)}{more}<small>Method: {escape(method)}</small></div>"


def _table(answers: Sequence[Answer]) -> str:
    header = "".join(f"<th {_LEFT}>{name}</th>" for name in ("atom", "probability", "basis"))
    rows = "".join(map(_row, answers))
    return f"<table><thead><tr>{header}</tr></thead><tbody>{rows}</tbody></table>"


def _row(answer: Answer) -> str:
    bar = (
        '<span style="display:inline-block;width:8em;background:#8883;margin-right:.6em">'
        f'<span style="display:block;height:.7em;width:{answer.probability:.1%};'
        'background:#2563a8"></span></span>'
    )
    error = f" ± {answer.stderr:.3f}" if answer.stderr else ""
    cells = (
        f"<code>{escape(answer.atom)}</code>",
        f"{bar}{answer.probability:.3f}{error}",
        escape(answer.basis),
    )
    return "<tr>" + "".join(f"<td {_LEFT}>{cell}</td>" for cell in cells) + "</tr>"
