"""The one grammar of queries, evidence and constraints. `parser` imports it on first use."""

import json
import re
from functools import cache
from typing import Any

from lark import Token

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
from .statements import Database
from .syntax import COMMENTS, Builder, Flaw, Language, expand_ranges

_QUOTED = r'"(?:[^"\\]|\\.)*"'

# An atom is one token, which `_read_atom` takes apart, because parsing costs time per token.
# The token may lack its closing bracket, so that the flaw is reported at its exact place.
_GRAMMAR = rf"""
query: _P literals (_GIVEN literals)? _CLOSE
literals: literal (_COMMA literal)*
literal: ATOM                                   -> holds
    | _NOT ATOM                                 -> fails
    | ATOM _IS NAME                             -> has_value

formulas: (formula _STOP)*
sentence: formula _STOP?
?formula: implication
    | implication _IFF formula                  -> iff
?implication: junction
    | junction _IMPLIES implication             -> implies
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
{COMMENTS}
"""

_AND_BINDS_TIGHTER = """
?junction: disjunction
?disjunction: conjunction (_OR conjunction)*
?conjunction: unary (_AND unary)*
"""
_OR_BINDS_TIGHTER = """
?junction: conjunction
?conjunction: disjunction (_AND disjunction)*
?disjunction: unary (_OR unary)*
"""

# Evidence files, and queries on networks whose variables have no arguments.
_BARE_NAMES = """
database: ((literal | members) (_COMMA | _SEMICOLON | _STOP)?)*
members: NAME _IS _OPEN_SET (_member (_COMMA _member)*)? _CLOSE_SET
_member: NAME | span
span: NAME _UP_TO NAME
%extend literal: NAME                           -> holds
    | _NOT NAME                                 -> fails
    | NAME _IS NAME                             -> has_value
_SEMICOLON: ";"
_OPEN_SET: "{"
_CLOSE_SET: "}"
_UP_TO: ".."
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
    "_SEMICOLON": "';'",
    "_OPEN_SET": "'{'",
    "_CLOSE_SET": "'}'",
}

_match_argument = re.compile(rf"\s*({_QUOTED}|{ARGUMENT_PATTERN})?\s*([,)])?").match


def _unquoted(name: str, token: Token, offset: int = 0) -> str:
    if name[0] != '"':
        return str(name)
    try:
        return json.loads(name)
    except json.JSONDecodeError as error:
        position = (token.start_pos or 0) + offset + error.pos
        raise Flaw(position, "a quoted name in JSON's notation") from None


def _read_atom(token: Token) -> Atom:
    if token.type == "NAME":
        return Atom(_unquoted(token, token), ())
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
            raise Flaw((token.start_pos or 0) + match.end() - bool(delimiter), "an argument")
        if delimiter == ")":
            return Atom(function, tuple(arguments))
        if delimiter is None:
            raise Flaw((token.start_pos or 0) + match.end(1), "',' or ')'")
        offset = match.start(2)


class _Builder(Builder):
    def check_last(self, value: Any) -> None:
        if getattr(value, "type", None) == "ATOM":
            _read_atom(value)

    def database(self, parts: list[Any]) -> Database:
        objects: dict[str, list[str | range]] = {}
        for type_name, names in (part for part in parts if not isinstance(part, Literal)):
            objects.setdefault(type_name, []).extend(names)
        facts = tuple(part for part in parts if isinstance(part, Literal))
        return Database(facts, expand_ranges(objects))

    def members(self, parts: list[Any]) -> tuple[str, list[str | range]]:
        names = [part if isinstance(part, range) else _unquoted(part, part) for part in parts[1:]]
        return str(parts[0]), names

    def query(self, sides: list[tuple[Literal, ...]]) -> Query:
        return Query(*sides)

    def literals(self, parts: list[Formula]) -> tuple[Formula, ...]:
        return tuple(parts)

    formulas = sentence = literals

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
def language(start: str, bare_names: bool = False, or_binds_tighter: bool = False) -> Language:
    """One parser for each start rule, so that a query does not pay for the tables of formulas."""
    junctions = _OR_BINDS_TIGHTER if or_binds_tighter else _AND_BINDS_TIGHTER
    grammar = _GRAMMAR + junctions + (_BARE_NAMES if bare_names else "")
    return Language(grammar, start, _Builder(), _TERMINAL_DESCRIPTIONS)
