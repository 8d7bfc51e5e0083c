"""Why an answer is what it is, in a few lines."""

from collections.abc import Iterator, Sequence
from itertools import islice

from ...knowledge import HAS_PROPERTY, IS_A, USED_FOR, Thing, entry_of, kinds_of, places_implied
from ..model.counts import EQUIVALENT_SAMPLE_SIZE
from ..model.cpfs import inner_size
from ..model.experience import OwnPlace
from ..model.facts import (
    BELONGS_AT,
    LIKELY,
    PLACE_RELATIONS,
    Attribute,
    attributes_in,
    display_name,
    traits_in,
)
from ..structure.situation import Situation
from .influences import Influence, facts_about, influences_on
from .inquiry import Inquiry, basis_of
from .links import strengths_of, support_of
from .names import thing_named
from .questions import Claim, claim_of, facts_claimed, kinds_given
from .results import Answer

_ANSWERS_EXPLAINED = 3
_KINDS_EXPLAINED = 2
_FACTS_QUOTED = 3
_NOTABLE_SHARE, _LEADING_SHARE = 0.15, 0.85
_RULES_EXPLAINED = 6
_VISIBLE_CHANGE = 0.005
_HOW_OFTEN = [(0.9, ""), (0.5, "often "), (0.15, "sometimes "), (0.03, "seldom "), (0, "not ")]

BASIS_IN_WORDS = {
    "nothing": "nothing is known either way",
    "similarity": "a guess by similarity",
    "inherited": "inherited",
    "stated": "stated",
    "observed": "observed",
}


def explain(inquiry: Inquiry) -> str:
    """Each answer, then the fragments that carry it, each with what lies behind it."""
    evidence = inquiry.question.evidence
    claims_of = {", ".join(map(str, target)): target for _, target in inquiry.targets}
    given = f" | {', '.join(map(str, evidence))}" if evidence else ""
    lines = []
    for answer in inquiry.result().answers[:_ANSWERS_EXPLAINED]:
        claims, basis = claims_of[answer.atom], BASIS_IN_WORDS[answer.basis]
        lines.append(f"P({answer.atom}{given}) = {answer.probability:.2f} ({basis})")
        for claim in claims:
            lines += [f"  {line}" for line in dict.fromkeys(_chain(inquiry, claim))]
        lines += [f"  {line}" for line in _rule_lines(inquiry, answer, claims)]
    return "\n".join([*lines, *_ignored_words(inquiry)])


def _chain(inquiry: Inquiry, claim: Claim) -> Iterator[str]:
    situation, name, subject = inquiry.situation, claim.object, claim.subject
    if subject is None:
        yield from _size_lines(inquiry, claim)
        return
    if known := [fact for fact in facts_about(inquiry, name) if fact.subject == subject]:
        yield f"{claim_of(name, subject)._replace(is_asserted=known[0].value)} is known"
        return
    given = kinds_given(situation, inquiry.question.evidence, name)
    clues = [] if given else attributes_in(facts_claimed(inquiry.question.evidence, name))
    ranked = inquiry.likeliest_kinds(name, 50)
    attributes = attributes_in(claim.meaning)
    if isinstance(subject, Thing):
        is_under = situation.setting.kinds.is_under
        if given:
            yield _taxonomy_line(situation, name, given[0], subject)
        if given and situation.setting.kinds.is_open(subject) and not is_under(given[0], subject):
            attributes.append(Attribute(IS_A, subject.name))
        else:
            ranked = [(kind, share) for kind, share in ranked if is_under(kind, subject)]

    influences = influences_on(inquiry, claim) if given else []
    kinds = [pair for at, pair in enumerate(ranked) if at == 0 or pair[1] >= _NOTABLE_SHARE]
    if influences and not situation.setting.kinds.is_open(given[0]):
        kinds = [(given[0], 1.0)]
    for kind, share in kinds[:_KINDS_EXPLAINED]:
        if 0 < share < _LEADING_SHARE and kind != subject:
            yield f"the most specific kind of {name} is {kind.name} with probability {share:.2f}"
        for attribute in [*attributes, *clues]:
            lines = _fragment_lines(inquiry, name, kind, attribute)
            # If a material or a state decides, the kind's probability is shown as the starting
            # point.
            yield from islice(lines, 1) if influences else lines
    for influence in influences:
        yield from _influence_lines(inquiry, claim, influence, given[0])


