"""What a thing is a kind of. A class is named by the synsets at its top."""

from functools import lru_cache

from ..pack.pack import Pack
from ..pack.wordnet import NOUN, VERB, Synset, WordNet
from .things import Thing

Class = tuple[str, ...]

# Nearly everything is an entity, an object or an artifact: such kinds tell a robot nothing.
TOO_GENERAL = frozenset(
    f"{name}.n.{number:02}"
    for name, number in [
        *(("entity", 1), ("physical_entity", 1), ("abstraction", 6), ("object", 1), ("whole", 2)),
        *(("artifact", 1), ("instrumentality", 3), ("matter", 3), ("substance", 1), ("solid", 1)),
        *(("substance", 7), ("part", 1), ("relation", 1), ("causal_agent", 1), ("article", 2)),
        *(("commodity", 1), ("consumer_goods", 1), ("durables", 1), ("living_thing", 1)),
        *(("natural_object", 1), ("thing", 12), ("ware", 1), ("agent", 3)),
        *(("part", 2), ("part", 3), ("way", 6), ("piece", 1)),
    ]
)


@lru_cache(maxsize=20_000)
def kinds_above(thing: Thing, wordnet: WordNet) -> dict[Synset, int]:
    """The thing's own sense and the informative kinds above it, each with its distance."""
    return {
        synset: distance + bool(thing.modifiers)
        for synset, distance in wordnet.ancestors(thing.synset).items()
        if distance == 0 or wordnet.name(synset) not in TOO_GENERAL
    }


def is_in(synset: Synset, tops: Class, pack: Pack) -> bool:
    return not _synsets(tops, pack).isdisjoint(pack.wordnet.ancestors(synset))


@lru_cache(maxsize=256)
def _synsets(names: Class, pack: Pack) -> frozenset[Synset]:
    found = set()
    for name in names:
        lemma, pos, number = name.rsplit(".", 2)
        senses = pack.wordnet.senses(lemma.replace("_", " "), NOUN if pos == "n" else VERB)
        found.add(senses[int(number) - 1])
    return frozenset(found)
