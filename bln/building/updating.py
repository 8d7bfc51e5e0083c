"""Changing a network: observations, seeds, and the user's own places and objects."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from ...common.arguments import checked, tuple_of
from ...common.errors import InputError, SituatedError
from ...common.limits import MAX_NAME_CHARACTERS, MAX_SEEDS, check_limit
from ...knowledge import AT_LOCATION, Pack, Profile, Thing, choose_senses, list_of_names
from ..asking.beliefs import is_member
from ..asking.naming import attribute_named, thing_named
from ..asking.questions import Claim, kinds_claimed, read_claims
from ..files.saving import pack_record
from ..state.experience import BELONGS_AT, OwnPlace, Tally, is_own_place
from ..state.knowing import Knowledge
from ..state.situation import Memo, Situation
from ..state.tables import Attribute
from ..template import parse_literals
from .builder import NO_TABLES, build_tables, with_attributes


class Observation(NamedTuple):
    """Facts such as "IsA(x,Mug), AtLocation(x,Garage)". Errors begin with `source`, if given."""

    facts: str
    track: str | int | None = None
    source: str | None = None


def observed(situation: Situation, observations: Iterable[Observation]) -> Situation:
    """Count the observations. If any is at fault, none is counted."""
    experience = situation.experience
    tallies = dict(experience.tallies)
    copied: dict[Attribute, dict[Thing, Tally]] = {}
    tracks: set[tuple[str, Attribute, bool]] = set()
    understood: dict[str, list[tuple[str, Thing, Attribute, bool]]] = {}
    for facts, track, source in tuple_of(observations, Observation, "Observation"):
        try:
            checked(track, str | int | None, "text or a whole number as the track")
            checked(facts, str, "facts as text")
            if facts not in understood:
                understood[facts] = _sightings(situation, facts, track is not None)
        except SituatedError as error:
            raise InputError(f"{source}: {error}") if source else error from None
        for _, thing, attribute, value in understood[facts]:
            if track is not None:
                key = (str(track), attribute, value)
                if key in tracks or key in experience.tracks:
                    continue
                tracks.add(key)
            if attribute not in copied:
                tallies[attribute] = copied[attribute] = dict(tallies.get(attribute, {}))
            true, total = copied[attribute].get(thing, Tally())
            copied[attribute][thing] = Tally(true + value, total + 1)

    all_tracks = experience.tracks | tracks if tracks else experience.tracks
    situation = replace(
        situation, experience=replace(experience, tallies=tallies, tracks=all_tracks)
    )
    things = {thing for sightings in understood.values() for _, thing, _, _ in sightings}
    return holding(situation, things, copied)


def with_seeds(situation: Situation, words: Iterable[str]) -> Situation:
    """Add seeds. The earlier ones keep their senses, and help to choose the new ones'."""
    tables = situation.tables
    words = [word for word in list_of_names(words) if word not in tables.seeds]
    if not words:
        return situation
    knowledge = situation.knowledge(words[0])
    choices = choose_senses(
        words,
        situation.environment,
        pack=knowledge.pack,
        profile=knowledge.profile,
        context=[thing.name for thing in tables.seed_things],
    )
    by_name = {thing.name: thing for thing in tables.seed_things}
    added = {
        c.word: c.thing if ".n." in c.word else by_name.get(c.thing.name, c.thing) for c in choices
    }
    return _reseeded(situation, {**tables.seeds, **added})


def without_seeds(situation: Situation, words: Iterable[str]) -> Situation:
    """Remove seeds, under any of their names. What was observed of them is kept."""
    seeds = dict(situation.tables.seeds)
    for word in list_of_names(words):
        thing = thing_named(situation, word)
        if thing not in situation.tables.seed_things:
            raise InputError(f"'{word}' is not a seed of this network")
        seeds = {seed: meant for seed, meant in seeds.items() if meant != thing}
    if not seeds:
        raise InputError("a network needs at least one seed word")
    return _reseeded(situation, seeds)


def with_place(situation: Situation, name: str, kind: str, within: str | None) -> Situation:
    experience = situation.experience
    _check_id(name, situation)
    concept = attribute_named(situation, AT_LOCATION, kind).concept
    if is_own_place(concept):
        raise InputError(f"the kind of '{name}' must be a word such as 'cabinet', not '{kind}'")
    holder = None if within is None else attribute_named(situation, AT_LOCATION, within).concept
    place = OwnPlace(name, concept, holder)
    if experience.places.get(name.casefold(), place) != place:
        raise InputError(f"'{name}' already names another place in this network")
    experience = replace(experience, places={**experience.places, name.casefold(): place})
    implied = experience.implied_by(Attribute(AT_LOCATION, place.concept))
    return holding(replace(situation, experience=experience), (), implied)


