"""Articles as counts of their words: the map step of an ESA index."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from itertools import chain, count
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ..pack.spelling import FUNCTION_WORDS

# Past its commonest words, a long article mentions everything.
WORDS_PER_ARTICLE = 600

ARTICLE = np.dtype([("identity", "u8"), ("title", "u8"), ("length", "i4"), ("named", "?")])
"""`identity` and `title` are hashes. `named` is true of people, places, bands and the like."""

_OPENING_WORDS = 50
_LONGEST_WORD = 30
_CAPITALS_OF_NAMES = 0.2
_STOP_WORDS = frozenset(word.encode() for word in FUNCTION_WORDS)
_ACCENTS = re.compile(rb"\xcc[\x80-\xbf]")
_DASHES_AND_QUOTES = re.compile(rb"\xe2\x80[\x80-\xbf]")
_CAPITALS = bytes(range(ord("A"), ord("Z") + 1))
_LOWER_AND_SPACE = bytes(
    byte if byte > 127 else ord(chr(byte).lower() if chr(byte).isalnum() else " ")
    for byte in range(256)
)


class Article(NamedTuple):
    title: str
    text: str


class Counted(NamedTuple):
    """`counts` is [article, word], `about` is of the type `ARTICLE`, and `words` are one text."""

    words: bytes
    counts: sparse.csr_array
    about: np.ndarray

    def only(self, wanted: np.ndarray) -> "Counted":
        """The articles that a mask picks, without the words that only the others had."""
        if wanted.all():
            return self
        counts, words = self.counts[np.flatnonzero(wanted)], self.words.split()
        used = np.flatnonzero(np.bincount(counts.indices))
        kept = b" ".join(words[at] for at in used.tolist())
        return Counted(kept, counts[:, used], self.about[wanted])


def words_in(text: str) -> list[bytes]:
    """As `spelling.words_of` would give them, but several times faster."""
    data = unicodedata.normalize("NFKD", text).encode(errors="replace")
    if not data.isascii():
        data = _DASHES_AND_QUOTES.sub(b" ", _ACCENTS.sub(b"", data))
    return data.translate(_LOWER_AND_SPACE).split()


def is_indexed(word: bytes) -> bool:
    return word.isalpha() and 1 < len(word) <= _LONGEST_WORD and word not in _STOP_WORDS


def hash_of(words: Iterable[bytes]) -> int:
    return int.from_bytes(hashlib.blake2b(b" ".join(words), digest_size=8).digest(), "little")


def count_words(articles: Iterable[Article]) -> Counted:
    about, rows = [], []
    for title, text in articles:
        subject = title.partition(" (")[0]
        words = words_in(f"{title} {text}")
        identity = hash_of(words[:_OPENING_WORDS])
        named = _is_about_a_name(subject, text, len(words))
        about.append((identity, hash_of(words_in(subject)), len(words), named))
        rows.append(Counter(words))
    column_of = dict(zip(filter(is_indexed, dict.fromkeys(chain(*rows))), count()))
    kept = [
        [pair for pair in row.most_common() if pair[0] in column_of][:WORDS_PER_ARTICLE]
        for row in rows
    ]
    columns = np.array([column_of[word] for row in kept for word, _ in row], dtype=np.int32)
    times = np.array([times for row in kept for _, times in row]).clip(max=255).astype(np.uint8)
    starts = np.cumsum([0, *map(len, kept)], dtype=np.int32)
    counts = sparse.csr_array((times, columns, starts), shape=(len(rows), len(column_of)))
    return Counted(b" ".join(column_of), counts, np.array(about, dtype=ARTICLE))


def _is_about_a_name(subject: str, text: str, length: int) -> bool:
    """An article on a common noun writes it in lower case somewhere, and has few capitals."""
    if subject.lower() in text:
        return False
    data = text.encode(errors="replace")
    return len(data) - len(data.translate(None, _CAPITALS)) > _CAPITALS_OF_NAMES * length
