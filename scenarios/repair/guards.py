"""Keeping objects out of actions. A planner learns of it through extra preconditions."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from .task import END, START, Action, Atom, Task

Parameter = tuple[str, int | None]
"""An action's name and a position among its parameters. Without a position, the whole action."""


class Guard(NamedTuple):
    """No one of `objects` may fill `parameters`, until it has filled one of the `remedies`.

    With `is_in_goal`, each must have filled one of the remedies by the end of the plan.
    """

    objects: frozenset[str]
    parameters: frozenset[Parameter]
    remedies: frozenset[Parameter] = frozenset()
    is_in_goal: bool = False


def guards_against(barred: Iterable[tuple[Parameter, str]]) -> list[Guard]:
    """The fewest guards that keep each object out of its parameter."""
    objects: dict[Parameter, set[str]] = {}
    for parameter, name in barred:
        objects.setdefault(parameter, set()).add(name)
    parameters: dict[frozenset[str], set[Parameter]] = {}
    for parameter, names in objects.items():
        parameters.setdefault(frozenset(names), set()).add(parameter)
    return [Guard(names, frozenset(shared)) for names, shared in parameters.items()]


def guarded(task: Task, guards: Iterable[Guard]) -> Task:
    """A task with only those plans of `task` that pass the guards. Its text stays as it was."""
    for guard in guards:
        permit = f"permit--{len(task.signatures)}"
        actions = (a for a in task.actions if (a.name, None) not in guard.parameters)
        wanted = sorted(guard.objects & task.type_of.keys()) if guard.is_in_goal else []
        task = replace(
            task,
            signatures={**task.signatures, permit: ["object"]},
            facts=[*task.facts, *((permit, n) for n in task.type_of if n not in guard.objects)],
            actions=[_with_permit(action, guard, permit) for action in actions],
            goal=("and", task.goal, *((permit, name) for name in wanted)),
        )
    return task


def _with_permit(action: Action, guard: Guard, permit: str) -> Action:
    def atoms(parameters: frozenset[Parameter]) -> list[Atom]:
        variables = enumerate(dict(action.parameters))
        return [(permit, variable) for at, variable in variables if (action.name, at) in parameters]

    conditions, effects = dict(action.conditions), dict(action.effects)
    if needs := atoms(guard.parameters):
        conditions[START] = ("and", conditions[START], *needs)
    if gains := atoms(guard.remedies):
        time = START if action.duration is None else END
        effects[time] = ("and", effects[time], *gains)
    return action._replace(conditions=conditions, effects=effects)
