"""Users' rules on a generated network, against the same network's answers without them."""

import json

import pytest
from click.testing import CliRunner

from situated.bln import Observation, SituatedError, build, load
from situated.bln.query import shortcut
from situated.bln.query.candidates import ask_each, candidate_named
from situated.bln.query.names import attribute_named
from situated.cli.main import main

NOTHING_SHARP = "HasProperty(x,Sharp) => !AtLocation(x,Toy_box)"
MUGS = "P(AtLocation(x,Garage) | IsA(x,Mug)) = 0.9"
# A query on a kind takes in its finer kinds, which the tasks do not.
TASK_TOLERANCE = 0.04


@pytest.fixture(scope="module")
def plain():
    network = build(["knife", "cleaver", "scissors", "mug", "teddy bear", "book"], "house")
    network = network.with_object("knife_2", "knife").with_object("mug_3", "mug")
    return network.with_place("box_1", "toy box", within="bedroom")


@pytest.fixture(scope="module")
def ruled(plain):
    return plain.with_rules(
        [NOTHING_SHARP, MUGS, "!UsedFor(knife_2,Cut)", "AtLocation(mug_3,Sink)"]
    )


def chance(network, text, **options):
    return network.query(f"P({text})", **options).probability


def as_tasks_ask(network, names, places):
    situation = network.situation
    attributes = [attribute_named(situation, "AtLocation", place) for place in places]
    candidates = [candidate_named(situation, name) for name in names]
    return ask_each(situation.model, candidates, lambda d: [d.formula(a) for a in attributes])


@pytest.mark.parametrize(("method", "tolerance"), [("exact", 1e-8), ("lw", 0.02), ("gibbs", 0.02)])
@pytest.mark.parametrize("given", [" | IsA(x,Knife)", " | IsA(x,Spoon)", " | UsedFor(x,Play)", ""])
def test_a_constraint_conditions_the_network(plain, method, tolerance, given):
    network = plain.with_rules("HasProperty(x,Metal) => !UsedFor(x,Eat)")
    broken = "HasProperty(x,Metal), UsedFor(x,Eat)"
    for target in ("UsedFor(x,Eat)", "IsA(x,Cleaver)", "AtLocation(x,Kitchen)"):
        allowed = chance(plain, target + given) - chance(plain, f"{target}, {broken}{given}")
        expected = allowed / (1 - chance(plain, broken + given))
        found = chance(network, target + given, method=method)
        assert found == pytest.approx(expected, abs=tolerance)


def test_a_rule_about_a_kind_of_place_holds_for_the_named_ones(plain, ruled):
    for place in ("Toy_box", "box_1"):
        result = ruled.query(f"P(AtLocation(x,{place}) | HasProperty(x,Sharp))")
        assert (result.probability, result.basis) == (0, "stated")
    blunt = "AtLocation(x,box_1) | IsA(x,Teddy_bear), !HasProperty(x,Sharp)"
    assert chance(ruled, blunt) == pytest.approx(chance(plain, blunt))
    with pytest.raises(SituatedError, match=r"the constraint HasProperty\(x,Sharp\) =>"):
        chance(ruled, "IsA(x,Mug) | HasProperty(x,Sharp), AtLocation(x,Toy_box)")


def test_a_fragment_replaces_its_own_rows_and_the_latest_wins(plain):
    network = plain.with_rules([MUGS, "P(!AtLocation(x,Garage) | HasProperty(x,Clean)) = 0.8"])
    clean = chance(plain, "HasProperty(x,Clean) | IsA(x,Mug)")
    expected = clean * 0.2 + (1 - clean) * 0.9
    assert chance(network, "AtLocation(x,Garage) | IsA(x,Mug)") == pytest.approx(expected)
    assert chance(network.with_rules(MUGS), "AtLocation(x,Garage) | IsA(x,Mug)") == pytest.approx(
        0.9
    )
    for text in ("AtLocation(x,Garage) | IsA(x,Book), !HasProperty(x,Clean)", "IsA(x,Mug)"):
        assert chance(network, text) == pytest.approx(chance(plain, text))


