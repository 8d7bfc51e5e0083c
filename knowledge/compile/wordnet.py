"""WordNet, read through nltk, as the tables of `knowledge.pack.wordnet`."""

import re
from typing import Any

import numpy as np

from ..pack.spelling import FUNCTION_WORDS, squeezed, words_of
from ..pack.storage import Arrays, pack_integers, pack_rows, pack_strings
from ..pack.wordnet import ADJECTIVE, NOUN, VERB, Link

Reader = Any  # nltk's WordNetCorpusReader, which has no types

_PURPOSE = re.compile(
    r"\b(?:for|used in) (\w+ing(?: (?:and|or) \w+ing)*)"
    r"|\b(?:used|serves|serving|designed|worn|intended)(?: \w+){0,3}? to (\w+(?: (?:and|or) \w+)*)"
    r"|\b(?:that|which) (\w+s)\b"
)
_NOT_PURPOSES = FUNCTION_WORDS | {"consists", "resembles", "contains", "includes"}


def compile_wordnet(reader: Reader) -> Arrays:
    synsets = ordered_synsets(reader)
    number_of = {synset: number for number, synset in enumerate(synsets)}
    names = sorted(set(reader.all_lemma_names()), key=lambda name: (squeezed(name), name))
    lemma_at = {name: at for at, name in enumerate(names)}
    senses = [_senses(reader, name) for name in names]
    links = [_links(synset) for synset in synsets]
    categories = sorted({synset.lexname() for synset in synsets})

    def as_lemmas(words: list[str], pos: str | None = None) -> list[int]:
        bases = {reader.morphy(word, pos) for word in words if word not in FUNCTION_WORDS}
        return sorted(lemma_at[base] for base in bases if base in lemma_at)

    return {
        "lemmas": pack_strings(name.replace("_", " ") for name in names),
        **pack_rows("senses", [[number_of[synset] for synset in row] for row in senses]),
        "tag_counts": pack_integers(count for row in senses for count in row.values()),
        **pack_rows(
            "members",
            [[lemma_at[name.lower()] for name in synset.lemma_names()] for synset in synsets],
        ),
        **pack_rows("links", [[number_of[other] for _, other in row] for row in links]),
        "link_types": np.array([link for row in links for link, _ in row], dtype=np.uint8),
        # Sorted sets of words: a pack holds no sentence of any source.
        **pack_rows("glosses", [as_lemmas(words_of(synset.definition())) for synset in synsets]),
        **pack_rows("purposes", [as_lemmas(_purpose_words(synset), "v") for synset in synsets]),
        "category_names": pack_strings(categories),
        "categories": np.array([categories.index(s.lexname()) for s in synsets], dtype=np.uint8),
        "proper": np.array([_is_proper(synset) for synset in synsets]),
        "irregular": pack_strings(_irregular_forms(reader)),
    }


def ordered_synsets(reader: Reader) -> list[Any]:
    """nltk's synsets, in the order that gives them their numbers in a pack."""
    return [synset for pos in "nvar" for synset in reader.all_synsets(pos)]


def _senses(reader: Reader, name: str) -> dict[Any, int]:
    return {lemma.synset(): lemma.count() for lemma in reader.lemmas(name)}


def _links(synset: Any) -> list[tuple[Link, Any]]:
    lemmas = synset.lemmas()
    targets = {
        Link.HYPERNYM: synset.hypernyms() + synset.instance_hypernyms(),
        Link.HYPONYM: synset.hyponyms(),
        Link.PART: synset.part_meronyms() + synset.substance_meronyms() + synset.member_meronyms(),
        Link.WHOLE: synset.part_holonyms() + synset.substance_holonyms() + synset.member_holonyms(),
        Link.ANTONYM: [other.synset() for lemma in lemmas for other in lemma.antonyms()],
        Link.SIMILAR: synset.similar_tos(),
        Link.DERIVED: [
            other.synset() for lemma in lemmas for other in lemma.derivationally_related_forms()
        ],
    }
    return [(link, other) for link, others in targets.items() for other in sorted(set(others))]


def _purpose_words(synset: Any) -> list[str]:
    if synset.pos() != "n":
        return []
    phrases = " ".join(" ".join(groups) for groups in _PURPOSE.findall(synset.definition()))
    return [word for word in words_of(phrases) if word not in _NOT_PURPOSES]


def _is_proper(synset: Any) -> bool:
    capitalised = all(name != name.lower() for name in synset.lemma_names())
    # Capitals alone prove nothing among artifacts and foods: Mason jar, Swiss cheese.
    common = synset.lexname() in ("noun.artifact", "noun.food", "noun.substance")
    return bool(synset.instance_hypernyms()) or (capitalised and not common)


def _irregular_forms(reader: Reader) -> list[str]:
    lines = []
    for pos in (NOUN, VERB, ADJECTIVE):
        with reader.open(f"{pos}.exc") as stream:
            for form, base, *_ in map(str.split, stream):
                if "_" not in form:
                    lines.append(f"{pos} {form}\t{base}")
    return lines
