"""Answering a question: ground the part of the network that it needs, and infer."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from ...common.errors import InputError
from ...knowledge import Basis, Thing
from ..ruled.ruled_beliefs import rests_on_rules
from ..ruled.ruling import Ruling
from ..state.situation import Situation
from ..state.tables import Attribute
from ..template import Atom, Grounding, Literal, ground
from .beliefs import believed, given_each, members, priors_of
from .fragments import atom_of, kind_atom, model_for
from .questions import Claim, Question

Detected = Mapping[str, Mapping[Thing, float]]
"""By object, the probability that a detector gives each value of `Kind`."""

_OF_SAMPLERS = {"seed", "time_budget"}


class Answer(NamedTuple):
    """One probability. `name` is the concept that it is about, as it was spelt.

    `basis` is "observed", "stated", "inherited", "similarity" or "nothing". A low probability
    that rests on nothing means "unknown"; on anything else, it means "no".
    """

    atom: str
    name: str
    probability: float
    stderr: float
    basis: str


@dataclass(frozen=True)
class Result:
    """The answers to one query. For a wildcard they are many, the likeliest first."""

    answers: tuple[Answer, ...]
    method: str
    samples: int

    @property
    def probability(self) -> float:
        return self._only.probability

    @property
    def stderr(self) -> float:
        return self._only.stderr

    @property
    def basis(self) -> str:
        return self._only.basis

    @property
    def _only(self) -> Answer:
        if len(self.answers) != 1:
            raise InputError(f"this query has {len(self.answers)} answers: read .answers")
        return self.answers[0]

    def __iter__(self) -> Iterator[Answer]:
        return iter(self.answers)

    def as_json(self) -> dict[str, Any]:
        answers = [answer._asdict() for answer in self.answers]
        return {"answers": answers, "method": self.method, "samples": self.samples}

    def _repr_html_(self) -> str:
        from ..drawing import result_html

        return result_html(self)


class GroundQuestion:
    """A question with its ground network. It can be answered many times, by any method."""

    def __init__(
        self,
        situation: Situation,
        question: Question,
        detected: Detected | None = None,
        *,
        keeps_every_kind: bool = False,
    ) -> None:
        self.situation = situation
        self.question = question
        self._detected = detected or {}
        kinds_given = all(question.kind_of(name) for name in question.objects)
        self._may_be_other = keeps_every_kind or not kinds_given
        self.states = _possible_kinds(situation, question, self._detected, self._may_be_other)
        self._ids: dict[str, str] = {}
        self.ruling: Ruling | None = None
        if situation.experience.rules:
            self._ids = _ids_meant(situation, question)
            self.ruling = Ruling(situation, self._ids.values())
            self.states = list(dict.fromkeys([*self.states, *self.ruling.states]))

    @cached_property
    def evidence(self) -> list[Literal]:
        return [self._literal(claim) for claim in self.question.evidence]

    @cached_property
    def grounding(self) -> Grounding:
        subjects = (claim.subject for claim in self.question.claims)
        model_of = partial(model_for, self.situation) if self.ruling is None else self.ruling.model
        atoms = [*map(self._kind, self.question.objects), *(fact.atom for fact in self.evidence)]
        model = model_of(self.states, subjects, self._may_be_other)
        return ground(model, atoms, targets=self._targets)

    @cached_property
    def _targets(self) -> list[tuple[Literal, ...]]:
        return [tuple(map(self._literal, target)) for _, target in self.question.targets]

    @cached_property
    def _soft(self) -> dict[Atom, np.ndarray]:
        return {self._kind(name): self._likelihoods(name) for name in self._detected}

    def entity(self, name: str) -> str:
        """What the ground network calls an object of the question."""
        return self._ids.get(name, name)

    @cached_property
    def without_rules(self) -> "GroundQuestion":
        return GroundQuestion(self.situation.without_rules, self.question, self._detected)

    @cached_property
    def usual_answer(self) -> Result:
        """With the default options, whose fixed seed makes it the same each time."""
        return self.answer(seed=0)

    def answer(self, method: str = "auto", samples: int | None = None, **options: Any) -> Result:
        """The arguments are those of `situated.inference.infer`."""
        is_usual = method == "auto" and samples is None and options.keys() <= _OF_SAMPLERS
        if is_usual and (answers := self._read_off()):
            return self._result(answers, "exact", 0)
        found = self.grounding.ask(
            self._targets,
            self.evidence,
            soft_evidence=self._soft,
            method=method,
            samples=samples,
            **options,
        )
        answers = [
            Answer(atom, name, probability, stderr, basis)
            for (atom, name, basis), (probability, stderr) in zip(
                self._descriptions, found.estimates, strict=True
            )
        ]
        if self.ruling is not None:
            after = np.array([answer.probability for answer in answers])
            for at in np.flatnonzero(rests_on_rules(self._unruled_probabilities, after)).tolist():
                answers[at] = answers[at]._replace(basis=str(Basis.STATED))
        return self._result(answers, found.method, found.samples)

    def _read_off(self) -> list[Answer]:
        """Attributes given one kind, the commonest question, need no ground network. Else none."""
        question = self.question
        claims = [target[0] for _, target in question.targets if len(target) == 1]
        attributes = [claim.subject for claim in claims if isinstance(claim.subject, Attribute)]
        is_forward = len(question.evidence) == len(question.objects) == 1 and not self._may_be_other
        if (
            self.ruling
            or self._detected
            or not is_forward
            or len(attributes) < len(question.targets)
        ):
            return []
        cells = given_each(self.situation, question.kind_of(question.objects[0]), attributes)
        rows = zip(claims, cells.probabilities[0].tolist(), cells.bases[0].tolist(), strict=True)
        return [
            Answer(str(claim), claim.name, p if claim.value else 1 - p, 0.0, str(Basis(basis)))
            for claim, p, basis in rows
        ]

    def _result(self, answers: list[Answer], method: str, samples: int) -> Result:
        if self.question.is_open:
            answers.sort(key=lambda answer: -answer.probability)
        return Result(tuple(answers), method, samples)

    def likeliest_kinds(self, name: str) -> list[tuple[Thing, float]]:
        """An object's most specific kind given the evidence, the likeliest first."""
        atom = self._kind(name)
        shares = self.grounding.ask(
            [], self.evidence, soft_evidence=self._soft, distributions=[atom]
        ).distribution(atom)
        return [
            (self.states[at], float(shares[at])) for at in np.argsort(-shares[:-1], kind="stable")
        ]

    def _kind(self, name: str) -> Atom:
        return kind_atom(self.entity(name))

    def _literal(self, claim: Claim) -> Literal:
        atom = atom_of(self.entity(claim.object), claim.subject)
        return Literal(atom, str(claim.value), str(claim))

    @cached_property
    def _unruled_probabilities(self) -> np.ndarray:
        plain = self.without_rules
        found = plain.grounding.ask(plain._targets, plain.evidence, soft_evidence=plain._soft)
        return np.array([estimate.probability for estimate in found.estimates])

    def _likelihoods(self, name: str) -> np.ndarray:
        """The soft evidence on `Kind` that turns its prior into the detector's own shares."""
        wanted = np.array([self._detected[name].get(state, 0.0) for state in self.states])
        wanted = np.append(wanted, max(1 - wanted.sum(), 0))
        if self.ruling is None:
            priors = priors_of(self.situation, self.states)
            return wanted / np.append(priors, 1 - priors.sum())
        kind = self._kind(name)  # Constraints change its prior.
        priors = self.grounding.ask(distributions=[kind]).distribution(kind)
        return np.divide(wanted, priors, np.zeros_like(wanted), where=priors > 0)

    @cached_property
    def _descriptions(self) -> list[tuple[str, str, str]]:
        targets = self.question.targets
        basis_of: dict[Claim, int] = {}
        for name in {claim.object for _, target in targets for claim in target}:
            own = [claim for _, target in targets for claim in target if claim.object == name]
            basis_of.update(zip(own, self._bases(name, own), strict=True))
        return [
            (", ".join(map(str, target)), name, str(Basis(min(basis_of[c] for c in target))))
            for name, target in targets
        ]

    def _bases(self, name: str, claims: Sequence[Claim]) -> list[int]:
        """The basis of the cells that carry each claim about one object."""
        situation = self.situation
        shares = self._detected.get(name, {})
        given = self.question.kind_of(name) or sorted(shares, key=lambda kind: -shares[kind])
        seen = [c.subject for c in self.question.evidence if c.object == name and c.value]
        clues = [subject for subject in seen if isinstance(subject, Attribute)]
        attributes = [c.subject for c in claims if isinstance(c.subject, Attribute)]
        kinds = [c.subject for c in claims if isinstance(c.subject, Thing)]
        found: dict[Thing | Attribute, int] = {}
        if given:
            bases = believed(situation, given[:1], attributes).bases[0].tolist()
            found.update(zip(attributes, bases, strict=True))
            found.update({k: Basis.STATED if k in given else Basis.INHERITED for k in kinds})
        elif clues and self.states:
            # An answer is no firmer than the weakest clue that leads to it.
            weakest = believed(situation, self.states, clues).bases.min(axis=1).tolist()
            firmness = dict(zip(self.states, weakest, strict=True))
            likeliest = self.likeliest_kinds(name)[0][0]
            bases = believed(situation, [likeliest], attributes).bases[0].tolist()
            for attribute, basis in zip(attributes, bases, strict=True):
                found[attribute] = min(basis, firmness[likeliest])
            for kind in kinds:
                found[kind] = max(firmness.get(state, 0) for state in members(situation, kind))
        return [found.get(claim.subject, Basis.NOTHING) for claim in claims]


def _possible_kinds(
    situation: Situation, question: Question, detected: Detected, may_be_other: bool
) -> list[Thing]:
    """The values that `Kind` needs. Those that the evidence rules out can be lumped together."""
    named = [claim.subject for claim in question.claims if isinstance(claim.subject, Thing)]
    named += [thing for shares in detected.values() for thing in shares]
    outside = [thing for thing in named if thing not in situation.tables.row_of]
    if may_be_other:
        return list(dict.fromkeys([*situation.tables.row_of, *outside]))
    given = [c.subject for c in question.evidence if c.value and isinstance(c.subject, Thing)]
    possible = [state for kind in given for state in members(situation, kind)]
    return list(dict.fromkeys([*possible, *outside, *(named if detected else ())]))


def _ids_meant(situation: Situation, question: Question) -> dict[str, str]:
    """The user's own objects that a question is about: by id, or as the x of `IsA(x,mug_3)`."""
    own = situation.experience.objects
    spelt = {
        c.object: c.name
        for c in question.evidence
        if c.value and c.name.casefold() in own and isinstance(c.subject, Thing)
    }
    spelt |= {name: name for name in question.objects if name.casefold() in own}
    return {name: own[spelling.casefold()][0] for name, spelling in spelt.items()}
