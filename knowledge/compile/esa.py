"""Articles to the TF-IDF index of `knowledge.esa`."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

import numpy as np
from nltk.stem.snowball import EnglishStemmer
from scipy import sparse

from ...common.errors import FileError
from ...common.files import read_text
from ..spelling import FUNCTION_WORDS, words_of
from ..storage import Arrays, pack_integers, pack_strings
from .wordnet import Reader

# A word's weakest articles add size and noise, and little else.
ARTICLES_PER_STEM = 400


def read_summaries(path: Path) -> Iterator[str]:
    """Wikipedia leads from a JSON object of `{"title", "extract"}` records."""
    for record in json.loads(read_text(path)).values():
        yield f"{record['title']} {record['extract']}"


def glosses_as_articles(reader: Reader) -> Iterator[str]:
    """Leads alone never mention a broom or a sock; WordNet's definitions do."""
    for synset in reader.all_synsets():
        yield " ".join([*synset.lemma_names(), synset.definition()])


def compile_esa(articles: Iterable[str]) -> Arrays:
    stem = cache(EnglishStemmer().stem)
    words: set[str] = set()
    counts: list[Counter[str]] = []
    for article in articles:
        kept = [w for w in words_of(article) if w.isalpha() and w not in FUNCTION_WORDS]
        words.update(kept)
        counts.append(Counter(map(stem, kept)))
    if not words:
        raise FileError("the sources hold no articles to index")

    row_of = {name: row for row, name in enumerate(sorted(set(map(stem, words))))}
    index = _tf_idf(counts, row_of)
    rows = [_strongest(index, row) for row in range(len(row_of))]
    ordered_words = sorted(words)
    stems = np.array([row_of[stem(word)] for word in ordered_words])
    # Steps between neighbours are small numbers, which compress far better than the values.
    return {
        "words": pack_strings(ordered_words),
        "stem_steps": pack_integers(np.diff(stems, prepend=0)),
        "article_steps": pack_integers(np.diff(np.concatenate([r[0] for r in rows]), prepend=0)),
        "article_steps_lengths": pack_integers(len(row[0]) for row in rows),
        "weights": np.concatenate([row[1] for row in rows]),
        "article_count": np.array(len(counts)),
    }


def _tf_idf(counts: list[Counter[str]], row_of: dict[str, int]) -> sparse.csr_array:
    """Sublinear TF-IDF [stem, article], each article scaled to unit length."""
    rows = np.array([row_of[stem] for article in counts for stem in article])
    columns = np.repeat(np.arange(len(counts)), [len(article) for article in counts])
    frequencies = np.array([count for article in counts for count in article.values()])
    weights = (1 + np.log(frequencies)) * np.log((1 + len(counts)) / np.bincount(rows))[rows]
    weights /= np.sqrt(np.bincount(columns, weights**2))[columns]
    return sparse.csr_array((weights, (rows, columns)), shape=(len(row_of), len(counts)))


def _strongest(index: sparse.csr_array, row: int) -> tuple[np.ndarray, np.ndarray]:
    span = slice(index.indptr[row], index.indptr[row + 1])
    weights = index.data[span]
    kept = np.sort(np.argsort(-weights, kind="stable")[:ARTICLES_PER_STEM])
    return index.indices[span][kept], np.ceil(63 * weights[kept] / weights.max()).astype(np.uint8)
