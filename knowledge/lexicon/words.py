"""Which words a pack knows, and what to suggest for one that it does not."""

import difflib
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import lru_cache
from string import ascii_lowercase

from ...common.errors import InputError
from ...common.limits import MAX_NAME_CHARACTERS, check_limit
from ..pack.pack import Pack
from ..pack.spelling import FUNCTION_WORDS, plain
from ..pack.storage import position
from ..pack.wordnet import ADJECTIVE, NOUN, SYNSET_NAME, VERB, Synset
from .categories import is_physical

# An unknown word is a misspelling if it is this similar to a known one. The second threshold is for
# a word that occurs in the pack's sources.
_SLIP, _SEEN_SLIP = 0.86, 0.8
_SURE_LIKENESS = 0.55


class UnknownWordError(InputError):
    """A word that the pack cannot interpret. `suggestions` holds near ones."""

    def __init__(self, message: str, suggestions: list[str] | None = None) -> None:
        self.suggestions = suggestions or []
        hint = f": did you mean {', '.join(self.suggestions)}?" if self.suggestions else ""
        super().__init__(message + hint)


def plain_name(name: object) -> str:
    """A user's name for something as plain words, or an error if it holds none."""
    if not isinstance(name, str):
        raise InputError(f"a name must be text, not {name!r}")
    check_limit("characters in a name", len(name), MAX_NAME_CHARACTERS)
    if not (phrase := plain(name)):
        raise InputError(f"{name!r} holds no word")
    return phrase


def pinned_sense(name: str, pack: Pack) -> Synset | None:
    """The sense that a name such as `pan.n.01` pins; None for an ordinary name."""
    match = SYNSET_NAME.fullmatch(name.strip())
    if match is None:
        return None
    if (synset := pack.wordnet.synset(match[0])) is None:
        senses = pack.wordnet.senses(plain(match[1]))
        raise UnknownWordError(
            f"WordNet has no sense {match[0]}", [pack.wordnet.name(s) for s in senses[:8]]
        )
    return synset


def is_dictionary_word(word: str, pack: Pack) -> bool:
    """Whether WordNet has this word in any form. Numbers and function words pass too."""
    if word in FUNCTION_WORDS or any(letter.isdigit() for letter in word):
        return True
    word = word.removesuffix("'s")
    return bool(pack.wordnet.senses(word, "")) or any(
        pack.wordnet.lemma(word, pos) for pos in (NOUN, VERB, ADJECTIVE)
    )


def is_listed_word(word: str, pack: Pack) -> bool:
    """Whether WordNet has this word, or a name in the catalogue does."""
    return is_dictionary_word(word, pack) or word in pack.catalogue.words


def slips_of(word: str, before: Sequence[str], after: Sequence[str], pack: Pack) -> list[str]:
    """The catalogue's words that an unknown one may misspell, given its neighbours."""
    catalogue = pack.catalogue
    near = sorted(_one_edit_from(word) & catalogue.words)
    completing = [
        meant
        for meant in near
        for phrase in ([*before[-1:], meant], [meant, *after[:1]])
        if phrase[1:] and catalogue.things.find(" ".join(phrase))
    ]
    # A short word, or one in common use, is more likely a brand: "Bic pen" is not "big pen".
    may_be_brand = bool(after) and (len(word) < 4 or word in pack.vectors)
    return list(dict.fromkeys(completing if may_be_brand else completing + near))[:3]


def _one_edit_from(word: str) -> set[str]:
    edits = set()
    for at in range(len(word) + 1):
        start, end = word[:at], word[at:]
        edits |= {start + end[1:], start + end[1:2] + end[:1] + end[2:]}
        edits |= {start + letter + rest for letter in ascii_lowercase for rest in (end, end[1:])}
    return edits - {word}


