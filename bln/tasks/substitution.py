"""What would do in place of a missing thing."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ...common.errors import InputError
from ...knowledge import (
    USED_FOR,
    Basis,
    Signals,
    Thing,
    list_of_names,
    logistic,
    logit,
    objection,
    resemblance_signals,
    touches_the_body,
)
from ..asking.beliefs import given_each, simulated, support_of, tallies_bearing_on
from ..asking.explaining import BASIS_IN_WORDS
from ..asking.naming import attribute_named, thing_named
from ..asking.questions import Claim
from ..state.learning import updated
from ..state.situation import Situation
from ..state.tables import Attribute
from .locating import likeliest_place
from .requirements import meeting, read_requirements

LEAST_PROBABILITY = 0.5

_ANOTHER_OF_THE_SAME = 0.999
_CHARACTERISTIC_USES, _FEW_THINGS = 3, 10


class Substitute(NamedTuple):
    """`basis` is what its fitness for the purpose rests on, and `place` where to look for it."""

    name: str
    probability: float
    reasons: tuple[str, ...]
    place: str | None
    basis: str


class Job(NamedTuple):
    """What the missing thing was to be used for. The weights of its uses sum to 1."""

    missing: Thing
    uses: tuple[Attribute, ...]
    weights: np.ndarray


def substitutes(
    situation: Situation,
    missing: str,
    purpose: str | None,
    among: Iterable[str] | None,
    require: str | Iterable[str],
    min_probability: float,
) -> list[Substitute]:
    if not isinstance(min_probability, int | float) or not 0 <= min_probability <= 1:
        raise InputError(f"min_probability must be from 0 to 1, not {min_probability!r}")
    job = job_of(situation, missing, purpose)
    requirements = read_requirements(situation, require)
    at_hand = _at_hand(situation, job.missing, missing, among)
    things = [thing for thing in dict.fromkeys(at_hand.values()) if is_safe(situation, job, thing)]
    if not things:
        return []

    probabilities = _probabilities(situation, job, things)
    offered = meeting(situation, things, requirements) & (probabilities >= min_probability)
    found = {
        thing: _describe(situation, job, thing, float(probability), requirements)
        for thing, probability, is_offered in zip(things, probabilities, offered, strict=True)
        if is_offered
    }
    named = [found[thing]._replace(name=name) for name, thing in at_hand.items() if thing in found]
    return sorted(named, key=lambda substitute: (-substitute.probability, substitute.name))


def job_of(situation: Situation, missing: str, purpose: str | None) -> Job:
    thing = thing_named(situation, missing)
    if purpose is not None:
        return Job(thing, (attribute_named(situation, USED_FOR, purpose),), np.ones(1))
    key = ("job", thing)
    if (known := situation.memo.get(key)) is not None:
        return known
    knowledge = situation.knowledge(missing)
    likely = knowledge.likely_concepts([thing], USED_FOR)[0]
    if not likely:
        raise InputError(f"no use of '{missing}' is known: say what it was wanted for")
    # A defining use is a sure one that few other things have: sugar sweetens, and is cooked with.
    sharers = np.array([knowledge.pack.facts.count_pointing_at(use, USED_FOR) for use in likely])
    weights = np.exp(logit(np.array(list(likely.values())))) / (sharers + _FEW_THINGS)
    best = np.argsort(-weights, kind="stable")[:_CHARACTERISTIC_USES]
    uses = tuple(Attribute(USED_FOR, list(likely)[at]) for at in best)
    job = Job(thing, uses, weights[best] / weights[best].sum())
    return situation.memo.keep(key, job)


def is_safe(situation: Situation, job: Job, thing: Thing) -> bool:
    pack = situation.knowledge(thing.name).pack
    uses = tuple(use.concept for use in job.uses)
    return thing == job.missing or objection(job.missing, thing, uses, pack) is None


def substitution_signals(situation: Situation, job: Job, things: Sequence[Thing]) -> Signals:
    """What speaks for each thing doing the job, before any observation."""
    pack, uses = situation.knowledge(job.missing.name).pack, [use.concept for use in job.uses]
    # Few facts mention a purpose in full, so its verb alone counts too.
    verbs = [Attribute(USED_FOR, use.split()[0]) for use in uses]
    cells = given_each(situation, [job.missing, *things], [*job.uses, *verbs], simulated)
    fitness = cells.probabilities.reshape(-1, 2, len(uses)) @ job.weights
    served, by_verb = logit(fitness).T
    resemblance = resemblance_signals(job.missing, things, uses, pack)
    return {
        "purpose.served": served[1:],
        "purpose.served_by_missing": served[:1],
        "purpose.verb": by_verb[1:],
        "purpose.verb_by_missing": by_verb[:1],
        # Falling short tells only where the pack knows that the missing thing serves.
        "purpose.shortfall": np.minimum(served[1:] - served[0], 0) * fitness[0, 0],
        "purpose.served_and_alike": fitness[1:, 0] * resemblance["likeness.vectors"],
        **resemblance,
    }


def _at_hand(
    situation: Situation, missing: Thing, spelt: str, among: Iterable[str] | None
) -> Mapping[str, Thing]:
    if among is not None:
        return {name: thing_named(situation, name) for name in list_of_names(among)}
    own = situation.experience.objects
    # If one real object is missing, another of its kind will do. If the kind is, none will.
    is_one_object = spelt.casefold() in own
    named = {
        name: thing
        for key, (name, thing) in own.items()
        if key != spelt.casefold() and (is_one_object or thing != missing)
    }
    owned = {missing, *(thing for _, thing in own.values())}
    words = {thing: word for word, thing in sorted(situation.tables.seeds.items(), reverse=True)}
    return named | {word: thing for thing, word in words.items() if thing not in owned}


def _probabilities(situation: Situation, job: Job, things: Sequence[Thing]) -> np.ndarray:
    knowledge = situation.knowledge(job.missing.name)
    signals = substitution_signals(situation, job, things)
    priors = knowledge.profile.weigh_substitutes(signals)
    if any(touches_the_body(use.concept, knowledge.pack) for use in job.uses):
        # Likeness is no excuse there: a shoe polish is not for nails, nor a wire brush for hair.
        fitness = logistic(signals["purpose.served"])
        priors = np.where(signals["name.same_head"], np.minimum(priors, fitness), priors)
    priors[[thing == job.missing for thing in things]] = _ANOTHER_OF_THE_SAME
    probabilities = np.repeat(priors[:, None], len(job.uses), axis=1)
    for column, use in enumerate(job.uses):
        if use in situation.experience.tallies:
            for row, thing in enumerate(things):
                for _, tally in tallies_bearing_on(situation, thing, use):
                    probabilities[row, column] = updated(probabilities[row, column], *tally)
    return probabilities @ job.weights


def _describe(
    situation: Situation, job: Job, thing: Thing, probability: float, requirements: Sequence[Claim]
) -> Substitute:
    fitness, bases = given_each(situation, [thing], job.uses)
    best = int((fitness[0] * job.weights).argmax())
    use, basis = job.uses[best], max(Basis(bases[0, best]), Basis.SIMILARITY)
    reasons = [f"used for {use.concept}: {fitness[0, best]:.2f} ({BASIS_IN_WORDS[str(basis)]})"]
    reasons += support_of(situation, thing, use).facts[:1]
    reasons += _kinship(situation, job.missing, thing)
    reasons += [f"meets {claim}" for claim in requirements]
    place = likeliest_place(situation, thing)
    return Substitute(thing.name, probability, tuple(reasons), place, str(basis))


def _kinship(situation: Situation, missing: Thing, thing: Thing) -> list[str]:
    if thing == missing:
        return [f"it is a {missing.name} too"]
    shared = situation.knowledge(thing.name).nearest_shared_kind(missing, thing)
    return [] if shared is None else [f"like {missing.name}, a kind of {shared}"]
