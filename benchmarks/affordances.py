"""Object-action association: counting walks, the pattern features' cost, and accuracy.

    python benchmarks/affordances.py [--data ../shared/data] [--pack DIR] [speed|accuracy]

With --pack, that pack is measured after the starter pack.
"""

import argparse
import multiprocessing
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import networkx as nx
import numpy as np
from timing import duration, hardware, peak_megabytes, print_table, ratio, seconds_per_call

from situated.knowledge import USED_FOR, Pack
from situated.knowledge.actions.combined import Combination
from situated.knowledge.actions.graph import Graph
from situated.knowledge.actions.methods import METHODS
from situated.knowledge.actions.model import AffordanceModel
from situated.knowledge.actions.pairs import Resolved, read_pairs, resolve
from situated.knowledge.actions.patterns import LONGEST, STEPS, all_patterns, count_walks
from situated.knowledge.scoring.patterns import pattern_features
from situated.knowledge.scoring.phrases import phrase_of
from situated.knowledge.weights.scorer import family_of
from situated.scenarios.affordances import (
    Answers,
    cross_validate,
    figures,
    folds_of,
    held_out,
    only,
)

OWN_LABELS = Path(__file__).parents[1] / "tools" / "labels" / "affordances.tsv"
GOLD = ("zhu", "text2afford")
OBJECTS, ACTIONS = 148, 25
ENUMERATED_OBJECTS = 20
NEAR_SYNONYM = 0.5


def grid(pack: Pack) -> tuple[list[int], list[int]]:
    """The nodes of the first objects and actions among our own labels."""
    graph, pairs = Graph.of(pack), resolve(read_pairs(OWN_LABELS), pack)
    objects = dict.fromkeys(map(graph.object_node, dict.fromkeys(pairs.things)))
    actions = dict.fromkeys(map(graph.action_node, dict.fromkeys(pairs.actions)))
    return [n for n in objects if n is not None][:OBJECTS], [n for n in actions if n][:ACTIONS]


def cold_grid(folder: str | None) -> tuple[float, float, float, int]:
    """In a new process: everything from opening the pack, then the products alone."""
    start = time.process_time()
    pack = Pack.open(folder)
    nodes = grid(pack)
    counts = count_walks(Graph.of(pack), *nodes)
    cold, memory = time.process_time() - start, peak_megabytes()
    assert counts.shape == (OBJECTS, ACTIONS, len(all_patterns()))
    return cold, seconds_per_call(lambda: count_walks(Graph.of(pack), *nodes)), memory, counts.sum()


def cold_features(folder: str | None) -> tuple[float, float]:
    """In a new process that has read the tables which any query reads."""
    pack = Pack.open(folder)
    things = list(dict.fromkeys(resolve(read_pairs(OWN_LABELS), pack).things))[:60]
    uses = [phrase_of(USED_FOR, use, pack) for use in list(pack.catalogue.uses)[:150]]
    pack.facts.about("knife")
    start = time.process_time()
    pattern_features(things[:1], uses[:1], pack)
    cold = time.process_time() - start
    return cold, seconds_per_call(lambda: pattern_features(things, uses, pack))


def in_new_process(work, folder):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(work, folder).result()


def enumerate_walks(network: nx.DiGraph, kept: set[int], start: int, actions: list[int]) -> Counter:
    """Follow every walk. Its last edge is looked up, which spares enumeration its widest step."""
    arriving: dict[int, list[tuple[int, str]]] = {}
    for action in actions:
        for node, _, relation in network.in_edges(action, keys=True):
            arriving.setdefault(node, []).append((action, relation))
    counts: Counter = Counter()

    def follow(node: int, relations: tuple[str, ...]) -> None:
        for action, relation in arriving.get(node, ()):
            counts[action, (*relations, relation)] += 1
        if len(relations) < LONGEST - 1:
            for following, keys in network.adj[node].items():
                if following in kept:
                    for relation in keys:
                        follow(following, (*relations, relation))

    follow(start, ())
    return counts


def beside_enumeration(pack: Pack) -> tuple[float, float]:
    """The sample's time by enumeration and by products. It stops if their counts differ."""
    graph, (objects, actions) = Graph.of(pack), grid(pack)
    sample = np.random.default_rng(0).choice(objects, ENUMERATED_OBJECTS, replace=False).tolist()
    network = nx.MultiDiGraph()
    network.add_nodes_from([*sample, *actions])
    for step in STEPS:
        edges = graph.edges(step)
        cells = zip(edges.starts.tolist(), edges.ends.tolist(), strict=True)
        network.add_edges_from((start, end, step.relations[0], {}) for start, end in cells)
    kept = set(np.flatnonzero(graph.kept).tolist())
    start = time.process_time()
    found = [enumerate_walks(network, kept, node, actions) for node in sample]
    seconds = time.process_time() - start
    patterns = [tuple(name.split()) for name in all_patterns()]
    listed = [[[own[a, pattern] for pattern in patterns] for a in actions] for own in found]
    np.testing.assert_array_equal(count_walks(graph, sample, actions), listed)
    assert np.any(listed)
    return seconds, seconds_per_call(lambda: count_walks(graph, sample, actions))


