"""From a purpose, as a person typed it, to a job: its uses, its exposures and its exclusions."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ...common.errors import InputError
from ...knowledge import USED_FOR, Described, Thing, entry_of
from ...knowledge.catalogue import Catalogue, Entry, Need
from ..model.facts import LIKELY, Fact, fact_of
from ..model.knowledge import Knowledge
from ..structure.attributes import likely_concepts
from .likeness import is_food
from .purposes import (
    CLEAR_MATCH,
    FAIR_MATCH,
    FURTHER_USE,
    MOST_USES,
    OTHER_WORDING,
    Match,
    Reference,
    exposures_of,
    is_critical,
    makers_of,
    uses_meant,
)
from .qualifiers import Qualifiers, Span, qualifiers_in

# These hold only of what goes into or onto something. A vessel does, and a tool only touches it.
_OF_VESSELS = {
    "stove": "hot surface",
    "oven": "hot surface",
    "microwaves": "microwaves",
    "freezing": "freezing",
    "bears person": "bears person",
}
_PUTTING_IN = frozenset({"in", "into", "inside", "on", "onto", "over", "under", "with", "for"})
_VESSEL_FORMS = ("cavity", "flat", "sheet", "lid")
_TELLS_OF_DANGERS = 0.66
_COVERED, _SAID_OUTRIGHT = 0.45, 0.99
# If the missing thing is said to have one of these, that is why it was wanted.
_SAFEGUARDS = (
    "heat resistant",
    "oven safe",
    "flameproof",
    "microwave safe",
    "food safe",
    "sterile",
    "waterproof",
)
_JOB_BYTES = 4_000


class Job(NamedTuple):
    """Any one of `uses` does the job, each with the probability that it is what was meant."""

    uses: tuple[tuple[str, float], ...]
    exposures: frozenset[str]
    unusual: frozenset[str]
    """The exposures that the purpose adds to those of its use, such as a toaster's mains."""
    required: tuple[tuple[Fact, str], ...]
    """What must hold of a candidate, each in words: "it has no nut"."""
    expected: frozenset[str]
    """The hazards that whoever set the job has reckoned with."""
    unaccounted: tuple[str, ...]
    """The words that nothing explains."""
    missing: Thing | None
    is_own_use: bool
    """Whether it is a usual job of the missing thing."""
    has_purpose: bool
    is_understood: bool

    @property
    def name(self) -> str:
        return self.uses[0][0] if self.uses else "no known use"

    @property
    def sure_uses(self) -> frozenset[str]:
        return frozenset(use for use, weight in self.uses if weight >= OTHER_WORDING)


def job_of(
    knowledge: Knowledge,
    described: Described,
    purpose: str | None,
    further: str = "",
    *,
    is_missing: bool = True,
) -> Job:
    """The job for which a thing is missing or, if it is not, for which it is to be checked.

    `further` has requirements in words, such as "vegan", which are no part of the use.
    """
    key = ("job", described, purpose, further, is_missing)
    if (known := knowledge.memo.get(key)) is not None:
        return known
    pack, catalogue = knowledge.pack, knowledge.pack.catalogue
    thing = described.thing
    entry, own = entry_of(thing, pack), _own_uses(knowledge, thing, is_missing)
    said = qualifiers_in(purpose, pack)
    extra = qualifiers_in(f"for {further}" if further else None, pack)
    # The words of a name that has no row may tell of a danger, as those of "baby towel" do.
    in_name = (
        qualifiers_in(" ".join(["for", *thing.modifiers]), pack).exposures if is_missing else []
    )
    match = uses_meant(said, Reference(entry, own, is_missing, thing.is_catalogued), pack)
    if not match.uses and purpose is None:
        raise InputError(f"no use of '{thing.name}' is known: say what it was wanted for")
    first = next(iter(match.uses), "")
    is_own_use = is_missing and first in own
    of_use = _exposures_of_use(match, entry, is_own_use, purpose is not None, catalogue)
    makers = makers_of(first, catalogue) if first else []
    added = list(_exposures_said(said, first, of_use, makers, catalogue))
    exposures = of_use | _implied((name for name, _ in added), catalogue)
    # Whoever wrote a word into a use's phrasings has reckoned with it.
    foreseen = [
        name
        for name, span in added
        if all(match.coverage.get(at, 1) >= _SAID_OUTRIGHT for at in range(*span))
    ]
    covered = {at for at, share in match.coverage.items() if share >= _COVERED}
    exposures |= _implied(
        (name for name, _ in (*extra.exposures, *in_name) if name not in _OF_VESSELS), catalogue
    )
    traits = described.traits if is_missing else ()
    references = [entry] if is_own_use else [*makers, entry] if is_missing else makers
    unaccounted = (*said.left_over(covered), *extra.left_over(set()))
    if unaccounted and is_missing:
        exposures.add("unexplained")
    uses = {first: 1.0} if first and "critical" in exposures else match.uses
    is_guessed = not (is_own_use and (thing.is_catalogued or is_food(entry)))
    if is_guessed and match.score < FAIR_MATCH:
        uses = {use: weight * match.score for use, weight in uses.items()}
    job = Job(
        uses=tuple(uses.items()),
        exposures=frozenset(exposures),
        unusual=frozenset(exposures - of_use - _implied(foreseen, catalogue)),
        required=(*said.required, *extra.required, *_safeguards(traits)),
        expected=_as_described(_usual_properties(references), traits, catalogue),
        unaccounted=unaccounted,
        missing=thing if is_missing else None,
        is_own_use=is_own_use,
        has_purpose=purpose is not None,
        is_understood=match.score >= CLEAR_MATCH and covered == match.coverage.keys(),
    )
    return knowledge.memo.keep(key, job, _JOB_BYTES)


