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
    GoldSubstitutions,
    Labels,
    Scenario,
    read_labels,
)
from .predicting import Predictor
from .reports import ByProfile, Table

_CSV_COLUMNS = ("set", "profile", "relation", "object", "concept", "label", "probability", "basis")


@dataclass(frozen=True)
class Evaluation:
    """`unknown_words` gives the reason for each word that could not be read, and so scored 0."""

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
            for profile, (cells, probabilities, bases, _) in by_profile.items()
            for cell, probability, basis in zip(cells, probabilities, bases, strict=True)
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
    further = []
    for labels in sets:
        if isinstance(labels, GoldSenses):
            marks = {name: _sense_marks(labels, p) for name, p in predictors.items()}
            further.append(reports.gold_senses(labels.name, marks))
        elif isinstance(labels, GoldSubstitutions):
            further.append(_substitutions(labels, predictors))
        else:
            by_profile = {}
            for name, predictor in predictors.items():
                by_profile[name], network = predictor.predict(labels)
                if network and isinstance(labels, Scenario):
                    networks.setdefault(labels.name, network)
            predictions.append((labels.name, by_profile))
            if isinstance(labels, Scenario):
                scenarios.append((labels, by_profile))
            elif _is_of_traps(labels):
                further.append(reports.traps(labels.name, by_profile))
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


def _is_of_traps(labels: GoldFacts) -> bool:
    return any(cell.group for cell in labels.cells)


def _sense_marks(labels: GoldSenses, predictor: Predictor) -> dict[str, list[bool]]:
    marks: dict[str, list[bool]] = {}
    for words in labels.lists:
        chosen = predictor.senses(word for word, _ in words)
        for word, sense in words:
            if sense:
                marks.setdefault(word, []).append(chosen.get(word) == sense)
    return marks


def _substitutions(labels: GoldSubstitutions, predictors: Mapping[str, Predictor]) -> Table:
    methods = {name: predictor.substitutes for name, predictor in predictors.items()}
    methods["vector similarity"] = next(iter(predictors.values())).nearest_by_vector
    offers = {name: [offer(case) for case in labels.cases] for name, offer in methods.items()}
    return reports.substitutions(labels.name, labels.cases, offers)
