"""Tracks, times, and taking things back."""

import json
import random
from datetime import datetime, timezone

import pytest
from click.testing import CliRunner

from situated.bln import Observation, SituatedError, build, load
from situated.bln.model import archive
from situated.bln.updates import recorder
from situated.cli.main import main

T = 1_700_000_000
MUG = "IsA(x,Mug), AtLocation(x,shelf_1)"


@pytest.fixture(scope="module")
def home():
    network = build(["mug", "sock", "knife"], "house")
    network = network.with_place("shelf_1", "shelf", "garage").with_place(
        "desk_1", "desk", "office"
    )
    return network.with_object("mug_3", "mug").with_object("knife_2", "knife")


@pytest.fixture(params=["recent", "archived"])
def either_store(request, monkeypatch):
    if request.param == "archived":
        monkeypatch.setattr(recorder, "MOST_RECENT", 1)


def told(network, *observations):
    for facts, track, time in observations:
        network = network.observe(facts, track, time)
    return network


def count(network):
    return network.situation.experience.observations


def state(network):
    """All that answers depend on."""
    experience = network.situation.experience
    objects = {key: own[:4] for key, own in experience.objects.items()}
    preferences = [preference[:4] for preference in experience.preferences]
    return experience.tallies, objects, experience.places, preferences, count(network)


def at(place):
    return f"AtLocation(mug_3,{place})"


@pytest.mark.parametrize(
    ("observations", "expected"),
    [
        ([(MUG, 1, T), (MUG, "1", T + 1), (MUG, 1.0, T - 1)], 1),
        ([(MUG, 1, T + 200 * step) for step in range(10)], 1),
        ([(MUG, 1, T), (MUG, 1, T + 301)], 2),
        ([(MUG, 1, T), (MUG, 1, T + 9000), (MUG, 1, T + 5)], 2),
        ([(MUG, 1, T), (MUG.replace("Mug", "Sock"), 1, T), (at("shelf_1"), 1, T)], 3),
        ([(at("shelf_1"), 1, T), (at("desk_1"), 1, T + 1), (at("shelf_1"), 1, T + 2)], 3),
        ([(at("shelf_1"), 1, T), (at("garage"), 1, T + 1), (at("shelf_1"), 1, T + 2)], 2),
        ([(at("shelf_1"), 1, T), ("!" + at("shelf_1"), 1, T + 1), (at("shelf_1"), 1, T + 2)], 3),
        ([(MUG, none, T) for none in (-1, "-1", "", "null", None, float("nan")) * 2], 12),
    ],
)
def test_what_a_track_counts(home, either_store, observations, expected):
    assert count(told(home, *observations)) == expected


@pytest.mark.parametrize("times", [[None] * 3, [T] * 3, [T, T + 1, T + 2]])
def test_a_list_that_is_sent_again_counts_once(home, either_store, times):
    places = ["shelf_1", "desk_1", "shelf_1"]
    log = [Observation(at(place), 1, time=t) for place, t in zip(places, times, strict=True)]
    assert count(once := home.observe_all(log)) == count(once.observe_all(log)) == 3


def test_networks_that_branch_from_one_do_not_see_each_other(home, either_store):
    trunk = home.observe(MUG, 1)
    left, right = trunk.observe(MUG, 2), trunk.observe(MUG, 3)
    assert [count(n.observe(MUG, 2)) for n in (trunk, left, right)] == [2, 2, 3]


def test_the_latest_by_time_leads_in_any_order_of_arrival(home):
    observations = [
        (at("shelf_1"), None, T),
        (at("desk_1"), None, T + 10),
        ("!" + at("shelf_1"), None, T + 20),
        ("HasProperty(mug_3,Dirty)", None, T + 5),
        ("HasProperty(mug_3,Clean)", None, T + 15),
        ("HasProperty(mug_3,Hot)", None, T + 8),
    ]
    for seed in range(10):
        shuffled = random.Random(seed).sample(observations, len(observations))
        own = told(home, *shuffled).situation.experience.objects["mug_3"]
        assert own.whereabouts[1:] == ("#desk_1", T + 10, {"#shelf_1": T + 20})
        assert [(f.subject.concept, f.value) for f in own.facts] == [
            ("dirty", False),
            ("hot", True),
        ]


def test_a_repeat_brings_an_object_back_without_counting(home):
    seen = told(home, (at("shelf_1"), 1, T), (at("desk_1"), 2, T + 1), (at("shelf_1"), 1, T + 2))
    assert seen.situation.experience.objects["mug_3"].whereabouts[1:3] == ("#shelf_1", T + 2)
    assert count(seen) == 2


