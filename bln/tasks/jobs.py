"""From a purpose, as a person typed it, to a job: its uses, its exposures and its exclusions."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...common.errors import InputError
from ...knowledge import USED_FOR, Pack, Thing, entry_of, plain_name, uninflected_words
from ...knowledge.catalogue import Catalogue, Entry
from ..model.facts import LIKELY, Fact
from ..model.knowledge import Knowledge
from ..structure.attributes import likely_concepts
from .likeness import is_food
from .phrasings import FUNCTION_WORDS, Phrasings
from .qualifiers import Qualifiers, qualifiers_in

# A use that matches this well is what was meant, and one that matches less than this is not.
_WHOLE_MATCH, _CLEAR_MATCH, _FAIR_MATCH, _LEAST_MATCH, _LEAST_OWN_MATCH = (
    0.92,
    0.78,
    0.62,
    0.45,
    0.35,
)
# One of the missing thing's own uses wins with this share of the best score.
_OWN_USE_SHARE = 0.62
_BY_BROADER_USE, _AS_SIDELINE = 0.7, 0.95
_NEAR_TIE, _SURE_TIE, _MOST_USES = 0.88, 0.97, 4
_FURTHER_USE, _OTHER_WORDING = 0.75, 0.87
_USED_UP = ("ingredient", "supply")
_MOST_CASES = 0.6
_COVERED = 0.45
_QUALIFIER_WEIGHT = 0.5
# These say that the thing itself goes into or onto an appliance, as a vessel does and a tool does not.
_OF_VESSELS = {"stove": "hot surface", "oven": "hot surface", "microwaves": None, "freezing": None}
_PUTTING_IN = frozenset({"in", "into", "inside", "on", "onto", "over", "under", "with", "for"})


class Job(NamedTuple):
    """Any one of `uses` does the job, each with the probability that it is what was meant.

    `required` must hold of a candidate, each with the words that ask for it. `expected` has the
    hazards that whoever set the job has reckoned with. `unaccounted` has the words that nothing
    explains. `is_own_use` says whether it is a usual job of the `missing` thing.
    """

    uses: tuple[tuple[str, float], ...]
    exposures: frozenset[str]
    required: tuple[tuple[Fact, str], ...]
    expected: frozenset[str]
    unaccounted: tuple[str, ...]
    missing: Thing | None
    is_own_use: bool
    has_purpose: bool

    @property
    def sure_uses(self) -> frozenset[str]:
        return frozenset(use for use, weight in self.uses if weight >= _OTHER_WORDING)


def job_of(
    knowledge: Knowledge, missing: Thing | None, purpose: str | None, further: str = ""
) -> Job:
    """`further` has requirements in words, such as "vegan", which are no part of the use."""
    key = ("job", missing, purpose, further)
    if (known := knowledge.memo.get(key)) is not None:
        return known
    pack, catalogue = knowledge.pack, knowledge.pack.catalogue
    entry = entry_of(missing, pack) if missing else None
    own = _own_uses(knowledge, missing) if missing else {}
    words = [] if purpose is None else uninflected_words(plain_name(purpose), pack)
    said = qualifiers_in(words, pack)
    uses, covered = _uses_meant(words, said, own, bool(entry and is_food(entry)), pack)
    if not uses and missing is not None:
        raise InputError(f"no use of '{missing.name}' is known: say what it was wanted for")
    is_own_use = any(use in own for use in uses)
    exposures = _exposures(uses, words, said, catalogue)
    if entry and is_food(entry) and purpose is None:
        exposures = {"swallowed"}
    if entry and is_own_use and entry.properties.get("critical", 0) > LIKELY:
        exposures.add("critical")
    if "critical" in exposures:
        uses = {use: 1.0 for use in list(uses)[:1]}

    extra_words = ["for", *uninflected_words(plain_name(further), pack)] if further else []
    extra = qualifiers_in(extra_words, pack)
    exposures |= _implied((name for name, _ in extra.exposures), catalogue)
    unaccounted = [
        *_left_over(words, said.accounted | covered),
        *_left_over(extra_words, extra.accounted),
    ]
    references = (
        [entry] if entry and is_own_use else [*_made_for(uses, catalogue), *filter(None, [entry])]
    )
    job = Job(
        uses=tuple(uses.items()),
        exposures=frozenset(exposures),
        required=(*said.required, *extra.required),
        expected=_usual_properties(references),
        unaccounted=tuple(unaccounted),
        missing=missing,
        is_own_use=is_own_use,
        has_purpose=purpose is not None,
    )
    return knowledge.memo.keep(key, job, 4_000)


def _own_uses(knowledge: Knowledge, thing: Thing) -> dict[str, float]:
    """A thing's declared uses, the main one first, with the weight of each if no purpose is given."""
    catalogue, entry = knowledge.pack.catalogue, entry_of(thing, knowledge.pack)
    main = list(entry.made_for)[:_MOST_USES] if not thing.is_catalogued else list(entry.made_for)
    if not main:
        members = catalogue.kinds_below(thing.entry) if thing.entry else ()
        counts = Counter(use for name in members for use in catalogue.things[name].made_for)
        guessed = likely_concepts([thing], USED_FOR, knowledge)[0]
        main = [use for use, _ in counts.most_common(_MOST_USES)]
        main = main or [use for use in guessed if use in catalogue.uses]
    weights = {use: _FURTHER_USE if at else 1.0 for at, use in enumerate(main)}
    finer = catalogue.kinds_below(thing.entry)[1:] if thing.entry and not entry.is_category else ()
    further = [
        *(entry.also if thing.entry else ()),
        *(u for name in finer for u in catalogue.things[name].made_for),
    ]
    return weights | {
        use: 0.0 for use in further if use not in weights and not _is_critical(use, catalogue)
    }


