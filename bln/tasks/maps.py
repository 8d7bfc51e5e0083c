"""A home's map: taking it in, and where its places stand."""

from collections.abc import Iterator, Sequence

import numpy as np

from ...common.errors import InputError
from ...knowledge import plain_name
from ..model.facts import display_name
from ..query.place_names import is_room, read_place
from ..structure.situation import Situation
from ..updates.ids import MapEntry, with_places

Position = tuple[float, ...]


def with_map(situation: Situation, entries: Sequence[MapEntry]) -> Situation:
    return with_places(situation, list(_understood(situation, entries)))


def _understood(situation: Situation, entries: Sequence[MapEntry]) -> Iterator[MapEntry]:
    """Each entry with its kind in the catalogue's words, and its holder checked."""
    pack, known = situation.knowledge.pack, situation.experience.places
    ids = {*known, *(entry.id.casefold() for entry in entries)}
    kinds = [_kind(situation, entry) for entry in entries]
    lists_rooms = any(is_room(kind, pack.catalogue) for kind in kinds)
    for entry, kind in zip(entries, kinds, strict=True):
        if entry.within is not None and entry.within.casefold() not in ids:
            # A map that lists no rooms may use their words. In another, that is a slip.
            word = pack.catalogue.places.find(entry.within)
            sort = word and pack.catalogue.places[word].sort
            if sort != "environment" and (sort != "room" or lists_rooms):
                raise InputError(
                    f"{entry.where}: '{entry.id}' is within '{entry.within}', "
                    "which is no place of this map"
                )
        yield entry._replace(kind=kind)


def _kind(situation: Situation, entry: MapEntry) -> str:
    if not entry.kind and entry.id.casefold() in situation.experience.places:
        return ""
    if not situation.knowledge.profile.uses_catalogue:
        return entry.kind
    try:
        plain_name(entry.kind or entry.id)
    except InputError as error:
        raise InputError(f"{entry.where}: {error}") from None
    return read_place(entry.kind or entry.id, situation.knowledge.pack).kind or entry.kind


def positions_of(situation: Situation) -> dict[str, Position]:
    """By case-folded id. A place with none is amid what it holds, or else where its holder is."""
    memo, places = situation.model.memo, situation.experience.places
    if (known := memo.get("positions")) is not None:
        return known
    holder_of = {key: display_name(place.within or "").casefold() for key, place in places.items()}
    found = {key: place.position for key, place in places.items() if place.position}
    held: dict[str, list[Position]] = {}
    for key in reversed(list(places)):
        if key not in found and key in held:
            axes = min(map(len, held[key]))
            found[key] = tuple(np.mean([point[:axes] for point in held[key]], axis=0).tolist())
        if key in found:
            held.setdefault(holder_of[key], []).append(found[key])
    for key, holder in holder_of.items():
        if key not in found and holder in found:
            found[key] = found[holder]
    return memo.keep("positions", found, 200 * len(found))
