"""One spelling for the many ways of typing a name."""

import re
import unicodedata

_CAMEL_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])")
_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)*")
_NOT_LETTER_OR_DIGIT = re.compile(r"[\W_]+")

ARTICLES = frozenset({"a", "an", "the"})
PREPOSITIONS = frozenset(
    "about after against around as at before by during for from in inside into near of off on "  # noqa: SIM905
    "onto out over through to under up with within without".split()
)
FUNCTION_WORDS = (
    ARTICLES
    | PREPOSITIONS
    | frozenset(
        "also and any are be been being but can each etc has have he her his i if is it its may "  # noqa: SIM905
        "more most my no not often one or other own she so some someone something such than that "
        "their them there these they thing things this those usually very was we were when where "
        "which while who whose you your".split()
    )
)


def words_of(text: str) -> list[str]:
    """The words of `text`, in lower case and without accents.

    >>> words_of("Sauté_pans, FryingPan")
    ['saute', 'pans', 'frying', 'pan']
    """
    if not text.isascii():
        text = unicodedata.normalize("NFKD", text.replace("\u2019", "'"))
        text = "".join(letter for letter in text if not unicodedata.combining(letter))
    return _WORD.findall(_CAMEL_HUMP.sub(" ", text).lower())


def plain(name: str) -> str:
    """A name as lower-case words with single spaces, and without a leading article.

    >>> plain("the Frying-pan")
    'frying pan'
    """
    if name.isascii() and name.isalpha() and name.islower():
        return name
    words = words_of(name)
    return " ".join(words[1:] if len(words) > 1 and words[0] in ARTICLES else words)


def squeezed(name: str) -> str:
    """Letters and digits only, so that `wine glass` meets `wineglass`."""
    return name if name.isalnum() else _NOT_LETTER_OR_DIGIT.sub("", name)


def content_words(phrase: str) -> list[str]:
    """The words that carry a plain phrase's meaning; all of them, if none stands out."""
    words = phrase.split()
    return [word for word in words if word not in FUNCTION_WORDS] or words


def constant(name: str) -> str:
    """A name as the paper writes it inside an atom.

    >>> constant("frying pan")
    'Frying_pan'
    """
    return plain(name).replace(" ", "_").capitalize()
