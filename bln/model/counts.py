"""Learning CPFs by counting: simulated objects first, and a robot's observations beside them."""

import numpy as np

EQUIVALENT_SAMPLE_SIZE = 5.0
"""How many real observations all the simulated objects of one kind are worth."""


def simulate_and_count(strengths: np.ndarray, objects: int) -> np.ndarray:
    """For each strength, the share of some simulated objects that have the attribute.

    Object i draws (i + 0.5) / objects, and has the attribute if that is below the strength. Such
    even draws add no sampling noise, and can be counted without being made. Short of certainty,
    each cell keeps a case and a counter-case, so that no sighting is impossible.
    """
    counts = np.minimum(np.maximum(np.ceil(strengths * objects - 0.5), 1), objects - 1)
    return np.where(strengths >= 1, 1.0, counts / objects)


def trust_in(observations: float) -> float:
    """The weight of what some observations say, against that of the simulated objects."""
    return observations / (observations + EQUIVALENT_SAMPLE_SIZE)
