"""What to bear in mind of a concept, whatever the thing: where a guess is needless, or unsafe."""

from functools import lru_cache
from typing import NamedTuple

from ..lexicon.concepts import AT_LOCATION, HAS_PROPERTY, IS_A, USED_FOR
from ..pack.pack import Pack
from .neighbours import FIT_TO_SWALLOW

_CLOSED_SORTS = frozenset({"state", "physical", "form", "hazard", "allergen", "content"})
_RISKY_SORTS = frozenset({"hazard", "allergen", "content"})
_OTHER_RISKS = frozenset({"dangerous", "combustible"})
# Any one object may be in a state that its kind seldom is.
_UNLISTED, _UNLISTED_STATE = 0.002, 0.005


class Caution(NamedTuple):
    """Rows, or their materials, list every property that `is_closed`.

    A place that `is_furniture` is one of a room's many. `unlisted` is the least strength.
    """

    is_closed: bool = False
    is_risk: bool = False
    is_swallowed: bool = False
    is_critical: bool = False
    is_furniture: bool = False
    unlisted: float = _UNLISTED


@lru_cache(maxsize=8192)
def caution_for(relation: str, concept: str, pack: Pack) -> Caution:
    catalogue = pack.catalogue
    if relation == HAS_PROPERTY and concept in catalogue.properties:
        sort = catalogue.properties[concept].sort
        return Caution(
            is_closed=sort in _CLOSED_SORTS,
            is_risk=sort in _RISKY_SORTS or concept in _OTHER_RISKS,
            is_swallowed=concept in FIT_TO_SWALLOW,
            unlisted=_UNLISTED_STATE if sort == "state" else _UNLISTED,
        )
    if relation == USED_FOR and concept in catalogue.uses:
        involved = catalogue.uses[concept].involves
        exposures = {implied for name in involved for implied in catalogue.exposures_implied(name)}
        return Caution(is_swallowed="swallowed" in exposures, is_critical="critical" in exposures)
    if relation == AT_LOCATION and concept in catalogue.places:
        return Caution(is_furniture=catalogue.places[concept].sort in ("furniture", "container"))
    if relation == IS_A and concept in catalogue.things:
        return Caution(is_swallowed="food" in catalogue.kinds_above(concept))
    return Caution()
