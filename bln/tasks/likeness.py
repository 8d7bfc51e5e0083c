"""How far one thing can stand in for another, by their rows alone."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...knowledge import Pack, Thing, entry_of
from ...knowledge.catalogue import Catalogue, Entry
from ..model.facts import LIKELY

_SAME, _FINER_KIND, _COARSER_KIND = 1.0, 0.96, 0.9
_LISTED, _PER_RANK, _LISTED_BACK = 0.96, 0.015, 0.88
_SIBLING_FOOD, _SIBLING = 0.82, 0.6
_LISTED_NEARBY, _PER_SHARED_LISTING = 0.55, 0.07
# Kinship alone promises less where the job is one of several that the missing thing does.
_FOR_MAIN_USE, _FOR_OTHER_USE = 0.9, 0.65
# How much of its probability a thing keeps that does the job and is nothing like the missing one.
_UNLIKE_FOOD, _UNLIKE_THING = 0.45, 0.85


class StandsIn(NamedTuple):
    """For each kind, the chance that it does a missing thing's job though its row does not say so."""

    missing: Thing
    is_main_use: bool
    pack: Pack

    def __call__(self, kinds: Sequence[Thing]) -> np.ndarray:
        scale = _FOR_MAIN_USE if self.is_main_use else _FOR_OTHER_USE
        kinships = np.array([kinship(self.missing, kind, self.pack)[0] for kind in kinds])
        return np.where(kinships >= _FINER_KIND + 1e-9, kinships, scale * kinships)


class IsAlike(NamedTuple):
    """For each kind, the chance that it is like enough to a missing thing, in taste or in size."""

    missing: Thing
    pack: Pack

    def __call__(self, kinds: Sequence[Thing]) -> np.ndarray:
        pack, wanted = self.pack, entry_of(self.missing, self.pack)
        vectors = pack.vectors.of([self.missing.name, *(kind.name for kind in kinds)])
        cosines = np.einsum("ij,j->i", vectors[1:], vectors[0]).clip(0, 1).tolist()
        found = []
        for kind, cosine in zip(kinds, cosines, strict=True):
            entry = entry_of(kind, pack)
            overlap = (
                _overlap(wanted, entry) if is_food(wanted) else _nearness_in_size(wanted, entry)
            )
            resemblance = (overlap + cosine) / 2
            found.append(
                max(resemblance, 0.85 * kinship(self.missing, kind, pack)[0] + 0.15 * resemblance)
            )
        least = _UNLIKE_FOOD if is_food(wanted) else _UNLIKE_THING
        return least + (1 - least) * np.array(found)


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
    above_wanted, above = _concrete_kinds(catalogue, wanted), _concrete_kinds(catalogue, entry)
    shares_main_use = not {*entry.made_for, *entry.also}.isdisjoint(list(wanted.made_for)[:1])
    if entry.name in wanted.like:
        return _LISTED - _PER_RANK * wanted.like.index(
            entry.name
        ), f"cooks use it for {wanted.name}"
    if wanted.name in above and (shares_main_use or is_food(wanted)):
        return _FINER_KIND, f"it is a kind of {wanted.name}"
    if wanted.name in entry.like:
        return _LISTED_BACK, f"cooks use {wanted.name} for it"
    if entry.name in above_wanted:
        return _COARSER_KIND if is_food(
            wanted
        ) else _SIBLING, f"{wanted.name} is a kind of {entry.name}"
    if shared := [kind for kind in above_wanted[1:2] if kind in above]:
        return _SIBLING_FOOD if is_food(
            wanted
        ) else _SIBLING, f"like {wanted.name}, a kind of {shared[0]}"
    nearby = {*wanted.like, *above_wanted} & {*entry.like, *above}
    if nearby and is_food(wanted):
        strength = _LISTED_NEARBY + _PER_SHARED_LISTING * min(len(nearby), 3)
        return strength, f"both are close to {min(nearby)}"
    return 0.0, ""


def _concrete_kinds(catalogue: Catalogue, entry: Entry) -> list[str]:
    return [
        name for name in catalogue.kinds_above(entry.name) if not catalogue.things[name].is_category
    ]


def _overlap(first: Entry, second: Entry) -> float:
    """The share of their tastes, textures, roles and kinds that two foods have in common."""
    own, other = (
        {*entry.qualities, *entry.made_for, *entry.kinds, *entry.materials}
        for entry in (first, second)
    )
    return len(own & other) / math.sqrt(len(own) * len(other) or 1)


def _nearness_in_size(first: Entry, second: Entry) -> float:
    if not first.size_cm or not second.size_cm:
        return 0.5
    return min(first.size_cm, second.size_cm) / max(first.size_cm, second.size_cm)
