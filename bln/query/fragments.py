"""A question's objects as the fragments and constraints of a template model, and its grounding.

`Variant(x)` is an object's kind and material together. Each variable of a formula is a fragment
with that one parent, so no table is exponential, and each connective is a gate.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from ...inference import CPF, And, Deterministic, Table
from ...knowledge.catalogue import Bound
from .. import template
from ..model import variables as sorts
from ..model.logic import All, Cases, Formula, Not, Variable
from ..model.model import Individual, Model
from ..model.rules import Rule
from ..template import Atom, Constraint, Definition, Fragment, Function, Literal
from ..template.formulas import FALSE, TRUE
from ..template.grounding import Grounding, GroundingResult
from .terms import FitsIn, Term

_NODE = Function("Node", ("object", "name"))
_APPLIES = Function("RuleApplies", ("object", "rule"))
_IF_THEN_ELSE = Deterministic([[[0, 1], [0, 1]], [[0, 0], [1, 1]]])

# Sizes are compared on this scale, in cm. Crumpled, a flexible thing of 1 g needs this much room.
_LENGTHS = 0.3 * 1.25 ** np.arange(38)
_CRUMPLED_CM = 3.8
_FIT_LIMITS = {"size": _LENGTHS, "inner size": _LENGTHS, "mass": (_LENGTHS / _CRUMPLED_CM) ** 3}


class GroundQuestion:
    """The ground network for some targets and evidence. It can be asked by any method."""

    def __init__(
        self,
        model: Model,
        individuals: Mapping[str, Individual],
        targets: Sequence[Sequence[Term]],
        evidence: Sequence[Term],
    ) -> None:
        self._model = model
        self._individuals = individuals
        self._functions = [_NODE, _APPLIES]
        self._fragments: list[Fragment | Definition] = []
        self._nodes: dict[tuple[str, Formula], Literal] = {}
        self._limits: dict[tuple[str, str], set[float]] = {}
        self._unfinished: list[tuple[str, Variable, Atom]] = []
        self._fits: list[tuple[Atom, str, str, Literal]] = []
        self.variant_of = {name: self._variant(at, name) for at, name in enumerate(individuals)}
        self.targets = [tuple(map(self._term, target)) for target in targets]
        self.evidence = [self._term(term) for term in evidence]
        self._constraints = list(self._relating_rules())
        self._finish()

    @cached_property
    def grounding(self) -> Grounding:
        model = template.Model(self._functions, self._fragments, self._constraints)
        atoms = [*self.variant_of.values(), *(literal.atom for literal in self.evidence)]
        return template.ground(model, atoms, targets=self.targets)

    def ask(self, **options: Any) -> GroundingResult:
        return self.grounding.ask(self.targets, self.evidence, **options)

    def rows_of(self, name: str) -> np.ndarray:
        """The posterior of each row of an object's CPFs."""
        atom = self.variant_of[name]
        return self.grounding.ask([], self.evidence, distributions=[atom]).distribution(atom)

    def _variant(self, number: int, name: str) -> Atom:
        weights = self._individuals[name].population.weights
        values = tuple(f"variant{number}_{row}" for row in range(len(weights)))
        self._functions.append(function := Function(f"Variant{number}", ("object",), values))
        self._fragments.append(Fragment(function(name), (), Table(weights / weights.sum()), ()))
        return function(name)

    def _add(self, name: str, parents: Iterable[Atom], cpf: CPF) -> Atom:
        atom = self._new_atom(name)
        self._fragments.append(Fragment(atom, tuple(parents), cpf, ()))
        return atom

    def _new_atom(self, name: str) -> Atom:
        number = len(self._fragments) + len(self._unfinished) + len(self._fits)
        return Atom(_NODE.name, (name, f"N{number}"))

    def _term(self, term: Term) -> Literal:
        """Each term has a node of its own, so that an error can name it."""
        name, formula, text = term.object, term.formula, str(term.source)
        if isinstance(formula, FitsIn):
            flexible = self._node(name, self._individuals[name].definitions.has("flexible"))
            self._fits.append((atom := self._new_atom(name), name, formula.container, flexible))
            return Literal(atom, str(formula.value), text)
        return Literal(self._conjunction(name, [self._node(name, formula)]), TRUE, text)

    def _conjunction(self, name: str, literals: Sequence[Literal]) -> Atom:
        gate = And([literal.value == TRUE for literal in literals])
        return self._add(name, [literal.atom for literal in literals], gate)

    def _node(self, name: str, formula: Formula) -> Literal:
        if isinstance(formula, Not):
            literal = self._node(name, formula.operand)
            return Literal(literal.atom, FALSE if literal.value == TRUE else TRUE)
        if (name, formula) not in self._nodes:
            self._nodes[name, formula] = Literal(self._atom(name, formula))
        return self._nodes[name, formula]

    def _positive(self, name: str, formula: Formula) -> Atom:
        literal = self._node(name, formula)
        return literal.atom if literal.value == TRUE else self._conjunction(name, [literal])

    def _atom(self, name: str, formula: bool | Variable | All | Cases) -> Atom:
        if isinstance(formula, bool):
            return self._add(name, (), Table([not formula, formula]))
        if isinstance(formula, All):
            return self._conjunction(name, [self._node(name, part) for part in formula.parts])
        if isinstance(formula, Cases):
            atom = self._positive(name, formula.parts[-1])
            for case in reversed(formula.cases):
                parents = [*(self._positive(name, part) for part in case), atom]
                atom = self._add(name, parents, _IF_THEN_ELSE)
            return atom
        if formula.sort == sorts.RULE_APPLIES:
            return _APPLIES(name, str(formula.subject))
        self._unfinished.append((name, formula, atom := self._new_atom(name)))
        return atom

    def _finish(self) -> None:
        """Variables come last, when all of their CPFs can be scored together."""
        for name, variable, _ in self._unfinished:
            if variable.sort == sorts.OVER:
                quantity, limit = variable.subject
                self._limits.setdefault((name, quantity), set()).add(limit)
        for _, name, container, _ in self._fits:
            for key in ((name, "size"), (name, "mass"), (container, "inner size")):
                self._limits.setdefault(key, set()).update(_FIT_LIMITS[key[1]].tolist())
        scales = {key: self._scale(*key) for key in self._limits}

        for name, (population, _, _) in self._individuals.items():
            own = {v: atom for owner, v, atom in self._unfinished if owner == name}
            population.prepare(own)
            for variable in own:
                chance = population.chance(variable)
                parents: tuple[Atom, ...] = (self.variant_of[name],) if np.ndim(chance) else ()
                cpf: CPF = Table(np.stack([1 - chance, chance], axis=-1))
                if variable.sort == sorts.OVER:
                    scale, lower_ends = scales[name, variable.subject.quantity]
                    parents, cpf = (scale,), Deterministic(lower_ends >= variable.subject.limit)
                self._fragments.append(Fragment(own[variable], parents, cpf, ()))
        for atom, name, container, flexible in self._fits:
            keys = (name, "size"), (name, "mass"), (container, "inner size")
            size, mass, inner = (
                np.searchsorted(_FIT_LIMITS[k[1]], scales[k][1], "right") for k in keys
            )
            fits = np.stack(np.broadcast_arrays(size[:, None], np.minimum.outer(size, mass)), -1)
            fits = fits if flexible.value == TRUE else fits[..., ::-1]
            parents = (scales[keys[0]][0], scales[keys[1]][0], flexible.atom, scales[keys[2]][0])
            cpf = Deterministic((fits[..., None] < inner) & (name != container))
            self._fragments.append(Fragment(atom, parents, cpf, ()))

    def _scale(self, name: str, quantity: str) -> tuple[Atom, np.ndarray]:
        """A size or a mass as a variable over intervals, and the lower end of each."""
        limits = sorted(self._limits[name, quantity])
        bounds = [Variable(sorts.OVER, Bound(quantity, limit)) for limit in limits]
        over = np.stack([*map(self._individuals[name].population.chance, bounds)], axis=-1)
        shares = -np.diff(over, prepend=1, append=0)
        values = tuple(f"over_{limit!r}" for limit in [0, *limits])
        title = f"{quantity.title().replace(' ', '')}{list(self._individuals).index(name)}"
        self._functions.append(function := Function(title, ("object",), values))
        self._fragments.append(
            Fragment(function(name), (self.variant_of[name],), Table(shares), ())
        )
        return function(name), np.array([0, *limits])

    def _relating_rules(self) -> Iterable[Constraint]:
        """Rules that relate objects are left to the grounder, which binds their variables."""
        for number, rule in enumerate(self._model.rulebook.rules):
            if not rule.relates_objects:
                continue
            formula = self._template_formula(number, rule)
            if not rule.is_fragment:
                yield Constraint(formula, rule.variables, rule.text)
                continue
            assert isinstance(formula, template.And) and isinstance(formula.operands[0], Literal)
            child = formula.operands[0].atom.arguments[0]
            # Any variable but the child's means "some object".
            variable = child if child in rule.variables else "*"
            body: template.Formula = template.And(
                (template.Equal(variable, child), *formula.operands[1:])
            )
            if others := tuple(other for other in rule.variables if other != child):
                body = template.Exists(others, body)
            self._fragments.append(
                Definition(_APPLIES(variable, str(number)), body, (variable, *others))
            )

    def _template_formula(self, number: int, rule: Rule) -> template.Formula:
        own = self._model.experience.objects
        meanings = enumerate(rule.meanings)

        def entity(name: str) -> str:
            return name if name in rule.variables else own[name.casefold()].id

        def understood(leaf: Literal | template.Equal) -> template.Formula:
            if isinstance(leaf, template.Equal):
                return template.Equal(*map(entity, leaf.sides))
            at, meaning = next(meanings)
            label = f"R{number}_{at}"
            for name, individual in self._individuals.items():
                literal = self._node(name, individual.definitions.all_hold(meaning))
                self._fragments.append(Definition(_NODE(name, label), literal, ()))
            atom = _NODE(entity(leaf.atom.arguments[0]), label)
            return Literal(atom, leaf.value.title(), str(leaf))

        return template.map_leaves(rule.parsed.formula, understood)
