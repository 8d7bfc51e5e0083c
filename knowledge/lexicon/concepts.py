"""The second argument of a relation: one name for each kind, place, property and use."""

import re
from collections.abc import Sequence
from functools import lru_cache

from ...common.arguments import checked
from ...common.errors import InputError
from ..catalogue import Need
from ..catalogue.table import Table
from ..pack.pack import Pack
from ..pack.spelling import ARTICLES, FUNCTION_WORDS, squeezed, words_of
from ..pack.wordnet import ADJECTIVE, NOUN, VERB, Link
from .method import ProfileLike, uses_catalogue
from .words import is_listed_word, known_words, pinned_sense, plain_name

IS_A, AT_LOCATION, HAS_PROPERTY, USED_FOR = "IsA", "AtLocation", "HasProperty", "UsedFor"
RELATIONS = (IS_A, AT_LOCATION, HAS_PROPERTY, USED_FOR)
PART_OF_SPEECH = {IS_A: NOUN, AT_LOCATION: NOUN, HAS_PROPERTY: ADJECTIVE, USED_FOR: VERB}
MERE_PLACES = frozenset({"area", "building", "place", "room", "space"})
"""Places so general that they are no help to a search."""

# WordNet's synonyms are loose (closet, cupboard), so their vectors must agree as well.
_SAME_MEANING = 0.8

_MADE_OF = re.compile(r"^(?:made )?(?:out of|of|from) ")
_DENIALS = (re.compile(r"(?:not |no |without |non ?|un)(.{3,})"), re.compile(r"(.+) free"))
_DETERMINERS = ARTICLES | {"some", "my", "your", "our", "his", "her", "their", "its"}


def relation_named(name: str, known: tuple[str, ...] = RELATIONS) -> str:
    """The relation that `name` spells, in any letter case."""
    for relation in known:
        if isinstance(name, str) and squeezed(name.lower()) == relation.lower():
            return relation
    raise InputError(f"unknown relation {name!r}: use {', '.join(known)}")


def concept_named(relation: str, name: str, pack: Pack, profile: ProfileLike = "default") -> str:
    """The one name of a concept, however it is spelt: `refrigerator` is `fridge`."""
    name = checked(name, str, "a name as text")
    return (_catalogued_concept if uses_catalogue(profile) else _concept_named)(
        relation, name, pack
    )


def trait_named(name: str, pack: Pack, profile: ProfileLike = "default") -> Need:
    """A property or a material, with its truth: `dry` is not `wet`."""
    if uses_catalogue(profile) and (trait := declared_trait(plain_name(name), pack)):
        return trait
    return Need(concept_named(HAS_PROPERTY, name, pack, profile), True)


@lru_cache(maxsize=20_000)
def declared_trait(phrase: str, pack: Pack) -> Need | None:
    """The catalogue's property or material that a plain phrase names or denies."""
    catalogue = pack.catalogue
    if found := catalogue.property_named(phrase):
        return Need(*found)
    if material := catalogue.materials.find(_MADE_OF.sub("", phrase)):
        return Need(material, True)
    for denial in _DENIALS:
        if (match := denial.fullmatch(phrase)) and (trait := declared_trait(match[1], pack)):
            return Need(trait.term, not trait.value)
    return None


def uninflected_words(phrase: str, pack: Pack) -> list[str]:
    """A phrase's words in their base forms, so that any inflection of it gives the same."""
    return [_base_form(word, pack) for word in words_of(phrase)]


@lru_cache(maxsize=50_000)
def _base_form(word: str, pack: Pack) -> str:
    wordnet = pack.wordnet
    if word in FUNCTION_WORDS:
        return word
    base = next(wordnet.bases(word), None)
    # Only regular endings are undone, so that "saw" does not become "see".
    if base is None and word.endswith(("ing", "ed", "s")) and len(word) > 3:
        base = next(wordnet.bases(word, VERB), None)
    return base or word


@lru_cache(maxsize=50_000)
def _catalogued_concept(relation: str, name: str, pack: Pack) -> str:
    phrase = plain_name(name)
    if found := _declared_concept(relation, phrase, pack):
        return found
    if all(is_listed_word(word, pack) for word in phrase.split()) and not pinned_sense(name, pack):
        usual = _usual_synonym(relation, uninflected(relation, phrase, pack), pack)
    else:
        usual = _concept_named(relation, name, pack)
    return _declared_concept(relation, usual, pack) or usual


def _declared_concept(relation: str, phrase: str, pack: Pack) -> str | None:
    catalogue = pack.catalogue
    if relation == HAS_PROPERTY:
        trait = declared_trait(phrase, pack)
        return None if trait is None else str(trait.term) if trait.value else phrase
    if relation == USED_FOR:
        return catalogue.uses.find(phrase) or _use_worded(phrase, pack)
    table: Table = catalogue.places if relation == AT_LOCATION else catalogue.things
    return next(filter(None, map(table.find, [phrase, *pack.wordnet.stems(phrase)])), None)


def _use_worded(phrase: str, pack: Pack) -> str | None:
    """The use that has these words in any inflection. Only those of one verb are compared."""
    words = _use_words(phrase.removeprefix("to ").removeprefix("for "), pack)
    first = phrase.removeprefix("to ").removeprefix("for ").partition(" ")[0]
    for verb in dict.fromkeys([first, *pack.wordnet.bases(first, VERB)]):
        for wording, use in _uses_by_verb(pack).get(verb, ()):
            if _use_words(wording, pack) == words:
                return use
    return None


def _use_words(phrase: str, pack: Pack) -> list[str]:
    """The words after the verb."""
    return [word for word in uninflected_words(phrase, pack)[1:] if word not in _DETERMINERS]


@lru_cache(maxsize=8)
def _uses_by_verb(pack: Pack) -> dict[str, list[tuple[str, str]]]:
    by_verb: dict[str, list[tuple[str, str]]] = {}
    for use, line in pack.catalogue.uses.lines.items():
        for wording in line.names:
            by_verb.setdefault(wording.partition(" ")[0], []).append((wording, use))
    return by_verb


@lru_cache(maxsize=50_000)
def _concept_named(relation: str, name: str, pack: Pack) -> str:
    phrase = plain_name(name)
    if (pinned := pinned_sense(name, pack)) is not None:
        phrase = pack.wordnet.synonyms(pinned)[0]
    phrase = uninflected(relation, known_words(phrase, pack), pack)
    return _usual_synonym(relation, phrase, pack)


def without_near_duplicates(concepts: Sequence[str], pack: Pack) -> list[str]:
    """The concepts in order, without near-synonyms of earlier ones."""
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
