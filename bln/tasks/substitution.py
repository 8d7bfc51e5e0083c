"""What would do in place of a missing thing."""

from collections.abc import Iterable, Mapping, Sequence

from ...common.arguments import checked
from ...common.errors import InputError
from ...knowledge import USED_FOR, list_of_names
from ..model.facts import Attribute
from ..query.candidates import Candidate, ask_each, candidate_named
from ..query.names import attribute_named, own_object, thing_named
from ..query.questions import Claim
from ..structure.attributes import likely_concepts
from ..structure.situation import Situation
from .compounds import as_known_food, food_meant
from .jobs import Job, job_of
from .offers import Contender, Offers, objections_to, offer_of, rejection_of
from .requirements import chances_of_meeting, read_requirements
from .search import likeliest_places
from .suitability import Assessment, assess, mixed

LEAST_PROBABILITY = 0.5

_MOST_REJECTIONS = 5
_USES_IN_PAPER = 3

AtHand = Mapping[str, Mapping[tuple[str, Candidate], float]]
"""By name, what each thing may be: a word and its candidate, with the probability of that."""


def substitutes(
    situation: Situation,
    missing: str,
    purpose: str | None,
    among: Iterable[str] | None,
    require: str | Iterable[str],
    min_probability: float,
) -> Offers:
    names = _own_things(situation, missing) if among is None else list_of_names(among)
    judge = situation.with_catalogue
    at_hand = {name: {(name, candidate_named(judge, name)): 1.0} for name in names}
    offers = offers_among(situation, missing, purpose, at_hand, require, min_probability)
    places = likeliest_places(situation, [offer.name for offer in offers])
    offers[:] = [offer._replace(place=place) for offer, place in zip(offers, places, strict=True)]
    return offers


def offers_among(
    situation: Situation,
    missing: str,
    purpose: str | None,
    at_hand: AtHand,
    require: str | Iterable[str],
    min_probability: float,
) -> Offers:
    if not isinstance(min_probability, int | float) or not 0 <= min_probability <= 1:
        raise InputError(f"min_probability must be from 0 to 1, not {min_probability!r}")
    checked(purpose, str | None, "a purpose as text")
    judge = situation.with_catalogue
    wanted = food_meant(thing_named(judge, missing), judge.knowledge.pack)
    situation.knowledge.check_at_hand(missing)
    claims, in_words = read_requirements(judge, require)
    job = job_of(judge.knowledge, wanted, purpose, in_words)

    offers, rejected = Offers(), []
    for contender in _contenders(situation, job, missing, purpose, at_hand, claims):
        objections = objections_to(contender, job, judge)
        if objections or contender.assessment.suits < min_probability:
            rejected.append((contender, objections))
        else:
            offers.append(offer_of(contender, job, judge))
    offers.sort(key=lambda offer: (-offer.probability, offer.name))
    rejected.sort(key=lambda pair: (-pair[0].assessment.does_job, pair[0].name))
    offers.turned_down = [rejection_of(one, job, why) for one, why in rejected[:_MOST_REJECTIONS]]
    return offers


def _contenders(
    situation: Situation,
    job: Job,
    missing: str,
    purpose: str | None,
    at_hand: AtHand,
    claims: Sequence[Claim],
) -> list[Contender]:
    judge = situation.with_catalogue
    readings = list(dict.fromkeys(reading for shares in at_hand.values() for reading in shares))
    candidates = [as_known_food(candidate, judge.knowledge.pack) for _, candidate in readings]
    assessments = assess(judge, job, purpose, candidates)
    if judge is not situation:
        words = [word for word, _ in readings]
        assessments = _as_the_paper_has_it(situation, missing, purpose, words, assessments)
    meeting = chances_of_meeting(judge, candidates, claims)
    position = {reading: at for at, reading in enumerate(readings)}
    found = []
    for name, shares in at_hand.items():
        likeliest = max(shares, key=shares.__getitem__)
        at, certainty = position[likeliest], shares[likeliest]
        assessment = mixed([(assessments[position[one]], p) for one, p in shares.items()])
        requirements = list(zip(claims, meeting[at], strict=True))
        kind = candidates[at].kind
        found.append(Contender(name, likeliest[0], kind, assessment, requirements, certainty))
    return found


def _own_things(situation: Situation, missing: str) -> list[str]:
    """The candidates at hand. Others of the missing kind count only if one object is missing."""
    wanted, lost = thing_named(situation, missing).thing, own_object(situation, missing)
    objects = situation.experience.objects.values()
    ids = [own.id for own in objects if own is not lost and (lost or own.described.thing != wanted)]
    owned = {wanted, *(own.described.thing for own in objects)}
    words = {seed: word for word, seed in sorted(situation.setting.seeds.items(), reverse=True)}
    return ids + [word for seed, word in words.items() if seed.thing not in owned]


def _as_the_paper_has_it(
    situation: Situation,
    missing: str,
    purpose: str | None,
    words: Sequence[str],
    assessments: Sequence[Assessment],
) -> list[Assessment]:
    """The paper's profile says what does the job. The rules of harm hold under every profile."""
    if purpose is not None:
        uses = [attribute_named(situation, USED_FOR, purpose)]
    else:
        wanted = thing_named(situation, missing).thing
        [likely] = likely_concepts([wanted], USED_FOR, situation.knowledge)
        uses = [Attribute(USED_FOR, use) for use in likely][:_USES_IN_PAPER]
    if not uses:
        raise InputError(f"no use of '{missing}' is known: say what it was wanted for")
    candidates = [candidate_named(situation, word) for word in words]
    chances = ask_each(situation.model, candidates, lambda defined: [*map(defined.formula, uses)])
    return [
        assessment._replace(does_job=does_job, suits=does_job * (1 - assessment.is_harmful))
        for assessment, row in zip(assessments, chances, strict=True)
        for does_job in [float(row.mean())]
    ]
