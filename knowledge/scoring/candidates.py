"""The concepts worth scoring for a thing: clean words that some source suggests."""

from functools import lru_cache

import numpy as np

from ..lexicon.classes import kinds_above
from ..lexicon.concepts import AT_LOCATION, HAS_PROPERTY, IS_A, MERE_PLACES, USED_FOR, concept_named
from ..lexicon.things import Thing, is_physical
from ..pack.pack import Pack
from ..pack.wordnet import ADJECTIVE, VERB
from .expected import ANSWERED_BY
from .likeness import expected, likeness_of
from .stated import said_of, sources_of
from .wording import DWELLINGS

_MOST_EXPECTED = 10
_MOST_STATED = 12
_LEAST_PROBABILITY = 0.004
# A concept that fewer things than this have in ConceptNet may be a slip or a joke.
_LEAST_MENTIONS = {IS_A: 12, AT_LOCATION: 4, HAS_PROPERTY: 6, USED_FOR: 3}
_PLACES = frozenset({"noun.artifact", "noun.location", "noun.object", "noun.body"})
_NO_PLACES = frozenset({"noun.animal", "noun.food"})
# People say these of anything, and they tell a robot nothing.
_PRAISE = (
    "useful",
    "good",
    "nice",
    "practical",
    "handy",
    "convenient",
    "important",
    "easy",
    "difficult",
    "personal",
    "functional",
    "popular",
)
_LIKE_PRAISE = 0.7
# Verbs that mean nothing without an object.
_LIGHT_VERBS = frozenset(
    {"be", "do", "get", "give", "go", "have", "keep", "make", "put", "take", "use"}
    | {"add", "come", "perform", "provide", "taste", "tell", "work"}
)


def candidates_for(thing: Thing, relation: str, pack: Pack) -> list[str]:
    if relation == IS_A:
        above = [s for s, steps in kinds_above(thing, pack.wordnet).items() if 0 < steps <= 3]
        suggested = [pack.wordnet.synonyms(synset)[0] for synset in above]
    else:
        suggested = _expected(thing, relation, pack)
    if relation == USED_FOR:  # A sewing machine sews.
        name = pack.wordnet.synonyms(thing.synset)[0]
        gerunds = [word for word in [*thing.modifiers, *name.split()[:-1]] if word.endswith("ing")]
        suggested += [verb for word in gerunds for verb in pack.wordnet.bases(word, VERB)][:1]
    stated = _stated(thing, relation, pack)
    names = {concept_named(relation, name, pack) for name in suggested + stated}
    if relation == USED_FOR:
        return sorted(names - _LIGHT_VERBS)
    if relation == HAS_PROPERTY:
        return sorted(name for name in names if not _is_praise(name, pack))
    if relation == AT_LOCATION:
        names = {name for name in names if _is_somewhere(name, pack)}
    return sorted(names.difference(pack.wordnet.synonyms(thing.synset)))


@lru_cache(maxsize=10_000)
def _is_somewhere(name: str, pack: Pack) -> bool:
    """Whether one could go and look there: not in Japan, in a cow or in "a room"."""
    wordnet = pack.wordnet
    senses = wordnet.senses(name) or wordnet.senses(name.split()[-1])
    if name in MERE_PLACES | DWELLINGS or not senses or wordnet.is_proper(senses[0]):
        return False
    categories = [wordnet.category(sense) for sense in senses[:3]]
    return categories[0] not in _NO_PLACES and not _PLACES.isdisjoint(categories)


@lru_cache(maxsize=10_000)
def _is_praise(name: str, pack: Pack) -> bool:
    return pack.vectors.closeness(name, _PRAISE) >= _LIKE_PRAISE


def _expected(thing: Thing, relation: str, pack: Pack) -> list[str]:
    words = []
    for name in ANSWERED_BY[relation]:
        question = pack.expectations[name]
        probabilities = expected(question, [likeness_of(thing, pack).itself])[0][0]
        probabilities = probabilities * question.fit_to_list
        best = np.argpartition(-probabilities, _MOST_EXPECTED)[:_MOST_EXPECTED]
        words += [question.words[at] for at in best if probabilities[at] >= _LEAST_PROBABILITY]
    return words


def _stated(thing: Thing, relation: str, pack: Pack) -> list[str]:
    weights: dict[str, float] = {}
    for source in sources_of(thing, pack):
        if source.distance <= 1:
            for name, statements in said_of(source.subject, relation, pack).by_concept.items():
                weight = sum(fit * fact.weight for fact, fit in statements) / (1 + source.distance)
                weights[name] = weights.get(name, 0.0) + weight
    ranked = sorted((name for name in weights if weights[name] > 0), key=lambda n: (-weights[n], n))
    return [name for name in ranked[: 3 * _MOST_STATED] if _is_clean(name, relation, pack)][
        :_MOST_STATED
    ]


@lru_cache(maxsize=50_000)
def _is_clean(name: str, relation: str, pack: Pack) -> bool:
    wordnet = pack.wordnet
    mentions = pack.facts.count_pointing_at(name, relation)
    if relation == USED_FOR:
        mentions += sum(pack.facts.objects_of(name).values())
    if relation == HAS_PROPERTY:
        material = pack.facts.count_pointing_at(name, "MadeOf") >= _LEAST_MENTIONS[relation]
        adjective = mentions >= _LEAST_MENTIONS[relation] and wordnet.senses(name, ADJECTIVE)
        return name.isalpha() and bool(material or (adjective and _mostly(name, ADJECTIVE, pack)))
    if mentions < _LEAST_MENTIONS[relation]:
        return False
    if relation == USED_FOR:
        return name.isalpha() and bool(wordnet.senses(name, VERB)) and _mostly(name, VERB, pack)
    # Real compounds only: WordNet's own, or two names of things, as in "kitchen cabinet".
    words = [name] if wordnet.senses(name) or relation == IS_A else name.split()
    return len(words) <= 2 and all(
        any(is_physical(sense, wordnet) for sense in wordnet.senses(word)[:3]) for word in words
    )


def _mostly(word: str, pos: str, pack: Pack) -> bool:
    """Whether a word is often this part of speech: "cook" is a verb, and "foot" hardly."""
    counts = pack.wordnet.tag_counts
    return 3 * (sum(counts(word, pos).values()) + 1) >= sum(counts(word, "").values()) + 1
