"""What a detector sees: several objects, each with uncertain labels."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ...common.errors import InputError, LimitError
from ...knowledge import Basis, Described
from ...knowledge.catalogue import Bound
from ..model import variables as sorts
from ..model.definitions import Definitions
from ..model.facts import Fact
from ..model.kinds import Block
from ..model.logic import Formula, Variable, all_of, first_of, signed
from ..model.model import Individual, Premise
from ..query.candidates import Candidate, ask_each
from ..query.inquiry import Inquiry, basis_of
from ..query.names import thing_detected
from ..query.posterior import ordinary, posterior, posterior_of_each
from ..query.questions import Claim, read_conditions, understand
from ..query.results import Result
from ..query.terms import Term
from ..structure.situation import Situation
from ..template import EvidenceError, parse_literals, parse_query
from .offers import Offers
from .substitution import LEAST_PROBABILITY, offers_among

# A 3D box puts an object's longest side within this factor.
_BOX_TOLERANCE = 1.25
_NUMBER = re.compile(r"-?\d+(\.0+)?")


class Detection(NamedTuple):
    """One detected object, with the probability of each label. `size_cm` is its longest side."""

    id: Any
    scores: dict[str, float]
    track: str | int | None = None
    size_cm: float | None = None


class Match(NamedTuple):
    """One detection: the caller's `id`, its likeliest known label, and the answer for it."""

    id: Any
    label: str | None
    probability: float
    basis: str


