"""Where a household puts things, inferred from its examples.

A thing goes with the example that it is most like, and all the more if a rule that the examples
of that place follow covers it too. If it is like none of them, the knowledge decides.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...knowledge import Described, Need, Pack, Thing, squeezed, uninflected_words
from ...knowledge.pack.spelling import words_of
from .experience import OwnObject, Preference
from .facts import traits_in
from .resemblance import Features, described_by_ending, features_of

# Log odds. Weights fitted for each aspect of likeness did no better than this one for all.
_PER_ASPECT, _OF_NO_EXAMPLE = 2.0, 6.5
_IF_EXACT = 0.99
_IF_IT_MAY_NOT_JOIN = -5.0
# A weaker rule counts, but is not worth naming.
_FIRM_RULE = 0.35
_EXAMPLES_QUOTED = 3
# Among more kinds than this, traits count only for the examples' own kinds.
_MANY_KINDS = 200


class Advice(NamedTuple):
    """For each of the habits' places: its chance, the most alike example, and the best rule."""

    chances: np.ndarray
    nearest: Sequence[int]
    rules: Sequence[str | None]
    is_exact: bool = False


class Habits:
    """`places` has the latest preference for each place, which is told apart by its spelling."""

    def __init__(self, examples: Sequence[Preference], pack: Pack) -> None:
        self.examples = examples = [
            e if e.described else e._replace(described=described_by_ending(e.name, pack))
            for e in examples
        ]
        self._pack = pack
        keys = [spelling_of(example.place_name) for example in examples]
        by_key = dict(zip(keys, examples, strict=True))
        self.places = list(by_key.values())
        self.is_at = np.array([[key == other for other in keys] for key in by_key])
        self.features = [features_of(words_called(e.name), e.described, pack) for e in examples]
        self._vectors = np.array([own.vector for own in self.features])
        self._terms = _Columns([own.terms for own in self.features])
        self._labels = _Columns([dict.fromkeys(own.labels, 1.0) for own in self.features])
        traits = {example.described.traits for example in examples if example.described}
        self.trait_sets = sorted({*traits, ()}, key=lambda own: (-len(own), str(own)))
        self._exact: dict[object, int] = {}
        for at, example in enumerate(examples):
            self._exact[self._wording(example.name, example.described)] = at
            # An example with a number in its name is about one object.
            if example.described and not any(map(str.isdigit, example.name)):
                self._exact[example.described] = at

    @staticmethod
    @lru_cache(maxsize=4)
    def of(examples: tuple[Preference, ...], pack: Pack) -> "Habits":
        return Habits(examples, pack)

    def advice(self, name: str, words: tuple[str, ...], described: Described | None) -> Advice:
        """For the thing that has this name or id, and is called by these words."""
        exact = self._exact.get(self._wording(name, described), self._exact.get(described))
        if exact is not None:
            count = len(self.places)
            return Advice(_IF_EXACT * self.is_at[:, exact], [exact] * count, [None] * count, True)
        return self._inferred(features_of(words, described, self._pack))

    def advice_on(self, own: OwnObject) -> Advice:
        """A named object has the traits of its name, and the states that it was last seen in."""
        thing, traits, ignored = own.described
        traits += traits_in(own.facts)
        words = words_called(" ".join([*ignored, *map(str, traits), thing.name]))
        return self.advice(own.id, words, Described(thing, traits, ignored))

    def reasons(self, advice: Advice, at: int) -> tuple[str, ...]:
        """Why a thing goes to one of the `places`."""
        nearest, rule = self.examples[advice.nearest[at]], advice.rules[at]
        if advice.is_exact:
            return (f"told: {nearest.name} goes to {nearest.place_name}",)
        if rule is None:
            return (f"it is like {nearest.name}",)
        examples = zip(self.examples, self.features, self.is_at[at].tolist(), strict=True)
        names = [example.name for example, own, is_at in examples if is_at and rule in own.labels]
        quoted = ", ".join(names[-_EXAMPLES_QUOTED:])
        return (f"rule: what is {rule} goes to {nearest.place_name} ({quoted})",)

    def _wording(self, name: str, described: Described | None) -> tuple[str, Thing | None]:
        """A name's key. Plurals share it, but synonyms do not, since their places may differ."""
        words = uninflected_words(" ".join(words_of(name)), self._pack)
        return "".join(words), described and described.thing

    def _inferred(self, thing: Features) -> Advice:
        may_join = np.array([*map(thing.may_join, self.features)])
        likeness = self._terms.products(thing.terms) + _IF_IT_MAY_NOT_JOIN * ~may_join
        likeness += np.einsum("ed,d->e", self._vectors, thing.vector)
        by_place = np.where(self.is_at, likeness, -np.inf)
        rules, strengths = self._best_rules(thing, self.is_at & may_join)
        odds = np.exp(_PER_ASPECT * (by_place.max(axis=1) + strengths) - _OF_NO_EXAMPLE)
        return Advice(_IF_EXACT * odds / (1 + odds.sum()), by_place.argmax(axis=1).tolist(), rules)

    def _best_rules(
        self, thing: Features, is_at: np.ndarray
    ) -> tuple[list[str | None], np.ndarray]:
        """A rule is stronger if its label is rare, and shared by examples at only this place."""
        labels = [label for label in thing.labels if label in self._labels.number]
        counts = np.einsum("pe,le->pl", is_at, self._labels.of(labels))
        purity = counts / np.maximum(counts.sum(axis=0), 1)
        rarity = np.array([thing.labels[label] for label in labels])
        strengths = np.sqrt(rarity) * purity**2 * counts / (counts + 1)
        firmest = np.hstack([np.full((len(counts), 1), _FIRM_RULE), strengths]).argmax(axis=1)
        return [[None, *labels][at] for at in firmest.tolist()], strengths.max(axis=1, initial=0)

    @lru_cache(maxsize=32)  # noqa: B019  Every place of a query needs the same.
    def chances_by_kind(self, kinds: tuple[Thing, ...], traits: tuple[Need, ...]) -> np.ndarray:
        """[kind, place], for things that have these traits."""
        if not traits or len(kinds) <= _MANY_KINDS:
            return np.array([self.advice_for(kind, traits).chances for kind in kinds], ndmin=2)
        chances = self.chances_by_kind(kinds, ()).copy()
        told = {example.described.thing for example in self.examples if example.described}
        for at in (at for at, kind in enumerate(kinds) if kind in told):
            chances[at] = self.advice_for(kinds[at], traits).chances
        return chances

    def advice_for(self, kind: Thing, traits: tuple[Need, ...]) -> Advice:
        name = " ".join([*map(str, traits), kind.name])
        return self.advice(name, words_called(name), Described(kind, traits))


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
