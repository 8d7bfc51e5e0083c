"""Plain Bayesian networks in BIF, the Bayesian Interchange Format."""

import math
import re
from collections.abc import Container, Mapping, Sequence
from functools import cache
from itertools import chain
from typing import Any

import numpy as np
from lark import Token, Tree

from ...common.limits import MAX_EXPANDED_ENTRIES, check_limit
from ..template import ModelError
from ..template.syntax import COMMENTS, Builder, Language
from .variables import Floats, Variable, child_fastest, located, observed_state, read_numbers

_PROPERTY = r'property\b(?:"[^"]*"|[^;"])*'
# A row's numbers are one token, because parsing costs time per token.
_GRAMMAR = rf"""
start: (network | variable | probability)*
network: _NETWORK WORD* _OPEN_SET PROPERTY* _CLOSE_SET
variable: _VARIABLE names _OPEN_SET properties TYPE _states properties _CLOSE_SET
_states: _OPEN_SET names _CLOSE_SET _SEMICOLON
properties: PROPERTY*
probability: PROBABILITY family _OPEN_SET (row | table | default | PROPERTY)* _CLOSE_SET
family: _OPEN names (_GIVEN names)? _CLOSE
row: _OPEN names _CLOSE NUMBERS _SEMICOLON
table: _TABLE NUMBERS _SEMICOLON
default: _DEFAULT NUMBERS _SEMICOLON
names: phrase (_COMMA phrase)*
phrase: WORD+

_NETWORK: /network\b/i
_VARIABLE: /variable\b/i
PROBABILITY: /probability\b/i
PROPERTY: /{_PROPERTY};/i
TYPE: /type\s+discrete\s*\[\s*\d{{1,9}}\s*\]/i
_TABLE: /table\b/i
_DEFAULT: /default\b/i
WORD: /"[^"\n]*"|(?!\/[\/*])[^\s"(){{}},;|]+/
NUMBERS: /[\d.][\d.eE+\-,\s]*/
_SEMICOLON: ";"
_COMMA: ","
_GIVEN: "|"
_OPEN: "("
_CLOSE: ")"
_OPEN_SET: "{{"
_CLOSE_SET: "}}"
{COMMENTS}
"""
_TERMINAL_DESCRIPTIONS = {
    "_VARIABLE": "'variable'",
    "PROBABILITY": "'probability'",
    "TYPE": "'type discrete [ N ]'",
    "_TABLE": "'table'",
    "WORD": "a name",
    "NUMBERS": "numbers",
    "_COMMA": "','",
    "_GIVEN": "'|'",
    "_OPEN": "'('",
    "_CLOSE": "')'",
    "_OPEN_SET": "'{'",
    "_CLOSE_SET": "'}'",
    "_SEMICOLON": "';'",
}
# Quoted names and properties are matched only so that a `//` within them is not a comment.
_COMMENT = re.compile(rf'(?i)"[^"\n]*"|\b{_PROPERTY}|(?P<comment>//.*|/\*[\s\S]*?\*/)|/\*[\s\S]*')


_Phrases = list[list[str]]
"""A list of names as written: the words between one comma and the next."""


class _Builder(Builder):
    def phrase(self, words: list[Token]) -> list[str]:
        return [word.strip('"') for word in words]

    def names(self, phrases: _Phrases) -> _Phrases:
        return phrases


def parse_bif(text: str, source: str) -> list[Variable]:
    if "/" in text:  # Large files are mostly numbers, and seldom have comments.
        text = _COMMENT.sub(_blanked, text)
    blocks = _language().parse(text, source).children
    states: dict[str, tuple[str, ...]] = {}
    observed: dict[str, str | None] = {}
    for block in blocks:
        if block.data == "variable":
            words, before, declared_type, own, after = block.children
            name = " ".join(chain(*words))
            if name in states:
                raise ModelError(f"{source}, line {_line(block)}: {name} is declared twice")
            states[name] = _names(own, int(re.sub(r"\D", "", declared_type)))
            properties = (*before.children, *after.children)
            observed[name] = observed_state(entry[len("property") : -1] for entry in properties)
    places = {name: at for at, name in enumerate(states)}
    found: dict[str, Variable] = {}
    entries = 0
    for block in blocks:
        if block.data == "probability":
            family, *rows = (child for child in block.children if isinstance(child, Tree))
            name, *parents = names = _variables(family.children, states)
            line = _line(block)
            with located(source, line):
                if strangers := [other for other in names if other not in states]:
                    raise ModelError(f"the file has no variable '{strangers[0]}'")
                if name in found:
                    raise ModelError(f"{name} has two tables")
                entries += math.prod(len(states[other]) for other in names)
                check_limit(f"table entries in {source}", entries, MAX_EXPANDED_ENTRIES)
                numbers = _table(name, parents, rows, states)
            own_parents = tuple(places[parent] for parent in parents)
            found[name] = Variable(
                name, states[name], own_parents, numbers, line, observed=observed[name]
            )
    if lacking := [name for name in states if name not in found]:
        raise ModelError(f"{source}: {lacking[0]} has no table")
    return [found[name] for name in states]


def _table(
    name: str, parents: list[str], entries: list[Tree], states: Mapping[str, Sequence[str]]
) -> Floats:
    """Rows go where their labels say, in whatever order they come."""
    table = np.full([len(states[other]) for other in (*parents, name)], np.nan)
    for entry in sorted(entries, key=lambda entry: entry.data != "default"):
        parts: list[Any] = entry.children
        numbers = read_numbers(parts[-1])
        needed = table.size if entry.data == "table" else table.shape[-1]
        if len(numbers) != needed:
            raise ModelError(f"{name} needs {needed} numbers on line {_line(entry)}")
        if entry.data == "table":
            table[...] = child_fastest(numbers, table.shape[-1]).reshape(table.shape)
        elif entry.data == "default":
            table[...] = numbers
        else:
            labels = _names(parts[0], len(parents))
            try:
                row = tuple(
                    states[p].index(label) for p, label in zip(parents, labels, strict=True)
                )
            except ValueError:
                raise ModelError(
                    f"({', '.join(labels)}) on line {_line(entry)} are not states of "
                    f"({', '.join(parents)})"
                ) from None
            table[row] = numbers
    if np.isnan(table).any():
        row = np.unravel_index(np.isnan(table).argmax(), table.shape)
        labels = tuple(states[parent][at] for parent, at in zip(parents, row, strict=False))
        raise ModelError(f"{name} has no row for ({', '.join(labels)})")
    return table.ravel()


def _blanked(match: re.Match[str]) -> str:
    """Spaces for a comment, which may lie inside a token. Lines and columns stay as they were."""
    return re.sub(r".", " ", match[0]) if match["comment"] else match[0]


def _names(phrases: _Phrases, expected: int) -> tuple[str, ...]:
    """pgmpy separates names by commas and allows spaces in them. JavaBayes separates by spaces."""
    return tuple(map(" ".join, phrases) if len(phrases) == expected else chain(*phrases))


def _variables(family: list[Any], declared: Container[str]) -> list[str]:
    """A phrase is one name if a variable has it, and otherwise each word is."""
    phrases = chain(*family)
    return [
        name
        for words in phrases
        for name in ([" ".join(words)] if " ".join(words) in declared else words)
    ]


def _line(tree: Tree) -> int:
    return next(tree.scan_values(lambda value: isinstance(value, Token))).line


@cache
def _language() -> Language:
    return Language(_GRAMMAR, "start", _Builder(), _TERMINAL_DESCRIPTIONS)
