"""The things that a home is likely to have for a job, when nobody says what is at hand."""

import math

from ...knowledge import AT_LOCATION, Described, Thing, all_things, entry_of
from ..model.facts import LIKELY
from ..query.candidates import Candidate
from ..structure.situation import Situation
from .jobs import job_of
from .likeness import is_food
from .suitability import assess

_MOST_THINGS = 12
# A thing that ConceptNet's contributors mention this often is in nearly every home.
_FAMILIAR = 40
_UNFAMILIAR_SHARE = 0.6


def household_things_for(
    situation: Situation, described: Described, purpose: str | None
) -> list[Thing]:
    """The likeliest to be there and to do the job, but no kind of the missing thing itself."""
    knowledge, kinds, missing = situation.knowledge, situation.setting.kinds, described.thing
    pack, job = knowledge.pack, job_of(knowledge, described, purpose)
    everything, wants_food = all_things(pack), is_food(entry_of(missing, pack))
    is_here = knowledge.score(everything, AT_LOCATION, [situation.setting.environment or "house"])[
        0
    ][:, 0]
    things = [
        thing
        for thing, chance in zip(everything, is_here.tolist(), strict=True)
        if chance >= LIKELY
        and not (entry := pack.catalogue.things[thing.entry]).is_category
        and (is_food(entry) == wants_food or "swallowed" not in job.exposures)
        and not (kinds.is_under(thing, missing) or kinds.is_under(missing, thing))
    ]
    assessments = assess(situation, job, purpose, [Candidate(thing) for thing in things])

    def familiarity(thing: Thing) -> float:
        mentions = max(map(pack.facts.count_about, pack.catalogue.things[thing.entry].names))
        return _UNFAMILIAR_SHARE + (1 - _UNFAMILIAR_SHARE) * min(
            math.log1p(mentions) / math.log(_FAMILIAR), 1
        )

    merit = {
        t: a.suits * familiarity(t)
        for t, a in zip(things, assessments, strict=True)
        if a.suits > 0.1
    }
    return sorted(merit, key=lambda thing: -merit[thing])[:_MOST_THINGS]
