"""Learning, against counts made by plain loops."""

import random
from itertools import product

import numpy as np
import pytest

from situated.bln.template import (
    Database,
    Definition,
    EvidenceError,
    Fragment,
    Function,
    Literal,
    Model,
    World,
    WrongTypeError,
    ask,
    learn,
    parse_database,
    parse_formula,
    parse_literals,
)
from situated.common.errors import InputError, LimitError
from situated.inference import NoisyOr, Table

COLOURS = ("Red", "Green", "Blue")
colour = Function("colour", ("thing",), COLOURS)
near = Function("near", ("thing", "thing"))
lit = Function("lit", ("lamp",))
bright = Function("bright", ("thing",))
FUNCTIONS = [colour, near, lit, bright]
LAMPS, THINGS = ["L1", "L2", "L3"], ["L1", "L2", "L3", "A", "B", "C", "D"]
ANY = Table([0.5, 0.5])


def model_of(*fragments):
    return Model(FUNCTIONS, fragments, supertypes={"lamp": "thing"})


@pytest.mark.parametrize("seed", range(5))
def test_counts_are_those_of_plain_loops(seed):
    rng = random.Random(seed)
    colours = {thing: rng.randrange(3) for thing in THINGS[1:]}  # One is unknown.
    close = {pair for pair in product(THINGS, THINGS) if rng.random() < 0.4}
    on = {lamp for lamp in LAMPS if rng.random() < 0.6}
    facts = [Literal(colour(thing), COLOURS[at]) for thing, at in colours.items()]
    facts += [*(Literal(near(*pair)) for pair in sorted(close)), *map(Literal, map(lit, on))]
    model = model_of(
        Definition(bright("x"), parse_formula("EXIST l (lit(l) ^ near(l,x) ^ l != x)")),
        Fragment(near("x", "y"), (colour("y"), near("y", "x"), near("x", "x")), ANY),
        Fragment(lit("l"), (near("A", "l"), bright("l")), ANY),
        Fragment(colour("x"), (lit("l"),), ANY, where=parse_formula("near(x,l) <=> colour(l)=Red")),
    )
    pairs, lamps, guarded = np.zeros((3, 2, 2, 2)), np.zeros((2, 2, 2)), np.zeros((2, 3))
    for x, y in product(THINGS, colours):
        pairs[colours[y], int((y, x) in close), int((x, x) in close), int((x, y) in close)] += 1
    for lamp in LAMPS:
        is_bright = any((other, lamp) in close for other in on - {lamp})
        lamps[int(("A", lamp) in close), int(is_bright), int(lamp in on)] += 1
        for x in colours:
            guarded[int(lamp in on), colours[x]] += ((x, lamp) in close) == (colours.get(lamp) == 0)

    database = Database(facts, {"lamp": LAMPS})
    learnt = learn(model, [database, database], smoothing=0.5)
    assert learnt.counts[0] is None
    for at, counts in enumerate([2 * pairs, 2 * lamps, 2 * guarded], start=1):
        assert learnt.counts[at].tolist() == counts.tolist()
        expected = (counts + 0.5) / (counts + 0.5).sum(axis=-1, keepdims=True)
        assert learnt.model.fragments[at].cpf.probabilities == pytest.approx(expected)


def test_arrays_teach_what_facts_do_and_the_learnt_model_answers():
    kept = Fragment(near("x", "y"), (bright("x"),), NoisyOr([0.5]))
    model = model_of(
        Fragment(colour("x"), (), ANY), Fragment(bright("x"), (colour("x"),), ANY), kept
    )
    arrays = {"colour": np.array([0, 0, 0, 1]), "bright": np.array([1, 1, 0, 0])}
    facts = "colour(A)=Red colour(B)=Red colour(C)=Red colour(D)=Green bright(A) bright(B)"
    for data in (World(model, {"thing": "ABCD", "lamp": []}, arrays), parse_database(facts)):
        learnt = learn(model, [data], smoothing=0).model
        answer = ask(learnt, [parse_literals("bright(Z)"), parse_literals("near(Z,Z)")])
        assert [e.probability for e in answer.estimates] == pytest.approx([0.5, 0.25])
        assert learnt.fragments[1].cpf.probabilities[2].tolist() == [0.5, 0.5]  # Never seen.
    with pytest.raises(WrongTypeError, match="array of colour"):
        World(model, {"thing": "ABCD"}, {"colour": np.array([0, 0, 0, 7])})


@pytest.mark.parametrize(
    ("text", "smoothing", "error", "message"),
    [
        ("near(A,B) !near(A,B)", 1, EvidenceError, r"near\(A,B\) is given two values"),
        ("near(A)", 1, WrongTypeError, "number of arguments"),
        ("thing = {1..10000}", 1, LimitError, "bindings to count"),
        ("near(A,B)", -1, InputError, "smoothing"),
        ("near(A,B)", float("nan"), InputError, "smoothing"),
    ],
)
def test_a_fault_is_named(text, smoothing, error, message):
    with pytest.raises(error, match=message):
        learn(model_of(Fragment(near("x", "y"), (), ANY)), [parse_database(text)], smoothing)


def test_evidence_cannot_undo_what_decided_where_a_fragment_applies():
    fragment = Fragment(bright("x"), (), ANY, where=parse_formula("!near(x,x)"))
    model = Model(FUNCTIONS, [fragment], closed_world=["near"])
    with pytest.raises(EvidenceError, match=r"the fact !near\(A,A\)"):
        ask(model, [parse_literals("bright(A)")], parse_literals("near(A,A)"))
