"""Files as ProbCog, JavaBayes and pgmpy write them, against arithmetic."""

from pathlib import Path

import numpy as np
import pytest

from situated.bln.probcog import read_problem
from situated.bln.probcog.xml_networks import XmlNetwork
from situated.bln.template import ModelError, parse_formula
from situated.common.errors import FileError, LimitError

pytestmark = pytest.mark.usefixtures("models")

CUPS = "type cup; random Boolean clean(cup); random Boolean dry(cup); random Boolean warm(cup);"
COINS = {f"{name}(c)": ((), "0.5 0.5") for name in ("clean", "dry", "warm")}
FLOOR_BIF = """network "floor" { // Two variables.
}
variable "leak" { type discrete[2] { "yes" "no" }; }
variable "puddle" { type discrete[2] { "yes" "no" }; PROPERTY }
probability ( "leak" ) { table 0.1 0.9; }
probability ( "puddle" "leak" ) { table 0.9 0.2 0.1 0.8; }
"""
FLOOR_XML = """<BIF VERSION="0.3"><NETWORK>
<VARIABLE><NAME>leak</NAME><OUTCOME>yes</OUTCOME><OUTCOME>no</OUTCOME></VARIABLE>
<VARIABLE><NAME>puddle</NAME><OUTCOME>yes</OUTCOME><OUTCOME>no</OUTCOME><PROPERTY/></VARIABLE>
<DEFINITION><FOR>leak</FOR><TABLE>0.1 0.9</TABLE></DEFINITION>
<DEFINITION><FOR>puddle</FOR><GIVEN>leak</GIVEN><TABLE>0.9 0.1 0.2 0.8</TABLE></DEFINITION>
</NETWORK></BIF>"""
LEAK_GIVEN_PUDDLE = 0.1 * 0.9 / (0.1 * 0.9 + 0.9 * 0.2)


def marginals_of(text):
    Path("network").write_text(text)
    return read_problem("network").marginals().marginals


def chances(declarations, nodes, constraints="", evidence="", decisions=()):
    """Of each atom being true. `nodes` maps a boolean node to its parents and its table."""
    xml = "".join(
        f'<VARIABLE TYPE="{"decision" if name in decisions else "nature"}"><NAME>{name}</NAME>'
        "<OUTCOME>True</OUTCOME><OUTCOME>False</OUTCOME></VARIABLE>"
        f"<DEFINITION><FOR>{name}</FOR>{''.join(f'<GIVEN>{p}</GIVEN>' for p in parents)}"
        f"<TABLE>{table}</TABLE></DEFINITION>"
        for name, (parents, table) in nodes.items()
    )
    Path("m.xml").write_text(f"<BIF><NETWORK>{xml}</NETWORK></BIF>")
    Path("m.blnl").write_text(constraints)
    Path("m.blnd").write_text(f"{declarations}\nfragments m.xml; constraints m.blnl;")
    found = read_problem("m.blnd").with_evidence(evidence).marginals().marginals
    return {atom: row["True"] for atom, row in found.items()}


@pytest.mark.parametrize(
    ("mix", "probcog", "ours"),
    [
        ("a(c) ^ b(c) v d(c)", "a(c) ^ (b(c) v d(c))", "(a(c) ^ b(c)) v d(c)"),
        ("a(c) v b(c) ^ d(c)", "(a(c) v b(c)) ^ d(c)", "a(c) v (b(c) ^ d(c))"),
        ("EXIST e (a(c) ^ b(e) v d(c))", "(a(c) ^ (b(e) v d(c)))", "((a(c) ^ b(e)) v d(c))"),
    ],
)
def test_a_mix_without_brackets_is_refused_with_both_readings(mix, probcog, ours):
    with pytest.raises(ModelError, match=r"m\.blnl.*brackets") as refusal:
        chances(CUPS, COINS, f"clean(c). {mix}.")
    first, second = str(refusal.value).splitlines()[1:]
    assert probcog in first and "ProbCog" in first and ours in second
    with pytest.raises(ModelError, match=r"m\.xml.*brackets"):
        chances(CUPS, {**COINS, mix: ((), "")}, decisions=[mix])
    assert parse_formula(str(parse_formula(mix)), bracketed=True) == parse_formula(mix)


@pytest.mark.parametrize(
    ("formula", "clean"),
    [
        ("clean(c) ^ (dry(c) v warm(c))", 1),
        ("(clean(c) ^ dry(c)) v warm(c)", 3 / 5),
        ("clean(c) ^ dry(c) => warm(c) v !dry(c)", 3 / 7),
    ],
)
def test_a_mix_with_one_reading_is_accepted(formula, clean):
    assert chances(CUPS, COINS, f"{formula}.", "cup = {Red}")["clean(Red)"] == pytest.approx(clean)


@pytest.mark.parametrize(
    "members", ["1..3", "= {1..2, 3}", "1, 2..3, 3", "1..1; guaranteed cup 2..3"]
)
def test_ranges_are_expanded(members):
    atoms = [f"{name}({cup})" for name in ("clean", "dry", "warm") for cup in (1, 2, 3)]
    assert chances(f"{CUPS} guaranteed cup {members};", COINS) == dict.fromkeys(atoms, 0.5)


