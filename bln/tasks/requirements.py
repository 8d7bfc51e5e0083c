"""What a substitute must be: `HasProperty(x,Metal), !HasProperty(x,Toxic)`, or `vegan`."""

from collections.abc import Iterable, Sequence

from ...common.arguments import tuple_of
from ...knowledge import HAS_PROPERTY, Basis
from ..model.facts import LIKELY, Attribute
from ..model.logic import signed
from ..query.candidates import Candidate, ask_each, individual_of
from ..query.inquiry import basis_of
from ..query.questions import Claim, read_conditions
from ..structure.situation import Situation
from ..template import parse_literals

SURE = 0.9
_DANGERS = ("hazard", "allergen", "content")


def read_requirements(
    situation: Situation, require: str | Iterable[str]
) -> tuple[list[Claim], str]:
    """The requirements that are literals, and those that are in words."""
    texts = (
        [require] if isinstance(require, str) else tuple_of(require, str, "requirements as text")
    )
    literals = [literal for text in texts if "(" in text for literal in parse_literals(text)]
    return read_conditions(situation, literals), " , ".join(
        t for t in texts if "(" not in t
    ).strip()


def chances_of_meeting(
    situation: Situation, candidates: Sequence[Candidate], claims: Sequence[Claim]
) -> list[list[float]]:
    """For each candidate and requirement, its probability, or 0 unless it is known to be met."""
    if not claims:
        return [[] for _ in candidates]
    model = situation.model
    chances = ask_each(
        model, candidates, lambda d: [signed(d.all_hold(c.meaning), c.is_asserted) for c in claims]
    ).tolist()
    for candidate, row in zip(candidates, chances, strict=True):
        individual = individual_of(model, candidate)
        for at, claim in enumerate(claims):
            is_known = (
                row[at] == 1
                or basis_of(model, individual, candidate.kind, claim.subject) > Basis.NOTHING
            )
            if row[at] <= (SURE if _is_about_danger(situation, claim) else LIKELY) or not is_known:
                row[at] = 0.0
    return chances


def _is_about_danger(situation: Situation, claim: Claim) -> bool:
    properties, subject = situation.knowledge.pack.catalogue.properties, claim.subject
    if not isinstance(subject, Attribute) or subject.relation != HAS_PROPERTY:
        return False
    is_denied = claim.is_asserted != claim.meaning[0].value
    return (
        is_denied and subject.concept in properties and properties[subject.concept].sort in _DANGERS
    )
