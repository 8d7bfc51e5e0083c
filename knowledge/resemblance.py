"""Whether one thing can play another's role: how alike they are, and what rules it out."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from . import materials, natures
from .classes import Class, is_in
from .coefficients import Signals
from .completion.likeness import expected, likeness_of, vectors_of
from .completion.wording import wording_of
from .concepts import USED_FOR
from .expectations import QUESTIONS
from .modifiers import is_imitation, is_spoilt
from .pack import Pack
from .things import Thing
from .vectors import unit

# The broad roles that a thing can play. A substitute has the missing thing's, and no other.
_ROLES: tuple[Class, ...] = (
    ("container.n.01", "cooking_utensil.n.01"),
    ("implement.n.01", "cutlery.n.02"),
    ("appliance.n.02", "machine.n.01", "electronic_equipment.n.01"),
    ("furniture.n.01", "structure.n.01"),
    ("fabric.n.01", "clothing.n.01", "paper.n.01"),
)
# Where a thing is kept and what it acts on name its companions, which are no substitutes.
_OF_COMPANIONS = [QUESTIONS.index(name) for name in ("place", "use", "patient")]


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
    return {**signals, "role.acted_on": likeness[1:].max(axis=1) - likeness[0].max()}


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
    same_head = missing.name.split()[-1] == candidate.name.split()[-1]
    return {
        "likeness.vectors": wanted.vector @ offered.vector,
        **{f"likeness.{name}": overlaps[at] for at, name in enumerate(QUESTIONS)},
        "kind.wu_palmer": pack.wordnet.wu_palmer(missing.synset, candidate.synset),
        "kind.same": missing.synset == candidate.synset,
        "kind.consumed": wanted.is_consumed and offered.is_consumed,
        "kind.one_consumed": wanted.is_consumed != offered.is_consumed,
        "role.shared": (wanted.roles & offered.roles).any(),
        "role.vessel_lacking": wanted.roles[0] > offered.roles[0],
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
    companions = [answers[at] @ questions[at].word_vectors for at in _OF_COMPANIONS]
    roles = np.array([is_in(thing.synset, role, pack) for role in _ROLES])
    roles[0] &= not is_in(thing.synset, ("cutlery.n.02",), pack)  # WordNet's spoon is a container.
    return _Outline(
        likeness.vector,
        unit(np.sqrt(answers)),  # The cosine of square roots is the Bhattacharyya overlap.
        unit(np.array(companions)),
        roles,
        materials.is_stuff(thing, pack) or natures.is_food(thing, pack),
    )
