"""The laws of probability on seeded random questions, whatever a network has been told."""

import random
from functools import cache
from itertools import combinations

import networkx
import pytest

from situated.bln import Observation, build
from situated.bln.query import posterior
from situated.bln.query.shortcut import by_row
from situated.bln.template import EvidenceError

SEEDS = ["mug", "knife", "sock", "milk", "towel"]
KINDS = [*SEEDS, "bowl", "broom", "cup", "steel bowl", "theremin", "garden kettle", "tool"]
ATTRIBUTES = {
    "UsedFor": ["cut", "drink", "sweep", "heat food in microwave", "drive nail", "juggle"],
    "HasProperty": [
        *("fragile", "metal", "steel", "glass", "oak", "dirty", "dry", "broken", "sharp"),
        *("small", "heavy", "tiny", "edible", "toxic", "conductive", "dangerous", "wonderful"),
    ],
    "AtLocation": ["kitchen", "fridge", "cutlery drawer", "kitchen drawer", "hamper", "cabinet"],
    "BelongsAt": ["hamper", "bedroom", "kitchen sink"],
}
RULES = [
    "HasProperty(x,Sharp) => !AtLocation(x,Hamper)",
    "IsA(x,Mug) ^ HasProperty(x,Dirty) => AtLocation(x,Kitchen)",
    "HasProperty(x,Heavy) => !UsedFor(x,Drink) v HasProperty(x,Glass)",
    "P(UsedFor(x,Cut) | HasProperty(x,Metal), !HasProperty(x,Small)) = 0.6",
]
SIGHTINGS = [
    "IsA(x,Sock), AtLocation(x,cab_1)",
    "IsA(x,Knife), !UsedFor(x,Cut)",
    "IsA(x,Mug), HasProperty(x,Steel)",
    "IsA(x,Dirty_towel), AtLocation(x,Kitchen)",
    "HasProperty(mug_3,Dirty)",
]
SYNONYMS = {
    "fridge": "refrigerator",
    "fragile": "brittle",
    "hamper": "laundry basket",
    "mug": "coffee mugs",
    "broken": "damaged",
    "cabinet": "cupboard",
    "cut": "cutting",
    "towel": "towels",
}
EVERY_NETWORK = pytest.mark.parametrize("told", ["nothing", "rules", "sightings", "both", "paper"])
CLOSE = {"rel": 1e-4, "abs": 1e-6}


@cache
def network_told(told):
    network = build(SEEDS, "house", profile="paper" if told == "paper" else "default")
    network = network.with_place("cab_1", "cabinet", "kitchen").with_object("mug_3", "mug")
    if told in ("sightings", "both"):
        network = network.observe_all([Observation(facts) for facts in SIGHTINGS * 2])
    return network.with_rules(RULES) if told in ("rules", "both") else network


def questions(seed, count, told="nothing", open_share=0.1):
    """Two literals, and evidence. The paper's profile obeys the laws among its own kinds only."""
    chooser = random.Random(f"{seed} {told}")
    kinds = SEEDS if told == "paper" else KINDS

    # Under rules, an object of no given kind takes up to a second. test_rules.py has those.
    open_share = 0 if told in ("rules", "both") else open_share

    def literal():
        relation = chooser.choice([*ATTRIBUTES, "HasProperty", "IsA"])
        concepts = ATTRIBUTES.get(relation, kinds) + ["cab_1"] * (relation == "AtLocation")
        return f"{chooser.choice(['', '', '!'])}{relation}(x,{chooser.choice(concepts)})"

    for _ in range(count):
        evidence = [literal() for _ in range(chooser.randint(0, 2))]
        if chooser.random() > open_share:
            evidence.insert(0, f"IsA(x,{chooser.choice([*kinds[:11], 'mug_3'])})")
        yield literal(), literal(), evidence


def text_of(targets, evidence):
    return f"P({', '.join(targets)}{' | ' * bool(evidence)}{', '.join(evidence)})"


def possible(network, questions):
    """Those whose evidence can hold, which must be most."""
    questions, found = list(questions), []
    for first, second, evidence in questions:
        try:
            network.query(text_of([first], evidence))
            found.append((first, second, evidence))
        except EvidenceError:
            continue
    assert len(found) > len(questions) / 2
    return found


def chance(network, targets, evidence, method="auto"):
    return network.query(text_of(targets, evidence), method).probability


@EVERY_NETWORK
def test_the_product_rule_and_the_sum_rule(told):
    network = network_told(told)
    for first, second, evidence in possible(network, questions(0, 15, told)):
        denial = second[1:] if second.startswith("!") else f"!{second}"
        whole = chance(network, [first], evidence)
        both, rest = (chance(network, [first, other], evidence) for other in (second, denial))
        assert both <= whole + CLOSE["abs"]
        assert both + rest == pytest.approx(whole, **CLOSE), (first, second, evidence)
        if whole > 0:
            product = whole * chance(network, [second], [*evidence, first])
            assert both == pytest.approx(product, **CLOSE), (first, second, evidence)


