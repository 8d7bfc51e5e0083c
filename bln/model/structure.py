"""What a network lists: its kinds, and the attributes that are worth showing for them."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ...knowledge import Thing
from .facts import Attribute
from .graphs import reachable


class Holder(NamedTuple):
    """The second hop of `AtLocation`: what is at `place` is at `holder` with this strength."""

    place: str
    holder: str
    strength: float


@dataclass(frozen=True, eq=False)
class Structure:
    """`parents` has every kind, with those directly above it, and `likely` their attributes."""

    parents: Mapping[Thing, tuple[Thing, ...]]
    likely: Mapping[Thing, tuple[Attribute, ...]]
    attributes: tuple[Attribute, ...]
    holders: tuple[Holder, ...]

    @cached_property
    def fragment_count(self) -> int:
        return sum(map(len, [*self.parents.values(), *self.likely.values(), self.holders]))

    @cached_property
    def above(self) -> dict[Thing, set[Thing]]:
        """Each kind with all of its ancestors."""
        edges = {kind: set(parents) for kind, parents in self.parents.items()}
        return {kind: reachable(edges, kind) for kind in edges}

    @cached_property
    def below(self) -> dict[Thing, list[Thing]]:
        """Each kind with all of its descendants."""
        found: dict[Thing, list[Thing]] = {kind: [] for kind in self.parents}
        for kind, ancestors in self.above.items():
            for ancestor in ancestors:
                found[ancestor].append(kind)
        return found
