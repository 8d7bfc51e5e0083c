"""From a purpose, as a person typed it, to a job: its uses, its exposures and its exclusions."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ...common.errors import InputError
from ...knowledge import USED_FOR, Described, Thing, entry_of
from ...knowledge.catalogue import Catalogue, Entry, Need
from ..model.facts import LIKELY, Fact, fact_of
from ..model.knowledge import Knowledge
from ..structure.attributes import likely_concepts
from .exposures import exposures_in
from .likeness import is_food
from .purposes import (
    CLEAR_MATCH,
    FAIR_MATCH,
    FURTHER_USE,
    MOST_USES,
    OTHER_WORDING,
    Reference,
    is_critical,
    makers_of,
    uses_meant,
)
from .qualifiers import qualifiers_in

_COVERED = 0.45
# A word that nothing explains may make it another job.
_IF_UNEXPLAINED = 0.88
# If the missing thing is said to have one of these, that is why it was wanted.
_SAFEGUARDS = (
    "heat resistant",
    "oven safe",
    "flameproof",
    "microwave safe",
    "food safe",
    "sterile",
    "insulating",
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
        return frozenset(
            use for use, weight in self.uses if weight >= OTHER_WORDING * self.uses[0][1]
        )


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
    memo = knowledge.memo
    return memo.get(key) or memo.keep(
        key, _job(knowledge, described, purpose, further, is_missing), _JOB_BYTES
    )


def _job(
    knowledge: Knowledge, described: Described, purpose: str | None, further: str, is_missing: bool
) -> Job:
    pack, catalogue, thing = knowledge.pack, knowledge.pack.catalogue, described.thing
    entry, own = entry_of(thing, pack), _own_uses(knowledge, thing, is_missing)
    said = qualifiers_in(purpose, pack)
    match = uses_meant(said, Reference(entry, own, is_missing, thing.is_catalogued), pack)
    if match.best is None and purpose is None:
        raise InputError(f"no use of '{thing.name}' is known: say what it was wanted for")
    is_own_use = is_missing and match.best in own

    required = qualifiers_in(f"for {further}", pack)
    covered = {at for at, share in match.coverage.items() if share >= _COVERED}
    unaccounted = (*said.left_over(covered), *required.left_over(set()))
    exposures = exposures_in(said, match, entry if is_own_use else None, catalogue)
    if is_missing:
        # The words of a name may tell of a danger that its use omits, as in "baby towel".
        is_plain_use = match.best in entry.made_for and not exposures.every
        modifiers = thing.modifiers or (entry.name.split()[:-1] if is_plain_use else ())
        in_name = qualifiers_in(" ".join(["for", *modifiers]), pack)
        names = [name for name, _ in (*required.exposures, *in_name.exposures)]
        exposures = exposures.with_further(
            [*names, *["unexplained"] * bool(unaccounted)], catalogue
        )

    uses = match.uses
    if match.best and "critical" in exposures.every:
        # Sandals protect feet too, but safety boots are wanted for what they are made for.
        is_vague = is_own_use and not is_critical(match.best, catalogue)
        is_vague = is_vague and bool(entry.made_for) and match.best not in entry.made_for
        uses = {next(iter(entry.made_for)) if is_vague else match.best: 1.0}
    if match.score < FAIR_MATCH and not (is_own_use and (thing.is_catalogued or is_food(entry))):
        uses = {use: weight * match.score for use, weight in uses.items()}
    elif unaccounted:
        uses = {use: weight * _IF_UNEXPLAINED for use, weight in uses.items()}
    makers = makers_of(match.best, catalogue) if match.best and not is_own_use else []
    usual = _usual_properties([*makers, entry] if is_missing else makers)
    return Job(
        uses=tuple(uses.items()),
        exposures=exposures.every,
        unusual=exposures.unusual,
        required=(*said.required, *required.required, *_safeguards(described.traits)),
        expected=_as_described(usual, described.traits, catalogue),
        unaccounted=unaccounted,
        missing=thing if is_missing else None,
        is_own_use=is_own_use,
        has_purpose=purpose is not None,
        is_understood=match.score >= CLEAR_MATCH and covered == match.coverage.keys(),
    )


def _own_uses(knowledge: Knowledge, thing: Thing, is_missing: bool) -> dict[str, float]:
    """A thing's uses, the main one first, each with its weight if no purpose is given."""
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
