"""Reading a query against a network: what each literal means, and what a wildcard stands for."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from ...common.errors import InputError
from ...knowledge import AT_LOCATION, IS_A, Thing, UnknownWordError, constant
from ...knowledge.catalogue import Bound
from ..model.experience import OwnObject
from ..model.facts import (
    BELONGS_AT,
    FITS_IN,
    ID_MARK,
    LIKELY,
    Attribute,
    Fact,
    Meaning,
    Subject,
    display_name,
    is_own_place,
    kinds_in,
    meaning_of,
)
from ..structure.attributes import likely_concepts
from ..structure.places import arrange_places
from ..structure.situation import Situation
from ..template import Atom, Literal
from .names import (
    attribute_named,
    fact_named,
    kind_in_network,
    own_object,
    relation_of,
    thing_named,
)

WILDCARD = "*"
_TRUTH = {"true": True, "false": False}


class Claim(NamedTuple):
    """A literal, understood: it asserts or denies its `meaning`. `name` is as it was spelt.

    `FitsIn` has no meaning, and its name is the other object's.
    """

    object: str
    relation: str
    name: str
    is_asserted: bool
    meaning: Meaning

    @property
    def subject(self) -> Subject | None:
        """The kind or the attribute that it is chiefly about."""
        return self.meaning[0].subject if self.meaning else None

    def __str__(self) -> str:
        subject = self.subject
        is_id = subject is None or (
            isinstance(subject, Attribute) and is_own_place(subject.concept)
        )
        concept = self.name if is_id or ".n." in self.name else constant(self.name)
        return f"{'' if self.is_asserted else '!'}{self.relation}({self.object},{concept})"


class Question(NamedTuple):
    """Each target is a conjunction, with the name that ranks it: what the wildcard stood for.

    `wildcard` is the conjunction as it was asked, with the claim that has the `*` first.
    """

    targets: list[tuple[str, tuple[Claim, ...]]]
    evidence: list[Claim]
    wildcard: tuple[Claim, ...] = ()

    @property
    def is_open(self) -> bool:
        return bool(self.wildcard)

    @property
    def claims(self) -> list[Claim]:
        targets = (claim for _, target in self.targets for claim in target)
        return [*self.evidence, *targets, *self.wildcard]

    @property
    def objects(self) -> list[str]:
        claims = self.claims
        containers = [claim.name for claim in claims if claim.relation == FITS_IN]
        return list(dict.fromkeys([*(claim.object for claim in claims), *containers]))


def claim_of(name: str, subject: Subject) -> Claim:
    """That an object has a kind or an attribute."""
    if isinstance(subject, Thing):
        return Claim(name, IS_A, subject.name, True, (Fact(subject),))
    assert not isinstance(subject, Bound)
    return Claim(name, subject.relation, display_name(subject.concept), True, (Fact(subject),))


def facts_claimed(claims: Iterable[Claim], name: str) -> list[Fact]:
    """What is asserted of one object."""
    return [fact for c in claims if c.object == name and c.is_asserted for fact in c.meaning]


def object_meant(situation: Situation, claims: Iterable[Claim], name: str) -> OwnObject | None:
    """One of the user's objects: by its id, or as the x of `IsA(x,mug_3)`."""
    if not situation.experience.objects:
        return None
    kinds = (c.name for c in claims if c.object == name and c.relation == IS_A and c.is_asserted)
    return next(filter(None, (own_object(situation, word) for word in (name, *kinds))), None)


def kinds_given(situation: Situation, claims: Sequence[Claim], name: str) -> list[Thing]:
    own = own_object(situation, name)
    return [*([own.described.thing] if own else []), *kinds_in(facts_claimed(claims, name))]


