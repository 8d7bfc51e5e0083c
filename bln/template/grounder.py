"""From a model and the entities in play to a ground network."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from ...common.arguments import checked, tuple_of
from ...inference import BOOLEAN, CycleError, GroundNetwork, Table
from .bindings import Binding, Universe, substitute
from .checker import Domains, Leaf, Requirement, Template
from .circuits import Circuits, KnownTruths, family_of, ground_literal
from .combining_rules import COMBINING_RULES, Child
from .declarations import function_of
from .draft import Draft, Family, check_parts
from .errors import CyclicGroundingError, ModelError, NoFragmentError, UnsatisfiableError
from .formulas import FALSE, TRUE, Atom, Literal
from .grounding import Conjunction, Grounding, Reason
from .model import Model
from .statements import Fragment

# The prior of an atom that is always observed has no effect, so long as it rules nothing out.
_ALWAYS_OBSERVED = Family((), Table([0.5, 0.5]))


def ground(
    model: Model,
    atoms: Iterable[Atom] | None = None,
    *,
    targets: Iterable[Sequence[Literal]] = (),
    objects: Mapping[str, Iterable[str]] | None = None,
) -> Grounding:
    """Ground `atoms`, what they depend on, and the constraints and facts that bear on them.

    Without `atoms`, ground the whole model. `targets` are conjunctions to be asked about. The
    entities in play are the model's, `objects` (by type), and those that `atoms`, `targets` and
    the model's facts name.
    """
    checked(model, Model, "a Model")
    roots = [] if atoms is None else list(tuple_of(atoms, Atom, "Atom"))
    conjunctions = []
    for target in tuple_of(targets, Sequence, "targets, each a list of Literal"):
        for literal in target:
            model.check_literal(literal)
            roots.append(literal.atom)
        if len(target) != 1:
            conjunctions.append(tuple(target))
    grounder = _Grounder(model, universe_of(model, roots, objects))
    return grounder.run(roots, conjunctions, whole=atoms is None)


def universe_of(
    model: Model, atoms: list[Atom], objects: Mapping[str, Iterable[str]] | None
) -> Universe:
    """The model's entities, `objects`, and those that `atoms` and the model's facts name."""
    entities = model.entities.copy()
    if objects is not None:
        entities.declare(objects, model.functions.values(), closing=False)
    for atom in [fact.atom for fact in model.facts] + atoms:
        types = function_of(atom, model.functions).argument_types
        for name, type_name in zip(atom.arguments, types, strict=True):
            entities.admit_object(name, type_name, atom)
    return Universe(entities)


class _Grounder:
    def __init__(self, model: Model, universe: Universe) -> None:
        self._model = model
        self._universe = universe
        self._draft = Draft()
        self._evidence: dict[str, str] = {}
        self._reasons: dict[str, Reason] = {}

    @cached_property
    def _circuits(self) -> Circuits:
        return Circuits(self._model, self._universe, self._draft)

    @cached_property
    def _known(self) -> KnownTruths:
        return KnownTruths(self._model, self._universe)

    def run(self, atoms: list[Atom], conjunctions: list[Conjunction], whole: bool) -> Grounding:
        draft, model = self._draft, self._model
        for requirement in model.requirements:
            draft.reserve_parts(self._circuits.size(requirement.condition))
        roots = [draft.name(atom) for atom in atoms]
        if whole or model.closed_world or model.forbids_parents:
            self._name_unasked_atoms(whole)
        gates = {conjunction: self._conjunction_node(conjunction) for conjunction in conjunctions}
        for fact in model.facts:
            self._observe(draft.name(fact.atom), fact.value, Reason(fact, {}))
        for requirement in model.requirements:
            self._enforce(requirement)
        for atom in draft.queue:  # Each atom's new parents join the queue.
            self._add_atom(atom)
        if model.closed_world:
            # Later evidence must not undo what has decided which fragments apply.
            for atom in self._known.assumed_false & draft.names.keys():
                self._observe(draft.names[atom], FALSE, Reason(Literal(atom, FALSE), {}))
        if self._evidence and not whole:
            draft.keep_connected([*roots, *gates.values()])
            self._evidence = {
                name: state for name, state in self._evidence.items() if name in draft.nodes
            }
        try:
            network = GroundNetwork(draft.nodes.values())
        except CycleError as error:
            raise CyclicGroundingError(f"the fragments cannot be ground: {error}") from None
        return Grounding(model, network, self._evidence, draft.names, gates, self._reasons)

    def _name_unasked_atoms(self, whole: bool) -> None:
        """Queue every atom, or else the unqueried ones that are evidence about their parents."""
        patterns: list[tuple[Atom, Domains]] = []
        parts = 0
        for template in self._model.templates():
            body = template.body
            has_parents = not isinstance(body, Fragment) or body.parents
            is_closed = template.child.function in self._model.closed_world
            forbids = isinstance(body, Fragment) and body.allowed is not None
            if whole or forbids or (has_parents and is_closed):
                patterns.append((template.child, template.bound))
                parts += self._universe.count(template.bound) * self._size(template)
        for name in (*self._model.closed_world, *self._model.uniform_default) if whole else ():
            types = self._model.functions[name].argument_types
            domains: Domains = {str(place): type_name for place, type_name in enumerate(types)}
            patterns.append((Atom(name, tuple(domains)), domains))
            check_parts(parts + self._universe.count(domains))
        check_parts(parts)
        for atom, domains in patterns:
            for binding in self._universe.bindings(domains, {}):
                self._draft.name(substitute(atom, binding))

    def _size(self, template: Template) -> int:
        """How many parts the template adds for each atom that it applies to."""
        if not isinstance(template.body, Fragment):
            return self._circuits.size(template.body)
        each = 1 if template.guard is None else self._circuits.size(template.guard)
        return each * max(1, self._universe.count(template.free)) if template.free else each

    def _conjunction_node(self, literals: Conjunction) -> str:
        truth = self._circuits.join(True, map(self._circuits.literal, literals))
        if not isinstance(truth, bool) and truth.state:
            return truth.node
        return self._draft.add_auxiliary("and", BOOLEAN, family_of(truth))

    def _enforce(self, requirement: Requirement) -> None:
        for condition, binding in self._circuits.conjuncts(requirement.condition, {}):
            reason = Reason(requirement.constraint, binding)
            # A lone literal is plain evidence, which a sampler sets rather than waits for.
            if isinstance(condition, Leaf) and isinstance(condition.claim, Literal):
                literal = ground_literal(condition.claim, binding)
                values = self._model.functions[literal.atom.function].values
                if condition.positive and values != BOOLEAN and literal.value in values:
                    self._observe(self._draft.name(literal.atom), literal.value, reason)
                    continue
            truth = self._circuits.truth(condition, binding)
            if truth is False:
                raise UnsatisfiableError(f"{reason} can never hold")
            if truth is not True:
                node = truth.node
                if node.partition("(")[0] in self._model.closed_world:
                    # Only a fact or evidence may make a closed-world atom true.
                    node = self._draft.add_copy(node, BOOLEAN)
                self._observe(node, BOOLEAN[truth.state], reason)

    def _observe(self, node: str, state: str, reason: Reason) -> None:
        if self._evidence.setdefault(node, state) != state:
            other = self._reasons[node]
            raise UnsatisfiableError(
                f"{reason} contradicts {'itself' if other == reason else other}"
            )
        self._reasons.setdefault(node, reason)

    def _add_atom(self, atom: Atom) -> None:
        name = self._draft.names[atom]
        closed = atom.function in self._model.closed_world
        if closed:
            self._evidence.setdefault(name, FALSE)
        families: list[Family] = []
        sizes: dict[str, int] = {}
        matched = False
        for template in self._model.templates_for(atom):
            binding = self._universe.match(template, atom)
            if binding is not None:
                matched = True
                families += self._families(template, binding, sizes)
        states = self._model.functions[atom.function].values
        if len(families) == 1:
            family = families[0]
        elif not families and atom.function in self._model.uniform_default:
            family = Family((), Table([1 / len(states)] * len(states)))
        elif families or (matched and atom.function in self._model.combining_rules):
            family = self._combine(atom.function, Child(name, states, sizes), families)
        elif closed:
            family = _ALWAYS_OBSERVED
        else:
            raise NoFragmentError(f"no fragment applies to {name}: add one")
        self._draft.add(name, states, family)

    def _families(
        self, template: Template, binding: Binding, sizes: dict[str, int]
    ) -> list[Family]:
        """The template's ground instances for one child. Their parents' sizes go into `sizes`."""
        self._draft.reserve_parts(self._size(template))
        body = template.body
        if not isinstance(body, Fragment):
            family = family_of(self._circuits.truth(body, binding))
            sizes.update(dict.fromkeys(family.parents, len(BOOLEAN)))
            return [family]
        bindings: Iterable[Binding]
        bindings = self._universe.bindings(template.free, binding) if template.free else (binding,)
        if template.guard is not None:
            bindings = [each for each in bindings if self._known.truth(template.guard, each)]
        return [self._family(body, complete, sizes) for complete in bindings]

    def _family(self, fragment: Fragment, binding: Binding, sizes: dict[str, int]) -> Family:
        parents: dict[str, int] = {}
        for parent in fragment.parents:
            states = self._model.functions[parent.function].values
            name = self._draft.name(substitute(parent, binding))
            if name in parents:  # likes(p,q) and likes(q,p) are one atom where p is q.
                name = self._draft.add_copy(name, states)
            parents[name] = len(states)
        sizes.update(parents)
        if fragment.allowed is not None:
            check = Family(tuple(parents), fragment.allowed)
            node = self._draft.add_auxiliary("allowed", BOOLEAN, check)
            self._observe(node, TRUE, Reason(fragment, binding))
        return Family(tuple(parents), fragment.cpf)

    def _combine(self, function: str, child: Child, families: list[Family]) -> Family:
        rule = self._model.combining_rules.get(function)
        if rule is None:
            raise ModelError(
                f"{len(families)} ground fragments apply to {child.name}: "
                f"give {function} a combining rule"
            )
        return COMBINING_RULES[rule].combine(self._draft, child, families)
