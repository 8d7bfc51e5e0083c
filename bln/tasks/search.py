"""Where to look for a thing: the places of this home, in search order."""

from collections.abc import Sequence
from numbers import Real
from typing import NamedTuple

import numpy as np

from ...common.errors import InputError
from ...common.limits import MAX_SEEDS, check_limit
from ...knowledge import AT_LOCATION, Basis
from ..model.facts import is_own_place
from ..query.candidates import candidate_named
from ..query.names import attribute_named
from ..query.place_names import read_place
from ..structure.situation import Situation
from .layout import (
    Layout,
    Site,
    around_word,
    has_map,
    layout_of,
)
from .maps import positions_of
from .routes import search_order
from .shares import Shares, shares_of
from .site_weights import first_in_row

ELSEWHERE = "elsewhere"

_LEAST_SHARE = 0.002
_MOST_ROUTED = 1_000
_BASIS_NAMES = [str(basis) for basis in Basis]


class Place(NamedTuple):
    """`room` is the room in which a piece of furniture stands, if that is known."""

    name: str
    probability: float
    basis: str
    room: str | None = None


def locate(
    situation: Situation,
    name: str,
    searched: Sequence[str] = (),
    among: Sequence[str] | None = None,
    start: str | Sequence[float] | None = None,
) -> list[Place]:
    """The chance of finding the thing in each place not yet searched; "elsewhere" comes last."""
    candidate = candidate_named(situation, name)
    if among is not None and not among:
        return [Place(ELSEWHERE, 1.0, str(Basis.NOTHING))]
    concepts, asked = ({}, None) if among is None else read_among(situation, among)
    layout = layout_of(situation, candidate.kind, asked)
    answers = shares_of(situation, candidate, layout, AT_LOCATION)
    done = [concepts.get(place) or _searched(situation, place, concepts) for place in searched]
    shares, is_done = _after_searching(answers, layout, done)
    if among is None:
        places = likely_places(situation, layout, shares)
    else:
        places = places_asked(layout, shares, concepts, is_done)
    if start is not None:
        places = _by_way(situation, places, start)
    rest = max(1.0 - sum(place.probability for place in places), 0.0)
    return [*places, Place(ELSEWHERE, rest, str(Basis.NOTHING))]


def likeliest_places(situation: Situation, names: Sequence[str]) -> list[str | None]:
    """The first place to look for each thing, if any is known."""
    return [_likeliest_place(situation, name) for name in names]


def _likeliest_place(situation: Situation, name: str) -> str | None:
    if not situation.experience and (
        row := first_in_row(situation, candidate_named(situation, name))
    ):
        return row[0]
    return next((place.name for place in locate(situation, name)[:-1]), None)


def read_among(situation: Situation, among: Sequence[str]) -> tuple[dict[str, str], list[Site]]:
    """The concept that each name stands for, and a site for each that the user has not named."""
    check_limit("places to search among", len(among), MAX_SEEDS)
    memo, key = situation.model.memo, ("among", tuple(among))
    if (known := memo.get(key)) is not None:
        return known
    pack, own = situation.knowledge.pack, situation.experience.places
    kinds = {kind for place in own.values() for kind in (place.kind, place.within)}
    concepts, sites = {}, {}
    for name in dict.fromkeys(among):
        if (place := own.get(name.casefold())) is not None:
            concepts[name] = place.concept
            continue
        kind, room = read_place(name, pack)
        word = _concept_or_none(situation, name)
        if word and (word in situation.model.told_places or not kind):
            kind, room = word, None
        kind = kind or name
        if kind in kinds and word == kind and kind not in concepts.values():
            concepts[name] = kind
            continue
        # Places of one kind get their own names in the concept, to tell them apart.
        is_shared = kind in sites or word != kind
        concepts[name] = f"{kind} ({name})" if is_shared else kind
        around = (
            kind,
            *around_word(kind, pack.catalogue),
            *(pack.catalogue.places_above(room) if room else ()),
        )
        sites[concepts[name]] = Site(name, concepts[name], kind, room, around)
    return memo.keep(key, (concepts, list(sites.values())), 500 * len(among))


def _concept_or_none(situation: Situation, name: str) -> str | None:
    try:
        return attribute_named(situation, AT_LOCATION, name).concept
    except InputError:
        return None


