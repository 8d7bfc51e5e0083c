"""Where the household wants its things."""

from contextlib import suppress
from dataclasses import replace

from ...common.errors import InputError
from ...common.limits import MAX_NAME_CHARACTERS, MAX_SEEDS, check_limit
from ...knowledge import UnknownWordError
from ..model.experience import Preference
from ..model.facts import BELONGS_AT
from ..model.knowledge import MissingPackError
from ..query.names import attribute_named, thing_named
from ..structure.situation import Situation


def with_preference(situation: Situation, thing: str, place: str) -> Situation:
    """An unknown word is kept as it was typed, since households have their own names."""
    for name in (thing, place):
        if not isinstance(name, str) or not any(map(str.isalnum, name)):
            raise InputError(f"a preference needs a thing's name and a place's, not {name!r:.80}")
        check_limit("characters in a name", len(name), MAX_NAME_CHARACTERS)
    thing, place, experience = thing.strip(), place.strip(), situation.experience
    check_limit("preferences", len(experience.preferences_told) + 1, MAX_SEEDS)
    described = concept = None
    with suppress(InputError, MissingPackError):
        described = thing_named(situation, thing)
    # If there is a map, an unknown id is a typo.
    has_map = any(own.is_mapped for own in experience.places.values())
    with suppress(UnknownWordError if has_map else InputError, MissingPackError):
        concept = attribute_named(situation, BELONGS_AT, place).concept
    preference = Preference(thing, described, place, concept, experience.history.last_id)
    told = (*experience.preferences_told, preference)
    return replace(situation, experience=replace(experience, preferences_told=told))
