"""Naming the user's own places and objects."""

import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from ...common.errors import InputError, SituatedError
from ...common.limits import MAX_NAME_CHARACTERS, MAX_SEEDS, check_limit
from ...knowledge import AT_LOCATION
from ..model.experience import OwnObject, OwnPlace
from ..model.facts import PLACE_RELATIONS, Attribute, Fact, display_name, is_own_place
from ..model.rules import Rule
from ..query.names import attribute_named, relation_of, thing_named
from ..structure.situation import Situation

Position = tuple[float, ...]

_NUMBER_IN_AN_ID = re.compile(r"[\s_-]*\d+$")


class MapEntry(NamedTuple):
    """One place. `kind` is "" if it was not given. `where` is its line or item, for messages."""

    id: str
    kind: str
    within: str | None
    position: Position | None
    where: str


def with_places(situation: Situation, entries: Iterable[MapEntry]) -> Situation:
    """Name or move places, each after its holder. If any is at fault, none is changed."""
    places = dict(situation.experience.places)
    # Here "kitchen" is the word, even if a room has that id.
    words = Situation(situation.setting)
    for entry in entries:
        try:
            _check_id(entry.id)
            places[entry.id.casefold()] = _place(entry, places, words)
        except SituatedError as error:
            raise InputError(f"{entry.where}: {error}") if entry.where else error from None
    check_limit("ids", len(places) + len(situation.experience.objects), MAX_SEEDS)
    preferences = tuple(
        told._replace(place=place.concept) if (place := places.get(key)) else told
        for told in situation.experience.preferences_told
        for key in [told.place_name.casefold()]
    )
    experience = replace(situation.experience, preferences_told=preferences)
    return replace(situation, experience=experience.with_places(_holders_first(places)))


def with_place(
    situation: Situation, name: str, kind: str, within: str | None, position: Position | None
) -> Situation:
    """A known place keeps its holder if none is given, and its position unless it has moved."""
    _check_id(name)
    known = situation.experience.places.get(name.casefold())
    changed = with_places(situation, [MapEntry(name, kind, within, position, "")]).experience
    place = changed.places[name.casefold()]
    if known and place.within in (None, known.within):
        place = known._replace(position=position or known.position)
        changed = situation.experience.with_places(
            {**situation.experience.places, name.casefold(): place}
        )
    return replace(situation, experience=changed)


def with_place_renamed(situation: Situation, name: str, new_name: str) -> Situation:
    """Whatever was seen, preferred or ruled of the place stays with it."""
    experience = situation.experience
    _check_id(name)
    _check_id(new_name)
    if (old := experience.places.get(name.casefold())) is None:
        raise InputError(f"this network has no place '{name}'")
    if experience.places.get(new_name.casefold(), old) != old:
        raise InputError(f"'{new_name}' already names another place in this network")
    new = old._replace(id=new_name)

    def moved(subject: Any) -> Any:
        is_there = isinstance(subject, Attribute) and subject.concept == old.concept
        return subject._replace(concept=new.concept) if is_there else subject

    places = (
        new if p == old else p._replace(within=new.concept) if p.within == old.concept else p
        for p in experience.places.values()
    )
    experience = replace(
        experience,
        places={place.id.casefold(): place for place in places},
        rules=tuple(_renamed_in(rule, old.id, new.id, moved) for rule in experience.rules),
        preferences_told=tuple(
            p._replace(place_name=new.id, place=new.concept) if p.place == old.concept else p
            for p in experience.preferences_told
        ),
    )
    history = experience.history.with_sightings(lambda s: s._replace(attribute=moved(s.attribute)))
    return replace(situation, experience=experience.with_history(history))


def _renamed_in(rule: Rule, old: str, new: str, moved: Callable[[Any], Any]) -> Rule:
    meanings = tuple(
        tuple(Fact(moved(subject), value) for subject, value in meaning)
        for meaning in rule.meanings
    )
    if meanings == rule.meanings:
        return rule
    atom = re.compile(rf"""(\w+)\s*\([^(),]+,\s*(["']?{re.escape(old)}["']?)\s*\)""", re.I)
    spelt = new if re.fullmatch(r"[^\W\d]\w{2,}", new) else f'"{new}"'

    def respelt(found: re.Match[str]) -> str:
        is_place = relation_of(found[1]) in PLACE_RELATIONS
        return f"{rule.text[found.start() : found.start(2)]}{spelt})" if is_place else found[0]

    renamed = Rule(atom.sub(respelt, rule.text), meanings, rule.objects)
    with suppress(SituatedError):
        if any(new in literal.atom.arguments for literal in renamed.parsed.literals):
            return renamed
    raise InputError(f"'{new}' cannot be written in the rule {rule.text}: remove that first")


def _place(entry: MapEntry, places: Mapping[str, OwnPlace], words: Situation) -> OwnPlace:
    known = places.get(entry.id.casefold())
    if entry.kind != "":
        kind = attribute_named(words, AT_LOCATION, entry.kind).concept
    else:
        kind = known.kind if known else _kind_in(entry.id, words)
    if known and known.kind != kind:
        raise InputError(
            f"'{entry.id}' already names another place in this network, of the kind "
            f"'{known.kind}': forget it first"
        )
    within = None
    if isinstance(entry.within, str) and (holder := places.get(entry.within.casefold())):
        within = holder.concept
        if known and known in _chain(holder, places):
            raise InputError(f"'{entry.id}' cannot be within '{holder.id}': it would hold itself")
    elif entry.within is not None:
        within = attribute_named(words, AT_LOCATION, entry.within).concept
    is_mapped = bool(entry.where or (known and known.is_mapped))
    return OwnPlace(known.id if known else entry.id, kind, within, entry.position, is_mapped)


def _kind_in(name: str, words: Situation) -> str:
    try:
        return attribute_named(words, AT_LOCATION, _NUMBER_IN_AN_ID.sub("", name)).concept
    except InputError:
        raise InputError(f"give '{name}' a kind, such as 'cabinet': its id names none") from None


def _chain(place: OwnPlace, places: Mapping[str, OwnPlace]) -> list[OwnPlace]:
    """A place, and then each named place round it."""
    chain = [place]
    while (within := chain[-1].within) and is_own_place(within):
        chain.append(places[display_name(within).casefold()])
    return chain


def _holders_first(places: Mapping[str, OwnPlace]) -> dict[str, OwnPlace]:
    chains = (reversed(_chain(place, places)) for place in places.values())
    return {place.id.casefold(): place for chain in chains for place in chain}


def with_object(situation: Situation, name: str, kind: str) -> Situation:
    experience = situation.experience
    _check_id(name)
    if name.casefold() == "x":
        raise InputError("'x' stands for any object in a query: choose another id")
    described = thing_named(situation, kind)
    own = experience.objects.get(name.casefold(), OwnObject(name, described))
    if own.described != described:
        raise InputError(f"'{name}' already names another kind of object in this network")
    objects = {**experience.objects, name.casefold(): own}
    check_limit("ids", len(experience.places) + len(objects), MAX_SEEDS)
    return replace(situation, experience=replace(experience, objects=objects))


def _check_id(name: str) -> None:
    if (
        not isinstance(name, str)
        or not name.strip()
        or name != name.strip()
        or name == "*"
        or not name.isprintable()
    ):
        raise InputError(f"an id must be printable text with no space around it, not {name!r}")
    check_limit("characters in an id", len(name), MAX_NAME_CHARACTERS)
