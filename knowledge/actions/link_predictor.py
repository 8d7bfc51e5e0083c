"""The embedding baseline: given two terms, rank the relations that might join them.

It stands in for the BERT and graph-convolution model of the paper. It is a softmax over the pack's
term vectors, trained on the pack's own edges when it is first needed.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from ...common.errors import InputError
from ..lexicon.things import Thing
from ..pack.pack import Pack
from ..scoring.edges import asserted
from .pairs import Measures

_RECEIVES_ACTION = "ReceivesAction"
# Each relation gives this many edges at most, so that the commonest do not win every ranking.
_EDGES_PER_RELATION = 600
_PENALTY = 0.3
_ITERATIONS = 40


class LinkPredictor:
    def __init__(self, pack: Pack) -> None:
        from scipy.optimize import minimize
        from scipy.special import log_softmax

        self._pack = pack
        self.relations = pack.facts.relation_names
        starts, ends, labels = self._sample()
        inputs = self._inputs(starts, ends)
        truth = np.eye(len(self.relations), dtype=np.float32)[labels]

        def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
            weights = flat.reshape(inputs.shape[1], -1).astype(np.float32)
            logs = log_softmax(inputs @ weights, axis=1)
            value = _PENALTY / 2 * flat @ flat - (logs * truth).sum(dtype=float)
            return value, (inputs.T @ (np.exp(logs) - truth)).ravel() + _PENALTY * flat

        start = np.zeros(inputs.shape[1] * len(self.relations))
        best = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": _ITERATIONS})
        self._weights = best.x.reshape(inputs.shape[1], -1)

    @staticmethod
    @lru_cache(maxsize=2)
    def of(pack: Pack) -> "LinkPredictor":
        return LinkPredictor(pack)

    def ranks(self, starts: Sequence[str], relation: str, ends: Sequence[str]) -> np.ndarray:
        """Where `relation` stands among all relations for each start and its end: 1 is first."""
        scores = self._inputs(starts, ends) @ self._weights
        return (scores >= scores[:, [self.relations.index(relation)]]).sum(axis=1)

    def _inputs(self, starts: Sequence[str], ends: Sequence[str]) -> np.ndarray:
        first, second = self._pack.vectors.of(starts), self._pack.vectors.of(ends)
        # Scaled so that the product of two unit vectors is about as long as either.
        both = first * second * np.float32(np.sqrt(first.shape[1]))
        return np.hstack([first, second, both, np.ones((len(first), 1), dtype=np.float32)])

    def _sample(self) -> tuple[list[str], list[str], list[int]]:
        random, terms = np.random.default_rng(0), self._pack.facts.terms
        starts, ends, labels = [], [], []
        for label, relation in enumerate(self.relations):
            own_starts, own_ends = asserted((relation,), self._pack)
            chosen = random.permutation(len(own_starts))[:_EDGES_PER_RELATION]
            starts += [terms[node] for node in own_starts[chosen]]
            ends += [terms[node] for node in own_ends[chosen]]
            labels += [label] * len(chosen)
        return starts, ends, labels


def receives_action(things: Sequence[Thing], actions: Sequence[str], pack: Pack) -> Measures:
    """The score is 1 over the rank of ReceivesAction, so a threshold on it is the top-k rule."""
    if _RECEIVES_ACTION not in pack.facts.relation_names:
        raise InputError(f"the embedding method needs a pack with {_RECEIVES_ACTION} edges")
    starts = [thing.name for thing in things for _ in actions]
    ranks = LinkPredictor.of(pack).ranks(starts, _RECEIVES_ACTION, [*actions] * len(things))
    ranks = ranks.reshape(len(things), len(actions))
    return {"score": 1 / ranks, f"rank of {_RECEIVES_ACTION}": ranks}
