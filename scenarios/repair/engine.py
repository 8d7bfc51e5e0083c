"""A script that plans with an engine of unified-planning, and exits as Fast Downward does.

It runs in its own process, which can be stopped, and it imports nothing of Situated.
Usage: engine.py DOMAIN PROBLEM PLAN_FILE [ENGINE]
"""

import shutil
import sys
import warnings
from copy import copy
from pathlib import Path
from typing import Any

from tamerlite.engine import TamerLite
from unified_planning.engines import compilers
from unified_planning.io import PDDLReader
from unified_planning.model import Effect
from unified_planning.model.fluent import get_all_fluent_exp
from unified_planning.shortcuts import TRUE, And, Not, OneshotPlanner, Or, get_environment

_UNSOLVABLE = 11
# Grounding joins names with "_", and would confuse `(put_on table cup)` with `(put_on_table cup)`.
_END_OF_NAME = "--action"
_TAMERLITE_FEATURES = TamerLite.supported_kind().features
_SIMPLIFIERS = (
    compilers.QuantifiersRemover,
    compilers.ConditionalEffectsRemover,
    compilers.DisjunctiveConditionsRemover,
    compilers.NegativeConditionsRemover,
)


class ConditionalTamerLite(TamerLite):
    """TamerLite with conditional effects, so that it can stand in for Fast Downward.

    It also leaves out the step for undefined numbers, which unified-planning 1.3 lacks.
    """

    @staticmethod
    def supports(kind: Any) -> bool:
        return kind.features - {"CONDITIONAL_EFFECTS", "FORALL_EFFECTS"} <= _TAMERLITE_FEATURES

    def _compile_problem(self, problem: Any) -> tuple[Any, Any, Any]:
        # Its pruning fails on a parameter with two static conditions.
        ground = compilers.Grounder(prune_actions=False).compile(problem)
        lifted = {}
        for action in ground.problem.actions:
            lifted[action.name] = ground.map_back_action_instance(action())
            timed = action.effects if isinstance(action.effects, dict) else {None: action.effects}
            for effects in timed.values():
                effects[:] = _as_assignments([e for f in effects for e in f.expand_effect(problem)])
        return problem, ground.problem, lambda step: copy(lifted[step.action.name])


def _as_assignments(effects: list[Any]) -> list[Any]:
    """A fact is true afterwards if something adds it, or if it was true and nothing deletes it."""
    result = [effect for effect in effects if not effect.fluent.type.is_bool_type()]
    if any(effect.is_conditional() for effect in result):
        sys.exit("it cannot take conditional effects on numbers: choose another with --planner")
    for fact in dict.fromkeys(effect.fluent for effect in effects if effect not in result):
        own = [effect for effect in effects if effect.fluent == fact]
        adds = Or(effect.condition for effect in own if effect.value.is_true())
        deletes = Or(effect.condition for effect in own if effect.value.is_false())
        result.append(Effect(fact, Or(adds, And(fact, Not(deletes))).simplify(), TRUE()))
    return result


def main(domain: str, problem_file: str, plan_file: str, name: str | None = None) -> int:
    warnings.simplefilter("ignore")
    environment = get_environment()
    environment.credits_stream, environment.error_used_name = None, False
    environment.factory.add_engine("tamerlite", __name__, ConditionalTamerLite.__name__)
    engines = _engines(environment.factory, name)
    problem = PDDLReader().parse_problem(domain, problem_file)
    for action in problem.actions:
        action.name += _END_OF_NAME
    for fluent in (fluent for fluent in problem.fluents if not fluent.type.is_bool_type()):
        for number in set(get_all_fluent_exp(problem, fluent)) - set(
            problem.explicit_initial_values
        ):
            problem.set_initial_value(number, 0)  # A precondition keeps actions from reading it.
    if not any(engine.supported_kind().has_actions_cost() for engine in engines.values()):
        problem.clear_quality_metrics()

    chosen, problem, mappings = _fitted(engines, problem)
    with OneshotPlanner(name=chosen) as planner:
        result = planner.solve(problem)
    if result.status.name.startswith("UNSOLVABLE"):
        return _UNSOLVABLE
    if (plan := result.plan) is None:
        log = " ".join(" ".join(m.message for m in result.log_messages or []).split())
        sys.exit(f"it ended with {result.status.name}: {log[-200:]}")
    for mapping in reversed(mappings):
        plan = plan.replace_action_instances(mapping)
    Path(plan_file).write_text("\n".join(_lines(plan)).replace(_END_OF_NAME, ""))
    return 0


def _engines(factory: Any, wanted: str | None) -> dict[str, Any]:
    """The engine that was asked for, or else those that can run here, TamerLite first."""
    names = ["tamerlite", *(name for name in factory.engines if "[" not in name)]
    engines = {n: factory.engine(n) for n in names if factory.engine(n).is_oneshot_planner()}
    if wanted is None:
        return {n: e for n, e in engines.items() if "enhsp" not in n or shutil.which("java")}
    if wanted not in engines:
        sys.exit(f"it is not installed; unified-planning has {', '.join(engines)}")
    return {wanted: engines[wanted]}


def _fitted(engines: dict[str, Any], problem: Any) -> tuple[str, Any, list[Any]]:
    """An engine, the problem in a form that it takes, and the ways back from that form."""
    mappings, simplifiers = [], list(_SIMPLIFIERS)
    while not (able := [name for name in engines if engines[name].supports(problem.kind)]):
        if not simplifiers:
            first, *_ = engines.values()
            lacking = sorted(problem.kind.features - first.supported_kind().features)
            features = ", ".join(lacking).lower().replace("_", " ")
            sys.exit(f"it cannot take {features}: choose another with --planner")
        if (simplifier := simplifiers.pop(0)).supports(problem.kind):
            compiled = simplifier().compile(problem)
            problem = compiled.problem
            mappings.append(compiled.map_back_action_instance)
    return able[0], problem, mappings


def _lines(plan: Any) -> list[str]:
    if hasattr(plan, "actions"):
        return [str(action) for action in plan.actions]
    return [
        f"{float(start):.6f}: {action}" + ("" if length is None else f" [{float(length):.6f}]")
        for start, action, length in sorted(plan.timed_actions, key=lambda timed: timed[0])
    ]


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
