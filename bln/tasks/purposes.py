"""Which of the catalogue's uses a purpose means."""

from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...knowledge import Pack
from ...knowledge.catalogue import Catalogue, Entry
from ..model.facts import LIKELY
from .likeness import is_food
from .phrasings import FUNCTION_WORDS, Phrasings
from .qualifiers import Qualifiers

# How well a use can match a purpose, from 0 to 1.
_WHOLE_MATCH, CLEAR_MATCH, FAIR_MATCH, _LEAST_MATCH = 0.92, 0.78, 0.62, 0.4
# One of the thing's own uses wins with this share of the best score. It takes more if they are
# guessed, or if the thing may be being put to any use.
_SHARE_IF_MISSING, _SHARE_IF_UNSURE = 0.62, 0.9
_BY_BROADER_USE, _AS_SIDELINE = 0.7, 0.92
_NEAR_TIE, _NEAR_TIE_IF_OWN, MOST_USES = 0.88, 0.8, 4
_BEYOND_A_TIE = 0.01
_LESS_USUAL, _OF_ITS_CONTENTS = 0.95, 0.7
# The weights of uses that may be what was meant, beside the likeliest.
FURTHER_USE, _BROADLY, OTHER_WORDING = 0.75, 0.86, 0.87
_FORMS_IN_COMMON, _BELONGS_TO_ACTIVITY = 2, 0.3
_OF_ANY_FORM = frozenset({"handle", "food safe", "rectangular", "stable"})
_MOST_MAKERS = 12
_QUALIFIER_WEIGHT = 0.6
_MOST_CASES = 0.6
_USED_UP = ("ingredient", "supply")


class Reference(NamedTuple):
    """The thing whose purpose it is: the missing one, or the one that is checked.

    `uses` has its own, the main one first, with the weight of each if the purpose says nothing.
    """

    entry: Entry
    uses: Mapping[str, float]
    is_missing: bool
    is_catalogued: bool


class Match(NamedTuple):
    """`uses` has the probability that each is meant, the likeliest first, and `score` its match.

    `coverage` has, for the position of each word, how well these uses account for it.
    """

    uses: dict[str, float]
    score: float
    coverage: dict[int, float]

    @property
    def best(self) -> str | None:
        return next(iter(self.uses), None)


def uses_meant(said: Qualifiers, reference: Reference, pack: Pack) -> Match:
    words, own = said.words, reference.uses
    kept = [at for at, w in enumerate(words) if w not in FUNCTION_WORDS and at not in said.of_diet]
    if not kept:
        return Match(_usual(reference), 1.0, {})
    phrasings, catalogue = Phrasings.of(pack), pack.catalogue
    qualifying = {at for _, span in said.exposures for at in range(max(span.start, 1), span.end)}
    weights = [_QUALIFIER_WEIGHT if at in qualifying else 1.0 for at in kept]
    scores, covered = phrasings.match([words[at] for at in kept], weights)

    def as_own(use: str) -> float:
        """A narrow use is meant by the words for it, and somewhat by those for any above it."""
        above = [scores[phrasings.position_of[name]] for name in catalogue.uses_above(use)]
        score = max(above[0], _BY_BROADER_USE * max(above) + (1 - _BY_BROADER_USE) * above[0])
        return float(score) * (1 if own[use] else _AS_SIDELINE)

    best = [phrasings.uses[at] for at in np.argsort(-scores)[: 5 * MOST_USES].tolist()]
    general = {
        use: float(scores[phrasings.position_of[use]]) * _plausibility(use, reference, catalogue)
        for use in sorted(best)
    }
    general = dict(sorted(general.items(), key=lambda item: -item[1]))
    of_own = {use: as_own(use) for use in own}
    first = next(iter(general))
    is_other = _is_plainly_other(first, general[first], of_own, reference, catalogue)
    if is_other and _names_the_activity(first, [words[at] for at in kept], reference, pack):
        is_other, general = False, {}
    chosen = (
        _among_all(general, catalogue)
        if is_other
        else _among_own(general, of_own, reference, catalogue)
    )
    columns = [phrasings.position_of[up] for use in chosen for up in catalogue.uses_above(use)]
    return Match(
        chosen,
        max((max(of_own.get(use, 0), general.get(use, 0)) for use in chosen), default=0.0),
        dict(zip(kept, covered[:, columns].max(axis=1, initial=0).tolist(), strict=True)),
    )


def cases_of(use: str, catalogue: Catalogue) -> list[str]:
    """The narrow uses under a broad one."""
    return _cases(catalogue).get(use, []) if catalogue.uses[use].role == "broad" else []


def is_critical(use: str, catalogue: Catalogue) -> bool:
    return "critical" in exposures_of(use, catalogue)


@lru_cache(maxsize=4096)
def exposures_of(use: str, catalogue: Catalogue) -> frozenset[str]:
    """A broad use has those that most of its cases have."""
    row = catalogue.uses[use]
    if row.role != "broad":
        return frozenset(e for name in row.involves for e in catalogue.exposures_implied(name))
    cases = cases_of(use, catalogue)
    counts = Counter(exposure for case in cases for exposure in exposures_of(case, catalogue))
    return frozenset(name for name, count in counts.items() if count > _MOST_CASES * len(cases))


