"""The rows of the CPFs: some kinds, each in every material that it comes in."""

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property

import numpy as np

from ...knowledge import Basis, Thing
from . import variables as sorts
from .counts import simulate_and_count
from .facts import Attribute, as_scored
from .knowledge import Knowledge
from .logic import Variable

NO_KIND = Thing(-1, (), "other", "other")
"""In the paper's profile, the kind of an object that is none of the network's."""

UNKNOWN_KIND_LEAK = 0.02
"""The chance that such an object has any one attribute."""

_PAPER_OBJECTS = 10_000


class Variants:
    """One row for each kind, as the paper has it. `CatalogueVariants` adds the materials.

    `shares` is the probability of each row given its kind.
    """

    def __init__(self, knowledge: Knowledge, kinds: Sequence[Thing]) -> None:
        self.knowledge = knowledge
        self.kinds = kinds
        self.kind_of_row = np.arange(len(kinds))
        self.material_of_row = np.zeros(len(kinds), dtype=np.intp)
        self.materials = [""]
        self.shares = np.ones(len(kinds))

    @cached_property
    def position_of(self) -> dict[Thing, int]:
        return {kind: position for position, kind in enumerate(self.kinds)}

    @cached_property
    def uncatalogued(self) -> list[Thing]:
        return [kind for kind in self.kinds if not kind.is_catalogued]

    @cached_property
    def moving_states(self) -> frozenset[str]:
        """The states in which one of these kinds belongs somewhere else."""
        return frozenset()

    def prepare(self, variables: Collection[Variable]) -> None:
        """Work out together what would be slow one by one."""
        self._score(variable.subject for variable in variables if variable.sort == sorts.CELL)

    def column(self, variable: Variable) -> np.ndarray:
        """A variable's CPF: its probability in each row."""
        memo = self.knowledge.memo
        if (column := memo.get((self, variable))) is None:
            column = self._keep(variable, self._column(variable))
        return column

    def scored(self, attribute: Attribute) -> tuple[np.ndarray, np.ndarray]:
        """The knowledge's strength and basis for each kind."""
        key = (self, as_scored(attribute))
        return self.knowledge.scores.get(key) or self._score([attribute])[key[1]]

    def basis(self, kind: Thing, attribute: Attribute) -> Basis:
        return Basis(self.scored(attribute)[1][self.position_of[kind]])

    def _score(self, attributes: Iterable[Attribute]) -> dict[Attribute, tuple]:
        """All the concepts of one relation go in one call, which is far quicker than many."""
        memo = self.knowledge.scores
        by_relation: dict[str, list[str]] = {}
        for attribute in dict.fromkeys(map(as_scored, attributes)):
            if (self, attribute) not in memo:
                by_relation.setdefault(attribute.relation, []).append(attribute.concept)
        found = {}
        for relation, concepts in by_relation.items():
            strengths, bases = self._strengths(relation, concepts)
            for concept, *cells in zip(concepts, strengths.T, bases.T, strict=True):
                attribute = Attribute(relation, concept)
                key, size = (self, attribute), 9 * len(self.kinds)
                found[attribute] = memo.keep(key, tuple(cells), size)
        return found

    def _strengths(self, relation: str, concepts: list[str]) -> tuple[np.ndarray, np.ndarray]:
        if self.kinds == (NO_KIND,):
            shape = 1, len(concepts)
            return np.full(shape, UNKNOWN_KIND_LEAK), np.zeros(shape, dtype=np.uint8)
        return self.knowledge.score(self.kinds, relation, concepts)

    def _keep(self, variable: Variable, column: np.ndarray) -> np.ndarray:
        return self.knowledge.memo.keep((self, variable), column, column.nbytes)

    def _column(self, variable: Variable) -> np.ndarray:
        if variable.sort == sorts.OF_NO_KIND:
            return np.array([kind == NO_KIND for kind in self.kinds], dtype=float)
        if variable.sort == sorts.BY_KIND:
            return variable.subject(self.kinds)[self.kind_of_row]
        return simulate_and_count(self.scored(variable.subject)[0], _PAPER_OBJECTS)
