"""The things that a noun or a fixed phrase may mean, in the singular or the plural."""

from collections.abc import Sequence
from functools import lru_cache

from ..pack.pack import Pack
from ..pack.wordnet import WordNet
from .categories import IDIOMS, is_physical
from .labels import has_digit
from .things import (
    Thing,
    close_senses,
    row_of_sense,
    thing_called,
    thing_of_sense,
)

_MADE_OR_EATEN = ("noun.artifact", "noun.food")


@lru_cache(maxsize=50_000)
def things_called(phrase: str, pack: Pack) -> tuple[Thing, ...]:
    """The catalogue's rows first, and then WordNet's other senses. Empty if it is no name.

    A row comes once for each sense that means it.
    """
    things = [thing_called(name, row, pack) for name, row in rows_called(phrase, pack)]
    lemma = things[0].name if things else _lemma(phrase, pack.wordnet)
    if lemma and not (lemma.isdigit() or (has_digit(lemma) and " " not in lemma)):
        senses = pack.wordnet.senses(lemma)
        # If a word names an everyday thing, its abstract senses are dropped.
        if things and pack.catalogue.things.find(lemma):
            senses = [s for s in senses if is_physical(s, pack.wordnet) or row_of_sense(s, pack)]
        things += [thing_of_sense(sense, lemma, pack) for sense in senses]
    return tuple({(thing, thing.sense): thing for thing in things}.values())


def rows_called(phrase: str, pack: Pack) -> list[tuple[str, str]]:
    """Each row that a phrase may name, after the form of the phrase that names it."""
    table = pack.catalogue.things
    forms = [phrase, *_singulars(phrase, pack.wordnet)]
    found = [(form, row) for form in forms for row in table.find_all(form)]
    if found:
        # A name that one row owns comes before those that several share.
        return sorted(found, key=lambda pair: table.find(pair[0]) != pair[1])
    # Try the plural's row ("earbud"), unless the singular is another thing ("grit", "grits").
    plural = f"{phrase}s"
    if (row := table.find(plural)) is not None:
        is_taken = any(is_physical(s, pack.wordnet) for s in pack.wordnet.senses(phrase))
        if not is_taken or close_senses(phrase, row, pack):
            return [(phrase if is_taken else plural, row)]
    return []


def is_idiom(things: Sequence[Thing], wordnet: WordNet) -> bool:
    """Whether a phrase means nothing literal: "hot water" is trouble to WordNet."""

    def is_figurative(thing: Thing) -> bool:
        category = wordnet.category(thing.synset)
        # A black shirt is a fascist to WordNet.
        is_nickname = (
            category == "noun.person"
            and " " in thing.name
            and _ends_in_artifact(thing.name, wordnet)
        )
        return not thing.entry and (category in IDIOMS or is_nickname)

    return all(map(is_figurative, things))


def _ends_in_artifact(phrase: str, wordnet: WordNet) -> bool:
    senses = wordnet.senses(phrase.rpartition(" ")[2])
    return bool(senses) and wordnet.category(senses[0]) == "noun.artifact"


def _singulars(phrase: str, wordnet: WordNet) -> list[str]:
    """WordNet's, and those that it misses in joined or short words: `butterknives`, `tvs`."""
    if not phrase.endswith("s") or phrase.endswith("ss"):
        return wordnet.stems(phrase)
    in_f = [f"{phrase[:-3]}{end}" for end in ("f", "fe") if phrase.endswith("ves")]
    return list(dict.fromkeys([*wordnet.stems(phrase), phrase[:-1], *in_f]))


def _lemma(phrase: str, wordnet: WordNet) -> str | None:
    """A plural may be a word of its own, as `drawers` is. The more everyday form wins."""
    # WordNet lists some compounds in the plural only: "Epsom salts".
    forms = [*wordnet.bases(phrase), phrase, *([f"{phrase}s"] if " " in phrase else [])]

    def rank(form: str) -> tuple[bool, bool, int]:
        counts = {s: n for s, n in wordnet.tag_counts(form).items() if is_physical(s, wordnet)}
        everyday = [n for s, n in counts.items() if wordnet.category(s) in _MADE_OR_EATEN]
        return bool(everyday), bool(counts), sum(everyday)

    return max(filter(wordnet.senses, forms), key=rank, default=None)
