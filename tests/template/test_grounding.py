import re
from pathlib import Path

import pytest

from situated.bln.template import (
    Atom,
    Constraint,
    CyclicGroundingError,
    Definition,
    EvidenceError,
    Fragment,
    Function,
    Model,
    ModelError,
    NoFragmentError,
    UndeclaredError,
    UnsatisfiableError,
    WrongTypeError,
    ask,
    ground,
    map_atoms,
    parse_formula,
    parse_literals,
)
from situated.common.errors import InputError, LimitError
from situated.common.limits import MAX_NESTING
from situated.inference import Table

COIN = Table([0.5, 0.5])
COPY = Table([[1, 0], [0, 1]])


def atoms(text):
    return tuple(literal.atom for literal in parse_literals(text))


def fragment(text, cpf):
    child, *parents = atoms(text.replace("|", ","))
    return Fragment(child, tuple(parents), cpf)


HOME = Model(
    [
        Function("sharp", ("thing",)),
        Function("cuts", ("thing",)),
        Function("size", ("thing",), ("Small", "Large")),
        Function("inside", ("thing", "place")),
    ],
    [
        fragment("sharp(x)", COIN),
        fragment("cuts(x) | sharp(x)", COPY),
        fragment("size(x)", COIN),
        fragment("inside(x,p)", COIN),
    ],
    entities={"place": ["Box", "Sink"]},
)


def constrained(*texts, base=HOME):
    return Model(constraints=[Constraint(parse_formula(text)) for text in texts], base=base)


def ground_atoms(*arguments, **options):
    return {str(atom) for atom in ground(*arguments, **options).names}


def test_only_what_bears_on_the_atoms_is_ground():
    asked, objects = atoms("cuts(Knife)"), {"thing": ["Knife", "Ball"]}
    needed = {"cuts(Knife)", "sharp(Knife)"}
    assert ground_atoms(HOME, asked, objects=objects) == needed
    model = constrained("sharp(x) => !inside(x,Box)")
    assert ground_atoms(model, asked, objects=objects) == needed | {"inside(Knife,Box)"}
    assert len(ground_atoms(model, objects=objects)) == 2 * (3 + 2)


def test_extending_leaves_the_base_alone():
    Model([Function("wet", ("thing",))], [fragment("wet(Mop)", COIN)], base=HOME)
    assert "wet" not in HOME.functions
    assert ground_atoms(HOME) == set()


def test_listed_variables_override_letter_case():
    children = [Atom("IsA", ("x", name)) for name in ("iPod", "7_up")]
    model = Model(
        [Function("IsA", ("object", "concept"))],
        [Fragment(child, (), COIN, variables=("x",)) for child in children],
    )
    assert ground_atoms(model, objects={"object": ["iPod"]}) == {"IsA(iPod,iPod)", "IsA(iPod,7_up)"}
    with pytest.raises(NoFragmentError, match=r"IsA\(y,Sock\)"):
        ground(model, atoms("IsA(y,Sock)"))


def test_a_parent_narrows_a_fragment_to_a_subtype():
    model = Model(
        [Function("on", ("lamp",)), Function("warm", ("thing",))],
        [
            fragment("on(x)", COIN),
            fragment("warm(x) | on(x)", COPY),
            fragment("warm(x)", Table([0.9, 0.1])),
        ],
        supertypes={"lamp": "thing"},
        entities={"lamp": ["Torch"], "thing": ["Cup"]},
        combining_rules={"warm": "noisy-or"},
    )
    answer = ask(model, [[literal] for literal in parse_literals("warm(Torch), warm(Cup)")])
    assert [found.probability for found in answer.estimates] == pytest.approx([1 - 0.5 * 0.9, 0.1])
    with pytest.raises(WrongTypeError, match="Cup has the type thing"):
        ground(model, atoms("on(Cup)"))


def test_a_repeated_variable_matches_equal_arguments_only():
    model = Model([Function("near", ("thing", "thing"))], [fragment("near(x,x)", COIN)])
    assert ground_atoms(model, atoms("near(A,A)")) == {"near(A,A)"}
    with pytest.raises(NoFragmentError):
        ground(model, atoms("near(A,B)"))


def test_a_closed_world_function_needs_no_fragment():
    model = Model([Function("dirty", ("place",))], closed_world=["dirty"], base=HOME)
    assert ground(model).evidence == {"dirty(Box)": "False", "dirty(Sink)": "False"}
    demanding, dirty = constrained("dirty(Sink)", base=model), parse_literals("dirty(Sink)")
    assert ask(demanding, [dirty], dirty).estimates[0].probability == 1
    with pytest.raises(UnsatisfiableError, match="closed world"):
        ask(demanding, [dirty])


def test_a_chain_may_be_longer_than_the_recursion_limit():
    steps = [Atom("lit", (str(number),)) for number in range(3000)]
    links = [Fragment(steps[number], (steps[number - 1],), COPY) for number in range(1, 3000)]
    model = Model([Function("lit", ("step",))], [Fragment(steps[0], (), COIN), *links])
    assert len(ground(model, steps[-1:]).network) == 3000


