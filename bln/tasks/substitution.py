"""What would do in place of a missing thing."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ...common.arguments import checked
from ...common.errors import InputError
from ...knowledge import USED_FOR, Basis, Thing, entry_of, list_of_names
from ..model.facts import LIKELY, Attribute
from ..query.candidates import Candidate, ask_each, candidate_named
from ..query.names import attribute_named, own_object, thing_named
from ..query.questions import Claim
from ..structure.attributes import likely_concepts
from ..structure.situation import Situation
from .compounds import as_known_food, food_meant
from .jobs import Job, job_of
from .likeness import is_food, kinship
from .requirements import SURE, chances_of_meeting, read_requirements
from .search import likeliest_places
from .suitability import Assessment, assess
from .verdicts import reasons_against, to_confirm

LEAST_PROBABILITY = 0.5

_MOST_REJECTIONS = 5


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


def substitutes(
    situation: Situation,
    missing: str,
    purpose: str | None,
    among: Iterable[str] | None,
    require: str | Iterable[str],
    min_probability: float,
) -> Offers:
    if not isinstance(min_probability, int | float) or not 0 <= min_probability <= 1:
        raise InputError(f"min_probability must be from 0 to 1, not {min_probability!r}")
    checked(purpose, str | None, "a purpose as text")
    wanted = thing_named(situation, missing).thing
    situation.knowledge.check_at_hand(missing)
    names = list(
        dict.fromkeys(
            _at_hand(situation, wanted, missing) if among is None else list_of_names(among)
        )
    )
    judge, pack = situation.with_catalogue, situation.knowledge.pack
    claims, in_words = read_requirements(judge, require)
    job = job_of(judge.knowledge, food_meant(thing_named(judge, missing), pack), purpose, in_words)
    candidates = [as_known_food(candidate_named(judge, name), pack) for name in names]
    assessments = assess(judge, job, purpose, candidates)
    if judge is not situation:
        assessments = _as_the_paper_has_it(situation, wanted, purpose, names, assessments)
    meeting = chances_of_meeting(judge, candidates, claims)

    offers, rejections = Offers(), []
    for name, candidate, assessment, met in zip(
        names, candidates, assessments, meeting, strict=True
    ):
        objections = _objections(judge, job, candidate, assessment)
        objections += [
            f"it is not known to meet {c}" for c, p in zip(claims, met, strict=True) if not p
        ]
        if objections or assessment.suits < min_probability:
            rejections.append((-assessment.does_job, name, assessment, objections))
        else:
            offers.append(
                _offer(
                    judge,
                    job,
                    name,
                    candidate.kind,
                    assessment,
                    list(zip(claims, met, strict=True)),
                )
            )
    places = likeliest_places(situation, [offer.name for offer in offers])
    offers[:] = [offer._replace(place=place) for offer, place in zip(offers, places, strict=True)]
    offers.sort(key=lambda offer: (-offer.probability, offer.name))
    offers.turned_down = [
        Rejection(name, assessment.suits, tuple(objections or _shortfall(job, assessment)))
        for _, name, assessment, objections in sorted(rejections, key=lambda r: r[:2])[
            :_MOST_REJECTIONS
        ]
    ]
    return offers


def _at_hand(situation: Situation, wanted: Thing, spelt: str) -> list[str]:
    """If one real object is missing, another of its kind will do. If the kind is, none will."""
    lost, objects = own_object(situation, spelt), situation.experience.objects.values()
    ids = [own.id for own in objects if own is not lost and (lost or own.described.thing != wanted)]
    owned = {wanted, *(own.described.thing for own in objects)}
    words = {seed: word for word, seed in sorted(situation.setting.seeds.items(), reverse=True)}
    return ids + [word for seed, word in words.items() if seed.thing not in owned]


def _objections(
    situation: Situation, job: Job, candidate: Candidate, assessment: Assessment
) -> list[str]:
    """What bars a thing, however low `min_probability` is."""
    if assessment.is_harmful >= LIKELY:
        return list(reasons_against(assessment))
    if states := [
        state for state, probability in assessment.unfit.items() if probability >= LIKELY
    ]:
        return [f"it is {state}" for state in states]
    if not assessment.suits:
        return ["your rules or observations deny it this use"]
    pack = situation.knowledge.pack
    is_stray_food = job.missing and is_food(entry_of(candidate.kind, pack)) > is_food(
        entry_of(job.missing, pack)
    )
    return ["it is a food"] if is_stray_food and assessment.does_job < LIKELY else []


def _shortfall(job: Job, assessment: Assessment) -> list[str]:
    doubt = f"it is unlikely to do this job ({assessment.does_job:.2f}): {job.name}"
    return [*([doubt] if assessment.does_job < LIKELY else []), *reasons_against(assessment)] or [
        f"it does the job and does no harm with probability {assessment.suits:.2f} only"
    ]


def _offer(
    situation: Situation,
    job: Job,
    name: str,
    kind: Thing,
    assessment: Assessment,
    requirements: Sequence[tuple[Claim, float]],
) -> Substitute:
    assert job.missing is not None
    pack = situation.knowledge.pack
    basis, grounds = _grounds(situation, job, kind)
    reasons = [f"does the job ({job.name}): {assessment.does_job:.2f}"]
    if assessment.does_job >= LIKELY:
        reasons += filter(None, [grounds, kinship(job.missing, kind, pack)[1]])
    if assessment.harms:
        reasons.append(f"does no harm: {1 - assessment.is_harmful:.2f}")
    reasons += [f"meets {claim}" for claim, _ in requirements]
    confirm = [
        *to_confirm(situation, job, name, assessment),
        *(f"it is not {state}" for state in assessment.unfit),
        *(f"nobody is allergic to {allergen}" for allergen in _new_allergens(situation, job, kind)),
        *(f"it meets {claim}" for claim, probability in requirements if probability < SURE),
    ]
    return Substitute(name, assessment.suits, tuple(reasons), None, str(basis), tuple(confirm))


def _grounds(situation: Situation, job: Job, kind: Thing) -> tuple[Basis, str]:
    """What a thing's fitness for a job rests on, and that in words."""
    catalogue, tallies = situation.knowledge.pack.catalogue, situation.experience.tallies
    uses = [use for use, _ in job.uses]
    for above in catalogue.uses_above(uses[0]) if tallies and uses else ():
        if any(seen.thing == kind for seen in tallies.get(Attribute(USED_FOR, above), ())):
            return Basis.OBSERVED, f"it has been seen in use for: {above}"
    entry = entry_of(kind, situation.knowledge.pack)
    for words, listed in (("is made for", entry.made_for), ("also does", entry.also)):
        for own in listed if kind.is_catalogued else ():
            if not set(uses).isdisjoint(catalogue.uses_above(own)):
                return Basis.STATED, f"catalogue: {kind.name} {words}: {own}"
    if job.missing and kinship(job.missing, kind, situation.knowledge.pack)[0]:
        return Basis.INHERITED, ""
    if needs := next((catalogue.uses[use].needs for use in uses if catalogue.uses[use].needs), ()):
        return (
            Basis.INHERITED,
            f"improvised: the job needs {', '.join(' or '.join(map(str, n)) for n in needs)}",
        )
    return Basis.SIMILARITY, "a guess from similar things"