def test_an_objects_place_teaches_its_kind_and_its_state_does_not(home):
    seen = home.observe("HasProperty(knife_2,Broken), AtLocation(knife_2,desk_1)")
    cuts, there = "P(UsedFor(x,Cut) | IsA(x,Knife))", "P(AtLocation(x,desk_1) | IsA(x,Knife))"
    assert seen.query(cuts).probability == pytest.approx(home.query(cuts).probability)
    assert seen.query(there).probability > home.query(there).probability + 0.1
    assert seen.query("P(UsedFor(knife_2,Cut))").probability < 0.05


@pytest.mark.parametrize(
    "time",
    [
        "2023-11-14T22:13:20Z",
        "2023-11-14 23:13:20.000000000+01:00",
        str(T),
        datetime.fromtimestamp(T, timezone.utc),
        datetime.fromtimestamp(T),
    ],
)
def test_each_way_to_give_a_time(home, time):
    assert state(home.observe(at("desk_1"), time=time)) == state(home.observe(at("desk_1"), time=T))


@pytest.mark.parametrize("time", ["yesterday", "", T * 1000, -1, float("nan"), True, [T], 10**400])
def test_what_is_no_time_is_refused(home, time):
    with pytest.raises(SituatedError, match="is no time"):
        home.observe(MUG, time=time)


@pytest.mark.parametrize("seed", range(8))
def test_forgetting_equals_never_having_been_told(home, either_store, tmp_path, seed):
    chance = random.Random(seed)
    facts = [MUG, at("shelf_1"), at("desk_1"), at("sofa"), "!" + at("desk_1")]
    facts += ["HasProperty(mug_3,Wet)", "HasProperty(mug_3,Dry)", "AtLocation(knife_2,desk_1)"]
    log = [
        (chance.choice(facts), chance.choice([None, 1, 1, 2]), T + chance.random() * 900)
        for _ in range(60)
    ]
    log = sorted(log, key=lambda entry: entry[2]) if seed % 2 else log
    whole = told(home, *log)
    whole.save(tmp_path / "home.bln")
    for network in (whole, load(tmp_path / "home.bln")):
        assert state(network) == state(whole)
        assert state(network.forget(last=7)) == state(told(home, *log[:-7]))
        assert state(network.forget(track=1)) == state(told(home, *(o for o in log if o[1] != 1)))
        for name in ("mug_3", "desk_1"):
            never = told(home.forget(name=name), *(o for o in log if name not in o[0]))
            assert state(network.forget(name=name)) == state(never)
    assert count(whole.forget(last=60).observe(*log[0])) == 1


def keep_latest(monkeypatch, records):
    monkeypatch.setattr(archive, "LATEST_KEPT", records)
    monkeypatch.setattr(archive, "_THINNING_STEP", 5)


def stored(network):
    return len(network.situation.experience.history.archived().archive.records("1"))


@pytest.mark.parametrize("seed", range(6))
def test_dropping_repeats_changes_no_answer(home, monkeypatch, tmp_path, seed):
    chance, log, time = random.Random(seed), [], T
    facts = [MUG, at("shelf_1"), at("desk_1"), at("sofa"), "!" + at("desk_1")]
    facts += ["HasProperty(mug_3,Wet), " + at("sofa"), "HasProperty(mug_3,Dry)"]
    is_in_order = seed % 2
    for _ in range(40):
        fact, track = chance.choice(facts), chance.choice([1, 1, 2])
        time += chance.choice([0, 1, 200, 290, 310, *([] if is_in_order else [-250, -700])])
        log += [(fact, track, time := time + chance.choice([0, 2, 20])) for _ in range(8)]

    def outcomes():
        told(home, *log).save(tmp_path / "home.bln")
        whole = load(tmp_path / "home.bln")
        ways = [{"last": 0}, {"last": 7}, {"track": 1}, {"name": "mug_3"}]
        # Forgetting a place replays its tracks, which needs every repeat if some came late.
        ways += [{"name": "desk_1"}] if is_in_order else []
        late = [(fact, track, time - 150) for fact, track, time in log[::7]]
        networks = [*(whole.forget(**way) for way in ways), told(whole, *late)]
        return list(map(state, networks)), stored(whole)

    monkeypatch.setattr(recorder, "MOST_RECENT", 7)
    expected, all_records = outcomes()
    keep_latest(monkeypatch, 20)
    found, records = outcomes()
    assert found == expected and records < 0.7 * all_records


