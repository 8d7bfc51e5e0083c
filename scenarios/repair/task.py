"""A domain and a problem as plain names and tuples, and the plans for them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from .syntax import ROOT_TYPE, Source

Atom = tuple[str, ...]
"""A predicate or a function, and then its arguments. Variables start with "?"."""

Formula = tuple[Any, ...]
"""A condition or an effect as PDDL nests it. A quantifier's variables are `Parameters`."""

Parameters = tuple[tuple[str, str], ...]
"""Each variable with its type."""

QUANTIFIERS = ("forall", "exists")
CONNECTIVES = ("and", "or", "not", "imply", "when")
COMPARISONS = ("<", "<=", "==", ">=", ">")  # "==" is PDDL's "=" between numbers.
UPDATES = ("increase", "decrease", "assign", "scale-up", "scale-down")
START, THROUGHOUT, END = "at start", "over all", "at end"
TOTAL_COST = ("total-cost",)


class Action(NamedTuple):
    """Conditions and effects by their time. An action without a `duration` has only `START`."""

    name: str
    parameters: Parameters
    conditions: Mapping[str, Formula]
    effects: Mapping[str, Formula]
    duration: Formula | None = None


class Axiom(NamedTuple):
    predicate: str
    parameters: Parameters
    condition: Formula


class Step(NamedTuple):
    action: str
    arguments: tuple[str, ...]
    start: float | None = None
    duration: float | None = None

    def __str__(self) -> str:
        start = "" if self.start is None else f"{_decimal(self.start)}: "
        duration = "" if self.duration is None else f" [{_decimal(self.duration)}]"
        return start + written((self.action, *self.arguments)) + duration


class Slot(NamedTuple):
    """A way into an action: a parameter, or (`position` None) a constant or quantified variable.

    `needs` has the preconditions that mention it, and `gives` the effects. `is_means` says that the
    action brings about something that is not about it.
    """

    action: str
    position: int | None
    term: str
    type: str
    needs: tuple[Atom, ...]
    gives: tuple[Atom, ...]
    is_means: bool


