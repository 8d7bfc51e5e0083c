"""The paper's reading of names: WordNet's head nouns."""

from collections.abc import Sequence
from functools import lru_cache

from ..pack.pack import Pack
from ..pack.spelling import PREPOSITIONS, content_words
from ..pack.wordnet import Synset, WordNet
from .categories import is_physical
from .heads import is_idiom
from .things import Described, Reading, Thing
from .words import (
    UnknownWordError,
    known_words,
    like_word,
    near_words,
    opened,
    pinned_sense,
    plain_name,
    verb_of_tool,
)


@lru_cache(maxsize=50_000)
def read_by_wordnet(name: str, pack: Pack) -> Reading:
    """Find a name's head noun: all of `frying pans`, and the `boots` of `knee high boots`."""
    phrase = plain_name(name)
    wordnet = pack.wordnet
    if (pinned := pinned_sense(name, pack)) is not None:
        word = plain_name(name.strip()[: name.strip().lower().rindex(".n.")])
        return _reading(word, word, (), [pinned], wordnet)

    words = known_words(phrase, pack).split()
    # The head of "box of matches" ends before the preposition.
    end = next((at for at, word in enumerate(words) if at and word in PREPOSITIONS), len(words))
    spans = [(0, len(words))] + [(start, end) for start in range(end)]
    # Failing that, the preposition was part of a modifier: "burnt out bulb".
    spans += [(start, len(words)) for start in range(end + 1, len(words))]
    readings = [
        reading
        for start, stop in spans
        if (reading := _with_head(words[:start], words[start:stop], words[stop:], wordnet))
    ]
    literal = (r for r in readings if not is_idiom([m.thing for m in r.meanings], wordnet))
    return next(literal, readings[0]) if readings else _by_likeness(words, pack)


def _reading(
    name: str, head: str, modifiers: tuple[str, ...], senses: Sequence[Synset], wordnet: WordNet
) -> Reading:
    things = (Thing(sense, modifiers, name, wordnet.name(sense)) for sense in senses)
    return Reading(name, head, modifiers, tuple(map(Described, things)))


def _with_head(
    before: list[str], head: list[str], after: list[str], wordnet: WordNet
) -> Reading | None:
    phrase = " ".join(head)
    # WordNet lists some compounds in the plural only: "Epsom salts".
    lemmas = [phrase, *list(wordnet.bases(phrase))[:1], *([f"{phrase}s"] if head[1:] else [])]
    lemmas = [lemma for lemma in lemmas if wordnet.senses(lemma)]
    # Keep a plural that names a thing ("glasses"), but not an idiom ("in my shoes").
    physical = (n for n in lemmas if any(is_physical(s, wordnet) for s in wordnet.senses(n)))
    lemma = next(physical, lemmas[0] if lemmas else None)
    if lemma is None:
        return None
    modifiers = tuple(content_words(" ".join(before + after)))
    name = " ".join([*before, lemma, *after])
    return _reading(name, lemma, modifiers, wordnet.senses(lemma), wordnet)


def _by_likeness(words: list[str], pack: Pack) -> Reading:
    """A known word that WordNet lacks, such as a brand, as a kind of the thing most like it."""
    wordnet, phrase = pack.wordnet, " ".join(words)
    *first, last = words
    like = like_word(last, pack)
    if (verb := verb_of_tool(last, pack)) and not (like and phrase in pack.vectors):
        return _reading(phrase, "device", (*first, verb), wordnet.senses("device")[:1], wordnet)
    if (halves := opened(last, pack)) is not None and not wordnet.senses(last, ""):
        return read_by_wordnet(" ".join([*first, halves]), pack)
    if like is None:
        raise UnknownWordError(f"'{phrase}' is not the name of a thing", near_words(last, pack))
    senses = [sense for sense in wordnet.senses(like) if is_physical(sense, wordnet)]
    return _reading(phrase, like, tuple(words), senses[:1], wordnet)
