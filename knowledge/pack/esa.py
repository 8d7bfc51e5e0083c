"""Explicit Semantic Analysis (Gabrilovich and Markovitch, 2007).

A word is the vector of its TF-IDF weights over articles; relatedness is the cosine of two.
Related words often share no article, so a little of their likeness at low rank is mixed in.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache

import numpy as np

from .spelling import content_words, plain
from .storage import Part, Rows, position
from .vectors import unit
from .wordnet import NOUN, VERB, WordNet

Stems = list[list[int]]

# Low-rank cosines are far larger than sparse ones. At this share they settle only near ties.
_LATENT_SHARE = 0.05


class Esa:
    def __init__(self, part: Part, wordnet: WordNet) -> None:
        self._part = part
        self._wordnet = wordnet

    @cached_property
    def words(self) -> list[str]:
        return self._part.strings("words")

    @cached_property
    def _stems(self) -> np.ndarray:
        """Each word's stem, stored so that a query need not import a stemmer."""
        return np.cumsum(self._part.integers("stem_steps"))

    @cached_property
    def _articles(self) -> Rows:
        steps = self._part.rows("article_steps")
        return Rows(steps.starts, np.cumsum(steps.values, dtype=np.int32))

    @cached_property
    def _weights(self) -> np.ndarray:
        return self._part.array("weights")

    @cached_property
    def article_count(self) -> int:
        return int(self._part.array("article_count"))

    @cached_property
    def _latent(self) -> tuple[np.ndarray, np.ndarray] | None:
        """Each stem's row, or -1, and the rows. An index of few articles has no low-rank form."""
        if "latent" not in self._part:
            return None
        stems = np.cumsum(self._part.integers("latent_stem_steps"))
        row_of = np.full(len(self._articles), -1)
        row_of[stems] = np.arange(len(stems))
        return row_of, self._part.array("latent")

    def relatedness(self, first: str, second: str) -> float:
        """From 0 to 1, of two words or phrases; 0.0 if either is unknown."""
        return float(self.compare([[plain(first)]], [plain(second)])[0, 0])

    def compare(self, texts: Sequence[Sequence[str]], phrases: Sequence[str]) -> np.ndarray:
        """The relatedness of each text (a list of plain phrases) [row] and each phrase [column]."""
        rows = [self._stems_of(text) for text in texts]
        columns = [self._stems_of([phrase]) for phrase in phrases]
        cosines = self._sparse_cosines(rows, columns)
        if self._latent is not None:
            latent = _points(rows, *self._latent) @ _points(columns, *self._latent).T
            blend = cosines + _LATENT_SHARE * (np.maximum(latent, 0) ** 2 - cosines)
            cosines = np.where(latent == 0, cosines, blend)  # Rare words have no low-rank form.
        return np.minimum(cosines, 1.0)

    def _sparse_cosines(self, rows: Stems, columns: Stems) -> np.ndarray:
        """A text's vector is the sum of its words' unit vectors."""
        articles, weights, owners = self._entries(columns)
        cells, merged = np.unique(owners * self.article_count + articles, return_inverse=True)
        owners, articles = np.divmod(cells, self.article_count)
        weights = _unit(np.bincount(merged, weights, len(cells)), owners)

        cosines = np.zeros((len(rows), len(columns)))
        text_articles, text_weights, text_owners = self._entries(rows)
        bounds = np.searchsorted(text_owners, np.arange(len(rows) + 1))
        dense = np.zeros(self.article_count)
        for row in np.flatnonzero(np.diff(bounds)):
            span = slice(bounds[row], bounds[row + 1])
            np.add.at(dense, text_articles[span], text_weights[span])
            length = np.sqrt(dense[text_articles[span]] @ text_weights[span])
            cosines[row] = np.bincount(owners, dense[articles] * weights, len(columns)) / length
            dense[text_articles[span]] = 0
        return cosines

    def _entries(self, texts: Stems) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The unit vector of every word of the texts, as (article, weight, text) entries."""
        stems, text_of_word = _flattened(texts)
        entries, words = self._articles.gather(stems)
        weights = _unit(self._weights[entries].astype(float), words)
        return self._articles.values[entries].astype(np.intp), weights, text_of_word[words]

    def _stems_of(self, phrases: Iterable[str]) -> list[int]:
        found = (self._position(word) for phrase in phrases for word in content_words(phrase))
        return [int(self._stems[at]) for at in found if at is not None]

    @lru_cache(maxsize=100_000)  # noqa: B019  A pack lives as long as its program.
    def _position(self, word: str) -> int | None:
        """Where a word is listed, or else the word of which it is an inflection."""
        if (at := position(self.words, word)) is not None:
            return at
        bases = (base for pos in (NOUN, VERB) for base in self._wordnet.bases(word, pos))
        return position(self.words, next(bases, word))


def _flattened(texts: Stems) -> tuple[np.ndarray, np.ndarray]:
    """All the stems, and the text that each is in."""
    stems = np.array([stem for text in texts for stem in text], dtype=np.intp)
    return stems, np.repeat(np.arange(len(texts)), [len(text) for text in texts])


def _points(texts: Stems, row_of: np.ndarray, latent: np.ndarray) -> np.ndarray:
    """Each text at low rank: the direction of the sum of its words."""
    stems, owners = _flattened(texts)
    rows = row_of[stems]
    is_in_text = owners[rows >= 0] == np.arange(len(texts))[:, None]
    return unit(is_in_text @ unit(latent[rows[rows >= 0]].astype(np.float32)))


def _unit(weights: np.ndarray, owners: np.ndarray) -> np.ndarray:
    return weights / np.sqrt(np.bincount(owners, weights**2))[owners]
