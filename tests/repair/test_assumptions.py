"""What is assumed, and what never is."""

import pytest

from situated.scenarios.repair import NoPlanError, NothingSuitableError

WITH_WOK = "frying-pan saucepan sock wok"


def test_plain_replanning_comes_first(kitchen, mend, is_accepted):
    files = kitchen(objects=WITH_WOK, facts="(at wok cabinet) (clean wok) (can-saute wok)")
    mended = mend(files)
    assert (mended.plan[-1], mended.assumptions) == ("(saute wok)", [])
    assert is_accepted(*(path.read_text() for path in files), "\n".join(mended.plan))


def test_the_likeliest_substitute_wins_with_the_probability_of_substitutes(kitchen, mend, network):
    facts = "(can-saute frying-pan) (at wok counter) (clean wok)"
    (assumption,) = mend(kitchen(objects=WITH_WOK, facts=facts)).assumptions
    best = network.substitutes("frying pan", "saute", ["saucepan", "wok", "sock"])[0]
    assert (assumption.object, assumption.probability) == (best.name, best.probability)


def test_the_plan_is_invalid_without_its_assumption(kitchen, mend, is_accepted):
    mended = mend(kitchen())
    domain, problem, plan = mended.files.values()
    assert "frying-pan" not in problem
    assert not is_accepted(domain, problem.replace(mended.assumptions[0].facts[0], ""), plan)


def test_a_substitute_does_not_inherit_state(kitchen, mend):
    with pytest.raises(NoPlanError, match="even with saucepan in its place"):
        mend(kitchen({"(clean saucepan)": ""}))


@pytest.mark.parametrize(
    "parts",
    [
        {"rename": {"saucepan": "plastic-bowl"}},
        {"predicates": "(can-saute ?o) (broken ?o)", "facts": "(broken saucepan)"},
    ],
)
def test_nothing_suitable(kitchen, mend, parts):
    with pytest.raises(NothingSuitableError, match="nothing suitable"):
        mend(kitchen(**parts))


def test_requirements_reach_substitutes(kitchen, mend):
    with pytest.raises(NothingSuitableError):
        mend(kitchen(), require="IsA(x,Garment)")


def test_a_place_is_assumed_only_for_a_substitute_that_has_none(kitchen, mend, network):
    taught = network.with_place("shelf", "shelf")
    for _ in range(20):
        taught = taught.observe("IsA(x,Saucepan), AtLocation(x,shelf)")
    mended = mend(kitchen({"(at saucepan shelf)": ""}), network=taught)
    _, place = mended.assumptions
    assert (place.kind, place.facts, place.basis) == (
        "location",
        ("(at saucepan shelf)",),
        "observed",
    )
    mended = mend(kitchen({"(at saucepan shelf)": "(at saucepan counter)"}), network=taught)
    assert mended.plan == ["(pick-up saucepan counter)", "(saute saucepan)"]


def test_looking_for_the_thing_itself(kitchen, mend):
    files = kitchen({"saucepan": "pillow", "(at frying-pan cabinet)": "(at frying-pan counter)"})
    with pytest.raises(NothingSuitableError, match=r"Places to look for it: .*cabinet"):
        mend(files)
    mended = mend(files, look_elsewhere=True, searched=["Shelf"])
    assert [(a.facts, a.confirm) for a in mended.assumptions] == [
        (("(at frying-pan cabinet)",), True)
    ]
    assert [place.name for place in mended.places] == ["cabinet"]


def test_a_changed_goal_is_said_and_must_be_confirmed(kitchen, mend):
    (assumption,) = mend(kitchen(goal="(holding frying-pan)")).assumptions
    assert (assumption.object, assumption.facts, assumption.confirm) == ("saucepan", (), True)
    assert "in the goal" in assumption.statement


def test_a_goal_that_wants_two_things_does_not_get_one(kitchen, mend):
    with pytest.raises(NothingSuitableError):
        mend(kitchen(goal="(and (holding frying-pan) (holding saucepan))"))


def test_a_network_says_what_ids_are(kitchen, mend, network):
    files = kitchen({"frying-pan": "obj_1", "saucepan": "obj_2"})
    named = network.with_object("obj_1", "frying pan").with_object("OBJ_2", "saucepan")
    assert mend(files, "obj_1", network=named).plan[-1] == "(saute obj_2)"
