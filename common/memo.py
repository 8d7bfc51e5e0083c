"""A cache that is bounded in bytes, and a cached property that takes no lock."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

Value = TypeVar("Value")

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


class kept_property(Generic[Value]):
    """Before Python 3.12, one thread in a `cached_property` holds up that of every instance."""

    def __init__(self, compute: Callable[[Any], Value]) -> None:
        self._compute = compute
        self.__doc__ = compute.__doc__

    def __get__(self, instance: Any, owner: type | None = None) -> Value:
        if instance is None:
            return self  # type: ignore[return-value]
        value = instance.__dict__[self._compute.__name__] = self._compute(instance)
        return value
