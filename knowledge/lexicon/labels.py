"""A name as a detector, a simulator or a person writes it, less its ids and brackets."""

import re
from typing import NamedTuple

from ...common.errors import InputError
from ..pack.pack import Pack
from ..pack.spelling import plain
from .words import plain_name

_MARKUP = re.compile(r"[<>{}`\\]|&#?\w+;|\]\(|://")
# Between two digits these are part of a number: "1,000", "1/2".
_SEPARATOR = re.compile(r"[;\n\r\t|]|(?<!\d)[,/]|[,/](?!\d)")
_COORDINATES = re.compile(r"([^|]+)\|(?:[^|]*\|)*[+-]?[\d.]+(?:\|([^|]+))?")
_PATH = re.compile(r"^(?:/[\w.-]+)*/|^(?:[\w.-]+::)+")
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
_SENSE = re.compile(r"(.+?)(?:\.n\.(\d{1,3})|_n_(\d\d))((?:[_ .#-]+(?:\d+|\*))*)", re.IGNORECASE)
_BRACKETS = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
_ACRONYM_END = re.compile(r"(?<=[A-Z])(?=[A-Z][a-z]{2})|(?<=[a-z]{3})(?=[A-Z])")
_NUMBERED = re.compile(r"([a-z']{3,}|tv|pc)\d+")


class Label(NamedTuple):
    """`sense` is the number of a pinned WordNet sense. `is_numbered` says that an id was cut."""

    words: tuple[str, ...]
    hints: tuple[str, ...] = ()
    sense: int | None = None
    is_numbered: bool = False
    lemma: str = ""
    """A pinned word as it was spelt, since deep-freeze and deep freeze have different senses."""


def label_of(name: str, pack: Pack) -> Label:
    """The words of one name. Markup, a list and a bare number are errors."""
    whole = plain_name(name)
    text = _PATH.sub("", _UUID.sub(" 0", _without_coordinates(name.strip())))
    if _MARKUP.search(text):
        raise InputError(f"{name!r} holds markup: give the plain name of one thing")
    if _SEPARATOR.search(text.strip(",; ")) and not pack.catalogue.things.find(whole):
        raise several_things(name)
    hints = [" ".join(_words(hint)) for hint in _BRACKETS.findall(text)]
    hints = [hint for hint in hints if not all(map(has_digit, hint.split()))]
    if plain(outside := _BRACKETS.sub(" ", text).strip()):
        text = outside
    else:
        hints = []
    if pinned := _SENSE.fullmatch(text):
        sense = int(pinned[2] or pinned[3])
        return Label(tuple(_words(pinned[1])), tuple(hints), sense, lemma=pinned[1].lower())
    words = _words(text.replace("&", " and ").replace(" + ", " and "))
    kept = _without_ids(words, pack)
    if not kept:
        raise InputError(f"{name!r} is a number or an id, and not the name of a thing")
    return Label(tuple(kept), tuple(hints), None, kept != words)


def several_things(name: str) -> InputError:
    return InputError(f"{name!r} seems to name several things: give each as a name of its own")


def has_digit(word: str) -> bool:
    return any(map(str.isdigit, word))


def _without_coordinates(text: str) -> str:
    """AI2-THOR's `Apple|+01.2|+00.9|-01.5`, after which a part may follow: `|AppleSliced_1`."""
    if (match := _COORDINATES.fullmatch(text)) is None:
        return text
    return match[2] if match[2] and match[2].startswith(match[1]) else match[1]


def _words(text: str) -> list[str]:
    return plain(_ACRONYM_END.sub(" ", text)).split()


def _without_ids(words: list[str], pack: Pack) -> list[str]:
    """Less the numbers and hashes at its end, unless they are part of a name, as in `wd 40`."""
    things, words = pack.catalogue.things, list(words)
    while words and has_digit(last := words[-1]):
        if any(things.find(" ".join(words[start:])) for start in range(len(words))):
            break
        words.pop()
        numbered = _NUMBERED.fullmatch(last)
        # A hash may begin with letters by chance, but only with those from a to f.
        if numbered and (not words or numbered[1].strip("abcdef") or things.find(numbered[1])):
            words.append(numbered[1])
    return words
