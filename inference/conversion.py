"""To and from pgmpy's networks."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from ..common.errors import MissingExtraError
from ..common.limits import MAX_EXPANDED_ENTRIES, check_limit
from .cpfs import Table
from .errors import NetworkError
from .graph import full_table
from .node import Node

# pgmpy accepts rows that sum to within this of 1, since its files round their numbers.
_PGMPY_ROW_SUM_TOLERANCE = 0.01


def nodes_from_pgmpy(model: Any) -> list[Node]:
    if not hasattr(model, "get_cpds"):
        raise NetworkError(f"expected a pgmpy DiscreteBayesianNetwork, not {type(model).__name__}")
    cpds = {cpd.variable: cpd for cpd in model.get_cpds()}
    for name in model.nodes():
        if not hasattr(cpds.get(name), "state_names"):
            raise NetworkError(f"the pgmpy model has no tabular CPD for {name}")
        if set(cpds[name].variables[1:]) != set(model.predecessors(name)):
            raise NetworkError(f"the CPD of {name} and the model's edges name different parents")
    return [_node(cpds[name], cpds) for name in model.nodes()]


def _node(cpd: Any, cpds: dict[Any, Any]) -> Node:
    name, *parents = cpd.variables
    table = np.moveaxis(np.asarray(cpd.values, dtype=np.float64), 0, -1)
    # A CPD may list a parent's states in another order than the parent does: labels decide.
    for axis, parent in enumerate(parents):
        listed, own = list(cpd.state_names[parent]), list(cpds[parent].state_names[parent])
        if set(listed) != set(own):
            raise NetworkError(f"the CPDs of {name} and {parent} give {parent} different states")
        if listed != own:
            table = table.take([listed.index(state) for state in own], axis=axis)
    sums = table.sum(axis=-1, keepdims=True)
    if not np.allclose(sums, 1, atol=_PGMPY_ROW_SUM_TOLERANCE):
        raise NetworkError(f"the CPD of {name} has a distribution that does not sum to 1")
    states = tuple(map(str, cpd.state_names[name]))
    return Node(str(name), states, tuple(map(str, parents)), Table(table / sums))


def nodes_to_pgmpy(nodes: Mapping[str, Node]) -> Any:
    try:
        from pgmpy.factors.discrete import TabularCPD
        from pgmpy.models import DiscreteBayesianNetwork
    except ImportError as error:
        raise MissingExtraError("conversion to pgmpy", "pgmpy") from error
    model = DiscreteBayesianNetwork()
    model.add_nodes_from(nodes)
    for node in nodes.values():
        states = {name: list(nodes[name].states) for name in (*node.parents, node.name)}
        *parent_sizes, size = map(len, states.values())
        entries = math.prod(parent_sizes, start=size)
        check_limit(f"entries in the full table of {node.name}", entries, MAX_EXPANDED_ENTRIES)
        columns = full_table(node.cpf, parent_sizes, size).reshape(-1, size).T
        model.add_edges_from((parent, node.name) for parent in node.parents)
        model.add_cpds(
            TabularCPD(node.name, size, columns, list(node.parents), parent_sizes, states)
        )
    return model
