"""The ways in which domains say what a thing is and can do."""

import pytest

from situated.scenarios.repair import NoPlanError, NothingSuitableError, repair

OLD_PLAN = "(go counter cabinet)\n(pick-up frying-pan cabinet)\n(saute frying-pan)\n"
NEW_PLAN = ["(go counter shelf)", "(pick-up saucepan shelf)", "(saute saucepan)"]
WITHOUT_PAN = "(at saucepan shelf) (at sock counter) (clean saucepan) (clean sock)"
TYPED = {
    "declarations": "(:types skillet pot garment - object)",
    "parameters": "?p - skillet",
    "needs": "",
    "facts": "",
    "objects": "frying-pan - skillet saucepan - pot sock - garment",
}


def saying(predicate, fact, **parts):
    return {
        "predicates": predicate,
        "needs": fact.format("?p"),
        "facts": fact.format("frying-pan"),
        **parts,
    }


@pytest.mark.parametrize(
    ("parts", "granted"),
    [
        ({}, "(can-saute saucepan)"),
        (saying("(is-pan ?o)", "(is-pan {})"), "(is-pan saucepan)"),
        (saying("(canFry ?o)", "(CANFRY {})"), "(canfry saucepan)"),
        (
            saying("(used-for ?o ?u)", "(used-for {} fry)", declarations="(:constants fry)"),
            "(used-for saucepan fry)",
        ),
        (
            saying("(is-a ?o ?k)", "(is-a {} skillet)", declarations="(:constants skillet)"),
            "(is-a saucepan skillet)",
        ),
        ({"objects": "saucepan sock"}, "(can-saute saucepan)"),
        ({"facts": "", "state": WITHOUT_PAN}, "(can-saute saucepan)"),
        ({"facts": "", "state": WITHOUT_PAN, "objects": "saucepan sock"}, "(can-saute saucepan)"),
    ],
)
def test_the_substitute_gets_the_one_fact_that_it_needs(kitchen, mend, parts, granted):
    mended = mend(kitchen(**parts))
    assert mended.plan == NEW_PLAN
    assert [a.facts for a in mended.assumptions] == [(granted,)]


def test_a_plan_shows_the_role_when_no_name_does(kitchen, mend):
    parts = saying("(q7 ?o)", "(q7 {})", verb="op3", objects="saucepan sock", state=WITHOUT_PAN)
    mended = mend(kitchen(**parts | {"facts": ""}), plan=OLD_PLAN.replace("saute", "op3"))
    assert mended.assumptions[0].facts == ("(q7 saucepan)",)


def test_an_action_names_the_use_even_if_it_is_an_odd_one(kitchen, mend):
    parts = saying("(is-pan ?o)", "(is-pan {})", verb="whistle")
    assumption, *_ = mend(
        kitchen(**parts), min_probability=0, plan=OLD_PLAN.replace("saute", "whistle")
    ).assumptions
    assert "use: whistle" in assumption.statement


def test_a_type_is_changed_in_the_problem_alone(kitchen, mend):
    files = kitchen({"frying-pan": "P1", "saucepan": "p2", "pot": "saucepan"}, **TYPED)
    mended = mend(files, "Frying Pan")
    assert mended.missing == ["p1"]
    assert [(a.object, a.type, a.facts) for a in mended.assumptions] == [("p2", "skillet", ())]
    assert mended.files["repaired-domain.pddl"] == files[0].read_text()


def test_a_substitute_keeps_its_own_job(kitchen, mend):
    boil = "(:action boil :parameters (?p - pot) :precondition (holding ?p) :effect (boiled))"
    parts = TYPED | {"actions": boil, "predicates": "(boiled)", "goal": "(and (cooked) (boiled))"}
    assert {"(boil saucepan)", "(saute saucepan)"} <= set(mend(kitchen(**parts)).plan)


def test_a_substitute_keeps_its_own_place_when_each_type_has_its_predicate(kitchen, mend):
    take = """(:action take :parameters (?p - skillet ?l)
                :precondition (and (robot-at ?l) (skillet-at ?p ?l)) :effect (holding ?p))"""
    parts = TYPED | {
        "predicates": "(skillet-at ?p - skillet ?l) (pot-at ?p - pot ?l)",
        "actions": take,
        "state": "(skillet-at frying-pan cabinet) (pot-at saucepan shelf) (clean saucepan)",
    }
    assert mend(kitchen(**parts)).assumptions[0].facts == ("(skillet-at saucepan shelf)",)


def test_a_constant_gives_way_in_the_actions(kitchen, mend):
    parts = {"declarations": "(:constants frying-pan)", "objects": "saucepan sock"}
    mended = mend(kitchen(**parts, parameters="", tool="frying-pan", needs=""))
    assert mended.plan == [*NEW_PLAN[:2], "(saute)"]
    assert "frying-pan" not in mended.files["repaired-domain.pddl"]


def test_a_domain_that_would_take_a_sock_does_not_get_one(kitchen, mend):
    assert mend(kitchen(needs="", facts="")).plan == NEW_PLAN
    with pytest.raises(NothingSuitableError):
        mend(kitchen({"saucepan": "pillow"}, needs="", facts=""), plan=OLD_PLAN)


def test_a_need_stated_as_a_fact_is_not_wished_away(kitchen, mend):
    parts = {
        "predicates": "(requires ?d ?o) (dish ?d)",
        "parameters": "?d",
        "needs": "(dish ?d) (forall (?o) (imply (requires ?d ?o) (holding ?o)))",
        "objects": "frying-pan saucepan sock omelette",
        "facts": "(dish omelette) (requires omelette frying-pan)",
    }
    mended = mend(kitchen({"(holding ?p) (clean ?p)": ""}, **parts))
    assert mended.plan == [*NEW_PLAN[:2], "(saute omelette)"]
    assert mended.assumptions[0].facts == ("(requires omelette saucepan)",)


def test_costs_negations_equality_and_conditional_effects(kitchen, mend):
    parts = {
        "functions": "(:functions (total-cost))",
        "predicates": "(can-saute ?o) (greasy ?o)",
        "needs": """(can-saute ?p) (not (greasy ?p))
                    (exists (?l) (and (robot-at ?l) (not (= ?l ?p))))""",
        "effects": "(increase (total-cost) 3) (forall (?o) (when (holding ?o) (greasy ?o)))",
        "goal": "(and (cooked) (not (robot-at shelf)) (or (robot-at shelf) (robot-at cabinet)))",
        "metric": "(:metric minimize (total-cost))",
        "facts": "(can-saute frying-pan) (= (total-cost) 0)",
    }
    mended = mend(kitchen(**parts))
    assert set(mended.plan) == {*NEW_PLAN, "(go shelf cabinet)"}


def test_going_nowhere_does_not_count_as_leaving(kitchen, mend):
    with pytest.raises(NoPlanError, match="unsolvable"):
        mend(kitchen(goal="(and (robot-at counter) (not (robot-at counter)))"))


def test_one_name_for_a_predicate_an_object_and_an_action(kitchen, network):
    files = kitchen({"cooked": "saute"}, **saying("(frying-pan ?o)", "(frying-pan {})"))
    mended = repair(*files, "frying-pan", network=network)
    assert mended.plan == NEW_PLAN
    assert mended.assumptions[0].facts == ("(frying-pan saucepan)",)
