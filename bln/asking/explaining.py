"""Why an answer is what it is, in a few lines."""

from collections.abc import Iterator, Sequence

from ...knowledge import AT_LOCATION, IS_A, Basis, Thing, constant
from ..state.experience import display_name
from ..state.learning import EQUIVALENT_SAMPLE_SIZE
from ..state.situation import Situation
from ..state.tables import Attribute
from .answering import Answer, GroundQuestion
from .beliefs import believed, is_member, simulated, support_of, tallies_bearing_on
from .questions import Claim

_ANSWERS_EXPLAINED = 3
_KINDS_EXPLAINED = 2
_NOTABLE_SHARE = 0.15
_RULES_EXPLAINED = 6
_VISIBLE_CHANGE = 0.005

BASIS_IN_WORDS = {
    "nothing": "nothing is known either way",
    "similarity": "a guess by similarity",
    "inherited": "inherited",
    "stated": "stated",
    "observed": "observed",
}


def explain(ground: GroundQuestion) -> str:
    """Each answer, then the fragments that carry it, each with what lies behind it."""
    question = ground.question
    claims_of = {", ".join(map(str, target)): target for _, target in question.targets}
    given = f" | {', '.join(map(str, question.evidence))}" if question.evidence else ""
    lines = []
    for answer in ground.answer().answers[:_ANSWERS_EXPLAINED]:
        basis = BASIS_IN_WORDS[answer.basis]
        lines.append(f"P({answer.atom}{given}) = {answer.probability:.2f} ({basis})")
        for claim in claims_of[answer.atom]:
            lines += [f"  {line}" for line in dict.fromkeys(_chain(ground, claim))]
        lines += [f"  {line}" for line in _rule_lines(ground, answer, claims_of[answer.atom])]
    return "\n".join(lines)


def describe_cell(situation: Situation, thing: Thing, attribute: Attribute) -> list[str]:
    """The source facts, signals and observations behind one kind's attribute."""
    support = support_of(situation, thing, attribute)
    lines = [f"source: {fact}" for fact in support.facts]
    if own := situation.experience.place_of_concept.get(attribute.concept):
        within = f" in {display_name(own.within)}" if own.within else ""
        lines.append(f"source: {own.id} is a {own.kind}{within}")
    if support.signals:
        lines.append(
            "signals: " + ", ".join(f"{name} {share:+.1f}" for name, share in support.signals)
        )
    for kind, (true, total) in tallies_bearing_on(situation, thing, attribute):
        prior = simulated(situation, [thing], [attribute]).probabilities[0, 0]
        lines.append(
            f"observed: true {true} of {total} times for {kind.name}, "
            f"beside a prior of {prior:.2f} that counts as {EQUIVALENT_SAMPLE_SIZE:g}"
        )
    return lines


def _rule_lines(ground: GroundQuestion, answer: Answer, claims: Sequence[Claim]) -> Iterator[str]:
    if ground.ruling is None:
        return
    before = next(a for a in ground.without_rules.answer() if a.atom == answer.atom)
    if (
        abs(before.probability - answer.probability) < _VISIBLE_CHANGE
        and before.basis == answer.basis
    ):
        return
    rules = ground.ruling.bearing_on(c.subject for c in (*claims, *ground.question.evidence))
    yield from (f"rule: {rule.text}" for rule in rules[:_RULES_EXPLAINED])
    if len(rules) > _RULES_EXPLAINED:
        yield f"and {len(rules) - _RULES_EXPLAINED} more rules"
    yield f"without your rules: {before.probability:.2f}"


def _chain(ground: GroundQuestion, claim: Claim) -> Iterator[str]:
    situation, question, name = ground.situation, ground.question, claim.object
    clues = [
        c.subject
        for c in question.evidence
        if c.object == name and isinstance(c.subject, Attribute)
    ]
    ranked = ground.likeliest_kinds(name)
    given = question.kind_of(name)
    if isinstance(claim.subject, Thing):
        if given:
            yield _taxonomy_line(situation, name, given[0], claim.subject)
            if is_member(situation, given[0], claim.subject):
                return
        ranked = [pair for pair in ranked if is_member(situation, pair[0], claim.subject)]
        attributes = clues
    else:
        attributes = [claim.subject, *clues]

    kinds = [pair for at, pair in enumerate(ranked) if at == 0 or pair[1] >= _NOTABLE_SHARE]
    for kind, share in kinds[:_KINDS_EXPLAINED]:
        if 0 < share < 0.995:
            yield f"{name} is {kind.name}, and nothing more specific, with probability {share:.2f}"
        for attribute in attributes:
            yield from _fragment_lines(situation, name, kind, attribute)
    if not given and isinstance(claim.subject, Attribute):
        for place, holder, strength in situation.tables.holders:
            edge = Attribute(AT_LOCATION, place), Attribute(AT_LOCATION, holder)
            if edge[0] in clues and edge[1] == claim.subject:
                arrow = " -> ".join(_atom(name, *attribute) for attribute in edge)
                yield f"{arrow}: {strength:.2f}, for an object of no known kind"


def _fragment_lines(
    situation: Situation, name: str, kind: Thing, attribute: Attribute
) -> Iterator[str]:
    probabilities, bases = believed(situation, [kind], [attribute])
    arrow = f"{_atom(name, IS_A, kind.name)} -> {_atom(name, *attribute)}"
    yield f"{arrow}: {probabilities[0, 0]:.2f} ({BASIS_IN_WORDS[str(Basis(bases[0, 0]))]})"
    yield from (f"  {line}" for line in describe_cell(situation, kind, attribute))


def _taxonomy_line(situation: Situation, name: str, kind: Thing, other: Thing) -> str:
    if is_member(situation, other, kind) and kind != other:
        return f"{other.name} is one kind of {kind.name}"
    if not is_member(situation, kind, other):
        return f"an object is one kind, and {kind.name} is not under {other.name}"
    above = situation.tables.above
    between = [k for k in above.get(kind, ()) if other in above[k]] or [kind, other]
    chain = [kind]
    while steps := [k for k in between if k not in chain and is_member(situation, chain[-1], k)]:
        chain.append(max(steps, key=lambda k: (len(above.get(k, ())), k)))
    return " -> ".join(_atom(name, IS_A, k.name) for k in chain) + ": certain, from the taxonomy"


def _atom(name: str, relation: str, concept: str) -> str:
    shown = display_name(concept)
    return f"{relation}({name},{constant(concept) if shown == concept else shown})"
