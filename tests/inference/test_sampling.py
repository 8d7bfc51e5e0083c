"""The samplers: their stated errors, their refusals, and networks too wide for one block."""

import numpy as np
import pytest

from situated.inference import (
    BOOLEAN,
    ConvergenceError,
    GroundNetwork,
    Node,
    Table,
    engine,
    gibbs,
    importance_sampler,
    infer,
    proposals,
)

from .networks import (
    agreement,
    all_pairs,
    all_pairs_marginals,
    coin,
    copy_of,
    enumerate_marginals,
    largest_error,
    names,
    random_evidence,
    random_network,
    random_rows,
    sensor,
    star,
)

SAMPLERS = ("lw", "gibbs")


@pytest.fixture
def narrow(monkeypatch):
    """Make small networks take the routes of wide ones: split buckets and several blocks."""
    monkeypatch.setattr(proposals, "_INFORMED_ENTRIES", 8)
    monkeypatch.setattr(proposals, "_OWN_ENTRIES_MULTIPLE", 0)
    monkeypatch.setattr(importance_sampler, "_ADEQUATE_WEIGHT", 1.0)
    monkeypatch.setattr(engine, "_ONE_BLOCK", 0)
    monkeypatch.setattr(gibbs, "_FIRST_CLIQUE", 8)


def possible_cases(count):
    for seed in range(count):
        network = random_network(seed)
        hard, soft = random_evidence(network, seed)
        truth = enumerate_marginals(network, hard, soft)
        if truth is not None:
            yield seed, network, hard, soft, truth


def check_stated_errors(method, cases, samples):
    scores = []
    for seed, network, hard, soft, truth in possible_cases(cases):
        found = infer(network, hard, soft_evidence=soft, method=method, seed=seed, samples=samples)
        assert (found.method, found.samples) == (method, samples or found.samples)
        assert samples or largest_error(found, truth) < 0.02
        for name in network.variables.keys() - hard.keys():
            score = np.abs(found.probabilities(name) - truth[name]) / found.stderr(name)
            assert score.max() < 5
            assert not found.probabilities(name)[truth[name] == 0].any()
            scores += score[(truth[name] > 0.02) & (truth[name] < 0.98)].tolist()
    # A normal error is within one standard error 68% of the time, and within two 95%.
    assert 0.58 < np.mean(np.array(scores) < 1) < 0.78
    assert np.mean(np.array(scores) < 2) > 0.91


@pytest.mark.parametrize("samples", [None, 5001])
@pytest.mark.parametrize("method", SAMPLERS)
def test_stated_errors_cover_the_truth(method, samples):
    check_stated_errors(method, 100, samples)


@pytest.mark.parametrize("method", SAMPLERS)
def test_stated_errors_cover_the_truth_by_the_routes_of_wide_networks(method, narrow):
    check_stated_errors(method, 50, None)


@pytest.mark.parametrize("method", SAMPLERS)
def test_a_rare_cause_behind_deterministic_links_by_the_routes_of_wide_networks(method, narrow):
    links = names("link", 30)
    nodes = [coin(links[0], 1e-7), *map(copy_of, links[1:], links)]
    network = GroundNetwork([*nodes, sensor("alarm", links[-1], 1e-7, 1.0)])
    posterior = infer(network, {"alarm": "True"}, method=method)
    assert posterior["link0"]["True"] == pytest.approx(0.5, abs=0.02)


def test_gibbs_moves_between_kinds_with_several_blocks(narrow):
    network = GroundNetwork(star(20, places=4))
    evidence = {"Both": "False", "Room": "True"}
    truth = enumerate_marginals(network, evidence)
    assert largest_error(infer(network, evidence, method="gibbs"), truth) < 0.02


