"""What can be wrong with a model, with the text of a query, or with its evidence."""

from collections.abc import Iterable
from itertools import islice

from ...common.errors import InputError

_SHOWN = 12


class ParseError(InputError):
    """Text that the grammar does not accept. `line` and `column` count from 1."""

    def __init__(self, message: str, line: int = 1, column: int = 1) -> None:
        super().__init__(message)
        self.line = line
        self.column = column


class ModelError(InputError):
    """A model that is ill formed, or an atom that does not fit its model."""


class UndeclaredError(ModelError):
    """A function, type, entity or value that the model does not declare."""


class WrongTypeError(ModelError):
    """An argument of the wrong type, or the wrong number of arguments."""


class NoFragmentError(ModelError):
    """A ground atom to which no fragment gives a distribution."""


class CyclicGroundingError(ModelError):
    """A ground atom that depends on itself."""


class UnsatisfiableError(ModelError):
    """Constraints and facts that no possible world satisfies."""


class EvidenceError(InputError):
    """Evidence that contradicts itself or has probability zero."""


def listing(items: Iterable[object], separator: str = ", ") -> str:
    """The first few `items`, for a message: a function can have thousands of values."""
    shown = [str(item) for item in islice(items, _SHOWN + 1)]
    if len(shown) > _SHOWN:
        shown[-1] = "..."
    return separator.join(shown) or "none"