def _own_uses(knowledge: Knowledge, thing: Thing, is_missing: bool) -> dict[str, float]:
    """A thing's declared uses, the main one first, with the weight of each if no purpose is given."""
    catalogue, entry = knowledge.pack.catalogue, entry_of(thing, knowledge.pack)
    if not is_missing:
        return dict.fromkeys([*entry.made_for, *entry.also] if thing.is_catalogued else (), 1.0)
    finer = catalogue.kinds_below(thing.entry)[1:] if thing.entry else ()
    of_finer = Counter(use for name in finer for use in catalogue.things[name].made_for)
    main = list(entry.made_for)[: None if thing.is_catalogued else MOST_USES]
    main = main or [use for use, _ in of_finer.most_common(MOST_USES)]
    main = main or [
        u for u in likely_concepts([thing], USED_FOR, knowledge)[0] if u in catalogue.uses
    ]
    further = [use for use in (*(entry.also if thing.entry else ()), *of_finer) if use not in main]
    weights = {use: FURTHER_USE if at else 1.0 for at, use in enumerate(main)}
    return weights | {use: 0.0 for use in further if not is_critical(use, catalogue)}


def _exposures_of_use(
    match: Match, entry: Entry, is_own_use: bool, has_purpose: bool, catalogue: Catalogue
) -> set[str]:
    is_vague = not has_purpose or any(
        catalogue.uses[use].role == "broad" for use in list(match.uses)[:1]
    )
    if is_own_use and is_food(entry) and is_vague:
        found = {"swallowed"}
    elif is_own_use or match.score >= _TELLS_OF_DANGERS:
        found = set(exposures_of(next(iter(match.uses)), catalogue))
    else:
        found = set()  # The use is a poor guess, and its dangers may be another job's.
    is_critical_thing = is_own_use and entry.properties.get("critical", 0) > LIKELY
    return found | {"critical"} if is_critical_thing else found


def _exposures_said(
    said: Qualifiers, use: str, of_use: set[str], makers: Sequence[Entry], catalogue: Catalogue
) -> Iterator[tuple[str, Span]]:
    is_vessel = 2 * sum(map(_holds_things, makers)) >= len(makers)
    stays_outside = "swallowed" in of_use or (bool(use) and "clean" in catalogue.uses_above(use))
    for exposure, span in said.exposures:
        before = said.words[max(span.start - 3, 0) : span.start]
        if exposure in _OF_VESSELS:
            is_put_in = not before or not _PUTTING_IN.isdisjoint(
                [*before, said.words[span.end - 1]]
            )
            if is_put_in and not stays_outside:
                yield exposure if is_vessel else _OF_VESSELS[exposure], span
        # A cup is for drinking, and is not drunk.
        elif exposure != "swallowed" or not (of_use or before):
            yield exposure, span


def _holds_things(entry: Entry) -> bool:
    return "rod" not in entry.properties and not entry.properties.keys().isdisjoint(_VESSEL_FORMS)


def _implied(exposures: Iterable[str], catalogue: Catalogue) -> set[str]:
    return {implied for name in exposures for implied in catalogue.exposures_implied(name)}


def _usual_properties(entries: Sequence[Entry]) -> frozenset[str]:
    """Those that at least a third of some things have."""
    counts = Counter(
        name for e in entries for name, share in e.properties.items() if share > LIKELY
    )
    return frozenset(name for name, count in counts.items() if 3 * count >= len(entries))


def _as_described(
    usual: frozenset[str], traits: Sequence[Need], catalogue: Catalogue
) -> frozenset[str]:
    """Whoever asks for cooked chicken has not reckoned with raw meat."""
    said = {
        term
        for term, value in traits
        if value and isinstance(term, str) and term in catalogue.properties
    }
    denied = {term for term, value in traits if not value}
    denied |= {other for name in said for other in catalogue.properties[name].denied_by}
    return frozenset(
        name
        for name in (usual | said) - denied
        if said.isdisjoint(catalogue.properties[name].denied_by)
    )


def _safeguards(traits: Sequence[Need]) -> list[tuple[Fact, str]]:
    return [
        (fact_of(trait), f"it is {trait}")
        for trait in traits
        if trait.value and trait.term in _SAFEGUARDS
    ]
