"""What rules a substitute out, for safety's sake."""

from functools import lru_cache

from ..lexicon.concepts import USED_FOR
from ..lexicon.things import Thing
from ..pack.pack import Pack
from . import materials, natures
from .modifiers import is_imitation, is_spoilt
from .wording import wording_of


@lru_cache(maxsize=200_000)
def objection(missing: Thing, candidate: Thing, uses: tuple[str, ...], pack: Pack) -> str | None:
    """Why `candidate` must not be offered in place of `missing`, however alike they seem."""
    if is_spoilt(candidate, pack):
        return "it is broken or spoilt"
    if is_imitation(candidate, pack) and not is_imitation(missing, pack):
        return "it is an imitation"
    if natures.is_food(missing, pack):
        if natures.is_for_animals(candidate, pack) and not natures.is_for_animals(missing, pack):
            return "it is food for animals"
        return None if natures.is_food(candidate, pack) else "it is not known to be food"
    verbs = [wording_of(USED_FOR, use, pack).key for use in uses]
    is_for_meals = any(natures.is_about_meals(verb, pack) for verb in verbs)
    if is_for_meals and natures.is_unfit_to_swallow(candidate, pack):
        return "it is not known to be food"
    if natures.is_food(candidate, pack) and not materials.is_stuff(missing, pack):
        return "it is a food, and the missing thing is an object"
    meets_heat = any(natures.meets_heat(use, pack) for use in uses)
    holds_it = natures.is_vessel(missing, pack) or materials.is_heatproof(missing, pack)
    if meets_heat and holds_it and materials.melts_or_burns(candidate, pack):
        return None if materials.melts_or_burns(missing, pack) else "it would melt or burn"
    return None
