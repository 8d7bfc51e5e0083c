"""The validator, against unified-planning's and against networkx."""

import random
from pathlib import Path

import networkx as nx
import pytest

from situated.scenarios.repair.reader import read_task
from situated.scenarios.repair.syntax import Source
from situated.scenarios.repair.task import Step
from situated.scenarios.repair.validator import cost_of, is_valid, shortened

INPUTS = Path(__file__).parent / "inputs"
SWITCHES = """(define (domain d) (:requirements :adl) (:types thing - object lamp - thing)
  (:predicates (on ?x - thing) (near ?x ?y - thing))
  (:action flip :parameters (?x - thing) :precondition (imply (on ?x) (exists (?y - lamp) (on ?y)))
    :effect (and (when (on ?x) (not (on ?x))) (when (not (on ?x)) (on ?x))))
  (:action spread :parameters (?x - lamp)
    :precondition (or (on ?x) (forall (?y - thing) (not (near ?y ?x))))
    :effect (forall (?y - thing) (when (and (near ?x ?y) (not (= ?x ?y))) (on ?y)))))"""
LIT = """(define (problem p) (:domain d) (:objects a b - lamp c - thing)
  (:init (near a b) (near a c) (near b b)) (:goal (and (on c) (not (on a)))))"""
ROADS = """(define (domain d) (:predicates (road ?a ?b) (joined ?a ?b) (apart ?a ?b))
  (:derived (joined ?a ?b) (road ?a ?b))
  (:derived (joined ?a ?b) (not (forall (?c) (not (and (road ?a ?c) (joined ?c ?b))))))
  (:derived (apart ?a ?b) (not (joined ?a ?b))))"""


def task_of(domain, problem):
    return read_task(Source("domain", domain), Source("problem", problem))


def verdicts(domain, problem, plans):
    """Ours and unified-planning's, for each plan."""
    pytest.importorskip("unified_planning")
    from unified_planning.engines import SequentialPlanValidator, TimeTriggeredPlanValidator
    from unified_planning.io import PDDLReader

    task, reader = task_of(domain, problem), PDDLReader()
    parsed = reader.parse_problem_string(domain, problem)
    validator = TimeTriggeredPlanValidator() if task.is_temporal else SequentialPlanValidator()
    theirs = (reader.parse_plan_string(parsed, "\n".join(map(str, plan))) for plan in plans)
    ours = [is_valid(task, plan) for plan in plans]
    assert 0.05 < sum(ours) / len(ours) < 0.95
    return ours, [validator.validate(parsed, plan).status.name == "VALID" for plan in theirs]


def test_random_plans():
    rng = random.Random(0)
    steps = [Step("flip", (x,)) for x in "abc"] + [Step("spread", (x,)) for x in "ab"]
    plans = [rng.choices(steps, k=rng.randint(1, 6)) for _ in range(150)]
    ours, theirs = verdicts(SWITCHES, LIT, plans)
    assert ours == theirs


def test_timed_plans_with_random_delays_and_durations():
    rng = random.Random(0)
    domain = (INPUTS / "durative" / "domain.pddl").read_text()
    problem = (INPUTS / "durative" / "problem.pddl").read_text()
    zeros = "(:init (= (distance kitchen kitchen) 0) (= (distance pantry pantry) 0)"
    plan = [
        Step("pick", ("r2", "pan1", "kitchen"), 1, 2),
        Step("move", ("r2", "kitchen", "pantry"), 3.5, 3),
        Step("move", ("r2", "pantry", "kitchen"), 7, 4),
        Step("fry", ("r2", "pan1", "kitchen"), 12, 7),
    ]
    plans = [
        [
            step._replace(
                start=step.start + rng.randint(-40, 40) / 100 + at / 1000,
                duration=step.duration + 2 * (rng.random() < 0.1),
            )
            for at, step in enumerate(plan)
        ]
        for _ in range(100)
    ]
    ours, theirs = verdicts(domain, problem.replace("(:init", zeros), plans)
    assert ours == theirs
    # That validator misses an "over all" condition that comes true only after the start.
    early = [*plan[:3], plan[3]._replace(start=10.9)]
    assert is_valid(task_of(domain, problem), plan)
    assert not is_valid(task_of(domain, problem), early)


@pytest.mark.parametrize("seed", range(5))
def test_derived_predicates_are_reachability(seed):
    graph = nx.gnp_random_graph(6, 0.25, seed=seed, directed=True)
    roads = " ".join(f"(road n{a} n{b})" for a, b in graph.edges)
    for end in range(1, 6):
        task = task_of(
            ROADS,
            f"(define (problem p) (:objects n0 n1 n2 n3 n4 n5) (:init {roads})"
            f"(:goal (apart n0 n{end})))",
        )
        assert is_valid(task, []) != nx.has_path(graph, 0, end)


def test_a_detour_is_taken_out():
    task = task_of(SWITCHES, LIT)
    steps = shortened(task, [Step("flip", (name,)) for name in "bc"])
    assert (steps, cost_of(task, steps)) == ([Step("flip", ("c",))], 1)
