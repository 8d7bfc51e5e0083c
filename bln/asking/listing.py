"""A network's fragments as edges that a person can read."""

from typing import NamedTuple

import numpy as np

from ...knowledge import AT_LOCATION, IS_A, Basis, Support, constant
from ..state.knowing import LIKELY
from ..state.situation import Situation
from .beliefs import believed


class Link(NamedTuple):
    """An edge from one atom to another, each a (relation, concept)."""

    parent: tuple[str, str]
    child: tuple[str, str]
    strength: float
    basis: str
    support: Support

    def __str__(self) -> str:
        return " -> ".join(
            f"{r}(x,{constant(concept)})" for r, concept in (self.parent, self.child)
        )


def links_of(situation: Situation) -> list[Link]:
    tables = situation.tables
    stated = str(Basis.STATED)
    links = [
        Link((IS_A, kind.thing.name), (IS_A, parent.name), 1.0, stated, Support())
        for kind in tables.kinds
        for parent in kind.parents
    ]
    probabilities, bases = believed(situation, list(tables.row_of), tables.attributes)
    for row, column in np.argwhere(probabilities >= LIKELY).tolist():
        links.append(
            Link(
                (IS_A, tables.kinds[row].thing.name),
                tables.attributes[column],
                float(probabilities[row, column]),
                str(Basis(bases[row, column])),
                tables.supports.get((row, column), Support()),
            )
        )
    for place, holder, strength in tables.holders:
        edge = (AT_LOCATION, place), (AT_LOCATION, holder)
        links.append(Link(*edge, strength, str(Basis.INHERITED), Support()))
    return links
