"""Whether one thing can play another's role: how alike they are, and what rules it out."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from . import natures
from .coefficients import Signals
from .completion.likeness import expected, likeness_of
from .completion.wording import wording_of
from .concepts import USED_FOR
from .expectations import QUESTIONS
from .modifiers import is_imitation, is_spoilt
from .pack import Pack
from .things import Thing
from .vectors import unit


class _Outline(NamedTuple):
    """Unit vectors: the thing's own, and what is expected of it [question, word]."""

    vector: np.ndarray
    answers: np.ndarray


def resemblance_signals(missing: Thing, candidates: Sequence[Thing], pack: Pack) -> Signals:
    """How like `missing` each candidate is, in kind and in what is expected of it."""
    wanted = _outline(missing, pack)
    outlines = [_outline(candidate, pack) for candidate in candidates]
    overlaps = np.array([np.einsum("qw,qw->q", o.answers, wanted.answers) for o in outlines])
    kinship = np.array([_kinship(missing, candidate, pack) for candidate in candidates])
    return {
        "likeness.vectors": np.array([outline.vector for outline in outlines]) @ wanted.vector,
        "kind.wu_palmer": kinship[:, 0],
        "kind.both_vessels": kinship[:, 1],
        "kind.one_vessel": kinship[:, 2],
        "kind.stuff": kinship[:, 3],
        **{f"likeness.{name}": overlaps[:, at] for at, name in enumerate(QUESTIONS)},
    }


@lru_cache(maxsize=200_000)
def objection(missing: Thing, candidate: Thing, uses: tuple[str, ...], pack: Pack) -> str | None:
    """Why `candidate` must not be offered in place of `missing`, however alike they seem."""
    if is_spoilt(candidate, pack):
        return "it is broken or spoilt"
    if is_imitation(candidate, pack) and not is_imitation(missing, pack):
        return "it is an imitation"
    if natures.is_food(missing, pack):
        return None if natures.is_food(candidate, pack) else "it is not known to be food"
    verbs = [wording_of(USED_FOR, use, pack).key for use in uses]
    is_for_meals = any(natures.is_about_meals(verb, pack) for verb in verbs)
    if is_for_meals and natures.is_unfit_to_swallow(candidate, pack):
        return "it is not known to be food"
    if _is_consumed(missing, pack) != _is_consumed(candidate, pack):
        return "one is a substance, and the other an object"
    meets_heat = any(natures.meets_heat(use, pack) for use in uses)
    holds_it = natures.is_vessel(missing, pack) or natures.is_heatproof(missing, pack)
    if meets_heat and holds_it and natures.melts_or_burns(candidate, pack):
        return None if natures.melts_or_burns(missing, pack) else "it would melt or burn"
    return None


def _is_consumed(thing: Thing, pack: Pack) -> bool:
    return natures.is_stuff(thing, pack) or natures.is_food(thing, pack)


@lru_cache(maxsize=200_000)
def _kinship(missing: Thing, candidate: Thing, pack: Pack) -> tuple[float, bool, bool, bool]:
    vessels = natures.is_vessel(missing, pack) + natures.is_vessel(candidate, pack)
    wu_palmer = pack.wordnet.wu_palmer(missing.synset, candidate.synset)
    return wu_palmer, vessels == 2, vessels == 1, _is_consumed(missing, pack)


@lru_cache(maxsize=2_000)
def _outline(thing: Thing, pack: Pack) -> _Outline:
    likeness = likeness_of(thing, pack)
    # The cosine of square roots is the Bhattacharyya overlap of two distributions.
    answers = [expected(pack.expectations[name], [likeness.itself])[0][0] for name in QUESTIONS]
    return _Outline(likeness.vector, unit(np.sqrt(answers)))
