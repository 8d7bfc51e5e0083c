"""Term vectors: an encoder's view of each word, computed when the pack was built."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np

from .spelling import content_words
from .storage import Part
from .wordnet import NOUN, VERB, Link, Synset, WordNet

LEADING = 96
"""So many of a vector's first dimensions carry most of its meaning."""


def unit(vectors: np.ndarray) -> np.ndarray:
    """Scale along the last axis to length 1. A zero vector, for an unknown term, stays zero."""
    return vectors / np.maximum(np.sqrt((vectors * vectors).sum(axis=-1, keepdims=True)), 1e-9)


class Vectors:
    def __init__(self, part: Part, wordnet: WordNet) -> None:
        self._part = part
        self._wordnet = wordnet

    @cached_property
    def terms(self) -> list[str]:
        return self._part.strings("terms")

    @cached_property
    def _row_of(self) -> dict[str, int]:
        return dict(zip(self.terms, range(len(self.terms)), strict=True))

    @cached_property
    def _vectors(self) -> np.ndarray:
        return self._part.array("vectors")

    def __contains__(self, term: str) -> bool:
        return term in self._row_of

    def of(self, phrases: Sequence[str]) -> np.ndarray:
        """A unit vector for each plain phrase: its own, or else the mean of its words'."""
        rows = list(map(self._row_of.get, phrases))
        vectors = unit(self._vectors[[row or 0 for row in rows]].astype(np.float32))
        if lacking := [at for at, row in enumerate(rows) if row is None]:
            vectors[lacking] = self._means([self._rows(phrases[at]) for at in lacking])
        return vectors

    def closeness(self, phrase: str, others: Sequence[str]) -> float:
        """The cosine of a phrase with whichever of `others` is most like it."""
        vectors = self.of([phrase, *others])
        return float((vectors[1:] @ vectors[0]).max())

    def nearest(self, term: str, least: float) -> list[str]:
        """The terms whose cosine with `term` is at least this, the nearest first."""
        likeness = np.einsum("ij,j->i", unit(self._vectors.astype(np.float32)), self.of([term])[0])
        near = np.flatnonzero(likeness >= least)
        return [self.terms[at] for at in near[np.argsort(-likeness[near], kind="stable")]]

    def of_senses(self, synsets: Sequence[Synset], without: str | None = None) -> np.ndarray:
        """A unit vector for each sense, from its synonyms, its definition and its hypernyms.

        To compare the senses of one word, leave that word out: they all share it.
        """
        wordnet = self._wordnet
        groups = []
        for synset in synsets:
            parents = wordnet.linked(synset, Link.HYPERNYM)
            for phrases in (
                wordnet.synonyms(synset),
                wordnet.gloss_words(synset),
                [name for parent in parents for name in wordnet.synonyms(parent)[:2]],
            ):
                groups.append([row for p in phrases if p != without for row in self._rows(p)])
        parts = self._means(groups).reshape(len(synsets), 3, self._vectors.shape[1])
        weights = (1.0, 0.6, 0.3) if without is None else (0.6, 1.0, 0.6)
        return unit(np.array(weights, dtype=np.float32) @ parts)

    @lru_cache(maxsize=100_000)  # noqa: B019  A pack lives as long as its program.
    def _rows(self, phrase: str) -> list[int]:
        row_of = self._row_of
        if phrase in row_of:
            return [row_of[phrase]]
        rows = []
        for word in content_words(phrase):
            if word not in row_of:
                word = self._wordnet.lemma(word, NOUN) or self._wordnet.lemma(word, VERB) or word
            if word in row_of:
                rows.append(row_of[word])
        return rows

    def _means(self, groups: Sequence[Sequence[int]]) -> np.ndarray:
        sizes = np.array([len(group) for group in groups], dtype=np.intp)
        members = unit(self._vectors[[row for group in groups for row in group]].astype(np.float32))
        filled = np.flatnonzero(sizes)
        sums = np.zeros((len(groups), members.shape[1]), dtype=np.float32)
        sums[filled] = np.add.reduceat(members, (np.cumsum(sizes) - sizes)[filled])
        return unit(sums)
