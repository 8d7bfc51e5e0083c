"""The questions that a repair puts to the network, about a problem's own objects."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from ...bln import Network, Place, Substitute, Verdict
from ...common.errors import InputError
from .kinds import Kinds
from .observations import Fact

_LIKELY = 0.5


@dataclass(frozen=True)
class Commonsense:
    """`kinds` has the words for the problem's objects, and `ids` their names in the network.

    `told` has the properties that were observed for this repair.
    """

    network: Network
    vocabulary: Kinds
    kinds: Mapping[str, str]
    ids: Mapping[str, str]
    require: Sequence[str]
    min_probability: float
    told: Mapping[str, Mapping[str, bool]] = field(default_factory=dict)

    @classmethod
    def of(
        cls,
        network: Network,
        vocabulary: Kinds,
        kinds: Mapping[str, str],
        require: Sequence[str],
        least: float,
    ) -> "Commonsense":
        """An id that the network already has keeps its meaning."""
        ids = {name.lower(): name for name in network.objects}
        own = {name.lower(): kind for name, kind in network.objects.items()}
        return cls(network, vocabulary, {**kinds, **own}, ids, require, least)

    def having_observed(self, facts: Iterable[Fact]) -> "Commonsense":
        network, ids = self.network, dict(self.ids)
        told: dict[str, dict[str, bool]] = {}
        for relation, name, value, is_true in facts:
            if name not in self.kinds:
                raise InputError(
                    f"nothing says what kind of thing '{name}' is: "
                    "name it in a network with 'situated name', and give that network with -n"
                )
            if name not in ids:
                # The object `cup` needs an id that is not the word for its kind.
                ids[name] = re.sub(r"\W", "_", name if name[-1].isdigit() else f"{name}_0")
                network = network.with_object(ids[name], self.kinds[name])
            concept = re.sub(r"[\s-]+", "_", value)
            network = network.observe(f"{'' if is_true else '!'}{relation}({ids[name]},{concept})")
            told.setdefault(name, {})[concept.lower().replace("_", " ")] = is_true
        return replace(self, network=network, ids=ids, told=told)

    def by_kind(self) -> "Commonsense":
        """A copy that treats each object as an ordinary one of its kind."""
        return replace(self, ids={})

    def purpose_in(self, words: Sequence[str], name: str, *, is_stated: bool) -> str | None:
        """The use that some words name, if the thing is for that, or the domain says that it is."""
        phrase, kind = " ".join(words), self.kinds[name]
        chances = (self._chance("UsedFor", kind, said) for said in {phrase, *words[:1]})
        return phrase if words and (is_stated or any(p >= _LIKELY for p in chances)) else None

    def chance_of(self, name: str, quality: str) -> float:
        return self._chance("HasProperty", self._word(name), quality)

    def has_property(self, name: str, quality: str) -> bool:
        return self.chance_of(name, quality) >= _LIKELY

    def states_of(self, name: str, faults: Sequence[str]) -> dict[str, bool]:
        """What was observed. An older sighting may add a fault, but does not clear one."""
        told = self.told.get(name, {})
        answers = self.network.rank("HasProperty", self._word(name), faults)
        seen = {a.name: a.probability >= _LIKELY for a in answers if a.basis == "observed"}
        return {**told, **{state: is_so for state, is_so in seen.items() if is_so or told}}

    def substitutes(
        self, missing: str, purpose: str | None, among: Iterable[str]
    ) -> dict[str, Substitute]:
        words = {name: self._word(name) for name in among if name in self.kinds}
        found = self.network.substitutes(
            self.kinds[missing],
            purpose,
            sorted(set(words.values())),
            require=self.require,
            min_probability=self.min_probability,
        )
        by_word = {substitute.name: substitute for substitute in found}
        return {name: by_word[word] for name, word in words.items() if word in by_word}

    def check(self, name: str, purpose: str) -> Verdict:
        return self.network.check(self._word(name), purpose)

    def fitness(self, name: str, purpose: str | None, state: str | None = None) -> float:
        """How well an object does a job, as a share of how well its kind does.

        With a `state`, the object is one that has nothing else wrong with it.
        """
        kind = self.kinds[name]
        word = self._word(name) if state is None else f"{state} {kind}"
        offers = self.network.substitutes(kind, purpose, [kind, word], min_probability=0)
        chances = {offer.name: offer.probability for offer in offers}
        return min(chances.get(word, 0) / chances[kind], 1) if chances.get(kind) else 1

    def locate(
        self, name: str, places: Mapping[str, str], searched: Collection[str] | None
    ) -> list[Place]:
        """Those of `places`, which maps ids to words, where the thing may be, in search order.

        With `searched`, even none, it is lost: it may be at a place that the problem lacks.
        """
        network = self.network
        for place in sorted(places.keys() - {own.lower() for own in network.places}):
            with suppress(InputError):  # A place such as `wp3` says nothing of what it holds.
                network = network.with_place(place, places[place])
        known = [own for own in network.places if own.lower() in places]
        done = [own for own in known if own.lower() in (searched or ())]
        ranked = network.locate(self._word(name), done, among=known)[:-1] if known else []
        if searched is not None and not any(place.basis == "observed" for place in ranked):
            ranked = [
                place for place in network.locate(self._word(name), done) if place.name in known
            ]
        return [p._replace(name=p.name.lower()) for p in ranked if p.name not in done]

    def _chance(self, relation: str, word: str, concept: str) -> float:
        try:
            return self.network.rank(relation, word, [concept])[0].probability
        except InputError:  # A domain's names need not be real words.
            return 0

    def _word(self, name: str) -> str:
        return self.ids.get(name) or self.kinds[name]
