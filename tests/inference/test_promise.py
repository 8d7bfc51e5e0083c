"""Cases in which other engines go wrong silently. Every method must get each right."""

import numpy as np
import pytest

from situated.inference import (
    BOOLEAN,
    And,
    Deterministic,
    GroundNetwork,
    ImpossibleEvidenceError,
    Node,
    NoisyOr,
    Or,
    SparseTable,
    Table,
    infer,
)

from .networks import (
    METHODS,
    agreement,
    all_pairs,
    coin,
    copy_of,
    enumerate_marginals,
    largest_error,
    marginals_of,
    names,
    random_network,
    sensor,
    star,
)

pytestmark = pytest.mark.parametrize("method", METHODS)


def near(expected, method):
    return pytest.approx(expected, abs=1e-9 if method == "exact" else 0.02)


def test_impossible_evidence_is_named_even_if_the_query_is_unrelated(method):
    network = GroundNetwork(
        [coin("Pan", 0.1), Node("Utensil", BOOLEAN, ("Pan",), NoisyOr([1], 0.2))]
        + [coin(name, 0.5) for name in ("Red", "Wet")]
    )
    evidence = {"Red": "True", "Pan": "True", "Utensil": "False"}
    with pytest.raises(ImpossibleEvidenceError, match="Pan=True and Utensil=False") as caught:
        infer(network, evidence, query=["Wet"], method=method)
    assert caught.value.conflict == {"Pan": "True", "Utensil": "False"}


def test_soft_evidence_can_be_part_of_a_conflict(method):
    network = GroundNetwork([coin("a", 0.5), copy_of("b", "a"), copy_of("c", "a")])
    with pytest.raises(ImpossibleEvidenceError) as caught:
        infer(network, {"b": "True"}, soft_evidence={"c": [3, 0], "a": [1, 2]}, method=method)
    assert caught.value.conflict == {"b": "True", "c": (3, 0)}


@pytest.mark.parametrize("by_search", [False, True])
def test_conflicts_are_minimal(method, by_search, monkeypatch):
    if by_search:
        monkeypatch.setattr("situated.inference.conflicts._ELIMINATION_SECONDS", 0)
    conflicts = 0
    for seed in range(25):
        network = random_network(seed)
        evidence = {node.name: node.states[-1] for node in network.nodes[:6]}
        if enumerate_marginals(network, evidence) is not None:
            continue
        with pytest.raises(ImpossibleEvidenceError) as caught:
            infer(network, evidence, method=method)
        conflict = caught.value.conflict
        assert enumerate_marginals(network, conflict) is None
        for spared in conflict:
            rest = {name: state for name, state in conflict.items() if name != spared}
            assert enumerate_marginals(network, rest) is not None
        conflicts += 1
    assert conflicts > 10


def test_impossible_evidence_in_a_network_too_wide_to_sum(method):
    nodes, evidence = all_pairs(32, agreement(0.9, 0.89))
    ring = {"x": ("cause0", "cause11"), "y": ("cause11", "cause22"), "z": ("cause22", "cause0")}
    differ = Deterministic([[0, 1], [1, 0]])
    nodes += [Node(name, BOOLEAN, parents, differ) for name, parents in ring.items()]
    with pytest.raises(ImpossibleEvidenceError) as caught:
        infer(GroundNetwork(nodes), evidence | dict.fromkeys(ring, "True"), method=method)
    assert set(caught.value.conflict) == set(ring)


def test_800_observations_do_not_underflow(method):
    # The first 400 favour False by 9**400, and the rest undo that.
    nodes = [coin("cause", 0.3), copy_of("same", "cause")]
    nodes += [sensor(name, "cause", 0.9, 0.1) for name in names("against", 400)]
    nodes += [sensor(name, "same", 0.1, 0.9) for name in names("for", 400)]
    evidence = {node.name: "True" for node in nodes[2:]}
    posterior = infer(GroundNetwork(nodes), evidence, method=method)
    assert posterior["cause"]["True"] == near(0.3, method)


def test_unlikely_evidence_is_not_impossible(method):
    nodes = [coin("cause", 0.5), copy_of("proof", "cause")]
    nodes += [sensor(name, "cause", 0.9, 0.1) for name in names("against", 400)]
    evidence = {node.name: "True" for node in nodes[1:]}
    assert infer(GroundNetwork(nodes), evidence, method=method)["cause"]["True"] == 1


def test_a_cause_of_prior_1e_7(method):
    network = GroundNetwork([coin("cause", 1e-7), sensor("alarm", "cause", 1e-9, 1.0)])
    posterior = infer(network, {"alarm": "True"}, method=method)
    assert posterior["cause"]["True"] == near(1e-7 / (1e-7 + (1 - 1e-7) * 1e-9), method)
    assert posterior.effective_samples > 5000


