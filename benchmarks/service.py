"""The HTTP service on loopback: speed, fairness, memory, and what survives kill -9.

Run: python benchmarks/service.py [--baseline PYTHON] [--seconds 10] [--kills 5] [--queries 100000]

`--baseline` is the Python of an environment with another version, which gets the same queries.
"""

import argparse
import itertools
import json
import random
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import numpy as np
import psutil
from timing import duration, hardware, print_table

from situated import bln, scenarios
from situated.knowledge import Pack, constant

CLIENTS = 8
_REPEATED_QUERIES = 200
_SIGHTING = "IsA(x,Spoon), AtLocation(x,Drawer)"
_SIMPLE_QUERY = "P(UsedFor(x,Cut) | IsA(x,Knife))"
_SITUATED = ["-c", "from situated.cli.main import main; main()"]

Request = tuple[str, float, bytes]
"""A query, its latency and its answer."""


class Client:
    """One open connection. `http.client` would take more of the processor than the service does."""

    def __init__(self, port: int) -> None:
        self._socket = socket.create_connection(("127.0.0.1", port))
        self._replies = self._socket.makefile("rb")

    def post(self, path: str, **body: Any) -> tuple[int, bytes]:
        content = json.dumps(body)
        head = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
        self._socket.sendall(f"{head}Content-Length: {len(content)}\r\n\r\n{content}".encode())
        lines = list(itertools.takewhile(bytes.strip, self._replies))
        lengths = [int(line[15:]) for line in lines if line.lower().startswith(b"content-length:")]
        if not lengths:
            raise ConnectionError("the service has ended")
        return int(lines[0].split()[1]), self._replies.read(lengths[0])


@contextmanager
def serving(path: Path, python: str = sys.executable) -> Iterator[tuple[psutil.Process, int]]:
    """A fresh service's process, and its port."""
    command = [python, *_SITUATED, "serve", "-n", str(path), "--port", "0", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, cwd=path.parent) as process:
        try:
            assert process.stdout is not None
            port = urlsplit(json.loads(process.stdout.readline())["url"]).port
            Client(port).post("/query", query=_SIMPLE_QUERY)
            yield psutil.Process(process.pid), port
        finally:
            process.kill()


def built(folder: str, name: str, python: str) -> Path:
    recipe, path = scenarios.read_labels("recipe"), Path(folder) / f"{name}.bln"
    command = ["build", *recipe.senses, "--environment", recipe.environment, "-o", str(path)]
    subprocess.run([python, *_SITUATED, *command], check=True, capture_output=True, cwd=folder)
    return path


def loads_for(network: bln.Network) -> dict[str, list[str]]:
    """Queries of the network's own attributes, shuffled. A backward one asks for the kind."""
    kinds = [f"IsA(x,{constant(word)})" for word in network.senses]
    attributes = network.situation.setting.structure.attributes
    facts = [f"{r}(x,{constant(concept)})" for r, concept in attributes if r != "IsA"]
    forward = [f"P({fact} | {kind})" for kind in kinds for fact in facts]
    backward = [f"P({kind} | {fact})" for kind in kinds for fact in facts]
    wild = [f"P({relation}(x,*) | {k})" for k in kinds for relation in ("UsedFor", "AtLocation")]
    shuffle = random.Random(0).sample
    forward, both = (shuffle(some, len(some)) for some in (forward, [*forward, *backward]))
    things = catalogued(Pack.open().catalogue.things)
    strangers = [f"P({facts[at % len(facts)]} | IsA(x,{name}))" for at, name in enumerate(things)]
    repeated = [*wild, *both][:_REPEATED_QUERIES]
    return {
        "no query twice, forward": forward,
        "no query twice, half of them backward": both,
        "any catalogued thing, none twice": shuffle(strangers, len(strangers)),
        f"{len(repeated)} queries over and over": shuffle(repeated, len(repeated)) * 1_000,
    }


