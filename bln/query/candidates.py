"""One question about each of many things, such as the objects on a table."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ...common.allowance import check_time
from ...knowledge import Described, Thing
from ..model.definitions import Definitions
from ..model.experience import OwnObject
from ..model.facts import Fact, Meaning, meaning_of
from ..model.logic import Formula
from ..model.model import Individual, Model
from ..structure.situation import Situation
from .names import own_object, thing_named
from .posterior import named, ordinary, posterior_of_each


class Candidate(NamedTuple):
    """An ordinary thing of some kind with some `facts`, or one of the user's own objects."""

    kind: Thing
    facts: Meaning = ()
    own: str | None = None

    @staticmethod
    def of(described: Described) -> "Candidate":
        return Candidate(described.thing, meaning_of(described)[1:])


def candidate_named(situation: Situation, name: str) -> Candidate:
    if (own := own_object(situation, name)) is not None:
        return Candidate(own.described.thing, (), own.id.casefold())
    return Candidate.of(thing_named(situation, name))


def individual_of(model: Model, candidate: Candidate) -> Individual:
    own: OwnObject | None = model.experience.objects.get(candidate.own or "")
    if own is not None:
        return named(model, own)
    return ordinary(model, [candidate.kind], candidate.facts)[0]


def ask_each(
    model: Model,
    candidates: Sequence[Candidate],
    targets_of: Callable[[Definitions], Sequence[Formula]],
) -> np.ndarray:
    """The probabilities [candidate, target]. Candidates with the same facts are batched."""
    groups: dict[tuple[tuple[Fact, ...], str | None], list[int]] = {}
    for at, (_, facts, key) in enumerate(candidates):
        own = model.experience.objects.get(key or "")
        if own and not (own.facts or own.whereabouts or key in model.rulebook.objects):
            facts, key = meaning_of(own.described)[1:], None
        groups.setdefault((facts, key), []).append(at)
    found: dict[int, np.ndarray] = {}
    for (facts, key), members in groups.items():
        check_time()
        kinds = [candidates[at].kind for at in members]
        if key is None:
            individual, mixtures = ordinary(model, kinds, facts)
        else:
            individual = named(model, model.experience.objects[key])
            mixtures = [dict.fromkeys(individual.population.kinds, 1.0)] * len(members)
        targets = targets_of(individual.definitions)
        found.update(
            zip(members, posterior_of_each(model, individual, mixtures, targets)[0], strict=True)
        )
    return np.array([found[at] for at in range(len(candidates))])