def understand(
    situation: Situation, targets: Sequence[Sequence[Literal]], evidence: Sequence[Literal]
) -> Question:
    given = read_claims(situation, evidence)
    expanded = []
    wildcard: tuple[Claim, ...] = ()
    for target in targets:
        wild = [literal for literal in target if literal.atom.arguments[-1:] == (WILDCARD,)]
        fixed = tuple(_claim(situation, lit, given) for lit in target if lit not in wild)
        if not wild:
            expanded.append((fixed[0].name, fixed))
        elif len(wild) == 1:
            relation, name, _, value = parts_of(wild[0])
            wildcard = (Claim(name, relation, WILDCARD, value, ()), *fixed)
            expanded += alternatives(situation, wildcard, kinds_given(situation, given, name))
        else:
            raise InputError("a query can have only one wildcard (*)")
    question = Question(expanded, given, wildcard)
    return question._replace(evidence=[*given, *_containers(situation, question)])


def read_claims(situation: Situation, literals: Sequence[Literal]) -> list[Claim]:
    claims: list[Claim] = []
    for literal in _most_specific_first(situation, literals):
        if literal.atom.arguments[-1:] == (WILDCARD,):
            raise InputError(f"a wildcard cannot be evidence: {literal}")
        claims.append(_claim(situation, literal, claims, is_evidence=True))
    return claims


def read_conditions(situation: Situation, literals: Sequence[Literal]) -> list[Claim]:
    """Literals about one object, of which each of several things will take the place."""
    parts = [parts_of(literal) for literal in literals]
    is_about_one = len({name for _, name, _, _ in parts}) == 1 or not parts
    if not is_about_one or any(r == FITS_IN or concept == WILDCARD for r, _, concept, _ in parts):
        raise InputError("a condition is about one object, x, and has no wildcard")
    return [_claim(situation, literal, ()) for literal in literals]


def parts_of(literal: Literal) -> tuple[str, str, str, bool]:
    """Relation, object, concept and truth value."""
    relation = relation_of(literal.atom.function)
    arguments = literal.atom.arguments
    if len(arguments) != 2 or arguments[0] == WILDCARD:
        raise InputError(f"{literal.atom} needs an object and a concept, as in {relation}(x,...)")
    if literal.value.lower() not in _TRUTH:
        raise InputError(f"{literal.atom} is True or False, not {literal.value}")
    return relation, arguments[0], arguments[1], _TRUTH[literal.value.lower()]


def literal_of(relation: str, name: str, concept: str) -> Literal:
    return Literal(Atom(relation, (name, concept)))


def alternatives(
    situation: Situation, wildcard: Sequence[Claim], kinds: Sequence[Thing]
) -> list[tuple[str, tuple[Claim, ...]]]:
    """A target for each concept that a wildcard stands for, of an object of one of some kinds."""
    wild, *fixed = wildcard
    if wild.relation == FITS_IN:
        raise InputError(f"{FITS_IN} relates two objects, and takes no wildcard")
    claims = [
        claim_of(wild.object, subject)._replace(is_asserted=wild.is_asserted)
        for subject in dict.fromkeys(listed(situation, wild.relation, kinds))
    ]
    return [(claim.name, (claim, *fixed)) for claim in claims]


def listed(situation: Situation, relation: str, kinds: Sequence[Thing] = ()) -> list[Subject]:
    """The network's concepts in one relation, and the likely ones of any kind that it lacks."""
    structure, experience = situation.setting.structure, situation.experience
    source = AT_LOCATION if relation == BELONGS_AT else relation
    told = [s for s in situation.model.rulebook.subjects if isinstance(s, Attribute)]
    attributes = [*structure.attributes, *experience.tallies, *told]
    concepts = {concept for stored, concept in attributes if stored in (source, relation)}
    for kind in kinds:
        if kind not in structure.likely and situation.setting.stored is None:
            concepts |= _likely_concepts(situation, kind, source)
    if source == AT_LOCATION:
        concepts |= experience.place_of_concept.keys()
    if relation == BELONGS_AT:
        concepts |= {told.place for told in experience.preferences if told.place}
    if relation != IS_A:
        return [Attribute(relation, concept) for concept in sorted(concepts)]
    things = list(dict.fromkeys([*structure.parents, *kinds]))
    further = sorted(concepts - {thing.name for thing in things})
    return [*things, *(_category(situation, concept) for concept in further)]


