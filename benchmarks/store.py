"""What one observation costs after few tracks and after many, beside a bare SQLite commit.

Run: python benchmarks/store.py [--tracks 1000 1000000] [--folder DIR]
"""

import argparse
import itertools
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path

from service import post, serving
from timing import duration, hardware, print_table

from situated import bln

_KINDS = ["mug", "sock", "book", "spoon", "towel"]
_PLACES = ["Sofa", "Desk", "Sink", "Shelf", "Floor", "Bed", "Drawer"]
_SIGHTINGS = [f"IsA(x,{kind}), AtLocation(x,{place})" for kind in _KINDS for place in _PLACES]
_QUERY = "P(AtLocation(x,Sofa) | IsA(x,Mug))"


def median(work: Callable[[], object], calls: int) -> str:
    """By the wall clock, since waiting for the disk is part of the cost."""
    times = []
    for _ in range(calls):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return duration(statistics.median(times))


def bare_commit(path: Path) -> None:
    with closing(sqlite3.connect(path)) as database, database:
        database.executescript("PRAGMA synchronous = EXTRA; CREATE TABLE IF NOT EXISTS t (n)")
        database.execute("INSERT INTO t VALUES (1)")


def costs(tracks: int, path: Path) -> dict[str, str]:
    past = zip(itertools.cycle(_SIGHTINGS), range(tracks))
    bln.build(_KINDS, "house").observe_all(bln.Observation(*seen) for seen in past).save(path)
    network, ids, facts = bln.load(path), itertools.count(tracks), _SIGHTINGS[0]
    command = [sys.executable, "-c", "from situated.cli.main import main; main()"]

    def observe() -> bln.Network:
        nonlocal network
        network = network.observe(facts, next(ids))
        return network

    def send() -> None:
        status, reply = post(connection, "/observe", {"facts": facts, "track": next(ids)})
        assert status == 200 and b'"new":1' in reply.replace(b" ", b""), reply

    found = {
        "`observe` in memory": median(observe, 1000),
        "`observe`, then a query": median(lambda: observe().query(_QUERY), 200),
        "a bare SQLite commit": median(lambda: bare_commit(path.with_suffix(".db")), 200),
        "`update` with one `observe`": median(
            lambda: bln.update(path, lambda old: old.observe(facts, next(ids))), 200
        ),
    }
    with serving(path) as (_, address), closing(HTTPConnection(address)) as connection:
        found["`POST /observe`"] = median(send, 500)
    arguments = [*command, "observe", facts, "-n", str(path)]
    return found | {
        "`situated observe`": median(
            lambda: subprocess.run(arguments, check=True, capture_output=True), 3
        ),
        "`load`": median(lambda: bln.load(path), 5),
        "`forget(last=1)`": median(lambda: network.forget(last=1), 1),
        "the file": f"{path.stat().st_size / 1e6:.2g} MB",
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tracks", type=int, nargs="+", default=[1_000, 1_000_000])
    parser.add_argument("--folder", help="On the disk to measure.")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=options.folder) as folder:
        columns = [costs(tracks, Path(folder) / f"{tracks}.bln") for tracks in options.tracks]
    print_table(
        f"Medians ({hardware()})",
        ["", *(f"{tracks:,} tracks" for tracks in options.tracks)],
        ([name, *(column[name] for column in columns)] for name in columns[0]),
    )


if __name__ == "__main__":
    main()
