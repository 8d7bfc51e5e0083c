"""The least that must be assumed for a plan to be valid, said in words."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import prod
from typing import NamedTuple

from .amending import Changes, is_valid
from .missing import IT
from .places import Placement
from .proposals import Proposals, StandIn, Team, is_obligation
from .results import Assumption
from .task import Atom, Task, filled, written

# An assumption needs no confirming only if it is this sure, and rests on a fact or an observation.
_SURE = 0.9
_FIRM_BASES = ("stated", "observed")


class Solution(NamedTuple):
    steps: Sequence[Atom]
    changes: Changes
    assumptions: list[Assumption]

    @property
    def probability(self) -> float:
        return prod(assumption.probability for assumption in self.assumptions)


def solution_from(proposals: Proposals, team: Team, steps: Sequence[Atom]) -> Solution | None:
    """None, unless the validator accepts the steps and `substitutes` every use made in them."""
    task, changes = proposals.task, proposals.changes(team)
    if not is_valid(task.problem, changes, steps):
        return None
    changes = _least(task, changes, steps, team)
    assumptions = []
    for stand_in in team:
        name, approvals, placement = stand_in
        if approvals and (purposes := _purposes_served(proposals, team, stand_in, changes, steps)):
            if not purposes <= approvals.keys():
                return None
            assumptions.append(_substitution(proposals, stand_in, purposes, changes))
        if placement and filled(placement.fact, {IT: name}) in changes.added:
            assumptions.append(_location(stand_in, placement, changes))
    return Solution(steps, changes, assumptions)


def _least(task: Task, changes: Changes, steps: Sequence[Atom], team: Team) -> Changes:
    """Take back each grant in turn, and leave it out if the plan stays valid."""

    def weakest(*options: Changes) -> Changes:
        return next((o for o in options if is_valid(task.problem, o, steps)), changes)

    changes = _without_facts(task, changes, steps)
    for name in list(changes.types):
        changes = weakest(
            replace(changes, types={n: t for n, t in changes.types.items() if n != name})
        )
    for child, wanted in list(changes.parents.items()):
        without = replace(changes, parents={c: p for c, p in changes.parents.items() if c != child})
        # A new type for the object alone leaves the domain as it is.
        retyped = {s.name: wanted for s in team if task.is_a(s.name, child)}
        changes = weakest(without, replace(without, types={**without.types, **retyped}))
    return changes


def _without_facts(task: Task, changes: Changes, steps: Sequence[Atom]) -> Changes:
    for fact in sorted(changes.added):
        fewer = replace(changes, added=changes.added - {fact})
        if not is_obligation(task, fact) and is_valid(task.problem, fewer, steps):
            changes = fewer
    return changes


def _granted(stand_in: StandIn, changes: Changes) -> Iterator[Atom]:
    """The role facts that a stand-in was given, with `IT` in its place."""
    facts = (fact for fact in sorted(changes.added) if stand_in.name in fact[1:])
    own = (filled(fact, {stand_in.name: IT}) for fact in facts)
    return (fact for fact in own if not stand_in.placement or fact != stand_in.placement.fact)


def _new_type(task: Task, name: str, changes: Changes) -> str | None:
    moved = (changes.parents[t] for t in task.lineage(task.type_of[name]) if t in changes.parents)
    return changes.types.get(name) or next(moved, None)


def _purposes_served(
    proposals: Proposals, team: Team, stand_in: StandIn, changes: Changes, steps: Sequence[Atom]
) -> set[str | None]:
    """What the plan uses a stand-in for. Empty if it is in the plan only as itself."""
    name, role = stand_in.name, proposals.role
    granted = list(_granted(stand_in, changes))
    slots = list(proposals.slots_taken(team, name, steps))
    borrowed = [
        slot
        for slot in slots
        if slot.position is None
        or not proposals.is_at_home(name, slot)
        or {need[0] for need in role.needs(slot)} & {fact[0] for fact in granted}
    ]
    if not (granted or borrowed or name in changes.replaced.values()):
        return set()
    purposes: set[str | None] = {purpose for slot in borrowed for purpose in role.purposes[slot]}
    purposes.update(filter(None, map(role.purpose_of, granted)))
    return purposes or {None}


def _substitution(
    proposals: Proposals, stand_in: StandIn, purposes: set[str | None], changes: Changes
) -> Assumption:
    task, name = proposals.task, stand_in.name
    # The uses of one object stand or fall together, so its weakest use gives its chance.
    offer = min(
        (stand_in.approvals[p] for p in sorted(purposes, key=str)), key=lambda s: s.probability
    )
    named = next((old for old, new in changes.replaced.items() if new == name), None)
    replaces = named or proposals.missing.name
    uses = " and ".join(sorted(filter(None, purposes)))
    statement = f"{name} will do in place of {replaces}" + (f" (use: {uses})" if uses else "")
    changes_goal = any(named in atom[1:] for atom in task.goal_atoms)
    if changes_goal:
        statement += ", in the goal too"
    return Assumption(
        "substitute",
        name,
        statement,
        offer.probability,
        changes_goal or _is_guess(offer.probability, offer.basis),
        offer.basis,
        tuple(written(filled(fact, {IT: name})) for fact in _granted(stand_in, changes)),
        type=_new_type(task, name, changes),
        replaces=replaces,
        reasons=offer.reasons,
    )


def _location(stand_in: StandIn, placement: Placement, changes: Changes) -> Assumption:
    name, (place, probability, basis) = stand_in.name, placement.place
    # The missing thing, once found, is what the plan took it to be.
    facts = [placement.fact, *([] if stand_in.approvals else _granted(stand_in, changes))]
    return Assumption(
        "location",
        name,
        f"{name} will be found at {place}",
        probability,
        # What is usual for a kind never makes one object's place sure. Sightings can.
        basis != "observed" or probability < _SURE,
        basis,
        tuple(written(filled(fact, {IT: name})) for fact in facts),
        place=place,
    )


def _is_guess(probability: float, basis: str) -> bool:
    return probability < _SURE or basis not in _FIRM_BASES
