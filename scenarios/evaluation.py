"""Running labelled sets through each profile, and gathering the tables."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from ..bln import Network
from ..common.arguments import tuple_of
from ..common.files import PathLike
from ..common.tables import write_csv
from ..knowledge import PROFILES, Pack, Profile, list_of_names
from . import reports
from .labels import (
    BUILT_IN,
    GoldFacts,
    GoldSenses,
    Labels,
    Scenario,
    read_labels,
)
from .predictor import Predictor
from .reports import ByProfile, Table
from .tasks import task_tables

_CSV_COLUMNS = ("set", "profile", "relation", "object", "concept", "label", "probability", "basis")


@dataclass(frozen=True)
class Evaluation:
    """`unknown_words` says why each word or question was refused, and so scored 0."""

    tables: list[Table]
    unknown_words: dict[str, str]
    predictions: list[tuple[str, ByProfile]]

    def as_json(self) -> dict[str, Any]:
        tables = [table._asdict() for table in self.tables]
        return {"tables": tables, "unknown_words": self.unknown_words}

    def write_cells(self, path: PathLike) -> None:
        """A CSV file with a row for each labelled fact under each profile."""
        rows = (
            (name, profile, *cell[:3], int(cell.label), round(float(probability), 4), basis)
            for name, by_profile in self.predictions
            for profile, own in by_profile.items()
            for cell, probability, basis in zip(
                own.cells, own.probabilities, own.bases, strict=True
            )
        )
        write_csv(path, _CSV_COLUMNS, rows)


def evaluate(
    sources: Iterable[PathLike] = BUILT_IN,
    *,
    pack: PathLike | Pack | None = None,
    profiles: Iterable[str] = PROFILES,
) -> Evaluation:
    """Score built-in sets, by name, and files of labels."""
    sets = [read_labels(source) for source in tuple_of(sources, object, "names or files")]
    predictors = {n: Predictor(Pack.open(pack), Profile.named(n)) for n in list_of_names(profiles)}
    return evaluate_with(sets, predictors)


def evaluate_with(sets: Iterable[Labels], predictors: Mapping[str, Predictor]) -> Evaluation:
    scenarios: list[tuple[Scenario, ByProfile]] = []
    facts: list[tuple[str, ByProfile]] = []
    predictions: list[tuple[str, ByProfile]] = []
    networks: dict[str, Network] = {}
    further: list[Table] = []
    for labels in sets:
        if isinstance(labels, GoldSenses):
            further.append(_senses(labels, predictors))
        elif not isinstance(labels, Scenario | GoldFacts):
            further += task_tables(labels, predictors)
        else:
            by_profile = {}
            for name, predictor in predictors.items():
                by_profile[name], network = predictor.predict(labels)
                if network and isinstance(labels, Scenario):
                    networks.setdefault(labels.name, network)
            predictions.append((labels.name, by_profile))
            if isinstance(labels, Scenario):
                scenarios.append((labels, by_profile))
            elif any(cell.group for cell in labels.cells):
                further.append(reports.facts_by_group(labels.name, by_profile))
            else:
                facts.append((labels.name, by_profile))

    of_scenarios = (reports.accuracy_by_relation, reports.senses_by_scenario, reports.calibration)
    tables = [
        reports.sample_relations(networks),
        *(table(scenarios) for table in of_scenarios if scenarios),
        reports.gold_facts(facts),
        *further,
    ]
    unknown = {w: why for p in predictors.values() for w, why in p.unknown_words.items()}
    return Evaluation([table for table in tables if table.rows], unknown, predictions)


def _senses(labels: GoldSenses, predictors: Mapping[str, Predictor]) -> Table:
    first = next(iter(predictors.values()))
    methods = {name: predictor.senses for name, predictor in predictors.items()}
    marks: dict[str, dict[str, list[bool]]] = {}
    for name, choose in {**methods, "first sense": first.first_senses}.items():
        marks[name] = {}
        for words in labels.lists:
            chosen = choose([word for word, _ in words])
            for word, sense in words:
                if sense:
                    marks[name].setdefault(word, []).append(chosen.get(word) == sense)
    return reports.gold_senses(labels.name, marks, first.catalogued(marks[name]))
