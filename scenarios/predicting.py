"""A profile's answers to labelled questions, each through a network as a user would build it."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ..bln import Network, build, network_for_substitution
from ..common.errors import InputError
from ..knowledge import (
    Basis,
    Pack,
    Profile,
    UnknownWordError,
    concept_named,
    disambiguate,
    plain_name,
    read_name,
)
from ..knowledge.actions.model import AffordanceModel
from ..knowledge.actions.pairs import resolve
from .labels import AFFORDS, Case, Cell, GoldFacts, Scenario


class Predictions(NamedTuple):
    """Parallel to `cells`. A cell with an unknown word has probability 0, and is not dropped."""

    cells: Sequence[Cell]
    probabilities: np.ndarray
    bases: list[str]
    senses: dict[str, str]

    @property
    def labels(self) -> np.ndarray:
        return np.array([cell.label for cell in self.cells], dtype=bool)

    def where(self, wanted: Callable[[Cell], bool]) -> "Predictions":
        rows = [at for at, cell in enumerate(self.cells) if wanted(cell)]
        cells, bases = [self.cells[at] for at in rows], [self.bases[at] for at in rows]
        return Predictions(cells, self.probabilities[rows], bases, self.senses)

    @staticmethod
    def joined(parts: Sequence["Predictions"]) -> "Predictions":
        return Predictions(
            [cell for part in parts for cell in part.cells],
            np.concatenate([part.probabilities for part in parts]),
            [basis for part in parts for basis in part.bases],
            {word: sense for part in parts for word, sense in part.senses.items()},
        )


class Predictor:
    """`unknown_words` collects the reason for each word that the pack could not read."""

    def __init__(self, pack: Pack, profile: Profile) -> None:
        self.pack = pack
        self.profile = profile
        self.unknown_words: dict[str, str] = {}

    def network(self, words: Iterable[str], environment: str | None) -> Network | None:
        seeds = self.readable(words)
        return build(seeds, environment, pack=self.pack, profile=self.profile) if seeds else None

    def predict(self, labels: Scenario | GoldFacts) -> tuple[Predictions, Network | None]:
        """One network serves a whole set: its objects are the seeds."""
        if isinstance(labels, Scenario):
            network = self.network(labels.senses, labels.environment)
        else:
            network = self.network([c.object for c in labels.cells if c.relation != AFFORDS], None)
        facts = self._facts([cell for cell in labels.cells if cell.relation != AFFORDS], network)
        pairs = self._affordances([cell for cell in labels.cells if cell.relation == AFFORDS])
        return Predictions.joined([facts, pairs]), network

    def _affordances(self, cells: Sequence[Cell]) -> Predictions:
        found = {}
        if cells:
            pairs = resolve([(cell.object, cell.concept) for cell in cells], self.pack)
            self.unknown_words |= {str(why): str(why) for why in pairs.refused.values()}
            model = AffordanceModel.open(method=self.profile.affordance_method)
            found = {answer[:2]: answer.probability for answer in model.answers(pairs, self.pack)}
        probabilities = np.array([found.get(cell[1:3], 0.0) for cell in cells])
        bases = [Basis.SIMILARITY if cell[1:3] in found else Basis.NOTHING for cell in cells]
        return Predictions(cells, probabilities, list(map(str, bases)), {})

    def _facts(self, cells: Sequence[Cell], network: Network | None) -> Predictions:
        senses = network.senses if network else {}
        known = {
            (relation, concept)
            for relation, concept in {(cell.relation, cell.concept) for cell in cells}
            if self._reads(concept, concept_named, relation, concept, self.pack)
        }
        asked: dict[tuple[str, str], list[str]] = {}
        for relation, word, concept, *_ in cells:
            if word in senses and (relation, concept) in known:
                asked.setdefault((relation, word), []).append(concept)
        answers = {
            (relation, word, answer.name): (answer.probability, answer.basis)
            for (relation, word), concepts in asked.items()
            for answer in (network.rank(relation, word, concepts) if network else ())
        }
        found = [answers.get(cell[:3], (0.0, str(Basis.NOTHING))) for cell in cells]
        return Predictions(cells, np.array([p for p, _ in found]), [b for _, b in found], senses)

    def senses(self, words: Iterable[str]) -> dict[str, str]:
        return disambiguate(self.readable(words), pack=self.pack, profile=self.profile)

    def substitutes(self, case: Case) -> list[str]:
        """What is offered, the best first."""
        missing, purpose, among = case.missing, case.purpose, self.readable(case.available)
        try:
            network = network_for_substitution(
                missing, purpose, among, pack=self.pack, profile=self.profile
            )
            return [found.name for found in network.substitutes(missing, purpose, among)]
        except InputError as error:
            self.unknown_words[missing] = str(error)
            return []

    def nearest_by_vector(self, case: Case) -> list[str]:
        """The baseline: whatever is most like the missing thing, suitable or not."""
        vectors = self.pack.vectors.of([plain_name(n) for n in (case.missing, *case.available)])
        return [case.available[int((vectors[1:] @ vectors[0]).argmax())]]

    def readable(self, words: Iterable[str]) -> list[str]:
        return [w for w in dict.fromkeys(words) if self._reads(w, read_name, w, self.pack)]

    def _reads(self, word: str, read: Callable[..., object], *arguments: object) -> bool:
        try:
            read(*arguments)
        except UnknownWordError as error:
            self.unknown_words[word] = str(error)
            return False
        return True
