"""The features of a grid of facts. Each is an array that broadcasts to [thing, concept]."""

from collections.abc import Sequence

import numpy as np

from ..lexicon.concepts import AT_LOCATION, HAS_PROPERTY, USED_FOR
from ..weights.scorer import Features, product
from .descriptions import COLUMNS, USUAL_CM, Descriptions
from .expected import expected_features
from .patterns import SHORT_PATTERNS, pattern_features
from .phrases import PARTS, Phrase
from .stated import INHERITED_FEATURES, inherited_features, stated_weights

_UNLISTED = 0.02
# Logarithms of a thing's size over a place's.
_TIGHT_FIT, _FAR_TOO_LARGE = 0.3, 1.5


def features_of(things: Descriptions, relation: str, phrases: Sequence[Phrase]) -> Features:
    return {
        **_likeness_features(things, relation, phrases),
        **_listed_features(things, relation, phrases),
        **expected_features(things, relation, phrases),
        **_of_uncatalogued(things, relation, phrases),
    }


def _likeness_features(things: Descriptions, relation: str, phrases: Sequence[Phrase]) -> Features:
    """How like each concept is to a thing's name, its definition, and each column of its row."""
    vectors = np.array([phrase.vectors for phrase in phrases]).swapaxes(0, 1)
    features = {}
    for part, own in zip(PARTS, vectors, strict=True):
        features[f"name.{part}"] = product(things.name_vectors, own.T)
        features[f"definition.{part}"] = product(things.sense_vectors, own.T)
        # The single words of "worn on feet" tell much. Those of a place or a use add nothing.
        if part == PARTS[0] or relation == HAS_PROPERTY:
            for family, likeness in zip(COLUMNS.values(), things.likeness(own), strict=True):
                features[f"{family}.{part}"] = likeness
    return features


def _listed_features(things: Descriptions, relation: str, phrases: Sequence[Phrase]) -> Features:
    """What the row and ConceptNet say of the concept itself, and of the terms next to it."""
    names, broaders, besides = zip(*(phrase[:3] for phrase in phrases), strict=True)
    rows = things.listed(relation)
    own, broader, beside = (rows.columns(terms) for terms in (names, broaders, besides))
    weights = stated_weights(things, relation, phrases)
    size, mass = things.magnitudes.T[..., None]
    is_declared, has_rest, is_narrow, inner_cm = np.array([phrase[5:] for phrase in phrases]).T
    features = {
        "listed.own": own,
        "listed.log": np.log(own + _UNLISTED),
        "listed.broader": broader,
        "listed.beside": beside,
        "listed.both": broader * beside,
        "listed.key": broader * (1 - is_declared),
        "stated.weight": np.sign(weights) * np.log1p(np.abs(weights)),
        "prior.size": size,
        "prior.mass": mass,
        "prior.catalogued": things.is_catalogued[:, None],
        "prior.declared": is_declared,
        "prior.phrase": has_rest,
        "prior.narrow": is_narrow,
    }
    if relation == AT_LOCATION:
        excess = size - np.log(np.where(inner_cm > 0, inner_cm, np.inf) / USUAL_CM)
        features["listed.too_large"] = np.clip(excess + _TIGHT_FIT, 0, _FAR_TOO_LARGE)
    return features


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