def test_a_deterministic_chain_longer_than_the_recursion_limit(method):
    links = names("link", 1500)
    nodes = [coin(links[0], 0.3), *map(copy_of, links[1:], links)]
    network = GroundNetwork([sensor("end", links[-1], 0.2, 0.7), *reversed(nodes)])
    posterior = infer(network, {"end": "True"}, method=method)
    assert posterior["link0"]["True"] == near(0.3 * 0.7 / (0.3 * 0.7 + 0.7 * 0.2), method)


def test_soft_evidence_is_a_likelihood(method):
    network = GroundNetwork([coin("pan", 0.01)])
    posterior = infer(network, soft_evidence={"pan": {"True": 0.8, "False": 0.2}}, method=method)
    assert posterior["pan"]["True"] == near(0.008 / (0.008 + 0.99 * 0.2), method)


def wide(cpf, prior):
    parents = names("parent", 70)
    return GroundNetwork([*(coin(p, prior) for p in parents), Node("child", BOOLEAN, parents, cpf)])


def test_a_70_parent_noisy_or(method):
    network = wide(NoisyOr([0.6] * 70, 0.01), 0.01)
    true, given_one = 1 - 0.99 * 0.994**70, 1 - 0.99 * 0.4 * 0.994**69
    assert infer(network, method=method)["child"]["True"] == near(true, method)
    posterior = infer(network, {"child": "True"}, method=method)
    assert posterior["parent7"]["True"] == near(0.01 * given_one / true, method)


def test_70_parent_gates(method):
    tests = [1, 0] * 35
    posterior = infer(wide(And(tests), 0.5), {"child": "True"}, method=method)
    assert [posterior[name]["True"] for name in names("parent", 70)] == tests
    posterior = infer(wide(Or(tests), 0.5), {"child": "False"}, method=method)
    assert [posterior[name]["False"] for name in names("parent", 70)] == tests


def test_rows_keyed_on_70_parents(method):
    keys = np.zeros((2, 70), int)
    keys[1, 3] = 1
    network = wide(SparseTable(keys, [[0.7, 0.3], [0.9, 0.1]], NoisyOr([0.6] * 70)), 0.01)
    true = 1 - 0.994**70 + 0.99**70 * 0.3 + 0.01 * 0.99**69 * (0.1 - 0.6)
    assert infer(network, method=method)["child"]["True"] == near(true, method)
    posterior = infer(network, {"child": "True"}, method=method)
    with_third = 0.01 * (1 - 0.4 * 0.994**69 + 0.99**69 * (0.1 - 0.6))
    assert posterior["parent3"]["True"] == near(with_third / true, method)


def test_200_marginals_are_not_a_joint(method):
    uses = [sensor(name, "pan", 0.1, 0.8) for name in names("use", 200)]
    posterior = infer(GroundNetwork([coin("pan", 0.5), *uses]), {"use0": "True"}, method=method)
    expected = near((0.8 * 0.8 + 0.1 * 0.1) / 0.9, method)
    assert [posterior[use.name]["True"] for use in uses[1:]] == [expected] * 199


def test_parents_are_read_in_the_order_of_the_node(method):
    table = np.array([[[0.9, 0.1], [0.2, 0.8]], [[0.6, 0.4], [0.5, 0.5]]])
    for parents, rows in ((("a", "b"), table), (("b", "a"), table.transpose(1, 0, 2))):
        nodes = [coin("a", 0.5), coin("b", 0.5), Node("c", BOOLEAN, parents, Table(rows))]
        posterior = infer(GroundNetwork(nodes), {"a": "False", "b": "True"}, method=method)
        assert posterior["c"]["True"] == near(0.8, method)


@pytest.mark.parametrize("kinds", [20, 5000])
@pytest.mark.parametrize(
    "evidence", [{"IsPan": "True"}, {"At_1": "True", "Room": "True"}, {"IsTool": "False"}]
)
def test_stars(kinds, evidence, method):
    network = GroundNetwork(star(kinds, places=3))
    truth = enumerate_marginals(network, evidence) if kinds == 20 else None
    truth = truth or marginals_of(infer(network, evidence))
    assert largest_error(infer(network, evidence, method=method), truth) < 0.02


def test_100_objects_in_one_network(method):
    network = GroundNetwork([node for at in range(100) for node in star(20, 0, 2, f"({at})")])
    alone = enumerate_marginals(GroundNetwork(star(20, 0, 2)), {"Room": "True"})
    posterior = infer(network, {f"Room({at})": "True" for at in range(100)}, method=method)
    for at in range(100):
        assert posterior.probabilities(f"Kind({at})") == near(alone["Kind"], method)
