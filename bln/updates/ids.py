"""Naming the user's own places and objects."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace

from ...common.errors import InputError, SituatedError
from ...common.limits import MAX_NAME_CHARACTERS, MAX_SEEDS, check_limit
from ...knowledge import AT_LOCATION
from ..io.maps import MapEntry
from ..model.experience import OwnObject, OwnPlace
from ..model.facts import display_name, is_own_place
from ..query.names import attribute_named, thing_named
from ..structure.situation import Situation

_NUMBER_IN_AN_ID = re.compile(r"[\s_-]*\d+$")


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
    experience = replace(
        situation.experience, places=_holders_first(places), preferences_told=preferences
    )
    return replace(situation, experience=experience)


def with_place(situation: Situation, name: str, kind: str, within: str | None) -> Situation:
    return with_places(situation, [MapEntry(name, kind, within, None, "")])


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
    if not isinstance(name, str) or not name.strip() or name != name.strip() or name == "*":
        raise InputError(f"an id must be text with no space around it, not {name!r}")
    check_limit("characters in an id", len(name), MAX_NAME_CHARACTERS)
