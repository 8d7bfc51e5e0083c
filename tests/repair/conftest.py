import subprocess
import sys
import warnings

import pytest

from situated.bln import build
from situated.scenarios.repair import FILE_NAMES, repair

KITCHEN = """(define (domain kitchen) (:requirements :adl :action-costs) {declarations}
  (:predicates (robot-at ?l) (at ?o ?l) (holding ?o) (clean ?o) (place ?l) (cooked) {predicates})
  {functions}
  (:action go :parameters (?a ?b) :precondition (and (robot-at ?a) (place ?b))
    :effect (and (not (robot-at ?a)) (robot-at ?b)))
  (:action pick-up :parameters (?o ?l) :precondition (and (robot-at ?l) (at ?o ?l))
    :effect (and (holding ?o) (not (at ?o ?l))))
  (:action {verb} :parameters ({parameters})
    :precondition (and (holding {tool}) (clean {tool}) {needs}) :effect (and (cooked) {effects}))
  {actions})"""
DINNER = """(define (problem dinner) (:domain kitchen) (:objects {objects} counter cabinet shelf)
  (:init (place counter) (place cabinet) (place shelf) (robot-at counter) {state} {facts})
  (:goal {goal}) {metric})"""
USUAL = {
    "declarations": "",
    "predicates": "(can-saute ?o)",
    "functions": "",
    "verb": "saute",
    "parameters": "?p",
    "tool": "?p",
    "needs": "(can-saute ?p)",
    "effects": "",
    "actions": "",
    "objects": "frying-pan saucepan sock",
    "state": """(at frying-pan cabinet) (at saucepan shelf) (at sock counter)
                (clean frying-pan) (clean saucepan) (clean sock)""",
    "facts": "(can-saute frying-pan)",
    "goal": "(cooked)",
    "metric": "",
}


@pytest.fixture(scope="session")
def network():
    pytest.importorskip("unified_planning")
    return build(["frying pan", "saucepan", "wok", "sock", "cabinet", "shelf", "counter"])


@pytest.fixture
def kitchen(tmp_path, network):
    """Writes the usual kitchen with some parts changed, and returns its two files."""

    def write(rename=None, **parts):
        paths = tmp_path / "domain.pddl", tmp_path / "problem.pddl"
        for path, template in zip(paths, (KITCHEN, DINNER), strict=True):
            text = template.format(**USUAL | parts)
            for old, new in (rename or {}).items():
                text = text.replace(old, new)
            path.write_text(text)
        return paths

    return write


@pytest.fixture
def mend(tmp_path, network):
    """Repairs, and has a fresh reading of the written files checked by the validator."""

    def run(files, missing="frying-pan", plan=None, **options):
        if plan is not None:
            (tmp_path / "plan.txt").write_bytes(plan.encode())
        path = None if plan is None else tmp_path / "plan.txt"
        mended = repair(*files, missing, path, **{"network": network} | options)
        assert is_accepted(*(mended.files[name] for name in FILE_NAMES))
        assert mended.files["repaired-plan.txt"].splitlines() == mended.plan
        return mended

    return run


@pytest.fixture
def is_translated(tmp_path):
    """Whether Fast Downward's translator reads a domain and a problem."""
    pytest.importorskip("fast_downward.translate")

    def run(*files):
        command = [sys.executable, "-m", "fast_downward.translate", *files]
        return subprocess.run(command, cwd=tmp_path, capture_output=True).returncode == 0

    return run


@pytest.fixture(name="is_accepted")
def is_accepted_fixture():
    return is_accepted


def is_accepted(domain, problem, plan):
    from unified_planning.engines import SequentialPlanValidator, TimeTriggeredPlanValidator
    from unified_planning.io import PDDLReader

    reader = PDDLReader()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        parsed = reader.parse_problem_string(domain, problem)
        plan = reader.parse_plan_string(parsed, plan)
        is_timed = plan.kind.name == "TIME_TRIGGERED_PLAN"
        validator = TimeTriggeredPlanValidator() if is_timed else SequentialPlanValidator()
        return validator.validate(parsed, plan).status.name == "VALID"
