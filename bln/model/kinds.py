"""`Kind(x)`, an object's most specific kind: its values, its prior, and the taxonomy over it."""

from collections import Counter
from collections.abc import Iterable, Sequence, Set
from functools import cached_property, lru_cache
from typing import NamedTuple, Protocol

import numpy as np

from ...knowledge import (
    IS_A,
    Thing,
    all_things,
    catalogued_thing,
    entry_of,
    is_general,
    is_under,
    things_under,
)
from .cpfs import SPLIT_SHARE, CatalogueVariants
from .facts import LIKELY, Attribute
from .knowledge import Knowledge
from .priors import borrowed_materials, prior_weight, root_of, share_in
from .structure import Structure
from .variants import NO_KIND, Variants

NONE_OF_THESE = 0.15
"""About this share of the prior goes to the kinds that are no seeds."""

# Seeds weigh 1. A seed that subsumes others weighs more, so that "towel" goes on meaning a towel
# when "paper towel" is a seed too.
_PER_SUBSUMED, _MOST_WEIGHT = 3, 13
_ABOVE_A_SEED, _ABOVE_A_SEED_IN_PAPER = 0.5, 0.2
_BYTES_PER_VARIANTS, _BYTES_PER_KIND = 6000, 1200
_FEW_KINDS = 200


class Block(NamedTuple):
    """Some rows of the CPFs, and the prior weight of each of their kinds."""

    variants: Variants
    weights: np.ndarray


class Kinds(Protocol):
    taxonomy: object
    """What `is_under` depends on, beside the pack."""

    def blocks(
        self, given: Sequence[Thing], named: Sequence[Thing], materials: Sequence[str]
    ) -> list[Block]:
        """The rows that are possible for an object of the `given` kinds.

        `named` has all the kinds that are spoken of, and `materials` all the materials.
        """

    def ordinary(self, kind: Thing) -> dict[Thing, float]:
        """The values of `Kind(x)`, with their shares, for an object that is called a `kind`."""

    def strangers(self) -> list[Block]:
        """The rows for an object of which nothing is known, not even that it may be a seed."""

    def listed_blocks(self, structure: Structure, held: Set[Thing]) -> list[Block]:
        """The rows of the kinds that a network lists, less some that are `held` already."""

    def variants(self, kinds: tuple[Thing, ...], material: str | None = None) -> Variants: ...

    def comes_in(self, kind: Thing, material: str) -> bool: ...

    def under(self, variants: Variants, kind: Thing) -> np.ndarray:
        """Whether the taxonomy puts each of the variants' kinds under `kind`."""

    def has_any(self, variants: Variants, kind: Thing) -> bool:
        """Whether it puts any of them there."""

    def is_under(self, thing: Thing, kind: Thing) -> bool: ...

    def is_open(self, kind: Thing) -> bool:
        """Whether the scorer may give the kind members that the taxonomy lacks."""


