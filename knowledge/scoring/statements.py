"""ConceptNet's facts about one sense of a word.

ConceptNet does not tell a pan from a chimpanzee of the genus Pan. Each fact goes to the senses
whose Word Sense Profiles are most related to its other end (Chen and Liu, 2011).
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..lexicon.senses import prior_log_odds, sense_vectors
from ..pack.facts import Fact
from ..pack.pack import Pack
from ..pack.wordnet import Synset

Relations = tuple[str, ...]

_LEAST_FIT = 0.2

# How far ESA, term vectors and the prior each move the log odds that a fact is about a sense.
_ESA_WEIGHT, _VECTOR_WEIGHT, _PRIOR_WEIGHT = 4.0, 8.0, 0.5
# ESA costs the most by far, so it judges only the senses that come this close on the other two.
_CLOSE_CALL = 1.0


class Statement(NamedTuple):
    """A fact, and how well it fits a sense: 1 if no other sense of the word fits better."""

    fact: Fact
    fit: float


def facts_of_term(term: str, relations: Relations, pack: Pack) -> list[Fact]:
    if not pack.facts.count_about(term) and (" " in term or term.endswith("s")):
        term = pack.wordnet.as_verbs(term)
    return pack.facts.about(term, relations)


def statements_about(synset: Synset, relations: Relations, pack: Pack) -> list[Statement]:
    """The facts about any synonym that fit this sense."""
    statements = []
    for term in dict.fromkeys(pack.wordnet.synonyms(synset)):
        facts, fits = _fits(term, relations, pack)
        if facts and synset in (senses := pack.wordnet.senses(term)):
            own = zip(facts, fits[senses.index(synset)].tolist(), strict=True)
            statements += [Statement(fact, fit) for fact, fit in own if fit >= _LEAST_FIT]
    return statements


@lru_cache(maxsize=20_000)
def best_fitting_facts(synset: Synset, relation: str, pack: Pack) -> list[Fact]:
    """The paper's rule: a fact belongs to the one sense whose profile ESA relates most to it."""
    kept = []
    for term in dict.fromkeys(pack.wordnet.synonyms(synset)):
        facts = facts_of_term(term, (relation,), pack)
        if facts and len(senses := pack.wordnet.senses(term)) > 1:
            best = _profile_relatedness(senses, facts, pack).argmax(axis=0)
            facts = [fact for fact, at in zip(facts, best, strict=True) if senses[at] == synset]
        kept += facts
    return kept


@lru_cache(maxsize=50_000)
def _fits(term: str, relations: Relations, pack: Pack) -> tuple[list[Fact], np.ndarray]:
    """A term's facts, and how well each [column] fits each sense [row]."""
    facts = facts_of_term(term, relations, pack)
    if not facts or len(senses := pack.wordnet.senses(term)) < 2:
        return facts, np.ones((1, len(facts)))
    likeness = sense_vectors(term, pack) @ pack.vectors.of([fact.end for fact in facts]).T
    scores = _VECTOR_WEIGHT * likeness + _PRIOR_WEIGHT * prior_log_odds(term, pack)[:, None]
    close = scores >= scores.max(axis=0) - _CLOSE_CALL
    close &= close.sum(axis=0) > 1
    if close.any():
        rows, columns = np.flatnonzero(close.any(axis=1)), np.flatnonzero(close.any(axis=0))
        related = _profile_relatedness([senses[r] for r in rows], [facts[c] for c in columns], pack)
        cells = np.ix_(rows, columns)
        scores[cells] += _ESA_WEIGHT * np.sqrt(related) * close[cells]
    return facts, np.exp(scores - scores.max(axis=0))


def _profile_relatedness(senses: Sequence[Synset], facts: Sequence[Fact], pack: Pack) -> np.ndarray:
    profiles = [pack.wordnet.sense_profile(sense) for sense in senses]
    return pack.esa.compare(profiles, [fact.end for fact in facts])
