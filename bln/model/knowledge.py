"""A pack and a profile, as networks draw on them."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np

from ...common.allowance import check_time
from ...common.errors import SituatedError
from ...common.memo import Memo
from ...knowledge import Described, Pack, Profile, Support, Thing, current_thing
from .facts import Attribute, as_scored

StoredCells = Mapping[tuple[Thing, Attribute], tuple[float, int]]
"""The strength and the basis of the cells that a saved network holds."""

_MEMO_BYTES, _SCORES_BYTES = 64_000_000, 32_000_000
# A cell's features take far more memory than its strength, so few are scored at once.
_CELLS_AT_ONCE = 100_000
_SECONDS_PER_CELL = 5e-6


class MissingPackError(SituatedError):
    """A word outside a network whose pack is not at hand."""


class Knowledge:
    """`record` names the pack. If that is not at hand, `pack` is the starter, and `stored` holds.

    `memo` keeps what depends on the pack and the profile alone, for every network that has them.
    `scores` keeps the source's answers apart, since they are far dearer to get again.
    """

    def __init__(
        self,
        pack: Pack,
        profile: Profile,
        record: Mapping[str, str] | None = None,
        stored: StoredCells | None = None,
    ) -> None:
        self.pack = pack
        self.profile = profile
        self.record = record or _record_of(pack)
        self.is_starter = "folder" not in self.record
        self.stored = stored
        self.source = profile.source(pack)
        self.memo = Memo(_MEMO_BYTES)
        self.scores = Memo(_SCORES_BYTES)

    @staticmethod
    @lru_cache(maxsize=4)
    def of(pack: Pack, profile: Profile) -> "Knowledge":
        return Knowledge(pack, profile)

    def today(self, described: Described) -> Described:
        """What a thing that was read with another pack or catalogue is in this one."""
        thing = described.thing
        found = current_thing(thing.name, thing.sense, thing.modifiers, self.pack, self.profile)
        return found._replace(traits=tuple(dict.fromkeys([*described.traits, *found.traits])))

    def check_at_hand(self, needed_for: str) -> None:
        if self.stored is not None:
            raise MissingPackError(
                f"'{needed_for}' is not in this network, and the pack that it was built from "
                f"({self.record['name']} {self.record['fingerprint']}) is not at hand: give it "
                "with --pack, or take the network to another with 'situated data move'"
            )

    def score(
        self, things: Sequence[Thing], relation: str, concepts: Sequence[str]
    ) -> tuple[np.ndarray, np.ndarray]:
        """The strengths and their bases, both [thing, concept]."""
        strengths = np.zeros((len(things), len(concepts)))
        bases = np.zeros(strengths.shape, dtype=np.uint8)
        step = max(_CELLS_AT_ONCE // max(len(things), 1), 1)
        for start in range(0, len(concepts) if things else 0, step):
            span = slice(start, start + step)
            check_time(_SECONDS_PER_CELL * strengths[:, span].size)
            strengths[:, span], bases[:, span], _ = self.source.score(
                things, relation, concepts[span]
            )
        for row, thing in enumerate(things if self.stored else ()):
            for column, concept in enumerate(concepts):
                if cell := (self.stored or {}).get((thing, Attribute(relation, concept))):
                    strengths[row, column], bases[row, column] = cell
        return strengths, bases

    def support(self, thing: Thing, attribute: Attribute) -> Support:
        """The source facts and features behind one cell."""
        relation, concept = as_scored(attribute)
        return self.source.score([thing], relation, [concept]).support(0, 0)


def _record_of(pack: Pack) -> dict[str, str]:
    """What a network remembers of its pack, to find it again and to accept no other."""
    record = {"name": pack.name, "fingerprint": pack.fingerprint}
    is_starter = pack.fingerprint == Pack.open().fingerprint
    return record if is_starter else {**record, "folder": str(pack.folder)}
