"""From seed things to tables: taxonomy, weighted facts, simulated evidence, counts."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from ...knowledge import AT_LOCATION, IS_A, Support, Thing, compress_chains
from ..state.graphs import add_acyclic, reachable
from ..state.knowing import LIKELY, WORTH_KEEPING, Knowledge
from ..state.learning import frequency, simulate_and_count
from ..state.tables import Attribute, Kind, Tables
from .places import arrange_places

# An `IsA` edge is certain once added, so it takes more than an even chance.
_FIRM_EDGE = 0.65

NO_TABLES = Tables(
    seeds={},
    kinds=(),
    attributes=(),
    counts=np.zeros((0, 0), dtype=np.uint16),
    bases=np.zeros((0, 0), dtype=np.uint8),
    supports={},
    holders=(),
)


def build_tables(
    seeds: Mapping[str, Thing],
    environment: str | None,
    knowledge: Knowledge,
    earlier: Tables = NO_TABLES,
    wanted: Iterable[Attribute] = (),
) -> Tables:
    """The tables for some seeds, with the `wanted` attributes among them.

    Whatever `earlier` holds for these seeds is kept as it is, and only the rest is scored.
    """
    things = _named_alike(seeds, earlier)
    kinds = _taxonomy(things, knowledge)
    new = [thing for thing in things if thing not in earlier.seed_things]
    attributes = knowledge.likely_attributes(new, beside=_still_likely(earlier, things))
    first_hop = {concept for relation, concept in attributes if relation == AT_LOCATION}
    places, holders = arrange_places(first_hop, environment, knowledge)

    in_taxonomy = {Attribute(IS_A, kind.thing.name) for kind in kinds}
    attributes = {a for a in attributes if a.relation != AT_LOCATION}
    attributes |= {Attribute(AT_LOCATION, place) for place in places}
    columns = tuple(sorted((attributes - in_taxonomy).union(wanted)))
    counts, bases, supports = _learn(kinds, columns, knowledge, earlier)
    return Tables(dict(seeds), kinds, columns, counts, bases, supports, holders)


def with_attributes(
    tables: Tables, attributes: Iterable[Attribute], knowledge: Knowledge
) -> Tables:
    columns = (*tables.attributes, *attributes)
    counts, bases, supports = _learn(tables.kinds, columns, knowledge, tables)
    return replace(tables, attributes=columns, counts=counts, bases=bases, supports=supports)


def _named_alike(seeds: Mapping[str, Thing], earlier: Tables) -> list[Thing]:
    """The distinct things. Of synonyms, the first in the alphabet names the kind, in any order."""
    by_name = sorted(seeds.values(), key=lambda thing: (thing not in earlier.row_of, thing.name))
    return sorted(dict.fromkeys(by_name))


def _taxonomy(seeds: list[Thing], knowledge: Knowledge) -> tuple[Kind, ...]:
    pack = knowledge.pack
    parents = compress_chains(seeds, pack, knowledge.profile.keeps_familiar_kinds)
    things = sorted(parents)
    for seed, kind in _further_edges(seeds, parents, knowledge):
        if kind not in reachable(parents, seed):
            add_acyclic(parents, [(seed, kind)])
    return tuple(Kind(thing, tuple(sorted(parents[thing]))) for thing in things)


def _further_edges(
    seeds: list[Thing], parents: dict[Thing, set[Thing]], knowledge: Knowledge
) -> list[tuple[Thing, Thing]]:
    """The likely `IsA` edges, the strongest first. WordNet lacks many, such as garlic to food."""
    kinds = sorted(parents)
    strengths = knowledge.score(seeds, IS_A, [kind.name for kind in kinds])[0].round(4)
    column_of = {kind: column for column, kind in enumerate(kinds)}
    exclusive = set(seeds)
    edges = []
    for row, column in np.argwhere(strengths >= _FIRM_EDGE).tolist():
        seed, kind, strength = seeds[row], kinds[column], strengths[row, column]
        # One seed is another only if that one's name is WordNet's for a hypernym of it.
        named_above = strength == 1 and kind.name not in knowledge.pack.wordnet.synonyms(
            seed.synset
        )
        # All that follows from the edge must be likely too.
        implied = strengths[row, [column_of[above] for above in reachable(parents, kind)]]
        if implied.min() >= LIKELY and (kind not in exclusive or named_above):
            edges.append((-strength, seed, kind))
    return [(seed, kind) for _, seed, kind in sorted(edges)]


def _still_likely(earlier: Tables, seeds: list[Thing]) -> set[Attribute]:
    rows = [earlier.row_of[thing] for thing in seeds if thing in earlier.seed_things]
    likely = (frequency(earlier.counts[rows]) >= WORTH_KEEPING).any(axis=0)
    return {earlier.attributes[column] for column in np.flatnonzero(likely)}


def _learn(
    kinds: Sequence[Kind], attributes: Sequence[Attribute], knowledge: Knowledge, earlier: Tables
) -> tuple[np.ndarray, np.ndarray, dict[tuple[int, int], Support]]:
    counts = np.zeros((len(kinds), len(attributes)), dtype=np.uint16)
    bases = np.zeros(counts.shape, dtype=np.uint8)
    supports: dict[tuple[int, int], Support] = {}

    def score(rows: list[int], columns: list[int]) -> None:
        for relation in sorted({attributes[column].relation for column in columns} if rows else ()):
            own = [column for column in columns if attributes[column].relation == relation]
            things, concepts = [kinds[r].thing for r in rows], [attributes[c].concept for c in own]
            for span, scores in knowledge.score_in_batches(things, relation, concepts):
                cells = np.ix_(rows[span], own)
                counts[cells], bases[cells] = simulate_and_count(scores.strengths), scores.bases
                for row, column in np.argwhere(scores.strengths >= LIKELY).tolist():
                    supports[rows[span.start + row], own[column]] = scores.support(row, column)

    old_rows = {
        earlier.row_of[k.thing]: r for r, k in enumerate(kinds) if k.thing in earlier.row_of
    }
    old_columns = {
        earlier.column_of[a]: c for c, a in enumerate(attributes) if a in earlier.column_of
    }
    kept = np.ix_(list(old_rows.values()), list(old_columns.values()))
    source = np.ix_(list(old_rows), list(old_columns))
    counts[kept], bases[kept] = earlier.counts[source], earlier.bases[source]
    for (row, column), support in earlier.supports.items():
        if row in old_rows and column in old_columns:
            supports[old_rows[row], old_columns[column]] = support

    every_column = range(len(attributes))
    score(sorted(set(range(len(kinds))) - set(old_rows.values())), list(every_column))
    score(list(old_rows.values()), sorted(set(every_column) - set(old_columns.values())))
    return counts, bases, supports
