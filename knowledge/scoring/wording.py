"""A concept taken apart: its key word, its other words, and its kin in WordNet."""

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from ..lexicon.concepts import AT_LOCATION, HAS_PROPERTY, MERE_PLACES, PART_OF_SPEECH, USED_FOR
from ..pack.pack import Pack
from ..pack.spelling import content_words
from ..pack.wordnet import ADJECTIVE, VERB, Link, Synset

_COMMON_SENSES = 3
# Kin through a rare sense of either word are no kin, and their vectors show it.
_KIN_LIKENESS, _SYNONYM_LIKENESS = 0.3, 0.6
DWELLINGS = frozenset({"apartment", "dwelling", "home", "house"})
_NEGATING_PREFIXES = ("non ", "not ", "non", "un", "in", "im")


class Wording(NamedTuple):
    """`key` is a use's verb, a property's first word, or the head noun of a place or kind."""

    name: str
    key: str
    rest: tuple[str, ...]
    synonyms: frozenset[str]
    narrower: frozenset[str]
    broader: frozenset[str]
    opposites: tuple[str, ...]
    rooms: tuple[str, ...]


class Concepts:
    """The concepts of one relation that are scored together, one to a column."""

    def __init__(self, relation: str, names: Sequence[str], pack: Pack) -> None:
        self.relation = relation
        self.wordings = [wording_of(relation, name, pack) for name in names]
        self._pack = pack

    @staticmethod
    @lru_cache(maxsize=4)
    def with_rivals(relation: str, names: tuple[str, ...], pack: Pack) -> "Concepts":
        """These concepts, and after them those that the rules compare them with."""
        wordings = [wording_of(relation, name, pack) for name in names]
        rivals = {name for wording in wordings for name in wording.opposites + wording.rooms}
        return Concepts(relation, [*names, *sorted(rivals.difference(names))], pack)

    def __len__(self) -> int:
        return len(self.wordings)

    @cached_property
    def column_of(self) -> dict[str, int]:
        return {wording.name: column for column, wording in enumerate(self.wordings)}

    @cached_property
    def vectors(self) -> np.ndarray:
        return self._pack.vectors.of([wording.name for wording in self.wordings])

    @cached_property
    def key_vectors(self) -> np.ndarray:
        return self._pack.vectors.of([wording.key for wording in self.wordings])

    @cached_property
    def rest_vectors(self) -> np.ndarray:
        return self._pack.vectors.of([" ".join(wording.rest) for wording in self.wordings])

    @cached_property
    def has_rest(self) -> np.ndarray:
        return np.asarray(self.rest_vectors.any(axis=1))


@lru_cache(maxsize=50_000)
def wording_of(relation: str, name: str, pack: Pack) -> Wording:
    wordnet = pack.wordnet
    words = content_words(name)
    key = words[0] if relation in (USED_FOR, HAS_PROPERTY) else words[-1]
    if relation == AT_LOCATION and key in MERE_PLACES:
        key = words[0]  # It is "laundry" that tells of a laundry room.
    rest = tuple(word for word in words if word != key)
    pos = PART_OF_SPEECH[relation]
    whole = wordnet.senses(name, pos) or wordnet.senses(name)
    senses = (whole if relation != USED_FOR or not rest else wordnet.senses(key, VERB))[
        :_COMMON_SENSES
    ]

    def linked(*links: Link) -> list[Synset]:
        return [
            other for sense in senses for link in links for other in wordnet.linked(sense, link)
        ]

    def alike(synsets: Iterable[Synset], least: float) -> frozenset[str]:
        names = sorted({n for s in synsets for n in wordnet.synonyms(s) if n in pack.vectors})
        vectors = pack.vectors.of([key if relation == USED_FOR else name, *names])
        return frozenset(np.array(names, dtype=object)[vectors[1:] @ vectors[0] >= least])

    return Wording(
        name,
        key,
        rest,
        synonyms=(alike(senses, _SYNONYM_LIKENESS) if whole else frozenset()) | {name},
        narrower=alike(senses + linked(Link.HYPONYM, Link.SIMILAR), _KIN_LIKENESS),
        broader=alike(linked(Link.HYPERNYM), _KIN_LIKENESS),
        opposites=_opposites(name, pack) if relation == HAS_PROPERTY else (),
        rooms=_rooms(name, pack) if relation == AT_LOCATION else (),
    )


def negated(name: str, pack: Pack) -> str | None:
    """The property that `name` denies: `toxic` for `nontoxic`, but nothing for `inflammable`."""
    wordnet = pack.wordnet
    for prefix in _NEGATING_PREFIXES:
        base = name.removeprefix(prefix)
        if base == name:
            continue
        if prefix.endswith(" "):
            return base
        senses = wordnet.senses(base, ADJECTIVE)
        opposed = {other for sense in senses for other in wordnet.linked(sense, Link.ANTONYM)}
        own = wordnet.senses(name, ADJECTIVE)
        if senses and (opposed.intersection(own) or prefix in ("non", "un")):
            return base
    return None


def _rooms(place: str, pack: Pack) -> tuple[str, ...]:
    """If the place is a dwelling, the rooms that WordNet gives one, and its storage."""
    if place not in DWELLINGS:
        return ()
    parts = pack.wordnet.linked(pack.wordnet.senses("dwelling")[0], Link.PART)
    return (*(pack.wordnet.synonyms(part)[0] for part in parts), "basement", "closet", "garage")


def _opposites(name: str, pack: Pack) -> tuple[str, ...]:
    if (denied := negated(name, pack)) is not None:
        return (denied,)
    wordnet = pack.wordnet
    senses = wordnet.senses(name, ADJECTIVE)
    # A satellite such as "blunt" has no antonym of its own, only its cluster's.
    heads = senses + [head for s in senses[:2] for head in wordnet.linked(s, Link.SIMILAR)[:1]]
    opposed = [other for sense in heads for other in wordnet.linked(sense, Link.ANTONYM)]
    names = sorted({wordnet.synonyms(other)[0] for other in opposed} - {name})
    vectors = pack.vectors.of([name, *names])
    likeness = vectors[1:] @ vectors[0]
    best = np.argsort(-likeness, kind="stable")[:2]
    return tuple(names[at] for at in best if likeness[at] >= _KIN_LIKENESS)
