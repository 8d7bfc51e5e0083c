"""Networks made for one question, from the words that it holds."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from ..common.errors import InputError
from ..knowledge import IS_A, Described, Pack, Profile, detected_thing, list_of_names
from .io.detections import detections_from
from .network import Network, build, build_from_things
from .query.inquiry import Inquiry
from .query.names import thing_named
from .query.questions import WILDCARD, Claim, Question, kinds_given, parts_of, read_claims
from .tasks.household import household_things_for
from .template import parse_query

_KINDS_TO_SUIT_A_QUERY = 12


def network_for_query(text: str, environment: str | None = None, **knowledge: Any) -> Network:
    """The seeds are the kinds that a query gives its objects. `knowledge` is as for `build`.

    An object with no given kind may be any catalogued thing.
    """
    query = parse_query(text)
    parts = [parts_of(literal) for literal in query.evidence]
    given = [
        (name, word)
        for relation, name, word, value in parts
        if relation == IS_A and value and word != WILDCARD
    ]
    empty = _from_things({}, environment, {**knowledge, "profile": "default"})
    words: dict[str, str] = {}
    for claim in read_claims(empty.situation, query.evidence) if len(given) > 1 else ():
        if (claim.object, claim.name) in given:
            words.setdefault(claim.object, claim.name)
    seeds = list((words or dict(given)).values())
    if Profile.named(knowledge.get("profile", "default")).uses_catalogue:
        return build(seeds, environment, **knowledge) if seeds else empty
    return build([*seeds, *_suiting(empty, text)], environment, **knowledge)


def network_for_substitution(
    missing: str,
    purpose: str | None = None,
    among: Iterable[str] | None = None,
    environment: str | None = None,
    **knowledge: Any,
) -> Network:
    """Without `among`, the seeds are the things that a home is likeliest to have for the job."""
    if among is not None:
        return build([missing, *list_of_names(among)], environment, **knowledge)
    environment = environment or "house"
    situation = build([missing], environment, pack=knowledge.get("pack")).situation
    wanted = thing_named(situation, missing)
    things = household_things_for(situation, wanted, purpose)
    if not Profile.named(knowledge.get("profile", "default")).uses_catalogue:
        return build([missing, *(thing.sense for thing in things)], environment, **knowledge)
    seeds = {thing.name: Described(thing, (), ()) for thing in things} | {missing: wanted}
    return _from_things(seeds, environment, knowledge)


def network_for_scene(
    detections: Any, environment: str | None = None, classes: Any = None, **knowledge: Any
) -> Network:
    """The seeds are the detections' labels, as far as they can be read."""
    pack, profile = (
        Pack.open(knowledge.get("pack")),
        Profile.named(knowledge.get("profile", "default")),
    )
    seeds = {}
    for label in {
        label for detection in detections_from(detections, classes) for label in detection.scores
    }:
        with suppress(InputError):
            seeds[label] = detected_thing(label, pack, profile)
    # A scene with no label that can be read still gets an answer.
    return _from_things(
        seeds or {"object": detected_thing("object", pack, profile)}, environment, knowledge
    )


def _from_things(
    seeds: dict[str, Described], environment: str | None, knowledge: dict[str, Any]
) -> Network:
    profile = Profile.named(knowledge.get("profile", "default"))
    return build_from_things(seeds, environment, Pack.open(knowledge.get("pack")), profile)


def _suiting(network: Network, text: str) -> list[str]:
    """The paper's profile knows only its seeds, so an open query needs some that suit it."""
    query, situation = parse_query(text), network.situation
    claims = read_claims(situation, query.evidence)
    targets = [parts_of(literal) for literal in query.targets]
    words = []
    for name in dict.fromkeys([*(c.object for c in claims), *(name for _, name, _, _ in targets)]):
        if not kinds_given(situation, claims, name):
            words += [
                word for r, of, word, _ in targets if (r, of) == (IS_A, name) and word != WILDCARD
            ]
            about = [claim for claim in claims if claim.object == name]
            inquiry = Inquiry(situation, Question([], [*about, Claim(name, IS_A, "", True, ())]))
            words += [
                kind.sense for kind, _ in inquiry.likeliest_kinds(name, _KINDS_TO_SUIT_A_QUERY)
            ]
    return words
