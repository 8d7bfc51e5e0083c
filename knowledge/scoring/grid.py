"""A sparse grid of figures: a few concepts for each thing, of very many."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ..catalogue.rows import Shares

# With more rows than this it pays to index them by concept.
_MANY_ROWS = 1000


class Grid:
    def __init__(self, rows: Sequence[Shares]) -> None:
        self.rows = rows

    def columns(self, concepts: Sequence[str]) -> np.ndarray:
        """Each row's figure for each concept, or 0 [row, concept]."""
        shape = len(self.rows), len(concepts)
        if shape[0] <= _MANY_ROWS:
            cells = [row.get(concept, 0.0) for row in self.rows for concept in concepts]
            return np.array(cells, dtype=float).reshape(shape)
        figures = np.zeros(shape)
        for column, concept in enumerate(concepts):
            if concept in self._by_concept:
                rows, own = self._by_concept[concept]
                figures[rows, column] = own
        return figures

    @cached_property
    def _by_concept(self) -> dict[str, tuple[np.ndarray, np.ndarray]]:
        found: dict[str, dict[int, float]] = {}
        for at, row in enumerate(self.rows):
            for concept, figure in row.items():
                found.setdefault(concept, {})[at] = figure
        return {c: (np.array(list(own)), np.array(list(own.values()))) for c, own in found.items()}
