"""Learning CPFs by counting: simulated evidence first, and a robot's observations beside it."""

import numpy as np

SIMULATED_OBJECTS = 10_000
"""How many objects of each kind are simulated."""

EQUIVALENT_SAMPLE_SIZE = 5.0
"""How many real observations all the simulated evidence for one cell is worth."""

# One draw from the middle of each stratum of [0, 1), so that counts have no sampling noise.
_DRAWS = (np.arange(SIMULATED_OBJECTS) + 0.5) / SIMULATED_OBJECTS


def simulate_and_count(strengths: np.ndarray) -> np.ndarray:
    """For each strength, how many of the simulated objects had the attribute.

    An object has it if its draw is below the strength. Only WordNet's taxonomy is certain: every
    other cell keeps a case and a counter-case, so that no sighting is impossible.
    """
    counts = np.clip(np.searchsorted(_DRAWS, strengths), 1, SIMULATED_OBJECTS - 1)
    return np.where(strengths >= 1, SIMULATED_OBJECTS, counts).astype(np.uint16)


def frequency(counts: np.ndarray) -> np.ndarray:
    """The maximum-likelihood probability of each cell."""
    return counts / SIMULATED_OBJECTS


def updated(prior: float, true: int, total: int) -> float:
    """A probability after `total` real observations, of which `true` had the attribute."""
    return (EQUIVALENT_SAMPLE_SIZE * prior + true) / (EQUIVALENT_SAMPLE_SIZE + total)