@pytest.mark.parametrize(
    ("text", "error", "message"),
    [
        ("blunt(x)", UndeclaredError, "function blunt"),
        ("sharp(x,y)", WrongTypeError, "number of arguments"),
        ("inside(x,x)", WrongTypeError, "both the types thing and place"),
        ("sharp(Box)", WrongTypeError, "Box has the type place"),
        ("inside(x,Bocks)", UndeclaredError, "Bocks .* not a declared place"),
        ("size(x)=small", UndeclaredError, "Small, Large"),
        ("size(x)", UndeclaredError, "Small, Large"),
        ("sharp(x) v x=y", WrongTypeError, "y has no type"),
    ],
)
def test_a_statement_must_fit_the_declarations(text, error, message):
    with pytest.raises(error, match=message):
        constrained(text)


@pytest.mark.parametrize(
    ("extension", "message"),
    [
        ({"functions": [Function("sharp", ())]}, "declared twice"),
        ({"supertypes": {"thing": "place", "place": "thing"}}, "subtype of itself"),
        ({"entities": {"animal": ["Cat"]}}, "type animal"),
        ({"entities": {"thing": "Cup"}}, "list of names"),
        ({"entities": {"thing": ["x"]}, "fragments": [fragment("cuts(x)", COIN)]}, "looks like"),
        ({"combining_rules": {"cuts": "sum"}}, "unknown combining rule"),
        ({"combining_rules": {"size": "max"}}, "boolean"),
        ({"closed_world": ["wet"]}, "undeclared"),
        ({"constraints": ["sharp(x)"]}, "expected Constraint"),
        ({"fragments": [Definition(*atoms("cuts(x)"), parse_formula("sharp(y)"))]}, "over y"),
        ({"fragments": [fragment("cuts(x)", COIN)]}, "give cuts a combining rule"),
        ({"fragments": [Fragment(Atom("cuts", "x"), (), COIN)]}, "must be a tuple"),
        ({"facts": parse_literals("size(Cup)=Huge")}, "Small, Large"),
    ],
)
def test_an_ill_formed_model_is_named(extension, message):
    with pytest.raises(ModelError, match=message):
        ground(Model(**extension, base=HOME), atoms("cuts(Knife)"))


def test_a_cycle_is_named():
    model = Model(
        HOME.functions.values(),
        [fragment("sharp(x) | cuts(x)", COPY), fragment("cuts(x) | sharp(x)", COPY)],
    )
    with pytest.raises(CyclicGroundingError, match=r"sharp\(Axe\) -> cuts\(Axe\)"):
        ground(model, atoms("cuts(Axe)"))


@pytest.mark.parametrize(
    "texts", [["sharp(x) ^ x != x"], ["sharp(x)", "!sharp(Axe)"], ["sharp(x)", "!cuts(x)"]]
)
def test_unsatisfiable_constraints_are_named(texts):
    with pytest.raises(UnsatisfiableError) as caught:
        ask(constrained(*texts), [parse_literals("cuts(Axe)")])
    assert all(str(parse_formula(text)) in str(caught.value) for text in texts)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sharp(axe), !sharp(AXE)", "contradictory evidence: sharp(axe) and !sharp(AXE)"),
        ("sharp(axe), size(axe)=Small, !cuts(AXE)", "sharp(axe) and !cuts(AXE) cannot hold"),
        ("size(axe)=Large", "size(axe)=Large and the constraint size(x)=Small (for x=Axe)"),
        ("sharp(axe), inside(axe,box)", "the constraint sharp(x) => !inside(x,Box) (for x=Axe)"),
    ],
)
def test_bad_evidence_is_named_as_written(text, message):
    def rename(atom):
        return Atom(atom.function, tuple(name.capitalize() for name in atom.arguments))

    evidence = [map_atoms(literal, rename) for literal in parse_literals(text)]
    model = constrained("size(x)=Small", "sharp(x) => !inside(x,Box)")
    with pytest.raises(EvidenceError, match=re.escape(message)):
        ask(model, [parse_literals("cuts(Axe)")], evidence)


@pytest.mark.parametrize("text", ["cuts(Ball)", "cuts(Axe), sharp(Axe)"])
def test_a_grounding_refuses_what_it_lacks(text):
    with pytest.raises(InputError, match="not in this grounding"):
        ground(HOME, atoms("cuts(Axe)")).ask([parse_literals(text)])


@pytest.mark.parametrize(
    "model",
    [
        constrained("sharp(a) v sharp(b) v sharp(c) v sharp(d)"),
        Model([Function("row", ("thing",) * 4)], [fragment("row(a,b,c,d)", COIN)]),
        Model([Function("row", ("thing",) * 4)], closed_world=["row"]),
    ],
)
def test_a_huge_grounding_is_refused_before_it_is_made(model):
    with pytest.raises(LimitError, match="ground fragments"):
        ground(model, objects={"thing": [f"T{number}" for number in range(1000)]})


@pytest.mark.parametrize("layer", ["({} => cuts(x))", "({} <=> cuts(x))", "(cuts(x) v {})"])
def test_a_formula_at_the_nesting_limit_can_be_used(layer):
    text = "sharp(x)"
    for _ in range(MAX_NESTING):
        text = layer.format(text)
    model = constrained(str(map_atoms(parse_formula(text), lambda atom: atom)))
    assert "sharp(Axe)" in ground_atoms(model, atoms("cuts(Axe)"))


def test_evidence_may_be_an_iterator():
    answer = ask(HOME, [parse_literals("cuts(Axe)")], iter(parse_literals("sharp(Axe)")))
    assert answer.estimates == ((1.0, 0.0),)


def test_the_documented_examples_run():
    page = (Path(__file__).parents[2] / "docs" / "own-models.md").read_text(encoding="utf-8")
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), {})
