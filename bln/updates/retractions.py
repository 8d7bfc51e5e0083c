"""Taking back observations, names and preferences, as if they had never been told."""

from contextlib import suppress
from dataclasses import replace
from numbers import Integral

from ...common.arguments import checked
from ...common.errors import InputError, SituatedError
from ...knowledge import squeezed
from ..model.experience import Experience, OwnPlace, Preference
from ..model.facts import attributes_in
from ..model.history import History
from ..query.names import thing_named
from ..structure.situation import Situation
from ..template.errors import listing
from .recorder import Recorder
from .stamps import track_of


def forget(
    situation: Situation, track: str | int | None, name: str | None, last: int | None
) -> Situation:
    if [track, name, last].count(None) != 2:
        raise InputError("say what to forget: exactly one of track, name and last")
    experience = replace(situation.experience, history=situation.experience.history.archived())
    if name is not None:
        situation = replace(situation, experience=experience)
        experience = _without_name(situation, checked(name, str, "a name as text").strip())
    elif last is not None:
        experience = _without_last(experience, last)
    else:
        experience = _without_track(experience, track)
    return replace(situation, experience=experience)


def _without_track(experience: Experience, given: object) -> Experience:
    track = track_of(given)
    records = experience.history.archive.records("track = ?", track)
    if not records:
        raise InputError(f"this network has no observation with the track {given!r:.80}")
    if not any(record.sighting.described for record in records):
        raise InputError(
            f"the track {given!r:.80} cannot be taken back: it was saved in version 1 of the "
            "network file, which did not record what kind of thing it was"
        )
    return _without_records(experience, "track = ? AND (observation OR weight)", track)


def _without_last(experience: Experience, last: int) -> Experience:
    if not isinstance(last, Integral) or isinstance(last, bool) or last < 0:
        raise InputError(f"last must be a whole number, 0 or more, not {last!r:.80}")
    history, preferences = experience.history, experience.preferences_told
    thinned = history.archive.last_thinned_id()
    observations = history.archive.rows(
        "SELECT DISTINCT observation FROM records WHERE observation > ? ORDER BY id DESC LIMIT ?",
        thinned,
        int(min(last, history.last_id)),
    )
    # A preference comes after the record whose id it holds.
    told = [(p.after, True) for p in preferences if p.after >= thinned]
    told = sorted([*told, *((id, False) for (id,) in observations)])
    if last > len(told):
        raise InputError(
            f"only {len(told)} observations and preferences can be taken back, and not {last}"
            + (": older repeats are not kept, so forget by track or by name" if thinned else "")
        )
    taken = told[len(told) - last :]
    ids = [id for id, is_preference in taken if not is_preference]
    kept = preferences[: len(preferences) - (last - len(ids))]
    experience = replace(experience, preferences_told=kept)
    return _without_records(experience, "id >= ?", ids[0]) if ids else experience


def _without_name(situation: Situation, name: str) -> Experience:
    experience, key = situation.experience, name.casefold()
    place = experience.places.get(key)
    preferences = _preferences_without(situation, name, place)
    if place is None and key not in experience.objects:
        if len(preferences) == len(experience.preferences_told):
            raise InputError(f"this network has no object, place or preference named '{name}'")
        return replace(experience, preferences_told=preferences)
    _check_unused(experience, name, place)
    numbers = ",".join(
        str(number)
        for number, (seen, _, _) in experience.history.archive.totals.items()
        if seen.own == key or (place and seen.attribute.concept == place.concept)
    )
    repeats = _repeats_without(situation, numbers) if place else []
    experience = replace(
        experience,
        places={k: other for k, other in experience.places.items() if k != key},
        objects={k: other for k, other in experience.objects.items() if k != key},
        preferences_told=preferences,
    )
    return _without_records(experience, f"sighting IN ({numbers})", repeats=repeats)


def _preferences_without(
    situation: Situation, name: str, place: OwnPlace | None
) -> tuple[Preference, ...]:
    """A thing's preferences go under any of its names, but an object's are not its kind's."""
    experience, key, meant = situation.experience, name.casefold(), None
    if place is None and key not in experience.objects:
        with suppress(SituatedError):
            meant = thing_named(situation, name)
    return tuple(
        told
        for told in experience.preferences_told
        if not (place and told.place == place.concept)
        and (
            squeezed(told.name.casefold()) != squeezed(key)
            or (place and key not in experience.objects)
        )
        and not (
            meant and told.described == meant and told.name.casefold() not in experience.objects
        )
    )


def _check_unused(experience: Experience, name: str, place: OwnPlace | None) -> None:
    concept = place and place.concept
    if inner := [p.id for p in experience.places.values() if concept and p.within == concept]:
        raise InputError(f"'{name}' holds {listing(inner, ', ')}: move or forget those first")
    if rules := [
        rule.text
        for rule in experience.rules
        if name.casefold() in rule.objects
        or any(attribute.concept == concept for attribute in attributes_in(rule.facts))
    ]:
        raise InputError(f"'{name}' is in the rules {listing(rules, '; ')}: remove those first")


def _repeats_without(situation: Situation, numbers: str) -> list[int]:
    """The records that become repeats once the sightings between them are forgotten."""
    records = situation.experience.history.archive.records(
        f"sighting NOT IN ({numbers}) "
        f"AND track IN (SELECT track FROM records WHERE sighting IN ({numbers}))"
    )
    recorder = Recorder(situation, History())
    return [r.id for r in records if not recorder.weighed(r).weight and r.weight]


def _without_records(
    experience: Experience, condition: str, *arguments: object, repeats: list[int] | None = None
) -> Experience:
    history = experience.history
    archive = history.archive.without(condition, *arguments, repeats=repeats or ())
    return experience.with_history(History(archive, history.last_id))
