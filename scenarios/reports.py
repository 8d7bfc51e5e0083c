"""The evaluation's tables. Each takes results by profile, and sets the profiles side by side."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..bln import Network
from ..knowledge import AT_LOCATION, RELATIONS
from . import metrics
from .labels import AFFORDS, Scenario
from .predictor import Predictions

ALWAYS_NO, COSINE = "always no", "vector similarity"
CATALOGUED, UNCATALOGUED = "catalogued", "uncatalogued"

# Tables 2 and 3 of the paper. Its seeds and labels were its own, so these are only a reference.
PUBLISHED_ACCURACY = {
    "recipe": (0.976, 0.868, 0.820, 0.881),
    "laundry": (0.983, 0.773, 0.889, 0.895),
    "cleaning": (0.986, 0.727, 0.947, 0.792),
}
PUBLISHED_SENSES = {"recipe": 0.737, "laundry": 0.800, "cleaning": 0.818}

ByProfile = Mapping[str, Predictions]


class Table(NamedTuple):
    """Every row has the same keys, which name the columns. A figure that is undefined is None."""

    title: str
    rows: list[dict[str, Any]]


def sample_relations(networks: Mapping[str, Network], per_network: int = 4) -> Table:
    """A few seeds of each network, spread over its list, with the likeliest of each relation."""
    rows = []
    for name, network in networks.items():
        seeds = list(network.senses)
        for seed in seeds[:: -(-len(seeds) // per_network)]:
            row = {"scenario": name, "object": seed}
            own = network.describe(seed).name
            for relation in RELATIONS:
                answers = network.rank(relation, seed)
                likely = [a for a in answers if a.probability > metrics.THRESHOLD and a.name != own]
                row[relation] = ", ".join(answer.name for answer in likely[:2])
            rows.append(row)
    return Table("Table 1: sample relations", rows)


def accuracy_by_relation(results: Sequence[tuple[Scenario, ByProfile]]) -> Table:
    rows = []
    for scenario, by_profile in results:
        published = dict(zip(RELATIONS, PUBLISHED_ACCURACY.get(scenario.name, ()), strict=False))
        for relation in RELATIONS:
            own = _of_relation(by_profile, relation)
            if any(predictions.cells for predictions in own.values()):
                row = {"scenario": scenario.name, "relation": relation, **_figures(own)}
                rows.append({**row, "published": published.get(relation)})
    pooled = _pooled(results)
    rows.append({"scenario": "all", "relation": "all", **_figures(pooled), "published": None})
    return Table("Table 2: accuracy of inference at a threshold of 0.5", rows)


def calibration(results: Sequence[tuple[Scenario, ByProfile]]) -> Table:
    rows = [
        {"profile": profile, "error": metrics.calibration_error(p.labels, p.probabilities)}
        for profile, p in _pooled(results).items()
    ]
    return Table("Expected calibration error, over all scenario cells", rows)


def senses_by_scenario(results: Sequence[tuple[Scenario, ByProfile]]) -> Table:
    right: dict[str, dict[str, list[bool]]] = {}
    everything: dict[str, list[bool]] = {}
    for scenario, by_profile in results:
        labelled = {word: senses for word, senses in scenario.senses.items() if senses}
        for profile, predictions in by_profile.items() if labelled else ():
            marks = [predictions.senses.get(word) in senses for word, senses in labelled.items()]
            right.setdefault(scenario.name, {}).setdefault(profile, []).extend(marks)
            everything.setdefault(profile, []).extend(marks)
    rows = [
        {
            "scenario": name,
            "words": len(next(iter(marks.values()))),
            **{profile: float(np.mean(own)) for profile, own in marks.items()},
            "published": PUBLISHED_SENSES.get(name),
        }
        for name, marks in ([*right.items(), ("all", everything)] if right else [])
    ]
    return Table("Table 3: accuracy of seed-word senses", rows)


def gold_facts(results: Sequence[tuple[str, ByProfile]]) -> Table:
    rows = []
    for name, by_profile in results:
        first = next(iter(by_profile.values()))
        relations = np.array([cell.relation for cell in first.cells])
        parts = [
            (relation, "all", relations == relation) for relation in sorted(set(relations.tolist()))
        ]
        whole = parts[0][0] if len(parts) == 1 else "all"
        splits = list(by_catalogue(first.catalogued).items())[len(parts) == 1 :]
        parts += [(whole, objects, chosen) for objects, chosen in splits]
        for relation, objects, chosen in parts:
            own = {profile: p.only(chosen) for profile, p in by_profile.items()}
            rows.append({"set": name, "relation": relation, "objects": objects, **_qualities(own)})
    return Table("Gold facts, beside term-vector cosine or, if better, ignoring the object", rows)


def ranking_quality(
    predictions: Predictions, metric: metrics.Metric, scores: np.ndarray | None = None
) -> float | None:
    """A metric's mean over objects for places, and over concepts for the other relations."""
    groups = [(c.relation, getattr(c, _grouped_by(c.relation))) for c in predictions.cells]
    scores = predictions.probabilities if scores is None else scores
    return metrics.mean_by_group(metric, predictions.labels, scores, groups)


