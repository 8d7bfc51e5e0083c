"""Where each node and each end of an edge goes.

Every edge leaves its parent by a port of its own, with room for its strength beside it, so no two
numbers can overlap however the edges cross. The edges into one side of a node share one port.
"""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from statistics import fmean
from typing import NamedTuple

from .picture import Edge, Picture

_LEAST_HEIGHT, _PORT_SPACING = 26, 12
_GAP, _CENTRE_GAP = 7, 14
_STARTS, _SWEEPS = 12, 8
_OUTER_GUTTER = 72
# The more edges cross a gutter, the wider it must be for them to be told apart.
_INNER_GUTTER, _PER_EDGE, _WIDEST_GUTTER = 90, 1.25, 190
ARC_ROOM = 60

LEFT, RIGHT = -1, 1


@dataclass
class Box:
    """`x` is the left edge, and `y` the middle."""

    x: float
    y: float
    width: float
    height: float


class Port(NamedTuple):
    x: float
    y: float
    side: int


class Layout(NamedTuple):
    """A box for each node and two ports for each edge, in the picture's order."""

    boxes: list[Box]
    ports: list[tuple[Port, Port]]
    width: float
    height: float


def lay_out(picture: Picture, widths: Sequence[float]) -> Layout:
    """`widths` is what each node's text needs. One picture always gets the same layout."""
    column_of = [node.column for node in picture.nodes]
    columns = {c: [n for n, at in enumerate(column_of) if at == c] for c in sorted(set(column_of))}
    # A port is known by the edge that leaves by it. None stands for those that arrive.
    users: dict[tuple[int, int], dict[Edge | None, list[int]]] = {}
    for edge in picture.edges:
        leaves, arrives = _sides(column_of, edge)
        users.setdefault((edge.parent, leaves), {})[edge] = [edge.child]
        users.setdefault((edge.child, arrives), {}).setdefault(None, []).append(edge.parent)

    heights = [float(_LEAST_HEIGHT)] * len(column_of)
    for (node, _), own in users.items():
        heights[node] = max(heights[node], len(own) * _PORT_SPACING + 2)
    stacker = _Stacker(columns, heights, picture.edges)
    middles = min(map(stacker.arrange, range(_STARTS)), key=stacker.cost)
    boxes = [Box(0, y, 0, height) for y, height in zip(middles, heights, strict=True)]
    width = _place_columns(columns, boxes, widths, column_of, picture.edges)

    port_of = {}
    for (node, side), own in users.items():
        box = boxes[node]
        in_order = sorted(own, key=lambda user: fmean(middles[other] for other in own[user]))
        for at, user in enumerate(in_order):
            y = box.y + (at - (len(own) - 1) / 2) * _PORT_SPACING
            port_of[node, side, user] = Port(box.x + box.width * (side == RIGHT), y, side)
    ports = [
        (port_of[edge.parent, leaves, edge], port_of[edge.child, arrives, None])
        for edge in picture.edges
        for leaves, arrives in [_sides(column_of, edge)]
    ]
    return Layout(boxes, ports, width, stacker.height)


def _sides(column_of: Sequence[int], edge: Edge) -> tuple[int, int]:
    """The side by which an edge leaves, and arrives. Within one column, it arcs round outside."""
    start, end = column_of[edge.parent], column_of[edge.child]
    if start == end:
        return (RIGHT, RIGHT) if start > 0 else (LEFT, LEFT)
    return (RIGHT, LEFT) if start < end else (LEFT, RIGHT)


def _place_columns(
    columns: dict[int, list[int]],
    boxes: Sequence[Box],
    widths: Sequence[float],
    column_of: Sequence[int],
    edges: Sequence[Edge],
) -> float:
    """Set each box's `x` and `width`, and return the width of the whole."""
    spans = [(column_of[edge.parent], column_of[edge.child]) for edge in edges]
    first, last = min(columns), max(columns)
    x = float(ARC_ROOM * ((first, first) in spans))
    for column, nodes in columns.items():
        width = max(widths[node] for node in nodes)
        for node in nodes:
            boxes[node].x, boxes[node].width = x, width
        x += width
        if column == last:
            x += ARC_ROOM * (last > 0 and (last, last) in spans)
        elif column in (-1, 0):
            crossing = sum({*span} == {column, column + 1} for span in spans)
            x += min(_INNER_GUTTER + _PER_EDGE * crossing, _WIDEST_GUTTER)
        else:
            x += _OUTER_GUTTER
    return x


class _Stacker:
    """The barycentre method: again and again, each node moves to the mean of its neighbours."""

    def __init__(
        self, columns: dict[int, list[int]], heights: Sequence[float], edges: Sequence[Edge]
    ) -> None:
        self._columns, self._edges = columns, edges
        self._room = list(heights)
        for column, nodes in columns.items():
            for node in nodes:
                self._room[node] += _GAP if column else _CENTRE_GAP
        self.height = max(sum(self._room[node] for node in nodes) for nodes in columns.values())
        # The centre spreads over the whole height, or it would bunch and fan its edges out.
        spare = self.height - sum(self._room[node] for node in columns[0])
        for node in columns[0]:
            self._room[node] += spare / len(columns[0])
        self._neighbours: list[list[int]] = [[] for _ in heights]
        for parent, child, *_ in edges:
            self._neighbours[parent].append(child)
            self._neighbours[child].append(parent)

    def arrange(self, seed: int) -> list[float]:
        """The middle of each node, from one random start."""
        generator = random.Random(seed)
        middles = [generator.random() * self.height for _ in self._room]
        for _ in range(_SWEEPS):
            for column in sorted(self._columns, key=abs):
                wanted = {
                    node: fmean([middles[other] for other in self._neighbours[node] or [node]])
                    for node in self._columns[column]
                }
                self._stack(wanted, middles)
        return middles

    def cost(self, middles: Sequence[float]) -> float:
        """Steep edges are the ones that cross others."""
        return sum(abs(middles[parent] - middles[child]) for parent, child, *_ in self._edges)

    def _stack(self, wanted: dict[int, float], middles: list[float]) -> None:
        """Put one column's nodes near where they want to be, with none overlapping."""
        order = sorted(wanted, key=wanted.__getitem__)
        rooms = [self._room[node] for node in order]
        packed = [end - room / 2 for end, room in zip(accumulate(rooms), rooms, strict=True)]
        slack = self.height - sum(rooms)
        shifts = [wanted[node] - y for node, y in zip(order, packed, strict=True)]
        # Boxes cannot overlap if their shifts never decrease. Pushing them all down achieves that,
        # as does pushing them up, so take the mean of the two.
        down, up = accumulate(shifts, max), list(accumulate(reversed(shifts), min))[::-1]
        for node, y, low, high in zip(order, packed, down, up, strict=True):
            middles[node] = y + min(max((low + high) / 2, 0), slack)
