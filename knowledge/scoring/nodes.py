"""Which of ConceptNet's terms speak of a thing, or of an action."""

from bisect import bisect_left
from functools import lru_cache

from ..lexicon.things import Thing
from ..pack.pack import Pack
from ..pack.storage import position
from ..pack.wordnet import VERB

_SYNONYMS = 3


@lru_cache(maxsize=20_000)
def nodes_of_thing(thing: Thing, pack: Pack) -> list[int]:
    """Its commonest names, with its modifiers and without."""
    heads = pack.wordnet.synonyms(thing.synset)[:_SYNONYMS]
    names = {*heads, " ".join([*thing.modifiers, heads[0]])}
    return sorted({node for name in names if (node := node_named(name, pack)) is not None})


def node_named(name: str, pack: Pack) -> int | None:
    terms = pack.facts.terms
    if (node := position(terms, name)) is not None:
        return node
    return position(terms, pack.wordnet.as_verbs(name))


@lru_cache(maxsize=20_000)
def nodes_of_action(action: str, pack: Pack) -> list[int]:
    """The terms that begin with the action in any inflection: "throw", "thrown through air"."""
    verb, space, rest = action.partition(" ")
    terms = pack.facts.terms
    nodes: list[int] = []
    for form in inflections(verb, pack):
        phrase = form + space + rest
        # Terms are sorted, and "!" is the character that follows the space.
        nodes += range(bisect_left(terms, phrase), bisect_left(terms, f"{phrase}!"))
    return nodes


def inflections(verb: str, pack: Pack) -> list[str]:
    irregular = _irregular_forms(pack).get(verb, [])
    # "Taping" is no form of "tap", whose doubled consonant WordNet lists as irregular.
    doubles = any(form.endswith("ing") for form in irregular)
    stem = verb.removesuffix("e")
    regular = [] if doubles else [f"{stem}ing", f"{stem}ed"]
    return sorted({verb, *irregular, *regular})


@lru_cache(maxsize=8)
def _irregular_forms(pack: Pack) -> dict[str, list[str]]:
    forms: dict[str, list[str]] = {}
    prefix = f"{VERB} "
    for key, base in pack.wordnet.irregular.items():
        if key.startswith(prefix):
            forms.setdefault(base, []).append(key.removeprefix(prefix))
    return forms