@dataclass(frozen=True, eq=False)
class Task:
    """`signatures` and `functions` have argument types, and `values` the initial numbers."""

    domain: Source
    problem: Source
    name: str
    parents: Mapping[str, Sequence[str]]
    type_of: Mapping[str, str]
    signatures: Mapping[str, Sequence[str]]
    functions: Mapping[str, Sequence[str]]
    actions: Sequence[Action]
    axioms: Sequence[Axiom]
    facts: Sequence[Atom]
    values: Mapping[Atom, float]
    goal: Formula

    @cached_property
    def is_temporal(self) -> bool:
        return any(action.duration is not None for action in self.actions)

    @cached_property
    def goal_atoms(self) -> list[Atom]:
        return [atom for atom, _ in self.literals(self.goal)]

    @cached_property
    def goal_objects(self) -> set[str]:
        return {term for atom in self.goal_atoms for term in atom[1:] if term in self.type_of}

    @cached_property
    def slots(self) -> list[Slot]:
        return [slot for action in self.actions for slot in self._slots(action)]

    @cached_property
    def conditions(self) -> list[Formula]:
        own = (condition for action in self.actions for condition in action.conditions.values())
        return [*own, *(axiom.condition for axiom in self.axioms), self.goal]

    @cached_property
    def quantified(self) -> set[str]:
        """The predicates that are read under a `forall`, where one fact fewer asks for less."""
        universal = (f for c in self.conditions for f in parts_of(c) if f[0] == "forall")
        return {atom[0] for formula in universal for atom, _ in self.literals(formula)}

    @cached_property
    def added(self) -> set[str]:
        """The predicates that some action or axiom makes true."""
        added = {atom[0] for a in self.actions for atom, is_added in self.effects_of(a) if is_added}
        return added | self.derived

    @cached_property
    def derived(self) -> set[str]:
        return {axiom.predicate for axiom in self.axioms}

    @cached_property
    def changing(self) -> set[str]:
        return self.added | {atom[0] for a in self.actions for atom, _ in self.effects_of(a)}

    @cached_property
    def members(self) -> dict[str, dict[str, None]]:
        """The objects of each type, with those of the types below it, as an ordered set."""
        members: dict[str, dict[str, None]] = {type_name: {} for type_name in self.parents}
        for name, own in self.type_of.items():
            for type_name in self.lineage(own):
                members[type_name][name] = None
        return members

    def lineage(self, type_name: str) -> list[str]:
        """A type and those above it, the nearest first."""
        lineage = [type_name]
        for below in lineage:
            lineage += [above for above in self.parents[below] if above not in lineage]
        return [*(name for name in lineage if name != ROOT_TYPE), ROOT_TYPE]

    def is_a(self, name: str, type_name: str) -> bool:
        return name in self.members[type_name]

    def words(self, name: str) -> list[str]:
        """The words in a name, without its digits: `canSaute`, `frying-pan_2`."""
        spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", self._spellings.get(name, name))
        return re.findall("[a-z]+", spaced.lower())

    def literals(self, formula: Formula, is_positive: bool = True) -> Iterator[tuple[Atom, bool]]:
        """The atoms of a condition or an effect, and whether each is wanted, or made, true."""
        head = formula[0]
        if head in QUANTIFIERS or head == "when":
            yield from self.literals(formula[2], is_positive)
        elif head in CONNECTIVES:
            for at, part in enumerate(formula[1:]):
                is_denied = head == "not" or (head == "imply" and at == 0)
                yield from self.literals(part, is_positive != is_denied)
        elif head in self.signatures:
            yield formula, is_positive

    def effects_of(self, action: Action) -> Iterator[tuple[Atom, bool]]:
        return self.literals(("and", *action.effects.values()))

    def slots_in(self, step: Step, name: str) -> Iterator[Slot]:
        """The slots that an object fills in one step."""
        for slot in self.slots:
            if slot.action == step.action and self.bindings(step).get(slot.term, slot.term) == name:
                yield slot

    def bindings(self, step: Step) -> dict[str, str]:
        action = next(a for a in self.actions if fits(a, step))
        return dict(zip(dict(action.parameters), step.arguments, strict=False))

    @cached_property
    def _spellings(self) -> dict[str, str]:
        """Names as they were written, since lower case hides the word breaks of camel case."""
        names = re.findall(r"[\w-]+", f"{self.problem.text} {self.domain.text}")
        return {name.lower(): name for name in names if not name.islower() and not name.isupper()}

    def _slots(self, action: Action) -> Iterator[Slot]:
        condition = ("and", *action.conditions.values())
        needs = list(dict.fromkeys(atom for atom, wanted in self.literals(condition) if wanted))
        changed = [atom for atom, _ in self.effects_of(action)]
        outcomes = [atom for atom, is_added in self.effects_of(action) if is_added] or changed
        parts = list(parts_of(("and", condition, *action.effects.values())))
        bound = {name: kind for f in parts if f[0] in QUANTIFIERS for name, kind in f[1]}
        types = dict(action.parameters)
        for term in (
            t for atom in needs + changed + [f for f in parts if f[0] == "="] for t in atom[1:]
        ):
            types.setdefault(term, bound.get(term) or self.type_of.get(term, ROOT_TYPE))
        for position, (term, type_name) in enumerate(types.items()):
            yield Slot(
                action.name,
                position if position < len(action.parameters) else None,
                term,
                type_name,
                tuple(atom for atom in needs if term in atom[1:]),
                tuple(atom for atom in changed if term in atom[1:]),
                any(term not in atom[1:] for atom in outcomes),
            )


def fits(action: Action, step: Step) -> bool:
    return action.name == step.action and len(action.parameters) == len(step.arguments)


def parts_of(formula: Formula) -> Iterator[Formula]:
    """A formula and those within it, down to atoms, comparisons and updates."""
    yield formula
    if formula[0] in QUANTIFIERS or formula[0] in CONNECTIVES:
        for part in formula[2:] if formula[0] in QUANTIFIERS else formula[1:]:
            yield from parts_of(part)


def objects_in(steps: Sequence[Step]) -> list[str]:
    return list(dict.fromkeys(name for step in steps for name in step.arguments))


def written(atom: Atom) -> str:
    return f"({' '.join(atom)})"


def filled(atom: Atom, values: Mapping[str, str]) -> Atom:
    return (atom[0], *[values.get(term, term) for term in atom[1:]])


def _decimal(number: float) -> str:
    return f"{number:.3f}" if round(number, 3) == number else f"{number:.6f}"