def _fragment_lines(
    inquiry: Inquiry, name: str, kind: Thing, attribute: Attribute
) -> Iterator[str]:
    situation = inquiry.situation.without_rules
    basis = basis_of(situation.model, inquiry.individual(name), kind, attribute)
    strength = strengths_of(situation, [kind], [attribute])[0, 0]
    arrow = f"{claim_of(name, kind)} -> {claim_of(name, attribute)}"
    yield f"{arrow}: {strength:.2f} ({BASIS_IN_WORDS[str(basis)]})"

    if attribute.relation == BELONGS_AT and (habits := situation.model.habits):
        own = inquiry.individual(name).definitions.own
        said = facts_claimed(inquiry.question.evidence, name)
        advice = habits.advice_on(own) if own else habits.advice_for(kind, traits_in(said))
        if (chance := advice.chances.max()) >= _NOTABLE_SHARE:
            [reason] = habits.reasons(advice, at := int(advice.chances.argmax()))
            yield f"  preference for {habits.places[at].place_name}: {chance:.2f} ({reason})"
    support = support_of(situation, kind, attribute)
    yield from (
        f"  {fact}" if ": " in fact else f"  source: {fact}"
        for fact in support.facts[:_FACTS_QUOTED]
    )
    if (place := situation.experience.place_of_concept.get(attribute.concept)) is not None:
        yield f"  {_place_line(place)}"
    uses = situation.knowledge.pack.catalogue.uses
    is_use = attribute.relation == USED_FOR and situation.knowledge.profile.uses_catalogue
    if is_use and attribute.concept in uses and (needs := uses[attribute.concept].needs):
        yield f"  any thing will do that is: {', '.join(' or '.join(map(str, n)) for n in needs)}"
    if support.features:
        yield "  features: " + ", ".join(f"{f} {share:+.1f}" for f, share in support.features)
    for seen, (true, total) in situation.experience.tallies.get(attribute, {}).items():
        if situation.setting.kinds.is_under(kind, seen.thing):
            what = " ".join([*map(str, seen.traits), seen.thing.name])
            yield (
                f"  observed: true {true} of {total} times for {what}, "
                f"beside a prior that counts as {EQUIVALENT_SAMPLE_SIZE:g}"
            )


def _influence_lines(
    inquiry: Inquiry, claim: Claim, influence: Influence, kind: Thing
) -> Iterator[str]:
    cause, without, now, through = influence
    steps = [str(need._replace(is_asserted=chance >= LIKELY)) for need, chance in through]
    chain = " -> ".join(filter(None, [str(cause), ", ".join(steps), str(claim)]))
    yield f"{chain}: {'raises' if now > without else 'lowers'} it from {without:.2f} to {now:.2f}"
    if not cause.is_asserted or not isinstance(cause.subject, Attribute):
        return
    for effect in [need for need, _ in through] or [claim]:
        if isinstance(effect.subject, Attribute):
            reason = _reason(inquiry.situation, kind, cause.subject.concept, effect.subject)
            yield from [f"  {reason}"] if reason else []


