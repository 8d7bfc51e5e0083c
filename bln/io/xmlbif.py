"""A generated network, ground for one object or for one query, as XMLBIF with readable names."""

from collections import Counter

from ...common.files import PathLike
from ...knowledge import AT_LOCATION, constant
from ..model.facts import Attribute, Subject
from ..model.model import Individual
from ..probcog.export import Exported, write_xmlbif
from ..query.inquiry import Inquiry
from ..query.posterior import ground_question
from ..query.questions import Question, claim_of
from ..structure.situation import Situation
from ..template.formulas import TRUE


def export(situation: Situation, path: PathLike, text: str | None) -> Exported:
    """The kinds that the network lists, and those that the query can mean, each have their rows."""
    structure, experience = situation.setting.structure, situation.experience
    if text is None:
        places = [Attribute(AT_LOCATION, concept) for concept in experience.place_of_concept]
        subjects: list[Subject] = [
            *structure.parents,
            *structure.attributes,
            *places,
            *experience.tallies,
        ]
        claims = [claim_of("x", subject) for subject in dict.fromkeys(subjects)]
        inquiry = Inquiry(situation, Question([("", (claim,)) for claim in claims], []))
    else:
        inquiry = Inquiry.of(situation, text)
    inquiry.posterior([])  # Impossible evidence is refused here, and not left for another tool.

    # Each atom gets a node that is true when it is, whatever the query says of it.
    claims = [claim for _, target in inquiry.targets for claim in target]
    atoms = {str(c._replace(is_asserted=True)): c for c in (*claims, *inquiry.question.evidence)}
    terms = [[inquiry.term(claim._replace(is_asserted=True))] for claim in atoms.values()]
    individuals = {
        name: _with_listed_kinds(situation, individual, keeps_own=text is not None)
        for name, individual in inquiry.individuals.items()
    }
    ground = ground_question(situation.model, individuals, terms, [])
    node_of = {
        text: str(target[0].atom) for text, target in zip(atoms, ground.targets, strict=True)
    }
    evidence = {**ground.grounding.evidence, **{str(e.atom): TRUE for e in ground.evidence}}
    for claim in inquiry.question.evidence:
        evidence[node_of[str(claim._replace(is_asserted=True))]] = str(claim.is_asserted)

    labels = {node: text for text, node in node_of.items()}
    for name, individual in individuals.items():
        atom, population = ground.variant_of[name], individual.population
        rows = zip(population.kind_of_row.tolist(), population.materials, strict=True)
        states = [
            constant(f"{material} {population.kinds[at].name}".strip()) for at, material in rows
        ]
        values = ground.grounding.network[str(atom)].states
        labels |= {str(atom): f"Kind({name})", **dict(zip(values, _distinct(states), strict=True))}
    return write_xmlbif(path, ground.grounding.network, evidence, labels)


def _with_listed_kinds(situation: Situation, individual: Individual, keeps_own: bool) -> Individual:
    """So that the file stays right under other evidence than the query's."""
    population, kinds = individual.population, situation.setting.kinds
    if individual.definitions.own is not None:
        return individual
    own = [block for block in population.blocks if keeps_own]
    held = {kind for variants, _ in own for kind in variants.kinds}
    further = kinds.listed_blocks(situation.setting.structure, held)
    return situation.model.individual([*own, *further])._replace(definitions=individual.definitions)


def _distinct(labels: list[str]) -> list[str]:
    """Two senses of one word would have the same label, so the later ones are numbered."""
    seen: Counter[str] = Counter()
    found = []
    for label in labels:
        seen[label] += 1
        found.append(label if seen[label] == 1 else f"{label} {seen[label]}")
    return found
