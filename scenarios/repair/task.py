"""A parsed problem, seen as plain names: its objects, facts and action parameters."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from unified_planning.model import FNode, InstantaneousAction, Problem

from ...knowledge import plain_name

Atom = tuple[str, ...]
"""A predicate or an action, and then its arguments. Variables start with "?"."""

ROOT_TYPE = "object"

_LETTERS = re.compile(r"[a-z]+")


class Slot(NamedTuple):
    """A way into an action: a parameter, or (`position` None) a constant or quantified variable.

    `needs` has the preconditions that mention it, and `gives` the effects. `is_means` says that the
    action brings about something that is not about it.
    """

    action: str
    position: int | None
    term: str
    type: str
    needs: tuple[Atom, ...]
    gives: tuple[Atom, ...]
    is_means: bool


@dataclass(frozen=True, eq=False)
class Task:
    """`spellings` has the names as they were written, since PDDL's lower case hides word breaks."""

    problem: Problem
    domain_name: str
    domain_text: str
    metric: str
    constants: frozenset[str]
    spellings: Mapping[str, str]

    @cached_property
    def type_of(self) -> dict[str, str]:
        return {item.name: item.type.name for item in self.problem.all_objects}

    @cached_property
    def parent_of(self) -> dict[str, str]:
        return {kind.name: kind.father.name for kind in self.problem.user_types if kind.father}

    @cached_property
    def facts(self) -> list[Atom]:
        return true_facts(self.problem)

    @cached_property
    def goal_atoms(self) -> list[Atom]:
        return [atom_of(node) for goal in self.problem.goals for node in _atoms(goal)]

    @cached_property
    def signatures(self) -> dict[str, list[str]]:
        """The types of each predicate's arguments."""
        predicates = (fluent for fluent in self.problem.fluents if fluent.type.is_bool_type())
        return {fluent.name: [p.type.name for p in fluent.signature] for fluent in predicates}

    @cached_property
    def slots(self) -> list[Slot]:
        return [slot for action in self.problem.actions for slot in _slots(action)]

    @cached_property
    def quantified(self) -> set[str]:
        """The predicates that are read under a `forall`, where one fact fewer asks for less."""
        conditions = [c for action in self.problem.actions for c in action.preconditions]
        return {
            atom.fluent().name
            for condition in [*conditions, *self.problem.goals]
            for node in nodes_of(condition)
            if node.is_forall()
            for atom in _atoms(node)
        }

    @cached_property
    def added(self) -> set[str]:
        """The predicates that some action makes true."""
        effects = (effect for action in self.problem.actions for effect in action.effects)
        return {effect.fluent.fluent().name for effect in effects if effect.value.is_true()}

    @cached_property
    def changing(self) -> set[str]:
        return {e.fluent.fluent().name for action in self.problem.actions for e in action.effects}

    def lineage(self, type_name: str) -> list[str]:
        """A type and those above it, the nearest first."""
        parent = self.parent_of.get(type_name)
        return [type_name, *(self.lineage(parent) if parent else [])]

    def is_a(self, name: str, type_name: str) -> bool:
        return type_name in self.lineage(self.type_of[name])

    def words(self, name: str) -> list[str]:
        """The words in a name, without its digits: `canSaute`, `frying-pan_2`."""
        return _LETTERS.findall(plain_name(self.spellings.get(name, name)))


def written(atom: Atom) -> str:
    return f"({' '.join(atom)})"


def filled(atom: Atom, values: Mapping[str, str]) -> Atom:
    return (atom[0], *(values.get(term, term) for term in atom[1:]))


def true_facts(problem: Problem) -> list[Atom]:
    values = problem.explicit_initial_values
    return [atom_of(node) for node, value in values.items() if value.is_true()]


def atom_of(node: FNode) -> Atom:
    return (node.fluent().name, *map(term_of, node.args))


def term_of(node: FNode) -> str:
    if node.is_object_exp():
        return node.object().name
    return "?" + (node.parameter() if node.is_parameter_exp() else node.variable()).name


def nodes_of(node: FNode) -> Iterator[FNode]:
    yield node
    for argument in node.args:
        yield from nodes_of(argument)


def _atoms(node: FNode) -> Iterator[FNode]:
    return (inner for inner in nodes_of(node) if inner.is_fluent_exp())


def _required(node: FNode, is_positive: bool = True) -> Iterator[FNode]:
    """The atoms and equalities whose truth helps a condition to hold."""
    if node.is_fluent_exp() or node.is_equals():
        if is_positive:
            yield node
        return
    for at, argument in enumerate(node.args):
        is_denied = node.is_not() or (node.is_implies() and at == 0)
        yield from _required(argument, is_positive != is_denied)


def _slots(action: InstantaneousAction) -> Iterator[Slot]:
    required = [node for condition in action.preconditions for node in _required(condition)]
    changed = [effect.fluent for effect in action.effects if effect.value.is_bool_constant()]
    added = [atom_of(effect.fluent) for effect in action.effects if effect.value.is_true()]
    needs = [atom_of(node) for node in required if node.is_fluent_exp()]
    types = {f"?{parameter.name}": parameter.type.name for parameter in action.parameters}
    types |= {term_of(term): term.type.name for node in required + changed for term in node.args}
    for position, (term, type_name) in enumerate(types.items()):
        yield Slot(
            action.name,
            position if position < len(action.parameters) else None,
            term,
            type_name,
            tuple(atom for atom in needs if term in atom[1:]),
            tuple(atom for atom in map(atom_of, changed) if term in atom[1:]),
            any(term not in atom[1:] for atom in added),
        )
