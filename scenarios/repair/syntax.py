"""PDDL text as nested lists that remember their place, so that an edit leaves the rest alone."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from ...common.limits import MAX_NESTING, check_limit
from .results import PddlError

ROOT_TYPE = "object"

_TOKEN = re.compile(r";[^\r\n]*|[()]|\??[^\s();?]+|\?")


class Word(str):
    """A token in lower case. `start` and `end` are offsets into the text."""

    start: int
    end: int


class Block(list[Any]):
    """The words and blocks between two brackets."""

    start: int
    end: int

    @property
    def head(self) -> str:
        return self[0] if self and isinstance(self[0], str) else ""

    def sections(self, *heads: str) -> list["Block"]:
        return [item for item in self if isinstance(item, Block) and item.head in heads]

    def entries(self, *heads: str) -> list[Any]:
        return [entry for section in self.sections(*heads) for entry in section[1:]]


class Source(NamedTuple):
    path: str
    text: str

    def error(self, offset: int, cause: str) -> PddlError:
        line = self.text.count("\n", 0, offset) + 1
        return PddlError(f"{self.path} is malformed PDDL: line {line}: {cause}")


@lru_cache(maxsize=4)
def parse(source: Source) -> Block:
    """The `(define ...)` of a file. Callers share the result, and must not change it."""
    stack = [Block()]
    for token in _TOKEN.finditer(source.text):
        if token[0] == "(":
            block = Block()
            block.start = token.start()
            stack[-1].append(block)
            stack.append(block)
            check_limit(f"nested brackets in {source.path}", len(stack) - 1, MAX_NESTING)
        elif token[0] == ")":
            if len(stack) == 1:
                raise source.error(token.start(), "there is a ')' too many")
            stack.pop().end = token.end()
        elif not token[0].startswith(";"):
            if stray := re.search(r"[^!-~]", token[0]):
                raise source.error(token.start(), f"PDDL does not allow the character {stray[0]!r}")
            word = Word(token[0].lower())
            word.start, word.end = token.span()
            stack[-1].append(word)
    if len(stack) > 1:
        raise source.error(stack[-1].start, "a '(' is never closed")
    if not stack[0]:
        raise PddlError(f"{source.path} holds no PDDL")
    first, *rest = stack[0]
    if rest or not isinstance(first, Block) or first.head != "define":
        stray_item = rest[0] if rest and isinstance(first, Block) else first
        raise source.error(stray_item.start, "expected one (define ...), and nothing outside it")
    return first


class Group(NamedTuple):
    """The `a b - t` of a typed list. `marker` has its dash and type, and is empty without them."""

    names: Sequence[Any]
    marker: Sequence[Any]

    @property
    def type(self) -> Any:
        return self.marker[1] if self.marker else ROOT_TYPE


def groups(items: Sequence[Any], source: Source) -> Iterator[Group]:
    start = 0
    for at, item in enumerate(items):
        if item == "-":
            if at + 1 == len(items):
                raise source.error(item.start, "a type must follow '-'")
            yield Group(items[start:at], items[at : at + 2])
            start = at + 2
    if items[start:]:
        yield Group(items[start:], ())


class Editor:
    """Collects changes to a text, and then makes them all at once."""

    def __init__(self, source: Source) -> None:
        self.source, self.tree = source, parse(source)
        self._edits: list[tuple[int, int, str]] = []

    def insert(self, offset: int, text: str) -> None:
        self._edits.append((offset, offset, text))

    def replace(self, item: Word | Block, text: str) -> None:
        self._edits.append((item.start, item.end, text))

    def remove(self, item: Word | Block) -> None:
        """Take the blanks before it too, so that no gap is left, but no line break."""
        start = item.start
        while self.source.text[start - 1] in " \t":
            start -= 1
        is_first_on_line = self.source.text[start - 1] in "\r\n"
        self._edits.append((item.start if is_first_on_line else start, item.end, ""))

    def result(self) -> Source:
        text, pieces, done = self.source.text, [], 0
        for start, end, new in sorted(self._edits, key=lambda edit: edit[:2]):
            pieces += [text[done:start], new]
            done = end
        return self.source._replace(text="".join([*pieces, text[done:]]))
