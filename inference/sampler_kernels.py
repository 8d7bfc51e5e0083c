"""The compiled core of both samplers. Importing this module loads numba.

Each instruction runs over a whole block of samples, so its loop has no branches and the compiler
vectorises it. The casts keep the arithmetic in 32 bits, which numba would otherwise widen.
"""

from typing import Any

import numpy as np
from numpy import float32, float64, int32, uint32, uint64
from numpy.typing import NDArray

from .cpfs import Floats, Integers
from .runtime import kernel

Array = NDArray[Any]

BLOCK = 1024
# Weights are tallied as integers, this many to a weight of 1, so that sums are exact in any order.
# The sum over a block must fit in 31 bits.
FULL_WEIGHT = 2**30 // BLOCK

# Instructions. Each first finds its table's row from the states of its inputs.
DRAW = 0  # Draw a state from an alias table.
FLIP = 1  # Draw state 1 if a random word is at most the row's threshold.
LOOK_UP = 2  # Read the state from the table.
WEIGH = 3  # Multiply the weight by the table's entry.
MULTIPLY = 4  # Multiply the row into a running product over the states.
DRAW_PRODUCT = 5  # Draw from that product, and multiply the weight by its sum.

# `_fetch` reads this many words from the start of any table.
SHORT_TABLE = 8
# Up to this many states, a vectorised pass for each beats one scattered pass.
_FEW_STATES = 12


@kernel("u8(u8[::1])", is_helper=True)
def random_word(stream: Array) -> Any:
    """The next 64 bits of a stream: SplitMix64 (Steele, Lea and Flood 2014)."""
    stream[0] += uint64(0x9E3779B97F4A7C15)
    word = stream[0]
    word = (word ^ (word >> uint64(30))) * uint64(0xBF58476D1CE4E5B9)
    word = (word ^ (word >> uint64(27))) * uint64(0x94D049BB133111EB)
    return word ^ (word >> uint64(31))


@kernel("u4(u4, u4)", is_helper=True)
def _mix(salt: Any, key: Any) -> Any:
    """A random word from a sample's salt and an instruction's key: MurmurHash3's finaliser."""
    word = uint32(salt + key)
    word = uint32(uint32(word ^ (word >> uint32(16))) * uint32(0x85EBCA6B))
    word = uint32(uint32(word ^ (word >> uint32(13))) * uint32(0xC2B2AE35))
    return uint32(word ^ (word >> uint32(16)))


@kernel("void(i8[:, ::1], u4[::1], i8)")
def fill_alias_tables(masses: Integers, table: Array, columns: int) -> None:
    """Walker's alias tables, for rows of `masses` that each sum to 2**32. It uses up `masses`.

    The low bits of an entry are its alias, and the high bits the share that its column keeps.
    """
    full = 2**32 // columns
    for row in range(len(masses)):
        for column in range(columns):
            table[row * columns + column] = column
        donor = 0
        for scan in range(columns):
            column = scan
            # A donor that falls short is filled at once if the scan has passed it.
            while column <= scan and masses[row, column] < full:
                while masses[row, donor] <= full:
                    donor += 1
                table[row * columns + column] = masses[row, column] * columns + donor
                masses[row, donor] -= full - masses[row, column]
                masses[row, column] = full
                column = donor


@kernel("void(u4[::1], u8, i8, u4[::1], i8)", is_helper=True)
def _fetch(words: Array, start: Any, length: int, rows: Array, count: int) -> None:
    """Replace each of `rows` by that entry of a table. A short table is kept in registers."""
    if length > SHORT_TABLE:
        for i in range(count):
            rows[i] = words[start + rows[i]]
        return
    at = np.int64(start)
    a, b, c, d = words[at], words[at + 1], words[at + 2], words[at + 3]
    e, f, g, h = words[at + 4], words[at + 5], words[at + 6], words[at + 7]
    if length <= 2:
        for i in range(count):
            rows[i] = b if rows[i] else a
        return
    for i in range(count):
        ones, twos, fours = uint32(rows[i] & 1) != 0, uint32(rows[i] & 2) != 0, rows[i] >= 4
        ab, cd, ef, gh = b if ones else a, d if ones else c, f if ones else e, h if ones else g
        abcd, efgh = cd if twos else ab, gh if twos else ef
        rows[i] = efgh if fours else abcd


