"""What a compound's modifier does to its head: a toy knife is no knife, a broken mug no use."""

from functools import lru_cache

from ..lexicon.things import Thing
from ..pack.pack import Pack
from ..pack.wordnet import ADJECTIVE, NOUN, VERB, Link, Synset
from .materials import is_of_absurd_material

# Each class is grown through WordNet from a few of its plainest members.
_IMITATING_ADJECTIVES = ("artificial", "counterfeit", "fake", "pretend", "decorative", "plush")
_IMITATING_NOUNS = ("plaything.n.01", "copy.n.02", "model.n.04", "decoration.n.01", "prop.n.01")
_SPOILING_ADJECTIVES = (
    *("damaged", "broken", "defective", "inoperative", "malfunctioning", "leaky", "rotten"),
    *("stale", "destroyed", "dead", "empty", "blunt", "contaminated", "expired"),
    *("cracked", "leaking", "unplugged", "disconnected", "spoiled"),
)
_SPOILING_VERBS = ("break", "damage", "destroy", "spoil", "tear", "clog", "deflate", "burn")
_LIKE_A_MEMBER = 0.62


def is_imitation(thing: Thing, pack: Pack) -> bool:
    """Whether this only looks like its head noun: a toy, a model or a fake."""
    return any(_imitates(w, pack) for w in _leading(thing)) or is_of_absurd_material(thing, pack)


def is_spoilt(thing: Thing, pack: Pack) -> bool:
    """Whether a modifier says that this is broken, used up or gone bad."""
    # Crushed garlic and ground meat are none the worse for it.
    is_eaten = pack.wordnet.category(thing.synset) == "noun.food"
    return any(
        _in_cluster(word, _SPOILING_ADJECTIVES, pack) or (not is_eaten and _harms(word, pack))
        for word in _leading(thing)
    )


def _leading(thing: Thing) -> list[str]:
    """The modifiers before the head: a "box of toys" imitates nothing."""
    return [] if " of " in thing.name or " for " in thing.name else list(thing.modifiers)


@lru_cache(maxsize=10_000)
def _imitates(word: str, pack: Pack) -> bool:
    wordnet = pack.wordnet
    if _in_cluster(word, _IMITATING_ADJECTIVES, pack):
        return True
    classes = {wordnet.synset(name) for name in _IMITATING_NOUNS}
    return any(
        sense in classes or not classes.isdisjoint(wordnet.linked(sense, Link.HYPERNYM))
        for sense in wordnet.senses(word, NOUN)[:1]
    ) or word in ("model", "play", "prop")


@lru_cache(maxsize=10_000)
def _harms(word: str, pack: Pack) -> bool:
    """Whether this is a participle of a verb of damage: "snapped", "punctured"."""
    wordnet = pack.wordnet
    verb = next(wordnet.bases(word, VERB), None) if not word.endswith(("ing", "s")) else None
    if verb is None:
        return False
    harms = {sense for name in _SPOILING_VERBS for sense in wordnet.senses(name, VERB)[:5]}
    return any(not harms.isdisjoint(wordnet.ancestors(s)) for s in wordnet.senses(verb, VERB)[:3])


@lru_cache(maxsize=10_000)
def _in_cluster(word: str, members: tuple[str, ...], pack: Pack) -> bool:
    if word in members:
        return True
    senses = pack.wordnet.senses(word, ADJECTIVE)
    if not senses:
        return False
    likeness = pack.vectors.closeness(word, members)
    return likeness >= _LIKE_A_MEMBER or not _cluster(members, pack).isdisjoint(senses[:2])


@lru_cache(maxsize=16)
def _cluster(members: tuple[str, ...], pack: Pack) -> set[Synset]:
    """The members' commonest senses, and the adjectives that WordNet calls similar to them."""
    wordnet = pack.wordnet
    senses = [sense for member in members for sense in wordnet.senses(member, ADJECTIVE)[:1]]
    return {*senses, *(other for sense in senses for other in wordnet.linked(sense, Link.SIMILAR))}
