"""The choice of a planner, durative actions, and planners that fail."""

import os
import signal
import subprocess
import sys
import tempfile
import time
from importlib.util import find_spec
from pathlib import Path

import pytest

from situated.common.errors import MissingExtraError
from situated.scenarios.repair import NoPlanError, PlannerError, planner, repair

INPUTS = Path(__file__).parent / "inputs"
DURATIVE = INPUTS / "durative" / "domain.pddl", INPUTS / "durative" / "problem.pddl"
# It starts a child, as Fast Downward's driver does. Both would hold the pipe open for a minute.
HANGING = """
import subprocess, sys, time
pipe = open({pipe!r}, "w")
subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"], stdout=pipe)
print("started", file=pipe, flush=True)
time.sleep(60)
"""


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    """The folder for temporary files, which must be empty afterwards."""
    (folder := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    monkeypatch.setenv("TMPDIR", str(folder))
    yield folder
    assert not list(folder.iterdir())


@pytest.fixture
def hanging(tmp_path):
    """A planner that hangs, and a pipe that reaches its end once all its processes have gone."""
    os.mkfifo(pipe := tmp_path / "pipe")
    (script := tmp_path / "fast-downward.py").write_text(HANGING.format(pipe=str(pipe)))
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb", buffering=0) as reader:
        yield str(script), reader


def wait_for(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def without(monkeypatch, *packages):
    monkeypatch.setattr(planner, "find_spec", lambda n: None if n in packages else find_spec(n))
    monkeypatch.setenv("PATH", "")


def test_durative_actions_with_numbers(network, is_accepted, scratch):
    mended = repair(*DURATIVE, "pan1", network=network, time_limit=200)
    assert [step.split(": ")[1] for step in mended.plan] == [
        "(move r2 kitchen pantry) [3.000]",
        "(pick r2 saucepan1 pantry) [2.000]",
        "(move r2 pantry kitchen) [4.000]",
        "(fry r2 saucepan1 kitchen) [5.000]",
    ]
    domain, problem, plan = mended.files.values()
    assert domain == DURATIVE[0].read_text()
    # That validator wants every number defined.
    zeros = "(:init (= (distance kitchen kitchen) 0) (= (distance pantry pantry) 0)"
    assert is_accepted(domain, problem.replace("(:init", zeros), plan)


def test_without_fast_downward_another_engine_plans(monkeypatch, scratch):
    without(monkeypatch, "up_fast_downward")
    folder = INPUTS / "quantified-effects"
    mended = repair(folder / "domain.pddl", folder / "problem.pddl", "glass", time_limit=200)
    assert mended.plan == ["(go mug)", "(take mug)"]


def test_a_build_of_fast_downward_on_the_path_is_used(kitchen, mend, monkeypatch, tmp_path):
    without(monkeypatch, "up_fast_downward")
    monkeypatch.setenv("PATH", str(tmp_path))
    (tmp_path / "fast-downward.py").write_text("raise SystemExit('my own build')")
    (tmp_path / "fast-downward.py").chmod(0o755)
    with pytest.raises(PlannerError, match="my own build"):
        mend(kitchen())


def test_without_the_extra(kitchen, mend, monkeypatch):
    without(monkeypatch, "up_fast_downward", "unified_planning")
    with pytest.raises(MissingExtraError, match="extra 'planning'"):
        mend(kitchen())


@pytest.mark.parametrize(
    ("name", "cause"),
    [("oracle", "not installed; .* has tamerlite"), ("no/fast-downward.py", "that exists")],
)
def test_a_planner_that_is_missing(kitchen, mend, scratch, name, cause):
    with pytest.raises(PlannerError, match=cause):
        mend(kitchen(), planner=name, time_limit=200)


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("raise MemoryError('no room')", "failed: MemoryError: no room"),
        ("import os; os._exit(9)", "exit code 9"),
        ("pass", "and no plan"),
        ("open('plan', 'w').write('(saute sock)')", "a plan that is not valid"),
    ],
)
def test_a_planner_that_fails(kitchen, mend, tmp_path, scratch, code, cause):
    (script := tmp_path / "fast-downward.py").write_text(code)
    with pytest.raises(PlannerError, match=cause):
        mend(kitchen(), planner=str(script))


@pytest.mark.skipif(os.name != "posix", reason="needs a named pipe")
def test_a_planner_that_runs_out_of_time_is_stopped(kitchen, mend, hanging, scratch):
    script, reader = hanging
    with pytest.raises(NoPlanError, match="time limit of 3 s"):
        mend(kitchen(), planner=script, time_limit=3)
    assert reader.read(7) == b"started"
    wait_for(lambda: reader.read(100) == b"")


@pytest.mark.skipif(os.name != "posix", reason="needs a named pipe")
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_the_planner_ends_with_the_command(kitchen, hanging, scratch, number):
    script, reader = hanging
    command = [Path(sys.executable).with_name("situated"), "repair", *kitchen()]
    with subprocess.Popen(
        [*command, "--missing", "frying-pan", "--planner", script],
        # A shell's background job inherits an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        wait_for(lambda: reader.read(100))
        process.send_signal(number)
    assert process.returncode != 0
    wait_for(lambda: reader.read(100) == b"")
