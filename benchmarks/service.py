"""The HTTP service on loopback: speed at eight clients, refusals, and what survives kill -9.

Run: python benchmarks/service.py [--seconds 10] [--kills 5]
"""

import argparse
import itertools
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
from timing import duration, hardware, print_table

from situated import bln, scenarios
from situated.knowledge import constant

CLIENTS = 8
_REPEATED_QUERIES = 200
_NEW_QUERIES = 6_000
_SIGHTING = "IsA(x,Spoon), AtLocation(x,Drawer)"
_SIMPLE_QUERY = "P(UsedFor(x,Cut) | IsA(x,Knife))"


@contextmanager
def serving(path: Path) -> Iterator[tuple[subprocess.Popen[bytes], str]]:
    """The service's process, and its address."""
    start = "from situated.cli.main import main; main()"
    command = [sys.executable, "-c", start, "serve", "-n", str(path), "--port", "0", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            assert process.stdout is not None
            yield process, urlsplit(json.loads(process.stdout.readline())["url"]).netloc
        finally:
            process.kill()


def cpu_seconds(process: subprocess.Popen[bytes]) -> float:
    """User and system time so far, on Linux. A busy machine disturbs it less than it does rates."""
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def post(connection: HTTPConnection, path: str, body: object) -> tuple[int, bytes]:
    content = body if isinstance(body, bytes) else json.dumps(body).encode()
    connection.request("POST", path, content, {"Content-Type": "application/json"})
    response = connection.getresponse()
    return response.status, response.read()


def queries_about(network: bln.Network) -> tuple[list[str], list[str]]:
    """Every query of one fact given a kind, and back, shuffled; and every wildcard given a kind."""
    kinds = [f"IsA(x,{constant(word)})" for word in network.senses]
    facts = [
        f"{relation}(x,{constant(concept)})"
        for relation, concept in network.situation.tables.attributes
        if relation != "IsA"
    ]
    single = [f"P({a} | {b})" for k in kinds for f in facts for a, b in ((f, k), (k, f))]
    random.Random(0).shuffle(single)
    wild = [f"P({relation}(x,*) | {k})" for k in kinds for relation in ("UsedFor", "AtLocation")]
    return single, wild


def ask_all(address: str, queries: Iterator[str], until: float) -> list[tuple[str, float, bytes]]:
    """One client: each query with its latency and answer, until the time or the service ends."""
    done = []
    with closing(HTTPConnection(address)) as connection, suppress(OSError, HTTPException):
        for query in queries:
            if (start := time.perf_counter()) > until:
                break
            _, answer = post(connection, "/query", {"query": query})
            done.append((query, time.perf_counter() - start, answer))
    return done


def speed_row(name: str, path: Path, shares: Sequence[Iterator[str]], seconds: float) -> list[str]:
    """A fresh service, so that it has answered none of these queries before."""
    with serving(path) as (process, address), ThreadPoolExecutor(CLIENTS) as pool:
        ask_all(address, iter([_SIMPLE_QUERY]), float("inf"))
        start, cpu_before = time.perf_counter(), cpu_seconds(process)
        clients = [pool.submit(ask_all, address, share, start + seconds) for share in shares]
        done = [request for client in clients for request in client.result()]
        elapsed, cpu = time.perf_counter() - start, cpu_seconds(process) - cpu_before
    network = bln.load(path)
    serial = {query: network.query(query).as_json() for query in {query for query, _, _ in done}}
    equal = sum(json.loads(answer) == serial[query] for query, _, answer in done)
    latencies = np.percentile([latency for _, latency, _ in done], [50, 99])
    return [
        name,
        f"{len(done) / elapsed:,.0f}",
        *map(duration, [*latencies, cpu / len(done)]),
        f"{equal} / {len(done)}",
    ]


def speed_rows(path: Path, seconds: float) -> Iterator[list[str]]:
    single, wild = queries_about(bln.load(path))
    pool = [*wild, *single][:_REPEATED_QUERIES]
    shuffled = [random.Random(client).sample(pool, len(pool)) for client in range(CLIENTS)]
    name = f"{len(pool)} queries over and over, {len(wild)} of them wildcards"
    yield speed_row(name, path, [itertools.cycle(order) for order in shuffled], seconds)
    shares = [iter(single[client:_NEW_QUERIES:CLIENTS]) for client in range(CLIENTS)]
    yield speed_row("no query twice", path, shares, seconds)


def observe_until_killed(address: str, name: str) -> list[str]:
    """The tracks of the observations that were acknowledged."""
    acknowledged = []
    with closing(HTTPConnection(address)) as connection, suppress(OSError, HTTPException):
        for track in (f"{name}-{number}" for number in itertools.count()):
            status, answer = post(connection, "/observe", {"facts": _SIGHTING, "track": track})
            if status != 200:
                raise RuntimeError(answer)
            acknowledged.append(track)
    return acknowledged


def kill_row(path: Path, kills: int) -> list[object]:
    queries = queries_about(bln.load(path))[0][:_REPEATED_QUERIES]
    generator = random.Random(0)
    acknowledged, latencies, elapsed = set(), [], 0.0
    for kill in range(kills):
        with ThreadPoolExecutor(CLIENTS) as pool, serving(path) as (process, address):
            ask_all(address, iter([_SIMPLE_QUERY]), float("inf"))
            observers = [pool.submit(observe_until_killed, address, f"{kill}-{n}") for n in (0, 1)]
            askers = [
                pool.submit(ask_all, address, itertools.cycle(queries), float("inf"))
                for _ in range(CLIENTS - len(observers))
            ]
            time.sleep(seconds := generator.uniform(2, 4))
            process.kill()
            elapsed += seconds
            acknowledged.update(track for observer in observers for track in observer.result())
            latencies += [latency for asker in askers for _, latency, _ in asker.result()]
    on_disk = {
        record.track for record in bln.load(path).situation.experience.history.archive.records("1")
    }
    rates = (f"{len(done) / elapsed:,.0f}" for done in (acknowledged, latencies))
    p99 = duration(float(np.percentile(latencies, 99)))
    return [kills, len(acknowledged), len(acknowledged - on_disk), *rates, p99]


def refusal_rows(path: Path) -> Iterator[list[object]]:
    bad = {
        "broken JSON": b'{"query": ',
        "broken query": {"query": "P(UsedFor(x,Cut) |"},
        "misspelt word": {"query": "P(UsedFor(x,Cut) | IsA(x,Knfie))"},
        "20 MB body": b" " * 20_000_000,
        "10^12 samples": {"query": _SIMPLE_QUERY, "method": "lw", "samples": 10**12},
    }
    with serving(path) as (_, address), closing(HTTPConnection(address)) as connection:
        post(connection, "/query", {"query": _SIMPLE_QUERY})
        for name, body in bad.items():
            start = time.perf_counter()
            status, _ = post(connection, "/query", body)
            taken = duration(time.perf_counter() - start)
            yield [name, status, taken, post(connection, "/query", {"query": _SIMPLE_QUERY})[0]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=10, help="for each row of speeds")
    parser.add_argument("--kills", type=int, default=5)
    arguments = parser.parse_args()
    recipe = scenarios.read_labels("recipe")
    print(f"{hardware()}. A network of {len(recipe.senses)} seeds.")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "recipe.bln"
        bln.build(recipe.senses, recipe.environment).save(path)
        print_table(
            f"Queries from {CLIENTS} clients",
            ["Load", "Queries a second", "Median", "p99", "Service CPU", "Equal to serial"],
            speed_rows(path, arguments.seconds),
        )
        print_table("Refusals", ["Request", "Status", "Time", "Next query"], refusal_rows(path))
        print_table(
            "kill -9 while two clients observe and six ask",
            ["Kills", "Acknowledged", "Lost", "Observations a second", "Queries a second", "p99"],
            [kill_row(path, arguments.kills)],
        )


if __name__ == "__main__":
    main()
