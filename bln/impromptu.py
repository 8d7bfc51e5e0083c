"""Networks made for one question, from the words that it holds."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from ..common.errors import InputError
from ..knowledge import (
    AT_LOCATION,
    IS_A,
    USED_FOR,
    Pack,
    Profile,
    Thing,
    concept_named,
    household_shortlist,
    is_under,
    likeliest_thing,
    list_of_names,
    read_name,
)
from .asking.questions import WILDCARD, parts_of
from .network import Network, build, build_from_things
from .state.experience import BELONGS_AT
from .tasks.detector_labels import detector_name
from .tasks.scenes import read_hypotheses
from .template import Literal, parse_query


def network_for_query(
    text: str, environment: str | None = None, *, for_answer_only: bool = False, **knowledge: Any
) -> Network:
    """The seeds are the kinds that a query gives its objects. `knowledge` is as for `build`.

    If it leaves an object's kind open, household things that suit the query are seeds too.
    `for_answer_only` saves time by leaving out the attributes that cannot change the answer.
    """
    query = parse_query(text)
    pack = Pack.open(knowledge.get("pack"))
    parts = [parts_of(literal) for literal in query.evidence]
    given: dict[str, list[str]] = {}
    for relation, name, concept, value in parts:
        if relation == IS_A and value and concept != WILDCARD:
            given.setdefault(name, []).append(concept)
    words = [max(kinds, key=lambda word: _depth(word, pack)) for kinds in given.values()]
    literals = [*query.targets, *query.evidence]
    open_ended = [literal for literal in literals if parts_of(literal)[1] not in given]
    if not open_ended:
        if for_answer_only and WILDCARD not in [parts_of(literal)[2] for literal in literals]:
            profile = Profile.named(knowledge.get("profile", "default"))
            knowledge["profile"] = profile._replace(lists_attributes=False)
        return build(words, environment, **knowledge)

    words += [c for r, _, c, _ in map(parts_of, open_ended) if r == IS_A and c != WILDCARD]
    clues = _clues([literal for literal in query.evidence if literal in open_ended], pack)
    things = household_shortlist(clues, pack)
    return _with_household(words, things, environment, pack, knowledge)


def network_for_substitution(
    missing: str,
    purpose: str | None = None,
    among: Iterable[str] | None = None,
    environment: str | None = None,
    **knowledge: Any,
) -> Network:
    """Without `among`, the seeds are the household things most like `missing`."""
    if among is not None:
        return build([missing, *list_of_names(among)], environment, **knowledge)
    pack = Pack.open(knowledge.get("pack"))
    uses = [] if purpose is None else [(USED_FOR, concept_named(USED_FOR, purpose, pack))]
    wanted = likeliest_thing(missing, pack)
    # Neither "footwear" nor "a riding boot" is any help to someone who has no boots.
    things = [
        thing
        for thing in household_shortlist(uses, pack, like=wanted)
        if not is_under(wanted, thing, pack) and not is_under(thing, wanted, pack)
    ]
    return _with_household([missing], things, environment or "house", pack, knowledge)


def network_for_scene(
    detections: Iterable[Mapping[str, Any]], environment: str | None = None, **knowledge: Any
) -> Network:
    """The seeds are the detections' labels, as far as they can be read."""
    pack = Pack.open(knowledge.get("pack"))
    seeds = {}
    for label in {label for scores in read_hypotheses(detections).values() for label in scores}:
        with suppress(InputError):
            seeds[label] = likeliest_thing(detector_name(label), pack)
    profile = Profile.named(knowledge.get("profile", "default"))
    # A scene with no label that can be read still gets an answer.
    seeds = seeds or {"object": likeliest_thing("object", pack)}
    return build_from_things(seeds, environment, pack, profile)


def _with_household(
    words: Sequence[str],
    things: Sequence[Thing],
    environment: str | None,
    pack: Pack,
    knowledge: dict[str, Any],
) -> Network:
    profile = Profile.named(knowledge.get("profile", "default"))
    own = {word: likeliest_thing(word, pack) for word in words}
    taken = {thing.name for thing in own.values()}
    seeds = {t.name: t for t in things if t.name not in taken and t not in own.values()} | own
    return build_from_things(seeds, environment, pack, profile)


def _clues(literals: Sequence[Literal], pack: Pack) -> list[tuple[str, str]]:
    clues = []
    for relation, _, concept, value in map(parts_of, literals):
        relation = AT_LOCATION if relation == BELONGS_AT else relation
        if value and concept != WILDCARD:
            clues.append((relation, concept_named(relation, concept, pack)))
    return clues


def _depth(word: str, pack: Pack) -> int:
    return pack.wordnet.depth(likeliest_thing(word, pack).synset) + bool(
        read_name(word, pack).modifiers
    )
