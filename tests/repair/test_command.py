"""The command, the examples that ship, and every refusal of bad input."""

import json
import re
from pathlib import Path

import pytest
from click.testing import CliRunner

from situated import scenarios
from situated.cli.main import main
from situated.scenarios.repair import FILE_NAMES


def run(*arguments):
    return CliRunner().invoke(main, ["repair", *map(str, arguments)], catch_exceptions=False)


def refusal(*arguments):
    result = run(*arguments)
    assert result.exit_code != 0
    return result.output


@pytest.mark.usefixtures("network")
@pytest.mark.parametrize(
    ("name", "missing", "substitute"),
    [
        ("recipe", "PAN1", "saucepan1"),
        ("laundry", "detergent", "soap"),
        ("cleaning", "rag", "towel"),
    ],
)
def test_examples(tmp_path, is_accepted, name, missing, substitute):
    folder = Path(scenarios.__file__).parent / "plans" / name
    files = [folder / "domain.pddl", folder / "problem.pddl", folder / "plan.txt"]
    assert is_accepted(*(path.read_text() for path in files))
    result = run(
        *files[:2], "--plan", files[2], "--missing", missing, "--json", "--write", tmp_path
    )
    document = json.loads(result.output)
    assert document["assumptions"][0]["object"] == substitute
    assert missing.lower() not in re.findall(r"\w+", " ".join(document["plan"]))
    repaired = (tmp_path / FILE_NAMES[1]).read_text()
    assert is_accepted(files[0].read_text(), repaired, "\n".join(document["plan"]))


@pytest.mark.parametrize(
    ("old", "new", "file", "cause"),
    [
        ("(:goal (cooked))", "(:goal (cooked)", "problem", "line 1: a '(' is never closed"),
        ("(:goal (cooked))", "(:goal (cooked)))", "problem", "')' too many"),
        (":precondition", ":precond", "domain", "line 4"),
        ("(place ?b)", "(room ?b)", "domain", "line 4: the predicate 'room' is not declared"),
        ("(clean sock)", "(clean hat)", "problem", "the object 'hat' is not declared"),
        ("(clean sock)", "(clean sock shelf)", "problem", "clean"),
        ("saucepan sock", "saucepan - pot sock", "problem", "the type 'pot' is not declared"),
        ("(clean sock)", "(clean söck)", "problem", "the character 'ö'"),
        ("(:action go", "(:process go", "domain", "cannot take a section ':process'"),
        ("(place ?b)", "(place ?c)", "domain", "the variable '?c' is not declared"),
        ("(?a ?b)", "(?a b)", "domain", "line 4: expected variables"),
        ("(and (cooked) ", "(or (cooked) ", "domain", "expected an effect"),
        ("(:goal (cooked))", "", "problem", "one (:goal ...)"),
    ],
)
def test_malformed_pddl(kitchen, old, new, file, cause):
    message = refusal(*kitchen({old: new}), "--missing", "frying-pan")
    assert f"{file}.pddl" in message
    assert cause in message


@pytest.mark.parametrize(
    ("plan", "cause"),
    [
        ("(go counter shelf)\n(fly shelf)", "line 2: the domain has no action 'fly'"),
        ("(go counter)", "takes 2 arguments, not 1"),
        ("(go counter shelf", "expected one step"),
        ("(go counter attic)", "'attic', which the problem does not declare"),
    ],
)
def test_malformed_plan(kitchen, tmp_path, plan, cause):
    (tmp_path / "plan").write_text(plan)
    assert cause in refusal(*kitchen(), "--missing", "frying-pan", "--plan", tmp_path / "plan")


def test_an_unsolvable_problem_leaves_the_network_and_writes_nothing(kitchen, network, tmp_path):
    network.save(saved := tmp_path / "home.bln")
    before = saved.read_bytes()
    files = kitchen(goal="(and (cooked) (place sock))")
    message = refusal(*files, "--missing", "frying-pan", "-n", saved, "--write", tmp_path / "out")
    assert "unsolvable: no plan reaches the goal even with 'frying-pan'" in message
    assert saved.read_bytes() == before
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("name", ["fryng-pan", "pan"])
def test_a_name_that_is_nearly_an_object(kitchen, name):
    assert "did you mean frying-pan" in refusal(*kitchen(), "--missing", name)


def test_inputs_are_not_overwritten(kitchen, tmp_path):
    domain, problem = kitchen()
    problem = problem.rename(tmp_path / FILE_NAMES[1])
    assert "input too" in refusal(domain, problem, "--missing", "sock", "--write", tmp_path)
