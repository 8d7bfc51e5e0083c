"""Where to look for a thing: the places of this environment, in search order."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...knowledge import AT_LOCATION, Basis
from ..model.facts import Attribute, display_name
from ..query.candidates import ask_each, candidate_named, individual_of
from ..query.inquiry import basis_of
from ..query.names import attribute_named
from ..query.questions import listed
from ..structure.places import lies_in
from ..structure.situation import Situation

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


def locate(situation: Situation, name: str, searched: Sequence[str] = ()) -> list[Place]:
    """The chance of finding the thing in each place not yet searched; "elsewhere" comes last."""
    model, experience = situation.model, situation.experience
    candidate = candidate_named(situation, name)
    done = {attribute_named(situation, AT_LOCATION, place).concept for place in searched}
    covered = {outer for place in experience.place_of_concept for outer in model.around(place)}
    places = [
        place
        for place in listed(situation, AT_LOCATION, [candidate.kind])
        if isinstance(place, Attribute)
        and place.concept not in {*covered, situation.setting.environment}
        and done.isdisjoint([place.concept, *model.around(place.concept)])
    ]
    [chances] = ask_each(model, [candidate], lambda defined: [*map(defined.formula, places)])
    shares = chances**_SHARPNESS / ((chances**_SHARPNESS).sum() + _ELSEWHERE_WEIGHT)
    individual = individual_of(model, candidate)
    ranked = [
        Place(
            display_name(places[at].concept),
            float(shares[at]),
            str(basis_of(model, individual, candidate.kind, places[at])),
        )
        for at in np.argsort(-shares, kind="stable")
        if shares[at] >= _LEAST_SHARE
    ]
    rest = max(1 - sum(place.probability for place in ranked), 0.0)
    return [*ranked, Place(ELSEWHERE, rest, str(Basis.NOTHING))]


def likeliest_places(situation: Situation, names: Sequence[str]) -> list[str | None]:
    """The first place to look for each thing, if any is known."""
    return [_likeliest_place(situation, name) for name in names]


def _likeliest_place(situation: Situation, name: str) -> str | None:
    kind, experience = candidate_named(situation, name).kind, situation.experience
    if kind.is_catalogued and not experience:
        # With nothing to outweigh it, the catalogue's first word on a thing is the answer.
        catalogue, environment = situation.knowledge.pack.catalogue, situation.setting.environment
        kept = catalogue.things[kind.entry].kept
        return next((place for place in kept if lies_in(place, environment, catalogue)), None)
    memo, key = situation.model.memo, ("place", name)
    if key not in memo:
        return memo.keep(key, next((place.name for place in locate(situation, name)[:-1]), None))
    return memo.get(key)
