"""A row for any thing: its own, or an estimate from the catalogued things that are most like it."""

import math
from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from ..catalogue import Entry
from ..catalogue.rows import Shares
from ..lexicon.categories import is_physical
from ..lexicon.taxonomy import is_under
from ..lexicon.things import Thing, catalogued_thing
from ..pack.pack import Pack
from ..pack.spelling import plain
from ..pack.vectors import unit
from ..weights.scorer import product

FIT_TO_SWALLOW = ("edible", "drinkable")

_SHORTLIST, _NEIGHBOURS = 32, 8
_SHARPNESS = 14.0
# How much WordNet's Wu-Palmer similarity adds to the cosine of two things.
_KINSHIP = 0.6
_KIND_SHARE, _MODIFIER_SHARE = 0.6, 0.7
_HEAD_SHARE = 0.6
# An estimate leaves out the terms that are less likely than this.
_LEAST = 0.04

Neighbours = list[tuple[Entry, float]]
"""Rows with weights that sum to 1, the heaviest first."""


def entry_of(thing: Thing, pack: Pack) -> Entry:
    """The thing's row, or an estimate of it. What is not physical has no size, mass or material."""
    return pack.catalogue.things[thing.entry] if thing.is_catalogued else _estimate(thing, pack)


def is_food(thing: Thing, pack: Pack) -> bool:
    return is_under(thing, catalogued_thing("food", pack), pack)


def vector_of(thing: Thing, pack: Pack) -> np.ndarray:
    """The term vector of a thing that has no row of its own."""
    head = pack.vectors.of_senses([thing.synset])[0]
    if not thing.modifiers:
        return head
    modifiers, whole = pack.vectors.of([" ".join(thing.modifiers), thing.name])
    return unit(unit(head + _MODIFIER_SHARE * modifiers) + whole * (thing.name in pack.vectors))


@lru_cache(maxsize=2048)
def neighbours_of(thing: Thing, pack: Pack) -> Neighbours:
    """The rows that are most like a thing in words and in WordNet. A guessed head is the first."""
    wordnet, rows = pack.wordnet, pack.catalogue.things
    names, vectors = _index(pack)
    cosines = product(vectors, vector_of(thing, pack))
    scored = []
    for at in np.argpartition(-cosines, _SHORTLIST)[:_SHORTLIST].tolist():
        # A row that has its very name is another sense of the word.
        if names[at] not in (thing.entry, thing.name):
            sense = catalogued_thing(names[at], pack).synset
            scored.append(
                (cosines[at] + _KINSHIP * wordnet.wu_palmer(sense, thing.synset), names[at])
            )
    best = sorted(scored, reverse=True)[:_NEIGHBOURS]
    weights = [math.exp(_SHARPNESS * (score - best[0][0])) for score, _ in best]
    head = [(rows[thing.entry], _HEAD_SHARE)] if thing.entry else []
    scale = (1 - _HEAD_SHARE * len(head)) / sum(weights)
    return head + [(rows[name], w * scale) for (_, name), w in zip(best, weights, strict=True)]


@lru_cache(maxsize=2048)
def _estimate(thing: Thing, pack: Pack) -> Entry:
    neighbours = neighbours_of(thing, pack)
    concrete = [(row, weight) for row, weight in neighbours if not row.is_category]
    if not (thing.entry or _is_tangible(thing, pack)):
        concrete = []

    def mean(column: str) -> dict[str, float]:
        return _mean((getattr(row, column), weight) for row, weight in neighbours)

    qualities = mean("qualities")
    if not is_food(thing, pack):
        qualities = {name: p for name, p in qualities.items() if name not in FIT_TO_SWALLOW}
    # A hazard of one close neighbour is reason enough for care.
    hazards = {name: 1 - (1 - p) ** 2 for name, p in mean("hazards").items()}
    materials = _mean((row.materials, weight) for row, weight in concrete)
    states = dict.fromkeys(state for row, _ in neighbours for state in row.places_if)
    places_if = {s: _mean((row.places_if.get(s, {}), w) for row, w in neighbours) for s in states}
    return Entry(
        name=thing.name,
        names=(thing.name,),
        kinds=(),
        sense=thing.sense,
        has_own_sense=False,
        materials={name: share / sum(materials.values()) for name, share in materials.items()},
        size_cm=_geometric_mean((row.size_cm, weight) for row, weight in concrete),
        mass_g=_geometric_mean((row.mass_g, weight) for row, weight in concrete),
        qualities=qualities,
        hazards=hazards,
        properties=qualities | hazards,
        made_for=mean("made_for"),
        also=mean("also"),
        kept=mean("kept"),
        left=mean("left"),
        places_if={state: places for state, places in places_if.items() if places},
        exposes=mean("exposes"),
        like=(),
    )


@lru_cache(maxsize=4)
def _index(pack: Pack) -> tuple[list[str], np.ndarray]:
    """Each row's name, and a vector from its name and its kinds, for which no row is parsed."""
    lines = pack.catalogue.things.lines
    kinds = [line.text.split("|", 2)[1] for line in lines.values()]
    row_of = {cell: row for row, cell in enumerate(dict.fromkeys(kinds))}
    kind_vectors = pack.vectors.of([plain(cell.partition(",")[0]) for cell in row_of])
    own = pack.vectors.of([name.replace("-", " ") for name in lines])
    return list(lines), unit(own + _KIND_SHARE * kind_vectors[[row_of[cell] for cell in kinds]])


def _is_tangible(thing: Thing, pack: Pack) -> bool:
    category = pack.wordnet.category(thing.synset)
    return is_physical(thing.synset, pack.wordnet) or category in ("noun.body", "noun.person")


def _mean(weighted: Iterable[tuple[Shares, float]]) -> dict[str, float]:
    """The likeliest term first."""
    totals: dict[str, float] = {}
    for shares, weight in weighted:
        for term, share in shares.items():
            totals[term] = totals.get(term, 0.0) + weight * share
    ranked = sorted(totals.items(), key=lambda item: -item[1])
    return {term: min(share, 1.0) for term, share in ranked if share >= _LEAST}


def _geometric_mean(weighted: Iterable[tuple[float | None, float]]) -> float | None:
    """To two digits, which is all that an estimate is good for."""
    known = [(math.log(value), weight) for value, weight in weighted if value]
    if not known:
        return None
    mean = math.exp(sum(log * weight for log, weight in known) / sum(w for _, w in known))
    return float(f"{mean:.2g}")