@kernel(
    "void(i8[:, ::1], i8[:, ::1], u4[::1], f4[::1], i8, u2[:, ::1], f4[::1], u8[::1], i8)",
    is_helper=True,
)
def _draw(
    instructions: Integers,
    inputs: Integers,
    words: Array,
    numbers: Array,
    widest_product: int,
    states: Array,
    weights: Array,
    stream: Array,
    count: int,
) -> None:
    """Fill the first `count` columns of `states`, and `weights`.

    An instruction is its kind, the row of `states` that it writes, its number of columns, the
    start and length of its table, and its range of `inputs`. Those come two to a pass over the
    block, each a row of `states` and a stride.
    """
    rows = np.empty(BLOCK, uint32)
    salts = np.empty(BLOCK, uint32)
    random = np.empty(BLOCK, uint32)
    product = np.empty((widest_product, BLOCK), float32)
    key = uint32(random_word(stream))
    for i in range(count):
        salts[i] = _mix(uint32(i), key)
        weights[i] = 1
    for state in range(widest_product):
        for i in range(count):
            product[state, i] = 1
    for at in range(len(instructions)):
        kind, slot, columns = instructions[at, 0], uint64(instructions[at, 1]), instructions[at, 2]
        start, length = uint64(instructions[at, 3]), instructions[at, 4]
        for pair in range(instructions[at, 5], instructions[at, 6]):
            first, first_stride = uint64(inputs[pair, 0]), uint32(inputs[pair, 1])
            second, second_stride = uint64(inputs[pair, 2]), uint32(inputs[pair, 3])
            if pair == instructions[at, 5] and second_stride == 0:
                for i in range(count):
                    rows[i] = states[first, i] * first_stride
            elif pair == instructions[at, 5]:
                for i in range(count):
                    rows[i] = states[first, i] * first_stride + states[second, i] * second_stride
            else:
                for i in range(count):
                    rows[i] += states[first, i] * first_stride + states[second, i] * second_stride
        key, low = uint32(random_word(stream)), uint32(columns - 1)
        if kind == DRAW:
            for i in range(count):
                random[i] = _mix(salts[i], key)
                rows[i] += random[i] & low
        if kind <= LOOK_UP:
            _fetch(words, start, length, rows, count)
        if kind == FLIP:
            for i in range(count):
                states[slot, i] = int32(_mix(salts[i], key) >> uint32(1)) <= int32(rows[i])
        elif kind == DRAW:
            for i in range(count):
                word, entry = random[i], rows[i]
                keeps = uint32(word | low) < uint32(entry & ~low)
                states[slot, i] = (word if keeps else entry) & low
        elif kind == LOOK_UP:
            for i in range(count):
                states[slot, i] = rows[i]
        elif kind == WEIGH:
            for i in range(count):
                weights[i] *= numbers[start + rows[i]]
        elif kind == MULTIPLY:
            for state in range(columns):
                for i in range(count):
                    product[state, i] *= numbers[start + rows[i] + uint64(state)]
        else:
            for i in range(count):
                total = 0.0
                for state in range(columns):
                    total += product[state, i]
                weights[i] *= total
                left = total * (_mix(salts[i], key) + 0.5) / 2**32
                chosen = 0
                for state in range(columns):
                    if left > 0 and product[state, i] > 0:
                        chosen = state
                    left -= product[state, i]
                    product[state, i] = 1
                states[slot, i] = chosen


@kernel("void(i8[:, ::1], u2[:, ::1], f4[::1], u8[::1], i8, f8[::1])", is_helper=True)
def _tally(
    targets: Integers, states: Array, weights: Array, stream: Array, count: int, sums: Floats
) -> None:
    """Add each sample's weight to its states in `sums`, whose last two are all weights and squares.

    A target is its row of `states`, its number of states, and its start in `sums`.
    """
    whole = np.empty(BLOCK, int32)
    key = uint32(random_word(stream))
    for i in range(count):
        # Rounding up with the right chance keeps the estimate unbiased.
        chance = int32(_mix(uint32(i), key) >> uint32(2)) * 2.0**-30
        whole[i] = int32(float64(weights[i]) * FULL_WEIGHT + chance)
    total = squares = 0
    for i in range(count):
        total += whole[i]
        squares += whole[i] * whole[i]
    sums[-2] += total
    sums[-1] += squares
    for target in range(len(targets)):
        slot, size, start = uint64(targets[target, 0]), targets[target, 1], targets[target, 2]
        if size > _FEW_STATES:
            for i in range(count):
                sums[uint64(start) + states[slot, i]] += whole[i]
            continue
        rest = total
        for state in range(1, size):
            found, wanted = int32(0), np.uint16(state)
            for i in range(count):
                found = int32(found + (whole[i] if states[slot, i] == wanted else int32(0)))
            sums[start + state] += found
            rest -= int(found)
        sums[start] += rest


@kernel(
    "void(i8[:, ::1], i8[:, ::1], u4[::1], f4[::1], i8,"
    " i8[:, ::1], u2[:, ::1], u8[::1], i8, f8[::1])"
)
def run_blocks(
    instructions: Integers,
    inputs: Integers,
    words: Array,
    numbers: Array,
    widest_product: int,
    targets: Integers,
    states: Array,
    stream: Array,
    samples: int,
    sums: Floats,
) -> None:
    """Draw and tally `samples`, a block at a time, without taking the GIL in between."""
    weights = np.empty(BLOCK, float32)
    for done in range(0, samples, BLOCK):
        count = min(BLOCK, samples - done)
        _draw(instructions, inputs, words, numbers, widest_product, states, weights, stream, count)
        _tally(targets, states, weights, stream, count, sums)
