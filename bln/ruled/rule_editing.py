"""Adding a user's rules to a network, and taking them out again."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from ...common.errors import InputError
from ...common.limits import MAX_RULES, check_limit
from ...knowledge import IS_A, UnknownWordError, constant
from ..asking.fragments import Subject, atom_of, kind_atom, state_of
from ..asking.naming import attribute_named, thing_named
from ..asking.questions import WILDCARD, parts_of
from ..building.updating import holding
from ..state.situation import Situation
from ..template import CyclicGroundingError, EvidenceError, Literal, UnsatisfiableError, ground
from ..template.errors import listing
from .rules import Rule, parse_rule
from .ruling import ANY_OBJECT, Ruling

_is_variable = re.compile(r"[a-z]\d?").fullmatch


def with_rules(situation: Situation, texts: Iterable[str]) -> Situation:
    """Add rules after the others. If any is at fault, none is added."""
    texts = _as_list(texts)
    old = situation.experience.rules
    check_limit("rules", len(texts), MAX_RULES)
    new = [_read(situation, text) for text in texts]
    # A rule that is given again moves to the end, since a later fragment overrides an earlier one.
    rules = {rule.statement: rule for rule in old}
    for rule in new:
        rules[rule.statement] = rules.pop(rule.statement, rule)
    check_limit("rules", len(rules), MAX_RULES)
    situation = _with(situation, rules.values())
    situation = holding(situation, {thing for rule in new for thing in rule.things}, ())
    situation = holding(situation, (), [a for rule in new for a in rule.attributes])
    _check_satisfiable(situation)
    return situation


def without_rules(situation: Situation, texts: Iterable[str]) -> Situation:
    rules = {rule.statement: rule for rule in situation.experience.rules}
    for text in dict.fromkeys(_as_list(texts)):
        if rules.pop(parse_rule(text), None) is None:
            held = listing((rule.text for rule in situation.experience.rules), "; ")
            raise InputError(f"this network has no rule {text}. Its rules are: {held}")
    situation = _with(situation, rules.values())
    _check_satisfiable(situation)  # A fragment may have been what made a constraint possible.
    return situation


def _as_list(texts: Iterable[str]) -> list[str]:
    listed = list(texts) if isinstance(texts, Iterable) and not isinstance(texts, str) else [texts]
    if not all(isinstance(text, str) for text in listed):
        raise InputError("a rule must be text, such as '!HasProperty(x,Wet)'")
    return [str(text).strip() for text in listed]


def _with(situation: Situation, rules: Iterable[Rule]) -> Situation:
    return replace(situation, experience=replace(situation.experience, rules=tuple(rules)))


def _read(situation: Situation, text: str) -> Rule:
    statement = parse_rule(text)
    parts = [parts_of(literal) for literal in statement.literals]
    own = situation.experience.objects
    for name in statement.names:
        if name.casefold() not in own and not _is_variable(name):
            raise InputError(
                f"'{name}' in the rule {text} is neither a variable, such as x or y, nor a named "
                "object: name it first, with 'situated name' or Network.with_object"
            )
    for _, _, concept, _ in parts:
        if concept == WILDCARD or _is_variable(concept):
            raise InputError(f"the rule {text} must name a concept in place of '{concept}'")
    if statement.probability is not None and parts[0][0] == IS_A:
        raise InputError(f"the fragment {text} must give a place, a use or a property, not a kind")
    subjects = tuple(_subject(situation, relation, concept) for relation, _, concept, _ in parts)
    ids = dict.fromkeys(name.casefold() for name in statement.names if name.casefold() in own)
    return Rule(text, subjects, tuple(ids))


def _subject(situation: Situation, relation: str, concept: str) -> Subject:
    """A kind that the network lacks is an attribute, so that a knife can be a weapon too."""
    if relation == IS_A:
        if concept.casefold() in situation.experience.objects:
            raise InputError(f"'{concept}' is one object: make it the first argument of an atom")
        with suppress(UnknownWordError):
            thing = thing_named(situation, concept)
            if thing in situation.tables.row_of or ".n." in concept.lower():
                return thing
    return attribute_named(situation, relation, concept)


def _check_satisfiable(situation: Situation) -> None:
    """The rules must hold together, and leave an object free to be any one of the seeds."""
    ruling = Ruling(situation, situation.experience.objects)
    states = list(dict.fromkeys([*situation.tables.row_of, *ruling.states]))
    kind = kind_atom(ANY_OBJECT)
    atoms = [*map(kind_atom, ruling.objects), *(atom_of(ANY_OBJECT, s) for s in ruling.subjects)]
    try:
        grounding = ground(ruling.model(states, (), may_be_other=True), [kind, *atoms])
    except CyclicGroundingError:
        fragments = [rule for rule in ruling.rules if rule.statement.probability is not None]
        conditions = {subject for rule in fragments for subject in rule.subjects[1:]}
        suspects = [rule for rule in fragments if rule.subjects[0] in conditions] or fragments
        texts = listing((rule.text for rule in reversed(suspects)), " and ")
        raise CyclicGroundingError(
            f"an atom would depend on itself through {texts}: use a constraint there instead"
        ) from None
    shares = dict(zip(states, grounding.ask(distributions=[kind]).distribution(kind), strict=False))
    for seed in situation.tables.seed_things:
        if not shares[seed]:
            # Asking about such an object raises the error that names the rules at fault.
            given = Literal(kind, state_of(seed), f"{IS_A}(x,{constant(seed.name)})")
            try:
                grounding.ask(evidence=[given], distributions=[kind])
            except EvidenceError as error:
                raise UnsatisfiableError(
                    f"the rules leave no possible {seed.name} ({error}): change them, or remove "
                    "that seed"
                ) from None