@pytest.mark.parametrize("told", ["nothing", "both"])
def test_synonyms_are_equal(told):
    network, changed = network_told(told), 0
    for first, second, evidence in possible(network, questions(1, 30, open_share=0)):
        text = other = text_of([first, second], evidence)
        for word, synonym in SYNONYMS.items():
            other = other.replace(f",{word})", f",{synonym})")
        changed += other != text
        assert network.query(other).probability == network.query(text).probability
    assert changed > 10


@pytest.mark.parametrize("told", ["nothing", "both"])
@pytest.mark.parametrize(
    "rule",
    [
        "P(UsedFor(x,Paint) | HasProperty(x,Red)) = 0.9",
        "IsA(x,Trombone) => AtLocation(x,Attic)",
        "!UsedFor(knife_2,Cut)",
    ],
)
def test_an_unrelated_rule_changes_nothing(told, rule):
    network = network_told(told)
    ruled = network.with_object("knife_2", "knife").with_rules(rule)
    for first, second, evidence in possible(network, questions(2, 10, open_share=0)):
        expected = chance(network, [first, second], evidence)
        assert chance(ruled, [first, second], evidence) == pytest.approx(expected, **CLOSE)


@EVERY_NETWORK
def test_the_shortcut_equals_elimination(told, monkeypatch):
    network, calls = network_told(told), []
    monkeypatch.setattr(posterior, "by_row", lambda *given: calls.append(1) or by_row(*given))
    for first, second, evidence in possible(network, questions(3, 20, told, open_share=0.04)):
        calls.clear()
        expected = chance(network, [first, second], evidence, "exact")
        by_elimination = len(calls)
        assert chance(network, [first, second], evidence) == pytest.approx(expected, abs=1e-7)
        assert len(calls) > by_elimination


def min_fill_order(model, known):
    """pgmpy's own orders need gigabytes on these networks."""
    graph = networkx.moral_graph(networkx.DiGraph(model.edges))
    graph.add_nodes_from(model.nodes)
    graph.remove_nodes_from(known)

    def fill(node):
        return [(a, b) for a, b in combinations(graph[node], 2) if not graph.has_edge(a, b)]

    while graph:
        node = min(graph, key=lambda node: len(fill(node)))
        graph.add_edges_from(fill(node))
        graph.remove_node(node)
        yield node


@EVERY_NETWORK
def test_the_shortcut_equals_pgmpy(told):
    inference = pytest.importorskip("pgmpy.inference")
    from situated.bln.query.inquiry import Inquiry
    from situated.bln.query.posterior import ground_question

    network = network_told(told)
    for first, second, evidence in possible(network, questions(4, 6, told, open_share=0))[:2]:
        inquiry = Inquiry.of(network.situation, text_of([first], [*evidence]))
        terms = [[inquiry.term(claim) for claim in inquiry.targets[0][1]]]
        ground = ground_question(
            network.situation.model, inquiry.individuals, terms, inquiry.evidence
        )
        known = {**ground.grounding.evidence, **{str(e.atom): e.value for e in ground.evidence}}
        model, name = ground.grounding.network.to_pgmpy(), str(ground.targets[0][0].atom)
        order = [node for node in min_fill_order(model, known) if node != name]
        engine = inference.VariableElimination(model)
        found = engine.query([name], known, elimination_order=order, show_progress=False)
        expected = found.get_value(**{name: "True"})
        assert chance(network, [first], evidence) == pytest.approx(expected, abs=1e-7), second


@pytest.mark.parametrize("method", ["lw", "gibbs"])
@pytest.mark.parametrize("told", ["nothing", "both"])
def test_the_samplers_agree_with_exact_inference(told, method):
    network = network_told(told)
    for first, _, evidence in possible(network, questions(5, 8, told, open_share=0)):
        expected = pytest.approx(chance(network, [first], evidence), abs=0.02)
        assert chance(network, [first], evidence, method) == expected, (first, evidence)


@pytest.mark.parametrize(("told", "score"), [("nothing", 0.4), ("both", 0.7)])
def test_a_scene_obeys_the_same_laws(told, score):
    hypotheses = [("mug", score), ("steel bowl", 0.3)]
    scene = network_told(told).scene([{"id": "x", "hypotheses": hypotheses}])
    for first, second, _ in questions(6, 5):
        both = scene.query(text_of([first, second], [])).probability
        assert scene.which(f"{first}, {second}")[0].probability == pytest.approx(both, **CLOSE)
        assert scene.query(text_of([first, second], []), "exact").probability == pytest.approx(both)
        if (whole := scene.query(text_of([first], [])).probability) > 0:
            product = whole * scene.query(text_of([second], [first])).probability
            assert both == pytest.approx(product, **CLOSE)


def test_naming_a_kind_that_is_no_seed_adds_no_probability():
    network = network_told("nothing")
    assert (
        0
        < network.query("P(UsedFor(x,Sweep), IsA(x,Broom))").probability
        < (network.query("P(UsedFor(x,Sweep))").probability)
    )


def test_the_papers_profile_lists_the_places_of_an_object_of_no_kind():
    network = build(["sock", "mug", "milk", "apple", "broom", "book"], "house", profile="paper")
    first = network.query("P(AtLocation(x,*))").answers[0]
    sampled = network.query(f"P({first.atom})", "lw").probability
    assert first.probability == pytest.approx(sampled, abs=0.02)
