"""What the samplers share: independent streams, their tallies, and errors from their spread.

The work is divided among a fixed number of streams, not among threads, and every decision is taken
on counts, not on the clock. So a seed gives one answer on any number of threads.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from .cpfs import Floats
from .errors import ConvergenceError
from .query import Marginals, Query, Rows, spans
from .runtime import integer_rows, thread_map
from .sampler_kernels import BLOCK, FULL_WEIGHT, Array, run_blocks
from .sampler_script import Script

STREAMS = 32
# A marginal counts as within the tolerance when this many standard errors are.
ERRORS_PER_TOLERANCE = 4.5
# Standard errors mean little until the weights add up to this many samples of full weight.
LEAST_WEIGHT = 10
_UNSEEN_SAMPLES = 2
# Some milliseconds of work: threads seldom wait for the GIL, and the deadline is still checked.
_VARIABLE_BLOCKS_PER_CALL = 5000


class Estimate(NamedTuple):
    """Every tallied state's probability, and what is known of its error."""

    probabilities: Floats
    spread: Floats  # The variance of each probability, from the differences between streams.
    weight: float  # The sum of all weights, none of which is above 1.
    effective_samples: float

    @property
    def errors(self) -> Floats:
        # The spread between streams misses states that none has drawn. So the error also allows
        # for a few further samples of full weight, in any state.
        return np.sqrt(self.spread + (_UNSEEN_SAMPLES / max(self.weight, 1.0)) ** 2)

    def margin(self) -> float:
        """The distance from the truth that no probability should exceed."""
        return ERRORS_PER_TOLERANCE * float(self.errors.max(initial=0.0))


class Sampler:
    """Runs a script on every stream, and tallies the states of `tallied`."""

    def __init__(self, script: Script, query: Query, tallied: Iterable[int]) -> None:
        self._script = script.pack()
        self._slot_count = len(script.slots)
        self._query = query
        self._spans = spans(dict.fromkeys(tallied), script.graph.sizes)
        self._targets = integer_rows(
            [(script.slots[v], at.stop - at.start, at.start) for v, at in self._spans.items()], 3
        )
        self._width = int(self._targets[:, 1].sum()) + 2
        seeds = np.random.SeedSequence(query.seed).generate_state(8 * STREAMS, np.uint64)
        # A row is a cache line, so that threads do not write to the same one.
        self.streams = seeds.reshape(STREAMS, 8)

    def run(
        self, samples: int, prepare: Callable[[int, Array, int], None] | None = None
    ) -> Floats | None:
        """The tallies of `samples` more samples, a row for each stream; None if time runs out.

        `prepare(stream number, states, count)` fills the rows of a block that the script does not.
        """
        sums = np.zeros((STREAMS, self._width))
        batch = BLOCK * (1 if prepare else 1 + _VARIABLE_BLOCKS_PER_CALL // (self._slot_count + 1))

        def run_stream(number: int) -> bool:
            share = samples // STREAMS + (number < samples % STREAMS)
            states = np.zeros((self._slot_count, min(share, BLOCK)), np.uint16)
            stream, own_sums = self.streams[number], np.zeros(self._width)
            for done in range(0, share, batch):
                if self._query.deadline.remaining < 0:
                    return False
                count = min(batch, share - done)
                if prepare:
                    prepare(number, states, count)
                run_blocks(*self._script, self._targets, states, stream, count, own_sums)
            sums[number] = own_sums
            return True

        with thread_map(self._query.threads) as shared_map:
            return sums if all(list(shared_map(run_stream, range(STREAMS)))) else None

    def rows(self, values: Floats) -> Rows:
        """A value for every tallied state, by variable."""
        return Rows(values, self._spans)

    def marginals(self, method: str, found: Estimate, samples: int) -> Marginals:
        probabilities, errors = self.rows(found.probabilities), self.rows(found.errors)
        return Marginals(method, probabilities, errors, samples, found.effective_samples)


def estimate(sums: Floats) -> Estimate:
    """The ratio estimate from the streams' tallies, with its variance by the delta method."""
    counts, weights, squares = sums[:, :-2], sums[:, -2], float(sums[:, -1].sum())
    total = float(weights.sum())
    if total == 0:
        return Estimate(np.zeros(counts.shape[1]), np.zeros(counts.shape[1]), 0.0, 0.0)
    probabilities = counts.sum(axis=0) / total
    scatter = sum(
        (row - probabilities * weight) ** 2 for row, weight in zip(counts, weights, strict=True)
    )
    spread = np.asarray(scatter) / total**2 * STREAMS / (STREAMS - 1)
    return Estimate(probabilities, spread, total / FULL_WEIGHT, total**2 / squares)


def out_of_time(method: str, query: Query, found: Estimate | None, other: str) -> ConvergenceError:
    if query.samples:
        goal, remedy = f"draw {query.samples:,} samples", "ask for fewer"
    else:
        goal, remedy = f"get within {query.tolerance:g}", "raise tolerance"
    reached = f" (it reached {min(found.margin(), 1.0):.2g})" if found else ""
    return ConvergenceError(
        f"{method} did not {goal} inside the time budget{reached}: "
        f"raise time_budget, {remedy}, or try method='{other}'"
    )
