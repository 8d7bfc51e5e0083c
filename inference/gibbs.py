"""Blocked Gibbs sampling on the core, the ancestors of the evidence.

Every other variable is summed out of the chain, and drawn forward from each of its states.
"""

import random
from collections.abc import Mapping

import numpy as np

from ..common.limits import MAX_SAMPLES
from .conflicts import is_possible
from .cpfs import Floats, Integers
from .errors import ConvergenceError
from .gibbs_blocks import Blocks
from .graph import Graph
from .logspace import LogFactor
from .query import Marginals, Query, ZeroProbabilityError
from .runtime import thread_map
from .sampler import STREAMS, Estimate, Sampler, estimate, out_of_time
from .sampler_kernels import Array
from .sampler_script import Script

_FIRST_CLIQUE = 32
_LARGEST_CLIQUE = 8192
_BURN_IN_PASSES = 8
_BURN_IN_ATTEMPTS = 8
_FIRST_ROUND = 128 * STREAMS
# Each chain must be worth this many independent samples of every state: R-hat under about 1.05.
_LEAST_EFFECTIVE_SAMPLES = 10 * STREAMS
# States that the chains visit less than this share of the time are probed for a missed mode.
_RARE_SHARE = 0.02
_MOST_PROBES = 1024
_PROBE_PASSES = 2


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
        # The whole core is tallied, since chains that disagree anywhere have not converged.
        self._sampler = Sampler(script, query, [*targets, *core])
        self._chance = random.Random(query.seed)
        sizes = [graph.sizes[variable] for variable in core]
        self._states = np.random.default_rng(query.seed).integers(sizes, size=(STREAMS, len(core)))
        self._turns = [0] * STREAMS
        self._blocks = self._new_blocks()

    def run(self) -> Marginals:
        query = self._query
        self._move_to_missed_modes(self._burn_in())
        if query.samples:
            self._advance(query.samples // 8, None)
            found = _chain_estimate(self._advance(query.samples, None))
            if found.effective_samples < _LEAST_EFFECTIVE_SAMPLES:
                raise _not_converged(query.samples)
            return self._sampler.marginals("gibbs", found, query.samples)
        # Rounds double, and only the last two count, so the burn-in grows with the run.
        count, earlier = _FIRST_ROUND, self._advance(_FIRST_ROUND, None)
        found = _chain_estimate(earlier)
        while 6 * count <= MAX_SAMPLES:
            latest = self._advance(2 * count, found)
            found = _chain_estimate(earlier + latest)
            if found.effective_samples < _LEAST_EFFECTIVE_SAMPLES:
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

    def _burn_in(self) -> Mapping[int, Floats]:
        """Run until no chain is in an impossible state, and give the last rough marginals."""
        query = self._query
        for attempt in range(_BURN_IN_ATTEMPTS):
            sums = self._advance(_BURN_IN_PASSES * len(self._blocks) * STREAMS, None)
            possible = self._log_weights(self._states) > -np.inf
            if possible.all():
                return self._sampler.rows(estimate(sums).probabilities)
            is_doubtful = attempt == 0 and not possible.any()
            if is_doubtful and not is_possible(self._graph, query.evidence, query.deadline):
                raise ZeroProbabilityError
            self._widen_blocks()
        raise ConvergenceError(
            "some Gibbs chains found no state that fits the evidence: try method='lw' or 'exact'"
        )

    def _move_to_missed_modes(self, marginals: Mapping[int, Floats]) -> None:
        """Look for modes that every chain has missed, and move up to half the chains to them.

        Chains that all miss a mode agree with each other, and so pass the convergence check. With
        some chains moved into that mode, they pass only if they really mix between the modes.
        """
        rare = [
            (variable, int(state))
            for variable in self._slots
            for state in np.flatnonzero(marginals[variable] < _RARE_SHARE)
        ]
        self._chance.shuffle(rare)
        # A variable of many states must not crowd out the others.
        rare.sort(key=lambda held: self._graph.sizes[held[0]])

        def probe_rare_states(chain: int) -> list[Integers]:
            ends = (self._probe(chain, *held) for held in rare[chain:_MOST_PROBES:STREAMS])
            return [state for state in ends if state is not None]

        with thread_map(self._query.threads) as shared_map:
            stuck = [
                state for ends in shared_map(probe_rare_states, range(STREAMS)) for state in ends
            ]
        if stuck:
            weights = self._log_weights(np.array(stuck))
            for chain, probe in enumerate(np.argsort(-weights, kind="stable")[: STREAMS // 2]):
                if weights[probe] > -np.inf:
                    self._states[chain] = stuck[probe]

    def _probe(self, chain: int, variable: int, value: int) -> Integers | None:
        """Run a copy of a chain with a variable clamped, then free. None if it leaves `value`."""
        blocks, deadline = self._blocks, self._query.deadline
        state, stream = self._states[chain].copy(), self._sampler.streams[chain]
        history = np.zeros((len(state), _PROBE_PASSES * len(blocks)), np.uint16)
        for held in ((variable, value), None):
            blocks.run(blocks.new_memory(held), state, stream, 0, history, deadline)
        return state if (history[self._slots[variable]] == value).all() else None

    def _log_weights(self, states: Integers) -> Floats:
        """The logarithm of each row's probability, up to a constant."""
        weights = np.zeros(len(states))
        for scope, values in self._factors:
            weights += values[tuple(states[:, self._slots[variable]] for variable in scope)]
        return weights

    def _advance(self, samples: int, found: Estimate | None) -> Floats:
        sums = self._sampler.run(samples, self._fill_block)
        if sums is None or self._query.deadline.remaining < 0:
            raise out_of_time("Gibbs sampling", self._query, found, "lw")
        return sums

    def _fill_block(self, chain: int, states: Array, count: int) -> None:
        """Update one chain `count` times, and keep each state as a column of `states`."""
        state, stream, turn = self._states[chain], self._sampler.streams[chain], self._turns[chain]
        memory, history = self._blocks.new_memory(), states[: len(state), :count]
        self._blocks.run(memory, state, stream, turn, history, self._query.deadline)
        self._turns[chain] += count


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
