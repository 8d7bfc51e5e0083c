"""Building a network and asking it: from a cold start, and from 1 seed to 2,000."""

import argparse
import itertools
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from timing import duration, hardware, peak_megabytes, print_table, ratio, seconds_per_call

QUERY = "P(UsedFor(x,Saute) | IsA(x,Frying_pan))"
SIZES = (1, 12, 20, 200, 2000)
RUNS = 5


def wall_seconds(*arguments: str) -> float:
    times = []
    for _ in range(RUNS):
        start = time.perf_counter()
        subprocess.run(arguments, check=True, capture_output=True)
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def cold_commands():
    from situated.scenarios import read_labels

    peer = wall_seconds(sys.executable, "-c", "import pgmpy.inference")
    yield "import pgmpy.inference", duration(peer), "1x"
    with tempfile.TemporaryDirectory() as folder:
        saved, seeds = str(Path(folder, "recipe.bln")), read_labels("recipe").senses
        for name, arguments in {
            "--help": ["--help"],
            "query": ["query", QUERY],
            "query with a wildcard": ["query", "P(AtLocation(x,*) | IsA(x,Sock))"],
            "build, 19 seeds": ["build", *seeds, "--environment", "kitchen", "-o", saved],
            "query -n": ["query", QUERY, "-n", saved],
            "substitute --among": ["substitute", "wok", "--among", "pot,sieve,mug"],
        }.items():
            seconds = wall_seconds(str(Path(sys.executable).with_name("situated")), *arguments)
            yield f"situated {name}", duration(seconds), ratio(peer / seconds)


def words(count: int, skip: int = 0) -> list[str]:
    """Names from all over the pack's everyday things, the rare ones too."""
    from situated.knowledge import Pack

    pack = Pack.open()
    names = dict.fromkeys(pack.wordnet.synonyms(s)[0] for s in pack.expectations.things)
    return list(names)[skip::3][:count]


def measure_build(size: int) -> None:
    """Runs in a process of its own. The pack is open, and has seen none of these seeds."""
    from situated.bln import build
    from situated.scenarios import read_labels

    seeds = words(size) if size else list(read_labels("recipe").senses)
    build(["trowel"], "house").query(QUERY.replace("Frying_pan", "Trowel"))
    times = [seconds_per_call(lambda: build(seeds, "house"), at_least=0) for _ in range(2)]
    print(json.dumps([len(seeds), *times, peak_megabytes()]))


def builds():
    for size in (0, *SIZES):
        arguments = [sys.executable, __file__, "--build", str(size)]
        seeds, first, again, peak = json.loads(subprocess.check_output(arguments))
        name = f"{seeds:,}" if size else f"{seeds} (recipe)"
        yield name, duration(first), duration(first / seeds), duration(again), f"{peak:.0f} MB"


def questions():
    from pgmpy.inference import VariableElimination

    from situated.bln import build, load
    from situated.scenarios import read_labels

    objects = words(50)
    with tempfile.TemporaryDirectory() as folder:
        build(read_labels("recipe").senses, "kitchen").save(Path(folder, "small"))
        build(objects, "house").save(Path(folder, "large"))
        small, large = load(Path(folder, "small")), load(Path(folder, "large"))
    labels = itertools.cycle(objects)
    seen = [
        {"id": at, "hypotheses": [(next(labels), 0.6), (next(labels), 0.3)]} for at in range(100)
    ]
    uses = [answer.name for answer in small.rank("UsedFor", "knife")]
    new = (
        f"P(UsedFor(x{n},{use}) | IsA(x{n},Knife))" for n, use in enumerate(itertools.cycle(uses))
    )

    ground = small._ground(QUERY).grounding.network.to_pgmpy()
    kind, use = (next(n for n in ground if n.startswith(start)) for start in ("IsA", "UsedFor"))
    engine = VariableElimination(ground)
    peer = seconds_per_call(lambda: engine.query([use], {kind: "True"}, show_progress=False))
    yield "pgmpy, on the first query's ground network", "-", duration(peer)
    for name, work in {
        "query": lambda: small.query(QUERY),
        "query, inferred afresh": lambda: small.query(QUERY, "exact"),
        "query, never the same text": lambda: small.query(next(new)),
        "query with a wildcard": lambda: small.query("P(UsedFor(x,*) | IsA(x,Knife))"),
        "query for the kind": lambda: small.query("P(IsA(x,*) | UsedFor(x,Cut))"),
        "rank among 10": lambda: small.rank("UsedFor", "knife", uses[:10]),
        "locate": lambda: small.locate("knife"),
        "explain": lambda: small.explain(QUERY),
        "substitutes among 50": lambda: large.substitutes(objects[0], "hold", objects),
        "observe": lambda: large.observe(f"IsA(x,{objects[1]}), AtLocation(x,Kitchen)"),
        "scene of 100, and one question": lambda: large.scene(seen).which("UsedFor(x,Cut)"),
    }.items():
        yield name, duration(seconds_per_call(work, at_least=0)), duration(seconds_per_call(work))


def query_memory() -> str:
    program = (
        f"from situated.cli.main import main; main(['query', {QUERY!r}], standalone_mode=False); "
        "import timing; print(f'{timing.peak_megabytes():.0f} MB')"
    )
    printed = subprocess.check_output([sys.executable, "-c", program], cwd=Path(__file__).parent)
    return printed.decode().splitlines()[-1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=int, help=argparse.SUPPRESS)
    if (size := parser.parse_args().build) is not None:
        measure_build(size)
        return
    print(hardware())
    print_table(
        "Commands, from a cold start", ("Command", "Time", "Against pgmpy"), cold_commands()
    )
    print(f"\nPeak memory of `situated query`: {query_memory()}")
    print_table("Questions to a loaded network", ("Call", "First", "Warm"), questions())
    print_table("Builds", ("Seeds", "New words", "Per seed", "Again", "Peak memory"), builds())


if __name__ == "__main__":
    main()
