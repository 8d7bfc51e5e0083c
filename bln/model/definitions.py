"""Each atom about an object as a formula over independent variables.

An attribute is built in layers: what the knowledge says, then what was observed, then what other
attributes make of it, and last the user's own fragments.
"""

from collections.abc import Iterable, Iterator, Set
from functools import cached_property

from ...knowledge import AT_LOCATION, HAS_PROPERTY, IS_A, USED_FOR, Thing, places_implied
from ...knowledge.catalogue import Bound, Need
from ...knowledge.catalogue.rows import Cause
from ..template import CyclicGroundingError
from . import variables as sorts
from .context import Context
from .cpfs.rows import cell_of
from .experience import OwnObject, OwnPlace
from .facts import BELONGS_AT, LIKELY, PLACE_RELATIONS, Attribute, Fact, Subject, fact_of
from .habits import ByHabit, Habits
from .logic import (
    Dependent,
    Formula,
    Variable,
    all_of,
    any_of,
    first_of,
    negation,
    restricted,
    signed,
    variables_of,
)
from .nesting import Nesting, main_holder, place_variable
from .whereabouts import habits_of

# In these states nothing does its job, unless it is usually in them.
_UNFIT = ("broken", "spoilt", "imitation")


class Definitions:
    """The formulas for one of the user's objects or, if `own` is None, for any other object.

    Only the `moving_states` can send the object to another place.
    """

    def __init__(
        self,
        context: Context,
        own: OwnObject | None,
        moving_states: frozenset[str],
        nests: bool = True,
    ) -> None:
        self._context = context
        self._experience = context.experience
        self._catalogue = context.knowledge.pack.catalogue
        self._uses_catalogue = context.knowledge.profile.uses_catalogue
        self._moving_states = moving_states
        self._nests = nests
        # Objects differ only in their places, unless rules make other formulas depend on those.
        self._owner = self if context.rulebook.rules else None
        self.own = own

    def formula(self, subject: Subject) -> Formula:
        is_place = isinstance(subject, Attribute) and subject.relation in PLACE_RELATIONS
        memo, key = self._context.memo, (self if is_place else self._owner, subject)
        if (known := memo.get(key)) is not None:
            return known
        try:
            formula = self._define(subject)
        except RecursionError:
            raise CyclicGroundingError("an atom would depend on itself") from None
        return memo.keep(key, formula, formula_bytes(formula))

    def all_hold(self, facts: Iterable[Fact]) -> Formula:
        return all_of(signed(self.formula(subject), value) for subject, value in facts)

    def has(self, name: str) -> Formula:
        """That the object has a property or a material."""
        return self.formula(Attribute(HAS_PROPERTY, name))

    def meets(self, needs: Iterable[Need]) -> Formula:
        return self.all_hold(map(fact_of, needs))

    def filled_in(self, skeleton: Formula) -> Formula:
        """A rule's formula, with the definition of each atom."""
        atoms = [variable for variable in variables_of(skeleton) if variable.sort == sorts.ATOM]
        return restricted(skeleton, {atom: self.formula(atom.subject) for atom in atoms})

    def unfit_for(self, use: str) -> dict[str, Formula]:
        """Each state that rules the object out for a use, with the formula that it is in it."""
        if not self._uses_catalogue:
            return {}
        above = self._catalogue.uses_above(use) if use in self._catalogue.uses else ()
        needs = [need for name in above for need in self._catalogue.uses[name].unless]
        return {str(need): self._unusually(need) for need in needs} | self._always_unfit()

    def _always_unfit(self) -> dict[str, Formula]:
        memo, key = self._context.memo, (self._owner, "unfit")
        if (known := memo.get(key)) is not None:
            return known
        found = {state: self._unusually(Need(state, True)) for state in _UNFIT} | {
            "toxic": all_of([Variable(sorts.USUALLY, "edible"), self.has("toxic")]),
            "empty": all_of([Variable(sorts.USED_UP), self.has("empty")]),
            "unpowered": all_of([Variable(sorts.USUALLY, "electrical"), self.has("unpowered")]),
        }
        return memo.keep(key, found, 1000 * len(found))

    def does(self, use: str, may_improvise: bool) -> Formula:
        """That the object's row gives it a use, or that it can be improvised for it.

        Unlike `UsedFor`, this takes no guess from similar things, since lookalikes do harm.
        """
        return any_of([Variable(sorts.LISTED, use), may_improvise and self._improvised(use)])

    def as_told(self, use: Attribute, does_job: Formula, is_same_job: bool) -> Formula:
        """A job, under what the user has said of the same use or of a broader one."""
        is_constrained = use in self._context.rulebook.constrained
        is_seen = self.own is not None and any(fact.subject == use for fact in self.own.facts)
        if is_same_job:
            does_job = self._overridden(use, self._learnt(use, does_job))
        else:
            does_job = all_of([does_job, self._overridden(use, True)])
        if is_seen and is_same_job:
            return self.formula(use)
        return all_of([does_job, self.formula(use)]) if is_constrained or is_seen else does_job

    def _improvised(self, use: str) -> Formula:
        """That the object does a job for which it was not made, since it has what that needs."""
        uses = self._catalogue.uses
        if not self._uses_catalogue or use not in uses or not uses[use].needs:
            return False
        needs = [any_of(self.meets([need]) for need in options) for options in uses[use].needs]
        return all_of([Variable(sorts.IMPROVISES, use), *needs])

    def _define(self, subject: Subject) -> Formula:
        if isinstance(subject, Bound):
            return Variable(sorts.OVER, subject)
        if isinstance(subject, Thing):
            is_under: Formula = Variable(sorts.KIND, subject)
            if not self._context.kinds.is_open(subject):
                return is_under
            return any_of([is_under, self.formula(Attribute(IS_A, subject.name))])
        if subject.relation in PLACE_RELATIONS:
            return self._place(subject)
        formula: Formula
        if self._uses_catalogue and subject.relation == HAS_PROPERTY:
            formula = self._property(subject)
        elif subject.relation == USED_FOR:
            formula = self._use(subject)
        else:
            formula = self._learnt(subject, Variable(sorts.CELL, subject))
        return self._overridden(subject, formula)

    def _property(self, attribute: Attribute) -> Formula:
        name, cell = attribute.concept, Variable(sorts.CELL, attribute)
        if self._context.is_material(name):
            return Variable(sorts.MATERIAL, name)
        if name not in self._catalogue.properties:
            return self._learnt(attribute, cell)
        row = self._catalogue.properties[name]
        holds = self._learnt(attribute, self.meets([row.means]) if row.means else cell)
        holds = any_of([holds, *(self._caused(name, cause) for cause in row.whenever)])
        return all_of([holds, *(negation(self._caused(name, cause)) for cause in row.unless)])

    def _caused(self, name: str, cause: Cause) -> Formula:
        return all_of([*map(self.has, cause.properties), chance((name, cause), cause.chance)])

    def _use(self, attribute: Attribute) -> Formula:
        """Beside the states that rule a thing out, some others may spoil any job."""
        use, uses = attribute.concept, self._catalogue.uses
        needs = uses[use].needs if use in uses else ()
        wanted = {need.term for options in needs for need in options if need.value}
        impairments = {s: f for s, f in self._impairments(use in uses).items() if s not in wanted}
        # Those states count once, and not again through the properties that the use needs.
        improvised = restricted(self._improvised(use), {cell_of(s): False for s in impairments})
        does = self._learnt(attribute, any_of([Variable(sorts.CELL, attribute), improvised]))
        return all_of([does, *map(negation, (impairments | self.unfit_for(use)).values())])

    def _impairments(self, is_declared: bool) -> dict[str, Formula]:
        """Each state that may spoil a use, with the formula that it does."""
        memo, key = self._context.memo, (self._owner, "impairments", is_declared)
        if (known := memo.get(key)) is not None:
            return known
        found = {
            state: all_of([Variable(sorts.IMPAIRS, (state, is_declared)), self.has(state)])
            for state in self._context.impairing_states
        }
        return memo.keep(key, found, 1000 * len(found))

    def _unusually(self, need: Need) -> Formula:
        if not need.value or need.term not in self._catalogue.properties:
            return self.meets([need])
        return all_of([self.meets([need]), negation(Variable(sorts.USUALLY, need.term))])

    def _place(self, attribute: Attribute) -> Formula:
        """A thing at a named place is also at its holder, and at a place of its kind."""
        inner = self._context.places_inside(attribute, self.own)
        within = [self.formula(Attribute(attribute.relation, place)) for place in inner]
        usual = any_of([self.directly_at(attribute), *within])
        if attribute.relation != BELONGS_AT or (habits := self._context.habits) is None:
            return usual
        return self._overridden(attribute, self._preferred(habits, attribute.concept, usual))

    def _preferred(self, habits: Habits, place: str, usual: Formula) -> Formula:
        """A thing belongs where the household puts such things, if its examples bear on it."""
        shares = tuple(self._share_of(example.place or "", place) for example in habits.places)
        if self.own is not None:
            chances = habits.advice_on(self.own).chances
            trust, share = (float(ByHabit(habits, (), s).of(chances)) for s in (None, shares))
            return first_of([(chance("habits", trust), chance(place, share))], usual)
        cases = []
        for traits in habits.trait_sets:
            decides, here = (
                Variable(sorts.BY_KIND, ByHabit(habits, traits, s)) for s in (None, shares)
            )
            cases.append((self.meets(traits), first_of([(decides, here)], usual)))
        return first_of(cases, usual)

    def directly_at(self, attribute: Attribute) -> Formula:
        memo, key = self._context.memo, (self, attribute, "directly")
        if (known := memo.get(key)) is not None:
            return known
        if (place := self._experience.place_of_concept.get(attribute.concept)) is not None:
            usual = self._at_own_place(attribute.relation, place)
        else:
            usual = self._at_kind_of_place(attribute)
        formula = self._overridden(
            attribute, self._followed(attribute, self._learnt(attribute, usual))
        )
        if place is not None:
            around = [Attribute(attribute.relation, c) for c in self._context.around(place.concept)]
            formula = all_of([formula, *(self._overridden(outer, True) for outer in around)])
        return memo.keep(key, formula, formula_bytes(formula))

    def _at_own_place(self, relation: str, place: OwnPlace) -> Formula:
        """A thing is at `cabinet_1` if it is in a cabinet in that room, and in no other there."""
        around = [self.directly_at(Attribute(relation, c)) for c in (place.kind, place.within) if c]
        share = 1 / self._context.twins[place.kind, place.within]
        return all_of([*around, chance((relation, place.id), share)])

    def _at_kind_of_place(self, attribute: Attribute) -> Formula:
        if not self._uses_catalogue:
            held = [
                all_of([self.directly_at(Attribute(AT_LOCATION, e.place)), chance(e, e.strength)])
                for e in self._context.holders
                if Attribute(AT_LOCATION, e.holder) == attribute
            ]
            back_off = all_of([Variable(sorts.OF_NO_KIND), any_of(held)])
            return any_of([Variable(sorts.CELL, attribute), back_off])
        cases = [(moves, self._nested(attribute, state)) for state, moves in self._moves]
        return first_of(cases, self._nested(attribute, None))

    def _nested(self, attribute: Attribute, state: str | None) -> Formula:
        """What is in the fridge is most likely in the kitchen, though neither's marginal changes.

        A place that the user constrains stands alone, or many constraints would be intractable.
        """
        cell = place_variable(attribute, state)
        holder = main_holder(attribute.concept, self._catalogue)
        if holder is None or not self._nests or attribute in self._context.rulebook.constrained:
            return cell
        outer = Attribute(attribute.relation, holder[0])
        nesting = Nesting(cell, place_variable(outer, state), holder[1])
        branches = Variable(sorts.INSIDE, nesting), Variable(sorts.OUTSIDE, nesting)
        return Dependent(cell, (self._nested(outer, state), *branches))

    @cached_property
    def _moves(self) -> list[tuple[str, Formula]]:
        """In the order of the table of properties, so that "broken" comes before "dirty"."""
        return [
            (state, all_of([Variable(sorts.MOVES_IF, state), self.has(state)]))
            for state in self._catalogue.properties
            if state in self._moving_states
        ]

    def _learnt(self, attribute: Attribute, prior: Formula) -> Formula:
        """Mix observations into the prior by their number, the most specific first."""
        tallies = self._experience.tallies.get(attribute, ())
        if not tallies:
            return prior
        cases = []
        for traits in sorted({seen.traits for seen in tallies}, key=lambda t: (-len(t), str(t))):
            # Traits use the prior alone, or a trait and an attribute could depend on each other.
            is_such = (
                self.meets(traits) if attribute.relation != HAS_PROPERTY else self._given(traits)
            )
            is_trusted = all_of([is_such, Variable(sorts.TRUSTED, (attribute, traits))])
            cases.append((is_trusted, Variable(sorts.OBSERVED, (attribute, traits))))
        return first_of(cases, prior)

    def _given(self, traits: Iterable[Need]) -> Formula:
        return all_of(
            signed(
                Variable(sorts.MATERIAL, term)
                if isinstance(term, str) and self._context.is_material(term)
                else Variable(sorts.CELL, fact_of(Need(term, value)).subject),
                value,
            )
            for term, value in traits
        )

    def _followed(self, attribute: Attribute, of_kind: Formula) -> Formula:
        """A named object's place: where last seen, else its usual places, else its kind's."""
        seen = self.own.whereabouts if self.own else None
        if seen is None or attribute.relation != AT_LOCATION:
            return of_kind
        habit, shares = habits_of(seen)
        cases: list[tuple[Formula, Formula]] = [
            (Variable(sorts.STILL_THERE, time), False)
            for place, time in seen.missed.items()
            if self._implied(attribute.concept, place) > LIKELY
        ]
        if seen.place is not None:
            share = self._implied(seen.place, attribute.concept)
            # A sighting in a room does not lower the furniture in that room.
            is_within = not share and self._implied(attribute.concept, seen.place) > LIKELY
            here = of_kind if is_within else chance((attribute, seen.place), share)
            cases.append((Variable(sorts.STILL_THERE, seen.time), here))
        share = sum(p * self._implied(place, attribute.concept) for place, p in shares.items())
        return first_of(
            [*cases, (chance("habit", habit), chance(attribute, min(share, 1)))], of_kind
        )

    def _share_of(self, told: str, place: str) -> float:
        """The chance that a thing which is put at one place is at another."""
        named = self._experience.place_of_concept
        if place in named and named[place].kind == told:
            return 1 / sum(own.kind == told for own in named.values())
        return float(place in self._context.around(told)) or self._implied(told, place)

    def _implied(self, inner: str, outer: str) -> float:
        """The chance that a thing at one place is at another. `_place` sees to named places."""
        if inner == outer or not self._uses_catalogue or inner not in self._catalogue.places:
            return float(inner == outer)
        return places_implied(inner, self._catalogue).get(outer, 0.0)

    def marginal(self, states: Set[str] | None) -> "Definitions":
        """Far smaller formulas, for asking about many places one by one.

        They leave out the object's own sightings, how places depend on one another, and any moves
        but those of the `states`, if these are given.
        """
        moving = self._moving_states if states is None else self._moving_states & states
        memo, key = self._context.memo, ("marginal", self.own and self.own.id, moving)
        own = self.own and self.own._replace(whereabouts=None)
        return memo.get(key) or memo.keep(key, Definitions(self._context, own, moving, False))

    def _overridden(self, attribute: Attribute, generated: Formula) -> Formula:
        return first_of(self._fragments(attribute), generated)

    def _fragments(self, attribute: Attribute) -> Iterator[tuple[Formula, Formula]]:
        """The user's fragments for an attribute, the latest first, since that one wins."""
        for number, conditions, probability in self._context.rulebook.fragments(
            attribute, self.own
        ):
            yield self.filled_in(conditions), chance(number, probability)


def formula_bytes(formula: Formula) -> int:
    """Roughly, with the plan that the shortcut will keep on it."""
    return 600 * len(variables_of(formula))


def chance(name: object, probability: float) -> Formula:
    return (
        bool(probability) if probability in (0, 1) else Variable(sorts.CHANCE, (name, probability))
    )
