"""A named object has its own place and state."""

import time

import pytest

DAY = 86_400


def seen(network, facts, count=1, days_ago=0):
    for at in range(count):
        network = network.observe(facts, time=time.time() - days_ago * DAY - 60 * (count - at))
    return network


@pytest.fixture(scope="module")
def mugs(network):
    return network.with_object("mug_3", "mug").with_object("mug_4", "mug")


def test_each_object_is_where_it_was_seen(mugs):
    home = seen(seen(mugs, "AtLocation(mug_3,Office)", 20), "AtLocation(mug_4,Garage)", 30)
    assert [home.locate(name)[0].name for name in ("mug_3", "mug_4")] == ["office", "garage"]
    assert [place.name for place in home.locate("mug")[:2]] == ["garage", "office"]


def test_the_latest_sighting_leads_and_fades_to_the_habit(mugs):
    habit = seen(mugs, "AtLocation(mug_3,Office)", 20, days_ago=60)
    moved = [seen(habit, "AtLocation(mug_3,Sofa)", days_ago=days) for days in (0, 0.5, 30)]
    assert [home.locate("mug_3")[0].name for home in moved] == ["sofa", "sofa", "office"]
    chances = [home.query("P(AtLocation(mug_3,Sofa))").probability for home in moved]
    assert chances == sorted(chances, reverse=True)
    assert moved[0].locate("mug_3")[0].probability == pytest.approx(chances[0], abs=0.02)


def test_a_late_report_does_not_lead(mugs):
    home = seen(seen(mugs, "AtLocation(mug_3,Sofa)"), "AtLocation(mug_3,Desk)", days_ago=2)
    assert home.locate("mug_3")[0].name == "sofa"


def test_one_old_sighting_fades_to_the_kind(network, mugs):
    home = seen(mugs, "AtLocation(mug_3,Sofa)", days_ago=400)
    found = {place.name: place.probability for place in home.locate("mug_3")}
    assert found["sofa"] < 0.5
    assert found[network.locate("mug")[0].name] > 0.05


def test_a_miss_leads_as_a_sighting_does(flat):
    home = seen(flat.with_object("mug_3", "mug"), "AtLocation(mug_3,desk_1)", 20, days_ago=1)
    home = seen(home, "!AtLocation(mug_3,desk_1)")
    assert home.query("P(AtLocation(mug_3,desk_1))").probability < 0.1
    assert home.locate("mug_3")[0].name != "desk_1"


def test_a_sighting_holds_for_the_room_too(mugs, flat):
    home = seen(mugs, "AtLocation(mug_3,Sofa)")
    assert home.query("P(AtLocation(mug_3,Living_room))").probability > 0.9
    assert home.query("P(AtLocation(mug_3,Kitchen))").probability < 0.1
    home = seen(flat.with_object("mug_3", "mug"), "AtLocation(mug_3,bedroom_1)")
    assert sum(p.probability for p in home.locate("mug_3") if p.room == "bedroom_1") > 0.9


def test_one_broken_knife_does_not_blunt_the_others(network):
    home = network.with_object("knife_1", "knife").observe("HasProperty(knife_1,Broken)")
    assert home.query("P(UsedFor(knife_1,Cut))").probability < 0.05
    assert home.query("P(UsedFor(x,Cut) | IsA(x,Knife))").probability > 0.8
