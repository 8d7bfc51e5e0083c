"""Signals from what ConceptNet and WordNet's definitions say of a thing and of its kinds."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from ..lexicon.classes import kinds_above
from ..lexicon.concepts import AT_LOCATION, HAS_PROPERTY, IS_A, USED_FOR
from ..lexicon.things import Thing
from ..pack.facts import Fact
from ..pack.pack import Pack
from ..pack.spelling import content_words, plain
from ..pack.wordnet import VERB, Link, Synset
from .coefficients import Signals
from .statements import Statement, facts_of_term, statements_about
from .wording import Concepts, Wording

_READ_AS = {
    IS_A: ("IsA",),
    AT_LOCATION: ("AtLocation",),
    HAS_PROPERTY: ("HasProperty", "MadeOf"),
    USED_FOR: ("UsedFor", "CapableOf"),
}
_DEFINED_FOR = "is defined by WordNet as being for"
_FURTHEST_KIND = 4
_KEPT_PER_STEP = 0.7
_UNRELATED = 0.3
# Among hundreds of facts, some joke is close to any concept.
_MATCHED_SOFTLY = 60


class Said(NamedTuple):
    """What is said of one sense in one relation. `by_concept` lists what supports each concept."""

    by_concept: dict[str, list[Statement]]
    vectors: np.ndarray
    fits: np.ndarray
    object_vectors: np.ndarray


class Source(NamedTuple):
    """A sense, or a compound's own name, and how far above the thing it is."""

    subject: Synset | str
    distance: int


def sources_of(thing: Thing, pack: Pack) -> Iterator[Source]:
    if thing.modifiers:
        head = pack.wordnet.synonyms(thing.synset)
        yield from (Source(" ".join([*thing.modifiers, name]), 0) for name in head)
        if thing.name == " ".join(
            thing.modifiers
        ):  # A new word, filed under the thing most like it.
            yield Source(thing.name, 0)
    for synset, distance in kinds_above(thing, pack.wordnet).items():
        if distance <= _FURTHEST_KIND:
            # A compound is its head for most purposes, so what is said of the head is stated.
            yield Source(synset, 0 if synset == thing.synset else distance)


def supporting(said: Said, wording: Wording) -> list[Statement]:
    return [s for name in sorted(wording.synonyms) for s in said.by_concept.get(name, ())]


def stated_signals(things: Sequence[Thing], concepts: Concepts, pack: Pack) -> Signals:
    columns_of: dict[str, list[int]] = {}
    for column, wording in enumerate(concepts.wordings):
        for name in wording.synonyms:
            columns_of.setdefault(name, []).append(column)

    @cache
    def matches(subject: Synset | str) -> np.ndarray:
        """Rows: assertion, denial, soft match, soft match of a verb's object."""
        said = said_of(subject, concepts.relation, pack)
        found = np.zeros((4, len(concepts)), dtype=np.float32)
        for name in said.by_concept.keys() & columns_of.keys():
            for fact, fit in said.by_concept[name]:
                found[int(fact.weight < 0), columns_of[name]] += fit * abs(fact.weight)
        if len(said.vectors):
            found[2] = _best_match(said.vectors, concepts.vectors, said.fits)
        if len(said.object_vectors):
            found[3] = _best_match(said.object_vectors, concepts.rest_vectors)
        return found

    own, inherited = np.zeros((2, 4, len(things), len(concepts)), dtype=np.float32)
    glosses, outright = np.zeros((2, len(things), len(concepts)), dtype=np.float32)
    for row, thing in enumerate(things):
        for subject, distance in sources_of(thing, pack):
            best = (inherited if distance else own)[:, row]
            np.maximum(best, matches(subject) * _KEPT_PER_STEP ** max(distance - 1, 0), out=best)
            if not distance and isinstance(subject, str) == bool(thing.modifiers):
                asserted, denied = matches(subject)[:2]
                outright[row] += np.where(denied > 0, -denied, asserted)
        glosses[row] = _best_match(_gloss_vectors(thing, pack), concepts.vectors)
    return {
        "stated.weight": np.log1p(own[0]),
        # Of a compound itself, and not of its head. A denial outweighs all that merely supports.
        "stated.outright": np.sign(outright) * np.log1p(np.abs(outright)),
        "stated.denial": np.log1p(own[1]),
        "soft.own": own[2],
        "inherited.weight": np.log1p(inherited[0]),
        "inherited.denial": np.log1p(inherited[1]),
        "soft.inherited": inherited[2],
        "object.stated": np.maximum(own[3], _KEPT_PER_STEP * inherited[3]),
        "gloss.words": glosses,
    }


@lru_cache(maxsize=50_000)
def said_of(subject: Synset | str, relation: str, pack: Pack) -> Said:
    if isinstance(subject, str):
        statements = [Statement(f, 1.0) for f in facts_of_term(subject, _READ_AS[relation], pack)]
    else:
        statements = statements_about(subject, _READ_AS[relation], pack)
        statements += _defined_uses(subject, pack) if relation == USED_FOR else []
    by_concept: dict[str, list[Statement]] = {}
    fits: dict[str, float] = {}
    objects = set()
    for at, statement in enumerate(sorted(statements, key=_firmest_and_shortest)):
        fact = statement.fact
        names, rest = [fact.end], []
        if " " in fact.end and fact.weight > 0 and relation != HAS_PROPERTY:
            # "Fry egg" supports "fry", and "kitchen cabinet" supports "cabinet".
            words = content_words(fact.end)
            names.append(words[0] if relation == USED_FOR else words[-1])
            rest = words[1:] if relation == USED_FOR else []
        for name in names:
            by_concept.setdefault(name, []).append(statement)
        if fact.weight > 0 and at < _MATCHED_SOFTLY:
            fits.update({name: max(fits.get(name, 0.0), statement.fit) for name in names})
            objects.update(rest)
    return Said(
        by_concept,
        pack.vectors.of(list(fits)),
        np.array(list(fits.values()), dtype=np.float32),
        pack.vectors.of(sorted(objects)),
    )


def _firmest_and_shortest(statement: Statement) -> tuple[float, int]:
    return -abs(statement.fact.weight), statement.fact.end.count(" ")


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


@lru_cache(maxsize=20_000)
def _gloss_vectors(thing: Thing, pack: Pack) -> np.ndarray:
    wordnet = pack.wordnet
    words = wordnet.gloss_words(thing.synset) + wordnet.synonyms(thing.synset)
    return pack.vectors.of([*words, *thing.modifiers])


def _best_match(
    vectors: np.ndarray, targets: np.ndarray, fits: np.ndarray | None = None
) -> np.ndarray:
    """For each target, from 0 for nothing related to 1 for the same words."""
    closeness = np.maximum(vectors @ targets.T - _UNRELATED, 0) / (1 - _UNRELATED)
    return (closeness if fits is None else closeness * fits[:, None]).max(axis=0)
