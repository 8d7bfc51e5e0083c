"""What a detector sees: several objects, each with uncertain labels."""

from collections.abc import Iterable, Mapping
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np

from ...common.errors import InputError, LimitError
from ...common.limits import MAX_SEEDS, check_limit
from ...knowledge import Basis, Thing
from ..asking.answering import GroundQuestion, Result
from ..asking.beliefs import believed, is_member, specific_kinds
from ..asking.fragments import UNKNOWN_KIND_LEAK
from ..asking.naming import thing_detected
from ..asking.questions import Claim, Question, read_conditions, understand
from ..state.situation import Situation
from ..template import EvidenceError, parse_literals, parse_query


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

    def __init__(self, situation: Situation, detections: Iterable[Mapping[str, Any]]) -> None:
        self._situation = situation
        self._hypotheses = read_hypotheses(detections)
        self.unknown_labels: dict[str, str] = {}
        things = {}
        for label in sorted({label for scores in self._hypotheses.values() for label in scores}):
            try:
                things[label] = thing_detected(situation, label)
            except (InputError, LimitError) as error:
                self.unknown_labels[label] = str(error)
        self.senses = {label: thing.sense for label, thing in things.items()}

        column_of = {label: column for column, label in enumerate(things)}
        scores = np.zeros((len(self._hypotheses), len(things)))
        for row, own in enumerate(self._hypotheses.values()):
            total = max(sum(own.values()), 1.0)
            for label in own.keys() & column_of.keys():
                scores[row, column_of[label]] = own[label] / total
        self._labels = [list(things)[row.argmax()] if row.any() else None for row in scores]
        self._states, given_label = specific_kinds(situation, list(things.values()))
        self._shares = scores @ given_label

    def which(self, condition: str) -> list[Match]:
        """How likely each object is to meet a condition such as "UsedFor(x,Saute)", best first."""
        claims = read_conditions(self._situation, parse_literals(condition))
        if self._situation.experience.rules:
            matches = [
                self._ruled_match(row, name, claims) for row, name in enumerate(self._hypotheses)
            ]
        else:
            matches = self._matches(claims)
        return sorted(matches, key=lambda match: -match.probability)

    def query(self, text: str, method: str = "auto", **options: Any) -> Result:
        """A query whose objects are the ids: `P(IsA(d1,Mug) | HasProperty(d1,Metal))`."""
        query = parse_query(text)
        question = understand(self._situation, [query.targets], query.evidence)
        row_of = {str(name): row for row, name in enumerate(self._hypotheses)}
        if strangers := [name for name in question.objects if name not in row_of]:
            raise InputError(f"this scene has no detection with the id '{strangers[0]}'")
        detected = {name: self._detected(row_of[name]) for name in question.objects}
        return GroundQuestion(self._situation, question, detected).answer(method=method, **options)

    def _matches(self, claims: list[Claim]) -> list[Match]:
        """All at once, since attributes are independent given the kind."""
        chances = np.ones(len(self._states) + 1)
        bases = np.full(len(self._states), Basis.OBSERVED, dtype=np.uint8)
        for claim in {claim[1:3]: claim for claim in claims}.values():
            holds, own_bases = self._by_state(claim)
            chances *= holds if claim.value else 1 - holds
            bases = np.minimum(bases, own_bases)
        unexplained = np.maximum(1 - self._shares.sum(axis=1), 0)
        probabilities = self._shares @ chances[:-1] + unexplained * chances[-1]
        return [
            Match(name, label, float(probability), str(Basis(bases[row.argmax()] if label else 0)))
            for name, label, probability, row in zip(
                self._hypotheses, self._labels, probabilities, self._shares, strict=True
            )
        ]

    def _ruled_match(self, row: int, name: Any, claims: list[Claim]) -> Match:
        target = tuple(claim._replace(object=str(name)) for claim in claims)
        question, detected = Question([("", target)], [], False), {str(name): self._detected(row)}
        try:
            result = GroundQuestion(self._situation, question, detected).answer()
        except EvidenceError:  # The rules allow none of its labels, which must not fail the scene.
            return Match(name, self._labels[row], 0.0, str(Basis.NOTHING))
        return Match(name, self._labels[row], result.probability, result.basis)

    def _detected(self, row: int) -> dict[Thing, float]:
        return {s: share for s, share in zip(self._states, self._shares[row], strict=True) if share}

    def _by_state(self, claim: Claim) -> tuple[np.ndarray, np.ndarray]:
        """The chance that a claim's subject holds of each state and, last, of any other kind."""
        if isinstance(claim.subject, Thing):
            inside = [is_member(self._situation, state, claim.subject) for state in self._states]
            return np.array([*inside, False], dtype=float), np.array(Basis.INHERITED, np.uint8)
        probabilities, bases = believed(self._situation, self._states, [claim.subject])
        return np.append(probabilities[:, 0], UNKNOWN_KIND_LEAK), bases[:, 0]


def read_hypotheses(detections: Iterable[Mapping[str, Any]]) -> dict[Any, dict[str, float]]:
    if isinstance(detections, str | bytes | Mapping) or not isinstance(detections, Iterable):
        raise InputError('a scene is a list of detections, each {"id": ..., "hypotheses": [...]}')
    found: dict[Any, dict[str, float]] = {}
    spellings = set()
    for number, detection in enumerate(detections, start=1):
        check_limit("detections", number, MAX_SEEDS)
        if not isinstance(detection, Mapping) or "hypotheses" not in detection:
            raise InputError(f'detection {number} needs "hypotheses": [[label, score], ...]')
        name = detection.get("id")
        if not isinstance(name, str | Integral | None) or isinstance(name, bool):
            raise InputError(f"the id of detection {number} must be text or a whole number")
        name = f"detection_{number}" if name in (None, "") else name
        if str(name) in spellings:
            raise InputError(f"two detections have the id {name!r}")
        spellings.add(str(name))
        found[name] = _read_scores(detection["hypotheses"], name)
    labels = {label for scores in found.values() for label in scores}
    check_limit("different labels", len(labels), MAX_SEEDS)
    return found


def _read_scores(hypotheses: Any, name: Any) -> dict[str, float]:
    """Pairs, a mapping from label to score, or ROS's objects of `class_id` and `score`."""
    pairs = list(hypotheses.items()) if isinstance(hypotheses, Mapping) else hypotheses
    if not isinstance(pairs, list | tuple):
        raise InputError(f"the hypotheses of {name!r} must be a list of [label, score] pairs")
    scores: dict[str, float] = {}
    for pair in pairs:
        if isinstance(pair, Mapping):
            pair = pair.get("label", pair.get("class_id")), pair.get("score")
        if not (isinstance(pair, list | tuple) and len(pair) == 2 and isinstance(pair[0], str)):
            raise InputError(f"each hypothesis of {name!r} must be [label, score], not {pair!r}")
        label, score = pair
        is_number = isinstance(score, int | float | np.integer | np.floating)
        if not is_number or isinstance(score, bool) or not 0 <= score <= 1:
            raise InputError(f"the score of '{label}' for {name!r} must be a number from 0 to 1")
        scores[label] = max(scores.get(label, 0.0), float(score))
    return scores
