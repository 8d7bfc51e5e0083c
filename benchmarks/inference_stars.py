"""Latency and memory on networks shaped like situated ones: a kind, and atoms that depend on it."""

import itertools
import multiprocessing
import os
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor

import numpy as np
from timing import duration, peak_megabytes, print_table, seconds_per_call

from situated.inference import (
    BOOLEAN,
    Deterministic,
    GroundNetwork,
    Node,
    NoisyOr,
    SparseTable,
    Table,
    infer,
)

# Kinds, atoms, and how many of those are places in a room with a sparse table.
SHAPES = [(20, 1, 0), (20, 298, 0), (20, 20, 20), (5000, 1, 0), (5000, 298, 0), (5000, 20, 20)]


def in_fresh_process(work, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def star_maker(kinds, atoms, places):
    """A function that makes the nodes from plain arrays, as a grounder would."""
    true = np.random.default_rng(0).beta(0.3, 1.0, (atoms, kinds))
    rows = np.stack([1 - true, true], axis=-1)
    states, prior = tuple(f"kind{at}" for at in range(kinds)), np.full(kinds, 1 / kinds)
    is_tool = np.arange(kinds) < 3
    names = [f"atom{at}" for at in range(atoms)]

    def make_nodes():
        nodes = [
            Node("Kind", states, (), Table(prior)),
            Node("IsA", BOOLEAN, ("Kind",), Deterministic(is_tool)),
        ]
        nodes += [Node(name, BOOLEAN, ("Kind",), Table(rows[at])) for at, name in enumerate(names)]
        if places:
            room = SparseTable(np.arange(kinds - 1), rows[0, :-1], NoisyOr([0.5] * places))
            nodes.append(Node("Room", BOOLEAN, ("Kind", *names[:places]), room))
        return nodes

    return make_nodes, ["Room"] if places else names


def latency_row(kinds, atoms, places):
    make_nodes, wanted = star_maker(kinds, atoms, places)
    nodes, states = make_nodes(), itertools.cycle(BOOLEAN)
    network = GroundNetwork(nodes)

    def ask(network):
        posterior = infer(network, {"IsA": next(states)}, query=wanted)
        return [posterior.probabilities(name) for name in wanted]

    works = (make_nodes, lambda: ask(GroundNetwork(nodes)), lambda: ask(network))
    shape = f"{len(nodes)} nodes" + f", a room of {places} places" * bool(places)
    return [f"{kinds:,}", shape, len(wanted), *(duration(seconds_per_call(w)) for w in works)]


def latency_rows():
    return [latency_row(*shape) for shape in SHAPES]


def first_sampled_queries(cache_folder):
    os.environ["NUMBA_CACHE_DIR"] = cache_folder
    network = GroundNetwork(star_maker(5000, 298, 20)[0]())
    start = time.process_time()
    for method in ("lw", "gibbs"):
        infer(network, {"Room": "True", "atom30": "True"}, method=method)
    return [duration(time.process_time() - start), f"{peak_megabytes():.0f} MB"]


def report_stars():
    print_table(
        "Situated networks, exact, without numba",
        ["Kinds", "Network", "Marginals", "Making the nodes", "Network and first answer", "Later"],
        in_fresh_process(latency_rows),
    )
    with tempfile.TemporaryDirectory() as cache_folder:
        print_table(
            "A process that runs lw and gibbs on 5,000 kinds and 301 nodes",
            ["Kernels", "Both queries", "Peak memory"],
            (
                [state, *in_fresh_process(first_sampled_queries, cache_folder)]
                for state in ("compiled first", "cached")
            ),
        )


def exact_peak_megabytes(network, evidence):
    infer(network, evidence, method="exact", threads=1)
    return peak_megabytes()