def speed(folders: list[str | None]) -> None:
    def grid_row(folder: str | None) -> list[str]:
        cold, warm, memory, walks = in_new_process(cold_grid, folder)
        edges = f"{len(Pack.open(folder).facts):,}"
        return [edges, f"{walks:,}", duration(cold), duration(warm), f"{memory:.0f} MB"]

    def enumeration_row(folder: str | None) -> list[str]:
        listing, products = beside_enumeration(Pack.open(folder))
        return [duration(listing), duration(products), ratio(listing / products), "identical"]

    for title, header, row in (
        (
            f"{OBJECTS} objects by {ACTIONS} actions by {len(all_patterns())} patterns",
            ["Edges", "Walks", "From a cold start", "Products alone", "Peak memory"],
            grid_row,
        ),
        (
            f"A sample of {ENUMERATED_OBJECTS} objects by {ACTIONS} actions",
            ["Enumeration over networkx", "Products", "Ratio", "Counts"],
            enumeration_row,
        ),
        (
            "Pattern features for UsedFor",
            ["First call, with set-up", "60 things by 150 uses"],
            lambda folder: map(duration, in_new_process(cold_features, folder)),
        ),
    ):
        print_table(title, ["Pack", *header], ([Pack.open(f).name, *row(f)] for f in folders))


def accuracy(gold: Path, pack: Pack) -> None:
    sets = {name: resolve(read_pairs(gold / f"{name}.tsv"), pack) for name in GOLD}
    header = [f"{name} {figure}" for name in sets for figure in ("AUC", "F1")]
    models = [AffordanceModel.open(method=name) for name in METHODS]
    tables = [cross_validate(pairs, models, pack, "object")[0] for pairs in sets.values()]
    rows = zip(*(table.rows for table in tables), strict=True)
    print_table(
        f"Methods, ten folds by object, on the pack {pack.name}",
        ["Method", *header],
        ([own[0]["method"], *cells(own)] for own in rows),
    )
    print(f"\nPairs with unknown words: {sum(len(pairs.refused) for pairs in sets.values())}")
    print_table(f"The combined method on the pack {pack.name}", ["Fit", *header], fits(sets, pack))


def fits(sets: dict[str, Resolved], pack: Pack):
    model, own = AffordanceModel.open(), resolve(read_pairs(OWN_LABELS), pack)
    tested = [(model.measure(pairs, pack), pairs) for pairs in sets.values()]
    for by in ("object", "action"):
        scored = [
            figures(held_out(model.judge, measures, pairs.labels(), folds_of(pairs, by)), pairs)
            for measures, pairs in tested
        ]
        yield [f"refitted to the set, ten folds by {by}", *cells(scored)]

    def fitted_to(measures, labels) -> list[str]:
        judge = Combination.blank(measures).refitted(measures, labels)
        return cells([figures(Answers.of(judge, m), pairs) for m, pairs in tested])

    measures, labels = model.measure(own, pack), own.labels()
    asked = pack.vectors.of(sorted({a for pairs in sets.values() for a in pairs.actions}))
    far = (pack.vectors.of(own.actions) @ asked.T).max(axis=1) < NEAR_SYNONYM
    left = len(set(np.array(own.actions)[far]))
    yield [
        f"our labels, only the {left} actions unlike any of the sets'",
        *fitted_to(only(measures, far), labels[far]),
    ]
    for family in ("patterns", "uses", "traits"):
        rest = {name: values for name, values in measures.items() if family_of(name) != family}
        yield [f"our labels, without {family}", *fitted_to(rest, labels)]


def cells(rows) -> list[str]:
    return [f"{row[figure]:.3f}" for row in rows for figure in ("AUC", "F1")]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("part", nargs="?", choices=["speed", "accuracy"])
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--pack", metavar="DIR")
    arguments = parser.parse_args()
    folders = [None, arguments.pack] if arguments.pack else [None]
    print(hardware())
    if arguments.part != "accuracy":
        speed(folders)
    if arguments.part != "speed":
        for folder in folders:
            accuracy(arguments.data / "gold", Pack.open(folder))


if __name__ == "__main__":
    main()
