"""Sizes and masses. Within a kind, the logarithm of each has a logistic distribution."""

import math

import numpy as np

from ....knowledge import logistic
from ....knowledge.catalogue import Bound, Catalogue, Entry
from ..facts import LIKELY
from .rows import Rows

# The scale of that distribution.
_SPREAD = {"size": 0.2, "inner size": 0.1, "mass": 0.35}
_USUAL_CM, _USUAL_G, _SOLID_CM = 25.0, 300.0, 0.01
_INNER_SHARE = 0.9
# Things are made thinner from denser materials, so mass grows more slowly than density.
_MASS_BY_DENSITY = 0.6


def over(rows: Rows, bound: Bound) -> np.ndarray:
    memo, quantity = rows.knowledge.memo, bound.quantity
    if (typical := memo.get((rows, quantity))) is None:
        typical = memo.keep((rows, quantity), np.log(_typical(rows, quantity)), rows.shares.nbytes)
    return logistic((typical - math.log(bound.limit)) / _SPREAD[quantity])


def _typical(rows: Rows, quantity: str) -> np.ndarray:
    if quantity == "size":
        return rows.by_kind(entry.size_cm or _USUAL_CM for entry in rows.entries)
    if quantity == "inner size":
        return rows.by_kind(inner_size(rows.catalogue, entry) for entry in rows.entries)
    materials = rows.catalogue.materials
    densities = rows.by_material(materials[name].density if name else 1 for name in rows.materials)
    factors = densities**_MASS_BY_DENSITY
    masses = rows.by_kind(entry.mass_g or _USUAL_G for entry in rows.entries)
    return masses * factors / rows.usual_mean(factors)


def inner_size(catalogue: Catalogue, entry: Entry) -> float:
    places = catalogue.places
    if (place := places.find(entry.name)) and (inner := places[place].inner_cm):
        return inner
    is_hollow = entry.properties.get("cavity", 0) > LIKELY
    return _INNER_SHARE * entry.size_cm if is_hollow and entry.size_cm else _SOLID_CM
