"""Signals from the language model's expectations, matched to a concept through term vectors."""

from collections.abc import Sequence

import numpy as np

from ..lexicon.concepts import AT_LOCATION, HAS_PROPERTY, IS_A, USED_FOR
from ..lexicon.things import Thing
from ..pack.expectations import Question
from ..pack.pack import Pack
from .coefficients import Signals
from .likeness import Mixture, expected, likeness_of
from .wording import Concepts

# The questions that answer each relation outright.
ANSWERED_BY = {
    IS_A: ("property",),
    AT_LOCATION: ("place",),
    HAS_PROPERTY: ("property", "material"),
    USED_FOR: ("use",),
}
# Where a thing is kept, and the like, hint at its uses. For other relations hints earn nothing.
_HINTS_OF_USE = ("property", "place", "patient", "material")
# How fast a word's support falls with its cosine to the concept: e times for each such step.
_TIGHT, _MEDIUM, _LOOSE = 0.05, 0.08, 0.11
_LIKELIEST = 5
_UNHEARD_OF = 2e-5


def expectation_signals(things: Sequence[Thing], concepts: Concepts, pack: Pack) -> Signals:
    likenesses = [likeness_of(thing, pack) for thing in things]
    own = [likeness.itself for likeness in likenesses]
    questions = [pack.expectations[name] for name in ANSWERED_BY[concepts.relation]]
    words = np.concatenate([question.word_vectors for question in questions])
    usual = np.concatenate([question.mean_probability for question in questions])
    answers = [expected(question, own) for question in questions]
    probabilities = np.hstack([answer[0] for answer in answers])

    cosines = concepts.vectors @ words.T
    # Most concepts are one word, which is its own key.
    phrases = np.flatnonzero([wording.key != wording.name for wording in concepts.wordings])
    key_cosines = cosines.copy()
    key_cosines[phrases] = concepts.key_vectors[phrases] @ words.T
    whole, loose = _kernel(cosines, _TIGHT), _kernel(cosines, _LOOSE)
    tight = 2 * whole
    tight[phrases] = whole[phrases] + _kernel(key_cosines[phrases], _TIGHT)
    kin = [(wording.narrower, wording.broader) for wording in concepts.wordings]
    narrower, broader = (
        np.hstack([_marked(q, sets) for q in questions]) for sets in zip(*kin, strict=True)
    )
    signals = {
        "expected.word": _log(probabilities @ tight.T),
        "expected.usual_word": _log(tight @ usual),
        "expected.related": _log(probabilities @ loose.T),
        "expected.usual_related": _log(loose @ usual),
        "expected.rest": _lift_of_rest(probabilities, usual, words, concepts, _TIGHT),
        "expected.coverage": key_cosines.max(axis=1),
        "expected.certainty": np.log(probabilities.max(axis=1, keepdims=True)),
        "expected.best_cosine": _best_cosine(probabilities, np.maximum(cosines, key_cosines)),
        "kin.narrower": _log(probabilities @ narrower.T),
        "kin.broader": _log(probabilities @ broader.T),
    }
    for name, question, (_, logs) in zip(
        ANSWERED_BY[concepts.relation], questions, answers, strict=True
    ):
        own_cosines, cosines = np.hsplit(cosines, [len(question.words)])
        signals[f"expected.{name}"] = _lean(question, logs, own_cosines)

    if concepts.relation == USED_FOR:
        around = expected(questions[0], [likeness.neighbours for likeness in likenesses])[0]
        signals["neighbours.word"] = _log(around @ tight.T)
        signals["neighbours.related"] = _log(around @ loose.T)
        signals.update(_hints(own, concepts, pack))
    return signals


def _hints(things: list[Mixture], concepts: Concepts, pack: Pack) -> Signals:
    signals = {}
    for name in _HINTS_OF_USE:
        question = pack.expectations[name]
        probabilities, logs = expected(question, things)
        usual, words = question.mean_probability, question.word_vectors
        cosines = concepts.vectors @ words.T
        signals[f"hints.{name}"] = _lean(question, logs, cosines)
        signals[f"hints.{name}_lift"] = _lift(probabilities, usual, _kernel(cosines, _MEDIUM))
        if name == "patient":
            signals["object.expected"] = _lift_of_rest(
                probabilities, usual, words, concepts, _MEDIUM
            )
    return signals


def _kernel(cosines: np.ndarray, step: float) -> np.ndarray:
    """Each word's weight for each concept: 1 for the closest word, so rare concepts get a say."""
    gaps = cosines - cosines.max(axis=1, keepdims=True)
    gaps *= np.float32(1 / step)
    return np.exp(gaps, out=gaps)


def _log(masses: np.ndarray) -> np.ndarray:
    return np.log(masses + _UNHEARD_OF)


def _best_cosine(probabilities: np.ndarray, cosines: np.ndarray) -> np.ndarray:
    """How close each concept is to a thing's few likeliest answers, on average."""
    likeliest = np.argpartition(-probabilities, _LIKELIEST, axis=1)[:, :_LIKELIEST]
    weights = np.take_along_axis(probabilities, likeliest, axis=1)
    weights /= weights.sum(axis=1, keepdims=True)
    return np.einsum("tw,ctw->tc", weights, cosines[:, likeliest])


def _marked(question: Question, word_sets: Sequence[frozenset[str]]) -> np.ndarray:
    column_of = question.column_of
    marks = np.zeros((len(word_sets), len(question.words)), dtype=np.float32)
    for row, words in enumerate(word_sets):
        for word in column_of.keys() & words:
            marks[row, column_of[word]] = 1
    return marks


def _lift(probabilities: np.ndarray, usual: np.ndarray, kernel: np.ndarray) -> np.ndarray:
    """The log of how much likelier the concept's words are for a thing than for things at large."""
    return _log(probabilities @ kernel.T) - _log(kernel @ usual)


def _lift_of_rest(
    probabilities: np.ndarray, usual: np.ndarray, words: np.ndarray, concepts: Concepts, step: float
) -> np.ndarray:
    """The lift of each concept's words besides its key; 0 if it has none."""
    lifts, some = np.zeros((len(probabilities), len(concepts)), np.float32), concepts.has_rest
    lifts[:, some] = _lift(
        probabilities, usual, _kernel(concepts.rest_vectors[some] @ words.T, step)
    )
    return lifts


def _lean(question: Question, logs: np.ndarray, cosines: np.ndarray) -> np.ndarray:
    """How far a thing leans to the concept's words, in standard deviations over all things.

    A model seldom says that a bus is heavy, but it is far readier to than of a feather.
    """
    weights = _kernel(cosines, _TIGHT)
    weights /= weights.sum(axis=1, keepdims=True)
    centred = logs - question.mean_log
    return centred @ weights.T / question.spread(weights)
