"""Where to look for a thing: the places of this environment, in search order."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...knowledge import AT_LOCATION, Basis, Thing
from ..asking.beliefs import given_each, simulated, tallies_bearing_on
from ..asking.questions import listed
from ..state.experience import display_name
from ..state.learning import EQUIVALENT_SAMPLE_SIZE
from ..state.situation import Situation
from ..state.tables import Attribute

ELSEWHERE = "elsewhere"

# `AtLocation` says that a place is a usual one, and many can be at once. Squaring turns that into
# shares of one search in which a few sure places outweigh a long tail of doubtful ones.
_SHARPNESS = 2
_ELSEWHERE_WEIGHT = 0.25
_LEAST_SHARE = 0.002


class Place(NamedTuple):
    name: str
    probability: float
    basis: str


def locate(
    situation: Situation, thing: Thing, searched: Sequence[Attribute] = (), name: str | None = None
) -> list[Place]:
    """The chance of finding the thing in each place not yet searched; "elsewhere" comes last.

    `name` is what it was called, which matters if rules are about an object of that id.
    """
    places = _places_to_search(situation, thing)
    probabilities, bases = given_each(situation, [thing], places, simulated, name)
    prior = np.append(probabilities[0] ** _SHARPNESS, _ELSEWHERE_WEIGHT)
    weights = EQUIVALENT_SAMPLE_SIZE * prior / prior.sum()
    basis = [Basis(code) for code in bases[0]]
    ruled_out = {place.concept for place in searched}
    for at, place in enumerate(places):
        tallies = [tally for _, tally in tallies_bearing_on(situation, thing, place)]
        if tallies:
            found = sum(tally.true for tally in tallies)
            missed = sum(tally.total for tally in tallies) - found
            trust = (EQUIVALENT_SAMPLE_SIZE + found) / (EQUIVALENT_SAMPLE_SIZE + found + missed)
            sightings = _sightings_here_only(situation, thing, place, found)
            weights[at] = (weights[at] + sightings) * trust**_SHARPNESS
            basis[at] = Basis.OBSERVED
        if not ruled_out.isdisjoint(
            [place.concept, *situation.experience.enclosing(place.concept)]
        ):
            weights[at] = 0

    if situation.experience.rules:
        # No sighting outweighs a rule: it may rule a place out, or leave no other.
        weights[:-1][probabilities[0] == 0] = 0
        if (certain := weights * np.append(probabilities[0] == 1, False)).any():
            weights = certain

    shares = weights / weights.sum()
    ranked = [
        Place(display_name(places[at].concept), float(shares[at]), str(basis[at]))
        for at in np.argsort(-shares[:-1], kind="stable")
        if shares[at] >= _LEAST_SHARE
    ]
    return [
        *ranked,
        Place(ELSEWHERE, max(1 - sum(p.probability for p in ranked), 0.0), str(Basis.NOTHING)),
    ]


def likeliest_place(situation: Situation, thing: Thing) -> str | None:
    """The first place to look for a thing, if any is known."""
    key = ("place", thing)
    if key not in situation.findings:
        situation.findings[key] = next((p.name for p in locate(situation, thing)[:-1]), None)
    return situation.findings[key]


def _places_to_search(situation: Situation, thing: Thing) -> list[Attribute]:
    """Not the environment itself, nor a kind of place whose real instances the user has named."""
    experience = situation.experience
    covered = {place.kind for place in experience.places.values()} | {situation.environment}
    subjects = listed(situation, AT_LOCATION, [thing])
    return [
        place
        for place in subjects
        if isinstance(place, Attribute)
        and (place.concept not in covered or _seen_here_only(situation, thing, place))
    ]


def _seen_here_only(situation: Situation, thing: Thing, place: Attribute) -> bool:
    found = sum(tally.true for _, tally in tallies_bearing_on(situation, thing, place))
    return (
        place.concept != situation.environment
        and _sightings_here_only(situation, thing, place, found) > 0
    )


def _sightings_here_only(situation: Situation, thing: Thing, place: Attribute, found: int) -> int:
    """A sighting in `cabinet_1` also counts for the kitchen, but must guide one search, not two."""
    inner = [own for own in situation.experience.places.values() if place.concept in own[1:]]
    for own in inner:
        tallies = tallies_bearing_on(situation, thing, Attribute(AT_LOCATION, own.concept))
        found -= sum(tally.true for _, tally in tallies)
    return max(found, 0)
