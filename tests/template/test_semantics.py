"""Answers against sums over every possible world, written without the grounder."""

import math
import random
from itertools import product

import numpy as np
import pytest

from situated.bln.template import (
    And,
    Atom,
    Constraint,
    Definition,
    Equal,
    Exists,
    ForAll,
    Fragment,
    Function,
    Iff,
    Implies,
    Literal,
    Model,
    Not,
    Or,
    UnsatisfiableError,
    ask,
    ground,
    parse_formula,
    parse_literals,
    parse_query,
)
from situated.inference import BOOLEAN, Table

THINGS = ("Cup", "Pan")
COLOURS = ("Red", "Green", "Blue")


def atom(text):
    return parse_literals(text)[0].atom


def random_table(rng, *shape):
    return Table(rng.dirichlet(np.ones(shape[-1]), shape[:-1]))


def probability(model, text, **options):
    query = parse_query(text)
    return ask(model, [query.targets], query.evidence, **options).estimates[0].probability


def holds(formula, world, binding):
    def entity(name):
        return binding.get(name, name)

    match formula:
        case Literal(Atom(function, arguments), value):
            return world[Atom(function, tuple(map(entity, arguments)))] == value
        case Equal(left, right):
            return entity(left) == entity(right)
        case Not(operand):
            return not holds(operand, world, binding)
        case Implies(left, right):
            return holds(left, world, binding) <= holds(right, world, binding)
        case Iff(left, right):
            return holds(left, world, binding) == holds(right, world, binding)
        case And(operands) | Or(operands):
            results = (holds(operand, world, binding) for operand in operands)
        case Exists(variables, operand) | ForAll(variables, operand):
            results = (
                holds(operand, world, binding | dict(zip(variables, names, strict=True)))
                for names in product(THINGS, repeat=len(variables))
            )
    return all(results) if isinstance(formula, And | ForAll) else any(results)


@pytest.fixture(scope="module")
def kitchen():
    """A model of colours, heat and nearness, and each of its worlds with its probability."""
    rng = np.random.default_rng(0)
    colour, hot, near = random_table(rng, 3), random_table(rng, 3, 2), random_table(rng, 2, 2, 2)
    model = Model(
        [
            Function("colour", ("thing",), COLOURS),
            Function("hot", ("thing",)),
            Function("near", ("thing", "thing")),
        ],
        [
            Fragment(atom("colour(x)"), (), colour),
            Fragment(atom("hot(x)"), (atom("colour(x)"),), hot),
            Fragment(atom("near(x,y)"), (atom("hot(x)"), atom("hot(y)")), near),
        ],
        entities={"thing": THINGS},
    )
    worlds = []
    pairs = list(product(range(2), repeat=2))
    for colours, heats, nears in product(
        product(range(3), repeat=2), pairs, np.ndindex(2, 2, 2, 2)
    ):
        world, weight = {}, 1.0
        for thing, shade, heat in zip(THINGS, colours, heats, strict=True):
            world[Atom("colour", (thing,))] = COLOURS[shade]
            world[Atom("hot", (thing,))] = BOOLEAN[heat]
            weight *= colour.probabilities[shade] * hot.probabilities[shade, heat]
        for (first, second), state in zip(pairs, nears, strict=True):
            world[Atom("near", (THINGS[first], THINGS[second]))] = BOOLEAN[state]
            weight *= near.probabilities[heats[first], heats[second], state]
        worlds.append((world, weight))
    return model, worlds


def mass(worlds, *formulas):
    return sum(weight for world, weight in worlds if holds(And(formulas), world, {}))