def _new_allergens(situation: Situation, job: Job, kind: Thing) -> list[str]:
    pack = situation.knowledge.pack
    if job.missing is None or job.exposures.isdisjoint(("swallowed", "skin", "mouth", "worn")):
        return []
    known = entry_of(job.missing, pack).properties
    return [
        name
        for name, share in entry_of(kind, pack).properties.items()
        if pack.catalogue.properties[name].sort == "allergen"
        and share > 1 - SURE
        and known.get(name, 0) < LIKELY
    ]


def _as_the_paper_has_it(
    situation: Situation,
    wanted: Thing,
    purpose: str | None,
    names: Sequence[str],
    assessments: Sequence[Assessment],
) -> list[Assessment]:
    """The paper's profile says who does the job. The rules of harm hold under every profile."""
    if purpose is None:
        uses = [
            Attribute(USED_FOR, use)
            for use in likely_concepts([wanted], USED_FOR, situation.knowledge)[0]
        ][:3]
    else:
        uses = [attribute_named(situation, USED_FOR, purpose)]
    if not uses:
        raise InputError(f"no use of '{wanted.name}' is known: say what it was wanted for")
    candidates = [candidate_named(situation, name) for name in names]
    chances = ask_each(situation.model, candidates, lambda defined: [*map(defined.formula, uses)])
    return [
        assessment._replace(
            does_job=float(row.mean()), suits=float(row.mean()) * (1 - assessment.is_harmful)
        )
        for assessment, row in zip(assessments, chances, strict=True)
    ]
