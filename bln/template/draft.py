"""A ground network under construction."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ...common.limits import MAX_EXPANDED_ENTRIES, MAX_GROUND_VARIABLES, check_limit
from ...inference import CPF, Deterministic, Node
from .formulas import Atom


class Family(NamedTuple):
    """A node's parents, by name, and its CPF."""

    parents: tuple[str, ...]
    cpf: CPF


class Draft:
    """The nodes made so far, and the atoms that were named and still need one.

    A queue takes the place of recursion, since a chain of parents can be of any length.
    """

    def __init__(self) -> None:
        self.nodes: dict[str, Node] = {}
        self.names: dict[Atom, str] = {}
        self.queue: list[Atom] = []
        self._reserved_parts = 0
        self._reserved_entries = 0

    def name(self, atom: Atom) -> str:
        """The name of the atom's node. An atom that is new joins the queue."""
        name = self.names.get(atom)
        if name is None:
            name = self.names[atom] = str(atom)
            self.queue.append(atom)
        return name

    def add(self, name: str, states: tuple[str, ...], family: Family) -> None:
        self.nodes[name] = Node(name, states, *family)

    def add_auxiliary(self, label: str, states: tuple[str, ...], family: Family) -> str:
        """Add an auxiliary node. Its name ends in a number, so it cannot clash with an atom's."""
        name = f"{label}#{len(self.nodes)}"
        self.add(name, states, family)
        return name

    def add_copy(self, name: str, states: tuple[str, ...]) -> str:
        """Add a node that always equals the named one."""
        family = Family((name,), Deterministic(np.arange(len(states))))
        return self.add_auxiliary(f"{name} copy", states, family)

    def reserve_parts(self, count: int) -> None:
        """Refuse, before they are made, too many ground fragments and atoms of formulas."""
        self._reserved_parts += count
        check_parts(self._reserved_parts)

    def reserve_entries(self, count: int, child: str) -> None:
        """Refuse, before they are made, tables too large for combining the fragments of `child`."""
        self._reserved_entries += count
        what = f"table entries for combining rules, on reaching {child}"
        check_limit(what, self._reserved_entries, MAX_EXPANDED_ENTRIES)

    def keep_connected(self, roots: Iterable[str]) -> None:
        """Drop the nodes that no path joins to `roots`: they cannot change their probabilities."""
        neighbours = {name: list(node.parents) for name, node in self.nodes.items()}
        for name, node in self.nodes.items():
            for parent in node.parents:
                neighbours[parent].append(name)
        pending = list(roots)
        while pending:
            pending += neighbours.pop(pending.pop(), ())
        for name in neighbours:
            del self.nodes[name]
        self.names = {atom: name for atom, name in self.names.items() if name in self.nodes}


def check_parts(count: int) -> None:
    # The cap keeps a product of many domain sizes within what a float can print.
    check_limit("ground fragments and atoms of formulas", count, MAX_GROUND_VARIABLES)
