"""Things that are there but in doubt, and the check on each use of a substitute."""

import pytest

from situated.common.errors import InputError
from situated.scenarios.repair import NoPlanError, NothingSuitableError, repair

DOMAIN = """(define (domain home) (:requirements :adl) (:types place thing)
  (:predicates (robot-at ?p - place) (at ?t - thing ?p - place) (holding ?t - thing) (done)
               (clean ?t - thing) (dish ?t - thing) (has-tap ?p - place))
  (:action go :parameters (?a ?b - place) :precondition (robot-at ?a)
    :effect (and (not (robot-at ?a)) (robot-at ?b)))
  (:action take :parameters (?t - thing ?p - place) :precondition (and (robot-at ?p) (at ?t ?p))
    :effect (and (not (at ?t ?p)) (holding ?t)))
  (:action {job} :parameters (?t - thing) :precondition (and (holding ?t) {needs}) :effect (done))
  {actions})"""
PROBLEM = """(define (problem p) (:domain home)
  (:objects counter shelf cabinet - place {things} - thing)
  (:init (robot-at counter) {facts}) (:goal {goal}))"""
WASH = """(:action wash :parameters (?t - thing ?p - place)
  :precondition (and (holding ?t) (robot-at ?p) (has-tap ?p)) :effect (clean ?t))"""
DIRTY_CUP = "HasProperty(cup_1,Dirty)"


@pytest.fixture
def home(tmp_path, is_accepted):
    """Repairs the plan that does a job with the first of `things`, each given with its place."""

    def run(job, things, *, needs="", actions="", facts="", goal="(done)", **options):
        first = next(iter(things))
        facts += "".join(f"(at {t} {p})" * bool(p) + f"(clean {t})" for t, p in things.items())
        texts = {
            "domain": DOMAIN.format(job=job, needs=needs, actions=actions),
            "problem": PROBLEM.format(things=" ".join(things), facts=facts, goal=goal),
            "plan": f"(take {first} counter)\n" + f"({job} {first})" * (goal == "(done)"),
        }
        for name, text in texts.items():
            (tmp_path / name).write_text(text)
        mended = repair(
            tmp_path / "domain", tmp_path / "problem", plan=tmp_path / "plan", **options
        )
        assert is_accepted(*mended.files.values())
        return mended

    return run


@pytest.mark.parametrize("cup", ["cup_1", "cup", "Cup-1"])
def test_a_dirty_cup_is_not_for_drinking(home, cup):
    things = {cup: "counter", "sock_1": "counter", "mug_1": "shelf"}
    mended = home("drink", things, observed=f"HasProperty({cup},Dirty)")
    assert (mended.plan[-1], mended.missing) == ("(drink mug_1)", [cup.lower()])


def test_a_dirty_bucket_will_do_for_mopping(home):
    things = {"bucket_1": "counter", "basin_1": "counter"}
    mended = home("mop-floor", things, observed="HasProperty(bucket_1,Dirty)")
    assert (mended.plan, mended.missing) == (
        ["(take bucket_1 counter)", "(mop-floor bucket_1)"],
        [],
    )


@pytest.mark.parametrize("needs", ["", "(clean ?t)"])
@pytest.mark.parametrize(
    ("mug", "tap", "used"), [("shelf", "counter", "cup_1"), ("counter", "cabinet", "mug_1")]
)
def test_washing_competes_with_a_substitute(home, needs, mug, tap, used):
    things, tap = {"cup_1": "counter", "mug_1": mug}, f"(has-tap {tap})"
    mended = home("drink", things, needs=needs, actions=WASH, facts=tap, observed=DIRTY_CUP)
    assert mended.plan[-1] == f"(drink {used})"
    assert any(step.startswith("(wash") for step in mended.plan) == (used == "cup_1")
    assert "(clean cup_1)" not in mended.files["repaired-problem.pddl"]


