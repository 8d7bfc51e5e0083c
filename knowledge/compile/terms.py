"""One spelling for each term, so that two sources' versions of a fact meet."""

from collections.abc import Iterable
from functools import cache, cached_property, lru_cache

from ..pack.spelling import ARTICLES, plain, squeezed, words_of
from ..pack.wordnet import NOUN, VERB, Synset, WordNet

# ConceptNet 4 dropped these from its terms, and ConceptNet 5 keeps them.
_DETERMINERS = ARTICLES | {"my", "your", "his", "her", "its", "our", "their", "some", "one's"}
# It dropped these as well, but a term reads better with them, so they serve only to match it.
_FILLERS = frozenset(
    "and are at be for in is it most of on or someone something that thing this "  # noqa: SIM905
    "to very with you".split()
)
_TANGIBLE = ("noun.artifact", "noun.food", "noun.animal", "noun.plant", "noun.substance")


class BulkWordNet(WordNet):
    """For a million look-ups, most of which fail. A query would not repay the set of lemmas."""

    @cached_property
    def _squeezed_lemmas(self) -> frozenset[str]:
        return frozenset(map(squeezed, self.lemmas))

    def lists(self, term: str) -> bool:
        return squeezed(term) in self._squeezed_lemmas

    def senses(self, lemma: str, pos: str = NOUN) -> list[Synset]:  # type: ignore[override]
        return super().senses(lemma, pos) if self.lists(lemma) else []


class Respeller:
    """`established` holds the terms of the pack that is being added to."""

    def __init__(self, wordnet: BulkWordNet, established: Iterable[str]) -> None:
        self._wordnet = wordnet
        self._established = frozenset(established)
        self._root = cache(self._uninflected)
        self._singular = lru_cache(maxsize=100_000)(self._singular_of)
        self._verb = cache(self._verb_of)

    def as_listed(self, term: str) -> str:
        """WordNet's spelling: `knives` is `knife`, and `fry pan` is `frying pan`."""
        return self._listed(" ".join(word for word in words_of(term) if word not in ARTICLES))

    def _listed(self, term: str) -> str:
        if " " in term and term in self._compounds and not self._wordnet.senses(term):
            return self._compounds[term]
        if term.endswith("s") and not self._wordnet.lists(term):
            return self._wordnet.lemma(term, NOUN) or term
        return term

    def as_thing(self, term: str) -> str:
        """`your kitchen cabinets` is `kitchen cabinet`."""
        words = _essential_words(term)
        phrase = " ".join(words)
        if len(words) > 1 and not self._wordnet.lists(phrase):
            phrase = " ".join([*words[:-1], self._singular(words[-1])])
        return self._settled(phrase if len(words) > 1 else self._singular(phrase))

    def as_action(self, term: str) -> str:
        """`to cut` and `cutting` are `cut`, and `frying eggs` is `fry egg`."""
        words = _essential_words(term)
        if words[:1] == ["to"] and len(words) > 1:
            del words[0]
        roots = [*map(self._verb, words[:1]), *map(self._singular, words[1:])]
        return self._settled(" ".join(roots))

    def _settled(self, term: str) -> str:
        """`spread butter on bread` is no new term if `spread butter bread` is established."""
        term = self._listed(term)
        if " " not in term or term in self._established:
            return term
        bare = " ".join(self._root(word) for word in term.split() if word not in _FILLERS)
        return bare if bare in self._established and not self._wordnet.lists(term) else term

    def mistaken_root(self, term: str) -> str | None:
        """The verb under which ConceptNet 4 files a plural thing: `clothe` for `clothes`."""
        if not (term.endswith("s") and self._wordnet.senses(term)):
            return None
        root = " ".join(map(self._root, term.split()))
        return root if root in self._established and not self._is_tangible(root) else None

    @cached_property
    def _compounds(self) -> dict[str, str]:
        """By their roots: ConceptNet 4 reduced every word of a term, a compound's modifier too."""
        compounds: dict[str, str] = {}
        for lemma in map(plain, self._wordnet.lemmas):
            if " " in lemma:
                roots = " ".join(map(self._root, lemma.split()))
                if roots != lemma and roots not in compounds and self._wordnet.senses(lemma):
                    compounds[roots] = lemma
        return compounds

    def _uninflected(self, word: str) -> str:
        return next(self._wordnet.bases(word, VERB), None) or self._wordnet.lemma(word) or word

    def _verb_of(self, word: str) -> str:
        # Not any inflection: a saw is used to saw, not to see.
        is_gerund = word.endswith("ing") and not self._wordnet.senses(word, VERB)
        return next(self._wordnet.bases(word, VERB), word) if is_gerund else self._singular(word)

    def _singular_of(self, word: str) -> str:
        """`glasses` names a thing of its own, but `shoes` is listed only for "in my shoes"."""
        if not word.endswith("s"):
            return word
        singular = self._wordnet.singular(word)
        if not self._wordnet.lists(word):
            return singular
        return singular if self._is_tangible(singular) and not self._is_tangible(word) else word

    def _is_tangible(self, word: str) -> bool:
        return any(self._wordnet.category(s) in _TANGIBLE for s in self._wordnet.senses(word))


def _essential_words(term: str) -> list[str]:
    return [word for word in words_of(term) if word not in _DETERMINERS]
