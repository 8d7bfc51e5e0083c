"""Fit the weights that choose among a word's meanings, and report cross-validated accuracy.

python tools/fit_senses.py ../shared/data/gold
"""

import argparse
import csv
import random
import sys
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from situated.common.errors import InputError
from situated.knowledge import Described, Pack, read_name
from situated.knowledge.catalogue.table import IN_CONTEXT
from situated.knowledge.lexicon.senses import (
    SENSE_ALONE,
    SENSE_IN_CONTEXT,
    SETTINGS,
    Ranking,
    log_odds_of,
    sense_features,
    with_local_meaning,
)
from situated.knowledge.weights.fitter import Examples, Penalties, blank_scorer, fit
from situated.knowledge.weights.scorer import Features, Scorer

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

LABELS = Path(__file__).parent / "labels"
FOLDS = 5
OWNED, SHARED = "catalogue, owned names", "catalogue, shared names"
# The catalogue's examples are many and easy, so each counts for less than a labelled one.
WEIGHTS = {OWNED: 0.2, SHARED: 1.0}
LIST_SIZES = (0, 1, 2, 5, 20)


class WordList(NamedTuple):
    """Seeds, each with its right senses or rows. One that is only context has none."""

    source: str
    senses: dict[str, list[str]]
    context: Sequence[str] = ()


class Choice(NamedTuple):
    source: str
    word: str
    features: Features
    labels: list[bool]
    meanings: Sequence[Described] = ()


def word_lists(gold: Path) -> Iterator[WordList]:
    for source, path in (("senses", gold / "senses.tsv"), ("own", LABELS / "senses.tsv")):
        lists: dict[str, dict[str, list[str]]] = defaultdict(dict)
        for row in _rows(path):
            lists[row["activity"]][row["word"]] = [row["synset"]] if row["synset"] else []
        yield from (WordList(source, senses) for senses in lists.values())
    for row in _rows(gold / "labels.tsv"):
        yield WordList("labels", {row["label"]: [row["synset"]]})
    for path in sorted(LABELS.glob("*.toml")):
        scene = tomllib.loads(path.read_text(encoding="utf-8"))
        senses = {word: own.get("senses", []) for word, own in scene["objects"].items()}
        yield WordList("scenes", senses, [scene["environment"]] if "environment" in scene else [])


def catalogue_lists(pack: Pack) -> Iterator[WordList]:
    """What the catalogue itself says, which the labelled lists seldom show.

    Among unrelated seeds, anywhere, a name means the row that owns it. Among a row's neighbours,
    in its own place, a name that it shares means that row.
    """
    catalogue, rng = pack.catalogue, random.Random(0)
    rows = [row for row in catalogue.things.values() if not row.is_category]
    settings = [place.name for place in catalogue.places.values() if place.sort in SETTINGS]
    kept_in = defaultdict(list)
    for row in rows:
        kept_in[next(iter(row.kept), "")].append(row.name)
    for row in rows:
        for name in row.names[:1] if " " not in row.name else ():
            others = [other.name for other in rng.sample(rows, rng.choice(LIST_SIZES))]
            place = [] if catalogue.things.find_in_context(name) else rng.sample(settings, 1)
            yield WordList(OWNED, {name: [row.name]}, others + place * rng.randint(0, 1))
        shared = [n[1:] for n in catalogue.things.lines[row.name].names if n[0] == IN_CONTEXT]
        shared += [name for name in row.names if catalogue.things.find_in_context(name)]
        for name in shared if row.kept else ():
            place = [home := next(iter(row.kept))]
            while catalogue.places[place[0]].sort not in SETTINGS and (
                holders := catalogue.places[place[0]].within
            ):
                place = [max(holders, key=holders.__getitem__)]
            others = rng.choices(kept_in[home], k=rng.choice(LIST_SIZES))
            others = [other for other in others if other != row.name]
            yield WordList(SHARED, {name: [row.name]}, others + place)


