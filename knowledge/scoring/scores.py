"""What a fragment source gives: a strength for each fact, and what the strength rests on."""

from collections.abc import Callable, Sequence
from enum import IntEnum
from typing import NamedTuple, Protocol

import numpy as np

from ..lexicon.things import Thing

MOST_FACTS = 4


class Basis(IntEnum):
    """What an answer rests on, from the weakest to the firmest."""

    NOTHING = 0
    SIMILARITY = 1
    INHERITED = 2
    STATED = 3
    OBSERVED = 4

    def __str__(self) -> str:
        return self.name.lower()


class Support(NamedTuple):
    """The source facts behind one strength, and each family of features' log odds."""

    facts: tuple[str, ...] = ()
    features: tuple[tuple[str, float], ...] = ()

    @property
    def signals(self) -> tuple[tuple[str, float], ...]:
        """An earlier name for `features`."""
        return self.features


class Scores(NamedTuple):
    """Arrays are [thing, concept], and `support` takes the same two indices."""

    strengths: np.ndarray
    bases: np.ndarray
    support: Callable[[int, int], Support]


class FragmentSource(Protocol):
    def candidates(self, thing: Thing, relation: str) -> list[str]:
        """The concepts that are worth scoring for a network that holds this thing."""

    def score(self, things: Sequence[Thing], relation: str, concepts: Sequence[str]) -> Scores:
        """A cell depends on its own thing and concept only, whatever else is scored with it."""
