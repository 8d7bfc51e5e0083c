"""Which of the things that are known of an object move an answer: metal, so not microwave safe."""

from typing import NamedTuple

from ...knowledge import HAS_PROPERTY, USED_FOR
from ..model.facts import Attribute, Fact, attributes_in, meaning_of
from ..model.logic import signed
from .inquiry import Inquiry
from .posterior import posterior
from .questions import Claim, claim_of
from .terms import Term

_VISIBLE_CHANGE, _DECISIVE_CHANGE = 0.03, 0.25
_MOST_FACTS = 12


class Influence(NamedTuple):
    """A fact about an object, and a claim's probability `without` it and `now`.

    `through` has what the claim needs, as far as the fact decides it, with its probability now.
    """

    fact: Claim
    without: float
    now: float
    through: list[tuple[Claim, float]]


def influences_on(inquiry: Inquiry, claim: Claim) -> list[Influence]:
    """The facts about a claim's object, other than its kind, that visibly move it."""
    facts = [fact for fact in facts_about(inquiry, claim.object) if fact.subject != claim.subject]
    if not facts:
        return []
    claims = [claim, *_needs_of(inquiry, claim)]
    targets = [[inquiry.term(each)] for each in claims]
    now = inquiry.posterior([[each] for each in claims]).probabilities
    found = []
    for fact in facts[:_MOST_FACTS]:
        without = _without(inquiry, claim.object, fact, targets)
        if abs(without[0] - now[0]) >= _VISIBLE_CHANGE:
            through = [
                (need, after)
                for need, before, after in zip(claims[1:], without[1:], now[1:], strict=True)
                if abs(after - before) >= _DECISIVE_CHANGE and need.subject != fact.subject
            ]
            cause = claim_of(claim.object, fact.subject)._replace(is_asserted=fact.value)
            found.append(Influence(cause, without[0], now[0], through))
    return found


def _needs_of(inquiry: Inquiry, claim: Claim) -> list[Claim]:
    """The properties that a use needs, or that make another property true or false."""
    knowledge, subject = inquiry.situation.knowledge, claim.subject
    catalogue = knowledge.pack.catalogue
    if not isinstance(subject, Attribute) or not knowledge.profile.uses_catalogue:
        return []
    terms: list[object] = []
    if subject.relation == USED_FOR and (use := catalogue.uses.get(subject.concept)):
        terms = [need.term for options in use.needs for need in options]
    elif subject.relation == HAS_PROPERTY and (row := catalogue.properties.get(subject.concept)):
        terms = [name for cause in (*row.whenever, *row.unless) for name in cause.properties]
    names = [str(term) for term in dict.fromkeys(terms) if term in catalogue.properties]
    return [claim_of(claim.object, Attribute(HAS_PROPERTY, name)) for name in names]


def facts_about(inquiry: Inquiry, name: str) -> list[Fact]:
    """The attributes of an object that are given, or known from its name or its history."""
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
