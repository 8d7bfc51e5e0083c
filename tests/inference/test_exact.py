"""Exact inference against enumeration, by every route that it can take."""

import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from situated.inference import (
    BOOLEAN,
    GroundNetwork,
    ImpossibleEvidenceError,
    IntractableError,
    Node,
    NoisyOr,
    exact_kernel,
    exact_planner,
    infer,
)
from situated.inference.evidence import read_evidence
from situated.inference.exact_numpy import NumpyRunner

from .networks import (
    agreement,
    all_pairs,
    all_pairs_marginals,
    coin,
    enumerate_marginals,
    largest_error,
    names,
    random_evidence,
    random_network,
    star,
)


@pytest.mark.parametrize("seed", range(60))
def test_changing_evidence_on_a_random_network(seed):
    network = random_network(seed)
    for round_ in (0, 1, 2, 3, 3, 3):
        hard, soft = random_evidence(network, 10 * seed + round_)
        truth = enumerate_marginals(network, hard, soft)
        if truth is None:
            with pytest.raises(ImpossibleEvidenceError):
                infer(network, hard, soft_evidence=soft)
        else:
            assert largest_error(infer(network, hard, soft_evidence=soft), truth) < 1e-12


@pytest.mark.parametrize("seed", range(20))
def test_each_variable_queried_alone(seed):
    network = random_network(seed)
    _, soft = random_evidence(network, seed)
    truth = enumerate_marginals(network, {}, soft)
    for name in network:
        assert largest_error(infer(network, query=[name], soft_evidence=soft), truth) < 1e-12


@pytest.mark.parametrize("split", [False, True])
@pytest.mark.parametrize("seed", range(30))
def test_every_runner_of_a_plan(seed, split, monkeypatch):
    if split:
        monkeypatch.setattr(exact_planner._Group, "is_narrow", False)
        monkeypatch.setattr(exact_planner, "_cost", lambda groups: 0 if groups else np.inf)
        monkeypatch.setattr(exact_kernel, "_SHARED_WORK", 8)
    network = random_network(seed, count=12, most_parents=3)
    _, soft = random_evidence(network, seed)
    last = "v11" if "v11" not in soft else "v10"
    hard = {last: network[last].states[enumerate_marginals(network, {})[last].argmax()]}
    truth = enumerate_marginals(network, hard, soft)
    evidence = read_evidence(network, hard, soft)
    program = exact_planner.plan(network.graph, *evidence, network.variables.values())
    for weights in (
        NumpyRunner(program).run(evidence),
        NumpyRunner(program).run_in_logarithms(evidence),
        exact_kernel.KernelRunner(program).run(evidence, threads=2),
    ):
        for name in set(network) - {last}:
            row = weights[network.variable(name)]
            assert np.abs(row / row.sum() - truth[name]).max() < 1e-12


def test_a_star_with_a_sparse_table():
    network = GroundNetwork(star(20))
    for evidence in ({"IsPan": "True"}, {"Both": "True", "At_0": "False"}, {"Kind": "k19"}):
        truth = enumerate_marginals(network, evidence)
        assert largest_error(infer(network, evidence), truth) < 1e-12


def test_all_marginals_where_one_junction_tree_would_be_too_wide():
    chance = np.random.default_rng(0)
    causes = names("cause", 80)
    effects = [
        Node(name, BOOLEAN, tuple(map(str, chance.choice(causes, 6, False))), NoisyOr([0.5] * 6))
        for name in names("effect", 200)
    ]
    network = GroundNetwork([*(coin(cause, 0.1) for cause in causes), *effects])
    posterior = infer(network, {"effect0": "False"}, method="exact")
    lowered = 0.1 * 0.5 / (0.1 * 0.5 + 0.9)
    for effect in effects[1:]:
        shared = len(set(effect.parents) & set(effects[0].parents))
        quiet = (1 - 0.5 * lowered) ** shared * (1 - 0.5 * 0.1) ** (6 - shared)
        assert posterior[effect.name]["False"] == pytest.approx(quiet)


def test_a_wide_network_is_the_same_on_any_number_of_threads():
    nodes, evidence = all_pairs(21, agreement(0.9, 0.85))
    network = GroundNetwork(nodes)
    truth = all_pairs_marginals(nodes, 21, 0.9, 0.85)
    one, two = (infer(network, evidence, query=truth, threads=count) for count in (1, 2))
    assert one.method == "exact"
    assert largest_error(one, truth) < 1e-10
    assert dict(one) == dict(two)


@pytest.mark.parametrize(("causes", "message"), [(31, "needs about .* GB"), (50, "too densely")])
def test_too_wide_a_network_is_refused_before_allocating(causes, message):
    nodes, evidence = all_pairs(causes, agreement(0.9, 0.8))
    network = GroundNetwork(nodes)
    tracemalloc.start()
    try:
        with pytest.raises(IntractableError, match=message):
            infer(network, evidence, method="exact")
        assert tracemalloc.get_traced_memory()[1] < 20e6
    finally:
        tracemalloc.stop()


def test_a_wide_part_that_the_query_does_not_need_is_pruned():
    causes = [coin(name, 0.5) for name in names("cause", 50)]
    effects = all_pairs(50, agreement(0.9, 0.7))[0][len(causes) :]
    network = GroundNetwork(causes + effects)
    posterior = infer(network, query=[effects[0].name], method="exact")
    assert posterior[effects[0].name]["True"] == pytest.approx((0.9 + 0.7) / 2)


def test_new_values_of_the_same_observations_need_no_new_plan(monkeypatch):
    network = GroundNetwork(star(20))
    infer(network, {"IsPan": "True"})
    monkeypatch.delattr("situated.inference.exact.plan")
    truth = enumerate_marginals(network, {"IsPan": "False"})
    assert largest_error(infer(network, {"IsPan": "False"}), truth) < 1e-12


def test_threads_may_share_a_network():
    network = GroundNetwork(star(20, places=3))
    cases = [{name: state} for name in list(network)[1:] for state in BOOLEAN]
    truths = [enumerate_marginals(network, evidence) for evidence in cases]
    with ThreadPoolExecutor(4) as pool:
        posteriors = list(pool.map(lambda evidence: infer(network, evidence), cases * 20))
    assert max(map(largest_error, posteriors, truths * 20)) < 1e-12
