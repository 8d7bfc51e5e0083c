"""Building networks and querying them."""

import itertools
import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from situated.bln import SituatedError, build, network_for_query
from situated.bln.model.counts import simulate_and_count

SEEDS = ["frying pan", "pan", "saucepan", "sock", "broom", "knife"]


@pytest.fixture(scope="module")
def network():
    return build(SEEDS, environment="house")


def test_the_mission_query(network):
    assert network.query("P(UsedFor(x,Saute) | IsA(x,Frying_pan))").probability > 0.7
    assert network.query("P(UsedFor(x,Saute) | IsA(x,Sock))").probability < 0.1


@pytest.mark.parametrize(
    ("seed", "fact"),
    [
        ("garlic", "IsA(x,Flavorer)"),
        ("stove", "UsedFor(x,Heat)"),
        ("washing_machine", "IsA(x,Appliance)"),
        ("sock", "AtLocation(x,Dresser)"),
        ("towel", "HasProperty(x,Cotton)"),
        ("rag", "IsA(x,Piece_of_cloth)"),
        ("soap", "AtLocation(x,Sink)"),
        ("paper_towel", "HasProperty(x,Paper)"),
        ("broom", "UsedFor(x,Sweep)"),
    ],
)
def test_the_papers_sample_facts_are_likely(seed, fact):
    query = f"P({fact} | IsA(x,{seed}))"
    assert network_for_query(query).query(query).probability > 0.5


@pytest.mark.parametrize("method", ["lw", "gibbs"])
def test_samplers_agree_with_exact_inference_on_wildcards(network, method):
    for query in ("P(AtLocation(x,*) | IsA(x,Sock))", "P(IsA(x,*) | UsedFor(x,Cut))"):
        exact = {answer.atom: answer.probability for answer in network.query(query, "exact")}
        sampled = network.query(query, method, seed=1)
        assert sampled.method == method
        assert {a.atom: a.probability for a in sampled} == pytest.approx(exact, abs=0.02)


@pytest.mark.parametrize("kind", ["Sock", "Pan", "Theremin", "Red_wok"])
@pytest.mark.parametrize("target", ["UsedFor(x,*)", "!AtLocation(x,Attic)"])
def test_the_shortcut_gives_what_elimination_does(network, kind, target):
    query = f"P({target} | IsA(x,{kind}))"
    taught = network.observe("IsA(x,Saucepan), UsedFor(x,Cook)")
    read, inferred = (sorted(taught.query(query, method)) for method in ("auto", "exact"))
    assert [a.probability for a in read] == pytest.approx([a.probability for a in inferred])
    assert [(*a[:2], a.basis) for a in read] == [(*a[:2], a.basis) for a in inferred]


def test_answers_obey_bayes_rule(network):
    def p(text):
        return network.query(f"P({text})").probability

    joint = p("UsedFor(x,Sweep), IsA(x,Broom)")
    assert p("IsA(x,Broom) | UsedFor(x,Sweep)") == pytest.approx(joint / p("UsedFor(x,Sweep)"))
    assert p("UsedFor(x,Sweep) | IsA(x,Broom)") == pytest.approx(joint / p("IsA(x,Broom)"))


def test_an_object_is_one_kind_and_all_that_is_above_it(network):
    assert network.query("P(IsA(x,Broom) | IsA(x,Saucepan))").probability == 0
    assert network.query("P(IsA(x,Pan) | IsA(x,Saucepan))").probability == pytest.approx(1)
    assert 0 < network.query("P(IsA(x,Saucepan) | IsA(x,Pan))").probability < 1


def test_several_objects_are_independent(network):
    both = "P(UsedFor(a,Cut), UsedFor(b,Sweep) | IsA(a,Knife), IsA(b,Broom))"
    cut, sweep = (
        network.rank("UsedFor", "knife", ["cut"]),
        network.rank("UsedFor", "broom", ["sweep"]),
    )
    assert network.query(both).probability == pytest.approx(
        cut[0].probability * sweep[0].probability
    )


