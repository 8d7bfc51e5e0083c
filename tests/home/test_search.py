"""Which places a search visits, and in what order."""

import itertools
import math
import random

import numpy as np
import pytest

from situated.bln import SituatedError, build
from situated.bln.tasks.routes import search_order
from situated.bln.tasks.search import likeliest_places
from situated.knowledge import Pack, places_implied

CATALOGUE = Pack.open().catalogue
THINGS = ["keys", "egg", "ice cream", "sock", "towel", "bicycle", "tool", "dirty plate"]


def chances(network, *arguments, **options):
    found = network.locate(*arguments, **options)
    assert found[-1].name == "elsewhere"
    assert sum(place.probability for place in found) == pytest.approx(1)
    return {place.name: place.probability for place in found}


def first(network, *arguments, **options):
    return next(iter(chances(network, *arguments, **options)))


@pytest.mark.parametrize("thing", THINGS)
def test_a_home_is_searched_and_no_place_is_counted_twice(thing):
    places = build([thing]).locate(thing)[:-1]
    names = {place.name for place in places}
    for place in places:
        assert "house" in places_implied(place.name, CATALOGUE)
        assert names.isdisjoint([*CATALOGUE.places_above(place.name)[1:], place.room])


def test_furniture_comes_with_its_room(network, flat):
    assert network.locate("milk")[0][::3] == ("fridge", "kitchen")
    assert flat.locate("milk")[0][::3] == ("fridge_1", "kitchen_1")


def test_another_environment_has_its_own_places():
    found = build(["bandage"], "hospital").locate("bandage")[:-1]
    assert found
    assert all("hospital" in places_implied(place.name, CATALOGUE) for place in found)


@pytest.mark.parametrize("room", [None, "kitchen", "garage"])
def test_naming_a_place_keeps_its_chance(network, room):
    named = network.with_place("freezer_1", "freezer", room)
    after = chances(named, "ice cream")
    assert after["freezer_1"] == pytest.approx(chances(network, "ice cream")["freezer"], abs=0.02)
    assert "freezer" not in after
    assert first(named, "sock") == first(network, "sock")


@pytest.mark.parametrize("thing", THINGS)
def test_with_a_map_only_its_places_are_searched(flat, thing):
    assert chances(flat, thing).keys() <= {*flat.places, "elsewhere"}


def test_a_cabinet_holds_what_its_room_does(flat):
    assert first(flat, "plate") == "cabinet_1"
    assert first(flat, "aspirin") == "cabinet_2"


def test_a_room_has_the_chance_of_what_it_holds(flat):
    places = flat.locate("mug")
    rooms = chances(flat, "mug", among=["kitchen_1", "lounge_1"])
    for room in ("kitchen_1", "lounge_1"):
        assert rooms[room] == pytest.approx(sum(p.probability for p in places if p.room == room))
    apart = chances(flat, "mug", among=["kitchen", "cabinet_1"])
    assert apart["kitchen"] + apart["cabinet_1"] == pytest.approx(rooms["kitchen_1"])


@pytest.mark.parametrize("room", ["kitchen_1", "Kitchen"])
def test_searching_a_room_rules_out_what_is_in_it(flat, room):
    before, after = flat.locate("mug"), chances(flat, "mug", [room])
    others = [place for place in before if place.room != "kitchen_1"]
    total = sum(place.probability for place in others)
    assert after == pytest.approx({place.name: place.probability / total for place in others})


def test_searching_a_room_needs_no_map(network):
    assert "kitchen" not in [place.room for place in network.locate("mug", ["kitchen"])]


def test_nothing_is_sought_where_it_cannot_fit(network, flat):
    assert chances(network, "broom", among=["drawer", "closet"])["drawer"] == 0
    assert chances(flat, "bicycle").keys().isdisjoint(["drawer_1", "fridge_1", "cabinet_1"])
    assert chances(network, "bath towel", among=["cabinet"])["cabinet"] > 0.2  # It folds.


