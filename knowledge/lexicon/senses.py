"""Choosing what each word means, from a prior and from the words around it.

Each meaning gets features of both sorts, and a fitted weighted sum ranks a word's meanings.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..pack.pack import Pack
from ..pack.spelling import plain
from ..pack.vectors import unit
from ..pack.wordnet import Link, Synset
from ..weights.scorer import Features, Scorer, product
from .categories import is_physical
from .things import Described, Reading, Thing, thing_called, thing_of_sense

SENSE_ALONE, SENSE_IN_CONTEXT = "sense_alone", "sense_in_context"
SETTINGS = ("environment", "room")

# The sample of the catalogue from which its mean vector is estimated.
_EVERYDAY_SAMPLE = 200
# Any two words are a little alike. Only likeness past this is evidence, so that unrelated seeds
# change nothing.
_CHANCE_LIKENESS = 0.15
# In log odds. Only a strong context gives a catalogued name another meaning.
_OWNERS_LEAD = 1.75


class Ranking(NamedTuple):
    """A word's meanings with their probabilities, the likeliest first."""

    meanings: tuple[Described, ...]
    probabilities: tuple[float, ...]

    @staticmethod
    def of(meanings: Sequence[Described], scores: np.ndarray) -> "Ranking":
        """Senses that mean one thing count together, and the best of them stands for it."""
        best: dict[Thing, Described] = {}
        shares: dict[Thing, float] = {}
        for at in np.argsort(-scores, kind="stable"):
            thing = meanings[at].thing
            best.setdefault(thing, meanings[at])
            shares[thing] = shares.get(thing, 0) + float(scores[at] / scores.sum())
        order = sorted(shares, key=lambda thing: -shares[thing])
        return Ranking(tuple(best[t] for t in order), tuple(min(shares[t], 1.0) for t in order))


def rank_by_context(
    readings: Sequence[Reading], context: Sequence[str], pack: Pack
) -> list[Ranking]:
    """`context` holds further plain words, such as the environment, whose senses are not wanted."""
    scorers = Scorer.shipped(SENSE_ALONE), Scorer.shipped(SENSE_IN_CONTEXT)
    readings = [with_local_meaning(reading, context, pack) for reading in readings]
    return [
        Ranking.of(reading.meanings, np.exp(log_odds_of(own, *scorers), dtype=float))
        for reading, own in zip(readings, sense_features(readings, context, pack), strict=True)
    ]


def log_odds_of(features: Features, prior: Scorer, context: Scorer | None = None) -> np.ndarray:
    """The row that owns a name starts ahead of all other meanings together, whatever the prior."""
    if not features:
        return np.zeros(1)
    log_odds, owns = prior.log_odds(features), features["catalogue.owns"]
    if owns.any() and not owns.all():
        lead = np.logaddexp.reduce(log_odds[owns]) - np.logaddexp.reduce(log_odds[~owns])
        log_odds = log_odds + owns * max(_OWNERS_LEAD - lead, 0)
    if context is not None and "context.mean" in features:
        log_odds = log_odds + context.log_odds(features)
    return log_odds


def with_local_meaning(reading: Reading, context: Sequence[str], pack: Pack) -> Reading:
    """Add the meaning that a place gives a word: in a garden, "fork" may be a garden fork."""
    catalogue, usual = pack.catalogue, reading.meanings[0]
    known = {meaning.thing.entry for meaning in reading.meanings}
    for setting in () if reading.hints else _settings(tuple(context), pack):
        row = catalogue.things.find(f"{setting} {reading.head}")
        if row is not None and known.isdisjoint(catalogue.kinds_above(row)):
            local = usual._replace(thing=thing_called(reading.head, row, pack))
            return reading._replace(meanings=(*reading.meanings, local))
    return reading


def sense_features(
    readings: Sequence[Reading], context: Sequence[str], pack: Pack
) -> list[Features]:
    """For each reading, each feature's value for each meaning. Empty if there is no choice."""
    if all(len(reading.meanings) == 1 for reading in readings):
        return [{} for _ in readings]
    names = sorted({*(reading.name for reading in readings), *context})
    vectors = _distinctive(pack.vectors.of(names), pack)
    settings = _settings(tuple(context), pack)

    def features_of(reading: Reading) -> Features:
        things = tuple(meaning.thing for meaning in reading.meanings)
        prior, own = _prior(reading.head, things, tuple(t.sense for t in things), pack)
        if len(names) == 1 and not reading.hints:
            return prior
        others = np.delete(vectors, names.index(reading.name), axis=0)
        likeness = product(others, own.T)
        beyond_chance = np.maximum(likeness - _CHANCE_LIKENESS, 0)
        hints = pack.vectors.of([" ".join(reading.hints)])[0] if reading.hints else 0 * own[0]
        return {
            **prior,
            "context.all": np.sqrt((beyond_chance**2).sum(axis=0)),
            "context.mean": own @ unit(others.sum(axis=0)),
            "context.hints": own @ hints,
            "context.setting": _relative_presence(things, settings, pack),
        }

    return [features_of(reading) if len(reading.meanings) > 1 else {} for reading in readings]


