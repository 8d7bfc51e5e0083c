"""ConceptNet's facts about one sense of a word.

ConceptNet does not tell a pan from a chimpanzee of the genus Pan. Each fact goes to the senses
whose Word Sense Profiles are most related to its other end (Chen and Liu, 2011).
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

import numpy as np

from .facts import Fact
from .pack import Pack
from .senses import prior_log_odds, sense_vectors
from .wordnet import VERB, Synset

_RELATIONS_OF_THINGS = frozenset(
    {"IsA", "AtLocation", "HasProperty", "UsedFor", "CapableOf", "MadeOf", "ReceivesAction"}
)
_FACTS_PER_RELATION = 60
_LEAST_FIT = 0.2

# How far ESA, term vectors and the prior each move the log odds that a fact is about a sense.
_ESA_WEIGHT, _VECTOR_WEIGHT, _PRIOR_WEIGHT = 4.0, 8.0, 0.5


class Statement(NamedTuple):
    """A fact, and how well it fits a sense: 1 if no other sense of the word fits better."""

    fact: Fact
    fit: float


def facts_of_term(term: str, pack: Pack) -> list[Fact]:
    facts = pack.facts.about(term)
    if not facts:
        # ConceptNet 4 files "clothes" under "clothe", and "cutting board" under "cut board".
        words = [next(pack.wordnet.bases(word, VERB), word) for word in term.split()]
        if len(words) > 1 or term.endswith("s"):
            facts = pack.facts.about(" ".join(words))
    return [fact for fact in facts if fact.relation in _RELATIONS_OF_THINGS]


@lru_cache(maxsize=20_000)
def statements_about(synset: Synset, pack: Pack) -> list[Statement]:
    """The facts about any synonym that fit this sense."""
    statements = []
    for term in dict.fromkeys(pack.wordnet.synonyms(synset)):
        senses = pack.wordnet.senses(term)
        if synset in senses:
            facts, fits = _fits(term, pack)
            own = fits[senses.index(synset)].tolist()
            statements += [
                Statement(fact, fit)
                for fact, fit in zip(facts, own, strict=True)
                if fit >= _LEAST_FIT
            ]
    return statements


@lru_cache(maxsize=20_000)
def best_fitting_facts(synset: Synset, pack: Pack) -> list[Fact]:
    """The paper's rule: a fact belongs to the one sense whose profile ESA relates most to it."""
    kept = []
    for term in dict.fromkeys(pack.wordnet.synonyms(synset)):
        senses, facts = pack.wordnet.senses(term), facts_of_term(term, pack)
        if facts and senses:
            best = _profile_relatedness(senses, facts, pack).argmax(axis=0)
            kept += [fact for fact, at in zip(facts, best, strict=True) if senses[at] == synset]
    return kept


@lru_cache(maxsize=20_000)
def _fits(term: str, pack: Pack) -> tuple[list[Fact], np.ndarray]:
    """A term's strongest facts, and how well each [column] fits each sense [row]."""
    facts = [
        fact
        for _, group in groupby(facts_of_term(term, pack), key=lambda fact: fact.relation)
        for fact in sorted(group, key=_firmest_and_shortest)[:_FACTS_PER_RELATION]
    ]
    senses = pack.wordnet.senses(term)
    if len(senses) == 1 or not facts:
        return facts, np.ones((len(senses), len(facts)))
    vectors = sense_vectors(term, pack)
    scores = (
        _ESA_WEIGHT * np.sqrt(_profile_relatedness(senses, facts, pack))
        + _VECTOR_WEIGHT * vectors @ pack.vectors.of([fact.end for fact in facts]).T
        + _PRIOR_WEIGHT * prior_log_odds(term, pack)[:, None]
    )
    return facts, np.exp(scores - scores.max(axis=0))


def _firmest_and_shortest(fact: Fact) -> tuple[float, int]:
    return -abs(fact.weight), fact.end.count(" ")


def _profile_relatedness(senses: Sequence[Synset], facts: Sequence[Fact], pack: Pack) -> np.ndarray:
    profiles = [pack.wordnet.sense_profile(sense) for sense in senses]
    return pack.esa.compare(profiles, [fact.end for fact in facts])
