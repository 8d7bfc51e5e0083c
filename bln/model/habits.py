"""Where a household puts things, inferred from its examples.

A thing goes with the example that it is most like, and all the more if a rule that the examples
of that place follow covers it too. If it is like none of them, the knowledge decides.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...knowledge import HAS_PROPERTY, Described, Need, Pack, Thing, squeezed
from ...knowledge.pack.spelling import words_of
from .experience import OwnObject, Preference
from .facts import Attribute
from .resemblance import ASPECTS, Features, features_of


class Weights(NamedTuple):
    """Log odds: for each aspect and vector of `Features`, for a rule, and for following none."""

    likeness: Sequence[float]
    rule: float
    no_example: float


# tools/fit_habits.py fits these.
WEIGHTS = Weights((2.4, 2.0, 0.9, 1.8, 0.0, 1.7, 2.3, 1.6, 1.4, 0.0), 2.0, 3.5)

_IF_EXACT = 0.99
# A dirty shirt says little of where a clean one goes.
_IN_ANOTHER_STATE = -10.0
_BLUR = 1.0


class Advice(NamedTuple):
    """For each of the habits' places: its chance, the most alike example, and the best rule."""

    chances: np.ndarray
    nearest: Sequence[int]
    rules: Sequence[str | None]
    is_exact: bool = False


class Comparison(NamedTuple):
    """One thing beside the examples. `likeness` is [aspect, example], and the rest are by place."""

    likeness: np.ndarray
    is_in_same_state: np.ndarray
    rule_strengths: np.ndarray
    rules: Sequence[str | None]


class Habits:
    """`places` has the latest preference for each place, which is told apart by its spelling."""

    def __init__(self, examples: Sequence[Preference], pack: Pack) -> None:
        self.examples = examples
        self._pack = pack
        keys = [spelling_of(example.place_name) for example in examples]
        by_key = dict(zip(keys, examples, strict=True))
        self.places = list(by_key.values())
        self.is_at = np.array([[key == other for other in keys] for key in by_key])
        self.features = [features_of(words_called(e.name), e.described, pack) for e in examples]
        self._vectors = np.array([own.vectors for own in self.features])
        self._terms = [
            _Columns([own.terms[at] for own in self.features]) for at in range(len(ASPECTS))
        ]
        self._labels = _Columns([dict.fromkeys(own.labels, 1.0) for own in self.features])
        traits = {example.described.traits for example in examples if example.described}
        self.trait_sets = sorted({*traits, ()}, key=lambda own: (-len(own), str(own)))
        self._exact: dict[object, int] = {}
        for at, example in enumerate(examples):
            self._exact[spelling_of(example.name)] = at
            # An example with a number in its name is about one object.
            if example.described and not any(map(str.isdigit, example.name)):
                self._exact[example.described] = at

    @staticmethod
    @lru_cache(maxsize=4)
    def of(examples: tuple[Preference, ...], pack: Pack) -> "Habits":
        return Habits(examples, pack)

    def advice(self, name: str, words: tuple[str, ...], described: Described | None) -> Advice:
        """For the thing that has this name or id, and is called by these words."""
        if (exact := self._exact.get(spelling_of(name), self._exact.get(described))) is not None:
            count = len(self.places)
            return Advice(_IF_EXACT * self.is_at[:, exact], [exact] * count, [None] * count, True)
        comparison = self.compare(features_of(words, described, self._pack))
        chances, nearest = self.weigh(comparison, WEIGHTS)
        return Advice(_IF_EXACT * chances, nearest, comparison.rules)

    def advice_on(self, own: OwnObject) -> Advice:
        """A named object has the traits of its name, and the states that it was last seen in."""
        thing, traits, ignored = own.described
        traits += tuple(
            Need(subject.concept, True)
            for subject, value in own.facts
            if value and isinstance(subject, Attribute) and subject.relation == HAS_PROPERTY
        )
        words = words_called(" ".join([*ignored, *map(str, traits), thing.name]))
        return self.advice(own.id, words, Described(thing, traits, ignored))

    def compare(self, thing: Features) -> Comparison:
        by_terms = [
            own.products(terms) for own, terms in zip(self._terms, thing.terms, strict=True)
        ]
        by_vectors = np.einsum("evd,vd->ve", self._vectors, thing.vectors)
        is_same = np.array([own.states == thing.states for own in self.features])
        labels = [label for label in thing.labels if label in self._labels.number]
        counts = np.einsum("pe,le->pl", self.is_at & is_same, self._labels.of(labels))
        # A rule is as good as it is rare, often followed, and followed at this place alone.
        purity = counts / np.maximum(counts.sum(axis=0), 1)
        rarity = np.array([thing.labels[label] for label in labels])
        strengths = np.sqrt(rarity) * purity**2 * counts / (counts + _BLUR)
        strengths = np.hstack([np.zeros((len(counts), 1)), strengths])
        rules = [[None, *labels][at] for at in strengths.argmax(axis=1).tolist()]
        return Comparison(np.vstack([*by_terms, by_vectors]), is_same, strengths.max(axis=1), rules)

    def weigh(self, comparison: Comparison, weights: Weights) -> tuple[np.ndarray, list[int]]:
        """The chance of each place, and its example that is most like the thing."""
        likeness = np.einsum("a,ae->e", weights.likeness, comparison.likeness)
        likeness += _IN_ANOTHER_STATE * ~comparison.is_in_same_state
        by_place = np.where(self.is_at, likeness, -np.inf)
        odds = np.exp(by_place.max(axis=1) + weights.rule * comparison.rule_strengths)
        chances = odds / (odds.sum() + np.exp(weights.no_example))
        return chances, by_place.argmax(axis=1).tolist()

    @lru_cache(maxsize=32)  # noqa: B019  As many as `of` keeps alive anyway.
    def chances_by_kind(self, kinds: tuple[Thing, ...], traits: tuple[Need, ...]) -> np.ndarray:
        """[kind, place], for things that have these traits."""
        names = [" ".join([*map(str, traits), kind.name]) for kind in kinds]
        return np.array(
            [
                self.advice(name, words_called(name), Described(kind, traits)).chances
                for name, kind in zip(names, kinds, strict=True)
            ]
        ).reshape(len(kinds), -1)