def test_last_never_reaches_past_dropped_repeats(home, monkeypatch):
    keep_latest(monkeypatch, 10)
    start = home.with_preference("sock", "basket").observe(MUG, time=T)
    log = [(at("desk_1"), 1, T + step) for step in range(49)]
    seen = told(start, *log)
    assert state(seen.forget(last=10)) == state(told(start, *log[:-10]))
    with pytest.raises(SituatedError, match=r"only 10 .* by track"):
        seen.forget(last=11)
    assert state(seen.forget(track=1)) == state(start)


def test_preferences_are_taken_back_by_name_or_in_their_turn(home):
    first = home.with_preference("sock", "basket").observe(MUG, time=T)
    second = first.with_preference("sock", "desk_1")
    assert second.summary()["preferences"] == {"sock": "desk_1"}
    assert state(second.forget(last=1)) == state(first)
    assert state(second.forget(last=2)) == state(home.with_preference("sock", "basket"))
    assert state(second.forget(name="Socks")) == state(home.observe(MUG, time=T))
    assert second.forget(name="desk_1").summary()["preferences"] == {"sock": "basket"}


@pytest.mark.parametrize(
    ("what", "message"),
    [
        ({}, "exactly one"),
        ({"track": 1, "last": 1}, "exactly one"),
        ({"track": 9}, "no observation with the track 9"),
        ({"last": 2}, "only 1"),
        ({"last": -1}, "whole number"),
        ({"name": "mug_9"}, "no object, place or preference"),
        ({"name": "shelf_1"}, "holds box_1"),
        ({"name": "desk_1"}, "in the rules"),
        ({"name": "knife_2"}, "in the rules"),
    ],
)
def test_what_cannot_be_forgotten_is_refused(home, what, message):
    network = home.with_place("box_1", "box", "shelf_1").observe(MUG, 1)
    with pytest.raises(SituatedError, match=message):
        network.with_rules("!AtLocation(knife_2,desk_1)").forget(**what)


def test_a_place_moves_with_what_was_seen_there(home, tmp_path):
    seen = home.observe(MUG, time=T).with_place("shelf_1", "shelf", "desk_1", (1, 2))
    expected = home.forget(name="shelf_1").with_place("shelf_1", "shelf", "desk_1", (1, 2))
    seen.save(tmp_path / "home.bln")
    assert state(load(tmp_path / "home.bln")) == state(expected.observe(MUG, time=T))
    shifted = seen.with_place("shelf_1", "shelf", position=[3, 4]).situation.experience
    assert shifted.places["shelf_1"][2:4] == ("#desk_1", (3, 4))
    for holder in ("shelf_1", "desk_1"):
        with pytest.raises(SituatedError, match="hold itself"):
            seen.with_place("desk_1", "desk", holder)


@pytest.mark.parametrize("new_name", ["rack_9", "top rack"])
def test_a_renamed_place_is_as_if_it_had_always_had_that_name(home, tmp_path, new_name):
    def taught(name):
        network = home.forget(name="shelf_1").with_place(name, "shelf", "garage")
        network = network.with_place("box_1", "box", name).with_preference("sock", name)
        network = network.with_rules(f'!AtLocation(knife_2,"{name}")')
        return network.observe(at(f'"{name}"'), 1, T)

    taught("shelf_1").with_place_renamed("Shelf_1", new_name).save(tmp_path / "home.bln")
    renamed = load(tmp_path / "home.bln")
    assert state(renamed) == state(taught(new_name))
    assert renamed.query(f'P(AtLocation(knife_2,"{new_name}"))').probability == 0
    assert not renamed.without_rules(renamed.rules).rules and new_name in renamed.rules[0]
    assert count(renamed.observe(at(f'"{new_name}"'), 1, T + 1)) == 1
    with pytest.raises(SituatedError, match="already names"):
        renamed.with_place_renamed(new_name, "desk_1")


def test_the_commands_say_what_they_counted_and_took_back(home, tmp_path):
    def run(*arguments):
        result = CliRunner().invoke(main, [*arguments, "-n", str(path), "--json"])
        return json.loads(result.stdout)

    home.save(path := tmp_path / "home.bln")
    (tmp_path / "log").write_text(f"{at('desk_1')} @ 7\n" * 2)
    assert run("observe", MUG, "--log", str(tmp_path / "log"), "--time", str(T))["new"] == 2
    assert state(load(path)) == state(told(home, (MUG, None, T), (at("desk_1"), 7, T)))
    assert run("rename", "desk_1", "desk_2")["places"] == ["shelf_1", "desk_2"]
    run("name", "place", "desk_2", "desk", "--position", "1,2.5")
    assert load(path).situation.experience.places["desk_2"].position == (1, 2.5)
    assert run("forget", "--track", "7")["forgotten"] == 1
