"""The default method: a scorer of the thing's uses, its traits, the patterns and more.

An action enters only through its features and its term vector, so an action that was never labelled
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
from ..scoring.descriptions import Descriptions
from ..scoring.expected import expected_features
from ..scoring.patterns import pattern_features, pattern_findings
from ..scoring.phrases import phrase_of
from ..scoring.source import CatalogueSource
from ..scoring.walks import Finding
from ..weights.fitter import Examples, Penalties, Vectors, blank_scorer, fit, log_odds_of
from ..weights.scorer import Scorer, family_of, logistic, logit
from .pairs import Measures
from .traits import TRAITS, trait_features

_MEANING = "meaning"
_AXES = 24
_PENALTIES = Penalties(slopes=40.0, bias=1.0, axes=14.0)


def combined_features(things: Sequence[Thing], actions: Sequence[str], pack: Pack) -> Measures:
    described = Descriptions(things, pack)
    phrases = [phrase_of(USED_FOR, action, pack) for action in actions]
    used_for = CatalogueSource(pack).score(things, USED_FOR, actions).strengths
    features = {
        "uses.listed": described.listed(USED_FOR).columns(actions),
        "uses.probability": used_for,
        "uses.log_odds": logit(used_for),
        **pattern_features(things, phrases, pack),
        **expected_features(described, USED_FOR, phrases),
        **trait_features(described),
    }
    grids = {name: np.broadcast_to(values, used_for.shape) for name, values in features.items()}
    meanings = pack.vectors.of(actions)
    return grids | {_MEANING: np.broadcast_to(meanings, (len(things), *meanings.shape))}


@dataclass(frozen=True, eq=False)
class Combination:
    """The scorer's affinity is between an object's traits and an action's term vector."""

    scorer: Scorer
    threshold: float = 0.5

    @staticmethod
    def blank(measures: Measures) -> "Combination":
        features = {name: values for name, values in measures.items() if name != _MEANING}
        plain = Combination(blank_scorer(Examples(features, np.zeros(0))))
        return Combination(blank_scorer(plain._examples(measures), axes=_AXES))

    def refitted(self, measures: Measures, labels: np.ndarray) -> "Combination":
        examples = self._examples(measures)._replace(labels=labels)
        return replace(self, scorer=fit(self.scorer, examples, _PENALTIES))

    @staticmethod
    def from_json(document: Mapping[str, Any]) -> "Combination":
        return Combination(Scorer.from_json(document), float(document["threshold"]))

    def as_json(self) -> dict[str, Any]:
        return {"threshold": self.threshold, **self.scorer.as_json()}

    def with_format_1(self, document: Mapping[str, Any]) -> "Combination":
        """This model with the bias, threshold and weights of a file of format 1.

        That format had features which are gone. The features that replace them keep this model's
        weights. Weights are for standardised features in both, so the rest carry over by name.
        """
        names = [str(name) for name in document["names"]]
        former_slopes = dict(zip(names, map(float, document["slopes"]), strict=True))
        traits = [name for name in names if family_of(name) == TRAITS]
        interactions = np.array(document["interactions"], dtype=np.float32)
        former_rows = dict(zip([*traits, ""], interactions, strict=True))
        scorer = self.scorer
        slopes = [
            former_slopes.get(name, slope * (family_of(name) != TRAITS))
            for name, slope in zip(scorer.features, scorer.slopes, strict=True)
        ]
        own = [name for name in scorer.features if family_of(name) == TRAITS]
        rows = np.array([former_rows.get(name, 0 * interactions[0]) for name in [*own, ""]])
        scorer = replace(
            scorer,
            slopes=np.array(slopes, dtype=np.float32),
            bias=np.array(float(document["bias"]), dtype=np.float32),
            thing_axes=np.eye(len(rows), dtype=np.float32),
            concept_axes=rows.T,
        )
        return Combination(scorer, float(document["threshold"]))

    def scores(self, measures: Measures) -> np.ndarray:
        return logistic(log_odds_of(self.scorer, self._examples(measures)))

    def signals(self, measures: Measures) -> dict[str, float]:
        """What each family of features adds to one pair's log odds, the largest first."""
        scorer, examples = self.scorer, self._examples(measures)
        shares = scorer.shares(scorer.standardised(examples.features)[0])
        affinity = log_odds_of(scorer, examples)[0] - scorer.log_odds(examples.features)[0]
        shares |= {TRAITS: shares[TRAITS] + float(affinity), "prior": float(scorer.bias)}
        return dict(sorted(shares.items(), key=lambda item: -abs(item[1])))

    def findings(self, thing: Thing, action: str, pack: Pack) -> list[Finding]:
        return pattern_findings(thing, phrase_of(USED_FOR, action, pack), pack)

    def _examples(self, measures: Measures) -> Examples:
        """Unlabelled. Through a last trait that every object has, an action counts on its own."""
        scorer, meanings = self.scorer, measures[_MEANING]
        is_trait = [family_of(name) == TRAITS for name in scorer.features]
        dimensions = len(scorer.thing_axes), len(scorer.concept_axes)
        fits = dimensions in ((0, 0), (sum(is_trait) + 1, meanings.shape[1]))
        if not fits or not measures.keys() >= set(scorer.features):
            raise InputError("the model was fitted to other features or term vectors: fit it again")
        features = {name: measures[name] for name in scorer.features}
        traits = np.pad(
            scorer.standardised(features)[:, is_trait], ((0, 0), (0, 1)), constant_values=1
        )
        rows = np.arange(len(meanings))
        return Examples(
            features, 0 * rows, things=Vectors(traits, rows), concepts=Vectors(meanings, rows)
        )
