"""Naming the user's own places and objects."""

from dataclasses import replace

from ...common.errors import InputError
from ...common.limits import MAX_NAME_CHARACTERS, MAX_SEEDS, check_limit
from ...knowledge import AT_LOCATION
from ..model.experience import OwnObject, OwnPlace
from ..model.facts import is_own_place
from ..query.names import attribute_named, thing_named
from ..structure.situation import Situation


def with_place(situation: Situation, name: str, kind: str, within: str | None) -> Situation:
    experience = situation.experience
    _check_id(name, situation)
    concept = attribute_named(situation, AT_LOCATION, kind).concept
    if is_own_place(concept):
        raise InputError(f"the kind of '{name}' must be a word such as 'cabinet', not '{kind}'")
    holder = None if within is None else attribute_named(situation, AT_LOCATION, within).concept
    place = OwnPlace(name, concept, holder)
    if experience.places.get(name.casefold(), place) != place:
        raise InputError(f"'{name}' already names another place in this network")
    places = {**experience.places, name.casefold(): place}
    return replace(situation, experience=replace(experience, places=places))


def with_object(situation: Situation, name: str, kind: str) -> Situation:
    experience = situation.experience
    _check_id(name, situation)
    if name.casefold() == "x":
        raise InputError("'x' stands for any object in a query: choose another id")
    described = thing_named(situation, kind)
    own = experience.objects.get(name.casefold(), OwnObject(name, described))
    if own.described != described:
        raise InputError(f"'{name}' already names another kind of object in this network")
    objects = {**experience.objects, name.casefold(): own}
    return replace(situation, experience=replace(experience, objects=objects))


def _check_id(name: str, situation: Situation) -> None:
    if not isinstance(name, str) or not name.strip() or name != name.strip() or name == "*":
        raise InputError(f"an id must be text with no space around it, not {name!r}")
    check_limit("characters in an id", len(name), MAX_NAME_CHARACTERS)
    experience = situation.experience
    check_limit("ids", len(experience.places) + len(experience.objects) + 1, MAX_SEEDS)