def test_a_fact_is_about_one_object_under_any_spelling(plain, ruled):
    assert chance(ruled, "UsedFor(KNIFE_2,Cut)") == 0
    assert ruled.rank("UsedFor", "knife_2", ["cut"])[0].probability == 0
    assert chance(ruled, "UsedFor(x,Cut) | IsA(x,Knife)") > 0
    network = plain.with_rules("P(HasProperty(mug_3,Wet)) = 0.25")
    assert chance(network, "HasProperty(mug_3,Wet)") == pytest.approx(0.25)
    text = "HasProperty(x,Wet) | IsA(x,Mug)"
    assert chance(network, text) == pytest.approx(chance(plain, text))


def test_rules_can_relate_objects(plain):
    alone = "AtLocation(x,Sink) ^ AtLocation(y,Sink) => x = y"
    wet = "P(HasProperty(x,Wet) | HasProperty(y,Leaky)) = 0.7"
    network = plain.with_rules([alone, wet, "AtLocation(mug_3,Sink) ^ HasProperty(mug_3,Leaky)"])
    assert chance(network, "AtLocation(x,Sink) | IsA(x,Knife)") == 0
    assert chance(network, "HasProperty(x,Wet) | IsA(x,Book)") == pytest.approx(0.7)
    assert "sink" not in [place.name for place in network.locate("knife")]


def test_a_kind_outside_the_network_keeps_its_rule_when_it_becomes_a_seed(plain):
    network = plain.with_rules("IsA(x,Shoe) => !AtLocation(x,Closet)")
    for stage in (network, network.with_seeds(["shoe"])):
        assert chance(stage, "AtLocation(x,Closet) | IsA(x,Shoe)") == 0


@pytest.mark.parametrize("name", ["scissors", "mug_3", "needle"])
def test_rank_equals_query_and_the_other_questions_read_the_same(ruled, name):
    places = ["toy box", "garage", "sink", "box_1", "drawer"]
    ranked = {answer.name: answer.probability for answer in ruled.rank("AtLocation", name, places)}
    assert ranked == {p: chance(ruled, f"AtLocation(x,{p}) | IsA(x,{name})") for p in places}
    [found] = as_tasks_ask(ruled, [name], places)
    assert found == pytest.approx([ranked[place] for place in places], abs=TASK_TOLERANCE)


def test_many_kinds_at_once_read_the_same_as_queries(ruled):
    names = ["knife", "teddy bear", "mug", "needle"]
    expected = [chance(ruled, f"AtLocation(x,Toy_box) | IsA(x,{name})") for name in names]
    assert as_tasks_ask(ruled, names, ["toy box"])[:, 0] == pytest.approx(
        expected, abs=TASK_TOLERANCE
    )


def test_explain_names_the_rules_that_matter(ruled):
    text = ruled.explain("P(AtLocation(x,Garage) | IsA(x,Mug))")
    assert f"rule: {MUGS}" in text and NOTHING_SHARP not in text
    assert "rule" not in ruled.explain("P(UsedFor(x,Read) | IsA(x,Book))")


def test_locate_puts_rules_before_sightings(plain, ruled):
    seen = plain.observe_all([Observation("IsA(x,Knife), AtLocation(x,box_1)")] * 20)
    assert seen.locate("knife")[0].name == "box_1"
    places = seen.with_rules("IsA(x,Knife) => !AtLocation(x,Toy_box)").locate("knife")
    assert "box_1" not in [place.name for place in places]
    assert sum(place.probability for place in places) == pytest.approx(1)
    assert ruled.locate("mug_3")[0][:2] == ("sink", 1)
    assert len(ruled.locate("mug_3", searched=["sink"])) > 2


def test_substitutes_follow_rules_both_ways(plain, ruled):
    def offered(network, **options):
        found = network.substitutes("scissors", "cut", ["knife", "knife_2", "book"], **options)
        return {substitute.name for substitute in found}

    assert offered(plain, min_probability=0) == {"knife", "knife_2", "book"}
    assert offered(ruled, min_probability=0) == {"knife", "book"}
    changed = ["P(UsedFor(x,Cut) | IsA(x,Book)) = 0.95", "P(UsedFor(x,Cut) | IsA(x,Knife)) = 0.05"]
    assert offered(plain.with_rules(changed)) == {"book"}
    dirty = plain.with_rules(["P(HasProperty(x,Clean)) = 0.99", "!HasProperty(knife_2,Clean)"])
    assert offered(dirty, min_probability=0, require="HasProperty(x,Clean)") == {"knife", "book"}