class ByHabit(NamedTuple):
    """The subject of a `BY_KIND` variable, for things that have some `traits`.

    It is the chance that the habits decide or, given that they do, that they choose one of some
    places: `shares` has how far each of the habits' places counts.
    """

    habits: Habits
    traits: tuple[Need, ...]
    shares: tuple[float, ...] | None = None

    def __call__(self, kinds: Sequence[Thing]) -> np.ndarray:
        return self.of(self.habits.chances_by_kind(tuple(kinds), self.traits))

    def of(self, chances: np.ndarray) -> np.ndarray:
        total = chances.sum(axis=-1)
        return total if self.shares is None else (chances * self.shares).sum(axis=-1) / total


class _Columns:
    """Sparse vectors, one for each example, stored by term."""

    def __init__(self, vectors: Sequence[Mapping[str, float]]) -> None:
        terms = dict.fromkeys(term for vector in vectors for term in vector)
        self.number = {term: at for at, term in enumerate(terms)}
        self._values = np.zeros((len(terms), len(vectors)), dtype=np.float32)
        for at, vector in enumerate(vectors):
            self._values[[self.number[term] for term in vector], at] = list(vector.values())

    def of(self, terms: Sequence[str]) -> np.ndarray:
        return self._values[[self.number[term] for term in terms]]

    def products(self, vector: Mapping[str, float]) -> np.ndarray:
        shared = [term for term in vector if term in self.number]
        return np.einsum("t,te->e", np.array([vector[term] for term in shared]), self.of(shared))


def spelling_of(name: str) -> str:
    return squeezed(name.casefold())


def words_called(name: str) -> tuple[str, ...]:
    return tuple(word for word in words_of(name) if not word.isdigit())
