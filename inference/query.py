"""The inputs and outputs of the algorithms, with variables and states as indices."""

import math
import time
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from ..common.allowance import check_time
from .cpfs import Floats


class Evidence(NamedTuple):
    """Observed state indices, and likelihoods whose largest entry is one."""

    hard: dict[int, int]
    soft: dict[int, Floats]

    @property
    def variables(self) -> list[int]:
        return sorted({*self.hard, *self.soft})

    def only(self, variables: Collection[int]) -> "Evidence":
        return Evidence(
            {variable: state for variable, state in self.hard.items() if variable in variables},
            {variable: row for variable, row in self.soft.items() if variable in variables},
        )

    def cut(self, scope: tuple[int, ...]) -> tuple[int | slice, ...]:
        """The index that keeps the observed states of a table over `scope`."""
        return tuple([self.hard.get(variable, _EVERY_STATE) for variable in scope])


_EVERY_STATE = slice(None)


class Marginals(NamedTuple):
    """What an algorithm found for the unobserved targets. An exact answer lists no errors."""

    method: str
    weights: Mapping[int, Floats]  # In proportion to the probabilities.
    errors: Mapping[int, Floats]
    samples: int = 0
    effective_samples: float = math.inf


class Rows(Mapping[int, Floats]):
    """A row for each variable, all kept in one array and cut out when asked for."""

    def __init__(self, values: Floats, spans: Mapping[int, slice]) -> None:
        self._values = values
        self._spans = spans

    def __getitem__(self, variable: int) -> Floats:
        return self._values[self._spans[variable]]

    def __iter__(self) -> Iterator[int]:
        return iter(self._spans)

    def __len__(self) -> int:
        return len(self._spans)


def spans(variables: Iterable[int], sizes: Sequence[int]) -> dict[int, slice]:
    """Where each variable's row lies when the rows are put end to end."""
    found, end = {}, 0
    for variable in variables:
        found[variable] = slice(end, end + sizes[variable])
        end += sizes[variable]
    return found


class Deadline:
    """The moment when a call's time is up."""

    def __init__(self, seconds: float, whole: "Deadline | None" = None) -> None:
        self._end = time.monotonic() + seconds
        self._whole = whole

    def part(self, seconds: float) -> "Deadline":
        """A deadline no later than this one, whose pauses count for this one too."""
        return Deadline(min(seconds, self.remaining), self)

    @property
    def remaining(self) -> float:
        check_time()
        return self._end - time.monotonic()

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Stop the clock while kernels compile, so that a first call gets its whole budget."""
        start = time.monotonic()
        yield
        pause = time.monotonic() - start
        self._end += pause
        if self._whole:
            self._whole._end += pause


class Query(NamedTuple):
    """One call of `infer`."""

    evidence: Evidence
    targets: tuple[int, ...]
    deadline: Deadline
    threads: int | None = None
    samples: int | None = None
    seed: int = 0
    tolerance: float = 0.02


class ZeroProbabilityError(Exception):
    """The evidence is impossible. `infer` goes on to find which observations are at fault."""
