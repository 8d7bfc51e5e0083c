"""Ground discrete Bayesian networks."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from types import MappingProxyType
from typing import Any

from ..common.arguments import tuple_of
from ..common.limits import MAX_GROUND_VARIABLES, check_limit
from .conversion import nodes_from_pgmpy, nodes_to_pgmpy
from .errors import CycleError, NetworkError, UnknownVariableError
from .exact import ExactSolver
from .graph import Graph
from .node import Node


class GroundNetwork:
    """An immutable Bayesian network, which threads may share. Nodes come in any order.

    `network[name]` is a node, and iteration gives the names in the order given.
    """

    def __init__(self, nodes: Iterable[Node]) -> None:
        self._nodes: dict[str, Node] = {}
        for node in tuple_of(nodes, object, "Node"):
            if not isinstance(node, Node):
                raise NetworkError(f"a network is made of Node objects, not {node!r}")
            if node.name in self._nodes:
                raise NetworkError(f"two nodes are named {node.name}")
            self._nodes[node.name] = node
        check_limit("variables", len(self._nodes), MAX_GROUND_VARIABLES)
        self.graph = Graph()
        self._variables: dict[str, int] = {}
        for node in self._nodes.values():
            if node.name not in self._variables:
                self._add_after_ancestors(node)
        self.exact = ExactSolver(self.graph)

    @cached_property
    def variables(self) -> Mapping[str, int]:
        """The number of every node in `graph`, in the order given."""
        return MappingProxyType({name: self._variables[name] for name in self._nodes})

    @property
    def nodes(self) -> tuple[Node, ...]:
        return tuple(self._nodes.values())

    def __len__(self) -> int:
        return len(self._nodes)

    def __iter__(self) -> Iterator[str]:
        return iter(self._nodes)

    def __contains__(self, name: object) -> bool:
        return name in self._nodes

    def __getitem__(self, name: str) -> Node:
        try:
            return self._nodes[name]
        except (KeyError, TypeError):
            raise self._unknown(name) from None

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.nodes,)

    def __repr__(self) -> str:
        return f"<GroundNetwork of {len(self)} nodes>"

    def variable(self, name: str) -> int:
        """The number of the named node in `graph`."""
        try:
            return self._variables[name]
        except (KeyError, TypeError):
            raise self._unknown(name) from None

    @classmethod
    def from_pgmpy(cls, model: Any) -> "GroundNetwork":
        """Convert a pgmpy `DiscreteBayesianNetwork`. Names and states become strings."""
        return cls(nodes_from_pgmpy(model))

    def to_pgmpy(self) -> Any:
        """A pgmpy `DiscreteBayesianNetwork`, in which every CPF is a full table."""
        return nodes_to_pgmpy(self._nodes)

    def _unknown(self, name: str) -> UnknownVariableError:
        from difflib import get_close_matches

        near = get_close_matches(str(name), self._nodes)
        advice = f": did you mean {' or '.join(near)}?" if near else ""
        return UnknownVariableError(f"the network has no variable {name!r}{advice}")

    def _add_after_ancestors(self, last: Node) -> None:
        # An explicit stack, because chains can be longer than the recursion limit.
        path = {last.name: iter(last.parents)}
        while path:
            name = next(reversed(path))
            for parent in path[name]:
                if parent in self._variables:
                    continue
                if parent not in self._nodes:
                    raise UnknownVariableError(f"{name} has a parent {parent!r} that is no node")
                if parent in path:
                    cycle = [*list(path)[list(path).index(parent) :], parent]
                    raise CycleError(f"the network has a cycle: {' -> '.join(reversed(cycle))}")
                path[parent] = iter(self._nodes[parent].parents)
                break
            else:
                path.popitem()
                self._add(self._nodes[name])

    def _add(self, node: Node) -> None:
        parents = tuple([self._variables[parent] for parent in node.parents])
        sizes = self.graph.sizes
        try:
            node.cpf.check(tuple([sizes[parent] for parent in parents]), len(node.states))
        except NetworkError as error:
            raise NetworkError(f"node {node.name}: {error}") from None
        self._variables[node.name] = self.graph.add(node.cpf, parents, len(node.states))
