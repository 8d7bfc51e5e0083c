"""The strengths of facts: what rows list, what the scorer guesses, and what no guess may say."""

import sys
from pathlib import Path

import numpy as np
import pytest

from situated.knowledge import (
    PROFILES,
    RELATIONS,
    Basis,
    Pack,
    Thing,
    all_things,
    concept_named,
    entry_of,
    read_thing,
)
from situated.knowledge.catalogue import SHIPPED, Catalogue
from situated.knowledge.compile.build import build_pack
from situated.knowledge.scoring.listings import listed
from situated.knowledge.scoring.vulgarity import is_vulgar
from situated.scenarios import BUILT_IN, read_labels

PACK = Pack.open()
SOURCE = PROFILES["default"].source(PACK)


def thing(name, profile="default"):
    return read_thing(name, PACK, profile).thing


def without_row(sense):
    """A thing as it would be read if the catalogue lacked it."""
    return Thing(PACK.wordnet.synset(sense), (), sense.partition(".")[0].replace("_", " "), sense)


def scores(relation, names, concepts, profile="default", pack=PACK):
    things = [read_thing(name, pack, profile).thing for name in names]
    concepts = [concept_named(relation, concept, pack, profile) for concept in concepts]
    return PROFILES[profile].source(pack).score(things, relation, concepts)


@pytest.fixture
def gadget(tmp_path):
    """A row of its own, so that the expected figures do not move with the shipped rows."""
    tables = {
        "things/own.txt": "names | kind | materials | cm | properties | made for | kept | if\n"
        "gadget | tool | zinc .75, unobtainium .25 | 9 | !shiny | whittle peg .8 | peg drawer .9 "
        "| dirty: sink .5",
        "uses/own.txt": "names | broader | role\nwhittle peg | carve | tool",
        "places.txt": "names | sort | kind | within\npeg drawer | furniture | drawer | kitchen .5",
        "materials.txt": "names | properties\nunobtainium | floats .8",
    }
    for name, text in tables.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    catalogue = Catalogue([SHIPPED, tmp_path])
    return lambda relation: listed(catalogue.things["gadget"], relation, catalogue)


def test_a_listed_term_is_passed_up_and_never_down(gadget):
    uses, places = gadget("UsedFor"), gadget("AtLocation")
    assert [uses[use] for use in ("whittle peg", "carve", "cut")] == pytest.approx([0.8] * 3, 0.02)
    assert "slice" not in uses and "junk drawer" not in places
    assert [places["drawer"], places["kitchen"]] == pytest.approx([0.9, 0.9 * 0.5], 0.02)
    assert places["sink"] == pytest.approx(0.5 * 0.6)


def test_a_physical_property_is_the_mean_of_the_materials_unless_the_row_has_it(gadget):
    properties = gadget("HasProperty")
    assert (properties["floats"], properties["shiny"]) == pytest.approx((0.25 * 0.8, 0.01))


@pytest.mark.parametrize(
    ("relation", "concept", "right", "wrong"),
    [
        ("UsedFor", "fry", "sunflower oil", "engine oil"),
        ("UsedFor", "drink", "orange juice", "paint thinner"),
        ("UsedFor", "cut", "scissors", "tomato"),
        ("UsedFor", "write", "pen", "ruler"),
        ("UsedFor", "dry hair", "hair dryer", "dishwasher"),
        ("AtLocation", "house", "fork", "whale"),
        ("AtLocation", "closet", "shirt", "wardrobe"),
    ],
)
def test_a_lookalike_is_refused_where_the_real_thing_is_accepted(relation, concept, right, wrong):
    strengths = scores(relation, [right, wrong], [concept]).strengths[:, 0]
    assert strengths[0] > 0.5 > strengths[1]


@pytest.mark.parametrize(
    ("relation", "concept", "right", "wrong"),
    [
        ("UsedFor", "jot down a reminder", "pencil", "saucepan"),
        ("HasProperty", "nourishing", "lentil", "hammer"),
    ],
)
def test_a_concept_in_other_words_puts_the_right_thing_far_ahead(relation, concept, right, wrong):
    strengths = scores(relation, [right, wrong], [concept]).strengths[:, 0]
    assert strengths[0] > 5 * strengths[1]


def test_a_listed_cell_quotes_its_row_and_a_guess_names_its_features():
    found = scores("UsedFor", ["rolling pin"], ["roll dough", "flatten clay"])
    assert list(found.bases[0] == Basis.STATED) == [True, False]
    assert found.support(0, 0).facts == ("catalogue: rolling pin is made for: roll dough",)
    assert found.support(0, 1).features


def test_a_row_lists_every_hazard_but_silence_about_another_danger_is_unknown():
    found = scores("HasProperty", ["stapler"], ["toxic", "radioactive"])
    assert found.strengths.max() < 0.25
    assert found.bases[0, 0] == Basis.STATED != found.bases[0, 1]
    hidden = SOURCE.score([without_row("stapler.n.01")], "HasProperty", ["toxic", "corrosive"])
    assert list(hidden.bases[0]) == [Basis.NOTHING] * 2


