import random
import subprocess
import sys

import pytest

from situated.bln.template import (
    And,
    Atom,
    Equal,
    Exists,
    Iff,
    Implies,
    Literal,
    Not,
    Or,
    ParseError,
    Query,
    atoms_of,
    map_atoms,
    parse_database,
    parse_formula,
    parse_formulas,
    parse_literals,
    parse_query,
    parser,
)
from situated.common.errors import InputError, LimitError
from situated.common.limits import MAX_NESTING, MAX_QUERY_CHARACTERS

A, B, C, D = (Literal(Atom(name, ("x",))) for name in "abcd")


def test_a_query_has_targets_and_evidence():
    query = parse_query(" p ( a(x) , b( x ) | !c(x), kind (x) = pan.n.01 ) ")
    evidence = (Literal(C.atom, "False"), Literal(Atom("kind", ("x",)), "pan.n.01"))
    assert query == Query((A, B), evidence)
    assert parse_query(str(query)) == query


@pytest.mark.parametrize(
    "word", ["frying pan", "frying-pans", "pan.n.01", "baker's yeast", "sauté", "*", "7 up", "v"]
)
def test_arguments_come_back_as_typed(word):
    (literal,) = parse_literals(f"IsA(x,  {word} )")
    assert literal.atom == Atom("IsA", ("x", word))
    assert str(literal) == f"IsA(x,{word})"


@pytest.mark.parametrize("name", ["a,b", "f(x)", " padded ", 'say "hi"', "", "a\nb", "not", "a\\"])
def test_any_name_can_be_printed_and_read_back(name):
    formula = And((Literal(Atom("f", (name, "x")), name), Equal(name, "x")))
    assert parse_formula(str(formula)) == formula


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a(x) v b(x) ^ c(x)", Or((A, And((B, C))))),
        ("(a(x) or b(x)) and c(x) & d(x)", And((Or((A, B)), C, D))),
        ("a(x) => b(x) => c(x)", Implies(A, Implies(B, C))),
        ("a(x) <=> b(x) => c(x).", Iff(A, Implies(B, C))),
        ("not (a(x) ^ b(x))", Not(And((A, B)))),
        ("EXIST x,y (a(x)) v x != y", Or((Exists(("x", "y"), A), Not(Equal("x", "y"))))),
        ("v(v) v v=w", Or((Literal(Atom("v", ("v",))), Equal("v", "w")))),
        ("rain() ^ a(x) != Red", And((Literal(Atom("rain", ())), Not(Literal(A.atom, "Red"))))),
    ],
)
def test_formulas_parse_and_print_back(text, expected):
    assert parse_formula(text) == expected
    assert parse_formula(str(expected)) == expected


def test_atoms_can_be_listed_and_rewritten():
    formula = parse_formula("FORALL y (!(a(x) v b(y)) => (c(x)=Red <=> x=y))")
    renamed = map_atoms(formula, lambda atom: atom._replace(function=atom.function.upper()))
    assert [str(atom) for atom in atoms_of(renamed)] == ["A(x)", "B(y)", "C(x)"]
    assert renamed == parse_formula("FORALL y (!(A(x) v B(y)) => (C(x)=Red <=> x=y))")


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("", "", "'P('"),
        ("", "a(x)", "'P('"),
        ("P(a(x)", "", "',', '|', '=' or ')'"),
        ("P(a(x) ", "b(x))", "',', '|', '=' or ')'"),
        ("P(a(x,", "))", "an argument"),
        ("P(a(x,Sock", " | b(x))", "',' or ')'"),
        ("P(a(x, b", "(y)))", "',' or ')'"),
        ("P(a(x) | ", ")", "an atom such as f(x) or '!'"),
        ("P(a(x)=", ")", "a name"),
        ("P(a(x)) ", "?", "the end of the text"),
        ('P(a("', '\\q"))', "a quoted name in JSON's notation"),
    ],
)
def test_a_syntax_error_marks_its_place(before, after, expected):
    with pytest.raises(ParseError) as caught:
        parse_query(before + after)
    assert str(caught.value).split("\n") == [
        f"syntax error at column {len(before) + 1}: expected {expected}",
        f"  {before}{after}",
        f"  {' ' * len(before)}^",
    ]


def test_files_hold_comments_and_several_statements():
    assert parse_formulas("// rules\na(x).\n/* two\nlines */ x = y.\n") == (A, Equal("x", "y"))
    assert parse_database("a(x) = True; // seen\nb(x), c(x)\n").facts == (A, B, C)
    assert parse_formulas("// none") == ()


def test_an_error_in_a_file_gives_line_and_column():
    with pytest.raises(ParseError, match=r"in home\.blnl, line 2, column 8: expected an atom"):
        parse_formulas("a(x).\nb(x) ^ ^ c(x).\n", source="home.blnl")


def test_an_error_in_a_long_line_stays_short():
    with pytest.raises(ParseError) as caught:
        parse_literals("a(x), " * 500 + "?" + "a(x), " * 500)
    _, shown, caret = str(caught.value).split("\n")
    assert len(shown) < 200
    assert shown[len(caret) - 1] == "?"


def test_limits_and_non_text_are_refused():
    parse_formula("!" * MAX_NESTING + "x=y")
    with pytest.raises(LimitError, match="nesting"):
        parse_formula("!" * 5000 + "x=y")
    with pytest.raises(ParseError):
        parse_formula("!" * 5000 + "x=y ^ ?")
    with pytest.raises(LimitError, match="characters"):
        parse_query(" " * (MAX_QUERY_CHARACTERS + 1))
    with pytest.raises(InputError, match="expected text"):
        parse_query(None)


def test_importing_loads_no_heavy_library():
    script = (
        "import sys, situated.bln.template;"
        "assert not {'lark', 'scipy', 'networkx', 'numba'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_plain_query_is_read_as_the_grammar_reads_it():
    chooser = random.Random(0)
    pieces = ["IsA(x,Pan)", "!UsedFor( x , beat eggs )", "Not(x,*)", "Exists(a,b_2)", "At(é,3)"]
    for _ in range(300):
        targets, evidence = (chooser.choices(pieces, k=chooser.randint(n, 2)) for n in (1, 0))
        text = f"P({', '.join(targets)}{' |' * bool(evidence)}{' ,'.join(evidence)})"
        if (plain := parser._plain_query(text)) is not None:
            assert plain == parser._parse(text, "query", None)
    assert parser._plain_query("P(UsedFor(x,*) | IsA(x,Frying_pan), !HasProperty(x,Wet))")
