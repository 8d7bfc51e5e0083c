"""The concepts worth scoring for a thing: the catalogue's own terms, and users' facts."""

from ..lexicon.concepts import AT_LOCATION, HAS_PROPERTY, IS_A
from ..lexicon.things import Thing
from ..pack.pack import Pack
from .descriptions import Description
from .listings import table_of
from .stated import has_own_facts, own_facts, said_by_name
from .vulgarity import is_vulgar

_LIKELY, _LIKELY_FOR_NEIGHBOURS = 0.5, 0.3
_MOST_STATED = 12
_LONGEST_PHRASE = 3


def candidates_for(thing: Thing, relation: str, pack: Pack) -> list[str]:
    least = _LIKELY if thing.is_catalogued else _LIKELY_FOR_NEIGHBOURS
    names = {c for c, p in Description.of(thing, pack).listed(relation).items() if p >= least}
    table = table_of(relation, pack.catalogue)
    if not thing.is_catalogued and relation != IS_A:
        weights = said_by_name(thing, relation, pack).weights
        names.update(_firmest({name: weight for name, weight in weights.items() if name in table}))
    if has_own_facts(pack):
        weights = {name: fact.weight for name, fact in own_facts(thing, relation, pack).items()}
        names.update(_firmest({name: w for name, w in weights.items() if _is_fit_to_list(name)}))
    if relation == HAS_PROPERTY:
        names = {name for name in names if name not in table or table[name].sort != "magnitude"}
    elif relation == AT_LOCATION:
        names.discard(table.find(thing.name))
    return sorted(names)


def _firmest(weights: dict[str, float]) -> list[str]:
    ranked = sorted((name for name in weights if weights[name] > 0), key=lambda n: (-weights[n], n))
    return ranked[:_MOST_STATED]


def _is_fit_to_list(name: str) -> bool:
    return len(name.split()) <= _LONGEST_PHRASE and not is_vulgar(name)
