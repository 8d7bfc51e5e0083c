"""Putting things away by a household's examples."""

import pytest

from situated.bln import SituatedError, load


def taught(network, **things_by_place):
    for place, things in things_by_place.items():
        for thing in things.split(", "):
            network = network.with_preference(thing, place)
    return network


@pytest.mark.parametrize(
    ("basket", "drawer", "thing", "rule"),
    [
        ("shirt, socks", "doll, yo-yo", "sweater", "clothing"),
        ("wooden spoon, wooden comb", "steel spoon, steel comb", "wooden ruler", "wood"),
        ("dark shirt, dark socks", "white shirt, white socks", "dark trousers", "dark"),
        ("winter hat, winter socks", "summer hat, summer socks", "winter skirt", "winter"),
        ("large box, large towel", "small box, small towel", "large bowl", "big|large"),
        ("qzxv mug, qzxv pen", "mug, pen", "qzxv pencil", "qzxv"),
    ],
)
def test_the_rule_is_inferred_and_named(network, basket, drawer, thing, rule):
    home = taught(network, basket=basket, drawer=drawer)
    best, other = home.put_away(thing, among=["Drawer", "Basket"])
    assert best.name == "Basket"
    assert best.probability + other.probability == pytest.approx(1)
    assert best.reasons[0].startswith("rule:")
    assert any(word in best.reasons[0].partition(" goes to")[0] for word in rule.split("|"))


def test_an_exact_example_wins_and_the_latest_of_them(network):
    home = taught(network, basket="shirt, socks, jeans, sweater", freezer="sweaters")
    assert home.put_away("sweater")[0].name == "freezer"
    assert home.query("P(BelongsAt(x,Freezer) | IsA(x,Sweater))").probability > 0.9
    assert home.query("P(BelongsAt(x,Basket) | IsA(x,Sweater))").probability < 0.1


@pytest.mark.parametrize("thing", ["sweater", "teddy bear", "plastic fork", "steel fork"])
def test_belongs_at_agrees(network, thing):
    home = taught(network, basket="shirt, socks", chest="doll", sink="steel knife")
    home = taught(home, cabinet="plastic knife")
    places = ["basket", "chest", "sink", "cabinet"]
    best, ranked = home.put_away(thing, places)[0], home.rank("BelongsAt", thing, places)[0]
    assert best.name == ranked.name
    assert best.probability == pytest.approx(ranked.probability, abs=0.15)


def test_preferences_do_not_say_where_things_are(network):
    query = "P(AtLocation(x,Freezer) | IsA(x,Shirt))"
    assert taught(network, freezer="shirt").query(query) == network.query(query)


def test_what_is_like_no_example_goes_where_it_usually_does(network):
    home = taught(network, basket="shirt, socks", drawer="plate")
    assert home.put_away("milk")[0].name == network.put_away("milk")[0].name == "fridge"
    assert home.put_away("novel", ["basket", "Bookshelf_2"])[0].name == "Bookshelf_2"
    assert home.put_away("dirty plate", ["drawer", "dishwasher"])[0].name == "dishwasher"


def test_places_are_told_apart_as_they_were_spelt(network):
    home = taught(network, **{"top drawer": "socks", "bottom drawer": "hammer"})
    assert home.put_away("wrench", ["top drawer", "bottom_drawer"])[0].name == "bottom_drawer"


def test_a_kind_of_place_means_the_maps_own(flat):
    home = taught(flat, basket="shirt, socks")
    assert home.put_away("sweater")[0].name == "basket_1"
    assert home.put_away("sweater", ["bed_1", "basket_1"])[0].name == "basket_1"
    assert home.query("P(BelongsAt(x,basket_1) | IsA(x,Sweater))").probability > 0.8


def test_words_that_cannot_be_read_still_teach(network, tmp_path):
    taught(network, zzyq="Qzxv", shelf="book").save(tmp_path / "home.bln")
    home = load(tmp_path / "home.bln")
    assert home.put_away("qzxv")[0].name == "zzyq"
    assert len(home.put_away("Vvkq", ["zzyq", "shelf"])) == 2
    with pytest.raises(SituatedError, match="empty"):
        home.put_away("book", [])


def test_a_named_object_may_have_its_own_place(network):
    home = taught(network.with_object("mug_3", "mug"), shelf="mug", desk="mug_3")
    assert [home.put_away(name)[0].name for name in ("mug_3", "mug")] == ["desk", "shelf"]
    assert home.query("P(BelongsAt(mug_3,Desk))").probability > 0.9


@pytest.mark.parametrize("relation", ["AtLocation", "BelongsAt"])
def test_a_rule_outweighs_a_habit(network, relation):
    home = taught(network, **{"toy box": "spoon, fork"})
    home = home.with_rules(f"IsA(x,Knife) => !{relation}(x,Toy_box)")
    best, other = home.put_away("table knife", ["toy box", "drawer"])
    assert (best.name, other.probability) == ("drawer", 0)
    assert "toy box" not in [place.name for place in home.put_away("table knife")]


@pytest.mark.parametrize(
    ("place", "examples", "thing"),
    [
        ("fridge", "milk, orange juice", "bleach"),
        ("fridge", "milk, cheese", "ice cream"),
        ("toy box", "toy knife, toy hammer", "kitchen knife"),
    ],
)
def test_no_likeness_sends_a_thing_where_it_does_or_takes_harm(network, place, examples, thing):
    home = taught(network, **{place: examples})
    assert home.put_away(thing)[0].name == network.put_away(thing)[0].name != place


def test_a_thing_that_belongs_at_none_of_the_places_is_sent_to_none(network):
    assert network.put_away("bleach", ["fridge", "toy box"])[0].probability < 0.2


def test_explain_gives_the_rule(network):
    home = taught(network, basket="shirt, socks")
    assert "clothing goes to basket" in home.explain("P(BelongsAt(x,Basket) | IsA(x,Jeans))")
