"""A problem as the plain STRIPS that pyperplan takes.

unified-planning's compilers do the same work, but with no bound on their output, and they let
`(move a a)` make a fact and its negation true at once.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from math import prod
from typing import Any

from unified_planning.model import FNode, InstantaneousAction, Problem
from unified_planning.model.walkers import ExpressionQuantifiersRemover

from ...common.limits import check_limit
from .pyperplan_process import GOAL, NOT
from .task import Atom, atom_of, term_of, true_facts

MAX_ALTERNATIVES = 4_096
MAX_NEGATED_FACTS = 1_000_000

Permits = Callable[[str, int | None, str], bool]
"""Whether an object may be an action's parameter at a position, or (None) a constant in it."""

_Conjunction = frozenset[Atom]
_ALWAYS: list[_Conjunction] = [frozenset()]
_EQUAL = "="


def as_strips(problem: Problem, permits: Permits) -> dict[str, Any]:
    """A document for `pyperplan_process`. An action is listed once for each way that it can go."""
    conditions = _Conditions(problem)
    actions = [way for a in problem.actions for way in _ways(a, problem, conditions, permits)]
    goals = conditions.alternatives(problem.environment.expression_manager.And(problem.goals))
    actions += [_entry(GOAL, {}, goal, [((GOAL,), True)]) for goal in goals]
    needed = {atom[0] for action in actions for atom in action["needs"]}
    denied = sorted(name.removeprefix(NOT) for name in needed if name.startswith(NOT))
    return {
        "objects": sorted(item.name for item in problem.all_objects),
        "facts": [*sorted(conditions.facts), *_negations(problem, denied, conditions.facts)],
        "actions": actions,
    }


class _Conditions:
    """Turns conditions into alternatives, less those that the unchanging facts rule out."""

    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._quantifiers = ExpressionQuantifiersRemover(problem.environment)
        self.facts = {
            *true_facts(problem),
            *((_EQUAL, o.name, o.name) for o in problem.all_objects),
        }
        changing = {e.fluent.fluent().name for action in problem.actions for e in action.effects}
        names = {_EQUAL, *(fluent.name for fluent in problem.fluents)} - changing
        self._static = {name: [fact for fact in self.facts if fact[0] == name] for name in names}

    def alternatives(self, condition: FNode, truth: bool = True) -> list[_Conjunction]:
        return self._expand(self._quantifiers.remove_quantifiers(condition, self._problem), truth)

    def _expand(self, node: FNode, truth: bool) -> list[_Conjunction]:
        if node.is_bool_constant():
            return _ALWAYS if node.is_true() == truth else []
        if node.is_not():
            return self._expand(node.arg(0), not truth)
        if node.is_fluent_exp():
            return self._literal(atom_of(node), truth)
        if node.is_equals():
            return self._literal((_EQUAL, *map(term_of, node.args)), truth)
        parts = [
            self._expand(argument, truth != (node.is_implies() and at == 0))
            for at, argument in enumerate(node.args)
        ]
        if node.is_and() == truth:
            return _all_of(parts)
        return _ALWAYS if _ALWAYS in parts else [each for part in parts for each in part]

    def _literal(self, atom: Atom, truth: bool) -> list[_Conjunction]:
        if atom[0] in self._static:
            fixed = [at for at, term in enumerate(atom) if not term.startswith("?")]
            can_hold = any(all(f[at] == atom[at] for at in fixed) for f in self._static[atom[0]])
            if not can_hold or len(fixed) == len(atom):
                return _ALWAYS if can_hold == truth else []
        return [frozenset([atom if truth else _negated(atom)])]


def _all_of(parts: Sequence[list[_Conjunction]]) -> list[_Conjunction]:
    check_limit("alternatives in one condition", prod(map(len, parts)), MAX_ALTERNATIVES)
    return [frozenset().union(*choice) for choice in product(*parts)]


def _ways(
    action: InstantaneousAction, problem: Problem, conditions: _Conditions, permits: Permits
) -> Iterator[dict[str, Any]]:
    candidates = {
        f"?{p.name}": [o.name for o in problem.objects(p.type) if permits(action.name, at, o.name)]
        for at, p in enumerate(action.parameters)
    }
    precondition = problem.environment.expression_manager.And(action.preconditions)
    # Effects under one condition happen together, so they split the action only once.
    outcomes: dict[FNode, list[tuple[Atom, bool]]] = {}
    for effect in (each for lifted in action.effects for each in lifted.expand_effect(problem)):
        if effect.value.is_bool_constant():  # The others count costs.
            outcome = atom_of(effect.fluent), effect.value.is_true()
            outcomes.setdefault(effect.condition, []).append(outcome)

    ways: list[tuple[_Conjunction, list[tuple[Atom, bool]]]]
    ways = [(needs, []) for needs in conditions.alternatives(precondition)]
    for condition, effects in outcomes.items():
        branches = [(needs, effects) for needs in conditions.alternatives(condition)]
        branches += [(needs, []) for needs in conditions.alternatives(condition, False)]
        check_limit(f"outcomes of '{action.name}'", len(ways) * len(branches), MAX_ALTERNATIVES)
        ways = [(n | more, e + further) for (n, e), (more, further) in product(ways, branches)]
    for needs, effects in ways:
        used = [atom for atom in needs if not atom[0].startswith(NOT)]
        used += [atom for atom, truth in effects if truth]
        constants = {term for atom in used for term in atom[1:]} - candidates.keys()
        if all(permits(action.name, None, constant) for constant in constants):
            yield _entry(action.name, candidates, needs, effects)


def _entry(
    name: str,
    candidates: dict[str, list[str]],
    needs: _Conjunction,
    effects: Sequence[tuple[Atom, bool]],
) -> dict[str, Any]:
    return {
        "name": name,
        "parameters": candidates,
        "needs": sorted(needs),
        "adds": [atom if truth else _negated(atom) for atom, truth in effects],
        "deletes": [_negated(atom) if truth else atom for atom, truth in effects],
    }


def _negations(problem: Problem, predicates: Sequence[str], facts: set[Atom]) -> Iterator[Atom]:
    for name in predicates:
        if name == _EQUAL:
            ranges = [problem.all_objects] * 2
        else:
            ranges = [list(problem.objects(p.type)) for p in problem.fluent(name).signature]
        check_limit(f"cases of (not ({name} ...))", prod(map(len, ranges)), MAX_NEGATED_FACTS)
        atoms = ((name, *(item.name for item in choice)) for choice in product(*ranges))
        yield from (_negated(atom) for atom in atoms if atom not in facts)


def _negated(atom: Atom) -> Atom:
    return (NOT + atom[0], *atom[1:])
