"""Names as robots get them: ids, joined words, hints, plurals and modifiers."""

import random

import pytest

from situated.common.errors import InputError
from situated.knowledge import (
    Described,
    Need,
    Pack,
    UnknownWordError,
    all_things,
    catalogued_thing,
    choose_senses,
    concept_named,
    current_thing,
    detected_thing,
    is_under,
    read_thing,
    trait_named,
    uninflected_words,
)

PACK = Pack.open()


def row(name):
    return catalogued_thing(PACK.catalogue.things.find(name), PACK)


def thing(name):
    return read_thing(name, PACK).thing


@pytest.mark.parametrize(
    "label",
    [
        *("knife_2", "knife 1", "Knife12", "knife.001", "knife#3", "036_knife", "065-a_knives"),
        *("Knife|+01.2|+00.9|-01.5", "Knife|surface|2|10", "Knife_a1b2c3d4", "knife (2)"),
        *("knife.n.01_1", "knife_n_01_1", "/world/knife_1", "kitchen::knife", "knife_bamfsz_0"),
        "knife-123e4567-e89b-12d3-a456-abcdefabcdef",
    ],
)
def test_an_instance_id_is_no_part_of_a_name(label):
    assert read_thing(label, PACK) == Described(row("knife"))


@pytest.mark.parametrize(
    ("label", "meant"),
    [
        *(("SoapBar", "bar of soap"), ("butterknife", "butter knife"), ("TVStand", "tv stand")),
        *(("ToiletPaperRoll", "toilet paper"), ("masking tape roll", "masking tape")),
        *(("file_(tool)", "metal file"), ("oil (motor)", "motor oil"), ("WD40_2", "wd 40")),
        *(("cleavers", "cleaver"), ("clocks", "clock"), ("drawers", "drawer")),
        *(("earbud", "earbuds"), ("butterknives", "butter knife"), ("TVs", "television")),
        *(("box of matches", "match"), ("bottle of bleach", "bleach"), ("slice of bread", "bread")),
        *(
            ("weedkiller jug", "weedkiller"),
            ("cheddar cheese", "cheddar"),
            ("AppleSliced", "apple"),
        ),
    ],
)
def test_a_catalogued_thing_is_found_however_it_is_written(label, meant):
    assert thing(label) == row(meant)


def test_every_name_in_the_catalogue_means_its_row():
    wrong = [
        (name, entry.name)
        for entry in PACK.catalogue.things.values()
        for name in entry.names
        if not name.startswith("a ")  # It would be taken for an article.
        and thing(name.title().replace(" ", "_") + "_1") != catalogued_thing(entry.name, PACK)
    ]
    assert not wrong


def test_a_pinned_sense_means_the_row_that_has_it():
    owned = [e for e in PACK.catalogue.things.values() if e.has_own_sense]
    assert [e.name for e in owned if thing(e.sense).entry != e.name] == []


@pytest.mark.parametrize(
    ("name", "head", "traits"),
    [
        ("steel bowl", "bowl", [("steel", True)]),
        ("steelbowl", "bowl", [("steel", True)]),
        ("toy knife", "knife", [("imitation", True)]),
        ("clean sock", "sock", [("dirty", False)]),
        ("not broken mug", "mug", [("broken", False)]),
        ("knife (broken)", "knife", [("broken", True)]),
        ("mug_red", "mug", [("red", True)]),
        ("burnt out toaster", "toaster", [("broken", True)]),
        ("black and white shirt", "shirt", [("black", True), ("white", True)]),
        ("wax banana", "banana", [("wax", True), ("imitation", True)]),
        ("empty bottle of bleach", "bleach", [("empty", True)]),
        ("paper towel", "paper towel", []),
    ],
)
def test_a_property_or_a_material_is_a_trait(name, head, traits):
    described = read_thing(name, PACK)
    assert (described.thing, described.traits) == (row(head), tuple(Need(*t) for t in traits))


@pytest.mark.parametrize("name", ["glass polish", "leather dye", "milk mug", "toy crate"])
def test_what_a_thing_is_for_is_no_trait(name):
    assert not read_thing(name, PACK).traits


@pytest.mark.parametrize(
    ("name", "head", "ignored"),
    [
        ("Lenovo laptop", "laptop", "lenovo"),
        ("Logitech mouse", "computer mouse", "logitech"),
        ("Panasonic microwave", "microwave", "panasonic"),
        ("Bic pen", "pen", "bic"),
        ("Heinz ketchup", "ketchup", "heinz"),
        ("Anna's mug", "mug", "anna's"),
        ("500 ml bottle", "bottle", "500 ml"),
    ],
)
def test_a_brand_is_ignored_and_reported(name, head, ignored):
    assert read_thing(name, PACK) == Described(row(head), (), (ignored,))


