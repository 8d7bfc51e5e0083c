"""The default method: a logistic model of the completion signals, patterns among them, and more.

An action enters only through its signals and its term vector, so an action that was never labelled
is scored like any other. The vector decides how much each trait of the object matters: size for
verbs near "carry", wiring for verbs near "plug in".
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...common.errors import InputError
from ..lexicon.concepts import USED_FOR
from ..lexicon.things import Thing
from ..pack.pack import Pack
from ..scoring.coefficients import family_of, logistic
from ..scoring.source import signals_for
from ..scoring.wording import Concepts, wording_of
from .exemplars import exemplar_signals, traits
from .logistic import fit_logistic
from .pairs import Measures
from .signals import pattern_findings
from .walks import Finding

_MEANING, _TRAITS = "meaning", "traits"
_SLOPE_PENALTY, _BIAS_PENALTY, _INTERACTION_PENALTY = 10.0, 1.0, 15.0
_ARRAYS = ("typical", "scales", "slopes", "interactions")


def combined_signals(things: Sequence[Thing], actions: Sequence[str], pack: Pack) -> Measures:
    concepts = Concepts(USED_FOR, actions, pack)
    signals = {
        **signals_for(things, concepts, pack),
        **exemplar_signals(things, [wording.key for wording in concepts.wordings], pack),
        **traits(things, pack),
    }
    shape = len(things), len(actions)
    grids = {name: np.broadcast_to(values, shape) for name, values in signals.items()}
    return grids | {
        _MEANING: np.broadcast_to(concepts.vectors, (shape[0], *concepts.vectors.shape))
    }


@dataclass(frozen=True, eq=False)
class Combination:
    """Slopes are for standardised signals. `interactions` is [trait, dimension of a term vector].

    Its last row is for a trait that every object has.
    """

    names: list[str]
    typical: np.ndarray
    scales: np.ndarray
    slopes: np.ndarray
    interactions: np.ndarray
    bias: float = 0.0
    threshold: float = 0.5

    @staticmethod
    def blank(measures: Measures) -> "Combination":
        """Knows the range of each signal, and nothing of what it means."""
        names = sorted(measures.keys() - {_MEANING})
        values = np.column_stack([measures[name] for name in names]).astype(float)
        scales = np.where(values.std(axis=0) > 1e-3, values.std(axis=0), 1)
        shape = 1 + sum(family_of(name) == _TRAITS for name in names), measures[_MEANING].shape[1]
        return Combination(names, values.mean(axis=0), scales, 0 * scales, np.zeros(shape))

    def refitted(self, measures: Measures, labels: np.ndarray) -> "Combination":
        """These figures are the prior, so that a few pairs adjust them and many replace them."""
        from scipy.sparse.linalg import LinearOperator

        values, own_traits, meanings = self._inputs(measures)

        def unpacked(flat: np.ndarray) -> "Combination":
            bias, slopes, interactions = np.split(flat, [1, 1 + len(self.names)])
            interactions = interactions.reshape(self.interactions.shape)
            return replace(self, bias=float(bias[0]), slopes=slopes, interactions=interactions)

        def log_odds(flat: np.ndarray) -> np.ndarray:
            return unpacked(flat)._log_odds(values, own_traits, meanings)

        def gradient(errors: np.ndarray) -> np.ndarray:
            by_trait = (own_traits * errors[:, None].astype(np.float32)).T @ meanings
            return np.concatenate([[errors.sum()], errors @ values, by_trait.ravel()])

        prior = np.concatenate([[self.bias], self.slopes, self.interactions.ravel()])
        penalties = np.repeat(
            (_BIAS_PENALTY, _SLOPE_PENALTY, _INTERACTION_PENALTY),
            (1, self.slopes.size, self.interactions.size),
        )
        design = LinearOperator((len(labels), len(prior)), log_odds, gradient, dtype=float)
        return unpacked(fit_logistic(design, labels, prior, penalties))

    @staticmethod
    def from_json(figures: Mapping[str, Any]) -> "Combination":
        typical, scales, slopes, interactions = (np.array(figures[n], dtype=float) for n in _ARRAYS)
        names = [str(name) for name in figures["names"]]
        if not typical.shape == scales.shape == slopes.shape == (len(names),) or not scales.all():
            raise ValueError("the figures do not match the signals")
        bias, threshold = float(figures["bias"]), float(figures["threshold"])
        return Combination(names, typical, scales, slopes, interactions, bias, threshold)

    def as_json(self) -> dict[str, Any]:
        arrays = {name: np.round(getattr(self, name), 4).tolist() for name in _ARRAYS}
        return {"threshold": self.threshold, "bias": self.bias, "names": self.names, **arrays}

    def scores(self, measures: Measures) -> np.ndarray:
        return logistic(self._log_odds(*self._inputs(measures)))

    def signals(self, measures: Measures) -> dict[str, float]:
        """What each family of signals adds to one pair's log odds, the largest first."""
        values, own_traits, meanings = (inputs[0] for inputs in self._inputs(measures))
        shares = {_TRAITS: float(own_traits @ self.interactions @ meanings), "prior": self.bias}
        for name, share in zip(self.names, (values * self.slopes).tolist(), strict=True):
            shares[family_of(name)] = shares.get(family_of(name), 0.0) + share
        return dict(sorted(shares.items(), key=lambda item: -abs(item[1])))

    def findings(self, thing: Thing, action: str, pack: Pack) -> list[Finding]:
        return pattern_findings(thing, wording_of(USED_FOR, action, pack), pack)

    def _log_odds(self, values: np.ndarray, traits: np.ndarray, meanings: np.ndarray) -> np.ndarray:
        by_trait = meanings @ self.interactions.T.astype(np.float32)
        return self.bias + values @ self.slopes + (by_trait * traits).sum(axis=1)

    def _inputs(self, measures: Measures) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The standardised signals, the traits among them, and the actions' vectors."""
        is_trait = [family_of(name) == _TRAITS for name in self.names]
        shape = 1 + sum(is_trait), measures[_MEANING].shape[1]
        if not measures.keys() >= set(self.names) or shape != self.interactions.shape:
            raise InputError("the model was fitted to other signals or term vectors: fit it again")
        values = (np.column_stack([measures[n] for n in self.names]) - self.typical) / self.scales
        own_traits = np.column_stack([values[:, is_trait], np.ones(len(values))])
        return values, own_traits.astype(np.float32), measures[_MEANING]
