"""The CPF of each sort of variable."""

from collections.abc import Collection, Sequence

import numpy as np

from ....common.allowance import check_time
from ....knowledge import HAS_PROPERTY, IS_A, USED_FOR
from .. import variables as sorts
from ..counts import simulate_and_count
from ..facts import LIKELY, PLACE_RELATIONS, Attribute
from ..logic import Variable
from ..nesting import place_variable
from . import uses
from .places import places_in_state, usual_places
from .properties import is_unheard_of, property_of
from .rows import Rows, cell_of
from .sizes import over

SPLIT_SHARE = 1e-9
"""The share of a kind or a material that no row lists: too small to move any other answer."""

# So large that counting keeps the order of very small probabilities.
_SIMULATED_OBJECTS = 10**12
_OUTSIDE_CATEGORY = 1e-3
_MOST_CELLS_TOGETHER = 50_000


class CatalogueVariants(Rows):
    def prepare(self, variables: Collection[Variable]) -> None:
        memo = self.knowledge.memo
        cells = [v.subject.inner if v.sort == sorts.INSIDE else v for v in variables]
        cells += [cell_of(subject) for sort, subject in cells if sort == sorts.USUALLY]
        attributes = [
            subject
            for sort, subject in cells
            if sort == sorts.CELL and (self, (sort, subject)) not in memo
        ]
        self._score(a for a in attributes if not is_unheard_of(self, a.concept))
        states = {subject[1] for sort, subject in cells if sort == sorts.CELL_IF}
        for relation in PLACE_RELATIONS:
            places = [attribute for attribute in attributes if attribute.relation == relation]
            if 0 < len(places) * len(self.shares) <= _MOST_CELLS_TOGETHER:
                self._keep_places(places, states)

    def _keep_places(self, places: Sequence[Attribute], states: Collection[str]) -> None:
        usual = _counted(usual_places(self, places))
        moved = {state: _counted(places_in_state(self, places, state, usual)) for state in states}
        for state, columns in [(None, usual), *moved.items()]:
            for place, column in zip(places, columns, strict=True):
                self._keep(place_variable(place, state), column)

    def _column(self, variable: Variable) -> np.ndarray:
        check_time()
        sort, subject = variable
        match sort:
            case sorts.CELL:
                return _counted(self._cell(subject))
            case sorts.CELL_IF:
                place, state = subject
                usual = self.column(Variable(sorts.CELL, place))
                return _counted(places_in_state(self, [place], state, usual)[0])
            case sorts.INSIDE | sorts.OUTSIDE:
                inner, outer = self.column(subject.inner), self.column(subject.outer)
                return subject.conditional(inner, outer, is_inside=sort == sorts.INSIDE)
            case sorts.LISTED:
                return _counted(uses.listed_use(self, subject))
            case sorts.IMPAIRS:
                return uses.impairs(self, *subject)
            case sorts.IMPROVISES:
                return self.column(Variable(sort)) if subject else uses.improvises(self)
            case sorts.OVER:
                return over(self, subject)
            case sorts.MATERIAL:
                above = self.catalogue.materials_above
                return self.by_material(bool(m) and subject in above(m) for m in self.materials)
            case sorts.USUALLY:
                return self.usually(subject).astype(float)
            case sorts.MOVES_IF:
                return self.by_kind(subject in entry.places_if for entry in self.entries)
            case sorts.USED_UP:
                return self.by_kind(uses.is_used_up(e, self.catalogue) for e in self.entries)
            case sorts.LISTS:
                return self.by_kind(
                    kind.is_catalogued
                    and not subject.isdisjoint(uses.uses_listed(self.catalogue, kind.entry))
                    for kind in self.kinds
                )
            case sorts.EXACTLY:
                return self.by_kind(kind == subject for kind in self.kinds)
            case sorts.AS_MADE:
                return (~self.is_unlisted).astype(float)
            case sorts.CATALOGUED:
                return self.by_kind(kind.is_catalogued for kind in self.kinds)
        return super()._column(variable)

    def _cell(self, attribute: Attribute) -> np.ndarray:
        relation, concept = attribute
        if relation == HAS_PROPERTY and concept in self.catalogue.properties:
            return property_of(self, concept)
        if relation in PLACE_RELATIONS:
            return usual_places(self, [attribute])[0]
        if relation == IS_A:
            strengths = self.strength(attribute)
            return np.where(strengths < LIKELY, strengths * _OUTSIDE_CATEGORY, strengths)
        [strengths] = self.strengths_by_material([attribute])
        return uses.as_made(self, concept, strengths) if relation == USED_FOR else strengths


def _counted(strengths: np.ndarray) -> np.ndarray:
    return simulate_and_count(strengths, _SIMULATED_OBJECTS)
