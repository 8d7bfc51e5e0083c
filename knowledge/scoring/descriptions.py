"""Things as the scorer sees them: the terms of their rows, and the vectors of those terms."""

import math
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from typing import TypeVar

import numpy as np

from ..catalogue.rows import Shares
from ..lexicon.concepts import AT_LOCATION, HAS_PROPERTY, IS_A, USED_FOR
from ..lexicon.things import Thing
from ..pack.pack import Pack
from ..pack.spelling import plain
from ..pack.vectors import unit
from ..weights.scorer import Scorer, product
from .listings import listed, table_of
from .neighbours import entry_of, neighbours_of, vector_of

Result = TypeVar("Result")

MADE_OF = "MadeOf"
COLUMNS = {
    IS_A: "kinds",
    MADE_OF: "materials",
    HAS_PROPERTY: "properties",
    USED_FOR: "uses",
    AT_LOCATION: "places",
}
"""The parts of a description, by the relation in which the thing stands to their terms."""

_LEAST_TERM = 0.2
_SENSE_SHARE = 0.6
_USUAL_CM, _USUAL_G = 25.0, 300.0
# With the next, this bounds the caches to about 60 MB. Every shipped row fits.
_MOST_DESCRIPTIONS = 8192
_MOST_BATCHES, _LARGE_BATCH = 2, 1000


class TermVectors:
    """A vector for each term of the catalogue: the mean of its names', made on first use."""

    def __init__(self, pack: Pack) -> None:
        self._pack = pack
        self._vectors: dict[tuple[str, str], np.ndarray] = {}

    @staticmethod
    @lru_cache(maxsize=4)
    def of(pack: Pack) -> "TermVectors":
        return TermVectors(pack)

    def __getitem__(self, term: tuple[str, str]) -> np.ndarray:
        """`term` is a relation, and the first name of a row."""
        if (vector := self._vectors.get(term)) is None:
            relation, name = term
            catalogue = self._pack.catalogue
            table = catalogue.materials if relation == MADE_OF else table_of(relation, catalogue)
            names = self._pack.vectors.of([plain(n) for n in table.lines[name].names])
            vector = self._vectors[term] = unit(names[0] + names.mean(axis=0))
        return vector


class Description:
    """One thing. Each part is worked out when it is first needed."""

    def __init__(self, thing: Thing, pack: Pack) -> None:
        self.thing = thing
        self.entry = entry_of(thing, pack)
        self._pack = pack
        self._listed: dict[str, Shares] = {MADE_OF: self.entry.materials}

    @staticmethod
    @lru_cache(maxsize=_MOST_DESCRIPTIONS)
    def of(thing: Thing, pack: Pack) -> "Description":
        return Description(thing, pack)

    def listed(self, relation: str) -> Shares:
        """What its row lists or implies. For an uncatalogued thing, the mean of its neighbours'."""
        if (found := self._listed.get(relation)) is None:
            catalogue = self._pack.catalogue
            if self.thing.is_catalogued or relation == HAS_PROPERTY:
                found = listed(self.entry, relation, catalogue)
            else:
                found = {}
                for row, weight in neighbours_of(self.thing, self._pack):
                    for concept, probability in listed(row, relation, catalogue).items():
                        found[concept] = found.get(concept, 0.0) + weight * probability
            self._listed[relation] = found
        return found

    @cached_property
    def name_vector(self) -> np.ndarray:
        if self.thing.is_catalogued:
            return TermVectors.of(self._pack)[IS_A, self.thing.entry]
        return vector_of(self.thing, self._pack)

    @cached_property
    def expectations(self) -> tuple[int, float]:
        """The row of the pack's expectations that is nearest to it, and how far that is."""
        thing, pack = self.thing, self._pack
        row = pack.expectations.row_of.get(thing.synset)
        if (
            row is not None
            and not thing.modifiers
            and (self.entry.has_own_sense or not thing.entry)
        ):
            return row, 0.0
        vector = unit(self.name_vector + _SENSE_SHARE * pack.vectors.of_senses([thing.synset])[0])
        cosines = product(pack.expectations.thing_vectors, vector)
        return int(cosines.argmax()), 1.3 - float(cosines.max())

    @cached_property
    def magnitudes(self) -> tuple[float, float, bool]:
        """The logarithms of its size and mass over the usual ones, and whether it has a row."""
        size, mass = self.entry.size_cm or _USUAL_CM, self.entry.mass_g or _USUAL_G
        return math.log(size / _USUAL_CM), math.log(mass / _USUAL_G), self.thing.is_catalogued


