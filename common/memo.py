"""A cache that is bounded in bytes."""

from typing import Any

_BYTES_PER_ENTRY = 400


class Memo(dict[Any, Any]):
    """Pure results. Threads may race to fill it, since they compute the same value.

    It is emptied when it is full, which costs far less on each hit than tracking use would.
    """

    def __init__(self, most_bytes: int) -> None:
        self._most_bytes = most_bytes
        self._bytes = 0

    def keep(self, key: Any, value: Any, size: int = 0) -> Any:
        """Store and return `value`. `size` is its bytes, beyond those of a small entry."""
        self._bytes += size + _BYTES_PER_ENTRY
        if self._bytes > self._most_bytes:
            self.clear()
            self._bytes = size + _BYTES_PER_ENTRY
        self[key] = value
        return value