def _searched(situation: Situation, name: str, asked: dict[str, str]) -> str:
    spelt = (concept for other, concept in asked.items() if other.casefold() == name.casefold())
    return next(spelt, None) or attribute_named(situation, AT_LOCATION, name).concept


def _after_searching(
    answers: Sequence[Shares], layout: Layout, done: Sequence[str]
) -> tuple[Shares, np.ndarray]:
    is_done = np.zeros(len(layout.sites), dtype=bool)
    for place in done:
        is_done |= layout.inside(place, answers[0].room_at)
    shares = next((own for own in answers if own.chances[~is_done].any()), answers[-1])
    rest = max(1 - shares.chances[is_done].sum(), 1e-12)
    return shares._replace(chances=np.where(is_done, 0, shares.chances / rest)), is_done


def likely_places(situation: Situation, layout: Layout, shares: Shares) -> list[Place]:
    """All that a map has, so that a search can go on until it finds; otherwise the likely ones."""
    least = 0 if has_map(situation) else _LEAST_SHARE
    order = np.argsort(-shares.chances, kind="stable")
    chances, bases, rooms = (column.tolist() for column in shares[:3])
    return [
        Place(site.name, chances[at], _BASIS_NAMES[bases[at]], _room(layout, site, rooms[at]))
        for at in order[: np.count_nonzero(shares.chances > least)].tolist()
        for site in [layout.sites[at]]
    ]


def places_asked(
    layout: Layout,
    shares: Shares,
    concepts: dict[str, str],
    is_done: np.ndarray,
) -> list[Place]:
    """Each name's probability: that of its sites, less those that a narrower name holds."""
    count, (name_at, site_at) = (
        len(concepts),
        layout.contents(tuple(concepts.values()), shares.room_at),
    )
    # Of the names that hold a site, the one that holds the fewest owns it.
    order = np.argsort(-np.bincount(name_at)[name_at], kind="stable")
    owner = np.full(len(layout.sites), count)
    owner[site_at[order]] = name_at[order]
    chances = np.bincount(owner, shares.chances, count + 1).tolist()
    is_open = np.bincount(name_at, ~is_done[site_at], count).astype(bool).tolist()
    likeliest = np.zeros(count + 1, dtype=np.intp)
    by_chance = np.argsort(shares.chances, kind="stable")
    likeliest[owner[by_chance]] = by_chance
    bases, rooms, done = shares.bases[likeliest].tolist(), shares.room_at.tolist(), is_done.tolist()
    places = []
    for at, (name, concept) in enumerate(concepts.items()):
        site = layout.site_of.get(concept)
        if is_open[at] and (site is None or not done[site]):
            room = None if site is None else _room(layout, layout.sites[site], rooms[site])
            places.append(Place(name, chances[at], _BASIS_NAMES[bases[at]], room))
    return sorted(places, key=lambda place: -place.probability)


def _room(layout: Layout, site: Site, room_at: int) -> str | None:
    if is_own_place(site.concept):
        return site.room_name or site.room
    return layout.concepts[room_at] if room_at >= 0 else None


def _by_way(situation: Situation, places: list[Place], start: str | Sequence[float]) -> list[Place]:
    """Places with no position, or no chance, keep their order after the others."""
    positions = positions_of(situation)
    origin = _origin(situation, start, positions)
    routed = [p for p in places if p.probability > 0 and p.name.casefold() in positions]
    del routed[_MOST_ROUTED:]
    if origin is None or not routed:
        return places
    points = [origin, *(positions[place.name.casefold()] for place in routed)]
    axes = min(map(len, points))
    grid = np.array([point[:axes] for point in points])
    order = search_order(grid[0], grid[1:], np.array([place.probability for place in routed]))
    names = {place.name for place in routed}
    return [*(routed[at] for at in order), *(place for place in places if place.name not in names)]


def _origin(
    situation: Situation, start: object, positions: dict[str, tuple[float, ...]]
) -> Sequence[float] | None:
    if isinstance(start, str):
        if start.casefold() not in situation.experience.places:
            raise InputError(f"the start '{start}' is no place of this network's map")
        if positions and start.casefold() not in positions:
            raise InputError(f"the start '{start}' has no position on the map")
        return positions.get(start.casefold())
    point = list(start) if isinstance(start, list | tuple | np.ndarray) else []
    if len(point) in (2, 3) and all(isinstance(x, Real) and abs(float(x)) < 1e12 for x in point):
        return point
    raise InputError(f"the start must be a place's id, or two or three numbers, not {start!r:.80}")
