"""Things as the scorer sees them: the terms of their rows, and the vectors of those terms."""

import math
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate, pairwise
from operator import itemgetter
from typing import Any, TypeVar

import numpy as np

from ..catalogue.rows import Shares
from ..lexicon.concepts import AT_LOCATION, HAS_PROPERTY, IS_A, USED_FOR
from ..lexicon.things import Thing
from ..pack.pack import Pack
from ..pack.vectors import LEADING, unit
from ..weights.scorer import Scorer, product
from .grid import Grid
from .listings import listed
from .neighbours import entry_of, neighbours_of, vector_of
from .terms import Terms

Result = TypeVar("Result")

COLUMNS = {IS_A: "kinds", HAS_PROPERTY: "properties", USED_FOR: "uses", AT_LOCATION: "places"}
"""The parts of a description, by the relation in which the thing stands to their terms."""

USUAL_CM, USUAL_G = 25.0, 300.0

# A description has so many of the likeliest terms of each column.
_WIDTHS = (6, 18, 14, 12)
_SPANS = [slice(*ends) for ends in pairwise(accumulate(_WIDTHS, initial=0))]
# A description takes about 5 kB, and a batch of the whole catalogue about 15 MB.
_MOST_DESCRIPTIONS, _MOST_BATCHES = 8192, 2
_LARGE_BATCH = 1000


class Description:
    """One thing. Each part is worked out when it is first needed."""

    def __init__(self, thing: Thing, pack: Pack) -> None:
        self.thing = thing
        self.entry = entry_of(thing, pack)
        size, mass = self.entry.size_cm or USUAL_CM, self.entry.mass_g or USUAL_G
        self.magnitudes = math.log(size / USUAL_CM), math.log(mass / USUAL_G)
        self._pack = pack
        self._listed: dict[str, Shares] = {}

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
    def terms(self) -> np.ndarray:
        """The numbers of its likeliest terms, column after column, and their probabilities."""
        numbers: list[float] = []
        probabilities: list[float] = []
        for relation, width in zip(COLUMNS, _WIDTHS, strict=True):
            number_of = Terms.of(self._pack).numbers[relation]
            best = sorted(self.listed(relation).items(), key=itemgetter(1), reverse=True)[:width]
            padding = [0] * (width - len(best))
            numbers += [number_of[term] for term, _ in best] + padding
            probabilities += [probability for _, probability in best] + padding
        return np.array([numbers, probabilities], dtype=np.float32)


class Descriptions:
    """Things that are scored together. Arrays have a row for each, unless they say otherwise."""

    def __init__(self, things: Sequence[Thing], pack: Pack) -> None:
        self.things = things
        self.each = [Description.of(thing, pack) for thing in things]
        self.is_catalogued = np.array([thing.is_catalogued for thing in things], dtype=bool)
        self.pack = pack
        self._results: dict[tuple, Any] = {}

    @staticmethod
    def of(things: Sequence[Thing], pack: Pack) -> "Descriptions":
        """A few things that are asked about again, or the same large tuple, are described once."""
        if len(things) == 1:
            return _alone(things[0], pack)
        if len(things) >= _LARGE_BATCH and isinstance(things, tuple):
            return _large(_Same(things), pack)
        return Descriptions(things, pack)

    def remembered(self, function: Callable[..., Result], *arguments: object) -> Result:
        """`function(self, *arguments)`, worked out once."""
        key = function, *arguments
        if key not in self._results:
            self._results[key] = function(self, *arguments)
        return self._results[key]

    def listed(self, relation: str) -> Grid:
        return self.remembered(_listed, relation)

    def along_axes(self, scorer: Scorer) -> np.ndarray:
        return self.remembered(_along_axes, scorer)

    @cached_property
    def magnitudes(self) -> np.ndarray:
        """The logarithms of size and of mass over the usual ones."""
        return np.array([one.magnitudes for one in self.each], dtype=np.float32)

    @cached_property
    def name_vectors(self) -> np.ndarray:
        terms = Terms.of(self.pack)
        vectors = terms.vectors([terms.numbers[IS_A].get(thing.entry, 0) for thing in self.things])
        for row in np.flatnonzero(~self.is_catalogued).tolist():
            vectors[row] = vector_of(self.things[row], self.pack)
        return vectors

    @cached_property
    def sense_vectors(self) -> np.ndarray:
        """Those of their WordNet senses, or of the nearest senses above them."""
        senses, rows = np.unique([thing.synset for thing in self.things], return_inverse=True)
        return self.pack.vectors.of_senses(senses.tolist())[rows]

    def likeness(self, vectors: np.ndarray) -> list[np.ndarray]:
        """For each column, how like each vector is to its closest term [thing, vector]."""
        terms, rows, probabilities = self._terms
        closeness = np.square(np.maximum(product(terms, vectors.T), 0)).take(rows, axis=0)
        closeness *= probabilities[..., None]
        return [closeness[span].max(axis=0) for span in _SPANS]

    def vectors(self) -> np.ndarray:
        """For the affinity: its name's vector, the mean of each column's, and its magnitudes."""
        terms, rows, probabilities = self._terms
        leading = terms[:, :LEADING]
        sums = [np.einsum("wt,wtd->td", probabilities[s], leading[rows[s]]) for s in _SPANS]
        constant = np.full((len(self.each), 1), 0.5, dtype=np.float32)
        return np.hstack([self.name_vectors, *unit(np.array(sums)), self.magnitudes / 4, constant])

    @cached_property
    def _terms(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The distinct terms' vectors, and each term's row there and probability [term, thing]."""
        numbers, probabilities = np.array([one.terms for one in self.each]).transpose(1, 2, 0)
        distinct, rows = np.unique(numbers, return_inverse=True)
        vectors = Terms.of(self.pack).vectors(distinct)
        return vectors, rows.reshape(numbers.shape), np.ascontiguousarray(probabilities)


def _listed(things: Descriptions, relation: str) -> Grid:
    return Grid([one.listed(relation) for one in things.each])


def _along_axes(things: Descriptions, scorer: Scorer) -> np.ndarray:
    return product(things.vectors(), scorer.thing_axes)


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


@lru_cache(maxsize=128)
def _alone(thing: Thing, pack: Pack) -> Descriptions:
    return Descriptions([thing], pack)
