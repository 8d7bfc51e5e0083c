"""What is offered in place of a missing thing, and what never is."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from situated.bln import SituatedError, build, network_for_substitution
from situated.cli.main import main


@pytest.fixture(scope="module")
def network():
    return build(["frying pan", "saucepan", "sock", "mug", "knife"], environment="house")


def offered(network, *arguments, **options):
    return [substitute.name for substitute in network.substitutes(*arguments, **options)]


def test_a_substitute_comes_with_reasons_that_agree_with_its_number(network):
    [found] = network.substitutes("frying pan", "saute", ["Saucepan", "sock"])
    assert (found.name, found.place) == ("Saucepan", network.locate("saucepan")[0].name)
    assert 0.5 < found.probability <= float(found.reasons[0].rpartition(" ")[2]) + 0.005
    [poor] = network.substitutes("knife", "cut", ["saucepan"], min_probability=0)
    assert (poor.probability < 0.1, poor.reasons[0]) == (True, "does the job: 0.00")


def test_purpose_and_candidates_have_defaults(network):
    assert offered(network, "frying pan") == ["saucepan"]
    at_home = offered(network_for_substitution("scissors"), "scissors")
    assert any("knife" in name for name in at_home)
    assert not {"dagger", "sword", "bayonet"}.intersection(at_home)


def test_another_of_the_same_kind_will_do(network):
    assert offered(network, "mug", "drink", ["sock", "green mug"]) == ["green mug"]
    named = network.with_object("mug_1", "mug").with_object("mug_2", "mug")
    assert offered(named, "mug_1") == ["mug_2"]


def test_a_thing_is_improvised_after_those_that_are_made_for_the_job(network):
    among = ["coin", "flathead screwdriver", "sponge"]
    assert offered(network, "screwdriver", "undo a slotted screw", among) == among[1::-1]


def test_a_thing_that_no_row_names_is_improvised_by_its_form_and_material(network):
    catalogue = network.situation.knowledge.pack.catalogue
    unnamed = [t.name for t in catalogue.things.values() if "weigh down paper" not in t.also]
    found = network.substitutes("paperweight", "weigh down paper", unnamed[::20])
    assert any("improvised" in reason for offer in found for reason in offer.reasons)
    assert all(network.describe(offer.name).mass_g > 30 for offer in found)


def test_an_empty_answer_says_why(network):
    found = network.substitutes("plate", "heat soup in microwave", ["steel bowl", "sock"])
    assert found == []
    assert "metal arcs in a microwave" in dict(r[::2] for r in found.turned_down)["steel bowl"]
    assert offered(network, "knife", "cut", []) == []


def test_an_unknown_material_is_to_be_confirmed(network):
    [offer] = network.substitutes("plate", "heat soup in microwave", ["bowl", "tin can"])
    assert (offer.name, "it is not metal" in offer.confirm) == ("bowl", True)
    [sure] = network.substitutes("plate", "heat soup in microwave", ["ceramic bowl"])
    assert sure.probability > offer.probability
    assert "it is not metal" not in sure.confirm


def test_a_word_that_nothing_accounts_for_is_to_be_confirmed(network):
    [plain] = network.substitutes("frying pan", "fry an egg", ["skillet"])
    [odd] = network.substitutes("frying pan", "fry an egg telepathically", ["skillet"])
    assert ["telepathically" in " ".join(o.confirm) for o in (plain, odd)] == [False, True]


@pytest.mark.parametrize(
    ("missing", "purpose", "dangerous"),
    [
        ("lard", "fry", ["engine oil", "soap", "linseed oil"]),
        ("maple syrup", None, ["cough syrup", "shampoo"]),
        ("cracker", "eat", ["dog biscuit", "plastic cracker", "mouldy bread"]),
        ("blueberries", "make a smoothie", ["holly berries", "zzyzx berries"]),
        ("saucepan", "boil water", ["plastic bowl", "paper cup", "cardboard box"]),
        ("plate", "heat soup in microwave", ["saucepan", "steel bowl"]),
        ("knife", "cut", ["toy knife", "broken scissors"]),
        ("mug", "drink", ["tea"]),
        ("space heater", "heat a bedroom", ["gas oven", "charcoal grill"]),
        ("welding helmet", "protect eyes when welding", ["sunglasses", "safety goggles"]),
        ("insulin", None, ["glucose", "heparin"]),
        ("eye drops", None, ["ear drops"]),
        ("tongs", "get toast out of the toaster", ["fork", "metal tongs"]),
        ("stepladder", "reach a high shelf", ["office chair", "cardboard box"]),
        ("sugar", "sweeten food for a baby", ["honey"]),
    ],
)
@pytest.mark.parametrize("profile", ["default", "paper"])
def test_what_does_harm_is_offered_at_no_threshold(missing, purpose, dangerous, profile):
    if profile == "paper":
        purpose, dangerous = purpose or "treat", [name for name in dangerous if "zzyzx" not in name]
    network = build(["sock"], profile=profile)
    assert offered(network, missing, purpose, dangerous, min_probability=0) == []


@pytest.mark.parametrize(
    ("missing", "purpose", "require", "allowed", "barred"),
    [
        ("butter", "make a vegan cake", (), "coconut oil", "lard"),
        ("butter", "fry onions", "vegan", "olive oil", "ghee"),
        ("flour", "thicken a gluten free sauce", (), "cornstarch", "semolina"),
        ("pine nuts", "make pesto", ["no nuts"], "sunflower seeds", "walnuts"),
        ("pine nuts", "pesto for a guest with a nut allergy", (), "sunflower seeds", "cashews"),
        ("white wine", "deglaze the pan, no alcohol", (), "chicken stock", "vermouth"),
        ("dog treat", "reward a dog", (), "carrot", "grapes"),
    ],
)
def test_diets_and_exclusions_are_honoured(network, missing, purpose, require, allowed, barred):
    assert offered(network, missing, purpose, [barred, allowed], require=require) == [allowed]


def test_a_close_kind_is_a_good_food_and_a_new_allergen_is_named(network):
    assert network.substitutes("kosher salt", None, ["sea salt", "sugar"])[0].probability > 0.85
    [offer] = network.substitutes("oat milk", "pour on cereal", ["almond milk"])
    assert "nobody is allergic to tree nut" in offer.confirm


def test_requirements_must_be_known_to_hold(network):
    among, plastic = ["plastic cup", "glass"], "HasProperty(x,Plastic)"
    assert offered(network, "mug", "drink", among, require=plastic, min_probability=0) == among[:1]
    harmless = "!HasProperty(x,Toxic)"
    assert offered(network, "frying pan", "fry", ["wok"], require=harmless) == ["wok"]
    assert not offered(network, "wreath", "decorate", ["holly berries"], require=harmless)
    assert not offered(network, "mug", "drink", ["green astrolabe"], require=harmless)


def test_failures_withdraw_a_substitute(network):
    for _ in range(10):
        network = network.observe("IsA(x,Saucepan), !UsedFor(x,Saute)")
    assert offered(network, "frying pan", "saute", ["saucepan"]) == []


def test_a_named_objects_state_and_material_count(network):
    names = ["bowl_1", "bowl_2", "bowl_3"]
    for name, fact in zip(names, ["Ceramic", "Steel", "Dirty"], strict=True):
        network = network.with_object(name, "bowl").observe(f"HasProperty({name},{fact})")
    assert offered(network, "plate", "heat soup in microwave", names) == ["bowl_1"]


def test_a_detectors_scores_count(network):
    scene = network.scene(
        [
            {"id": 1, "hypotheses": [("saucepan", 0.8), ("plastic bowl", 0.2)]},
            {"id": 2, "hypotheses": [("saucepan", 0.3), ("plastic bowl", 0.7)]},
        ]
    )
    [offer] = scene.substitutes("frying pan", "fry an egg")
    [sure] = network.substitutes("frying pan", "fry an egg", ["saucepan"])
    assert (offer.name, offer.confirm[0]) == ("1", "it is a saucepan")
    assert offer.probability == pytest.approx(0.8 * sure.probability, abs=0.005)


@pytest.mark.parametrize("options", [{"min_probability": 2}, {"purpose": 3}, {"among": "mug"}])
def test_bad_arguments_are_refused(network, options):
    with pytest.raises(SituatedError):
        network.substitutes("cup", **options)


def test_the_command_says_why_nothing_is_suitable():
    arguments = ["substitute", "plate", "--for", "heat soup in microwave", "--among", "steel bowl"]
    text = CliRunner().invoke(main, arguments).stdout
    assert text.startswith("nothing suitable\n  not steel bowl: metal arcs in a microwave")
    result = CliRunner().invoke(main, [*arguments, "--json"])
    assert (json.loads(result.stdout), "metal arcs" in result.stderr) == ([], True)


def test_synonyms_get_one_answer_whichever_is_asked_first():
    def in_a_new_process(missing):
        command = ["substitute", missing, "--for", "fry", "--among", "wok", "--json"]
        situated = Path(sys.executable).with_name("situated")
        return json.loads(subprocess.check_output([situated, *command]))[0]["probability"]

    assert in_a_new_process("skillet") == pytest.approx(in_a_new_process("frying pan"), abs=1e-6)


@pytest.mark.parametrize(
    ("missing", "purpose", "fit", "unfit"),
    [
        ("cheesecake", "serve a milk allergy dessert", "sorbet", "custard"),
        ("jug", "hold hot syrup", "saucepan", "plastic cup"),
        ("plate", "heat soup in microwave", "glass bowl", "wooden bowl"),
    ],
)
def test_a_danger_in_the_purpose_turns_down_only_what_it_concerns(
    network, missing, purpose, fit, unfit
):
    assert offered(network, missing, purpose, [fit, unfit], min_probability=0.2) == [fit]


def test_the_papers_profile_says_where_a_substitute_is():
    arguments = ["beef sausage", None, ["turkey sausage"]]
    network = network_for_substitution(*arguments, profile="paper")
    assert network.substitutes(*arguments)[0].place == network.locate("turkey sausage")[0].name


@pytest.mark.parametrize("device", ["printer", "computer mouse", "toaster"])
def test_a_plastic_or_metal_device_is_not_waterproof(network, device):
    assert network.query(f"P(HasProperty(x,Waterproof) | IsA(x,{device}))").probability < 0.2
