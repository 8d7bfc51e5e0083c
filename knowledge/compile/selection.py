"""Which articles an index keeps. The memory this takes does not grow with the size of the dump."""

from collections.abc import Iterable

import numpy as np

from ..pack.wordnet import WordNet
from ..sources.articles import Counted, hash_of, words_in

MOST_WORD_COUNTS = 30_000_000
STUB_WORDS = 40
# With fewer full articles than this, even a stub is worth having.
_ENOUGH_ARTICLES = 1000


def select_articles(batches: Iterable[Counted], wordnet: WordNet) -> list[Counted]:
    """Each article once, without stubs, and if there are too many, the most useful.

    The choice does not depend on how the articles are split into batches.
    """
    selection = _Selection(wordnet)
    for batch in batches:
        selection.add(batch)
    selection.prune()
    full = [batch.about["length"] >= STUB_WORDS for batch in selection.batches]
    if sum(mask.sum() for mask in full) < _ENOUGH_ARTICLES:
        return selection.batches
    return [batch.only(mask) for batch, mask in zip(selection.batches, full, strict=True)]


class _Selection:
    def __init__(self, wordnet: WordNet) -> None:
        self.batches: list[Counted] = []
        self._wordnet = wordnet
        self._size = 0
        self._cutoff = -1
        self._lemmas = np.empty(0, dtype=np.uint64)

    def add(self, batch: Counted) -> None:
        if self._cutoff >= 0:
            batch = batch.only(self._worth(batch.about) > self._cutoff)
        self.batches.append(batch)
        self._size += batch.counts.nnz
        if self._size > 1.5 * MOST_WORD_COUNTS:
            self.prune()

    def prune(self) -> None:
        about = np.concatenate([batch.about for batch in self.batches])
        sizes = np.concatenate([np.diff(batch.counts.indptr) for batch in self.batches])
        wanted = np.zeros(len(about), dtype=bool)
        wanted[np.unique(about["identity"], return_index=True)[1]] = True
        if sizes[wanted].sum() > MOST_WORD_COUNTS:
            worth = self._worth(about)
            best_first = np.argsort(-worth)
            room = np.searchsorted(np.cumsum((sizes * wanted)[best_first]), MOST_WORD_COUNTS + 1)
            self._cutoff = worth[best_first[room]]
            wanted &= worth > self._cutoff
        masks = np.split(wanted, np.cumsum([len(batch.about) for batch in self.batches])[:-1])
        pairs = zip(self.batches, masks, strict=True)
        self.batches = [batch.only(mask) for batch, mask in pairs if mask.any()]
        self._size = int(sizes[wanted].sum())

    def _worth(self, about: np.ndarray) -> np.ndarray:
        """Articles on WordNet's words first, then on other common nouns; then the longest."""
        if not len(self._lemmas):
            hashes = (hash_of(words_in(lemma)) for lemma in self._wordnet.lemmas)
            self._lemmas = np.unique(np.fromiter(hashes, dtype=np.uint64))
        at = np.searchsorted(self._lemmas, about["title"]) % len(self._lemmas)
        rank = ~about["named"] * (1 + (self._lemmas[at] == about["title"]))
        rank = np.where(about["length"] >= STUB_WORDS, 1 + rank, 0).astype(np.int64)
        tie_breaker = (about["identity"] % 2**24).astype(np.int64)
        return (rank << 32 | about["length"]) << 24 | tie_breaker
