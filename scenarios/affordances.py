"""Cross-validation of the object-action methods, as Table 1 of Vassiliades et al. (2021)."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ..common.errors import InputError
from ..knowledge import Pack
from ..knowledge.actions.methods import COMBINED, EMBEDDING, PAPER_TOP_K, Judge, TopK
from ..knowledge.actions.model import AffordanceModel
from ..knowledge.actions.pairs import Measures, Resolved
from ..knowledge.actions.patterns import Cluster, all_patterns, f1_of_each
from . import metrics
from .reports import Table

FOLDS = 10
SPLITS = ("pair", "object", "action")
_PATTERNS_LISTED = 20
_PAPER_CLUSTERS = (("RelatedTo", "Synonym"), ("UsedFor", "Synonym"))


class Answers(NamedTuple):
    """For each pair, a score to rank by and a yes or no."""

    scores: np.ndarray
    yes: np.ndarray

    @staticmethod
    def of(judge: Judge, measures: Measures) -> "Answers":
        scores = judge.scores(measures)
        return Answers(scores, scores > judge.threshold)


def cross_validate(
    pairs: Resolved, models: Sequence[AffordanceModel], pack: Pack, by: str = "pair"
) -> list[Table]:
    """The methods, and if `patterns` is one, its best patterns and the paper's two clusters.

    Each pair is answered by a fit to the other folds, and the figures pool those answers.
    """
    labels, folds = pairs.labels(), folds_of(pairs, by)
    method_rows = [_row("method", "always yes", Answers(0 * labels, labels | True), pairs)]
    further = []
    for model in models:
        judge, measures = model.judge, model.measure(pairs, pack)
        answers = {model.method: held_out(judge, measures, labels, folds)}
        if model.method == COMBINED:
            answers[f"{COMBINED}, not refitted"] = Answers.of(judge, measures)
        elif model.method == EMBEDDING:
            answers = {
                f"{EMBEDDING}, top {k}": Answers.of(TopK.of(k), measures) for k in PAPER_TOP_K
            }
        elif isinstance(judge, Cluster):
            further = list(_pattern_tables(judge, measures, pairs, folds))
        method_rows += [_row("method", name, own, pairs) for name, own in answers.items()]
    title = f"Methods: {len(labels):,} pairs in {folds.max() + 1} folds by {by}"
    return [Table(title, method_rows), *(table for table in further if table.rows)]


def folds_of(pairs: Resolved, by: str) -> np.ndarray:
    """Each pair's fold. Synonyms share one, as do repeats, and folds by pair share the yeses."""
    if by not in SPLITS:
        raise InputError(f"cannot split by {by!r}: use {', '.join(SPLITS)}")
    keys: Sequence[Hashable] = {
        "pair": list(zip(pairs.things, pairs.actions, strict=True)),
        "object": pairs.things,
        "action": pairs.actions,
    }[by]  # type: ignore[assignment]
    label_of = dict(zip(keys, pairs.labels(), strict=True))
    if len(label_of) < 2:
        raise InputError(f"cross-validation by {by} needs at least two different {by}s")
    groups = list(label_of)
    groups = [groups[at] for at in np.random.default_rng(0).permutation(len(groups))]
    if by == "pair":
        groups.sort(key=label_of.__getitem__)
    fold_of = {group: at % FOLDS for at, group in enumerate(groups)}
    return np.array([fold_of[key] for key in keys])


def held_out(judge: Judge, measures: Measures, labels: np.ndarray, folds: np.ndarray) -> Answers:
    scores, yes = np.zeros(len(labels)), np.zeros(len(labels), dtype=bool)
    for fold in np.unique(folds):
        tested = folds == fold
        fitted = judge.refitted(only(measures, ~tested), labels[~tested])
        scores[tested], yes[tested] = Answers.of(fitted, only(measures, tested))
    return Answers(scores, yes)


def only(measures: Measures, pairs: np.ndarray) -> Measures:
    return {name: values[pairs] for name, values in measures.items()}


def figures(answers: Answers, pairs: Resolved) -> dict[str, float | None]:
    """The AUC is the mean over actions, so that knowing which actions are common earns nothing."""
    labels, yes = pairs.labels(), answers.yes
    return {
        "accuracy": metrics.accuracy(labels, yes),
        "recall": float(yes[labels].mean()),
        "precision": float(labels[yes].mean()) if yes.any() else None,
        "F1": metrics.f1(labels, yes),
        "AUC": metrics.mean_by_group(metrics.area_under_roc, labels, answers.scores, pairs.actions),
    }


def _pattern_tables(
    cluster: Cluster, measures: Measures, pairs: Resolved, folds: np.ndarray
) -> Iterator[Table]:
    labels, found, names = pairs.labels(), measures["found"], list(all_patterns())
    weights = f1_of_each(found, labels)
    best = [at for at in np.argsort(-weights, kind="stable")[:_PATTERNS_LISTED] if weights[at]]
    rows = [
        _row("pattern", names[at], Answers(1 * found[:, at], found[:, at]), pairs) for at in best
    ]
    yield Table("Relation patterns: the best by F1, which is their weight", rows)
    rows = []
    for relations in _PAPER_CLUSTERS:
        answers = held_out(replace(cluster, relations=relations), measures, labels, folds)
        rows.append(_row("cluster", "-".join(relations), answers, pairs))
    yield Table(f"Clusters of the patterns whose weight is above {cluster.threshold:g}", rows)


def _row(heading: str, name: str, answers: Answers, pairs: Resolved) -> dict[str, Any]:
    return {heading: name, **figures(answers, pairs)}
