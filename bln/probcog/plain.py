"""A plain Bayesian network as a model whose functions have no arguments."""

from collections.abc import Sequence

import numpy as np

from ...inference import BOOLEAN
from ..template import Atom, Fragment, Function, Literal, Model, ModelError
from ..template.declarations import is_function_name
from .fragments import without_zero_rows
from .names import value_named
from .variables import Variable, located, table_of


def plain_model(variables: Sequence[Variable], source: str) -> tuple[Model, dict[str, Atom]]:
    """The model, and the atom of each variable by its name in the file."""
    taken = {variable.name for variable in variables}
    if len(taken) < len(variables):
        raise ModelError(f"{source} repeats a name, so it holds fragments: give its declarations")
    functions, orders = [], []
    for at, variable in enumerate(variables):
        with located(source, variable.line):
            if variable.is_decision:
                raise ModelError(f"{variable.name} is a decision, and not a random variable")
            name = variable.name
            if not is_function_name(name):
                name = f"variable_{at + 1}"
                while name in taken:
                    name += "_"
            values = BOOLEAN if variable.states == BOOLEAN[::-1] else variable.states
            functions.append(Function(name, (), values))
            orders.append([variable.states.index(value) for value in values])

    fragments, facts = [], []
    for at, variable in enumerate(variables):
        with located(source, variable.line):
            cells = np.ix_(*(orders[member] for member in (*variable.parents, at)))
            table, allowed = without_zero_rows(table_of(variable, variables)[cells])
        parents = tuple(functions[parent]() for parent in variable.parents)
        fragments.append(Fragment(functions[at](), parents, table, (), allowed=allowed))
        if variable.observed is not None:
            written = f"{variable.name}={variable.observed}"
            state = value_named(variable.observed, variable.states)
            facts.append(Literal(functions[at](), state, written))
    atoms = {v.name: function() for v, function in zip(variables, functions, strict=True)}
    with located(source):
        return Model(functions, fragments, facts=facts), atoms
