"""The rows that every CPF has, and the arithmetic that all of them share."""

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache

import numpy as np

from ....knowledge import HAS_PROPERTY, Basis, Pack, Thing, entry_of, places_implied
from ....knowledge.catalogue import Catalogue
from ....knowledge.catalogue.rows import Shares
from ....knowledge.lexicon.taxonomy import rows_above
from .. import variables as sorts
from ..facts import LIKELY, Attribute
from ..knowledge import Knowledge
from ..logic import Variable
from ..variants import Variants

# The scorer is trained on plausible pairs, so it overrates arbitrary ones. Faint guesses are
# shrunk, or over thousands of kinds they would outweigh the few kinds that have an attribute.
FAINT_GUESS, LEAST_LISTED = 0.25, 0.01
# Log odds for a material's word being near a concept's, and the cost of an unlisted material.
_PER_CLOSENESS, _IF_UNLISTED = 5.0, 0.95


class Rows(Variants):
    """Each kind in the materials that its row lists, and in some `unlisted` ones with their shares.

    Without `as_made`, the listed ones have no share, and serve only for comparison.
    """

    def __init__(
        self,
        knowledge: Knowledge,
        kinds: Sequence[Thing],
        unlisted: Sequence[Shares] = (),
        as_made: bool = True,
    ) -> None:
        super().__init__(knowledge, kinds)
        self.catalogue = knowledge.pack.catalogue
        self.entries = [entry_of(kind, knowledge.pack) for kind in kinds]
        rows = []
        for at, entry in enumerate(self.entries):
            own, further = entry.materials or {"": 1.0}, unlisted[at] if unlisted else {}
            total, rest = sum(own.values()), as_made * (1 - sum(further.values()))
            rows += [(at, name, rest * p / total, p / total) for name, p in own.items()]
            rows += [(at, name, share, 0.0) for name, share in further.items()]
        positions, names, shares, usual_shares = zip(*rows, strict=True) if rows else [()] * 4
        number = {name: at for at, name in enumerate(dict.fromkeys(names))}
        self.materials = list(number)
        self.material_of_row = np.array([number[name] for name in names], dtype=np.intp)
        self.kind_of_row = np.array(positions, dtype=np.intp)
        self.shares = np.array(shares, dtype=float)
        self.usual_shares = np.array(usual_shares, dtype=float)
        self.is_unlisted = self.usual_shares == 0

    @cached_property
    def moving_states(self) -> frozenset[str]:
        return frozenset(state for entry in self.entries for state in entry.places_if)

    @cached_property
    def rows_above(self) -> frozenset[str]:
        """The catalogue's rows that any of these kinds is under."""
        return frozenset().union(*(rows_above(kind, self.knowledge.pack) for kind in self.kinds))

    @cached_property
    def properties_listed(self) -> frozenset[str]:
        """By any of these kinds, or by any of their materials."""
        materials = [self.catalogue.materials[name] for name in self.materials if name]
        of_kinds = [entry.properties for entry in self.entries]
        return frozenset().union(*of_kinds, *(row.properties for row in materials))

    @cached_property
    def places_if(self) -> dict[str, dict[int, Shares]]:
        """For each state, the kinds that it moves, with where they then are."""
        found: dict[str, dict[int, Shares]] = {}
        for at, entry in enumerate(self.entries):
            for state, places in entry.places_if.items():
                found.setdefault(state, {})[at] = _implied(tuple(places.items()), self.catalogue)
        return found

    @cached_property
    def only_left_at(self) -> list[tuple[str, ...]]:
        """For each kind, the places where it is left lying, but not kept."""
        found = []
        for entry in self.entries:
            cells = (entry.kept, entry.left, *entry.places_if.values())
            kept, *others = (_implied(tuple(cell.items()), self.catalogue) for cell in cells)
            left = set().union(*others) if kept else ()
            found.append(tuple(place for place in left if kept.get(place, 0) < FAINT_GUESS))
        return found

    def by_kind(self, values: Iterable[float]) -> np.ndarray:
        return np.fromiter(values, float, len(self.kinds))[self.kind_of_row]

    def by_material(self, values: Iterable[float]) -> np.ndarray:
        return np.fromiter(values, float, len(self.materials))[self.material_of_row]

    def usual_mean(self, columns: np.ndarray) -> np.ndarray:
        """In each row, the mean over the materials that its kind is usually made of."""
        means = np.add.reduceat(self.usual_shares * columns, self.first_rows, axis=-1)
        return means[..., self.kind_of_row]

    @cached_property
    def first_rows(self) -> np.ndarray:
        return np.searchsorted(self.kind_of_row, np.arange(len(self.kinds)))

    def usually(self, name: str) -> np.ndarray:
        """Whether each row more often has a property than not."""
        return self.column(cell_of(name)) > LIKELY

    def strength(self, attribute: Attribute) -> np.ndarray:
        return _without_faint_guesses(*self.scored(attribute))[self.kind_of_row]

    def strengths_by_material(self, attributes: Sequence[Attribute]) -> np.ndarray:
        """[attribute, row]. Unstated cells are adjusted by the material's term vector."""
        scored, bases = map(np.array, zip(*map(self.scored, attributes), strict=True))
        strengths = _without_faint_guesses(scored, bases)[:, self.kind_of_row]
        if len(self.shares) == len(self.kinds):
            return strengths
        is_open = (bases < int(Basis.STATED))[:, self.kind_of_row] | self.is_unlisted
        if not is_open.any():
            return strengths
        vectors = self.knowledge.pack.vectors.of([concept for _, concept in attributes])
        closeness = np.einsum("cd,md->cm", vectors, self._material_vectors)[:, self.material_of_row]
        odds = strengths * np.exp(_PER_CLOSENESS * (closeness - self.usual_mean(closeness)))
        tilted = odds / (1 - strengths + odds) * np.where(self.is_unlisted, _IF_UNLISTED, 1)
        return np.where(is_open, tilted, strengths)

    @cached_property
    def _material_vectors(self) -> np.ndarray:
        pack = self.knowledge.pack
        return np.array([_vector_of(name or "matter", pack) for name in self.materials])


def cell_of(name: str) -> Variable:
    """The variable for what the knowledge says of a property."""
    return Variable(sorts.CELL, Attribute(HAS_PROPERTY, name))


@lru_cache(maxsize=512)
def _vector_of(material: str, pack: Pack) -> np.ndarray:
    return pack.vectors.of([material])[0].astype(float)


def _without_faint_guesses(strengths: np.ndarray, bases: np.ndarray) -> np.ndarray:
    is_faint = strengths < np.where(bases > int(Basis.SIMILARITY), LEAST_LISTED, FAINT_GUESS)
    return np.where(is_faint, strengths**3 / FAINT_GUESS**2, strengths)


@lru_cache(maxsize=8192)
def _implied(listed: tuple[tuple[str, float], ...], catalogue: Catalogue) -> Shares:
    """The probability of each place, for a thing that is at those which a cell lists."""
    found: dict[str, float] = {}
    for place, probability in listed:
        for outer, share in places_implied(place, catalogue).items():
            found[outer] = max(found.get(outer, 0.0), probability * share)
    return found
