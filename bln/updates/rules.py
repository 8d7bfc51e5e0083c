"""Adding a user's rules to a network, and taking them out again."""

import re
from collections.abc import Iterable
from dataclasses import replace

from ...common.errors import InputError
from ...common.limits import MAX_RULES, check_limit
from ...knowledge import IS_A
from ..model.facts import FITS_IN, Fact, Meaning, meaning_of
from ..model.model import Individual
from ..model.rules import Rule, parse_rule
from ..query.names import attribute_named, fact_named, kind_in_network, own_object, thing_named
from ..query.posterior import named, ordinary, posterior, posterior_of_each
from ..query.questions import WILDCARD, parts_of
from ..structure.situation import Situation
from ..template import CyclicGroundingError, EvidenceError, UnsatisfiableError
from ..template.errors import listing

_is_variable = re.compile(r"[a-z]\d?").fullmatch


def with_rules(situation: Situation, texts: Iterable[str]) -> Situation:
    """Add rules after the others. If any is at fault, none is added."""
    texts = _as_list(texts)
    check_limit("rules", len(texts), MAX_RULES)
    # A rule that is given again moves to the end, since a later fragment overrides an earlier one.
    rules = {rule.parsed: rule for rule in situation.experience.rules}
    for rule in (_read(situation, text) for text in texts):
        rules[rule.parsed] = rules.pop(rule.parsed, rule)
    check_limit("rules", len(rules), MAX_RULES)
    return _checked(situation, rules.values())


def without_rules(situation: Situation, texts: Iterable[str]) -> Situation:
    rules = {rule.parsed: rule for rule in situation.experience.rules}
    for text in dict.fromkeys(_as_list(texts)):
        if rules.pop(parse_rule(text), None) is None:
            held = listing((rule.text for rule in situation.experience.rules), "; ")
            raise InputError(f"this network has no rule {text}. Its rules are: {held}")
    return _checked(situation, rules.values())  # A fragment may have made a constraint possible.


def _as_list(texts: Iterable[str]) -> list[str]:
    listed = list(texts) if isinstance(texts, Iterable) and not isinstance(texts, str) else [texts]
    if not all(isinstance(text, str) for text in listed):
        raise InputError("a rule must be text, such as '!HasProperty(x,Wet)'")
    return [str(text).strip() for text in listed]


def _read(situation: Situation, text: str) -> Rule:
    parsed = parse_rule(text)
    parts = [parts_of(literal) for literal in parsed.literals]
    for name in parsed.names:
        if not own_object(situation, name) and not _is_variable(name):
            raise InputError(
                f"'{name}' in the rule {text} is neither a variable, such as x or y, nor a named "
                "object: name it first, with 'situated name' or Network.with_object"
            )
    for relation, _, concept, _ in parts:
        if concept == WILDCARD or _is_variable(concept) or relation == FITS_IN:
            raise InputError(f"the rule {text} must name a concept in place of '{concept}'")
    meanings = tuple(_meaning(situation, relation, concept) for relation, _, concept, _ in parts)
    if parsed.probability is not None and parts[0][0] == IS_A:
        raise InputError(f"the fragment {text} must give a place, a use or a property, not a kind")
    ids = dict.fromkeys(name.casefold() for name in parsed.names if own_object(situation, name))
    return Rule(text, meanings, tuple(ids))


def _meaning(situation: Situation, relation: str, concept: str) -> Meaning:
    if relation != IS_A:
        return (fact_named(situation, relation, concept),)
    if own_object(situation, concept):
        raise InputError(f"'{concept}' is one object: make it the first argument of an atom")
    is_kind = situation.knowledge.profile.uses_catalogue or ".n." in concept.lower()
    if is_kind or kind_in_network(situation.setting, concept):
        return meaning_of(thing_named(situation, concept))
    return (Fact(attribute_named(situation, IS_A, concept)),)


def _checked(situation: Situation, rules: Iterable[Rule]) -> Situation:
    """The rules must hold together, and leave every seed and every named object possible."""
    situation = replace(situation, experience=replace(situation.experience, rules=tuple(rules)))
    model, seeds = situation.model, situation.setting.seed_things
    fragments = [rule for rule in model.rulebook.rules if rule.is_fragment]
    ids = dict.fromkeys(key for rule in model.rulebook.rules for key in rule.objects)
    try:
        individual, mixtures = ordinary(model, seeds)
        children = [individual.definitions.formula(rule.facts[0].subject) for rule in fragments]
        asked = children if model.rulebook.relates_objects else []
        is_possible = posterior_of_each(model, individual, mixtures, asked)[1] > 0
        if not is_possible.any():
            _check_possible(situation, "x", individual, "no possible world")
        for own in (situation.experience.objects[key] for key in ids):
            _check_possible(situation, own.id, one := named(model, own), f"no possible {own.id}")
            for rule in fragments:
                if own.id.casefold() in rule.objects:
                    one.definitions.formula(rule.facts[0].subject)
    except CyclicGroundingError:
        conditions = {fact.subject for rule in fragments for fact in rule.facts[1:]}
        suspects = [rule for rule in fragments if rule.facts[0].subject in conditions] or fragments
        texts = listing((rule.text for rule in reversed(suspects)), " and ")
        raise CyclicGroundingError(
            f"an atom would depend on itself through {texts}: use a constraint there instead"
        ) from None
    for seed in (seed for seed, possible in zip(seeds, is_possible, strict=True) if not possible):
        _check_possible(situation, "x", ordinary(model, [seed])[0], f"no possible {seed.name}")
    return situation


def _check_possible(situation: Situation, name: str, individual: Individual, verdict: str) -> None:
    try:
        posterior(situation.model, {name: individual}, [], [])
    except (EvidenceError, UnsatisfiableError) as error:
        raise UnsatisfiableError(f"the rules leave {verdict} ({error}): change them") from None