@lru_cache(maxsize=20_000)
def prior_log_odds(lemma: str, pack: Pack) -> np.ndarray:
    """For each of a word's WordNet senses."""
    things = tuple(thing_of_sense(sense, lemma, pack) for sense in pack.wordnet.senses(lemma))
    features, _ = _prior(lemma, things, tuple(thing.sense for thing in things), pack)
    return Scorer.shipped(SENSE_ALONE).log_odds(features)


@lru_cache(maxsize=20_000)
def sense_vectors(lemma: str, pack: Pack) -> np.ndarray:
    return pack.vectors.of_senses(pack.wordnet.senses(lemma), without=lemma)


@lru_cache(maxsize=5_000)
def _prior(
    lemma: str, things: tuple[Thing, ...], sense_names: tuple[str, ...], pack: Pack
) -> tuple[Features, np.ndarray]:
    """The context-free features of each meaning of a word, and a vector for each."""
    wordnet, table = pack.wordnet, pack.catalogue.things
    senses: list[Synset] = [wordnet.synset(name) or 0 for name in sense_names]
    counts = wordnet.tag_counts(lemma)
    tagged = np.array([counts.get(sense, 0) for sense in senses])
    places = np.array([list(counts).index(s) if s in counts else 1 for s in senses])
    categories = np.array([wordnet.category(sense) for sense in senses])
    physical = np.array([is_physical(sense, wordnet) for sense in senses])
    is_part = np.array([bool(wordnet.linked(sense, Link.WHOLE)) for sense in senses])
    is_row = np.array([bool(thing.entry) for thing in things])
    owner, sharers = table.find(lemma), table.find_in_context(lemma)

    vectors = pack.vectors.of_senses(senses, without=lemma)
    for at in np.flatnonzero(is_row):
        vectors[at] = unit(vectors[at] + _row_vector(things[at].entry, lemma, pack))
    features = {
        "catalogue.owns": np.array([thing.entry == owner for thing in things]),
        "catalogue.shares": np.array([thing.entry in sharers for thing in things]),
        "catalogue.row": is_row,
        "catalogue.sense": is_row & (np.array(senses) == [thing.synset for thing in things]),
        "category.artifact": categories == "noun.artifact",
        "category.food": categories == "noun.food",
        "category.person": categories == "noun.person",
        "category.physical": physical,
        "category.part": is_part & (categories == "noun.artifact"),
        "frequency.tagged": np.log1p(tagged),
        "frequency.share": (tagged + 0.3) / (tagged + 0.3).sum(),
        "frequency.place": np.log1p(places),
        "frequency.hyponyms": np.log1p([len(wordnet.linked(s, Link.HYPONYM)) for s in senses]),
        "usage.word": vectors @ pack.vectors.of([lemma])[0],
        "usage.everyday": vectors @ _everyday(pack),
    }
    return features, _distinctive(vectors, pack)


def _row_vector(row_name: str, without: str, pack: Pack) -> np.ndarray:
    entry = pack.catalogue.things[row_name]
    phrases = [*entry.names, *entry.kinds, *list(entry.made_for)[:2], *list(entry.kept)[:2]]
    return unit(pack.vectors.of([plain(p) for p in phrases if p != without]).sum(axis=0))


@lru_cache(maxsize=8)
def _everyday(pack: Pack) -> np.ndarray:
    """The mean direction of the vectors of everyday things' names."""
    names = [name for name in pack.catalogue.things if name in pack.vectors]
    return unit(pack.vectors.of(names[:: len(names) // _EVERYDAY_SAMPLE + 1]).sum(axis=0))


def _distinctive(vectors: np.ndarray, pack: Pack) -> np.ndarray:
    """The vectors without their common direction, which does not help to tell things apart."""
    common = _everyday(pack)
    return unit(vectors - np.outer(product(vectors, common), common))


@lru_cache(maxsize=64)
def _settings(context: tuple[str, ...], pack: Pack) -> list[str]:
    """The environments and rooms among some words."""
    places = pack.catalogue.places
    found = filter(None, map(places.find, context))
    return [place for place in found if places[place].sort in SETTINGS]


def _relative_presence(things: Sequence[Thing], settings: Sequence[str], pack: Pack) -> np.ndarray:
    """Each row's presence in the settings, relative to the best. 0 for a sense with no row."""
    rows = {thing.entry for thing in things if thing.entry}
    if len(rows) < 2 or not settings:
        return np.zeros(len(things))
    presence = {row: _presence(row, settings, pack) for row in rows}
    best = max(presence.values())
    return np.array([presence.get(thing.entry, best / 2) - best for thing in things])


def _presence(row_name: str, settings: Sequence[str], pack: Pack) -> float:
    """How surely a catalogued thing is found in one of some places."""
    entry = pack.catalogue.things[row_name]
    return max(
        (
            share * _share_within(place, setting, pack)
            for place, share in (*entry.kept.items(), *entry.left.items())
            for setting in settings
        ),
        default=0.0,
    )


@lru_cache(maxsize=20_000)
def _share_within(place: str, setting: str, pack: Pack, steps: int = 4) -> float:
    if setting in pack.catalogue.places_above(place):
        return 1.0
    holders = pack.catalogue.places[place].within.items() if steps else ()
    return min(sum(p * _share_within(holder, setting, pack, steps - 1) for holder, p in holders), 1)
