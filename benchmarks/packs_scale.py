"""The speed and memory of `situated data build` at full size, and against gensim.

Run: python benchmarks/packs_scale.py [--data ../shared/data] [--scale 1] [SECTION...]
The sections are xml, assertions and growth. It needs the extra `benchmarks` and 3 GB of disk.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil
from packs_inputs import REAL_ROWS, write_article_copies, write_assertions, write_multistream
from timing import duration, hardware, print_table, ratio

ENGLISH_WIKIPEDIA_BYTES = 25.2e9
CORES = os.cpu_count() or 1
_XML_COPIES = 20
_COLUMNS = ("wall time", "CPU time", "memory, all processes")
_GENSIM = """
import sys
from gensim.corpora import WikiCorpus
from gensim.models import TfidfModel
corpus = WikiCorpus(sys.argv[1], processes=int(sys.argv[2]))
print(sum(1 for _ in TfidfModel(dictionary=corpus.dictionary)[corpus]))
"""


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float
    output: bytes

    def cells(self) -> list[str]:
        return [duration(self.seconds), duration(self.cpu_seconds), f"{self.megabytes:,.0f} MB"]


def cost_of(*arguments: object) -> Cost:
    """Run Python. Memory is the greatest sum over it and its workers, sampled every 0.1 s."""
    start, cpu, peak = time.perf_counter(), sum(os.times()[2:4]), 0
    with tempfile.TemporaryFile() as output:
        process = psutil.Popen([sys.executable, *map(str, arguments)], stdout=output)
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            time.sleep(0.1)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, process.args)
        output.seek(0)
        elapsed = time.perf_counter() - start
        return Cost(elapsed, sum(os.times()[2:4]) - cpu, peak / 1e6, output.read())


def build(option: str, paths: list[Path], scratch: Path) -> Cost:
    sources = [argument for path in paths for argument in (option, path)]
    command = "from situated.cli.main import main; main()"
    return cost_of("-c", command, "data", "build", *sources, "-o", scratch / "pack", "--json")


def xml(data: Path, scratch: Path, scale: float) -> None:
    dump, sample = scratch / "dump.xml.bz2", data / "wikipedia" / "enwiki-sample.xml.bz2"
    write_multistream(dump, sample, max(2, round(_XML_COPIES * scale)))
    ours, theirs = build("--wikipedia", [dump], scratch), cost_of("-c", _GENSIM, dump, CORES)
    speedups = [ratio(theirs.seconds / ours.seconds), ratio(theirs.cpu_seconds / ours.cpu_seconds)]
    size = dump.stat().st_size
    print_table(
        f"XML to index: a multistream dump of {size / 1e6:.0f} MB, {CORES} worker processes",
        ["tool", "articles", *_COLUMNS],
        [
            ["situated", json.loads(ours.output)["counts"]["articles"], *ours.cells()],
            ["gensim WikiCorpus and TfidfModel", int(theirs.output), *theirs.cells()],
            ["speed-up", "", *speedups, ""],
        ],
    )
    small = build("--wikipedia", [sample], scratch)
    per_byte = (ours.cpu_seconds - small.cpu_seconds) / (size - sample.stat().st_size)
    hours = per_byte * ENGLISH_WIKIPEDIA_BYTES / 3600
    print(f"\nProjected for English Wikipedia's 25.2 GB: {hours:.1f} hours of CPU time.")


def assertions(data: Path, scratch: Path, scale: float) -> None:
    dump = scratch / "assertions.csv.gz"
    write_assertions(dump, data / "conceptnet" / "assertions-sample.csv", round(REAL_ROWS * scale))
    cost = build("--conceptnet", [dump], scratch)
    summary = json.loads(cost.output)
    [source] = summary["inputs"]
    rows = source["kept"] + source["malformed"] + sum(source["skipped"].values())
    counts = (rows, source["kept"], summary["counts"]["terms"])
    print_table(
        f"A generated assertions dump of {dump.stat().st_size / 1e6:,.0f} MB",
        ["rows", "English", "terms in the pack", *_COLUMNS],
        [[*(f"{count:,}" for count in counts), *cost.cells()]],
    )


def growth(data: Path, scratch: Path, scale: float) -> None:
    samples = sorted((data / "wikipedia").glob("*.jsonl.bz2"))
    paths = write_article_copies(scratch, samples, copies=10, share=scale)

    def row(copies: int) -> list[object]:
        cost = build("--wikipedia", paths[:copies], scratch)
        summary = json.loads(cost.output)
        counts = sum(source["kept"] for source in summary["inputs"]), summary["counts"]["articles"]
        per_copy = duration(cost.cpu_seconds / copies)
        return [copies, *(f"{count:,}" for count in counts), *cost.cells(), per_copy]

    header = ["copies", "articles read", "indexed", *_COLUMNS, "CPU time per copy"]
    print_table("The Wikipedia sample, several times over", header, map(row, (1, 3, 10)))


def main() -> None:
    sections = {section.__name__: section for section in (xml, assertions, growth)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(sections)}; all by default")
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--scale", type=float, default=1.0, help="a fraction of the full sizes")
    arguments = parser.parse_args()
    print(hardware())
    for name in arguments.sections or sections:
        with tempfile.TemporaryDirectory() as scratch:
            sections[name](arguments.data, Path(scratch), arguments.scale)


if __name__ == "__main__":
    main()