def ask_all(port: int, queries: Iterable[str], until: float = float("inf")) -> list[Request]:
    """One client, until the queries, the time or the service ends."""
    done, client = [], Client(port)
    with suppress(OSError):
        for query in queries:
            if (start := time.perf_counter()) > until:
                break
            _, answer = client.post("/query", query=query)
            done.append((query, time.perf_counter() - start, answer))
    return done


def ask_together(port: int, queries: Sequence[str], seconds: float = float("inf")) -> list[Request]:
    until = time.perf_counter() + seconds
    with ThreadPoolExecutor(CLIENTS) as pool:
        shares = pool.map(lambda at: ask_all(port, queries[at::CLIENTS], until), range(CLIENTS))
        return [request for share in shares for request in share]


def measure(
    path: Path, python: str, queries: Sequence[str], seconds: float
) -> tuple[list[Request], float, float]:
    """The requests, how many there were a second, and the service's CPU seconds for each."""
    with serving(path, python) as (process, port):
        start, cpu_before = time.perf_counter(), sum(process.cpu_times()[:2])
        done = ask_together(port, queries, seconds)
        elapsed, cpu = time.perf_counter() - start, sum(process.cpu_times()[:2]) - cpu_before
    return done, len(done) / elapsed, cpu / len(done)


def speed_rows(path: Path, baseline: str | None, seconds: float) -> Iterator[list[str]]:
    network = bln.load(path)
    other = baseline and built(str(path.parent), "baseline", baseline)
    for name, queries in loads_for(network).items():
        done, rate, cpu = measure(path, sys.executable, queries, seconds)
        checked = random.Random(0).sample(done, min(len(done), _REPEATED_QUERIES))
        equal = sum(is_serial_answer(network, query, answer) for query, _, answer in checked)
        p99 = np.percentile([latency for _, latency, _ in done], 99)
        ratios = ["", ""]
        if baseline and other:
            _, other_rate, other_cpu = measure(other, baseline, queries, seconds)
            ratios = [f"{rate / other_rate:.1f}x", f"{other_cpu / cpu:.1f}x"]
        yield [name, f"{rate:,.0f}", *map(duration, (p99, cpu)), *ratios, f"{equal}/{len(checked)}"]


def is_serial_answer(network: bln.Network, query: str, answer: bytes) -> bool:
    served = {found["atom"]: found["probability"] for found in json.loads(answer)["answers"]}
    return all(abs(served[a.atom] - a.probability) < 1e-5 for a in network.query(query))


def catalogued(table: Iterable[str]) -> list[str]:
    return [constant(name) for name in table if name.replace(" ", "").isalpha()]


def fairness_rows(path: Path) -> Iterator[list[str]]:
    """Small queries, none of them repeated, while eight large requests of one sort are at work."""
    catalogue, sample = Pack.open().catalogue, random.Random(0).sample
    things, uses = catalogued(catalogue.things), catalogued(catalogue.uses)
    small = iter(loads_for(bln.load(path))["no query twice, forward"])
    large = {
        "/substitute": lambda: {"missing": "mug", "among": sample(things, 1000)},
        "/rank": lambda: {"relation": "UsedFor", "name": "mug", "among": sample(things, 1000)},
        "/draw": lambda: {"network": {"words": sample(things, 200)}},
        "/query": lambda: {"query": f"P(AtLocation(x,*) | UsedFor(x,{sample(uses, 1)[0]}))"},
    }
    with serving(path) as (_, port), ThreadPoolExecutor(CLIENTS) as pool:
        for endpoint, body in large.items():
            replies = [pool.submit(Client(port).post, endpoint, **body()) for _ in range(CLIENTS)]
            latencies = []
            while not all(reply.done() for reply in replies):
                latencies += [latency for _, latency, _ in ask_all(port, [next(small)])]
                time.sleep(0.05)
            answered = sum(reply.result()[0] == 200 for reply in replies)
            yield [endpoint, str(answered), *map(duration, np.percentile(latencies, [50, 99, 100]))]


