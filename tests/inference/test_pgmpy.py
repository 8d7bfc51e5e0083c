"""Conversion to and from pgmpy, which also serves as a second source of truth."""

import gzip
import json
from pathlib import Path

import numpy as np
import pytest

from situated.common.errors import LimitError
from situated.inference import BOOLEAN, GroundNetwork, NetworkError, Node, NoisyOr, infer

from .networks import METHODS, coin, enumerate_marginals, largest_error, names, random_network

pytest.importorskip("pgmpy")

from pgmpy.factors.discrete import TabularCPD
from pgmpy.inference import VariableElimination
from pgmpy.models import DiscreteBayesianNetwork
from pgmpy.readwrite import BIFReader

NETWORKS = Path(__file__).parents[3] / "shared" / "data" / "networks"


def check_against_pgmpy(model, network, evidence):
    oracle = VariableElimination(model)
    truth = {
        name: oracle.query([name], evidence, show_progress=False).values
        for name in network
        if name not in evidence
    }
    for method in METHODS:
        posterior = infer(network, evidence, query=truth, method=method)
        assert largest_error(posterior, truth) < (1e-6 if method == "exact" else 0.02)


@pytest.mark.parametrize("seed", range(12))
def test_random_networks_agree_with_pgmpy_and_survive_the_round_trip(seed):
    network = random_network(seed)
    prior = enumerate_marginals(network, {})
    model = network.to_pgmpy()
    check_against_pgmpy(model, network, {"v8": f"s{prior['v8'].argmax()}"})
    assert largest_error(infer(GroundNetwork.from_pgmpy(model)), prior) < 1e-12


@pytest.mark.skipif(not NETWORKS.is_dir(), reason="needs the benchmark networks")
@pytest.mark.parametrize("name", ["asia", "alarm"])
def test_published_networks(name):
    text = gzip.decompress((NETWORKS / f"{name}.bif.gz").read_bytes()).decode()
    model = BIFReader(string=text).get_model()
    evidence = json.loads((NETWORKS / "evidence.json").read_text())[name]
    check_against_pgmpy(model, GroundNetwork.from_pgmpy(model), evidence)


def test_rows_are_matched_by_label_and_not_by_position():
    model = DiscreteBayesianNetwork([("a", "b")])
    states = {"a": ["y", "x"], "b": [False, True]}
    model.add_cpds(
        TabularCPD("a", 2, [[0.3], [0.7]], state_names={"a": ["x", "y"]}),
        TabularCPD("b", 2, [[0.9, 0.2], [0.1, 0.8]], ["a"], [2], states),
    )
    posterior = infer(GroundNetwork.from_pgmpy(model), {"a": "x"})
    assert posterior["b"] == pytest.approx({"False": 0.2, "True": 0.8})


def test_a_model_without_its_cpds_is_refused():
    with pytest.raises(NetworkError, match="no tabular CPD for a"):
        GroundNetwork.from_pgmpy(DiscreteBayesianNetwork([("a", "b")]))


def test_a_wide_cpf_is_not_expanded_for_pgmpy():
    parents = names("parent", 70)
    child = Node("child", BOOLEAN, parents, NoisyOr(np.full(70, 0.5)))
    with pytest.raises(LimitError, match="full table of child"):
        GroundNetwork([*(coin(name, 0.5) for name in parents), child]).to_pgmpy()
