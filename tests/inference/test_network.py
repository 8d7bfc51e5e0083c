"""Making networks, and the messages for what does not make one."""

import pickle

import numpy as np
import pytest

from situated.common.errors import InputError, SituatedError
from situated.inference import (
    BOOLEAN,
    And,
    CycleError,
    Deterministic,
    GroundNetwork,
    NetworkError,
    Node,
    NoisyOr,
    Or,
    SparseTable,
    Table,
    UnknownStateError,
    UnknownVariableError,
    infer,
)

from .networks import coin, copy_of, sensor

FAIR = [0.5, 0.5]
RAIN = GroundNetwork([sensor("wet", "rain", 0.1, 0.9), coin("rain", 0.2)])


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Table([0.5, 0.495]), "sums to 0.995"),
        (lambda: Table([1.5, -0.5]), "between 0 and 1"),
        (lambda: Table([FAIR, [np.nan, 1]]), "between 0 and 1"),
        (lambda: Table([FAIR, [1]]), "array of numbers"),
        (lambda: Table(1.0), "last axis"),
        (lambda: NoisyOr([0.5, 1.1]), "between 0 and 1"),
        (lambda: NoisyOr([0.5], np.nan), "between 0 and 1"),
        (lambda: Deterministic([0.5, 1]), "state indices"),
        (lambda: And([-1]), "state indices"),
        (lambda: SparseTable([0, 0], [FAIR, FAIR], Table(FAIR)), "twice"),
        (lambda: SparseTable([0, 1], [FAIR], Table(FAIR)), "one row"),
        (lambda: SparseTable([0], [FAIR], FAIR), "back-off must be"),
        (lambda: Node("", BOOLEAN, (), Table(FAIR)), "non-empty"),
        (lambda: Node("a", ("x", "x"), (), Table(FAIR)), "twice"),
        (lambda: Node("a", (0, 1), (), Table(FAIR)), "must be strings"),
        (lambda: Node("a", (), (), Table(FAIR)), "no states"),
        (lambda: Node("a", BOOLEAN, "rain", Table(FAIR)), "tuple of strings"),
        (lambda: Node("a", BOOLEAN, (), FAIR), "needs a CPF"),
        (lambda: GroundNetwork([coin("a", 0.5), coin("a", 0.5)]), "two nodes are named a"),
    ],
)
def test_bad_parts_are_refused(make, message):
    with pytest.raises(NetworkError, match=message):
        make()


@pytest.mark.parametrize(
    "cpf",
    [
        Table(FAIR),
        Deterministic([0, 1, 2]),
        NoisyOr([0.5]),
        Or([3]),
        And([0, 0]),
        SparseTable([3], [FAIR], Table(FAIR)),
        SparseTable([0], [FAIR], NoisyOr([0.5, 0.5])),
    ],
)
def test_a_cpf_must_fit_its_node(cpf):
    kind = Node("kind", ("a", "b", "c"), (), Table([0.2, 0.3, 0.5]))
    with pytest.raises(NetworkError, match="node child: "):
        GroundNetwork([kind, Node("child", BOOLEAN, ("kind",), cpf)])


def test_a_cycle_is_named():
    nodes = [copy_of("tail", "a"), copy_of("a", "c"), copy_of("b", "a"), copy_of("c", "b")]
    with pytest.raises(CycleError, match="cycle: a -> b -> c -> a"):
        GroundNetwork(nodes)


def test_an_unknown_parent_is_named():
    with pytest.raises(UnknownVariableError, match="a has a parent 'ghost'"):
        GroundNetwork([copy_of("a", "ghost")])


def test_a_network_does_not_follow_changes_to_its_arguments_or_answers():
    prior = np.array([0.25, 0.75])
    network = GroundNetwork([Node("a", BOOLEAN, (), Table(prior))])
    prior[:] = FAIR
    infer(network).probabilities("a")[:] = FAIR
    assert infer(network)["a"] == {"False": 0.25, "True": 0.75}
    with pytest.raises(ValueError, match="read-only"):
        network["a"].cpf.probabilities[0] = 1


def test_a_network_can_be_sent_to_another_process():
    expected = infer(RAIN)["wet"]
    assert infer(pickle.loads(pickle.dumps(RAIN)))["wet"] == expected


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"evidence": {"rian": "True"}}, UnknownVariableError, "did you mean rain"),
        ({"evidence": {"rain": True}}, UnknownStateError, "'False', 'True'"),
        ({"evidence": ["rain"]}, InputError, "must be a mapping"),
        ({"query": "rain"}, InputError, "list of variable names"),
        ({"query": ["snow"]}, UnknownVariableError, "snow"),
        ({"soft_evidence": {"rain": [1]}}, InputError, "each of its 2 states"),
        ({"soft_evidence": {"rain": [1, -1]}}, InputError, "0 or more"),
        ({"soft_evidence": {"rain": [1, np.nan]}}, InputError, "finite"),
        ({"soft_evidence": {"rain": {"True": 1}}}, InputError, "each of its 2 states"),
        ({"soft_evidence": {"rain": {"yes": 1}}}, UnknownStateError, "yes"),
        ({"method": "magic"}, InputError, "auto, exact, lw, gibbs"),
        ({"samples": 0}, InputError, "samples must be"),
        ({"samples": 10**12}, SituatedError, "too many samples"),
        ({"seed": -1}, InputError, "seed must be"),
        ({"threads": 1.5}, InputError, "threads must be"),
        ({"tolerance": np.nan}, InputError, "tolerance must be"),
        ({"time_budget": 0}, InputError, "time_budget must be"),
    ],
)
def test_bad_arguments_are_refused(arguments, error, message):
    with pytest.raises(error, match=message):
        infer(RAIN, **arguments)


def test_a_posterior_holds_what_was_queried():
    assert list(infer(RAIN, {"wet": "True"})) == ["wet", "rain"]
    posterior = infer(RAIN, {"wet": "True"}, query=["rain"])
    assert dict(posterior) == {"rain": pytest.approx({"False": 8 / 26, "True": 18 / 26})}
    assert (posterior.method, posterior.samples) == ("exact", 0)
    assert posterior.stderr("rain").tolist() == [0, 0]
    with pytest.raises(UnknownVariableError, match="wet was not queried"):
        posterior["wet"]
