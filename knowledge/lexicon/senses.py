"""Choosing a sense for each seed word, from a prior and from the other seeds.

Each sense gets signals of both sorts, and a fitted weighted sum ranks a word's senses.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..pack.pack import Pack
from ..pack.vectors import unit
from ..pack.wordnet import Link, Synset
from ..scoring.coefficients import SENSE_ALONE, SENSE_IN_CONTEXT, Coefficients, Signals, fitted
from .things import Reading, is_physical

# Only its nearest words tell a word much, and this keeps the work linear in the seeds.
_NEAREST_WORDS = 6
# A compound's own modifier says more of its head than all the other seeds do: a potted plant.
_MODIFIER_WEIGHT = 1.5
_HOUSEHOLD_THINGS = 600
# Among many more words than this, every sense finds a few friends, so they count for less.
_ONE_SITUATION = 40


class Ranking(NamedTuple):
    """A word's senses with their probabilities, the likeliest first."""

    senses: tuple[Synset, ...]
    probabilities: tuple[float, ...]

    @staticmethod
    def of(senses: Sequence[Synset], scores: np.ndarray) -> "Ranking":
        order = np.argsort(-scores, kind="stable")
        shares = scores[order] / scores.sum()
        return Ranking(tuple(senses[at] for at in order), tuple(shares.tolist()))


def rank_by_context(
    readings: Sequence[Reading],
    context: Sequence[str],
    pack: Pack,
    coefficients: Coefficients | None = None,
) -> list[Ranking]:
    """`context` holds further plain words, such as the environment, whose senses are not wanted."""
    weighings = coefficients or fitted()

    def scored(some: Sequence[Reading]) -> list[np.ndarray]:
        return [
            weighings[SENSE_IN_CONTEXT if "context.vectors" in own else SENSE_ALONE].log_odds(own)
            if own
            else np.zeros(1)
            for own in sense_signals(some, context, pack)
        ]

    scores = scored(readings)
    trust = _ONE_SITUATION / max(len({reading.name for reading in readings}), _ONE_SITUATION)
    if trust < 1:
        scores = [
            trust * together + (1 - trust) * scored([reading])[0]
            for reading, together in zip(readings, scores, strict=True)
        ]
    return [
        Ranking.of(reading.senses, np.exp(own - own.max()))
        for reading, own in zip(readings, scores, strict=True)
    ]


def sense_signals(readings: Sequence[Reading], context: Sequence[str], pack: Pack) -> list[Signals]:
    """For each reading, each signal's value for each of its senses."""
    by_name = {reading.name: reading for reading in sorted(readings)}
    names = sorted({*by_name, *context})
    place_of = {name: at for at, name in enumerate(names)}
    vectors = pack.vectors.of(names)
    total = vectors.sum(axis=0)

    def signals_of(reading: Reading) -> Signals:
        signals = dict(prior_signals(reading.head, pack))
        if len(names) == 1 and not reading.modifiers:
            return signals
        own, itself = sense_vectors(reading.head, pack), place_of[reading.name]
        modifiers = pack.vectors.of([" ".join(reading.modifiers)])[0]
        likeness = (own @ vectors.T).max(axis=0)
        nearest = [names[at] for at in np.argsort(-likeness, kind="stable") if at != itself]
        nearest = nearest[:_NEAREST_WORDS]
        neighbours = [_likeliest(by_name[name], pack) for name in nearest if name in by_name]
        around = unit(unit(total - vectors[itself]) + _MODIFIER_WEIGHT * modifiers)
        return {
            **signals,
            "context.vectors": own @ around,
            "context.esa": _esa_with(reading.senses, [*nearest, *reading.modifiers], pack),
            **_taxonomy_signals(reading.senses, neighbours, pack),
        }

    return [signals_of(reading) if len(reading.senses) > 1 else {} for reading in readings]


@lru_cache(maxsize=20_000)
def prior_log_odds(lemma: str, pack: Pack) -> np.ndarray:
    return fitted()[SENSE_ALONE].log_odds(prior_signals(lemma, pack))


