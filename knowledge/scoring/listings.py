"""What a catalogue row lists, passed up to the terms that follow from it.

A thing that is made for slicing bread is for cutting, and one that is kept in a cutlery drawer is
in a drawer, a kitchen and a house.
"""

from collections.abc import Iterator
from functools import lru_cache

from ..catalogue import Catalogue, Entry
from ..catalogue.rows import Shares
from ..catalogue.table import Table
from ..lexicon.concepts import AT_LOCATION, HAS_PROPERTY, IS_A, USED_FOR

# Where a thing belongs in some state, it is sometimes found; less so if the state is rare or final.
_IN_SOME_STATE = 0.6
_IN_RARER_STATE = {"broken": 0.15, "spoilt": 0.3, "burnt": 0.05, "melted": 0.05, "deformed": 0.2}
_IN_RARER_STATE |= {"frozen": 0.15, "cooked": 0.3, "unpowered": 0.4}
# What a thing does on the side is only a hint of the broad uses above: a cup can cut out
# biscuits, but is not for baking.
_SIDELINE = 0.45
# A later term of a cell, or one further up, is a little less sure, which also settles ties.
_STEP = 0.995
# A hospital has a bathroom too, but few of a bathroom's things.
_OTHER_ENVIRONMENT = 0.4
_WORTH_QUOTING = 0.2


def table_of(relation: str, catalogue: Catalogue) -> Table:
    """The table that declares a relation's concepts."""
    return getattr(catalogue, _TABLES[relation])


_TABLES = {IS_A: "things", AT_LOCATION: "places", HAS_PROPERTY: "properties", USED_FOR: "uses"}


def listed(entry: Entry, relation: str, catalogue: Catalogue) -> dict[str, float]:
    """The probability of each concept of a relation that a row lists or implies."""
    if relation == HAS_PROPERTY:
        return {**_properties_of_materials(entry.materials, catalogue), **entry.properties}
    found: dict[str, float] = {}
    for _, _, probability, implied in _terms(entry, relation, catalogue):
        for concept, share in implied.items():
            if probability * share > found.get(concept, 0.0):
                found[concept] = probability * share
    return found


def listing_facts(entry: Entry, relation: str, concept: str, catalogue: Catalogue) -> list[str]:
    """The terms of a row from which a concept follows, in words, the firmest first."""
    if relation == HAS_PROPERTY:
        return _property_facts(entry, concept, catalogue)
    found = [
        (probability * implied[concept], f"catalogue: {entry.name} {column}: {term}")
        for column, term, probability, implied in _terms(entry, relation, catalogue)
        if probability * implied.get(concept, 0.0) >= _WORTH_QUOTING
    ]
    return [text for _, text in sorted(found, reverse=True)]


@lru_cache(maxsize=4096)
def places_implied(place: str, catalogue: Catalogue) -> Shares:
    """Where a thing also is if it is at `place`: the more general places, and what holds them."""
    row = catalogue.places[place]
    implied = {above: _STEP**at for at, above in enumerate(catalogue.places_above(place))}
    holders = row.within or (catalogue.places[row.kinds[0]].within if row.kinds else {})
    through: dict[str, float] = {}
    for at, (holder, share) in enumerate(holders.items()):
        # Furniture stands in one of its holders, but each environment has its own rooms.
        is_alternative = row.sort in ("furniture", "container")
        share *= _STEP if is_alternative or not at else _OTHER_ENVIRONMENT
        for outer, further in places_implied(holder, catalogue).items():
            before, now = through.get(outer, 0.0), share * further
            through[outer] = min(before + now, _STEP) if is_alternative else max(before, now)
    return through | implied


def _terms(
    entry: Entry, relation: str, catalogue: Catalogue
) -> Iterator[tuple[str, str, float, Shares]]:
    """Each term of a row: its column in words, its probability, and the concepts it implies."""
    if relation == IS_A:
        for kind in entry.kinds:
            yield "is a kind of", kind, 1.0, dict.fromkeys(catalogue.kinds_above(kind), 1.0)
    elif relation == USED_FOR:
        for at, (use, probability) in enumerate(entry.made_for.items()):
            yield "is made for", use, probability * _STEP**at, _uses_implied(use, _STEP, catalogue)
        for use, probability in entry.also.items():
            yield "also does", use, probability, _uses_implied(use, _SIDELINE, catalogue)
    else:
        columns = [("is kept at", entry.kept, 1.0), ("is left at", entry.left, 1.0)]
        for state, places in entry.places_if.items():
            share = _IN_RARER_STATE.get(state, _IN_SOME_STATE)
            columns.append((f"belongs, if {state}, at", places, share))
        for column, places, share in columns:
            for at, (place, probability) in enumerate(places.items()):
                yield (
                    column,
                    place,
                    probability * share * _STEP**at,
                    places_implied(place, catalogue),
                )


@lru_cache(maxsize=8192)
def _uses_implied(use: str, share: float, catalogue: Catalogue) -> Shares:
    row = catalogue.uses[use]
    implied = {name: share * _STEP**at for at, name in enumerate(catalogue.uses_above(use)[1:])}
    if row.role == "ingredient":  # Flour is for baking, but not therefore for heating.
        implied = {name: p if name in row.broader else _SIDELINE * p for name, p in implied.items()}
    return {use: 1.0} | implied


def _properties_of_materials(materials: Shares, catalogue: Catalogue) -> Shares:
    if len(materials) == 1:
        return catalogue.materials[next(iter(materials))].properties
    mean: dict[str, float] = {}
    for material, share in materials.items():
        for name, probability in catalogue.materials[material].properties.items():
            mean[name] = mean.get(name, 0.0) + share * probability
    return mean


def _property_facts(entry: Entry, name: str, catalogue: Catalogue) -> list[str]:
    if name in entry.properties:
        return [
            f"catalogue: {entry.name} {_how_often(entry.properties[name])}has the property: {name}"
        ]
    return [
        f"catalogue: {entry.name} is {_how_often(share)}made of {material}, "
        f"which {_how_often(probability)}has the property: {name}"
        for material, share in entry.materials.items()
        if (probability := catalogue.materials[material].properties.get(name))
    ]


def _how_often(probability: float) -> str:
    if probability > 0.5:
        return "" if probability >= 0.9 else "often "
    return "sometimes " if probability > 0.1 else "seldom "
