"""Pictures of a network: choosing what to show, laying it out, and writing SVG or DOT."""

from ...common.errors import InputError
from ..structure.situation import Situation
from .dot import as_dot
from .home_map import map_svg
from .picture import Picture, network_picture, query_picture
from .svg import as_svg

__all__ = ["Picture", "as_svg", "draw", "map_svg", "network_picture"]

_WRITERS = {"svg": as_svg, "dot": as_dot}


def draw(situation: Situation, query: str | None, format: str, links: int | None) -> str:
    if not isinstance(format, str) or format.lower() not in _WRITERS:
        raise InputError(f"unknown picture format {format!r}: use {' or '.join(_WRITERS)}")
    if links is not None and not (isinstance(links, int) and links >= 0):
        raise InputError(f"links must be a whole number from 0, not {links!r}")
    if query is None:
        picture = network_picture(situation, links=links)
    else:
        picture = query_picture(situation, query, links)
    return _WRITERS[format.lower()](picture)
