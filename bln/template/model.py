"""A Bayesian Logic Network (Jain, Waldherr and Beetz 2009): a template for ground networks."""

from collections.abc import Iterable, Iterator, Mapping

from ...common.arguments import checked, mapping_of, tuple_of
from ...inference import BOOLEAN
from .checker import Checker, Requirement, Template
from .combining_rules import COMBINING_RULES
from .declarations import Entities, Function, as_names, function_of
from .errors import ModelError, UndeclaredError, WrongTypeError, listing
from .formulas import Atom, Literal
from .statements import Constraint, Definition, Fragment

# A child atom with None for each variable, and which of its arguments those are.
_Pattern = tuple[str, tuple[str | None, ...]]
_VariablePlaces = tuple[bool, ...]


class Model:
    """Declarations, fragments and constraints, checked once and then left unchanged.

    - `entities` lists the members of types, and `supertypes` maps a type to the type it refines.
    - `combining_rules` names, by function, the rule that merges several fragments for one atom.
    - An atom of a `closed_world` function is false unless a fact or evidence says otherwise.
    - An atom of a `uniform_default` function is uniform if no fragment applies to it.
    - `facts` are evidence in every query.
    - `base` is a model to extend: its parts are shared, and not checked again.
    """

    def __init__(
        self,
        functions: Iterable[Function] = (),
        fragments: Iterable[Fragment | Definition] = (),
        constraints: Iterable[Constraint] = (),
        *,
        entities: Mapping[str, Iterable[str]] | None = None,
        supertypes: Mapping[str, str] | None = None,
        combining_rules: Mapping[str, str] | None = None,
        closed_world: Iterable[str] = (),
        uniform_default: Iterable[str] = (),
        facts: Iterable[Literal] = (),
        base: "Model | None" = None,
    ) -> None:
        checked(base, (Model, type(None)), "a Model as the base")
        self.functions: dict[str, Function] = dict(base.functions) if base else {}
        self.combining_rules: dict[str, str] = dict(base.combining_rules) if base else {}
        self._index: dict[_Pattern, tuple[Template, ...]] = dict(base._index) if base else {}
        self._places: dict[str, tuple[_VariablePlaces, ...]] = dict(base._places) if base else {}
        self.entities: Entities = base.entities.copy() if base else Entities()
        self.fragments: tuple[Fragment | Definition, ...] = base.fragments if base else ()
        self.requirements: tuple[Requirement, ...] = base.requirements if base else ()
        self.closed_world: tuple[str, ...] = base.closed_world if base else ()
        self.uniform_default: tuple[str, ...] = base.uniform_default if base else ()
        self.forbids_parents: bool = base.forbids_parents if base else False
        self.facts: tuple[Literal, ...] = base.facts if base else ()

        self._declare_functions(tuple_of(functions, Function, "Function"))
        if supertypes := mapping_of(supertypes, str, str, "types to their supertypes"):
            self.entities.declare_supertypes(supertypes)
        if entities is not None:
            self.entities.declare(entities, self.functions.values(), closing=True)
        self._add_fragments(fragments)
        self._add_constraints(constraints)
        self._add_combining_rules(mapping_of(combining_rules, str, str, "functions to rules"))
        for name in as_names(closed_world, "closed_world"):
            self._check_boolean(name, "a closed world")
            self.closed_world += (name,)
        for name in as_names(uniform_default, "uniform_default"):
            self._check_declared(name, "a uniform default")
            self.uniform_default += (name,)
        if facts := tuple_of(facts, Literal, "Literal"):
            for fact in facts:
                self.check_literal(fact)
            self.facts += facts

    @property
    def constraints(self) -> tuple[Constraint, ...]:
        return tuple(requirement.constraint for requirement in self.requirements)

    def __repr__(self) -> str:
        return (
            f"<Model of {len(self.functions)} functions, {len(self.fragments)} fragments "
            f"and {len(self.requirements)} constraints>"
        )

    def with_fragments(self, fragments: Iterable[Fragment | Definition]) -> "Model":
        """The same model, with these fragments in place of its own."""
        twin = Model(base=self)
        twin.fragments, twin._index, twin._places, twin.forbids_parents = (), {}, {}, False
        twin._add_fragments(fragments)
        return twin

    def check_literal(self, literal: Literal) -> None:
        checked(literal, Literal, "a Literal, such as parse_literals gives")
        function_of(literal.atom, self.functions).check_value(literal)

    def templates(self) -> Iterator[Template]:
        for templates in self._index.values():
            yield from templates

    def templates_for(self, atom: Atom) -> tuple[Template, ...]:
        """The templates whose child has the function and the constants of a ground atom."""
        found: tuple[Template, ...] = ()
        for places in self._places.get(atom.function, ()):
            found += self._index.get(_pattern(atom, places), ())
        return found

    def _declare_functions(self, functions: Iterable[Function]) -> None:
        for function in functions:
            earlier = self.functions.setdefault(function.name, function)
            if earlier is not function and earlier != function:
                raise ModelError(f"{function.name} is declared twice, and differently")

    def _add_fragments(self, fragments: Iterable[Fragment | Definition]) -> None:
        fragments = tuple_of(fragments, object, "Fragment or Definition")
        for fragment in fragments:
            if not isinstance(fragment, (Fragment, Definition)):
                raise ModelError(f"expected a Fragment or a Definition, not {fragment!r}")
            template = Checker(fragment, self.functions, self.entities).template(fragment)
            if isinstance(fragment, Fragment) and fragment.allowed is not None:
                self.forbids_parents = True
            child = fragment.child
            places = tuple([name in template.bound for name in child.arguments])
            known_places = self._places.get(child.function, ())
            if places not in known_places:
                self._places[child.function] = (*known_places, places)
            pattern = _pattern(child, places)
            self._index[pattern] = (*self._index.get(pattern, ()), template)
        self.fragments += fragments

    def _add_constraints(self, constraints: Iterable[Constraint]) -> None:
        requirements = []
        for constraint in tuple_of(constraints, object, "Constraint"):
            if not isinstance(constraint, Constraint):
                raise ModelError(f"expected Constraint(formula), not {constraint!r}")
            checker = Checker(constraint, self.functions, self.entities)
            requirements.append(checker.requirement(constraint))
        self.requirements += tuple(requirements)

    def _add_combining_rules(self, rules: Mapping[str, str]) -> None:
        for name, rule in rules.items():
            if rule not in COMBINING_RULES:
                raise ModelError(
                    f"{name} has the unknown combining rule {rule!r}: "
                    f"use one of {listing(COMBINING_RULES)}"
                )
            self._check_declared(name, f"the combining rule {rule}")
            if COMBINING_RULES[rule].boolean_only:
                self._check_boolean(name, f"the combining rule {rule}")
            self.combining_rules[name] = rule

    def _check_declared(self, name: str, purpose: str) -> None:
        if name not in self.functions:
            raise UndeclaredError(f"{purpose} is given for {name}, an undeclared function")

    def _check_boolean(self, name: str, purpose: str) -> None:
        self._check_declared(name, purpose)
        if self.functions[name].values != BOOLEAN:
            raise WrongTypeError(f"{purpose} needs a boolean function, and {name} is not one")


def _pattern(atom: Atom, places: _VariablePlaces) -> _Pattern:
    pairs = zip(atom.arguments, places, strict=True)
    return atom.function, tuple([None if is_variable else name for name, is_variable in pairs])
