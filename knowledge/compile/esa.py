"""Counted articles to the TF-IDF index of `knowledge.pack.esa`: the reduce step."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import count, pairwise

import numpy as np
from scipy import linalg, sparse
from Stemmer import Stemmer

from ..pack.storage import Arrays, Part, pack_integers, pack_strings
from ..pack.wordnet import WordNet
from ..sources.articles import Counted, is_indexed, words_in
from ..sources.reports import Progress
from ..sources.wikipedia import ArticleSource
from .selection import select_articles
from .vectors import as_bytes

DEFINITIONS_CREDIT = "WordNet 3.0 definitions"

# A word's weakest articles add size and noise, and little else.
ARTICLES_PER_STEM = 400
LATENT_DIMENSIONS = 96
LATENT_STEMS = 20_000
# Fewer articles than this have too little in common for a low-rank form to find.
LATENT_ARTICLES = 1000

_NAMED_WEIGHT = 0.4
# A word must be in one more article for each so many. Rarer ones are names and misspellings.
_ARTICLES_PER_SIGHTING = 15_000
_WEIGHT_STEPS = 63
_SPARE_DIMENSIONS, _POWER_ITERATIONS = 16, 2


def compile_esa(sources: Iterable[ArticleSource], wordnet: Part, progress: Progress) -> Arrays:
    """An index of the articles and of WordNet's definitions, which know a broom and a sock."""
    batches = select_articles((b for source in sources for b in source.batches), WordNet(wordnet))
    progress("Indexing articles", 0, None)
    named = np.concatenate([batch.about["named"] for batch in batches])
    batches.append(_definitions(wordnet))
    words, counts = _merged(batches)
    least = 1 + len(named) // _ARTICLES_PER_SIGHTING
    is_kept = np.bincount(counts.indices, minlength=len(words)) >= least
    is_kept[counts.indices[counts.indptr[len(named)] :]] = True
    kept = sorted(np.flatnonzero(is_kept).tolist(), key=words.__getitem__)
    words = [words[at] for at in kept]
    stems, stem_of = np.unique(Stemmer("english", 0).stemWords(words), return_inverse=True)
    counts = counts @ _matrix_of(kept, stem_of, (counts.shape[1], len(stems)))

    index = _tf_idf(counts, named)
    del counts
    # Steps between neighbours are small numbers, which compress far better than the values.
    return {
        "words": pack_strings(words),
        "stem_steps": pack_integers(np.diff(stem_of, prepend=0)),
        "article_count": np.array(index.shape[1]),
        **_strongest(index),
        **(_latent(index) if len(named) >= LATENT_ARTICLES else {}),
    }


def _matrix_of(
    rows: Iterable[int] | np.ndarray, columns: Iterable[int] | np.ndarray, shape: tuple[int, int]
) -> sparse.csr_array:
    """Ones at the given cells."""
    cells = np.array([rows, columns], dtype=np.int32)
    return sparse.csr_array((np.ones(cells.shape[1], np.float32), tuple(cells)), shape=shape)


def _definitions(wordnet: Part) -> Counted:
    """Each synset's names and the words of its definition, as one more article."""
    lemmas = wordnet.strings("lemmas")
    column_of: dict[bytes, int] = defaultdict(count().__next__)
    cells = [
        (at, column_of[word])
        for at, lemma in enumerate(lemmas)
        for word in words_in(lemma)
        if is_indexed(word)
    ]
    lemma_at, word_at = np.array(cells).T
    spelling = _matrix_of(lemma_at, word_at, (len(lemmas), len(column_of)))
    names, glosses = (
        sparse.csr_array(
            (np.ones(len(rows.values), np.float32), rows.values, rows.starts.astype(np.int32)),
            shape=(len(rows), len(lemmas)),
        )
        for rows in (wordnet.rows("members"), wordnet.rows("glosses"))
    )
    return Counted(b" ".join(column_of), (names + glosses) @ spelling, np.empty(0))


