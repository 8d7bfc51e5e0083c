"""How far one thing can stand in for another, by their rows alone."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...knowledge import Pack, Thing, entry_of
from ...knowledge.catalogue import Catalogue, Entry
from ..model.facts import LIKELY

_SAME, _FINER_KIND, _COARSER_KIND = 1.0, 0.95, 0.9
_LISTED, _PER_RANK, _LISTED_BACK = 0.96, 0.015, 0.88
_SIBLING_FOOD, _SIBLING = 0.8, 0.6
_LISTED_NEARBY, _PER_SHARED_LISTING = 0.55, 0.07
# How much resemblance adds to kinship, and how it turns into a probability where there is none.
_RESEMBLANCE_SHARE, _EVEN_RESEMBLANCE, _STEEPNESS, _MOST_BY_RESEMBLANCE = 0.15, 0.42, 9.0, 0.85
# How much of its probability a thing keeps that does the job and is nothing like the missing one.
_UNLIKE_FOOD, _UNLIKE_THING, _UNLIKE_IF_BROAD = 0.62, 0.88, 0.35


class StandsIn(NamedTuple):
    """For each kind, the chance that it does a missing thing's job though its row does not say so.

    `scale` is lower where the job is only one of several that the missing thing does.
    """

    missing: Thing
    scale: float
    pack: Pack

    def __call__(self, kinds: Sequence[Thing]) -> np.ndarray:
        closeness = _closeness(
            self.missing, kinds, self.pack, is_food(entry_of(self.missing, self.pack))
        )
        return np.where(closeness == _SAME, _SAME, self.scale * closeness)


class IsAlike(NamedTuple):
    """For each kind, the chance that it is like enough to a missing thing, in taste or in form.

    That matters more if the job is only broadly given: a spoon mixes, and not as a bowl does.
    """

    missing: Thing
    is_broad: bool
    pack: Pack

    def __call__(self, kinds: Sequence[Thing]) -> np.ndarray:
        least = _UNLIKE_FOOD if is_food(entry_of(self.missing, self.pack)) else _UNLIKE_THING
        least = _UNLIKE_IF_BROAD if self.is_broad else least
        return least + (1 - least) * _closeness(self.missing, kinds, self.pack, True)


def is_food(entry: Entry) -> bool:
    return max(entry.properties.get("edible", 0), entry.properties.get("drinkable", 0)) > LIKELY


def kinship(missing: Thing, thing: Thing, pack: Pack) -> tuple[float, str]:
    """How near two things are in the catalogue, and that in words."""
    if thing == missing:
        return _SAME, f"it is a {missing.name} too"
    if not missing.entry or not thing.is_catalogued:
        return 0.0, ""
    catalogue = pack.catalogue
    wanted, entry = catalogue.things[missing.entry], catalogue.things[thing.entry]
    above_wanted, above = (_concrete_kinds(catalogue, row.name) for row in (wanted, entry))
    if not is_food(wanted):
        shares_use = not wanted.made_for.keys().isdisjoint([*entry.made_for, *entry.also])
        if wanted.name in above and shares_use:
            return _FINER_KIND, f"it is a kind of {wanted.name}"
        shared = [kind for kind in above_wanted[:2] if kind in above[:2]]
        return (_SIBLING, f"both are kinds of {shared[0]}") if shared else (0.0, "")
    if entry.name in wanted.like:
        rank = wanted.like.index(entry.name)
        return _LISTED - _PER_RANK * rank, f"cooks use it for {wanted.name}"
    if wanted.name in catalogue.kinds_above(entry.name):
        return _FINER_KIND, f"it is a kind of {wanted.name}"
    if entry.name in catalogue.kinds_above(wanted.name):
        return _COARSER_KIND, f"{wanted.name} is a kind of {entry.name}"
    if wanted.name in entry.like:
        return _LISTED_BACK, f"cooks use {wanted.name} for it"
    if shared := [kind for kind in above_wanted[1:2] if kind in above]:
        return _SIBLING_FOOD, f"like {wanted.name}, a kind of {shared[0]}"
    if nearby := {*wanted.like, *above_wanted} & {*entry.like, *above}:
        strength = _LISTED_NEARBY + _PER_SHARED_LISTING * min(len(nearby), 3)
        return strength, f"both are close to {min(nearby)}"
    return 0.0, ""


def _closeness(
    missing: Thing, kinds: Sequence[Thing], pack: Pack, by_resemblance: bool
) -> np.ndarray:
    """Kinship. Resemblance, if asked, orders its ties and stands in where there is none."""
    kinships = np.array([kinship(missing, kind, pack)[0] for kind in kinds])
    if not by_resemblance:
        return kinships
    wanted = entry_of(missing, pack)
    compare = _overlap if is_food(wanted) else _nearness_in_form
    # By its row's first name, so that synonyms get one answer.
    vectors = pack.vectors.of([t.entry if t.is_catalogued else t.name for t in (missing, *kinds)])
    cosines = np.einsum("ij,j->i", vectors[1:], vectors[0]).clip(0, 1)
    resemblance = (cosines + [compare(wanted, entry_of(kind, pack)) for kind in kinds]) / 2
    alone = _MOST_BY_RESEMBLANCE / (1 + np.exp(_STEEPNESS * (_EVEN_RESEMBLANCE - resemblance)))
    with_kinship = (1 - _RESEMBLANCE_SHARE) * kinships + _RESEMBLANCE_SHARE * alone
    return np.where(kinships == _SAME, _SAME, np.maximum(alone, with_kinship))


@lru_cache(maxsize=20_000)
def _concrete_kinds(catalogue: Catalogue, name: str) -> list[str]:
    return [kind for kind in catalogue.kinds_above(name) if not catalogue.things[kind].is_category]


def _overlap(first: Entry, second: Entry) -> float:
    """The share of their properties, uses, kinds and materials that two things have in common."""
    own, other = (
        {*entry.qualities, *entry.made_for, *entry.kinds, *entry.materials} - {"edible"}
        for entry in (first, second)
    )
    return len(own & other) / math.sqrt(len(own) * len(other) or 1)


def _nearness_in_form(first: Entry, second: Entry) -> float:
    sizes = first.size_cm or 1, second.size_cm or 1
    return _overlap(first, second) * math.sqrt(min(sizes) / max(sizes))
