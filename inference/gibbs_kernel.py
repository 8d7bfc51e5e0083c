"""The compiled block update of Gibbs sampling. Importing this module loads numba."""

import math

import numpy as np

from .cpfs import Floats, Integers
from .runtime import kernel
from .sampler_kernels import Array, random_word


@kernel(
    "void(i8[:, ::1], i8[:, ::1], i8[:, ::1], i4[::1], f8[::1], i8[::1], u8[::1])", is_helper=True
)
def _update_block(
    buckets: Integers,
    terms: Integers,
    inputs: Integers,
    offsets: Array,
    memory: Floats,
    state: Integers,
    stream: Array,
) -> None:
    """Draw the variables of `buckets` jointly, given the rest of `state`.

    It sums them out in order, in logarithms, and draws them in reverse.

    A bucket is its variable's place in `state`, its number of states, its number of rows, where
    its clique and its message start in `memory`, its range of `terms`, and the range of `inputs`
    that give its row. A term is where its table starts in `memory`, the stride of the bucket's
    variable, where its `offsets` for each row start, and the range of `inputs` held fixed. An
    input is a place in `state` and a stride.
    """
    for at in range(len(buckets)):
        size, rows, clique, message = buckets[at, 1], buckets[at, 2], buckets[at, 3], buckets[at, 4]
        for entry in range(rows * size):
            memory[np.uint64(clique + entry)] = 0.0
        for term in range(buckets[at, 5], buckets[at, 6]):
            start, stride, row_offsets = terms[term, 0], terms[term, 1], terms[term, 2]
            for fixed in range(terms[term, 3], terms[term, 4]):
                start += state[inputs[fixed, 0]] * inputs[fixed, 1]
            for row in range(rows):
                source = start + offsets[np.uint64(row_offsets + row)]
                for value in range(size):
                    cell = np.uint64(clique + row * size + value)
                    memory[cell] += memory[np.uint64(source + value * stride)]
        for row in range(rows):
            first = clique + row * size
            peak = memory[np.uint64(first)]
            for entry in range(first + 1, first + size):
                peak = max(peak, memory[np.uint64(entry)])
            # The clique is left holding running sums, ready to draw from.
            total = 0.0
            for entry in range(first, first + size):
                below_peak = memory[np.uint64(entry)] - peak
                if below_peak > -40:
                    total += math.exp(below_peak) if below_peak else 1.0
                memory[np.uint64(entry)] = total
            memory[np.uint64(message + row)] = peak + math.log(total)
    for at in range(len(buckets) - 1, -1, -1):
        size, row = buckets[at, 1], 0
        for given in range(buckets[at, 7], buckets[at, 8]):
            row += state[inputs[given, 0]] * inputs[given, 1]
        first = buckets[at, 3] + row * size
        drawn = (random_word(stream) >> np.uint64(12)) / 2**52 * memory[first + size - 1]
        value = 0
        while memory[first + value] <= drawn:
            value += 1
        state[buckets[at, 0]] = value


@kernel(
    "void(i8[::1], i8[:, ::1], i8[:, ::1], i8[:, ::1], i4[::1],"
    " f8[::1], i8[::1], u8[::1], i8, u2[:, :])"
)
def run_chain(
    bounds: Integers,
    buckets: Integers,
    terms: Integers,
    inputs: Integers,
    offsets: Array,
    memory: Floats,
    state: Integers,
    stream: Array,
    turn: int,
    history: Array,
) -> None:
    """Update one block for each column of `history`, and keep the state there.

    Block `b` has the buckets from `bounds[b]` to `bounds[b + 1]`. They take turns from `turn` on.
    """
    for column in range(history.shape[1]):
        block = (turn + column) % (len(bounds) - 1)
        own = buckets[bounds[block] : bounds[block + 1]]
        _update_block(own, terms, inputs, offsets, memory, state, stream)
        for slot in range(len(state)):
            history[slot, column] = state[slot]
