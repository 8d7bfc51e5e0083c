"""How likely each catalogued thing is, before seeds and evidence."""

from functools import lru_cache

from ...knowledge import Pack, catalogued_thing, places_implied
from ...knowledge.catalogue.rows import Shares
from ...knowledge.lexicon.common_names import share_of_word

# Together, the finer kinds of a thing weigh this much beside it, so that its own row leads.
_FINER_KINDS = 0.02
# The share of a kind that is made of materials which only its finer kinds list.
_BORROWED, _MOST_PER_MATERIAL = 0.028, 0.012
# A thing with this many facts is as common as any. More only break ties, so that among everyday
# things the evidence decides.
_ENOUGH_FACTS, _MOST_FACTS, _PER_FURTHER_FACT = 30, 200, 0.02
_FACTS_PER_FINER_KIND, _USUAL_FACTS = 4, 5
_OUT_OF_PLACE = 0.05


@lru_cache(maxsize=20_000)
def prior_weight(name: str, pack: Pack) -> float:
    """About 1 on average. A category is no value of `Kind`."""
    if pack.catalogue.things[name].is_category:
        return 0.0
    if not (parents := _parents(name, pack)):
        return _commonness(name, pack) / _USUAL_FACTS
    shares = (prior_weight(parent, pack) / _commonness_below(parent, pack) for parent in parents)
    return _FINER_KINDS * _commonness(name, pack) * min(shares)


def root_of(name: str, pack: Pack) -> str:
    """The most general thing above this one that is no category."""
    parents = _parents(name, pack)
    return root_of(parents[0], pack) if parents else name


@lru_cache(maxsize=20_000)
def share_in(environment: str, name: str, pack: Pack) -> float:
    """How much of a thing's weight it keeps in an environment."""
    catalogue = pack.catalogue
    if not name or environment not in catalogue.places:
        return 1.0
    entry = catalogue.things[name]
    places = {**entry.left, **entry.kept}.items()
    shares = (p * places_implied(place, catalogue).get(environment, 0) for place, p in places)
    return _OUT_OF_PLACE + max(shares, default=0.0)


def borrowed_materials(name: str, pack: Pack) -> Shares:
    """Small shares for its finer kinds' materials, so that a material does not change the kind."""
    things = pack.catalogue.things
    if things[name].is_category:
        return {}
    finer = (things[kind].materials for kind in pack.catalogue.kinds_below(name)[1:])
    lacking = sorted(set().union(*finer) - things[name].materials.keys())
    return dict.fromkeys(lacking, min(_BORROWED / max(len(lacking), 1), _MOST_PER_MATERIAL))


def _parents(name: str, pack: Pack) -> list[str]:
    things = pack.catalogue.things
    return [kind for kind in things[name].kinds if not things[kind].is_category]


@lru_cache(maxsize=20_000)
def _commonness(name: str, pack: Pack) -> float:
    """How common a thing is, estimated from its number of facts and of finer kinds."""
    synset = catalogued_thing(name, pack).synset
    facts = max(
        pack.facts.count_about(word) * (share_of_word(synset, word, pack.wordnet) or " " in word)
        for word in pack.catalogue.things[name].names[:2]
    )
    facts += _FACTS_PER_FINER_KIND * (len(pack.catalogue.kinds_below(name)) - 1)
    return 1 + min(facts, _ENOUGH_FACTS) + _PER_FURTHER_FACT * min(facts, _MOST_FACTS)


@lru_cache(maxsize=20_000)
def _commonness_below(name: str, pack: Pack) -> float:
    return sum(_commonness(kind, pack) for kind in pack.catalogue.kinds_below(name)[1:])
