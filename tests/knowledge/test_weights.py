"""The scorer and its fitter, against closed forms and planted models."""

import numpy as np
import pytest
from scipy.optimize import approx_fprime

from situated.knowledge.weights import fitter
from situated.knowledge.weights.fitter import Examples, Penalties, Vectors, blank_scorer, fit
from situated.knowledge.weights.scorer import Scorer, logistic, product

FREE = Penalties(slopes=1e-6, bias=1e-6)


def random_examples(choices=None, count=60):
    random = np.random.default_rng(0)
    things, concepts = (
        Vectors(random.normal(size=(5, 3)).astype("f"), random.integers(5, size=count))
        for _ in range(2)
    )
    features = {name: random.normal(size=count) for name in ("a.one", "a.two", "b.one")}
    labels = np.arange(count) % 3 == 0
    return Examples(features, labels, np.ones(count), choices, 0.3, things, concepts)


def test_a_fit_finds_each_groups_frequency():
    groups, labels = np.array([0, 0, 0, 0, 1, 1, 1]), np.array([1, 1, 1, 0, 1, 0, 0])
    examples = Examples({"group.one": groups}, labels)
    scorer = fit(blank_scorer(examples), examples, FREE)
    found = logistic(scorer.log_odds({"group.one": np.array([0, 1])}))
    assert found == pytest.approx([3 / 4, 1 / 3], abs=1e-3)


def test_a_fit_to_choices_finds_the_odds_of_being_chosen():
    labels = np.array([1, 0, 1, 0, 1, 0, 0, 1])
    examples = Examples({"is.first": np.tile([1, 0], 4)}, labels, choices=np.arange(8) // 2)
    first, second = fit(blank_scorer(examples), examples, FREE).log_odds({"is.first": np.eye(2)[0]})
    assert first - second == pytest.approx(np.log(3 / 1), abs=1e-2)


@pytest.mark.parametrize("choices", [None, np.arange(60) // 3])
def test_the_gradient_is_the_slope_of_the_loss(choices):
    examples = random_examples(choices)
    scorer = fit(blank_scorer(examples, units=2, axes=2), examples, Penalties(units=1), steps=3)
    values = scorer.standardised(examples.features)
    arrays = [getattr(scorer, name) for name in fitter._FITTED]

    def loss(flat):
        parts = np.split(flat, np.cumsum([array.size for array in arrays])[:-1])
        shaped = [part.reshape(array.shape) for part, array in zip(parts, arrays, strict=True)]
        moved = Scorer(scorer.features, scorer.typical, scorer.scales, *shaped)
        return fitter._surprise(moved, values, examples)

    flat = np.concatenate([array.ravel() for array in arrays]).astype(float)
    assert loss(flat)[1] == pytest.approx(approx_fprime(flat, lambda x: loss(x)[0], 1e-6), abs=1e-3)


def test_a_scorer_survives_json_and_refuses_mismatched_weights():
    examples = random_examples()
    scorer = fit(blank_scorer(examples, units=2, axes=2), examples, Penalties(units=1), steps=9)
    document = scorer.as_json()
    again = fitter.log_odds_of(Scorer.from_json(document), examples)
    assert again == pytest.approx(fitter.log_odds_of(scorer, examples), abs=1e-2)
    with pytest.raises(ValueError, match="do not match"):
        Scorer.from_json({**document, "slopes": [1.0]})


def test_a_product_in_pieces_is_the_product():
    rows, other = (np.random.default_rng(0).normal(size=s) for s in ((1000, 100), (100, 7)))
    assert product(rows, other) == pytest.approx(rows @ other)