@lru_cache(maxsize=20_000)
def sense_vectors(lemma: str, pack: Pack) -> np.ndarray:
    return pack.vectors.of_senses(pack.wordnet.senses(lemma), without=lemma)


@lru_cache(maxsize=20_000)
def prior_signals(lemma: str, pack: Pack) -> Signals:
    """What speaks for each sense of a word, whatever its context."""
    wordnet = pack.wordnet
    counts = wordnet.tag_counts(lemma)
    senses, tagged = list(counts), np.array(list(counts.values()))
    categories = np.array([wordnet.category(sense) for sense in senses])
    physical = np.array([is_physical(sense, wordnet) for sense in senses])
    is_part = np.array([bool(wordnet.linked(sense, Link.WHOLE)) for sense in senses])

    facts = [
        fact
        for fact in pack.facts.about(lemma, ("AtLocation", "UsedFor", "IsA"))
        if fact.weight > 0
    ]
    kinds = {fact.end: fact.weight for fact in facts if fact.relation == "IsA"}
    said = [fact.end for fact in facts]

    def stated_kinds(sense: Synset) -> float:
        above = [synset for synset, steps in wordnet.ancestors(sense).items() if 0 < steps <= 6]
        return sum(kinds.get(name, 0.0) for synset in above for name in wordnet.synonyms(synset))

    vectors = sense_vectors(lemma, pack)
    to_household = np.sort(vectors @ pack.expectations.thing_vectors[:_HOUSEHOLD_THINGS].T, axis=1)
    return {
        "category.artifact": categories == "noun.artifact",
        "category.food": categories == "noun.food",
        "category.person": categories == "noun.person",
        "category.physical": physical,
        "category.part": is_part & (categories == "noun.artifact"),
        "frequency.tagged": np.log1p(tagged),
        "frequency.tagged_physical": np.log1p(tagged) * physical,
        "frequency.share": (tagged + 0.3) / (tagged + 0.3).sum(),
        "frequency.first_physical": physical & (np.cumsum(physical) == 1),
        "frequency.hyponyms": np.log1p([len(wordnet.linked(s, Link.HYPONYM)) for s in senses]),
        "usage.facts": vectors @ unit(pack.vectors.of(said).sum(axis=0)),
        "usage.kinds": np.log1p([stated_kinds(sense) for sense in senses]),
        "usage.household": to_household.mean(axis=1),
        # A sense that is close to many things is close to any context, which proves nothing.
        "usage.crowding": to_household[:, -12:-2].mean(axis=1),
    }


def likeliest_sense_of_word(word: str, pack: Pack) -> Synset | None:
    """The noun sense that a word has with nothing else to go on, if it has any."""
    lemma = pack.wordnet.lemma(word)
    if lemma is None:
        return None
    return _likeliest(Reading(lemma, lemma, (), tuple(pack.wordnet.senses(lemma))), pack)


def _likeliest(reading: Reading, pack: Pack) -> Synset:
    if len(reading.senses) == 1:
        return reading.senses[0]
    return reading.senses[int(prior_log_odds(reading.head, pack).argmax())]


def _esa_with(senses: Sequence[Synset], words: Sequence[str], pack: Pack) -> np.ndarray:
    profiles = [pack.wordnet.sense_profile(sense) for sense in senses]
    return np.sqrt(pack.esa.compare(profiles, words)).mean(axis=1)


def _taxonomy_signals(senses: Sequence[Synset], others: Sequence[Synset], pack: Pack) -> Signals:
    wordnet = pack.wordnet
    categories = [wordnet.category(other) for other in others]
    return {
        "context.wu_palmer": np.array(
            [max((wordnet.wu_palmer(s, other) for other in others), default=0.0) for s in senses]
        ),
        "context.category": np.array(
            [categories.count(wordnet.category(sense)) / (len(others) + 1) for sense in senses]
        ),
    }
