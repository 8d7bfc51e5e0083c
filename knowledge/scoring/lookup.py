"""The paper's fragment source: look single-word facts up, and inherit them."""

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from ..lexicon.chains import named_hypernyms
from ..lexicon.classes import kinds_above
from ..lexicon.concepts import AT_LOCATION, IS_A, concept_named, is_clean_word
from ..lexicon.things import Thing
from ..pack.facts import Fact
from ..pack.pack import Pack
from .scores import MOST_FACTS, Basis, Scores, Support
from .statements import best_fitting_facts

# The paper mixes weight and relatedness linearly and gives no coefficients. With these, a fact
# from one contributor is just likely, and an ESA cosine of 0.2, which is high, earns all its share.
_WEIGHT_SHARE, _ESA_SHARE = 0.8, 0.2
_DOUBT_PER_CONTRIBUTOR = 0.3
_HIGH_COSINE = 0.2
# Two hops over facts from single contributors are never likely, and there are thousands.
_FIRM = 2.0


class Path(NamedTuple):
    """A fact about the thing or a kind `distance` above it, and for a place, maybe one more."""

    facts: tuple[Fact, ...]
    distance: int


class Lookup:
    def __init__(self, pack: Pack) -> None:
        self._pack = pack

    def candidates(self, thing: Thing, relation: str) -> list[str]:
        return sorted(_paths(thing, relation, self._pack))

    def score(self, things: Sequence[Thing], relation: str, concepts: Sequence[str]) -> Scores:
        strengths = np.zeros((len(things), len(concepts)))
        bases = np.zeros(strengths.shape, dtype=np.uint8)
        column_of = {concept: column for column, concept in enumerate(concepts)}
        found = [_paths(thing, relation, self._pack) for thing in things]
        for row, paths in enumerate(found):
            for concept in paths.keys() & column_of.keys():
                cell, nearest = (row, column_of[concept]), paths[concept][0]
                strengths[cell] = self._strength(paths[concept])
                stated = nearest.distance == 0 and len(nearest.facts) == 1
                bases[cell] = Basis.STATED if stated else Basis.INHERITED

        def support(row: int, column: int) -> Support:
            paths = found[row].get(concepts[column], [])
            return Support(
                tuple(", and ".join(map(str, path.facts)) for path in paths[:MOST_FACTS])
            )

        scores = Scores(strengths, bases, support)
        return with_taxonomy(scores, things, concepts, self._pack) if relation == IS_A else scores

    def _strength(self, paths: list[Path]) -> float:
        """The strongest path that comes before any denial."""
        asserted = takewhile(lambda path: path.facts[0].weight > 0, paths)
        strengths = (math.prod(_likelihood(f, self._pack) for f in path.facts) for path in asserted)
        return max(strengths, default=0.0)


def with_taxonomy(
    scores: Scores, things: Sequence[Thing], concepts: Sequence[str], pack: Pack
) -> Scores:
    """`IsA` scores, made certain wherever a concept names one of a thing's hypernyms."""
    column_of = {concept: column for column, concept in enumerate(concepts)}
    for row, thing in enumerate(things):
        named = named_hypernyms(thing, pack)
        for name in named.keys() & column_of.keys():
            is_near = pack.wordnet.ancestors(thing.synset)[named[name]] <= 1
            scores.strengths[row, column_of[name]] = 1.0
            scores.bases[row, column_of[name]] = Basis.STATED if is_near else Basis.INHERITED

    def support(row: int, column: int) -> Support:
        above = named_hypernyms(things[row], pack).get(concepts[column])
        if above is None:
            return scores.support(row, column)
        return Support((f"WordNet has {things[row].sense} under {pack.wordnet.name(above)}",))

    return scores._replace(support=support)


@lru_cache(maxsize=5_000)
def _paths(thing: Thing, relation: str, pack: Pack) -> dict[str, list[Path]]:
    """By concept, the nearest first."""
    paths = [
        Path((fact,), distance)
        for synset, distance in kinds_above(thing, pack.wordnet).items()
        for fact in _usable(best_fitting_facts(synset, relation, pack), pack)
    ]
    if relation == AT_LOCATION:
        paths += [
            Path((first, second), distance)
            for (first,), distance in paths
            if first.weight >= _FIRM
            for second in _firm_holders(first.end, pack)
        ]
    by_concept: dict[str, list[Path]] = {}
    for path in paths:
        by_concept.setdefault(
            concept_named(relation, path.facts[-1].end, pack, "paper"), []
        ).append(path)
    return by_concept


@lru_cache(maxsize=20_000)
def _firm_holders(place: str, pack: Pack) -> list[Fact]:
    return _usable((f for f in pack.facts.about(place, [AT_LOCATION]) if f.weight >= _FIRM), pack)


def _usable(facts: Iterable[Fact], pack: Pack) -> list[Fact]:
    return [fact for fact in facts if is_clean_word(fact.end, pack)]


@lru_cache(maxsize=100_000)
def _likelihood(fact: Fact, pack: Pack) -> float:
    relatedness = min(pack.relatedness(fact.start, fact.end) / _HIGH_COSINE, 1.0)
    return _WEIGHT_SHARE * (1 - _DOUBT_PER_CONTRIBUTOR**fact.weight) + _ESA_SHARE * relatedness
