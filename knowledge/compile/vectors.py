"""Term vectors: which terms get one, and how an encoder's output is made small."""

from collections import Counter
from collections.abc import Callable

import numpy as np

from ..pack.facts import Facts
from ..pack.spelling import plain
from ..pack.storage import Arrays, pack_strings
from ..pack.wordnet import WordNet

Encoder = Callable[[list[str]], np.ndarray]

DIMENSIONS = 192
_EVERY_LEMMA = ("noun.artifact", "noun.food")


def compile_vectors(encode: Encoder, wordnet: WordNet, facts: Facts) -> Arrays:
    terms = vocabulary(wordnet, facts)
    vectors = encode(terms).astype(np.float64)
    vectors -= vectors.mean(axis=0)
    _, axes = np.linalg.eigh(vectors.T @ vectors)
    vectors = vectors @ axes[:, ::-1][:, :DIMENSIONS]
    return {"terms": pack_strings(terms), "vectors": as_bytes(vectors)}


def as_bytes(rows: np.ndarray) -> np.ndarray:
    """Each row scaled to use the whole range of a signed byte."""
    largest = np.maximum(np.abs(rows).max(axis=1, keepdims=True), 1e-9)
    return np.round(rows * (127 / largest)).astype(np.int8)


def vocabulary(wordnet: WordNet, facts: Facts) -> list[str]:
    """Every name of an artifact or a food, and the words that either source uses more than once."""
    uses = Counter(word for term in facts.terms for word in term.split())
    terms = set()
    for synset in range(len(wordnet)):
        uses.update(map(plain, wordnet.gloss_words(synset)))
        if wordnet.category(synset) in _EVERY_LEMMA and not wordnet.is_proper(synset):
            terms.update(wordnet.synonyms(synset))
    terms.update(word for word, count in uses.items() if count >= 2 and word.isalpha())
    terms.update(term for term in facts.terms if " " in term and facts.count_about(term) >= 5)
    return sorted(terms)
