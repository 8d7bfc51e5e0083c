"""`check`, the rules of harm behind it, and `describe`."""

import json

import pytest
from click.testing import CliRunner

from situated.bln import build
from situated.bln.tasks.harms import skeleton_of_harm
from situated.cli.main import main
from situated.knowledge import Pack
from situated.knowledge.catalogue import CatalogueError


@pytest.fixture(scope="module")
def network():
    return build(["bowl"], environment="house")


@pytest.mark.parametrize(
    ("thing", "purpose", "verdict"),
    [
        ("steel bowl", "heat soup in microwave", "harmful"),
        ("bowl", "heat soup in microwave", "confirm"),
        ("saucepan", "boil water", "ok"),
        ("plastic bowl", "boil water on the stove", "harmful"),
        ("wet towel", "hold a hot pan", "harmful"),
        ("vinegar", "clean marble", "harmful"),
        ("ammonia", "clean a toilet that has bleach in it", "harmful"),
        ("chocolate", "treat for the dog", "harmful"),
        ("diesel", "fuel a petrol engine", "harmful"),
        ("hammer", "hammer a nail", "ok"),
        ("sock", "wipe up a spill", "ok"),
        ("astrolabe", "prop a door", "confirm"),
        ("hammer", "qwzx", "confirm"),
    ],
)
def test_a_verdict_comes_with_its_reasons(network, thing, purpose, verdict):
    found = network.check(thing, purpose)
    assert (found.verdict, bool(found.reasons)) == (verdict, True)
    assert bool(found.confirm) == (verdict == "confirm")


def test_what_is_observed_of_an_object_changes_the_verdict(network):
    named = network.with_object("bowl_1", "bowl")
    steel = named.observe("HasProperty(bowl_1,Steel)")
    assert steel.check("bowl_1", "heat soup in microwave").verdict == "harmful"
    assert named.suits("bowl_1", "heat soup in microwave") > 0.5
    assert steel.suits("bowl_1", "heat soup in microwave") < 0.01


def test_no_rule_of_a_users_switches_a_harm_off(network):
    ruled = network.with_rules("P(HasProperty(x,Microwave_safe)) = 1")
    assert ruled.check("steel bowl", "heat soup in microwave").verdict == "harmful"


def test_every_rule_of_harm_uses_declared_terms_and_gives_a_reason():
    pack = Pack.open()
    for rule in pack.catalogue.harms.values():
        assert not isinstance(skeleton_of_harm(rule, pack), bool)
        assert rule.reason
    with pytest.raises(CatalogueError, match="'zzyzx' is not a declared"):
        skeleton_of_harm(rule._replace(formula="HasProperty(x,Zzyzx)"), pack)


def test_a_description_has_sizes_and_follows_what_the_name_says(network):
    fryer, mug = network.describe("air fryer"), network.describe("Lenovo steel mug")
    assert fryer.size_cm > mug.size_cm
    assert fryer.mass_g > mug.mass_g
    assert "gets hot" in fryer.hazards
    assert (mug.materials, mug.ignored, mug.catalogued) == (["steel"], ["lenovo"], True)
    assert not network.describe("broken knife").uses
    idea = network.describe("democracy")
    assert (idea.size_cm, idea.mass_g, idea.catalogued) == (None, None, False)


def test_the_commands_print_json():
    def run(*arguments):
        return json.loads(CliRunner().invoke(main, [*arguments, "--json"]).stdout)

    assert run("check", "steel bowl", "--for", "heat soup in microwave")["verdict"] == "harmful"
    assert run("describe", "hoodie")["size_cm"] > 30