def test_a_remedy_is_known_by_its_name_and_must_be_for_that_fault(home):
    rinse = "(:action rinse :parameters (?t - thing) :precondition (holding ?t) :effect (and))"
    mended = home("drink", {"cup_1": "counter"}, actions=rinse, observed=DIRTY_CUP)
    assert mended.plan[1:] == ["(rinse cup_1)", "(drink cup_1)"]
    with pytest.raises(NothingSuitableError, match="cup_1 is not fit to drink"):
        home("drink", {"cup_1": "counter"}, actions=rinse, observed="HasProperty(cup_1,Broken)")


def test_the_goal_says_whether_the_thing_is_wanted_for_use(home):
    things = {"cup_1": "counter", "mug_1": "counter"}
    fetched = home("drink", things, goal="(holding cup_1)", observed=DIRTY_CUP)
    assert fetched.plan == ["(take mug_1 counter)"]
    put = """(:action put :parameters (?t - thing ?p - place)
               :precondition (and (holding ?t) (robot-at ?p)) :effect (at ?t ?p))"""
    cleared = home("drink", things, actions=put, goal="(at cup_1 shelf)", observed=DIRTY_CUP)
    assert cleared.plan[-1] == "(put cup_1 shelf)"


def test_a_dirty_substitute_is_passed_over_or_washed(home):
    things = {"cup_1": "counter", "mug_1": "counter", "mug_2": "shelf"}
    options = {"missing": "cup_1", "observed": "HasProperty(mug_1,Dirty)"}
    assert home("drink", things, **options).plan[-1] == "(drink mug_2)"
    del things["mug_2"]
    mended = home("drink", things, actions=WASH, facts="(has-tap counter)", **options)
    assert mended.plan[1:] == ["(wash mug_1 counter)", "(drink mug_1)"]


def test_sightings_move_a_thing_or_make_it_missing(home):
    things = {"cup_1": "counter", "mug_1": "shelf"}
    assert (
        "(take cup_1 cabinet)" in home("drink", things, observed="AtLocation(cup_1,cabinet)").plan
    )
    mended = home("drink", things, observed="!AtLocation(cup_1,Counter)")
    assert (mended.plan[-1], mended.missing) == ("(drink mug_1)", ["cup_1"])


def test_a_saved_network_gives_states_the_map_and_sightings(home, network):
    known = network.with_place("shelf", "shelf").with_place("rack_1", "rack", within="shelf")
    known = known.with_object("cup_1", "cup").with_object("obj_7", "mug")
    known = known.observe(DIRTY_CUP).observe("AtLocation(obj_7,rack_1)")
    mended = home("drink", {"cup_1": "counter", "obj_7": None}, network=known)
    assert mended.plan[-2:] == ["(take obj_7 shelf)", "(drink obj_7)"]


def test_a_harmful_use_is_refused_and_a_doubtful_one_is_to_be_confirmed(home):
    job, options = "heat-soup-in-microwave", {"missing": "plate_1"}
    with pytest.raises(NoPlanError):
        home(job, {"plate_1": "counter", "steel_bowl_1": "counter"}, **options)
    mended = home(
        job, {"plate_1": "counter", "steel_bowl_1": "counter", "bowl_2": "shelf"}, **options
    )
    assert mended.plan[-1] == f"({job} bowl_2)"
    conditions = [a for a in mended.assumptions if a.kind == "condition"]
    assert any("metal" in a.statement and a.confirm for a in conditions)


def test_the_domain_s_own_leave_does_not_spare_a_use_the_check(home):
    things = {"plate_1": "counter", "steel_bowl_1": "counter", "glass_bowl_1": "shelf"}
    job, needs = "heat-soup-in-microwave", "(dish ?t)"
    facts = "".join(f"(dish {name})" for name in things)
    mended = home(job, things, needs=needs, facts=facts, missing="plate_1")
    assert mended.plan[-1] == f"({job} glass_bowl_1)"


@pytest.mark.parametrize(
    ("observed", "cause"),
    [
        ("cup_1 is dirty", "expected facts such as"),
        ("HasProperty(cup_2,Dirty)", "did you mean cup_1"),
        ((), "--missing, --observed"),
    ],
)
def test_observations_that_make_no_sense(home, observed, cause):
    with pytest.raises(InputError, match=cause):
        home("drink", {"cup_1": "counter"}, observed=observed)
