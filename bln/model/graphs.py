"""Adding edges to a graph without closing a cycle."""

from collections.abc import Hashable, Iterable
from typing import TypeVar

Node = TypeVar("Node", bound=Hashable)


def add_acyclic(
    successors: dict[Node, set[Node]], edges: Iterable[tuple[Node, Node]]
) -> list[tuple[Node, Node]]:
    """Add the edges in order, and return those added.

    A self-loop, or an edge that would close a cycle, is left out. Callers give the strongest
    first, with ties broken by name, so the result is repeatable.
    """
    added = []
    for start, end in edges:
        if start not in reachable(successors, end):
            successors.setdefault(start, set()).add(end)
            added.append((start, end))
    return added


def reachable(successors: dict[Node, set[Node]], start: Node) -> set[Node]:
    found, waiting = {start}, [start]
    while waiting:
        new = successors.get(waiting.pop(), set()) - found
        found |= new
        waiting += new
    return found
