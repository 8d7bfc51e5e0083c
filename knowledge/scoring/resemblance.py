"""Whether one thing can play another's role, or only looks like it, or goes with it."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..lexicon.classes import Class, is_in
from ..lexicon.concepts import USED_FOR
from ..lexicon.things import Thing
from ..pack.expectations import QUESTIONS
from ..pack.pack import Pack
from ..pack.vectors import unit
from ..pack.wordnet import ADJECTIVE
from . import materials, natures
from .coefficients import Signals
from .likeness import expected, likeness_of, row_of_word
from .wording import wording_of

# The broad roles besides a vessel's. A substitute has the missing thing's, and no other.
_ROLES: tuple[Class, ...] = (
    ("implement.n.01", "cutlery.n.02"),
    ("appliance.n.02", "machine.n.01", "electronic_equipment.n.01"),
    ("furniture.n.01", "structure.n.01"),
    ("fabric.n.01", "clothing.n.01", "paper.n.01"),
)
_VESSEL, _TOOL = 0, 1
# Where a thing is kept and what it acts on name its companions, which are no substitutes.
_OF_COMPANIONS = ("place", "use", "patient")
# Closed compounds share a head too: "washcloth" and "table cloth".
_HEAD_LETTERS = 5
_VERY_CLOSE = 0.6
_NAMING_SHARPNESS = 14.0
_NEVER_NAMED = 1e-4


class _Outline(NamedTuple):
    """One thing, or several along a first axis.

    `answers` is what is expected of it [question, word], and `companions` those words' mean vector.
    `alternatives` is the chance of each word in its place, and `names` how well each word names it.
    """

    vector: np.ndarray
    answers: np.ndarray
    companions: np.ndarray
    alternatives: np.ndarray
    names: np.ndarray
    roles: np.ndarray
    is_consumed: np.ndarray


def resemblance_signals(
    missing: Thing, candidates: Sequence[Thing], uses: Sequence[str], pack: Pack
) -> Signals:
    wanted, offered = _outline(missing, pack), _outlines(tuple(candidates), pack)
    acted_on = [" ".join(wording_of(USED_FOR, use, pack).rest) for use in uses]
    return {
        **_likeness(wanted, offered, pack),
        **_roles(wanted, offered, acted_on, pack),
        **_kinship(missing, candidates, pack),
    }


def _likeness(wanted: _Outline, offered: _Outline, pack: Pack) -> Signals:
    cosines = offered.vector @ wanted.vector
    overlaps = dict(
        zip(QUESTIONS, np.einsum("cqw,qw->qc", offered.answers, wanted.answers), strict=True)
    )
    usual = pack.expectations["alternative"].mean_probability
    return {
        "likeness.vectors": cosines,
        "likeness.close": np.maximum(cosines - _VERY_CLOSE, 0),
        "likeness.vectors_and_use": cosines * overlaps["use"],
        **{f"likeness.{question}": overlap for question, overlap in overlaps.items()},
        "alternative.named": np.log(offered.names @ wanted.alternatives + _NEVER_NAMED),
        "alternative.usually_named": np.log(offered.names @ usual + _NEVER_NAMED),
        "alternative.reversed": np.log(offered.alternatives @ wanted.names + _NEVER_NAMED),
        "alternative.usually_reversed": np.log([usual @ wanted.names + _NEVER_NAMED]),
    }


def _roles(wanted: _Outline, offered: _Outline, acted_on: Sequence[str], pack: Pack) -> Signals:
    objects, is_vessel = pack.vectors.of(acted_on), wanted.roles[_VESSEL]
    signals = {
        "role.consumed": offered.is_consumed & wanted.is_consumed,
        "role.one_consumed": offered.is_consumed != wanted.is_consumed,
        "role.shared": (offered.roles & wanted.roles).any(axis=1),
        "role.lacking": (offered.roles < wanted.roles).sum(axis=1),
        "role.other": (offered.roles > wanted.roles).sum(axis=1),
        "role.vessel_lacking": offered.roles[:, _VESSEL] < is_vessel,
        "role.tool_for_vessel": offered.roles[:, _TOOL] & is_vessel,
        "role.acted_on": (offered.vector @ objects.T).max(axis=1) - (objects @ wanted.vector).max(),
        "role.holds_it": _holding(acted_on[0] if is_vessel else "", offered, pack),
    }
    for at, question in enumerate(_OF_COMPANIONS):
        signals[f"role.{question}"] = offered.vector @ wanted.companions[at]
        signals[f"role.{question}_reversed"] = offered.companions[:, at] @ wanted.vector
    return signals


def _holding(contents: str, offered: _Outline, pack: Pack) -> np.ndarray:
    """How much more than usual the contents are expected in each thing: water in a jug."""
    if not contents or (row := row_of_word(contents.split()[-1], pack)) is None:
        return np.zeros(1)
    question = pack.expectations["place"]
    nearest = (offered.vector @ question.word_vectors.T).argmax(axis=1)
    return (question.logs(np.array([row]))[0] - question.mean_log)[nearest]


def _kinship(missing: Thing, candidates: Sequence[Thing], pack: Pack) -> Signals:
    words = missing.name.split()
    same_head = np.array(
        [c.name[-_HEAD_LETTERS:].split()[-1] == words[-1][-_HEAD_LETTERS:] for c in candidates]
    )
    same_word = np.array([not set(words).isdisjoint(c.name.split()) for c in candidates])
    return {
        "kind.wu_palmer": np.array(
            [pack.wordnet.wu_palmer(missing.synset, c.synset) for c in candidates]
        ),
        "kind.same": np.array([c.synset == missing.synset for c in candidates]),
        "kind.same_but_described": np.array([_is_variant(c, missing, pack) for c in candidates]),
        "name.same_head": same_head,
        "name.other_word": same_word & ~same_head,
    }


def _is_variant(thing: Thing, other: Thing, pack: Pack) -> bool:
    """Whether they differ in looks or material only, as a red mug does. A noun names a new job."""
    if thing.synset != other.synset:
        return False
    words = set(thing.modifiers) ^ set(other.modifiers)
    words -= {materials.material_named(thing, pack), materials.material_named(other, pack)}
    return all(pack.wordnet.senses(word, ADJECTIVE) for word in words)


@lru_cache(maxsize=8)
def _outlines(things: tuple[Thing, ...], pack: Pack) -> _Outline:
    return _Outline(*map(np.array, zip(*(_outline(thing, pack) for thing in things), strict=True)))


@lru_cache(maxsize=1_000)
def _outline(thing: Thing, pack: Pack) -> _Outline:
    likeness, questions = likeness_of(thing, pack), pack.expectations
    answers = {name: expected(questions[name], [likeness.itself])[0][0] for name in QUESTIONS}
    is_vessel = natures.is_vessel(thing, pack)
    return _Outline(
        likeness.vector,
        # The cosine of square roots is the Bhattacharyya overlap of two distributions.
        unit(np.sqrt(list(answers.values()))),
        unit(np.array([answers[name] @ questions[name].word_vectors for name in _OF_COMPANIONS])),
        answers["alternative"],
        _names(thing, pack),
        np.array([is_vessel, *(not is_vessel and is_in(thing.synset, r, pack) for r in _ROLES)]),
        np.array(materials.is_stuff(thing, pack) or natures.is_food(thing, pack)),
    )


def _names(thing: Thing, pack: Pack) -> np.ndarray:
    """The model's answers are single words, so a thing is known by those closest to it."""
    question = pack.expectations["alternative"]
    cosines = question.word_vectors @ likeness_of(thing, pack).vector
    weights = np.exp(_NAMING_SHARPNESS * (cosines - max(cosines.max(), 0.8)))
    for name in [] if thing.modifiers else pack.wordnet.synonyms(thing.synset)[:2]:
        if name in question.column_of:
            weights[question.column_of[name]] = 1
    return weights
