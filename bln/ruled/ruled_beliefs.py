"""What `beliefs` reads off the CPFs, for a network whose rules make that a matter of inference."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from ...knowledge import Basis, Thing, logit
from ..asking.beliefs import Cells, CellSource, priors_of, specific_kinds
from ..asking.fragments import atom_of, kind_atom, state_of
from ..state.situation import Situation
from ..state.tables import Attribute
from ..template import EvidenceError, Literal, UnsatisfiableError, ground
from .ruling import ANY_OBJECT, Ruling

_ROUNDING_ERROR = 1e-12
# Rules are an answer's basis once they move its log-odds this far.
_TELLING_SHIFT = 1.0


def ruled_given_each(
    situation: Situation,
    kinds: Sequence[Thing],
    attributes: Sequence[Attribute],
    cells_of: CellSource,
    name: str | None = None,
) -> Cells:
    """As `given_each`, under the rules. A kind that they make impossible has 0 throughout."""
    states, shares = specific_kinds(situation, kinds)
    rows, bases = cells_of(situation, states, attributes)
    before = shares @ rows
    own = situation.experience.objects.get((name or "").casefold())
    subject = ANY_OBJECT if own is None else own[0]
    weighted = shares * _apply_rules(situation, subject, states, attributes, rows, cells_of)
    totals = weighted.sum(axis=1, keepdims=True)
    after = settled((weighted / np.where(totals > 0, totals, 1)) @ rows)
    row_of = {state: row for row, state in enumerate(states)}
    bases = bases[[row_of[kind] for kind in kinds]]
    bases[rests_on_rules(before, after)] = Basis.STATED
    return Cells(after, bases)


def settled(probabilities: np.ndarray) -> np.ndarray:
    """What is certain but for rounding, as exactly 1."""
    return np.where(probabilities > 1 - _ROUNDING_ERROR, 1.0, probabilities)


def rests_on_rules(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    is_decided = np.isin(settled(after), (0, 1)) & (settled(after) != settled(before))
    return is_decided | (abs(logit(after) - logit(before)) >= _TELLING_SHIFT)


def _apply_rules(
    situation: Situation,
    name: str,
    states: list[Thing],
    attributes: Sequence[Attribute],
    rows: np.ndarray,
    cells_of: CellSource,
) -> np.ndarray:
    """Condition `rows` on the rules, in place, and return how well each state agrees with them.

    Given its kind, an object's other attributes are independent of those that rules touch. These
    take one inference for each state or, if that is fewer, one for each attribute and Bayes' rule.
    """
    ruling = Ruling(situation, [name])
    every_state = list(dict.fromkeys([*states, *ruling.states]))
    touched = {at: atom_of(name, a) for at, a in enumerate(attributes) if a in ruling.subjects}
    kind = kind_atom(name)
    grounding = ground(ruling.model(every_state, (), False, cells_of), [kind, *touched.values()])
    level = np.zeros(len(every_state) + 1)
    level[: len(states)] = 1 / priors_of(situation, every_state)[: len(states)]
    ask = partial(grounding.ask, soft_evidence={kind: level}, distributions=[kind])
    targets = [[Literal(atom)] for atom in touched.values()]
    try:
        weights = ask().distribution(kind)[: len(states)]
    except (EvidenceError, UnsatisfiableError):
        return np.zeros(len(states))
    if len(states) <= len(touched):
        for row in np.flatnonzero(weights).tolist():
            found = grounding.ask(targets, [Literal(kind, state_of(states[row]))])
            rows[row, list(touched)] = [estimate.probability for estimate in found.estimates]
        return weights
    for (column, atom), (chance, _) in zip(touched.items(), ask(targets).estimates, strict=True):
        rows[:, column] = 0
        if chance:
            given = ask(evidence=[Literal(atom)]).distribution(kind)
            np.divide(chance * given[: len(states)], weights, rows[:, column], where=weights > 0)
    return weights
