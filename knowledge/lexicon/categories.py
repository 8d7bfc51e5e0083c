"""What sort of thing a WordNet sense is, and when two senses of one word are one thing."""

from ..pack.wordnet import Synset, WordNet

PHYSICAL_CATEGORIES = frozenset(
    f"noun.{name}" for name in ("artifact", "food", "substance", "animal", "plant", "object")
)
IDIOMS = frozenset(
    f"noun.{name}" for name in ("state", "cognition", "feeling", "attribute", "event")
)
_LIVING = ("noun.plant", "noun.animal", "noun.person")
# WordNet often has two senses where a person sees one thing. Their Wu-Palmer similarity is high.
_CLOSE_SENSES = 0.8
_CLOSE_STEPS = 3
_SHARED_WORDS = 3
_USUAL_SENSES = 3
_IN_ANY_DEFINITION = {"use", "make", "have"}


def is_physical(synset: Synset, wordnet: WordNet) -> bool:
    return wordnet.category(synset) in PHYSICAL_CATEGORIES and not wordnet.is_proper(synset)


def is_close(name: str, sense: Synset, of_row: Synset, wordnet: WordNet) -> bool:
    """Whether a sense of `name` means the same as the sense of a row that has that name."""
    senses, definition = wordnet.senses(name), wordnet.gloss_words(of_row)
    # Skip a rare sense that has better names, such as "house" for a theatre.
    if senses.index(sense) >= _USUAL_SENSES and wordnet.synonyms(sense) != [name]:
        return False
    is_other_word = name not in wordnet.synonyms(of_row)
    # A synonym is trusted if it is a compound, or if the row's WordNet definition uses it.
    lifeless = (s for s in senses if wordnet.category(s) not in _LIVING and is_physical(s, wordnet))
    is_defining = name in definition and sense == next(lifeless, None)
    is_meant = is_other_word and (" " in name or is_defining)
    category, its_category = wordnet.category(sense), wordnet.category(of_row)
    if category != its_category:
        # Categories may differ (a board game is an act), unless one is food or a living thing.
        is_apart = category in (*_LIVING, *IDIOMS) or "noun.food" in (category, its_category)
        return is_meant and not is_apart
    shared = set(wordnet.gloss_words(sense)) & set(definition) - _IN_ANY_DEFINITION
    return (
        is_meant
        or wordnet.wu_palmer(sense, of_row) >= _CLOSE_SENSES
        or wordnet.ancestors(sense).get(of_row, _CLOSE_STEPS + 1) <= _CLOSE_STEPS
        or len(shared) >= _SHARED_WORDS
    )
