"""What people call a sense."""

import math

from ..pack.facts import Facts
from ..pack.wordnet import Synset, WordNet


def common_name(synset: Synset, wordnet: WordNet, facts: Facts) -> str:
    """The synonym by which a sense is best known: `mop`, though WordNet files it as `swab`."""
    return max(wordnet.synonyms(synset), key=lambda name: fame(synset, name, wordnet, facts))


def fame(synset: Synset, name: str, wordnet: WordNet, facts: Facts) -> float:
    """How much ConceptNet says about a sense under one of its names."""
    return min(math.log1p(facts.count_about(name)), 3.0) * share_of_word(synset, name, wordnet)


def share_of_word(synset: Synset, name: str, wordnet: WordNet) -> float:
    """Roughly the share of the uses of `name` that mean this sense."""
    senses = wordnet.senses(name)
    if synset not in senses:
        return 0.0
    earlier = senses[: senses.index(synset)]
    rivals = sum(wordnet.category(other) == wordnet.category(synset) for other in earlier)
    return 1 / (1 + 0.5 * rivals + 0.15 * len(earlier))