def _most_specific_first(situation: Situation, literals: Sequence[Literal]) -> Sequence[Literal]:
    """The literals, with those that give an object its kind first, so the rest can refer to it."""
    if len(literals) < 2:
        return literals
    parts = {literal: parts_of(literal) for literal in literals}
    naming = [
        lit for lit, (r, _, c, value) in parts.items() if r == IS_A and value and c != WILDCARD
    ]
    if len(naming) > 1:
        kinds = {literal: thing_named(situation, parts[literal][2]).thing for literal in naming}
        is_open, depth = situation.setting.kinds.is_open, situation.knowledge.pack.wordnet.depth
        naming.sort(key=lambda lit: (is_open(kinds[lit]), -depth(kinds[lit].synset)))
    return naming + [literal for literal in literals if literal not in naming]


def _claim(
    situation: Situation, literal: Literal, given: Sequence[Claim], is_evidence: bool = False
) -> Claim:
    relation, name, concept, value = parts_of(literal)
    meaning: Meaning = ()
    if relation == IS_A:
        kinds = (
            []
            if situation.knowledge.profile.uses_catalogue
            else kinds_given(situation, given, name)
        )
        attribute = _paper_category(situation, concept, kinds, is_evidence and value)
        meaning = (Fact(attribute),) if attribute else meaning_of(thing_named(situation, concept))
        if own_object(situation, concept):
            meaning = meaning[:1]  # It may have changed since it was named.
    elif relation != FITS_IN:
        meaning = (fact_named(situation, relation, concept),)
    return Claim(name, relation, concept, value, meaning)


def _paper_category(
    situation: Situation, concept: str, kinds: Sequence[Thing], is_asserted: bool
) -> Attribute | None:
    """In the paper's profile, `IsA(x,Weapon)` of a knife is an attribute, and not a second kind."""
    if not kinds or kind_in_network(situation.setting, concept) or ".n." in concept.lower():
        return None
    with suppress(UnknownWordError):
        if thing_named(situation, concept).thing in (*kinds, *situation.setting.seed_things):
            return None
    attribute = attribute_named(situation, IS_A, concept)
    is_likely = situation.knowledge.score(kinds, IS_A, [attribute.concept])[0].max() >= LIKELY
    return attribute if is_likely or not is_asserted else None


def _category(situation: Situation, concept: str) -> Subject:
    if situation.knowledge.profile.uses_catalogue:
        with suppress(InputError):
            return thing_named(situation, concept).thing
    return Attribute(IS_A, concept)


def _containers(situation: Situation, question: Question) -> list[Claim]:
    """In `FitsIn(x,Fridge)`, a name that is no object of the query stands for one of its kind."""
    claims = question.claims
    names = {claim.name for claim in claims if claim.relation == FITS_IN}
    found = []
    for name in sorted(names - {claim.object for claim in claims}):
        if len(name) > 1 and not own_object(situation, name):
            place = situation.experience.place_of_concept.get(ID_MARK + name)
            word = place.kind if place else name
            found.append(Claim(name, IS_A, word, True, meaning_of(thing_named(situation, word))))
    return found


def _likely_concepts(situation: Situation, kind: Thing, relation: str) -> set[str]:
    setting, key = situation.setting, ("likely", kind, relation)
    if (known := setting.names.get(key)) is not None:
        return known
    concepts = set(likely_concepts([kind], relation, setting.knowledge)[0])
    if relation == AT_LOCATION:
        concepts, _ = arrange_places(concepts, setting.environment, setting.knowledge)
    return setting.names.keep(key, concepts, 100 * len(concepts))
