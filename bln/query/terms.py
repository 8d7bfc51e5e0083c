"""The parts of a question to the model."""

from typing import Any, NamedTuple

from ..model.logic import Formula


class FitsIn(NamedTuple):
    """That an object does or, if `value` is false, does not fit inside another."""

    container: str
    value: bool = True


class Term(NamedTuple):
    """What is said of one object, with its source, which a message quotes."""

    object: str
    formula: Formula | FitsIn
    source: Any = ""
