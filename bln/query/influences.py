"""Which of the things that are known of an object move an answer: metal, so not microwave safe."""

from collections.abc import Sequence
from typing import NamedTuple

from ..model.facts import Fact, attributes_in, meaning_of
from ..model.logic import signed
from .inquiry import Inquiry
from .posterior import posterior
from .questions import Claim, claim_of
from .terms import Term

_VISIBLE_CHANGE = 0.03
_MOST_FACTS = 12


class Influence(NamedTuple):
    """A fact about an object, and the probability that a claim would have if that were unknown."""

    fact: Claim
    without: float


def influences_on(inquiry: Inquiry, claims: Sequence[Claim]) -> list[list[Influence]]:
    """For each claim, the facts about its object, other than its kind, that visibly move it."""
    found: list[list[Influence]] = [[] for _ in claims]
    targets = [[inquiry.term(claim)] for claim in claims]
    known = inquiry.posterior([[claim] for claim in claims]).probabilities
    for name in dict.fromkeys(claim.object for claim in claims):
        for fact in _facts_about(inquiry, name)[:_MOST_FACTS]:
            cause = claim_of(name, fact.subject)._replace(is_asserted=fact.value)
            without = _without(inquiry, name, fact, targets)
            for at, claim in enumerate(claims):
                is_moved = abs(without[at] - known[at]) >= _VISIBLE_CHANGE
                if is_moved and claim.object == name and claim.subject != fact.subject:
                    found[at].append(Influence(cause, without[at]))
    return found


def _facts_about(inquiry: Inquiry, name: str) -> list[Fact]:
    own = inquiry.individual(name).definitions.own
    facts = [*own.facts, *meaning_of(own.described)] if own else []
    for claim in inquiry.question.evidence:
        if claim.object == name and (claim.is_asserted or len(claim.meaning) == 1):
            facts += [Fact(subject, value == claim.is_asserted) for subject, value in claim.meaning]
    return [fact for fact in dict.fromkeys(facts) if attributes_in([fact])]


def _without(inquiry: Inquiry, name: str, fact: Fact, targets: list[list[Term]]) -> list[float]:
    individual = inquiry.individual(name)
    formula = signed(individual.definitions.formula(fact.subject), fact.value)
    premises = tuple(premise for premise in individual.premises if premise.formula != formula)
    individuals = {
        entity: other._replace(premises=premises) if other is individual else other
        for entity, other in inquiry.individuals.items()
    }
    evidence = []
    for claim in inquiry.question.evidence:
        rest = tuple(f for f in claim.meaning if claim.object != name or f.subject != fact.subject)
        if rest or not claim.meaning:
            evidence.append(inquiry.term(claim._replace(meaning=rest)))
    return posterior(inquiry.situation.model, individuals, targets, evidence).probabilities
