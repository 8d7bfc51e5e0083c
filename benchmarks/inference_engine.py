"""The inference engine beside pgmpy and pyAgrum. It prints the tables of docs/inference.md.

    python benchmarks/inference_engine.py [--data FOLDER] [--part PART...] [--network NAME...]

FOLDER/networks holds NAME.bif.gz, and an evidence.json with the observations for each network.
"""

import os

# Before numpy loads, so that no library uses a second thread unasked.
os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

import argparse
import gzip
import itertools
import json
import math
import statistics
import time
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from inference_stars import exact_peak_megabytes, in_fresh_process, report_stars
from timing import duration, hardware, mean_ratio, print_table, ratio, seconds_per_call

from situated.inference import ConvergenceError, GroundNetwork, infer, warm_up

QUERIES = 200
SAMPLERS = ("lw", "gibbs")
PARTS = ("exact", "weighting", "threads", "samplers", "leaves", "stars")
# With this many leaves observed, the ancestors of the evidence are wide in these networks.
WIDE_NETWORKS, OBSERVED_LEAVES = ("munin1", "link"), 20


class Case(NamedTuple):
    name: str
    model: Any
    network: GroundNetwork
    evidence: dict[str, str]


def load_case(folder, name, evidence):
    from pgmpy.readwrite import BIFReader

    text = gzip.decompress((folder / f"{name}.bif.gz").read_bytes()).decode()
    model = BIFReader(string=text).get_model()
    return Case(name, model, GroundNetwork.from_pgmpy(model), evidence)


def draw_worlds(network, count, chance):
    """Joint samples, as state indices by name, from which any evidence is possible."""
    worlds = {}
    for name in sorted(network, key=network.variable):
        node = network[name]
        rows = node.cpf.probabilities[tuple(worlds[parent] for parent in node.parents)]
        worlds[name] = (rows.cumsum(axis=-1)[..., :-1] <= chance.random((count, 1))).sum(axis=-1)
    return worlds


def workloads(case):
    """Evidence with new values on the same variables, and evidence on new variables each time."""
    network, chance = case.network, np.random.default_rng(0)
    worlds = draw_worlds(network, QUERIES, chance)

    def observe(names, at):
        return {str(name): network[name].states[worlds[name][at]] for name in names}

    others = [chance.choice(list(network), len(case.evidence), False) for _ in range(QUERIES)]
    return [
        [case.evidence, *(observe(case.evidence, at) for at in range(QUERIES))],
        [case.evidence, *(observe(names, at) for at, names in enumerate(others))],
    ]


def exact_seconds(network, workload):
    """The time of a query that reads every marginal, once a few others have been answered."""

    def ask(evidence):
        posterior = infer(network, evidence, method="exact", threads=1)
        return [posterior.probabilities(name) for name in network]

    for evidence in workload[-3:]:
        ask(evidence)
    cases = itertools.cycle(workload[1:])
    return seconds_per_call(lambda: ask(next(cases)), 0.5)


def exact_rows(cases, peers):
    ratios = []
    for case in cases:
        loads = workloads(case)
        theirs, marginals = peers.best_exact_engine(case.network, loads)
        network = GroundNetwork(case.network.nodes)
        start = time.process_time()
        posterior = infer(network, case.evidence, method="exact", threads=1)
        first = time.process_time() - start
        for name, row in zip(network, marginals, strict=True) if marginals else ():
            np.testing.assert_allclose(posterior.probabilities(name), row, atol=1e-9)
        ours = [exact_seconds(network, workload) for workload in loads]
        unwarmed = in_fresh_process(exact_seconds, network, loads[0])
        # An engine that was stopped counts as if it had finished at that moment.
        capped = [min(seconds, peers.MOST_SECONDS) for seconds in theirs]
        ratios.append([capped[0] / ours[0], capped[0] / unwarmed, capped[1] / ours[1]])
        shown = [
            ("over " if math.isinf(a) else "") + duration(b)
            for a, b in zip(theirs, capped, strict=True)
        ]
        peak = in_fresh_process(exact_peak_megabytes, network, case.evidence)
        yield [
            *(case.name, duration(first), f"{peak:.0f} MB"),
            *(duration(ours[0]), shown[0], ratio(ratios[-1][0]), ratio(ratios[-1][1])),
            *(duration(ours[1]), shown[1], ratio(ratios[-1][2])),
        ]
    same, unwarmed, new = map(mean_ratio, zip(*ratios, strict=True))
    yield ["geometric mean", "", "", "", "", same, unwarmed, "", "", new]


def weighting_run(case, threads):
    """A number of samples that takes about half a second, and a function that draws them."""
    samples = 1_200_000_000 // len(case.network)
    settings = {"method": "lw", "samples": samples, "threads": threads}
    return samples, lambda: infer(case.network, case.evidence, **settings)


