"""The examples that the coefficients are fitted on.

They come from tools/labels and from the public gold sets. Nothing in scenarios/ is among them.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from fitting import Example, Examples

from situated.bln.tasks.substitution import is_safe, job_of, substitution_signals, thing_named
from situated.common.errors import InputError
from situated.knowledge import (
    IS_A,
    Pack,
    Profile,
    UnknownWordError,
    choose_senses,
    concept_named,
    likeliest_thing,
    plain_name,
    read_name,
)
from situated.knowledge.lexicon.senses import prior_signals, sense_signals
from situated.knowledge.lexicon.taxonomy import named_hypernyms
from situated.knowledge.scoring.coefficients import SENSE_ALONE, SENSE_IN_CONTEXT
from situated.knowledge.scoring.likeness import likeness_of
from situated.knowledge.scoring.source import signals_for
from situated.knowledge.scoring.wording import Concepts
from situated.scenarios.labels import Cell, Scenario, read_labels
from situated.scenarios.predicting import Predictor

LABELS = Path(__file__).parent / "labels"
# An inventory offers the other things of one cupboard or room, which are alike and seldom do.
CASES = ("substitutions", "inventories")
GOLD_FACTS = ("twc", "coat", "forbes", "housekeep")


@cache
def scenes() -> list[Scenario]:
    return [read_labels(path) for path in sorted(LABELS.glob("*.toml"))]


def sense_examples(gold: Path, pack: Pack) -> dict[str, Examples]:
    lists = [
        (path.parent.name, {word: (sense,) for word, sense in words}, None)
        for path in (gold / "senses.tsv", LABELS / "senses.tsv")
        for words in read_labels(path).lists
    ]
    lists += [("scenes", scene.senses, scene.environment) for scene in scenes()]
    examples = defaultdict(list)
    choice = 0
    for name, right, environment in lists:
        words = _readable(right, pack)
        readings = [read_name(word, pack) for word in words]
        found = sense_signals(readings, [plain_name(environment)] if environment else [], pack)
        for word, reading, in_context in zip(words, readings, found, strict=True):
            labels = [pack.wordnet.name(sense) in right[word] for sense in reading.senses]
            if "context.vectors" in in_context and any(labels):
                choice += 1
                alone = prior_signals(reading.head, pack)
                for model, signals in ((SENSE_ALONE, alone), (SENSE_IN_CONTEXT, in_context)):
                    examples[model] += [
                        Example({s: v[at] for s, v in signals.items()}, label, word, name, choice)
                        for at, label in enumerate(labels)
                    ]
    return {model: Examples.of(own) for model, own in examples.items()}


def fact_examples(gold: Path, pack: Pack) -> dict[str, Examples]:
    sets = [("scenes", scene.cells, scene.environment) for scene in scenes()]
    sets += [(name, read_labels(gold / f"{name}.tsv").cells, None) for name in GOLD_FACTS]
    sets += [("contrasts", read_labels(p).cells, None) for p in sorted(LABELS.glob("contrasts*"))]
    examples = defaultdict(list)
    for name, cells, environment in sets:
        for cell, signals, vectors in cell_signals(cells, environment, pack):
            example = Example(signals, cell.label, cell.object, name, vectors=vectors)
            examples[cell.relation].append(example)
    return {relation: Examples.of(own) for relation, own in examples.items()}


def cell_signals(
    cells: Sequence[Cell], environment: str | None, pack: Pack
) -> Iterator[tuple[Cell, dict[str, float], Sequence[np.ndarray]]]:
    """The signals and term vectors of each cell that the taxonomy does not settle."""
    words = _readable([cell.object for cell in cells], pack)
    if environment is None:
        things = {word: likeliest_thing(word, pack) for word in words}
    else:
        things = {c.word: c.thing for c in choose_senses(words, environment, pack=pack)}
    for relation in sorted({cell.relation for cell in cells}):
        own = [cell for cell in cells if cell.relation == relation and cell.object in things]
        names = _concept_names(relation, [cell.concept for cell in own], pack)
        row_of = {word: row for row, word in enumerate(dict.fromkeys(c.object for c in own))}
        column_of = {concept: column for column, concept in enumerate(names)}
        concepts = Concepts(relation, list(names.values()), pack)
        signals = signals_for([things[word] for word in row_of], concepts, pack)
        grids = {n: np.broadcast_to(v, (len(row_of), len(names))) for n, v in signals.items()}
        for cell in own:
            settled = named_hypernyms(things[cell.object], pack) if relation == IS_A else ()
            if cell.concept in names and names[cell.concept] not in settled:
                at = row_of[cell.object], column_of[cell.concept]
                vectors = likeness_of(things[cell.object], pack).vector, concepts.vectors[at[1]]
                yield cell, {name: grid[at] for name, grid in grids.items()}, vectors


def substitution_examples(pack: Pack, profile: Profile) -> Examples:
    """Each candidate that no rule of safety excludes."""
    predictor = Predictor(pack, profile._replace(lists_attributes=False))
    examples = []
    cases = [(name, c) for name in CASES for c in read_labels(LABELS / f"{name}.tsv").cases]
    for source, case in cases:
        network = predictor.network([case.missing, *case.available], None)
        try:
            job = job_of(network.situation, case.missing, case.purpose)
        except InputError:
            continue
        things = {n: thing_named(network.situation, n) for n in predictor.readable(case.available)}
        things = {n: thing for n, thing in things.items() if is_safe(network.situation, job, thing)}
        if things:
            signals = substitution_signals(network.situation, job, list(things.values()))
            columns = {s: np.broadcast_to(values, len(things)) for s, values in signals.items()}
            for at, name in enumerate(things):
                own = {signal: values[at] for signal, values in columns.items()}
                examples.append(Example(own, name in case.acceptable, case.missing, source))
    return Examples.of(examples)


def _readable(words: Sequence[str], pack: Pack) -> list[str]:
    return Predictor(pack, Profile.named("default")).readable(words)


def _concept_names(relation: str, concepts: Sequence[str], pack: Pack) -> dict[str, str]:
    names = {}
    for concept in dict.fromkeys(concepts):
        try:
            names[concept] = concept_named(relation, concept, pack)
        except UnknownWordError:
            continue
    return names
