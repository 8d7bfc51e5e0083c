"""The least that must be assumed for a plan to be valid, said in words."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import prod
from typing import NamedTuple

from ...bln import Place, Verdict
from .changes import Changes, changed
from .guards import Guard
from .missing_object import IT
from .places import Placement
from .proposals import Proposals, StandIn, Team, is_obligation
from .results import Assumption
from .task import Atom, Step, Task, filled, objects_in, written
from .uses import Use
from .validator import is_valid

# An assumption needs no confirming only if it is this sure, and rests on a fact or an observation.
_SURE = 0.9
_FIRM_BASES = ("stated", "observed")


class Solution(NamedTuple):
    """A valid plan for the repaired `task`. Any later plan for it must pass the `guards` too.

    `missing` has the objects that it does without, and `places` where to look for them.
    """

    task: Task
    steps: Sequence[Step]
    assumptions: Sequence[Assumption] = ()
    guards: Sequence[Guard] = ()
    missing: frozenset[str] = frozenset()
    places: Sequence[Place] = ()

    @property
    def probability(self) -> float:
        return prod(assumption.probability for assumption in self.assumptions)


class Checked(NamedTuple):
    name: str
    use: Use
    verdict: Verdict


def solution_from(
    proposals: Proposals, team: Team, steps: Sequence[Step], checks: Sequence[Checked]
) -> Solution | None:
    """None, unless `substitutes` accepts every use that a valid plan makes of the team."""
    changes = _least(proposals.task, proposals.changes(team), steps, team)
    assumptions, conditions = [], [(c.name, item) for c in checks for item in c.verdict.confirm]
    for stand_in in team:
        name, approvals, placement = stand_in
        is_placed = placement and filled(placement.fact, {IT: name}) in changes.added
        if not approvals and not is_placed:  # The plan would use the thing without looking for it.
            return None
        if approvals and (purposes := _purposes_served(proposals, team, stand_in, changes, steps)):
            if not purposes <= approvals.keys():
                return None
            assumptions.append(_substitution(proposals, stand_in, purposes, changes))
            conditions += [
                (name, c) for p in sorted(purposes, key=str) for c in approvals[p].confirm
            ]
        if placement and is_placed:
            assumptions.append(_location(proposals, stand_in, placement, changes))
        assumptions += _states(proposals, stand_in, changes)
    # The substitute's own probability has allowed for these.
    assumptions += [
        Assumption("condition", name, f"{name}: {condition}", 1.0, True, "nothing", ())
        for name, condition in dict.fromkeys(conditions)
    ]
    return Solution(changed(proposals.task, changes), steps, assumptions)


def _least(task: Task, changes: Changes, steps: Sequence[Step], team: Team) -> Changes:
    """Remove each added fact or type in turn, and leave it out if the plan stays valid."""
    tolerated = _mistyped(changed(task, changes))

    def weakest(*options: Changes) -> Changes:
        for option in options:
            result = changed(task, option)
            if _mistyped(result) <= tolerated and is_valid(result, steps):
                return option
        return changes

    optional = sorted(fact for fact in changes.added if not is_obligation(task, fact))
    idle = {stand_in.name for stand_in in team}.difference(objects_in(steps))
    if unused := {fact for fact in optional if not idle.isdisjoint(fact[1:])}:
        changes = weakest(replace(changes, added=changes.added - unused))
    for fact in (fact for fact in optional if fact in changes.added):
        changes = weakest(replace(changes, added=changes.added - {fact}))
    for name in list(changes.types):
        changes = weakest(
            replace(changes, types={n: t for n, t in changes.types.items() if n != name})
        )
    for child, wanted in list(changes.parents.items()):
        without = replace(changes, parents={c: p for c, p in changes.parents.items() if c != child})
        # A new type for the object alone leaves the domain as it is.
        retyped = {s.name: wanted for s in team if task.is_a(s.name, child)}
        alone = [{name: wanted} for name in retyped if retyped.keys() - {name}] + [retyped]
        changes = weakest(without, *(replace(without, types={**without.types, **t}) for t in alone))
    return changes


def _mistyped(task: Task) -> set[tuple[str, int]]:
    """The arguments that some object fills against its type, which stricter readers refuse."""
    in_actions = [atom for slot in task.slots for atom in (*slot.needs, *slot.gives)]
    return {
        (atom[0], at)
        for atom in [*task.facts, *task.goal_atoms, *in_actions]
        for at, (term, wanted) in enumerate(zip(atom[1:], task.signatures[atom[0]], strict=True))
        if term in task.type_of and not task.is_a(term, wanted)
    }


def _granted(proposals: Proposals, stand_in: StandIn, changes: Changes) -> list[Atom]:
    """The facts that a stand-in was given, but for an assumed place or state."""
    name, _, placement = stand_in
    apart = {*proposals.assumed_states(name), placement and filled(placement.fact, {IT: name})}
    return [fact for fact in sorted(changes.added - apart) if name in fact[1:]]


def _new_type(task: Task, name: str, changes: Changes) -> str | None:
    moved = (changes.parents[t] for t in task.lineage(task.type_of[name]) if t in changes.parents)
    return changes.types.get(name) or next(moved, None)


def _purposes_served(
    proposals: Proposals, team: Team, stand_in: StandIn, changes: Changes, steps: Sequence[Step]
) -> set[str | None]:
    """What the plan uses a stand-in for. Empty if it is in the plan only as itself."""
    name, role = stand_in.name, proposals.role
    granted = [filled(fact, {name: IT}) for fact in _granted(proposals, stand_in, changes)]
    borrowed = [
        slot
        for slot in proposals.slots_taken(team, name, steps)
        if slot.position is None
        or not proposals.is_at_home(name, slot)
        or {need[0] for need in role.needs(slot)} & {fact[0] for fact in granted}
    ]
    if not (granted or borrowed or name in {*changes.replaced.values(), *changes.types}):
        return set()
    purposes: set[str | None] = {purpose for slot in borrowed for purpose in role.purposes[slot]}
    purposes.update(filter(None, map(role.purpose_of, granted)))
    return purposes or {None}


def _substitution(
    proposals: Proposals, stand_in: StandIn, purposes: set[str | None], changes: Changes
) -> Assumption:
    task, name = proposals.task, stand_in.name
    # One object's uses are not independent, so its weakest use gives its probability.
    offer = min(
        (stand_in.approvals[p] for p in sorted(purposes, key=str)), key=lambda s: s.probability
    )
    named = next((old for old, new in changes.replaced.items() if new == name), None)
    replaces = named or proposals.missing.name
    uses = " and ".join(sorted(filter(None, purposes)))
    statement = f"{name} will do in place of {replaces}" + (f" (use: {uses})" if uses else "")
    changes_goal = named in task.goal_objects
    if changes_goal:
        statement += ", in the goal too"
    return Assumption(
        "substitute",
        name,
        statement,
        offer.probability,
        changes_goal or offer.probability < _SURE or offer.basis not in _FIRM_BASES,
        offer.basis,
        tuple(map(written, _granted(proposals, stand_in, changes))),
        type=_new_type(task, name, changes),
        replaces=replaces,
        reasons=offer.reasons,
    )


def _location(
    proposals: Proposals, stand_in: StandIn, placement: Placement, changes: Changes
) -> Assumption:
    name, (place, probability, basis, _) = stand_in.name, placement.place
    # For the missing thing itself, the added facts are listed with its location.
    others = [] if stand_in.approvals else _granted(proposals, stand_in, changes)
    return Assumption(
        "location",
        name,
        f"{name} will be found at {place}",
        probability,
        # Only a sighting makes a place sure enough to need no confirming.
        basis != "observed" or probability < _SURE,
        basis,
        tuple(map(written, [filled(placement.fact, {IT: name}), *others])),
        place=place,
    )


def _states(proposals: Proposals, stand_in: StandIn, changes: Changes) -> Iterator[Assumption]:
    name = stand_in.name
    for fact, probability in proposals.assumed_states(name).items():
        if fact in changes.added:
            statement = f"{name} is {proposals.state_words(fact[0])}"
            yield Assumption(
                "state", name, statement, probability, True, "nothing", (written(fact),)
            )
