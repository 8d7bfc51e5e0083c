"""How being at one kind of place depends on being at the one that holds it."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...knowledge import places_implied
from ...knowledge.catalogue import Catalogue
from . import variables as sorts
from .facts import Attribute
from .logic import Variable

_NEARLY_ALWAYS = 0.7


class Nesting(NamedTuple):
    """Of the things at the `inner` place, this `share` are at the `outer` one."""

    inner: Variable
    outer: Variable
    share: float

    def conditional(self, inner: np.ndarray, outer: np.ndarray, is_inside: bool) -> np.ndarray:
        """P(inner | outer) or P(inner | not outer), as far as the two marginals allow."""
        both = self.share * np.minimum(inner, outer) + (1 - self.share) * inner * outer
        if is_inside:
            return both / outer
        return np.minimum((inner - both) / np.where(outer < 1, 1 - outer, 1), 1)


def place_variable(attribute: Attribute, state: str | None) -> Variable:
    if state is None:
        return Variable(sorts.CELL, attribute)
    return Variable(sorts.CELL_IF, (attribute, state))


@lru_cache(maxsize=4096)
def main_holder(place: str, catalogue: Catalogue) -> tuple[str, float] | None:
    """The nearest place that nearly always holds this one and lies in its room, with the share."""
    places = catalogue.places
    if place not in places or places[place].sort not in ("furniture", "container"):
        return None
    implied = places_implied(place, catalogue)
    sure = [name for name in implied if name != place and implied[name] >= _NEARLY_ALWAYS]
    rooms = [name for name in sure if places[name].sort == "room"]
    nearer = [
        name
        for name in (*places[place].kinds, *places[place].within)
        if name in sure
        and all(places_implied(name, catalogue).get(room, 0) >= _NEARLY_ALWAYS for room in rooms)
    ]
    return next(((name, implied[name]) for name in (*nearer, *rooms)), None)
