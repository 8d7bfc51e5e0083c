"""What ConceptNet, users' own facts and WordNet's definitions say of a thing and of its kinds."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..lexicon.classes import kinds_above
from ..lexicon.concepts import AT_LOCATION, HAS_PROPERTY, IS_A, USED_FOR, concept_named
from ..lexicon.things import Thing
from ..lexicon.words import UnknownWordError
from ..pack.facts import Fact
from ..pack.pack import Pack
from ..pack.spelling import content_words, plain
from ..pack.wordnet import VERB, Link, Synset
from ..weights.scorer import Features, product
from .descriptions import Descriptions
from .grid import Grid
from .listings import table_of
from .phrases import Phrase
from .statements import Statement, statements_about
from .vulgarity import is_vulgar

INHERITED_FEATURES = ("inherited.weight", "inherited.likeness")

_READ_AS = {
    IS_A: ("IsA",),
    AT_LOCATION: ("AtLocation",),
    HAS_PROPERTY: ("HasProperty", "MadeOf"),
    USED_FOR: ("UsedFor", "CapableOf"),
}
_DEFINED_FOR = "is defined by WordNet as being for"
_FURTHEST_KIND = 4
_KEPT_PER_STEP = 0.7
_NAMES = 3
# Among hundreds of facts, some joke is close to any concept.
_MATCHED_SOFTLY = 60


class Said(NamedTuple):
    """By concept, the sum of the weights that speak for it, and the facts that have them."""

    weights: dict[str, float]
    facts: dict[str, list[Fact]]


def stated_weights(things: Descriptions, relation: str, phrases: Sequence[Phrase]) -> np.ndarray:
    """The weight of what is said of each thing by name, less that of what is denied."""
    return things.remembered(_weights_by_name, relation).columns(
        [phrase.name for phrase in phrases]
    )


@lru_cache(maxsize=1024)
def said_by_name(thing: Thing, relation: str, pack: Pack) -> Said:
    """Whatever its sense: the scorer's other features tell when a fact is about another."""
    facts = [f for name in _names(thing, pack) for f in pack.facts.about(name, _READ_AS[relation])]
    return _by_concept([Statement(fact, 1.0) for fact in facts], relation, pack)


def has_own_facts(pack: Pack) -> bool:
    return pack.fingerprint != Pack.open().fingerprint


@lru_cache(maxsize=32_768)
def own_facts(thing: Thing, relation: str, pack: Pack) -> dict[str, Fact]:
    """By concept, the facts about a thing that a pack has and the starter pack has not."""
    found = {}
    for name in _names(thing, pack):
        shipped = set(Pack.open().facts.about(name, _READ_AS[relation]))
        for fact in sorted(set(pack.facts.about(name, _READ_AS[relation])) - shipped):
            try:
                concept, is_affirmed = _concept_of(fact.end, relation, pack)
                concept = concept_named(relation, concept, pack)
            except UnknownWordError:
                continue
            if is_affirmed or fact.weight > 0:
                denial = fact._replace(end=concept, weight=-fact.weight)
                found[concept] = fact if is_affirmed else denial
    return found


def inherited_features(
    things: Sequence[Thing], relation: str, phrases: Sequence[Phrase], pack: Pack
) -> Features:
    """From the facts that fit each thing's sense and its kinds'."""
    targets = np.array([phrase.vectors[0] for phrase in phrases]).T
    grids = np.zeros((len(INHERITED_FEATURES), len(things), len(phrases)), dtype=np.float32)
    for row, thing in enumerate(things):
        weights: dict[str, float] = {}
        for said, share in _said_of_kinds(thing, relation, pack):
            for concept, weight in said.weights.items():
                weights[concept] = weights.get(concept, 0.0) + share * weight
        own = np.array([weights.get(phrase.name, 0.0) for phrase in phrases])
        grids[0, row] = np.sign(own) * np.log1p(np.abs(own))
        firmest = sorted((c for c in weights if weights[c] > 0), key=lambda c: (-weights[c], c))
        cosines = product(pack.vectors.of(firmest[:_MATCHED_SOFTLY]), targets)
        grids[1, row] = cosines.max(axis=0, initial=0) ** 2
    return dict(zip(INHERITED_FEATURES, grids, strict=True))