def words_within(joined: str, pack: Pack) -> list[str]:
    """The two or three words of `steelbowl` or `papertowelroll`. Empty if it has none."""

    def is_word(word: str) -> bool:
        is_common = len(word) > 3 and word in pack.vectors and is_dictionary_word(word, pack)
        return is_common or (len(word) > 2 and word in pack.catalogue.words) or word == "tv"

    def partings(rest: str, count: int) -> Iterator[list[str]]:
        if count == 1:
            yield from [[rest]] if is_word(rest) else []
            return
        for cut in range(2, len(rest) - 1):
            if is_word(rest[:cut]):
                yield from ([rest[:cut], *others] for others in partings(rest[cut:], count - 1))

    # Long words split into three by chance, so two of the parts must form a known name.
    find = pack.catalogue.things.find
    triples = (p for p in partings(joined, 3) if find(p[0] + p[1]) or find(p[1] + p[2]))
    found = list(partings(joined, 2)) or list(triples)
    return max(found, key=lambda parts: sum(p in pack.catalogue.words for p in parts), default=[])


def like_word(word: str, pack: Pack) -> str | None:
    """The name of the thing most like a word that WordNet lacks, such as a brand."""
    if word not in pack.vectors or pack.wordnet.senses(word, ""):
        return None
    for term in pack.vectors.nearest(word, _SURE_LIKENESS):
        if any(is_physical(sense, pack.wordnet) for sense in pack.wordnet.senses(term)):
            return term
    return None


def near_names(word: str, pack: Pack) -> list[str]:
    """Up to three words that are spelt much like `word`, the catalogue's first."""
    pool = sorted(known for known in pack.catalogue.words if abs(len(known) - len(word)) <= 2)
    close = difflib.get_close_matches(word, pool, cutoff=_SEEN_SLIP)
    return [near for near in dict.fromkeys(close + near_words(word, pack)) if near != word][:3]


def is_known(word: str, pack: Pack) -> bool:
    if is_dictionary_word(word, pack):
        return True
    word = word.removesuffix("'s")
    # The pack's sources have brand names and new words, but also misspellings and surnames.
    is_seen = word in pack.facts or word in pack.vectors or position(pack.esa.words, word)
    return bool(is_seen) and not near_words(word, pack, _SEEN_SLIP if word[4:] else _SLIP)


def known_words(phrase: str, pack: Pack) -> str:
    """`phrase` with closed compounds opened (`hand soap`); an error if a word is unknown."""
    if pack.wordnet.lemma(phrase) or (" " in phrase and pack.wordnet.senses(f"{phrase}s")):
        return phrase
    return " ".join(_known_word(word, phrase, pack) for word in phrase.split())


def _known_word(word: str, phrase: str, pack: Pack) -> str:
    if is_known(word, pack):
        return word
    # Alone, "stainer" may misspell "strainer". After "wood" it is a new word.
    if verb_of_tool(word, pack) and (word != phrase or not near_words(word, pack, _SLIP)):
        return word
    # A misspelling can end in a short word by chance ("dumb ell"), but hardly in a long one.
    halves = opened(word, pack)
    if halves and (len(halves.split()[1]) > 3 or not near_words(word, pack, _SLIP)):
        return halves
    where = f" in '{phrase}'" if phrase != word else ""
    raise UnknownWordError(f"unknown word '{word}'{where}", near_words(word, pack))


def opened(word: str, pack: Pack) -> str | None:
    """A closed compound as its two words: `hand soap` for `handsoap`."""
    for cut in range(4, len(word) - 2):
        start, end = word[:cut], word[cut:]
        are_common = start in pack.vectors and end in pack.vectors
        if are_common and pack.wordnet.lemma(end) and pack.wordnet.senses(start, ""):
            return f"{start} {end}"
    return None


def verb_of_tool(word: str, pack: Pack) -> str | None:
    """The verb that a word such as `frother` is made from."""
    if not word.endswith(("er", "ator")):
        return None
    return next(pack.wordnet.bases(f"{word[:-2]}ing", VERB), None)


@lru_cache(maxsize=10_000)
def near_words(word: str, pack: Pack, cutoff: float = 0.72) -> list[str]:
    """Up to three dictionary words that are spelt much like `word`."""
    terms = pack.vectors.terms
    starts = (word[0], word[1:4], *(letter + word[:3] for letter in ascii_lowercase))
    starts += tuple(letter + word[1:3] for letter in ascii_lowercase)
    pool = {
        term
        for start in starts
        for term in terms[bisect_left(terms, start) : bisect_left(terms, f"{start}~")]
        if start and abs(len(term) - len(word)) <= 2
    }
    close = difflib.get_close_matches(word, sorted(pool), n=8, cutoff=cutoff)
    return [term for term in close if term != word and pack.wordnet.senses(term, "")][:3]
