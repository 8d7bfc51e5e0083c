"""A picture's content, in no format yet: atoms with their posteriors, and edges between them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ...common.limits import MAX_DRAWN_OBJECTS, check_limit
from ...knowledge import AT_LOCATION, Thing
from ..model.facts import Attribute, Subject
from ..model.variants import NO_KIND
from ..query.influences import influences_on
from ..query.inquiry import Inquiry
from ..query.questions import Claim, Question, claim_of, read_conditions
from ..structure.situation import Situation
from ..template import parse_literals
from .sketch import Sketch
from .style import rounded

MOST_SEEDS = 100
_MOST_ANSWERS = 8
_MOST_KINDS, _LEAST_SHARE = 5, 0.02


class Node(NamedTuple):
    """`given` is the atom's value if it is evidence. `note` is for a tooltip."""

    atom: str
    relation: str
    label: str
    note: str
    column: int
    probability: float
    given: bool | None
    is_asked: bool


class Edge(NamedTuple):
    """`parent` and `child` are positions in the picture's nodes.

    `is_back_off` marks an edge from a place to the place that holds it.
    """

    parent: int
    child: int
    strength: float
    is_back_off: bool


class Picture(NamedTuple):
    title: str
    caption: str
    nodes: list[Node]
    edges: list[Edge]


def network_picture(
    situation: Situation, facts: Mapping[str, bool] | None = None, links: int | None = None
) -> Picture:
    """The seeds and their strongest links. `facts` gives values to atoms about x.

    The facts change the posteriors only, so that nothing moves as they come and go.
    """
    seeds = situation.setting.seed_things
    shown = seeds[:MOST_SEEDS]
    links = (3 if len(seeds) <= 5 else 2 if len(seeds) <= 25 else 1) if links is None else links
    sketches = {"x": Sketch(situation, shown, (), links)}
    claims = {str(claim): claim for claim in _claims(sketches)}
    evidence = []
    for atom, value in (facts or {}).items():
        meant = (
            [claims[atom]] if atom in claims else read_conditions(situation, parse_literals(atom))
        )
        evidence += [claim._replace(is_asserted=value) for claim in meant]

    count = f"{len(seeds):,} seed{'s' * (len(seeds) > 1)}"
    title = f"{len(shown)} of {count}" if shown != seeds else count
    title += f" in the {situation.setting.environment}" if situation.setting.environment else ""
    caption = f"Each seed shows up to {links} strong links of each relation."
    return Picture(title, caption, *_graph(situation, sketches, evidence, asked=()))


def query_picture(situation: Situation, text: str, links: int | None = None) -> Picture:
    """What a query names, the kinds that carry its answer, and their strongest other links."""
    inquiry = Inquiry.of(situation, text)
    question = inquiry.question
    check_limit("objects to draw", len(question.objects), MAX_DRAWN_OBJECTS)
    answers = inquiry.result().answers[:_MOST_ANSWERS]
    target_of = {", ".join(map(str, target)): target for _, target in inquiry.targets}
    asked = [claim for answer in answers for claim in target_of[answer.atom]]

    sketches = {}
    for name in question.objects:
        claims = [claim for claim in [*asked, *question.evidence] if claim.object == name]
        named = list(dict.fromkeys(fact.subject for claim in claims for fact in claim.meaning))
        centre = _kinds_that_matter(inquiry, name, named)
        own_links = _links_around(centre, named) if links is None else links
        sketches[name] = Sketch(situation, centre, named, own_links)
    for claim in asked:
        for cause, _, now, through in influences_on(inquiry, claim):
            sketch = sketches[claim.object]
            for need, probability in through:
                sketch.add_influence(need.subject, claim.subject, now)
                sketch.add_influence(cause.subject, need.subject, probability)
            if not through:
                sketch.add_influence(cause.subject, claim.subject, now)

    title = " ".join(text.split())
    if question.is_open:
        caption = f"The {len(answers)} likeliest answers are outlined. The evidence is filled in."
    else:
        title += f" = {rounded(answers[0].probability)}"
        caption = "What is asked is outlined. The evidence is filled in."
    return Picture(title, caption, *_graph(situation, sketches, question.evidence, asked))


def _links_around(centre: Sequence[Thing], named: Sequence[Subject]) -> int:
    """How many further links to show: fewer as the picture fills."""
    if len(centre) == 1:
        return 2
    return 1 if len(named) <= 4 else 0


def _kinds_that_matter(inquiry: Inquiry, name: str, named: Sequence[Subject]) -> list[Thing]:
    setting = inquiry.situation.setting

    def is_specific(kind: Thing) -> bool:
        if setting.knowledge.profile.uses_catalogue:
            return not setting.kinds.is_open(kind)
        return kind in setting.seed_things or kind not in setting.structure.parents

    ranked = [pair for pair in inquiry.likeliest_kinds(name, 4 * _MOST_KINDS) if pair[0] != NO_KIND]
    likely = [kind for kind, share in ranked if share >= _LEAST_SHARE and is_specific(kind)]
    spoken_of = [kind for kind in named if isinstance(kind, Thing) and is_specific(kind)]
    return list(dict.fromkeys([*likely[:_MOST_KINDS], *spoken_of])) or [ranked[0][0]]


def _is_holder(parent: Subject, child: Subject) -> bool:
    ends = (parent, child)
    return all(isinstance(end, Attribute) and end.relation == AT_LOCATION for end in ends)


def _claims(sketches: Mapping[str, Sketch]) -> list[Claim]:
    """That each subject holds. Two senses of one word are told apart by their senses' names."""
    claims = [claim_of(name, s) for name, sketch in sketches.items() for s in sketch.columns]
    uses = Counter(map(str, claims))
    return [
        claim._replace(name=claim.subject.sense)
        if uses[str(claim)] > 1 and isinstance(claim.subject, Thing)
        else claim
        for claim in claims
    ]


def _graph(
    situation: Situation,
    sketches: Mapping[str, Sketch],
    evidence: Sequence[Claim],
    asked: Sequence[Claim],
) -> tuple[list[Node], list[Edge]]:
    claims = _claims(sketches)
    question = Question([(claim.name, (claim,)) for claim in claims], list(evidence))
    answers = Inquiry(situation, question).result().answers
    given = {
        (claim.object, subject): value == claim.is_asserted
        for claim in evidence
        for subject, value in claim.meaning
        if claim.is_asserted or len(claim.meaning) == 1
    }
    outlined = {(claim.object, claim.subject) for claim in asked}
    nodes = [
        Node(
            atom=str(claim),
            relation=claim.relation,
            label=claim.name + (f" ({claim.object})" if len(sketches) > 1 else ""),
            note=_note(situation, subject),
            column=sketches[claim.object].columns[subject],
            probability=answer.probability,
            given=given.get((claim.object, subject)),
            is_asked=(claim.object, claim.subject) in outlined,
        )
        for claim, answer in zip(claims, answers, strict=True)
        for subject, _ in claim.meaning
    ]
    position = {(claim.object, claim.subject): at for at, claim in enumerate(claims)}
    edges = [
        Edge(position[name, parent], position[name, child], strength, _is_holder(parent, child))
        for name, sketch in sketches.items()
        for (parent, child), strength in sketch.edges.items()
    ]
    return nodes, edges


def _note(situation: Situation, subject: Subject) -> str:
    if not isinstance(subject, Thing):
        return ""
    words = sorted(word for word, seed in situation.setting.seeds.items() if seed.thing == subject)
    return subject.sense + (f", from the seed {', '.join(words)}" if words else "")
