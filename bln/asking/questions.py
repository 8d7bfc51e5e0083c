"""Reading a query against a network: what each literal means, and what a wildcard stands for."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from ...common.errors import InputError
from ...knowledge import AT_LOCATION, IS_A, Thing, UnknownWordError, constant
from ..building.places import arrange_places
from ..state.experience import BELONGS_AT, display_name, is_own_place
from ..state.knowing import LIKELY
from ..state.situation import Situation
from ..state.tables import Attribute
from ..template import Atom, Literal
from .beliefs import believed
from .fragments import Subject
from .naming import attribute_named, kind_in_network, relation_of, thing_named

WILDCARD = "*"
_TRUTH = {"true": True, "false": False}


class Claim(NamedTuple):
    """A literal, understood. `name` is its concept as it was spelt."""

    object: str
    subject: Subject
    value: bool
    name: str

    @property
    def relation(self) -> str:
        return IS_A if isinstance(self.subject, Thing) else self.subject.relation

    def __str__(self) -> str:
        own = isinstance(self.subject, Attribute) and is_own_place(self.subject.concept)
        concept = self.name if own or ".n." in self.name else constant(self.name)
        return f"{'' if self.value else '!'}{self.relation}({self.object},{concept})"


class Question(NamedTuple):
    """Each target is a conjunction, with the name that ranks it: what the wildcard stood for."""

    targets: list[tuple[str, tuple[Claim, ...]]]
    evidence: list[Claim]
    is_open: bool

    @property
    def claims(self) -> list[Claim]:
        return [*self.evidence, *(claim for _, target in self.targets for claim in target)]

    @property
    def objects(self) -> list[str]:
        return list(dict.fromkeys(claim.object for claim in self.claims))

    def kind_of(self, name: str) -> list[Thing]:
        return kinds_claimed(self.evidence, name)


def kinds_claimed(claims: Iterable[Claim], name: str) -> list[Thing]:
    """The kinds that an object is said to be."""
    return [
        c.subject for c in claims if c.object == name and c.value and isinstance(c.subject, Thing)
    ]


def understand(
    situation: Situation, targets: Sequence[Sequence[Literal]], evidence: Sequence[Literal]
) -> Question:
    literals = [literal for target in targets for literal in target]
    given = read_claims(situation, evidence, also_about=literals)
    expanded = []
    is_open = False
    for target in targets:
        wild = [literal for literal in target if parts_of(literal)[2] == WILDCARD]
        fixed = tuple(
            _claim(situation, literal, given) for literal in target if literal not in wild
        )
        if not wild:
            expanded.append((fixed[0].name, fixed))
        elif len(wild) == 1:
            is_open = True
            expanded += [(c.name, (c, *fixed)) for c in _alternatives(situation, wild[0], given)]
        else:
            raise InputError("a query can have only one wildcard (*)")
    return Question(expanded, given, is_open)


def read_claims(
    situation: Situation, literals: Sequence[Literal], also_about: Sequence[Literal] = ()
) -> list[Claim]:
    """What some literals assert, with the kind of each of the user's own objects that they name."""
    names = dict.fromkeys(parts_of(literal)[1] for literal in [*literals, *also_about])
    own = situation.experience.objects
    claims = [
        Claim(name, thing, True, thing.name)
        for name in names
        if name.casefold() in own
        for _, thing in [own[name.casefold()]]
    ]
    for literal in _most_specific_first(situation, literals):
        if parts_of(literal)[2] == WILDCARD:
            raise InputError(f"a wildcard cannot be evidence: {literal}")
        claims.append(_claim(situation, literal, claims, is_evidence=True))
    return claims


def read_conditions(situation: Situation, literals: Sequence[Literal]) -> list[Claim]:
    """Literals about one object, of which each of several things will take the place."""
    parts = [parts_of(literal) for literal in literals]
    if len({name for _, name, _, _ in parts}) > 1 or WILDCARD in [part[2] for part in parts]:
        raise InputError("a condition is about one object, x, and has no wildcard")
    return [_claim(situation, literal, ()) for literal in literals]


