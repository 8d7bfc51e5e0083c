"""The small notations inside a cell: weighted terms, inheritance, numbers and bounds."""

import math
import re
from collections.abc import Callable

from .rows import Bound, Need, Shares
from .table import items_of

NONE, ADDS, NOT = "-", "+", "!"

_WEIGHTED = re.compile(r"(.+?) +([01]?\.\d+|[01])")
_BOUND = re.compile(r"(under|over) +([\d.]+) *(cm|g)")
_QUANTITY = {"cm": "size", "g": "mass"}

TermReader = Callable[[str], tuple[str, bool]]
"""From a spelling to a declared term, and False if the spelling names that term's opposite."""


def shares_of(cell: str, read: TermReader, usual: float, inherited: Shares | None = None) -> Shares:
    """The terms of a cell, each with its own probability or else the `usual` one."""
    if not cell:
        return inherited or {}
    shares = {}
    for item in items_of("" if cell == NONE else cell.removeprefix(ADDS)):
        weighted = _WEIGHTED.fullmatch(item)
        spelling, share = (weighted[1], float(weighted[2])) if weighted else (item, usual)
        if share > 1:
            raise ValueError(f"the probability in '{item}' is over 1")
        term, value = read(spelling.removeprefix(NOT))
        shares[term] = share if value != spelling.startswith(NOT) else 1 - share
    if inherited and cell.startswith(ADDS):
        shares.update({term: share for term, share in inherited.items() if term not in shares})
    return shares


def number_of(cell: str, inherited: float | None = None) -> float | None:
    if not cell or cell == NONE:
        return None if cell else inherited
    try:
        number = float(cell)
    except ValueError:
        number = math.nan
    if not 0 < number < math.inf:
        raise ValueError(f"'{cell}' is not a positive number")
    return number


def bound_of(item: str) -> Need | None:
    """`under 25 cm` or `over 300 g`."""
    if (match := _BOUND.fullmatch(item)) is None:
        return None
    return Need(Bound(_QUANTITY[match[3]], float(match[2])), match[1] == "over")


def terms_of(cell: str) -> list[str]:
    return [] if cell == NONE else items_of(cell)
