"""Where to put a thing away: by the household's habits, or else where it usually belongs."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...common.errors import InputError
from ...knowledge import Basis, Described, UnknownWordError, plain_name
from ..model.experience import Preference
from ..model.facts import BELONGS_AT
from ..model.habits import Advice, Habits, spelling_of, words_called
from ..model.knowledge import MissingPackError
from ..query.candidates import Candidate, candidate_named
from ..query.names import own_object, thing_named
from ..structure.situation import Situation
from .layout import layout_of
from .search import Place, likely_places, places_asked, read_among
from .shares import shares_of

_LEAST_SHARE = 0.01
_EXAMPLES_QUOTED = 3
_USUAL_REASONS = {
    str(Basis.OBSERVED): "it was observed to belong there",
    str(Basis.STATED): "it usually belongs there",
    str(Basis.INHERITED): "things of its kind usually belong there",
    str(Basis.SIMILARITY): "similar things usually belong there",
}
_FORBIDDEN = ("a rule forbids it",)
_WORTH_A_REASON = 0.05


class Placement(NamedTuple):
    name: str
    probability: float
    reasons: tuple[str, ...]


def put_away(situation: Situation, name: str, among: Sequence[str] | None) -> list[Placement]:
    """With `among`, the thing goes to one of those places, so their probabilities sum to 1."""
    plain_name(name)  # Refuses what is no name at all.
    habits, described = situation.model.habits, _described(situation, name)
    if among is not None and not among:
        raise InputError("there is no place to put it: 'among' is empty")
    candidate = None if described is None else candidate_named(situation, name)
    usual = _usual_places(situation, candidate, among)
    chances = {place.name: place.probability for place in usual}
    reasons = {place.name: _usual_reasons(place) for place in usual}
    if habits is not None:
        own = own_object(situation, name)
        advice = (
            habits.advice_on(own) if own else habits.advice(name, words_called(name), described)
        )
        undecided = 1 - float(advice.chances.sum())
        chances = {place: chance * undecided for place, chance in chances.items()}
        reasons = {
            place: reasons[place] if undecided > _WORTH_A_REASON else () for place in reasons
        }
        for at, (example, chance) in enumerate(zip(habits.places, advice.chances, strict=True)):
            meant = _places_meant(situation, example, among)
            for place in meant:
                chances[place] = chances.get(place, 0.0) + float(chance) / len(meant)
                if chance >= _WORTH_A_REASON:
                    reasons[place] = (*_reasons(habits, advice, at), *reasons.get(place, ()))
    allowed = _allowed(situation, candidate, list(chances))
    chances = {place: chance * allowed[place] for place, chance in chances.items()}
    total = sum(chances.values())
    scale = 1 / total if total and among is not None else 1
    return [
        Placement(place, chance * scale, reasons.get(place, ()) if allowed[place] else _FORBIDDEN)
        for place, chance in sorted(chances.items(), key=lambda pair: -pair[1])
        if among is not None or chance >= _LEAST_SHARE
    ]


def _described(situation: Situation, name: str) -> Described | None:
    """A household has its own words. With no preferences to go by, an unknown one is refused."""
    try:
        return thing_named(situation, name)
    except (UnknownWordError, MissingPackError):
        if situation.model.habits is None:
            raise
        return None


def _usual_places(
    situation: Situation, candidate: Candidate | None, among: Sequence[str] | None
) -> list[Place]:
    if candidate is None:
        return (
            [Place(place, 1 / len(among), str(Basis.NOTHING)) for place in among] if among else []
        )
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


def _usual_reasons(place: Place) -> tuple[str, ...]:
    is_told = place.probability >= _WORTH_A_REASON and place.basis in _USUAL_REASONS
    return (_USUAL_REASONS[place.basis],) if is_told else ()


def _reasons(habits: Habits, advice: Advice, at: int) -> list[str]:
    nearest, rule = habits.examples[advice.nearest[at]], advice.rules[at]
    if advice.is_exact:
        return [f"told: {nearest.name} goes to {nearest.place_name}"]
    reasons = [f"it is like {nearest.name}"]
    if rule is not None:
        examples = zip(habits.examples, habits.features, habits.is_at[at], strict=True)
        names = [example.name for example, own, is_at in examples if is_at and rule in own.labels]
        quoted = ", ".join(names[-_EXAMPLES_QUOTED:])
        reasons.insert(0, f"rule: what is {rule} goes to {nearest.place_name} ({quoted})")
    return reasons
