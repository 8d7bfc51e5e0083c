"""Pictures of a network: choosing what to show, laying it out, and writing SVG or DOT."""

from ...common.arguments import checked
from ...common.errors import InputError
from ..network import Network
from .dot import as_dot
from .notebook import result_html
from .picture import Picture, network_picture, query_picture
from .svg import as_svg

__all__ = ["Picture", "as_svg", "draw", "draw_svg", "network_picture", "result_html"]

_WRITERS = {"svg": as_svg, "dot": as_dot}


def draw(
    network: Network, query: str | None = None, format: str = "svg", *, links: int | None = None
) -> str:
    """The network, or one query's neighbourhood, as the text of an SVG or a DOT file.

    Each kind shows its strongest `links` of each relation. By default, fewer as kinds grow many.
    """
    checked(network, Network, "a Network")
    if not isinstance(format, str) or format.lower() not in _WRITERS:
        raise InputError(f"unknown picture format {format!r}: use {' or '.join(_WRITERS)}")
    if links is not None and not (isinstance(links, int) and links >= 0):
        raise InputError(f"links must be a whole number from 0, not {links!r}")
    if query is None:
        picture = network_picture(network.situation, links=links)
    else:
        picture = query_picture(network.situation, query, links)
    return _WRITERS[format.lower()](picture)


def draw_svg(network: Network) -> str:
    """What a notebook shows for a network."""
    return draw(network)
