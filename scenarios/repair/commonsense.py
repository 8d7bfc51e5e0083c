"""The questions that a repair puts to the network, about a problem's own objects."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress

from ...bln import Network, Place, Substitute
from ...common.errors import InputError
from ...knowledge import HAS_PROPERTY, USED_FOR

_LIKELY = 0.5


class Commonsense:
    """`kinds` maps objects to words. An id that the network already has keeps its meaning."""

    def __init__(
        self,
        network: Network,
        kinds: Mapping[str, str],
        require: str | Iterable[str],
        min_probability: float,
    ) -> None:
        self._network, self._min_probability = network, min_probability
        self._require = [require] if isinstance(require, str) else list(require)
        own = {name.lower(): name for name in network.summary()["objects"]}
        self.kinds = {**own, **kinds}
        self._words = {**kinds, **{name: name for name in own}}

    def purpose_in(self, words: Sequence[str], name: str, *, is_stated: bool) -> str | None:
        """The use that some words name, if the thing is for that, or the domain says that it is."""
        phrases = dict.fromkeys([" ".join(words), *words[:1]] if words else [])
        chances = {phrase: self._chance(USED_FOR, name, phrase) for phrase in phrases}
        understood = {phrase: chance for phrase, chance in chances.items() if chance is not None}
        # The whole phrase counts if it can be read: to carry water asks more than to carry.
        is_use = is_stated or max(understood.values(), default=0) >= _LIKELY
        return next(iter(understood), None) if is_use else None

    def has_property(self, name: str, phrase: str) -> bool:
        return (self._chance(HAS_PROPERTY, name, phrase) or 0) >= _LIKELY

    def chance_of_state(self, name: str, state: str) -> float:
        return self._chance(HAS_PROPERTY, name, state) or 0

    def substitutes(
        self, missing: str, purpose: str | None, among: Iterable[str]
    ) -> dict[str, Substitute]:
        words = {name: self._words[name] for name in among if name in self._words}
        found = self._network.substitutes(
            self._words[missing],
            purpose,
            sorted(set(words.values())),
            require=self._require,
            min_probability=self._min_probability,
        )
        by_word = {substitute.name: substitute for substitute in found}
        return {name: by_word[word] for name, word in words.items() if word in by_word}

    def locate(
        self, name: str, places: Mapping[str, str], searched: Collection[str]
    ) -> list[Place]:
        """Those of `places`, which maps ids to words, where the thing may be, in search order."""
        network = self._network
        for place, kind in places.items():
            if place not in _places_of(network):
                with suppress(InputError):  # A place such as `wp3` says nothing of what it holds.
                    network = network.with_place(place, kind)
        known = _places_of(network) & places.keys()
        ranked = network.locate(self._words[name], sorted(known.intersection(searched)))[:-1]
        return [p._replace(name=p.name.lower()) for p in ranked if p.name.lower() in known]

    def _chance(self, relation: str, name: str, phrase: str) -> float | None:
        try:
            return self._network.rank(relation, self._words[name], [phrase])[0].probability
        except InputError:  # Domains are free to use words that are none.
            return None


def _places_of(network: Network) -> set[str]:
    return {name.lower() for name in network.summary()["places"]}