def weighting_rows(cases, peers):
    ratios = []
    for case in cases:
        samples, run = weighting_run(case, threads=1)
        ours = samples / seconds_per_call(run)
        theirs = peers.pgmpy_samples_per_second(case.model, case.evidence)
        ratios.append(ours / theirs)
        rates = f"{ours / 1e6:.3g}M", f"{theirs / 1e3:.3g}k"
        yield [case.name, len(case.network), *rates, ratio(ours / theirs)]
    yield ["geometric mean", "", "", "", mean_ratio(ratios)]


def thread_rows(cases):
    """By the wall clock, so the machine must be idle. Each time is the least of three."""
    ratios = []
    for case in cases:
        runs = [weighting_run(case, threads)[1] for threads in (1, 2)]
        rounds = [[seconds_per_call(run, 0, time.perf_counter) for run in runs] for _ in range(3)]
        one, two = np.min(rounds, axis=0)
        ratios.append(one / two)
        yield [case.name, duration(one), duration(two), f"{one / two:.2f}x"]
    yield ["geometric mean", "", "", f"{statistics.geometric_mean(ratios):.2f}x"]


def default_run(case, truth, method):
    """The time and the largest error of a sampler at its default settings."""
    start = time.process_time()
    try:
        found = infer(case.network, case.evidence, method=method, threads=1)
    except ConvergenceError:
        return [duration(time.process_time() - start), "refused"]
    seconds = time.process_time() - start
    errors = (np.abs(found.probabilities(name) - truth.probabilities(name)) for name in truth)
    return [duration(seconds), f"{max(error.max() for error in errors):.3f}"]


def accuracy_rows(cases, peers):
    for case in cases:
        truth = infer(case.network, case.evidence, method="exact")
        seconds, error = peers.pyagrum_gibbs(case.network, case.evidence, truth)
        ours = [cell for method in SAMPLERS for cell in default_run(case, truth, method)]
        yield [case.name, *ours, duration(seconds), f"{error:.3f}"]


def leaf_rows(cases):
    for case in cases:
        if case.name not in WIDE_NETWORKS:
            continue
        network, chance = case.network, np.random.default_rng(1)
        world = draw_worlds(network, 1, chance)
        leaves = sorted(set(network).difference(*(node.parents for node in network.nodes)))
        observed = map(str, chance.choice(leaves, OBSERVED_LEAVES, False))
        evidence = {name: network[name].states[world[name][0]] for name in observed}
        truth = infer(network, evidence, method="exact")
        runs = (default_run(case._replace(evidence=evidence), truth, way) for way in SAMPLERS)
        yield [case.name, *itertools.chain(*runs)]


def report(part, cases):
    # Not at the top, since the fresh processes that measure memory import this file.
    import inference_peers as peers

    if part == "exact":
        header = [
            *("Network", "First query", "Peak memory"),
            *("New values", "pyAgrum", "Ratio", "Ratio without `warm_up`"),
            *("New variables", "pyAgrum", "Ratio"),
        ]
        print_table("Exact inference, all marginals", header, exact_rows(cases, peers))
    elif part == "weighting":
        header = ["Network", "Nodes", "Situated", "pgmpy", "Ratio"]
        print_table("Likelihood weighting, samples a second", header, weighting_rows(cases, peers))
    elif part == "threads":
        header = ["Network", "One thread", "Two threads", "Ratio"]
        print_table("Likelihood weighting on two threads", header, thread_rows(cases))
    elif part == "samplers":
        header = ["Network", "lw", "Error", "gibbs", "Error", "pyAgrum's Gibbs", "Error"]
        title = "Samplers at default settings: time, and largest error in any marginal"
        print_table(title, header, accuracy_rows(cases, peers))
    elif part == "leaves":
        title = f"Samplers at default settings, with {OBSERVED_LEAVES} leaves observed"
        print_table(title, ["Network", "lw", "Error", "gibbs", "Error"], leaf_rows(cases))
    else:
        report_stars()


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--part", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--network", nargs="+", metavar="NAME", help="default: all of them")
    arguments = parser.parse_args()
    libraries = (f"{name} {version(name)}" for name in ("numpy", "numba", "pgmpy", "pyAgrum"))
    print(f"{hardware()}, {', '.join(libraries)}")
    cases = []
    if set(arguments.part) != {"stars"}:
        folder = arguments.data / "networks"
        evidence = json.loads((folder / "evidence.json").read_text())
        cases = [load_case(folder, name, evidence[name]) for name in arguments.network or evidence]
    warm_up()
    for part in arguments.part:
        report(part, cases)


if __name__ == "__main__":
    main()
