"""From seed words to the things that they mean."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from ...common.errors import InputError
from ...common.files import PathLike
from ...common.limits import MAX_SEEDS, check_limit
from ..pack.pack import Pack
from ..profiles import Profile
from .concepts import AT_LOCATION, concept_named
from .senses import rank_by_context
from .things import Thing, read_name


class SenseChoice(NamedTuple):
    """The sense chosen for a word, and the one that came second."""

    word: str
    thing: Thing
    confidence: float
    runner_up: str | None
    runner_up_confidence: float

    @property
    def synset(self) -> str:
        return self.thing.sense


def choose_senses(
    words: Iterable[str],
    environment: str | None = None,
    *,
    pack: PathLike | Pack | None = None,
    profile: str | Profile = "default",
    context: Sequence[str] = (),
) -> list[SenseChoice]:
    """One choice for each distinct word, in order. The order of the words changes no choice.

    `context` holds plain names that bear on the choice and need none themselves.
    """
    words, pack = list(dict.fromkeys(list_of_names(words))), Pack.open(pack)
    if environment is not None:
        context = [*context, concept_named(AT_LOCATION, environment, pack)]
    readings = [read_name(word, pack) for word in words]
    rankings = Profile.named(profile).rank_senses(readings, context, pack)
    choices = []
    for word, reading, (senses, shares) in zip(words, readings, rankings, strict=True):
        second = (pack.wordnet.name(senses[1]), shares[1]) if len(senses) > 1 else (None, 0.0)
        choices.append(SenseChoice(word, reading.as_thing(senses[0], pack), shares[0], *second))
    return choices


def disambiguate(
    words: Iterable[str],
    environment: str | None = None,
    *,
    pack: PathLike | Pack | None = None,
    profile: str | Profile = "default",
) -> dict[str, str]:
    """Each word's WordNet sense, in the light of the others.

    >>> disambiguate(["iron", "washer", "sock"])["iron"]
    'iron.n.04'
    """
    choices = choose_senses(words, environment, pack=pack, profile=profile)
    return {choice.word: choice.synset for choice in choices}


@lru_cache(maxsize=20_000)
def likeliest_thing(name: str, pack: Pack) -> Thing:
    """What a name means with nothing else to go on."""
    reading = read_name(name, pack)
    return reading.as_thing(rank_by_context([reading], (), pack)[0].senses[0], pack)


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