def with_object(situation: Situation, name: str, kind: str) -> Situation:
    experience = situation.experience
    _check_id(name, situation)
    if name.casefold() == "x":
        raise InputError("'x' stands for any object in a query: choose another id")
    thing = thing_named(situation, kind)
    if experience.objects.get(name.casefold(), (name, thing))[1] != thing:
        raise InputError(f"'{name}' already names another kind of object in this network")
    objects = {**experience.objects, name.casefold(): (name, thing)}
    return holding(replace(situation, experience=replace(experience, objects=objects)), [thing], ())


def with_pack(situation: Situation, pack: Pack) -> Situation:
    """Build the tables afresh from another pack. Nothing is needed from the old one."""

    def moved(thing: Thing) -> Thing:
        if (synset := pack.wordnet.synset(thing.sense)) is None:
            raise InputError(f"the pack {pack.name} lacks {thing.sense}, the sense of {thing.name}")
        return replace(thing, synset=synset)

    emptied = replace(
        situation,
        tables=NO_TABLES,
        pack_record=pack_record(pack),
        available=Knowledge(pack, Profile.named(situation.profile)),
        experience=situation.experience.with_things(moved),
    )
    return _reseeded(emptied, {word: moved(t) for word, t in situation.tables.seeds.items()})


def _check_id(name: str, situation: Situation) -> None:
    if not isinstance(name, str) or not name.strip() or name != name.strip() or name == "*":
        raise InputError(f"an id must be text with no space around it, not {name!r}")
    check_limit("characters in an id", len(name), MAX_NAME_CHARACTERS)
    experience = situation.experience
    check_limit("ids", len(experience.places) + len(experience.objects) + 1, MAX_SEEDS)


def _sightings(
    situation: Situation, facts: str, is_tracked: bool
) -> list[tuple[str, Thing, Attribute, bool]]:
    claims = read_claims(situation, parse_literals(facts))
    found: dict[tuple[str, Attribute], tuple[Thing, bool]] = {}
    for claim in claims:
        if isinstance(claim.subject, Attribute):
            thing = _observed_kind(situation, claim, claims)
            implied = situation.experience.implied_by(claim.subject) if claim.value else []
            for attribute in [claim.subject, *implied]:
                if (
                    found.setdefault((claim.object, attribute), (thing, claim.value))[1]
                    != claim.value
                ):
                    raise InputError(f"'{facts}' contradicts itself about {claim}")
    if not found:
        raise InputError(f"'{facts}' teaches nothing: add a place, a use or a property")
    if is_tracked and len({name for name, _ in found}) > 1:
        raise InputError(f"'{facts}' has a track id, so it must be about one object")
    return [(name, thing, attribute, value) for (name, attribute), (thing, value) in found.items()]


def _observed_kind(situation: Situation, claim: Claim, claims: Sequence[Claim]) -> Thing:
    kinds = kinds_claimed(claims, claim.object)
    if not kinds:
        raise InputError(f"{claim} needs the object's kind: add IsA({claim.object},...)")
    for kind in kinds:
        if all(is_member(situation, kind, other) for other in kinds):
            return kind
    names = " and ".join(kind.name for kind in kinds)
    raise InputError(f"{claim.object} cannot be each of {names}")


def holding(
    situation: Situation, things: Iterable[Thing], attributes: Iterable[Attribute]
) -> Situation:
    """The situation with these things and attributes in its tables, so it answers with no pack."""
    tables = situation.tables
    if new := sorted(thing for thing in things if thing not in tables.row_of):
        words = {t.sense if t.name in tables.seeds else t.name: t for t in new}
        return _reseeded(situation, {**tables.seeds, **words})
    if lacking := sorted(_stored_forms(attributes) - tables.column_of.keys()):
        tables = with_attributes(tables, lacking, situation.knowledge(lacking[0].concept))
        return replace(situation, tables=tables, memo=Memo())
    return situation


def _reseeded(situation: Situation, seeds: Mapping[str, Thing]) -> Situation:
    check_limit("seed words", len(seeds), MAX_SEEDS)
    experience = situation.experience
    own_places = [Attribute(AT_LOCATION, concept) for concept in experience.place_of_concept]
    implied = [attribute for place in own_places for attribute in experience.implied_by(place)]
    ruled = [attribute for rule in experience.rules for attribute in rule.attributes]
    tables = build_tables(
        seeds,
        situation.environment,
        situation.knowledge("a change of seeds"),
        situation.tables,
        wanted=_stored_forms([*experience.tallies, *implied, *ruled]),
    )
    return replace(situation, tables=tables, memo=Memo())


def _stored_forms(attributes: Iterable[Attribute]) -> set[Attribute]:
    return {
        Attribute(AT_LOCATION if relation == BELONGS_AT else relation, concept)
        for relation, concept in attributes
        if not is_own_place(concept)
    }
