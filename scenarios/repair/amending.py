"""A problem with changes made to it, and the validator's verdict on a plan for it."""

from collections import OrderedDict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from unified_planning.engines import SequentialPlanValidator, ValidationResultStatus
from unified_planning.exceptions import UPException, UPTypeError
from unified_planning.model import (
    Effect,
    Fluent,
    FNode,
    InstantaneousAction,
    Object,
    Problem,
    Type,
    Variable,
)
from unified_planning.plans import ActionInstance, SequentialPlan

from .task import ROOT_TYPE, Atom, atom_of


@dataclass(frozen=True)
class Changes:
    """`absent` objects go, with all their facts. `replaced` ones give way in goals and actions."""

    absent: frozenset[str] = frozenset()
    dropped: frozenset[Atom] = frozenset()
    added: frozenset[Atom] = frozenset()
    types: Mapping[str, str] = field(default_factory=dict)
    parents: Mapping[str, str] = field(default_factory=dict)
    replaced: Mapping[str, str] = field(default_factory=dict)


def amended(
    source: Problem, changes: Changes, predicate_name: Callable[[str], str] = str
) -> Problem:
    """A copy, since the library's types and objects cannot change. Every type has one root."""
    return _Copier(source, changes, predicate_name).copy()


def as_plan(problem: Problem, steps: Sequence[Atom]) -> SequentialPlan:
    instances = [
        ActionInstance(problem.action(action), [problem.object(name) for name in arguments])
        for action, *arguments in steps
    ]
    return SequentialPlan(instances, problem.environment)


def is_valid(source: Problem, changes: Changes, steps: Sequence[Atom]) -> bool:
    """Whether unified-planning's validator accepts the steps for the changed problem."""
    if any(changes.absent.intersection(step[1:]) for step in steps):
        return False
    validator = SequentialPlanValidator(environment=source.environment)
    # It would refuse every problem that leaves some cost undefined, even one that no step incurs.
    validator.error_on_failed_checks = False
    try:
        problem = amended(source, changes)
        verdict = validator.validate(problem, as_plan(problem, steps))
    except UPException:  # An object of the wrong type, or a cost that is not defined.
        return False
    return verdict.status == ValidationResultStatus.VALID


class _Copier:
    def __init__(
        self, source: Problem, changes: Changes, predicate_name: Callable[[str], str]
    ) -> None:
        self._source, self._changes = source, changes
        self._environment = environment = source.environment
        self._nodes = environment.expression_manager
        self._parents = {t.name: t.father.name for t in source.user_types if t.father}
        self._parents |= changes.parents
        self._objects = {
            o.name: Object(o.name, self._type(changes.types.get(o.name, o.type.name)), environment)
            for o in source.all_objects
        }
        self._fluents = {
            f.name: Fluent(predicate_name(f.name), f.type, self._typed(f.signature), environment)
            for f in source.fluents
        }
        self._named: set[str] = set()

    def copy(self) -> Problem:
        source, changes = self._source, self._changes
        problem = Problem(source.name, self._environment)
        for fluent in self._fluents.values():
            default = False if fluent.type.is_bool_type() else None
            problem.add_fluent(fluent, default_initial_value=default)
            if fluent.name == "total-cost":  # Many problems leave its start to the planner.
                problem.set_initial_value(fluent, 0)
        for action in source.actions:
            problem.add_action(self._action(action))
        for goal in source.goals:
            problem.add_goal(self._node(goal))
        # An absent object that an action still names must stay declared.
        gone = changes.absent - self._named
        problem.add_objects(item for name, item in self._objects.items() if name not in gone)

        for node, value in source.explicit_initial_values.items():
            fact = atom_of(node)
            if changes.absent.isdisjoint(fact[1:]) and fact not in changes.dropped:
                problem.set_initial_value(self._fact(fact), value)
        for fact in sorted(changes.added):
            problem.set_initial_value(self._fact(fact), True)
        return problem

    def _type(self, name: str) -> Type:
        parent = None if name == ROOT_TYPE else self._type(self._parents.get(name, ROOT_TYPE))
        return self._environment.type_manager.UserType(name, parent)

    def _typed(self, parameters: Iterable[Any]) -> OrderedDict[str, Type]:
        return OrderedDict((p.name, self._type(p.type.name)) for p in parameters)

    def _variables(self, variables: Iterable[Variable]) -> list[Variable]:
        return [Variable(*pair, self._environment) for pair in self._typed(variables).items()]

    def _fact(self, fact: Atom) -> FNode:
        return self._atom(fact[0], [self._nodes.ObjectExp(self._objects[n]) for n in fact[1:]])

    def _atom(self, predicate: str, arguments: Sequence[FNode]) -> FNode:
        # The library checks an expression's types only the first time that it meets it.
        fluent = self._fluents[predicate]
        for parameter, argument in zip(fluent.signature, arguments, strict=True):
            if not parameter.type.is_compatible(argument.type):
                raise UPTypeError(f"'{fluent.name}' takes a {parameter.type.name}, not {argument}")
        return self._nodes.FluentExp(fluent, arguments)

    def _action(self, source: InstantaneousAction) -> InstantaneousAction:
        action = InstantaneousAction(source.name, self._typed(source.parameters), self._environment)
        for condition in source.preconditions:
            action.add_precondition(self._node(condition, action))
        for effect in source.effects:
            self._add_effect(action, effect)
        return action

    def _add_effect(self, action: InstantaneousAction, effect: Effect) -> None:
        add = action.add_effect
        if not effect.is_assignment():
            add = action.add_increase_effect if effect.is_increase() else action.add_decrease_effect
        parts = (self._node(n, action) for n in (effect.fluent, effect.value, effect.condition))
        add(*parts, self._variables(effect.forall))

    def _node(self, node: FNode, action: Any = None) -> FNode:
        nodes = self._nodes
        if node.is_object_exp():
            name = self._changes.replaced.get(node.object().name, node.object().name)
            self._named.add(name)
            return nodes.ObjectExp(self._objects[name])
        if node.is_parameter_exp():
            return nodes.ParameterExp(action.parameter(node.parameter().name))
        if node.is_variable_exp():
            return nodes.VariableExp(*self._variables([node.variable()]))
        if node.is_constant():
            return node
        arguments = tuple(self._node(argument, action) for argument in node.args)
        if node.is_fluent_exp():
            return self._atom(node.fluent().name, arguments)
        if node.is_exists() or node.is_forall():
            quantifier = nodes.Exists if node.is_exists() else nodes.Forall
            return quantifier(*arguments, *self._variables(node.variables()))
        return nodes.create_node(node.node_type, arguments)
