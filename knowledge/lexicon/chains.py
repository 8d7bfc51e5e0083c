"""The paper's kinds: the seeds' hypernym chains, compressed."""

from collections.abc import Iterable
from functools import lru_cache

from ..pack.pack import Pack
from ..pack.wordnet import Link, Synset
from .classes import TOO_GENERAL
from .things import Thing, general_kind

Parents = dict[Thing, set[Thing]]

# A kind that ConceptNet's contributors name this often is one that users will look for.
_FAMILIAR_KIND = 25
_IMITATING = frozenset(
    (
        "artificial",
        "counterfeit",
        "decorative",
        "dummy",
        "fake",
        "faux",
        "imitation",
        "mock",
        "model",
        "play",
        "plush",
        "pretend",
        "prop",
        "replica",
        "toy",
    )
)


def compress_chains(seeds: Iterable[Thing], pack: Pack, keep_familiar: bool) -> Parents:
    """Each kind's direct parents, seeds included.

    As in the paper, this drops very general roots, inner kinds with one child, and kinds whose
    name is contained in their parent's, but never a seed. With `keep_familiar` a seed's own
    hypernym stays, and so does any kind in common use.
    """
    wordnet = pack.wordnet
    seeds = sorted(seeds)
    parents = _chains(seeds, pack)
    kept = set(seeds)
    if keep_familiar:
        kept |= {parent for seed in seeds for parent in parents[seed]}
        kept |= {
            kind
            for kind in parents
            if pack.facts.count_pointing_at(kind.name, "IsA") >= _FAMILIAR_KIND
        }
    children: Parents = {kind: set() for kind in parents}
    for kind, above in parents.items():
        for parent in above:
            children[parent].add(kind)

    def drop(kind: Thing) -> None:
        above, below = parents.pop(kind), children.pop(kind)
        for child in below:
            parents[child] = parents[child] - {kind} | above
        for parent in above:
            children[parent] = children[parent] - {kind} | below

    for kind in sorted(parents.keys() - kept, key=lambda k: (-wordnet.depth(k.synset), k)):
        words = set(kind.name.split())
        in_parent_name = any(words <= set(parent.name.split()) for parent in parents[kind])
        if in_parent_name or (parents[kind] and len(children[kind]) == 1):
            drop(kind)

    # WordNet has two kinds called "food". One node takes the name, and the other's members
    # join it when the builder adds the `IsA` edges that names imply.
    names = {seed.name for seed in seeds}
    for kind in sorted(parents.keys() - set(seeds), key=lambda k: (wordnet.depth(k.synset), k)):
        if kind.name in names:
            drop(kind)
        names.add(kind.name)
    return parents


@lru_cache(maxsize=20_000)
def named_hypernyms(thing: Thing, pack: Pack) -> dict[str, Synset]:
    """Each word for the thing or for a kind above it, with the nearest sense that has that word."""
    above = {} if is_imitation(thing) else pack.wordnet.ancestors(thing.synset)
    return {name: synset for synset in reversed(above) for name in pack.wordnet.synonyms(synset)}


def is_imitation(thing: Thing) -> bool:
    """Whether this is an imitation, such as a toy knife. Only words before the head count."""
    is_leading = " of " not in thing.name and " for " not in thing.name
    return is_leading and not _IMITATING.isdisjoint(thing.modifiers)


def _chains(seeds: list[Thing], pack: Pack) -> Parents:
    wordnet = pack.wordnet
    spelt_as_seed = {seed: seed for seed in seeds}
    parents: Parents = {}
    waiting = list(seeds)
    while waiting:
        kind = waiting.pop()
        if kind not in parents:
            above = [kind.synset] if kind.modifiers else wordnet.linked(kind.synset, Link.HYPERNYM)
            if is_imitation(kind):
                above = []
            kinds = [general_kind(s, wordnet) for s in above if wordnet.name(s) not in TOO_GENERAL]
            parents[kind] = {spelt_as_seed.get(parent, parent) for parent in kinds}
            waiting += parents[kind]
    return parents
