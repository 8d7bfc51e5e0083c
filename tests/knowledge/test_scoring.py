"""The strengths of facts, and the rules that similarity may not overrule."""

import numpy as np
import pytest

from situated.knowledge import PROFILES, RELATIONS, Basis, Pack, concept_named, likeliest_thing
from situated.knowledge.scoring.natures import is_food

PACK = Pack.open()


def scores(relation, names, concepts, profile="default"):
    things = [likeliest_thing(name, PACK) for name in names]
    concepts = [concept_named(relation, concept, PACK) for concept in concepts]
    return PROFILES[profile].source(PACK).score(things, relation, concepts)


@pytest.mark.parametrize(
    ("relation", "concept", "right", "wrong"),
    [
        ("UsedFor", "fry", "sunflower oil", "engine oil"),
        ("UsedFor", "drink", "orange juice", "paint thinner"),
        ("UsedFor", "cut", "scissors", "tomato"),
        ("UsedFor", "write", "pen", "ruler"),
        ("UsedFor", "cut", "steel knife", "rubber knife"),
        ("UsedFor", "eat", "apple", "wax apple"),
        ("UsedFor", "sit", "wooden chair", "broken chair"),
        ("UsedFor", "dry hair", "hair dryer", "dishwasher"),
        ("HasProperty", "heat resistant", "steel pot", "paper cup"),
        ("HasProperty", "plastic", "plastic bowl", "glass bowl"),
    ],
)
def test_a_lookalike_is_refused_where_the_real_thing_is_accepted(relation, concept, right, wrong):
    strengths = scores(relation, [right, wrong], [concept]).strengths[:, 0]
    assert strengths[0] > 0.5 > strengths[1]


def test_what_is_in_a_room_is_in_the_house():
    house, kitchen = scores("AtLocation", ["fork", "whale"], ["house", "kitchen"]).strengths.T
    assert house[0] >= kitchen[0] > 0.5 > house[1]


def test_containment_has_a_direction():
    strengths = scores("AtLocation", ["coat", "closet"], ["closet", "coat"]).strengths
    assert strengths[0, 0] > 0.5 > strengths[1, 1]


@pytest.mark.parametrize(
    "opposites", [("hard", "soft"), ("heavy", "light"), ("breakable", "unbreakable")]
)
def test_nothing_has_both_of_two_opposites(opposites):
    names = ["glass", "pillow", "hammer", "feather", "cheese", "book", "sponge", "vase"]
    assert not (scores("HasProperty", names, opposites).strengths > 0.5).all(axis=1).any()


@pytest.mark.parametrize(
    "name", ["garlic powder", "yeast", "crushed tomatoes", "sea salt", "lemon"]
)
def test_foods_are_known_as_food(name):
    assert is_food(likeliest_thing(name, PACK), PACK)


@pytest.mark.parametrize(
    "name", ["cough syrup", "toadstool", "epsom salt", "moldy bread", "lamp oil", "plastic grape"]
)
def test_what_only_sounds_like_food_is_not(name):
    assert not is_food(likeliest_thing(name, PACK), PACK)


@pytest.mark.parametrize("profile", PROFILES)
@pytest.mark.parametrize("relation", RELATIONS)
def test_a_cell_does_not_depend_on_what_is_scored_with_it(relation, profile):
    names, concepts = ["mug", "red sock", "broom"], ["kitchen", "clean", "soft", "container"]
    together = scores(relation, names, concepts, profile).strengths
    alone = [[scores(relation, [n], [c], profile).strengths[0, 0] for c in concepts] for n in names]
    np.testing.assert_allclose(together, alone, atol=1e-5)


@pytest.mark.parametrize("profile", PROFILES)
def test_a_kitchen_pan_has_none_of_a_chimpanzees_kinds(profile):
    assert scores("IsA", ["pan"], ["ape", "animal", "genus"], profile).strengths.max() < 0.1


def test_a_strength_keeps_its_basis_facts_and_signals():
    found = scores("UsedFor", ["knife"], ["cut"])
    assert found.bases[0, 0] == Basis.STATED
    assert "knife UsedFor cut" in found.support(0, 0).facts
    assert found.support(0, 0).signals


def test_silence_about_a_danger_is_unknown_and_not_no():
    found = scores("HasProperty", ["stapler"], ["radioactive", "edible"])
    assert found.strengths.max() < 0.5
    assert found.bases[0, 0] == Basis.NOTHING != found.bases[0, 1]
