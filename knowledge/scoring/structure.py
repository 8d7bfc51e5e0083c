"""Signals from structure: plain similarity, the direction of a fact, and WordNet's taxonomy."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from ..lexicon.chains import named_hypernyms
from ..lexicon.classes import kinds_above
from ..lexicon.concepts import AT_LOCATION, HAS_PROPERTY, IS_A, USED_FOR
from ..lexicon.things import Thing, is_physical
from ..lexicon.words import verb_of_tool
from ..pack.pack import Pack
from ..pack.wordnet import VERB
from .coefficients import Signals
from .likeness import row_of_word, vectors_of
from .wording import Concepts

_NEVER = -11.0


def structure_signals(things: Sequence[Thing], concepts: Concepts, pack: Pack) -> Signals:
    vectors = vectors_of(things, pack)
    keys = [wording.key for wording in concepts.wordings]
    mentions = [pack.facts.count_pointing_at(key, concepts.relation) for key in keys]
    signals = {
        "vectors.cosine": vectors @ concepts.vectors.T,
        "vectors.usual_cosine": concepts.vectors @ _usual_vector(pack),
        "vectors.rest": vectors @ concepts.rest_vectors.T,
        "prior.mentions": np.log1p(mentions),
        "prior.phrase": concepts.has_rest,
        "prior.food": _column([pack.wordnet.category(t.synset) == "noun.food" for t in things]),
        "prior.made": _column([pack.wordnet.category(t.synset) == "noun.artifact" for t in things]),
    }
    if concepts.relation == AT_LOCATION:
        signals["direction.reversed"] = _holds_the_place(things, concepts, pack)
        signals.update(_roominess(things, concepts, pack))
    elif concepts.relation == USED_FOR:
        signals["direction.acted_on"] = _acted_on(things, keys, pack)
        signals.update(_named_after(things, concepts, pack))
    elif concepts.relation == IS_A:
        signals.update(_kinship(things, concepts, pack))
    if concepts.relation in (HAS_PROPERTY, USED_FOR, AT_LOCATION):
        modifiers = pack.vectors.of([" ".join(thing.modifiers) for thing in things])
        signals["vectors.modifier"] = np.maximum(modifiers @ concepts.vectors.T - 0.3, 0)
    return signals


def _column(values: Sequence[bool]) -> np.ndarray:
    return np.array(values, dtype=np.float32)[:, None]


@lru_cache(maxsize=8)
def _usual_vector(pack: Pack) -> np.ndarray:
    return pack.expectations.thing_vectors.mean(axis=0)


def _holds_the_place(things: Sequence[Thing], concepts: Concepts, pack: Pack) -> np.ndarray:
    """The log probability of the fact turned round: that the place is kept in the thing."""
    question = pack.expectations["place"]
    rows = [row_of_word(w.name, pack) or row_of_word(w.key, pack) for w in concepts.wordings]
    known = [column for column, row in enumerate(rows) if row is not None]
    logs = question.logs(np.array([rows[column] for column in known], dtype=np.intp))
    reversed_logs = np.full((len(things), len(concepts)), _NEVER, dtype=np.float32)
    for at, thing in enumerate(things):
        names = pack.wordnet.synonyms(thing.synset)
        if words := [question.column_of[name] for name in names if name in question.column_of]:
            reversed_logs[at, known] = logs[:, words].max(axis=1)
    return np.maximum(reversed_logs + 6, 0)


def _roominess(things: Sequence[Thing], concepts: Concepts, pack: Pack) -> Signals:
    """A place holds more things than what is in it does: a shelf more than a book."""
    facts = pack.facts
    names = [pack.wordnet.synonyms(thing.synset)[:2] for thing in things]
    held = np.log1p([[max(facts.count_pointing_at(n, AT_LOCATION) for n in own)] for own in names])
    stated = np.zeros((len(things), len(concepts)), dtype=np.float32)
    for column, wording in enumerate(concepts.wordings):
        holders = _holders_stated(wording.name, pack)
        stated[:, column] = [max(holders.get(name, 0.0) for name in own) for own in names]
    return {"direction.holds": held, "direction.stated": np.log1p(stated)}


@lru_cache(maxsize=20_000)
def _holders_stated(term: str, pack: Pack) -> dict[str, float]:
    return {f.end: f.weight for f in pack.facts.about(term, [AT_LOCATION]) if f.weight > 0}


def _acted_on(things: Sequence[Thing], verbs: Sequence[str], pack: Pack) -> np.ndarray:
    """How many other things ConceptNet says are for doing this to the thing: "cut bread"."""
    rows_of: dict[str, list[int]] = {}
    for row, thing in enumerate(things):
        for name in dict.fromkeys(pack.wordnet.synonyms(thing.synset)[:3]):
            rows_of.setdefault(name, []).append(row)
    counts = np.zeros((len(things), len(verbs)), dtype=np.float32)
    for column, verb in enumerate(verbs):
        objects = _objects_of(verb, pack)
        for name in objects.keys() & rows_of.keys():
            counts[rows_of[name], column] += objects[name]
    return np.log1p(counts)


@lru_cache(maxsize=20_000)
def _objects_of(verb: str, pack: Pack) -> dict[str, int]:
    return pack.facts.objects_of(verb) if pack.wordnet.senses(verb, VERB) else {}


def _named_after(things: Sequence[Thing], concepts: Concepts, pack: Pack) -> Signals:
    """Whether a use's verb or object is in the thing's name, as its head or as a modifier."""
    by_verb: dict[str, list[int]] = {}
    by_object: dict[str, list[int]] = {}
    for column, wording in enumerate(concepts.wordings):
        by_verb.setdefault(wording.key, []).append(column)
        for word in wording.rest:
            by_object.setdefault(word, []).append(column)
    found = np.zeros((5, len(things), len(concepts)), dtype=np.float32)
    for row, thing in enumerate(things):
        # The noun of "cutting tool" is no object: it says what sort of thing is wanted.
        for kind in by_object.keys() & named_hypernyms(thing, pack).keys():
            found[4, row, by_object[kind]] = 1
        for is_modifier, root in _roots(thing, pack):
            found[int(is_modifier), row, by_verb.get(root, [])] = 1
            found[2 + is_modifier, row, by_object.get(root, [])] = 1
    names = ("head_is_verb", "modifier_is_verb", "head_is_object", "modifier_is_object", "kind")
    return {f"name.{name}": values for name, values in zip(names, found, strict=True)}


@lru_cache(maxsize=20_000)
def _roots(thing: Thing, pack: Pack) -> set[tuple[bool, str]]:
    """The words of a thing's names and what they are made from, and whether each modifies."""
    roots = set()
    for name in pack.wordnet.synonyms(thing.synset):
        words = [*thing.modifiers, *name.split()]
        for at, word in enumerate(words, start=1):
            noun = pack.wordnet.singular(word)
            forms = (noun, verb_of_tool(noun, pack), *pack.wordnet.bases(word, VERB))
            roots |= {(at < len(words), form) for form in forms if form}
    return roots


def _kinship(things: Sequence[Thing], concepts: Concepts, pack: Pack) -> Signals:
    wordnet = pack.wordnet
    nearest = np.zeros((len(things), len(concepts)), dtype=np.float32)
    other_sense = np.zeros_like(nearest)
    column_of = {wording.name: column for column, wording in enumerate(concepts.wordings)}
    for row, thing in enumerate(things):
        above = [s for s, distance in kinds_above(thing, wordnet).items() if distance] or [
            thing.synset
        ]
        names = [wordnet.synonyms(synset)[0] for synset in above]
        nearest[row] = (pack.vectors.of(names) @ concepts.vectors.T).max(axis=0)
        # WordNet splits what people do not: the bowl that is a vessel, and the one that is a dish.
        for sense in wordnet.senses(wordnet.synonyms(thing.synset)[0]):
            if is_physical(sense, wordnet):
                closeness = wordnet.wu_palmer(sense, thing.synset)
                for synset in wordnet.ancestors(sense):
                    for name in column_of.keys() & set(wordnet.synonyms(synset)):
                        cell = row, column_of[name]
                        other_sense[cell] = max(other_sense[cell], closeness)
    return {"taxonomy.nearest": nearest, "taxonomy.other_sense": other_sense}
