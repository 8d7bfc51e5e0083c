"""Checks on a caller's arguments, so that a wrong type is refused where it enters."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

from .errors import InputError

T = TypeVar("T")


def checked(value: T, kind: Any, what: str) -> T:
    """`value`, if it is an instance of `kind`. `what` describes one, as in "a Model"."""
    if not isinstance(value, kind):
        raise InputError(f"expected {what}, not {type(value).__name__}")
    return value


def tuple_of(values: Iterable[T], kind: Any, what: str) -> tuple[T, ...]:
    """`values`, if each is an instance of `kind`. Bare text would be taken letter by letter."""
    if type(values) not in (tuple, list) and (
        isinstance(values, str | bytes) or not isinstance(values, Iterable)
    ):
        raise InputError(f"expected a list of {what}, not {type(values).__name__}")
    values = tuple(values)
    for value in values:
        if not isinstance(value, kind):
            raise InputError(f"expected a list of {what}, and found {type(value).__name__} in it")
    return values


def mapping_of(values: Mapping[Any, T] | None, keys: Any, kind: Any, what: str) -> Mapping[Any, T]:
    """`values`, if it maps instances of `keys` to instances of `kind`. None is an empty one."""
    if values is None:
        return {}
    if not isinstance(values, Mapping) or not all(
        isinstance(key, keys) and isinstance(value, kind) for key, value in values.items()
    ):
        raise InputError(f"expected a dict of {what}")
    return values
