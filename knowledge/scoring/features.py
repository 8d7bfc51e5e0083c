"""The features of a grid of facts. Each is an array that broadcasts to [thing, concept]."""

from collections.abc import Sequence

import numpy as np

from ..catalogue.rows import Shares
from ..lexicon.concepts import AT_LOCATION, USED_FOR
from ..weights.scorer import Features, product
from .descriptions import COLUMNS, Descriptions
from .expected import expected_features
from .patterns import SHORT_PATTERNS, pattern_features
from .phrases import PARTS, Phrase
from .stated import INHERITED_FEATURES, inherited_features, stated_weights

_UNLISTED = 0.02


def features_of(things: Descriptions, relation: str, phrases: Sequence[Phrase]) -> Features:
    shape = len(things.each), len(phrases)
    vectors = np.concatenate([phrase.vectors for phrase in phrases])
    likeness = things.likeness(vectors).reshape(shape[0], len(COLUMNS), shape[1], len(PARTS))
    names = product(things.name_vectors, vectors.T).reshape(*shape, len(PARTS))
    features = {}
    for at, part in enumerate(PARTS):
        features[f"name.{part}"] = names[..., at]
        for column, family in enumerate(COLUMNS.values()):
            features[f"{family}.{part}"] = likeness[:, column, :, at]

    rows = things.listed(relation)
    own = looked_up(rows, [phrase.name for phrase in phrases])
    weights = stated_weights(things, relation, phrases)
    size, mass, is_catalogued = things.magnitudes.T[..., None]
    is_declared, has_rest, is_narrow, inner_cm = np.array([phrase[5:] for phrase in phrases]).T
    features |= {
        "listed.own": own,
        "listed.log": np.log(own + _UNLISTED),
        "listed.broader": looked_up(rows, [phrase.broader for phrase in phrases]),
        "listed.beside": looked_up(rows, [phrase.beside for phrase in phrases]),
        "stated.weight": np.sign(weights) * np.log1p(np.abs(weights)),
        "prior.size": size,
        "prior.mass": mass,
        "prior.catalogued": is_catalogued,
        "prior.declared": is_declared,
        "prior.phrase": has_rest,
        "prior.narrow": is_narrow,
    }
    if relation == AT_LOCATION:
        # 1 for a thing that is a good deal larger than the place, and 0 for one that fits.
        excess = size - np.log(np.where(inner_cm > 0, inner_cm, np.inf) / 25)
        features["listed.too_large"] = np.clip(excess + 0.3, 0, 1.5)
    return (
        features
        | expected_features(things, relation, phrases)
        | _of_uncatalogued(things, relation, phrases)
    )


def looked_up(rows: Sequence[Shares], concepts: Sequence[str]) -> np.ndarray:
    """Each row's figure for each concept, or 0."""
    cells = [row.get(concept, 0.0) for row in rows for concept in concepts]
    return np.array(cells, dtype=float).reshape(len(rows), len(concepts))


def concept_vectors(phrases: Sequence[Phrase]) -> np.ndarray:
    """For the affinity. Through the last dimension, a thing can count whatever the concept."""
    vectors = np.full((len(phrases), len(phrases[0].vectors[0]) + 1), 0.3, dtype=np.float32)
    vectors[:, :-1] = [phrase.vectors[0] for phrase in phrases]
    return vectors


def _of_uncatalogued(things: Descriptions, relation: str, phrases: Sequence[Phrase]) -> Features:
    """WordNet and ConceptNet's graph are slow to search, and add little to a thing's own row."""
    names = [*INHERITED_FEATURES, *(SHORT_PATTERNS if relation == USED_FOR else ())]
    grids = np.zeros((len(names), len(things.each), len(phrases)), dtype=np.float32)
    if not things.is_catalogued.all():
        rows = np.flatnonzero(~things.is_catalogued)
        some = [things.things[row] for row in rows.tolist()]
        found = inherited_features(some, relation, phrases, things.pack)
        if relation == USED_FOR:
            found |= pattern_features(some, phrases, things.pack)
        grids[:, rows] = [found[name] for name in names]
    return dict(zip(names, grids, strict=True))
