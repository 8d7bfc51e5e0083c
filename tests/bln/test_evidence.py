"""What is known of an object matters: its material, state, size and place."""

import pytest

from situated.bln import build, network_for_query
from situated.knowledge import Pack

CATALOGUE = Pack.open().catalogue


@pytest.fixture(scope="module")
def network():
    network = build(["knife", "sock", "towel", "milk", "mug", "bowl"], "house")
    return network.with_place("cab_1", "cabinet", within="kitchen")


def chance(network, text):
    return network.query(f"P({text})").probability


def given(network, target, kind, *traits):
    evidence = [f"IsA(x,{kind})", *(f"HasProperty(x,{trait})" for trait in traits)]
    return chance(network, f"{target} | {', '.join(evidence)}")


@pytest.mark.parametrize(
    ("target", "kind", "trait"),
    [
        ("HasProperty(x,Edible)", "Milk", "Toxic"),
        ("HasProperty(x,Edible)", "Bread", "Mouldy"),
        ("HasProperty(x,Drinkable)", "Water", "Poisonous"),
        ("UsedFor(x,Eat)", "Apple", "Fake"),
        ("UsedFor(x,Cut)", "Knife", "Broken"),
        ("UsedFor(x,Drink)", "Mug", "Cracked"),
        ("UsedFor(x,Write)", "Pen", "Broken"),
        ("HasProperty(x,Sharp)", "Scissors", "Blunt"),
        ("HasProperty(x,Luminous)", "Lamp", "Switched_off"),
    ],
)
def test_a_state_rules_out_what_the_kind_makes_likely(network, target, kind, trait):
    assert given(network, target, kind) > 0.8
    assert given(network, target, kind, trait) < 0.02


@pytest.mark.parametrize(
    ("state", "opposite"),
    [
        *[("Broken", "Intact"), ("Dirty", "Clean"), ("Wet", "Dry"), ("Damp", "Dry")],
        *[("Hot", "Cold"), ("Frozen", "Thawed"), ("Spoilt", "Fresh"), ("Rotten", "Fresh")],
        *[("Raw", "Cooked"), ("Empty", "Full"), ("Dull", "Sharp"), ("Used", "New")],
        ("Open", "Closed"),
    ],
)
@pytest.mark.parametrize("kind", ["Towel", "Jar", "Egg", "Theremin"])
def test_a_state_and_its_opposite_exclude_each_other(network, kind, state, opposite):
    assert given(network, f"HasProperty(x,{opposite})", kind, state) == 0
    assert given(network, f"HasProperty(x,{state})", kind, opposite) == 0


@pytest.mark.parametrize(
    ("target", "kind", "high", "low"),
    [
        ("HasProperty(x,Fragile)", "Cup", "Glass", "Plastic"),
        ("HasProperty(x,Fragile)", "Vase", "Porcelain", "Steel"),
        ("HasProperty(x,Microwave_safe)", "Bowl", "Ceramic", "Metal"),
        ("HasProperty(x,Conductive)", "Spoon", "Silver", "Wood"),
        ("HasProperty(x,Flammable)", "Chair", "Oak", "Steel"),
        ("UsedFor(x,Heat_food_in_microwave)", "Bowl", "Glass", "Steel"),
        ("UsedFor(x,Cut)", "Knife", "Steel", "Rubber"),
        ("BelongsAt(x,Hamper)", "Sock", "Dirty", "Clean"),
        ("BelongsAt(x,Dishwasher)", "Plate", "Dirty", "Clean"),
        ("BelongsAt(x,Trash)", "Milk", "Spoilt", "Fresh"),
    ],
)
def test_a_material_or_a_state_decides(network, target, kind, high, low):
    assert given(network, target, kind, high) > 0.7
    assert given(network, target, kind, low) < 0.3


@pytest.mark.parametrize(("trait", "kind"), [("Broken", "knife"), ("Steel", "bowl")])
@pytest.mark.parametrize("target", ["UsedFor(x,Cut)", "HasProperty(x,Fragile)", "BelongsAt(x,Bin)"])
def test_a_modifier_is_evidence(network, target, trait, kind):
    assert given(network, target, f"{trait}_{kind}") == given(network, target, kind, trait)