@lru_cache(maxsize=2048)
def makers_of(use: str, catalogue: Catalogue) -> list[Entry]:
    """Some of the things whose own rows say that they are made for a use, or for a case of it."""
    cases = sorted({use, *cases_of(use, catalogue)})
    names = [name for case in cases for name in _rows_made_for(catalogue).get(case, ())]
    return [catalogue.things[name] for name in names[:: len(names) // _MOST_MAKERS + 1]]


def _plausibility(use: str, reference: Reference, catalogue: Catalogue) -> float:
    """A food's purpose names its dish in words that belong to tools, and the other way round."""
    role, wants_food = catalogue.uses[use].role, is_food(reference.entry)
    is_for_food = reference.is_missing or "food contact" in exposures_of(use, catalogue)
    if wants_food and role not in _USED_UP and is_for_food:
        return 0.0
    if role == "ingredient" and not wants_food and "food safe" in reference.entry.properties:
        return _OF_ITS_CONTENTS
    is_odd = is_critical(use, catalogue) or (role == "ingredient" and not wants_food)
    return _LESS_USUAL if is_odd else 1.0


def _is_plainly_other(
    use: str, score: float, of_own: dict[str, float], reference: Reference, catalogue: Catalogue
) -> bool:
    """The purpose is one of the thing's own uses, unless it is plainly none of them."""
    role, own_score = catalogue.uses[use].role, max(of_own.values(), default=0.0)
    if not of_own:
        return True
    is_related = any(catalogue.uses[own].broader == catalogue.uses[use].broader for own in of_own)
    least = FAIR_MATCH if is_related or own_score < _LEAST_MATCH else CLEAR_MATCH
    if score >= least and role != "broad" and is_critical(use, catalogue):
        # Where so much depends on it, the use that is said most exactly is the one.
        return score > own_score
    if not reference.is_missing or not (reference.is_catalogued or is_food(reference.entry)):
        return own_score < max(_SHARE_IF_UNSURE * score, FAIR_MATCH)
    if is_food(reference.entry) and role != "supply":
        return False
    least = _WHOLE_MATCH if role == "broad" else CLEAR_MATCH
    return score >= least and own_score < _SHARE_IF_MISSING * score


def _names_the_activity(use: str, words: list[str], reference: Reference, pack: Pack) -> bool:
    """Whether the missing thing has another part in it: a notebook is for notes, and is no pen."""
    entry, catalogue = reference.entry, pack.catalogue
    if not (reference.is_missing and reference.is_catalogued and reference.uses) or is_food(entry):
        return False
    is_gear = max(entry.properties.get(name, 0) for name in ("critical", "wearable")) > LIKELY
    if is_gear and is_critical(use, catalogue):
        return False
    forms = {name for name in entry.properties if catalogue.properties[name].sort == "form"}
    shared = [
        len(forms & maker.properties.keys() - _OF_ANY_FORM) for maker in makers_of(use, catalogue)
    ]
    is_unlike = bool(shared) and max(shared) < _FORMS_IN_COMMON
    return is_unlike and pack.vectors.closeness(entry.name, words) >= _BELONGS_TO_ACTIVITY


def _among_all(general: dict[str, float], catalogue: Catalogue) -> dict[str, float]:
    first = next(iter(general))
    ties = _near_ties(general, _NEAR_TIE) if general[first] >= _LEAST_MATCH else {}
    return {use: w for use, w in ties.items() if use == first or _is_ordinary(use, catalogue)}


def _among_own(
    general: dict[str, float], of_own: dict[str, float], reference: Reference, catalogue: Catalogue
) -> dict[str, float]:
    top, top_own = max(general.values(), default=0.0), max(of_own.values())
    chosen = _near_ties(of_own, _NEAR_TIE_IF_OWN) if top_own >= _LEAST_MATCH else {}
    if top_own < FAIR_MATCH:
        sidelines = {use: OTHER_WORDING for use in chosen if not reference.uses[use]}
        chosen = _usual(reference) | chosen | sidelines
    narrow = {use: w for use, w in chosen.items() if catalogue.uses[use].role != "broad"}
    chosen = narrow or chosen
    # Where a use of its own says it all, another that ties is for another part in the same work.
    least = max(top_own + _BEYOND_A_TIE * (top_own >= _WHOLE_MATCH), FAIR_MATCH, _NEAR_TIE * top)
    for use, score in general.items():
        # The same job may be worded twice, for other things. One broad word asks for no more.
        is_worded = _is_ordinary(use, catalogue) and score >= least
        is_all_said = catalogue.uses[use].role == "broad" and score >= _WHOLE_MATCH
        if is_worded or (is_all_said and not is_food(reference.entry)):
            chosen.setdefault(use, OTHER_WORDING if is_worded else _BROADLY)
    return dict(sorted(chosen.items(), key=lambda item: (-item[1], -of_own.get(item[0], 0))))


def _is_ordinary(use: str, catalogue: Catalogue) -> bool:
    return catalogue.uses[use].role != "broad" and not is_critical(use, catalogue)


def _usual(reference: Reference) -> dict[str, float]:
    return {use: w for use, w in reference.uses.items() if w} if reference.is_missing else {}


def _near_ties(scores: dict[str, float], least: float) -> dict[str, float]:
    ranked = sorted(scores, key=lambda use: -scores[use])[:MOST_USES]
    shares = {use: scores[use] / scores[ranked[0]] for use in ranked}
    return {use: share for use, share in shares.items() if share >= least}


@lru_cache(maxsize=4)
def _cases(catalogue: Catalogue) -> dict[str, list[str]]:
    """The narrow uses under each use."""
    found: dict[str, list[str]] = {}
    for use in catalogue.uses.values():
        for above in catalogue.uses_above(use.name) if use.role != "broad" else ():
            found.setdefault(above, []).append(use.name)
    return found


@lru_cache(maxsize=4)
def _rows_made_for(catalogue: Catalogue) -> dict[str | None, list[str]]:
    """By the first item of one cell, since parsing every row would slow the first call."""
    found: dict[str | None, list[str]] = {}
    for name, line in catalogue.things.lines.items():
        main = line.cell("made for").partition(",")[0].strip("+ .0123456789")
        found.setdefault(catalogue.uses.find(main) if main else None, []).append(name)
    return found