def _most_specific_first(situation: Situation, literals: Sequence[Literal]) -> list[Literal]:
    """The literals, with those that give an object its kind first, so the rest can refer to it."""
    naming = [lit for lit in literals if parts_of(lit)[0] == IS_A and parts_of(lit)[3]]
    naming = [literal for literal in naming if parts_of(literal)[2] != WILDCARD]
    if len(naming) > 1 and situation.available is not None:
        depth = situation.available.pack.wordnet.depth
        naming.sort(key=lambda lit: -depth(thing_named(situation, parts_of(lit)[2]).synset))
    return naming + [literal for literal in literals if literal not in naming]


def parts_of(literal: Literal) -> tuple[str, str, str, bool]:
    """Relation, object, concept and truth value."""
    relation = relation_of(literal.atom.function)
    arguments = literal.atom.arguments
    if len(arguments) != 2 or arguments[0] == WILDCARD:
        raise InputError(f"{literal.atom} needs an object and a concept, as in {relation}(x,...)")
    if literal.value.lower() not in _TRUTH:
        raise InputError(f"{literal.atom} is True or False, not {literal.value}")
    return relation, arguments[0], arguments[1], _TRUTH[literal.value.lower()]


def _claim(
    situation: Situation, literal: Literal, given: Sequence[Claim], is_evidence: bool = False
) -> Claim:
    relation, name, concept, value = parts_of(literal)
    if relation != IS_A:
        return Claim(name, attribute_named(situation, relation, concept), value, concept)
    kinds = kinds_claimed(given, name)
    return Claim(
        name, _kind_or_attribute(situation, concept, kinds, is_evidence and value), value, concept
    )


def _kind_or_attribute(
    situation: Situation, concept: str, kinds: Sequence[Thing], is_asserted: bool
) -> Subject:
    """`IsA(x,Weapon)` of a knife is an attribute. Of an object with no kind yet, it is a kind."""
    if not kinds or kind_in_network(situation, concept) or ".n." in concept.lower():
        return thing_named(situation, concept)
    if situation.available is not None:
        with suppress(UnknownWordError):
            thing = thing_named(situation, concept)
            if thing in kinds or thing in situation.tables.seed_things:
                return thing
    attribute = attribute_named(situation, IS_A, concept)
    if is_asserted and believed(situation, kinds, [attribute]).probabilities.max() < LIKELY:
        return thing_named(situation, concept)
    return attribute


def _alternatives(situation: Situation, literal: Literal, given: Sequence[Claim]) -> list[Claim]:
    relation, name, _, value = parts_of(literal)
    subjects = listed(situation, relation, kinds_claimed(given, name))
    return [
        Claim(name, s, value, s.name if isinstance(s, Thing) else display_name(s.concept))
        for s in subjects
    ]


def listed(situation: Situation, relation: str, kinds: Sequence[Thing] = ()) -> list[Subject]:
    """The network's concepts in one relation, and the likely ones of any kind that it lacks."""
    tables = situation.tables
    source = AT_LOCATION if relation == BELONGS_AT else relation
    concepts = {concept for stored, concept in tables.attributes if stored == source}
    for kind in kinds:
        if kind not in tables.row_of:
            concepts |= _likely_concepts(situation, kind, source)
    if source == AT_LOCATION:
        concepts |= situation.experience.place_of_concept.keys()
    if relation != IS_A:
        return [Attribute(relation, concept) for concept in sorted(concepts)]
    things = list(dict.fromkeys([*tables.row_of, *kinds]))
    further = sorted(concepts - {thing.name for thing in things})
    return [*things, *(Attribute(IS_A, concept) for concept in further)]


def _likely_concepts(situation: Situation, kind: Thing, relation: str) -> set[str]:
    key = ("likely", kind, relation)
    if (known := situation.memo.get(key)) is not None:
        return known
    knowledge = situation.knowledge(kind.name)
    concepts = set(knowledge.likely_concepts([kind], relation)[0])
    if relation == AT_LOCATION:
        concepts, _ = arrange_places(concepts, situation.environment, knowledge)
    return situation.memo.keep(key, concepts)


def literal_of(relation: str, name: str, concept: str) -> Literal:
    return Literal(Atom(relation, (name, concept)))
