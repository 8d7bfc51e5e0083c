"""Whether a thing does a job and does no harm, as formulas for the posterior."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...common.errors import InputError
from ...knowledge import HAS_PROPERTY, USED_FOR, Pack, Thing, entry_of
from ..model import variables as sorts
from ..model.definitions import Definitions, chance, formula_bytes
from ..model.facts import LIKELY, Attribute, meaning_of
from ..model.logic import Formula, Variable, all_of, any_of, negation, restricted
from ..query.candidates import Candidate, ask_each
from ..query.names import attribute_named
from ..structure.situation import Situation
from .harms import Harm, harms_of
from .jobs import Job
from .likeness import IsAlike, StandsIn

States = tuple[tuple[str, bool], ...]
"""Some states, each with whether any candidate is usually in it."""


class Formulas(NamedTuple):
    """For one job and one object. `unfit` has the states that rule the object out."""

    does_job: Formula
    is_harmful: Formula
    suits: Formula
    harms: list[Harm]
    unfit: dict[str, Formula]


class Assessment(NamedTuple):
    """The probabilities of `Formulas` for one candidate.

    `harms` pairs each with the probability of its condition, the most threatening first.
    """

    does_job: float
    is_harmful: float
    suits: float
    harms: list[tuple[Harm, float]]
    unfit: dict[str, float]


# Kinship promises less where the job is only one of several that the missing thing does.
_FOR_ANY_USE, _FOR_MAIN_USE, _FOR_OTHER_USE = 0.95, 0.8, 0.62
# A condition that is less likely than this is not worth a word.
NOTABLE = 0.06


def assess(
    situation: Situation, job: Job, purpose: str | None, candidates: Sequence[Candidate]
) -> list[Assessment]:
    model, told = situation.model, _use_told_of(situation, purpose)
    as_usual = _states_as_usual(situation, candidates)
    latest: list[Formulas] = []

    def targets(definitions: Definitions) -> list[Formula]:
        key = (definitions, job, told, as_usual)
        if (formulas := model.memo.get(key)) is None:
            formulas = _formulas(job, told, definitions, as_usual, situation.knowledge.pack)
            model.memo.keep(key, formulas, 4 * formula_bytes(formulas.suits))
        latest[:] = [formulas]
        conditions = [harm.condition for harm in formulas.harms]
        return [*formulas[:3], *conditions, *formulas.unfit.values()]

    chances = ask_each(model, candidates, targets)
    if not latest:
        return []
    harms, states = latest[0].harms, list(latest[0].unfit)
    found = [Assessment(does, harms, both, [], {}) for does, harms, both in chances[:, :3].tolist()]
    for at, column in np.argwhere(chances[:, 3:] >= NOTABLE).tolist():
        probability = float(chances[at, 3 + column])
        if column < len(harms):
            found[at].harms.append((harms[column], probability))
        else:
            found[at].unfit[states[column - len(harms)]] = probability
    for assessment in found:
        assessment.harms.sort(key=lambda pair: -pair[0].chance * pair[1])
    return found


def mixed(shares: Sequence[tuple[Assessment, float]]) -> Assessment:
    """For a thing that is each of several with some probability, and otherwise of no use."""
    if len(shares) == 1 and shares[0][1] == 1:
        return shares[0][0]
    does_job, is_harmful, suits = (
        np.array([p for _, p in shares]) @ [one[:3] for one, _ in shares]
    ).tolist()
    harms = [(harm, p * chance) for one, p in shares for harm, chance in one.harms]
    unfit = max(shares, key=lambda pair: pair[1])[0].unfit
    return Assessment(does_job, is_harmful, suits, [h for h in harms if h[1] >= NOTABLE], unfit)


def _formulas(
    job: Job,
    told: Attribute | None,
    definitions: Definitions,
    as_usual: States,
    pack: Pack,
) -> Formulas:
    usual: dict[Variable, Formula] = {
        Variable(sorts.CELL, Attribute(HAS_PROPERTY, state)): is_ever
        and Variable(sorts.USUALLY, state)
        for state, is_ever in as_usual
    }
    unfit = {state: restricted(f, usual) for state, f in definitions.unfit_for(job.name).items()}
    harms = [
        harm._replace(condition=restricted(harm.condition, usual))
        for harm in harms_of(job, definitions, pack)
    ]
    does_job = restricted(_does_job(job, definitions, pack), usual)
    above = pack.catalogue.uses_above(job.name) if job.uses else ()
    for use in dict.fromkeys(
        [*(Attribute(USED_FOR, name) for name in above), *filter(None, [told])]
    ):
        is_same_job = use == told or use.concept == job.name
        does_job = definitions.as_told(use, does_job, is_same_job)
    does_job = all_of([does_job, negation(any_of(unfit.values()))])
    is_harmful = any_of(harm.formula for harm in harms)
    return Formulas(does_job, is_harmful, all_of([does_job, negation(is_harmful)]), harms, unfit)


def _does_job(job: Job, definitions: Definitions, pack: Pack) -> Formula:
    """By its row or its form, if it is like enough to the missing thing; or else as close kin."""
    rows = pack.catalogue.uses
    improvised = next((use for use, _ in job.uses if rows[use].needs), None)
    ways = []
    for is_broad in (False, True):
        does = any_of(
            all_of([definitions.does(use, use == improvised), chance(("meant", use), weight)])
            for use, weight in job.uses
            if (rows[use].role == "broad") == is_broad
        )
        if job.missing is not None:
            does = all_of([does, Variable(sorts.BY_KIND, IsAlike(job.missing, is_broad, pack))])
        ways.append(does)
    if job.missing is not None and job.is_own_use:
        stands_in = StandsIn(job.missing, _scale_of_kinship(job, job.missing, pack), pack)
        ways.append(Variable(sorts.BY_KIND, stands_in))
    return any_of(ways)


def _states_as_usual(situation: Situation, candidates: Sequence[Candidate]) -> States:
    """Unless something says otherwise, a thing at hand is neither broken nor frozen, and so on.

    Summing over such rare states would take most of the time, and move no answer by 0.02.
    """
    experience = situation.experience
    own = [experience.objects[key] for _, _, key in candidates if key]
    facts = [fact for candidate in candidates for fact in candidate.facts]
    facts += [fact for one in own for fact in (*one.facts, *meaning_of(one.described))]
    told = {fact.subject for fact in facts} | situation.model.rulebook.subjects
    pack = situation.knowledge.pack
    usual = set().union(*(_usual_states(candidate.kind, pack) for candidate in candidates))
    return tuple(
        (state, state in usual)
        for state in _rare_states(pack)
        if (attribute := Attribute(HAS_PROPERTY, state)) not in told
        and attribute not in experience.tallies
    )


@lru_cache(maxsize=4096)
def _usual_states(kind: Thing, pack: Pack) -> frozenset[str]:
    entry = entry_of(kind, pack)
    said = [
        entry.properties,
        *(pack.catalogue.materials[name].properties for name in entry.materials),
    ]
    return frozenset(
        state for state in _rare_states(pack) if any(own.get(state, 0) > LIKELY for own in said)
    )


@lru_cache(maxsize=4)
def _rare_states(pack: Pack) -> list[str]:
    """Rawness is a real doubt about meat, so it is not among them."""
    properties = pack.catalogue.properties.values()
    return [row.name for row in properties if row.sort == "state" and row.name != "raw"]


def _scale_of_kinship(job: Job, missing: Thing, pack: Pack) -> float:
    if not job.has_purpose:
        return _FOR_ANY_USE
    is_main = job.uses[0][0] in list(entry_of(missing, pack).made_for)[:1]
    return _FOR_MAIN_USE if is_main else _FOR_OTHER_USE


def _use_told_of(situation: Situation, purpose: str | None) -> Attribute | None:
    """The purpose as an attribute, which rules or observations may speak of in just those words."""
    experience = situation.experience
    if purpose is None or not (experience.rules or experience.observations):
        return None
    with suppress(InputError):
        return attribute_named(situation, USED_FOR, purpose)
    return None
