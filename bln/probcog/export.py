"""A ground network as XMLBIF, which knows full tables only."""

import math
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple
from xml.sax.saxutils import escape

import numpy as np

from ...common.errors import InputError
from ...common.files import PathLike, atomic_write
from ...common.limits import MAX_EXPORTED_ENTRIES, check_limit
from ...inference import And, Deterministic, GroundNetwork, Node, NoisyOr, Or, SparseTable
from ...inference.graph import full_table

# A gate with more parents becomes a chain of gates of this width.
_WIDEST_GATE = 6
_NOT_IN_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


class Exported(NamedTuple):
    """`evidence` must be given to another tool with the file: it enforces the constraints."""

    variables: int
    entries: int
    evidence: dict[str, str]


def write_xmlbif(
    path: PathLike,
    network: GroundNetwork,
    evidence: Mapping[str, str],
    labels: Mapping[str, str],
) -> Exported:
    """Write the network, with `labels` in place of some of its nodes' names and states."""
    nodes = [part for node in network.nodes for part in _narrowed(node)]
    sizes = {node.name: len(node.states) for node in nodes}
    entries = {n.name: math.prod(sizes[name] for name in (*n.parents, n.name)) for n in nodes}
    if not nodes:
        raise InputError("the ground network is empty: name some entities in the evidence")

    def label(name: str) -> str:
        return labels.get(name, name)

    def text(name: str) -> str:
        if _NOT_IN_XML.search(label(name)):
            raise InputError(f"XML cannot hold the name {label(name)!r}")
        return escape(label(name))

    largest = max(entries, key=entries.__getitem__)
    what = f"table entries to export, with most in the table of {label(largest)}"
    check_limit(what, sum(entries.values()), MAX_EXPORTED_ENTRIES)

    lines = ['<?xml version="1.0" encoding="UTF-8"?>', '<BIF VERSION="0.3">', "<NETWORK>"]
    lines.append("<NAME>situated</NAME>")
    for node in nodes:
        lines += ['<VARIABLE TYPE="nature">', f"  <NAME>{text(node.name)}</NAME>"]
        lines += [f"  <OUTCOME>{text(state)}</OUTCOME>" for state in node.states]
        if node.name in evidence:
            lines.append(f"  <PROPERTY>observed = {text(evidence[node.name])}</PROPERTY>")
        lines.append("</VARIABLE>")
    for node in nodes:
        table = full_table(node.cpf, [sizes[parent] for parent in node.parents], len(node.states))
        lines += ["<DEFINITION>", f"  <FOR>{text(node.name)}</FOR>"]
        lines += [f"  <GIVEN>{text(parent)}</GIVEN>" for parent in node.parents]
        lines.append(f"  <TABLE>{' '.join(map(repr, table.ravel().tolist()))}</TABLE>")
        lines.append("</DEFINITION>")
    with atomic_write(path) as stream:
        stream.write("\n".join([*lines, "</NETWORK>", "</BIF>", ""]).encode())
    observed = {label(name): label(state) for name, state in evidence.items()}
    return Exported(len(nodes), sum(entries.values()), observed)


def _narrowed(node: Node) -> Iterator[Node]:
    """Nodes with few parents each, the last of which has the same distribution as `node`."""
    name, states, parents, cpf = node.name, node.states, node.parents, node.cpf
    if isinstance(cpf, SparseTable) and cpf.backoff.arity > 1:
        backoff = Node(f"{name} back-off", states, parents[-cpf.backoff.arity :], cpf.backoff)
        yield from _narrowed(backoff)
        leading = parents[: cpf.configurations.shape[1]]
        follows = Deterministic(np.arange(len(states)))
        cpf = SparseTable(cpf.configurations, cpf.probabilities, follows)
        parents = (*leading, backoff.name)
    elif isinstance(cpf, NoisyOr | And | Or):
        # Each link is a parent of the next, which it sets with certainty.
        inputs = cpf.strengths.tolist() if isinstance(cpf, NoisyOr) else list(cpf.states)
        link: list[str] = []
        for start in range(0, len(inputs), _WIDEST_GATE):
            own = [*[1] * len(link), *inputs[start : start + _WIDEST_GATE]]
            own_parents = (*link, *parents[start : start + _WIDEST_GATE])
            is_last = start + _WIDEST_GATE >= len(inputs)
            leak = cpf.leak if is_last and isinstance(cpf, NoisyOr) else 0.0
            gate = NoisyOr(own, leak) if isinstance(cpf, NoisyOr) else type(cpf)(own)
            link = [name if is_last else f"{name} part {start // _WIDEST_GATE + 1}"]
            yield Node(link[0], states, own_parents, gate)
        if inputs:
            return
    yield Node(name, states, parents, cpf)
