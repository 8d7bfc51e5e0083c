"""Where a named object is: where it was last seen, else its usual places, else its kind's."""

import time

from .counts import trust_in
from .experience import Whereabouts

# A thing is where it was just seen with this probability, which halves over the first day.
_JUST_SEEN, _SECONDS_TO_HALVE = 0.97, 86_400
# A named object's own sightings soon outweigh what is known of its kind.
_HABIT_PER_SIGHTING = 2.5


def chance_unmoved(since: float) -> float:
    """That an object has not moved since a time. It falls by the minute, so that answers repeat."""
    age = max(time.time() - since, 0) // 60 * 60
    return _JUST_SEEN / (1 + age / _SECONDS_TO_HALVE)


def habits_of(seen: Whereabouts) -> tuple[float, dict[str, float]]:
    """The chance that an object is at one of its own usual places, and the share of each."""
    found = sum(tally.true for tally in seen.sightings.values())
    shares = {
        place: true / (found + total - true)
        for place, (true, total) in seen.sightings.items()
        if true
    }
    return trust_in(found * _HABIT_PER_SIGHTING), shares
