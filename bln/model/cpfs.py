"""From the catalogue's rows to CPFs: each variable's probability, given a kind and a material."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import chain

import numpy as np

from ...knowledge import (
    HAS_PROPERTY,
    IS_A,
    USED_FOR,
    Basis,
    Thing,
    entry_of,
    listed,
    logistic,
    logit,
    places_implied,
)
from ...knowledge.catalogue import Bound, Catalogue, Entry
from . import variables as sorts
from .counts import simulate_and_count
from .facts import BELONGS_AT, LIKELY, PLACE_RELATIONS, Attribute
from .knowledge import Knowledge
from .logic import Variable
from .variants import Variants

SPLIT_SHARE = 1e-9
"""The share of a kind or a material that no row lists: too small to move any other answer."""

# So many that the order among unlikely cells survives the counting.
_SIMULATED_OBJECTS = 10**12
_RARE_STATE, _NOT_OF_MATERIAL = 0.004, 0.002
# The scorer learns from cells that someone thought worth asking. Over thousands of kinds most
# are not, and their small guesses together would drown the few kinds that have an attribute.
_FAINT_GUESS, _LEAST_LISTED = 0.25, 0.01
_OUTSIDE_CATEGORY = 1e-3
# What is left of a place's usual probability when a state sends the thing somewhere else.
_STILL_FOUND, _STILL_BELONGS = 0.3, 0.05
_FIRMLY_LISTED, _AS_ITS_HEAD = 0.74, 0.8
_BELONGS_WHERE_LEFT = 0.25
_IMPROVISED, _IMPROVISED_IF_GUESSED = 0.82, 0.6
# How widely one kind's sizes and masses vary: the scale of a logistic law of their logarithm.
_SPREAD = {"size": 0.2, "inner size": 0.15, "mass": 0.35}
_USUAL_CM, _USUAL_G, _SOLID_CM = 25.0, 300.0, 0.01
_INNER_SHARE = 0.9
# Things are made thinner from denser materials, so mass grows more slowly than density.
_MASS_BY_DENSITY = 0.6


class CatalogueVariants(Variants):
    """With `material`, each kind has that one alone, as a rare variant that its row lacks."""

    def __init__(
        self, knowledge: Knowledge, kinds: Sequence[Thing], material: str | None = None
    ) -> None:
        super().__init__(knowledge, kinds)
        self._catalogue = knowledge.pack.catalogue
        self._is_unlisted = material is not None
        self._entries = [entry_of(kind, knowledge.pack) for kind in kinds]
        mixes = [
            {material: 1.0} if material else entry.materials or {"": 1.0} for entry in self._entries
        ]
        names = [name for mix in mixes for name in mix]
        number = {name: at for at, name in enumerate(dict.fromkeys(names))}
        self.materials = list(number)
        self.material_of_row = np.array([number[name] for name in names], dtype=np.intp)
        self.kind_of_row = np.repeat(np.arange(len(kinds)), [len(mix) for mix in mixes])
        shares = np.array([share for mix in mixes for share in mix.values()], dtype=float)
        self.shares = shares / np.bincount(self.kind_of_row, shares)[self.kind_of_row]
        if self._is_unlisted:
            self.shares *= SPLIT_SHARE

    @cached_property
    def moving_states(self) -> frozenset[str]:
        return frozenset(state for entry in self._entries for state in entry.places_if)

    def _columns(self, variables: Sequence[Variable]) -> Iterator[tuple[Variable, np.ndarray]]:
        """A search asks for hundreds of places, so those of one relation and state go together."""
        groups: dict[tuple[str, str | None], dict[Variable, Attribute]] = {}
        for variable in variables:
            sort, subject = variable
            attribute, state = subject if sort == sorts.CELL_IF else (subject, None)
            if sort in (sorts.CELL, sorts.CELL_IF) and attribute.relation in PLACE_RELATIONS:
                groups.setdefault((attribute.relation, state), {})[variable] = attribute
            else:
                yield variable, self._column(variable)
        for (relation, state), group in groups.items():
            strengths = self._at_places(relation, list(group.values()), state)
            columns = simulate_and_count(strengths, _SIMULATED_OBJECTS)[:, self.kind_of_row]
            yield from zip(group, columns, strict=True)

    def _column(self, variable: Variable) -> np.ndarray:
        sort, subject = variable
        if sort == sorts.CELL:
            return simulate_and_count(self._cell(subject), _SIMULATED_OBJECTS)
        if sort == sorts.LISTED:
            return simulate_and_count(self._listed(subject), _SIMULATED_OBJECTS)
        if sort == sorts.OVER:
            return self._over(subject)
        if sort == sorts.MATERIAL:
            above = self._catalogue.materials_above
            return self._by_material(
                name != "" and subject in above(name) for name in self.materials
            )
        if sort == sorts.USUALLY:
            return (self._property(subject) > LIKELY).astype(float)
        if sort == sorts.MOVES_IF:
            return self._by_kind(subject in entry.places_if for entry in self._entries)
        if sort == sorts.USED_UP:
            return self._by_kind(map(self._is_used_up, self._entries))
        if sort == sorts.LISTS:
            return self._by_kind(
                kind.is_catalogued
                and not subject.isdisjoint(uses_listed(self._catalogue, kind.entry))
                for kind in self.kinds
            )
        if sort == sorts.EXACTLY:
            return self._by_kind(kind == subject for kind in self.kinds)
        if sort == sorts.AS_MADE:
            return np.full(len(self.shares), float(not self._is_unlisted))
        if sort == sorts.CATALOGUED:
            return self._by_kind(kind.is_catalogued for kind in self.kinds)
        if sort == sorts.IMPROVISES:
            return self._improvised
        return super()._column(variable)

    def _by_kind(self, values: Iterable[float]) -> np.ndarray:
        return np.fromiter(values, float, len(self.kinds))[self.kind_of_row]

    def _by_material(self, values: Iterable[float]) -> np.ndarray:
        return np.fromiter(values, float, len(self.materials))[self.material_of_row]

    def _strength(self, attribute: Attribute) -> np.ndarray:
        return _without_faint_guesses(*self.scored(attribute))[self.kind_of_row]

    def _cell(self, attribute: Attribute) -> np.ndarray:
        relation, concept = attribute
        if relation == HAS_PROPERTY and concept in self._catalogue.properties:
            return self._property(concept)
        strengths = self._strength(attribute)
        if relation == USED_FOR:
            return strengths * self._material_fitness(concept)
        if relation == IS_A:
            return np.where(strengths < LIKELY, strengths * _OUTSIDE_CATEGORY, strengths)
        return strengths

    def _listed(self, use: str) -> np.ndarray:
        """The scorer is asked only of things with no row, and where a pack has users' own facts."""
        strengths = np.zeros(len(self.kinds))
        asked = []
        for at, kind in enumerate(self.kinds):
            if kind.entry:
                share = 1.0 if kind.is_catalogued else _AS_ITS_HEAD
                strengths[at] = share * _shares_listed(self._catalogue, kind.entry).get(use, 0.0)
            if not kind.entry or not self.knowledge.is_starter:
                asked.append(at)
        guesses, bases = self.knowledge.score([self.kinds[at] for at in asked], USED_FOR, [use])
        for at, guess, basis in zip(asked, guesses[:, 0], bases[:, 0], strict=True):
            if basis == Basis.STATED or not self.kinds[at].entry:
                strengths[at] = guess
        return strengths[self.kind_of_row] * self._material_fitness(use)

    def _property(self, name: str) -> np.ndarray:
        """A row's own word comes first, then its material's, and then the scorer's."""
        attribute, sort = Attribute(HAS_PROPERTY, name), self._catalogue.properties[name].sort
        strengths = self._strength(attribute)
        if sort == "state":
            strengths = np.maximum(strengths, _RARE_STATE)
        given = _of_materials(self._catalogue, name)
        if not given:
            return strengths
        of_material = self._by_material(given.get(material, 0.0) for material in self.materials)
        is_listed = self._by_kind(name in entry.properties for entry in self._entries) > 0
        if sort != "physical":
            return np.where(is_listed, strengths, np.maximum(strengths, of_material))
        of_material = np.maximum(of_material, _NOT_OF_MATERIAL)
        if self._is_unlisted:
            return of_material
        # Whatever the knowledge adds to the mean of a kind's materials, it adds to each of them.
        mean = np.bincount(self.kind_of_row, self.shares * of_material)
        shift = (logit(self.scored(attribute)[0]) - logit(mean))[self.kind_of_row]
        return np.where(is_listed, strengths, logistic(logit(of_material) + shift))

    def _material_fitness(self, concept: str) -> np.ndarray | float:
        """How well each row's material serves a use, beside the best that its kind comes in."""
        catalogue = self._catalogue
        if self._is_unlisted:
            [material] = self.materials
            return self._by_kind(
                _fitness_in(catalogue, e, concept, material) for e in self._entries
            )
        if concept not in catalogue.uses or not catalogue.uses[concept].needs:
            return 1.0
        fits = self._by_material(_fitness(catalogue, concept, name) for name in self.materials)
        best = np.maximum.reduceat(fits, np.searchsorted(self.kind_of_row, range(len(self.kinds))))
        return fits / best[self.kind_of_row]

    def _at_places(
        self, relation: str, attributes: Sequence[Attribute], state: str | None
    ) -> np.ndarray:
        """[place, kind], in a state that moves things or in none."""
        scored = zip(*map(self.scored, attributes), strict=True)
        strengths = _without_faint_guesses(*map(np.array, scored))

        def implied(cells: Iterable[Mapping[str, float]]) -> np.ndarray:
            found = [_places_of_cell(tuple(cell.items()), self._catalogue) for cell in cells]
            return np.array([[own.get(place, 0.0) for own in found] for _, place in attributes])

        if state is not None:
            remaining = _STILL_BELONGS if relation == BELONGS_AT else _STILL_FOUND
            listed = implied(entry.places_if.get(state, {}) for entry in self._entries)
            return np.maximum(listed, remaining * strengths)
        if relation != BELONGS_AT:
            return strengths
        # Where a thing is only left lying, it seldom belongs.
        is_kept = implied(entry.kept for entry in self._entries) >= _FAINT_GUESS
        is_left = (
            implied(dict.fromkeys(chain(e.left, *e.places_if.values()), 1.0) for e in self._entries)
            > 0
        )
        is_left &= [bool(entry.kept) for entry in self._entries]
        return strengths * np.where(is_left & ~is_kept, _BELONGS_WHERE_LEFT, 1)

    def _is_used_up(self, entry: Entry) -> bool:
        roles = (self._catalogue.uses[use].role for use in entry.made_for)
        return next(roles, None) in ("supply", "ingredient")

    def _over(self, bound: Bound) -> np.ndarray:
        typical = self._logarithms(bound.quantity)
        return logistic((typical - math.log(bound.limit)) / _SPREAD[bound.quantity])

    def _logarithms(self, quantity: str) -> np.ndarray:
        memo = self.knowledge.memo
        if (known := memo.get((self, quantity))) is not None:
            return known
        if quantity == "mass":
            typical = self._by_kind(map(self._mass_by_density, self._entries))
            typical *= self._by_material(map(self._density, self.materials)) ** _MASS_BY_DENSITY
        elif quantity == "size":
            typical = self._by_kind(entry.size_cm or _USUAL_CM for entry in self._entries)
        else:
            typical = self._by_kind(map(self._inner_size, self._entries))
        return memo.keep((self, quantity), np.log(typical), typical.nbytes)

    def _mass_by_density(self, entry: Entry) -> float:
        usual = sum(
            share * self._density(name) ** _MASS_BY_DENSITY
            for name, share in entry.materials.items()
        )
        return (entry.mass_g or _USUAL_G) / (usual or 1)

    def _density(self, material: str) -> float:
        return self._catalogue.materials[material].density if material else 1.0

    def _inner_size(self, entry: Entry) -> float:
        places = self._catalogue.places
        if (place := places.find(entry.name)) and (inner := places[place].inner_cm):
            return inner
        is_hollow = entry.properties.get("cavity", 0) > LIKELY
        return _INNER_SHARE * entry.size_cm if is_hollow and entry.size_cm else _SOLID_CM

    @cached_property
    def _improvised(self) -> np.ndarray:
        """Food and living things are never taken as tools."""
        return self._by_kind(
            0.0
            if any(entry.properties.get(name, 0) > LIKELY for name in ("edible", "alive"))
            else (_IMPROVISED if kind.is_catalogued else _IMPROVISED_IF_GUESSED)
            for kind, entry in zip(self.kinds, self._entries, strict=True)
        )


