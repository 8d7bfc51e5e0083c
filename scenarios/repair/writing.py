"""The repaired domain, problem and plan as text."""

from collections.abc import Sequence

from unified_planning.io import PDDLWriter
from unified_planning.io.pddl_writer import ConverterToPDDLString
from unified_planning.model import Problem, Variable

from .amending import Changes, amended, as_plan
from .results import FILE_NAMES
from .task import ROOT_TYPE, Atom, Task, atom_of, written


def repaired_files(task: Task, changes: Changes, steps: Sequence[Atom]) -> dict[str, str]:
    """The user's own domain, wherever a change to the problem is enough."""
    problem = amended(task.problem, changes)
    if changes.parents or not task.constants.isdisjoint([*changes.replaced, *changes.types]):
        writer = PDDLWriter(problem)
        texts = writer.get_domain(), writer.get_problem(), writer.get_plan(as_plan(problem, steps))
    else:
        plan = "".join(f"{written(step)}\n" for step in steps)
        texts = task.domain_text, _problem_text(task, problem), plan
    return dict(zip(FILE_NAMES, texts, strict=True))


def _problem_text(task: Task, problem: Problem) -> str:
    """The library's writer would rename the domain, and declare its constants again."""
    convert = ConverterToPDDLString(
        problem.environment, lambda item: "?" * isinstance(item, Variable) + item.name
    ).convert
    own = [item for item in problem.all_objects if item.name not in task.constants]
    # A name without a type takes the type that next follows it, so those come last.
    objects = [f"{item.name} - {item.type.name}" for item in own if item.type.name != ROOT_TYPE]
    objects += [item.name for item in own if item.type.name == ROOT_TYPE]
    facts = [
        written(atom_of(node)) if value.is_true() else f"(= {convert(node)} {convert(value)})"
        for node, value in problem.explicit_initial_values.items()
    ]
    sections = [
        f"(:domain {task.domain_name})",
        "\n    ".join(["(:objects", *objects]) + ")",
        "\n    ".join(["(:init", *facts]) + ")",
        f"(:goal {convert(problem.environment.expression_manager.And(problem.goals))})",
        *([task.metric] if task.metric else []),
    ]
    return "\n  ".join([f"(define (problem {problem.name})", *sections]) + ")\n"
