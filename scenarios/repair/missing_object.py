"""Which objects the user means by the missing one, and what the problem and plan say of them."""

import difflib
from collections.abc import Sequence
from typing import NamedTuple

from ...common.errors import InputError
from ...knowledge import plain_name, squeezed
from .conventions import ROLE, content, sense_of
from .kinds import Kinds
from .results import PddlError
from .syntax import ROOT_TYPE
from .task import Atom, Slot, Step, Task, filled, objects_in

IT = "?"
"""Stands for the missing thing in its role's facts."""


class Missing(NamedTuple):
    """`names` are its objects in the problem or the plan, and `slots` those it had in the plan.

    `facts` say what it is and can do, and never where it is or in what state.
    """

    name: str
    names: frozenset[str]
    type: str | None
    facts: frozenset[Atom]
    slots: frozenset[Slot]
    kind: str | None


def find_missing(task: Task, kinds: Kinds, plan: Sequence[Step], given: str) -> Missing:
    planned = objects_in(plan)
    names = _objects_meant(task, kinds, planned, given)
    if not names and kinds.thing(" ".join(content(task.words(given))) or given) is None:
        raise not_in_problem(task, given)
    if strangers := [name for name in planned if name not in task.type_of and name not in names]:
        raise PddlError(
            f"the plan uses '{strangers[0]}', which the problem does not declare, "
            f"and which is not the missing '{given}'"
        )
    to_it = dict.fromkeys(names, IT)
    facts = {filled(fact, to_it) for fact in task.facts if not to_it.keys().isdisjoint(fact[1:])}
    slots = set()
    for step in plan:
        for slot in (slot for name in names for slot in task.slots_in(step, name)):
            slots.add(slot)
            facts |= {filled(filled(need, task.bindings(step)), to_it) for need in slot.needs}
    facts = {fact for fact in facts if sense_of(task, fact) in ROLE and _is_ground(fact)}

    types = [task.type_of[name] for name in names if name in task.type_of]
    type_name = narrowest(task, types or [slot.type for slot in slots])
    name = names[0] if len(names) == 1 else given
    own_facts = sorted(fact for fact in facts if fact[1] == IT)
    kind = next((kinds.of_object[n] for n in names if n in kinds.of_object), None)
    kind = kinds.kind(name, type_name or ROOT_TYPE, own_facts) if kind is None else kind
    return Missing(name, frozenset(names), type_name, frozenset(facts), frozenset(slots), kind)


def narrowest(task: Task, types: Sequence[str]) -> str | None:
    return max(sorted(types), key=lambda name: len(task.lineage(name)), default=None)


def not_in_problem(task: Task, given: str) -> InputError:
    near = difflib.get_close_matches(given.lower(), task.type_of)
    hint = f": did you mean {', '.join(near)}?" if near else ""
    return InputError(f"'{given}' is no object of this problem, nor a thing that it needs{hint}")


def _objects_meant(task: Task, kinds: Kinds, planned: Sequence[str], given: str) -> list[str]:
    """One object by its name, or else all those of the kind that `given` names."""
    known = [name for name in dict.fromkeys([*task.type_of, *planned]) if name not in kinds.labels]
    spelling = squeezed(plain_name(given))
    if given.strip().lower() in known:
        return [given.strip().lower()]
    if named := [name for name in known if squeezed(name) == spelling]:
        return named
    if any(letter.isdigit() for letter in spelling):  # The id of one object, which is not here.
        return []

    thing = kinds.thing(given)
    words = {name: " ".join(content(task.words(name))) for name in known} | kinds.of_object
    of_kind = [
        name
        for name in known
        if spelling in (squeezed(words[name]), "".join(content(task.words(name))))
        or (thing is not None and name in kinds.of_object and kinds.thing(words[name]) == thing)
    ]
    undeclared = [name for name in planned if name not in task.type_of]
    # Of the plan's own objects, "pan" can only mean the frying pan, or the one that has gone.
    by_head = [name for name in planned if words.get(name, "").split()[-1:] == [spelling]]
    if of_kind or len(undeclared) == 1:
        return list(dict.fromkeys(of_kind + undeclared[:1]))
    return by_head if len(by_head) == 1 else []


def _is_ground(fact: Atom) -> bool:
    return all(term == IT or not term.startswith("?") for term in fact[1:])
