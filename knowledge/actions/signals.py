"""Relation patterns as signals for `UsedFor`: short enough to be counted in every query.

A pattern that ends in UsedFor says that the action is done *by* the thing, and one
that ends in ReceivesAction that it is done *on* it. They are separate signals: a tomato can be
cut, and is no use for cutting.
"""

from collections.abc import Sequence
from functools import cache, partial

import numpy as np

from ..coefficients import Signals
from ..completion.wording import Concepts, Wording
from ..pack import Pack
from ..things import Thing
from .edges import RECEIVES_ACTION, RELATED, USED_FOR, Pattern, edges_of
from .nodes import nodes_of_action, nodes_of_thing
from .walks import Walks, followed, halves, heaviest_path, total_weights

SHORT_PATTERNS: dict[str, tuple[Pattern, ...]] = {
    "patterns.by": ((USED_FOR,), (RELATED, USED_FOR)),
    # What else the things that share one of its uses are for.
    "patterns.by_peers": ((USED_FOR, USED_FOR.turned(), USED_FOR),),
    "patterns.on": ((RECEIVES_ACTION,), (RELATED, RECEIVES_ACTION)),
    "patterns.related": ((RELATED,), (RELATED, RELATED)),
}
# Weights span orders of magnitude, so a signal is a logarithm. This much weight is next to none.
_FAINT = 1e-3
_PATHS_SHOWN = 2


def pattern_signals(things: Sequence[Thing], concepts: Concepts, pack: Pack) -> Signals:
    """Each signal [thing, concept] is 0 where no walk connects the two."""
    edges = partial(edges_of, pack=pack)
    objects = Walks.starting_at([nodes_of_thing(thing, pack) for thing in things])
    actions = Walks.starting_at([_nodes_of_use(wording, pack) for wording in concepts.wordings])
    outward = cache(lambda steps: followed(objects, steps, edges))
    inward = cache(lambda steps: followed(actions, steps, edges))
    signals = {}
    for name, patterns in SHORT_PATTERNS.items():
        weights = sum(total_weights(outward(a), inward(b)) for a, b in map(halves, patterns))
        signals[name] = np.log1p(weights / _FAINT).astype(np.float32)
    return signals


def pattern_paths(thing: Thing, wording: Wording, pack: Pack) -> list[str]:
    """The most telling walks from a thing to a use, in words."""
    starts, ends = nodes_of_thing(thing, pack), _nodes_of_use(wording, pack)
    paths = (
        heaviest_path(starts, pattern, ends, partial(edges_of, pack=pack))
        for patterns in SHORT_PATTERNS.values()
        for pattern in patterns
    )
    best = sorted((path for path in paths if path is not None), reverse=True)[:_PATHS_SHOWN]
    return [path.in_words(pack.facts.terms) for path in best]


def _nodes_of_use(wording: Wording, pack: Pack) -> list[int]:
    return nodes_of_action(wording.name, pack) or nodes_of_action(wording.key, pack)
