"""A script that gives pyperplan the STRIPS task on standard input, and prints its plan or null.

pyperplan has no time limit, and its plans depend on the hash seed. In a process of its own it
can be stopped, and it repeats itself. The script imports nothing of ours, so it starts quickly.
"""

import json
import sys
from itertools import count
from typing import Any

# No PDDL name starts with either mark.
GOAL, NOT = "@goal", "~"

# A* gives plans without detours, and a greedier search takes over if it has not ended by then.
_CAREFUL_EFFORT = 1_000_000  # States judged, times the operators that each judgement looks at.
_GREEDY_WEIGHT = 5


class _TooDearError(Exception):
    pass


def solve(document: dict[str, Any]) -> list[list[str]] | None:
    from pyperplan.grounding import ground
    from pyperplan.heuristics.relaxation import hFFHeuristic
    from pyperplan.search import astar_search, weighted_astar_search

    task = ground(_problem(document))
    for operator in task.operators:
        # An action that deletes a fact and adds it too leaves it true.
        overruled = {
            f"({NOT}{fact[1:]}"
            for fact in operator.add_effects | operator.preconditions
            if fact not in operator.del_effects
        } & operator.add_effects
        operator.add_effects -= overruled
        operator.del_effects |= overruled
    heuristic, judged = hFFHeuristic(task), count()

    def rationed(node: Any) -> float:
        if next(judged) * len(task.operators) > _CAREFUL_EFFORT:
            raise _TooDearError
        return heuristic(node)

    try:
        plan = astar_search(task, rationed)
    except _TooDearError:
        plan = weighted_astar_search(task, heuristic, _GREEDY_WEIGHT)
    return None if plan is None else [operator.name[1:-1].split() for operator in plan[:-1]]


def _problem(document: dict[str, Any]) -> Any:
    from pyperplan.pddl import pddl

    def predicates(atoms: list[list[str]]) -> list[Any]:
        return [pddl.Predicate(name, [(term, ()) for term in terms]) for name, *terms in atoms]

    # With a type for each object, a parameter's types list exactly what it may be.
    root = pddl.Type("@root", None)
    types = {name: pddl.Type(name, root) for name in document["objects"]}
    actions = {}
    declared: dict[str, Any] = {}
    for number, entry in enumerate(document["actions"]):
        signature = [(p, [types[n] for n in names]) for p, names in entry["parameters"].items()]
        effect = pddl.Effect()
        effect.addlist = set(predicates(entry["adds"]))
        effect.dellist = set(predicates(entry["deletes"]))
        needs = predicates(entry["needs"])
        actions[number] = pddl.Action(entry["name"], signature, needs, effect)
        declared |= {predicate.name: predicate for predicate in needs}
    domain = pddl.Domain("domain", types, declared, actions)
    return pddl.Problem("task", domain, types, predicates(document["facts"]), predicates([[GOAL]]))


if __name__ == "__main__":
    json.dump(solve(json.load(sys.stdin)), sys.stdout)