def memory_row(path: Path, count: int) -> list[str]:
    """Queries about any catalogued thing and use, one in a hundred of them backward."""
    catalogue, generator = Pack.open().catalogue, random.Random(0)
    things, uses = catalogued(catalogue.things), catalogued(catalogue.uses)
    queries = []
    for at, pair in enumerate(generator.sample(range(len(things) * len(uses)), count)):
        atoms = f"UsedFor(x,{uses[pair % len(uses)]})", f"IsA(x,{things[pair // len(uses)]})"
        queries.append("P({} | {})".format(*(atoms if at % 100 else atoms[::-1])))
    sizes = []
    with serving(path) as (process, port):
        for part in (queries[:1000], queries[1000:]):
            ask_together(port, part)
            sizes.append(process.memory_info().rss)
    return [*(f"{size / 1e6:,.0f} MB" for size in sizes), f"{sizes[1] / sizes[0]:.2f}x"]


def observe_until_killed(port: int, name: str) -> list[str]:
    """The tracks of the observations that were acknowledged."""
    acknowledged, client = [], Client(port)
    with suppress(OSError):
        for track in (f"{name}-{number}" for number in itertools.count()):
            status, answer = client.post("/observe", facts=_SIGHTING, track=track)
            if status != 200:
                raise RuntimeError(answer)
            acknowledged.append(track)
    return acknowledged


def kill_row(path: Path, kills: int) -> list[object]:
    queries = loads_for(bln.load(path))["no query twice, forward"][:_REPEATED_QUERIES]
    generator = random.Random(0)
    acknowledged, latencies, elapsed = set(), [], 0.0
    for kill in range(kills):
        with ThreadPoolExecutor(CLIENTS) as pool, serving(path) as (process, port):
            observers = [pool.submit(observe_until_killed, port, f"{kill}-{n}") for n in (0, 1)]
            askers = [
                pool.submit(ask_all, port, itertools.cycle(queries))
                for _ in range(CLIENTS - len(observers))
            ]
            time.sleep(seconds := generator.uniform(2, 4))
            process.kill()
            elapsed += seconds
            acknowledged.update(track for observer in observers for track in observer.result())
            latencies += [latency for asker in askers for _, latency, _ in asker.result()]
    archive = bln.load(path).situation.experience.history.archive
    on_disk = {record.track for record in archive.records("1")}
    rates = (f"{len(done) / elapsed:,.0f}" for done in (acknowledged, latencies))
    p99 = duration(float(np.percentile(latencies, 99)))
    return [kills, len(acknowledged), len(acknowledged - on_disk), *rates, p99]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--baseline", metavar="PYTHON")
    parser.add_argument("--seconds", type=float, default=10, help="for each row of speeds")
    parser.add_argument("--kills", type=int, default=5)
    parser.add_argument("--queries", type=int, default=100_000, help="for the row of memory")
    arguments = parser.parse_args()
    print(f"{hardware()}. The recipe scenario's network.")
    with tempfile.TemporaryDirectory() as folder:
        path = built(folder, "recipe", sys.executable)
        print_table(
            f"Queries from {CLIENTS} clients, and how many times better than the baseline",
            ["Load", "A second", "p99", "Service CPU", "In rate", "In CPU", "Equal to serial"],
            speed_rows(path, arguments.baseline, arguments.seconds),
        )
        print_table(
            f"A small query beside {CLIENTS} large requests",
            ["Large requests", "Of them answered", "Median", "p99", "Slowest"],
            fairness_rows(path),
        )
        print_table(
            "Resident memory under queries that never repeat",
            ["After 1,000", f"After {arguments.queries:,}", "Growth"],
            [memory_row(path, arguments.queries)],
        )
        print_table(
            "kill -9 while two clients observe and six ask",
            ["Kills", "Acknowledged", "Lost", "Observations a second", "Queries a second", "p99"],
            [kill_row(path, arguments.kills)],
        )


if __name__ == "__main__":
    main()
