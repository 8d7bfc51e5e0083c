import itertools
import json
import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest

from situated.bln import SituatedError, build
from situated.bln.drawing import network_picture, picture
from situated.bln.drawing.layout import lay_out
from situated.bln.drawing.style import rounded

SVG = "{http://www.w3.org/2000/svg}"
MARKUP = """<script>alert("1")</script> &lt; '\\N\\"""
MARKED_SEED = "\"tea\" 'mug'"


@pytest.fixture(scope="module")
def network():
    words = ["frying pan", "pan", "saucepan", "knife", "sock", "broom", "onion"]
    return build(words, "house")


@pytest.fixture(scope="module")
def marked(network):
    facts = f"IsA(x,Sock), AtLocation(x,{json.dumps(MARKUP)})"
    return network.with_seeds([MARKED_SEED]).with_place(MARKUP, "drawer").observe(facts)


def tooltips(svg, kind):
    """From each node's or edge's atoms to its number."""
    groups = ElementTree.fromstring(svg).iterfind(f".//{SVG}g[@class='{kind}']")
    found = [re.match(r"(.*\)): (\d\.\d+)", group.find(f"{SVG}title").text) for group in groups]
    return {match[1]: float(match[2]) for match in found}


@pytest.mark.parametrize(
    ("target", "evidence"),
    [
        ("UsedFor(x,Saute)", "IsA(x,Frying_pan)"),
        ("AtLocation(x,*)", "IsA(x,Sock)"),
        ("IsA(x,Knife)", "UsedFor(x,Cut), !HasProperty(x,Edible)"),
        ("UsedFor(x,Write)", "IsA(x,Pencil)"),
        ("UsedFor(x,Cut), UsedFor(y,Wear)", "IsA(x,Knife), IsA(y,Sock)"),
    ],
)
def test_nodes_show_what_a_query_answers(network, target, evidence):
    shown = tooltips(network.draw(f"P({target} | {evidence})"), "node")
    assert len(shown) > 4
    assert re.findall(r"\w+\(.*?\)", evidence)[0] in shown
    for atom, probability in shown.items():
        expected = network.query(f"P({atom} | {evidence})").probability
        assert probability == pytest.approx(expected, abs=6e-4), atom


def test_edges_show_the_networks_own_links(network):
    links = {str(link): link.strength for link in network.links()}
    shown = tooltips(network.draw(), "edge")
    # A seed may also show a link to a node that only another seed lists.
    listed = {edge: strength for edge, strength in shown.items() if edge in links}
    assert len(listed) > 0.7 * len(shown)
    assert listed == pytest.approx({edge: links[edge] for edge in listed}, abs=6e-4)
    assert "IsA(x,Frying_pan) -> IsA(x,Pan)" in shown
    for seed in ("Knife", "Sock", "Broom"):
        assert 0 < sum(edge.startswith(f"IsA(x,{seed}) -> UsedFor") for edge in shown) <= 2


def test_a_wildcard_shows_its_likeliest_answers(network):
    query = "P(AtLocation(x,*) | IsA(x,Sock))"
    best = [answer.atom for answer in network.query(query).answers[:8]]
    assert tooltips(network.draw(query), "node").keys() >= set(best)


def test_facts_move_the_posteriors_and_nothing_else(network):
    before = network_picture(network.situation)
    after = network_picture(network.situation, {"IsA(x,Pan)": True, "IsA(x,Saucepan)": False})
    assert after.edges == before.edges
    assert [node.atom for node in after.nodes] == [node.atom for node in before.nodes]
    expected = network.query("P(IsA(x,Frying_pan) | IsA(x,Pan), !IsA(x,Saucepan))").probability
    found = {node.atom: node.probability for node in after.nodes}
    assert found["IsA(x,Frying_pan)"] == pytest.approx(expected)


@pytest.mark.parametrize("links", [0, 2, 20])
def test_no_two_boxes_or_strengths_overlap(network, links):
    drawn = network_picture(network.situation, links=links)
    layout = lay_out(drawn, [100] * len(drawn.nodes))
    for a, b in itertools.combinations(layout.boxes, 2):
        assert abs(a.x - b.x) >= 100 or abs(a.y - b.y) >= (a.height + b.height) / 2
    for (a, _), (b, _) in itertools.combinations(layout.ports, 2):
        assert a.x != b.x or abs(a.y - b.y) > 11
    assert all(box.height / 2 <= box.y <= layout.height - box.height / 2 for box in layout.boxes)


def test_two_senses_of_a_word_are_two_nodes():
    shown = tooltips(build(["iron.n.01", "iron.n.04"]).draw(), "node")
    assert shown.keys() >= {"IsA(x,iron.n.01)", "IsA(x,iron.n.04)"}


def test_a_network_too_large_to_read_says_what_is_left_out(network, monkeypatch):
    monkeypatch.setattr(picture, "MOST_SEEDS", 2)
    assert "2 of 7 seeds" in network.draw()


def test_markup_stays_text_in_svg(marked):
    query = f"P(AtLocation(x,{json.dumps(MARKUP)}) | IsA(x,Sock) /* \x01]]> */)"
    texts = []
    for svg in (marked.draw(links=50), marked.draw(query)):
        root = ElementTree.fromstring(svg)
        tags = {element.tag.removeprefix(SVG) for element in root.iter()}
        assert tags == {"svg", "g", "title", "rect", "circle", "path", "text", "tspan"}
        texts.append("".join(root.itertext()))
    assert MARKED_SEED in texts[0]
    assert MARKUP in texts[1]


@pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")
def test_graphviz_draws_the_dot_and_markup_stays_text(marked):
    query = f"P(AtLocation(x,{json.dumps(MARKUP)}) | IsA(x,Sock))"
    dot = marked.draw(query, "dot").encode()
    done = subprocess.run(["dot", "-Tsvg"], input=dot, capture_output=True, check=True)
    texts = [text.text for text in ElementTree.fromstring(done.stdout).iter(f"{SVG}text")]
    assert f"AtLocation(x,{MARKUP})" in texts
    ours = marked.draw(query)
    assert set(texts) >= tooltips(ours, "node").keys()
    assert done.stdout.count(b'class="edge"') == len(tooltips(ours, "edge"))


def test_a_notebook_table_has_every_answer_as_text(marked):
    result = marked.query("P(AtLocation(x,*) | IsA(x,Sock))")
    rows = ElementTree.fromstring(result._repr_html_()).findall(".//tbody/tr")
    shown = [["".join(cell.itertext()) for cell in row] for row in rows]
    assert shown == [[a.atom, f"{a.probability:.3f}", a.basis] for a in result]
    assert any(MARKUP in atom for atom, _, _ in shown)


def test_rounding_never_claims_certainty():
    numbers = [rounded(p) for p in (0, 1e-6, 0.456, 0.9999, 1)]
    assert numbers == ["0", "<.01", ".46", ">.99", "1"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"format": "png"}, "svg or dot"),
        ({"links": -1}, "whole number"),
        ({"query": "P(UsedFor(x,Cut) | IsA(x,Knfie))"}, "knfie"),
        ({"query": f"P({', '.join(f'IsA(o{n},Sock)' for n in range(11))})"}, "limit is 10"),
        ({"query": 3}, "text"),
    ],
)
def test_refusals_name_the_cause(network, arguments, cause):
    with pytest.raises(SituatedError, match=cause):
        network.draw(**arguments)