class CatalogueKinds:
    """Every catalogued thing is a value. Seeds only raise the prior of theirs."""

    def __init__(
        self, knowledge: Knowledge, seeds: Iterable[Thing], environment: str | None
    ) -> None:
        self._knowledge = knowledge
        self._pack = knowledge.pack
        self._seeds = sorted(set(seeds))
        self._environment = environment
        self.taxonomy: object = None

    def blocks(
        self, given: Sequence[Thing], named: Sequence[Thing], materials: Sequence[str]
    ) -> list[Block]:
        closed = [kind for kind in given if not self.is_open(kind)]
        outside = [kind for kind in dict.fromkeys([*self._seeds, *named]) if not kind.is_catalogued]
        if closed:
            outside = [thing for thing in outside if self.is_under(thing, closed[0])]
            found = [self._values((*things_under(closed[0], self._pack), *outside))]
        else:
            found = [_whole(self._knowledge), *([self._values(tuple(outside))] if outside else [])]
        # A material that no row lists must still be possible.
        bearers = dict.fromkeys([*given, *named] if given else [*named, *self._of_seeds])
        for material in materials:
            if lacking := tuple(kind for kind in bearers if not self.comes_in(kind, material)):
                found.append(self.variants(lacking, material))
        return [Block(variants, self._weights(variants, self._of_seeds)) for variants in found]

    def ordinary(self, kind: Thing) -> dict[Thing, float]:
        members = things_under(kind, self._pack) if self.is_open(kind) else ()
        weights = {thing: prior_weight(thing.entry, self._pack) for thing in members}
        total = sum(weights.values())
        return {t: weight / total for t, weight in weights.items() if weight} or {kind: 1.0}

    def strangers(self) -> list[Block]:
        whole = _whole(self._knowledge)
        return [Block(whole, self._weights(whole, {}))]

    def listed_blocks(self, structure: Structure, held: Set[Thing]) -> list[Block]:
        concrete = [kind for kind in structure.parents if not self.is_open(kind)]
        finer = [thing for kind in concrete for thing in things_under(kind, self._pack)]
        kinds = tuple(kind for kind in dict.fromkeys([*concrete, *finer]) if kind not in held)
        return [Block(v := self._values(kinds), self._weights(v, self._of_seeds))] if kinds else []

    def variants(self, kinds: tuple[Thing, ...], material: str | None = None) -> Variants:
        memo, key = self._knowledge.memo, (kinds, material)
        if (known := memo.get(key)) is not None:
            return known
        unlisted = [{material: SPLIT_SHARE}] * len(kinds) if material else ()
        variants = CatalogueVariants(self._knowledge, kinds, unlisted, as_made=material is None)
        return memo.keep(key, variants, _bytes_of(variants))

    def _values(self, kinds: tuple[Thing, ...]) -> Variants:
        memo, key = self._knowledge.memo, (kinds, _borrowing)
        if (known := memo.get(key)) is not None:
            return known
        return memo.keep(key, variants := _borrowing(self._knowledge, kinds), _bytes_of(variants))

    def under(self, variants: Variants, kind: Thing) -> np.ndarray:
        if len(variants.kinds) <= _FEW_KINDS:
            return np.array([self.is_under(thing, kind) for thing in variants.kinds], dtype=bool)
        found, position_of = np.zeros(len(variants.kinds), dtype=bool), variants.position_of
        members = [*things_under(kind, self._pack)]
        members += [thing for thing in variants.uncatalogued if self.is_under(thing, kind)]
        found[[position_of[thing] for thing in members if thing in position_of]] = True
        return found

    def has_any(self, variants: Variants, kind: Thing) -> bool:
        if kind.is_catalogued and isinstance(variants, CatalogueVariants):
            return kind.entry in variants.rows_above
        return bool(self.under(variants, kind).any())

    def is_under(self, thing: Thing, kind: Thing) -> bool:
        return is_under(thing, kind, self._pack)

    def is_open(self, kind: Thing) -> bool:
        return is_general(kind, self._pack)

    def comes_in(self, kind: Thing, material: str) -> bool:
        above = self._pack.catalogue.materials_above
        return any(material in above(own) for own in entry_of(kind, self._pack).materials)

    @cached_property
    def _of_seeds(self) -> dict[Thing, float]:
        """The seeds' share of the prior. A category passes its own to its members."""
        catalogue = self._pack.catalogue
        above = [
            catalogued_thing(name, self._pack)
            for seed in self._seeds
            for name in (catalogue.kinds_above(seed.entry) if seed.entry else ())
            if not catalogue.things[name].is_category
            and (name != seed.entry or not seed.is_catalogued)
        ]
        subsumed = Counter(above)
        weights: dict[Thing, float] = dict.fromkeys(subsumed, _ABOVE_A_SEED)
        weights |= {seed: _seed_weight(subsumed[seed]) for seed in self._seeds}
        scale = (1 - NONE_OF_THESE) / (sum(weights.values()) or 1)
        found: dict[Thing, float] = {}
        for kind, weight in weights.items():
            for thing, share in self.ordinary(kind).items():
                found[thing] = found.get(thing, 0.0) + scale * weight * share
        return found

    def _weights(self, variants: Variants, of_seeds: dict[Thing, float]) -> np.ndarray:
        memo, key = self._knowledge.memo, (variants, self._environment, "prior")
        if (usual := memo.get(key)) is None:
            usual = memo.keep(key, self._usual_weights(variants), 8 * len(variants.kinds))
        weights, position_of = usual.copy(), variants.position_of
        for kind in of_seeds.keys() & position_of.keys():
            weights[position_of[kind]] += of_seeds[kind]
        return weights

    def _usual_weights(self, variants: Variants) -> np.ndarray:
        """The environment scales a kind and its finer kinds alike, so their shares do not move."""
        pack, kinds = self._pack, variants.kinds
        weights = np.array([prior_weight(k.entry, pack) if k.is_catalogued else 0 for k in kinds])
        if self._environment is not None:
            roots = [root_of(kind.entry, pack) if kind.is_catalogued else "" for kind in kinds]
            weights = weights * [share_in(self._environment, root, pack) for root in roots]
        return (weights + SPLIT_SHARE) * NONE_OF_THESE / len(pack.catalogue.things)


