"""Which of WordNet's things are everyday ones."""

import numpy as np

from ..lexicon.common_names import common_name, fame, share_of_word
from ..pack.facts import Facts
from ..pack.vectors import Vectors
from ..pack.wordnet import Link, Synset, WordNet

_MADE_OR_EATEN = ("noun.artifact", "noun.food", "noun.substance")
_RIDGE = 100.0
_NATURAL = ("noun.animal", "noun.plant", "noun.object")


def everyday_things(wordnet: WordNet, facts: Facts, vectors: Vectors) -> list[Synset]:
    """The physical things, the most familiar first.

    A thing is familiar if ConceptNet says much about it, or finds it, or things like it, at home.
    """
    things = [
        synset
        for synset in range(len(wordnet))
        if wordnet.category(synset) in _MADE_OR_EATEN + _NATURAL and not wordnet.is_proper(synset)
    ]
    at_home = _terms_at_home(facts)
    names = {thing: common_name(thing, wordnet, facts) for thing in things}
    homely = {
        thing: (name in at_home) * share_of_word(thing, name, wordnet)
        for thing, name in names.items()
    }
    # A least-squares direction from everything else towards the things found at home.
    points = vectors.of_senses(things).astype(np.float64)
    points -= points.mean(axis=0)
    spread = points.T @ points + _RIDGE * np.eye(points.shape[1])
    household = points @ np.linalg.solve(spread, points.T @ [homely[thing] for thing in things])
    household /= household.std()

    def familiarity(at: int) -> float:
        thing, name = things[at], names[things[at]]
        renown = fame(thing, name, wordnet, facts) + homely[thing]
        made = wordnet.category(thing) in ("noun.artifact", "noun.food")
        common_words = all(facts.count_about(word) > 0 for word in name.split())
        return 0.8 * renown + 0.6 * min(household[at], 2.5) + 1.0 * made + 0.5 * common_words

    return [things[at] for at in sorted(range(len(things)), key=lambda at: -familiarity(at))]


def _terms_at_home(facts: Facts) -> set[str]:
    """What ConceptNet puts in a home, or in something that it firmly puts there."""
    inside = [f for home in ("house", "home") for f in facts.pointing_at(home, ["AtLocation"])]
    places = {fact.start for fact in inside if fact.weight >= 2}
    deeper = [fact for place in places for fact in facts.pointing_at(place, ["AtLocation"])]
    return {fact.start for fact in inside + deeper}


def unambiguous_name(synset: Synset, wordnet: WordNet, facts: Facts) -> str:
    """The common name, after its kind where it could mislead: `home appliance: iron`."""
    name = common_name(synset, wordnet, facts)
    senses = wordnet.senses(name)
    physical = [s for s in senses if wordnet.category(s) in _MADE_OR_EATEN + _NATURAL]
    parents = wordnet.linked(synset, Link.HYPERNYM)
    if not parents or (senses[:1] == [synset] and len(physical) == 1):
        return name
    return f"{wordnet.synonyms(parents[0])[0]}: {name}"
