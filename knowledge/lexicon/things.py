"""Things: a WordNet sense, and any modifiers that a compound adds to it."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ..pack.pack import Pack
from ..pack.spelling import PREPOSITIONS, content_words
from ..pack.wordnet import Synset, WordNet
from .words import (
    UnknownWordError,
    known_words,
    near_words,
    opened,
    pinned_sense,
    plain_name,
    verb_of_tool,
)

PHYSICAL_CATEGORIES = frozenset(
    f"noun.{name}" for name in ("artifact", "food", "substance", "animal", "plant", "object")
)
_IDIOMS = frozenset(
    f"noun.{name}" for name in ("state", "cognition", "feeling", "attribute", "event")
)
_SURE_LIKENESS = 0.55


@dataclass(frozen=True, order=True)
class Thing:
    """A kind of object. Synonyms are equal: `name` is only what to call it.

    `sense` is the synset's name, which means the same in every pack; its number may not.
    """

    synset: Synset
    modifiers: tuple[str, ...]
    name: str = field(compare=False)
    sense: str = field(compare=False)


class Reading(NamedTuple):
    """A name taken apart, before the sense of its head noun is chosen."""

    name: str
    head: str
    modifiers: tuple[str, ...]
    senses: tuple[Synset, ...]

    def as_thing(self, synset: Synset, pack: Pack) -> Thing:
        return Thing(synset, self.modifiers, self.name, pack.wordnet.name(synset))


def read_name(name: str, pack: Pack) -> Reading:
    """Find a name's head noun: all of `frying pans`, and the `boots` of `knee high boots`."""
    phrase = plain_name(name)
    wordnet = pack.wordnet
    if (pinned := pinned_sense(name, pack)) is not None:
        word = plain_name(name.strip()[: name.strip().lower().rindex(".n.")])
        return Reading(word, word, (), (pinned,))

    words = known_words(phrase, pack).split()
    # The head of "box of matches" ends before the preposition.
    end = next((at for at, word in enumerate(words) if at and word in PREPOSITIONS), len(words))
    spans = [(0, len(words))] + [(start, end) for start in range(end)]
    # Failing that, the preposition was part of a modifier: "burnt out bulb".
    spans += [(start, len(words)) for start in range(end + 1, len(words))]
    readings = [
        reading
        for start, stop in spans
        if (reading := _reading(words[:start], words[start:stop], words[stop:], wordnet))
    ]
    if readings:
        # "Hot water" is trouble to WordNet, and water to a robot.
        literal = (r for r in readings if not all(wordnet.category(s) in _IDIOMS for s in r.senses))
        return next(literal, readings[0])
    return _by_likeness(" ".join(words), pack)


def is_physical(synset: Synset, wordnet: WordNet) -> bool:
    return wordnet.category(synset) in PHYSICAL_CATEGORIES and not wordnet.is_proper(synset)


def _reading(
    before: list[str], head: list[str], after: list[str], wordnet: WordNet
) -> Reading | None:
    phrase = " ".join(head)
    # WordNet lists some compounds in the plural only: "Epsom salts".
    lemmas = [phrase, *list(wordnet.bases(phrase))[:1], *([f"{phrase}s"] if head[1:] else [])]
    lemmas = [lemma for lemma in lemmas if wordnet.senses(lemma)]
    # "Glasses" names a thing of its own, but "shoes" is listed only for "in my shoes".
    physical = (n for n in lemmas if any(is_physical(s, wordnet) for s in wordnet.senses(n)))
    lemma = next(physical, lemmas[0] if lemmas else None)
    if lemma is None:
        return None
    modifiers = tuple(content_words(" ".join(before + after)))
    name = " ".join([*before, lemma, *after])
    return Reading(name, lemma, modifiers, tuple(wordnet.senses(lemma)))


def _by_likeness(phrase: str, pack: Pack) -> Reading:
    """A known word that WordNet lacks, such as a brand, as a kind of the thing most like it."""
    *first, last = phrase.split()
    likeness = pack.expectations.thing_vectors @ pack.vectors.of([phrase])[0]
    is_new_word = last in pack.vectors and not pack.wordnet.senses(last, "")
    is_like_one = is_new_word and likeness.max() >= _SURE_LIKENESS
    if (verb := verb_of_tool(last, pack)) and not (is_like_one and phrase in pack.vectors):
        return Reading(phrase, "device", (*first, verb), tuple(pack.wordnet.senses("device")[:1]))
    if (halves := opened(last, pack)) is not None and not pack.wordnet.senses(last, ""):
        return read_name(" ".join([*first, halves]), pack)
    if not is_like_one:
        raise UnknownWordError(f"'{phrase}' is not the name of a thing", near_words(last, pack))
    synset = pack.expectations.things[int(likeness.argmax())]
    return Reading(phrase, pack.wordnet.synonyms(synset)[0], tuple(phrase.split()), (synset,))
