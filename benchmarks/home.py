"""The speed of `locate` and `put_away`, the way that `start` saves, and both tasks' accuracy.

python benchmarks/home.py [FOLDER with search.tsv and tidybot.jsonl]
"""

import itertools
import json
import math
import random
import statistics
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from timing import duration, hardware, print_table, ratio

from situated.bln import Network, build
from situated.common.tables import read_table
from situated.knowledge import Pack

FURNITURE = {
    "kitchen": "fridge, freezer, sink, stove, counter, cabinet, cabinet, drawer, trash can",
    "living room": "sofa, armchair, coffee table, side table, tv stand, shelf, cabinet, box, rug",
    "bedroom": "bed, nightstand, dresser, wardrobe, drawer, shelf, chair, hamper, toy box",
    "bathroom": "sink, toilet, bathtub, cabinet, drawer, shelf, towel rail, counter, bin",
    "office": "desk, chair, drawer, drawer, bookshelf, filing cabinet, cabinet, table, bin",
}
ROOM_METRES = 5
THINGS = 200


def house(rooms: int, seed: int) -> list[dict[str, object]]:
    """Square rooms on a grid, each with nine pieces of furniture at random positions."""
    chance, places = random.Random(seed), []
    kinds, side = list(FURNITURE) * rooms, math.ceil(math.sqrt(rooms))
    for number, kind in enumerate(chance.sample(kinds[:rooms], rooms)):
        room = f"room_{number}"
        places.append({"id": room, "kind": kind})
        for piece in FURNITURE[kind].split(", "):
            position = [ROOM_METRES * (cell + chance.random()) for cell in divmod(number, side)]
            name = f"place_{len(places)}"
            places.append({"id": name, "kind": piece, "within": room, "position": position})
    return places


def household_things() -> list[str]:
    things = Pack.open().catalogue.things
    at_home = [name for name, line in things.lines.items() if line.path.stem == "common"]
    return random.Random(0).sample(at_home, THINGS)


def median_time(work: Callable[[str], object], things: Sequence[str]) -> str:
    seconds = []
    for thing in things:
        start = time.process_time()
        work(thing)
        seconds.append(time.process_time() - start)
    return duration(statistics.median(seconds))


def speeds(things: Sequence[str]) -> Iterator[list[str]]:
    network, places = build(["mug"], "house"), house(20, seed=0)
    home, tidy = network.with_map(places), network
    names = [f"{place['kind']} {at}" for at, place in enumerate(places)]
    shelves = [f"shelf {letter}" for letter in "abcdefghij"]
    for at, thing in enumerate(things[:100]):
        tidy = tidy.with_preference(thing, shelves[at % len(shelves)])
    for task, work, asked in (
        ("`locate`, a map of 200 places", home.locate, things[:50]),
        (
            "`locate`, 200 names in `among`",
            lambda t: network.locate(t, among=names),
            things[50:100],
        ),
        ("`locate`, that map, with `start`", lambda t: home.locate(t, start="room_0"), things[:50]),
        ("`put_away`, 100 preferences", lambda t: tidy.put_away(t, shelves), things[100:]),
    ):
        yield [task, median_time(work, asked), median_time(work, asked)]


def expected_way(home: Network, thing: str, order: list[str], at: dict[str, list[float]]) -> float:
    """From the first place in `order`, until the thing is found, given that it is on the map."""
    chances = {place.name: place.probability for place in home.locate(thing) if place.name in at}
    way = total = 0.0
    for before, name in itertools.pairwise(order):
        way += math.dist(at[before], at[name])
        total += chances[name] * way
    return total / sum(chances.values())


def ways(things: Sequence[str]) -> Iterator[list[str]]:
    for rooms in (5, 20):
        found: dict[str, list[float]] = defaultdict(list)
        for seed, thing in enumerate(things[:50]):
            places = house(rooms, seed)
            home = build(["mug"], "house").with_map(places)
            at = {str(p["id"]): p["position"] for p in places if "position" in p}
            start = random.Random(seed).choice(list(at))
            likeliest, routed = (
                [place.name for place in home.locate(thing, start=origin) if place.name in at]
                for origin in (None, start)
            )
            nearest, waiting = [start], set(likeliest)
            while waiting:
                nearest.append(min(waiting, key=lambda p: (math.dist(at[nearest[-1]], at[p]), p)))
                waiting.remove(nearest[-1])
            orders = {"likeliest": [start, *likeliest], "nearest": nearest, "": [start, *routed]}
            for name, order in orders.items():
                found[name].append(expected_way(home, thing, order, at))
        means = [statistics.mean(own) for own in found.values()]
        yield [str(10 * rooms), *(f"{mean:.1f} m" for mean in means), ratio(means[0] / means[2])]


def places_opened(path: Path) -> list[str]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for _, cells in read_table(path, ["object", "place", "count"]):
        counts[cells["object"]][cells["place"]] = int(cells["count"])
    places, network = sorted(set().union(*counts.values())), build(["mug"], "house")
    ours, fixed = [], []
    for thing, own in counts.items():
        others = [other for other in counts.values() if other is not own]
        usual = sorted(places, key=lambda p: -sum(other[p] / other.total() for other in others))
        order = [place.name for place in network.locate(thing, among=places)]
        for opened, ranked in ((ours, order), (fixed, usual)):
            opened.append(sum((ranked.index(p) + 1) * n for p, n in own.items()) / own.total())
    figures = (f"{statistics.mean(opened):.2f}" for opened in (ours, fixed))
    return ["ProcTHOR: places opened", *figures, "one order, learnt from the other objects"]


def things_put_away(path: Path) -> list[str]:
    ours, nearest, pack = [], [], Pack.open()
    for household in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
        network, seen = build(["mug"], "house"), dict(household["seen"])
        for thing, place in seen.items():
            network = network.with_preference(thing, place)
        for thing, place in household["unseen"]:
            ours.append(network.put_away(thing, household["receptacles"])[0].name == place)
            alike = max(
                seen, key=lambda other: pack.vectors.closeness(thing.lower(), [other.lower()])
            )
            nearest.append(seen[alike] == place)
    figures = (f"{statistics.mean(is_right):.3f}" for is_right in (ours, nearest))
    return ["TidyBot: unseen objects right", *figures, "the nearest example by term vectors"]


def main() -> None:
    print(hardware())
    things = household_things()
    print_table("Median CPU time", ["Call", "A new thing", "Asked again"], speeds(things))
    header = ["Places", "Likeliest first", "Nearest first", "With `start`", "Saving"]
    print_table("Expected way", header, ways(things))
    for folder in map(Path, sys.argv[1:]):
        rows = [places_opened(folder / "search.tsv"), things_put_away(folder / "tidybot.jsonl")]
        print_table("Accuracy", ["Benchmark", "Situated", "Baseline", "Which is"], rows)


if __name__ == "__main__":
    main()