@lru_cache(maxsize=20_000)
def uses_listed(catalogue: Catalogue, name: str) -> frozenset[str]:
    """The uses that a row firmly lists, and those above them."""
    entry = catalogue.things[name]
    listed = (
        use for use, share in {**entry.also, **entry.made_for}.items() if share > _FIRMLY_LISTED
    )
    return frozenset(above for use in listed for above in catalogue.uses_above(use))


@lru_cache(maxsize=20_000)
def _shares_listed(catalogue: Catalogue, name: str) -> Mapping[str, float]:
    return listed(catalogue.things[name], USED_FOR, catalogue)


def _without_faint_guesses(strengths: np.ndarray, bases: np.ndarray) -> np.ndarray:
    is_faint = strengths < np.where(bases > Basis.SIMILARITY, _LEAST_LISTED, _FAINT_GUESS)
    return np.where(is_faint, strengths**3 / _FAINT_GUESS**2, strengths)


@lru_cache(maxsize=8192)
def _places_of_cell(cell: tuple[tuple[str, float], ...], catalogue: Catalogue) -> dict[str, float]:
    """The probability of each place, for a thing that is at those which a cell lists."""
    found: dict[str, float] = {}
    for listed, probability in cell:
        for place, share in places_implied(listed, catalogue).items():
            found[place] = max(found.get(place, 0.0), probability * share)
    return found


