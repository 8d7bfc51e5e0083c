"""From the posterior, which says how usual each place is for a thing, to a weight for each site."""

from collections.abc import Sequence, Set
from typing import NamedTuple

import numpy as np

from ...knowledge import AT_LOCATION, HAS_PROPERTY, Basis, Thing, entry_of, logistic
from ..model.facts import LIKELY, Attribute
from ..model.resemblance import places_kept
from ..query.candidates import Candidate, ask_each
from ..query.place_names import is_room
from ..structure.situation import Situation
from .layout import Layout, catalogue_of, environment_of, is_present

SHARPNESS = 2
"""Many places can be usual at once. Squaring lets a few sure ones outweigh many doubtful ones."""

# Anything may be put down on a handy surface, most of all in a room where it is used.
_PUT_DOWN, _PUT_DOWN_SHARPNESS, _IN_ANY_ROOM = 0.2, 0.15, 0.2
# A thing spends less time where it is left than where it is kept, and less where it only might be.
_WHERE_LEFT, _WHERE_GUESSED = 0.85, 0.7
_OF_NO_FINER_KIND = 0.3
# A piece of furniture is a better answer than a room, unless it is much less likely.
_AS_A_ROOM = 0.75
# A general place is dropped if one within it is about as likely.
_ABOUT_AS_LIKELY = 0.9
# A room is searched as a whole if what it holds has less than this part of its weight.
_HELD_BY_FURNITURE = 0.1
_SIZE_SPREAD, _LEAST_FIT = 0.15, 0.05
_FOLDS_TO, _FORMS_THAT_FOLD = 0.3, ("sheet", "cord", "tube", "wearable")


class SiteWeights(NamedTuple):
    """For each site: its weight, its basis, and the index of its likeliest room, or -1."""

    weights: np.ndarray
    bases: np.ndarray
    room_at: np.ndarray


def site_weights(
    situation: Situation, candidate: Candidate, layout: Layout, relation: str
) -> SiteWeights:
    """The weights without a named object's own sightings, which `Shares` mixes in."""
    attributes = [Attribute(relation, concept) for concept in layout.concepts]
    states = _possible_states(situation, candidate)
    [by_concept] = ask_each(
        situation.model,
        [candidate],
        lambda defined: [*map(defined.marginal(states).directly_at, attributes)],
    )
    bases = _bases(situation, candidate.kind, attributes)
    time_spent = _time_spent(situation, candidate.kind, layout.concepts, by_concept, bases)
    of_kind, bases = by_concept[layout.kind_at], bases[layout.kind_at]
    room_at, of_room, here = _by_room(layout, by_concept)

    # The room matters for a generic place such as a drawer, but not for a freezer.
    chance = of_kind * np.where(layout.is_generic, here, 1)
    is_known = (bases >= Basis.INHERITED) & (chance >= LIKELY)
    fit = np.where(is_known, 1, _chances_to_fit(situation, candidate.kind, layout.inner_cm))
    chance *= time_spent[layout.kind_at]
    weights = chance**SHARPNESS
    if relation == AT_LOCATION:
        put_down = _PUT_DOWN * layout.handiness * _in_room(of_room) * of_kind**_PUT_DOWN_SHARPNESS
        weights = np.maximum(weights, put_down)
    # Places of one kind share its weight.
    weights *= fit * _in_room(here) / np.bincount(layout.twins, _in_room(here))[layout.twins]

    row = None if layout.is_asked else first_in_row(situation, candidate)
    first = row and layout.site_of.get(row[0])
    if row and first is not None and of_kind[first] >= LIKELY * row[1]:
        # The row's first place displaces those that overlap it, and is ranked first.
        own, weights[first], chance[first] = weights[first], np.inf, np.inf
        _drop_overlaps(layout, SiteWeights(weights, bases, room_at), chance)
        if weights[first]:
            weights[first] = max(own, np.delete(weights, first).max(initial=0) / _ABOUT_AS_LIKELY)
    else:
        _drop_overlaps(layout, SiteWeights(weights, bases, room_at), chance)
    return SiteWeights(weights, bases, room_at)


def first_in_row(situation: Situation, candidate: Candidate) -> tuple[str, float] | None:
    """The best place that a thing's own row names in this environment, with its probability.

    No guess comes before it, so it is known to be first without a search.
    """
    catalogue, (kind, facts, _) = catalogue_of(situation), candidate
    if catalogue is None or facts or not kind.is_catalogued or situation.model.kinds.is_open(kind):
        return None
    entry, environment = catalogue.things[kind.entry], environment_of(situation)
    if not entry.places_if.keys().isdisjoint(entry.properties):
        return None
    merits = {
        (place, probability): probability * share * (_AS_A_ROOM if is_room(place, catalogue) else 1)
        for places, share in ((entry.kept, 1), (entry.left, _WHERE_LEFT))
        for place, probability in places.items()
        if probability >= LIKELY
        and is_present(place, environment, catalogue)
        and place not in catalogue.places_above(environment)
    }
    return max(merits, key=merits.__getitem__, default=None)


