"""What a job exposes a thing to: by its use, and by the other words of its purpose."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ...knowledge.catalogue import Catalogue, Entry
from ..model.facts import LIKELY
from .likeness import is_food
from .purposes import Match, exposures_of, makers_of
from .qualifiers import Qualifiers, Span

# These hold only of what goes into, onto or down something, and not of what cleans that.
_OF_PLACING = ("stove", "oven", "microwaves", "freezing", "bears person", "drain")
# A vessel goes on the heat, and a tool only touches what is hot.
_OF_VESSELS = ("stove", "oven")
_PLACING = frozenset({"in", "into", "inside", "on", "onto", "over", "under", "down", "with", "for"})
_VESSEL_FORMS = ("cavity", "flat", "sheet", "lid")
# A use that matches the purpose less well than this may have another job's dangers.
_TELLS_OF_DANGERS = 0.66
_SAID_OUTRIGHT = 0.99


class Exposures(NamedTuple):
    """`unusual` has those that the purpose adds to its use's, such as a toaster's mains."""

    every: frozenset[str]
    unusual: frozenset[str]

    def with_further(self, names: Iterable[str], catalogue: Catalogue) -> "Exposures":
        further = _implied((name for name in names if name not in _OF_PLACING), catalogue)
        return Exposures(self.every | further, self.unusual | (further - self.every))


def exposures_in(
    said: Qualifiers, match: Match, usual_thing: Entry | None, catalogue: Catalogue
) -> Exposures:
    """`usual_thing` is the missing one, if this is a usual job of its."""
    of_use = _of_use(said, match, usual_thing, catalogue)
    added = list(_said(said, match.best, of_use, catalogue))
    every = of_use | _implied((name for name, _ in added), catalogue)
    # Whoever wrote a word into a use's phrasings has reckoned with it.
    foreseen = [
        name
        for name, span in added
        if all(match.coverage.get(at, 1) >= _SAID_OUTRIGHT for at in range(*span))
    ]
    return Exposures(every, every - of_use - _implied(foreseen, catalogue))


def _of_use(
    said: Qualifiers, match: Match, usual_thing: Entry | None, catalogue: Catalogue
) -> frozenset[str]:
    if match.best is None or (usual_thing is None and match.score < _TELLS_OF_DANGERS):
        return frozenset()
    found = exposures_of(match.best, catalogue)
    if usual_thing is None:
        return found
    if is_food(usual_thing) and (not said.words or catalogue.uses[match.best].role == "broad"):
        found = frozenset({"swallowed"})
    return found | {"critical"} if usual_thing.properties.get("critical", 0) > LIKELY else found


def _said(
    said: Qualifiers, use: str | None, of_use: frozenset[str], catalogue: Catalogue
) -> Iterator[tuple[str, Span]]:
    makers = makers_of(use, catalogue) if use else []
    is_vessel = 2 * sum(map(_holds_things, makers)) >= len(makers)
    stays_outside = "swallowed" in of_use or (use and "clean" in catalogue.uses_above(use))
    for exposure, span in said.exposures:
        before = said.words[max(span.start - 3, 0) : span.start]
        if exposure in _OF_PLACING:
            is_placed = not before or not _PLACING.isdisjoint([*before, *said.words[slice(*span)]])
            is_last_step = before[-1:] in (["and"], ["then"]) and span.end == len(said.words)
            if (is_placed and not stays_outside) or (is_last_step and "swallowed" not in of_use):
                yield "hot surface" if exposure in _OF_VESSELS and not is_vessel else exposure, span
        # A cup is for drinking, and is not drunk.
        elif exposure != "swallowed" or not (of_use or before):
            yield exposure, span


def _holds_things(entry: Entry) -> bool:
    return "rod" not in entry.properties and not entry.properties.keys().isdisjoint(_VESSEL_FORMS)


def _implied(names: Iterable[str], catalogue: Catalogue) -> frozenset[str]:
    return frozenset(implied for name in names for implied in catalogue.exposures_implied(name))
