"""The labelled facts that the scorers of facts are fitted on.

They come from tools/labels, from the catalogue and from the public gold sets, less every cell that
a file in scenarios/ holds.
"""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from situated.common.errors import InputError
from situated.knowledge import (
    AT_LOCATION,
    HAS_PROPERTY,
    IS_A,
    USED_FOR,
    Pack,
    Thing,
    all_things,
    catalogued_thing,
    concept_named,
    is_under,
    read_name,
    read_thing,
    trait_named,
)
from situated.knowledge.scoring.cautions import caution_for
from situated.knowledge.scoring.descriptions import Description, Descriptions
from situated.knowledge.scoring.features import concept_vectors, features_of
from situated.knowledge.scoring.listings import table_of
from situated.knowledge.scoring.phrases import phrase_of
from situated.knowledge.weights.fitter import Examples, Vectors
from situated.scenarios.labels import BUILT_IN, Cell, GoldFacts, Scenario, read_labels

LABELS = Path(__file__).parent / "labels"
OWN, ROWS, PUBLIC = "own", "rows", ("twc", "coat", "forbes", "housekeep", "newton")
SET_WEIGHTS = {OWN: 1, ROWS: 0.15, "twc": 6, "coat": 3, "forbes": 0.6, "housekeep": 4, "newton": 2}
FOLDS = 5

# One catalogued thing in so many is also asked about as if it had no row.
_HIDDEN_ONE_IN = 3
_THINGS_PER_BLOCK = 30
# Of a hidden row's cells, some share of those that it or its neighbours list, and a few others.
_TELLING, _TELLING_SHARE, _OTHERS_PER_ROW = 0.1, 0.25, 8


class Fact(NamedTuple):
    """A labelled cell as the scorer is asked it. `weight` makes up for sampling."""

    relation: str
    thing: Thing
    concept: str
    label: float
    set: str = OWN
    weight: float = 1.0


def fold_of(thing: Thing) -> int:
    """A thing is in the same fold in every set, under every name, and with its row hidden."""
    return zlib.crc32(str(thing.synset).encode()) % FOLDS


def training_facts(gold: Path | None, pack: Pack) -> list[Fact]:
    paths = sorted([*LABELS.glob("*.toml"), *LABELS.glob("contrasts*.tsv")])
    sets = [(OWN, path) for path in paths]
    sets += [(name, gold / f"{name}.tsv") for name in PUBLIC] if gold else []
    facts = [f._replace(set=name) for name, path in sets for f in _facts(read_labels(path), pack)]
    facts += [fact for thing in all_things(pack) for fact in _of_row(thing, pack)]
    tested = set(_tested_cells(pack))
    facts = [fact for fact in facts if fact[:3] not in tested]
    hidden = [
        (fact, _without_its_row(fact.thing, pack)) for fact in facts if fact.set not in PUBLIC
    ]
    labelled = [fact for fact in facts if fact.set != ROWS]
    return labelled + [fact._replace(thing=thing) for fact, thing in hidden if thing]


def _of_row(thing: Thing, pack: Pack) -> Iterator[Fact]:
    """For a thing whose row will be hidden, a sample of what the row settles or leaves out."""
    if (hidden := _without_its_row(thing, pack)) is None:
        return
    random = np.random.default_rng(zlib.crc32(thing.entry.encode()))
    for relation in (HAS_PROPERTY, USED_FOR, AT_LOCATION):
        own, guessed = (Description.of(t, pack).listed(relation) for t in (thing, hidden))
        table = list(table_of(relation, pack.catalogue))
        telling = sorted({c for terms in (own, guessed) for c in terms if terms[c] >= _TELLING})
        others = [table[at] for at in random.integers(len(table), size=_OTHERS_PER_ROW)]
        weights = {c: _TELLING_SHARE * len(table) / len(others) for c in others if c not in telling}
        weights |= {concept: 1.0 for concept in telling if random.random() < _TELLING_SHARE}
        for concept, weight in weights.items():
            if relation != HAS_PROPERTY or caution_for(relation, concept, pack).is_closed:
                yield Fact(relation, thing, concept, own.get(concept, 0.0), ROWS, weight)


