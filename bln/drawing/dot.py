"""A picture in Graphviz's DOT language, for those who want another layout or format."""

from .picture import Node, Picture
from .style import INK, LOOKS, face_of, one_line, rounded


def as_dot(picture: Picture) -> str:
    lines = [
        f"graph [rankdir=LR, ranksep=1, labelloc=t, fontname=Helvetica, "
        f"label={_quoted(picture.title, picture.caption)}]",
        'node [shape=box, style="rounded,filled", fontname=Helvetica, fontsize=12]',
        "edge [fontname=Helvetica, fontsize=10, arrowsize=0.6]",
        *(f"n{at} [{_node(node)}]" for at, node in enumerate(picture.nodes)),
    ]
    for parent, child, strength, is_back_off in picture.edges:
        colour = LOOKS[picture.nodes[child].relation].colour
        look = f'label="{rounded(strength)}", color="{colour}", fontcolor="{colour}"'
        lines.append(f"n{parent} -> n{child} [{look}{', style=dashed' * is_back_off}]")
    return "digraph situated {\n" + "".join(f"  {line};\n" for line in lines) + "}\n"


def _node(node: Node) -> str:
    look = LOOKS[node.relation]
    fill, ink, _, value = face_of(node.relation, node.probability, node.given)
    outline = f'color="{INK}", penwidth=2' if node.is_asked else f'color="{look.colour}"'
    return f'label={_quoted(node.atom, value)}, fillcolor="{fill}", fontcolor="{ink}", {outline}'


def _quoted(*lines: str) -> str:
    """Graphviz reads backslash codes and HTML entities even in a plain string."""
    codes = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})
    return '"' + "\\n".join(one_line(line).translate(codes) for line in lines) + '"'
