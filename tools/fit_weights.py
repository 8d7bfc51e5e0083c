"""Fit the shipped scorers of facts, and then the affordance models, which build on them.

    python tools/fit_weights.py ../shared/data/gold

Run it after a change to a feature or to the starter pack, or after many rows have changed.
"""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from examples import LABELS, OWN, PUBLIC, Fact, examples_of, training_facts

from situated.knowledge import Pack
from situated.knowledge.actions.methods import METHODS
from situated.knowledge.actions.model import FILE, AffordanceModel, write_models
from situated.knowledge.actions.pairs import measure_pairs, read_pairs, resolve
from situated.knowledge.scoring.source import SCORER_NAMES
from situated.knowledge.weights.fitter import Examples, Penalties, blank_scorer, fit, log_odds_of
from situated.knowledge.weights.scorer import Scorer

SET_WEIGHTS = {
    OWN: 1,
    "rows": 0.15,
    "unlisted": 0.15,
    "twc": 1.5,
    "coat": 1.5,
    "forbes": 0.3,
    "housekeep": 1.5,
    "newton": 1,
}

_UNITS, _AXES, _STEPS = 12, 16, 100
_PENALTIES = Penalties(units=10.0, axes=4.0)
# The first fit is surer of its own examples than it should be of new things.
_KEPT = 0.7
OFFSET = [-1.5]
_MADE_FOR_ONE_IN = 8


def fit_facts(examples: Examples, sets: np.ndarray) -> Scorer:
    """Everything from our own labels; then the slopes again, from all.

    So the public sets, which are not ours to reproduce, move one weight for each feature. In some
    a 0 means only "unlisted", so each has an intercept of its own, which is then dropped.
    """
    examples = examples._replace(
        weights=examples.weights * np.array([SET_WEIGHTS[name] for name in sets], dtype=np.float32)
    )
    own = subset(examples, ~np.isin(sets, PUBLIC) & (examples.weights > 0))
    own = own._replace(
        offsets=OFFSET[0]
        * (sets == "unlisted")[~np.isin(sets, PUBLIC) & (examples.weights > 0)].astype("f")
    )
    first = fit(blank_scorer(own, _UNITS, _AXES), own, _PENALTIES, _STEPS)
    rich = replace(
        first,
        slopes=0 * first.slopes,
        bias=0 * first.bias,
        hidden_slopes=_KEPT * first.hidden_slopes,
        thing_axes=_KEPT * first.thing_axes,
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


def by_scorer(facts: Sequence[Fact]) -> dict[str, list[Fact]]:
    return {name: [f for f in facts if f.relation == own] for own, name in SCORER_NAMES.items()}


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
        judge = method.judge.blank(measures).refitted(measures, resolved.labels())
        models.append(AffordanceModel(name, judge))
    return models


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("gold", type=Path, help="the folder of public gold sets")
    gold, pack = parser.parse_args().gold, Pack.open()
    for name, facts in by_scorer(training_facts(gold, pack)).items():
        fit_facts(examples_of(facts, pack), np.array([fact.set for fact in facts])).ship(name)
    write_models(fit_affordance_models(pack), FILE)


if __name__ == "__main__":
    main()
