"""A question put to a situation: its objects, its answers, and what each answer rests on."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ...common.arguments import checked
from ...common.memo import kept_property
from ...knowledge import HAS_PROPERTY, IS_A, Basis, Thing, logit
from ..model.facts import FITS_IN, Attribute, Subject, attributes_in, kinds_in
from ..model.logic import signed
from ..model.model import Individual, Model
from ..structure.situation import Situation
from ..template import EvidenceError, parse_query
from .posterior import Posterior, named, posterior
from .questions import (
    Claim,
    Question,
    alternatives,
    facts_claimed,
    kinds_given,
    object_meant,
    understand,
)
from .results import Answer, Result
from .terms import FitsIn, Term

# Rules are an answer's basis once they move its log odds this far.
_TELLING_SHIFT = 1.0
_FURTHER_KINDS, _LEAST_FURTHER_SHARE = 10, 0.01


class Inquiry:
    """`detected` has the objects whose kind a detector has given probabilities."""

    def __init__(
        self,
        situation: Situation,
        question: Question,
        detected: Mapping[str, Individual] | None = None,
    ) -> None:
        self.situation = situation
        self.question = question
        self._detected = detected or {}
        self.individuals: dict[str, Individual] = {}
        self._entity: dict[str, str] = {}
        claims = question.claims
        for name in question.objects:
            own = object_meant(situation, question.evidence, name)
            self._entity[name] = own.id if own and name not in self._detected else name
            self.individuals[self._entity[name]] = self._individual(name, claims)
        self.evidence = [self.term(claim) for claim in question.evidence]

    @staticmethod
    def of(situation: Situation, text: str) -> "Inquiry":
        query = parse_query(checked(text, str, "a query as text"))
        return Inquiry(situation, understand(situation, [query.targets], query.evidence))

    @kept_property
    def targets(self) -> list[tuple[str, tuple[Claim, ...]]]:
        """For an object of no given kind, a wildcard also lists what its likeliest kinds have.

        One that asks for its kind leaves out the categories, which would come before every answer.
        """
        targets, evidence, wildcard = self.question
        if not wildcard or not self.situation.knowledge.profile.uses_catalogue:
            return targets
        name = wildcard[0].object
        given, setting = kinds_given(self.situation, evidence, name), self.situation.setting
        if wildcard[0].relation != IS_A and given:
            return targets
        likeliest = self.likeliest_kinds(name, _FURTHER_KINDS)
        kinds = [kind for kind, share in likeliest if share >= _LEAST_FURTHER_SHARE]
        further = alternatives(self.situation, wildcard, kinds)
        found = {target[0].subject: (label, target) for label, target in [*targets, *further]}
        if wildcard[0].relation != IS_A or not all(map(setting.kinds.is_open, given)):
            return list(found.values())
        return [
            target
            for kind, target in found.items()
            if isinstance(kind, Thing)
            and (kind in setting.seed_things or not setting.kinds.is_open(kind))
        ]

    def result(self, **options: Any) -> Result:
        """The options are those of `situated.inference.infer`."""
        targets = self.targets
        found = self.posterior([target for _, target in targets], **options)
        bases = self._bases([target for _, target in targets], found)
        answers = [
            Answer(", ".join(map(str, target)), name, probability, stderr, str(basis))
            for (name, target), probability, stderr, basis in zip(
                targets, found.probabilities, found.stderrs, bases, strict=True
            )
        ]
        if self.question.is_open:
            answers.sort(key=lambda answer: -answer.probability)
        return Result(tuple(answers), found.method, found.samples)

    def posterior(self, targets: Sequence[Sequence[Claim]], **options: Any) -> Posterior:
        terms = [[self.term(claim) for claim in target] for target in targets]
        model = self.situation.model
        try:
            return posterior(model, self.individuals, terms, self.evidence, **options)
        except EvidenceError as error:
            # The kind is never named in a conflict, since the object has no rows of any other.
            kinds = [str(c) for c in self.question.evidence if c.relation == IS_A and c.is_asserted]
            if unnamed := [kind for kind in kinds if kind not in str(error)]:
                error.args = (f"{error}, given {', '.join(unnamed)}",)
            raise

    def individual(self, name: str) -> Individual:
        return self.individuals[self._entity[name]]

    def term(self, claim: Claim) -> Term:
        entity = self._entity[claim.object]
        if claim.relation == FITS_IN:
            return Term(entity, FitsIn(self._entity[claim.name], claim.is_asserted), claim)
        formula = self.individuals[entity].definitions.all_hold(claim.meaning)
        return Term(entity, signed(formula, claim.is_asserted), claim)

    def likeliest_kinds(self, name: str, most: int) -> list[tuple[Thing, float]]:
        """An object's most specific kind given the evidence, the likeliest first."""
        population = self.individual(name).population
        shares = np.bincount(population.kind_of_row, self._given.rows_of(self._entity[name]))
        found: dict[Thing, float] = {}
        best = np.flatnonzero(shares >= np.sort(shares)[-2 * most :][0])
        for at in best[np.argsort(-shares[best], kind="stable")][: 2 * most].tolist():
            kind = population.kinds[at]
            found[kind] = found.get(kind, 0.0) + float(shares[at])
        return sorted(found.items(), key=lambda pair: -pair[1])[:most]

    @kept_property
    def without_rules(self) -> "Inquiry":
        model = self.situation.without_rules.model
        detected = {
            name: model.individual(seen.population.blocks, None, seen.population.labels)._replace(
                premises=seen.premises
            )
            for name, seen in self._detected.items()
        }
        return Inquiry(self.situation.without_rules, self.question, detected)

    @kept_property
    def _given(self) -> Posterior:
        return self.posterior([])

    def _individual(self, name: str, claims: Sequence[Claim]) -> Individual:
        if name in self._detected:
            return self._detected[name]
        model, evidence = self.situation.model, self.question.evidence
        facts = [fact for claim in claims if claim.object == name for fact in claim.meaning]
        if (own := object_meant(self.situation, evidence, name)) is not None:
            return named(model, own, facts)
        given = kinds_given(self.situation, evidence, name)
        return model.unnamed(given, list(dict.fromkeys(kinds_in(facts))), model.materials_in(facts))

    def _bases(self, targets: Sequence[Sequence[Claim]], found: Posterior) -> list[Basis]:
        """A conjunction is no firmer than its weakest part."""
        if found.method == "exact":
            self.__dict__.setdefault("_given", found)
        objects = dict.fromkeys(claim.object for target in targets for claim in target)
        carriers = {name: self._carrier(name) for name in objects}
        bases = [min(self._basis(c, *carriers[c.object]) for c in target) for target in targets]
        is_exact = found.method == "exact" and self.situation.knowledge.profile.uses_catalogue
        certain = (0, 1) if is_exact else ()
        for at, probability in enumerate(found.probabilities):
            if probability in certain and bases[at] < Basis.INHERITED:
                bases[at] = Basis.INHERITED  # It follows from the evidence.
        if self.situation.experience.rules:
            before = self.without_rules.posterior(targets).probabilities
            is_ruled = rests_on_rules(np.array(before), np.array(found.probabilities))
            bases = [Basis.STATED if ruled else b for b, ruled in zip(bases, is_ruled, strict=True)]
        return bases

    def _carrier(self, name: str) -> tuple[Thing, Basis]:
        """The kind whose cells carry the answers, and the firmest basis that it can give them."""
        given = kinds_given(self.situation, self.question.evidence, name)
        if given and not self.situation.setting.kinds.is_open(given[0]):
            return given[0], Basis.OBSERVED
        [(kind, _)] = self.likeliest_kinds(name, 1)
        if given or name in self._detected:
            return kind, Basis.INHERITED if given else Basis.OBSERVED
        return kind, self._basis_of_clues(name, kind)

    def _basis_of_clues(self, name: str, kind: Thing) -> Basis:
        """For an object of no given kind, the basis on which one kind has the evidence."""
        model, individual = self.situation.model, self.individual(name)
        clues = attributes_in(facts_claimed(self.question.evidence, name))
        return min((basis_of(model, individual, kind, c) for c in clues), default=Basis.NOTHING)

    def _is_sought(self, name: str, kind: Thing) -> bool:
        """Whether only an object's attributes can tell that it is of this very kind."""
        situation = self.situation
        has_kind = name in self._detected or kinds_given(situation, self.question.evidence, name)
        is_value = (
            situation.knowledge.profile.uses_catalogue or kind in situation.setting.seed_things
        )
        return not has_kind and is_value and not situation.setting.kinds.is_open(kind)

    def _basis(self, claim: Claim, kind: Thing, firmest: Basis) -> Basis:
        individual, subject = self.individual(claim.object), claim.subject
        if isinstance(subject, Thing) and self._is_sought(claim.object, subject):
            return self._basis_of_clues(claim.object, subject)
        basis = min(basis_of(self.situation.model, individual, kind, claim.subject), firmest)
        given = (c for c in self.question.evidence if c.object == claim.object)
        is_given = any(fact.subject == claim.subject for c in given for fact in c.meaning)
        return max(basis, Basis.STATED) if is_given else basis


