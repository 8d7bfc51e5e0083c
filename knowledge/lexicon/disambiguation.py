"""From seed words to the things that they mean."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from ...common.errors import InputError
from ...common.files import PathLike
from ...common.limits import MAX_SEEDS, check_limit
from ..pack.pack import Pack
from .concepts import AT_LOCATION, concept_named
from .method import ProfileLike, uses_catalogue
from .names import read_name
from .paper import read_by_wordnet
from .senses import rank_by_context
from .spanning_tree import rank_by_spanning_tree
from .things import Described, Thing, thing_called, thing_of_sense
from .words import UnknownWordError, plain_name


class SenseChoice(NamedTuple):
    """The meaning chosen for a word, and the sense that came second."""

    word: str
    described: Described
    confidence: float
    runner_up: str | None
    runner_up_confidence: float

    @property
    def thing(self) -> Thing:
        return self.described.thing

    @property
    def synset(self) -> str:
        return self.thing.sense


def choose_senses(
    words: Iterable[str],
    environment: str | None = None,
    *,
    pack: PathLike | Pack | None = None,
    profile: ProfileLike = "default",
    context: Sequence[str] = (),
) -> list[SenseChoice]:
    """One choice for each distinct word, in order. The order of the words changes no choice.

    `context` holds plain names that bear on the choice and need none themselves.
    """
    words, pack = list(dict.fromkeys(list_of_names(words))), Pack.open(pack)
    if environment is not None:
        context = [*context, concept_named(AT_LOCATION, environment, pack, profile)]
    if uses_catalogue(profile):
        rankings = rank_by_context([read_name(word, pack) for word in words], context, pack)
    else:
        rankings = rank_by_spanning_tree([read_by_wordnet(w, pack) for w in words], context, pack)
    choices = []
    for word, (meanings, shares) in zip(words, rankings, strict=True):
        second = (meanings[1].thing.sense, shares[1]) if meanings[1:] else (None, 0.0)
        choices.append(SenseChoice(word, meanings[0], shares[0], *second))
    return choices


def disambiguate(
    words: Iterable[str],
    environment: str | None = None,
    *,
    pack: PathLike | Pack | None = None,
    profile: ProfileLike = "default",
) -> dict[str, str]:
    """Each word's WordNet sense, in the light of the others.

    >>> disambiguate(["iron", "washer", "sock"])["iron"]
    'iron.n.04'
    """
    choices = choose_senses(words, environment, pack=pack, profile=profile)
    return {choice.word: choice.synset for choice in choices}


def read_thing(
    name: str,
    pack: Pack,
    profile: ProfileLike = "default",
    context: Sequence[str] = (),
    environment: str | None = None,
) -> Described:
    """What one name means. `context` holds the plain names of the seeds."""
    phrase = plain_name(name)
    if uses_catalogue(profile) and name.lower().replace("_", " ") == phrase:
        row = pack.catalogue.things.find(phrase)
        is_open = bool(context or environment)
        if row is not None and not (is_open and _has_rival(phrase, row, environment, pack)):
            return Described(thing_called(phrase, row, pack))
    return _chosen(name, pack, uses_catalogue(profile), tuple(context), environment)


def likeliest_thing(name: str, pack: Pack) -> Thing:
    """What a name means with nothing else to go on."""
    return read_thing(name, pack).thing


def current_thing(
    name: str, sense: str, modifiers: Sequence[str], pack: Pack, profile: ProfileLike = "default"
) -> Described:
    """What a stored thing is today. The catalogue may since have gained a row for it."""
    synset = pack.wordnet.synset(sense)
    if synset is None:
        raise UnknownWordError(f"WordNet has no sense {sense}")
    as_stored = Thing(synset, tuple(modifiers), name, sense)
    if not uses_catalogue(profile):
        return Described(as_stored)
    try:
        meanings = read_name(name, pack).meanings
    except InputError:  # Its name came from a row that is gone, or is no longer accepted.
        meanings = ()
    by_sense = thing_of_sense(synset, name, pack)
    for meaning in meanings:
        if meaning.thing.sense == sense or (meaning.thing == by_sense and not modifiers):
            return meaning
    # A sense that its name does not have was a guess, or only the nearest above its row.
    is_loose = bool(modifiers) or synset not in pack.wordnet.senses(name)
    if is_loose and meanings and meanings[0].thing.is_catalogued:
        return read_thing(name, pack)
    return Described(replace(by_sense, modifiers=as_stored.modifiers))


@lru_cache(maxsize=20_000)
def _has_rival(phrase: str, row: str, environment: str | None, pack: Pack) -> bool:
    """Whether some context could make a row's name mean another row."""
    catalogue, wordnet = pack.catalogue, pack.wordnet
    setting = catalogue.places.find(environment) if environment else None
    owners = (catalogue.thing_with_sense.get(wordnet.name(s), row) for s in wordnet.senses(phrase))
    return bool(
        catalogue.things.find_in_context(phrase)
        or (setting and catalogue.things.find(f"{setting} {phrase}"))
        or any(owner != row for owner in owners)
    )


@lru_cache(maxsize=5_000)
def _chosen(
    name: str, pack: Pack, is_ours: bool, context: tuple[str, ...], environment: str | None
) -> Described:
    reading = read_name(name, pack) if is_ours else read_by_wordnet(name, pack)
    if environment is not None:
        context = (*context, concept_named(AT_LOCATION, environment, pack))
    return rank_by_context([reading], context, pack)[0].meanings[0]


def list_of_names(names: Iterable[str]) -> list[str]:
    """A caller's names as a list. One bare string would be read letter by letter."""
    if isinstance(names, str) or not isinstance(names, Iterable):
        raise InputError(f"expected a list of names, such as [{names!r}]")
    names = list(names)
    check_limit("names", len(names), MAX_SEEDS)
    for name in names:
        if not isinstance(name, str):
            raise InputError(f"a name must be text, not {name!r}")
    return names
