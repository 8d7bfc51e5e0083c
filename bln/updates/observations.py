"""Counting what a robot has seen."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from ...common.arguments import checked, tuple_of
from ...common.errors import InputError, SituatedError
from ...knowledge import IS_A, Described, Thing
from ..model.facts import Attribute
from ..model.sightings import Sighting
from ..query.names import own_object, thing_named
from ..query.questions import Claim, read_claims
from ..structure.situation import Situation
from ..template import parse_literals
from .recorder import Recorder
from .stamps import Time, seconds_of, track_of


class Observation(NamedTuple):
    """Facts such as "IsA(x,Mug), AtLocation(x,Garage)". Errors begin with `source`, if given.

    `time` is ISO 8601 text, a datetime or seconds since 1970. It is now by default.
    """

    facts: str
    track: str | float | None = None
    source: str | None = None
    time: Time | None = None


def observed(situation: Situation, observations: Iterable[Observation]) -> Situation:
    """Count the observations. If any is at fault, none is counted."""
    recorder, now = Recorder(situation, situation.experience.history), time.time()
    understood: dict[tuple[str, bool], list[Sighting]] = {}
    for facts, track, source, when in tuple_of(observations, Observation, "Observation"):
        try:
            track, seconds = track_of(track), now if when is None else seconds_of(when)
            key = checked(facts, str, "facts as text"), track is not None
            if key not in understood:
                understood[key] = _sightings(situation, *key)
        except SituatedError as error:
            raise InputError(f"{source}: {error}") if source else error from None
        recorder.add(understood[key], track, seconds)
    experience = situation.experience.with_totals(recorder.totals.values(), recorder.history())
    return replace(situation, experience=experience)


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
            fact = _fact_taught(situation, claim, described)
            if fact is not None and said.setdefault(*fact) != fact[1]:
                raise InputError(f"'{facts}' contradicts itself about {claim}")
        for attribute, value in said.items():
            outer = situation.experience.enclosing(attribute.concept) if value else []
            if any(said.get(Attribute(attribute.relation, place)) is False for place in outer):
                raise InputError(f"'{facts}' contradicts itself about {attribute.relation}")
            found.append(Sighting(described, own, attribute, value))
    if not found:
        raise InputError(f"'{facts}' teaches nothing: add a place, a use or a property")
    # Of places that are told together, the innermost comes last, and so is where the object is.
    return sorted(found, key=lambda s: len(situation.experience.enclosing(s.attribute.concept)))


def _fact_taught(
    situation: Situation, claim: Claim, described: Described
) -> tuple[Attribute, bool] | None:
    """The fact to count. `IsA` counts only for a category that the taxonomy does not give."""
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
