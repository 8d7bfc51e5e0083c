"""Plan repair: how often it is right, and how long it takes beside Fast Downward alone.

Public problems: each row of a cases.tsv names an object to declare missing, and a decoy with the
same facts. A repair is right if its plan uses neither, and Fast Downward solves the written files.

Styles: each row of scenarios/substitutions.tsv becomes a problem in every style, half of them with
an old plan. A repair is right if it uses an acceptable object, or refuses if there is none.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from importlib.util import find_spec
from pathlib import Path

from timing import duration, hardware, print_table, ratio

from situated import scenarios
from situated.bln import SituatedError, network_for_substitution
from situated.common.tables import read_table
from situated.scenarios.repair import FILE_NAMES, NothingSuitableError, repair

SCENARIOS = Path(scenarios.__file__).parent
CASES = Path(__file__).parents[2] / "shared" / "data" / "plans" / "cases.tsv"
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


def run(command, folder):
    """The finished process, its wall time, and its CPU time with that of its children."""
    wall, cpu = time.perf_counter(), sum(os.times()[2:4])
    process = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    return process, time.perf_counter() - wall, sum(os.times()[2:4]) - cpu


def public_case(folder, domain, problem, missing, decoy):
    """Why the repair is wrong, or None, and the command's times as ratios to Fast Downward's."""
    package = Path(find_spec("up_fast_downward").origin).parent
    planner = [sys.executable, package / "downward" / "fast-downward.py", "--alias", "lama-first"]
    situated = [Path(sys.executable).with_name("situated"), "repair", "--json", "--write", folder]
    _, planner_wall, planner_cpu = run([*planner, domain, problem], folder)
    process, wall, cpu = run([*situated, domain, problem, "--missing", missing], folder)
    if process.returncode:
        failure = process.stderr.strip().splitlines()[-1]
    else:
        plan = json.loads(process.stdout)["plan"]
        used = {missing, decoy} & {word for step in plan for word in step.strip("()").split()}
        failure = f"the plan uses {', '.join(sorted(used))}" if used else None
        if run([*planner, *FILE_NAMES[:2]], folder)[0].returncode:
            failure = "Fast Downward does not solve the written files"
    return failure, wall / planner_wall, cpu / planner_cpu


def report_public_cases(folder, path):
    results = {}
    for row in read_table(path, ["domain", "problem", "missing", "decoy"]):
        domain, problem = (path.resolve().parent / row.cells[k] for k in ("domain", "problem"))
        outcome = public_case(folder, domain, problem, row.cells["missing"], row.cells["decoy"])
        results[row.cells["problem"]] = outcome
    sets = {"all": list(results.values())}
    for name, outcome in results.items():
        sets.setdefault(name.partition("/")[0], []).append(outcome)
    rows = []
    for name, outcomes in sets.items():
        failures, *times = zip(*outcomes, strict=True)
        medians = (ratio(statistics.median(ratios)) for ratios in times)
        rows.append([name, f"{failures.count(None)} of {len(failures)}", *medians])
    header = ["set", "right", "median wall time", "median CPU time"]
    print_table(
        "The whole command, as a ratio to Fast Downward on the intact problem", header, rows
    )
    failed = [(name, failure) for name, (failure, *_) in results.items() if failure]
    print_table("Failures", ["problem", "cause"], failed)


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


def steps_in(outcome):
    return outcome if isinstance(outcome, SituatedError) else len(outcome.plan)


def time_rows(folder, cases):
    for name, missing in EXAMPLES.items():
        outcome, spent = timed(SCENARIOS / "plans" / name, missing, with_plan=True)
        yield name, steps_in(outcome), duration(spent)
    words = sorted({word for case in cases for word in case[2]} - {"frying pan"})[:100]
    write_job(folder, "capability", "frying pan", "saute", words, places=20)
    outcome, spent = timed(folder, "frying pan", with_plan=False)
    yield f"{len(words)} objects in 20 places", steps_in(outcome), duration(spent)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--every", type=int, default=1, help="use every Nth row only")
    parser.add_argument("--differences", action="store_true", help="list each disagreement")
    parser.add_argument("--cases", type=Path, default=CASES, help="a table of public problems")
    parser.add_argument("--only", choices=["public", "styles"])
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
        if arguments.only != "styles" and arguments.cases.exists():
            report_public_cases(Path(scratch), arguments.cases)
        if arguments.only == "public":
            return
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
