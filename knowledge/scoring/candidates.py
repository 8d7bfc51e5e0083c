"""The concepts worth scoring for a thing: the catalogue's own terms, and users' facts."""

from ..catalogue import Entry
from ..lexicon.concepts import AT_LOCATION, HAS_PROPERTY, IS_A, USED_FOR
from ..lexicon.things import Thing
from ..pack.pack import Pack
from .corrections import PERCEIVED
from .descriptions import Description
from .listings import listed, table_of
from .stated import has_own_facts, own_facts, said_by_name
from .vulgarity import is_vulgar

_LIKELY, _LIKELY_FOR_NEIGHBOURS = 0.5, 0.3
_MOST_STATED = 12
_LONGEST_PHRASE = 3
# What follows from a material is mostly not worth saying: that a car is oven safe, or a bed floats.
_SAID_OF_ANYTHING = PERCEIVED | {"liquid", "gaseous", "transparent", "absorbent"}
_SAID_OF_OBJECTS = {"waterproof", "combustible", "conductive", "magnetic", "strong"}
_SAID_OF_KITCHENWARE = {"heat resistant", "oven safe", "microwave safe", "dishwasher safe"}


def candidates_for(thing: Thing, relation: str, pack: Pack) -> list[str]:
    described, table = Description.of(thing, pack), table_of(relation, pack.catalogue)
    terms = described.listed(relation)
    if relation == AT_LOCATION and thing.is_catalogued:
        # Where a thing goes when it is broken or empty is no place to list for any other.
        terms = listed(described.entry._replace(places_if={}), relation, pack.catalogue)
    elif relation == USED_FOR and thing.is_catalogued:
        # A stapler stands in for glue, but gluing is not among its uses.
        own = described.entry._replace(also=described.entry.own_also)
        terms = listed(own, relation, pack.catalogue)
    least = _LIKELY if thing.is_catalogued else _LIKELY_FOR_NEIGHBOURS
    names = {name for name, probability in terms.items() if probability >= least}
    if relation == HAS_PROPERTY:
        telling = _telling_properties(described.entry)
        names = {name for name in names if table[name].sort != "physical" or name in telling}
    if not thing.is_catalogued and relation != IS_A:
        weights = said_by_name(thing, relation, pack).weights
        names.update(_firmest({name: weight for name, weight in weights.items() if name in table}))
    if has_own_facts(pack):
        weights = {name: fact.weight for name, fact in own_facts(thing, relation, pack).items()}
        names.update(_firmest({name: w for name, w in weights.items() if _is_fit_to_list(name)}))
    if relation == AT_LOCATION:
        names -= {table.find(name) for name in described.entry.names}
    return sorted(names)


def _telling_properties(entry: Entry) -> set[str]:
    own = entry.properties
    is_object = max(own.get(name, 0) for name in ("edible", "alive", "natural")) < _LIKELY
    telling = {*own, *_SAID_OF_ANYTHING, *(_SAID_OF_OBJECTS if is_object else ())}
    return telling | (_SAID_OF_KITCHENWARE if own.get("food safe", 0) >= _LIKELY else set())


def _firmest(weights: dict[str, float]) -> list[str]:
    ranked = sorted((name for name in weights if weights[name] > 0), key=lambda n: (-weights[n], n))
    return ranked[:_MOST_STATED]


def _is_fit_to_list(name: str) -> bool:
    return len(name.split()) <= _LONGEST_PHRASE and not is_vulgar(name)
