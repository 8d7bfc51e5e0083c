"""Sharing out one search among the sites of a layout: by their weights, rules and sightings."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ...knowledge import AT_LOCATION, Basis
from ..model.counts import EQUIVALENT_SAMPLE_SIZE, trust_in
from ..model.experience import Tally, Whereabouts
from ..model.facts import LIKELY, fact_of
from ..model.whereabouts import chance_unmoved, habits_of
from ..query.candidates import Candidate, ask_each
from ..structure.situation import Situation
from .layout import Layout, has_map
from .site_weights import SHARPNESS, site_weights

_ELSEWHERE_WEIGHT, _ELSEWHERE_IN_PAPER = 0.15, 0.25
_NOTABLE_CHANGE = 0.01


class Shares(NamedTuple):
    """For each site: the chance that the thing is there, its basis, and its room's index.

    `allowed` is the factor by which rules lower it.
    """

    chances: np.ndarray
    bases: np.ndarray
    room_at: np.ndarray
    allowed: np.ndarray


def shares_of(
    situation: Situation, candidate: Candidate, layout: Layout, relation: str
) -> list[Shares]:
    """The shares. If a rule makes a place certain, a second set applies once it is searched."""
    memo, key = situation.model.memo, (candidate, layout, relation)
    if (search := memo.get(key)) is None:
        search = memo.keep(
            key, _Search(situation, candidate, layout, relation), 50 * len(layout.sites)
        )
    return search.shares()


class _Search:
    def __init__(
        self, situation: Situation, candidate: Candidate, layout: Layout, relation: str
    ) -> None:
        self._relation = relation
        self._situation = situation
        self._candidate = candidate
        self._layout = layout
        self._is_mapped = has_map(situation)
        weights, self._bases, self._room_at = site_weights(situation, candidate, layout, relation)
        self._allowed, self._certain = np.ones(len(weights)), np.ones(len(weights), dtype=bool)
        if situation.experience.rules:
            weights = self._ruled(weights)
        self._weights = weights
        rest = (
            _ELSEWHERE_WEIGHT if situation.knowledge.profile.uses_catalogue else _ELSEWHERE_IN_PAPER
        )
        self._of_kind = self._with_sightings(weights / (weights.sum() + rest))

    def shares(self) -> list[Shares]:
        own = self._situation.experience.objects.get(self._candidate.own or "")
        chances, bases = self._of_kind, self._bases.copy()
        if own and own.whereabouts and self._relation == AT_LOCATION:
            chances = self._followed(own.whereabouts, bases)
        answers = [chances]
        if not self._certain.all() and (certain := chances * self._certain).any():
            answers.insert(0, certain / certain.sum())
        return [Shares(chances, bases, self._room_at, self._allowed) for chances in answers]

    def _ruled(self, weights: np.ndarray) -> np.ndarray:
        """Rules move a place's weight to what they say, and discount the sightings they deny."""
        situation = self._situation
        places = situation.model.places_ruled(self._relation)
        before, after = (
            ask_each(s.model, [self._candidate], lambda d: [*map(d.formula, places)])[0].tolist()
            for s in (situation.without_rules, situation)
        )
        self._weights = weights
        for place, was, now in zip(places, before, after, strict=True):
            if (0 < now < 1 and abs(now - was) < _NOTABLE_CHANGE) or (
                now and place.relation != self._relation
            ):
                continue
            is_inside = self._layout.inside(place.concept, self._room_at)
            held, ruled = weights @ is_inside, now**SHARPNESS
            if now and now >= was:
                weights = weights + max(ruled - held, 0) * self._spread(place.concept)
            else:
                weights = np.where(is_inside, weights * min(ruled / (held or 1), 1), weights)
                self._allowed[is_inside] *= now and now / was
            if now == 1:
                holds_room = is_inside[self._layout.rooms].any()
                certain = self._certain & (
                    is_inside if holds_room else self._spread(place.concept) > 0
                )
                self._certain = certain if certain.any() else self._certain
            if abs(now - was) >= LIKELY:
                self._bases[is_inside] = Basis.STATED
        return weights * (self._allowed > 0)

    def _with_sightings(self, prior: np.ndarray) -> np.ndarray:
        """Mix in the kind's sightings, against a prior that is worth a few observations."""
        counts, total = EQUIVALENT_SAMPLE_SIZE * prior, EQUIVALENT_SAMPLE_SIZE
        for place, (found, looks) in self._sightings().items():
            spread = self._spread(place)
            counts, total = counts + found * spread * self._allowed, total + found
            total -= found * (spread @ (1 - self._allowed))
            self._bases[spread > 0] = Basis.OBSERVED
            if looks > found:
                is_inside = self._layout.inside(place, self._room_at)
                trust = (1 - trust_in(looks)) / (1 - trust_in(found))
                lost = counts * is_inside * (1 - trust**SHARPNESS)
                counts, total = counts - lost, total - lost.sum()
        return counts / total

    def _sightings(self) -> Mapping[str, Tally]:
        model, (kind, facts, own) = self._situation.model, self._candidate
        if own is not None:
            facts = tuple(map(fact_of, model.experience.objects[own].described.traits))
        found: dict[str, Tally] = {}
        applies: dict[object, bool] = {}
        for (relation, place), by_kind in model.experience.tallies.items():
            for seen, tally in by_kind.items() if relation == self._relation else ():
                if seen not in applies:
                    is_such = all(fact_of(trait) in facts for trait in seen.traits)
                    applies[seen] = is_such and model.kinds.is_under(kind, seen.thing)
                if applies[seen]:
                    true, total = found.get(place, Tally())
                    found[place] = Tally(true + tally.true, total + tally.total)
        return found

    def _followed(self, seen: Whereabouts, bases: np.ndarray) -> np.ndarray:
        """The same mixture as `Definitions` makes of a named object's sightings."""
        habit, shares = habits_of(seen)
        unmoved = chance_unmoved(seen.time) if seen.place is not None else 0.0
        parts = {place: (1 - unmoved) * habit * share for place, share in shares.items()}
        if seen.place is not None:
            parts[seen.place] = parts.get(seen.place, 0.0) + unmoved
        own = np.zeros(len(bases))
        for place, part in parts.items():
            own += part * self._spread(place)
        bases[own > 0] = Basis.OBSERVED
        chances = own * self._allowed + (1 - sum(parts.values())) * self._of_kind
        chances /= 1 - own @ (1 - self._allowed)
        for place, time in seen.missed.items():
            is_inside = self._layout.inside(place, self._room_at)
            if_absent = np.where(is_inside, 0, chances) / max(1 - chances @ is_inside, 1e-12)
            chances = chances + chance_unmoved(time) * (if_absent - chances)
        return chances

    def _spread(self, place: str) -> np.ndarray:
        """Each site's share, given a place. A room's share goes to its furniture on the map."""
        layout = self._layout
        is_inside = layout.inside(place, self._room_at)
        at = layout.site_of.get(place)
        if at is not None:
            is_furnished = self._is_mapped and layout.is_room[at]
            is_itself = np.arange(len(is_inside)) == at
            if not (is_furnished and self._weights @ is_inside > 0):
                return is_itself.astype(float)
        spread = np.where(is_inside, self._weights, 0)
        spread = spread if spread.any() else is_inside * self._allowed
        return spread / (spread.sum() or 1)


def _mix(least: float, chance: np.ndarray) -> np.ndarray:
    return least + (1 - least) * chance
