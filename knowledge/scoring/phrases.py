"""Concepts as the scorer sees them: taken apart, and tied to the catalogue's terms."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..lexicon.concepts import AT_LOCATION, HAS_PROPERTY, IS_A, MERE_PLACES, USED_FOR
from ..pack.pack import Pack
from ..pack.spelling import content_words, plain
from .listings import places_implied, table_of
from .terms import Terms

PARTS = ("whole", "key", "rest")

_FIRM_HOLDER = 0.3


class Phrase(NamedTuple):
    """`key` is a use's verb, a property's first word, or the head noun of a place or kind.

    `vectors` has a row for each of `PARTS`. `broader` is the catalogue's term just above it, and
    `beside` the room of a place, or else the term that its other words name.
    """

    name: str
    broader: str
    beside: str
    key: str
    vectors: np.ndarray
    is_declared: bool
    has_rest: bool
    is_narrow: bool
    inner_cm: float


@lru_cache(maxsize=4096)
def phrase_of(relation: str, name: str, pack: Pack) -> Phrase:
    catalogue = pack.catalogue
    table = table_of(relation, catalogue)
    words = content_words(plain(name)) or [name]
    key = words[0] if relation in (USED_FOR, HAS_PROPERTY) else words[-1]
    if relation == AT_LOCATION and key in MERE_PLACES:
        key = words[0]  # It is "laundry" that tells of a laundry room.
    rest = " ".join(word for word in words if word != key)
    vectors = pack.vectors.of([plain(name), key, rest])
    broader, beside, is_narrow, inner_cm = table.find(key) or "", "", False, 0.0
    if broader:
        vectors[1] = Terms.of(pack).vector(relation, broader)
    if name in table:
        vectors[0] = Terms.of(pack).vector(relation, name)
    if name in table and relation != HAS_PROPERTY:
        row = table[name]
        broader = next(iter(row.broader if relation == USED_FOR else row.kinds), "")
        is_narrow = relation == USED_FOR and row.role != "broad"
    if relation == AT_LOCATION and (place := name if name in table else broader):
        inner_cm = table[place].inner_cm or 0.0
        is_narrow = table[place].sort in ("furniture", "container")
        holders = places_implied(table.find(rest) or place, catalogue).items()
        rooms = [(p, room) for room, p in holders if table[room].sort == "room" and room != name]
        beside = max(rooms)[1] if rooms and max(rooms)[0] >= _FIRM_HOLDER else ""
    elif relation != IS_A:
        beside = table.find(rest) or ""
    return Phrase(
        name, broader, beside, key, vectors, name in table, bool(rest), is_narrow, inner_cm
    )
