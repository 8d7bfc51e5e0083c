"""From the names that users type to a network's kinds and attributes."""

import re
from contextlib import suppress

from ...common.errors import InputError
from ...knowledge import (
    AT_LOCATION,
    IS_A,
    RELATIONS,
    Pack,
    Thing,
    UnknownWordError,
    concept_named,
    plain_name,
    read_name,
    relation_named,
    squeezed,
)
from ..state.experience import BELONGS_AT
from ..state.situation import Situation
from ..state.tables import Attribute
from ..tasks.detector_labels import detector_name

QUERY_RELATIONS = (*RELATIONS, BELONGS_AT)

_LOOKS_LIKE_AN_ID = re.compile(r"[^\W\d]\w*?[_-]\d+")
# A word names a kind of the network even in a sense that is not its likeliest, down to this.
_PLAUSIBLE_SENSE = 0.1


def relation_of(name: str) -> str:
    return name if name in QUERY_RELATIONS else relation_named(name, QUERY_RELATIONS)


def thing_named(situation: Situation, name: str) -> Thing:
    """The kind that a word means in this situation, or the kind of one of the user's objects."""
    if isinstance(name, str) and (own := situation.experience.objects.get(name.casefold())):
        return own[1]
    key = ("thing", name if isinstance(name, str) else plain_name(name))
    return situation.memo.get(key) or situation.memo.keep(key, _thing(situation, name))


def thing_detected(situation: Situation, label: str) -> Thing:
    """The kind that a detector's label means. The user's own seed of that name comes first."""
    if (seed := kind_in_network(situation, label)) in situation.tables.seed_things:
        return seed
    return thing_named(situation, detector_name(label))


def attribute_named(situation: Situation, relation: str, name: str) -> Attribute:
    is_place = relation in (AT_LOCATION, BELONGS_AT)
    places = situation.experience.places
    if is_place and isinstance(name, str) and (own := places.get(name.casefold())):
        return Attribute(relation, own.concept)
    key = (relation, name if isinstance(name, str) else plain_name(name))
    if known := situation.memo.get(key):
        return known
    concept = _concept(situation, AT_LOCATION if is_place else relation, name)
    return situation.memo.keep(key, Attribute(relation, concept))


def kind_in_network(situation: Situation, name: str) -> Thing | None:
    """The network's kind of exactly this name, if there is one."""
    names = situation.memo.get("kinds") or situation.memo.keep("kinds", _kind_names(situation))
    return names.get(name) or names.get(_spelling(name))


def _thing(situation: Situation, name: str) -> Thing:
    if (thing := kind_in_network(situation, name)) is not None:
        return thing
    _refuse_id(name, "object")
    tables, knowledge = situation.tables, situation.knowledge(name)
    reading = read_name(name, knowledge.pack)
    context = [thing.name for thing in tables.seed_things]
    context += [situation.environment] if situation.environment else []
    senses, shares = knowledge.profile.rank_senses([reading], context, knowledge.pack)[0]
    things = [reading.as_thing(sense, knowledge.pack) for sense in senses]
    as_seed = (
        t for t in things if t in tables.seed_things and t.name == _stored(situation, t).name
    )
    plausible = (
        thing
        for thing, share in zip(things, shares, strict=True)
        if thing in tables.row_of and share >= _PLAUSIBLE_SENSE
    )
    return _stored(situation, next(as_seed, None) or next(plausible, things[0]))


def _stored(situation: Situation, thing: Thing) -> Thing:
    """The same thing under the network's own name for it."""
    tables = situation.tables
    return tables.kinds[tables.row_of[thing]].thing if thing in tables.row_of else thing


def _concept(situation: Situation, relation: str, name: str) -> str:
    if (attribute := Attribute(relation, plain_name(name))) in situation.tables.column_of:
        return attribute.concept
    if relation != IS_A:
        _refuse_id(name, "place")
    if situation.available is None:
        # Every pack spells a concept alike, so the starter can tell that "sofas" is this "couch".
        with suppress(UnknownWordError):
            attribute = Attribute(relation, concept_named(relation, name, Pack.open()))
        if attribute in situation.tables.column_of:
            return attribute.concept
    return concept_named(relation, name, situation.knowledge(name).pack)


def _kind_names(situation: Situation) -> dict[str, Thing]:
    tables = situation.tables
    seeds = sorted(tables.seeds.items(), reverse=True)
    names = {_spelling(kind.thing.name): kind.thing for kind in tables.kinds}
    names |= {
        _spelling(kind.thing.sense): kind.thing for kind in tables.kinds if not kind.thing.modifiers
    }
    names |= {_spelling(thing.name): _stored(situation, thing) for _, thing in seeds}
    names |= {_spelling(word): _stored(situation, thing) for word, thing in seeds}
    return names | {word: _stored(situation, thing) for word, thing in seeds}


def _spelling(name: str) -> str:
    return squeezed(plain_name(name))


def _refuse_id(name: str, what: str) -> None:
    if _LOOKS_LIKE_AN_ID.fullmatch(name.strip()):
        raise InputError(
            f"'{name}' looks like an id, and this network has no such {what}: "
            f"name it first, with 'situated name' or Network.with_{what}"
        )
