"""Vetting one step: does this thing, put to this use, do harm?"""

from typing import NamedTuple

from ...common.arguments import checked
from ...knowledge import Described, catalogued_thing, entry_of
from ..model.cpfs import uses_listed
from ..model.facts import LIKELY
from ..query.candidates import Candidate, candidate_named
from ..query.names import thing_named
from ..structure.situation import Situation
from .compounds import as_known_food
from .jobs import Job, job_of
from .suitability import NOTABLE, Assessment, assess

OK, CONFIRM, HARMFUL = "ok", "confirm", "harmful"

_HARMFUL_FROM = 0.6
_MOST_REASONS = 3


class Verdict(NamedTuple):
    """`probability` is that of harm. `confirm` has what a person or a sensor should check first."""

    verdict: str
    probability: float
    reasons: tuple[str, ...]
    confirm: tuple[str, ...]


def check(situation: Situation, name: str, purpose: str) -> Verdict:
    situation, job, candidate, assessment = _assessed(situation, name, purpose)
    probability, reasons = assessment.is_harmful, reasons_against(assessment)
    if _is_plainly_harmful(assessment) and _is_harmful_by_head(situation, job, purpose, candidate):
        return Verdict(HARMFUL, probability, reasons, ())
    doubts = to_confirm(situation, job, name, assessment)
    catalogue = situation.knowledge.pack.catalogue
    entry = entry_of(candidate.kind, situation.knowledge.pack)
    is_listed = candidate.kind.is_catalogued and job.sure_uses & uses_listed(catalogue, entry.name)
    hazards = [
        hazard
        for hazard, share in entry.hazards.items()
        if share > LIKELY
        and catalogue.properties[hazard].sort == "hazard"
        and hazard not in job.expected
    ]
    if hazards and not is_listed:
        doubts += (f"its hazards are acceptable here: {', '.join(hazards)}",)
    if not is_listed and not job.is_understood and not doubts:
        doubts += ("it is safe for this purpose, which is not well understood",)
    if doubts or probability >= 2 * NOTABLE:
        return Verdict(
            CONFIRM, probability, (*reasons, *(f"confirm that {d}" for d in doubts)), doubts
        )
    return Verdict(OK, probability, (f"no rule of harm holds for this job: {job.name}",), ())


def suits(situation: Situation, name: str, purpose: str) -> float:
    return _assessed(situation, name, purpose)[-1].suits


def reasons_against(assessment: Assessment) -> tuple[str, ...]:
    reasons = [
        harm.reason if probability > LIKELY else f"perhaps {harm.reason}"
        for harm, probability in assessment.harms
    ]
    return tuple(dict.fromkeys(reasons))[:_MOST_REASONS]


def to_confirm(
    situation: Situation, job: Job, name: str, assessment: Assessment
) -> tuple[str, ...]:
    """What is unknown, and bears on whether the thing is safe for the job."""
    doubts = [harm.confirm or f"it is untrue that {harm.reason}" for harm, _ in assessment.harms]
    described = thing_named(situation, name)
    if not job.uses:
        doubts.append("it is safe for this purpose, which matches no known use")
    elif job.unaccounted:
        doubts.append(f"it suits what this means: {', '.join(job.unaccounted)}")
    if not described.thing.is_catalogued:
        doubts.append("it is safe for this")
    if described.ignored:
        doubts.append(f"it is an ordinary {described.thing.name}")
    return tuple(dict.fromkeys(doubts))


def _is_plainly_harmful(assessment: Assessment) -> bool:
    """Several doubts do not add up to a certainty."""
    return any(harm.chance * probability >= _HARMFUL_FROM for harm, probability in assessment.harms)


def _is_harmful_by_head(situation: Situation, job: Job, purpose: str, candidate: Candidate) -> bool:
    """A thing with no row fails many rules for that alone. If its head would pass, nobody knows."""
    kind = candidate.kind
    if (
        kind.is_catalogued
        or not kind.entry
        or situation.knowledge.pack.catalogue.things[kind.entry].is_category
    ):
        return True
    head = candidate._replace(kind=catalogued_thing(kind.entry, situation.knowledge.pack))
    return _is_plainly_harmful(assess(situation, job, purpose, [head])[0])


def _assessed(
    situation: Situation, name: str, purpose: str
) -> tuple[Situation, Job, Candidate, Assessment]:
    situation.knowledge.check_at_hand(checked(purpose, str, "a purpose as text"))
    situation = situation.with_catalogue
    candidate = as_known_food(candidate_named(situation, name), situation.knowledge.pack)
    job = job_of(situation.knowledge, Described(candidate.kind), purpose, is_missing=False)
    return situation, job, candidate, assess(situation, job, purpose, [candidate])[0]
