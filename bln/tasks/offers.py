"""A candidate's assessment in words: why it is offered and what to confirm, or why it is not."""

from collections.abc import Sequence
from typing import NamedTuple

from ...knowledge import USED_FOR, Basis, Pack, Thing, entry_of
from ..model.facts import LIKELY, Attribute
from ..query.questions import Claim
from ..structure.situation import Situation
from .jobs import Job
from .likeness import is_food, kinship
from .requirements import SURE
from .suitability import Assessment
from .verdicts import reasons_against, to_confirm

_ON_OR_IN_THE_BODY = ("swallowed", "skin", "mouth", "worn")


class Substitute(NamedTuple):
    """`probability` is that it does the job and does no harm. `place` is where to look for it.

    `basis` is what its fitness for the job rests on, and `confirm` has what to check first.
    """

    name: str
    probability: float
    reasons: tuple[str, ...]
    place: str | None
    basis: str
    confirm: tuple[str, ...] = ()


class Rejection(NamedTuple):
    """A thing that was not offered, and why."""

    name: str
    probability: float
    reasons: tuple[str, ...]


class Offers(list[Substitute]):
    """The best first. `turned_down` has the nearest of the things that were not offered."""

    turned_down: Sequence[Rejection] = ()


class Contender(NamedTuple):
    """A thing at hand, called `name`, which is a `word` and so of this `kind`.

    `requirements` has the probability of each, or 0 unless it is known to be met. A detection is
    the `word` only with some `certainty`.
    """

    name: str
    word: str
    kind: Thing
    assessment: Assessment
    requirements: Sequence[tuple[Claim, float]]
    certainty: float = 1.0


def objections_to(contender: Contender, job: Job, situation: Situation) -> list[str]:
    """What bars a thing, however low `min_probability` is."""
    assessment, pack = contender.assessment, situation.knowledge.pack
    if assessment.is_harmful >= LIKELY:
        return list(reasons_against(assessment))
    if states := [state for state, chance in assessment.unfit.items() if chance >= LIKELY]:
        return [f"it is {state}" for state in states]
    if unmet := [claim for claim, chance in contender.requirements if not chance]:
        return [f"it is not known to meet {claim}" for claim in unmet]
    if job.uses and not assessment.suits:
        return ["your rules or observations deny it this use"]
    wants_food = job.missing is not None and is_food(entry_of(job.missing, pack))
    if (
        is_food(entry_of(contender.kind, pack))
        and not wants_food
        and not _has_narrow_use(contender.kind, job, pack)
    ):
        return [f"it is a food, and is unlikely to do this job: {job.name}"]
    return []


def _has_narrow_use(kind: Thing, job: Job, pack: Pack) -> bool:
    """Whether a thing's row lists one of the job's narrow uses. A broad one does not count."""
    entry = entry_of(kind, pack)
    narrow = [use for use, _ in job.uses if pack.catalogue.uses[use].role != "broad"]
    return any(use in entry.made_for or use in entry.also for use in narrow)


def rejection_of(contender: Contender, job: Job, objections: Sequence[str]) -> Rejection:
    assessment = contender.assessment
    doubts = list(reasons_against(assessment))
    if not job.uses:
        doubts = ["the purpose matches no known use"]
    elif assessment.does_job < LIKELY:
        doubts.insert(0, f"it is unlikely to do this job ({assessment.does_job:.2f}): {job.name}")
    in_all = f"it does the job and does no harm with probability {assessment.suits:.2f} only"
    return Rejection(contender.name, assessment.suits, tuple(objections or doubts or [in_all]))


def offer_of(contender: Contender, job: Job, situation: Situation) -> Substitute:
    name, word, kind, assessment, requirements, certainty = contender
    basis, grounds = _grounds(situation, job, kind)
    reasons = [f"does the job: {assessment.does_job:.2f}"]
    if assessment.does_job >= LIKELY and job.missing is not None:
        reasons += filter(None, [grounds, kinship(job.missing, kind, situation.knowledge.pack)[1]])
    if assessment.harms:
        reasons.append(f"does no harm: {1 - assessment.is_harmful:.2f}")
    reasons += [f"meets {claim}" for claim, _ in requirements]
    confirm = [
        *([f"it is a {kind.name}"] if certainty < SURE else []),
        *to_confirm(situation, job, word, assessment),
        *(f"it is not {state}" for state in assessment.unfit),
        *(f"nobody is allergic to {name}" for name in _new_allergens(situation, job, kind)),
        *(f"it meets {claim}" for claim, chance in requirements if chance < SURE),
    ]
    return Substitute(name, assessment.suits, tuple(reasons), None, str(basis), tuple(confirm))


def _grounds(situation: Situation, job: Job, kind: Thing) -> tuple[Basis, str]:
    """What a thing's fitness for a job rests on, and that in words."""
    pack, tallies = situation.knowledge.pack, situation.experience.tallies
    catalogue, uses = pack.catalogue, [use for use, _ in job.uses]
    for above in (above for use in uses[:1] for above in catalogue.uses_above(use)):
        if any(seen.thing == kind for seen in tallies.get(Attribute(USED_FOR, above), ())):
            return Basis.OBSERVED, f"it has been seen in use for: {above}"
    entry = entry_of(kind, pack)
    for use in uses if kind.is_catalogued else ():
        for words, listed in (("is made for", entry.made_for), ("also does", entry.also)):
            if own := next((own for own in listed if use in catalogue.uses_above(own)), None):
                return Basis.STATED, f"catalogue: {kind.name} {words}: {own}"
    if job.missing is not None and kinship(job.missing, kind, pack)[0]:
        return Basis.INHERITED, ""
    if improvised := next((use for use in uses if catalogue.uses[use].needs), None):
        return Basis.INHERITED, f"improvised: it has the form and material to {improvised}"
    return Basis.SIMILARITY, "a guess from similar things"


def _new_allergens(situation: Situation, job: Job, kind: Thing) -> list[str]:
    pack = situation.knowledge.pack
    if job.missing is None or job.exposures.isdisjoint(_ON_OR_IN_THE_BODY):
        return []
    known = entry_of(job.missing, pack).properties
    held = [name for name, share in entry_of(kind, pack).properties.items() if share > 1 - SURE]
    allergens = [name for name in held if pack.catalogue.properties[name].sort == "allergen"]
    return [name for name in allergens if known.get(name, 0) < LIKELY]
