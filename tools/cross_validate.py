"""Print the tables of docs/accuracy.md.

    python tools/cross_validate.py ../shared/data/gold [--ablation]

Every answer comes through a real network, from scorers that were fitted without its object.
"""

import argparse
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import fit_senses
import numpy as np
from fit_weights import fit_facts, fit_scorers, subset, training_data

from examples import FOLDS, OWN, Fact, fold_of
from situated.cli.output import print_rows
from situated.knowledge import PROFILES, Pack, Scores, Thing
from situated.knowledge.scoring.source import CatalogueSource
from situated.knowledge.weights.fitter import Examples, log_odds_of
from situated.knowledge.weights.scorer import AFFINITY, Scorer, family_of
from situated.scenarios import BUILT_IN, read_labels
from situated.scenarios.evaluation import evaluate_with
from situated.scenarios.predictor import Predictor


class HeldOut(CatalogueSource):
    """Answers for each thing with the scorers of the fold that left it out."""

    def __init__(self, pack: Pack, folds: Sequence[dict[str, Scorer]]) -> None:
        super().__init__(pack)
        self._folds = [CatalogueSource(pack, scorers.__getitem__) for scorers in folds]

    def score(self, things: Sequence[Thing], relation: str, concepts: Sequence[str]) -> Scores:
        folds = np.array([fold_of(thing) for thing in things], dtype=int)
        scores = super().score(things, relation, concepts)
        for fold in np.unique(folds):
            own = self._folds[fold].score(things, relation, concepts)
            scores.strengths[folds == fold] = own.strengths[folds == fold]
            scores.bases[folds == fold] = own.bases[folds == fold]
        return scores


def ablation(facts: Sequence[Fact], examples: Examples) -> Iterator[tuple[str, str]]:
    """The rise in log loss, in percent, on two folds of our labels, without each family."""
    is_held_out = np.array([fold_of(fact.thing) < 2 for fact in facts])
    sets = np.array([fact.set for fact in facts])
    tested = is_held_out & (sets == OWN)

    def loss(family: str | None) -> float:
        features = {n: values for n, values in examples.features.items() if family_of(n) != family}
        own = examples._replace(features=features)
        if family == AFFINITY:
            own = own._replace(things=own.things._replace(distinct=0 * own.things.distinct))
        log_odds = log_odds_of(
            fit_facts(subset(own, ~is_held_out), sets[~is_held_out], run_count=1), own
        )
        return float((np.logaddexp(0, log_odds) - own.labels * log_odds)[tested].sum())

    whole = loss(None)
    for family in [AFFINITY, *sorted(set(map(family_of, examples.features)))]:
        yield family, f"{100 * (loss(family) / whole - 1):+.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("gold", type=Path, help="the folder of public gold sets")
    parser.add_argument("--ablation", action="store_true", help="print what each feature earns")
    arguments, pack = parser.parse_args(), Pack.open()
    data = training_data(arguments.gold, pack)
    if arguments.ablation:
        rises = {name: dict(ablation(*own)) for name, own in data.items()}
        families = sorted(set().union(*rises.values()))
        print_rows(
            [{"without": f, **{n: own.get(f) for n, own in rises.items()}} for f in families]
        )
        return
    folds = [fit_scorers(data, pack, fold) for fold in range(FOLDS)]
    held_out = PROFILES["default"]._replace(source=partial(HeldOut, folds=folds))
    predictors = {"default": Predictor(pack, held_out), "paper": Predictor(pack, PROFILES["paper"])}
    sets = map(read_labels, [*BUILT_IN, *sorted(arguments.gold.iterdir())])
    for table in evaluate_with(sets, predictors).tables:
        print(f"\n{table.title}")
        print_rows(table.rows)
    print("\nThe senses above are from the shipped weights. Held out by word:")
    fit_senses.print_accuracy(fit_senses.labelled_choices(arguments.gold, pack))


if __name__ == "__main__":
    main()