def stated_facts(thing: Thing, relation: str, concept: str, pack: Pack) -> list[str]:
    """The facts behind a concept's features, the nearest and plainest first."""
    saids = [said_by_name(thing, relation, pack)]
    if not thing.is_catalogued:
        saids += [said for said, _ in _said_of_kinds(thing, relation, pack)]
    texts = (
        str(fact)
        for said in saids
        for fact in sorted(said.facts.get(concept, ()), key=lambda f: (-abs(f.weight), len(f.end)))
    )
    return [text for text in dict.fromkeys(texts) if not is_vulgar(text)]


def _weights_by_name(things: Descriptions, relation: str) -> Grid:
    return Grid([said_by_name(thing, relation, things.pack).weights for thing in things.things])


def _names(thing: Thing, pack: Pack) -> list[str]:
    if thing.is_catalogued:
        return [plain(name) for name in pack.catalogue.things[thing.entry].names[:_NAMES]]
    heads = pack.wordnet.synonyms(thing.synset)[:_NAMES]
    if not thing.modifiers:
        return heads
    # A new word is filed under the thing most like it, and is then its own modifier.
    return sorted({thing.name, *(" ".join([*thing.modifiers, head]) for head in heads)})


def _said_of_kinds(thing: Thing, relation: str, pack: Pack) -> Iterator[tuple[Said, float]]:
    for synset, distance in kinds_above(thing, pack.wordnet).items():
        if distance <= _FURTHEST_KIND:
            yield _said_of_sense(synset, relation, pack), _KEPT_PER_STEP**distance


@lru_cache(maxsize=4096)
def _said_of_sense(synset: Synset, relation: str, pack: Pack) -> Said:
    statements = statements_about(synset, _READ_AS[relation], pack)
    statements += _defined_uses(synset, pack) if relation == USED_FOR else []
    return _by_concept(statements, relation, pack)


def _by_concept(statements: Sequence[Statement], relation: str, pack: Pack) -> Said:
    said = Said({}, {})
    for fact, fit in statements:
        ends = [fact.end]
        if " " in fact.end and fact.weight > 0 and relation != HAS_PROPERTY:
            # "Fry egg" supports "fry", and "kitchen cabinet" supports "cabinet".
            ends.append(content_words(fact.end)[0 if relation == USED_FOR else -1])
        for concept, is_affirmed in dict(_concept_of(e, relation, pack) for e in ends).items():
            weight = fit * (fact.weight if is_affirmed else -fact.weight)
            said.weights[concept] = said.weights.get(concept, 0.0) + weight
            said.facts.setdefault(concept, []).append(fact)
    return said


@lru_cache(maxsize=50_000)
def _concept_of(term: str, relation: str, pack: Pack) -> tuple[str, bool]:
    """The catalogue's name for a term of ConceptNet's, and False if the term is its opposite."""
    if relation == HAS_PROPERTY:
        return pack.catalogue.property_named(term) or (term, True)
    return table_of(relation, pack.catalogue).find(term) or term, True


def _defined_uses(synset: Synset, pack: Pack) -> list[Statement]:
    """The purposes in a definition, and the verb that a tool is named after: a grater grates."""
    wordnet = pack.wordnet
    verbs = [plain(verb) for verb in wordnet.purposes(synset)]
    names = wordnet.synonyms(synset)
    for derived in wordnet.linked(synset, Link.DERIVED):
        if wordnet.category(derived).startswith(VERB):
            tools = [name for name in names if name.endswith(("er", "or"))]
            verbs += [v for v in wordnet.synonyms(derived) if any(v[:3] == t[:3] for t in tools)]
    return [Statement(Fact(names[0], _DEFINED_FOR, verb, 2.0), 1.0) for verb in sorted(set(verbs))]
