"""Things: a row of the catalogue or a WordNet sense, and any modifiers that a compound adds."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from ..catalogue import Need, key_of
from ..pack.pack import Pack
from ..pack.spelling import plain
from ..pack.wordnet import Synset, WordNet
from .categories import is_close

_ABOVE_EVERY_ROW = "physical_entity.n.01"


@dataclass(frozen=True, order=True)
class Thing:
    """A kind of object. Synonyms are equal: `name` and `sense` are only what to call it.

    `entry` is the first name of its row in the catalogue. With `modifiers`, that row is only the
    guessed head of a compound. `sense` is a synset's name, which means the same in every pack.
    """

    synset: Synset
    modifiers: tuple[str, ...]
    name: str = field(compare=False)
    sense: str = field(compare=False)
    entry: str = ""

    @property
    def is_catalogued(self) -> bool:
        return bool(self.entry) and not self.modifiers


class Described(NamedTuple):
    """A thing, what its name says of this one (`steel`, `broken`), and the words passed over."""

    thing: Thing
    traits: tuple[Need, ...] = ()
    ignored: tuple[str, ...] = ()


class Reading(NamedTuple):
    """A name taken apart, with each thing that it may mean.

    `hints` are the name's other words, which bear on the choice.
    """

    name: str
    head: str
    hints: tuple[str, ...]
    meanings: tuple[Described, ...]

    @property
    def senses(self) -> tuple[Synset, ...]:
        return tuple(meaning.thing.synset for meaning in self.meanings)


def general_kind(synset: Synset, wordnet: WordNet) -> Thing:
    """A sense under its first name, with no regard to the catalogue."""
    return Thing(synset, (), wordnet.synonyms(synset)[0], wordnet.name(synset))


@lru_cache(maxsize=50_000)
def catalogued_thing(row_name: str, pack: Pack) -> Thing:
    sense = pack.catalogue.sense_of(row_name)[0] or _ABOVE_EVERY_ROW
    synset = pack.wordnet.synset(sense)
    if synset is None:
        raise pack.catalogue.things.lines[row_name].fault(f"WordNet has no sense {sense}")
    return Thing(synset, (), plain(row_name), sense, row_name)


@lru_cache(maxsize=8)
def all_things(pack: Pack) -> tuple[Thing, ...]:
    """Every row of the catalogue, categories included."""
    return tuple(catalogued_thing(name, pack) for name in pack.catalogue.things)


@lru_cache(maxsize=50_000)
def thing_called(name: str, row_name: str, pack: Pack) -> Thing:
    """A row under one of its names, and with that name's own sense if it has a close one."""
    thing = catalogued_thing(row_name, pack)
    if name != row_name and name not in (names := pack.catalogue.things.lines[row_name].names):
        name = next((plain(own) for own in names if key_of(own) == key_of(name)), name)
    is_its_word = name in pack.wordnet.synonyms(thing.synset)
    close = () if is_its_word else close_senses(name, row_name, pack)
    sense = pack.wordnet.name(close[0]) if close else thing.sense
    return Thing(thing.synset, (), name, sense, row_name)


def thing_of_sense(synset: Synset, name: str, pack: Pack) -> Thing:
    """The catalogued thing that a sense stands for, or else the sense alone."""
    row_name = row_of_sense(synset, pack)
    identity = catalogued_thing(row_name, pack).synset if row_name else synset
    return Thing(identity, (), name, pack.wordnet.name(synset), row_name)


@lru_cache(maxsize=50_000)
def row_of_sense(synset: Synset, pack: Pack) -> str:
    """The row whose own sense this is, or else one that is called by it. Empty if none is."""
    catalogue = pack.catalogue
    if row_name := catalogue.thing_with_sense.get(pack.wordnet.name(synset)):
        return row_name
    for name in pack.wordnet.synonyms(synset):
        for row_name in catalogue.things.find_all(name):
            if synset in close_senses(name, row_name, pack):
                return row_name
    return ""


@lru_cache(maxsize=50_000)
def close_senses(name: str, row_name: str, pack: Pack) -> tuple[Synset, ...]:
    """Those of a word's WordNet senses that mean this row, the closest first."""
    wordnet, catalogue = pack.wordnet, pack.catalogue
    of_row = catalogued_thing(row_name, pack).synset
    likeness: dict[Synset, float] = {}
    for sense in wordnet.senses(name):
        if owner := catalogue.thing_with_sense.get(wordnet.name(sense)):
            likeness |= {sense: 1.0} if owner == row_name else {}
        elif sense != of_row and is_close(name, sense, of_row, wordnet):
            likeness[sense] = wordnet.wu_palmer(sense, of_row)
    return tuple(sorted(likeness, key=lambda sense: -likeness[sense]))
