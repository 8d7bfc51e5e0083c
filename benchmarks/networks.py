"""Building a network and asking it: speed, memory, and whether material and state matter.

With `--peer PYTHON`, an interpreter that has another version of Situated, the times that both
versions can measure are given as ratios too.
"""

import argparse
import csv
import itertools
import json
import os
import random
import statistics
import subprocess
import sys
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

from timing import duration, hardware, peak_megabytes, print_table, ratio

QUERY = "P(UsedFor(x,Saute) | IsA(x,Frying_pan))"
PAIRS = Path(__file__).parents[1] / "scenarios" / "pairs.tsv"
RUNS = 5
PATIENCE = 10
SEEDS = [
    *("kettle", "ladle", "colander", "apron", "toaster", "spinach", "yogurt", "pillow", "stapler"),
    *("shampoo", "wrench", "sandal", "candle", "bucket", "wallet", "lemon", "blanket", "rake"),
    "notebook",
]
MATERIALS = ["steel", "glass", "plastic", "oak", "rubber", "paper", "ceramic", "cotton"]
STATES = ["wet", "dirty", "broken", "hot", "clean", "frozen", "used", "empty"]


def seconds(work, clock=time.process_time) -> float:
    start = clock()
    work()
    return clock() - start


def in_new_process(python: str, measure: str):
    arguments = [python, __file__, "--measure", measure]
    return json.loads(subprocess.check_output(arguments, cwd=Path(__file__).parent))


def vocabulary():
    """The catalogue's things, uses, places and properties, each in a seeded order."""
    from situated.knowledge import Pack

    catalogue = Pack.open().catalogue
    things = [name for name, row in catalogue.things.items() if not row.is_category]
    tables = (things, catalogue.uses, catalogue.places, catalogue.properties)
    plain = ([name for name in table if name.replace(" ", "").isalpha()] for table in tables)
    return [random.Random(0).sample(names, len(names)) for names in plain]


def cold_query(python: str) -> float:
    command = [Path(python).with_name("situated"), "query", QUERY]
    return seconds(lambda: subprocess.check_output(command), time.perf_counter)


def new_build() -> float:
    """The pack is open and has served other seeds, but none of these."""
    from situated.bln import build

    build(["trowel", "cheese", "sofa"], "house").summary()
    return seconds(lambda: build(SEEDS, "house").summary(), time.perf_counter)


def while_busy(measure):
    spin = [sys.executable, "-c", "while True: pass"]
    spinners = [subprocess.Popen(spin) for _ in range(os.cpu_count() or 1)]
    try:
        return measure()
    finally:
        for spinner in spinners:
            spinner.kill()
            spinner.wait()


def starts(pythons):
    def medians(measure):
        runs = [[measure(python) for python in pythons] for _ in range(RUNS)]
        return [statistics.median(times) for times in zip(*runs, strict=True)]

    idle = medians(lambda python: in_new_process(python, "new_build"))
    busy = while_busy(lambda: medians(lambda python: in_new_process(python, "new_build")))
    for name, (ours, *peer) in {
        "`situated query`, from a cold start": medians(cold_query),
        "Build and summary, 19 new seeds": idle,
        f"The same on busy cores ({ratio(busy[0] / idle[0])} the idle time)": busy,
    }.items():
        yield name, duration(ours), ratio(peer[0] / ours) if peer else "-"


