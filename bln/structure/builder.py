"""From seed things to a network's structure: its taxonomy, its attributes and its places."""

from collections.abc import Sequence

import numpy as np

from ...knowledge import (
    AT_LOCATION,
    IS_A,
    RELATIONS,
    Thing,
    compress_chains,
    is_general,
    is_under,
    kinds_of,
)
from ..model.facts import LIKELY, Attribute
from ..model.graphs import add_acyclic, reachable
from ..model.knowledge import Knowledge
from ..model.structure import Structure
from .attributes import likely_concepts
from .places import arrange_places

Parents = dict[Thing, set[Thing]]

# An `IsA` edge is certain once added, so it takes more than an even chance.
_FIRM_EDGE = 0.65


def learn_structure(
    seeds: Sequence[Thing], environment: str | None, knowledge: Knowledge
) -> Structure:
    uses_catalogue = knowledge.profile.uses_catalogue
    parents = (_catalogue_taxonomy if uses_catalogue else _paper_taxonomy)(seeds, knowledge)
    strengths: dict[Thing, dict[Attribute, float]] = {seed: {} for seed in seeds}
    for relation in RELATIONS:
        for seed, best in zip(seeds, likely_concepts(seeds, relation, knowledge), strict=True):
            strengths[seed] |= {Attribute(relation, concept): p for concept, p in best.items()}
    found = {attribute for own in strengths.values() for attribute in own}
    first_hop = {concept for relation, concept in found if relation == AT_LOCATION}
    places, holders = arrange_places(first_hop, environment, knowledge)

    attributes = {attribute for attribute in found if attribute.relation != AT_LOCATION}
    attributes |= {Attribute(AT_LOCATION, place) for place in places}
    attributes -= {Attribute(IS_A, kind.name) for kind in parents}
    likely = {
        seed: tuple(a for a, strength in own.items() if strength >= LIKELY and a in attributes)
        for seed, own in strengths.items()
    }
    ordered = {kind: tuple(sorted(parents[kind])) for kind in sorted(parents)}
    return Structure(ordered, likely, tuple(sorted(attributes)), holders)


def _catalogue_taxonomy(seeds: Sequence[Thing], knowledge: Knowledge) -> Parents:
    pack = knowledge.pack
    above = {seed: set(kinds_of(seed, pack)) for seed in seeds}
    for kind in set().union(*above.values()) - above.keys():
        above[kind] = set(kinds_of(kind, pack))
    for general in (s for s in seeds if not s.is_catalogued and is_general(s, pack)):
        for kind in above.keys() - {general}:
            above[kind] |= {general} if is_under(kind, general, pack) else set()
    above = {kind: (own & above.keys()) - {kind} for kind, own in above.items()}
    return {kind: own.difference(*(above[k] for k in own)) for kind, own in above.items()}


def _paper_taxonomy(seeds: Sequence[Thing], knowledge: Knowledge) -> Parents:
    parents = compress_chains(seeds, knowledge.pack, knowledge.profile.keeps_familiar_kinds)
    for seed, kind in _further_edges(seeds, parents, knowledge):
        if kind not in reachable(parents, seed):
            add_acyclic(parents, [(seed, kind)])
    return parents


def _further_edges(
    seeds: Sequence[Thing], parents: Parents, knowledge: Knowledge
) -> list[tuple[Thing, Thing]]:
    """The likely `IsA` edges, the strongest first. WordNet lacks many, such as garlic to food."""
    kinds = sorted(parents)
    strengths = knowledge.score(seeds, IS_A, [kind.name for kind in kinds])[0].round(4)
    column_of = {kind: column for column, kind in enumerate(kinds)}
    exclusive = set(seeds)
    edges = []
    for row, column in np.argwhere(strengths >= _FIRM_EDGE).tolist():
        seed, kind, strength = seeds[row], kinds[column], strengths[row, column]
        # An edge between two seeds needs WordNet to name the second as a hypernym of the first.
        named_above = strength == 1 and kind.name not in knowledge.pack.wordnet.synonyms(
            seed.synset
        )
        # All that follows from the edge must be likely too.
        implied = strengths[row, [column_of[above] for above in reachable(parents, kind)]]
        if implied.min() >= LIKELY and (kind not in exclusive or named_above):
            edges.append((-strength, seed, kind))
    return [(seed, kind) for _, seed, kind in sorted(edges)]
