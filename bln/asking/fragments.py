"""A generated network as a template BLN, or the part of it that one query needs.

`Kind(x)` is the object's most specific kind, so kinds exclude each other. `IsA` follows from it
with certainty. Exactly one configuration of an attribute's `IsA` parents occurs for each kind, so
the attribute's CPF has one counted row per value of `Kind(x)`, and is never exponential.
"""

from collections.abc import Iterable, Sequence

import numpy as np

from ...inference import CPF, Deterministic, NoisyOr, SparseTable, Table
from ...knowledge import AT_LOCATION, IS_A, Thing
from ..state.situation import Situation
from ..state.tables import Attribute
from ..template import Atom, Fragment, Function, Model
from .beliefs import CellSource, believed, is_member, priors_of
from .naming import QUERY_RELATIONS

Subject = Thing | Attribute
"""What a literal says of its object: that it is of a kind, or that it has an attribute."""

OTHER = "other"
UNKNOWN_KIND_LEAK = 0.02
"""The chance that an object of no known kind has any one attribute."""

_X = ("x",)
_DECLARATIONS = Model([Function(name, ("object", "concept")) for name in QUERY_RELATIONS])


def kind_atom(name: str) -> Atom:
    return Atom("Kind", (name,))


def atom_of(name: str, subject: Subject) -> Atom:
    if isinstance(subject, Thing):
        return Atom(IS_A, (name, state_of(subject)))
    return Atom(subject.relation, (name, f"_{subject.concept}".replace(" ", "_")))


def model_for(
    situation: Situation,
    states: Sequence[Thing],
    subjects: Iterable[Subject],
    may_be_other: bool,
    cells_of: CellSource = believed,
) -> Model:
    """The fragments of `subjects`, with `Kind(x)` over `states` and, last, any other kind.

    If evidence rules the other kinds out, the back-off for them cannot matter and is left out.
    """
    subjects = list(dict.fromkeys(subjects))
    attributes = [subject for subject in subjects if isinstance(subject, Attribute)]
    inner = _inner_places(situation, attributes) if may_be_other else {}
    attributes = list(dict.fromkeys([*attributes, *(a for held in inner.values() for a in held)]))

    kind = kind_atom("x")
    priors = priors_of(situation, states)
    fragments = [Fragment(kind, (), Table(np.append(priors, 1 - priors.sum())), _X)]
    for subject in subjects:
        if isinstance(subject, Thing):
            inside = [is_member(situation, state, subject) for state in states]
            cpf: CPF = Deterministic([*inside, False])
            fragments.append(Fragment(atom_of("x", subject), (kind,), cpf, _X))

    rows = np.empty((len(attributes), len(states) + 1, 2))
    rows[:, :-1, 1] = cells_of(situation, states, attributes).probabilities.T
    rows[:, -1, 1] = UNKNOWN_KIND_LEAK
    rows[..., 0] = 1 - rows[..., 1]
    for attribute, table in zip(attributes, rows, strict=True):
        held = inner.get(attribute, {})
        if held:
            backoff = NoisyOr(list(held.values()), UNKNOWN_KIND_LEAK)
            cpf = SparseTable(np.arange(len(states)), table[:-1], backoff)
        else:
            cpf = Table(table)
        parents = (kind, *(atom_of("x", place) for place in held))
        fragments.append(Fragment(atom_of("x", attribute), parents, cpf, _X))

    values = (*map(state_of, states), OTHER)
    return Model([Function("Kind", ("object",), values)], fragments, base=_DECLARATIONS)


def _inner_places(
    situation: Situation, attributes: Sequence[Attribute]
) -> dict[Attribute, dict[Attribute, float]]:
    """The places that each of `attributes` holds, and those that they hold, with the strengths."""
    held: dict[Attribute, dict[Attribute, float]] = {}
    for place, holder, strength in situation.tables.holders:
        inside = held.setdefault(Attribute(AT_LOCATION, holder), {})
        inside[Attribute(AT_LOCATION, place)] = strength
    needed = {}
    waiting = list(attributes)
    while waiting:
        attribute = waiting.pop()
        if attribute in held and attribute not in needed:
            needed[attribute] = held[attribute]
            waiting += held[attribute]
    return needed


def state_of(thing: Thing) -> str:
    """The value of `Kind(x)` that stands for a thing."""
    return "_".join([f"kind{thing.synset}", *thing.modifiers])