def _possible_states(situation: Situation, candidate: Candidate) -> Set[str] | None:
    """Those that a thing is usually in, or None if anything that was told may bear on others."""
    experience = situation.experience
    is_told = candidate.facts or candidate.own or experience.rules
    if is_told or any(attribute.relation == HAS_PROPERTY for attribute in experience.tallies):
        return None
    if not situation.knowledge.profile.uses_catalogue:
        return None
    return frozenset(entry_of(candidate.kind, situation.knowledge.pack).properties)


def _bases(situation: Situation, kind: Thing, attributes: Sequence[Attribute]) -> np.ndarray:
    kinds = situation.model.kinds
    if kinds.is_open(kind):
        return np.full(len(attributes), int(Basis.INHERITED))
    variants = kinds.variants((kind,))
    return np.array([variants.scored(attribute)[1][0] for attribute in attributes], dtype=int)


def _time_spent(
    situation: Situation, kind: Thing, places: Sequence[str], usual: np.ndarray, bases: np.ndarray
) -> np.ndarray:
    """The time spent at each place, relative to where the thing's row says it is kept."""
    if not kind.is_catalogued or (catalogue := catalogue_of(situation)) is None:
        return np.ones(len(places))
    kept = places_kept(catalogue.things[kind.entry], catalogue)
    as_kept = np.array([kept.get(place, 0.0) for place in places]) / np.maximum(usual, 1e-9)
    return np.clip(as_kept, np.where(bases >= Basis.STATED, _WHERE_LEFT, _WHERE_GUESSED), 1)


def _by_room(layout: Layout, by_concept: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each site's likeliest room, how usual that is, and how well a known room suits the site."""
    usual = np.append(by_concept, 0.0)
    by_room = usual[layout.rooms_at] * layout.room_shares
    room_at = layout.rooms_at[np.arange(len(by_room)), by_room.argmax(axis=1)]
    of_room = np.where(room_at < 0, 1, by_room.max(axis=1))
    # Nothing says in which room a named drawer is, though a fridge is in the kitchen.
    room_at[layout.is_named & layout.is_generic & ~layout.has_room] = -1
    finer = np.maximum(usual[layout.finer_at].max(axis=1), _OF_NO_FINER_KIND)
    here = np.where(layout.has_room, of_room, 1) * np.where(layout.finer_at[:, 0] < 0, 1, finer)
    return room_at, of_room, here


def _in_room(chance: np.ndarray) -> np.ndarray:
    return _IN_ANY_ROOM + (1 - _IN_ANY_ROOM) * chance


def _chances_to_fit(situation: Situation, kind: Thing, inner_cm: np.ndarray) -> np.ndarray:
    catalogue = catalogue_of(situation)
    entry = catalogue and entry_of(kind, situation.knowledge.pack)
    if not (catalogue and entry and entry.size_cm):
        return np.ones(len(inner_cm))
    by_material = sum(
        share * catalogue.materials[material].properties.get("flexible", 0)
        for material, share in entry.materials.items()
    )
    is_flexible = entry.properties.get("flexible", by_material) > LIKELY
    folds = is_flexible and not entry.properties.keys().isdisjoint(_FORMS_THAT_FOLD)
    size = entry.size_cm * (_FOLDS_TO if folds else 1)
    fit = logistic(np.log(np.minimum(inner_cm / size, 100)) / _SIZE_SPREAD)
    return np.where(fit < _LEAST_FIT, 0, fit)


def _drop_overlaps(layout: Layout, sites: SiteWeights, chance: np.ndarray) -> None:
    """Where one place lies within another, keep only the weight of the more informative."""
    (weights, bases, room_at), is_free = sites, ~layout.is_named
    for outer, inner in (layout.holder_pairs, layout.finer_pairs):
        explained = outer[chance[inner] >= _ABOUT_AS_LIKELY * chance[outer]]
        weights[explained[is_free[explained]]] = 0
    outer, inner = layout.finer_pairs
    is_vague = is_free & layout.is_generic & (bases < Basis.STATED) & np.isfinite(weights)
    weights[outer[is_vague[outer]]] = 0
    weights[inner[(weights[outer] > 0) & is_free[inner] & is_free[outer]]] = 0

    rooms, pairs = layout.rooms, layout.contents(layout.room_concepts, room_at)
    room, inner = pairs[:, rooms[pairs[0]] != pairs[1]]
    held = np.bincount(room, weights[inner], len(rooms))
    is_whole = (chance[rooms] >= LIKELY) & (held < _HELD_BY_FURNITURE * weights[rooms])
    is_whole |= layout.is_bare_room
    weights[inner[is_whole[room] & is_free[inner]]] = 0
    is_furnished = np.bincount(room, minlength=len(rooms)) > 0
    weights[rooms[~is_whole & (is_furnished | is_free[rooms])]] = 0
