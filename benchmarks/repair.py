"""Plan repair: how often it is right in each style of PDDL, and how long it takes.

Each row of scenarios/substitutions.tsv becomes a problem in every style, half of them with an old
plan. A repair is right if it does the job with an acceptable object, or refuses if there is none.
"""

import argparse
import os
import statistics
import tempfile
from pathlib import Path

from timing import duration, hardware, print_table

from situated import scenarios
from situated.bln import SituatedError, network_for_substitution
from situated.common.tables import read_table
from situated.scenarios.repair import NothingSuitableError, repair

SCENARIOS = Path(scenarios.__file__).parent
EXAMPLES = {"recipe": "pan1", "laundry": "detergent", "cleaning": "rag"}
STYLES = ("type", "kind predicate", "capability", "use as object", "constant", "name only")

DOMAIN = """(define (domain job) (:requirements :strips :typing)
  (:types place task thing - object {types}) (:constants {constants})
  (:predicates (robot-at ?p - place) (at ?t - thing ?p - place) (holding ?t - thing) (done)
               {predicates})
  (:action go :parameters (?a ?b - place) :precondition (robot-at ?a)
    :effect (and (not (robot-at ?a)) (robot-at ?b)))
  (:action take :parameters (?t - thing ?p - place) :precondition (and (robot-at ?p) (at ?t ?p))
    :effect (and (not (at ?t ?p)) (holding ?t)))
  (:action {action} :parameters ({parameter}) :precondition (and (holding {tool}) {needs})
    :effect (done)))"""
PROBLEM = """(define (problem job) (:domain job) (:objects {places} - place {objects})
  (:init (robot-at p0) {facts}) (:goal (done)))"""


def write_job(folder, style, missing, purpose, others, places=3):
    """Write the domain, problem and plan, and return the id that each word has in them."""
    kinds = {word: word.replace(" ", "-") for word in [missing, *others]}
    is_anonymous = style in ("type", "kind predicate")
    ids = {word: f"o{n}" if is_anonymous else f"{kinds[word]}_1" for n, word in enumerate(kinds)}
    lost, use = ids[missing], purpose.replace(" ", "-")
    types = {ids[word]: kinds[word] if style == "type" else "thing" for word in kinds}
    facts = [f"(at {name} p{n % places})" for n, name in enumerate(types)]
    parts = dict.fromkeys(("types", "constants", "predicates", "needs"), "")
    parts |= {"action": use, "parameter": f"?t - {types[lost]}", "tool": "?t"}
    if style == "type":
        parts["types"] = " ".join(kinds.values()) + " - thing"
    elif style == "kind predicate":
        parts["predicates"] = " ".join(f"(is-{kind} ?t - thing)" for kind in kinds.values())
        parts["needs"] = f"(is-{kinds[missing]} ?t)"
        facts += [f"(is-{kinds[word]} {ids[word]})" for word in kinds]
    elif style == "capability":
        parts |= {"action": "finish", "predicates": f"(can-{use} ?t - thing)"}
        parts["needs"] = f"(can-{use} ?t)"
        facts.append(f"(can-{use} {lost})")
    elif style == "use as object":
        parts |= {"action": "finish", "predicates": "(used-for ?t - thing ?u - task)"}
        parts |= {"constants": f"{use} - task", "needs": f"(used-for ?t {use})"}
        facts.append(f"(used-for {lost} {use})")
    elif style == "constant":
        parts |= {"constants": f"{lost} - {types.pop(lost)}", "parameter": "", "tool": lost}
    problem = PROBLEM.format(
        places=" ".join(f"p{n}" for n in range(places)),
        objects=" ".join(f"{name} - {kind}" for name, kind in types.items()),
        facts=" ".join(facts),
    )
    last = f"({parts['action']} {lost if parts['parameter'] else ''})"
    (folder / "domain.pddl").write_text(DOMAIN.format(**parts))
    (folder / "problem.pddl").write_text(problem)
    (folder / "plan.txt").write_text(f"(take {lost} p0)\n{last}\n")
    return ids


def timed(folder, missing, with_plan):
    """The repair or its refusal, and the CPU seconds spent here and in the planner's processes."""
    start = sum(os.times()[:4])
    plan = folder / "plan.txt" if with_plan else None
    try:
        outcome = repair(folder / "domain.pddl", folder / "problem.pddl", missing, plan)
    except SituatedError as error:
        outcome = error
    return outcome, sum(os.times()[:4]) - start


def choice_in(outcome, ids):
    """The word for what the plan takes, None for "nothing suitable", or any other refusal."""
    if isinstance(outcome, SituatedError):
        return None if isinstance(outcome, NothingSuitableError) else str(outcome)
    taken = next(step.split()[1] for step in outcome.plan if step.startswith("(take"))
    return next(word for word, name in ids.items() if name == taken)


def style_rows(folder, cases, show_differences):
    tops = []
    for missing, purpose, others, _ in cases:
        network = network_for_substitution(missing, purpose, others)
        tops.append(next((s.name for s in network.substitutes(missing, purpose, others)), None))
    right = sum(top in case[3] for top, case in zip(tops, cases, strict=True))
    yield "`substitutes` itself", f"{right / len(cases):.2f}", "", ""
    for at, style in enumerate(STYLES):
        right, same, seconds = 0, 0, []
        for row, (missing, purpose, others, acceptable) in enumerate(cases):
            ids = write_job(folder, style, missing, purpose, others)
            outcome, spent = timed(folder, ids[missing], with_plan=(at + row) % 2 == 0)
            choice, top = choice_in(outcome, ids), tops[row]
            right, same = right + (choice in acceptable), same + (choice == top)
            seconds.append(spent)
            if show_differences and choice != top:
                print(f"{missing}, to {purpose}: {choice}, where `substitutes` has {top}")
        shares = (f"{count / len(cases):.2f}" for count in (right, same))
        yield style, *shares, duration(statistics.median(seconds))


def time_rows(folder, cases):
    for name, missing in EXAMPLES.items():
        outcome, spent = timed(SCENARIOS / "plans" / name, missing, with_plan=True)
        yield name, len(outcome.plan), duration(spent)
    words = sorted({word for case in cases for word in case[2]} - {"frying pan"})[:100]
    write_job(folder, "capability", "frying pan", "saute", words, places=20)
    outcome, spent = timed(folder, "frying pan", with_plan=False)
    yield f"{len(words)} objects in 20 places", len(outcome.plan), duration(spent)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--every", type=int, default=1, help="use every Nth row only")
    parser.add_argument("--differences", action="store_true", help="list each disagreement")
    arguments = parser.parse_args()
    columns = ["missing", "purpose", "available", "acceptable"]
    rows = [row.cells for row in read_table(SCENARIOS / "substitutions.tsv", columns)]
    cases = [
        (
            row["missing"],
            row["purpose"],
            row["available"].split(","),
            row["acceptable"].split(",") if row["acceptable"] else [None],
        )
        for row in rows
    ]
    print(hardware())
    with tempfile.TemporaryDirectory() as scratch:
        chosen = cases[:: arguments.every]
        print_table(
            f"{len(chosen)} substitutions in each style of PDDL",
            ["style", "right", "same as `substitutes`", "median CPU time"],
            style_rows(Path(scratch), chosen, arguments.differences),
        )
        header = ["problem", "steps", "CPU time"]
        print_table("One repair, after imports", header, time_rows(Path(scratch), cases))


if __name__ == "__main__":
    main()
