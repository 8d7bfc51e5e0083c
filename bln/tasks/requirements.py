"""What a substitute must be, such as `HasProperty(x,Metal), !HasProperty(x,Toxic)`."""

from collections.abc import Iterable, Sequence

import numpy as np

from ...common.arguments import tuple_of
from ...knowledge import HAS_PROPERTY, Basis, Thing, negated
from ..asking.beliefs import given_each, is_member
from ..asking.naming import attribute_named
from ..asking.questions import Claim, read_conditions
from ..state.knowing import LIKELY
from ..state.situation import Situation
from ..state.tables import Attribute
from ..template import parse_literals


def read_requirements(situation: Situation, require: str | Iterable[str]) -> list[Claim]:
    texts = (
        [require] if isinstance(require, str) else tuple_of(require, str, "requirements as text")
    )
    literals = [literal for text in texts for literal in parse_literals(text)]
    return [_without_negation(situation, claim) for claim in read_conditions(situation, literals)]


def meeting(situation: Situation, things: Sequence[Thing], claims: Sequence[Claim]) -> np.ndarray:
    """Whether each thing is known to meet every requirement. "Unknown" meets none."""
    met = np.ones(len(things), dtype=bool)
    for _, subject, value, _ in claims:
        if isinstance(subject, Thing):
            met &= [is_member(situation, thing, subject) == value for thing in things]
        else:
            probabilities, bases = given_each(situation, things, [subject])
            met &= ((probabilities[:, 0] > LIKELY) == value) & (bases[:, 0] != Basis.NOTHING)
    return met


def _without_negation(situation: Situation, claim: Claim) -> Claim:
    """`HasProperty(x,Nontoxic)` asks as much as `!HasProperty(x,Toxic)` does."""
    if not isinstance(claim.subject, Attribute) or claim.subject.relation != HAS_PROPERTY:
        return claim
    denied = negated(claim.subject.concept, situation.knowledge(claim.name).pack)
    if denied is None:
        return claim
    attribute = attribute_named(situation, HAS_PROPERTY, denied)
    return Claim(claim.object, attribute, not claim.value, denied)