def test_a_scene_follows_rules_and_keeps_the_detectors_scores(plain):
    network = plain.with_rules("IsA(x,Mug) => AtLocation(x,Garage)")
    scene = network.scene([{"id": "d", "hypotheses": [("mug", 0.8), ("book", 0.2)]}])
    assert scene.which("IsA(x,Mug)")[0].probability == pytest.approx(0.8)
    expected = 0.8 + 0.2 * chance(plain, "AtLocation(x,Garage) | IsA(x,Book)")
    assert scene.which("AtLocation(x,Garage)")[0].probability == pytest.approx(expected)
    assert scene.query("P(AtLocation(d,Garage))").probability == pytest.approx(expected)


def test_rules_outlast_every_change(ruled, tmp_path):
    network = ruled.observe("IsA(x,Knife), AtLocation(x,Toy_box)").with_seeds(["fork"])
    network.without_seeds(["mug"]).save(tmp_path / "home.bln")
    loaded = load(tmp_path / "home.bln")
    assert chance(loaded, "AtLocation(x,Toy_box) | HasProperty(x,Sharp)") == 0
    moved = loaded.with_pack(None)
    assert moved.rules == ruled.rules
    assert moved.summary()["observations"] == 1
    assert chance(moved, "AtLocation(x,Garage) | IsA(x,Mug)") == pytest.approx(0.9)


def test_removing_the_rules_restores_the_answers(plain, ruled):
    text = "AtLocation(x,Garage) | UsedFor(x,Drink)"
    assert chance(ruled.without_rules(ruled.rules), text) == pytest.approx(chance(plain, text))
    with pytest.raises(SituatedError, match="has no rule"):
        plain.without_rules(MUGS)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("UsedFor(knife_2,Cut)", "no possible knife_2.*the constraint !UsedFor"),
        ("HasProperty(x,Sharp) ^ AtLocation(x,Toy_box)", "no possible world"),
        ("IsA(x,Book) => IsA(x,Mug)", "no possible book"),
        ("IsA(x,Mug) => !AtLocation(x,Sink)", r"AtLocation\(mug_3,Sink\)"),
        ("P(HasProperty(x,Wet) | HasProperty(x,Wet)) = 0.2", "depend on itself"),
        ("P(UsedFor(x,Cut)) = 1.5", "probability from 0 to 1"),
        ("P(IsA(x,Mug)) = 0.5", "not a kind"),
        ("AtLocation(cup_9,Sink)", "name it first"),
        ("EXIST p (AtLocation(x,p))", "must name a concept"),
        ("AtLocation(x,Kitchn)", "kitchen"),
        ("UsedFor(x,Cut) =>", "column 18"),
        ([3], "must be text"),
        ([MUGS] * 1001, "too many rules"),
    ],
)
def test_a_faulty_rule_is_refused_when_it_is_added(ruled, text, message):
    with pytest.raises(SituatedError, match=message):
        ruled.with_rules(text)


def test_reusing_the_plan_of_constraints_gives_what_elimination_does(plain, monkeypatch):
    monkeypatch.setattr(shortcut, "_FEW_VARIABLES", 0)
    properties, places = ["Sharp", "Dirty", "Fragile", "Wet"], ["Bed", "Desk", "Fridge"]
    network = plain.with_rules(
        [f"HasProperty(x,{a}) => !AtLocation(x,{b})" for a in properties for b in places]
        + ["HasProperty(x,Metal) => !BelongsAt(x,Sink)"]
    )
    assert chance(network, "AtLocation(x,Bed) | IsA(x,Mug), HasProperty(x,Wet)") == 0
    for text in (
        "AtLocation(x,Desk) | IsA(x,Mug)",
        "HasProperty(x,Fragile) | IsA(x,Mug), AtLocation(x,Kitchen)",
        "UsedFor(x,Cut) | IsA(x,Scissors), !HasProperty(x,Broken)",
    ):
        assert chance(network, text) == pytest.approx(chance(network, text, method="exact"))


def test_the_command_adds_lists_and_removes(plain, tmp_path):
    def run(*arguments):
        return CliRunner().invoke(main, ["rules", "-n", str(path), "--json", *arguments])

    plain.save(path := tmp_path / "home.bln")
    run("--add", NOTHING_SHARP, "--add", MUGS)
    assert run("--remove", MUGS, "--add", "IsA(x,Book) => IsA(x,Mug)").exit_code == 1
    assert json.loads(run().output) == {"rules": [NOTHING_SHARP, MUGS]}
    assert json.loads(run("--remove", MUGS.replace(" ", "")).output) == {"rules": [NOTHING_SHARP]}
