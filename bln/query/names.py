"""From the names that users type to a network's kinds and attributes."""

import re

from ...common.allowance import check_time
from ...common.errors import InputError
from ...knowledge import (
    AT_LOCATION,
    HAS_PROPERTY,
    Described,
    Thing,
    concept_named,
    detected_thing,
    plain_name,
    read_thing,
    relation_named,
    squeezed,
    trait_named,
)
from ..model.experience import OwnObject
from ..model.facts import PLACE_RELATIONS, QUERY_RELATIONS, Attribute, Fact, fact_of
from ..structure.situation import Setting, Situation

_LOOKS_LIKE_AN_ID = re.compile(r"[^\W\d]\w*?[_-]\d+")


def relation_of(name: str) -> str:
    return name if name in QUERY_RELATIONS else relation_named(name, QUERY_RELATIONS)


def own_object(situation: Situation, name: str) -> OwnObject | None:
    return situation.experience.objects.get(name.casefold()) if isinstance(name, str) else None


def thing_named(situation: Situation, name: str) -> Described:
    """What a word means in this situation, or what one of the user's objects was named as."""
    if (own := own_object(situation, name)) is not None:
        return own.described
    names, key = situation.setting.names, name if isinstance(name, str) else plain_name(name)
    return names.get(key) or names.keep(key, _thing(situation.setting, name))


def thing_detected(situation: Situation, label: str) -> Described:
    """What a detector's label means. The user's own seed of that name comes first."""
    knowledge = situation.knowledge
    if (seed := _known_names(situation.setting).get(_spelling(label))) is not None:
        return seed
    check_time()
    knowledge.check_at_hand(label)
    return detected_thing(label, knowledge.pack, knowledge.profile)


def fact_named(situation: Situation, relation: str, name: str) -> Fact:
    """What `relation(x,name)` says. `HasProperty(x,Dry)` says that x is not wet."""
    places = situation.experience.places
    if relation in PLACE_RELATIONS and isinstance(name, str) and name.casefold() in places:
        return Fact(Attribute(relation, places[name.casefold()].concept))
    names, key = (
        situation.setting.names,
        (relation, name if isinstance(name, str) else plain_name(name)),
    )
    return names.get(key) or names.keep(key, _fact(situation.setting, relation, name))


def attribute_named(situation: Situation, relation: str, name: str) -> Attribute:
    """For a place, a use or a category, none of which has an opposite."""
    attribute = fact_named(situation, relation, name).subject
    assert isinstance(attribute, Attribute)
    return attribute


def kind_in_network(setting: Setting, name: str) -> Thing | None:
    """The network's own kind of exactly this name, if there is one."""
    found = _known_names(setting).get(_spelling(name))
    return found and found.thing


def _thing(setting: Setting, name: str) -> Described:
    if (known := setting.seeds.get(name) or _known_names(setting).get(_spelling(name))) is not None:
        return known
    check_time()
    knowledge = setting.knowledge
    context = [thing.name for thing in setting.seed_things]
    found = read_thing(name, knowledge.pack, knowledge.profile, context, setting.environment)
    if setting.stored is not None and found.thing not in setting.stored.parents:
        knowledge.check_at_hand(name)
    return found


def _fact(setting: Setting, relation: str, name: str) -> Fact:
    check_time()
    pack, profile = setting.knowledge.pack, setting.knowledge.profile
    scored = AT_LOCATION if relation in PLACE_RELATIONS else relation
    stored = setting.stored.attributes if setting.stored else ()
    if Attribute(scored, plain_name(name)) in stored:
        return Fact(Attribute(relation, plain_name(name)))
    if scored == AT_LOCATION and _LOOKS_LIKE_AN_ID.fullmatch(name.strip()):
        raise InputError(
            f"'{name}' looks like an id, and this network has no such place: "
            "name it first, with 'situated name' or Network.with_place"
        )
    if relation == HAS_PROPERTY:
        fact = fact_of(trait_named(name, pack, profile))
    else:
        fact = Fact(Attribute(relation, concept_named(scored, name, pack, profile)))
    if isinstance(fact.subject, Attribute) and (scored, fact.subject.concept) not in stored:
        setting.knowledge.check_at_hand(name)
    return fact


def _known_names(setting: Setting) -> dict[str, Described]:
    """A seed's word means that seed, and so does the name of a kind that only the network knows."""
    if (known := setting.names.get(())) is not None:
        return known
    has_own_kinds = setting.stored is not None or not setting.knowledge.profile.uses_catalogue
    kinds = [*(setting.structure.parents if has_own_kinds else ()), *setting.seed_things]
    seeds = sorted(setting.seeds.items(), reverse=True)
    names = {_spelling(kind.name): Described(kind, (), ()) for kind in kinds}
    names |= {_spelling(word): seed for word, seed in seeds}
    return setting.names.keep((), names, 200 * len(names))


def _spelling(name: str) -> str:
    return squeezed(plain_name(name))