def _uses_meant(
    words: Sequence[str], said: Qualifiers, own: dict[str, float], wants_food: bool, pack: Pack
) -> tuple[dict[str, float], set[int]]:
    """The uses that a purpose may mean, the likeliest first, and the words that they account for."""
    usual = {use: weight for use, weight in own.items() if weight}
    kept = [
        at for at, word in enumerate(words) if word not in FUNCTION_WORDS and at not in said.of_diet
    ]
    if not kept:
        return usual, set()
    phrasings, catalogue = Phrasings.of(pack), pack.catalogue
    qualifying = {at for _, span in said.exposures for at in range(max(span.start, 1), span.end)}
    weights = [_QUALIFIER_WEIGHT if at in qualifying else 1.0 for at in kept]
    scores, covered = phrasings.match([words[at] for at in kept], weights)

    def as_own(use: str) -> float:
        """A narrow use is meant by the words for it, and somewhat by those for any above it."""
        above = [scores[phrasings.position_of[name]] for name in catalogue.uses_above(use)]
        score = max(above[0], _BY_BROADER_USE * max(above) + (1 - _BY_BROADER_USE) * above[0])
        return float(score) * (1 if own[use] else _AS_SIDELINE)

    best = np.argsort(-scores, kind="stable")[: 3 * _MOST_USES].tolist()
    general = {phrasings.uses[at]: float(scores[at]) for at in best}
    if wants_food:
        # A food's purpose names its dish, in words that belong to the tools for that dish.
        general = {u: s for u, s in general.items() if catalogue.uses[u].role in _USED_UP}
    chosen = _chosen(general, {use: as_own(use) for use in own}, usual, wants_food, catalogue)
    columns = [
        phrasings.position_of[above] for use in chosen for above in catalogue.uses_above(use)
    ]
    coverage = covered[:, columns].max(axis=1, initial=0)
    return chosen, {at for at, share in zip(kept, coverage, strict=True) if share >= _COVERED}


def _chosen(
    general: dict[str, float],
    of_own: dict[str, float],
    usual: dict[str, float],
    wants_food: bool,
    catalogue: Catalogue,
) -> dict[str, float]:
    """The purpose is one of the missing thing's own uses, unless it is plainly none of them."""
    top, top_own = max(general.values(), default=0.0), max(of_own.values(), default=0.0)
    first = next(iter(general), "")
    is_plainly_other = top >= _CLEAR_MATCH and top_own < _OWN_USE_SHARE * top
    if first and top >= _CLEAR_MATCH and _is_critical(first, catalogue):
        # Where so much depends on it, the use that is said most exactly is the one.
        is_plainly_other = top > top_own and catalogue.uses[first].role != "broad"
    if is_plainly_other and catalogue.uses[first].role == "broad":
        is_plainly_other = top >= _WHOLE_MATCH
    if is_plainly_other and wants_food:
        is_plainly_other = catalogue.uses[first].role != "ingredient"
    if is_plainly_other or not of_own:
        chosen = _near_ties(general) if top >= _LEAST_MATCH else {}
        return {u: w for u, w in chosen.items() if u == first or not _is_critical(u, catalogue)}
    chosen = _near_ties(of_own) if top_own >= _LEAST_OWN_MATCH else dict(usual)
    # The same job may be worded twice, for other things.
    for use, score in general.items():
        is_narrow = catalogue.uses[use].role != "broad" and not _is_critical(use, catalogue)
        if is_narrow and score >= max(top_own, _FAIR_MATCH, _NEAR_TIE * top):
            chosen.setdefault(use, _OTHER_WORDING)
    return chosen