def random_formula(rng, depth):
    first, second = rng.choices(["x", "y", *THINGS], k=2)
    if depth == 0:
        return rng.choice(
            [
                Literal(Atom("colour", (first,)), rng.choice(COLOURS)),
                Literal(Atom("hot", (first,)), rng.choice(BOOLEAN)),
                Literal(Atom("near", (first, second))),
                Or((Literal(Atom("near", (first, second))), Equal(first, second))),
            ]
        )
    left, right = (random_formula(rng, rng.randrange(depth)) for _ in range(2))
    variable = rng.choice("xy")
    body = rng.choice([Implies, Iff])(Literal(Atom("hot", (variable,))), left)
    return rng.choice(
        [
            Not(left),
            And((left, right)),
            Or((left, right)),
            Implies(left, right),
            Iff(left, right),
            Exists((variable,), body),
            ForAll((variable,), body),
        ]
    )


@pytest.mark.parametrize("seed", range(60))
def test_random_constraints(kitchen, seed):
    base, worlds = kitchen
    formula = random_formula(random.Random(seed), 3)
    model = Model(constraints=[Constraint(parse_formula(str(formula)))], base=base)
    allowed = [pair for pair in worlds if holds(ForAll(("x", "y"), formula), pair[0], {})]
    targets = [parse_literals(text) for text in ("hot(Cup)", "colour(Pan)=Red, !near(Cup,Pan)")]
    if not allowed:
        with pytest.raises(UnsatisfiableError):
            ground(model, targets=targets).ask(targets)
        return
    expected = [mass(allowed, *target) / mass(allowed) for target in targets]
    for answer in ask(model, targets), ground(model, targets=targets).ask(targets):
        assert [estimate.probability for estimate in answer.estimates] == pytest.approx(expected)


@pytest.mark.parametrize("method", ["exact", "lw", "gibbs"])
def test_every_method_honours_constraints(kitchen, method):
    base, worlds = kitchen
    rule = parse_formula("FORALL x,y (near(x,y) ^ x != y => !hot(x))")
    target, seen = parse_literals("hot(Cup), colour(Pan)=Red")
    model = Model(constraints=[Constraint(rule)], base=base)
    answer = ask(model, [[target]], [seen], method=method, seed=1)
    expected = mass(worlds, rule, seen, target) / mass(worlds, rule, seen)
    assert answer.method == method
    assert answer.estimates[0].probability == pytest.approx(expected, abs=0.02)


def test_a_quantified_variable_can_range_over_values(kitchen):
    base, worlds = kitchen
    rule = parse_formula("FORALL c (colour(Cup)=c <=> colour(Pan)=c)")
    same = Or(tuple(And(parse_literals(f"colour(Cup)={c}, colour(Pan)={c}")) for c in COLOURS))
    expected = mass(worlds, same, *parse_literals("hot(Cup)")) / mass(worlds, same)
    model = Model(constraints=[Constraint(rule)], base=base)
    assert probability(model, "P(hot(Cup))") == pytest.approx(expected)


@pytest.mark.parametrize("text", ["EXIST y (near(x,y) ^ hot(y))", "FORALL y (!near(y,x))"])
def test_definitions_aggregate(kitchen, text):
    base, worlds = kitchen
    definition = Definition(atom("risky(x)"), parse_formula(text))
    model = Model([Function("risky", ("thing",))], [definition], base=base)
    risky = parse_formula(text.replace("x", "Cup"))
    expected = mass(worlds, risky, *parse_literals("hot(Pan)")) / mass(worlds, risky)
    assert probability(model, "P(hot(Pan) | risky(Cup))") == pytest.approx(expected)


def test_a_grounding_answers_again_with_other_evidence(kitchen):
    model, worlds = kitchen
    colour = atom("colour(Cup)")
    grounding = ground(model, [colour, atom("near(Cup,Pan)")])
    for seen in parse_literals("near(Cup,Pan), !near(Cup,Pan)"):
        joint = np.array([mass(worlds, seen, Literal(colour, value)) for value in COLOURS])
        answer = grounding.ask(evidence=[seen], distributions=[colour])
        assert answer.distribution(colour) == pytest.approx(joint / joint.sum())


