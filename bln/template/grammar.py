"""The one grammar of queries, evidence and constraints. `parsing` imports it on first use."""

import json
import re
from functools import cache
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedToken

from .errors import ParseError
from .formulas import (
    ARGUMENT_PATTERN,
    FALSE,
    FUNCTION_PATTERN,
    NAME_PATTERN,
    TRUE,
    And,
    Atom,
    Equal,
    Exists,
    ForAll,
    Formula,
    Iff,
    Implies,
    Literal,
    Not,
    Or,
    Query,
)

_QUOTED = r'"(?:[^"\\]|\\.)*"'

# An atom is one token, which `_read_atom` takes apart, because parsing costs time per token.
# The token may lack its closing bracket, so that the flaw is reported at its exact place.
_GRAMMAR = rf"""
query: _P literals (_GIVEN literals)? _CLOSE
literals: literal (_COMMA literal)*
facts: (literal _COMMA?)*
literal: ATOM                                   -> holds
    | _NOT ATOM                                 -> fails
    | ATOM _IS NAME                             -> has_value

formulas: (formula _STOP)*
sentence: formula _STOP?
?formula: implication
    | implication _IFF formula                  -> iff
?implication: disjunction
    | disjunction _IMPLIES implication          -> implies
?disjunction: conjunction (_OR conjunction)*
?conjunction: unary (_AND unary)*
?unary: ATOM                                    -> holds
    | ATOM _IS NAME                             -> has_value
    | ATOM _IS_NOT NAME                         -> lacks_value
    | NAME _IS NAME                             -> equal
    | NAME _IS_NOT NAME                         -> unequal
    | _NOT unary                                -> negation
    | _EXISTS variables _OPEN formula _CLOSE    -> exists
    | _FORALL variables _OPEN formula _CLOSE    -> for_all
    | _OPEN formula _CLOSE
variables: NAME (_COMMA NAME)*

_NOT.2: /!(?!=)|not\b/i
_EXISTS.2: /exists?\b/i
_FORALL.2: /forall\b/i
ATOM.1: /{FUNCTION_PATTERN}\s*\((?:{_QUOTED}|[^()|!=^"])*\)?/
NAME: /{NAME_PATTERN}|{_QUOTED}/
_AND: /[&^]|and\b/i
_OR: /(?:v|or)\b/i
_IMPLIES.1: "=>"
_IFF: "<=>"
_IS: "="
_IS_NOT: "!="
_P: /p\s*\(/i
_GIVEN: "|"
_OPEN: "("
_CLOSE: ")"
_COMMA: ","
_STOP: "."
%ignore /\s+|\/\/.*|\/\*[\s\S]*?\*\//
"""

_TERMINAL_DESCRIPTIONS = {
    "_P": "'P('",
    "ATOM": "an atom such as f(x)",
    "NAME": "a name",
    "_NOT": "'!'",
    "_EXISTS": "EXIST",
    "_FORALL": "FORALL",
    "_OPEN": "'('",
    "_COMMA": "','",
    "_GIVEN": "'|'",
    "_IS": "'='",
    "_IS_NOT": "'!='",
    "_AND": "'^'",
    "_OR": "'v'",
    "_IMPLIES": "'=>'",
    "_IFF": "'<=>'",
    "_CLOSE": "')'",
    "_STOP": "'.'",
    "$END": "the end of the text",
}
_CONTEXT_CHARACTERS = 70

_match_argument = re.compile(rf"\s*({_QUOTED}|{ARGUMENT_PATTERN})?\s*([,)])?").match


class _Flaw(Exception):
    """A syntax error inside a token, at an offset into the whole text."""

    def __init__(self, position: int, expected: str) -> None:
        self.position = position
        self.expected = expected


def _unquoted(name: str, token: Token, offset: int = 0) -> str:
    if name[0] != '"':
        return str(name)
    try:
        return json.loads(name)
    except json.JSONDecodeError as error:
        position = (token.start_pos or 0) + offset + error.pos
        raise _Flaw(position, "a quoted name in JSON's notation") from None


