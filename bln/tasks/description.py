"""What a thing is like, in one record."""

from collections.abc import Sequence
from typing import NamedTuple

from ...knowledge import AT_LOCATION, HAS_PROPERTY, USED_FOR, Thing, entry_of, kinds_of
from ..model.facts import LIKELY, Attribute, attributes_in, meaning_of
from ..query.candidates import Candidate, ask_each, candidate_named
from ..query.names import own_object, thing_named
from ..structure.attributes import WORTH_KEEPING, likely_concepts
from ..structure.places import lies_in
from ..structure.situation import Situation

_LEAST_MATERIAL = 0.05
_DANGERS = ("hazard", "allergen")


class Description(NamedTuple):
    """Each list has the likeliest first. `size_cm` is the longest side.

    If it is not `catalogued`, all is estimated from similar things. `ignored` has the words of its
    name that meant nothing, such as a brand.
    """

    name: str
    sense: str
    catalogued: bool
    kinds: list[str]
    size_cm: float | None
    mass_g: float | None
    materials: list[str]
    properties: list[str]
    uses: list[str]
    hazards: list[str]
    places: list[str]
    ignored: list[str]


def describe(situation: Situation, name: str) -> Description:
    knowledge, described = situation.knowledge, thing_named(situation, name)
    knowledge.check_at_hand(name)
    thing, catalogue, own = described.thing, knowledge.pack.catalogue, own_object(situation, name)
    entry, candidate = entry_of(thing, knowledge.pack), candidate_named(situation, name)
    told = [a.concept for a in attributes_in([*meaning_of(described), *(own.facts if own else ())])]

    def likely(relation: str, concepts: Sequence[str], least: float = LIKELY) -> list[str]:
        return _likely(situation, candidate, relation, list(dict.fromkeys(concepts)), least)

    dangers = [row.name for row in catalogue.properties.values() if row.sort in _DANGERS]
    qualities = [name for name in (*told, *entry.qualities) if name in catalogue.properties]
    made_of = [*filter(situation.model.is_material, told)] or [*entry.materials]
    places = [*entry.kept, *entry.left, *(p for at in entry.places_if.values() for p in at)]
    places = places if thing.is_catalogued else _guessed(situation, thing, AT_LOCATION)
    environment = situation.setting.environment
    uses = [*entry.made_for, *entry.own_also] if thing.is_catalogued else []
    return Description(
        name=thing.name,
        sense=thing.sense,
        catalogued=thing.is_catalogued,
        kinds=[kind.name for kind in kinds_of(thing, knowledge.pack)],
        size_cm=_rounded(entry.size_cm),
        mass_g=_rounded(entry.mass_g),
        materials=likely(HAS_PROPERTY, made_of, _LEAST_MATERIAL),
        properties=likely(HAS_PROPERTY, [name for name in qualities if name not in dangers]),
        uses=likely(USED_FOR, uses or _guessed(situation, thing, USED_FOR), WORTH_KEEPING),
        hazards=likely(HAS_PROPERTY, dangers, WORTH_KEEPING),
        places=likely(
            AT_LOCATION,
            [place for place in places if lies_in(place, environment, catalogue)] or places,
            WORTH_KEEPING,
        ),
        ignored=list(described.ignored),
    )


def _likely(
    situation: Situation, candidate: Candidate, relation: str, concepts: list[str], least: float
) -> list[str]:
    attributes = [Attribute(relation, concept) for concept in concepts]
    [chances] = ask_each(situation.model, [candidate], lambda d: [*map(d.formula, attributes)])
    ranked = sorted(zip(concepts, chances.round(2), strict=True), key=lambda pair: -pair[1])
    return [concept for concept, chance in ranked if chance >= least]


def _guessed(situation: Situation, thing: Thing, relation: str) -> list[str]:
    return list(likely_concepts([thing], relation, situation.knowledge)[0])


def _rounded(measure: float | None) -> float | None:
    return measure and float(f"{measure:.3g}")
