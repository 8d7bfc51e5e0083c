"""Explicit Semantic Analysis (Gabrilovich and Markovitch, 2007).

A word is the vector of its TF-IDF weights over articles; relatedness is the cosine of two.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from .spelling import content_words, plain
from .storage import Part, Rows, position


class Esa:
    def __init__(self, part: Part) -> None:
        self._part = part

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

    def relatedness(self, first: str, second: str) -> float:
        """The cosine of two words or phrases; 0.0 if either is unknown."""
        return float(self.compare([[plain(first)]], [plain(second)])[0, 0])

    def compare(self, texts: Sequence[Sequence[str]], phrases: Sequence[str]) -> np.ndarray:
        """The cosine of each text (a list of plain phrases) [row] with each phrase [column]."""
        articles, weights, owners = self._vectors([[phrase] for phrase in phrases])
        cosines = np.zeros((len(texts), len(phrases)))
        text_articles, text_weights, text_owners = self._vectors(texts)
        bounds = np.searchsorted(text_owners, np.arange(len(texts) + 1))
        dense = np.zeros(self.article_count)
        for row in range(len(texts)):
            span = slice(bounds[row], bounds[row + 1])
            dense[text_articles[span]] = text_weights[span]
            cosines[row] = np.bincount(owners, dense[articles] * weights, len(phrases))
            dense[text_articles[span]] = 0
        return np.minimum(cosines, 1.0)

    def _vectors(self, texts: Sequence[Sequence[str]]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Unit vectors, each the sum of its words' own, as (article, weight, text) entries."""
        stems = [self._stems_of(text) for text in texts]
        text_of_word = np.repeat(np.arange(len(texts)), [len(row) for row in stems])
        entries, words = self._articles.gather([stem for row in stems for stem in row])
        weights = _unit(self._weights[entries].astype(float), words)
        cells = text_of_word[words] * self.article_count + self._articles.values[entries]
        cells, merged = np.unique(cells, return_inverse=True)
        owners, articles = np.divmod(cells, self.article_count)
        return articles, _unit(np.bincount(merged, weights, len(cells)), owners), owners

    def _stems_of(self, phrases: Iterable[str]) -> list[int]:
        words = (word for phrase in phrases for word in content_words(phrase))
        found = (position(self.words, word) for word in words)
        return [int(self._stems[at]) for at in found if at is not None]


def _unit(weights: np.ndarray, owners: np.ndarray) -> np.ndarray:
    return weights / np.sqrt(np.bincount(owners, weights**2))[owners]
