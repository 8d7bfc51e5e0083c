"""Foods that the catalogue lacks, but whose every word it knows as a food: turkey stock."""

from ...knowledge import HAS_PROPERTY, Described, Pack, catalogued_thing
from ...knowledge.catalogue import Entry
from ..model.facts import LIKELY, Attribute, Fact
from ..query.candidates import Candidate
from .likeness import is_food


def as_known_food(candidate: Candidate, pack: Pack) -> Candidate:
    """Such a food as its head, with all that its other parts hold. Any other candidate as it is.

    A holly berry stays unknown, since holly is no food.
    """
    kind = candidate.kind
    if candidate.own or not kind.entry or not kind.modifiers:
        return candidate
    head = pack.catalogue.things[kind.entry]
    parts = _foods_named(kind.modifiers, pack)
    if head.is_category or not is_food(head) or parts is None:
        return candidate
    held = {name for part in parts for name, share in part.hazards.items() if share > LIKELY}
    told = {fact.subject for fact in candidate.facts}
    attributes = (Attribute(HAS_PROPERTY, name) for name in sorted(held - _OF_THE_PART_ALONE))
    facts = [Fact(attribute) for attribute in attributes if attribute not in told]
    return Candidate(catalogued_thing(kind.entry, pack), (*candidate.facts, *facts))


def food_meant(missing: Described, pack: Pack) -> Described:
    """The food that a missing name means. Its head is enough, since it will not be eaten."""
    thing = missing.thing
    head = pack.catalogue.things[thing.entry] if thing.entry and thing.modifiers else None
    if head is None or head.is_category or not is_food(head):
        return missing
    return missing._replace(thing=catalogued_thing(head.name, pack))


# A part's need for cooking does not pass on: turkey stock is not raw.
_OF_THE_PART_ALONE = frozenset({"needs cooking", "choking hazard", "bursts when heated"})


def _foods_named(words: tuple[str, ...], pack: Pack) -> list[Entry] | None:
    things = pack.catalogue.things
    for phrases in ([" ".join(words)], words):
        names = [things.find(phrase) or things.find(phrase.removesuffix("s")) for phrase in phrases]
        parts = [things[name] for name in names if name]
        if len(parts) == len(phrases) and all(map(is_food, parts)):
            return parts
    return None