def test_soft_evidence_weighs_worlds(kitchen):
    model, worlds = kitchen
    red, hot, cold = parse_literals("colour(Cup)=Red, hot(Cup), !hot(Cup)")
    expected = (4 * mass(worlds, red, hot) + mass(worlds, red, cold)) / (
        4 * mass(worlds, hot) + mass(worlds, cold)
    )
    found = probability(model, "P(colour(Cup)=Red)", soft_evidence={hot.atom: [0.2, 0.8]})
    assert found == pytest.approx(expected)


@pytest.mark.parametrize(
    "text", ["hot(Cup), !hot(Cup)", "!hot(Cup), !hot(Cup)", "colour(Cup)=Red, colour(Cup)=Blue"]
)
def test_conjunctions_that_repeat_an_atom(kitchen, text):
    model, worlds = kitchen
    assert probability(model, f"P({text})") == pytest.approx(mass(worlds, *parse_literals(text)))


def test_facts_and_a_closed_world_are_evidence(kitchen):
    base, worlds = kitchen
    model = Model(closed_world=["near"], facts=parse_literals("near(Pan,Pan)"), base=base)
    seen = parse_literals("near(Pan,Pan), near(Cup,Pan), !near(Pan,Cup), !near(Cup,Cup)")
    expected = mass(worlds, *seen, *parse_literals("hot(Cup)")) / mass(worlds, *seen)
    assert probability(model, "P(hot(Cup) | near(Cup,Pan))") == pytest.approx(expected)
    assert probability(model, "P(near(Cup,Pan))") == 0


MERGES = {
    "noisy-or": lambda rows: 1 - np.prod(1 - rows, axis=0),
    "noisy-and": lambda rows: np.prod(rows, axis=0),
    "max": lambda rows: np.max(rows, axis=0),
    "min": lambda rows: np.min(rows, axis=0),
    "average": lambda rows: np.mean(rows, axis=0),
}


def smoke_model(rule, values, rooms):
    """`smoke()` has a fragment for each room's heat, and one without parents."""
    rng = np.random.default_rng(1)
    given_heat, draught = random_table(rng, 2, len(values)), random_table(rng, len(values))
    model = Model(
        [Function("hot", ("room",)), Function("smoke", (), values)],
        [
            Fragment(atom("hot(r)"), (), Table([0.7, 0.3])),
            Fragment(atom("smoke()"), (atom("hot(r)"),), given_heat),
            Fragment(atom("smoke()"), (), draught),
        ],
        entities={"room": [f"R{number}" for number in range(rooms)]},
        combining_rules={"smoke": rule},
    )
    return model, given_heat.probabilities, draught.probabilities


@pytest.mark.parametrize(
    ("rule", "values"),
    [(rule, BOOLEAN) for rule in MERGES]
    + list(product(["average", "noisy-or-n", "noisy-and-n", "max-n", "min-n"], [BOOLEAN, COLOURS])),
)
def test_combining_rules(rule, values):
    model, given_heat, draught = smoke_model(rule, values, rooms=4)
    joint = [0.0, 0.0]
    for heats in product(range(2), repeat=4):
        merged = MERGES[rule.removesuffix("-n")](np.array([*given_heat[list(heats)], draught]))
        chance = merged[1] / merged.sum() if rule.endswith("-n") else merged[1]
        joint[heats[0]] += chance * math.prod(0.3 if heat else 0.7 for heat in heats)
    assert probability(model, f"P(smoke()={values[1]})") == pytest.approx(sum(joint))
    found = probability(model, f"P(hot(R0) | smoke()={values[1]})")
    assert found == pytest.approx(joint[1] / sum(joint))


@pytest.mark.parametrize("rule", [*MERGES, "max-n", "noisy-or-n"])
def test_no_table_is_exponential_in_the_parents(rule):
    base, _, _ = smoke_model(rule, BOOLEAN, rooms=60)
    model = Model(constraints=[Constraint(parse_formula("EXIST r (hot(r))"))], base=base)
    assert max(table.size for table in ground(model).network.graph.tables) < 200
