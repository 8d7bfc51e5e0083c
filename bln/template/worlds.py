"""One fully described world, as arrays, so that all bindings of a statement are read at once."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...common.limits import MAX_EXPANDED_ENTRIES, check_limit
from ...inference import BOOLEAN
from .checker import Condition, Domains, Equivalence, Junction
from .declarations import Function
from .errors import CyclicGroundingError, EvidenceError, WrongTypeError
from .formulas import Atom, Equal, Literal
from .model import Model
from .statements import Database, Fragment

Scope = Sequence[tuple[str, tuple[str, ...]]]
"""Each variable with what it ranges over. An array in a scope has one axis for each."""


class World:
    """`members` lists the entities by type, and `values` has an array for each function.

    An array has an axis for each argument, and holds indices into the function's values, or the
    number of those for "unknown". A function with no array follows its definition if it has one,
    and is otherwise false throughout or, if it is not boolean, unknown.
    """

    def __init__(
        self, model: Model, members: Mapping[str, Sequence[str]], values: Mapping[str, NDArray[Any]]
    ) -> None:
        self._model = model
        self._members = {type_name: tuple(names) for type_name, names in members.items()}
        self._values: dict[str, NDArray[Any] | None] = {}
        for name, array in values.items():
            function = model.functions[name]
            is_in_range = not array.size or 0 <= array.min() <= array.max() < states_of(function)
            if array.shape != self._shape(function) or not is_in_range:
                raise WrongTypeError(f"the array of {name} does not fit its entities or its values")
            self._values[name] = array.astype(np.min_scalar_type(len(function.values)), copy=False)

    @classmethod
    def from_database(cls, model: Model, database: Database) -> "World":
        """A boolean atom that no fact gives is false, and any other is unknown."""
        entities = model.entities.copy()
        entities.declare(database.objects, model.functions.values(), closing=False)
        facts_of: dict[str, list[Literal]] = {}
        for fact in (*model.facts, *database.facts):
            facts_of.setdefault(fact.atom.function, []).append(fact)
        for name, facts in facts_of.items():
            for fact in {(len(f.atom.arguments), f.value): f for f in facts}.values():
                model.check_literal(fact)
            for place, type_name in enumerate(model.functions[name].argument_types):
                for entity, atom in {f.atom.arguments[place]: f.atom for f in facts}.items():
                    entities.admit_object(entity, type_name, atom)
        types = {name for function in model.functions.values() for name in function.argument_types}
        world = cls(model, {name: entities.members(name) for name in types}, {})
        for name, facts in facts_of.items():
            world._values[name] = world._filled(model.functions[name], facts)
        return world

    def scope(self, domains: Domains, outer: Scope = ()) -> Scope:
        inner = [
            (name, self._members[domain] if isinstance(domain, str) else domain)
            for name, domain in domains.items()
        ]
        _check_size("bindings to count", [len(names) for _, names in (*outer, *inner)])
        return [*outer, *inner]

    def states(self, atom: Atom, scope: Scope) -> NDArray[Any]:
        """The index of the atom's value, under each binding."""
        function = self._model.functions[atom.function]
        array = self._array(function)
        axis_of = {name: axis for axis, (name, _) in enumerate(scope)}
        axes: list[int] = []
        for name, type_name in zip(atom.arguments, function.argument_types, strict=True):
            members = self._members[type_name]
            if name not in axis_of:
                array = np.asarray(array.take(members.index(name), len(axes)))
                continue
            if (own := scope[axis_of[name]][1]) is not members:
                array = array.take(_indices(own, members), len(axes))
            axes.append(axis_of[name])
        # A view, with the axes in the scope's order, and the diagonal where a variable repeats.
        array = np.einsum(array, axes, sorted(set(axes)))
        return np.expand_dims(array, [axis for axis in range(len(scope)) if axis not in axes])

    def holds(self, condition: Condition, scope: Scope) -> NDArray[np.bool_]:
        if isinstance(condition, Junction):
            inner = self.scope(condition.domains, scope)
            join = np.logical_and if condition.needs_all else np.logical_or
            truth = np.full([len(names) for _, names in inner], condition.needs_all)
            for operand in condition.operands:
                truth = join(truth, self.holds(operand, inner))
            return join.reduce(truth, tuple(range(len(scope), len(inner))))
        if isinstance(condition, Equivalence):
            return self.holds(condition.left, scope) == self.holds(condition.right, scope)
        claim = condition.claim
        if isinstance(claim, Equal):
            left, right = _names(claim.left, scope), _names(claim.right, scope)
        else:
            values = np.array([*self._model.functions[claim.atom.function].values, None], object)
            left, right = values[self.states(claim.atom, scope)], _names(claim.value, scope)
        return (left == right) == condition.positive

    def _shape(self, function: Function) -> tuple[int, ...]:
        return tuple(len(self._members[name]) for name in function.argument_types)

    def _blank(self, function: Function) -> NDArray[Any]:
        _check_size(f"atoms of {function.name}", self._shape(function))
        size = len(function.values)
        unlisted = 0 if function.values == BOOLEAN else size
        return np.full(self._shape(function), unlisted, np.min_scalar_type(size))

    def _filled(self, function: Function, facts: list[Literal]) -> NDArray[Any]:
        array = self._blank(function)
        cells = np.zeros(len(facts), np.intp)
        for place, type_name in enumerate(function.argument_types):
            names = [fact.atom.arguments[place] for fact in facts]
            cells = cells * array.shape[place] + _indices(names, self._members[type_name])
        states = _indices([fact.value for fact in facts], function.values)
        array.reshape(-1)[cells] = states
        if (overwritten := array.reshape(-1)[cells] != states).any():
            atom = facts[int(overwritten.argmax())].atom
            raise EvidenceError(f"contradictory evidence: {atom} is given two values")
        return array

    def _array(self, function: Function) -> NDArray[Any]:
        if function.name not in self._values:
            self._values[function.name] = None  # While its definition is being read.
            self._values[function.name] = self._defined(function)
        if (array := self._values[function.name]) is None:
            raise CyclicGroundingError(f"{function.name} is defined by itself: list its atoms")
        return array

    def _defined(self, function: Function) -> NDArray[Any]:
        array = self._blank(function)
        for child, body, bound, *_ in self._model.templates():
            if child.function == function.name and not isinstance(body, Fragment):
                scope = self.scope(bound)
                names = [_names(name, scope) for name in child.arguments]
                cells = tuple(
                    _indices(own.flat, self._members[type_name]).reshape(own.shape)
                    for own, type_name in zip(names, function.argument_types, strict=True)
                )
                array[cells] |= self.holds(body, scope)
        return array


def states_of(function: Function) -> int:
    """How many indices a function's array may hold. A boolean atom is never unknown."""
    return len(function.values) + (function.values != BOOLEAN)


def _names(name: str, scope: Scope) -> NDArray[Any]:
    """What a variable or a constant stands for, under each binding."""
    shape = [1] * len(scope)
    names: tuple[str, ...] = (name,)
    if (axis := {variable: at for at, (variable, _) in enumerate(scope)}.get(name)) is not None:
        shape[axis], names = len(scope[axis][1]), scope[axis][1]
    return np.array(names, object).reshape(shape)


def _indices(names: Iterable[str], among: Sequence[str]) -> NDArray[np.intp]:
    index_of = {name: at for at, name in enumerate(among)}
    return np.array([index_of[name] for name in names], np.intp)


def _check_size(what: str, shape: Sequence[int]) -> None:
    size = min(math.prod(shape), 10**18)
    check_limit(f"{what} in one database (split it into several)", size, MAX_EXPANDED_ENTRIES)
