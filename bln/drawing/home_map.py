"""A home's map as SVG, with where a thing probably is: a floor plan, and a list for each room."""

import math
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from ...common.errors import InputError
from ...knowledge import AT_LOCATION
from ..model.experience import OwnPlace
from ..query.place_names import is_room
from ..structure.situation import Situation
from ..tasks.maps import positions_of
from ..tasks.search import Place, locate
from .style import INK, LOOKS, MUTED, PAPER, escaped, rounded
from .svg import svg_document, svg_text

_MARGIN, _LINE, _GAP = 18, 20, 12
_CARD_WIDTH, _COLUMNS, _LONGEST_NAME = 230, 3, 20
_WIDTH = _COLUMNS * (_CARD_WIDTH + _GAP) - _GAP
_PLAN_HEIGHT, _ROOM_PADDING = 320, 30
_STOPS_SHOWN = 5
_LOOK = LOOKS[AT_LOCATION]

Rooms = Mapping[str, Sequence[OwnPlace]]


def map_svg(situation: Situation, thing: str, start: str | None) -> str:
    """The first few places of the search are numbered, and joined by its way."""
    if not situation.experience.places:
        raise InputError("this network has no map to draw: give it one with 'situated map'")
    order = {place.name: place for place in locate(situation, thing, start=start)[:-1]}
    rooms = _by_room(situation)
    title = f"Where to look for {thing}"
    plan, top = _plan(situation, rooms, order, start)
    parts = [svg_text(0, 0, title, 'font-size="15" font-weight="bold"'), *plan]
    bottoms = [top] * _COLUMNS
    for room, places in rooms.items():
        column = bottoms.index(min(bottoms))
        listed = [place for place in places if place.id != room or place.id in order]
        parts += _card(column * (_CARD_WIDTH + _GAP), bottoms[column], room, listed, order)
        bottoms[column] += _LINE * (len(listed) + 1) + 2 * _GAP
    rest = 1 - sum(_chance(place, order) for own in rooms.values() for place in own)
    note = f"Numbers give the search order. Elsewhere: {rounded(max(rest, 0))}."
    parts.append(svg_text(0, max(bottoms) + 4, note, f'font-size="11.5" fill="{MUTED}"'))
    body = [f'<g transform="translate({_MARGIN} {_MARGIN + _GAP})">', *parts, "</g>"]
    return svg_document(title, (_WIDTH + 2 * _MARGIN, round(max(bottoms)) + 3 * _MARGIN), body)


def _by_room(situation: Situation) -> Rooms:
    """Each place under the nearest room round it, or itself if it is one."""
    catalogue, named = situation.knowledge.pack.catalogue, situation.experience.place_of_concept
    room_of: dict[str, str] = {}
    rooms: dict[str, list[OwnPlace]] = {}
    for concept, place in named.items():
        if is_room(place.kind, catalogue):
            room_of[concept] = place.id
        else:
            room_of[concept] = room_of.get(place.within or "") or place.within or "other places"
        rooms.setdefault(room_of[concept], []).append(place)
    return rooms


def _chance(place: OwnPlace, order: Mapping[str, Place]) -> float:
    return order[place.id].probability if place.id in order else 0.0


def _card(
    x: float, y: float, room: str, places: Sequence[OwnPlace], order: Mapping[str, Place]
) -> Iterator[str]:
    """A room's probability is that of what it holds."""
    right, figure = x + _CARD_WIDTH - 8, f'text-anchor="end" fill="{_LOOK.colour}"'
    yield (
        f'<rect x="{x}" y="{y:.0f}" width="{_CARD_WIDTH}" '
        f'height="{_LINE * (len(places) + 1) + _GAP}" rx="6" fill="{_LOOK.tint}"/>'
    )
    yield svg_text(x + 8, y + _LINE, _short(room), 'font-weight="bold"')
    total = min(sum(_chance(place, order) for place in places), 1)
    yield svg_text(right, y + _LINE, rounded(total), f'{figure} font-weight="bold"')
    stops = list(order)[:_STOPS_SHOWN]
    for row, place in enumerate(sorted(places, key=lambda p: -_chance(p, order)), start=2):
        line, chance = y + row * _LINE, _chance(place, order)
        number = f"{stops.index(place.id) + 1}. " if place.id in stops else ""
        yield svg_text(x + 8, line, number + _short(place.id), f'fill="{INK}"')
        yield svg_text(right, line, rounded(chance), figure)
        yield (
            f'<rect x="{x + 8}" y="{line + 3:.0f}" width="{(_CARD_WIDTH - 16) * chance:.1f}" '
            f'height="3" fill="{_LOOK.colour}"/>'
        )


def _plan(
    situation: Situation, rooms: Rooms, order: Mapping[str, Place], start: str | None
) -> tuple[list[str], float]:
    """The floor plan, if there are positions, and its end. A room is the box round its places."""
    positions = positions_of(situation)
    if not positions:
        return [], _LINE
    points = np.array([position[:2] for position in positions.values()]) * (1, -1)
    points -= points.min(axis=0)
    space = np.array([_WIDTH - 2 * _ROOM_PADDING, _PLAN_HEIGHT])
    points *= (space / np.maximum(points.max(axis=0), 1e-9)).min()
    points += (_WIDTH - points[:, 0].max()) / 2, _LINE + _ROOM_PADDING
    at = dict(zip(positions, points.tolist(), strict=True))
    parts = []
    for room, places in rooms.items():
        if own := [at[key] for place in places if (key := place.id.casefold()) in at]:
            (x, y), (width, height) = np.min(own, axis=0), np.ptp(own, axis=0) + 2 * _ROOM_PADDING
            x, y = x - _ROOM_PADDING, y - _ROOM_PADDING
            parts.append(
                f'<rect x="{x:.0f}" y="{y:.0f}" width="{width:.0f}" height="{height:.0f}" rx="6" '
                f'fill="{_LOOK.tint}" stroke="{_LOOK.colour}" stroke-opacity=".3"/>'
            )
            parts.append(svg_text(x + 5, y + 13, _short(room), f'font-size="11" fill="{MUTED}"'))
    stops = [name.casefold() for name in list(order)[:_STOPS_SHOWN]]
    if start is not None:
        way = [at[key] for key in (start.casefold(), *stops) if key in at]
        parts.append(
            f'<polyline points="{" ".join(f"{x:.0f},{y:.0f}" for x, y in way)}" fill="none" '
            f'stroke="{INK}" stroke-dasharray="4 3"/>'
        )
    for key, (x, y) in sorted(at.items(), key=lambda pair: pair[0] in stops):
        place = situation.experience.places[key]
        if place.id not in rooms or place.id in order:
            radius = max(20 * math.sqrt(_chance(place, order)), 8 if key in stops else 3)
            parts.append(
                f'<circle cx="{x:.0f}" cy="{y:.0f}" r="{radius:.1f}" fill="{_LOOK.colour}">'
                f"<title>{escaped(place.id)}</title></circle>"
            )
        if key in stops:
            look = f'font-size="11" text-anchor="middle" fill="{PAPER}"'
            parts.append(svg_text(x, y + 4, str(stops.index(key) + 1), look))
    return parts, points[:, 1].max() + _ROOM_PADDING + _LINE


def _short(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"
