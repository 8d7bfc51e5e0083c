"""The evaluation's tables. Each takes results by profile, and sets the profiles side by side."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..bln import Network
from ..knowledge import AT_LOCATION, RELATIONS
from . import metrics
from .labels import AFFORDS, Case, Scenario
from .predicting import Predictions

ALWAYS_NO = "always no"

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
            own = network.situation.tables.seeds[seed].name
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
        for relation in sorted({cell.relation for p in by_profile.values() for cell in p.cells}):
            own = _of_relation(by_profile, relation)
            metric = f"{'AUC' if relation == AFFORDS else 'mAP'} by {_grouped_by(relation)}"
            cells = len(next(iter(own.values())).cells)
            row = {"set": name, "relation": relation, "cells": cells, "metric": metric}
            row |= {profile: ranking_quality(p) for profile, p in own.items()}
            for profile, p in own.items():
                row[f"{profile} accuracy"] = metrics.accuracy(p.labels, p.probabilities)
            rows.append(row)
    return Table("Gold facts", rows)


def ranking_quality(predictions: Predictions) -> float | None:
    """The usual metric for cells of one relation."""
    relation = predictions.cells[0].relation
    metric = metrics.area_under_roc if relation == AFFORDS else metrics.average_precision
    groups = [getattr(cell, _grouped_by(relation)) for cell in predictions.cells]
    return metrics.mean_by_group(metric, predictions.labels, predictions.probabilities, groups)


def traps(name: str, by_profile: ByProfile) -> Table:
    kinds = dict.fromkeys(cell.group for p in by_profile.values() for cell in p.cells)
    rows = []
    for kind in [*kinds, None]:
        row: dict[str, Any] = {"kind": "all" if kind is None else kind}
        for profile, predictions in by_profile.items():
            own = _of_kind(predictions, kind)
            accepted = (own.probabilities > metrics.THRESHOLD) & ~own.labels
            row["cells"] = len(own.cells)
            row[profile] = metrics.accuracy(own.labels, own.probabilities)
            row[f"{profile} false yes"] = int(accepted.sum())
        rows.append(row)
    return Table(f"{name}: right at a threshold of 0.5", rows)


def gold_senses(name: str, marks: Mapping[str, Mapping[str, list[bool]]]) -> Table:
    """`marks` has, by profile and word, whether the word's sense was right in each list."""
    rows = [
        {
            "profile": profile,
            "words": len(by_word),
            "accuracy": float(np.mean([np.mean(own) for own in by_word.values()])),
        }
        for profile, by_word in marks.items()
        if by_word
    ]
    return Table(f"{name}: accuracy of senses, averaged per word", rows)


def substitutions(name: str, cases: Sequence[Case], offers: Mapping[str, list[list[str]]]) -> Table:
    rows = []
    for method, offered in offers.items():
        pairs = list(zip(cases, offered, strict=True))
        rows.append(
            {
                "method": method,
                "cases": len(cases),
                "right at the top": float(np.mean([is_right(*pair) for pair in pairs])),
                "wrong offers": sum(
                    len(set(names) - set(case.acceptable)) for case, names in pairs
                ),
            }
        )
    return Table(f"{name}: the first offer is acceptable, or there is rightly none", rows)


def is_right(case: Case, offered: Sequence[str]) -> bool:
    return offered[0] in case.acceptable if offered else not case.acceptable


def _of_relation(by_profile: ByProfile, relation: str) -> ByProfile:
    return {name: p.where(lambda cell: cell.relation == relation) for name, p in by_profile.items()}


def _grouped_by(relation: str) -> str:
    return "object" if relation == AT_LOCATION else "concept"


def _of_kind(predictions: Predictions, kind: str | None) -> Predictions:
    return predictions.where(lambda cell: kind in (None, cell.group))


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
