"""Fit every shipped scorer: of senses, of facts, and of affordances, each building on the last.

    python tools/fit_weights.py ../shared/data/gold

Run it after a change to a feature or to the starter pack, or after many rows have changed.
"""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import fit_senses
import numpy as np

from examples import LABELS, OWN, PUBLIC, ROWS, Fact, examples_of, fold_of, training_facts
from situated.knowledge import HAS_PROPERTY, Pack, logit
from situated.knowledge.actions.methods import METHODS
from situated.knowledge.actions.model import FILE, AffordanceModel, write_models
from situated.knowledge.actions.pairs import measure_pairs, read_pairs, resolve
from situated.knowledge.scoring.corrections import CORRECTIONS, property_vectors
from situated.knowledge.scoring.descriptions import Descriptions
from situated.knowledge.scoring.source import SCORER_NAMES
from situated.knowledge.weights.fitter import (
    Examples,
    Penalties,
    Vectors,
    blank_scorer,
    fit,
    log_odds_of,
)
from situated.knowledge.weights.scorer import Scorer
from situated.scenarios.affordances import only

Data = dict[str, tuple[list[Fact], Examples]]
"""For each scorer of facts, its facts and their features."""

# One fit depends much on where it starts, so several are averaged.
_RUNS, _UNITS, _AXES, _STEPS = 3, 8, 16, 70
_PENALTIES = Penalties(units=15.0, axes=4.0)
# The first fit is surer of its own examples than it should be of new things.
_KEPT = 0.75
# Rows leave out many true uses and places, so their cells have lower odds than labelled ones.
_ODDS_OF_ROWS = {"uses": -1.5, "places": -1.5}
_CORRECTION_AXES, _CORRECTION_PENALTIES = 24, Penalties(slopes=1e3, bias=1e3, axes=1.5)
_SUREST_ROW = 0.97
_MADE_FOR_ONE_IN = 4


def fit_scorers(data: Data, pack: Pack, without_fold: int | None = None) -> dict[str, Scorer]:
    scorers = {}
    for name, (facts, examples) in data.items():
        rows = np.array([fold_of(fact.thing) != without_fold for fact in facts])
        sets = np.array([fact.set for fact in facts])[rows]
        scorers[name] = fit_facts(subset(examples, rows), sets, _ODDS_OF_ROWS.get(name, 0.0))
    facts = data[SCORER_NAMES[HAS_PROPERTY]][0]
    kept = [fact for fact in facts if fold_of(fact.thing) != without_fold]
    return scorers | {CORRECTIONS: fit_corrections(kept, pack)}


def fit_facts(
    examples: Examples, sets: np.ndarray, odds_of_rows: float = 0.0, run_count: int = _RUNS
) -> Scorer:
    """Everything from our own labels and rows; then the slopes again, from all.

    So the public sets, which are not ours to reproduce, move one weight for each feature. In some
    a 0 means only "unlisted", so each has an intercept of its own, which is then dropped.
    """
    is_own = ~np.isin(sets, PUBLIC)
    own = subset(examples, is_own)._replace(
        offsets=np.float32(odds_of_rows) * (sets[is_own] == ROWS)
    )
    blank = blank_scorer(own, _UNITS, _AXES)
    runs = [fit(blank, own, _PENALTIES, _STEPS, seed) for seed in range(run_count)]
    affinity = _KEPT * np.mean([run.thing_axes @ run.concept_axes.T for run in runs], axis=0)
    left, sizes, right = np.linalg.svd(affinity, full_matrices=False)
    rich = replace(
        blank,
        hidden=np.hstack([run.hidden for run in runs]),
        hidden_bias=np.concatenate([run.hidden_bias for run in runs]),
        hidden_slopes=np.concatenate([run.hidden_slopes for run in runs]) * _KEPT / run_count,
        thing_axes=(left * np.sqrt(sizes))[:, :_AXES],
        concept_axes=(right.T * np.sqrt(sizes))[:, :_AXES],
    )
    intercepts = {f"set.{name}": sets == name for name in sorted(set(sets) - {OWN})}
    everything = Examples(
        examples.features | intercepts,
        examples.labels,
        weights=examples.weights,
        offsets=log_odds_of(rich, examples),
    )
    plain = fit(blank_scorer(everything), everything, Penalties(), _STEPS)
    per_unit = dict(zip(plain.features, plain.slopes / plain.scales, strict=True))
    typical = dict(zip(rich.features, rich.typical, strict=True))
    return replace(
        rich,
        slopes=np.array([per_unit[name] for name in rich.features]) * rich.scales,
        bias=plain.log_odds(typical | dict.fromkeys(intercepts, np.zeros(()))),
    )


