"""How good a built pack is: ESA against human ratings, new words' vectors, and the gold sets.

Run: python benchmarks/packs_quality.py [--data ../shared/data] [esa] [vectors] [gold]
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr
from timing import duration, hardware, print_table, ratio

from situated import scenarios
from situated.common.tables import read_table
from situated.knowledge import Pack
from situated.knowledge.compile.build import build_pack
from situated.knowledge.compile.new_vectors import inferred_vectors
from situated.knowledge.sources.workers import local_workers

RATINGS = ("men3000", "wordsim353")
_GOLD = ("senses", "twc", "coat", "forbes", "housekeep", "newton", "zhu", "text2afford")
_HIDDEN_WORDS = 1000
_COMMAND = (sys.executable, "-c", "from situated.cli.main import main; main()")
_TIMING = """
import json, sys, time
from situated import bln, scenarios
seeds = scenarios.read_labels("recipe").senses
start = time.process_time()
network = bln.build(seeds, pack=sys.argv[1])
built = time.process_time()
for seed in seeds:
    for relation in ("AtLocation", "UsedFor", "HasProperty"):
        network.rank(relation, seed)
print(json.dumps([built - start, (time.process_time() - built) / (3 * len(seeds))]))
"""


def built(folder: Path, conceptnet: Sequence[Path] = (), wikipedia: Sequence[Path] = ()) -> Pack:
    with local_workers() as workers:
        return build_pack(folder, conceptnet, wikipedia, workers=workers)


def correlations(pack: Pack, data: Path) -> Iterator[str]:
    """Over all pairs: one with an unknown word scores 0."""
    for name in RATINGS:
        rows = [row.cells for row in read_table(data / "relatedness" / f"{name}.tsv", ["score"])]
        ours = [pack.relatedness(row["word1"], row["word2"]) for row in rows]
        yield f"{spearmanr(ours, [float(row['score']) for row in rows])[0]:.3f}"


def esa(data: Path, scratch: Path) -> None:
    common = sorted((data / "wikipedia").glob("*-common-*"))
    named = sorted((data / "wikipedia").glob("simple-named-*"))
    packs = {
        "starter": Pack.open(),
        "common nouns": built(scratch / "common", wikipedia=common),
        "common nouns and named things": built(scratch / "named", wikipedia=common + named),
    }
    rows = ([name, *correlations(pack, data)] for name, pack in packs.items())
    print_table("ESA: Spearman correlation with human ratings", ["articles", *RATINGS], rows)


def vectors(data: Path, scratch: Path) -> None:
    """Hide some words' vectors, infer them from the facts, and compare with the encoder's."""
    pack = Pack.open()
    known = [w for w in pack.vectors.terms if " " not in w and pack.facts.count_about(w) >= 1]
    words = random.Random(0).sample(known, _HIDDEN_WORDS)
    cosines = inferred_vectors(words, pack.vectors, pack.facts) @ pack.vectors.of(words).T
    ranks = (cosines >= cosines.diagonal()[:, None]).sum(axis=1)
    figures = cosines.diagonal().mean(), cosines.mean(), (ranks <= 10).mean()
    print_table(
        f"Vectors inferred for {_HIDDEN_WORDS:,} hidden words",
        ["cosine with the true vector", "with another word's", "true one in the nearest 10"],
        [[f"{figure:.2f}" for figure in figures]],
    )


def gold_figures(pack: Pack, data: Path) -> dict[str, float]:
    sets = [*(data / "gold" / f"{name}.tsv" for name in _GOLD), *scenarios.SCENARIOS]
    figures = {}
    for table in scenarios.evaluate(sets, pack=pack, profiles=["default"]).tables:
        for row in table.rows:
            if "metric" in row and row["objects"] == "all":
                figures[f"{row['set']}, {row['relation']} ({row['metric']})"] = row["default"]
            elif table.title.startswith("senses") and row["profile"] == "default":
                figures["senses (accuracy)"] = row["accuracy"]
            elif row.get("scenario") == row.get("relation") == "all":
                figures["scenarios (accuracy)"] = row["default"]
    return figures


def times(pack: Pack) -> list[float]:
    """CPU seconds in fresh processes: a cold query, a network's build, a question of it."""
    before = sum(os.times()[2:4])
    query = ["query", "P(AtLocation(x,*) | IsA(x,Sock))", "--pack", str(pack.folder)]
    subprocess.run([*_COMMAND, *query], check=True, capture_output=True)
    cold = sum(os.times()[2:4]) - before
    return [
        cold,
        *json.loads(subprocess.check_output([sys.executable, "-c", _TIMING, pack.folder])),
    ]


def compare(starter: Pack, full: Pack, data: Path) -> None:
    runs = np.array([[times(starter), times(full)] for _ in range(3)]).min(axis=0)
    steps = ("cold query", "building the recipe network", "ranking within it")
    rows = [
        [step, duration(old), duration(new), ratio(new / old)]
        for step, old, new in zip(steps, *runs, strict=True)
    ]
    print_table("CPU time, best of three", ["step", "starter", "all data", "ratio"], rows)
    old, new = gold_figures(starter, data), gold_figures(full, data)
    rows = [[k, f"{old[k]:.3f}", f"{new[k]:.3f}", f"{new[k] - old[k]:+.3f}"] for k in old]
    print_table("Gold figures", ["set", "starter", "all data", "change"], rows)


def gold(data: Path, scratch: Path) -> None:
    facts = [path for path in sorted((data / "conceptnet").iterdir()) if path.suffix != ".json"]
    articles = sorted((data / "wikipedia").iterdir())
    compare(Pack.open(), built(scratch / "all", facts, articles), data)


def main() -> None:
    sections = {section.__name__: section for section in (esa, vectors, gold)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(sections)}; all by default")
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    arguments = parser.parse_args()
    print(hardware())
    with tempfile.TemporaryDirectory() as scratch:
        for name in arguments.sections or sections:
            sections[name](arguments.data, Path(scratch))


if __name__ == "__main__":
    main()
