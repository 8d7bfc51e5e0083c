"""What the words beside a name's head say: a trait, another kind of thing, or nothing."""

from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from ..catalogue import Need
from ..catalogue.table import items_of, read_lines
from ..pack.pack import Pack
from ..pack.spelling import FUNCTION_WORDS, PREPOSITIONS
from ..pack.wordnet import ADJECTIVE, VERB
from .concepts import declared_trait
from .labels import has_digit
from .taxonomy import FOOD, LIVING_THING, rows_above
from .things import Thing
from .words import is_dictionary_word

_LONGEST_TRAIT = 3
_IMITATION = Need("imitation", True)
_NEGATIONS = ("not", "no", "non", "without")
# Properties whose names, before a noun, often give its purpose instead: "egg cup".
_NOUN_SORTS = ("form", "hazard", "allergen", "content")
_GROWN = frozenset({"produce", "nut", "edible seed", "herb", "legume", "seafood", LIVING_THING})
_STORAGE = frozenset({"storage container", "storage furniture", "box", "bag"})


class Modifiers(NamedTuple):
    """`kept` may change what the thing is, so its head is then only a guess."""

    kept: tuple[str, ...] = ()
    traits: tuple[Need, ...] = ()
    ignored: tuple[str, ...] = ()


@cache
def word_class(name: str) -> frozenset[str]:
    rows = (line.cells() for line in read_lines(Path(__file__).with_suffix(".txt")))
    return next(frozenset(items_of(row["words"])) for row in rows if row["class"] == name)


def modifiers_of(before: Sequence[str], after: Sequence[str], head: Thing, pack: Pack) -> Modifiers:
    """Sort the words around a head. Those `after` it begin with a preposition, and all count."""
    kinds = rows_above(head, pack)
    kept: list[str] = []
    traits: list[Need] = []
    ignored: list[str] = []
    at = 0
    while at < len(before):
        length, found = _leading_traits(before[at:], head, pack)
        word = before[at]
        if (compound := _leading_name(before[at:], pack)) > length:
            length = compound  # In "paper towel holder", paper is not the material.
            kept += before[at : at + length]
        elif found:
            traits += found
        elif has_digit(word) and " ".join(before[at + 1 : at + 2]) in word_class("unit"):
            length = 2
            ignored.append(" ".join(before[at : at + length]))
        elif word in _NEGATIONS:
            kept.append(word)
        elif word.isdigit() or word in FUNCTION_WORDS or len(word) == 1:
            pass
        elif _is_neutral(word, FOOD in kinds):
            ignored.append(word)
        elif _is_brand(word, pack):
            ignored.append(word)
            kept += [word] if _has_harmful_namesakes(head, pack) else []
        else:
            kept.append(word)
        at += length
    kept += [w for w in after if w in _NEGATIONS or not (w in FUNCTION_WORDS or w.isdigit())]
    return Modifiers(tuple(kept), tuple(dict.fromkeys(traits)), tuple(ignored))


def may_follow_head(word: str, pack: Pack) -> bool:
    """Whether a last word is a modifier out of place, as in `AppleSliced` or `door_left`."""
    if pack.catalogue.things.find_all(word) or word in word_class("amount") - {"half"}:
        return False
    is_listed = word in word_class("neutral") or word in word_class("prepared") or len(word) == 1
    return word not in PREPOSITIONS and (is_listed or _property(word, pack) is not None)


def _is_neutral(word: str, is_food: bool) -> bool:
    return (
        word in word_class("neutral")
        or has_digit(word)
        or (word in word_class("prepared") and is_food)
    )


def _is_brand(word: str, pack: Pack) -> bool:
    """Whether this is no common word: a maker, an owner, or just unknown."""
    if word.endswith("'s"):
        owners = pack.wordnet.senses(word.removesuffix("'s"))
        living = (s for s in owners if pack.wordnet.category(s) in ("noun.person", "noun.animal"))
        return all(map(pack.wordnet.is_proper, living))
    if pack.catalogue.things.find_all(word):
        return False
    senses = pack.wordnet.senses(word, "")
    is_named = [
        pack.wordnet.is_proper(s) and pack.wordnet.category(s) not in ("noun.plant", "noun.animal")
        for s in senses
    ]
    return all(is_named) if senses else not is_dictionary_word(word, pack)


def _has_harmful_namesakes(head: Thing, pack: Pack) -> bool:
    """Whether an unknown modifier could make this harmful, as with a berry or an oil."""
    kinds = rows_above(head, pack)
    categories = map(pack.wordnet.category, pack.wordnet.senses(head.name))
    return bool(kinds & _GROWN) or (FOOD in kinds and "noun.substance" in categories)


def _leading_name(words: Sequence[str], pack: Pack) -> int:
    """The length of the catalogued name that these words begin with, or 0."""
    lengths = range(min(_LONGEST_TRAIT, len(words)), 0, -1)
    return next((n for n in lengths if pack.catalogue.things.find(" ".join(words[:n]))), 0)


def _leading_traits(words: Sequence[str], head: Thing, pack: Pack) -> tuple[int, list[Need]]:
    """The traits that the first few words name, and how many words that takes."""
    kinds = rows_above(head, pack)
    for length in range(min(_LONGEST_TRAIT, len(words)), 0, -1):
        phrase = " ".join(words[:length])
        # The first word is not a trait in "toy box" or "orange juice".
        is_a_thing = pack.catalogue.things.find(phrase) is not None
        trait = _property(phrase, pack)
        if trait == _IMITATION:
            if not (is_a_thing and kinds & _STORAGE):
                return length, [_IMITATION]
        elif trait is not None:
            if not (is_a_thing and FOOD in kinds):
                return length, [trait]
        elif material := pack.catalogue.materials.find(phrase):
            if FOOD in kinds or LIVING_THING in kinds:
                if material in word_class("for models"):
                    return length, [Need(material, True), _IMITATION]
            elif _may_be_made_of(head, material, phrase, pack):
                return length, [Need(material, True)]
    return 1, []


@lru_cache(maxsize=20_000)
def _property(phrase: str, pack: Pack) -> Need | None:
    trait = declared_trait(phrase, pack)
    if trait is None or not trait.value:
        return trait
    row = pack.catalogue.properties.get(str(trait.term))
    if row is None or pack.catalogue.property_named(phrase) is None:
        return None
    wordnet = pack.wordnet
    is_noun = wordnet.lemma(phrase) and not wordnet.senses(phrase, ADJECTIVE)
    return None if is_noun and (row.sort in _NOUN_SORTS or row.sort == "physical") else trait


def _may_be_made_of(head: Thing, material: str, spelling: str, pack: Pack) -> bool:
    catalogue, kinds = pack.catalogue, rows_above(head, pack)
    family = catalogue.materials_above(material)[-1]
    own = catalogue.things[head.entry].materials if head.entry else {}
    families = {catalogue.materials_above(name)[-1] for name in own}
    if family not in word_class("structural"):
        return material in own
    if not pack.wordnet.lemma(spelling):  # "Wooden" can mean nothing else.
        return True
    is_made = not families and pack.wordnet.category(head.synset) == "noun.artifact"
    is_solid = is_made or families & {*word_class("structural"), "electronics"}
    if not is_solid or "chemical" in kinds:  # In "wood glue", wood is the purpose.
        return False
    noun = head.name.rpartition(" ")[2]
    acts_on_things = noun.endswith(("er", "or")) and pack.wordnet.lemma(f"{noun[:-2]}ing", VERB)
    is_tool = kinds & {"tool", "device"}
    return (
        not (acts_on_things and is_tool)
        or family in families
        or material in word_class("for tools")
    )
