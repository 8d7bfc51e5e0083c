"""Reading a name with the catalogue: its head, and what its other words do to that."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from ..pack.pack import Pack
from ..pack.spelling import ARTICLES, PREPOSITIONS
from .categories import is_physical
from .heads import is_idiom, rows_called, things_called
from .labels import Label, label_of, several_things
from .modifiers import Modifiers, may_follow_head, modifiers_of, word_class
from .taxonomy import FOOD, is_under, rows_above
from .things import Described, Reading, Thing, thing_of_sense
from .words import (
    UnknownWordError,
    is_dictionary_word,
    is_listed_word,
    like_word,
    near_names,
    pinned_sense,
    slips_of,
    verb_of_tool,
    words_within,
)

Words = tuple[str, ...]

_HARMS = ("toxic", "corrosive", "highly flammable", "drug")


class Phrase(NamedTuple):
    """A name's head, with the things that it may mean, and the words on either side."""

    before: Words
    things: tuple[Thing, ...]
    after: Words = ()
    ignored: Words = ()


@lru_cache(maxsize=50_000)
def read_name(name: str, pack: Pack) -> Reading:
    label = label_of(name, pack)
    phrase = _pinned(label, pack) or _phrase(_spelt_out(label, pack), name, pack)
    for hint in label.hints:
        phrase = _with_hint(phrase, hint, pack)
    meanings = _without_needless_guesses([_described(t, phrase, pack) for t in phrase.things], pack)
    # Traits such as "broken" or "red" are no hints to the sense.
    others = dict.fromkeys((*phrase.before, *phrase.after, *label.hints))
    hints = tuple(word for word in others if pack.catalogue.property_named(word) is None)
    return Reading(" ".join(label.words), phrase.things[0].name, hints, meanings)


def _described(head: Thing, phrase: Phrase, pack: Pack) -> Described:
    if not phrase.before and not phrase.after:
        return _as_compound(head, pack)._replace(ignored=phrase.ignored)
    kept, traits, ignored = modifiers_of(phrase.before, phrase.after, head, pack)
    head, own_traits, _ = _as_compound(head, pack)
    if kept:
        words = [*(word for word in phrase.before if word in kept), head.name, *phrase.after]
        head = replace(head, modifiers=(*kept, *head.modifiers), name=" ".join(words))
    return Described(head, (*traits, *own_traits), (*phrase.ignored, *ignored))


def _without_needless_guesses(meanings: list[Described], pack: Pack) -> tuple[Described, ...]:
    """After a brand, prefer a man-made sense: "Logitech mouse" is not the animal."""
    category = pack.wordnet.category
    made = [
        meaning
        for meaning in meanings
        if not meaning.thing.modifiers and category(meaning.thing.synset) == "noun.artifact"
    ]
    has_material = any(t.term in pack.catalogue.materials for own in made for t in own.traits)
    return tuple(
        meaning
        for meaning in meanings
        if not (made and meaning.thing.modifiers)
        or not (has_material or category(meaning.thing.synset) == "noun.animal")
    )


def _as_compound(thing: Thing, pack: Pack) -> Described:
    """Read WordNet's "paper cup" as the catalogue's cup, of paper. "Dry ice" stays whole."""
    words = () if thing.entry else tuple(thing.name.split())
    for start in range(1, len(words)):
        for head in things_called(" ".join(words[start:]), pack):
            if head.entry and is_under(thing, head, pack):
                found = modifiers_of(words[:start], (), head, pack)
                if found == Modifiers(traits=found.traits) and FOOD not in rows_above(head, pack):
                    return Described(replace(head, sense=thing.sense), found.traits)
    return Described(thing)


def _pinned(label: Label, pack: Pack) -> Phrase | None:
    """The sense of `pan.n.01` or `broken_pan.n.01`. Other simulators' own senses pin nothing."""
    if label.sense is None:
        return None
    for start in range(len(label.words)):
        lemma = " ".join(label.words[start:])
        if pack.wordnet.senses(lemma) and not PREPOSITIONS & set(label.words[:start]):
            is_hyphenated = label.lemma.replace("-", " ") == lemma
            spelt = (label.lemma if is_hyphenated else lemma).replace(" ", "_")
            synset = pinned_sense(f"{spelt}.n.{label.sense:02}", pack)
            return Phrase(label.words[:start], (thing_of_sense(synset or 0, lemma, pack),))
    return None


def _spelt_out(label: Label, pack: Pack) -> Words:
    """The words, with joined ones split. A misspelling is an error."""
    words = label.words
    if things_called(" ".join(words), pack):
        return words
    found: list[str] = []
    for at, word in enumerate(words):
        if is_listed_word(word, pack) or rows_called(word, pack):
            found.append(word)
        elif meant := slips_of(word, words[:at], words[at + 1 :], pack):
            raise _unknown(word, words, meant)
        elif (parts := words_within(word, pack)) and (
            # Before the head it may be a brand, such as Samsung, unless we know all its parts.
            at == len(words) - 1 or pack.catalogue.words.issuperset(parts)
        ):
            found += parts
        # Some simulators put a model's code between the name and the number: `cabinet_bamfsz_0`.
        elif not (label.is_numbered and 0 < at == len(words) - 1):
            found.append(word)
    return tuple(found)


def _phrase(words: Words, name: str, pack: Pack) -> Phrase:
    if (whole := things_called(" ".join(words), pack)) and not is_idiom(whole, pack.wordnet):
        return Phrase((), whole)
    if len(words) > 1 and may_follow_head(words[-1], pack) and not _ends_in_name(words, pack):
        rest = _phrase(words[:-1], name, pack)
        if any(is_physical(thing.synset, pack.wordnet) for thing in rest.things):
            return rest._replace(before=(words[-1], *rest.before))
    literal = (p for p in _phrases(words, pack) if not is_idiom(p.things, pack.wordnet))
    phrase = next(literal, None) or next(_phrases(words, pack), None) or _coinage(words, pack)
    if _is_list(phrase, pack):
        raise several_things(name)
    return _as_contents(phrase, name, pack) or _as_first_noun(phrase, pack) or phrase