def questions():
    """No text is asked twice. Its words are new, or newly paired, or only its object is new."""
    from situated.bln import build

    things, uses, places, properties = vocabulary()
    network = build(SEEDS, "house")
    shapes = {
        "Forward, a use": "UsedFor(x,{use}) | IsA(x,{thing})",
        "Forward, a place": "AtLocation(x,{place}) | IsA(x,{thing})",
        "Forward, a property": "HasProperty(x,{property}) | IsA(x,{thing})",
        "With a material and a state": (
            "UsedFor(x,{use}) | IsA(x,{thing}), HasProperty(x,{material}), HasProperty(x,{state})"
        ),
        "Every place of a thing": "AtLocation(x,*) | IsA(x,{thing})",
        "Backward, over the catalogue": "IsA(x,{thing}) | UsedFor(x,{use})",
        "Backward, with a wildcard": "IsA(x,*) | UsedFor(x,{use}), AtLocation(x,{place})",
    }
    count, words = 30, {"thing": things, "use": uses, "place": places, "property": properties}

    def median_time(shape, span, shift, name):
        times = []
        for at in range(count):
            chosen = {
                key: names[span][(at + shift * n) % count]
                for n, (key, names) in enumerate(words.items())
            }
            chosen |= {"material": MATERIALS[at % 8], "state": STATES[(at // 2 + shift) % 8]}
            query = f"P({shape.format(**chosen).replace('(x,', f'({name},')})"
            times.append(seconds(lambda query=query: network.query(query)))
        return duration(statistics.median(times))

    network.query("P(IsA(x,*) | UsedFor(x,Tickle), AtLocation(x,Moon), HasProperty(x,Odd))")
    for at, (name, shape) in enumerate(shapes.items()):
        span = slice(at * count, (at + 1) * count)
        yield name, *(median_time(shape, span, *run) for run in [(0, "x"), (1, "y"), (1, "z")])


def ruled_networks():
    from situated.bln import build

    things, _, places, properties = vocabulary()
    plain, chooser = build(SEEDS, "house"), random.Random(2)
    kinds = [*SEEDS, *things[:981]]
    named = plain
    for at in range(200):
        named = named.with_object(f"item_{at}", SEEDS[at % len(SEEDS)])
    plain.substitutes("frying pan", "fry", SEEDS)  # What any first call loads is not timed.
    shapes = {
        "Kind and place": [f"IsA(x,{k}) => !AtLocation(x,{chooser.choice(places)})" for k in kinds],
        "25 properties by 40 places": [
            f"HasProperty(x,{a}) => !AtLocation(x,{b})"
            for a, b in itertools.product(properties[:25], places[:40])
        ],
        "Fragments on one use": [
            f"P(UsedFor(x,Boil water) | IsA(x,{k})) = {chooser.randint(1, 9) / 10}" for k in kinds
        ],
        "Facts about 200 named objects": [
            f"!AtLocation(item_{at // 5},{places[at % len(places)]})" for at in range(1000)
        ],
    }
    for name, rules in shapes.items():
        start = time.process_time()
        network = (named if "named" in name else plain).with_rules(rules)
        adding = time.process_time() - start
        asked = [f"AtLocation(x,{places[0]})", "UsedFor(x,Boil water)"]
        forward = [f"P({target} | IsA(x,{seed}))" for seed in SEEDS[:5] for target in asked]
        backward = [f"P(IsA(x,Kettle) | UsedFor(x,{use}))" for use in ("Pour", "Boil water", "Cut")]
        substitution = partial(network.substitutes, "saucepan", "boil water", SEEDS)
        calls = [[partial(network.query, q) for q in queries] for queries in (forward, backward)]
        yield name, duration(adding), *map(median_in_time, [*calls, [substitution]])


def median_in_time(calls) -> str:
    from situated.bln import SituatedError
    from situated.common.allowance import within

    try:
        return duration(statistics.median(seconds(partial(within, PATIENCE, c)) for c in calls))
    except SituatedError:
        return f"none in {PATIENCE} s"


def memory() -> list[float]:
    """The peak after 1,000 and after 100,000 distinct queries, of which 1 in 100 is backward."""
    from situated.bln import build

    things, uses, places, properties = vocabulary()
    network, chooser, peaks = build(SEEDS, "house"), random.Random(3), []
    concepts = {"UsedFor": uses, "AtLocation": places, "HasProperty": properties}
    for count in range(1, 100_001):
        relation = chooser.choice(list(concepts))
        atom = f"{relation}(x{count},{chooser.choice(concepts[relation])})"
        kind = f"IsA(x{count},{chooser.choice(things)})"
        network.query(f"P({atom} | {kind})" if count % 100 else f"P({kind} | {atom})")
        if count in (1_000, 100_000):
            peaks.append(peak_megabytes())
    return peaks


def pair_probabilities() -> list[list[float]]:
    """For each row, the probability with its `high` and its `low` trait. A refusal gives none."""
    from situated.bln import SituatedError, build

    network, found = build(["mug"]), []
    with PAIRS.open(encoding="utf-8") as lines:
        for row in csv.DictReader(lines, delimiter="\t"):
            start = f"P({row['relation']}(x,{row['concept']}) | IsA(x,{row['object']})"
            queries = [f"{start}, HasProperty(x,{row[side]}))" for side in ("high", "low")]
            found.append([])
            with suppress(SituatedError):
                found[-1] = [network.query(query).probability for query in queries]
    return found


def pairs(pythons):
    """The odd rows were studied while the tables were written, and the even ones were not."""
    for version, python in zip(("This version", "Peer"), pythons, strict=False):
        found = in_new_process(python, "pair_probabilities")
        for half, rows in {"odd": found[::2], "even": found[1::2]}.items():
            answered = [row for row in rows if row]
            parted = sum(high > 0.5 > low for high, low in answered)
            ordered = sum(0.5 if abs(high - low) < 1e-6 else high > low for high, low in answered)
            yield f"{version}, {half} rows", *(f"{n / len(rows):.2f}" for n in (parted, ordered))


def main() -> None:
    measures = {measure.__name__: measure for measure in (new_build, memory, pair_probabilities)}
    parts = ("starts", "questions", "rules", "memory", "pairs")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", metavar="PYTHON")
    parser.add_argument("--only", choices=parts, nargs="+", default=parts)
    parser.add_argument("--measure", choices=measures, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.measure:
        print(json.dumps(measures[options.measure]()))
        return
    pythons = [sys.executable, *filter(None, [options.peer])]
    print(hardware())
    if "starts" in options.only:
        print_table("Starting", ("Work", "Time", "Against the peer"), starts(pythons))
    if "questions" in options.only:
        header = ("Query", "New words", "A new pair of words", "A new object")
        print_table("New queries", header, questions())
    if "rules" in options.only:
        header = ("1,000 rules", "Adding them", "Forward", "Backward", "Substitution")
        print_table("Under rules", header, ruled_networks())
    if "memory" in options.only:
        early, late = in_new_process(sys.executable, "memory")
        print(f"\nPeak memory: {early:.0f} MB after 1,000 queries, {late:.0f} MB after 100,000")
    if "pairs" in options.only:
        header = ("Pairs", "On either side of 0.5", "In the right order")
        print_table("Queries that differ in a material or a state", header, pairs(pythons))


if __name__ == "__main__":
    main()
