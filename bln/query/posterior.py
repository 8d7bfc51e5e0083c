"""The one way from targets and evidence to probabilities. Every question comes through here."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ...knowledge import Thing
from ..model import variables as sorts
from ..model.experience import OwnObject
from ..model.facts import Fact, meaning_of
from ..model.kinds import Block
from ..model.logic import Formula, Variable, all_of, restricted, variables_of
from ..model.model import Individual, Model
from ..model.population import Chance
from ..model.variants import NO_KIND
from ..template import EvidenceError, UnsatisfiableError
from ..template.errors import listing
from .fragments import GroundQuestion
from .shortcut import TooTangledError, by_row
from .terms import FitsIn, Term

_OF_SAMPLERS = {"seed", "time_budget"}
_OF_NO_KIND = Variable(sorts.OF_NO_KIND)


class Posterior(NamedTuple):
    """`rows_of` gives, for an object, the posterior of each row of its CPFs, up to a factor."""

    probabilities: list[float]
    stderrs: list[float]
    method: str
    samples: int
    rows_of: Callable[[str], np.ndarray]


def posterior(
    model: Model,
    individuals: Mapping[str, Individual],
    targets: Sequence[Sequence[Term]],
    evidence: Sequence[Term],
    method: str = "auto",
    samples: int | None = None,
    **options: Any,
) -> Posterior:
    """The probability of each conjunction. The options are those of `situated.inference.infer`."""
    is_usual = method == "auto" and samples is None and options.keys() <= _OF_SAMPLERS
    if is_usual and len(individuals) == 1:
        [individual] = individuals.values()
        terms = [*evidence, *(term for target in targets for term in target)]
        if not any(isinstance(term.formula, FitsIn) for term in terms):
            formulas = [_conjunction(target) for target in targets]
            found = _by_shortcut(model, individual, _conjunction(evidence), formulas)
            if found is not None:
                if (total := found[0].sum()) == 0:
                    raise _conflict(model, individual, evidence)
                rows, chances = found[0] / total, found[1]
                probabilities = [_mean(chance, rows) for chance in chances]
                return Posterior(probabilities, [0.0] * len(targets), "exact", 0, lambda _: rows)
    ground = ground_question(model, individuals, targets, evidence)
    result = ground.ask(method=method, samples=samples, **options)
    probabilities, stderrs = ([e[at] for e in result.estimates] for at in (0, 1))
    return Posterior(probabilities, stderrs, result.method, result.samples, ground.rows_of)


def posterior_of_each(
    model: Model,
    individual: Individual,
    mixtures: Sequence[Mapping[Thing, float]],
    targets: Sequence[Formula],
) -> tuple[np.ndarray, np.ndarray]:
    """The same, for many priors over one object's kind at once.

    Returns the probabilities [mixture, target], and how likely each mixture makes the premises.
    One that makes them impossible has 0 throughout.
    """
    population = individual.population
    positions: dict[Thing, list[int]] = {}
    for at, kind in enumerate(population.kinds):
        positions.setdefault(kind, []).append(at)
    pairs = [
        (at, p, share)
        for at, mix in enumerate(mixtures)
        for k, share in mix.items()
        for p in positions[k]
    ]
    mixture, position, share = (np.array(column) for column in zip(*pairs, strict=True))

    if (found := _by_shortcut(model, individual, True, targets)) is not None:
        joint = np.ones((len(targets) + 1, population.size))
        for at, chance in enumerate(found[1]):
            joint[at] = chance
        by_kind = _sums_by(population.kind_of_row, joint * found[0])
        mixed = _sums_by(mixture, share * by_kind[:, position])
        totals = mixed[-1]
        return np.minimum(mixed[:-1] / np.where(totals > 0, totals, 1), 1).T, totals

    name = individual.definitions.own.id if individual.definitions.own else "x"
    ground = ground_question(model, {name: individual}, [[Term(name, t)] for t in targets], [])
    probabilities, totals = np.zeros((len(mixtures), len(targets))), np.zeros(len(mixtures))
    for at in range(len(mixtures)):
        own = np.bincount(position, share * (mixture == at), len(population.kinds))
        with suppress(EvidenceError, UnsatisfiableError):
            result = ground.ask(
                soft_evidence={ground.variant_of[name]: own[population.kind_of_row]}
            )
            probabilities[at], totals[at] = [estimate[0] for estimate in result.estimates], 1
    return probabilities, totals


def ordinary(
    model: Model, kinds: Sequence[Thing], facts: Sequence[Fact] = ()
) -> tuple[Individual, list[dict[Thing, float]]]:
    """An object of which `facts` hold, and its prior if it is called each of `kinds`."""
    mixtures = [model.kinds.ordinary(kind) for kind in kinds]
    values = tuple(dict.fromkeys(kind for mixture in mixtures for kind in mixture))
    blocks = [Block(model.kinds.variants(values), np.ones(len(values)))]
    for material in model.materials_in(facts):
        if lacking := tuple(kind for kind in values if not model.kinds.comes_in(kind, material)):
            blocks.append(Block(model.kinds.variants(lacking, material), np.ones(len(lacking))))
    return model.individual(blocks).given(facts), mixtures


def named(model: Model, own: OwnObject, facts: Sequence[Fact] = ()) -> Individual:
    """One of the user's objects, with all that is known of it. `facts` may yet be asked of it.

    A fact that a newer one or a rule contradicts is left out: what was hot may be frozen now.
    """
    known = [*own.facts, *meaning_of(own.described)[1:]]
    kind = own.described.thing
    individual, [mixture] = ordinary(model, [kind], [*known, *facts])
    individual = model.individual(individual.population.weighted(mixture), own)
    for fact in known:
        wider = individual.given([fact], f"what is known of {own.id}")
        with suppress(TooTangledError):
            if not np.any(_weighed(model, wider, True, [])[0]):
                continue
        individual = wider
    return individual


def ground_question(
    model: Model,
    individuals: Mapping[str, Individual],
    targets: Sequence[Sequence[Term]],
    evidence: Sequence[Term],
) -> GroundQuestion:
    """Rules that relate objects bring in the objects that they name."""
    individuals = dict(individuals)
    for rule in model.rulebook.rules if model.rulebook.relates_objects else ():
        for own in (model.experience.objects[key] for key in rule.objects):
            if own.id not in individuals:
                individuals[own.id] = named(model, own)
    premises = [
        Term(name, *premise)
        for name, individual in individuals.items()
        for premise in (*individual.premises, *model.constraints(individual).premises)
    ]
    return GroundQuestion(model, individuals, targets, [*evidence, *premises])


def _by_shortcut(
    model: Model, individual: Individual, evidence: Formula, targets: Sequence[Formula]
) -> tuple[np.ndarray, list[Chance]] | None:
    asked = [evidence, *targets]
    if not model.rulebook.relates_objects and not _links_places(model, individual, asked):
        with suppress(TooTangledError):
            return _weighed(model, individual, evidence, targets)
    return None


def _links_places(model: Model, individual: Individual, targets: Sequence[Formula]) -> bool:
    """The paper's links between places are so dense that elimination is the quicker."""
    return (
        not model.knowledge.profile.uses_catalogue
        and NO_KIND in individual.population.kinds
        and any(_OF_NO_KIND in variables_of(target) for target in targets)
    )