def _is_critical(use: str, catalogue: Catalogue) -> bool:
    return "critical" in _involved(use, catalogue)


@lru_cache(maxsize=4096)
def _involved(use: str, catalogue: Catalogue) -> frozenset[str]:
    """A use's exposures. A broad one has those that most of its cases have."""
    row = catalogue.uses[use]
    if row.role != "broad":
        return frozenset(_implied(row.involves, catalogue))
    cases = [
        u.name
        for u in catalogue.uses.values()
        if u.role != "broad" and use in catalogue.uses_above(u.name)
    ]
    counts = Counter(exposure for case in cases for exposure in _involved(case, catalogue))
    return frozenset(name for name, count in counts.items() if count > _MOST_CASES * len(cases))


def _near_ties(scores: dict[str, float]) -> dict[str, float]:
    ranked = sorted(scores, key=lambda use: -scores[use])[:_MOST_USES]
    shares = {use: scores[use] / scores[ranked[0]] for use in ranked}
    return {use: share for use, share in shares.items() if share >= _NEAR_TIE}


def _exposures(
    uses: dict[str, float], words: Sequence[str], said: Qualifiers, catalogue: Catalogue
) -> set[str]:
    sure = [catalogue.uses[use] for use, weight in uses.items() if weight >= _SURE_TIE]
    found = {exposure for use in sure for exposure in _involved(use.name, catalogue)}
    is_eaten = "swallowed" in found
    vessels = [entry for entry in _made_for(uses, catalogue) if _holds_things(entry)]
    is_vessel = not uses or 2 * len(vessels) >= len(_made_for(uses, catalogue))
    is_cleaning = any("clean" in catalogue.uses_above(use.name) for use in sure[:1])
    for exposure, span in said.exposures:
        if exposure in _OF_VESSELS:
            goes_in = span.start == 0 or not _PUTTING_IN.isdisjoint(
                words[max(span.start - 3, 0) : span.start]
            )
            if is_eaten or is_cleaning or not goes_in:
                continue
            if not is_vessel and (lesser := _OF_VESSELS[exposure]):
                exposure = lesser
        elif exposure == "swallowed" and uses:
            continue  # A cup is for drinking, and is not drunk.
        found.add(exposure)
    foods = [
        name
        for name, _ in said.things
        if catalogue.things[name].properties.get("edible", 0) > LIKELY
    ]
    if foods and not sure and not is_eaten:
        found.add("food contact")
    return _implied(found, catalogue)


def _holds_things(entry: Entry) -> bool:
    return "rod" not in entry.properties and not entry.properties.keys().isdisjoint(
        ("cavity", "flat", "sheet", "lid")
    )


def _implied(exposures: Iterable[str], catalogue: Catalogue) -> set[str]:
    return {implied for name in exposures for implied in catalogue.exposures_implied(name)}


def _left_over(words: Sequence[str], accounted: set[int]) -> list[str]:
    return [w for at, w in enumerate(words) if at not in accounted and w not in FUNCTION_WORDS]


def _made_for(uses: dict[str, float], catalogue: Catalogue) -> list[Entry]:
    """The things that are made for the likeliest of some uses."""
    return [catalogue.things[name] for name in _makers(catalogue).get(next(iter(uses), ""), ())]


@lru_cache(maxsize=4)
def _makers(catalogue: Catalogue) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for entry in catalogue.things.values():
        for use in {above for own in entry.made_for for above in catalogue.uses_above(own)}:
            found.setdefault(use, []).append(entry.name)
    return found


def _usual_properties(entries: Sequence[Entry]) -> frozenset[str]:
    """Those that at least a third of some things have."""
    stated = [
        name for entry in entries for name, share in entry.properties.items() if share > LIKELY
    ]
    names, counts = np.unique(stated, return_counts=True)
    return frozenset(names[3 * counts >= len(entries)].tolist())
