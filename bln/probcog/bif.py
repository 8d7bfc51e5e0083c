"""Plain Bayesian networks in BIF, the Bayesian Interchange Format."""

import math
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np
from lark import Token, Tree

from ...common.limits import MAX_EXPANDED_ENTRIES, check_limit
from ..template import ModelError
from ..template.syntax import COMMENTS, Builder, Language
from .variables import Floats, Variable, located, read_numbers

# A row's numbers are one token, because parsing costs time per token.
_GRAMMAR = rf"""
start: (network | variable | probability)*
network: _NETWORK WORD* _OPEN_SET _PROPERTY* _CLOSE_SET
variable: _VARIABLE WORD _OPEN_SET _PROPERTY* _TYPE _states _PROPERTY* _CLOSE_SET
_states: _OPEN_SET _words _CLOSE_SET _SEMICOLON
probability: _PROBABILITY family _OPEN_SET (row | table | default | _PROPERTY)* _CLOSE_SET
family: _OPEN _words (_GIVEN _words)? _CLOSE
row: _OPEN _words _CLOSE NUMBERS _SEMICOLON
table: _TABLE NUMBERS _SEMICOLON
default: _DEFAULT NUMBERS _SEMICOLON
_words: WORD (_COMMA? WORD)*

_NETWORK: /network\b/i
_VARIABLE: /variable\b/i
_PROBABILITY: /probability\b/i
_PROPERTY: /property\b(?:"[^"]*"|[^;"])*;/i
_TYPE: /type\s+discrete\s*\[\s*\d+\s*\]/i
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
    "_PROBABILITY": "'probability'",
    "_TYPE": "'type discrete [ N ]'",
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


def parse_bif(text: str, source: str) -> list[Variable]:
    blocks = _language().parse(text, source).children
    states: dict[str, tuple[str, ...]] = {}
    for block in blocks:
        if block.data == "variable":
            name, *own = _words(block.children)
            if name in states:
                raise ModelError(f"{source}, line {_line(block)}: {name} is declared twice")
            states[name] = tuple(own)
    places = {name: at for at, name in enumerate(states)}
    found: dict[str, Variable] = {}
    entries = 0
    for block in blocks:
        if block.data == "probability":
            family, *rows = block.children
            name, *parents = names = _words(family.children)
            with located(source, _line(block)):
                if strangers := [other for other in names if other not in states]:
                    raise ModelError(f"the file has no variable '{strangers[0]}'")
                if name in found:
                    raise ModelError(f"{name} has two tables")
                entries += math.prod(len(states[other]) for other in names)
                check_limit(f"table entries in {source}", entries, MAX_EXPANDED_ENTRIES)
                numbers = _table(name, parents, rows, states)
            own_parents = tuple(places[parent] for parent in parents)
            found[name] = Variable(name, states[name], own_parents, numbers, _line(block))
    if lacking := [name for name in states if name not in found]:
        raise ModelError(f"{source}: {lacking[0]} has no table")
    return [found[name] for name in states]


def _table(
    name: str, parents: list[str], entries: list[Tree], states: Mapping[str, Sequence[str]]
) -> Floats:
    """Rows go where their labels say, in whatever order they come."""
    table = np.full([len(states[other]) for other in (*parents, name)], np.nan)
    for entry in sorted(entries, key=lambda entry: entry.data != "default"):
        *labels, text = _words(entry.children)
        numbers = read_numbers(text)
        needed = table.size if entry.data == "table" else table.shape[-1]
        if len(numbers) != needed:
            raise ModelError(f"{name} needs {needed} numbers on line {_line(entry)}")
        if (
            entry.data == "table"
        ):  # Here, unlike in XMLBIF, the variable's own state varies slowest.
            table[...] = numbers.reshape(table.shape[-1], -1).T.reshape(table.shape)
        elif entry.data == "default":
            table[...] = numbers
        else:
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
        labels = [states[parent][at] for parent, at in zip(parents, row, strict=False)]
        raise ModelError(f"{name} has no row for ({', '.join(labels)})")
    return table.ravel()


def _words(tokens: list[Any]) -> list[str]:
    return [token.strip('"') for token in tokens]


def _line(tree: Tree) -> int:
    return next(tree.scan_values(lambda value: isinstance(value, Token))).line


@cache
def _language() -> Language:
    return Language(_GRAMMAR, "start", Builder(), _TERMINAL_DESCRIPTIONS)
