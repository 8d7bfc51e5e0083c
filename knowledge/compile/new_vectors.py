"""Vectors for words that the encoder never saw, from the company that they keep in the facts."""

import numpy as np
from scipy import sparse

from ..pack.facts import Facts
from ..pack.storage import Arrays, pack_strings
from ..pack.vectors import Vectors, unit
from .vectors import as_bytes

# Every query loads all the vectors, and the full ConceptNet has a million rare words.
MOST_NEW_WORDS = 20_000

_SAME_KIND = ("IsA", "InstanceOf", "Synonym", "FormOf", "DefinedAs", "SimilarTo")
_OF_THINGS = ("AtLocation", "UsedFor", "CapableOf", "HasProperty", "MadeOf", "ReceivesAction")
_SAME_KIND_WEIGHT, _PEER_WEIGHT = 6.0, 2.0
_LEAST_OTHER_EDGES = 5
_FURTHER_STEPS = 2
_TERMS_AT_ONCE = 20_000  # All at once, their vectors would take gigabytes.


def extended_vectors(vectors: Vectors, stored: np.ndarray, facts: Facts, base: Facts) -> Arrays:
    """The `stored` table of `vectors`, and rows for the new words that `facts` adds to `base`.

    A phrase needs none: it is the mean of its words.
    """
    words = _new_words(vectors, facts, base)
    rows = inferred_vectors(words, vectors, facts)
    found = np.flatnonzero(rows.any(axis=1))
    terms = vectors.terms + [words[at] for at in found]
    order = sorted(range(len(terms)), key=terms.__getitem__)
    return {
        "terms": pack_strings(terms[at] for at in order),
        "vectors": np.concatenate([stored, as_bytes(rows[found])])[order],
    }


def inferred_vectors(words: list[str], vectors: Vectors, facts: Facts) -> np.ndarray:
    """A word is like its kinds and synonyms, and like the other things with its places and uses.

    Whatever `vectors` holds for the words themselves is not used.
    """
    row_of = {word: row for row, word in enumerate(words)}
    mentions = [
        (row_of[word], at)
        for at, term in enumerate(facts.terms)
        for word in term.split()
        if word in row_of
    ]
    rows, terms = np.array(mentions, dtype=np.intp).reshape(-1, 2).T
    is_alone = np.array([" " not in facts.terms[at] for at in terms], dtype=bool)
    # What is said of "cryovial rack" tells of "cryovial" too, but less.
    shares = np.where(is_alone, 1.0, 0.1).astype(np.float32)
    within = sparse.csr_array((shares, (rows, terms)), shape=(len(words), len(facts.terms)))
    mixture = (within @ _neighbours(facts) + _peers(within, facts)).tocsc()

    used = np.flatnonzero(np.diff(mixture.indptr))
    from_known = np.zeros_like(vectors.of(words))
    for block in np.array_split(used, 1 + len(used) // _TERMS_AT_ONCE):
        names = (facts.terms[at].split() for at in block)
        known_parts = [" ".join(word for word in name if word not in row_of) for name in names]
        from_known += mixture[:, block] @ vectors.of(known_parts)
    inferred, among_new = unit(from_known), mixture[:, terms[is_alone]]
    for _ in range(_FURTHER_STEPS):  # A new word may be known only through other new words.
        inferred = unit(from_known + among_new @ inferred[rows[is_alone]])
    return inferred


def _new_words(vectors: Vectors, facts: Facts, base: Facts) -> list[str]:
    """The words without a vector of which most is newly said, things before the rest."""
    of_things = _among(facts, (*_OF_THINGS, "IsA"))
    worth = np.where(of_things, _LEAST_OTHER_EDGES, 1) * np.abs(facts.weights.astype(float))
    totals = np.bincount(facts.starts, worth, len(facts.terms))
    totals += np.bincount(facts.ends.values, worth, len(facts.terms))
    scores: dict[str, float] = {}
    for at in np.flatnonzero(totals >= _LEAST_OTHER_EDGES).tolist():
        term = facts.terms[at]
        unknown = [word for word in term.split() if word not in vectors and not word.isdigit()]
        if unknown and (term not in base or facts.about(term) != base.about(term)):
            for word in unknown:
                scores[word] = scores.get(word, 0.0) + totals[at]
    ranked = sorted(scores, key=lambda word: (-scores[word], word))[: 2 * MOST_NEW_WORDS]
    # An inflection has its root's vector already.
    lacking = np.flatnonzero(~vectors.of(ranked).any(axis=1))
    return [ranked[at] for at in lacking[:MOST_NEW_WORDS]]


def _among(facts: Facts, relations: tuple[str, ...]) -> np.ndarray:
    return np.isin(facts.relation_names, relations)[facts.relations]


def _graph(facts: Facts, factors: np.ndarray) -> sparse.csr_array:
    """The asserted edges [start, end], each scaled by its factor."""
    weights = np.sqrt(np.maximum(facts.weights, 0).astype(np.float32)) * factors
    graph = sparse.csr_array(
        (weights.astype(np.float32), (facts.starts, facts.ends.values)),
        shape=(len(facts.terms),) * 2,
    )
    graph.eliminate_zeros()
    return graph


def _neighbours(facts: Facts) -> sparse.csr_array:
    factors = np.where(_among(facts, _SAME_KIND), _SAME_KIND_WEIGHT, 1.0)
    graph = _graph(facts, np.where(_among(facts, _OF_THINGS), 0.5, factors))
    return graph + graph.T


def _peers(within: sparse.csr_array, facts: Facts) -> sparse.csr_array:
    """For each word, the terms that share a place, a use or a property with it."""
    graph = _graph(facts, _among(facts, _OF_THINGS))
    sharers = np.maximum(graph.sum(axis=0), 1)
    return _PEER_WEIGHT * (within @ graph).multiply(1 / sharers).tocsr() @ graph.T