def _read_atom(token: Token) -> Atom:
    offset = token.index("(")
    function = token[:offset].rstrip()
    arguments: list[str] = []
    while True:
        match = _match_argument(token, offset + 1)
        assert match  # Every part of the pattern is optional.
        argument, delimiter = match.groups()
        if argument:
            arguments.append(_unquoted(argument, token, match.start(1)))
        elif arguments or delimiter != ")":
            raise _Flaw((token.start_pos or 0) + match.end() - bool(delimiter), "an argument")
        if delimiter == ")":
            return Atom(function, tuple(arguments))
        if delimiter is None:
            raise _Flaw((token.start_pos or 0) + match.end(1), "',' or ')'")
        offset = match.start(2)


class _Builder(Transformer):
    """Makes the value of each rule as the parser completes it, so nothing here recurses."""

    def query(self, sides: list[tuple[Literal, ...]]) -> Query:
        return Query(*sides)

    def literals(self, parts: list[Formula]) -> tuple[Formula, ...]:
        return tuple(parts)

    facts = formulas = literals

    def sentence(self, parts: list[Formula]) -> Formula:
        return parts[0]

    def holds(self, parts: list[Token]) -> Literal:
        return Literal(_read_atom(parts[0]), TRUE)

    def fails(self, parts: list[Token]) -> Literal:
        return Literal(_read_atom(parts[0]), FALSE)

    def has_value(self, parts: list[Token]) -> Literal:
        return Literal(_read_atom(parts[0]), _unquoted(parts[1], parts[1]))

    def lacks_value(self, parts: list[Token]) -> Formula:
        return self.negation([self.has_value(parts)])

    def variables(self, names: list[Token]) -> tuple[str, ...]:
        return tuple(_unquoted(name, name) for name in names)

    def equal(self, names: list[Token]) -> Equal:
        return Equal(*self.variables(names))

    def unequal(self, names: list[Token]) -> Not:
        return Not(self.equal(names))

    def negation(self, parts: list[Formula]) -> Formula:
        (operand,) = parts
        if isinstance(operand, Literal) and operand.value == TRUE:
            return Literal(operand.atom, FALSE)
        return Not(operand)

    def conjunction(self, parts: list[Formula]) -> And:
        return And(tuple(parts))

    def disjunction(self, parts: list[Formula]) -> Or:
        return Or(tuple(parts))

    def implies(self, parts: list[Formula]) -> Implies:
        return Implies(*parts)

    def iff(self, parts: list[Formula]) -> Iff:
        return Iff(*parts)

    def exists(self, parts: list[Any]) -> Exists:
        return Exists(*parts)

    def for_all(self, parts: list[Any]) -> ForAll:
        return ForAll(*parts)


@cache
def _parser(start: str) -> Lark:
    # One parser for each start rule, so that a query does not pay for the tables of formulas.
    return Lark(_GRAMMAR, start=start, parser="lalr", transformer=_Builder())


def parse(text: str, start: str, source: str | None) -> Any:
    """The value of `text` under the rule `start`. `source` names its file, if it has one."""
    try:
        return _parser(start).parse(text)
    except _Flaw as flaw:
        position, expected = flaw.position, flaw.expected
    except (UnexpectedCharacters, UnexpectedToken) as error:
        at_end = isinstance(error, UnexpectedToken) and error.token.type == "$END"
        position = len(text.rstrip()) if at_end else error.pos_in_stream or 0
        try:
            expected = _expected_after(text[:position], start)
        except _Flaw as flaw:
            position, expected = flaw.position, flaw.expected
    raise _marked_error(text, position, expected, source)


def _expected_after(prefix: str, start: str) -> str:
    """What may follow `prefix`. Lark's own error lists what may follow its last token anywhere."""
    parser = _parser(start).parse_interactive(prefix)
    parser.exhaust_lexer()
    state = parser.parser_state
    if state.value_stack and getattr(state.value_stack[-1], "type", None) == "ATOM":
        _read_atom(state.value_stack[-1])  # An unfinished atom is the earlier flaw.
    # Lark copies the values for each terminal that it tries, which recurses over deep formulas.
    state.value_stack[:] = [None] * len(state.value_stack)
    accepted = parser.accepts()
    *others, last = [text for name, text in _TERMINAL_DESCRIPTIONS.items() if name in accepted]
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
