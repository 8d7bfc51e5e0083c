"""The second argument of a relation: one name for each kind, place, property and use."""

from collections.abc import Sequence
from functools import lru_cache

from ...common.arguments import checked
from ...common.errors import InputError
from ..pack.pack import Pack
from ..pack.spelling import ARTICLES, squeezed
from ..pack.wordnet import ADJECTIVE, NOUN, VERB, Link
from .words import known_words, pinned_sense, plain_name

IS_A, AT_LOCATION, HAS_PROPERTY, USED_FOR = "IsA", "AtLocation", "HasProperty", "UsedFor"
RELATIONS = (IS_A, AT_LOCATION, HAS_PROPERTY, USED_FOR)
PART_OF_SPEECH = {IS_A: NOUN, AT_LOCATION: NOUN, HAS_PROPERTY: ADJECTIVE, USED_FOR: VERB}
MERE_PLACES = frozenset({"area", "building", "place", "room", "space"})
"""Nearly anything is in one, so they are no help to a search."""

# WordNet's synonyms are loose (closet, cupboard), so their vectors must agree as well.
_SAME_MEANING = 0.8


def relation_named(name: str, known: tuple[str, ...] = RELATIONS) -> str:
    """The relation that `name` spells, in any letter case."""
    for relation in known:
        if isinstance(name, str) and squeezed(name.lower()) == relation.lower():
            return relation
    raise InputError(f"unknown relation {name!r}: use {', '.join(known)}")


def concept_named(relation: str, name: str, pack: Pack) -> str:
    """The one name of a concept, however it is spelt: `Beating_eggs` is `beat egg`."""
    return _concept_named(relation, checked(name, str, "a name as text"), pack)


@lru_cache(maxsize=50_000)
def _concept_named(relation: str, name: str, pack: Pack) -> str:
    phrase = plain_name(name)
    if (pinned := pinned_sense(name, pack)) is not None:
        phrase = pack.wordnet.synonyms(pinned)[0]
    phrase = uninflected(relation, known_words(phrase, pack), pack)
    return _usual_synonym(relation, phrase, pack)


def without_near_duplicates(concepts: Sequence[str], pack: Pack) -> list[str]:
    """The concepts in order, less any that says again what an earlier one says."""
    vectors = pack.vectors.of(concepts)
    likeness = vectors @ vectors.T
    kept: list[int] = []
    for at in range(len(concepts)):
        if not kept or likeness[at, kept].max() < _SAME_MEANING:
            kept.append(at)
    return [concepts[at] for at in kept]


@lru_cache(maxsize=256)
def places_named_within(place: str, pack: Pack) -> frozenset[str]:
    """What ConceptNet or WordNet says outright is in a place, or is a part of it."""
    wordnet = pack.wordnet
    facts = pack.facts.pointing_at(place, (AT_LOCATION, "PartOf"))
    names = {fact.start for fact in facts if fact.weight > 1 or fact.relation == "PartOf"}
    for sense in wordnet.senses(place)[:1]:
        for whole in [sense, *wordnet.linked(sense, Link.HYPERNYM)]:
            parts = wordnet.linked(whole, Link.PART)
            names.update(name for part in parts for name in wordnet.synonyms(part)[:1])
    return frozenset(names)


def is_clean_word(term: str, pack: Pack) -> bool:
    """Whether a term of ConceptNet's is one word, and one that WordNet has."""
    return term.isalpha() and bool(pack.wordnet.senses(term, ""))


def uninflected(relation: str, phrase: str, pack: Pack) -> str:
    wordnet = pack.wordnet
    if relation == HAS_PROPERTY:
        return phrase
    if relation != USED_FOR:
        lemma = wordnet.lemma(phrase)
        start, space, head = phrase.rpartition(" ")
        return wordnet.spelling(lemma) if lemma else start + space + (wordnet.lemma(head) or head)
    words = [word for word in phrase.removeprefix("to ").split() if word not in ARTICLES]
    verb, *rest = words or [phrase]
    verb = wordnet.lemma(verb, VERB) or wordnet.lemma(verb) or verb
    return " ".join([verb, *(wordnet.singular(word) for word in rest)])


def _usual_synonym(relation: str, phrase: str, pack: Pack) -> str:
    pos = PART_OF_SPEECH[relation]
    senses = pack.wordnet.senses(phrase, pos)
    names = sorted({name for sense in senses for name in pack.wordnet.synonyms(sense)} - {phrase})
    if not names:
        return phrase
    vectors = pack.vectors.of([phrase, *names])
    alike = [
        name
        for name, likeness in zip(names, vectors[1:] @ vectors[0], strict=True)
        if likeness >= _SAME_MEANING and name.count(" ") == phrase.count(" ") == 0
    ]
    # By WordNet's counts, which are the same in every pack, so that a network can move to another.
    return max(
        sorted([phrase, *alike]), key=lambda n: sum(pack.wordnet.tag_counts(n, pos).values())
    )
