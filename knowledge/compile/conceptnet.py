"""Edges from any number of sources, merged into the tables of `knowledge.pack.facts`."""

from bisect import bisect_left
from collections.abc import Callable, Iterable

import numpy as np

from ..pack.facts import Facts
from ..pack.storage import Arrays, Part, pack_integers, pack_strings
from ..sources.conceptnet import FactSource
from ..sources.edges import EDGE, RELATIONS, Edges
from .terms import BulkWordNet, Respeller

_BETWEEN_ACTIONS = ("HasPrerequisite", "HasSubevent", "HasFirstSubevent", "HasLastSubevent")
_ACTION_STARTS = np.isin(RELATIONS, (*_BETWEEN_ACTIONS, "MotivatedByGoal"))
_ACTION_ENDS = np.isin(RELATIONS, (*_BETWEEN_ACTIONS, "UsedFor", "CapableOf", "CausesDesire"))
_TERM_BITS, _RELATION_BITS = 28, 7


def compile_facts(
    sources: Iterable[FactSource], wordnet: Part, base: Facts | None = None
) -> Arrays:
    """Merge the spellings of each term, and drop self-loops.

    A fact given twice counts once, at its greater weight; a denial is subtracted from it.
    Where the sources contradict `base`, they win: a user's correction must not be outvoted.
    """
    terms = _Terms(BulkWordNet(wordnet), [] if base is None else base.terms)
    batches = [terms.respelt(edges, s.inflected) for s in sources for edges in s.batches]
    rows = np.concatenate([np.empty(0, EDGE), *batches])
    del batches
    keys, weights = _netted(_keys(rows), rows["weight"])
    if base is not None:
        rows = terms.adopted(base)
        old_keys, old_weights = _keys(rows), rows["weight"].copy()
        _, new, old = np.intersect1d(keys, old_keys, assume_unique=True, return_indices=True)
        old_weights[old[weights[new] * old_weights[old] < 0]] = 0
        keys, weights = _netted(np.append(keys, old_keys), np.append(weights, old_weights))
    return _tables(keys, weights, list(terms.number_of))


class _Terms:
    """Numbers the terms of all sources, each under its final spelling."""

    def __init__(self, wordnet: BulkWordNet, established: list[str]) -> None:
        self.number_of = {"": 0}
        self._wordnet = wordnet
        self._respeller = Respeller(wordnet, established)
        self._known: dict[Callable[[str], str], dict[str, int]] = {}

    def respelt(self, edges: Edges, inflected: bool) -> np.ndarray:
        rows, respeller = edges.rows.copy(), self._respeller
        # WordNet has these by sense. Here they would make a kitchen pan a genus of apes.
        for at in np.flatnonzero(rows["one_sense"]).tolist():
            word = respeller.as_listed(edges.terms[rows["start"][at]])
            rows["one_sense"][at] = len(self._wordnet.senses(word, "")) > 1
        for column, actions in (("start", _ACTION_STARTS), ("end", _ACTION_ENDS)):
            acts = actions[rows["relation"]]
            for which, respell in ((acts, respeller.as_action), (~acts, respeller.as_thing)):
                used, places = np.unique(rows[column][which], return_inverse=True)
                names = [edges.terms[at] for at in used.tolist()]
                numbers = self._numbers(names, respell if inflected else respeller.as_listed)
                rows[column][which] = numbers[places]
        start, end = rows["start"], rows["end"]
        return rows[(start != end) & (start > 0) & (end > 0) & ~rows["one_sense"]]

    def adopted(self, facts: Facts) -> np.ndarray:
        """Another pack's edges, which are spelt as they should be."""
        heirs = [
            (number, root)
            for term, number in self.number_of.items()
            if (root := self._respeller.mistaken_root(term)) and not facts.count_about(term)
        ]
        numbers = self._numbers(facts.terms, str)
        relations = np.array([RELATIONS.index(name) for name in facts.relation_names])
        rows = np.zeros(len(facts), EDGE)
        rows["start"], rows["end"] = numbers[facts.starts], numbers[facts.ends.values]
        rows["relation"], rows["weight"] = relations[facts.relations], facts.weights
        # A query falls back on `clothe` only while nothing at all is said of `clothes`.
        copies = []
        for number, root in heirs:
            copies.append(rows[facts.ends.span(bisect_left(facts.terms, root))].copy())
            copies[-1]["start"] = number
        rows = np.concatenate([rows, *copies])
        return rows[rows["start"] != rows["end"]]

    def _numbers(self, names: list[str], respell: Callable[[str], str]) -> np.ndarray:
        known, number_of = self._known.setdefault(respell, {}), self.number_of
        for name in names:
            if name not in known:
                known[name] = number_of.setdefault(respell(name), len(number_of))
        return np.array([known[name] for name in names], dtype=np.int32)


def _keys(rows: np.ndarray) -> np.ndarray:
    """One number for each edge's start, relation and end."""
    starts = rows["start"].astype(np.int64)
    return (starts << _RELATION_BITS | rows["relation"]) << _TERM_BITS | rows["end"]


def _netted(keys: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each distinct key, with its strongest assertion less its strongest denial."""
    keys, places = np.unique(keys, return_inverse=True)
    asserted, denied = np.zeros((2, len(keys)), dtype=np.float32)
    np.maximum.at(asserted, places, weights)
    np.minimum.at(denied, places, weights)
    net = asserted + denied
    stands = net.astype(np.float16) != 0
    return keys[stands], net[stands]


def _tables(keys: np.ndarray, weights: np.ndarray, names: list[str]) -> Arrays:
    rest, ends = np.divmod(keys, 1 << _TERM_BITS)
    starts, relations = np.divmod(rest, 1 << _RELATION_BITS)
    used = sorted(
        np.flatnonzero(np.bincount(np.append(starts, ends))).tolist(), key=names.__getitem__
    )
    place = np.zeros(len(names), dtype=np.int32)
    place[used] = np.arange(len(used))
    starts, ends = place[starts], place[ends]
    used_relations, relations = np.unique(relations, return_inverse=True)
    order = np.lexsort((ends, relations, starts))
    return {
        "terms": pack_strings(names[at] for at in used),
        "relation_names": pack_strings(RELATIONS[at] for at in used_relations),
        "ends": pack_integers(ends[order]),
        "ends_lengths": pack_integers(np.bincount(starts, minlength=len(used))),
        "relations": relations[order].astype(np.uint8),
        "weights": weights[order].astype(np.float16),
    }