def _ends_in_name(words: Words, pack: Pack) -> bool:
    return any(rows_called(" ".join(words[start:]), pack) for start in range(len(words) - 1))


def _phrases(words: Words, pack: Pack) -> Iterator[Phrase]:
    """Each way to find a head, the longest first."""
    # The head of "box of matches" ends before the preposition.
    end = next((at for at, word in enumerate(words) if at and word in PREPOSITIONS), len(words))
    # A longer name may hold the preposition, or a modifier may: "burnt out bulb".
    inner = [(start, len(words)) for start in range(end)]
    outer = [(start, len(words)) for start in range(end + 1, len(words))]
    spans = [*inner, *((start, end) for start in range(end)), *outer]
    if any(pack.catalogue.property_named(" ".join(words[at : end + 1])) for at in range(end)):
        spans = inner + outer
    for start, stop in dict.fromkeys(spans):
        if things := things_called(" ".join(words[start:stop]), pack):
            yield Phrase(words[:start], things, words[stop:])


def _is_list(phrase: Phrase, pack: Pack) -> bool:
    """Whether this is "knife and fork", unlike "black and white cat" or "salt and pepper pot"."""
    joints = [at for at, word in enumerate(phrase.before) if at and word in ("and", "or")]
    if not joints:
        return False
    left, right = phrase.before[: joints[-1]], phrase.before[joints[-1] + 1 :]
    head = phrase.things[0]
    return bool(modifiers_of(left[-1:], (), head, pack).kept or not right) and not (
        modifiers_of(right, (), head, pack).kept
    )


def _as_contents(phrase: Phrase, name: str, pack: Pack) -> Phrase | None:
    """Read a package or a quantity as its contents: "bottle of bleach" as bleach."""
    holder = phrase.things[0]
    if phrase.after[:1] != ("of",) or not phrase.after[1:]:
        return None
    is_amount = holder.name in word_class("amount")
    if not is_amount and "container" not in rows_above(holder, pack):
        return None
    contents = _phrase(
        tuple(w for w in phrase.after[1:] if w not in ARTICLES) or ("of",), name, pack
    )
    first = contents.things[0]
    if not is_amount and first.entry and pack.catalogue.things[first.entry].is_category:
        return None  # "Box of toys" is not read as one toy.
    before = (*phrase.before, *contents.before)
    return contents._replace(before=before, ignored=(f"{holder.name} of", *contents.ignored))


def _as_first_noun(phrase: Phrase, pack: Pack) -> Phrase | None:
    """Read a compound as its first noun: "cheddar cheese", "soap bar", "bleach bottle"."""
    last = phrase.things[0]
    whole = next(_phrases(phrase.before, pack), None)
    if whole is None or whole.after:
        return None
    # The broadest kinds are skipped, or "fish food" would be read as fish.
    kinds = [kind for kind in phrase.things if kind.entry and len(rows_above(kind, pack)) > 1]
    usual = [thing for thing in whole.things if thing.entry] or whole.things
    if meant := tuple(t for t in usual if any(is_under(t, kind, pack) for kind in kinds)):
        return whole._replace(things=meant, after=phrase.after)
    if not whole.things[0].is_catalogued:
        return None
    catalogue = pack.catalogue
    entry = catalogue.things[whole.things[0].entry]
    is_supply = any(catalogue.uses[use].role == "supply" for use in entry.made_for)
    is_harmful = any(entry.hazards.get(harm, 0) > 0.5 for harm in _HARMS)
    is_food = FOOD in catalogue.kinds_above(entry.name)
    if (
        last.name in word_class("portion")
        or (last.name in word_class("shape") and is_supply and not is_food)
        or (is_supply and is_harmful and "container" in rows_above(last, pack))
    ):
        return whole._replace(after=phrase.after, ignored=(last.name,))
    return None


def _with_hint(phrase: Phrase, hint: str, pack: Pack) -> Phrase:
    """A bracketed hint names a kind (`file (tool)`), ends a compound, or is one more modifier."""
    kinds = things_called(hint, pack)
    meant = tuple(t for t in phrase.things if any(is_under(t, kind, pack) for kind in kinds))
    if meant:
        return phrase._replace(things=meant)
    words = tuple(hint.split())
    if words[0] in PREPOSITIONS:
        return phrase._replace(after=(*phrase.after, *words))
    compound = things_called(f"{hint} {phrase.things[0].name}", pack)
    if any(thing.entry or is_physical(thing.synset, pack.wordnet) for thing in compound):
        return phrase._replace(things=compound)
    return phrase._replace(before=(*words, *phrase.before))


def _coinage(words: Words, pack: Pack) -> Phrase:
    """Read an unknown last word as a kind of the most similar thing, or as a device."""
    last = words[-1]
    if like := like_word(last, pack) or (verb_of_tool(last, pack) and "device"):
        head = things_called(like, pack)[0]
        return Phrase(words[:-1], (replace(head, modifiers=(last,), name=last),))
    if not is_dictionary_word(last, pack):
        raise _unknown(last, words, near_names(last, pack))
    message = f"'{' '.join(words)}' is not the name of a thing"
    raise UnknownWordError(message, near_names(last, pack))


def _unknown(word: str, words: Words, suggestions: list[str]) -> UnknownWordError:
    where = f" in '{' '.join(words)}'" if words[1:] else ""
    return UnknownWordError(f"unknown word '{word}'{where}", suggestions)
