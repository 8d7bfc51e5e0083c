"""Whether one thing can play another's role: how alike they are, and what rules it out."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from . import materials, natures
from .classes import Class, is_in
from .coefficients import Signals
from .completion.likeness import expected, likeness_of, row_of_word, vectors_of
from .completion.wording import wording_of
from .concepts import USED_FOR
from .expectations import QUESTIONS
from .modifiers import is_imitation, is_spoilt
from .pack import Pack
from .things import Thing
from .vectors import unit

# The broad roles besides a vessel's. A substitute has the missing thing's, and no other.
_ROLES: tuple[Class, ...] = (
    ("implement.n.01", "cutlery.n.02"),
    ("appliance.n.02", "machine.n.01", "electronic_equipment.n.01"),
    ("furniture.n.01", "structure.n.01"),
    ("fabric.n.01", "clothing.n.01", "paper.n.01"),
)
# Where a thing is kept and what it acts on name its companions, which are no substitutes.
_OF_COMPANIONS = [QUESTIONS.index(name) for name in ("place", "use", "patient")]
_HEAD_LETTERS = 5


class _Outline(NamedTuple):
    """Unit vectors: the thing's own, what is expected of it [question, word], and those words'."""

    vector: np.ndarray
    answers: np.ndarray
    companions: np.ndarray
    roles: np.ndarray
    is_consumed: bool


def resemblance_signals(
    missing: Thing, candidates: Sequence[Thing], uses: Sequence[str], pack: Pack
) -> Signals:
    """How like `missing` each candidate is, and whether it is rather what goes with it."""
    comparisons = [_comparison(missing, candidate, pack) for candidate in candidates]
    signals = {name: np.array([own[name] for own in comparisons]) for name in comparisons[0]}
    acted_on = [" ".join(wording_of(USED_FOR, use, pack).rest) for use in uses]
    likeness = vectors_of([missing, *candidates], pack) @ pack.vectors.of(acted_on).T
    contents = acted_on[0] if natures.is_vessel(missing, pack) else ""
    return {
        **signals,
        "role.acted_on": likeness[1:].max(axis=1) - likeness[0].max(),
        "role.holds_it": np.array([_holds(thing, contents, pack) for thing in candidates]),
    }


@lru_cache(maxsize=100_000)
def _holds(thing: Thing, contents: str, pack: Pack) -> float:
    """How much more than usual the contents are expected in this thing: water in a jug."""
    if not contents or (row := row_of_word(contents.split()[-1], pack)) is None:
        return 0.0
    question = pack.expectations["place"]
    words = np.argsort(-(question.word_vectors @ likeness_of(thing, pack).vector))[:2]
    return float((question.logs(np.array([row]))[0] - question.mean_log)[words].mean())


@lru_cache(maxsize=200_000)
def objection(missing: Thing, candidate: Thing, uses: tuple[str, ...], pack: Pack) -> str | None:
    """Why `candidate` must not be offered in place of `missing`, however alike they seem."""
    if is_spoilt(candidate, pack):
        return "it is broken or spoilt"
    if is_imitation(candidate, pack) and not is_imitation(missing, pack):
        return "it is an imitation"
    if natures.is_food(missing, pack):
        if natures.is_for_animals(candidate, pack) and not natures.is_for_animals(missing, pack):
            return "it is food for animals"
        return None if natures.is_food(candidate, pack) else "it is not known to be food"
    verbs = [wording_of(USED_FOR, use, pack).key for use in uses]
    is_for_meals = any(natures.is_about_meals(verb, pack) for verb in verbs)
    if is_for_meals and natures.is_unfit_to_swallow(candidate, pack):
        return "it is not known to be food"
    if natures.is_food(candidate, pack) and not materials.is_stuff(missing, pack):
        return "it is a food, and the missing thing is an object"
    meets_heat = any(natures.meets_heat(use, pack) for use in uses)
    holds_it = natures.is_vessel(missing, pack) or materials.is_heatproof(missing, pack)
    if meets_heat and holds_it and materials.melts_or_burns(candidate, pack):
        return None if materials.melts_or_burns(missing, pack) else "it would melt or burn"
    return None


@lru_cache(maxsize=100_000)
def _comparison(missing: Thing, candidate: Thing, pack: Pack) -> dict[str, float]:
    wanted, offered = _outline(missing, pack), _outline(candidate, pack)
    overlaps = np.einsum("qw,qw->q", wanted.answers, offered.answers)
    towards, back = wanted.companions @ offered.vector, offered.companions @ wanted.vector
    words = [set(thing.name.split()) for thing in (missing, candidate)]
    heads = [thing.name.split()[-1] for thing in (missing, candidate)]
    # Closed compounds too: "washcloth" and "table cloth".
    same_head = heads[0][-_HEAD_LETTERS:] == heads[1][-_HEAD_LETTERS:]
    return {
        "likeness.vectors": wanted.vector @ offered.vector,
        "likeness.close": max(wanted.vector @ offered.vector - 0.6, 0),
        "likeness.vectors_and_use": wanted.vector
        @ offered.vector
        * overlaps[QUESTIONS.index("use")],
        **{f"likeness.{name}": overlaps[at] for at, name in enumerate(QUESTIONS)},
        "kind.wu_palmer": pack.wordnet.wu_palmer(missing.synset, candidate.synset),
        "kind.same": missing.synset == candidate.synset,
        "kind.consumed": wanted.is_consumed and offered.is_consumed,
        "kind.one_consumed": wanted.is_consumed != offered.is_consumed,
        "role.shared": (wanted.roles & offered.roles).any(),
        "role.vessel_lacking": wanted.roles[0] > offered.roles[0],
        "role.tool_for_vessel": wanted.roles[0] and offered.roles[1],
        "role.lacking": (wanted.roles > offered.roles).sum(),
        "role.other": (wanted.roles < offered.roles).sum(),
        **{f"role.{QUESTIONS[q]}": towards[at] for at, q in enumerate(_OF_COMPANIONS)},
        **{f"role.{QUESTIONS[q]}_reversed": back[at] for at, q in enumerate(_OF_COMPANIONS)},
        "name.same_head": same_head,
        "name.other_word": not same_head and not words[0].isdisjoint(words[1]),
    }


@lru_cache(maxsize=2_000)
def _outline(thing: Thing, pack: Pack) -> _Outline:
    likeness, questions = likeness_of(thing, pack), [pack.expectations[q] for q in QUESTIONS]
    answers = [expected(question, [likeness.itself])[0][0] for question in questions]
    is_vessel = natures.is_vessel(thing, pack)
    companions = [answers[at] @ questions[at].word_vectors for at in _OF_COMPANIONS]
    roles = [not is_vessel and is_in(thing.synset, role, pack) for role in _ROLES]
    return _Outline(
        likeness.vector,
        unit(np.sqrt(answers)),  # The cosine of square roots is the Bhattacharyya overlap.
        unit(np.array(companions)),
        np.array([is_vessel, *roles]),
        materials.is_stuff(thing, pack) or natures.is_food(thing, pack),
    )