def subset(examples: Examples, rows: np.ndarray) -> Examples:
    return Examples(
        {name: values[rows] for name, values in examples.features.items()},
        examples.labels[rows],
        examples.weights[rows],
        things=examples.things._replace(rows=examples.things.rows[rows]),
        concepts=examples.concepts._replace(rows=examples.concepts.rows[rows]),
    )


def fit_corrections(facts: Sequence[Fact], pack: Pack) -> Scorer:
    """From our own labels alone. It is all affinity: between a row's properties, and one more."""
    positions = {name: at for at, name in enumerate(pack.catalogue.properties)}
    facts = [f for f in facts if f.set == OWN and f.thing.is_catalogued and f.concept in positions]
    things = Descriptions([fact.thing for fact in facts], pack)
    rows = zip(things.listed(HAS_PROPERTY).rows, facts, strict=True)
    listed = np.clip([row.get(f.concept, 0) for row, f in rows], 1 - _SUREST_ROW, _SUREST_ROW)
    asked = np.array([positions[fact.concept] for fact in facts])
    examples = Examples(
        dict.fromkeys(positions, np.zeros(len(facts))),
        np.array([fact.label for fact in facts], dtype=np.float32),
        offsets=logit(listed),
        things=Vectors(property_vectors(things, positions), np.arange(len(facts))),
        # The last row is for a property that is declared later, and stays 0.
        concepts=Vectors(np.eye(len(positions) + 1, dtype=np.float32), asked),
    )
    blank = replace(blank_scorer(examples, axes=_CORRECTION_AXES), features=list(positions))
    return fit(blank, examples, _CORRECTION_PENALTIES, _STEPS)


def training_data(gold: Path, pack: Pack) -> Data:
    facts = training_facts(gold, pack)
    apart = {name: [f for f in facts if f.relation == own] for own, name in SCORER_NAMES.items()}
    return {name: (own, examples_of(own, pack)) for name, own in apart.items()}


def fit_affordance_models(pack: Pack) -> list[AffordanceModel]:
    """No public set is used, so those stay a fair test."""
    pairs = read_pairs(LABELS / "affordances.tsv")
    # Whatever a thing is made for can be done with it.
    rows = list(pack.catalogue.things.values())[::_MADE_FOR_ONE_IN]
    uses = [(row.name, next(iter(row.made_for))) for row in rows if row.made_for]
    made_for = [(name, pack.catalogue.uses_above(use)[:2][-1], True) for name, use in uses]
    models = []
    for name, method in METHODS.items():
        resolved = resolve([*pairs, *(made_for if name == "combined" else ())], pack)
        measures = measure_pairs(method.measure, resolved, pack)
        # Features are standardised over the labelled pairs alone, as in models of format 1.
        blank = method.judge.blank(
            only(measures, np.array([bool(p.where) for p in resolved.pairs]))
        )
        models.append(AffordanceModel(name, blank.refitted(measures, resolved.labels())))
    return models


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("gold", type=Path, help="the folder of public gold sets")
    gold, pack = parser.parse_args().gold, Pack.open()
    fit_senses.ship(fit_senses.labelled_choices(gold, pack))
    Scorer.shipped.cache_clear()
    for name, scorer in fit_scorers(training_data(gold, pack), pack).items():
        scorer.ship(name)
    write_models(fit_affordance_models(pack), FILE)


if __name__ == "__main__":
    main()
