"""WordNet as a pack stores it: words, their senses, and the links between senses."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from enum import IntEnum
from functools import cached_property, lru_cache

import numpy as np

from .spelling import plain, squeezed
from .storage import Part, Rows

Synset = int

NOUN, VERB, ADJECTIVE = "noun", "verb", "adj"
SYNSET_NAME = re.compile(r"(.+)\.n\.(\d{1,3})", re.IGNORECASE)

# The regular inflections, as (ending of the form, ending of its base).
_ENDINGS = {
    NOUN: (
        *(("s", ""), ("ses", "s"), ("xes", "x"), ("zes", "z"), ("ches", "ch"), ("shes", "sh")),
        *(("ies", "y"), ("men", "man"), ("oes", "o")),
    ),
    VERB: (
        *(("s", ""), ("ies", "y"), ("es", ""), ("ed", "e"), ("ed", "")),
        *(("ing", "e"), ("ing", "")),
    ),
    ADJECTIVE: (),
}

# A build asks about the same few words thousands of times. No caller changes a result.
_remembered = lru_cache(maxsize=100_000)


class Link(IntEnum):
    HYPERNYM = 0
    HYPONYM = 1
    PART = 2
    ANTONYM = 3
    SIMILAR = 4
    DERIVED = 5
    WHOLE = 6


class WordNet:
    """Synsets are numbers; `name` and `synset` translate to and from nltk's names for nouns."""

    def __init__(self, part: Part) -> None:
        self._part = part
        self._distances: dict[Synset, dict[Synset, int]] = {}
        self._depths: dict[Synset, int] = {}

    @cached_property
    def lemmas(self) -> list[str]:
        """Every word and phrase as WordNet spells it, ordered by its squeezed form."""
        return self._part.strings("lemmas")

    @cached_property
    def _senses(self) -> Rows:
        return self._part.rows("senses")

    @cached_property
    def _tag_counts(self) -> np.ndarray:
        return self._part.integers("tag_counts")

    @cached_property
    def _members(self) -> Rows:
        return self._part.rows("members")

    @cached_property
    def _links(self) -> Rows:
        return self._part.rows("links")

    @cached_property
    def _link_types(self) -> np.ndarray:
        return self._part.array("link_types")

    @cached_property
    def _glosses(self) -> Rows:
        return self._part.rows("glosses")

    @cached_property
    def _purposes(self) -> Rows:
        return self._part.rows("purposes")

    @cached_property
    def _categories(self) -> list[str]:
        names = self._part.strings("category_names")
        return np.array(names, dtype=object)[self._part.array("categories")].tolist()

    @cached_property
    def _proper(self) -> np.ndarray:
        return self._part.array("proper")

    @cached_property
    def irregular(self) -> dict[str, str]:
        """From a part of speech and a form, as in "noun mice", to its base."""
        return dict(line.split("\t") for line in self._part.strings("irregular"))

    def __len__(self) -> int:
        return len(self._categories)

    @_remembered
    def _spellings(self, name: str) -> list[int]:
        """The lemmas that differ from `name` in spaces and punctuation only, the closest first."""
        key = squeezed(name)
        first = last = bisect_left(self.lemmas, key, key=squeezed)
        while last < len(self.lemmas) and squeezed(self.lemmas[last]) == key:
            last += 1
        if last - first < 2:
            return list(range(first, last))
        return sorted(
            range(first, last),
            key=lambda at: (self.lemmas[at] != name, plain(self.lemmas[at]) != name),
        )

    @_remembered
    def tag_counts(self, lemma: str, pos: str = NOUN) -> dict[Synset, int]:
        """A lemma's senses, in WordNet's order, with how often each was seen in tagged text."""
        counts: dict[Synset, int] = {}
        for at in self._spellings(lemma):
            span = self._senses.span(at)
            for synset, count in zip(
                self._senses[at], self._tag_counts[span].tolist(), strict=True
            ):
                if self._categories[synset].startswith(pos):
                    counts.setdefault(synset, count)
        if counts and pos == NOUN and lemma.endswith("s"):
            # WordNet files the usual sense of "pants" under "pant", as "usually in the plural".
            for synset, count in self.tag_counts(lemma[:-1]).items():
                if "plural" in self.gloss_words(synset):
                    counts.setdefault(synset, count)
        return counts

    @_remembered
    def senses(self, lemma: str, pos: str = NOUN) -> list[Synset]:
        """The senses of an uninflected word or phrase. An empty `pos` takes any part of speech."""
        return list(self.tag_counts(lemma, pos))

    def bases(self, phrase: str, pos: str = NOUN) -> Iterator[str]:
        """The lemmas of which `phrase` may be an inflection of the last word."""
        return (base for base in self.stems(phrase, pos) if self.senses(base, pos))

    def stems(self, phrase: str, pos: str = NOUN) -> list[str]:
        """As `bases`, whether or not WordNet has them: "earbuds" may be of "earbud"."""
        start, space, word = phrase.rpartition(" ")
        if (irregular := self.irregular.get(f"{pos} {word}")) is not None:
            stems = [irregular]
        elif word.endswith("ss") or len(word) < 4:
            stems = []
        else:
            stems = [word[: -len(end)] + base for end, base in _ENDINGS[pos] if word.endswith(end)]
        return [start + space + stem for stem in stems]

    def lemma(self, phrase: str, pos: str = NOUN) -> str | None:
        """`phrase` itself if WordNet lists it (`glasses`), or else its base (`knife`)."""
        return phrase if self.senses(phrase, pos) else next(self.bases(phrase, pos), None)

    def singular(self, word: str) -> str:
        """A noun's singular, even if its plural is a lemma too; any other word as it is."""
        return next(self.bases(word), word)

    def as_verbs(self, phrase: str) -> str:
        """Each word that could be a verb's inflection as that verb, as ConceptNet 4 files things.

        It has "clothes" under "clothe", and "cutting board" under "cut board".
        """
        return " ".join(next(self.bases(word, VERB), word) for word in phrase.split())

    def spelling(self, lemma: str) -> str:
        """How WordNet spaces a lemma: `bath tub` is `bathtub`."""
        return plain(self.lemmas[self._spellings(lemma)[0]])

    @_remembered
    def name(self, synset: Synset) -> str:
        """A noun synset's name, such as `frying_pan.n.01`."""
        first = self._members[synset][0]
        number = self._senses[first].index(synset) + 1
        return f"{self.lemmas[first].replace(' ', '_')}.n.{number:02}"

    def synset(self, name: str) -> Synset | None:
        """The noun synset that a name such as `pan.n.01` stands for."""
        match = SYNSET_NAME.fullmatch(name)
        if match is None:
            return None
        senses, number = self.senses(match[1].lower().replace("_", " ")), int(match[2])
        return senses[number - 1] if 1 <= number <= len(senses) else None

    @_remembered
    def synonyms(self, synset: Synset) -> list[str]:
        return [plain(self.lemmas[at]) for at in self._members[synset]]

    def category(self, synset: Synset) -> str:
        """The lexicographer's file, such as `noun.artifact`."""
        return self._categories[synset]

    def is_proper(self, synset: Synset) -> bool:
        """Whether this is a named individual or a genus, not a common noun."""
        return bool(self._proper[synset])

    @_remembered
    def gloss_words(self, synset: Synset) -> list[str]:
        return [self.lemmas[at] for at in self._glosses[synset]]

    def purposes(self, synset: Synset) -> list[str]:
        """The verbs that the definition gives as a purpose: "used for ...", "serves to ..."."""
        return [self.lemmas[at] for at in self._purposes[synset]]

    @_remembered
    def linked(self, synset: Synset, link: Link) -> list[Synset]:
        span = self._links.span(synset)
        return self._links.values[span][self._link_types[span] == link.value].tolist()

    def ancestors(self, synset: Synset) -> dict[Synset, int]:
        """The synset and all that is above it, each with its distance."""
        if synset not in self._distances:
            distances = {synset: 0}
            queue = [synset]
            for lower in queue:
                for upper in self.linked(lower, Link.HYPERNYM):
                    if upper not in distances:
                        distances[upper] = distances[lower] + 1
                        queue.append(upper)
            self._distances[synset] = distances
        return self._distances[synset]

    def depth(self, synset: Synset) -> int:
        """The number of synsets on the longest chain from a noun up to its root."""
        if synset not in self._depths:
            parents = self.linked(synset, Link.HYPERNYM)
            self._depths[synset] = 1 + max(map(self.depth, parents), default=0)
        return self._depths[synset]

    def wu_palmer(self, first: Synset, second: Synset) -> float:
        """Wu and Palmer's similarity of two nouns, through whichever common ancestor scores best.

        Unlike nltk's, it is symmetric, and 1 for a synset with itself.
        """
        above_first, above_second = self.ancestors(first), self.ancestors(second)
        best = 0.0
        for common in above_first.keys() & above_second.keys():
            shared = 2 * self.depth(common)
            best = max(best, shared / (shared + above_first[common] + above_second[common]))
        return best

    def sense_profile(self, synset: Synset) -> list[str]:
        """The Word Sense Profile (Chen and Liu, 2011): the words that surround one sense."""
        words = self.synonyms(synset) + self.gloss_words(synset)
        for link in (Link.HYPERNYM, Link.HYPONYM, Link.PART, Link.WHOLE):
            words += [self.lemmas[self._members[other][0]] for other in self.linked(synset, link)]
        return words
