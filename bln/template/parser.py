"""Text to queries, evidence and formulas.

Each function raises `ParseError`, which marks the place. `source` names the file that the text
came from.
"""

import re
from functools import lru_cache
from typing import Any

from ...common.errors import InputError
from ...common.limits import MAX_EVIDENCE_CHARACTERS, MAX_QUERY_CHARACTERS, check_limit
from .errors import ModelError
from .formulas import FALSE, KEYWORD_PATTERN, TRUE, Atom, Formula, Literal, Query, check_nesting
from .statements import Database

_WORDS = r" *(\w+(?: \w+)*|\*) *"
_LITERAL = rf" *(!?)(?!{KEYWORD_PATTERN})([A-Z][a-z]\w+)\({_WORDS},{_WORDS}\) *"
_LITERALS = rf"{_LITERAL}(?:,{_LITERAL})*"
_find_plain_literals = re.compile(_LITERAL).findall
_match_plain_query = re.compile(
    rf"P\((?P<targets>{_LITERALS})(?:\|(?P<evidence>{_LITERALS}))?\)"
).fullmatch


def parse_query(text: str, *, bare_names: bool = False) -> Query:
    """Read `P(A(x), B(x) | C(x), !D(x), f(x)=Value)`. With `bare_names`, `A` means `A()`."""
    return _parse_short(_checked(text, MAX_QUERY_CHARACTERS), "query", bare_names)


def parse_literals(text: str) -> tuple[Literal, ...]:
    """Read `IsA(x,Sock), !AtLocation(x,Sofa)`."""
    return _parse_short(_checked(text, MAX_QUERY_CHARACTERS), "literals", False)


def parse_formula(text: str, source: str | None = None, *, bracketed: bool = False) -> Formula:
    """Read one formula, which may end in a full stop. `bracketed` is as in `parse_formulas`."""
    return _parse_formulas(_checked(text, MAX_QUERY_CHARACTERS), "sentence", source, bracketed)[0]


def parse_formulas(
    text: str, source: str | None = None, *, bracketed: bool = False
) -> tuple[Formula, ...]:
    """Read a file's formulas, each of which ends in a full stop.

    `bracketed` refuses a mix of `^` and `v` without brackets, which ProbCog reads the other way.
    """
    return _parse_formulas(_checked(text, MAX_EVIDENCE_CHARACTERS), "formulas", source, bracketed)


def parse_database(text: str, source: str | None = None) -> Database:
    """Read a file's literals, and its lists of entities such as `place = {Sink, Drawer}`."""
    return _parse(_checked(text, MAX_EVIDENCE_CHARACTERS), "database", source, bare_names=True)


def _checked(text: str, limit: int) -> str:
    if not isinstance(text, str):
        raise InputError(f"expected text to parse, not {type(text).__name__}")
    check_limit("characters to parse", len(text), limit)
    return text


def _parse_formulas(
    text: str, start: str, source: str | None, bracketed: bool
) -> tuple[Formula, ...]:
    formulas = _parse(text, start, source)
    probcog_readings = _parse(text, start, source, or_binds_tighter=True) if bracketed else formulas
    for formula, probcog_reading in zip(formulas, probcog_readings, strict=True):
        check_nesting(formula)
        if formula != probcog_reading:
            check_nesting(probcog_reading)
            raise ModelError(
                f"{f'{source}: ' if source else ''}a formula mixes '^' and 'v' without brackets. "
                "Write it as one of these:\n"
                f"  {probcog_reading}    (as ProbCog reads it)\n"
                f"  {formula}    (as Situated's own grammar does)"
            )
    return formulas


@lru_cache(maxsize=256)
def _parse_short(text: str, start: str, bare_names: bool) -> Any:
    """Robots ask the same things over and over, and the results are immutable."""
    plain = _plain_query(text) if start == "query" else None
    return plain or _parse(text, start, None, bare_names)


def _plain_query(text: str) -> Query | None:
    """Most queries need no grammar, whose start-up takes longer than all the rest of an answer."""
    if (match := _match_plain_query(text)) is None:
        return None
    sides = [
        tuple(
            Literal(Atom(function, (first, second)), FALSE if negation else TRUE)
            for negation, function, first, second in _find_plain_literals(side)
        )
        for side in match.group("targets", "evidence")
        if side
    ]
    return Query(*sides)


def _parse(
    text: str,
    start: str,
    source: str | None,
    bare_names: bool = False,
    or_binds_tighter: bool = False,
) -> Any:
    # Importing lark takes longer than most queries, and many programs never parse.
    from .grammar import language

    return language(start, bare_names, or_binds_tighter).parse(text, source)
