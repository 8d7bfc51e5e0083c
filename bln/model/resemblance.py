"""What a household may sort things by, and how much two things have in common."""

import math
from collections.abc import Mapping, Sequence, Set
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...knowledge import (
    AT_LOCATION,
    USED_FOR,
    Described,
    Need,
    Pack,
    entry_of,
    listed,
    read_thing,
    uninflected_words,
)
from ...knowledge.catalogue import Bound, Catalogue, Entry
from ...knowledge.lexicon.taxonomy import rows_above
from ...knowledge.pack.spelling import FUNCTION_WORDS, words_of
from ...knowledge.pack.vectors import unit
from .facts import LIKELY

# How surprising it is that two things share a label, beside sharing the rarest of kinds.
_RARITY_OF_WORD, _RARITY_OF_MATERIAL, _RARITY_OF_SIZE = 0.7, 0.3, 0.2
_HARMFUL = ("sharp", "toxic", "corrosive", "drug", "highly flammable", "open flame")
_IMITATION = Need("imitation", True)


class Features(NamedTuple):
    """A unit vector for each of ten aspects, end to end, so that a dot product sums the cosines.

    `terms` has kinds, traits, materials, properties, places and uses. `vector` has the term
    vectors of the name, of its words, of its modifiers and of the names of its kinds.
    `labels` are what a rule can name, such as "made of wood", each with its rarity. `states` are
    those of its states that change where a thing belongs.
    """

    terms: Mapping[str, float]
    vector: np.ndarray
    labels: Mapping[str, float]
    states: frozenset[str]
    shuns: Set[str]
    company: Set[str]

    def may_join(self, other: "Features") -> bool:
        """Whether two things may share a place: not dirty with clean, nor bleach with milk."""
        return self.states == other.states and self.shuns.isdisjoint(other.company)


@lru_cache(maxsize=2048)
def features_of(words: tuple[str, ...], described: Described | None, pack: Pack) -> Features:
    """Of a thing that is called by these words. With no `described`, only they are known."""
    catalogue, phrase = pack.catalogue, " ".join(words)
    content = [word for word in uninflected_words(phrase, pack) if word not in FUNCTION_WORDS]
    labels: dict[str, float] = {}
    aspects: list[Mapping[str, float]] = []
    kinds: list[str] = []
    states: frozenset[str] = frozenset()
    care: tuple[Set[str], Set[str]] = states, states
    if described is not None:
        entry = entry_of(described.thing, pack)
        # An imitation is sorted as one: a toy drum with toys, not with instruments.
        is_toy = _IMITATION in described.traits
        kinds = ["toy"] if is_toy else sorted(rows_above(described.thing, pack))
        traits = _traits(described, catalogue)
        materials = _materials(entry, traits, catalogue)
        kept = places_kept(entry, catalogue)
        uses = listed(entry, USED_FOR, catalogue)
        aspects = [dict.fromkeys(kinds, 1.0), traits, materials, {**entry.properties, **traits}]
        aspects += [kept, uses]
        care = _care_needed(entry, kinds)
        states = frozenset(traits.keys() & entry.places_if.keys())
        labels |= dict.fromkeys(_sizes(entry, catalogue), _RARITY_OF_SIZE)
        labels |= {f"made of {m}": _RARITY_OF_MATERIAL for m, p in materials.items() if p > LIKELY}
        labels |= {f"made of {t}" if t in materials else t: _RARITY_OF_WORD for t in traits}
        labels |= {f"a kind of {kind}": _rarity(kind, catalogue) for kind in kinds}
    labels |= {f"called '{word}'": _RARITY_OF_WORD for word in content}
    each = pack.vectors.of([phrase, *words, *kinds])
    name, of_words, of_kinds = each[0], each[1 : len(words) + 1], each[len(words) + 1 :]
    sums = [name, of_words.sum(0), of_words[:-1].sum(0), of_kinds.sum(0) if kinds else name]
    return Features(_end_to_end(aspects), unit(np.array(sums)).ravel(), labels, states, *care)


@lru_cache(maxsize=2048)
def described_by_ending(name: str, pack: Pack) -> Described | None:
    """The catalogued thing with which a name ends, for one that cannot be read as a whole."""
    words = words_of(name)
    for start in range(1, len(words)):
        ending = " ".join(words[start:])
        if any(map(pack.catalogue.things.find, [ending, *pack.wordnet.stems(ending)])):
            return read_thing(ending, pack)._replace(ignored=tuple(words[:start]))
    return None


def _care_needed(entry: Entry, kinds: Sequence[str]) -> tuple[set[str], set[str]]:
    """What a thing must be kept apart from, and which such groups it is in."""
    has = {name for name, probability in entry.properties.items() if probability > LIKELY}
    is_company = {*kinds} & {"food", "toy"}
    if next(iter(entry.kept), None) == "freezer":
        return {"unfrozen"}, is_company
    is_harmful = not has.isdisjoint(_HARMFUL) and not is_company
    return {"food", "toy"} if is_harmful else set(), {*is_company, "unfrozen"}


def places_kept(entry: Entry, catalogue: Catalogue) -> dict[str, float]:
    """Where a row says that a thing belongs, and the places round those."""
    return listed(entry._replace(left={}, places_if={}), AT_LOCATION, catalogue)


def _traits(described: Described, catalogue: Catalogue) -> dict[str, float]:
    """Those of the name, and what follows from them: what is black is dark."""
    named = {str(trait): 1.0 for trait in described.traits}
    rows = catalogue.properties.values() if named else ()
    return named | {row.name: 1.0 for row in rows if not named.keys().isdisjoint(row.implied_by)}


def _materials(entry: Entry, traits: Mapping[str, float], catalogue: Catalogue) -> dict[str, float]:
    named = {name: 1.0 for name in traits if name in catalogue.materials}
    found: dict[str, float] = {}
    for material, share in (named or entry.materials).items():
        for coarser in catalogue.materials_above(material):
            found[coarser] = found.get(coarser, 0.0) + share
    return found


def _sizes(entry: Entry, catalogue: Catalogue) -> list[str]:
    amounts = {"size": entry.size_cm, "mass": entry.mass_g}
    return [
        name
        for name, bound, is_over in _magnitudes(catalogue)
        if (amount := amounts[bound.quantity]) and (amount > bound.limit) == is_over
    ]


@lru_cache(maxsize=4)
def _magnitudes(catalogue: Catalogue) -> list[tuple[str, Bound, bool]]:
    means = ((row.name, *row.means) for row in catalogue.properties.values() if row.means)
    return [(name, bound, is_over) for name, bound, is_over in means if isinstance(bound, Bound)]


@lru_cache(maxsize=20_000)
def _rarity(kind: str, catalogue: Catalogue) -> float:
    return 1 - math.log(len(catalogue.kinds_below(kind)), len(catalogue.things))


def _end_to_end(aspects: Sequence[Mapping[str, float]]) -> dict[str, float]:
    lengths = [math.hypot(*terms.values()) or 1 for terms in aspects]
    return {
        f"{at} {term}": value / lengths[at]
        for at, terms in enumerate(aspects)
        for term, value in terms.items()
    }
