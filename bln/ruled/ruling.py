"""A network's rules, as further fragments, constraints and facts of its model."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from ...inference import Table
from ...knowledge import AT_LOCATION, IS_A, Thing, constant
from ..asking.beliefs import CellSource, believed, members
from ..asking.fragments import Subject, atom_of, model_for
from ..asking.naming import kind_in_network
from ..state.experience import BELONGS_AT
from ..state.situation import Situation
from ..state.tables import Attribute
from ..template import (
    And,
    Atom,
    Constraint,
    Definition,
    Equal,
    Exists,
    Formula,
    Fragment,
    Function,
    Literal,
    Model,
    map_leaves,
)
from ..template.formulas import TRUE
from .rules import Rule

ANY_OBJECT = "*"
"""An object that is none of the user's own, since no id can be this."""

_X = ("x",)
# Whether a user's fragment applies to an object, and the value that its child has if it does not.
_APPLIES = Function("RuleApplies", ("object", "rule"))
_BEFORE = Function("BeforeRule", ("object", "rule"))
_NEARLY_CERTAIN = 0.9999


class Ruling:
    """The rules that bear on a question about some of the user's objects, by id, or on any others.

    `objects` has the kind of each id that these rules name, and `subjects` all that they touch.
    """

    def __init__(self, situation: Situation, ids: Iterable[str] = ()) -> None:
        self._situation = situation
        experience = situation.experience
        self.rules = list(experience.rules)
        if not any(rule.relates_objects for rule in self.rules):
            # No rule relates two objects, so those about other objects cannot matter.
            asked = {name.casefold() for name in ids}
            self.rules = [rule for rule in self.rules if asked.issuperset(rule.objects)]
        self.objects = dict(experience.objects[key] for r in self.rules for key in r.objects)
        named = dict.fromkeys(s for rule in self.rules for s in self.subjects_of(rule))
        self._holders = self._places_within(named)
        self.subjects: list[Subject] = [*named, *self._holders]
        self.states = [s for kind in self.objects.values() for s in members(situation, kind)]

    def subjects_of(self, rule: Rule) -> list[Subject]:
        """A word that was outside the network when the rule was made may be a kind of it now."""
        words = [a for a in rule.attributes if a.relation == IS_A]
        kinds: dict[Subject, Thing | None]
        kinds = {word: kind_in_network(self._situation, word.concept) for word in words}
        return [kinds.get(subject) or subject for subject in rule.subjects]

    def bearing_on(self, subjects: Iterable[Subject]) -> list[Rule]:
        """The rules that shared attributes link to `subjects`, or else those that weigh kinds."""
        reached = {subject for subject in subjects if isinstance(subject, Attribute)}
        found: set[Rule] = set()
        size = -1
        while size < len(reached):
            size = len(reached)
            found = {rule for rule in self.rules if reached.intersection(rule.attributes)}
            reached.update(*(self._holders.get(attribute, ()) for attribute in list(reached)))
            reached.update(*(rule.attributes for rule in found))
        return [r for r in self.rules if (r in found if found else r.statement.probability is None)]

    def model(
        self,
        states: Sequence[Thing],
        subjects: Iterable[Subject],
        may_be_other: bool,
        cells_of: CellSource = believed,
    ) -> Model:
        """As `model_for`. `states` must include this ruling's own."""
        subjects = [*subjects, *self.subjects, *self.objects.values()]
        plain = model_for(self._situation, states, subjects, may_be_other, cells_of)
        nested = {atom_of("x", place): place for place in self._holders}
        fragments = [
            self._nested(f, nested[f.child], states, cells_of) if f.child in nested else f
            for f in plain.fragments
            if isinstance(f, Fragment)
        ]
        facts = [
            Literal(atom_of(name, kind), TRUE, f"{IS_A}({name},{constant(kind.name)})")
            for name, kind in self.objects.items()
        ]
        constraints = [
            Constraint(self._formula(rule), rule.variables, rule.text)
            for rule in self.rules
            if rule.statement.probability is None
        ]
        return Model(
            [_APPLIES, _BEFORE],
            self._overridden(fragments, nested),
            constraints,
            facts=facts,
            base=plain.with_fragments(()),
        )

    def _places_within(self, named: Iterable[Subject]) -> dict[Attribute, list[Attribute]]:
        """Each own place that is, or is in, a place that a rule names, with those just round it."""
        touched = set(named)
        found = {}
        for place in self._situation.experience.places.values():  # Each follows what holds it.
            for relation in (AT_LOCATION, BELONGS_AT):
                around = [Attribute(relation, c) for c in (place.kind, place.within) if c]
                if holders := [a for a in dict.fromkeys(around) if a in touched]:
                    found[Attribute(relation, place.concept)] = holders
                    touched.add(Attribute(relation, place.concept))
        return found

    def _nested(
        self, fragment: Fragment, place: Attribute, states: Sequence[Thing], cells_of: CellSource
    ) -> Fragment:
        """Nothing is in `box_1` that is not in a box. The chance of `box_1` stays what it was."""
        holders = self._holders[place]
        chances = cells_of(self._situation, states, [place, *holders]).probabilities
        given_all = np.minimum(chances[:, 0] / chances[:, 1:].prod(axis=1), _NEARLY_CERTAIN)
        assert isinstance(fragment.cpf, Table)
        inside = np.zeros((len(states) + 1, 2 ** len(holders)))
        inside[:, -1] = np.append(given_all, fragment.cpf.probabilities[-1, 1])
        inside = inside.reshape(-1, *[2] * len(holders))
        parents = (*fragment.parents, *(atom_of("x", holder) for holder in holders))
        return Fragment(fragment.child, parents, Table(np.stack([1 - inside, inside], -1)), _X)

    def _overridden(
        self, generated: list[Fragment], nested: Iterable[Atom]
    ) -> Iterator[Fragment | Definition]:
        """Each of the user's fragments is a layer over the one before, or over the network's."""
        beneath: dict[Atom, Atom] = {}
        for number, rule in reversed(list(enumerate(self.rules, start=1))):
            if (probability := rule.statement.probability) is not None:
                formula = self._formula(rule)
                assert isinstance(formula, And) and isinstance(formula.operands[0], Literal)
                claim, conditions = formula.operands[0], formula.operands[1:]
                yield _applying(rule, str(number), claim.atom.arguments[0], conditions)
                atom = atom_of("x", rule.subjects[0])
                chance = probability if claim.value == TRUE else 1 - probability
                table = Table(np.stack([np.eye(2), np.tile([1 - chance, chance], (2, 1))]))
                parents = (_APPLIES("x", str(number)), _BEFORE("x", str(number)))
                yield Fragment(beneath.get(atom, atom), parents, table, _X)
                beneath[atom] = parents[1]
        for fragment in generated:
            # A room's back-off reads its places beneath the rules, so it can close no cycle.
            read = {} if fragment.child in nested else beneath
            inputs = tuple(read.get(parent, parent) for parent in fragment.parents)
            child = beneath.get(fragment.child, fragment.child)
            yield replace(fragment, child=child, parents=inputs)

    def _formula(self, rule: Rule) -> Formula:
        own = self._situation.experience.objects
        subjects = iter(self.subjects_of(rule))

        def entity(name: str) -> str:
            return name if name in rule.variables else own[name.casefold()][0]

        def understood(leaf: Literal | Equal) -> Formula:
            if isinstance(leaf, Equal):
                return Equal(*map(entity, leaf.sides))
            atom = atom_of(entity(leaf.atom.arguments[0]), next(subjects))
            return Literal(atom, leaf.value.title(), str(leaf))

        return map_leaves(rule.statement.formula, understood)


def _applying(rule: Rule, number: str, name: str, conditions: Sequence[Formula]) -> Definition:
    """Any variable but the child's means "some object"."""
    variable = name if name in rule.variables else ANY_OBJECT
    body: Formula = And((Equal(variable, name), *conditions))
    if others := tuple(other for other in rule.variables if other != name):
        body = Exists(others, body)
    return Definition(_APPLIES(variable, number), body, (variable, *others))
