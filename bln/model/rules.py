"""A user's rule for a generated network: a constraint, a fact or a fragment."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from ...common.errors import InputError
from ...common.limits import MAX_QUERY_CHARACTERS, check_limit
from ...knowledge import Described, Thing
from ..template import And, Exists, ForAll, Formula, Literal, leaves_of, parse_formula, parse_query
from ..template.formulas import operands_of
from .facts import Fact, Meaning, meaning_of

_FRAGMENT = re.compile(r"(?is)(P\s*\(.*\))\s*(?:=\s*([^\s()]+?))?\.?")


class ParsedRule(NamedTuple):
    """A fragment has a `probability`, and its formula is its child and then its conditions."""

    formula: Formula
    probability: float | None = None

    @property
    def literals(self) -> list[Literal]:
        return [leaf for leaf in leaves_of(self.formula) if isinstance(leaf, Literal)]

    @property
    def names(self) -> list[str]:
        """The variables and objects that it is about."""
        found: list[str] = []
        for leaf in leaves_of(self.formula):
            found += leaf.atom.arguments[:1] if isinstance(leaf, Literal) else leaf.sides
        return list(dict.fromkeys(found))


@dataclass(frozen=True)
class Rule:
    """`text` is as it was typed, and `meanings` what each of its atoms meant then.

    `objects` are those of its names that are ids, case-folded. Any other name is a variable.
    """

    text: str
    meanings: tuple[Meaning, ...]
    objects: tuple[str, ...]

    @cached_property
    def parsed(self) -> ParsedRule:
        return parse_rule(self.text)

    @cached_property
    def variables(self) -> tuple[str, ...]:
        return tuple(name for name in self.parsed.names if name.casefold() not in self.objects)

    @cached_property
    def relates_objects(self) -> bool:
        return len(self.parsed.names) > 1 or _has_quantifier(self.parsed.formula)

    @property
    def is_fragment(self) -> bool:
        return self.parsed.probability is not None

    @cached_property
    def facts(self) -> list[Fact]:
        return [fact for meaning in self.meanings for fact in meaning]

    def with_things(self, today: Callable[[Described], Described]) -> "Rule":
        def moved(fact: Fact) -> Meaning:
            if isinstance(fact.subject, Thing):
                return meaning_of(today(Described(fact.subject, (), ())))
            return (fact,)

        meanings = (tuple(f for fact in meaning for f in moved(fact)) for meaning in self.meanings)
        return replace(self, meanings=tuple(meanings))


def parse_rule(text: str) -> ParsedRule:
    """Read a formula, or a fragment such as `P(A(x,a) | B(x,b), !C(x,c)) = 0.9`."""
    check_limit("characters in a rule", len(text), MAX_QUERY_CHARACTERS)
    if (fragment := _FRAGMENT.fullmatch(text.strip())) is None:
        return ParsedRule(parse_formula(text))
    query = parse_query(fragment[1])
    try:
        probability = float((fragment[2] or "").replace(",", "."))
    except ValueError:
        probability = -1
    if not 0 <= probability <= 1:
        raise InputError(f"the fragment {text} must end in a probability from 0 to 1, as '= 0.9'")
    if len(query.targets) != 1:
        raise InputError(f"the fragment {text} must have one atom before the '|'")
    return ParsedRule(And((*query.targets, *query.evidence)), probability)


def _has_quantifier(formula: Formula) -> bool:
    return isinstance(formula, Exists | ForAll) or any(map(_has_quantifier, operands_of(formula)))
