"""A profile's answers to labelled questions, each through a network as a user would build it."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from ..bln import Network, build
from ..common.errors import InputError
from ..knowledge import Basis, Pack, Profile, concept_named, disambiguate, read_thing
from ..knowledge.actions.model import AffordanceModel
from ..knowledge.actions.pairs import resolve
from ..knowledge.pack.spelling import plain
from .labels import AFFORDS, Cell, GoldFacts, Scenario

_UNANSWERED = 0.0, str(Basis.NOTHING)

Answers = dict[tuple[str, ...], tuple[float, str]]
"""A probability and its basis, by relation, object and concept."""


class Predictions(NamedTuple):
    """Parallel to `cells`. A cell with an unknown word has probability 0, and is not dropped.

    `cosines` are those of the object's and the concept's term vectors, for a baseline.
    """

    cells: Sequence[Cell]
    probabilities: np.ndarray
    bases: np.ndarray
    catalogued: np.ndarray
    cosines: np.ndarray
    senses: dict[str, str]

    @property
    def labels(self) -> np.ndarray:
        return np.array([cell.label for cell in self.cells], dtype=bool)

    @property
    def base_rates(self) -> np.ndarray:
        """A baseline that ignores the object: the share of true cells that each concept has."""
        concepts = np.unique([cell.concept for cell in self.cells], return_inverse=True)[1]
        return (np.bincount(concepts, self.labels) / np.bincount(concepts))[concepts]

    def only(self, chosen: np.ndarray) -> "Predictions":
        cells = [self.cells[at] for at in np.flatnonzero(chosen).tolist()]
        columns = self.probabilities, self.bases, self.catalogued, self.cosines
        probabilities, bases, catalogued, cosines = (column[chosen] for column in columns)
        return Predictions(cells, probabilities, bases, catalogued, cosines, self.senses)

    @staticmethod
    def joined(parts: Sequence["Predictions"]) -> "Predictions":
        columns = zip(*(part[1:5] for part in parts), strict=True)
        probabilities, bases, catalogued, cosines = map(np.concatenate, columns)
        cells = [cell for part in parts for cell in part.cells]
        return Predictions(cells, probabilities, bases, catalogued, cosines, {})


class Predictor:
    """`unknown_words` collects the reason for each word or question that was refused."""

    def __init__(self, pack: Pack, profile: Profile) -> None:
        self.pack = pack
        self.profile = profile
        self.unknown_words: dict[str, str] = {}

    @contextmanager
    def noting_refusal(self, word: str) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.unknown_words[word] = str(error)

    def readable(self, words: Iterable[str]) -> list[str]:
        found = []
        for word in dict.fromkeys(words):
            with self.noting_refusal(word):
                read_thing(word, self.pack, self.profile)
                found.append(word)
        return found

    def network(self, words: Iterable[str], environment: str | None = None) -> Network | None:
        seeds = self.readable(words)
        return build(seeds, environment, pack=self.pack, profile=self.profile) if seeds else None

    def catalogued(self, words: Iterable[str]) -> np.ndarray:
        """Whether each word, on its own, names a row of the catalogue, whatever the profile."""
        words, found = list(words), set()
        for word in set(words):
            with self.noting_refusal(word):
                found |= {word} if read_thing(word, self.pack).thing.is_catalogued else set()
        return np.array([word in found for word in words], dtype=bool)

    def vectors(self, phrases: Iterable[str]) -> np.ndarray:
        return self.pack.vectors.of([plain(phrase) for phrase in phrases])

    def predict(self, labels: Scenario | GoldFacts) -> tuple[Predictions, Network | None]:
        """One network serves a whole set: its objects are the seeds."""
        cells = labels.cells
        facts = [cell for cell in cells if cell.relation != AFFORDS]
        if isinstance(labels, Scenario):
            network = self.network(labels.senses, labels.environment)
        else:
            network = self.network(cell.object for cell in facts)
        answers = self._affordances([cell for cell in cells if cell.relation == AFFORDS])
        answers |= self._facts(facts, network) if network else {}
        found = [answers.get(cell[:3], _UNANSWERED) for cell in cells]
        probabilities, bases = map(np.array, zip(*found, strict=True))
        objects = [cell.object for cell in cells]
        cosines = (self.vectors(objects) * self.vectors(c.concept for c in cells)).sum(axis=1)
        senses = dict(network.senses) if network else {}
        columns = probabilities, bases, self.catalogued(objects), cosines
        return Predictions(cells, *columns, senses), network

    def senses(self, words: Sequence[str]) -> dict[str, str]:
        return disambiguate(self.readable(words), pack=self.pack, profile=self.profile)

    def first_senses(self, words: Sequence[str]) -> dict[str, str]:
        """The baseline: WordNet's commonest sense of each word."""
        wordnet = self.pack.wordnet
        senses = {word: wordnet.senses(wordnet.lemma(plain(word)) or "") for word in words}
        return {word: wordnet.name(own[0]) for word, own in senses.items() if own}

    def _affordances(self, cells: Sequence[Cell]) -> Answers:
        if not cells:
            return {}
        pairs = resolve([(cell.object, cell.concept) for cell in cells], self.pack)
        self.unknown_words |= {str(why): str(why) for why in pairs.refused.values()}
        model = AffordanceModel.open(method=self.profile.affordance_method)
        return {
            (AFFORDS, answer.object, answer.action): (answer.probability, str(Basis.SIMILARITY))
            for answer in model.answers(pairs, self.pack)
        }

    def _facts(self, cells: Sequence[Cell], network: Network) -> Answers:
        known = set()
        for relation, concept in {(cell.relation, cell.concept) for cell in cells}:
            with self.noting_refusal(concept):
                concept_named(relation, concept, self.pack, self.profile)
                known.add((relation, concept))
        seeds = set(network.senses)
        asked: dict[tuple[str, str], list[str]] = {}
        for relation, word, concept, *_ in cells:
            if word in seeds and (relation, concept) in known:
                asked.setdefault((relation, word), []).append(concept)
        return {
            (relation, word, answer.name): (answer.probability, str(answer.basis))
            for (relation, word), concepts in asked.items()
            for answer in network.rank(relation, word, concepts)
        }