def choices_in(words: WordList, pack: Pack) -> Iterator[Choice]:
    """A choice for each labelled word. One that cannot be read has no right meaning."""
    readings = {}
    for word, right in words.senses.items():
        try:
            readings[word] = with_local_meaning(read_name(word, pack), words.context, pack)
        except InputError:
            yield from [Choice(words.source, word, {}, [False])] if right else []
    found = sense_features(list(readings.values()), words.context, pack)
    for (word, reading), features in zip(readings.items(), found, strict=True):
        if right := words.senses[word]:
            labels = [m.thing.sense in right or m.thing.entry in right for m in reading.meanings]
            yield Choice(words.source, word, features, labels, reading.meanings)


def fitted(choices: Sequence[Choice]) -> tuple[Scorer, Scorer]:
    """The prior, and then what the context adds to it."""
    open_ = [choice for choice in choices if choice.features and any(choice.labels)]
    in_context = [choice for choice in open_ if "context.mean" in choice.features]
    names = list(in_context[0].features)
    of_context = [name for name in names if name.startswith("context.")]
    alone = [choice for choice in open_ if choice.source != SHARED]
    prior = _fit(alone, [name for name in names if name not in of_context])
    offsets = np.concatenate([log_odds_of(choice.features, prior) for choice in in_context])
    return prior, _fit(in_context, of_context, offsets)


def cross_validated(choices: Sequence[Choice]) -> dict[tuple[str, str], float]:
    """By source and word, the share of right choices, with weights that never saw the word."""
    marks = defaultdict(list)
    for fold in range(FOLDS):
        scorers = fitted([choice for choice in choices if _fold_of(choice) != fold])
        for choice in choices:
            if _fold_of(choice) == fold:
                marks[choice.source, choice.word].append(_is_right(choice, scorers))
    return {word: float(np.mean(own)) for word, own in marks.items()}


def _is_right(choice: Choice, scorers: tuple[Scorer, Scorer]) -> bool:
    if not choice.features:
        return choice.labels[0]
    odds = np.exp(log_odds_of(choice.features, *scorers), dtype=float)
    best = Ranking.of(choice.meanings, odds).meanings[0]
    return any(
        right for right, own in zip(choice.labels, choice.meanings, strict=True) if own is best
    )


def _fit(
    choices: Sequence[Choice], names: Sequence[str], offsets: np.ndarray | float = 0.0
) -> Scorer:
    # A word counts once, however many lists it is in.
    lists = Counter((choice.source, choice.word) for choice in choices)
    sizes = [len(choice.labels) for choice in choices]
    examples = Examples(
        {name: np.concatenate([choice.features[name] for choice in choices]) for name in names},
        np.concatenate([choice.labels for choice in choices]),
        np.repeat([WEIGHTS.get(c.source, 1) / lists[c.source, c.word] for c in choices], sizes),
        np.repeat(np.arange(len(choices)), sizes),
        offsets,
    )
    return fit(blank_scorer(examples), examples, Penalties())


def _fold_of(choice: Choice) -> int:
    return zlib.crc32(choice.word.lower().replace("_", " ").encode()) % FOLDS


def _rows(path: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines(), delimiter="\t"))


def labelled_choices(gold: Path, pack: Pack) -> list[Choice]:
    lists = [*word_lists(gold), *catalogue_lists(pack)]
    return [choice for words in lists for choice in choices_in(words, pack)]


def print_accuracy(choices: Sequence[Choice]) -> None:
    marks = cross_validated(choices)
    for source in sorted({source for source, _ in marks}):
        own = [mark for (its, _), mark in marks.items() if its == source]
        print(f"{source}: {np.mean(own):.3f} on {len(own)} words, cross-validated")


def ship(choices: Sequence[Choice]) -> None:
    for name, scorer in zip((SENSE_ALONE, SENSE_IN_CONTEXT), fitted(choices), strict=True):
        scorer.ship(name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("gold", type=Path, help="the folder of public gold sets")
    choices = labelled_choices(parser.parse_args().gold, Pack.open())
    print_accuracy(choices)
    ship(choices)


if __name__ == "__main__":
    main()
