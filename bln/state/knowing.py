"""A pack and a profile, as the builder and the queries draw on them."""

from collections import Counter
from collections.abc import Iterator, Sequence, Set

import numpy as np

from ...knowledge import (
    IS_A,
    RELATIONS,
    Pack,
    Profile,
    Scores,
    Thing,
    kinds_above,
    without_near_duplicates,
)
from .tables import Attribute

LIKELY = 0.5
# A network keeps what is somewhat less than likely too, since observations may tip it.
WORTH_KEEPING = 0.3
_MOST_PER_RELATION = 8
# Things are scored a few at a time against their own candidates, which keeps the work linear.
_BATCH = 48
_ROWS_AT_ONCE = 128


class Knowledge:
    def __init__(self, pack: Pack, profile: Profile) -> None:
        self.pack = pack
        self.profile = profile
        self.source = profile.source(pack)

    def score_in_batches(
        self, things: Sequence[Thing], relation: str, concepts: Sequence[str]
    ) -> Iterator[tuple[slice, Scores]]:
        """A few rows at a time, since each cell's signals take far more memory than its score."""
        for start in range(0, len(things) if concepts else 0, _ROWS_AT_ONCE):
            span = slice(start, start + _ROWS_AT_ONCE)
            yield span, self.source.score(things[span], relation, concepts)

    def score(
        self, things: Sequence[Thing], relation: str, concepts: Sequence[str]
    ) -> tuple[np.ndarray, np.ndarray]:
        """The strengths and their bases, both [thing, concept]."""
        strengths = np.zeros((len(things), len(concepts)))
        bases = np.zeros(strengths.shape, dtype=np.uint8)
        for span, scores in self.score_in_batches(things, relation, concepts):
            strengths[span], bases[span] = scores.strengths, scores.bases
        return strengths, bases

    def likely_attributes(self, things: Sequence[Thing], beside: Set[Attribute]) -> set[Attribute]:
        """The few attributes that best describe each thing, together with those `beside`."""
        attributes = set(beside)
        for relation in RELATIONS if self.profile.lists_attributes else ():
            votes = Counter(
                name for best in self.likely_concepts(things, relation) for name in best
            )
            kept = sorted(concept for other, concept in beside if other == relation)
            ranked = sorted(votes.keys() - kept, key=lambda name: (-votes[name], name))
            attributes |= {Attribute(relation, name) for name in self._distinct(kept + ranked)}
        return attributes

    def likely_concepts(self, things: Sequence[Thing], relation: str) -> list[dict[str, float]]:
        """For each thing, its likeliest concepts in one relation, with their strengths."""
        found: list[dict[str, float]] = []
        for start in range(0, len(things), _BATCH):
            batch = things[start : start + _BATCH]
            own = [self.source.candidates(thing, relation) for thing in batch]
            concepts = sorted(set().union(*own))
            column_of = {concept: column for column, concept in enumerate(concepts)}
            strengths = self.score(batch, relation, concepts)[0]
            for row, names in enumerate(own):
                scored = {name: strengths[row, column_of[name]] for name in names}
                found.append(self._best(scored, relation))
        return found

    def nearest_shared_kind(self, first: Thing, second: Thing) -> str | None:
        wordnet = self.pack.wordnet
        shared = kinds_above(first, wordnet).keys() & kinds_above(second, wordnet).keys()
        nearest = max(sorted(shared), key=wordnet.depth, default=None)
        return None if nearest is None else wordnet.synonyms(nearest)[0]

    def _best(self, strengths: dict[str, float], relation: str) -> dict[str, float]:
        least = LIKELY if relation == IS_A else WORTH_KEEPING
        ranked = sorted(
            (name for name in strengths if strengths[name] >= least),
            key=lambda name: (-np.round(strengths[name], 4), name),
        )
        most = None if self.profile.lists_every_fact else _MOST_PER_RELATION
        return {name: strengths[name] for name in self._distinct(ranked)[:most]}

    def _distinct(self, concepts: list[str]) -> list[str]:
        if self.profile.lists_every_fact:
            return concepts
        return without_near_duplicates(concepts, self.pack)