def _merged(batches: list[Counted]) -> tuple[list[str], sparse.csr_array]:
    """One vocabulary and one matrix [article, word]. `batches` is emptied, to free its memory."""
    column_of: dict[bytes, int] = defaultdict(count().__next__)
    columns = [
        np.fromiter(map(column_of.__getitem__, batch.words.split()), np.int32)[batch.counts.indices]
        for batch in batches
    ]
    sizes = np.concatenate([[0], *(np.diff(batch.counts.indptr) for batch in batches)])
    times = np.concatenate([batch.counts.data for batch in batches], dtype=np.float32)
    batches.clear()
    counts = sparse.csr_array(
        (times, np.concatenate(columns), np.cumsum(sizes, dtype=np.int32)),
        shape=(len(sizes) - 1, len(column_of)),
    )
    return [word.decode() for word in column_of], counts


def _tf_idf(counts: sparse.csr_array, named: np.ndarray) -> sparse.csr_array:
    """Sublinear TF-IDF [stem, article], computed in the place of `counts`."""
    counts.sort_indices()  # So that sums are the same however the dump was cut into shards.
    articles = counts.shape[0]
    rarity = np.log((1 + articles) / np.bincount(counts.indices)).astype(np.float32)
    counts.data = (1 + np.log(counts.data)) * rarity[counts.indices]
    # Unit length would let one-line articles outweigh all others, and no scaling the long ones.
    scales = _lengths(counts) ** -0.5
    scales[: len(named)][named] *= _NAMED_WEIGHT
    counts.data *= np.repeat(scales, np.diff(counts.indptr))
    return counts.T.tocsr()


def _lengths(matrix: sparse.csr_array) -> np.ndarray:
    squares = sparse.csr_array((matrix.data**2, matrix.indices, matrix.indptr), matrix.shape)
    return np.sqrt(np.maximum(squares.sum(axis=1), 1e-9))


def _strongest(index: sparse.csr_array) -> Arrays:
    """Each stem's strongest articles, with their weights as fractions of the greatest."""
    sizes = np.diff(index.indptr)
    is_kept = np.ones(index.nnz, dtype=bool)
    for start, end in pairwise(index.indptr.tolist()):
        if end - start > ARTICLES_PER_STEM:
            weakest = np.argsort(-index.data[start:end], kind="stable")[ARTICLES_PER_STEM:]
            is_kept[start + weakest] = False
    sizes = np.minimum(sizes, ARTICLES_PER_STEM)
    greatest = np.repeat(np.maximum.reduceat(index.data, index.indptr[:-1]), sizes)
    return {
        "article_steps": pack_integers(np.diff(index.indices[is_kept], prepend=0)),
        "article_steps_lengths": pack_integers(sizes),
        "weights": np.ceil(index.data[is_kept] / greatest * _WEIGHT_STEPS).astype(np.uint8),
    }


def _latent(index: sparse.csr_array) -> Arrays:
    """The commonest stems at low rank, by randomised SVD (Halko, Martinsson and Tropp, 2011)."""
    stems = np.sort(np.argsort(-np.diff(index.indptr), kind="stable")[:LATENT_STEMS])
    rows = index[stems]
    rows.data *= np.repeat(_lengths(rows) ** -0.5, np.diff(rows.indptr))
    columns = rows.T.tocsr()  # Both products then jump about in the small matrix only.
    shape = len(stems), LATENT_DIMENSIONS + _SPARE_DIMENSIONS
    basis = np.random.default_rng(0).standard_normal(shape, dtype=np.float32)
    for _ in range(_POWER_ITERATIONS):
        basis = linalg.qr(columns.T @ (columns @ basis), mode="economic")[0]
    image = columns.T @ (columns @ basis)
    squares, axes = np.linalg.eigh(basis.T @ image)
    squares, axes = squares[-LATENT_DIMENSIONS:], axes[:, -LATENT_DIMENSIONS:]
    # Each axis counts by the square root of its singular value, so the first few do not dominate.
    points = image @ axes / np.maximum(squares, 1e-9) ** 0.75
    return {
        "latent_stem_steps": pack_integers(np.diff(stems, prepend=0)),
        "latent": as_bytes(points),
    }
