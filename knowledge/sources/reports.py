"""What became of a source's rows, and how far a long step has come."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

Progress = Callable[[str, int, int | None], None]
"""Called with the name of a step, the amount done, and the total if it is known."""

_MOST_EXAMPLES = 3


def silently(step: str, done: int, total: int | None) -> None:
    """The progress reporter that shows nothing."""


class MalformedError(ValueError):
    """A row that cannot be understood. It is counted, and reading goes on."""


class NotWantedError(Exception):
    """A sound row of a kind that packs leave out. The message is the kind."""


@dataclass
class Tally:
    kept: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    malformed: int = 0
    examples: list[str] = field(default_factory=list)

    def reject(self, where: str, reason: object) -> None:
        self.add(Tally(malformed=1, examples=[f"{where}: {str(reason)[:100]}"]))

    def add(self, other: "Tally") -> None:
        self.kept += other.kept
        self.skipped += other.skipped
        self.malformed += other.malformed
        self.examples = (self.examples + other.examples)[:_MOST_EXAMPLES]

    def losses(self) -> str:
        """What was not kept, for a message."""
        parts = [f"{count:,} skipped as {kind}" for kind, count in sorted(self.skipped.items())]
        if self.malformed:
            parts.append(f"{self.malformed:,} malformed ({'; '.join(self.examples)})")
        return ", ".join(parts) or "it has no rows"


@dataclass
class Report:
    """One input of a pack."""

    name: str
    format: str
    licence: str
    tally: Tally = field(default_factory=Tally)

    def credit(self) -> str:
        return f"{self.name}, {self.format} ({self.licence})"

    def record(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "format": self.format,
            "licence": self.licence,
            "kept": self.tally.kept,
            "skipped": dict(sorted(self.tally.skipped.items())),
            "malformed": self.tally.malformed,
            "malformed_examples": self.tally.examples,
        }
