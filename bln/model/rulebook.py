"""A network's rules, sorted by what they bear on, as formulas whose atoms are yet to be defined."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from .. import template
from ..template.formulas import TRUE, operands_of
from . import variables as sorts
from .experience import OwnObject
from .facts import Attribute, Meaning, Subject
from .logic import Formula, Variable, all_of, any_of, first_of, negation, signed
from .rules import Rule


class UserFragment(NamedTuple):
    """Where `conditions` hold, an attribute has this probability. `number` counts the rules."""

    number: int
    conditions: Formula
    probability: float


class Rulebook:
    def __init__(self, rules: Sequence[Rule]) -> None:
        self.rules = rules
        self.relates_objects = any(rule.relates_objects for rule in rules)
        self.subjects: set[Subject] = {fact.subject for rule in rules for fact in rule.facts}
        self.constrained = {f.subject for rule in rules if not rule.is_fragment for f in rule.facts}
        self.objects = {key for rule in rules for key in rule.objects}
        self._constraints: list[tuple[Rule, Formula]] = []
        self._fragments: dict[Subject, list[tuple[Rule, UserFragment]]] = {}
        for number, rule in enumerate(rules):
            if rule.is_fragment:
                child = rule.meanings[0][0].subject
                self._fragments.setdefault(child, []).insert(0, (rule, _fragment(number, rule)))
            elif not rule.relates_objects:
                self._constraints.append(
                    (rule, skeleton_of(rule.parsed.formula, map(atom_of, rule.meanings)))
                )

    def constraints(self, own: OwnObject | None) -> list[tuple[Rule, Formula]]:
        """Those that hold of one object by itself."""
        return [(rule, formula) for rule, formula in self._constraints if _bears_on(rule, own)]

    def fragments(self, attribute: Attribute, own: OwnObject | None) -> list[UserFragment]:
        """The latest first."""
        return [f for rule, f in self._fragments.get(attribute, ()) if _bears_on(rule, own)]

    def linked_to(self, attributes: Iterable[Subject], own: OwnObject | None) -> list[Rule]:
        """The rules that shared attributes link to some, or else those that weigh the kinds."""
        waiting = [rule for rule in self.rules if _bears_on(rule, own)]
        constraints = [rule for rule in waiting if not rule.is_fragment]
        reached = {subject for subject in attributes if isinstance(subject, Attribute)}
        found: list[Rule] = []
        while new := [r for r in waiting if any(fact.subject in reached for fact in r.facts)]:
            found += new
            waiting = [rule for rule in waiting if rule not in new]
            reached |= {f.subject for r in new for f in r.facts if isinstance(f.subject, Attribute)}
        return found or constraints


def atom_of(meaning: Meaning) -> Formula:
    return all_of(signed(Variable(sorts.ATOM, subject), value) for subject, value in meaning)


def skeleton_of(formula: template.Formula, atoms: Iterator[Formula]) -> Formula:
    """A formula about one object. `atoms` replace its own atoms, from left to right."""
    parts = [skeleton_of(operand, atoms) for operand in operands_of(formula)]
    match formula:
        case template.Literal():
            return signed(next(atoms), formula.value.title() == TRUE)
        case template.Not():
            return negation(parts[0])
        case template.And():
            return all_of(parts)
        case template.Or():
            return any_of(parts)
        case template.Implies():
            return any_of([negation(parts[0]), parts[1]])
        case template.Iff():
            return first_of([(parts[0], parts[1])], negation(parts[1]))
    return True  # With only one name, an equality holds.


def _fragment(number: int, rule: Rule) -> UserFragment:
    formula, probability = rule.parsed
    assert isinstance(formula, template.And) and probability is not None
    is_asserted = rule.parsed.literals[0].value.title() == TRUE
    if is_asserted != rule.meanings[0][0].value:
        probability = 1 - probability
    if rule.relates_objects:
        return UserFragment(number, Variable(sorts.RULE_APPLIES, number), probability)
    conditions = skeleton_of(template.And(formula.operands[1:]), map(atom_of, rule.meanings[1:]))
    return UserFragment(number, conditions, probability)


def _bears_on(rule: Rule, own: OwnObject | None) -> bool:
    if rule.relates_objects or not rule.objects:
        return True
    return own is not None and rule.objects[0] == own.id.casefold()