@lru_cache(maxsize=1024)
def _of_materials(catalogue: Catalogue, name: str) -> dict[str, float]:
    """The materials that say something of a property, and what they say."""
    materials = catalogue.materials.values()
    return {row.name: row.properties[name] for row in materials if name in row.properties}


@lru_cache(maxsize=20_000)
def _fitness(catalogue: Catalogue, use: str, material: str) -> float:
    """The chance that a material meets those needs of a use that depend on nothing else."""
    fitness = 1.0
    for options in catalogue.uses[use].needs if material else ():
        chances = []
        for term, value in options:
            if isinstance(term, str) and term not in catalogue.properties:
                chances.append(float((term in catalogue.materials_above(material)) == value))
            elif isinstance(term, str) and catalogue.properties[term].sort == "physical":
                chance = _of_materials(catalogue, term).get(material, 0.0)
                chances.append(chance if value else 1 - chance)
            else:
                chances.append(1.0)
        # A maker chooses the grade of a material, so what it often has, the product has.
        fitness *= min(max(*chances, _NOT_OF_MATERIAL) / LIKELY, 1)
    return fitness


def _fitness_in(catalogue: Catalogue, entry: Entry, concept: str, material: str) -> float:
    """A kind in a strange material has a broad use if it can still do one of its cases."""
    own = [use for use in (*entry.made_for, *entry.also) if concept in catalogue.uses_above(use)]
    ratios = [
        _fitness(catalogue, use, material)
        / max((_fitness(catalogue, use, usual) for usual in entry.materials), default=1)
        for use in own or list(entry.made_for)[:1]
    ]
    return min(max(ratios, default=1.0), 1.0)
