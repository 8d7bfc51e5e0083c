"""ProbCog's declarations: `.blnd` and `.blog` files."""

import re
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any, NamedTuple

from lark import Token

from ..template import ModelError
from ..template.formulas import NAME_PATTERN
from ..template.syntax import COMMENTS, Builder, Language, expand_ranges

_GRAMMAR = rf"""
start: (_statement _SEMICOLON?)*
_statement: types | guaranteed | function | combining | uniform | key
    | fragments | constraints | prolog
types: _TYPE type (_COMMA type)*
type: NAME [_ISA NAME]
guaranteed: _GUARANTEED NAME (_members | _IS _OPEN_SET _members _CLOSE_SET)
_members: (NAME | span) (_COMMA (NAME | span))*
span: NAME _UP_TO NAME
function: (RANDOM | LOGICAL) NAME NAME (_OPEN _names? _CLOSE)?
combining: _COMBINING NAME NAME
uniform: _UNIFORM _names
key: _KEY NAME _OPEN _names _CLOSE
fragments: _FRAGMENTS PATH
constraints: _CONSTRAINTS PATH
prolog: PROLOG
_names: NAME (_COMMA NAME)*

_TYPE: /type\b/i
_ISA: /isa\b/i
_GUARANTEED: /guaranteed\b/i
RANDOM: /random\b/i
LOGICAL: /logical\b/i
_COMBINING: /combining-rule\b/i
_UNIFORM: /uniform-default\b/i
_KEY: /relationKey\b/i
_FRAGMENTS: /fragments\b/i
_CONSTRAINTS: /constraints\b/i
PROLOG: /prolog\b.*/i
NAME: /{NAME_PATTERN}/
PATH: /[^\s;](?:(?!\s+\/[\/*])[^;\n])*/
_SEMICOLON: ";"
_COMMA: ","
_UP_TO: ".."
_IS: "="
_OPEN: "("
_CLOSE: ")"
_OPEN_SET: "{{"
_CLOSE_SET: "}}"
{COMMENTS}
"""
_TERMINAL_DESCRIPTIONS = {
    "NAME": "a name",
    "PATH": "a file's name",
    "_ISA": "'isa'",
    "_COMMA": "','",
    "_IS": "'='",
    "_OPEN": "'('",
    "_CLOSE": "')'",
    "_OPEN_SET": "'{'",
    "_CLOSE_SET": "'}'",
    "_SEMICOLON": "';'",
    "_TYPE": "a declaration (type, guaranteed, random, logical, combining-rule, fragments, ...)",
}


class Signature(NamedTuple):
    """A function. One that is `logical` is false wherever the evidence does not say it is true."""

    name: str
    argument_types: tuple[str, ...]
    value_type: str
    is_logical: bool

    @property
    def is_boolean(self) -> bool:
        return self.value_type.lower() == "boolean"


@dataclass
class Declarations:
    """`files` has the names given after `fragments` and `constraints`, under those keys."""

    types: set[str] = field(default_factory=set)
    supertypes: dict[str, str] = field(default_factory=dict)
    guaranteed: dict[str, tuple[str, ...]] = field(default_factory=dict)
    signatures: dict[str, Signature] = field(default_factory=dict)
    combining_rules: dict[str, str] = field(default_factory=dict)
    uniform_default: list[str] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)

    @cached_property
    def entity_types(self) -> set[str]:
        """The types that have entities to ground over. The others only list functions' values."""
        types = {name for s in self.signatures.values() for name in s.argument_types}
        return types.union(self.supertypes, self.supertypes.values())


def parse_declarations(text: str, source: str) -> Declarations:
    found = Declarations()
    guaranteed: dict[str, list[str | range]] = {}
    for statement in _language().parse(text, source).children:
        where = f"{source}, line {next(statement.scan_values(bool)).line}"
        parts = [str(part) if isinstance(part, Token) else part for part in statement.children]
        match statement.data, parts:
            case "types", _:
                for name, supertype in (part.children for part in statement.children):
                    found.types.add(str(name))
                    if supertype is not None:
                        _declare(found.supertypes, str(name), str(supertype), where)
            case "guaranteed", [name, *members]:
                guaranteed.setdefault(name, []).extend(members)
            case "uniform", names:
                found.uniform_default += names
            case "function", [sort, value_type, name, *types]:
                signature = Signature(name, tuple(types), value_type, sort.lower() == "logical")
                _declare(found.signatures, name, signature, where)
            case "combining", [name, rule]:
                _declare(found.combining_rules, name, rule.lower(), where)
            case "fragments" | "constraints" as keyword, [path]:
                _declare(found.files, str(keyword), path.strip(), where)
            case "prolog", [rule]:
                predicate = re.split(r"[\s(]+", f"{rule} ")[1]
                raise ModelError(
                    f"{where}: Prolog rules are not supported. Delete them, and list the true "
                    f"atoms of {predicate or 'their predicates'} in the evidence"
                )
            # A relationKey only speeds up ProbCog's search for parents, so it is passed over.
    for name, entities in expand_ranges(guaranteed).items():
        found.guaranteed[name] = tuple(dict.fromkeys(entities))
    return found


def _declare(declared: dict[str, Any], name: str, meaning: object, where: str) -> None:
    if declared.setdefault(name, meaning) != meaning:
        raise ModelError(f"{where}: {name} is declared twice, and differently")


@cache
def _language() -> Language:
    return Language(_GRAMMAR, "start", Builder(), _TERMINAL_DESCRIPTIONS)
