"""The examples that the coefficients are fitted on.

They come from the public gold sets and from tools/labels. Nothing in scenarios/ is among them.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from fitting import CALIBRATING_SET, Examples, readable

from situated.knowledge import (
    Pack,
    choose_senses,
    concept_named,
    likeliest_thing,
    plain_name,
    read_name,
)
from situated.knowledge.coefficients import SENSE_ALONE, SENSE_IN_CONTEXT
from situated.knowledge.completion.source import signals_for
from situated.knowledge.completion.wording import Concepts
from situated.knowledge.senses import prior_signals, sense_signals
from situated.knowledge.taxonomy import named_hypernyms
from situated.scenarios.labels import Cell, read_labels

LABELS = Path(__file__).parent / "labels"
GOLD_FACTS = ("twc", "coat", "forbes", "housekeep")
# A large set must not drown the others, and the contrasts are few but each is a hard case.
SET_WEIGHTS = {"forbes": 0.3, "housekeep": 0.7, "contrasts": 2.0}


def scenes() -> list:
    return [read_labels(path) for path in sorted(LABELS.glob("*.toml"))]


def sense_examples(gold: Path, pack: Pack) -> dict[str, Examples]:
    lists = [
        (path.parent.name, {word: (sense,) for word, sense in words}, [])
        for path in (gold / "senses.tsv", LABELS / "senses.tsv")
        for words in read_labels(path).lists
    ]
    lists += [
        (CALIBRATING_SET, scene.senses, [plain_name(scene.environment)]) for scene in scenes()
    ]
    rows: dict[str, list[dict]] = {SENSE_ALONE: [], SENSE_IN_CONTEXT: []}
    choice = 0
    for name, right, context in lists:
        words = readable(right, pack)
        readings = [read_name(word, pack) for word in words]
        found = sense_signals(readings, context, pack)
        for word, reading, in_context in zip(words, readings, found, strict=True):
            labels = [pack.wordnet.name(sense) in right[word] for sense in reading.senses]
            if in_context and any(labels):
                choice += 1
                alone = prior_signals(reading.head, pack)
                for model, signals in ((SENSE_ALONE, alone), (SENSE_IN_CONTEXT, in_context)):
                    rows[model] += [
                        {
                            "signals": {signal: values[at] for signal, values in signals.items()},
                            "label": label, "name": word, "set": name, "choice": choice,
                        }
                        for at, label in enumerate(labels)
                    ]
    return {model: Examples.of(examples) for model, examples in rows.items()}


def fact_examples(gold: Path, pack: Pack) -> dict[str, Examples]:
    rows = defaultdict(list)
    sets = [(CALIBRATING_SET, scene.cells, scene.environment) for scene in scenes()]
    sets += [(name, read_labels(gold / f"{name}.tsv").cells, None) for name in GOLD_FACTS]
    sets.append(("contrasts", read_labels(LABELS / "contrasts.tsv").cells, None))
    for name, cells, environment in sets:
        for cell, signals in cell_signals(cells, environment, pack):
            example = {"signals": signals, "label": cell.label, "name": cell.object, "set": name}
            rows[cell.relation].append(example)
    return {relation: Examples.of(examples, SET_WEIGHTS) for relation, examples in rows.items()}


def cell_signals(
    cells: Sequence[Cell], environment: str | None, pack: Pack
) -> Iterator[tuple[Cell, dict[str, float]]]:
    """The signals of each cell that the taxonomy does not settle."""
    words = readable((cell.object for cell in cells), pack)
    if environment is None:
        things = {word: likeliest_thing(word, pack) for word in words}
    else:
        things = {c.word: c.thing for c in choose_senses(words, environment, pack=pack)}
    for relation in sorted({cell.relation for cell in cells}):
        own = [cell for cell in cells if cell.relation == relation and cell.object in things]
        row_of = {word: row for row, word in enumerate(dict.fromkeys(c.object for c in own))}
        column_of = {name: at for at, name in enumerate(dict.fromkeys(c.concept for c in own))}
        names = [concept_named(relation, name, pack) for name in column_of]
        signals = signals_for(
            [things[word] for word in row_of], Concepts(relation, names, pack), pack
        )
        grids = {n: np.broadcast_to(v, (len(row_of), len(names))) for n, v in signals.items()}
        for cell in own:
            row, column = row_of[cell.object], column_of[cell.concept]
            if relation != "IsA" or names[column] not in named_hypernyms(things[cell.object], pack):
                yield cell, {name: grid[row, column] for name, grid in grids.items()}
