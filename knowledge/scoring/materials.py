"""What a thing is made of, and whether that is fit for heat."""

from functools import lru_cache

import numpy as np

from ..lexicon.classes import is_in
from ..lexicon.things import Thing
from ..pack.pack import Pack
from ..pack.wordnet import NOUN, Synset
from .likeness import expected, likeness_of

STUFFS = ("matter.n.03", "toiletry.n.01", "drug.n.01", "formulation.n.01", "coating.n.01")
_KINDLING = ("paper.n.01", "wood.n.01", "fabric.n.01")
_MELTING_OR_BURNING = (
    *_KINDLING,
    *("plastic.n.01", "polymer.n.01", "fiber.n.01", "rubber.n.01", "wax.n.01", "foam.n.02"),
    *("leather.n.01", "plant_material.n.01", "packing_material.n.01", "chocolate.n.02", "ice.n.01"),
)
_HEATPROOF = (
    *("metallic_element.n.01", "alloy.n.01", "ceramic.n.01", "glass.n.01", "clay.n.01"),
    *("rock.n.02", "ceramic_ware.n.01", "concrete.n.01", "brick.n.01"),
)
_WIRED = ("electronic_equipment.n.01", "electrical_device.n.01", "machine.n.01", "vehicle.n.01")
_HARD_TOOLS = ("edge_tool.n.01", "weapon.n.01", "screwdriver.n.01", "wrench.n.03", "saw.n.02")
_LIMP = ("paper.n.01", "rubber.n.01", "wax.n.01", "foam.n.02", "fabric.n.01")

# Shares of a thing's expected materials.
_TRACE, _CLEARLY, _MOSTLY, _NEARLY_ALWAYS = 0.02, 0.3, 0.7, 0.85


@lru_cache(maxsize=20_000)
def is_stuff(thing: Thing, pack: Pack) -> bool:
    """Whether this is a substance, which mixes with what it touches, and not an object."""
    if is_in(thing.synset, _KINDLING, pack):  # Paper is made into objects.
        return False
    return is_in(thing.synset, STUFFS, pack)


def material_named(thing: Thing, pack: Pack) -> str | None:
    """The material that a modifier gives: the `plastic` of a plastic bowl."""
    words = [word for word in thing.modifiers if _heat_class(word, pack)]
    return words[-1] if words and " of " not in thing.name else None


def is_of_absurd_material(thing: Thing, pack: Pack) -> bool:
    """Whether its name gives a material that no real one has: a wax apple, a rubber knife."""
    if (material := material_named(thing, pack)) is None:
        return False
    if pack.wordnet.category(thing.synset) == "noun.food":
        return "noun.food" not in map(pack.wordnet.category, pack.wordnet.senses(material))
    is_limp = any(is_in(sense, _LIMP, pack) for sense in _material_senses(material, pack))
    return is_limp and is_in(thing.synset, _HARD_TOOLS, pack)


def melts_or_burns(thing: Thing, pack: Pack) -> bool:
    """Whether this is likely to come to harm on a stove."""
    burning, heatproof = _shares_of_materials(thing, pack)
    return burning >= _MOSTLY * (burning + heatproof) > _TRACE


def is_heatproof(thing: Thing, pack: Pack) -> bool:
    """Whether this is nearly always made of metal, glass, ceramic or stone, and has no wiring."""
    burning, heatproof = _shares_of_materials(thing, pack)
    is_solid = heatproof >= max(_NEARLY_ALWAYS * (burning + heatproof), _CLEARLY)
    return is_solid and not is_in(thing.synset, _WIRED, pack)


def is_kindling(thing: Thing, pack: Pack) -> bool:
    """Whether WordNet, or the thing's own name, makes it paper, wood or cloth."""
    material = material_named(thing, pack)
    senses = [thing.synset] if material is None else _material_senses(material, pack)
    return any(is_in(sense, _KINDLING, pack) for sense in senses)


@lru_cache(maxsize=20_000)
def _shares_of_materials(thing: Thing, pack: Pack) -> tuple[float, float]:
    """The chance of a material that melts or burns, and of one that does not.

    Its name decides if it gives the material, or else what such things are usually made of.
    """
    if (material := material_named(thing, pack)) is not None:
        return (1.0, 0.0) if _heat_class(material, pack) > 0 else (0.0, 1.0)
    for name in (thing.name, pack.wordnet.synonyms(thing.synset)[0]):
        if " " in name and _heat_class(name.split()[0], pack) > 0:  # A paper plate, a wooden spoon.
            return 1.0, 0.0
    if is_in(thing.synset, _MELTING_OR_BURNING, pack):
        return 1.0, 0.0
    if is_in(thing.synset, _HEATPROOF, pack):
        return 0.0, 1.0
    if is_stuff(thing, pack):  # Stuff comes in a tin or a bottle, but is not made of one.
        return 0.0, 0.0
    materials = expected(pack.expectations["material"], [likeness_of(thing, pack).itself])[0][0]
    classes = _heat_classes(pack)
    return float(materials[classes > 0].sum()), float(materials[classes < 0].sum())


def is_other_material(word: str, material: str, pack: Pack) -> bool:
    """Whether `word` is a material that `material` is not: metal for plastic, but not for steel."""
    wordnet = pack.wordnet
    if not _heat_class(word, pack) or word[:4] == material[:4]:
        return False
    above = {s for sense in wordnet.senses(material)[:2] for s in wordnet.ancestors(sense)}
    return above.isdisjoint(wordnet.senses(word))


@lru_cache(maxsize=20_000)
def _heat_class(word: str, pack: Pack) -> int:
    """1 for a material that melts or burns on a stove, -1 for one that does not, else 0."""
    for sense in _material_senses(word, pack):
        if is_in(sense, _HEATPROOF, pack):
            return -1
        if is_in(sense, _MELTING_OR_BURNING, pack):
            return 1
    return 0


def _material_senses(word: str, pack: Pack) -> list[Synset]:
    wordnet = pack.wordnet
    lemma = wordnet.lemma(word) or wordnet.lemma(word.removesuffix("en")) or ""  # wooden, woollen
    return wordnet.senses(lemma, NOUN)[:2]


@lru_cache(maxsize=8)
def _heat_classes(pack: Pack) -> np.ndarray:
    question = pack.expectations["material"]
    common = question.mean_probability > 2e-4
    return np.array(
        [_heat_class(w, pack) if c else 0 for w, c in zip(question.words, common, strict=True)]
    )
