"""A model that was read from files, with its evidence: what `infer` and `export` work on."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

from ...common.arguments import tuple_of
from ...common.files import PathLike
from ...inference import IntractableError
from ..template import (
    Atom,
    Constraint,
    Database,
    Equal,
    Formula,
    Grounding,
    GroundingResult,
    Literal,
    Model,
    UndeclaredError,
    ground,
    map_leaves,
    parse_database,
    parse_query,
)
from ..template.errors import listing
from ..template.grounder import universe_of
from .export import Exported, write_xmlbif
from .names import respelt, value_named, variables_in

_SECONDS_FOR_CHECK = 3.0


class Marginals(NamedTuple):
    """The probability of each value of each atom, and how it was found."""

    marginals: dict[str, dict[str, float]]
    method: str
    samples: int


@dataclass(frozen=True, eq=False)
class Problem:
    """Made by `read_problem`. The evidence is in the model's facts, and `objects`.

    `named` has the atom of each variable of a plain network, by its name in the file.
    """

    model: Model
    objects: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    named: Mapping[str, Atom] = field(default_factory=dict)
    unused_types: frozenset[str] = frozenset()
    files: tuple[str, ...] = ()

    @cached_property
    def grounding(self) -> Grounding:
        return ground(self.model, objects=self.objects)

    def marginals(self, only: Iterable[str] | None = None, **options: Any) -> Marginals:
        """Of every atom, or `only` those of some functions. `options` are those of `infer`."""
        atoms = list(self.grounding.names)
        if only is not None:
            functions = [self._function_named(name) for name in tuple_of(only, str, "names")]
            atoms = [atom for atom in atoms if atom.function in functions]
        labels = self._labels
        if not labels:
            atoms.sort()
        posterior = self.grounding.ask(distributions=atoms, **options).posterior
        found = {labels.get(str(atom), str(atom)): posterior[str(atom)] for atom in atoms}
        return Marginals(found, posterior.method, posterior.samples)

    def query(self, text: str, **options: Any) -> GroundingResult:
        """Answer `P(A, B | C)`. Its evidence is added to the problem's own."""
        query = parse_query(text, bare_names=True)
        problem = self.with_evidence(Database(query.evidence))
        target = [self._literal(literal) for literal in query.targets]
        # All of it is ground, so that no unsatisfiable constraint is passed over as unrelated.
        return ground(problem.model, targets=[target], objects=self.objects).ask(
            [target], **options
        )

    def export(self, path: PathLike) -> Exported:
        """Write the ground network as XMLBIF."""
        # Other tools answer impossible evidence with NaN, so it is refused here if that is cheap.
        with suppress(IntractableError):
            self.grounding.ask(method="exact", time_budget=_SECONDS_FOR_CHECK)
        return write_xmlbif(path, self.grounding.network, self.grounding.evidence, self._labels)

    def with_evidence(self, evidence: str | Database) -> "Problem":
        """Add facts, and lists of entities, written as in a `.blogdb` file."""
        database = evidence if isinstance(evidence, Database) else parse_database(evidence)
        model = Model(facts=map(self._literal, database.facts), base=self.model)
        objects = dict(self.objects)
        for type_name, names in database.objects.items():
            if type_name not in self.unused_types:
                objects[type_name] = (*objects.get(type_name, ()), *names)
        universe_of(model, [], objects)  # A wrong type is reported now, with its file.
        return replace(self, model=model, objects=objects)

    def with_constraints(self, formulas: Iterable[Formula]) -> "Problem":
        def spelt(leaf: Literal | Equal) -> Formula:
            if isinstance(leaf, Literal):
                return respelt(Literal(self._atom(leaf.atom), leaf.value), self.model.functions)
            return self._literal(Literal(Atom(leaf.left, ()), leaf.right)) if self.named else leaf

        constraints = [
            Constraint(map_leaves(f, spelt), () if self.named else variables_in(f), str(f))
            for f in tuple_of(formulas, Formula, "formulas")
        ]
        return replace(self, model=Model(constraints=constraints, base=self.model))

    def with_closed_world(self, functions: Iterable[str]) -> "Problem":
        return replace(self, model=Model(closed_world=functions, base=self.model))

    def read_from(self, path: PathLike) -> "Problem":
        return replace(self, files=(*self.files, str(path)))

    @cached_property
    def _labels(self) -> dict[str, str]:
        return {str(atom): name for name, atom in self.named.items()}

    def _function_named(self, name: str) -> str:
        if self.named:
            return self._atom(Atom(name, ())).function
        if name not in self.model.functions:
            raise UndeclaredError(
                f"the function {name} is not declared; "
                f"the functions are {listing(self.model.functions)}"
            )
        return name

    def _atom(self, atom: Atom) -> Atom:
        if not self.named:
            return atom
        name = str(atom) if atom.arguments else atom.function
        found = self.named.get(name) or self.named.get(str(atom))
        if found is None:
            raise UndeclaredError(
                f"the network has no variable {name}; its variables are {listing(self.named)}"
            )
        return found

    def _literal(self, literal: Literal) -> Literal:
        atom = self._atom(literal.atom)
        function = self.model.functions.get(atom.function)
        value = value_named(literal.value, function.values if function else ())
        return Literal(atom, value, literal.as_written)
