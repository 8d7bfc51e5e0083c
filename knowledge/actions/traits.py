"""A thing's traits, for actions that nobody writes down, such as that an apple can be lifted."""

import numpy as np

from ..lexicon.concepts import HAS_PROPERTY
from ..pack.pack import Pack
from ..scoring.descriptions import Description, Descriptions
from ..scoring.expected import leans
from ..weights.scorer import Features

TRAITS = "traits"

# What its row says.
_PROPERTIES = (
    *("soft", "sharp", "liquid", "electrical", "edible", "fragile", "fast", "transparent"),
    *("round", "flat", "flexible", "fixed", "wheeled", "bears person", "holds liquid", "lid"),
    *("cavity", "handle", "wearable", "alive", "rod", "flat top", "printed", "fun"),
)
_MATERIALS = ("metal", "wood", "fabric", "plastic", "glass", "stone", "paper")
_SIZES_CM, _MASSES_G = (20, 80, 200), (3_000, 30_000)
_STEEPNESS = 1.5
# What WordNet says.
_SENSES = (
    *("artifact.n.01", "structure.n.01", "way.n.06", "conveyance.n.03", "furniture.n.01"),
    *("device.n.01", "equipment.n.01", "implement.n.01", "container.n.01", "covering.n.02"),
    *("animal.n.01", "plant.n.02", "matter.n.03"),
)
# What the language model expects.
_EXPECTED = {
    "property": (
        *("small", "large", "heavy", "portable", "tall", "soft", "sharp", "liquid", "electronic"),
        *("edible", "fragile", "fast", "transparent", "round", "flat", "musical"),
    ),
    "material": ("metal", "wood", "cotton", "plastic", "glass", "concrete", "paper"),
    "place": ("drawer", "pocket", "city", "kitchen"),
}
_NAME_DIMENSIONS = 24


def trait_features(things: Descriptions) -> Features:
    """Each is [thing, 1], since it does not depend on the action."""
    rows = [_stated_traits(one, things.pack) for one in things.each]
    traits = {name: np.array([row[name] for row in rows]) for name in rows[0]}
    for question, words in _EXPECTED.items():
        traits |= dict(zip(words, leans(things, question, words).T, strict=True))
    traits |= {f"name {at}": things.name_vectors[:, at] for at in range(_NAME_DIMENSIONS)}
    return {f"{TRAITS}.{name}": values[:, None] for name, values in traits.items()}


def _stated_traits(described: Description, pack: Pack) -> dict[str, float]:
    entry, wordnet = described.entry, pack.wordnet
    traits = {f"is {name}": described.listed(HAS_PROPERTY).get(name, 0.0) for name in _PROPERTIES}
    for name in _MATERIALS:
        shares = (
            p for own, p in entry.materials.items() if name in pack.catalogue.materials_above(own)
        )
        traits[f"is {name}"] = sum(shares)
    for amount, limits, unit in ((entry.size_cm, _SIZES_CM, "cm"), (entry.mass_g, _MASSES_G, "g")):
        for limit in limits:
            traits[f"over {limit} {unit}"] = 1 / (1 + (limit / (amount or limit)) ** _STEEPNESS)
    above = wordnet.ancestors(described.thing.synset)
    return traits | {name.partition(".")[0]: wordnet.synset(name) in above for name in _SENSES}
