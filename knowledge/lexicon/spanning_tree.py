"""The paper's choice of senses: the cheapest spanning tree over one sense per word."""

from collections.abc import Sequence

import numpy as np

from ..pack.pack import Pack
from ..pack.wordnet import Synset, WordNet
from .senses import Ranking
from .things import Reading


def rank_by_spanning_tree(
    readings: Sequence[Reading], context: Sequence[str], pack: Pack
) -> list[Ranking]:
    """Grow a tree from each sense of the least ambiguous word, at a cost of 1 - Wu-Palmer.

    The method has no use for `context`. It gives no probabilities either, so a sense's share is
    that of its similarity to the senses chosen for the other words.
    """
    words = sorted(set(readings), key=lambda reading: (len(reading.senses), reading))
    if not words:
        return []
    trees = [_grow(root, words, pack.wordnet) for root in words[0].senses]
    _, chosen = min(trees, key=lambda tree: tree[0])
    return [_ranking(reading, chosen, pack.wordnet) for reading in readings]


def _grow(
    root: Synset, words: Sequence[Reading], wordnet: WordNet
) -> tuple[float, dict[Reading, Synset]]:
    """Prim's algorithm, in which a word joins the tree through one sense only."""
    chosen, newest, total = {words[0]: root}, root, 0.0
    costs = {(word, sense): 1.0 for word in words[1:] for sense in word.senses}
    while costs:
        for word, sense in costs:
            costs[word, sense] = min(costs[word, sense], 1 - wordnet.wu_palmer(newest, sense))
        joining, newest = min(costs, key=costs.__getitem__)
        total += costs[joining, newest]
        chosen[joining] = newest
        for sense in joining.senses:
            del costs[joining, sense]
    return total, chosen


def _ranking(reading: Reading, chosen: dict[Reading, Synset], wordnet: WordNet) -> Ranking:
    others = [sense for word, sense in chosen.items() if word != reading]
    meanings = sorted(reading.meanings, key=lambda own: own.thing.synset != chosen[reading])
    senses = [meaning.thing.synset for meaning in meanings]
    similarities = np.array(
        [max((wordnet.wu_palmer(s, other) for other in others), default=1.0) for s in senses]
    )
    return Ranking.of(meanings, np.minimum(similarities, similarities[0]))