@pytest.mark.parametrize("size", [3, 13, 300])
def test_draws_follow_their_table(size):
    prior = random_rows(np.random.default_rng(size), (size,))
    network = GroundNetwork([Node("a", names("s", size), (), Table(prior))])
    found = infer(network, method="lw", samples=2_000_000).probabilities("a")
    assert (np.abs(found - prior) <= 5 * np.sqrt(prior * (1 - prior) / 2e6)).all()


def test_a_whole_block_in_one_state_is_tallied():
    network = GroundNetwork([coin("sure", 1.0)])
    assert infer(network, method="lw", samples=100_000)["sure"] == {"False": 0, "True": 1}


def test_draws_of_different_variables_are_independent():
    sources = names("source", 6)
    parity = np.indices([2] * 6).sum(axis=0) % 2
    check = Node("odd", BOOLEAN, sources, Table(np.stack([1 - parity, parity], axis=-1)))
    network = GroundNetwork([*(coin(name, 0.5) for name in sources), check])
    found = infer(network, method="lw", samples=16_000_000)["odd"]["True"]
    assert found == pytest.approx(0.5, abs=4 * 0.5 / 4000)


@pytest.mark.parametrize("method", ["auto", *SAMPLERS])
def test_a_network_too_wide_for_exact_inference(method):
    nodes, evidence = all_pairs(34, agreement(0.9, 0.88))
    truth = all_pairs_marginals(nodes, 34, 0.9, 0.88)
    posterior = infer(GroundNetwork(nodes), evidence, query=truth, method=method, tolerance=0.04)
    assert posterior.method in SAMPLERS
    assert largest_error(posterior, truth) < 0.04


def test_gibbs_joins_modes_in_one_large_block():
    nodes, evidence = all_pairs(21, agreement(0.9, 0.1))
    truth = all_pairs_marginals(nodes, 21, 0.9, 0.1)
    posterior = infer(GroundNetwork(nodes), evidence, query=truth, method="gibbs", samples=20_000)
    assert largest_error(posterior, truth) < 0.02


def test_gibbs_refuses_when_its_chains_stick_in_different_modes():
    nodes, evidence = all_pairs(34, agreement(0.9, 0.1))
    with pytest.raises(ConvergenceError, match="chains still disagree"):
        infer(GroundNetwork(nodes), evidence, method="gibbs", samples=5000)


@pytest.mark.parametrize("method", SAMPLERS)
def test_a_tighter_tolerance_is_met(method):
    network = GroundNetwork(star(20, places=2))
    posterior = infer(network, {"Room": "True"}, method=method, tolerance=0.002)
    assert largest_error(posterior, enumerate_marginals(network, {"Room": "True"})) < 0.002


@pytest.mark.parametrize("method", SAMPLERS)
def test_too_few_samples_are_refused(method):
    with pytest.raises(ConvergenceError, match=r"effective sample size of 5, .* more samples"):
        infer(GroundNetwork([coin("a", 0.5)]), method=method, samples=5)


@pytest.mark.parametrize("method", SAMPLERS)
def test_running_out_of_time_is_a_refusal(method):
    with pytest.raises(ConvergenceError, match="raise time_budget"):
        infer(GroundNetwork(star(20)), method=method, tolerance=1e-6, time_budget=0.01)


def test_auto_gives_the_reason_of_every_method():
    nodes, evidence = all_pairs(34, agreement(0.9, 0.88))
    with pytest.raises(ConvergenceError, match=r"exact: .*\nlw: .*\ngibbs: "):
        infer(GroundNetwork(nodes), evidence, tolerance=1e-6, time_budget=0.01)


@pytest.mark.parametrize("method", SAMPLERS)
def test_a_seed_gives_one_answer_on_any_number_of_threads(method, narrow):
    network = GroundNetwork(star(20, places=2))

    def answer(seed, threads):
        return dict(infer(network, {"Room": "True"}, method=method, seed=seed, threads=threads))

    assert answer(1, 1) == answer(1, 2) == answer(1, 5) != answer(2, 1)
