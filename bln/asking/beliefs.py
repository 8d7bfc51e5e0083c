"""The rows of the CPFs: how likely each kind is to have each attribute, and on what basis.

A cell that the network lacks comes from the same scorer and the same counting as the others.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ...knowledge import AT_LOCATION, IS_A, Basis, Support, Thing, is_under
from ..state.experience import BELONGS_AT, OwnPlace, Tally, is_own_place
from ..state.knowing import LIKELY
from ..state.learning import frequency, simulate_and_count, updated
from ..state.situation import Situation
from ..state.tables import NONE_OF_THESE, Attribute


class Cells(NamedTuple):
    """Arrays [thing, attribute]."""

    probabilities: np.ndarray
    bases: np.ndarray


CellSource = Callable[[Situation, Sequence[Thing], Sequence[Attribute]], Cells]


def believed(
    situation: Situation, things: Sequence[Thing], attributes: Sequence[Attribute]
) -> Cells:
    """Simulated evidence as the prior, updated by the robot's observations."""
    probabilities, bases = cells = simulated(situation, things, attributes)
    for column, attribute in enumerate(attributes):
        if attribute in situation.experience.tallies:
            for row, thing in enumerate(things):
                for _, tally in tallies_bearing_on(situation, thing, attribute):
                    probabilities[row, column] = updated(probabilities[row, column], *tally)
                    bases[row, column] = Basis.OBSERVED
    return cells


def tallies_bearing_on(
    situation: Situation, thing: Thing, attribute: Attribute
) -> list[tuple[Thing, Tally]]:
    """The observations of a thing's kinds, the most general first, so that its own count most."""
    tallies = situation.experience.tallies.get(attribute, {})
    above = situation.tables.above.get(thing)
    if above is None:
        kinds = [kind for kind in tallies if is_member(situation, thing, kind)]
    else:
        kinds = [kind for kind in above if kind in tallies]
    depth = situation.tables.above
    kinds.sort(key=lambda kind: (kind == thing, len(depth.get(kind, ())), kind))
    return [(kind, tallies[kind]) for kind in kinds]


def simulated(
    situation: Situation, things: Sequence[Thing], attributes: Sequence[Attribute]
) -> Cells:
    """What the simulated evidence alone says."""
    sources = [
        Attribute(AT_LOCATION, c) if r == BELONGS_AT else Attribute(r, c) for r, c in attributes
    ]
    own = situation.experience.place_of_concept
    words = [column for column, source in enumerate(sources) if not is_own_place(source.concept)]
    counts, word_bases = _counted(situation, things, [sources[column] for column in words])
    if len(words) == len(sources):
        return Cells(frequency(counts), word_bases)
    shape = len(things), len(sources)
    cells = Cells(np.zeros(shape), np.zeros(shape, dtype=np.uint8))
    cells.probabilities[:, words], cells.bases[:, words] = frequency(counts), word_bases
    for column, source in enumerate(sources):
        if is_own_place(source.concept):
            cells.probabilities[:, column], cells.bases[:, column] = _at_own_place(
                situation, things, own[source.concept]
            )
    return cells


def given_each(
    situation: Situation,
    kinds: Sequence[Thing],
    attributes: Sequence[Attribute],
    cells_of: CellSource = believed,
    name: str | None = None,
) -> Cells:
    """`P(attribute(x) | IsA(x,kind))` for many kinds at once, read off the CPFs directly.

    If x has the `name` of one of the user's objects, the rules about that object hold too.
    """
    if situation.experience.rules:
        from ..ruled.ruled_beliefs import ruled_given_each

        return ruled_given_each(situation, kinds, attributes, cells_of, name)
    states, shares = specific_kinds(situation, kinds)
    cells = cells_of(situation, states, attributes)
    row_of = {state: row for row, state in enumerate(states)}
    rows, columns = np.nonzero(shares)
    # Summed in order, so that a cell is the same to the last bit whatever is asked beside it.
    probabilities = np.zeros((len(kinds), len(attributes)))
    np.add.at(probabilities, rows, shares[rows, columns, None] * cells.probabilities[columns])
    return Cells(probabilities, cells.bases[[row_of[kind] for kind in kinds]])


def specific_kinds(situation: Situation, kinds: Sequence[Thing]) -> tuple[list[Thing], np.ndarray]:
    """Some values of `Kind(x)`, and the probability of each [column] given each `IsA` [row]."""
    groups = [members(situation, kind) for kind in kinds]
    states = list(dict.fromkeys(state for group in groups for state in group))
    column_of = {state: column for column, state in enumerate(states)}
    weights = np.zeros((len(kinds), len(states)))
    priors = priors_of(situation, states, one_at_a_time=True)
    for row, group in enumerate(groups):
        columns = [column_of[state] for state in group]
        weights[row, columns] = priors[columns]
    return states, weights / weights.sum(axis=1, keepdims=True)