def basis_of(model: Model, individual: Individual, kind: Thing, subject: Subject | None) -> Basis:
    """What the answer for one kind rests on. No subject stands for a comparison of sizes."""
    from_row = Basis.STATED if kind.is_catalogued else Basis.SIMILARITY
    if isinstance(subject, Thing):
        if not model.kinds.is_open(subject) or model.kinds.is_under(kind, subject):
            return Basis.STATED if subject == kind else Basis.INHERITED
        subject = Attribute(IS_A, subject.name)
    if not isinstance(subject, Attribute):
        return from_row
    if _is_observed(model, individual, kind, subject):
        return Basis.OBSERVED
    if (place := model.experience.place_of_concept.get(subject.concept)) is not None:
        around = [Attribute(subject.relation, c) for c in (place.kind, place.within) if c]
        return min(Basis.STATED, *(basis_of(model, individual, kind, a) for a in around))
    if subject.relation == HAS_PROPERTY and model.is_measured(subject.concept):
        return from_row
    return individual.population.variants_of(kind).basis(kind, subject)


def rests_on_rules(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    is_decided = np.isin(after, (0, 1)) & (after != before)
    return is_decided | (abs(logit(after) - logit(before)) >= _TELLING_SHIFT)


def _is_observed(model: Model, individual: Individual, kind: Thing, attribute: Attribute) -> bool:
    own = individual.definitions.own
    if own is not None and any(fact.subject == attribute for fact in own.facts):
        return True
    inner = model.places_inside(attribute, own)
    return any(
        model.kinds.is_under(kind, seen.thing)
        for concept in (attribute.concept, *inner)
        for seen in model.experience.tallies.get(Attribute(attribute.relation, concept), ())
    )