def examples_of(facts: Sequence[Fact], pack: Pack) -> Examples:
    """For facts of one relation."""
    relation = facts[0].relation
    things = {thing: row for row, thing in enumerate(dict.fromkeys(f.thing for f in facts))}
    concepts = {name: row for row, name in enumerate(dict.fromkeys(f.concept for f in facts))}
    phrases = [phrase_of(relation, concept, pack) for concept in concepts]
    rows = np.array([things[fact.thing] for fact in facts])
    columns = np.array([concepts[fact.concept] for fact in facts])
    features: dict[str, np.ndarray] = {}
    vectors = []
    for first in range(0, len(things), _THINGS_PER_BLOCK):
        block = Descriptions(list(things)[first : first + _THINGS_PER_BLOCK], pack)
        own = np.flatnonzero((first <= rows) & (rows < first + _THINGS_PER_BLOCK))
        asked, places = np.unique(columns[own], return_inverse=True)
        for name, grid in features_of(block, relation, [phrases[at] for at in asked]).items():
            cells = np.broadcast_to(grid, (len(block.each), len(asked)))[rows[own] - first, places]
            features.setdefault(name, np.zeros(len(facts), dtype=np.float32))[own] = cells
        vectors.append(block.vectors())
    return Examples(
        features,
        np.array([fact.label for fact in facts], dtype=np.float32),
        weights=np.array([fact.weight * SET_WEIGHTS[fact.set] for fact in facts], dtype=np.float32),
        things=Vectors(np.concatenate(vectors), rows),
        concepts=Vectors(concept_vectors(phrases), columns),
    )


def _facts(labels: Scenario | GoldFacts, pack: Pack) -> Iterator[Fact]:
    """Less what the network settles without the scorer: `steel bowl`, or that a mug is a cup."""
    environment = labels.environment if isinstance(labels, Scenario) else None
    for cell in labels.cells:
        described = _described(cell.object, environment, pack)
        if described and not described.traits:
            with suppress(InputError):
                yield from _asked(cell, described.thing, pack)


def _tested_cells(pack: Pack) -> Iterator[tuple[str, Thing, str]]:
    """The cells of the built-in sets, under every meaning of each object."""
    for name in BUILT_IN:
        for cell in getattr(read_labels(name), "cells", ()):
            with suppress(InputError):
                for meaning in read_name(cell.object, pack).meanings:
                    yield from (fact[:3] for fact in _asked(cell, meaning.thing, pack))


def _asked(cell: Cell, thing: Thing, pack: Pack) -> Iterable[Fact]:
    if cell.relation == HAS_PROPERTY:
        term, value = trait_named(cell.concept, pack)
        is_material = term in pack.catalogue.materials and term not in pack.catalogue.properties
        return [] if is_material else [Fact(cell.relation, thing, str(term), cell.label == value)]
    if cell.relation == IS_A:
        kind = _described(cell.concept, None, pack)
        if not kind or is_under(thing, kind.thing, pack):
            return []
    return [
        Fact(cell.relation, thing, concept_named(cell.relation, cell.concept, pack), cell.label)
    ]


@cache
def _described(name: str, environment: str | None, pack: Pack):
    with suppress(InputError):
        return read_thing(name, pack, environment=environment)


@cache
def _without_its_row(thing: Thing, pack: Pack) -> Thing | None:
    """Some catalogued things as they would be read without a row: by sense, or by their head."""
    if not thing.is_catalogued or zlib.crc32(thing.entry.encode()) % _HIDDEN_ONE_IN:
        return None
    rows = pack.catalogue.things
    if rows[thing.entry].has_own_sense:
        return Thing(thing.synset, (), thing.entry, thing.sense)
    *modifiers, last = thing.entry.split()
    if not modifiers or (row := rows.find(last)) in (None, thing.entry):
        return None
    head = catalogued_thing(row, pack)
    return Thing(head.synset, tuple(modifiers), thing.entry, head.sense, head.entry)