def test_every_name_in_among_comes_back_as_spelt(network):
    among = ["Sofa", "fridge_1", "fridge_2", "CounterTop|+1.5|-0.2", "TVStand", "qzxv", "17"]
    found = chances(network, "milk", among=among)
    assert sorted(found) == sorted([*among, "elsewhere"])
    assert found["fridge_1"] == found["fridge_2"] > 10 * found["Sofa"]
    alone = chances(network, "milk", among=["sofa", "fridge", "counter", "tv stand"])
    assert 2 * found["fridge_1"] == pytest.approx(alone["fridge"], abs=0.01)
    assert first(network, "milk", ["FRIDGE_1"], among) == "fridge_2"


def test_a_room_in_a_name_counts(network):
    assert first(network, "plate", among=["garage cabinet 1", "kitchen_cabinet_2"]).startswith("k")


def test_sightings_of_a_kind_of_place_reach_the_places_of_that_kind(network, flat):
    for home, among, sofa in ((network, ["sofa_9", "fridge"], "sofa_9"), (flat, None, "sofa_1")):
        for _ in range(10):
            home = home.observe("IsA(x,Milk), AtLocation(x,Sofa)")
        assert home.locate("milk", among=among)[0][::2] == (sofa, "observed")


def test_rules_come_before_sightings_on_a_map(flat):
    seen = flat.with_object("mug_3", "mug").observe("AtLocation(mug_3,desk_1)")
    assert "desk_1" not in chances(seen.with_rules("!AtLocation(mug_3,lounge_1)"), "mug_3")
    certain = seen.with_rules("AtLocation(mug_3,kitchen_1)")
    found = [place for place in certain.locate("mug_3") if place.probability > 1e-9]
    assert {place.room for place in found} == {"kitchen_1"}
    assert first(certain, "mug_3", ["kitchen_1"]) == "desk_1"


def test_a_substitutes_place_is_the_first_of_its_search(network, flat):
    things = random.Random(0).sample(list(CATALOGUE.things), 100)
    for home, names in ((network, things), (flat, things[:10])):
        expected = [next((p.name for p in home.locate(name)[:-1]), None) for name in names]
        assert likeliest_places(home.situation, names) == expected


def test_the_papers_profile_searches_its_own_places():
    network = build(["sock", "mug"], "house", profile="paper")
    ranked = [
        answer.name for answer in network.rank("AtLocation", "sock") if answer.name != "house"
    ]
    assert list(chances(network, "sock"))[:3] == ranked[:3]
    assert first(network, "sock", among=["Oven", "dresser_1"]) == "dresser_1"


def cost(order, start, positions, shares):
    stops = [start, *positions[list(order)]]
    legs = [math.dist(*pair) + 0.5 for pair in itertools.pairwise(stops)]
    return float(np.cumsum(legs) @ shares[list(order)])


@pytest.mark.parametrize("seed", range(5))
def test_no_order_has_a_shorter_expected_way(seed):
    chance = np.random.default_rng(seed)
    problem = chance.random(2) * 10, chance.random((6, 2)) * 10, chance.dirichlet(np.ones(6) / 2)
    best = min(cost(order, *problem) for order in itertools.permutations(range(6)))
    assert cost(search_order(*problem), *problem) == pytest.approx(best)


def test_a_long_route_visits_every_place_and_beats_the_likeliest_first():
    chance = np.random.default_rng(0)
    problem = np.zeros(2), chance.random((80, 2)) * 20, chance.dirichlet(np.ones(80) / 4)
    order = search_order(*problem)
    assert sorted(order) == list(range(80))
    assert cost(order, *problem) < 0.7 * cost(np.argsort(-problem[2]), *problem)


def test_start_changes_the_order_and_not_the_chances(network):
    places = [{"id": f"fridge_{x}", "position": [x, 0]} for x in (0, 20)]
    home = network.with_map([*places, {"id": "sofa_1"}])
    assert first(home, "milk", start="fridge_20") == "fridge_20"
    assert first(home, "milk", start=(2, 1)) == "fridge_0"
    assert chances(home, "milk", start="fridge_20") == pytest.approx(chances(home, "milk"))
    for start, cause in (("attic", "no place"), ("sofa_1", "no position"), ([1], "numbers")):
        with pytest.raises(SituatedError, match=cause):
            home.locate("milk", start=start)
