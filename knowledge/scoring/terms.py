"""The catalogue's terms by number, each with a vector."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from ..lexicon.concepts import RELATIONS
from ..pack.pack import Pack
from ..pack.spelling import plain
from ..pack.vectors import unit
from .listings import table_of


class Terms:
    """A term's vector is a mean of its names', in which the first counts most.

    Vectors are made on first use. Two threads may make the same one, and they agree.
    """

    def __init__(self, pack: Pack) -> None:
        self._pack = pack
        self._lines: list = []
        self.numbers: dict[str, dict[str, int]] = {}
        for relation in RELATIONS:
            lines, first = table_of(relation, pack.catalogue).lines, len(self._lines)
            self.numbers[relation] = dict(zip(lines, range(first, first + len(lines)), strict=True))
            self._lines += lines.values()
        self._vectors = np.zeros((len(self._lines), pack.vectors.of([]).shape[1]), dtype=np.float32)
        self._is_made = np.zeros(len(self._lines), dtype=bool)

    @staticmethod
    @lru_cache(maxsize=4)
    def of(pack: Pack) -> "Terms":
        return Terms(pack)

    def vector(self, relation: str, name: str) -> np.ndarray:
        return self.vectors([self.numbers[relation][name]])[0]

    def vectors(self, numbers: Sequence[int] | np.ndarray) -> np.ndarray:
        numbers = np.asarray(numbers, dtype=np.intp)
        if len(lacking := numbers[~self._is_made[numbers]]):
            names = [[plain(name) for name in self._lines[at].names] for at in lacking.tolist()]
            counts = np.array([len(own) for own in names])
            firsts = np.cumsum(counts) - counts
            each = self._pack.vectors.of([name for own in names for name in own])
            means = np.add.reduceat(each, firsts) / counts[:, None]
            self._vectors[lacking] = unit(each[firsts] + means)
            self._is_made[lacking] = True
        return self._vectors[numbers]
