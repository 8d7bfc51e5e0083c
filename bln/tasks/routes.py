"""The order in which to visit places so as to find a thing in the shortest expected way."""

from functools import lru_cache

import numpy as np

# A look costs this many metres of travel, so the likelier of two neighbours comes first.
_LOOK_METRES = 0.5
_ORDERED_EXACTLY, _FIRST_OF_MANY = 10, 8


def search_order(start: np.ndarray, positions: np.ndarray, chances: np.ndarray) -> list[int]:
    """The best order of the likeliest places, with each other one put in where it costs least.

    The way is that until the thing is found, given that it is at one of these places.
    """
    ranked = np.argsort(-chances, kind="stable")
    points, chances = np.vstack([positions[ranked], start]), chances[ranked] / chances.sum()
    squares = sum((axis[:, None] - axis) ** 2 for axis in points.T)
    ways = np.sqrt(squares) + _LOOK_METRES
    count = len(chances) if len(chances) <= _ORDERED_EXACTLY else _FIRST_OF_MANY
    order = np.array(_best_order(ways, chances[:count]))
    while count < len(chances):
        # The less likely they are, the more go in at once.
        places = np.arange(count, min(count + count // 3, len(chances)))
        order, count = _inserted(ways, chances, order, places), count + len(places)
    return ranked[order].tolist()


def _best_order(ways: np.ndarray, chances: np.ndarray) -> list[int]:
    """Dynamic programming over the sets of places visited, as Held and Karp do for a tour."""
    count = len(chances)
    bits, is_in, by_size = _subsets(count)
    unfound = 1 - (is_in * chances).sum(axis=1)
    places = np.arange(count)
    # The least cost to come, once a set has been visited and the robot is at one place.
    to_come = np.zeros((1 << count, count + 1))
    best_next = np.zeros(to_come.shape, dtype=np.intp)
    steps = ways[[*places, -1], :count]
    for sets in by_size[-2::-1]:
        after = np.where(is_in[sets], np.inf, to_come[sets[:, None] | bits, places])
        costs = unfound[sets, None, None] * steps + after[:, None]
        best_next[sets], to_come[sets] = costs.argmin(axis=2), costs.min(axis=2)
    order, visited, at = [], 0, count
    for _ in places:
        at = int(best_next[visited, at])
        order.append(at)
        visited |= 1 << at
    return order


@lru_cache(maxsize=_ORDERED_EXACTLY + 1)
def _subsets(count: int) -> tuple[np.ndarray, np.ndarray, list[np.ndarray]]:
    bits = 1 << np.arange(count)
    is_in = (np.arange(1 << count)[:, None] & bits) > 0
    sizes = is_in.sum(axis=1)
    return bits, is_in, [np.flatnonzero(sizes == size) for size in range(count + 1)]


def _inserted(
    ways: np.ndarray, chances: np.ndarray, order: np.ndarray, places: np.ndarray
) -> np.ndarray:
    """A detour delays every later find, and an early visit shortens the way to this one."""
    route, own = np.append(-1, order), chances[places, None]
    legs, to_places = ways[route[:-1], order], ways[places[:, None], route]
    arrivals = np.append(0, legs.cumsum()) + to_places
    detours = to_places.copy()
    detours[:, :-1] += to_places[:, 1:] - legs
    later = 1 - own - np.append(0, chances[order].cumsum())
    turns = (own * arrivals + later * detours).argmin(axis=1)
    nearest_first = np.argsort(to_places[np.arange(len(places)), turns], kind="stable")
    return np.insert(order, turns[nearest_first], places[nearest_first])
