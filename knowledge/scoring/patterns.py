"""Relation patterns as features for `UsedFor`: short enough to be counted in a query.

A pattern that ends in UsedFor says that the action is done *by* the thing, and one
that ends in ReceivesAction that it is done *on* it. They are separate features: a tomato can be
cut, and is no use for cutting.
"""

from collections.abc import Sequence
from functools import cache, partial
from itertools import chain

import numpy as np

from ..lexicon.things import Thing
from ..pack.pack import Pack
from ..weights.scorer import Features
from .edges import RECEIVES_ACTION, RELATED, USED_FOR, Pattern, edges_of
from .nodes import nodes_of_action, nodes_of_thing
from .phrases import Phrase
from .walks import Finding, Walks, followed, halves, heaviest_path, total_weights

SHORT_PATTERNS: dict[str, tuple[Pattern, ...]] = {
    "patterns.by": ((USED_FOR,), (RELATED, USED_FOR)),
    # What else the things that share one of its uses are for.
    "patterns.by_peers": ((USED_FOR, USED_FOR.turned(), USED_FOR),),
    "patterns.on": ((RECEIVES_ACTION,), (RELATED, RECEIVES_ACTION)),
    "patterns.related": ((RELATED,), (RELATED, RELATED)),
}
# Weights span orders of magnitude, so a feature is a logarithm. This much weight is next to none.
_FAINT = 1e-3
# Half a walk goes no further than a node with more edges than this, such as "fun". Such walks
# would be most of the work and little of the weight.
_HUB = 50


def pattern_features(things: Sequence[Thing], phrases: Sequence[Phrase], pack: Pack) -> Features:
    """Each feature [thing, concept] is 0 where no walk connects the two."""
    edges = partial(edges_of, pack=pack)
    objects = Walks.starting_at([nodes_of_thing(thing, pack) for thing in things])
    actions = Walks.starting_at([_nodes_of_use(phrase, pack) for phrase in phrases])
    outward = cache(lambda steps: followed(objects, steps, edges, _HUB))
    inward = cache(lambda steps: followed(actions, steps, edges, _HUB))
    features = {}
    for name, patterns in SHORT_PATTERNS.items():
        weights = sum(total_weights(outward(a), inward(b)) for a, b in map(halves, patterns))
        features[name] = np.log1p(weights / _FAINT).astype(np.float32)
    return features


def pattern_path(thing: Thing, phrase: Phrase, pack: Pack) -> str | None:
    """A walk from a thing to a use, in words, along the most direct pattern that has one."""
    starts, ends = nodes_of_thing(thing, pack), _nodes_of_use(phrase, pack)
    for pattern in chain(*SHORT_PATTERNS.values()):
        if path := heaviest_path(starts, pattern, ends, partial(edges_of, pack=pack), _HUB):
            return path.in_words(pack.facts.terms)
    return None


def pattern_findings(thing: Thing, phrase: Phrase, pack: Pack) -> list[Finding]:
    """The short patterns that connect a thing to a use, by the weight of their walks."""
    edges, terms = partial(edges_of, pack=pack), pack.facts.terms
    starts, ends = nodes_of_thing(thing, pack), _nodes_of_use(phrase, pack)
    # "Cut" makes a better example than "cut amny", which weighs as much.
    plainest = sorted(ends, key=lambda node: len(terms[node]))[:1]
    findings = []
    for pattern in chain(*SHORT_PATTERNS.values()):
        if path := heaviest_path(starts, pattern, ends, edges, _HUB):
            outward, inward = (
                followed(Walks.starting_at([nodes]), steps, edges, _HUB)
                for nodes, steps in zip((starts, ends), halves(pattern), strict=True)
            )
            weight = total_weights(outward, inward).item()
            walks = round(total_weights(outward.unweighted(), inward.unweighted()).item())
            path = heaviest_path(starts, pattern, plainest, edges, _HUB) or path
            findings.append(path.as_finding(weight, walks, terms))
    return sorted(findings, key=lambda finding: -finding.weight)


def _nodes_of_use(phrase: Phrase, pack: Pack) -> list[int]:
    return nodes_of_action(phrase.name, pack) or nodes_of_action(phrase.key, pack)
