"""Sharing out one search among the sites of a layout.

The posterior says how usual each place is for a thing, and many can be usual at once. Here that
becomes the chance that the thing is at each, and then sightings and rules have their say.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ...knowledge import AT_LOCATION, Basis, entry_of, logistic
from ..model.counts import EQUIVALENT_SAMPLE_SIZE, trust_in
from ..model.definitions import Definitions
from ..model.experience import Tally, Whereabouts
from ..model.facts import LIKELY, Attribute, fact_of
from ..model.logic import Formula
from ..model.resemblance import places_kept
from ..model.whereabouts import chance_unmoved, habits_of
from ..query.candidates import Candidate, ask_each
from ..query.place_names import is_room
from ..structure.situation import Situation
from .layout import Layout, catalogue_of, environment_of, has_map, is_present

# Squaring lets a few sure places outweigh a long tail of doubtful ones.
_SHARPNESS = 2
_ELSEWHERE_WEIGHT, _ELSEWHERE_IN_PAPER = 0.15, 0.25
# Anything may be put down on a handy surface, most of all in a room where it is used.
_PUT_DOWN, _IN_ANY_ROOM, _PUT_DOWN_SHARPNESS = 0.2, 0.2, 0.15
# A thing spends less time where it is left than where it is kept, and less where it only might be.
_WHERE_LEFT, _WHERE_GUESSED = 0.85, 0.7
# A piece of furniture is a better answer than a room, unless it is much less likely.
_AS_A_ROOM = 0.75
_OF_NO_FINER_KIND = 0.3
# A general place says nothing of its own if one within it is about as likely.
_ABOUT_AS_LIKELY = 0.9
# A room is searched as a whole if what it holds has less than this part of its weight.
_HELD_BY_FURNITURE = 0.1
_SIZE_SPREAD, _LEAST_FIT, _FOLDS_TO = 0.15, 0.05, 0.3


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
    """One answer, or two if a rule is certain: the second holds once the first is searched out."""
    memo, key = situation.model.memo, (candidate, layout, relation)
    if (search := memo.get(key)) is None:
        search = memo.keep(
            key, _Search(situation, candidate, layout, relation), 50 * len(layout.sites)
        )
    return search.shares()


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


class _Search:
    def __init__(
        self, situation: Situation, candidate: Candidate, layout: Layout, relation: str
    ) -> None:
        self._relation = relation
        self._situation = situation
        self._candidate = candidate
        self._layout = layout
        self._is_mapped = has_map(situation)
        weights = self._usual_weights()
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

    def _usual_weights(self) -> np.ndarray:
        layout, model = self._layout, self._situation.model
        attributes = [Attribute(self._relation, concept) for concept in layout.concepts]

        def targets(definitions: Definitions) -> list[Formula]:
            return [*map(definitions.unseen.directly_at, attributes)]

        usual = np.append(ask_each(model, [self._candidate], targets)[0], 0.0)
        of_kind = usual[layout.kind_at]
        by_room = usual[layout.rooms_at] * layout.room_shares
        self._room_at = layout.rooms_at[np.arange(len(of_kind)), by_room.argmax(axis=1)]
        of_room = np.where(self._room_at < 0, 1, by_room.max(axis=1))
        # Nothing says in which room a named drawer is, though a fridge is in the kitchen.
        self._room_at[layout.is_named & layout.is_generic & ~layout.has_room] = -1
        self._concept_bases = self._bases_of(attributes)
        self._bases = self._concept_bases[layout.kind_at]

        finer = np.maximum(usual[layout.finer_at].max(axis=1), _OF_NO_FINER_KIND)
        here = np.where(layout.has_room, of_room, 1) * np.where(layout.finer_at[:, 0] < 0, 1, finer)
        # What a drawer holds depends on its room. A freezer holds ice cream in any.
        chance = of_kind * np.where(layout.is_generic, here, 1)
        is_stated = (self._bases >= Basis.INHERITED) & (chance >= LIKELY)
        self._fit = np.where(is_stated, 1, self._chances_to_fit())
        chance *= self._lingering(usual[:-1])[layout.kind_at]
        weights = chance**_SHARPNESS
        if self._relation == AT_LOCATION:
            put_down = _PUT_DOWN * layout.handiness * _mix(_IN_ANY_ROOM, of_room)
            weights = np.maximum(weights, put_down * of_kind**_PUT_DOWN_SHARPNESS)
        appeal = _mix(_IN_ANY_ROOM, here)
        share = appeal / np.bincount(layout.twins, appeal)[layout.twins]
        weights *= self._fit * share
        if (first := self._first_site(of_kind)) is None:
            return self._counted_once(weights, chance)
        own, weights[first], chance[first] = weights[first], np.inf, np.inf
        weights = self._counted_once(weights, chance)
        weights[first] = 0
        weights[first] = max(own, weights.max() / _ABOUT_AS_LIKELY)
        return weights

    def _first_site(self, usual: np.ndarray) -> int | None:
        """That of `first_in_row`, if a whole environment is searched and nothing has denied it."""
        layout, row = self._layout, first_in_row(self._situation, self._candidate)
        if row is None or layout.is_asked or (at := layout.site_of.get(row[0])) is None:
            return None
        return at if usual[at] >= LIKELY * row[1] else None

    def _lingering(self, usual: np.ndarray) -> np.ndarray:
        """For each concept. Only a thing's own row can tell its home from other likely places."""
        knowledge, kind = self._situation.knowledge, self._candidate.kind
        if not (kind.is_catalogued and knowledge.profile.uses_catalogue):
            return np.ones(len(self._layout.concepts))
        catalogue = knowledge.pack.catalogue
        kept = places_kept(catalogue.things[kind.entry], catalogue)
        as_kept = np.array([kept.get(concept, 0.0) for concept in self._layout.concepts])
        least = np.where(self._concept_bases >= Basis.STATED, _WHERE_LEFT, _WHERE_GUESSED)
        return np.clip(as_kept / np.maximum(usual, 1e-9), least, 1)

    def _bases_of(self, attributes: Sequence[Attribute]) -> np.ndarray:
        kinds, kind = self._situation.model.kinds, self._candidate.kind
        if kinds.is_open(kind):
            return np.full(len(attributes), int(Basis.INHERITED))
        variants = kinds.variants((kind,))
        return np.array([variants.scored(attribute)[1][0] for attribute in attributes], dtype=int)

    def _chances_to_fit(self) -> np.ndarray:
        knowledge, inner_cm = self._situation.knowledge, self._layout.inner_cm
        entry = entry_of(self._candidate.kind, knowledge.pack) if inner_cm.min() < np.inf else None
        if entry is None or entry.size_cm is None:
            return np.ones(len(inner_cm))
        soft = sum(
            share * knowledge.pack.catalogue.materials[material].properties.get("flexible", 0)
            for material, share in entry.materials.items()
        )
        folds = entry.properties.get("flexible", soft) > LIKELY and any(
            form in entry.properties for form in ("sheet", "cord", "tube", "wearable")
        )
        size = entry.size_cm * (_FOLDS_TO if folds else 1)
        fit = logistic(np.log(np.minimum(inner_cm / size, 100)) / _SIZE_SPREAD)
        return np.where(fit < _LEAST_FIT, 0, fit)

    def _counted_once(self, weights: np.ndarray, chance: np.ndarray) -> np.ndarray:
        """Of a place and those within it, keep whichever says where the thing is."""
        layout, is_free = self._layout, ~self._layout.is_named
        for outer, inner in (layout.holder_pairs, layout.finer_pairs):
            explained = outer[chance[inner] >= _ABOUT_AS_LIKELY * chance[outer]]
            weights[explained[is_free[explained]]] = 0
        outer, inner = layout.finer_pairs
        weights[inner[(weights[outer] > 0) & is_free[inner] & is_free[outer]]] = 0

        rooms, pairs = layout.rooms, layout.contents(layout.room_concepts, self._room_at)
        room, inner = pairs[:, rooms[pairs[0]] != pairs[1]]
        held = np.bincount(room, weights[inner], len(rooms))
        is_whole = (chance[rooms] >= LIKELY) & (held < _HELD_BY_FURNITURE * weights[rooms])
        is_whole |= layout.is_bare_room
        weights[inner[is_whole[room] & is_free[inner]]] = 0
        is_furnished = np.bincount(room, minlength=len(rooms)) > 0
        weights[rooms[~is_whole & (is_furnished | is_free[rooms])]] = 0
        return weights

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
            if (0 < now < 1 and abs(now - was) < 0.01) or (
                now and place.relation != self._relation
            ):
                continue
            is_inside = self._layout.inside(place.concept, self._room_at)
            held, ruled = weights @ is_inside, now**_SHARPNESS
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
        """Each sighting counts as one search that ended there, beside a few that went as usual."""
        counts, total = EQUIVALENT_SAMPLE_SIZE * prior, EQUIVALENT_SAMPLE_SIZE
        for place, (found, looks) in self._sightings().items():
            spread = self._spread(place)
            counts, total = counts + found * spread * self._allowed, total + found
            total -= found * (spread @ (1 - self._allowed))
            self._bases[spread > 0] = Basis.OBSERVED
            if looks > found:
                is_inside = self._layout.inside(place, self._room_at)
                trust = (1 - trust_in(looks)) / (1 - trust_in(found))
                lost = counts * is_inside * (1 - trust**_SHARPNESS)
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
        """Where a thing is if it is at a place: there, or in a room at what the map has in it."""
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
