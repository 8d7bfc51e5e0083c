"""The observations that a network was told, so that each can be recognised or taken back."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from ...knowledge import Described
from .archive import Archive
from .sightings import Record, Sighting

Period = Mapping[tuple[Described | None, str | None] | None, tuple[Record, ...]]
"""Some minutes of one track: the records that a later one may repeat, by kind and named object."""

MOST_RECENT = 4_000
"""Each observation copies the recent records, and archiving them copies all the others."""


@dataclass(frozen=True, eq=False)
class History:
    """`periods` has at least each period of a track that has a `recent` record."""

    archive: Archive = field(default_factory=lambda: Archive(None, {}))
    last_id: int = 0
    recent: tuple[Record, ...] = ()
    periods: Mapping[tuple[str, int], Period] = field(default_factory=dict)

    def archived(self) -> "History":
        """The same, with every record in the archive."""
        if not self.recent:
            return self
        return History(self.archive.with_records(self.recent), self.last_id)

    def since(self, earlier: "History") -> tuple[Record, ...] | None:
        """The records that were added to an earlier history, or None if it differs otherwise."""
        shared = len(earlier.recent)
        if self.archive is not earlier.archive or len(self.recent) < shared:
            return None
        is_continued = not shared or self.recent[shared - 1] is earlier.recent[-1]
        return self.recent[shared:] if is_continued else None

    def with_sightings(self, changed: Callable[[Sighting], Sighting]) -> "History":
        history = self.archived()
        return replace(history, archive=history.archive.with_sightings(changed), periods={})