def test_a_huge_range_is_refused():
    with pytest.raises(LimitError, match="entities"):
        chances(f"{CUPS} guaranteed cup 1..999999999999;", COINS)


def test_a_uniform_default_applies_only_where_no_fragment_does():
    declarations = f"{CUPS} logical Boolean washed(cup); uniform-default clean, warm;"
    nodes = {"+washed(c)": ((), ""), "clean(c)": (["+washed(c)"], "0.9 0.1 0.3 0.7")}
    found = chances(declarations, nodes, evidence="washed(Red); cup = {Red, Blue}")
    assert [found[atom] for atom in ("clean(Red)", "clean(Blue)", "warm(Red)")] == pytest.approx(
        [0.9, 0.5, 0.5]
    )


@pytest.mark.parametrize(("guard", "cups"), [([], 3), (["+on(c,s)"], 2)])
def test_an_and_aggregate_needs_every_parent_of_every_binding(guard, cups):
    declarations = f"{CUPS} type shelf; random Boolean tidy(shelf); logical Boolean on(cup,shelf);"
    nodes = {
        "clean(c)": ((), "0.9 0.1"),
        "dry(c)": ((), "0.8 0.2"),
        "+on(c,s)": ((), ""),
        "=AND:tidy(s)|c": (["clean(c)", "dry(c)", *guard], ""),
    }
    found = chances(declarations, nodes, evidence="on(A,Top); on(B,Top); cup = {A, B, C}")
    assert found["tidy(Top)"] == pytest.approx((0.9 * 0.8) ** cups)


@pytest.mark.parametrize(
    "note", ["observed yes", "observed = yes", '"observed yes" ', "Observed Yes"]
)
def test_an_observed_property_is_evidence(note):
    xml = FLOOR_XML.replace("<PROPERTY/>", f"<PROPERTY>{note}</PROPERTY>")
    for text in (xml, FLOOR_BIF.replace("PROPERTY", f"property {note};")):
        assert marginals_of(text)["leak"]["yes"] == pytest.approx(LEAK_GIVEN_PUDDLE)


def test_an_observed_state_that_does_not_exist_is_refused():
    with pytest.raises(ModelError, match="maybe"):
        marginals_of(FLOOR_BIF.replace("PROPERTY", "property observed maybe;"))


@pytest.mark.parametrize("root", ['<?XML VERSION="1.0"?><BIF>', '<BIF VERSION="0.2">'])
def test_xmlbif_0_2_has_the_childs_state_slowest(root):
    text = FLOOR_XML.replace('<BIF VERSION="0.3">', root).replace("OUTCOME", "VALUE")
    text = text.replace("DEFINITION", "PROBABILITY").replace("0.9 0.1 0.2 0.8", "0.9 0.2 0.1 0.8")
    assert marginals_of(text)["puddle"]["yes"] == pytest.approx(0.1 * 0.9 + 0.9 * 0.2)
    XmlNetwork(text, "floor").write("learnt.xml", {1: np.array([[0.6, 0.4], [0.3, 0.7]])})
    assert "0.6 0.3 0.4 0.7" in Path("learnt.xml").read_text()


def test_bif_names_may_hold_spaces():
    found = marginals_of("""network unknown { }
        variable The room { type discrete [ 2 ] { living room, hall }; }
        variable Thing { type discrete [ 3 ] { coffee mug, sock, frying pan }; }
        probability ( The room ) { table 0.3, 0.7 ; }
        probability ( Thing | The room ) { ( living room ) 0.2, 0.3, 0.5; ( hall ) 0.6, 0.3, 0.1; }
    """)
    assert found["The room"] == pytest.approx({"living room": 0.3, "hall": 0.7})
    assert found["Thing"] == pytest.approx({"coffee mug": 0.48, "sock": 0.3, "frying pan": 0.22})


@pytest.mark.parametrize("comment", ["/* a; {b} */ ", "// it's \"wet; }\n"])
def test_bif_takes_a_comment_wherever_it_takes_a_space(comment):
    text = FLOOR_BIF.replace("// Two variables.", "").replace('"', "").replace("[2]", " [ 2 ]")
    text = text.replace(" ", comment).replace("PROPERTY", "property url = http://a.example/b;")
    assert marginals_of(text)["puddle"]["yes"] == pytest.approx(0.1 * 0.9 + 0.9 * 0.2)


@pytest.mark.parametrize(
    "text",
    [
        '% Hugin\nnet\n{\n}\nnode Rain\n{\n  states = ("yes" "no");\n}\n',
        '<?xml version="1.0"?><smile version="1.0"><nodes><cpt id="Rain"/></nodes></smile>',
        'belief network "lawn"\nnode Rain {\n  type : discrete [ 2 ] = { "yes", "no" };\n}\n',
        "BAYES\n1\n2\n1\n1 0\n2\n0.2 0.8\n",
    ],
    ids=["net", "xdsl", "dsc", "uai"],
)
def test_another_format_is_told_which_are_read(text):
    with pytest.raises(FileError, match="a format that is read: BIF, XMLBIF"):
        marginals_of(text)
