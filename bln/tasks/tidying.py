"""Where to put a thing away: by the household's habits, or else where it usually belongs."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ...common.errors import InputError
from ...knowledge import Basis, Described, plain_name
from ..model.experience import Preference
from ..model.facts import BELONGS_AT
from ..model.habits import spelling_of, words_called
from ..model.knowledge import MissingPackError
from ..model.resemblance import described_by_ending
from ..query.candidates import Candidate, candidate_named
from ..query.names import own_object, thing_named
from ..structure.situation import Situation
from .layout import layout_of
from .search import Place, likely_places, places_asked, read_among
from .shares import shares_of

_LEAST_SHARE = 0.01
# If the places on offer have less than this together, none of them is right.
_BELONGS_AT_ONE = 0.05
_USUAL_REASONS = {
    str(Basis.OBSERVED): "it was observed to belong there",
    str(Basis.STATED): "it usually belongs there",
    str(Basis.INHERITED): "it usually belongs in such a place",
    str(Basis.SIMILARITY): "similar things usually belong there",
}
_FORBIDDEN = ("a rule forbids it",)
_NO_REASON = ("little speaks for it",)
_WORTH_A_REASON = 0.05


class Placement(NamedTuple):
    name: str
    probability: float
    reasons: tuple[str, ...]


def put_away(situation: Situation, name: str, among: Sequence[str] | None) -> list[Placement]:
    """With `among`, the probabilities sum to 1, unless the thing belongs at none of the places."""
    plain_name(name)  # Refuses what is no name at all.
    if among is not None and not among:
        raise InputError("there is no place to put it: 'among' is empty")
    described, own = _described(situation, name), own_object(situation, name)
    candidate = described and (candidate_named(situation, name) if own else Candidate.of(described))
    found: dict[str, Placement] = {}
    habitual = list(_by_habit(situation, name, described, among))
    usual = _usual_places(situation, candidate, among)
    allowed = _allowed(
        situation, candidate, [place.name for place in habitual] + [p.name for p in usual]
    )
    # The habits' share for a forbidden or unlisted place falls back to the knowledge.
    undecided = 1 - sum(place.probability * allowed[place.name] for place in habitual)
    for place, chance, reasons in [*habitual, *(_as_usual(own, undecided) for own in usual)]:
        _, before, earlier = found.get(place, (place, 0.0, ()))
        reasons = (*earlier, *reasons) if allowed[place] else _FORBIDDEN
        found[place] = Placement(place, before + chance * allowed[place], reasons)
    ranked = sorted(found.values(), key=lambda place: -place.probability)
    if among is None:
        return [place for place in ranked if place.probability >= _LEAST_SHARE]
    total = max(sum(place.probability for place in ranked), _BELONGS_AT_ONE)
    return [Placement(place, p / total, reasons or _NO_REASON) for place, p, reasons in ranked]


def _described(situation: Situation, name: str) -> Described | None:
    """What a name means, if anything. Unknown names are allowed, as households coin their own."""
    try:
        return thing_named(situation, name)
    except (InputError, MissingPackError):
        return described_by_ending(name, situation.knowledge.pack)


def _by_habit(
    situation: Situation, name: str, described: Described | None, among: Sequence[str] | None
) -> Iterator[Placement]:
    if (habits := situation.model.habits) is None:
        return
    own = own_object(situation, name)
    advice = habits.advice_on(own) if own else habits.advice(name, words_called(name), described)
    for at, chance in enumerate(advice.chances.tolist()):
        meant = _places_meant(situation, habits.places[at], among)
        reasons = habits.reasons(advice, at) if chance >= _WORTH_A_REASON else ()
        yield from (Placement(place, chance / len(meant), reasons) for place in meant)


def _as_usual(place: Place, undecided: float) -> Placement:
    chance = place.probability * undecided
    has_reason = chance >= _WORTH_A_REASON and place.basis in _USUAL_REASONS
    return Placement(place.name, chance, (_USUAL_REASONS[place.basis],) if has_reason else ())


def _usual_places(
    situation: Situation, candidate: Candidate | None, among: Sequence[str] | None
) -> list[Place]:
    if candidate is None:
        return [
            Place(place, _LEAST_SHARE / len(among or ()), str(Basis.NOTHING))
            for place in among or ()
        ]
    concepts, asked = ({}, None) if among is None else read_among(situation, among)
    layout = layout_of(situation, candidate.kind, asked)
    shares = shares_of(situation, candidate, layout, BELONGS_AT)[0]
    if among is None:
        return likely_places(situation, layout, shares)
    return places_asked(layout, shares, concepts, np.zeros(len(layout.sites), bool))


def _places_meant(
    situation: Situation, example: Preference, among: Sequence[str] | None
) -> list[str]:
    """The places on offer that a preference names: by its spelling, or else by what it means."""
    memo, key = situation.model.memo, ("meant", example.place_name, among and tuple(among))
    if (known := memo.get(key)) is not None:
        return known
    model, own = situation.model, situation.experience.places.values()
    names = [place.id for place in own] if among is None else list(dict.fromkeys(among))
    found = [name for name in names if spelling_of(name) == spelling_of(example.place_name)]
    if not found and among is None:
        found = [p.id for p in own if example.place in (p.kind, p.concept)] or [example.place_name]
    elif not found:
        concepts, sites = read_among(situation, names)
        kinds = {site.name: site.kind for site in sites}
        found = [
            name
            for name in names
            if example.place in (concepts[name], kinds.get(name), *model.around(concepts[name])[:1])
        ]
    return memo.keep(key, found)


def _allowed(
    situation: Situation, candidate: Candidate | None, names: list[str]
) -> dict[str, float]:
    """The factor by which rules lower each place. No habit outweighs them."""
    if candidate is None or not situation.experience.rules or not names:
        return dict.fromkeys(names, 1.0)
    concepts, asked = read_among(situation, names)
    layout = layout_of(situation, candidate.kind, asked)
    shares = shares_of(situation, candidate, layout, BELONGS_AT)[0]
    return {
        name: float(shares.allowed[layout.inside(concept, shares.room_at)].max(initial=0))
        for name, concept in concepts.items()
    }
