"""What the name of a real place says of it: `kitchen_chair_2`, `StoveBurner`, "top shelf"."""

import re
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from ...common.errors import InputError
from ...knowledge import AT_LOCATION, Pack, concept_named, plain_name
from ...knowledge.catalogue import Catalogue
from ...knowledge.pack.spelling import words_of

ROOM_SORTS = ("room", "environment")

# A simulator puts an object's coordinates after a bar.
_NUMBERS = re.compile(r"\|.*|\d+")
_ACRONYM_END = re.compile(r"(?<=[A-Z])(?=[A-Z][a-z])")
_LONGEST_NAME = 3
# After another word, these name the same piece: a towel holder is a towel rack.
_HOLDERS = ("holder", "rack", "hanger", "rail", "stand", "hook", "ring")


class PlaceReading(NamedTuple):
    """`kind` is None if no word is known. `room` is one that the name mentions."""

    kind: str | None
    room: str | None = None


def is_room(place: str, catalogue: Catalogue) -> bool:
    return place in catalogue.places and catalogue.places[place].sort in ROOM_SORTS


def words_in(name: str) -> list[str]:
    """The words of a name or an id, less its numbers."""
    return words_of(_ACRONYM_END.sub(" ", _NUMBERS.sub(" ", name)))


@lru_cache(maxsize=4096)
def read_place(name: str, pack: Pack) -> PlaceReading:
    plain_name(name)  # Refuses what is no name at all.
    catalogue, words = pack.catalogue, words_in(name)
    found = _places_among(words, pack)
    rooms = [place for place, _ in found if is_room(place, catalogue)]
    pieces = [place for place, _ in found if place not in rooms]
    room = next((room for room in rooms if catalogue.places[room].sort == "room"), None)
    if found and found[0][1] == len(words) and (found[0][0] in pieces or not pieces):
        return PlaceReading(found[0][0], room if pieces else None)
    phrase = " ".join(words)
    # "Kitchen east" is a kitchen, but a "kitchen scale" is not.
    rooms_alone = [] if words and catalogue.things.find_all(words[-1]) else rooms
    kind = _place_above(phrase, catalogue) or next(iter([*pieces, *rooms_alone]), None)
    if kind is None and phrase:
        with suppress(InputError):
            kind = concept_named(AT_LOCATION, phrase, pack)
    return PlaceReading(kind, None if kind == room else room)


def _places_among(words: list[str], pack: Pack) -> list[tuple[str, int]]:
    """The catalogue's places in some words, from last to first, each with where its name ends."""
    found, end = [], len(words)
    while end:
        for start in range(max(end - _LONGEST_NAME, 0), end):
            phrase = " ".join(words[start:end])
            spellings = [phrase, *pack.wordnet.stems(phrase)]
            if end - start > 1 and words[end - 1] in _HOLDERS:
                spellings += [" ".join([*words[start : end - 1], other]) for other in _HOLDERS]
            if place := next(filter(None, map(pack.catalogue.places.find, spellings)), None):
                found.append((place, end))
                break
        end = start
    return found


def _place_above(phrase: str, catalogue: Catalogue) -> str | None:
    """The place that a catalogued piece of furniture is a kind of."""
    kinds = catalogue.kinds_above(row) if (row := catalogue.things.find(phrase)) else ()
    return next(filter(None, map(catalogue.places.find, kinds)), None)