def support_of(situation: Situation, thing: Thing, attribute: Attribute) -> Support:
    """The source facts and signals behind one cell."""
    tables = situation.tables
    source = (
        Attribute(AT_LOCATION, attribute.concept) if attribute.relation == BELONGS_AT else attribute
    )
    stored = tables.supports.get((tables.row_of.get(thing, -1), tables.column_of.get(source, -1)))
    if stored is not None or situation.available is None or is_own_place(source.concept):
        return stored or Support()
    key = ("support", thing, source)
    if key not in situation.memo:
        scores = situation.available.source.score([thing], source.relation, [source.concept])
        return situation.memo.keep(key, scores.support(0, 0))
    return situation.memo[key]


def members(situation: Situation, kind: Thing) -> list[Thing]:
    """The values of `Kind(x)` that make `IsA(x,kind)` true."""
    tables = situation.tables
    if kind in tables.below:
        return tables.below[kind]
    key = ("members", kind)
    if (known := situation.memo.get(key)) is not None:
        return known
    below = [thing for thing in tables.row_of if is_member(situation, thing, kind)]
    return situation.memo.keep(key, [kind, *below])


def is_member(situation: Situation, thing: Thing, kind: Thing) -> bool:
    """Whether every `thing` is a `kind`, for things inside the network or outside it."""
    tables = situation.tables
    if thing in tables.above and kind in tables.above:
        return kind in tables.above[thing]
    if thing == kind or situation.available is None:
        return thing == kind
    if is_under(thing, kind, situation.available.pack):
        return True
    if kind not in tables.row_of or kind in tables.seed_things:
        return False
    # The builder would have added this edge, had the thing been a seed.
    counts, _ = _counted(situation, [thing], [Attribute(IS_A, kind.name)])
    return bool(frequency(counts)[0, 0] >= LIKELY)


def priors_of(
    situation: Situation, things: Sequence[Thing], one_at_a_time: bool = False
) -> np.ndarray:
    """`P(Kind(x) = thing)`. Things outside the network share out part of "none of these"."""
    prior = situation.tables.prior
    outside = 1 if one_at_a_time else max(sum(thing not in prior for thing in things), 1)
    borrowed = min(NONE_OF_THESE * 2 / 3 / outside, max(prior.values(), default=1.0))
    return np.array([prior.get(thing, borrowed) for thing in things])


def _at_own_place(
    situation: Situation, things: Sequence[Thing], place: OwnPlace
) -> tuple[np.ndarray, np.ndarray]:
    """A thing is at `cabinet_1` if it is in a cabinet, in that room, and not in a twin of it."""
    twins = sum(other[1:] == place[1:] for other in situation.experience.places.values())
    concepts = [place.kind, *([place.within] if place.within else [])]
    cells = simulated(situation, things, [Attribute(AT_LOCATION, c) for c in concepts])
    return cells.probabilities.prod(axis=1) / twins, cells.bases.min(axis=1)


def _counted(
    situation: Situation, things: Sequence[Thing], attributes: Sequence[Attribute]
) -> tuple[np.ndarray, np.ndarray]:
    tables = situation.tables
    rows = np.array([tables.row_of.get(thing, -1) for thing in things], dtype=np.intp)
    columns = np.array([tables.column_of.get(a, -1) for a in attributes], dtype=np.intp)
    stored = (rows >= 0)[:, None] & (columns >= 0)
    if stored.all():
        cells = rows[:, None], columns
        return tables.counts[cells], tables.bases[cells]

    counts, bases = np.zeros(stored.shape, np.uint16), np.zeros(stored.shape, np.uint8)
    at_row, at_column = np.nonzero(stored)
    counts[stored] = tables.counts[rows[at_row], columns[at_column]]
    bases[stored] = tables.bases[rows[at_row], columns[at_column]]
    lacking = [(things[row], attributes[column]) for row, column in np.argwhere(~stored).tolist()]
    counts[~stored], bases[~stored] = zip(*_temporary(situation, lacking), strict=True)
    return counts, bases


def _temporary(
    situation: Situation, cells: Sequence[tuple[Thing, Attribute]]
) -> list[tuple[int, int]]:
    """The count and the basis of cells outside the network, each scored once."""
    found = {cell: situation.memo.get(cell) for cell in cells}
    new = [cell for cell, known in found.items() if known is None]
    for relation in {attribute.relation for _, attribute in new}:
        own = [cell for cell in new if cell[1].relation == relation]
        row_of = {thing: row for row, thing in enumerate(dict.fromkeys(t for t, _ in own))}
        column_of = {a: column for column, a in enumerate(dict.fromkeys(a for _, a in own))}
        concepts = [attribute.concept for attribute in column_of]
        strengths, codes = situation.knowledge(concepts[0]).score(list(row_of), relation, concepts)
        counts, bases = simulate_and_count(strengths).tolist(), codes.tolist()
        for cell in own:
            row, column = row_of[cell[0]], column_of[cell[1]]
            found[cell] = situation.memo.keep(cell, (counts[row][column], bases[row][column]))
    return [found[cell] for cell in cells]  # type: ignore[misc]
