"""An argument of the wrong type gets a `SituatedError`."""

from pathlib import Path

import pytest

from situated.bln import SituatedError, load, read_seeds, update
from situated.bln.probcog import learn_from_files, read_problem
from situated.bln.template import Constraint, Fragment, Function, Model, ask, ground, learn
from situated.inference import Table
from situated.scenarios import read_labels

MODELS = Path(__file__).parents[1] / "probcog" / "models"
LAWN, KITCHEN = MODELS / "lawn.bif", MODELS / "kitchen.blnd"
WET = Function("wet", ("thing",))
MODEL = Model([WET], [Fragment(WET("x"), (), Table([0.5, 0.5]))])

CALLS = {
    "load": load,
    "update": lambda wrong: update(wrong, lambda network: network),
    "read_seeds": read_seeds,
    "read_labels": read_labels,
    "read_problem": read_problem,
    "fragments file": lambda wrong: read_problem(KITCHEN, fragments=wrong),
    "closed world": lambda wrong: read_problem(LAWN, closed_world=wrong),
    "only": lambda wrong: read_problem(LAWN).marginals(wrong),
    "with_evidence": lambda wrong: read_problem(LAWN).with_evidence(wrong),
    "with_constraints": lambda wrong: read_problem(LAWN).with_constraints(wrong),
    "export": lambda wrong: read_problem(LAWN).export(wrong),
    "databases": lambda wrong: learn_from_files(KITCHEN, wrong),
    "function": lambda wrong: Function("wet", wrong),
    "functions": Model,
    "entities": lambda wrong: Model([WET], entities=wrong),
    "base": lambda wrong: Model(base=wrong),
    "cpf": lambda wrong: Model([WET], [Fragment(WET("x"), (), wrong)]),
    "parents": lambda wrong: Model([WET], [Fragment(WET("x"), wrong, Table([0.5, 0.5]))]),
    "formula": lambda wrong: Model([WET], constraints=[Constraint(wrong)]),
    "ground": ground,
    "atoms": lambda wrong: ground(MODEL, wrong),
    "targets": lambda wrong: ask(MODEL, wrong),
    "evidence": lambda wrong: ask(MODEL, evidence=wrong),
    "soft evidence": lambda wrong: ask(MODEL, soft_evidence=wrong),
    "learn": lambda wrong: learn(MODEL, wrong),
}


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_a_wrong_type_is_refused(call):
    for wrong in (987, b"pan", [[1]], "a\0b", object()):
        with pytest.raises(SituatedError):
            call(wrong)
