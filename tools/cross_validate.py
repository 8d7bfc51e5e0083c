"""Print the tables of docs/accuracy.md.

    python tools/cross_validate.py ../shared/data/gold [--ablation | --without FAMILY]

Every answer comes through a real network, from coefficients that were fitted without its object.
"""

import argparse
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from examples import CASES, GOLD_FACTS, fact_examples, sense_examples, substitution_examples
from fit_coefficients import OWN, fit
from fitting import FOLDS, Examples, fold_of

from situated.bln import Network
from situated.cli.output import print_rows
from situated.knowledge import RELATIONS, Pack, Profile
from situated.knowledge.profiles import default_profile
from situated.knowledge.scoring.coefficients import AFFINITY, SUBSTITUTE, Coefficients, family_of
from situated.scenarios import BUILT_IN, read_labels
from situated.scenarios.evaluation import evaluate_with
from situated.scenarios.labels import Case, GoldFacts, Scenario
from situated.scenarios.predicting import Predictions, Predictor


class HeldOut(Predictor):
    """Answers for each object with the coefficients of the fold that left it out."""

    def __init__(self, pack: Pack, folds: Sequence[Coefficients]) -> None:
        super().__init__(pack, Profile.named("default"))
        self._folds = [Predictor(pack, default_profile(coefficients)) for coefficients in folds]

    def predict(self, labels: Scenario | GoldFacts) -> tuple[Predictions, Network | None]:
        parts = []
        for fold, predictor in enumerate(self._folds):
            predictions, network = predictor.predict(labels)
            senses = {word: s for word, s in predictions.senses.items() if fold_of(word) == fold}
            own = predictions.where(lambda cell, fold=fold: fold_of(cell.object) == fold)
            parts.append(own._replace(senses=senses))
        return Predictions.joined(parts), network

    def senses(self, words: Iterable[str]) -> dict[str, str]:
        words = list(words)
        chosen = [predictor.senses(words) for predictor in self._folds]
        return {word: chosen[fold_of(word)][word] for word in chosen[0]}

    def substitutes(self, case: Case) -> list[str]:
        return self._folds[fold_of(case.missing)].substitutes(case)


def fit_folds(examples: dict[str, Examples]) -> list[Coefficients]:
    return [
        {model: fit(model, own.without(fold)) for model, own in examples.items()}
        for fold in range(FOLDS)
    ]


def ablation(examples: dict[str, Examples]) -> Iterable[dict[str, object]]:
    """The rise in held-out log loss, in percent, when a model is refitted without a family."""

    def loss(model: str, family: str | None) -> float:
        own, total = examples[model], 0.0
        # Two of the folds keep this to minutes.
        for fold in range(2):
            weighing = fit(model, own.without(fold, family))
            rows = (own.folds == fold) & np.isin(own.sets, [*OWN, *CASES])
            log_odds = own.without(family=family).log_odds(weighing)[rows]
            total += np.logaddexp(0, np.where(own.labels[rows], -log_odds, log_odds)).sum()
        return total

    models = (*RELATIONS, SUBSTITUTE)
    whole = {model: loss(model, None) for model in models}
    families = {model: set(map(family_of, examples[model].signals)) for model in models}
    for relation in RELATIONS:
        families[relation].add(family_of(AFFINITY))
    for family in sorted(set().union(*families.values())):
        rises = {m: 100 * (loss(m, family) / whole[m] - 1) for m in models if family in families[m]}
        yield {"without": family, **{m: f"{rises[m]:+.1f}" if m in rises else None for m in models}}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("gold", type=Path, help="the folder of public gold sets")
    parser.add_argument("--ablation", action="store_true", help="print what each signal earns")
    parser.add_argument("--without", metavar="FAMILY", help="leave one family of signals out")
    arguments, pack = parser.parse_args(), Pack.open()
    examples = sense_examples(arguments.gold, pack) | fact_examples(arguments.gold, pack)
    examples[SUBSTITUTE] = substitution_examples(pack, Profile.named("default"))
    if arguments.ablation:
        print_rows(list(ablation(examples)))
        return
    gold = [arguments.gold / f"{name}.tsv" for name in ("senses", *GOLD_FACTS)]
    examples = {model: own.without(family=arguments.without) for model, own in examples.items()}
    predictors: dict[str, Predictor] = {"default": HeldOut(pack, fit_folds(examples))}
    if not arguments.without:
        predictors["paper"] = Predictor(pack, Profile.named("paper"))
    for table in evaluate_with(map(read_labels, [*BUILT_IN, *gold]), predictors).tables:
        print(f"\n{table.title}")
        print_rows(table.rows)


if __name__ == "__main__":
    main()