@pytest.mark.parametrize(
    ("fine", "coarse"), [("Steel", "Metal"), ("Oak", "Wood"), ("Porcelain", "Ceramic")]
)
@pytest.mark.parametrize("kind", ["Bowl", "Sock", "Theremin"])
def test_a_finer_material_implies_the_coarser_and_excludes_others(network, kind, fine, coarse):
    assert given(network, f"HasProperty(x,{coarse})", kind, fine) == 1
    assert given(network, "HasProperty(x,Rubber)", kind, fine) == 0


def test_a_material_does_not_turn_a_thing_into_a_finer_kind():
    network, things = build(["sock"]), CATALOGUE.things
    for kind in ("bowl", "spoon", "bag"):
        for finer in CATALOGUE.kinds_below(kind)[1:]:
            for material in things[finer].materials:
                assert given(network, f"IsA(x,{finer})", kind, material) < 0.5, (finer, material)


def test_any_declared_material_is_possible_evidence(network):
    for material in CATALOGUE.materials.keys() - CATALOGUE.properties.keys():
        assert chance(network, f"HasProperty(x,{material}) | HasProperty(x,{material})") == 1


@pytest.mark.parametrize("environment", [None, "house", "hospital"])
@pytest.mark.parametrize("name", ["knife", "cup", "shoe", "bag", "brush", "colander", "apple"])
def test_given_the_kind_alone_the_marginals_are_the_catalogues(environment, name):
    network, row = build(["sock"], environment), CATALOGUE.things[name]
    for material, share in row.materials.items():
        if not any(material in CATALOGUE.materials_above(m)[1:] for m in row.materials):
            assert given(network, f"HasProperty(x,{material})", name) == pytest.approx(
                share, abs=0.07
            )
    for relation, cell in [("UsedFor", row.made_for), ("AtLocation", row.kept)]:
        concept, share = next(iter(cell.items()))
        assert given(network, f"{relation}(x,{concept})", name) == pytest.approx(share, abs=0.07)


@pytest.mark.parametrize("state", ["Cooked", "Raw", "Spoilt", "Fresh", "Charged", "Full"])
def test_a_state_is_not_said_of_things_that_cannot_be_in_it(network, state):
    assert given(network, f"HasProperty(x,{state})", "Hammer") < 0.001


@pytest.mark.parametrize(
    ("evidence", "kind"),
    [
        ("HasProperty(x,Fragile), HasProperty(x,Transparent), UsedFor(x,Drink)", "drinking glass"),
        ("UsedFor(x,Sweep)", "broom"),
        ("UsedFor(x,Drive_nail)", "hammer"),
    ],
)
def test_evidence_flows_back_to_the_kind(evidence, kind):
    query = f"P(IsA(x,*) | {evidence})"
    assert network_for_query(query).query(query).answers[0].name == kind


def test_evidence_flows_back_to_the_material_and_the_state(network):
    metal = "HasProperty(x,Metal) | IsA(x,Bowl)"
    assert (
        chance(network, f"{metal}, HasProperty(x,Conductive)") > 0.8 > 0.3 > chance(network, metal)
    )
    dirty = "HasProperty(x,Dirty) | IsA(x,Plate)"
    assert chance(network, f"{dirty}, BelongsAt(x,Dishwasher)") > 3 * chance(network, dirty)


@pytest.mark.parametrize("kind", ["Sock", "Milk", "Theremin"])
def test_a_place_implies_what_holds_it(network, kind):
    def at(outer, inner):
        return chance(network, f"AtLocation(x,{outer}) | IsA(x,{kind}), AtLocation(x,{inner})")

    assert at("Kitchen", "cab_1") == at("Cupboard", "cab_1") == 1
    assert at("Kitchen", "Fridge") > 0.9


