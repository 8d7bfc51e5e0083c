"""Counting what a robot has seen."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from ...common.arguments import checked, tuple_of
from ...common.errors import InputError, SituatedError
from ...knowledge import AT_LOCATION, IS_A, Described, Thing
from ..model.experience import OwnObject, Tally, Whereabouts
from ..model.facts import Attribute, Fact
from ..query.names import own_object, thing_named
from ..query.questions import Claim, read_claims
from ..structure.situation import Situation
from ..template import parse_literals


class Observation(NamedTuple):
    """Facts such as "IsA(x,Mug), AtLocation(x,Garage)". Errors begin with `source`, if given."""

    facts: str
    track: str | int | None = None
    source: str | None = None


class Sighting(NamedTuple):
    """One fact about one object. `own` is the case-folded id of a named object."""

    described: Described
    own: str | None
    attribute: Attribute
    value: bool


def observed(situation: Situation, observations: Iterable[Observation]) -> Situation:
    """Count the observations. If any is at fault, none is counted."""
    experience = situation.experience
    tallies, objects = dict(experience.tallies), dict(experience.objects)
    copied: dict[Attribute, dict[Described, Tally]] = {}
    tracks, count = set(experience.tracks), experience.observations
    understood: dict[str, list[Sighting]] = {}
    for facts, track, source in tuple_of(observations, Observation, "Observation"):
        try:
            checked(track, str | int | None, "text or a whole number as the track")
            checked(facts, str, "facts as text")
            if facts not in understood:
                understood[facts] = _sightings(situation, facts, track is not None)
        except SituatedError as error:
            raise InputError(f"{source}: {error}") if source else error from None
        for described, own, attribute, value in understood[facts]:
            if track is not None:
                if (str(track), attribute, value) in tracks:
                    continue
                tracks.add((str(track), attribute, value))
            count += 1
            if own is not None:
                objects[own] = _seen(objects[own], attribute, value)
                if attribute.relation != AT_LOCATION:
                    continue  # One broken knife says nothing of the others.
            if attribute not in copied:
                tallies[attribute] = copied[attribute] = dict(tallies.get(attribute, {}))
            true, total = copied[attribute].get(described, Tally())
            copied[attribute][described] = Tally(true + value, total + 1)
    experience = replace(
        experience, tallies=tallies, objects=objects, tracks=frozenset(tracks), observations=count
    )
    return replace(situation, experience=experience)


def _seen(own: OwnObject, attribute: Attribute, value: bool) -> OwnObject:
    if attribute.relation != AT_LOCATION:
        older = (fact for fact in own.facts if fact.subject != attribute)
        return own._replace(facts=(Fact(attribute, value), *older))
    before, place = own.whereabouts or Whereabouts({}, None, 0), attribute.concept
    true, total = before.sightings.get(place, Tally())
    sightings = {**before.sightings, place: Tally(true + value, total + 1)}
    if value:
        return own._replace(whereabouts=Whereabouts(sightings, place, time.time()))
    latest = None if before.place == place else before.place
    return own._replace(whereabouts=Whereabouts(sightings, latest, before.time))


def _sightings(situation: Situation, facts: str, is_tracked: bool) -> list[Sighting]:
    claims = read_claims(situation, parse_literals(facts))
    names = dict.fromkeys(claim.object for claim in claims)
    if is_tracked and len(names) > 1:
        raise InputError(f"'{facts}' has a track id, so it must be about one object")
    found = []
    for name in names:
        about = [claim for claim in claims if claim.object == name]
        described, own = _observed_object(situation, name, about)
        said: dict[Attribute, bool] = {}
        for claim in about:
            if (fact := _fact_taught(situation, claim, described)) is not None:
                if said.setdefault(fact[0], fact[1]) != fact[1]:
                    raise InputError(f"'{facts}' contradicts itself about {claim}")
        for attribute, value in said.items():
            outer = situation.experience.enclosing(attribute.concept) if value else []
            if any(said.get(Attribute(attribute.relation, place)) is False for place in outer):
                raise InputError(f"'{facts}' contradicts itself about {attribute.relation}")
            found.append(Sighting(described, own, attribute, value))
    if not found:
        raise InputError(f"'{facts}' teaches nothing: add a place, a use or a property")
    return found


def _fact_taught(
    situation: Situation, claim: Claim, described: Described
) -> tuple[Attribute, bool] | None:
    """A kind teaches nothing, unless it is a category that the taxonomy does not give the thing."""
    kinds, subject = situation.setting.kinds, claim.subject
    if isinstance(subject, Attribute):
        return subject, claim.meaning[0].value == claim.is_asserted
    if not isinstance(subject, Thing):
        raise InputError(f"{claim} follows from sizes, and cannot be observed")
    if kinds.is_open(subject) and not kinds.is_under(described.thing, subject):
        return Attribute(IS_A, subject.name), claim.is_asserted
    return None


def _observed_object(
    situation: Situation, name: str, claims: Sequence[Claim]
) -> tuple[Described, str | None]:
    kinds = situation.setting.kinds
    words = [c.name for c in claims if c.is_asserted and isinstance(c.subject, Thing)]
    own = next(filter(None, (own_object(situation, word) for word in (name, *words))), None)
    meant = [*([own.described] if own else []), *(thing_named(situation, word) for word in words)]
    if not meant:
        raise InputError(f"{claims[0]} needs the object's kind: add IsA({name},...)")
    for one in meant:
        if all(
            kinds.is_under(one.thing, o.thing) or (o != one and kinds.is_open(o.thing))
            for o in meant
        ):
            return one._replace(ignored=()), own and own.id.casefold()
    raise InputError(f"{name} cannot be each of {' and '.join(d.thing.name for d in meant)}")
