"""Where a thing lies among the everyday things that the pack has expectations of."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..lexicon.classes import kinds_above
from ..lexicon.things import Thing, is_physical
from ..pack.expectations import Question
from ..pack.pack import Pack
from ..pack.vectors import unit

_NEIGHBOURS = 8
_NEIGHBOUR_SHARPNESS = 12.0
# Things that share a close hypernym are more alike than their words alone suggest.
_KINSHIP_BONUS = 0.15
# The share of a compound's expectations that come from its head, and from a modifying noun.
_HEAD_SHARE, _MODIFIER_SHARE = 0.55, 0.15


class Mixture(NamedTuple):
    """Rows of the pack's expectations, with weights that sum to 1."""

    rows: np.ndarray
    weights: np.ndarray


class Likeness(NamedTuple):
    vector: np.ndarray
    itself: Mixture
    neighbours: Mixture


@lru_cache(maxsize=20_000)
def likeness_of(thing: Thing, pack: Pack) -> Likeness:
    expectations = pack.expectations
    vector, fit = _vector_and_fit_of_head(thing, pack)
    own = expectations.row_of.get(thing.synset)
    neighbours = _neighbours(thing, vector, own, pack)

    shares: dict[int, float] = {}
    if own is not None:
        shares[own] = _HEAD_SHARE * fit if thing.modifiers else 1.0
    named = [row for word in thing.modifiers if (row := row_of_word(word, pack)) is not None]
    for row in named:
        shares[row] = shares.get(row, 0.0) + _MODIFIER_SHARE / len(named)
    if (left := 1 - sum(shares.values())) > 0:
        for row, weight in zip(neighbours.rows.tolist(), neighbours.weights, strict=True):
            shares[row] = shares.get(row, 0.0) + left * weight
    itself = Mixture(np.array(list(shares)), np.array(list(shares.values()), dtype=np.float32))
    return Likeness(vector, itself, neighbours)


def vectors_of(things: Sequence[Thing], pack: Pack) -> np.ndarray:
    return np.array([likeness_of(thing, pack).vector for thing in things])


def is_everyday(thing: Thing, pack: Pack) -> bool:
    """Whether the pack has expectations of this very sense, and not only of things like it."""
    return thing.synset in pack.expectations.row_of


@lru_cache(maxsize=20_000)
def row_of_word(word: str, pack: Pack) -> int | None:
    """The most familiar everyday thing that a word names."""
    senses = pack.wordnet.senses(pack.wordnet.lemma(word) or word)
    rows = [pack.expectations.row_of.get(s) for s in senses if is_physical(s, pack.wordnet)]
    return min((row for row in rows if row is not None), default=None)


def expected(question: Question, mixtures: list[Mixture]) -> tuple[np.ndarray, np.ndarray]:
    """The mean probability, and the mean log probability, of each word [mixture, word]."""
    rows, places = np.unique(np.concatenate([m.rows for m in mixtures]), return_inverse=True)
    logs = question.logs(rows)
    probabilities = np.exp(logs)
    means = np.empty((2, len(mixtures), logs.shape[1]), dtype=np.float32)
    start = 0
    for at, mixture in enumerate(mixtures):
        own = places[start : start + len(mixture.rows)]
        means[0, at] = mixture.weights @ probabilities[own]
        means[1, at] = mixture.weights @ logs[own]
        start += len(own)
    return means[0], means[1]


def _vector_and_fit_of_head(thing: Thing, pack: Pack) -> tuple[np.ndarray, float]:
    """A compound that has a vector of its own may turn out to be little like its head."""
    head = pack.vectors.of_senses([thing.synset])[0]
    if not thing.modifiers:
        return head, 1.0
    modifiers = " ".join(thing.modifiers)
    composed = unit(head + 0.7 * pack.vectors.of([modifiers])[0])
    names = [f"{modifiers} {name}" for name in pack.wordnet.synonyms(thing.synset)]
    if not (known := [name for name in names if name in pack.vectors]):
        return composed, 1.0
    whole = pack.vectors.of(known[:1])[0]
    return unit(whole + 0.5 * composed), float(np.clip(2.5 * (whole @ head) - 0.75, 0.1, 1))


def _neighbours(thing: Thing, vector: np.ndarray, own: int | None, pack: Pack) -> Mixture:
    expectations, wordnet = pack.expectations, pack.wordnet
    likeness = expectations.thing_vectors @ vector
    close = {synset for synset, steps in kinds_above(thing, wordnet).items() if steps <= 2}
    rows = set(np.argpartition(-likeness, 2 * _NEIGHBOURS)[: 2 * _NEIGHBOURS].tolist())
    rows |= {expectations.row_of[synset] for synset in close if synset in expectations.row_of}
    candidates = np.array(sorted(rows - {own}))
    kin = [not close.isdisjoint(wordnet.ancestors(expectations.things[row])) for row in candidates]
    scores = likeness[candidates] + _KINSHIP_BONUS * np.array(kin)
    best = np.argsort(-scores, kind="stable")[:_NEIGHBOURS]
    weights = np.exp(_NEIGHBOUR_SHARPNESS * scores[best])
    return Mixture(candidates[best], (weights / weights.sum()).astype(np.float32))