class PaperKinds:
    """The values are the network's own kinds, and "none of these"."""

    def __init__(self, knowledge: Knowledge, seeds: Iterable[Thing], structure: Structure) -> None:
        self._knowledge = knowledge
        self._seeds = set(seeds)
        self._structure = structure
        self.taxonomy: object = structure
        weights = {
            kind: _seed_weight(len(self._seeds.intersection(below)) - 1)
            if kind in self._seeds
            else _ABOVE_A_SEED_IN_PAPER
            for kind, below in structure.below.items()
        }
        scale = (1 - NONE_OF_THESE) / sum(weights.values())
        self._prior = {kind: scale * weight for kind, weight in weights.items()}

    def blocks(
        self, given: Sequence[Thing], named: Sequence[Thing], materials: Sequence[str]
    ) -> list[Block]:
        outside = [kind for kind in dict.fromkeys(named) if kind not in self._prior]
        kinds = [*(self._members(given[0]) if given else self._prior), *outside]
        kinds = list(dict.fromkeys(kinds))
        weights = self._weights(kinds, len(outside))
        own = Block(self.variants(tuple(kinds)), weights)
        rest = Block(self.variants((NO_KIND,)), np.array([1 - weights.sum()]))
        return [own] if given else [own, rest]

    def ordinary(self, kind: Thing) -> dict[Thing, float]:
        members = self._members(kind)
        weights = self._weights(members, 1)
        return dict(zip(members, weights / weights.sum(), strict=True))

    def strangers(self) -> list[Block]:
        return [Block(self.variants((NO_KIND,)), np.ones(1))]

    def listed_blocks(self, structure: Structure, held: Set[Thing]) -> list[Block]:
        prior = {**self._prior, NO_KIND: NONE_OF_THESE}
        groups = [tuple(k for k in kinds if k not in held) for kinds in (self._prior, [NO_KIND])]
        return [Block(self.variants(g), np.array([prior[k] for k in g])) for g in groups if g]

    def comes_in(self, kind: Thing, material: str) -> bool:
        return True

    def variants(self, kinds: tuple[Thing, ...], material: str | None = None) -> Variants:
        memo, size = self._knowledge.memo, _BYTES_PER_VARIANTS + _BYTES_PER_KIND * len(kinds)
        return memo.get(kinds) or memo.keep(kinds, Variants(self._knowledge, kinds), size)

    def under(self, variants: Variants, kind: Thing) -> np.ndarray:
        return np.array([self.is_under(thing, kind) for thing in variants.kinds], dtype=bool)

    def has_any(self, variants: Variants, kind: Thing) -> bool:
        return any(self.is_under(thing, kind) for thing in variants.kinds)

    def is_under(self, thing: Thing, kind: Thing) -> bool:
        above = self._structure.above
        if thing in above and kind in above:
            return kind in above[thing]
        if thing == NO_KIND:
            return False
        if is_under(thing, kind, self._knowledge.pack, self._knowledge.profile):
            return True
        if kind not in above or kind in self._seeds:
            return False
        # The builder would have added this edge, had the thing been a seed.
        return bool(self.variants((thing,)).scored(Attribute(IS_A, kind.name))[0][0] >= LIKELY)

    def is_open(self, kind: Thing) -> bool:
        return False

    def _members(self, kind: Thing) -> list[Thing]:
        below = self._structure.below
        return below.get(kind) or [kind, *(t for t in below if self.is_under(t, kind))]

    def _weights(self, kinds: Sequence[Thing], outside: int) -> np.ndarray:
        """Kinds outside the network share out part of "none of these"."""
        borrowed = min(NONE_OF_THESE * 2 / 3 / max(outside, 1), max(self._prior.values()))
        return np.array([self._prior.get(kind, borrowed) for kind in kinds])


def _seed_weight(subsumed: int) -> float:
    return min(1 + _PER_SUBSUMED * subsumed, _MOST_WEIGHT)


@lru_cache(maxsize=4)
def _whole(knowledge: Knowledge) -> Variants:
    return _borrowing(knowledge, all_things(knowledge.pack))


def _borrowing(knowledge: Knowledge, kinds: Sequence[Thing]) -> Variants:
    pack = knowledge.pack
    unlisted = [
        borrowed_materials(kind.entry, pack) if kind.is_catalogued else {} for kind in kinds
    ]
    return CatalogueVariants(knowledge, kinds, unlisted)


def _bytes_of(variants: Variants) -> int:
    return _BYTES_PER_VARIANTS + _BYTES_PER_KIND * len(variants.kinds)