def facts_by_group(name: str, by_profile: ByProfile) -> Table:
    first, rows = next(iter(by_profile.values())), []
    for kind, chosen in by_group([cell.group for cell in first.cells], first.catalogued).items():
        row: dict[str, Any] = {"kind": kind, "cells": int(chosen.sum())}
        for profile, predictions in by_profile.items():
            own = predictions.only(chosen)
            accepted = (own.probabilities > metrics.THRESHOLD) & ~own.labels
            row[profile] = metrics.accuracy(own.labels, own.probabilities)
            row[f"{profile} false yes"] = int(accepted.sum())
        rows.append({**row, COSINE: metrics.best_accuracy(own.labels, own.cosines)})
    return Table(f"{name}: right at a threshold of 0.5, and by cosine at its best threshold", rows)


def gold_senses(
    name: str, marks: Mapping[str, Mapping[str, list[bool]]], catalogued: np.ndarray
) -> Table:
    """`marks` has, by profile and word, whether the word's sense was right in each list."""
    rows = []
    for profile, by_word in marks.items():
        means = np.array([np.mean(own) for own in by_word.values()])
        row = {"profile": profile, "words": len(means), "accuracy": metrics.mean(means)}
        apart = {CATALOGUED: means[catalogued], UNCATALOGUED: means[~catalogued]}
        rows.append(row | {objects: metrics.mean(own) for objects, own in apart.items()})
    return Table(f"{name}: accuracy of senses, averaged per word", rows)


def by_catalogue(catalogued: np.ndarray) -> dict[str, np.ndarray]:
    """Masks for all the items and, if there are both, for those with rows and those without."""
    apart = {CATALOGUED: catalogued, UNCATALOGUED: ~catalogued}
    return {"all": catalogued | True} | (apart if 0 < catalogued.sum() < len(catalogued) else {})


def by_group(groups: Sequence[str], catalogued: np.ndarray) -> dict[str, np.ndarray]:
    """Masks for each named group, and then those of `by_catalogue`, with all the items last."""
    masks = {group: np.array(groups) == group for group in dict.fromkeys(groups) if group}
    splits = by_catalogue(catalogued)
    everything = splits.pop("all")
    return {**masks, **splits, "all": everything}


def _qualities(by_profile: ByProfile) -> dict[str, Any]:
    first = next(iter(by_profile.values()))
    relations = {cell.relation for cell in first.cells}
    name, metric = ("mAP", metrics.average_precision)
    if relations == {AFFORDS}:
        name, metric = "AUC", metrics.area_under_roc

    def baseline(own: metrics.Metric) -> float | None:
        found = [ranking_quality(first, own, s) for s in (first.cosines, first.base_rates)]
        return max((quality for quality in found if quality is not None), default=None)

    grouping = " or ".join(sorted(set(map(_grouped_by, relations))))
    row: dict[str, Any] = {"cells": len(first.cells), "metric": f"{name} by {grouping}"}
    row |= {profile: ranking_quality(p, metric) for profile, p in by_profile.items()}
    row["baseline"] = baseline(metric)
    for profile, p in by_profile.items():
        row[f"{profile} AUC"] = ranking_quality(p, metrics.area_under_roc)
    row["baseline AUC"] = baseline(metrics.area_under_roc)
    for profile, p in by_profile.items():
        row[f"{profile} accuracy"] = metrics.accuracy(p.labels, p.probabilities)
    return row


def _of_relation(by_profile: ByProfile, relation: str) -> ByProfile:
    chosen = np.array([cell.relation == relation for cell in next(iter(by_profile.values())).cells])
    return {name: predictions.only(chosen) for name, predictions in by_profile.items()}


def _grouped_by(relation: str) -> str:
    return "object" if relation == AT_LOCATION else "concept"


def _pooled(results: Sequence[tuple[Scenario, ByProfile]]) -> ByProfile:
    profiles = results[0][1]
    return {name: Predictions.joined([own[name] for _, own in results]) for name in profiles}


def _figures(by_profile: ByProfile) -> dict[str, Any]:
    labels = next(iter(by_profile.values())).labels
    figures: dict[str, Any] = {"cells": len(labels)}
    for profile, predictions in by_profile.items():
        figures[profile] = metrics.accuracy(predictions.labels, predictions.probabilities)
        figures[f"{profile} F1"] = metrics.f1(predictions.labels, predictions.probabilities)
    return {**figures, ALWAYS_NO: float(np.mean(~labels))}
