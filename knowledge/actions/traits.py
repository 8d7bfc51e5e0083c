"""Features for actions that nobody writes down, such as that an apple can be lifted.

A thing has traits, read from its row. It is also compared with an action's exemplars: the things
that ConceptNet says the action is done on, and those that it is done by.
"""

import math
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from ..lexicon.concepts import AT_LOCATION, HAS_PROPERTY, IS_A
from ..lexicon.things import catalogued_thing
from ..pack.pack import Pack
from ..pack.vectors import unit
from ..scoring.descriptions import Description, Descriptions
from ..scoring.edges import RECEIVES_ACTION, USED_FOR, Step, edges_of
from ..scoring.nodes import nodes_of_action
from ..weights.scorer import Features, product

TRAITS = "traits"

_LISTED = {
    HAS_PROPERTY: (
        *("soft", "sharp", "liquid", "electrical", "edible", "fragile", "fast", "transparent"),
        *("round", "flat", "flexible", "fixed", "wheeled", "bears person", "holds liquid", "lid"),
        *("cavity", "handle", "wearable", "alive", "rod", "flat top", "printed", "fun"),
    ),
    AT_LOCATION: ("drawer", "pocket", "street", "kitchen"),
    IS_A: ("musical instrument",),
}
_MATERIALS = ("metal", "wood", "fabric", "plastic", "glass", "stone", "paper")
_SENSES = (
    *("artifact.n.01", "structure.n.01", "way.n.06", "conveyance.n.03", "furniture.n.01"),
    *("device.n.01", "equipment.n.01", "implement.n.01", "container.n.01", "covering.n.02"),
    *("animal.n.01", "plant.n.02", "matter.n.03"),
)
# Each of these traits turns from 0 to 1 around a size in cm, or a mass in g.
_SIZES, _MASSES = {"small": -20, "large": 80, "tall": 200}, {"heavy": 3e3, "portable": -3e4}
_MOST_EXEMPLARS = 80
# Imaginary exemplars that are like nothing, so that one or two real ones count for little.
_DOUBT = 2.0
_SHARPNESS = 8.0


def trait_features(things: Descriptions) -> Features:
    """Each is [thing, 1], since it does not depend on the action."""
    rows = [_traits(one, things.pack) for one in things.each]
    return {f"{TRAITS}.{name}": np.array([[row[name]] for row in rows]) for name in rows[0]}


def exemplar_features(things: Descriptions, verbs: Sequence[str]) -> Features:
    """How like each verb's exemplars each thing is [thing, verb]."""
    own, pack = unit(things.vectors()), things.pack
    features = {}
    for role, exemplars_of in (("on", _done_on), ("by", _done_by)):
        columns = [_compared(own, exemplars_of(verb, pack), pack) for verb in verbs]
        for name in columns[0]:
            values = np.stack([np.broadcast_to(c[name], len(own)) for c in columns], axis=1)
            features[f"exemplars.{role}_{name}"] = values
    return features


def _traits(described: Description, pack: Pack) -> dict[str, float]:
    entry, wordnet = described.entry, pack.wordnet
    traits = {
        name: described.listed(relation).get(name, 0.0)
        for relation, names in _LISTED.items()
        for name in names
    }
    for name in _MATERIALS:
        shares = entry.materials.items()
        traits[name] = sum(p for own, p in shares if name in pack.catalogue.materials_above(own))
    above = wordnet.ancestors(described.thing.synset)
    traits |= {name.partition(".")[0]: float(wordnet.synset(name) in above) for name in _SENSES}
    for amount, limits in ((entry.size_cm, _SIZES), (entry.mass_g, _MASSES)):
        for name, limit in limits.items():  # A negative limit is one to stay under.
            ratio = (amount or abs(limit)) / abs(limit)
            traits[name] = 1 / (1 + ratio ** math.copysign(1.5, -limit))
    return traits


def _compared(things: np.ndarray, exemplars: Counter[str], pack: Pack) -> Features:
    chosen = exemplars.most_common(_MOST_EXEMPLARS)
    weights = np.sqrt([count for _, count in chosen], dtype=np.float32)
    weights /= weights.sum() + _DOUBT
    rows = [catalogued_thing(name, pack) for name, _ in chosen]
    described = unit(Descriptions(rows, pack).vectors()) if rows else things[:0]
    likeness = product(things, described.T)
    return {
        "mean": likeness @ weights,
        "nearest": likeness.max(axis=1, initial=0),
        "density": np.log1p(np.expm1(_SHARPNESS * likeness) @ weights),
        # An action whose exemplars have little in common can be done to nearly anything.
        "focus": np.array(np.linalg.norm(weights @ described)),
        "count": np.log1p(len(exemplars)),
    }


@lru_cache(maxsize=5_000)
def _done_on(verb: str, pack: Pack) -> Counter[str]:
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
def _done_by(verb: str, pack: Pack) -> Counter[str]:
    return _as_rows(_named_before(USED_FOR, verb, pack), pack)


def _named_before(step: Step, verb: str, pack: Pack) -> Counter[str]:
    edges = edges_of(step.turned(), pack)
    taken, _ = edges.leaving(np.array(nodes_of_action(verb, pack), dtype=np.int64))
    return Counter(pack.facts.terms[node] for node in edges.ends[taken])


def _as_rows(names: Counter[str], pack: Pack) -> Counter[str]:
    rows: Counter[str] = Counter()
    for name, count in names.items():
        if (row := pack.catalogue.things.find(name)) is not None:
            rows[row] += count
    return rows
