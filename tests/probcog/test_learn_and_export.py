"""`situated learn` and `situated export`."""

from pathlib import Path

import numpy as np
import pytest

from situated.bln import build
from situated.bln.probcog import read_problem
from situated.bln.probcog.export import write_xmlbif
from situated.common.errors import LimitError
from situated.inference import BOOLEAN, And, GroundNetwork, Node, NoisyOr, Or, SparseTable, Table

pytestmark = pytest.mark.usefixtures("models")


def test_learnt_tables_are_written_where_infer_reads_them(run, models):
    models("kitchen.xml", "<TABLE>0.3 0.7</TABLE>", "")
    Path("a.blogdb").write_text("size(A)=Large size(B)=Large holds(A,Tea) colour(A)=Red")
    Path("b.blogdb").write_text("size(A)=small holds(A,Milk) holds(C,Milk) size(D)=Large")
    found = run("learn", "kitchen.blnd", "a.blogdb", "b.blogdb", "-o", "out.xml")
    assert found["fragments"][0] == {
        "fragment": "size(c)",
        "examples": 4,
        "rows": 1,
        "unseen_rows": 0,
    }
    assert (found["ignored"], found["unlisted"]) == (["colour"], ["dirty", "on"])
    assert found["combined"] == ["dirty"]
    assert "position = (10,20)" in Path("out.xml").read_text()

    given = "size(L)=Large size(S)=Small cup={U}"
    learnt = run("infer", "kitchen.blnd", "--fragments", "out.xml", "--given", given)["marginals"]
    assert learnt["size(U)"]["Large"] == pytest.approx((3 + 1) / (4 + 2))
    assert learnt["holds(L,Tea)"]["True"] == pytest.approx((1 + 1) / (3 + 2))
    assert learnt["holds(L,Milk)"]["True"] == pytest.approx((0 + 1) / (3 + 2))
    assert learnt["holds(S,Milk)"]["True"] == pytest.approx((1 + 1) / (1 + 2))


def test_pmml_is_learnt_only_where_its_fragments_apply(run):
    steps = "step={0..4} next(0,1) next(1,2) next(2,3) next(3,4)"
    Path("a.blogdb").write_text(f"{steps} open(0) open(1) open(2)")
    run("learn", "door.blnd", "a.blogdb", "-o", "out.pmml", "--smoothing", 0)
    found = run("infer", "door.blnd", "--fragments", "out.pmml", "--given", steps)["marginals"]
    assert [found[f"open({t})"]["True"] for t in range(3)] == pytest.approx([1, 2 / 3, 4 / 9])


def test_no_input_is_overwritten(refusal):
    before = Path("kitchen.xml").read_bytes()
    assert "input too" in refusal("learn", "kitchen.blnd", "kitchen.blogdb", "-o", "kitchen.xml")
    assert "input too" in refusal("export", "kitchen.blnd", "-o", "kitchen.xml")
    assert Path("kitchen.xml").read_bytes() == before


def by_pgmpy(path, evidence, name, state):
    reader = pytest.importorskip("pgmpy.readwrite").XMLBIFReader(path)
    engine = pytest.importorskip("pgmpy.inference").VariableElimination(reader.get_model())
    return engine.query([name], evidence, show_progress=False).get_value(**{name: state})


def by_pyagrum(path, evidence, name, state):
    pyagrum = pytest.importorskip("pyagrum")
    network = pyagrum.BayesNet()
    network.loadBIFXML(path)
    engine = pyagrum.LazyPropagation(network)
    engine.setEvidence(evidence)
    return engine.posterior(name)[{name: state}]


def by_ourselves(path, evidence, name, state):
    """The evidence is in the file."""
    return read_problem(path).marginals([name]).marginals[name][state]


READERS = pytest.mark.parametrize("reader", [by_pgmpy, by_pyagrum, by_ourselves])


@READERS
def test_an_exported_model_answers_alike(run, reader):
    model = ("kitchen.blnd", "--evidence", "kitchen.blogdb", "--given", 'size("<é> & b")=Small')
    evidence = run("export", *model, "-o", "out.xml")["evidence"]
    marginals = run("infer", *model)["marginals"]
    for atom in ("dirty(<é> & b)", "on(Red,Low)", "untidy(Low)"):
        assert reader("out.xml", evidence, atom, "True") == pytest.approx(marginals[atom]["True"])


@READERS
def test_an_exported_generated_network_answers_alike(run, reader):
    network = build(["knife", "teddy bear", "frying pan"], "house").with_rules(
        ["HasProperty(x,Sharp) => !AtLocation(x,Toy_box)", "P(UsedFor(x,Cut) | IsA(x,Knife)) = 0.7"]
    )
    network.save("home.bln")
    query = "P(AtLocation(x,Kitchen) | UsedFor(x,Cut), IsA(x,Knife))"
    expected = pytest.approx(network.query(query).probability)
    evidence = run("export", query, "-n", "home.bln", "-o", "part.xml")["evidence"]
    assert reader("part.xml", evidence, "AtLocation(x,Kitchen)", "True") == expected


def test_a_whole_exported_network_answers_alike(run):
    """It has the network's own kinds, and not the rest of the catalogue."""
    network = build(["teddy bear"], "house").with_rules("IsA(x,Teddy_bear) ^ !HasProperty(x,Wet)")
    network.save("home.bln")
    evidence = run("export", "-n", "home.bln", "-o", "whole.xml")["evidence"]
    expected = network.query("P(AtLocation(x,Toy_box) | IsA(x,Teddy_bear))").probability
    found = by_ourselves("whole.xml", evidence, "AtLocation(x,Toy_box)", "True")
    assert found == pytest.approx(expected, abs=1e-5)


def test_a_query_is_exported_without_a_saved_network(run):
    query = "P(UsedFor(x,Cut) | IsA(x,Knife))"
    evidence = run("export", query, "-o", "out.xml")["evidence"]
    expected = run("query", query)["answers"][0]["probability"]
    assert by_ourselves("out.xml", evidence, "UsedFor(x,Cut)", "True") == pytest.approx(expected)


ROOTS = [Node(f"r{at}", BOOLEAN, (), Table([0.99, 0.01])) for at in range(70)]
NAMES = tuple(root.name for root in ROOTS)


@pytest.mark.parametrize(
    ("cpf", "expected"),
    [
        (Or([1] * 70), 1 - 0.99**70),
        (And([0] * 70), 0.99**70),
        (NoisyOr([0.5] * 70, 0.1), 1 - 0.9 * 0.995**70),
        (SparseTable([1], [[0, 1]], Or([1] * 69)), 1 - 0.99**70),
    ],
)
def test_a_gate_of_seventy_parents_is_exported_in_small_tables(cpf, expected):
    network = GroundNetwork([*ROOTS, Node("wide", BOOLEAN, NAMES, cpf)])
    assert write_xmlbif("out.xml", network, {}, {}).entries < 5_000
    assert by_ourselves("out.xml", {}, "wide", "True") == pytest.approx(expected)


def test_a_table_that_would_be_too_large_is_refused():
    cpf = SparseTable(np.ones((1, 70), int), [[0, 1]], Table([1, 0]))
    with pytest.raises(LimitError, match="the table of wide"):
        write_xmlbif("out.xml", GroundNetwork([*ROOTS, Node("wide", BOOLEAN, NAMES, cpf)]), {}, {})
    assert not Path("out.xml").exists()


def test_impossible_evidence_is_not_exported(refusal):
    given = ("--given", "on(A,Top) on(A,Low)")
    assert "no possible world" in refusal("export", "kitchen.blnd", *given, "-o", "out.xml")
