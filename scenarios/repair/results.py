"""What a repair returns, and how it refuses."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from ...bln import Place
from ...common.errors import FileError, SituatedError
from ...common.files import PathLike, atomic_write

FILE_NAMES = ("repaired-domain.pddl", "repaired-problem.pddl", "repaired-plan.txt")


class PddlError(FileError):
    """A domain, problem or plan that is malformed, or uses PDDL that the planner cannot take."""


class NoPlanError(SituatedError):
    """The goal cannot be reached, or no way to it was found in time."""


class PlannerError(NoPlanError):
    """The planner is not installed, cannot take the problem, or crashed."""


class NothingSuitableError(NoPlanError):
    """The goal needs the missing thing, and nothing in the problem would do in its place."""


class Assumption(NamedTuple):
    """Something that the plan relies on and the problem does not say.

    `kind` is "substitute", "location" or "state". The repaired problem gives `object` the `facts`,
    and the PDDL `type` if that is not None. `confirm` marks a guess for a person to check first.
    """

    kind: str
    object: str
    statement: str
    probability: float
    confirm: bool
    basis: str
    facts: tuple[str, ...]
    type: str | None = None
    replaces: str | None = None
    place: str | None = None
    reasons: tuple[str, ...] = ()


@dataclass(frozen=True)
class Repair:
    """A plan that the validator has accepted for the repaired problem.

    `missing` has the problem's objects that were taken to be missing, `places` where to look for
    them, and `files` the text of the repaired domain, problem and plan by file name.
    """

    plan: list[str]
    assumptions: list[Assumption]
    missing: list[str]
    places: list[Place]
    files: Mapping[str, str]

    def as_json(self) -> dict[str, Any]:
        return {
            "plan": self.plan,
            "assumptions": [assumption._asdict() for assumption in self.assumptions],
            "missing": self.missing,
            "places": [place._asdict() for place in self.places],
        }

    def write(self, folder: PathLike) -> None:
        """Write the files that any PDDL validator needs to check the plan."""
        try:
            Path(folder).mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise FileError(f"cannot make the folder {folder}: {error.strerror}") from error
        for name, text in self.files.items():
            with atomic_write(Path(folder, name)) as stream:
                stream.write(text.encode(errors="surrogateescape"))
