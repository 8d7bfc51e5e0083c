"""One fixed taxonomy: the catalogue's kinds, and WordNet's hypernyms where they do no harm.

A thing is under a row only if the catalogue says so, of it or of a sense above it. It is under a
WordNet sense only if it is also under every row that the sense is under. So the order is
transitive, and WordNet cannot make a spoon a container.
"""

from functools import lru_cache

from ..pack.pack import Pack
from ..pack.wordnet import Link, Synset
from .chains import is_imitation
from .classes import TOO_GENERAL
from .method import ProfileLike, uses_catalogue
from .things import Thing, all_things, catalogued_thing, general_kind, row_of_sense

FOOD, LIVING_THING = "food", "living thing"

# A sense with this many kinds below it is a category, such as `implement`.
_MANY_KINDS = 60
_SHOWN_SENSES = 2


def is_under(thing: Thing, kind: Thing, pack: Pack, profile: ProfileLike = "default") -> bool:
    """Whether `thing` is a `kind`. Under the paper's profile, WordNet alone decides."""
    if thing == kind:
        return True
    if kind.modifiers:
        return False
    if not uses_catalogue(profile):
        return kind.synset in pack.wordnet.ancestors(thing.synset) and not is_imitation(thing)
    rows = rows_above(thing, pack)
    if kind.entry:
        return kind.entry in rows
    return kind.synset in _senses_above(thing, pack) and rows_above(kind, pack) <= rows


@lru_cache(maxsize=256)
def things_under(kind: Thing, pack: Pack) -> tuple[Thing, ...]:
    """The catalogued things that are a `kind`, itself included."""
    if kind.modifiers:
        return ()
    if kind.entry:
        return tuple(catalogued_thing(row, pack) for row in pack.catalogue.kinds_below(kind.entry))
    ancestors = pack.wordnet.ancestors
    below = [thing.entry for thing in all_things(pack) if kind.synset in ancestors(thing.synset)]
    rows = dict.fromkeys(row for top in below for row in pack.catalogue.kinds_below(top))
    things = (catalogued_thing(row, pack) for row in rows)
    return tuple(thing for thing in things if is_under(thing, kind, pack))


def kinds_of(thing: Thing, pack: Pack) -> tuple[Thing, ...]:
    """The kinds above a thing that are worth showing, the nearest first."""
    wordnet = pack.wordnet
    kinds = []
    for synset in () if thing.entry else wordnet.ancestors(thing.synset):
        if not row_of_sense(synset, pack) and wordnet.name(synset) not in TOO_GENERAL:
            kinds.append(general_kind(synset, wordnet))
    kinds = [kind for kind in kinds if kind != thing and is_under(thing, kind, pack)]
    rows = [catalogued_thing(row, pack) for row in _ordered_rows(thing, pack)]
    return tuple(kind for kind in kinds[:_SHOWN_SENSES] + rows if kind != thing)


@lru_cache(maxsize=20_000)
def is_general(kind: Thing, pack: Pack) -> bool:
    """Whether this is a category, whose members no taxonomy lists in full."""
    if kind.modifiers or kind.entry:
        return kind.is_catalogued and pack.catalogue.things[kind.entry].is_category
    below = [kind.synset]
    for synset in below:
        below += pack.wordnet.linked(synset, Link.HYPONYM)
        if len(below) > _MANY_KINDS:
            return True
    return False


@lru_cache(maxsize=50_000)
def rows_above(thing: Thing, pack: Pack) -> frozenset[str]:
    """The rows that a thing is under, its own included."""
    return frozenset(_ordered_rows(thing, pack))


def _ordered_rows(thing: Thing, pack: Pack) -> list[str]:
    catalogue, wordnet = pack.catalogue, pack.wordnet
    if thing.is_catalogued:
        return list(catalogue.kinds_above(thing.entry))
    # For safety, an uncatalogued thing is food only if WordNet says so of that very sense.
    is_food = not thing.modifiers and wordnet.category(thing.synset) == "noun.food"
    if thing.entry:
        nearest = [thing.entry]
    else:
        nearest = [row_of_sense(synset, pack) for synset in wordnet.ancestors(thing.synset)]
        nearest += [FOOD] if is_food and _is_eaten(thing.synset, pack) else []
    rows = dict.fromkeys(row for near in nearest if near for row in catalogue.kinds_above(near))
    return [row for row in rows if is_food or FOOD not in catalogue.kinds_above(row)]


def _is_eaten(synset: Synset, pack: Pack) -> bool:
    """WordNet has two senses for food, and files menus and recipes beside them."""
    return not set(pack.wordnet.senses(FOOD)[:2]).isdisjoint(pack.wordnet.ancestors(synset))


@lru_cache(maxsize=50_000)
def _senses_above(thing: Thing, pack: Pack) -> frozenset[Synset]:
    lowest = [thing, *(catalogued_thing(row, pack) for row in rows_above(thing, pack))]
    return frozenset(synset for low in lowest for synset in pack.wordnet.ancestors(low.synset))