class Descriptions:
    """Things that are scored together, with their terms laid end to end."""

    def __init__(self, things: Sequence[Thing], pack: Pack) -> None:
        self.things = things
        self.each = [Description.of(thing, pack) for thing in things]
        self.pack = pack
        self._listed: dict[str, list[Shares]] = {}
        self._results: dict[tuple, list] = {}
        self._expected: dict[str, tuple[np.ndarray, ...]] = {}
        self._along_axes: dict[Scorer, np.ndarray] = {}

    @staticmethod
    def of(things: Sequence[Thing], pack: Pack) -> "Descriptions":
        """A large tuple, such as the whole catalogue, is described only once."""
        if len(things) < _LARGE_BATCH or not isinstance(things, tuple):
            return Descriptions(things, pack)
        return _large(_Same(things), pack)

    def listed(self, relation: str) -> list[Shares]:
        if relation not in self._listed:
            self._listed[relation] = [one.listed(relation) for one in self.each]
        return self._listed[relation]

    def remembered(self, function: Callable[..., Result], *arguments: str) -> list[Result]:
        """`function(thing, *arguments, pack)` for each thing."""
        key = function, *arguments
        if key not in self._results:
            self._results[key] = [function(thing, *arguments, self.pack) for thing in self.things]
        return self._results[key]

    @cached_property
    def is_catalogued(self) -> np.ndarray:
        return np.array([thing.is_catalogued for thing in self.things], dtype=bool)

    @cached_property
    def name_vectors(self) -> np.ndarray:
        return np.array([one.name_vector for one in self.each])

    @cached_property
    def magnitudes(self) -> np.ndarray:
        return np.array([one.magnitudes for one in self.each], dtype=np.float32)

    def expected(self, question: str) -> tuple[np.ndarray, ...]:
        """The answers of each one's row of expectations, and how far that row is from it."""
        if question not in self._expected:
            rows, distances = map(
                np.array, zip(*(one.expectations for one in self.each), strict=True)
            )
            answers = self.pack.expectations[question].answers(rows)
            self._expected[question] = *answers, distances[:, None]
        return self._expected[question]

    def likeness(self, vectors: np.ndarray) -> np.ndarray:
        """How like each vector is to the closest term of each column [thing, column, vector]."""
        terms, rows, weights, starts = self._terms
        closeness = np.maximum(product(terms, vectors.T), 0) ** 2
        weighted = closeness.take(rows, axis=0) * weights[:, None]
        return np.maximum.reduceat(weighted, starts).reshape(len(self.each), len(COLUMNS), -1)

    def along_axes(self, scorer: Scorer) -> np.ndarray:
        if scorer not in self._along_axes:
            self._along_axes[scorer] = product(self.vectors(), scorer.thing_axes)
        return self._along_axes[scorer]

    def vectors(self) -> np.ndarray:
        """For the affinity: its name's vector, the mean of each column's, and its magnitudes."""
        terms, rows, weights, starts = self._terms
        ends = [*starts[len(COLUMNS) :: len(COLUMNS)].tolist(), len(rows)]
        sums = []
        for own, end in zip(starts.reshape(-1, len(COLUMNS)), ends, strict=True):
            span = slice(own[0], end)
            sums.append(np.add.reduceat(terms[rows[span]] * weights[span, None], own - own[0]))
        means = unit(np.array(sums)).reshape(len(self.each), -1)
        constant = np.full((len(means), 1), 0.5, dtype=np.float32)
        return np.hstack([self.name_vectors, means, self.magnitudes[:, :2] / 4, constant])

    @cached_property
    def _terms(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        """The distinct terms' vectors, each mention's term and weight, and the columns' starts."""
        # Each column starts with a term of weight 0, so that none is empty.
        row_of = {(IS_A, "food"): 0}
        rows: list[int] = []
        weights: list[float] = []
        starts = []
        for one in self.each:
            for relation in COLUMNS:
                starts.append(len(rows))
                own = {t: p for t, p in one.listed(relation).items() if p >= _LEAST_TERM}
                rows += [0, *(row_of.setdefault((relation, term), len(row_of)) for term in own)]
                weights += [0.0, *own.values()]
        vectors = TermVectors.of(self.pack)
        terms = np.array([vectors[term] for term in row_of])
        return terms, np.array(rows), np.array(weights, dtype=np.float32), np.array(starts)


class _Same:
    """A key that is equal only for the very same tuple, and spares hashing all its things."""

    def __init__(self, things: tuple[Thing, ...]) -> None:
        self.things = things

    def __hash__(self) -> int:
        return id(self.things)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Same) and other.things is self.things


@lru_cache(maxsize=_MOST_BATCHES)
def _large(key: _Same, pack: Pack) -> Descriptions:
    return Descriptions(key.things, pack)