@pytest.mark.parametrize("sense", ["saucepan.n.01", "sweater.n.01", "pliers.n.01", "peach.n.03"])
def test_a_thing_without_a_row_is_estimated_to_be_much_as_its_row_says(sense):
    estimate, row = entry_of(without_row(sense), PACK), entry_of(thing(sense), PACK)
    assert 1 / 2.5 < estimate.size_cm / row.size_cm < 2.5
    assert 1 / 4 < estimate.mass_g / row.mass_g < 4
    assert estimate.kept.keys() & row.kept.keys()
    assert sum(estimate.materials.values()) == pytest.approx(1)


def test_what_is_not_physical_has_no_size():
    assert entry_of(without_row("justice.n.01"), PACK)[5:8] == ({}, None, None)


def test_a_guessed_head_passes_on_neither_edibility_nor_a_stated_basis():
    apple = thing("apple")
    guessed = Thing(apple.synset, ("gasket",), "gasket apple", apple.sense, apple.entry)
    found = SOURCE.score([apple, guessed], "HasProperty", ["edible"])
    assert found.strengths[0, 0] > 0.9 and found.strengths[1, 0] <= 0.1
    assert "edible" not in entry_of(guessed, PACK).properties
    places = SOURCE.candidates(apple, "AtLocation")
    assert SOURCE.score([guessed], "AtLocation", places).bases.max() < Basis.STATED


def test_no_guess_makes_a_thing_fit_for_a_critical_use():
    critical = [name for name, use in PACK.catalogue.uses.items() if "critical" in use.involves]
    found = SOURCE.score(all_things(PACK)[::9], "UsedFor", critical)
    assert critical and found.strengths[found.bases != Basis.STATED].max() <= 0.1


def test_a_users_firm_fact_overrules_the_catalogue(tmp_path):
    rows = "UsedFor,spoon,paint,10\nNotUsedFor,knife,cut,10\nHasProperty,mug,toxic,20\n"
    (tmp_path / "own.csv").write_text(f"relation,start,end,weight\n{rows}")
    pack = build_pack(tmp_path / "pack", [tmp_path / "own.csv"])
    uses = scores("UsedFor", ["spoon", "knife"], ["paint", "cut"], pack=pack)
    assert uses.strengths[0, 0] > 0.7 and uses.strengths[1, 1] < 0.3
    assert uses.support(0, 0).facts == ("spoon UsedFor paint",)
    assert scores("HasProperty", ["mug"], ["toxic"], pack=pack).strengths[0, 0] > 0.9
    source = PROFILES["default"].source(pack)
    assert "paint" in source.candidates(read_thing("spoon", pack).thing, "UsedFor")


@pytest.mark.parametrize("profile", PROFILES)
@pytest.mark.parametrize("relation", RELATIONS)
def test_a_cell_does_not_depend_on_what_is_scored_with_it(relation, profile):
    names, concepts = ["mug", "astrolabe", "broom"], ["kitchen", "cheap", "soft", "container"]
    together = scores(relation, names, concepts, profile).strengths
    alone = [[scores(relation, [n], [c], profile).strengths[0, 0] for c in concepts] for n in names]
    np.testing.assert_allclose(together, alone, atol=1e-5)


def test_the_whole_catalogue_scores_as_its_things_do_alone():
    things = all_things(PACK)
    for concept in ("stir paint", "kitchen chore"):
        together = SOURCE.score(things, "UsedFor", [concept]).strengths[::97]
        alone = SOURCE.score(things[::97], "UsedFor", [concept]).strengths
        np.testing.assert_allclose(together, alone, atol=1e-5)


@pytest.mark.parametrize("profile", PROFILES)
def test_a_kitchen_pan_has_none_of_a_chimpanzees_kinds(profile):
    assert scores("IsA", ["pan"], ["ape", "animal", "genus"], profile).strengths.max() < 0.1


def test_no_vulgarity_is_quoted():
    uses = PACK.facts.about("toilet paper", ["UsedFor"])
    verbs = sorted(
        {fact.end.split()[0] for fact in uses if is_vulgar(fact.end)} & {"wipe", "clean"}
    )
    found = SOURCE.score([without_row("toilet_tissue.n.01")], "UsedFor", verbs)
    quoted = [fact for at in range(len(verbs)) for fact in found.support(0, at).facts]
    assert quoted and not any(map(is_vulgar, quoted))


def test_a_frying_pan_is_not_at_a_pan():
    places = SOURCE.candidates(thing("frying pan"), "AtLocation")
    assert "kitchen" in places and set(places) <= set(PACK.catalogue.places)


def test_training_has_no_cell_of_a_test_file(monkeypatch):
    monkeypatch.setattr(sys, "path", [str(Path(__file__).parents[2] / "tools"), *sys.path])
    from examples import training_facts

    def name_of(thing):  # A row that training hides keeps its name.
        return thing.entry if thing.is_catalogued else thing.name

    trained = {(f.relation, name_of(f.thing), f.concept) for f in training_facts(None, PACK)}
    cells = [cell for name in BUILT_IN for cell in getattr(read_labels(name), "cells", ())]
    tested = {
        (relation, name_of(thing(name)), concept_named(relation, concept, PACK))
        for relation, name, concept, *_ in cells
    }
    assert len(trained) > 50_000 and len(tested) > 2_000
    assert sorted(trained & tested) == []