def _reason(situation: Situation, kind: Thing, cause: str, effect: Attribute) -> str | None:
    """What links a material, a state or a place to an attribute."""
    pack, (relation, concept) = situation.knowledge.pack, effect
    catalogue = pack.catalogue
    if place := situation.experience.place_of_concept.get(cause):
        return _place_line(place)
    if not situation.knowledge.profile.uses_catalogue:
        return None
    if relation in PLACE_RELATIONS and (places := entry_of(kind, pack).places_if.get(cause)):
        return f"catalogue: {kind.name} belongs, if {cause}, at: {', '.join(places)}"
    if relation in PLACE_RELATIONS and cause in catalogue.places:
        is_inside = places_implied(cause, catalogue).get(concept, 0) >= LIKELY
        return f"catalogue: what is at {cause} is usually at {concept}" if is_inside else None
    if relation == USED_FOR and cause in catalogue.properties:
        is_state = catalogue.properties[cause].sort == "state"
        return f"catalogue: being {cause} stands in the way of this use" if is_state else None
    if relation != HAS_PROPERTY or (row := catalogue.properties.get(concept)) is None:
        return None
    if situation.model.is_material(cause) and row.sort == "physical":
        chance = catalogue.materials[cause].properties.get(concept, 0.0)
        return f"catalogue: {cause} is {_how_often(chance)}{concept}"
    for causes, value in ((row.unless, False), (row.whenever, True)):
        for properties, chance in (found for found in causes if cause in found.properties):
            often = _how_often(chance if value else 1 - chance)
            return f"catalogue: what is {' and '.join(properties)} is {often}{concept}"
    return None


def _how_often(chance: float) -> str:
    return next(words for least, words in _HOW_OFTEN if chance >= least)


def _place_line(place: OwnPlace) -> str:
    within = f" in {display_name(place.within)}" if place.within else ""
    return f"{place.id} is a {place.kind}{within}"


def _size_lines(inquiry: Inquiry, claim: Claim) -> Iterator[str]:
    pack = inquiry.situation.knowledge.pack
    [(kind, _)], [(holder, _)] = (inquiry.likeliest_kinds(n, 1) for n in (claim.object, claim.name))
    size, room = entry_of(kind, pack).size_cm, inner_size(pack.catalogue, entry_of(holder, pack))
    yield f"{kind.name} is " + (f"about {size:.3g} cm long" if size else "of unknown size")
    yield f"{holder.name} holds " + (
        f"things up to about {room:.3g} cm" if room > 0.1 else "nothing"
    )


def _taxonomy_line(situation: Situation, name: str, kind: Thing, other: Thing) -> str:
    is_under = situation.setting.kinds.is_under
    if is_under(other, kind) and kind != other:
        return f"{other.name} is one kind of {kind.name}"
    if not is_under(kind, other):
        return f"the taxonomy does not have {kind.name} under {other.name}"
    above = kinds_of(kind, situation.knowledge.pack)
    chain = [kind]
    for step in (*above, other):
        if step not in chain and is_under(chain[-1], step) and is_under(step, other):
            chain.append(step)
    return " -> ".join(str(claim_of(name, k)) for k in chain) + ": certain, from the taxonomy"


def _rule_lines(inquiry: Inquiry, answer: Answer, claims: Sequence[Claim]) -> Iterator[str]:
    if not inquiry.situation.experience.rules:
        return
    [before] = inquiry.without_rules.posterior([claims]).probabilities
    is_decided = answer.probability in (0, 1) and before != answer.probability
    if abs(before - answer.probability) < _VISIBLE_CHANGE and not is_decided:
        return
    model = inquiry.situation.model
    attributes = attributes_in(f for c in (*claims, *inquiry.question.evidence) for f in c.meaning)
    attributes += [Attribute(r, outer) for r, c in attributes for outer in model.around(c)]
    rules = model.rulebook.linked_to(
        attributes, inquiry.individual(claims[0].object).definitions.own
    )
    yield from (f"rule: {rule.text}" for rule in rules[:_RULES_EXPLAINED])
    if len(rules) > _RULES_EXPLAINED:
        yield f"and {len(rules) - _RULES_EXPLAINED} more rules"
    yield f"without your rules: {before:.2f}"


def _ignored_words(inquiry: Inquiry) -> Iterator[str]:
    for claim in inquiry.question.evidence:
        if not isinstance(kind := claim.subject, Thing):
            continue
        if ignored := thing_named(inquiry.situation, claim.name).ignored:
            yield f"'{claim.name}' is read as {kind.name}, without: {', '.join(ignored)}"
