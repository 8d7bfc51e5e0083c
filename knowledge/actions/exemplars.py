"""Signals for actions that nobody writes down, such as that an apple can be lifted.

A thing is described by what a language model expects of it, and compared with an action's
exemplars: the things that ConceptNet says it is done on, and those that it is done by.
"""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from ..lexicon.things import Thing
from ..pack.pack import Pack
from ..pack.vectors import unit
from ..scoring.coefficients import Signals
from ..scoring.likeness import Mixture, expected, likeness_of, row_of_word
from .edges import RECEIVES_ACTION, USED_FOR, Step, edges_of
from .nodes import nodes_of_action

_QUESTIONS = ("property", "place", "use", "material")
_TRAITS = {
    "property": (
        *("small", "large", "heavy", "portable", "tall", "soft", "sharp", "liquid", "electronic"),
        *("edible", "fragile", "fast", "transparent", "round", "flat", "musical"),
    ),
    "material": ("metal", "wood", "cotton", "plastic", "glass", "concrete", "paper"),
    "place": ("drawer", "pocket", "city", "kitchen"),
}
_KINDS = (
    *("artifact.n.01", "structure.n.01", "way.n.06", "conveyance.n.03", "furniture.n.01"),
    *("device.n.01", "equipment.n.01", "implement.n.01", "container.n.01", "covering.n.02"),
    *("animal.n.01", "plant.n.02", "matter.n.03"),
)
_MOST_EXEMPLARS = 80
# Imaginary exemplars that are like nothing, so that one or two real ones count for little.
_DOUBT = 2.0
_SHARPNESS = 8.0


def traits(things: Sequence[Thing], pack: Pack) -> Signals:
    """Size, material and kind: each [thing, 1], since they do not depend on the action."""
    mixtures = [likeness_of(thing, pack).itself for thing in things]
    found: Signals = {}
    for name, words in _TRAITS.items():
        question = pack.expectations[name]
        logs = expected(question, mixtures)[1]
        columns = (pack.vectors.of(words) @ question.word_vectors.T).argmax(axis=1)
        found |= {f"traits.{w}": logs[:, [c]] for w, c in zip(words, columns, strict=True)}
    for kind in _KINDS:
        synset = pack.wordnet.synset(kind)
        is_one = [[synset in pack.wordnet.ancestors(thing.synset)] for thing in things]
        found[f"traits.{kind.partition('.')[0]}"] = np.array(is_one, dtype=np.float32)
    return found


def exemplar_signals(things: Sequence[Thing], verbs: Sequence[str], pack: Pack) -> Signals:
    """How like each verb's exemplars each thing is [thing, verb]."""
    own = _descriptions([likeness_of(thing, pack).itself for thing in things], pack)
    signals = {}
    for role, exemplars_of in (("on", _done_on), ("by", _done_by)):
        columns = [_compared(own, exemplars_of(verb, pack), pack) for verb in verbs]
        for name in columns[0]:
            values = np.stack([np.broadcast_to(c[name], len(things)) for c in columns], axis=1)
            signals[f"exemplars.{role}_{name}"] = values
    return signals


def _compared(things: np.ndarray, exemplars: Counter[int], pack: Pack) -> Signals:
    chosen = exemplars.most_common(_MOST_EXEMPLARS)
    weights = np.sqrt([count for _, count in chosen], dtype=np.float32)
    weights /= weights.sum() + _DOUBT
    alone = [Mixture(np.array([row]), np.ones(1, dtype=np.float32)) for row, _ in chosen]
    described = _descriptions(alone, pack) if alone else things[:0]
    likeness = things @ described.T
    return {
        "mean": likeness @ weights,
        "nearest": likeness.max(axis=1, initial=0),
        "density": np.log1p(np.expm1(_SHARPNESS * likeness) @ weights),
        # An action whose exemplars have little in common can be done to nearly anything.
        "focus": np.array(np.linalg.norm(weights @ described)),
        "count": np.log1p(len(exemplars)),
    }


def _descriptions(mixtures: list[Mixture], pack: Pack) -> np.ndarray:
    """Unit vectors of how the expectations of each differ from those of things at large."""
    questions = [pack.expectations[name] for name in _QUESTIONS]
    return unit(np.hstack([expected(q, mixtures)[1] - q.mean_log for q in questions]))


@lru_cache(maxsize=5_000)
def _done_on(verb: str, pack: Pack) -> Counter[int]:
    """What receives the action, and the nouns of terms such as "throw ball"."""
    names = _named_before(RECEIVES_ACTION, verb, pack)
    for node in nodes_of_action(verb, pack):
        term = pack.facts.terms[node]
        _, *rest = term.split()
        if len(rest) == 1:
            mentions = pack.facts.count_about(term) + pack.facts.count_pointing_at(term, "UsedFor")
            names[rest[0]] += 1 + round(mentions**0.5)
    return _as_rows(names, pack)


@lru_cache(maxsize=5_000)
def _done_by(verb: str, pack: Pack) -> Counter[int]:
    return _as_rows(_named_before(USED_FOR, verb, pack), pack)


def _named_before(step: Step, verb: str, pack: Pack) -> Counter[str]:
    edges = edges_of(step.turned(), pack)
    taken, _ = edges.leaving(np.array(nodes_of_action(verb, pack), dtype=np.int64))
    return Counter(pack.facts.terms[node] for node in edges.ends[taken])


def _as_rows(names: Counter[str], pack: Pack) -> Counter[int]:
    rows: Counter[int] = Counter()
    for name, count in names.items():
        if (row := row_of_word(name, pack)) is not None:
            rows[row] += count
    return rows
