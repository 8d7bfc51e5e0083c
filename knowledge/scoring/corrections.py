"""What a row's other properties say of one property.

Rows give many things the same figure, and a material's figure suits only its typical things. A
scorer that needs no term vectors tells that what gets hot is likelier to be hot, and that what is
padded is softer than its fabric.
"""

from collections.abc import Sequence

import numpy as np

from ..lexicon.concepts import HAS_PROPERTY
from ..weights.scorer import Scorer, product
from .descriptions import Descriptions

CORRECTIONS = "corrections"

# How a thing feels and looks depends on more than its material.
PERCEIVED = frozenset(
    {"soft", "hard", "rigid", "flexible", "elastic", "fragile", "smooth", "rough", "shiny"}
)
# The most that a correction moves the log odds: of those, and of any other, where it breaks ties.
_MOST_IF_PERCEIVED, _MOST = 2.5, 0.05
_HALF_WAY = 2.5
_SURELY_FRAGILE = 0.8


def corrected(
    strengths: np.ndarray, things: Descriptions, concepts: Sequence[str], scorer: Scorer
) -> np.ndarray:
    """The rows' figures for some properties [thing, property], corrected."""
    column_of = scorer.positions
    axes = scorer.concept_axes[[column_of.get(concept, -1) for concept in concepts]]
    shifts = product(things.remembered(_along_axes, scorer), axes.T)
    shifts /= _HALF_WAY + np.abs(shifts)
    most = np.full(strengths.shape, _MOST)
    for column, concept in enumerate(concepts):
        if concept in PERCEIVED:
            most[~things.remembered(_is_listed, concept), column] = _MOST_IF_PERCEIVED
        if concept == "fragile":  # The rules of harm rest on it, so glass stays fragile.
            most[strengths[:, column] >= _SURELY_FRAGILE, column] = _MOST
    odds = strengths * np.exp(most * shifts)
    return odds / (odds + 1 - strengths)


def property_vectors(things: Descriptions, positions: dict[str, int]) -> np.ndarray:
    """Each one's figure for each of some properties; then its magnitudes, and a constant."""
    vectors = np.zeros((len(things.each), len(positions) + 3), dtype=np.float32)
    for vector, own in zip(vectors, things.listed(HAS_PROPERTY).rows, strict=True):
        vector[[positions.get(name, -1) for name in own]] = list(own.values())
    vectors[:, -3:-1], vectors[:, -1] = things.magnitudes / 5, 1
    return vectors


def _along_axes(things: Descriptions, scorer: Scorer) -> np.ndarray:
    return product(property_vectors(things, scorer.positions), scorer.thing_axes)


def _is_listed(things: Descriptions, concept: str) -> np.ndarray:
    return np.array([concept in one.entry.properties for one in things.each], dtype=bool)
