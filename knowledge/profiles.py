"""The two methods: the same stages, with other settings."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ..common.errors import InputError
from .lexicon.senses import Ranking, rank_by_context
from .lexicon.spanning_tree import rank_by_spanning_tree
from .lexicon.things import Reading
from .pack.pack import Pack
from .scoring.lookup import Lookup
from .scoring.scores import FragmentSource
from .scoring.source import CatalogueSource


class Profile(NamedTuple):
    name: str
    rank_senses: Callable[[Sequence[Reading], Sequence[str], Pack], list[Ranking]]
    source: Callable[[Pack], FragmentSource]
    affordance_method: str
    uses_catalogue: bool
    keeps_familiar_kinds: bool
    lists_every_fact: bool

    @staticmethod
    def named(name: "str | Profile") -> "Profile":
        if isinstance(name, Profile):
            return name
        if not isinstance(name, str) or name not in PROFILES:
            raise InputError(f"unknown profile {name!r}: use {' or '.join(PROFILES)}")
        return PROFILES[name]


PROFILES = {
    "default": Profile(
        "default",
        rank_by_context,
        CatalogueSource,
        affordance_method="combined",
        uses_catalogue=True,
        keeps_familiar_kinds=True,
        lists_every_fact=False,
    ),
    "paper": Profile(
        "paper",
        rank_by_spanning_tree,
        Lookup,
        affordance_method="patterns",
        uses_catalogue=False,
        keeps_familiar_kinds=False,
        lists_every_fact=True,
    ),
}
