"""Running a planner as a separate process, within a time limit that all attempts share."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from ...common.errors import MissingExtraError
from .guards import Guard, guarded
from .planner_input import PlannerInput, is_classical
from .reader import read_plan, read_source
from .results import NoPlanError, PlannerError
from .task import Step, Task
from .validator import is_valid, shortened

FAST_DOWNWARD = "fast-downward"

# To prove that there is no plan can take for ever, and later attempts need some time too.
_SHARE_PER_ATTEMPT = 1 / 2
_SECONDS_TO_IMPROVE = 6
_DOMAIN, _PROBLEM, _PLAN, _LOG = "domain.pddl", "problem.pddl", "plan", "log"
# Fast Downward's exit codes.
_UNSOLVABLE, _OUT_OF_TIME_OR_MEMORY = (10, 11, 12), (20, 21, 22, 23, 24)
_MEMORY_LIMIT = "4G"


class Planner:
    """`gave_up` says whether any attempt ran out of time, so that "no plan" is not proven.

    `name` is an engine of unified-planning, or the path of a `fast-downward.py`.
    """

    def __init__(self, name: str | None, task: Task, seconds: float) -> None:
        self._seconds, self.gave_up, self._left = seconds, False, seconds
        self._driver = _driver(name) if name or is_classical(task) else None
        self._name = name or (FAST_DOWNWARD if self._driver else "tamerlite")
        self._engine = [name] if name else []
        if self._driver is None and not (find_spec("unified_planning") and find_spec("tamerlite")):
            raise MissingExtraError("plan repair", "planning")
        if self._driver and not is_classical(task):
            raise PlannerError(f"{name} cannot take durative actions or conditions on numbers")

    def solve(self, task: Task, at_most: float | None = None) -> list[Step] | None:
        """A validated plan, or None. An attempt with `at_most` seconds is one that may fail."""
        seconds = min(self._left * _SHARE_PER_ATTEMPT, at_most or self._left)
        start, pddl = time.monotonic(), PlannerInput(task)
        with tempfile.TemporaryDirectory(prefix="situated-") as scratch:
            folder = Path(scratch)
            (folder / _DOMAIN).write_text(pddl.domain)
            (folder / _PROBLEM).write_text(pddl.problem)
            code = _run(self._command(seconds), folder, seconds)
            self._left -= time.monotonic() - start
            if code is None or code in _OUT_OF_TIME_OR_MEMORY:
                self.gave_up |= at_most is None
                return None
            if code in _UNSOLVABLE:
                return None
            if code or not (folder / _PLAN).exists():
                raise PlannerError(f"the planner {self._name} failed: {_cause(folder, code)}")
            steps = read_plan(read_source(folder / _PLAN), task)
        if not is_valid(task, steps):
            raise PlannerError(f"the planner {self._name} returned a plan that is not valid")
        return shortened(task, steps)

    def kept_or_new(self, task: Task, steps: Sequence[Step]) -> Sequence[Step] | None:
        return steps if steps and is_valid(task, steps) else self.solve(task)

    def preferring(self, task: Task, steps: Sequence[Step], guards: list[Guard]) -> Sequence[Step]:
        """A plan that passes some more guards, if one is found soon, and otherwise `steps`."""
        if is_valid(stricter := guarded(task, guards), steps):
            return steps
        better = self.solve(stricter, _SECONDS_TO_IMPROVE)
        return steps if better is None else better

    def check_time(self) -> None:
        """Raise if an attempt timed out, since "no plan" is then not proven."""
        if self.gave_up:
            raise NoPlanError(
                f"no plan was found within the time limit of {self._seconds:g} s: "
                "raise --time-limit, or make the problem smaller"
            )

    def _command(self, seconds: float) -> list[str]:
        if self._driver is None:
            # Run by its path, the script's neighbours would shadow modules of the same name.
            script = Path(__file__).with_name("engine.py")
            launch = f"import runpy; runpy.run_path({str(script)!r}, run_name='__main__')"
            return [sys.executable, "-c", launch, _DOMAIN, _PROBLEM, _PLAN, *self._engine]
        options = ["--alias", "lama-first", "--plan-file", _PLAN]
        if sys.platform == "linux":  # Its own limits end it even if this process is killed.
            options += ["--overall-memory-limit", _MEMORY_LIMIT]
            options += ["--overall-time-limit", str(int(seconds) + 3)]
        return [sys.executable, self._driver, *options, _DOMAIN, _PROBLEM]


def _driver(name: str | None) -> str | None:
    """The script that runs Fast Downward, unless `name` asks for another planner."""
    if name is None or name == FAST_DOWNWARD:
        found = _packaged_driver() or shutil.which("fast-downward.py")
        return found and os.path.abspath(found)
    if os.sep not in name and not name.endswith(".py"):
        return None
    if not (Path(name).is_file() and name.endswith(".py")):
        raise PlannerError(f"the planner {name} is no fast-downward.py that exists")
    return os.path.abspath(name)


def _packaged_driver() -> str | None:
    """To import the package would import unified-planning, which takes longer than most repairs."""
    package = find_spec("up_fast_downward")
    folder = package and package.origin and Path(package.origin).parent
    return os.path.abspath(folder / "downward" / "fast-downward.py") if folder else None


def _run(command: list[str], folder: Path, seconds: float) -> int | None:
    """The exit code, or None if time ran out. The planner's own children end with it."""
    # The hash seed makes plans repeatable, and engines put their own files in TMPDIR.
    environment = os.environ | {"PYTHONHASHSEED": "0", "TMPDIR": str(folder)}
    with (folder / _LOG).open("wb") as log:
        process = subprocess.Popen(
            command,
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=log,
            start_new_session=True,
        )
    with process:
        try:
            process.communicate(timeout=seconds)
        except subprocess.TimeoutExpired:
            return None
        finally:
            if sys.platform == "win32":
                subprocess.run(
                    ["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True
                )
            else:
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(process.pid, signal.SIGKILL)
    return process.returncode


def _cause(folder: Path, code: int) -> str:
    lines = (folder / _LOG).read_text(errors="replace").strip().splitlines()
    return lines[-1].strip()[:300] if lines else f"it ended with exit code {code}, and no plan"
