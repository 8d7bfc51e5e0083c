"""Work done at start-up, so that the first robot to ask does not wait for it."""

from contextlib import suppress
from functools import partial

from ...bln import Network, SituatedError
from ...common.allowance import within
from ...knowledge import AT_LOCATION, HAS_PROPERTY, USED_FOR

_RELATIONS = (USED_FOR, AT_LOCATION, HAS_PROPERTY)
_SECONDS_FOR_CPFS = 5


def warm_up(network: Network) -> None:
    """Load every table, and fill as many of the network's own CPFs as a few seconds allow."""
    for step in (
        network.summary,
        partial(network.query, "P(IsA(x,Mug) | UsedFor(x,Drink), AtLocation(x,Kitchen))"),
        partial(network.substitutes, "mug", "hold hot tea", ["bowl", "sextant"]),
        partial(network.locate, "mug"),
        partial(network.put_away, "mug"),
        partial(within, _SECONDS_FOR_CPFS, partial(_fill_cpfs, network)),
    ):
        with suppress(SituatedError):  # A user's own pack may lack these words.
            step()


def _fill_cpfs(network: Network) -> None:
    for relation in _RELATIONS:
        network.query(f"P({relation}(x,*))")
    for word in network.senses:
        for relation in _RELATIONS:
            network.rank(relation, word)
