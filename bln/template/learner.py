"""Learning the tables of fragments by counting over relational databases."""

import math
from collections.abc import Iterable
from dataclasses import replace
from numbers import Real
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...common.arguments import checked
from ...common.errors import InputError
from ...inference import Table
from .checker import Template
from .model import Model
from .statements import Database, Definition, Fragment
from .worlds import World, states_of

Counts = NDArray[np.int64]

# Beyond this, a float cannot tell one count from the next.
_MOST_SMOOTHING = 1e15


class Learnt(NamedTuple):
    """`counts` is parallel to `model.fragments`, with None for those that were not learnt."""

    model: Model
    counts: tuple[Counts | None, ...]


def learn(model: Model, databases: Iterable[Database | World], smoothing: float = 1.0) -> Learnt:
    """Give each fragment that has a `Table` the frequencies of its ground instances.

    `smoothing` is added to every count. A row that has no counts at all is uniform. An instance
    with an unknown value is left out, and no instance spans two databases.
    """
    checked(model, Model, "a Model")
    if not (isinstance(smoothing, Real) and not smoothing < 0 and smoothing <= _MOST_SMOOTHING):
        raise InputError(f"smoothing must be a number from 0 to {_MOST_SMOOTHING:g}")
    templates = {
        t.body: t
        for t in model.templates()
        if isinstance(t.body, Fragment) and isinstance(t.body.cpf, Table)
    }
    counts: dict[Fragment | Definition, Counts] = {}
    is_empty = True
    for data in checked(databases, Iterable, "a list of databases"):
        checked(data, Database | World, "a Database or a World")
        is_empty = False
        world = data if isinstance(data, World) else World.from_database(model, data)
        for fragment, template in templates.items():
            counts[fragment] = counts.get(fragment, 0) + _count(model, world, fragment, template)
    if is_empty:
        raise InputError("learning needs at least one database")
    fragments = [
        replace(old, cpf=_frequencies(counts[old], smoothing), allowed=None)
        if isinstance(old, Fragment) and old in counts
        else old
        for old in model.fragments
    ]
    return Learnt(model.with_fragments(fragments), tuple(map(counts.get, model.fragments)))


def _count(model: Model, world: World, fragment: Fragment, template: Template) -> Counts:
    """Number each instance by its cell of the table, with room for unknown values, and tally."""
    scope = world.scope(template.bound | template.free)
    family = (*fragment.parents, fragment.child)
    functions = [model.functions[atom.function] for atom in family]
    shape = [states_of(function) for function in functions]
    # The narrowest type that will do, since the time goes on moving memory.
    cells = np.zeros([len(names) for _, names in scope], np.min_scalar_type(math.prod(shape)))
    for atom, size in zip(family, shape, strict=True):
        cells *= size
        cells += world.states(atom, scope)
    if template.guard is not None:
        cells = cells[np.broadcast_to(world.holds(template.guard, scope), cells.shape)]
    counts = np.bincount(cells.ravel(), minlength=math.prod(shape)).reshape(shape)
    return counts[tuple(slice(len(function.values)) for function in functions)]


def _frequencies(counts: Counts, smoothing: float) -> Table:
    rows = counts + float(smoothing)
    rows[~rows.any(axis=-1)] = 1
    return Table(rows / rows.sum(axis=-1, keepdims=True))
