"""Fit the weights of `bln/model/habits.py`, and cross-validate them by household.

    python tools/fit_habits.py tidybot.jsonl

Each line has a household's `seen` and `unseen` pairs of a thing and its place. Every unseen thing
is also tried without its place's examples, to learn when a thing follows none of them.
"""

import json
import sys
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from situated.bln import build
from situated.bln.model.habits import WEIGHTS, Comparison, Habits, Weights, words_called
from situated.bln.model.resemblance import features_of

_FOLDS = 5
_PENALTY = 0.1
# In this benchmark every thing follows some example. In a home, this share is taken not to.
_WITHOUT_EXAMPLE = 0.2

Case = tuple[int, Habits, Comparison, int | None]


def cases_of(number: int, household: dict[str, list[list[str]]]) -> list[Case]:
    network = build(["object"])
    for thing, place in [*household["seen"], *household["unseen"]]:
        network = network.with_preference(thing, place)
    told, pack = network.situation.experience.preferences_told, network.situation.knowledge.pack
    seen, unseen = told[: len(household["seen"])], told[len(household["seen"]) :]
    cases = []
    for asked in unseen:
        features = features_of(words_called(asked.name), asked.described, pack)
        for examples in (seen, [other for other in seen if other.place_name != asked.place_name]):
            habits = Habits(examples, pack)
            places = [example.place_name for example in habits.places]
            right = places.index(asked.place_name) if asked.place_name in places else None
            cases.append((number, habits, habits.compare(features), right))
    return cases


def weights_of(values: np.ndarray) -> Weights:
    *likeness, rule, no_example = values.tolist()
    return Weights(tuple(likeness), rule, no_example)


def fit(cases: list[Case]) -> np.ndarray:
    def loss_and_gradient(values: np.ndarray) -> tuple[float, np.ndarray]:
        loss, gradient = _PENALTY * values[:-1] @ values[:-1], 2 * _PENALTY * values
        gradient[-1] = 0
        for _, habits, comparison, right in cases:
            chances, nearest = habits.weigh(comparison, weights_of(values))
            chances = np.append(chances, 1 - chances.sum())
            inputs = np.zeros((len(chances), len(values)))
            inputs[:-1, :-2] = comparison.likeness[:, nearest].T
            inputs[:-1, -2], inputs[-1, -1] = comparison.rule_strengths, 1
            at, share = (-1, _WITHOUT_EXAMPLE) if right is None else (right, 1 - _WITHOUT_EXAMPLE)
            loss -= share * np.log(chances[at])
            gradient += share * (chances @ inputs - inputs[at])
        return loss, gradient

    start = np.ones(len(WEIGHTS.likeness) + 2)
    return minimize(loss_and_gradient, start, jac=True, bounds=[(0, None)] * len(start), tol=1e-5).x


def main(path: str) -> None:
    households = map(json.loads, Path(path).read_text(encoding="utf-8").splitlines())
    cases = [case for at, household in enumerate(households) for case in cases_of(at, household)]
    is_right = []
    for fold in range(_FOLDS):
        weights = weights_of(fit([case for case in cases if case[0] % _FOLDS != fold]))
        is_right += [
            habits.weigh(comparison, weights)[0].argmax() == right
            for number, habits, comparison, right in cases
            if number % _FOLDS == fold and right is not None
        ]
    print(f"cross-validated accuracy: {np.mean(is_right):.3f} of {len(is_right)}")
    print(weights_of(fit(cases).round(1)))


if __name__ == "__main__":
    main(sys.argv[1])
