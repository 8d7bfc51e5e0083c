"""What a generated network holds: its kinds, its attributes, and the counts between them."""

from collections.abc import KeysView, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...knowledge import Support, Thing


class Kind(NamedTuple):
    """A value of `Kind(x)`: this thing, and nothing more specific that the network knows."""

    thing: Thing
    parents: tuple[Thing, ...] = ()


class Attribute(NamedTuple):
    """A boolean function of an object, such as `UsedFor(x,Saute)`."""

    relation: str
    concept: str


class Holder(NamedTuple):
    """The second hop of `AtLocation`: what is at `place` is at `holder` with this strength."""

    place: str
    holder: str
    strength: float


@dataclass(frozen=True, eq=False)
class Tables:
    """`counts[kind, attribute]` is how many simulated objects of the kind had the attribute.

    `bases` is parallel to it, and `supports` has the provenance of each likely cell: these cells
    are the network's fragments. `seeds` maps each word, as it was typed, to its thing.
    """

    seeds: Mapping[str, Thing]
    kinds: tuple[Kind, ...]
    attributes: tuple[Attribute, ...]
    counts: np.ndarray
    bases: np.ndarray
    supports: Mapping[tuple[int, int], Support]
    holders: tuple[Holder, ...]

    @cached_property
    def row_of(self) -> dict[Thing, int]:
        return {kind.thing: row for row, kind in enumerate(self.kinds)}

    @cached_property
    def column_of(self) -> dict[Attribute, int]:
        return {attribute: column for column, attribute in enumerate(self.attributes)}

    @cached_property
    def seed_things(self) -> KeysView[Thing]:
        """The distinct seeds, in the order of `kinds`."""
        seeds = set(self.seeds.values())
        return dict.fromkeys(kind.thing for kind in self.kinds if kind.thing in seeds).keys()

    @cached_property
    def above(self) -> dict[Thing, frozenset[Thing]]:
        """Each kind with all of its ancestors."""
        found: dict[Thing, frozenset[Thing]] = {}

        def visit(thing: Thing) -> frozenset[Thing]:
            if thing not in found:
                parents = self.kinds[self.row_of[thing]].parents
                found[thing] = frozenset({thing}).union(*map(visit, parents))
            return found[thing]

        return {kind.thing: visit(kind.thing) for kind in self.kinds}

    @cached_property
    def below(self) -> dict[Thing, list[Thing]]:
        """Each kind with all of its descendants."""
        found: dict[Thing, list[Thing]] = {kind.thing: [] for kind in self.kinds}
        for thing, ancestors in self.above.items():
            for ancestor in ancestors:
                found[ancestor].append(thing)
        return found

    @cached_property
    def prior(self) -> dict[Thing, float]:
        """`P(Kind(x) = thing)`. What is left of 1 is the state "none of these"."""
        seeds = set(self.seed_things)
        weights = {
            thing: min(1 + _PER_SUBSUMED * (len(seeds.intersection(below)) - 1), _MOST_WEIGHT)
            if thing in seeds
            else _GENERAL_WEIGHT
            for thing, below in self.below.items()
        }
        total = sum(weights.values())
        return {thing: (1 - NONE_OF_THESE) * weight / total for thing, weight in weights.items()}


NONE_OF_THESE = 0.15
# Seeds weigh 1. A general kind is seldom all there is to say of an object. A seed that subsumes
# others weighs more, so that "towel" goes on meaning a towel when "paper towel" is a seed too.
_GENERAL_WEIGHT = 0.2
_PER_SUBSUMED, _MOST_WEIGHT = 3, 13
