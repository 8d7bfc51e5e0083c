"""Features from a language model's expectations, matched to a concept through term vectors."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..lexicon.concepts import AT_LOCATION, HAS_PROPERTY, IS_A, USED_FOR
from ..pack.pack import Pack
from ..pack.vectors import LEADING, unit
from ..pack.wordnet import Synset
from ..weights.scorer import Features, product
from .descriptions import Description, Descriptions
from .phrases import Phrase, phrase_of

_QUESTIONS = {IS_A: "property", AT_LOCATION: "place", HAS_PROPERTY: "property", USED_FOR: "use"}
# A word's support for a concept falls e times for each such step down in their cosine.
_TIGHT, _LOOSE = np.float32(0.05), np.float32(0.11)
_UNHEARD_OF = 2e-4
_SENSE_SHARE, _NEVER_THE_SAME, _AT_ONCE = 0.6, 1.3, 32
# A phrase is matched as a whole, and less by its key word.
_PART_SHARES = np.array([1, 0.3], dtype=np.float32)


class Match(NamedTuple):
    """How a concept is put in the words that answer one question.

    `support` is each word's, and 1 for the closest. Along `direction` lie the things of which those
    words are expected. `usual` is their mass for things at large, and `closest` the best cosine.
    """

    support: np.ndarray
    direction: np.ndarray
    usual: float
    closest: float


def expected_features(things: Descriptions, relation: str, phrases: Sequence[Phrase]) -> Features:
    question = _QUESTIONS[relation]
    matches = [_match(question, relation, phrase.name, things.pack) for phrase in phrases]
    support, directions, usual, closest = map(np.array, zip(*matches, strict=True))
    coordinates, words, probabilities, distances = things.remembered(_answers, question)
    mass = np.einsum("tw,ctw->tc", probabilities, support.take(words, axis=1))
    return {
        # A model seldom says that a bus is heavy, but it is far readier to than of a feather.
        "expected.lean": product(coordinates, directions.T),
        "expected.mass": np.log(mass + _UNHEARD_OF),
        "expected.usual": usual,
        "expected.closest": closest,
        "expected.distance": distances,
    }


def leans(things: Descriptions, question: str, words: Sequence[str]) -> np.ndarray:
    """How far each thing leans to each answer [thing, word], in standard deviations."""
    directions = [_match(question, HAS_PROPERTY, word, things.pack).direction for word in words]
    return product(things.remembered(_answers, question)[0], np.array(directions).T)


def _answers(things: Descriptions, question: str) -> tuple[np.ndarray, ...]:
    rows, distances = things.remembered(_nearest_rows)
    return *things.pack.expectations[question].answers(rows), distances[:, None]


def _nearest_rows(things: Descriptions) -> tuple[np.ndarray, np.ndarray]:
    """Each one's own row of the expectations, or else the most like it, and how far that is."""
    expectations = things.pack.expectations
    rows = np.array([expectations.row_of.get(_own_sense(one), -1) for one in things.each])
    distances = np.zeros(len(rows), dtype=np.float32)
    for start in range(0, len(lacking := np.flatnonzero(rows < 0)), _AT_ONCE):
        some = lacking[start : start + _AT_ONCE]
        above = things.sense_vectors[some]
        vectors = unit((things.name_vectors[some] + _SENSE_SHARE * above)[:, :LEADING])
        cosines = product(expectations.thing_vectors, vectors.T)
        rows[some], distances[some] = cosines.argmax(axis=0), _NEVER_THE_SAME - cosines.max(axis=0)
    return rows, distances


def _own_sense(described: Description) -> Synset:
    thing = described.thing
    is_own = described.entry.has_own_sense if thing.is_catalogued else not thing.modifiers
    return thing.synset if is_own else -1


@lru_cache(maxsize=1024)
def _match(name: str, relation: str, concept: str, pack: Pack) -> Match:
    question, phrase = pack.expectations[name], phrase_of(relation, concept, pack)
    parts = phrase.vectors[: 1 + phrase.has_rest]
    cosines = np.array([product(question.word_vectors, part) for part in parts])
    gaps = cosines - cosines.max(axis=1, keepdims=True)
    tight, support = np.exp(gaps / _TIGHT), np.exp(gaps / _LOOSE).mean(axis=0)
    direction = question.direction(_PART_SHARES[: len(parts)] / tight.sum(axis=1) @ tight)
    usual = float(np.log(support @ question.mean_probability))
    return Match(support, direction, usual, float(cosines[0].max()))
