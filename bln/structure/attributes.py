"""The few attributes that best describe each thing."""

from collections.abc import Sequence

from ...knowledge import HAS_PROPERTY, IS_A, Thing, entry_of, without_near_duplicates
from ..model.facts import LIKELY
from ..model.knowledge import Knowledge

# A network keeps what is somewhat less than likely too, since observations may tip it.
WORTH_KEEPING = 0.3
_MOST_PER_RELATION = 8
# Things are scored a few at a time against their own candidates, which keeps the work linear.
_BATCH = 8


def likely_concepts(
    things: Sequence[Thing], relation: str, knowledge: Knowledge
) -> list[dict[str, float]]:
    """For each thing, its likeliest concepts in one relation, with their strengths."""
    found: list[dict[str, float]] = []
    for start in range(0, len(things), _BATCH):
        batch = things[start : start + _BATCH]
        own = [knowledge.source.candidates(thing, relation) for thing in batch]
        concepts = sorted(set().union(*own))
        column_of = {concept: column for column, concept in enumerate(concepts)}
        strengths = knowledge.score(batch, relation, concepts)[0].tolist()
        for thing, row, names in zip(batch, strengths, own, strict=True):
            best = _best({name: row[column_of[name]] for name in names}, relation, knowledge)
            if relation == HAS_PROPERTY and knowledge.profile.uses_catalogue:
                best = _materials(thing, knowledge) | best
            found.append(best)
    return found


def _best(strengths: dict[str, float], relation: str, knowledge: Knowledge) -> dict[str, float]:
    least = LIKELY if relation == IS_A else WORTH_KEEPING
    ranked = [name for name in strengths if strengths[name] >= least]
    ranked.sort(key=lambda name: -round(strengths[name], 2))
    if not knowledge.profile.lists_every_fact:
        ranked = without_near_duplicates(ranked, knowledge.pack)[:_MOST_PER_RELATION]
    return {name: strengths[name] for name in ranked}


def _materials(thing: Thing, knowledge: Knowledge) -> dict[str, float]:
    """The materials to list. Foods and living things get none."""
    entry, catalogue = entry_of(thing, knowledge.pack), knowledge.pack.catalogue
    if any(entry.properties.get(name, 0) > LIKELY for name in ("edible", "alive")):
        return {}
    shares: dict[str, float] = {}
    for material, share in entry.materials.items():
        coarsest = catalogue.materials_above(material)[-1]
        shares[coarsest] = shares.get(coarsest, 0) + share
    return {name: share for name, share in shares.items() if share >= WORTH_KEEPING}
