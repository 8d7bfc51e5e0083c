"""What can be said of an object: that it is of a kind, or has an attribute, a size or a mass."""

from collections.abc import Iterable
from typing import NamedTuple

from ...knowledge import AT_LOCATION, HAS_PROPERTY, RELATIONS, Described, Thing
from ...knowledge.catalogue import Bound, Need

BELONGS_AT = "BelongsAt"
"""Where a thing should be, which sightings never change."""

FITS_IN = "FitsIn"
QUERY_RELATIONS = (*RELATIONS, BELONGS_AT, FITS_IN)
PLACE_RELATIONS = (AT_LOCATION, BELONGS_AT)
LIKELY = 0.5

# No plain word starts with this, so the id of a named place can never be taken for one.
ID_MARK = "#"


class Attribute(NamedTuple):
    """A boolean function of an object, such as `UsedFor(x,Saute)`."""

    relation: str
    concept: str


Subject = Thing | Attribute | Bound


class Fact(NamedTuple):
    subject: Subject
    value: bool = True


Meaning = tuple[Fact, ...]
"""What one atom says: `IsA(x,Steel_bowl)` says that x is a bowl, and that it is steel."""


def fact_of(need: Need) -> Fact:
    term = need.term
    return Fact(term if isinstance(term, Bound) else Attribute(HAS_PROPERTY, term), need.value)


def meaning_of(described: Described) -> Meaning:
    return (Fact(described.thing), *map(fact_of, described.traits))


def kinds_in(facts: Iterable[Fact]) -> list[Thing]:
    return [fact.subject for fact in facts if isinstance(fact.subject, Thing)]


def attributes_in(facts: Iterable[Fact]) -> list[Attribute]:
    return [fact.subject for fact in facts if isinstance(fact.subject, Attribute)]


def traits_in(facts: Iterable[Fact]) -> tuple[Need, ...]:
    """The properties and materials that some facts assert."""
    asserted = attributes_in(fact for fact in facts if fact.value)
    return tuple(Need(name, True) for relation, name in asserted if relation == HAS_PROPERTY)


def as_scored(attribute: Attribute) -> Attribute:
    """The knowledge scores `BelongsAt` as `AtLocation`."""
    is_proper_place = attribute.relation == BELONGS_AT
    return Attribute(AT_LOCATION, attribute.concept) if is_proper_place else attribute


def is_own_place(concept: str) -> bool:
    return concept.startswith(ID_MARK)


def display_name(concept: str) -> str:
    return concept.removeprefix(ID_MARK)