class Scene:
    """A score is the detector's own probability that the label is right, not a likelihood.

    So with nothing else known, an object scored 0.8 for "mug" is a mug with probability 0.8. What
    the scores leave of 1 goes to "none of these", and scores that sum past 1 are scaled down.
    `unknown_labels` gives the reason for each label that could not be read, and was left out.
    """

    def __init__(self, situation: Situation, detections: Sequence[Detection]) -> None:
        self.situation = situation
        self.detections = detections
        self.unknown_labels: dict[str, str] = {}
        self._meant: dict[str, Described] = {}
        for label in sorted({label for detection in detections for label in detection.scores}):
            try:
                self._meant[label] = _read_label(situation, label)
            except (InputError, LimitError) as error:
                self.unknown_labels[label] = str(error)
        self.senses = {label: described.thing.sense for label, described in self._meant.items()}

    def which(self, condition: str) -> list[Match]:
        """How likely each object is to meet a condition such as "UsedFor(x,Saute)", best first."""
        model = self.situation.model
        claims = read_conditions(self.situation, parse_literals(condition))
        shares = [self.shares_of(detection) for detection in self.detections]
        candidates = list(dict.fromkeys(candidate for own in shares for candidate in own))
        chances = ask_each(model, candidates, lambda defined: [_condition(defined, claims)])
        chance_of = {candidate: row[0] for candidate, row in zip(candidates, chances, strict=True)}
        of_stranger: dict[tuple[Fact, ...], float] = {}
        bases: dict[str | None, Basis] = {None: Basis.NOTHING}
        matches = []
        for detection, own in zip(self.detections, shares, strict=True):
            probability = sum(share * chance_of[candidate] for candidate, share in own.items())
            if (rest := 1 - sum(own.values())) > 1e-12:
                if (box := _size_facts(detection)) not in of_stranger:
                    of_stranger[box] = self._of_stranger(claims, box)
                probability += rest * of_stranger[box]
            label = self._likeliest_label(detection)
            if label is not None and label not in bases:
                bases[label] = self._basis(label, claims)
            matches.append(Match(detection.id, label, float(probability), str(bases[label])))
        return sorted(matches, key=lambda match: -match.probability)

    def query(self, text: str, method: str = "auto", **options: Any) -> Result:
        """A query whose objects are the ids: `P(IsA(d1,Mug) | HasProperty(d1,Metal))`."""
        query = parse_query(text)
        question = understand(self.situation, [query.targets], query.evidence)
        by_id = {str(detection.id): detection for detection in self.detections}
        if strangers := [c.object for c in question.claims if c.object not in {*by_id, c.name}]:
            raise InputError(f"this scene has no detection with the id '{strangers[0]}'")
        facts = [fact for claim in question.claims for fact in claim.meaning]
        detected = {n: self._individual(by_id[n], facts) for n in question.objects if n in by_id}
        return Inquiry(self.situation, question, detected).result(method=method, **options)

    def substitutes(
        self,
        missing: str,
        purpose: str | None = None,
        *,
        require: str | Iterable[str] = (),
        min_probability: float = LEAST_PROBABILITY,
    ) -> Offers:
        """As `Network.substitutes`, among the detections. Each offer's name is a detection's id."""
        judge = Scene(self.situation.with_catalogue, self.detections)
        at_hand = {str(d.id): shares for d in self.detections if (shares := judge._readings(d))}
        return offers_among(self.situation, missing, purpose, at_hand, require, min_probability)

    def shares_of(self, detection: Detection) -> dict[Candidate, float]:
        """What a detection may be, with the probability of each. The rest is "none of these"."""
        shares: dict[Candidate, float] = {}
        for (_, candidate), share in self._readings(detection).items():
            shares[candidate] = shares.get(candidate, 0.0) + share
        return shares

    def _readings(self, detection: Detection) -> dict[tuple[str, Candidate], float]:
        total, box = max(sum(detection.scores.values()), 1.0), _size_facts(detection)
        known = {
            label: Candidate.of(self._meant[label])
            for label, score in detection.scores.items()
            if label in self._meant and score > 0
        }
        return {
            (label, candidate._replace(facts=(*candidate.facts, *box))): detection.scores[label]
            / total
            for label, candidate in known.items()
        }

    def _likeliest_label(self, detection: Detection) -> str | None:
        known = [
            label for label, score in detection.scores.items() if label in self._meant and score
        ]
        return max(known, key=detection.scores.__getitem__, default=None)

    def _basis(self, label: str, claims: Sequence[Claim]) -> Basis:
        model, kind = self.situation.model, self._meant[label].thing
        individual = ordinary(model, [kind])[0]
        return min(basis_of(model, individual, kind, claim.subject) for claim in claims)

    @cached_property
    def _strangers(self) -> list[Block]:
        """ "None of these" is any kind that no label of the scene names."""
        kinds, found = self.situation.model.kinds, []
        for variants, weights in kinds.strangers():
            is_named = [kinds.under(variants, meant.thing) for meant in self._meant.values()]
            found.append(Block(variants, weights * ~np.any(is_named, axis=0)))
        return found

    def _of_stranger(self, claims: Sequence[Claim], box: Sequence[Fact]) -> float:
        model = self.situation.model
        individual = model.individual(self._strangers)
        target = Term("x", _condition(individual.definitions, claims))
        evidence = [Term("x", individual.definitions.all_hold(box))]
        try:
            return posterior(model, {"x": individual}, [[target]], evidence).probabilities[0]
        except EvidenceError:  # The rules allow no other kind, which must not fail the scene.
            return 0.0

    def _individual(self, detection: Detection, asked: Sequence[Fact]) -> Individual:
        """Each label's rows, weighted so that it has its score given all that the label says."""
        model, shares = self.situation.model, self.shares_of(detection)
        hypotheses = [(self._strangers, _size_facts(detection), 1 - sum(shares.values()))]
        for (kind, facts, _), share in shares.items():
            individual, [mixture] = ordinary(model, [kind], [*facts, *asked])
            hypotheses.append((individual.population.weighted(mixture), facts, share))
        blocks, labels = [], []
        for label, (own, facts, share) in enumerate(hypotheses):
            if share > 1e-12:
                alone = model.individual(own).given(facts)
                everything = dict.fromkeys(alone.population.kinds, 1.0)
                [total] = posterior_of_each(model, alone, [everything], [])[1]
                blocks += [Block(v, weights * (total and share / total)) for v, weights in own]
                labels += [label] * len(own)
        individual = model.individual(blocks, None, labels)
        cases = [
            (Variable(sorts.LABEL, label), individual.definitions.all_hold(facts))
            for label, (_, facts, _) in enumerate(hypotheses)
            if facts
        ]
        return individual._replace(premises=(Premise(first_of(cases, True), "the detection"),))


def is_class_number(label: str) -> bool:
    """Whether a label is a bare number, which must never be read as a word."""
    return bool(_NUMBER.fullmatch(label.strip()))


def _read_label(situation: Situation, label: str) -> Described:
    if is_class_number(label):
        raise InputError(f"'{label}' is a class number: give its name with --classes")
    return thing_detected(situation, label)


def _condition(definitions: Definitions, claims: Sequence[Claim]) -> Formula:
    return all_of(signed(definitions.all_hold(c.meaning), c.is_asserted) for c in claims)


def _size_facts(detection: Detection) -> tuple[Fact, ...]:
    if not detection.size_cm:
        return ()
    size = float(f"{detection.size_cm:.2g}")  # So that like boxes share their work.
    return (
        Fact(Bound("size", size / _BOX_TOLERANCE)),
        Fact(Bound("size", size * _BOX_TOLERANCE), False),
    )
