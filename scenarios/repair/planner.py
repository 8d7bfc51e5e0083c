"""Running pyperplan, within a time limit that all the attempts of one repair share."""

import json
import os
import subprocess
import sys
import time

from unified_planning.model import Problem

from . import pyperplan_process
from .results import NoPlanError
from .strips import Permits, as_strips
from .task import Atom

# To prove that there is no plan can take for ever, and later attempts need some time too.
_SHARE_PER_ATTEMPT = 1 / 2


class Planner:
    """`gave_up` says whether any attempt ran out of time, so that "no plan" is not proven."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.gave_up = False
        self._left = seconds

    def solve(self, problem: Problem, permits: Permits) -> list[Atom] | None:
        if self._left <= 0:
            self.gave_up = True
            return None
        start = time.monotonic()
        try:
            finished = subprocess.run(
                [sys.executable, pyperplan_process.__file__],
                input=json.dumps(as_strips(problem, permits)),
                env=os.environ | {"PYTHONHASHSEED": "0"},
                timeout=self._left * _SHARE_PER_ATTEMPT,
                capture_output=True,
                text=True,
            )
        except subprocess.TimeoutExpired:
            self.gave_up = True
            return None
        finally:
            self._left -= time.monotonic() - start
        if finished.returncode:
            cause = finished.stderr.strip().rpartition("\n")[2] or "it was stopped from outside"
            raise NoPlanError(f"the planner failed: {cause}")
        steps = json.loads(finished.stdout)
        return None if steps is None else [tuple(step) for step in steps]
