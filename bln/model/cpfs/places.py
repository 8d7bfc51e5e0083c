"""Where things are and belong. A search asks for hundreds of places, so they go together."""

from collections.abc import Sequence

import numpy as np

from ..facts import BELONGS_AT, Attribute
from .rows import Rows

# What is left of a place's usual probability when a state sends the thing somewhere else.
_STILL_FOUND, _STILL_BELONGS = 0.3, 0.05
_BELONGS_WHERE_LEFT = 0.25


def usual_places(rows: Rows, attributes: Sequence[Attribute]) -> np.ndarray:
    """[place, row], for places in one relation."""
    strengths = rows.strengths_by_material(attributes)
    if attributes[0].relation != BELONGS_AT:
        return strengths
    is_left = np.array([[place in own for own in rows.only_left_at] for _, place in attributes])
    return strengths * np.where(is_left[:, rows.kind_of_row], _BELONGS_WHERE_LEFT, 1)


def places_in_state(
    rows: Rows, attributes: Sequence[Attribute], state: str, usual: np.ndarray
) -> np.ndarray:
    """The same, in a state that moves things."""
    moved = rows.places_if.get(state, {})
    listed = np.zeros((len(attributes), len(rows.kinds)))
    listed[:, list(moved)] = [[own.get(c, 0.0) for own in moved.values()] for _, c in attributes]
    remaining = _STILL_BELONGS if attributes[0].relation == BELONGS_AT else _STILL_FOUND
    return np.maximum(listed[:, rows.kind_of_row], remaining * usual)
