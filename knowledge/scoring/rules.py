"""Rules that similarity must not overrule. Each is general, and reads WordNet's structure."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..lexicon.concepts import AT_LOCATION, HAS_PROPERTY, USED_FOR
from ..lexicon.things import Thing
from ..pack.pack import Pack
from . import materials, natures
from .modifiers import is_imitation, is_spoilt
from .scores import Basis
from .wording import Concepts, Wording

# A rule keeps the order of the strengths that it lowers.
_LOWERED = 0.04
_SAID_OUTRIGHT = 0.97
_FROM_MATERIAL = 0.6

_USES_OF_AN_IMITATION = frozenset({"play", "decorate", "display", "decoration", "entertain"})
_FIT_TO_SWALLOW = frozenset({"edible", "eatable", "drinkable", "potable"})
_UNFIT_TO_SWALLOW = frozenset({"toxic", "poisonous", "inedible"})
_FIT_FOR_HEAT = frozenset(
    {"heat resistant", "heatproof", "heat proof", "ovenproof", "fireproof", "oven safe"}
)
_UNFIT_FOR_HEAT = frozenset({"flammable", "inflammable", "combustible", "burnable"})


class Ruling(NamedTuple):
    """New strengths for some cells. Arrays are [thing, concept]."""

    cells: np.ndarray
    strengths: np.ndarray
    reason: str
    basis: Basis = Basis.INHERITED


class _Grid(NamedTuple):
    things: Sequence[Thing]
    concepts: Concepts
    strengths: np.ndarray
    pack: Pack

    def where(
        self, of_concept: Callable[[Wording], bool], of_thing: Callable[[Thing, Pack], bool]
    ) -> np.ndarray:
        columns = np.array([of_concept(wording) for wording in self.concepts.wordings])
        asked = columns.any()
        return np.array([[asked and of_thing(t, self.pack)] for t in self.things]) & columns

    def strongest(self, others_of: Callable[[Wording], Sequence[str]]) -> np.ndarray:
        """For each cell, the greatest strength among some other concepts; 0 if it has none."""
        column_of, found = self.concepts.column_of, np.zeros_like(self.strengths)
        for column, wording in enumerate(self.concepts.wordings):
            if others := [column_of[name] for name in others_of(wording) if name in column_of]:
                found[:, column] = self.strengths[:, others].max(axis=1)
        return found

    def lower(self, cells: np.ndarray, reason: str) -> Ruling:
        return Ruling(cells, self.strengths * _LOWERED, reason)

    def lift(self, cells: np.ndarray, reason: str) -> Ruling:
        lifted = _FROM_MATERIAL + (1 - _FROM_MATERIAL) * self.strengths
        return Ruling(cells, lifted, reason)


def rulings(
    things: Sequence[Thing], concepts: Concepts, strengths: np.ndarray, pack: Pack
) -> Iterator[Ruling]:
    """The rulings in order. The caller applies each to `strengths` before it asks for the next."""
    grid = _Grid(things, concepts, strengths, pack)
    if concepts.relation == USED_FOR:
        yield from _of_uses(grid)
    elif concepts.relation == HAS_PROPERTY:
        yield from _of_natures(grid)
        yield from _of_modifiers(grid)
        yield _of_opposites(grid)
    elif concepts.relation == AT_LOCATION:
        yield _of_rooms(grid)


def _of_uses(grid: _Grid) -> Iterator[Ruling]:
    pack = grid.pack
    yield grid.lower(
        grid.where(lambda use: natures.is_about_meals(use.key, pack), natures.is_unfit_to_swallow),
        "it is not known to be food",
    )
    yield grid.lower(
        grid.where(lambda use: natures.is_heating(use.key, pack), _is_vessel_that_burns),
        "it would melt or burn",
    )
    yield grid.lower(
        grid.where(lambda use: use.key not in _USES_OF_AN_IMITATION, is_imitation),
        "it is an imitation",
    )
    yield grid.lower(grid.where(lambda _: True, is_spoilt), "it is broken or spoilt")


def _of_natures(grid: _Grid) -> Iterator[Ruling]:
    def having(names: frozenset[str], of_thing: Callable[[Thing, Pack], bool]) -> np.ndarray:
        return grid.where(lambda wording: wording.name in names, of_thing)

    yield grid.lower(having(_FIT_TO_SWALLOW, _is_not_food), "it is not known to be food")
    yield grid.lift(having(_FIT_TO_SWALLOW, natures.is_food), "it is a food")
    yield grid.lower(having(_UNFIT_TO_SWALLOW, natures.is_food), "it is a food")
    yield grid.lower(having(_FIT_FOR_HEAT, materials.melts_or_burns), "it would melt or burn")
    yield grid.lift(having(_FIT_FOR_HEAT, materials.is_heatproof), "its material stands heat")
    yield grid.lower(having(_UNFIT_FOR_HEAT, materials.is_heatproof), "its material stands heat")
    yield grid.lift(having(_UNFIT_FOR_HEAT, materials.is_kindling), "its material burns")


def _of_modifiers(grid: _Grid) -> Iterator[Ruling]:
    """A plastic bowl is plastic, and not also the ceramic or the metal that bowls usually are."""
    wordings = grid.concepts.wordings
    said, other = np.zeros((2, *grid.strengths.shape), dtype=bool)
    for row, thing in enumerate(grid.things):
        if thing.modifiers:
            said[row] = [not w.synonyms.isdisjoint(thing.modifiers) for w in wordings]
        if (material := materials.material_named(thing, grid.pack)) is not None:
            other[row] = [
                materials.is_other_material(w.name, material, grid.pack) for w in wordings
            ]
    yield grid.lower(other, "its name gives another material")
    yield Ruling(said, np.full(said.shape, _SAID_OUTRIGHT), "its name says so", Basis.STATED)


def _of_opposites(grid: _Grid) -> Ruling:
    """Of two opposites, the weaker has only what the stronger leaves."""
    strengths, rival = grid.strengths, grid.strongest(lambda wording: wording.opposites)
    cells = (rival > strengths) & (rival >= 0.5)
    return Ruling(cells, strengths * (1 - rival), "its opposite is likelier")


def _of_rooms(grid: _Grid) -> Ruling:
    """Nobody says that a fork is kept in a house, but what is in its kitchen is."""
    inside = grid.strongest(lambda wording: wording.rooms)
    return Ruling((inside > grid.strengths) & (inside >= 0.5), inside, "it is in one of its rooms")


def _is_vessel_that_burns(thing: Thing, pack: Pack) -> bool:
    return natures.is_vessel(thing, pack) and materials.melts_or_burns(thing, pack)


def _is_not_food(thing: Thing, pack: Pack) -> bool:
    return not natures.is_food(thing, pack)
