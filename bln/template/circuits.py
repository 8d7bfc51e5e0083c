"""Ground formulas as gates, so that their size is linear in the number of their atoms."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from ...inference import BOOLEAN, And, Deterministic, Or, Table
from .bindings import Binding, Universe, substitute
from .checker import Condition, Equivalence, Junction, Leaf
from .draft import Draft, Family
from .errors import ModelError
from .formulas import FALSE, TRUE, Atom, Equal, Literal
from .model import Model


class Wire(NamedTuple):
    """The claim that a boolean node is in `state`."""

    node: str
    state: bool


# A ground formula: a constant, or the wire whose truth it shares.
Truth = bool | Wire

_CONSTANT = {False: Table([1, 0]), True: Table([0, 1])}
_FOLLOWS = {False: Table([[0, 1], [1, 0]]), True: Table([[1, 0], [0, 1]])}
_SAME_STATE = Deterministic([[1, 0], [0, 1]])


def family_of(truth: Truth) -> Family:
    """The family of a boolean node that equals `truth`."""
    if isinstance(truth, bool):
        return Family((), _CONSTANT[truth])
    return Family((truth.node,), _FOLLOWS[truth.state])


class Circuits:
    """Adds gates to a draft. Equal subformulas share theirs."""

    def __init__(self, model: Model, universe: Universe, draft: Draft) -> None:
        self._functions = model.functions
        self._universe = universe
        self._draft = draft
        self._gates: dict[tuple[str, frozenset[object]], str] = {}

    def size(self, condition: Condition) -> int:
        """How many leaves the condition has once it is ground."""
        if isinstance(condition, Junction):
            leaves = sum(map(self.size, condition.operands))
            return max(1, self._universe.count(condition.domains) * max(1, leaves))
        return 1 if isinstance(condition, Leaf) else sum(map(self.size, condition))

    def conjuncts(
        self, condition: Condition, binding: Binding
    ) -> Iterator[tuple[Condition, Binding]]:
        """The smallest parts that must all hold for `condition` to hold."""
        if isinstance(condition, Junction) and condition.needs_all:
            for operand, inner in self._operands(condition, binding):
                yield from self.conjuncts(operand, inner)
        else:
            yield condition, binding

    def truth(self, condition: Condition, binding: Binding) -> Truth:
        if isinstance(condition, Junction):
            parts = (self.truth(*operand) for operand in self._operands(condition, binding))
            return self.join(condition.needs_all, parts)
        if isinstance(condition, Equivalence):
            return self._equate(*[self.truth(side, binding) for side in condition])
        claim = condition.claim
        if isinstance(claim, Equal):
            same = binding.get(claim.left, claim.left) == binding.get(claim.right, claim.right)
            return same == condition.positive
        return _signed(self.literal(ground_literal(claim, binding)), condition.positive)

    def literal(self, literal: Literal) -> Truth:
        values = self._functions[literal.atom.function].values
        if literal.value not in values:  # A variable after "=" can range over more than these.
            return False
        node = self._draft.name(literal.atom)
        if values == BOOLEAN:
            return Wire(node, literal.value == TRUE)
        test = Family((node,), _gate_cpf(True, (values.index(literal.value),)))
        return self._shared(f"{node}={literal.value}", (), test)

    def join(self, needs_all: bool, parts: Iterable[Truth]) -> Truth:
        """The conjunction, or else disjunction, of `parts`, read only until one settles it."""
        inputs: dict[str, bool] = {}
        for part in parts:
            if isinstance(part, bool):
                if part != needs_all:
                    return part
            elif inputs.setdefault(part.node, part.state) != part.state:
                return not needs_all
        if len(inputs) <= 1:
            return Wire(*inputs.popitem()) if inputs else needs_all
        gate = Family(tuple(inputs), _gate_cpf(needs_all, tuple(inputs.values())))
        return self._shared("and" if needs_all else "or", inputs.items(), gate)

    def _operands(
        self, junction: Junction, binding: Binding
    ) -> Iterator[tuple[Condition, Binding]]:
        for inner in self._universe.bindings(junction.domains, binding):
            for operand in junction.operands:
                yield operand, inner

    def _equate(self, left: Truth, right: Truth) -> Truth:
        if isinstance(left, bool):
            return _signed(right, left)
        if isinstance(right, bool):
            return _signed(left, right)
        if left.node == right.node:
            return left.state == right.state
        nodes = (left.node, right.node)
        same = self._shared("iff", nodes, Family(nodes, _SAME_STATE))
        return _signed(same, left.state == right.state)

    def _shared(self, label: str, inputs: Iterable[object], family: Family) -> Wire:
        key = (label, frozenset(inputs))
        if key not in self._gates:
            self._gates[key] = self._draft.add_auxiliary(label, BOOLEAN, family)
        return Wire(self._gates[key], True)


class KnownTruths(Circuits):
    """Settles a fragment's `where` from the model's facts and its closed world, with no gates."""

    def __init__(self, model: Model, universe: Universe) -> None:
        super().__init__(model, universe, Draft())
        self._closed_world = model.closed_world
        self._facts = {fact.atom: fact.value for fact in model.facts}
        self.assumed_false: set[Atom] = set()

    def literal(self, literal: Literal) -> Truth:
        atom = literal.atom
        if atom in self._facts:
            return self._facts[atom] == literal.value
        if atom.function not in self._closed_world:
            raise ModelError(
                f"{atom} decides whether a fragment applies: give it as a fact, "
                f"or put {atom.function} in the closed world"
            )
        self.assumed_false.add(atom)
        return literal.value == FALSE


def ground_literal(literal: Literal, binding: Binding) -> Literal:
    return Literal(substitute(literal.atom, binding), binding.get(literal.value, literal.value))


def _signed(truth: Truth, positive: bool) -> Truth:
    if isinstance(truth, bool):
        return truth == positive
    return Wire(truth.node, truth.state == positive)


@lru_cache(maxsize=64)
def _gate_cpf(needs_all: bool, states: tuple[int, ...]) -> And | Or:
    return And(states) if needs_all else Or(states)
