"""A task as the plain, strictly ordered PDDL that every planner reads."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import ceil
from typing import Any

from .syntax import ROOT_TYPE
from .task import COMPARISONS, QUANTIFIERS, START, TOTAL_COST, UPDATES, Action, Atom, Task, parts_of

# unified-planning gives one name one meaning, and PDDL does not: `(knife knife)` is legal.
_PREDICATE, _FUNCTION, _TYPE = "p--", "f--", "t--"
_DEFINED = "defined--"


def is_classical(task: Task) -> bool:
    """Whether neither time nor any number decides what can be done."""
    formulas = [*task.conditions, *(e for action in task.actions for e in action.effects.values())]
    parts = (part for formula in formulas for part in parts_of(formula))
    return not task.is_temporal and not any(part[0] in COMPARISONS for part in parts)


class PlannerInput:
    """`domain` and `problem` are texts. Objects and actions keep their names in them."""

    def __init__(self, task: Task) -> None:
        self._task, self._is_classical = task, is_classical(task)
        effects = (p for a in task.actions for e in a.effects.values() for p in parts_of(e))
        updates = [effect for effect in effects if effect[0] in UPDATES]
        values = dict(task.values)
        if any(update[1] == TOTAL_COST for update in updates):
            values.setdefault(TOTAL_COST, 0.0)
        has_costs = self._is_classical and TOTAL_COST in values
        # Planners differ over an action that reads an undefined number, so it is ruled out.
        assigned = {update[1][0] for update in updates if update[0] == "assign"}
        self._partial = {
            n: types for n, types in task.functions.items() if types and n not in assigned
        }
        self._signatures = {
            **task.signatures,
            **{_DEFINED + n: t for n, t in self._partial.items()},
        }
        facts = [*task.facts, *((_DEFINED + n, *rest) for n, *rest in values if n in self._partial)]

        requirements = [":adl", ":typing", ":action-costs" if self._is_classical else ":fluents"]
        requirements += [":durative-actions"] * task.is_temporal
        types = [(_TYPE + name, parent) for name in task.parents for parent in self._parents(name)]
        functions = {n: types for n, types in task.functions.items() if (n,) != TOTAL_COST}
        declared = self._declarations(_FUNCTION, functions) + " (total-cost)" * (
            TOTAL_COST in values
        )
        sections = [
            f"(:requirements {' '.join(requirements)})",
            f"(:types {self._typed(types)} {_TYPE}{ROOT_TYPE})",
            f"(:constants {self._typed(task.type_of.items())})",
            f"(:predicates {self._declarations(_PREDICATE, self._signatures)})",
            f"(:functions {declared})" if declared else "",
            *(
                f"(:derived ({_PREDICATE}{name} {self._typed(typed)}) {self._text(condition)})"
                for name, typed, condition in task.axioms
            ),
            *map(self._action, task.actions),
        ]
        self.domain = "\n".join(["(define (domain repair)", *sections, ")"])
        initial = map(self._text, [*facts, *(("==", *pair) for pair in values.items())])
        self.problem = (
            f"(define (problem repair) (:domain repair) (:init {' '.join(initial)})\n"
            f"(:goal {self._text(task.goal)}) {'(:metric minimize (total-cost))' * has_costs})"
        )

    def _parents(self, name: str) -> list[str]:
        """Only the nearest, since unified-planning refuses a type that is declared twice."""
        lineage = self._task.lineage
        above = lineage(name)[1:]
        implied = {p for q in above for p in lineage(q)[1:] if q not in lineage(p)}
        return [parent for parent in above if parent not in implied]

    def _declarations(self, prefix: str, signatures: Mapping[str, Sequence[str]]) -> str:
        """Any argument will do, since a domain need not keep to the types that it declares."""
        return " ".join(
            f"({prefix}{name} {self._typed((f'?x{at}', ROOT_TYPE) for at in range(len(types)))})"
            for name, types in signatures.items()
        )

    def _typed(self, pairs: Iterable[tuple[str, str]]) -> str:
        return " ".join(f"{name} - {_TYPE}{type_name}" for name, type_name in pairs)

    def _action(self, action: Action) -> str:
        head = f"{action.name} :parameters ({self._typed(action.parameters)})"
        read = self._numbers_in(
            ("and", action.duration, *action.conditions.values(), *action.effects.values())
        )
        defined = dict.fromkeys((_DEFINED + name, *terms) for name, *terms in read)
        conditions = {**action.conditions, START: ("and", action.conditions[START], *defined)}
        if action.duration is None:
            condition, effect = self._text(conditions[START]), self._text(action.effects[START])
            return f"(:action {head} :precondition {condition} :effect {effect})"
        condition, effect = (
            " ".join(f"({time} {self._text(formula)})" for time, formula in by_time.items())
            for by_time in (conditions, action.effects)
        )
        return (
            f"(:durative-action {head} :duration {self._text(action.duration)}"
            f" :condition (and {condition}) :effect (and {effect}))"
        )

    def _numbers_in(self, formula: Any) -> Iterator[Atom]:
        """The functions that are read in every case."""
        if isinstance(formula, tuple) and formula[0] not in (*QUANTIFIERS, "or", "imply", "when"):
            if formula[0] in self._partial:
                yield formula
            for part in formula[1:]:
                yield from self._numbers_in(part)

    def _text(self, formula: Any) -> str:
        if isinstance(formula, float):  # Fast Downward takes whole numbers only.
            number = ceil(abs(formula)) if self._is_classical else formula
            return f"{number:.9f}".rstrip("0").rstrip(".")
        if isinstance(formula, str) or formula == ("?duration",):
            return "".join(formula)
        head, parts = formula[0], formula[1:]
        if head in QUANTIFIERS:
            return f"({head} ({self._typed(parts[0])}) {self._text(parts[1])})"
        if head in UPDATES and self._is_classical and (head, parts[0]) != ("increase", TOTAL_COST):
            return "(and)"  # No condition reads this number.
        if head in self._signatures:
            head = _PREDICATE + head
        elif head in self._task.functions and formula != TOTAL_COST:
            head = _FUNCTION + head
        return f"({' '.join(['=' if head == '==' else head, *map(self._text, parts)])})"
