"""What a row of each table holds. Every term in one is the first name of its own row."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

Shares = Mapping[str, float]
"""Terms with their probabilities, in the order in which they are written."""


class Entry(NamedTuple):
    """A thing, or a category of things, with all that it inherits.

    `sense` is a WordNet sense: its own if `has_own_sense`, and else the nearest above it.
    `properties` has its hazards too. `places_if` has, for some states, where it then belongs.
    """

    name: str
    names: tuple[str, ...]
    kinds: tuple[str, ...]
    sense: str | None
    has_own_sense: bool
    materials: Shares
    size_cm: float | None
    mass_g: float | None
    qualities: Shares
    hazards: Shares
    properties: Shares
    made_for: Shares
    also: Shares
    kept: Shares
    left: Shares
    places_if: Mapping[str, Shares]
    exposes: Shares
    like: tuple[str, ...]
    own_also: Shares = MappingProxyType({})
    """`also` without the uses for which the table of stand-ins names it."""

    @property
    def is_category(self) -> bool:
        return self.size_cm is None


class Bound(NamedTuple):
    """That an object's `quantity`, such as "size" in cm or "mass" in g, is over `limit`."""

    quantity: str
    limit: float


class Need(NamedTuple):
    """That a property, a material or a bound holds or, if `value` is false, does not."""

    term: str | Bound
    value: bool

    def __str__(self) -> str:
        if isinstance(self.term, str):
            return self.term if self.value else f"not {self.term}"
        unit = "g" if self.term.quantity == "mass" else "cm"
        return f"{'over' if self.value else 'under'} {self.term.limit:g} {unit}"


class Use(NamedTuple):
    """Each of `needs` is met by any one of its alternatives."""

    name: str
    names: tuple[str, ...]
    broader: tuple[str, ...]
    role: str
    needs: tuple[tuple[Need, ...], ...]
    involves: tuple[str, ...]
    unless: tuple[Need, ...]


class Material(NamedTuple):
    name: str
    names: tuple[str, ...]
    kinds: tuple[str, ...]
    density: float
    properties: Shares


class PlaceRow(NamedTuple):
    name: str
    names: tuple[str, ...]
    sort: str
    kinds: tuple[str, ...]
    within: Shares
    inner_cm: float | None


class Cause(NamedTuple):
    """Where all of some properties hold, another is made true, or false, with this `chance`."""

    properties: tuple[str, ...]
    chance: float


class Property(NamedTuple):
    """`whenever` makes it true and `unless` makes it false, which wins.

    It is said only `of` things that have one of those properties, if any are given. `impairs` is
    the chance that a state stops a thing doing a job.
    """

    name: str
    names: tuple[str, ...]
    sort: str
    opposites: tuple[str, ...]
    whenever: tuple[Cause, ...]
    unless: tuple[Cause, ...]
    means: Need | None
    of: tuple[str, ...]
    impairs: float

    @property
    def implied_by(self) -> list[str]:
        """The properties that are each enough to make it true for certain."""
        return _sure_causes(self.whenever)

    @property
    def denied_by(self) -> list[str]:
        return _sure_causes(self.unless)


def _sure_causes(causes: tuple[Cause, ...]) -> list[str]:
    return [names[0] for names, chance in causes if len(names) == 1 and chance == 1]


class Exposure(NamedTuple):
    name: str
    words: tuple[str, ...]
    implies: tuple[str, ...]
    means: str


class HarmRule(NamedTuple):
    """A job that has all the `exposures` does harm, with some `chance`, if `formula` holds of x.

    Each exposure has alternatives. `confirm` is what to make sure of if the formula is in doubt.
    """

    name: str
    exposures: tuple[tuple[str, ...], ...]
    formula: str
    chance: float
    confirm: str
    reason: str