@pytest.mark.parametrize("name", ["sock", "pan", "knee high boots"])
def test_rank_gives_each_name_as_spelt_with_the_querys_probability(network, name):
    among = ["Dresser", "ovens", "kitchen_cabinet", "dresser"]
    ranked = network.rank("AtLocation", name, among)
    assert sorted(answer.name for answer in ranked) == sorted(among)
    assert [a.probability for a in ranked] == sorted((a.probability for a in ranked), reverse=True)
    for answer in ranked:
        query = f"P(AtLocation(x,{answer.name}) | IsA(x,{name}))"
        assert answer.probability == pytest.approx(network.query(query).probability, abs=1e-6)


def test_synonyms_get_the_same_answers(network):
    uses = ["fry", "sweep", "beat eggs"]
    assert [a.probability for a in network.rank("UsedFor", "skillet", uses)] == [
        a.probability for a in network.rank("UsedFor", "frying pan", uses)
    ]


def test_a_network_for_one_answer_gives_the_full_networks():
    query = "P(UsedFor(x,Cut), AtLocation(x,Drawer) | IsA(x,Knife))"
    bare = network_for_query(query).query(query)
    assert bare.probability == pytest.approx(build(["knife"]).query(query).probability, abs=2e-4)


def test_the_same_seeds_in_any_order_give_the_same_file(network, tmp_path):
    network.query("P(UsedFor(x,Juggle) | IsA(x,Trombone))")  # A query changes nothing.
    network.save(tmp_path / "first")
    build(random.Random(0).sample(SEEDS, len(SEEDS)), "house").save(tmp_path / "second")
    assert (tmp_path / "first").read_bytes() == (tmp_path / "second").read_bytes()


def test_counting_simulated_evidence_recovers_the_strengths():
    strengths = np.random.default_rng(0).random(1000)
    assert np.abs(simulate_and_count(strengths, 10_000) - strengths).max() < 0.001


def test_an_environment_keeps_other_places_out():
    def places(environment):
        return {a.name for a in build(["sock"], environment).rank("AtLocation", "sock")}

    assert places("house") & {"bedroom", "sock drawer"} == {"bedroom", "sock drawer"}
    assert "sock drawer" in places(None) - places("supermarket")


def test_threads_that_share_a_network_get_the_serial_answers():
    pairs = itertools.product(["Cut", "Sweep", "Polish", "Wear"], ["Knife", "Rake", "Scarf"])
    queries = [f"P(UsedFor(x,{use}) | IsA(x,{kind}))" for use, kind in pairs] * 3
    shared, serial = build(["knife"]), build(["knife"])
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(shared.query, queries)) == [serial.query(q) for q in queries]


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("P(UsedFor(x,Cut | IsA(x,Knife))", r"column \d+(.|\n)*\^"),
        ("P(Likes(x,Cut))", "unknown relation 'Likes'"),
        ("P(UsedFor(x,Cut) | IsA(x,Knfe))", "did you mean .*knife"),
        ("P(UsedFor(x,Cut) | IsA(x,Saucepan), !IsA(x,Pan))", "Saucepan.*Pan|Pan.*Saucepan"),
        ("P(UsedFor(x,*), AtLocation(x,*))", "one wildcard"),
        ("P(UsedFor(x,Cut) | IsA(x,*))", "cannot be evidence"),
        ("P(UsedFor(Cut))", "an object and a concept"),
    ],
)
def test_a_bad_query_gets_a_message_that_names_the_cause(network, query, message):
    with pytest.raises(SituatedError, match=message):
        network.query(query)


@pytest.mark.parametrize("words", [[], "sock", ["sock", 3], None])
def test_seeds_must_be_a_list_of_words(words):
    with pytest.raises(SituatedError):
        build(words)
