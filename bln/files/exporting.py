"""A generated network, ground for one object or for one query, as XMLBIF with readable names."""

from collections.abc import Iterable

from ...common.files import PathLike
from ...knowledge import AT_LOCATION, Thing, constant
from ..asking.answering import GroundQuestion
from ..asking.fragments import OTHER, Subject, atom_of, state_of
from ..asking.questions import Claim, Question, understand
from ..probcog.export import Exported, write_xmlbif
from ..state.experience import display_name
from ..state.situation import Situation
from ..state.tables import Attribute
from ..template import parse_query


def export(situation: Situation, path: PathLike, text: str | None) -> Exported:
    tables, experience = situation.tables, situation.experience
    own_places = [Attribute(AT_LOCATION, concept) for concept in experience.place_of_concept]
    ruled = [subject for rule in experience.rules for subject in rule.subjects]
    subjects = [*tables.row_of, *tables.attributes, *own_places, *experience.tallies, *ruled]
    if text is None:
        question = Question([("", (claim,)) for claim in _claims("x", subjects)], [], is_open=False)
    else:
        query = parse_query(text)
        question = understand(situation, [query.targets], query.evidence)
    # Every kind is kept, so that the file stays right under other evidence than the query's.
    ground = GroundQuestion(situation, question, keeps_every_kind=True)

    # The query's own atoms come first, and keep their spelling.
    entities = dict.fromkeys(atom.arguments[0] for atom in ground.grounding.names)
    claims = [*question.claims, *(c for name in entities for c in _claims(name, subjects))]
    names: dict[str, str] = {}
    for claim in claims:
        node = str(atom_of(ground.entity(claim.object), claim.subject))
        if node in ground.grounding.network:
            names.setdefault(node, str(claim._replace(value=True)))
    states = {OTHER: OTHER} | {state_of(thing): constant(thing.name) for thing in ground.states}
    evidence = {**ground.grounding.evidence, **{str(e.atom): e.value for e in ground.evidence}}
    ground.answer()  # Impossible evidence is refused here, and not left for another tool to miss.
    labels = _distinct(names) | _distinct(states)
    return write_xmlbif(path, ground.grounding.network, evidence, labels)


def _claims(name: str, subjects: Iterable[Subject]) -> list[Claim]:
    return [
        Claim(name, s, True, s.name if isinstance(s, Thing) else display_name(s.concept))
        for s in subjects
    ]


def _distinct(labels: dict[str, str]) -> dict[str, str]:
    """Two senses of one word would have the same label, so the later ones are numbered."""
    seen: dict[str, int] = {}
    found = {}
    for name, label in labels.items():
        seen[label] = seen.get(label, 0) + 1
        found[name] = label if seen[label] == 1 else f"{label} {seen[label]}"
    return found
