"""The two methods: the same stages, with other settings."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from ..common.errors import InputError
from .lexicon.senses import Ranking, rank_by_context
from .lexicon.spanning_tree import rank_by_spanning_tree
from .lexicon.things import Reading
from .pack.pack import Pack
from .scoring.coefficients import SUBSTITUTE, Coefficients, Signals, fitted, logistic
from .scoring.lookup import Lookup
from .scoring.scores import FragmentSource
from .scoring.source import Completion


class Profile(NamedTuple):
    name: str
    rank_senses: Callable[[Sequence[Reading], Sequence[str], Pack], list[Ranking]]
    source: Callable[[Pack], FragmentSource]
    weigh_substitutes: Callable[[Signals], np.ndarray]
    affordance_method: str
    keeps_familiar_kinds: bool
    lists_every_fact: bool
    lists_attributes: bool = True
    """If not, a network holds kinds only, and scores each attribute when it is asked."""

    @staticmethod
    def named(name: "str | Profile") -> "Profile":
        if isinstance(name, Profile):
            return name
        if not isinstance(name, str) or name not in PROFILES:
            raise InputError(f"unknown profile {name!r}: use {' or '.join(PROFILES)}")
        return PROFILES[name]


def default_profile(coefficients: Coefficients | None = None) -> Profile:
    """Cross-validation passes other `coefficients` than the shipped ones."""
    return Profile(
        "default",
        rank_by_context,
        partial(Completion, coefficients=coefficients),
        lambda signals: logistic((coefficients or fitted())[SUBSTITUTE].log_odds(signals)),
        affordance_method="combined",
        keeps_familiar_kinds=True,
        lists_every_fact=False,
    )


PROFILES = {
    "default": default_profile(),
    "paper": Profile(
        "paper",
        rank_by_spanning_tree,
        Lookup,
        lambda signals: logistic(signals["purpose.served"]),
        affordance_method="patterns",
        keeps_familiar_kinds=False,
        lists_every_fact=True,
    ),
}
