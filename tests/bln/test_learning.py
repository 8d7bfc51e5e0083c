"""Observations, changes of seeds, and keeping both in a file."""

import subprocess
import sys

import pytest

from situated.bln import Observation, SituatedError, build, load, update

IN_GARAGE = "IsA(x,Mug), AtLocation(x,Garage)"


@pytest.fixture(scope="module")
def network():
    return build(["mug", "kettle", "sock", "saucepan"], environment="house")


def p(network, fact, kind):
    return network.query(f"P({fact} | IsA(x,{kind}))").probability


def times(network, count, facts, track=None):
    return network.observe_all([Observation(facts, track)] * count)


def test_sightings_teach_their_own_kind_only(network):
    later, fact = times(network, 20, IN_GARAGE), "AtLocation(x,Garage)"
    prior = p(network, fact, "Mug")
    assert p(later, fact, "Mug") == pytest.approx((5 * prior + 20) / (5 + 20))
    assert p(later, fact, "Mug") > 0.7 > prior
    assert p(later, fact, "Kettle") == pytest.approx(p(network, fact, "Kettle"), abs=0.05)
    assert later.query(f"P({fact} | IsA(x,Mug))").basis == "observed"


def test_what_an_observation_leaves_out_is_unknown_and_not_false(network):
    later = times(network, 20, IN_GARAGE)
    assert p(later, "AtLocation(x,Kitchen)", "Mug") == p(network, "AtLocation(x,Kitchen)", "Mug")


def test_failures_lower_a_belief(network):
    later = times(network, 15, "IsA(x,Saucepan), !UsedFor(x,Cook)")
    assert p(network, "UsedFor(x,Cook)", "Saucepan") > 0.5 > p(later, "UsedFor(x,Cook)", "Saucepan")


def test_sightings_do_not_teach_where_a_thing_belongs(network):
    later = times(network, 20, "IsA(x,Sock), AtLocation(x,Floor)")
    assert p(later, "AtLocation(x,Floor)", "Sock") > 0.8
    assert p(later, "BelongsAt(x,Floor)", "Sock") == p(network, "BelongsAt(x,Floor)", "Sock")


def test_one_track_counts_once_even_after_saving(network, tmp_path):
    times(network, 5, IN_GARAGE, track=1).save(tmp_path / "home.bln")
    later = load(tmp_path / "home.bln").observe(IN_GARAGE, track=1).observe(IN_GARAGE, track=2)
    assert later.summary()["observations"] == 2


def test_a_sighting_in_an_own_place_is_one_observation(network):
    named = network.with_place("shelf_1", "shelf", within="garage")
    later = named.observe("IsA(x,Mug), AtLocation(x,shelf_1)")
    assert later.summary()["observations"] == 1
    assert p(later, "AtLocation(x,Garage)", "Mug") > p(named, "AtLocation(x,Garage)", "Mug")


def test_seeds_come_and_go_and_what_was_learnt_stays(network):
    taught = times(network, 20, IN_GARAGE)
    changed = taught.with_seeds(["broom"]).without_seeds(["mug"])
    assert set(changed.senses) == {"kettle", "sock", "saucepan", "broom"}
    back = changed.with_seeds(["mug"])
    expected = p(taught, "AtLocation(x,Garage)", "Mug")
    assert p(back, "AtLocation(x,Garage)", "Mug") == pytest.approx(expected, abs=1e-3)


def test_a_saved_network_answers_as_before(network, tmp_path):
    taught = times(network.with_object("mug_3", "mug"), 3, IN_GARAGE)
    taught.save(tmp_path / "home.bln")
    loaded = load(tmp_path / "home.bln")
    for query in ("P(AtLocation(mug_3,*))", "P(IsA(x,*) | UsedFor(x,Boil))"):
        assert loaded.query(query) == taught.query(query)
    assert loaded.links() == taught.links()


@pytest.mark.parametrize("damage", [lambda data: data[:-40], lambda _: b"IsA,x\n", lambda _: b""])
def test_a_damaged_or_foreign_file_is_refused_by_name(network, tmp_path, damage):
    path = tmp_path / "home.bln"
    network.save(path)
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(SituatedError, match=r"home\.bln is not a Situated network"):
        load(path)


def test_a_bad_observation_leaves_the_file_as_it_was(network, tmp_path):
    path = tmp_path / "home.bln"
    network.save(path)
    before = path.read_bytes()
    log = [Observation(IN_GARAGE), Observation("AtLocation(x,Sofa)", source="line 2")]
    with pytest.raises(SituatedError, match=r"line 2.*kind"):
        update(path, lambda network: network.observe_all(log))
    assert path.read_bytes() == before


def test_two_processes_that_update_one_file_lose_nothing(network, tmp_path):
    path = tmp_path / "home.bln"
    network.observe(IN_GARAGE).save(path)
    program = f"""
from situated.bln import update
for _ in range(10):
    update({str(path)!r}, lambda network: network.observe({IN_GARAGE!r}))
"""
    writers = [subprocess.Popen([sys.executable, "-c", program]) for _ in range(2)]
    assert [writer.wait() for writer in writers] == [0, 0]
    assert load(path).summary()["observations"] == 21
