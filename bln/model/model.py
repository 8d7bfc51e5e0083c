"""Everything that one network believes, and the objects that questions make of it."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from ...common.memo import Memo
from ...knowledge import Thing
from . import variables as sorts
from .context import Context
from .definitions import Definitions, formula_bytes
from .experience import OwnObject
from .facts import Fact
from .kinds import Block
from .logic import Formula, Variable, factored, restricted
from .population import Population
from .rules import Rule

_COLUMNS_BYTES = 32_000_000


class Premise(NamedTuple):
    """Something that is taken to hold of an object, with the text that a message quotes."""

    formula: Formula
    text: str


class Individual(NamedTuple):
    """One object of a question: what it may be, its formulas, and what is known of it already."""

    population: Population
    definitions: Definitions
    premises: tuple[Premise, ...] = ()

    def given(self, facts: Iterable[Fact], source: str = "its description") -> "Individual":
        further = (Premise(self.definitions.all_hold([fact]), source) for fact in facts)
        return self._replace(premises=(*self.premises, *further))


class Constraints(NamedTuple):
    """The user's constraints on one object: each with its skeleton, and their conjunction."""

    definitions: Definitions
    rules: Sequence[tuple[Rule, Formula]] = ()
    formula: Formula = True

    @property
    def premises(self) -> list[Premise]:
        return [
            Premise(self.definitions.filled_in(skeleton), f"the constraint {rule.text}")
            for rule, skeleton in self.rules
        ]


class Model(Context):
    def individual(
        self, blocks: Sequence[Block], own: OwnObject | None = None, labels: Sequence[int] = ()
    ) -> Individual:
        population = Population(self, self._columns, blocks, labels)
        key = (own and own.id, population.moving_states)
        definitions = self.memo.get(key) or self.memo.keep(key, Definitions(self, own, key[1]))
        return Individual(population, definitions)

    def unnamed(
        self, given: Sequence[Thing], named: Sequence[Thing], materials: Sequence[str]
    ) -> Individual:
        """An object of a question. The arguments are those of `Kinds.blocks`."""
        key = (tuple(given), tuple(named), tuple(materials))
        if (known := self._columns.get(key)) is not None:
            return known
        individual = self.individual(self.kinds.blocks(given, named, materials))
        return self._columns.keep(key, individual, 2000 + 32 * individual.population.size)

    def constraints(self, individual: Individual) -> Constraints:
        """Those about kinds that the object cannot be are left out."""
        if not self.rulebook.constrained:
            return Constraints(individual.definitions)
        population, definitions, _ = individual
        key = (population.key, "possible kinds")
        if (possible := self._columns.get(key)) is None:
            possible = frozenset(filter(population.may_be, self._constrained_kinds))
            self._columns.keep(key, possible, 50 * len(possible))
        if (known := self.memo.get((definitions, possible))) is not None:
            return known
        absent = {Variable(sorts.ATOM, kind): False for kind in self._constrained_kinds - possible}
        rules = [
            (rule, formula)
            for rule, skeleton in self.rulebook.constraints(definitions.own)
            if (formula := restricted(skeleton, absent)) is not True
        ]
        formula = definitions.filled_in(factored(skeleton for _, skeleton in rules))
        found = Constraints(definitions, rules, formula)
        return self.memo.keep(
            (definitions, possible), found, formula_bytes(formula) + 100 * len(rules)
        )

    @cached_property
    def _columns(self) -> Memo:
        """Apart from `memo`, so that the catalogue's long columns do not drive formulas out."""
        return Memo(_COLUMNS_BYTES)

    @cached_property
    def _constrained_kinds(self) -> frozenset[Thing]:
        kinds = (subject for subject in self.rulebook.constrained if isinstance(subject, Thing))
        return frozenset(kind for kind in kinds if not self.kinds.is_open(kind))
