"""Which of the catalogue's uses a purpose means."""

from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...knowledge import Pack
from ...knowledge.catalogue import Catalogue
from .phrasings import FUNCTION_WORDS, Phrasings
from .qualifiers import Qualifiers

# How well a use can match a purpose, from 0 to 1.
_WHOLE_MATCH, CLEAR_MATCH, FAIR_MATCH, _LEAST_MATCH = 0.92, 0.78, 0.62, 0.4
# One of the thing's own uses wins with this share of the best score. It takes more if they are
# guessed, or if the thing may be being put to any use.
_SHARE_IF_MISSING, _SHARE_IF_UNSURE = 0.62, 0.9
_BY_BROADER_USE, _AS_SIDELINE = 0.7, 0.92
_NEAR_TIE, MOST_USES = 0.88, 4
# The weights of uses that may be what was meant, beside the likeliest.
FURTHER_USE, OTHER_WORDING = 0.75, 0.87
_COVERED = 0.45
_QUALIFIER_WEIGHT = 0.6
_MOST_CASES = 0.6
_USED_UP = ("ingredient", "supply")


class Reference(NamedTuple):
    """The thing whose purpose it is: the missing one, or the one that is checked.

    `uses` has its own, the main one first, with the weight of each if the purpose says nothing.
    """

    uses: Mapping[str, float]
    is_food: bool
    is_missing: bool
    is_catalogued: bool


class Match(NamedTuple):
    """`uses` has the probability that each is meant, the likeliest first, and `score` its match.

    `covered` has the positions of the words that these uses account for.
    """

    uses: dict[str, float]
    score: float
    covered: set[int]


def uses_meant(said: Qualifiers, reference: Reference, pack: Pack) -> Match:
    words, own = said.words, reference.uses
    kept = [at for at, w in enumerate(words) if w not in FUNCTION_WORDS and at not in said.of_diet]
    if not kept:
        return Match(_usual(reference), 1.0, set())
    phrasings, catalogue = Phrasings.of(pack), pack.catalogue
    qualifying = {at for _, span in said.exposures for at in range(max(span.start, 1), span.end)}
    weights = [_QUALIFIER_WEIGHT if at in qualifying else 1.0 for at in kept]
    scores, covered = phrasings.match([words[at] for at in kept], weights)

    def as_own(use: str) -> float:
        """A narrow use is meant by the words for it, and somewhat by those for any above it."""
        above = [scores[phrasings.position_of[name]] for name in catalogue.uses_above(use)]
        score = max(above[0], _BY_BROADER_USE * max(above) + (1 - _BY_BROADER_USE) * above[0])
        return float(score) * (1 if own[use] else _AS_SIDELINE)

    best = np.argsort(-scores, kind="stable")[: 5 * MOST_USES].tolist()
    general = {phrasings.uses[at]: float(scores[at]) for at in best}
    if reference.is_food:
        # A food's purpose names its dish, in words that belong to the tools for that dish.
        general = {use: s for use, s in general.items() if not _is_for_cooks_tools(use, catalogue)}
    of_own = {use: as_own(use) for use in own}
    chosen = _chosen(general, of_own, reference, catalogue)
    if any(catalogue.uses[use].role != "broad" for use in list(chosen)[:1]):
        chosen = {use: w for use, w in chosen.items() if catalogue.uses[use].role != "broad"}
    columns = [phrasings.position_of[up] for use in chosen for up in catalogue.uses_above(use)]
    coverage = covered[:, columns].max(axis=1, initial=0)
    return Match(
        chosen,
        max((max(of_own.get(use, 0), general.get(use, 0)) for use in chosen), default=0.0),
        {at for at, share in zip(kept, coverage, strict=True) if share >= _COVERED},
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


def _chosen(
    general: dict[str, float], of_own: dict[str, float], reference: Reference, catalogue: Catalogue
) -> dict[str, float]:
    """The purpose is one of the thing's own uses, unless it is plainly none of them."""
    top, top_own = max(general.values(), default=0.0), max(of_own.values(), default=0.0)
    first = next(iter(general), None)
    if first is not None and _is_plainly_other(first, top, top_own, reference, catalogue):
        ties = _near_ties(general) if top >= _LEAST_MATCH else {}
        return {u: w for u, w in ties.items() if u == first or not is_critical(u, catalogue)}
    chosen = _near_ties(of_own) if top_own >= _LEAST_MATCH else {}
    if top_own < FAIR_MATCH:
        chosen = (
            _usual(reference)
            | {use: OTHER_WORDING for use in chosen if not reference.uses[use]}
            | {use: weight for use, weight in chosen.items() if reference.uses[use]}
        )
    # The same job may be worded twice, for other things.
    for use, score in general.items():
        is_narrow = catalogue.uses[use].role != "broad" and not is_critical(use, catalogue)
        if is_narrow and score >= max(top_own, FAIR_MATCH, _NEAR_TIE * top):
            chosen.setdefault(use, OTHER_WORDING)
    return dict(sorted(chosen.items(), key=lambda item: (-item[1], -of_own.get(item[0], 0))))


def _is_plainly_other(
    use: str, score: float, own_score: float, reference: Reference, catalogue: Catalogue
) -> bool:
    role = catalogue.uses[use].role
    if not reference.uses:
        return True
    if score >= CLEAR_MATCH and role != "broad" and is_critical(use, catalogue):
        # Where so much depends on it, the use that is said most exactly is the one.
        return score > own_score
    if not reference.is_missing or not (reference.is_catalogued or reference.is_food):
        return own_score < max(_SHARE_IF_UNSURE * score, FAIR_MATCH)
    if reference.is_food and role in ("ingredient", "broad"):
        return False
    least = _WHOLE_MATCH if role == "broad" else CLEAR_MATCH
    return score >= least and own_score < _SHARE_IF_MISSING * score


def _usual(reference: Reference) -> dict[str, float]:
    return {use: w for use, w in reference.uses.items() if w} if reference.is_missing else {}


def _near_ties(scores: dict[str, float]) -> dict[str, float]:
    ranked = sorted(scores, key=lambda use: -scores[use])[:MOST_USES]
    shares = {use: scores[use] / scores[ranked[0]] for use in ranked}
    return {use: share for use, share in shares.items() if share >= _NEAR_TIE}


def _is_for_cooks_tools(use: str, catalogue: Catalogue) -> bool:
    is_tool = catalogue.uses[use].role not in _USED_UP
    return is_tool and "food contact" in exposures_of(use, catalogue)


@lru_cache(maxsize=4)
def _cases(catalogue: Catalogue) -> dict[str, list[str]]:
    """The narrow uses under each use."""
    found: dict[str, list[str]] = {}
    for use in catalogue.uses.values():
        for above in catalogue.uses_above(use.name) if use.role != "broad" else ():
            found.setdefault(above, []).append(use.name)
    return found
