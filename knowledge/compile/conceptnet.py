"""ConceptNet's edges, from their source files to the tables of `knowledge.facts`."""

import gzip
import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

import numpy as np

from ...common.errors import FileError
from ..facts import Fact
from ..spelling import ARTICLES, plain
from ..storage import Arrays, pack_rows, pack_strings
from ..wordnet import NOUN, VERB, WordNet

_DIVISI_LINE = re.compile(
    r"([^\t]*)\t([^\t]*)\t\{'freq': ?(-?\d+), ?'score': ?(-?\d+), ?'rel': ?u'(\w+)'\}\s*"
)
_CONCEPTNET_5_NAMES = {"ConceptuallyRelatedTo": "RelatedTo"}


def read_divisi_graph(path: Path) -> Iterator[Fact]:
    """ConceptNet 4 as Divisi2 ships it, with its votes turned into ConceptNet 5's weights."""
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        for number, line in enumerate(lines, 1):
            match = _DIVISI_LINE.fullmatch(line)
            if match is None:
                raise FileError(f"{path}, line {number}: not an edge of a Divisi2 graph")
            start, end, frequency, score, relation = match.groups()
            votes = int(score)
            if votes > 0:
                weight = votes if votes <= 2 else 2 * math.sqrt(votes - 1)
                relation = _CONCEPTNET_5_NAMES.get(relation, relation)
                yield Fact(start, relation, end, math.copysign(weight, int(frequency)))


def compile_facts(facts: Iterable[Fact], wordnet: WordNet) -> Arrays:
    """Merge the spellings of each term, and drop self-loops.

    A fact given twice counts once, at its greater weight; a denial is subtracted from it.
    """
    respell = cache(_Respeller(wordnet))
    strongest: dict[tuple[str, str, str], list[float]] = defaultdict(lambda: [0.0, 0.0])
    for fact in facts:
        start, end = respell(fact.start), respell(fact.end)
        if start and end and start != end:
            weights = strongest[start, fact.relation, end]
            weights[fact.weight < 0] = max(weights[fact.weight < 0], abs(fact.weight))
    edges = sorted(Fact(*key, yes - no) for key, (yes, no) in strongest.items() if yes != no)

    terms = sorted({term for edge in edges for term in (edge.start, edge.end)})
    term_at = {term: at for at, term in enumerate(terms)}
    relations = sorted({edge.relation for edge in edges})
    ends: list[list[int]] = [[] for _ in terms]
    for edge in edges:
        ends[term_at[edge.start]].append(term_at[edge.end])
    return {
        "terms": pack_strings(terms),
        "relation_names": pack_strings(relations),
        **pack_rows("ends", ends),
        "relations": np.array([relations.index(edge.relation) for edge in edges], dtype=np.uint8),
        "weights": np.array([edge.weight for edge in edges], dtype=np.float16),
    }


class _Respeller:
    """Gives a term WordNet's spelling: `knives` is `knife`, and `fry pan` is `frying pan`."""

    def __init__(self, wordnet: WordNet) -> None:
        self._wordnet = wordnet
        self._root = cache(self._uninflected)
        # ConceptNet 4 reduced every word of a term to its root, the modifiers of compounds too.
        self._compounds: dict[str, str] = {}
        for lemma in map(plain, wordnet.lemmas):
            if " " in lemma and wordnet.senses(lemma):
                self._compounds.setdefault(" ".join(map(self._root, lemma.split())), lemma)

    def _uninflected(self, word: str) -> str:
        return next(self._wordnet.bases(word, VERB), None) or self._wordnet.lemma(word) or word

    def __call__(self, term: str) -> str:
        term = " ".join(word for word in plain(term).split() if word not in ARTICLES)
        if " " in term and term in self._compounds and not self._wordnet.senses(term):
            return self._compounds[term]
        if term.endswith("s") and not self._wordnet.senses(term, ""):
            return self._wordnet.lemma(term, NOUN) or term
        return term
