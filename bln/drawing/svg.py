"""A picture as SVG. It has no style sheet, id or script, so any page or notebook can embed it."""

import textwrap
import unicodedata
from collections.abc import Iterator

from .layout import ARC_ROOM, Box, Port, lay_out
from .picture import Edge, Node, Picture
from .style import FONT, INK, LOOKS, MUTED, PAPER, escaped, face_of, rounded

_MARGIN, _LINE = 18, 20
_LEAST_WIDTH = 560
_LONGEST_LABEL = 26
_PADDING, _NUMBER_ROOM = 8, 36
# An edge runs level for this long at each end: past its strength, and into its arrowhead.
_STUB, _ARROW = 30, 7
_KEY = "Nodes show probabilities, and edges strengths."
_DASHED = " Dashed edges count only for objects of no known kind."


def as_svg(picture: Picture) -> str:
    layout = lay_out(picture, [_width_needed(node) for node in picture.nodes])
    width = max(layout.width, _LEAST_WIDTH)
    title = textwrap.wrap(picture.title, int(width / 9), max_lines=4)
    key = _KEY + _DASHED * any(edge.is_back_off for edge in picture.edges)
    notes = textwrap.wrap(f"{picture.caption} {key}", int(width / 5.8))
    top = _MARGIN + _LINE * len(title) + 28
    bottom = top + layout.height + 8
    size = round(width + 2 * _MARGIN), round(bottom + 16 * len(notes) + _MARGIN)
    body = [
        *(
            svg_text(_MARGIN, _MARGIN + 12 + _LINE * at, line, 'font-size="15" font-weight="bold"')
            for at, line in enumerate(title)
        ),
        *_legend(picture, top - 18),
        f'<g transform="translate({_MARGIN + (width - layout.width) / 2:.0f} {top})">',
        *(
            _edge(picture, edge, *ports)
            for edge, ports in zip(picture.edges, layout.ports, strict=True)
        ),
        # In reading order, which is the order of a screen reader too.
        *(
            _node(at, picture.nodes[at], box)
            for at, box in sorted(enumerate(layout.boxes), key=lambda p: (p[1].x, p[1].y))
        ),
        "</g>",
        *(
            svg_text(_MARGIN, bottom + 16 * (at + 1), line, f'font-size="11.5" fill="{MUTED}"')
            for at, line in enumerate(notes)
        ),
    ]
    return svg_document(picture.title, size, body)


def svg_document(title: str, size: tuple[int, int], body: list[str]) -> str:
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{size[0]}" height="{size[1]}" '
        f'viewBox="0 0 {size[0]} {size[1]}" font-family="{FONT}" font-size="13" fill="{INK}">',
        f"<title>{escaped(title)}</title>",
        f'<rect width="100%" height="100%" rx="8" fill="{PAPER}"/>',
        *body,
        "</svg>",
    ]
    return "\n".join(lines) + "\n"


def _legend(picture: Picture, y: float) -> Iterator[str]:
    x: float = _MARGIN
    for relation, look in LOOKS.items():
        if any(node.relation == relation for node in picture.nodes):
            yield f'<circle cx="{x + 5:.0f}" cy="{y - 4}" r="5" fill="{look.colour}"/>'
            yield svg_text(x + 15, y, relation, f'font-size="12" fill="{MUTED}"')
            x += _text_width(relation) + 26


def _edge(picture: Picture, edge: Edge, start: Port, end: Port) -> str:
    parent, child = picture.nodes[edge.parent], picture.nodes[edge.child]
    colour = LOOKS[child.relation].colour
    out, into = start.x + start.side * _STUB, end.x + end.side * _ARROW
    if start.side == end.side:
        bend = start.x + start.side * min(_STUB + 14 + abs(end.y - start.y) / 12, ARC_ROOM + 6)
    else:
        bend = (out + into) / 2
    curve = f"C{bend:.1f} {start.y:.1f} {bend:.1f} {end.y:.1f} {into:.1f} {end.y:.1f}"
    dashes = ' stroke-dasharray="4 3"' if edge.is_back_off else ""
    number = f'font-size="10.5" text-anchor="middle" fill="{colour}"'
    return (
        f'<g class="edge" data-parent="{edge.parent}" data-child="{edge.child}">'
        f"<title>{escaped(f'{parent.atom} -> {child.atom}')}: {edge.strength:.3f}</title>"
        f'<path d="M{out:.1f} {start.y:.1f}{curve}" fill="none" stroke="{colour}" '
        f'stroke-width="{0.6 + 1.1 * edge.strength**2:.1f}" stroke-opacity=".55"{dashes}/>'
        f'<path d="M{end.x:.1f} {end.y:.1f}l{end.side * _ARROW} -3.5v7z" fill="{colour}"/>'
        f"{svg_text((start.x + out) / 2, start.y + 3.7, rounded(edge.strength), number)}</g>"
    )


def _node(number: int, node: Node, box: Box) -> str:
    look = LOOKS[node.relation]
    fill, ink, accent, value = face_of(node.relation, node.probability, node.given)
    outline = (
        f'stroke="{INK}" stroke-width="2"'
        if node.is_asked
        else f'stroke="{look.colour}" stroke-opacity=".45"'
    )
    top, middle, inner = -box.height / 2, 2.5, box.width - 2 * _PADDING
    bar = f'x="{_PADDING}" y="{middle + 4.5}" height="3" rx="1.5" fill="{accent}"'
    weight = ' font-weight="bold"' if node.column == 0 else ""
    tooltip = f"{node.atom}: {node.probability:.3f}" + (f" ({node.note})" if node.note else "")
    figure = f'class="value" font-size="12" text-anchor="end" fill="{accent}"'
    return (
        f'<g class="node" data-node="{number}" transform="translate({box.x:.1f} {box.y:.1f})">'
        f"<title>{escaped(tooltip)}</title>"
        f'<rect class="box" y="{top:g}" width="{box.width:g}" height="{box.height:g}" rx="6" '
        f'fill="{fill}" {outline}/>'
        f'<rect {bar} width="{inner:g}" opacity=".15"/>'
        f'<rect class="bar" {bar} width="{inner * node.probability:.1f}"/>'
        f'<text x="{_PADDING}" y="{middle}" fill="{ink}"{weight}>'
        f'<tspan font-size="11" fill="{accent}">{look.prefix}</tspan>{escaped(_label(node))}</text>'
        f"{svg_text(box.width - _PADDING, middle, value, figure)}</g>"
    )


def _label(node: Node) -> str:
    is_short = len(node.label) <= _LONGEST_LABEL
    return node.label if is_short else node.label[: _LONGEST_LABEL - 1] + "…"


def _width_needed(node: Node) -> int:
    text = _text_width(LOOKS[node.relation].prefix) * 11 / 13 + _text_width(_label(node))
    return round(text * (1.08 if node.column == 0 else 1)) + 2 * _PADDING + _NUMBER_ROOM


def _text_width(text: str) -> float:
    """An estimate for Helvetica at 13 pixels, since the reader's font cannot be measured."""

    def letter_width(letter: str) -> float:
        if letter in "mwMW@%…" or unicodedata.east_asian_width(letter) in "WF":
            return 12
        if letter in " fijlrt.,'()":
            return 3.8
        return 9.4 if letter.isupper() else 7.3

    return sum(map(letter_width, text))


def svg_text(x: float, y: float, text: str, attributes: str) -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" {attributes}>{escaped(text)}</text>'
