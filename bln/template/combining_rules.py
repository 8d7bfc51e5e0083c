"""Combining rules: one distribution for an atom to which several ground fragments apply.

No rule makes a table over all the parents. Each adds auxiliary nodes, one or two per fragment.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...inference import And, Deterministic, NetworkError, Or, Table
from .draft import Draft, Family
from .errors import ModelError, NoFragmentError

Floats = NDArray[np.float64]

# Running results that agree to this many digits are one state, whatever their order of rounding.
_SIGNIFICANT_DIGITS = 12


class Child(NamedTuple):
    """The atom whose fragments are combined, and each parent's number of states by name."""

    name: str
    states: tuple[str, ...]
    parent_sizes: dict[str, int]


class CombiningRule(NamedTuple):
    combine: Callable[[Draft, Child, Sequence[Family]], Family]
    boolean_only: bool


def _votes(draft: Draft, child: Child, families: Sequence[Family]) -> tuple[str, ...]:
    """An independent draw of the child's value from each fragment."""
    label = f"{child.name} vote"
    return tuple(draft.add_auxiliary(label, child.states, family) for family in families)


def _gate(gate: type[And | Or], draft: Draft, child: Child, families: Sequence[Family]) -> Family:
    return Family(_votes(draft, child, families), gate([1] * len(families)))


def _average(draft: Draft, child: Child, families: Sequence[Family]) -> Family:
    """The n-th vote replaces the choice so far with probability 1/n, so all are equally likely."""
    _check_some(child, families)
    draft.reserve_entries(len(families) * len(child.states) ** 3, child.name)
    same = np.eye(len(child.states))
    mean = families[0]
    for count, vote in enumerate(_votes(draft, child, families[1:]), start=2):
        so_far = draft.add_auxiliary(f"{child.name} mean", child.states, mean)
        mean = Family((so_far, vote), Table((same[:, None] * (count - 1) + same) / count))
    return mean


def _fold(
    merge: Callable[[Floats, Floats], Floats],
    draft: Draft,
    child: Child,
    families: Sequence[Family],
    *,
    normalised: bool,
) -> Family:
    """Merge the fragments' probabilities in a chain, whose states are the running results.

    A normalised rule merges the probability of each value, then scales the results to sum to one.
    Any other merges that of "True" alone.
    """
    _check_some(child, families)
    link: tuple[str, ...] = ()
    results = np.empty((0, 0))
    for family in families:
        rows = _rows(child, family)[..., slice(None) if normalised else slice(1, None)]
        if link:
            draft.reserve_entries(len(results) * rows.size, child.name)
            rows = merge(np.expand_dims(results, tuple(range(1, rows.ndim))), rows)
        results, outcomes = _distinct(rows)
        # Inference spells a deterministic link out, with an entry for each of its own states.
        draft.reserve_entries(outcomes.size * len(results), child.name)
        step = Family((*link, *family.parents), Deterministic(outcomes))
        states = tuple(map(str, range(len(results))))
        link = (draft.add_auxiliary(f"{child.name} so far", states, step),)
    if not normalised:
        return Family(link, Table(np.hstack([1 - results, results])))
    if not results.any(axis=1).all():
        raise ModelError(
            f"for some values of its parents, the fragments of {child.name} rule out every value "
            "between them: soften a zero or use another combining rule"
        )
    return Family(link, Table(_scaled(results)))


def _rows(child: Child, family: Family) -> Floats:
    if not isinstance(family.cpf, Table):
        raise ModelError(f"the combining rule of {child.name} needs a Table in every fragment")
    try:
        family.cpf.check(tuple(child.parent_sizes[p] for p in family.parents), len(child.states))
    except NetworkError as error:
        raise ModelError(f"a fragment of {child.name}: {error}") from None
    return family.cpf.probabilities


def _distinct(rows: Floats) -> tuple[Floats, NDArray[np.intp]]:
    """The different rows along the last axis, and for each row its index among them."""
    flat = rows.reshape(-1, rows.shape[-1])
    mantissas, exponents = np.frexp(flat)
    rounded = np.ldexp(mantissas.round(_SIGNIFICANT_DIGITS), exponents)
    _, first, indices = np.unique(rounded, axis=0, return_index=True, return_inverse=True)
    return flat[first], indices.reshape(rows.shape[:-1])


def _check_some(child: Child, families: Sequence[Family]) -> None:
    if not families:
        raise NoFragmentError(
            f"{child.name} has nothing to combine: a free variable's type has no entities"
        )


def _scaled(rows: Floats) -> Floats:
    sums = rows.sum(axis=-1, keepdims=True)
    return rows / np.where(sums > 0, sums, 1.0)


def _either(first: Floats, second: Floats) -> Floats:
    return first + (1 - first) * second


def _both(first: Floats, second: Floats) -> Floats:
    # Scaling early changes nothing in the end, and keeps a long product from underflowing.
    return _scaled(first * second)


COMBINING_RULES = {
    "noisy-or": CombiningRule(partial(_gate, Or), boolean_only=True),
    "noisy-and": CombiningRule(partial(_gate, And), boolean_only=True),
    "max": CombiningRule(partial(_fold, np.maximum, normalised=False), boolean_only=True),
    "min": CombiningRule(partial(_fold, np.minimum, normalised=False), boolean_only=True),
    "average": CombiningRule(_average, boolean_only=False),
    "noisy-or-n": CombiningRule(partial(_fold, _either, normalised=True), boolean_only=False),
    "noisy-and-n": CombiningRule(partial(_fold, _both, normalised=True), boolean_only=False),
    "max-n": CombiningRule(partial(_fold, np.maximum, normalised=True), boolean_only=False),
    "min-n": CombiningRule(partial(_fold, np.minimum, normalised=True), boolean_only=False),
}
