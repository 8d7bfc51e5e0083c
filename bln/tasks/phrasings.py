"""Matching a purpose's words against the phrasings of the catalogue's uses."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from ...common.memo import Memo
from ...knowledge import Pack, uninflected_words

FUNCTION_WORDS = frozenset(
    [
        "a",
        "an",
        "the",
        "some",
        "any",
        "my",
        "our",
        "your",
        "his",
        "her",
        "their",
        "its",
        "it",
        "this",
        "that",
        "these",
        "those",
        "them",
        "of",
        "for",
        "to",
        "in",
        "into",
        "on",
        "onto",
        "at",
        "by",
        "with",
        "from",
        "off",
        "out",
        "up",
        "down",
        "over",
        "under",
        "and",
        "or",
        "as",
        "so",
        "be",
        "is",
        "are",
        "was",
        "while",
        "when",
        "before",
        "after",
        "during",
        "i",
        "me",
        "we",
        "something",
        "someone",
        "somebody",
        "one",
        "bit",
        "little",
        "few",
        "very",
        "just",
        "then",
        "there",
        "here",
        "get",
        "have",
        "has",
        "need",
        "want",
        "use",
        "than",
        "too",
        "through",
        "around",
        "round",
        "about",
        "inside",
        "away",
        "back",
    ]
)

# The similarity of unrelated words, and the most that a different word can score.
_UNRELATED, _OTHER_WORD = 0.35, 0.9
_KIND_OF, _CATEGORY_OF = 0.85, 0.7
# Purposes are wordy, so covering the phrasing's words matters more than covering the purpose's.
_PRECISION_WEIGHT, _PRECISION_WEIGHT_IF_BROAD = 0.55, 0.25
_VERB_WEIGHT = 1.3
_MOST_WORDS = 8
_MEMO_BYTES = 6_000_000


class Phrasings:
    """Each word of a purpose is aligned with its closest in a phrasing, and the other way round."""

    def __init__(self, pack: Pack) -> None:
        self._pack = pack
        self.uses = list(pack.catalogue.uses)
        self.position_of = {use: at for at, use in enumerate(self.uses)}
        lines = pack.catalogue.uses.lines
        phrasings = [
            (at, words)
            for at, use in enumerate(self.uses)
            for name in lines[use].names
            if (words := content_words(name, pack)[:_MOST_WORDS])
        ]
        vocabulary = sorted({word for _, words in phrasings for word in words})
        self._number = {word: at for at, word in enumerate(vocabulary)}
        self._vectors = pack.vectors.of(vocabulary)
        self._use_of = np.array([at for at, _ in phrasings])
        self._first_of_use = np.searchsorted(self._use_of, range(len(self.uses)))
        self._words = np.array([self._number[word] for _, words in phrasings for word in words])
        lengths = [len(words) for _, words in phrasings]
        self._starts = np.cumsum([0, *lengths[:-1]])
        pairs = np.unique(np.repeat(self._use_of, lengths) * len(vocabulary) + self._words)
        self._rarity = np.log(len(self.uses) / np.bincount(pairs % len(vocabulary)))
        self._weights = self._rarity[self._words]
        self._weights[self._starts] *= _VERB_WEIGHT
        self._weights /= np.repeat(np.add.reduceat(self._weights, self._starts), lengths)
        self._is_broad = np.array([row.role == "broad" for row in pack.catalogue.uses.values()])
        self._memo = Memo(_MEMO_BYTES)

    @staticmethod
    @lru_cache(maxsize=4)
    def of(pack: Pack) -> "Phrasings":
        return Phrasings(pack)

    def match(
        self, words: Sequence[str], weights: Sequence[float]
    ) -> tuple[np.ndarray, np.ndarray]:
        """Each use's score from 0 to 1, and how well each use [column] covers each word [row]."""
        likeness = np.array([self._likeness(word) for word in words])[:, self._words]
        precision = np.add.reduceat(likeness.max(axis=0) * self._weights, self._starts)
        covered = np.maximum.reduceat(likeness, self._starts[self._first_of_use], axis=1)
        rarity = np.array([self._rarity_of(word) for word in words]) * weights
        rarity[0] *= _VERB_WEIGHT
        recall = (covered * rarity[:, None]).sum(axis=0) / rarity.sum()
        best = np.maximum.reduceat(precision, self._first_of_use)
        # A broad use is a single word, so covering it is weak evidence.
        weight = np.where(self._is_broad, _PRECISION_WEIGHT_IF_BROAD, _PRECISION_WEIGHT)
        return best**weight * recall ** (1 - weight), covered

    def _rarity_of(self, word: str) -> float:
        return float(
            self._rarity[self._number[word]] if word in self._number else self._rarity.mean()
        )

    def _likeness(self, word: str) -> np.ndarray:
        """How well a word matches each word of the phrasings: "onion" matches "vegetable"."""
        if (known := self._memo.get(word)) is not None:
            return known
        cosines = np.einsum("ij,j->i", self._vectors, self._pack.vectors.of([word])[0])
        likeness = _OTHER_WORD * np.maximum(cosines - _UNRELATED, 0) / (1 - _UNRELATED)
        catalogue = self._pack.catalogue
        thing = catalogue.things.find(word)
        for kind in catalogue.kinds_above(thing) if thing else ():
            entry = catalogue.things[kind]
            strength = 1.0 if kind == thing else _CATEGORY_OF if entry.is_category else _KIND_OF
            for at in (self._number[name] for name in entry.names if name in self._number):
                likeness[at] = max(likeness[at], strength)
        if word in self._number:
            likeness[self._number[word]] = 1
        return self._memo.keep(word, likeness, likeness.nbytes)


def content_words(phrase: str, pack: Pack) -> list[str]:
    return [word for word in uninflected_words(phrase, pack) if word not in FUNCTION_WORDS]
