"""Running a program in compiled code. Importing this module loads numba."""

import math
from collections.abc import Iterator, Mapping
from itertools import accumulate

import numpy as np

from .cpfs import Floats, Integers
from .exact_numpy import SMALLEST_SAFE_TOTAL
from .exact_program import ONE, Program
from .graph import Scope, strides
from .query import Evidence, Rows, spans
from .runtime import integer_rows, kernel, thread_map

# The innermost axes of a step are unrolled into a list of offsets, about this long.
_UNROLLED = 128
# A step with this much work is cut into pieces, which threads share.
_SHARED_WORK = 1_000_000
_PIECES = 8
_MOST_AXES = 64


@kernel("void(f8[::1], i8[::1], i8[:, ::1], i8[:, ::1], i8)")
def _run_pieces(
    memory: Floats, starts: Integers, pieces: Integers, axes: Integers, longest_run: int
) -> None:
    """Add the product of two factors into a third, for each piece.

    A piece is the three factors, an offset into each, and its range of `axes`. An axis is its
    length and its stride in each factor, and the innermost comes first.
    """
    run = np.empty((3, longest_run), np.uint64)
    counters = np.empty(_MOST_AXES, np.int64)
    run[0, 0] = run[1, 0] = run[2, 0] = 0
    for piece in range(len(pieces)):
        left = starts[pieces[piece, 0]] + pieces[piece, 3]
        right = starts[pieces[piece, 1]] + pieces[piece, 4]
        result = starts[pieces[piece, 2]] + pieces[piece, 5]
        outer, end = pieces[piece, 6], pieces[piece, 7]
        length = 1
        while outer < end and (length == 1 or length * axes[outer, 0] <= _UNROLLED):
            for side in range(3):
                stride = np.uint64(axes[outer, 1 + side])
                for index in range(length * (axes[outer, 0] - 1)):
                    run[side, np.uint64(index + length)] = run[side, index] + stride
            length *= axes[outer, 0]
            outer += 1
        for axis in range(end - outer):
            counters[axis] = 0
        finished = False
        while not finished:
            for index in range(length):
                memory[np.uint64(result) + run[2, index]] += (
                    memory[np.uint64(left) + run[0, index]]
                    * memory[np.uint64(right) + run[1, index]]
                )
            finished = True
            for axis in range(outer, end):
                counters[axis - outer] += 1
                finished = counters[axis - outer] == axes[axis, 0]
                move = 1 - axes[axis, 0] if finished else 1
                left += move * axes[axis, 1]
                right += move * axes[axis, 2]
                result += move * axes[axis, 3]
                if not finished:
                    break
                counters[axis - outer] = 0


class KernelRunner:
    """A program laid out in one block of memory: the inputs, then the results of the steps."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._lay_out()
        self._longest_run = max([_UNROLLED, *program.graph.sizes])
        axes: list[tuple[int, ...]] = []
        # Stages run one after another. The batches of a stage may run at the same time.
        stages: list[list[list[list[int]]]] = [[[]]]
        for (left, right, _), factor in program.steps.items():
            pieces = list(self._pieces((left, right, factor), axes))
            if len(pieces) == 1:
                stages[-1][0] += pieces
            else:
                stages += [[[piece] for piece in pieces], [[]]]
        self._stages = [[integer_rows(batch, 8) for batch in stage] for stage in stages]
        self._axes = integer_rows(axes, 4)

    def run(self, evidence: Evidence, threads: int | None) -> Mapping[int, Floats] | None:
        """The weights of each target's states, or None if they may have underflowed."""
        memory = np.zeros(self._size)
        memory[: len(self._inputs)] = self._inputs
        for variable, row in evidence.soft.items():
            start = self._starts[self._program.likelihoods[variable]]
            memory[start : start + len(row)] = row
        starts = self._starts.copy()
        for factor, variable, stride in self._cuts:
            starts[factor] += stride * evidence.hard[variable]

        def run_batch(pieces: Integers) -> None:
            _run_pieces(memory, starts, pieces, self._axes, self._longest_run)

        if len(self._stages) == 1:
            run_batch(self._stages[0][0])
        else:
            with thread_map(threads) as shared_map:
                for stage in self._stages:
                    list((shared_map if len(stage) > 1 else map)(run_batch, stage))
        totals = memory[starts[self._totals]].tolist()
        if min(totals, default=1.0) < SMALLEST_SAFE_TOTAL:
            return None
        factors, offsets = self._answer_entries
        return Rows(memory[starts[factors] + offsets], self._answer_spans)

    def _lay_out(self) -> None:
        program, graph = self._program, self._program.graph
        inputs: dict[int, tuple[Scope, Floats]] = {ONE: ((), np.ones(1))}
        for variable, factor in program.tables.items():
            inputs[factor] = graph.family(variable), graph.probabilities(variable).ravel()
        for variable, factor in program.likelihoods.items():
            inputs[factor] = (variable,), np.ones(graph.sizes[variable])
        self._inputs = np.concatenate([values for _, values in inputs.values()])
        layouts = {factor: scope for factor, (scope, _) in inputs.items()}
        layouts |= {factor: scope for (_, _, scope), factor in program.steps.items()}
        ends = list(accumulate(map(graph.entries, layouts.values()), initial=0))
        self._starts = np.zeros(len(program.scopes), np.int64)
        self._starts[list(layouts)] = ends[:-1]
        self._size = ends[-1]
        self._strides = {factor: strides(scope, graph.sizes) for factor, scope in layouts.items()}
        self._cuts = [
            (factor, variable, stride)
            for factor in inputs
            for variable, stride in self._strides[factor].items()
            if variable in program.hard
        ]
        self._totals = np.array(sorted(program.totals), np.int64)
        self._answer_spans = spans(program.marginals, graph.sizes)
        entries = [
            (factor, state * self._strides[factor][target])
            for target, factor in program.marginals.items()
            for state in range(graph.sizes[target])
        ]
        self._answer_entries = tuple(integer_rows(entries, 2).T.copy())

    def _pieces(
        self, factors: tuple[int, int, int], axes: list[tuple[int, ...]]
    ) -> Iterator[list[int]]:
        """The pieces of one step, whose axes are appended to `axes`."""
        program, sizes = self._program, self._program.graph.sizes
        left, right, result = (self._strides[factor] for factor in factors)
        # Memory is walked in the order of the largest factor.
        by_size = sorted(factors, key=program.entries.__getitem__, reverse=True)
        variables = dict.fromkeys(v for factor in by_size for v in program.scopes[factor][::-1])
        own = [(sizes[v], left.get(v, 0), right.get(v, 0), result.get(v, 0)) for v in variables]
        offsets = [(0, 0, 0)]
        if math.prod([axis[0] for axis in own]) >= _SHARED_WORK:
            # Pieces differ in the result's axes, so no two of them add to the same entry.
            for axis in reversed(own[1:]):
                if axis[3] and len(offsets) < _PIECES and axis[0] <= _UNROLLED:
                    own.remove(axis)
                    offsets = [
                        (a + state * axis[1], b + state * axis[2], c + state * axis[3])
                        for a, b, c in offsets
                        for state in range(axis[0])
                    ]
        axes += own
        for offset in offsets:
            yield [*factors, *offset, len(axes) - len(own), len(axes)]
