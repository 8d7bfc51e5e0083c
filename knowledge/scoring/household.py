"""The pack's household things, for questions that name no objects to choose among."""

from collections.abc import Sequence

import numpy as np

from ..lexicon.common_names import common_name
from ..lexicon.things import Thing
from ..pack.pack import Pack
from .expected import ANSWERED_BY
from .likeness import expected, likeness_of, row_of_word

HOUSEHOLD_THINGS = 1500
_SHORTLIST = 30
# So many of the things that the language model names in a thing's place are always listed.
_ALTERNATIVES = 10


def household_shortlist(
    attributes: Sequence[tuple[str, str]], pack: Pack, like: Thing | None = None
) -> list[Thing]:
    """The household things that best suit some (relation, concept) pairs, by a rough test."""
    expectations, wordnet = pack.expectations, pack.wordnet
    vectors = expectations.thing_vectors[:HOUSEHOLD_THINGS]
    rows = np.arange(len(vectors))
    scores = -np.log(rows + 200.0)  # The most familiar come first.
    for relation, concept in attributes:
        vector = pack.vectors.of([concept])[0]
        question = expectations[ANSWERED_BY[relation][0]]
        words = np.argsort(-(question.word_vectors @ vector))[:3]
        scores += _standard(question.logs(rows)[:, words].max(axis=1)) + _standard(vectors @ vector)
    named = []
    if like is not None:
        likeness, question = likeness_of(like, pack), expectations["alternative"]
        scores += 1.5 * _standard(vectors @ likeness.vector)
        words = np.argsort(-expected(question, [likeness.itself])[0][0])[:_ALTERNATIVES]
        named = [row for at in words if (row := row_of_word(question.words[at], pack)) is not None]

    by_name: dict[str, Thing] = {}
    for row in [*named, *np.argsort(-scores, kind="stable")[: 2 * _SHORTLIST].tolist()]:
        synset = expectations.things[row]
        name = common_name(synset, wordnet, pack.facts)
        by_name.setdefault(name, Thing(synset, (), name, wordnet.name(synset)))
    return list(by_name.values())[:_SHORTLIST]


def _standard(values: np.ndarray) -> np.ndarray:
    return (values - values.mean()) / (values.std() + 1e-9)
