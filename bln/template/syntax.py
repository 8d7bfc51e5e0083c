"""Parsing with lark, and syntax errors that mark their place."""

from collections.abc import Mapping, Sequence
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedToken

from ...common.limits import MAX_GROUND_VARIABLES, check_limit
from .errors import ParseError

COMMENTS = r"%ignore /\s+|\/\/.*|\/\*[\s\S]*?\*\//"
"""A line for any grammar: skip white space, `// ...` and `/* ... */`."""

_CONTEXT_CHARACTERS = 70
_MOST_DIGITS = 15


class Flaw(Exception):
    """A syntax error that a builder finds, at an offset into the whole text."""

    def __init__(self, position: int, expected: str) -> None:
        self.position = position
        self.expected = expected


class Builder(Transformer):
    """Makes the value of each rule as the parser completes it, so nothing recurses."""

    def check_last(self, value: Any) -> None:
        """Raise `Flaw` if the last token before a syntax error is the earlier fault."""

    def span(self, ends: list[Token]) -> range:
        """The entities `1..3`, for any grammar that has this rule."""
        for end in ends:
            if not (end.isdecimal() and len(end) <= _MOST_DIGITS):
                raise Flaw(end.start_pos or 0, f"a whole number of up to {_MOST_DIGITS} digits")
        return range(int(ends[0]), int(ends[1]) + 1)


def expand_ranges(members: Mapping[str, Sequence[str | range]]) -> dict[str, list[str]]:
    """Each type's entities, with every range written out."""
    ranges = [part for parts in members.values() for part in parts if isinstance(part, range)]
    check_limit("entities", sum(map(len, ranges)), MAX_GROUND_VARIABLES)
    return {
        type_name: [str(name) for part in parts for name in _as_sequence(part)]
        for type_name, parts in members.items()
    }


def _as_sequence(part: str | range) -> Sequence[str | int]:
    return part if isinstance(part, range) else [part]


class Language:
    """`terminals` describes, for messages, each terminal that may be expected."""

    def __init__(
        self, grammar: str, start: str, builder: Builder, terminals: Mapping[str, str]
    ) -> None:
        self._parser = Lark(grammar, start=start, parser="lalr", transformer=builder)
        self._builder = builder
        self._terminals = {**terminals, "$END": "the end of the text"}

    def parse(self, text: str, source: str | None) -> Any:
        """The value of `text`. `source` names its file, if it has one."""
        try:
            return self._parser.parse(text)
        except Flaw as flaw:
            position, expected = flaw.position, flaw.expected
        except (UnexpectedCharacters, UnexpectedToken) as error:
            at_end = isinstance(error, UnexpectedToken) and error.token.type == "$END"
            position = len(text.rstrip()) if at_end else error.pos_in_stream or 0
            try:
                expected = self._expected_after(text[:position])
            except Flaw as flaw:
                position, expected = flaw.position, flaw.expected
        raise _marked_error(text, position, expected, source)

    def _expected_after(self, prefix: str) -> str:
        """What may follow `prefix`. Lark's own error lists what may follow its last token."""
        parser = self._parser.parse_interactive(prefix)
        parser.exhaust_lexer()
        state = parser.parser_state
        if state.value_stack:
            self._builder.check_last(state.value_stack[-1])
        # Lark copies the values for each terminal that it tries, which recurses over deep formulas.
        state.value_stack[:] = [None] * len(state.value_stack)
        accepted = parser.accepts()
        *others, last = [text for name, text in self._terminals.items() if name in accepted]
        return f"{', '.join(others)} or {last}" if others else last


def _marked_error(text: str, position: int, expected: str, source: str | None) -> ParseError:
    before = text[:position].rpartition("\n")[2]
    after = text[position:].partition("\n")[0]
    line, column = text.count("\n", 0, position) + 1, len(before) + 1
    place = f"column {column}"
    if source or "\n" in text.rstrip():
        place = f"line {line}, {place}"
    if len(before) > _CONTEXT_CHARACTERS:
        before = "..." + before[-_CONTEXT_CHARACTERS:]
    if len(after) > _CONTEXT_CHARACTERS:
        after = after[:_CONTEXT_CHARACTERS] + "..."
    # One blank for each tab or control character keeps the caret under its place.
    shown = "".join(letter if letter.isprintable() else " " for letter in before + after)
    return ParseError(
        f"syntax error {f'in {source}, ' if source else 'at '}{place}: expected {expected}\n"
        f"  {shown.rstrip()}\n  {' ' * len(before)}^",
        line,
        column,
    )