@pytest.mark.parametrize(
    "name",
    [
        *("holly berry", "berry (holly)", "manchineel apple", "zorbex oil", "rat poison biscuit"),
        *("sawdust bread", "bread with poison", "soap cookie", "fish food"),
    ],
)
def test_a_modifier_that_may_change_a_food_leaves_no_food(name):
    assert not is_under(thing(name), row("food"), PACK)


def test_a_guessed_head_is_not_the_catalogued_thing():
    guessed = thing("garden kettle")
    assert (guessed.entry, guessed.is_catalogued) == ("kettle", False)
    assert is_under(guessed, row("kettle"), PACK)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        *(("<b>pan</b>", "markup"), ("{{pan}}", "markup"), ("42", "number"), ("7_1", "number")),
        *(("pan; knife", "several"), ("pan, knife", "several"), ("pan|knife", "several")),
        *(("pan/knife", "several"), ("hammer and red mug", "several"), ("mug & sock", "several")),
    ],
)
def test_what_is_not_one_name_gets_a_message(name, cause):
    with pytest.raises(InputError, match=cause):
        thing(name)


@pytest.mark.parametrize(
    ("slip", "meant"),
    [("stel bowl", "steel"), ("hoddie", "hoodie"), ("bleech bottle", "bleach"), ("mugg_1", "mug")],
)
def test_a_slip_is_not_taken_for_a_brand(slip, meant):
    with pytest.raises(UnknownWordError) as refusal:
        thing(slip)
    assert meant in refusal.value.suggestions


@pytest.mark.parametrize(
    ("word", "environment", "meant"),
    [
        *(("bowl", "house", "bowl"), ("poster", "house", "poster")),
        *(("nightstand", "house", "nightstand"), ("fork", "kitchen", "fork")),
        *(("fork", "house", "fork"), ("fork", "garden", "garden fork")),
    ],
)
def test_the_environment_settles_a_shared_name(word, environment, meant):
    assert choose_senses([word], environment)[0].thing == row(meant)
    assert read_thing(word, PACK, environment=environment).thing == row(meant)


def test_unrelated_seeds_seldom_change_a_sense():
    rng = random.Random(1)
    rows = [e.name for e in PACK.catalogue.things.values() if e.name.isalpha() and e.size_cm]
    choices = [c for _ in range(40) for c in choose_senses(rng.sample(rows, 15))]
    assert sum(choice.thing.entry != choice.word for choice in choices) < 0.015 * len(choices)


def test_coco_labels_keep_their_things_in_any_company():
    labels = ["mouse", "keyboard", "remote", "tv", "tie", "orange", "kite", "potted plant", "book"]
    found = [detected_thing(label, PACK, context=("cat", "rat", "piano")).thing for label in labels]
    assert all(one.is_catalogued for one in found)
    assert found[0] == row("computer mouse") == detected_thing("mouse_3", PACK).thing


@pytest.mark.parametrize(
    ("stored", "today"),
    [
        (("skillet", "frying_pan.n.01", ()), "frying pan"),
        (("air fryer", "fryer.n.01", ("air",)), "air fryer"),
        (("steel bowl", "bowl.n.03", ("steel",)), "steel bowl"),
        (("iron", "iron.n.01", ()), "iron.n.01"),
    ],
)
def test_a_stored_thing_is_read_anew_but_keeps_its_sense(stored, today):
    assert current_thing(*stored, PACK) == read_thing(today, PACK)


def test_a_catalogued_thing_survives_being_stored():
    changed = [t for t in all_things(PACK) if current_thing(t.name, t.sense, (), PACK).thing != t]
    assert not changed


def test_the_papers_profile_reads_by_wordnet_alone():
    described = read_thing("steel bowl", PACK, "paper")
    assert (described.thing.entry, described.thing.modifiers) == ("", ("steel",))
    assert not described.traits


@pytest.mark.parametrize(
    ("name", "term", "value"),
    [
        *(("brittle", "fragile", True), ("Dry", "wet", False), ("non-metallic", "metal", False)),
        *(("made of oak", "oak", True), ("not dry", "wet", True), ("famous", "famous", True)),
    ],
)
def test_any_wording_reaches_one_trait(name, term, value):
    assert trait_named(name, PACK) == Need(term, value)


def test_any_wording_reaches_one_concept():
    assert concept_named("AtLocation", "Refrigerators", PACK) == "fridge"
    assert concept_named("UsedFor", "rolling out the pastry", PACK) == "roll dough"
    for relation, table in (("UsedFor", "uses"), ("AtLocation", "places")):
        rows = getattr(PACK.catalogue, table).values()
        assert all(concept_named(relation, n, PACK) == r.name for r in rows for n in r.names)


def test_words_lose_their_inflections():
    assert uninflected_words("Cutting the loaves", PACK) == ["cut", "the", "loaf"]
