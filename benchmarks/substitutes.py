"""Substitution among 20 things that the process has not seen, and the same call again.

With `--peer PYTHON`, an interpreter that has another version of Situated, that version answers
the same questions.
"""

import argparse
import json
import random
import statistics
import subprocess
import sys
import time
from functools import partial

from timing import duration, hardware, print_table, ratio

JOBS, CANDIDATES = 25, 20


def questions() -> list[list]:
    """Seeded draws from the catalogue: a thing, what it is made for, and two sets of others."""
    from situated.knowledge import Pack

    pack = Pack.open()
    rows = [row for row in pack.catalogue.things.values() if row.made_for and not row.is_category]
    # A peer without the catalogue knows only WordNet's names.
    rows = [row for row in rows if pack.wordnet.senses(row.name)]
    drawn = iter(random.Random(0).sample(rows, (JOBS + 1) * (1 + 2 * CANDIDATES)))
    return [
        [
            missing.name,
            next(iter(missing.made_for)),
            *([next(drawn).name for _ in range(CANDIDATES)] for _ in range(2)),
        ]
        for missing in [next(drawn) for _ in range(JOBS + 1)]
    ]


def measure(asked: list[list]) -> dict[str, float]:
    from situated.bln import build

    network = build(["table"], "house")

    def seconds(work, *arguments) -> float:
        start = time.process_time()
        work(*arguments)
        return time.process_time() - start

    times = []
    for missing, purpose, things, others in asked:
        among = partial(network.substitutes, missing, purpose)
        times.append([seconds(among, things), seconds(among, others), seconds(among, others)])
    new_job, new_things, again = map(statistics.median, zip(*times[1:], strict=True))
    return {
        "The first of a process": times[0][0],
        "A new job, among new things": new_job,
        "The same job, among new things": new_things,
        "The same call again": again,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", metavar="PYTHON")
    parser.add_argument("--measure", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.measure:
        print(json.dumps(measure(json.load(sys.stdin))))
        return
    asked = json.dumps(questions())
    ours, *peer = (
        json.loads(subprocess.check_output([python, __file__, "--measure"], input=asked, text=True))
        for python in filter(None, [sys.executable, options.peer])
    )
    print(hardware())
    rows = (
        (name, duration(taken), ratio(peer[0][name] / taken) if peer else "-")
        for name, taken in ours.items()
    )
    print_table("Substitution among 20", ("Call", "Time", "Against the peer"), rows)


if __name__ == "__main__":
    main()
