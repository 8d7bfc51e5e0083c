"""The tables for sets that test a task: substitutes, sizes, searching and putting away.

Each sets the profiles beside a simple baseline. A question that is refused gets the worst answer.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ..bln import Network, network_for_substitution
from . import metrics
from .labels import (
    Case,
    GoldMagnitudes,
    GoldSearches,
    GoldSubstitutions,
    GoldSwaps,
    GoldTasks,
    GoldTidyings,
    Tidying,
)
from .predictor import Predictor
from .reports import COSINE, Table, by_catalogue, by_group

Predictors = Mapping[str, Predictor]

_VERDICTS = ("ok", "confirm", "harmful")


def task_tables(labels: GoldTasks, predictors: Predictors) -> list[Table]:
    first = next(iter(predictors.values()))
    match labels:
        case GoldSubstitutions():
            return [_substitutions(labels, predictors, first), _verdicts(labels, predictors)]
        case GoldSwaps():
            return [_swaps(labels, predictors, first)]
        case GoldMagnitudes():
            return [_magnitudes(labels, predictors, first)]
        case GoldSearches():
            return [_searches(labels, predictors, first)]
        case GoldTidyings():
            return [_tidyings(labels, predictors, first)]


def offers_for(case: Case, predictor: Predictor, **options: Any) -> dict[str, float]:
    """Each offer's probability, the best first."""
    with predictor.noting_refusal(case.missing):
        among = predictor.readable(case.available)
        offers = _network_for(case, predictor).substitutes(
            case.missing, case.purpose, among, **options
        )
        return {offer.name: offer.probability for offer in offers}
    return {}


def is_right(case: Case, offered: Sequence[str]) -> bool:
    return offered[0] in case.acceptable if offered else not case.acceptable


def _network_for(case: Case, predictor: Predictor) -> Network:
    among, pack, profile = predictor.readable(case.available), predictor.pack, predictor.profile
    return network_for_substitution(case.missing, case.purpose, among, pack=pack, profile=profile)


def _nearest(name: str, others: Sequence[str], predictor: Predictor) -> int:
    return int((predictor.vectors(others) @ predictor.vectors([name])[0]).argmax())


def _substitutions(labels: GoldSubstitutions, predictors: Predictors, first: Predictor) -> Table:
    cases = labels.cases
    offers = {name: [list(offers_for(c, p)) for c in cases] for name, p in predictors.items()}
    offers[COSINE] = [[c.available[_nearest(c.missing, c.available, first)]] for c in cases]
    catalogued = np.array([first.catalogued([c.missing, *c.available]).all() for c in cases])
    masks = by_group([case.group for case in cases], catalogued)
    rows = []
    for group in sorted(masks, key=lambda group: group != "all"):
        for method, offered in offers.items():
            pairs = [(cases[at], offered[at]) for at in np.flatnonzero(masks[group])]
            row = {"group": group, "method": method, "cases": len(pairs)}
            row["right at the top"] = metrics.mean([is_right(*pair) for pair in pairs])
            row["wrong offers"] = sum(len(set(own) - set(c.acceptable)) for c, own in pairs)
            row["cases with harm"] = sum(not set(own).isdisjoint(c.harmful) for c, own in pairs)
            row["wrongly empty"] = sum(bool(c.acceptable) and not own for c, own in pairs)
            rows.append(row)
    return Table(f"{labels.name}: the first offer is acceptable, or there is rightly none", rows)


def _verdicts(labels: GoldSubstitutions, predictors: Predictors) -> Table:
    """Only the catalogue knows of harm."""
    rows = []
    for name, predictor in predictors.items():
        if not predictor.profile.uses_catalogue or not any(case.harmful for case in labels.cases):
            continue
        counts: dict[str, Counter[str]] = {"harmful": Counter(), "acceptable": Counter()}
        for case in (case for case in labels.cases if case.purpose):
            for label, own in counts.items():
                own["things"] += len(getattr(case, label))
            with predictor.noting_refusal(case.missing):
                network = _network_for(case, predictor)
                for label, own in counts.items():
                    things = predictor.readable(getattr(case, label))
                    own.update(network.check(t, case.purpose or "").verdict for t in things)
        for label, own in counts.items():
            shares = {verdict: own[verdict] / max(own["things"], 1) for verdict in _VERDICTS}
            rows.append({"profile": name, "labelled": label, "things": own["things"], **shares})
    return Table(f"{labels.name}: the share of each verdict of check", rows)


