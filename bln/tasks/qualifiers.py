"""What the words of a purpose add to its use: exposures, and what must be left out."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from ...knowledge import HAS_PROPERTY, Pack, catalogued_thing, uninflected_words
from ..model.facts import LIKELY, Attribute, Fact
from .phrasings import FUNCTION_WORDS

_LONGEST_NAME = 4
_BEFORE_EXCLUDED = frozenset(
    {
        "no",
        "without",
        "non",
        "not",
        "avoid",
        "allergic",
        "allergy",
        "intolerant",
        "cannot",
        "cant",
        "can't",
    }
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
    """`exposures` has where each was said. `accounted` has the positions of the words understood.

    `things` has the catalogued things that are named, and `required` what must hold of a candidate.
    """

    exposures: list[tuple[str, Span]]
    required: list[tuple[Fact, str]]
    things: list[tuple[str, Span]]
    accounted: set[int]
    of_diet: set[int]


def qualifiers_in(words: Sequence[str], pack: Pack) -> Qualifiers:
    catalogue = pack.catalogue
    found = Qualifiers([], [], [], set(), set())
    for fact, text, span in _exclusions(words, pack):
        found.required.append((fact, text))
        found.of_diet.update(range(*span))
    triggers = _triggers(pack)
    for span in _spans(len(words)):
        phrase, positions = " ".join(words[span.start : span.end]), set(range(*span))
        if positions & found.of_diet or phrase in FUNCTION_WORDS:
            continue
        if exposures := triggers.get(phrase):
            found.exposures.extend((exposure, span) for exposure in exposures)
            found.accounted.update(positions)
        is_part = any(
            other.start <= span.start and span.end <= other.end for _, other in found.things
        )
        # The first word is the verb, unless it is all that there is.
        if not is_part and span != (0, 1) and (thing := catalogue.things.find(phrase)):
            found.things.append((thing, span))
            exposes = catalogue.things[thing].exposes
            found.exposures.extend((name, span) for name, p in exposes.items() if p > LIKELY)
            found.accounted.update(positions)
    found.accounted.update(found.of_diet)
    return found


def _spans(length: int) -> Iterator[Span]:
    """The longest first."""
    for size in range(min(_LONGEST_NAME, length), 0, -1):
        yield from (Span(start, start + size) for start in range(length - size + 1))


def _exclusions(words: Sequence[str], pack: Pack) -> Iterator[tuple[Fact, str, Span]]:
    """ "no nuts", "without egg or milk", "gluten free", "for a guest with a peanut allergy"."""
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
        elif before >= 0 and words[before] in _BEFORE_EXCLUDED:
            span = Span(before, end)
        else:
            continue
        if (fact := _excluded(phrase, pack)) is not None:
            taken.update(range(start, end))
            yield fact, phrase, span


def _is_content(word: str, pack: Pack) -> bool:
    found = pack.catalogue.property_named(word)
    return found is not None and pack.catalogue.properties[found[0]].sort in _CONTENTS


def _excluded(phrase: str, pack: Pack) -> Fact | None:
    catalogue = pack.catalogue
    if _is_content(phrase, pack) and (found := catalogue.property_named(phrase)):
        return Fact(Attribute(HAS_PROPERTY, found[0]), not found[1])
    if (material := catalogue.materials.find(phrase)) and material not in catalogue.properties:
        if (
            not (thing := catalogue.things.find(phrase))
            or "edible" not in catalogue.things[thing].properties
        ):
            return Fact(Attribute(HAS_PROPERTY, material), False)
    if thing := catalogue.things.find(phrase):
        return Fact(catalogued_thing(thing, pack), False)
    return None


@lru_cache(maxsize=4)
def _triggers(pack: Pack) -> dict[str, list[str]]:
    """The exposures that each phrase brings."""
    found: dict[str, list[str]] = {}
    for exposure in pack.catalogue.exposures.values():
        for phrase in exposure.words:
            found.setdefault(" ".join(uninflected_words(phrase, pack)), []).append(exposure.name)
    return found
