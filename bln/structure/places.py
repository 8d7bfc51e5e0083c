"""The second hop of `AtLocation`, and which places lie in the robot's environment."""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from itertools import compress, islice

from ...knowledge import (
    AT_LOCATION,
    Pack,
    Thing,
    UnknownWordError,
    places_implied,
    places_named_within,
    read_thing,
)
from ...knowledge.catalogue import Catalogue
from ...knowledge.lexicon.classes import is_in
from ..model.facts import LIKELY
from ..model.graphs import add_acyclic
from ..model.knowledge import Knowledge
from ..model.structure import Holder
from .attributes import WORTH_KEEPING, likely_concepts

# More holders than this add little, and make exact inference dear.
_HOLDERS_PER_PLACE = 2
_PLACES_PER_HOLDER = 12
_BUILDINGS = (
    *("building.n.01", "building_complex.n.01", "establishment.n.04", "housing.n.01"),
    *("depository.n.01", "farm.n.01"),
)


def arrange_places(
    first_hop: Iterable[str], environment: str | None, knowledge: Knowledge
) -> tuple[set[str], tuple[Holder, ...]]:
    """The given places and their holders that lie in the environment, and their edges."""
    if not knowledge.profile.uses_catalogue:
        return _by_conceptnet(first_hop, environment, knowledge)
    catalogue = knowledge.pack.catalogue
    places = {place for place in first_hop if lies_in(place, environment, catalogue)}
    holders = [
        Holder(place, holder, strength)
        for place in sorted(places & catalogue.places.keys())
        for holder, strength in catalogue.places[place].within.items()
        if holder in places and strength >= LIKELY
    ]
    return places, tuple(holders)


def lies_in(place: str, environment: str | None, catalogue: Catalogue) -> bool:
    """Whether the catalogue puts a place in an environment. True for an unknown environment."""
    if environment not in catalogue.places:
        return True
    return place in catalogue.places and environment in places_implied(place, catalogue)


def _by_conceptnet(
    first_hop: Iterable[str], environment: str | None, knowledge: Knowledge
) -> tuple[set[str], tuple[Holder, ...]]:
    """A place lies in the environment if it reaches it in two hops: drawer, bedroom, house."""
    holders_of = _holders(sorted(first_hop), knowledge)
    if environment is None:
        places = set(holders_of).union(*holders_of.values())
    else:
        holders_of.pop(environment, None)
        near = _directly_within(set(holders_of).union(*holders_of.values()), environment, knowledge)
        places = near | {
            place
            for place, holders in holders_of.items()
            if any(strength >= LIKELY and holder in near for holder, strength in holders.items())
            and not _is_other_building(place, environment, knowledge.pack)
        }

    strengths = {
        (place, holder): strength
        for place in places & holders_of.keys()
        for holder, strength in holders_of[place].items()
        if holder in places
    }
    edges = []
    arriving: Counter[str] = Counter()
    for place, holder in sorted(strengths, key=lambda edge: (-round(strengths[edge], 3), edge)):
        if arriving[holder] < _PLACES_PER_HOLDER:
            arriving[holder] += 1
            edges.append((place, holder))
    kept = sorted(add_acyclic({}, edges))
    return places, tuple(Holder(*edge, round(float(strengths[edge]), 3)) for edge in kept)


def _holders(places: list[str], knowledge: Knowledge) -> dict[str, dict[str, float]]:
    things = _as_things(places, knowledge)
    found = likely_concepts(list(things.values()), AT_LOCATION, knowledge)
    best = (dict(islice(holders.items(), _HOLDERS_PER_PLACE)) for holders in found)
    return {place: {} for place in places} | dict(zip(things, best, strict=True))


def _directly_within(places: set[str], environment: str, knowledge: Knowledge) -> set[str]:
    pack = knowledge.pack
    places = {place for place in places if not _is_other_building(place, environment, pack)}
    within = {environment} | (places & places_named_within(environment, pack))
    things = _as_things(sorted(places - within), knowledge)
    strengths = knowledge.score(list(things.values()), AT_LOCATION, [environment])[0][:, 0]
    return within.union(compress(things, strengths >= WORTH_KEEPING))


def _as_things(places: list[str], knowledge: Knowledge) -> dict[str, Thing]:
    things = {}
    for place in places:
        # ConceptNet has places that are no noun: "outside".
        if knowledge.pack.wordnet.lemma(place.split()[-1]):
            with suppress(UnknownWordError):
                things[place] = read_thing(place, knowledge.pack, knowledge.profile).thing
    return things


def _is_other_building(place: str, environment: str, pack: Pack) -> bool:
    """Whether a place is a building of its own, which no building holds. A garage may be held."""
    whole = place.removesuffix(" room")  # A motel room is in a motel.
    if whole == environment or not all(map(pack.wordnet.lemma, (whole, environment))):
        return False
    inner, outer = (read_thing(name, pack, "paper").thing.synset for name in (whole, environment))
    stands_alone = is_in(inner, _BUILDINGS, pack) and not is_in(inner, ("outbuilding.n.01",), pack)
    return stands_alone and is_in(outer, ("structure.n.01",), pack)
