"""Object-action association: can this action be done by or on this object?

The methods are imported only when they are called, so that a plain query does not load them.
"""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from ...common.files import PathLike
from ..pack.pack import Pack

if TYPE_CHECKING:
    from .model import AffordanceModel

__all__ = ["affordances", "fit_affordances"]


def affordances(
    pairs: Iterable[Sequence[Any]],
    method: str | None = None,
    *,
    model: "PathLike | AffordanceModel | None" = None,
    pack: PathLike | Pack | None = None,
) -> list[float]:
    """For each (object, action), the probability that the action can be done by or on the object.

    The method is the model's, or else `combined`. An unknown word is an error.

    >>> cut, fold = affordances([("knife", "cut"), ("knife", "fold")])
    >>> cut > 0.5 > fold
    True
    """
    from .model import AffordanceModel
    from .pairs import resolve_all

    pack, model = Pack.open(pack), AffordanceModel.open(model, method)
    return [answer.probability for answer in model.answers(resolve_all(pairs, pack), pack)]


def fit_affordances(
    pairs: Iterable[Sequence[Any]], method: str = "combined", *, pack: PathLike | Pack | None = None
) -> "AffordanceModel":
    """A method fitted to (object, action, label) triples. An unknown word is an error."""
    from .model import AffordanceModel
    from .pairs import resolve_all

    pack, shipped = Pack.open(pack), AffordanceModel.open(method=method)
    return shipped.refitted(resolve_all(pairs, pack, labelled=True), pack)
