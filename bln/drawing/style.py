"""What the formats share: the look of each relation, and how numbers and names are written."""

import html
from typing import NamedTuple

from ...knowledge import AT_LOCATION, HAS_PROPERTY, IS_A, USED_FOR
from ..model.facts import BELONGS_AT


class Look(NamedTuple):
    """`prefix` goes before a concept, so that colour is never the only sign of a relation."""

    prefix: str
    colour: str
    tint: str


LOOKS = {
    IS_A: Look("", "#2563a8", "#e9f1fb"),
    HAS_PROPERTY: Look("is ", "#9b4a97", "#f8edf7"),
    USED_FOR: Look("for ", "#b4530a", "#fdf1e4"),
    AT_LOCATION: Look("at ", "#0b7a63", "#e5f5f0"),
    BELONGS_AT: Look("belongs at ", "#6b6a12", "#f5f5df"),
}
INK, MUTED, PAPER = "#1c2430", "#5b6675", "#ffffff"
FONT = "Helvetica, Arial, 'Liberation Sans', sans-serif"


class Face(NamedTuple):
    """A node's colours, and what it says of its atom."""

    fill: str
    ink: str
    accent: str
    value: str


def face_of(relation: str, probability: float, given: bool | None) -> Face:
    look = LOOKS[relation]
    if given is None:
        return Face(look.tint, INK, look.colour, rounded(probability))
    return Face(look.colour if given else MUTED, PAPER, PAPER, str(given).lower())


def rounded(probability: float) -> str:
    """Two decimals, but only a certainty is shown as 0 or 1.

    >>> [rounded(p) for p in (0, 0.001, 0.5, 0.999, 1)]
    ['0', '<.01', '.50', '>.99', '1']
    """
    if min(probability, 1 - probability) < 1e-12:
        return str(round(probability))
    text = f"{probability:.2f}"
    return {"0.00": "<.01", "1.00": ">.99"}.get(text, text[1:])


def one_line(text: str) -> str:
    """XML cannot hold control characters at all, even escaped."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def escaped(text: str) -> str:
    return html.escape(one_line(text))