def _weighed(
    model: Model, individual: Individual, evidence: Formula, targets: Sequence[Formula]
) -> tuple[np.ndarray, list[Chance]]:
    population, _, premises = individual
    if premises:
        evidence = all_of([evidence, *(premise.formula for premise in premises)])
    constraints = model.constraints(individual).formula
    if not model.knowledge.profile.uses_catalogue and NO_KIND not in population.kinds:
        # The paper's links between places bear only on an object of no kind, and are very dense.
        unlinked = partial(restricted, values={_OF_NO_KIND: False})
        constraints, evidence, *targets = map(unlinked, (constraints, evidence, *targets))
    likelihood, chances = by_row(population, constraints, evidence, targets, model.memo)
    return population.weights * likelihood, chances


def _conflict(model: Model, individual: Individual, evidence: Sequence[Term]) -> EvidenceError:
    """Name the premises at fault, by dropping ever smaller runs of them while the rest conflict."""
    population = individual.population
    known = (*individual.premises, *model.constraints(individual).premises)
    culprits = [*evidence, *(Term("", *premise) for premise in known)]
    run = len(culprits)
    while run:
        for start in reversed(range(0, len(culprits), run)):
            rest = culprits[:start] + culprits[start + run :]
            with suppress(TooTangledError):
                likelihood, _ = by_row(population, True, _conjunction(rest), [], model.memo)
                culprits = culprits if np.any(population.weights * likelihood) else rest
        run //= 2
    texts = listing((term.source for term in culprits), " and ")
    verdict = "cannot hold together" if len(culprits) > 1 else "has probability zero"
    return EvidenceError(f"impossible evidence: {texts} {verdict}")


def _sums_by(groups: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """The sum of each group's columns. `groups` is sorted, and skips no number."""
    return np.add.reduceat(columns, np.searchsorted(groups, np.arange(groups[-1] + 1)), axis=1)


def _conjunction(terms: Sequence[Term]) -> Formula:
    formulas: list[Any] = [term.formula for term in terms]
    return formulas[0] if len(formulas) == 1 else all_of(formulas)


def _mean(chance: Chance, rows: np.ndarray) -> float:
    """What is certain but for rounding is exactly 1."""
    mean = float((chance * rows).sum())
    return 1.0 if mean > 1 - 1e-14 else mean
