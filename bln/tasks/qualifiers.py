"""What the words of a purpose add to its use: exposures, and what must be left out."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from ...knowledge import HAS_PROPERTY, Pack, catalogued_thing, plain_name, uninflected_words
from ..model.facts import LIKELY, Attribute, Fact
from .phrasings import FUNCTION_WORDS

_LONGEST_NAME = 4
_BEFORE_EXCLUDED = frozenset(
    {"no", "without", "non", "not", "avoid", "allergic", "allergy", "intolerant", "can't"}
)
_AFTER_EXCLUDED = frozenset({"free", "allergy", "allergic", "intolerant", "intolerance"})
_BETWEEN = frozenset(
    {"to", "any", "the", "a", "eat", "have", "use", "contain", "add", "or", "and", "of"}
)
_CONTENTS = ("allergen", "content")


class Span(NamedTuple):
    start: int
    end: int


class Qualifiers(NamedTuple):
    """A purpose's `words` in their base forms, and what they say beside the use."""

    words: list[str]
    typed: list[str]
    exposures: list[tuple[str, Span]]
    required: list[tuple[Fact, str]]
    """What must hold of a candidate, each in words: "it has no nut"."""
    accounted: set[int]
    """The positions of the words that are understood."""
    of_diet: set[int]

    def left_over(self, covered: set[int]) -> list[str]:
        known = self.accounted | self.of_diet | covered
        words = enumerate(zip(self.words, self.typed, strict=True))
        return [
            typed for at, (word, typed) in words if at not in known and word not in FUNCTION_WORDS
        ]


def qualifiers_in(purpose: str | None, pack: Pack) -> Qualifiers:
    typed = (
        [] if purpose is None else [word.removesuffix("'s") for word in plain_name(purpose).split()]
    )
    words = [next(iter(uninflected_words(word, pack)), word) for word in typed]
    found = Qualifiers(words, typed, [], [], set(), set())
    for fact, text, span in _exclusions(words, pack):
        found.required.append((fact, f"it has no {text}"))
        found.of_diet.update(range(*span))
    things, triggers = pack.catalogue.things, _triggers(pack)
    in_names: set[int] = set()
    for span in _spans(len(words)):
        phrase, positions = " ".join(words[span.start : span.end]), set(range(*span))
        if positions & found.of_diet or phrase in FUNCTION_WORDS:
            continue
        # But for the verb, a word is taken as it was typed: burning oil is no burn.
        spelt = phrase if span == (0, 1) else " ".join(typed[span.start : span.end])
        exposures = [*triggers.get(_singular(spelt), ())]
        if not exposures and spelt == f"{phrase}es":
            exposures += triggers.get(_singular(phrase), ())
        if len(positions) == 3 and words[span.start + 1] not in FUNCTION_WORDS:
            # One word may come between: hot frying fat.
            exposures += triggers.get(_singular(f"{typed[span.start]} {typed[span.end - 1]}"), ())
        thing = things.find(spelt) or (things.find(phrase) if spelt.endswith("s") else None)
        if thing and span != (0, 1) and not positions <= in_names:
            in_names |= positions
            exposures += [name for name, share in things[thing].exposes.items() if share > LIKELY]
            exposures += ["other medicine"] if things[thing].hazards.get("drug", 0) > LIKELY else []
        found.exposures.extend((exposure, span) for exposure in exposures)
        if exposures or positions <= in_names:
            found.accounted.update(positions)
    return found


def _singular(phrase: str) -> str:
    return phrase.removesuffix("s")


def _spans(length: int) -> Iterator[Span]:
    """The longest first."""
    for size in range(min(_LONGEST_NAME, length), 0, -1):
        yield from (Span(start, start + size) for start in range(length - size + 1))


def _exclusions(words: Sequence[str], pack: Pack) -> Iterator[tuple[Fact, str, Span]]:
    """Such as "no nuts", "without egg or milk", "gluten free", "with a peanut allergy"."""
    taken: set[int] = set()
    for start, end in _spans(len(words)):
        phrase = " ".join(words[start:end])
        if taken.intersection(range(start, end)) or phrase in FUNCTION_WORDS:
            continue
        before = start - 1
        while before >= 0 and (words[before] in _BETWEEN or _is_content(words[before], pack)):
            before -= 1
        after = end
        while after < len(words) and (
            words[after] in ("and", "or") or _is_content(words[after], pack)
        ):
            after += 1
        if after < len(words) and words[after] in _AFTER_EXCLUDED:
            span = Span(start, after + 1)
        elif before >= 0 and words[before] in _BEFORE_EXCLUDED and not _closes(words, before, pack):
            span = Span(before, end)
        else:
            continue
        if (fact := _excluded(phrase, pack)) is not None:
            taken.update(range(start, end))
            yield fact, phrase, span


def _closes(words: Sequence[str], at: int, pack: Pack) -> bool:
    """In "milk allergy dessert", the allergy is to the word before it."""
    is_bare = at > 0 and words[at] in _AFTER_EXCLUDED and words[at + 1] != "to"
    return is_bare and _excluded(words[at - 1], pack) is not None


def _is_content(word: str, pack: Pack) -> bool:
    found = pack.catalogue.property_named(word)
    return found is not None and pack.catalogue.properties[found[0]].sort in _CONTENTS


def _excluded(phrase: str, pack: Pack) -> Fact | None:
    catalogue = pack.catalogue
    if _is_content(phrase, pack) and (found := catalogue.property_named(phrase)):
        return Fact(Attribute(HAS_PROPERTY, found[0]), not found[1])
    material, thing = catalogue.materials.find(phrase), catalogue.things.find(phrase)
    is_food = thing is not None and "edible" in catalogue.things[thing].properties
    if material and material not in catalogue.properties and not is_food:
        return Fact(Attribute(HAS_PROPERTY, material), False)
    return Fact(catalogued_thing(thing, pack), False) if thing else None


@lru_cache(maxsize=4)
def _triggers(pack: Pack) -> dict[str, list[str]]:
    """The exposures that each phrase brings."""
    found: dict[str, list[str]] = {}
    for exposure in pack.catalogue.exposures.values():
        for phrase in exposure.words:
            found.setdefault(_singular(plain_name(phrase)), []).append(exposure.name)
    return found