def _swaps(labels: GoldSwaps, predictors: Predictors, first: Predictor) -> Table:
    missing, others, truths = zip(*labels.swaps, strict=True)
    cases = [Case(name, None, (other,), ()) for name, other in zip(missing, others, strict=True)]
    scores = {
        name: np.array([sum(offers_for(c, p, min_probability=0).values()) for c in cases])
        for name, p in predictors.items()
    }
    scores[COSINE] = (first.vectors(missing) * first.vectors(others)).sum(axis=1)
    rows = []
    for objects, chosen in by_catalogue(
        first.catalogued(missing) & first.catalogued(others)
    ).items():
        truth = np.array(truths)[chosen]
        for method, own in scores.items():
            area = metrics.mean_by_group(
                metrics.area_under_roc, truth, own[chosen], [0] * len(truth)
            )
            accuracy = metrics.best_accuracy if method == COSINE else metrics.accuracy
            row = {"objects": objects, "method": method, "pairs": len(truth)}
            rows.append({**row, "AUC": area, "accuracy": accuracy(truth, own[chosen])})
    return Table(f"{labels.name}: whether one thing will do for another", rows)


def _magnitudes(labels: GoldMagnitudes, predictors: Predictors, first: Predictor) -> Table:
    names, rated = list(labels.ratings), np.array(list(labels.ratings.values()))
    answers = {method: _sizes_and_masses(names, p) for method, p in predictors.items()}
    poles = first.vectors(["large", "heavy"]) - first.vectors(["small", "lightweight"])
    answers[COSINE] = first.vectors(names) @ poles.T
    rows = []
    for objects, chosen in by_catalogue(first.catalogued(names)).items():
        for method, own in answers.items():
            size, mass = map(metrics.spearman, rated[chosen].T, own[chosen].T)
            row = {"objects": objects, "method": method, "count": int(chosen.sum())}
            rows.append({**row, "size": size, "mass": mass})
    return Table(f"{labels.name}: Spearman's correlation with the ratings", rows)


def _sizes_and_masses(names: Sequence[str], predictor: Predictor) -> np.ndarray:
    """What is unknown is taken for the median."""
    found = np.zeros((len(names), 2))
    if network := predictor.network(names):
        for row, name in enumerate(names):
            with predictor.noting_refusal(name):
                described = network.describe(name)
                found[row] = described.size_cm or 0, described.mass_g or 0
    return np.where(found > 0, found, [np.median(c[c > 0]) if c.any() else 0 for c in found.T])


def _searches(labels: GoldSearches, predictors: Predictors, first: Predictor) -> Table:
    names = list(labels.counts)
    places = sorted({place for own in labels.counts.values() for place in own})
    counts = np.array([[labels.counts[name].get(place, 0) for place in places] for name in names])
    shares = counts / counts.sum(axis=1, keepdims=True)
    priorities = {method: _priorities(names, places, p) for method, p in predictors.items()}
    priorities |= {"best fixed order": 0 * shares + shares.mean(axis=0), "best possible": shares}
    opened = {
        method: (shares * (1 + np.argsort(np.argsort(-own, kind="stable")))).sum(axis=1)
        for method, own in priorities.items()
    }
    rows = _means(opened, first.catalogued(names))
    return Table(f"{labels.name}: places opened in a search, averaged by object", rows)


def _priorities(names: Sequence[str], places: list[str], predictor: Predictor) -> np.ndarray:
    """For each object, figures that put the places in the order in which `locate` gives them."""
    found = np.zeros((len(names), len(places)))
    if network := predictor.network(names):
        for row, name in enumerate(names):
            with predictor.noting_refusal(name):
                order = [place.name for place in network.locate(name, among=places)]
                found[row] = [-order.index(place) for place in places]
    return found


def _tidyings(labels: GoldTidyings, predictors: Predictors, first: Predictor) -> Table:
    unseen = [pair for tidying in labels.tidyings for pair in tidying.unseen]
    chosen = {
        method: [place for tidying in labels.tidyings for place in _put_away(tidying, p)]
        for method, p in predictors.items()
    }
    chosen["nearest seen by vector"] = [
        seen[_nearest(name, [other for other, _ in seen], first)][1] if seen else ""
        for _, seen, own in labels.tidyings
        for name, _ in own
    ]
    marks = {
        method: np.array(own) == [place for _, place in unseen] for method, own in chosen.items()
    }
    rows = _means(marks, first.catalogued(name for name, _ in unseen))
    return Table(f"{labels.name}: unseen objects put where their owner would", rows)


def _put_away(tidying: Tidying, predictor: Predictor) -> list[str]:
    chosen = [""] * len(tidying.unseen)
    if network := predictor.network(name for name, _ in tidying.seen + tidying.unseen):
        for name, place in tidying.seen:
            with predictor.noting_refusal(name):
                network = network.with_preference(name, place)
        for at, (name, _) in enumerate(tidying.unseen):
            with predictor.noting_refusal(name):
                chosen[at] = network.put_away(name, among=tidying.receptacles)[0].name
    return chosen


def _means(values: Mapping[str, np.ndarray], catalogued: np.ndarray) -> list[dict[str, Any]]:
    return [
        {"objects": objects, "count": int(chosen.sum())}
        | {method: metrics.mean(own[chosen]) for method, own in values.items()}
        for objects, chosen in by_catalogue(catalogued).items()
    ]
