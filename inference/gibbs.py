"""Blocked Gibbs sampling on the core, the ancestors of the evidence.

Every other variable is summed out of the chain, and drawn forward from each of its states.
"""

import random

import numpy as np

from ..common.limits import MAX_SAMPLES
from .conflicts import is_possible
from .cpfs import Floats
from .errors import ConvergenceError
from .gibbs_blocks import Blocks
from .graph import Graph
from .logspace import LogFactor
from .query import Marginals, Query, ZeroProbabilityError
from .sampling import STREAMS, Estimate, Sampler, estimate, out_of_time
from .sampling_kernels import Array
from .sampling_script import Script

_FIRST_CLIQUE = 32
_LARGEST_CLIQUE = 8192
_BURN_IN_PASSES = 8
_BURN_IN_ATTEMPTS = 8
_FIRST_ROUND = 128 * STREAMS
# Each chain must be worth this many independent samples of every state: R-hat under about 1.05.
_LEAST_WORTH = 10 * STREAMS


class Chains:
    """One chain for each stream, started from uniformly random states."""

    def __init__(self, graph: Graph, query: Query, factors: list[LogFactor]) -> None:
        self._graph = graph
        self._query = query
        self._factors = factors
        self._largest_clique = _FIRST_CLIQUE
        core = sorted({variable for factor in factors for variable in factor.scope})
        script = Script(graph, query.evidence)
        self._slots = {variable: script.slot(variable) for variable in core}
        script.draw_forward(graph.ancestors(query.targets).difference(core))
        targets = [target for target in query.targets if target not in query.evidence.hard]
        # The whole core is watched, since chains that disagree anywhere have not converged.
        self._sampler = Sampler(script, query, [*targets, *core])
        self._chance = random.Random(query.seed)
        sizes = [graph.sizes[variable] for variable in core]
        self._states = np.random.default_rng(query.seed).integers(sizes, size=(STREAMS, len(core)))
        self._updates = [0] * STREAMS
        self._blocks = self._new_blocks()

    def run(self) -> Marginals:
        query = self._query
        self._burn_in((query.samples or 0) // 8)
        if query.samples:
            found = _chain_estimate(self._advance(query.samples, None))
            if found.effective_samples < _LEAST_WORTH:
                raise _not_converged(query.samples)
            return self._sampler.marginals("gibbs", found, query.samples)
        # Rounds double, and only the last two count, so the burn-in grows with the run.
        count, earlier = _FIRST_ROUND, self._advance(_FIRST_ROUND, None)
        found = _chain_estimate(earlier)
        while 6 * count <= MAX_SAMPLES:
            latest = self._advance(2 * count, found)
            found = _chain_estimate(earlier + latest)
            if found.effective_samples < _LEAST_WORTH:
                self._widen_blocks()
            elif found.margin() <= query.tolerance:
                return self._sampler.marginals("gibbs", found, 3 * count)
            count, earlier = 2 * count, latest
        raise _not_converged(3 * count // 2)

    def _new_blocks(self) -> Blocks:
        return Blocks(self._graph, self._factors, self._slots, self._largest_clique, self._chance)

    def _widen_blocks(self) -> None:
        self._largest_clique = min(4 * self._largest_clique, _LARGEST_CLIQUE)
        self._blocks = self._new_blocks()

    def _burn_in(self, samples: int) -> None:
        """Discard at least `samples`, and go on until no chain is in an impossible state."""
        query = self._query
        samples = max(samples, _BURN_IN_PASSES * len(self._blocks) * STREAMS)
        for attempt in range(_BURN_IN_ATTEMPTS):
            self._advance(samples, None)
            possible = self._in_possible_states()
            if possible.all():
                return
            is_doubtful = attempt == 0 and not possible.any()
            if is_doubtful and not is_possible(self._graph, query.evidence, query.deadline):
                raise ZeroProbabilityError
            self._widen_blocks()
        raise ConvergenceError(
            "some Gibbs chains found no state that fits the evidence: try method='lw' or 'exact'"
        )

    def _in_possible_states(self) -> Array:
        possible = np.ones(STREAMS, bool)
        for scope, values in self._factors:
            possible &= values[tuple(self._states[:, self._slots[v]] for v in scope)] > -np.inf
        return possible

    def _advance(self, samples: int, found: Estimate | None) -> Floats:
        sums = self._sampler.run(samples, self._fill_block)
        if sums is None or self._query.deadline.remaining < 0:
            raise out_of_time("Gibbs sampling", self._query, found, "lw")
        return sums

    def _fill_block(self, chain: int, states: Array, count: int) -> None:
        """Update one chain `count` times, and keep each state as a column of `states`."""
        memory, state = self._blocks.new_memory(), self._states[chain]
        stream = self._sampler.streams[chain]
        for column in range(count):
            if self._query.deadline.remaining < 0:
                return
            self._blocks.update(self._updates[chain], memory, state, stream)
            self._updates[chain] += 1
            states[: len(state), column] = state


def _chain_estimate(sums: Floats) -> Estimate:
    """The estimate, with the effective sample size of the state that mixes worst."""
    found = estimate(sums)
    varied = found.spread > 0
    variances = (found.probabilities * (1 - found.probabilities))[varied]
    worth = (variances / found.spread[varied]).min(initial=found.effective_samples)
    return found._replace(weight=float(worth), effective_samples=float(worth))


def _not_converged(samples: int) -> ConvergenceError:
    return ConvergenceError(
        f"the Gibbs chains still disagree after {samples:,} samples: "
        "ask for more, leave samples unset, or try method='lw' or 'exact'"
    )