@pytest.mark.parametrize(
    ("thing", "holder", "fits"),
    [
        *[("Coin", "Mug", True), ("Shirt", "Drawer", True), ("Milk", "Fridge", True)],
        *[("Shoe", "Mug", False), ("Sofa", "Fridge", False), ("Coin", "Hammer", False)],
    ],
)
def test_what_fits_follows_from_sizes(network, thing, holder, fits):
    found = chance(network, f"FitsIn(a,b) | IsA(a,{thing}), IsA(b,{holder})")
    assert found == pytest.approx(float(fits), abs=0.15)
    assert chance(network, f"FitsIn(x,{holder}) | IsA(x,{thing})") == pytest.approx(found)


def test_a_known_size_bears_on_what_fits(network):
    query = "FitsIn(a,b) | IsA(a,Box), IsA(b,Drawer), HasProperty(a,{})"
    assert chance(network, query.format("Small")) > 0.8 > 0.3 > chance(network, query.format("Big"))


@pytest.mark.parametrize(("kind", "other"), [("Knife", "Scissors"), ("Spoon", "Fork")])
def test_a_rule_about_one_kind_does_not_move_its_neighbours(network, kind, other):
    assert given(network, f"IsA(x,{other})", kind) == 0
    ruled = network.with_rules(f"IsA(x,{other}) => !AtLocation(x,Drawer)")
    target = "AtLocation(x,Drawer)"
    assert given(ruled, target, kind) == pytest.approx(given(network, target, kind))


@pytest.mark.parametrize(("kind", "above"), [("Mug", "cup"), ("Sock", "clothing")])
def test_the_taxonomy_does_not_depend_on_the_seeds(network, kind, above):
    for stage in (network, network.with_seeds([above])):
        assert given(stage, f"IsA(x,{above})", kind) == 1


@pytest.mark.parametrize(("word", "synonym"), [("Fridge", "Refrigerator"), ("Couch", "Sofa")])
def test_a_place_is_one_under_any_name(network, word, synonym):
    ruled = network.with_rules(f"IsA(x,Milk) => !AtLocation(x,{word})")
    assert given(ruled, f"AtLocation(x,{synonym})", "Milk") == 0
    assert network.locate("milk", [word]) == network.locate("milk", [synonym])
    assert "fridge" not in [place.name for place in network.locate("milk", ["refrigerator"])]


@pytest.mark.parametrize(
    "condition",
    [
        "AtLocation(x,Kitchen)",
        "HasProperty(x,Steel), UsedFor(x,Drink)",
        "AtLocation(x,Kitchen), AtLocation(x,Kitchen_cupboard), !HasProperty(x,Dirty)",
        "IsA(x,Cup)",
    ],
)
def test_which_gives_what_a_query_on_the_scene_does(network, condition):
    scene = network.scene([{"id": "x", "hypotheses": [("mug", 0.3)]}])
    [match] = scene.which(condition)
    assert match.probability == pytest.approx(scene.query(f"P({condition})").probability, abs=1e-6)


def test_a_contradiction_matches_nothing(network):
    scene = network.scene([{"id": "d", "hypotheses": [("mug", 0.3)]}])
    for condition in (
        "UsedFor(x,Drink), !UsedFor(x,Drink)",
        "HasProperty(x,Wet), HasProperty(x,Dry)",
    ):
        assert scene.which(condition)[0].probability == 0


def test_an_explanation_and_a_picture_show_the_chain(network):
    query = "P(UsedFor(x,Heat_food_in_microwave) | IsA(x,Bowl), HasProperty(x,Metal))"
    text = network.explain(query)
    assert "HasProperty(x,Metal) -> !HasProperty(x,Microwave_safe) -> UsedFor(" in text
    assert "metal is not microwave safe" in text
    assert len(text.splitlines()) <= 6
    picture = network.draw(query)
    assert "HasProperty(x,Metal) -&gt; HasProperty(x,Microwave_safe)" in picture
    assert "HasProperty(x,Microwave_safe) -&gt; UsedFor(x,Heat_food_in_microwave)" in picture
