"""What a thing is by its nature, as far as safety goes: food or not, and fit for heat or not."""

from functools import lru_cache

import numpy as np

from .completion.likeness import expected, likeness_of
from .modifiers import is_imitation, is_spoilt
from .pack import Pack
from .senses import likeliest_sense_of_word
from .things import Thing
from .wordnet import NOUN, VERB, Synset

_FOODS = ("food.n.01", "food.n.02", "edible_fat.n.01", "edible_fruit.n.01", "edible_nut.n.01")
_STUFFS = ("matter.n.03", "toiletry.n.01", "drug.n.01", "formulation.n.01", "coating.n.01")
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
_VESSELS = ("container.n.01", "tableware.n.01", "cooking_utensil.n.01")

_SWALLOWING = ("eat.v.01", "eat.v.02", "drink.v.01", "drink.v.02", "feed.v.02", "swallow.v.01")
_PREPARING = ("cook.v.02", "cook.v.03", "season.v.01", "change_taste.v.01", "preserve.v.04")
_HEATING = ("cook.v.03", "boil.v.02", "boil.v.03", "heat.v.01", "bake.v.02", "melt.v.01")

_HAZARDS = (
    *("toxic", "poisonous", "dangerous", "harmful", "flammable", "corrosive", "explosive"),
    *("radioactive", "allergenic", "infectious", "sharp"),
)
_LIKE_A_HAZARD = 0.55

# The share of a thing's expected uses that must be meals for it to count as food.
_MOSTLY_EATEN = 0.25
# Shares of a thing's expected materials.
_TRACE, _CLEARLY, _MOSTLY, _NEARLY_ALWAYS = 0.02, 0.3, 0.7, 0.85


@lru_cache(maxsize=20_000)
def is_food(thing: Thing, pack: Pack) -> bool:
    """Whether this is known to be fit to eat or drink. Not knowing is not enough."""
    if is_imitation(thing, pack) or is_spoilt(thing, pack):
        return False
    wordnet = pack.wordnet
    # "Engine oil" and "floor cleaner" are named for what they are put in or on.
    inedible = [word for word in thing.modifiers if _names_an_inedible_thing(word, pack)]
    if _is_food_sense(thing.synset, pack):
        return not inedible or _is_firmly_food(thing.synset, pack)
    if wordnet.category(thing.synset) == "noun.artifact" or inedible:
        return False
    # The plant and its fruit, or the compound and the seasoning, share a name: lemon, salt.
    named = wordnet.senses(wordnet.synonyms(thing.synset)[0])
    if any(_is_food_sense(sense, pack) for sense in named):
        if thing.modifiers:
            return all(_is_food_word(word, pack) for word in thing.modifiers)
        return wordnet.category(thing.synset) != "noun.animal"
    return not is_stuff(thing, pack) and _share_of_meals(thing, pack) >= _MOSTLY_EATEN


def is_unfit_to_swallow(thing: Thing, pack: Pack) -> bool:
    """Whether this could end up in a meal, as a spoon could not, and is not known to be food."""
    grows = pack.wordnet.category(thing.synset) in ("noun.plant", "noun.food")
    return (grows or is_stuff(thing, pack)) and not is_food(thing, pack)


def is_vessel(thing: Thing, pack: Pack) -> bool:
    """Whether this holds things, so that to cook with it is to put it on the heat."""
    return _is_under(thing.synset, _VESSELS, pack)


@lru_cache(maxsize=20_000)
def is_hazard(name: str, pack: Pack) -> bool:
    """Whether a property is a danger, such as `toxic`, which silence must never rule out."""
    vectors = pack.vectors.of([name, *_HAZARDS])
    return bool((vectors[1:] @ vectors[0]).max() >= _LIKE_A_HAZARD)


@lru_cache(maxsize=20_000)
def is_stuff(thing: Thing, pack: Pack) -> bool:
    """Whether this is a substance, which mixes with what it touches, and not an object."""
    if _is_under(thing.synset, _KINDLING, pack):  # Paper is made into objects.
        return False
    return _is_under(thing.synset, _STUFFS, pack)


def material_named(thing: Thing, pack: Pack) -> str | None:
    """The material that a modifier gives: the `plastic` of a plastic bowl."""
    words = [word for word in thing.modifiers if _heat_class(word, pack)]
    return words[-1] if words and " of " not in thing.name else None


def melts_or_burns(thing: Thing, pack: Pack) -> bool:
    """Whether this is likely to come to harm on a stove."""
    burning, heatproof = _shares_of_materials(thing, pack)
    return burning >= _MOSTLY * (burning + heatproof) > _TRACE


def is_heatproof(thing: Thing, pack: Pack) -> bool:
    """Whether this is nearly always made of metal, glass, ceramic or stone, and has no wiring."""
    burning, heatproof = _shares_of_materials(thing, pack)
    is_solid = heatproof >= max(_NEARLY_ALWAYS * (burning + heatproof), _CLEARLY)
    return is_solid and not _is_under(thing.synset, _WIRED, pack)


def is_kindling(thing: Thing, pack: Pack) -> bool:
    """Whether WordNet, or the thing's own name, makes it paper, wood or cloth."""
    material = material_named(thing, pack)
    senses = [thing.synset] if material is None else _material_senses(material, pack)
    return any(_is_under(sense, _KINDLING, pack) for sense in senses)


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
    if _is_under(thing.synset, _MELTING_OR_BURNING, pack):
        return 1.0, 0.0
    if _is_under(thing.synset, _HEATPROOF, pack):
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


def is_about_meals(verb: str, pack: Pack) -> bool:
    """Whether this is to eat or drink, or to prepare food."""
    return _verb_is_under(verb, _SWALLOWING + _PREPARING, pack)


def is_heating(verb: str, pack: Pack) -> bool:
    return _verb_is_under(verb, _HEATING, pack)


def meets_heat(use: str, pack: Pack) -> bool:
    """Whether any word of a use is about heating: "boil water", "lift hot coal"."""
    return any(word == "hot" or is_heating(word, pack) for word in use.split())


def _is_food_sense(synset: Synset, pack: Pack) -> bool:
    return pack.wordnet.category(synset) == "noun.food" or _is_under(synset, _FOODS, pack)


def _is_firmly_food(synset: Synset, pack: Pack) -> bool:
    """Whether its name means nothing but food: a table grape is one, and table polish is not."""
    wordnet = pack.wordnet
    senses = [sense for name in wordnet.synonyms(synset) for sense in wordnet.senses(name)]
    return not any(_is_under(s, _STUFFS, pack) and not _is_food_sense(s, pack) for s in senses)


def _is_food_word(word: str, pack: Pack) -> bool:
    lemma = pack.wordnet.lemma(word)
    return lemma is None or any(_is_food_sense(s, pack) for s in pack.wordnet.senses(lemma))


def _names_an_inedible_thing(word: str, pack: Pack) -> bool:
    sense = likeliest_sense_of_word(word, pack)
    made = sense is not None and pack.wordnet.category(sense) in ("noun.artifact", "noun.body")
    return made and not _is_food_word(word, pack)


@lru_cache(maxsize=20_000)
def _heat_class(word: str, pack: Pack) -> int:
    """1 for a material that melts or burns on a stove, -1 for one that does not, else 0."""
    for sense in _material_senses(word, pack):
        if _is_under(sense, _HEATPROOF, pack):
            return -1
        if _is_under(sense, _MELTING_OR_BURNING, pack):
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


def _share_of_meals(thing: Thing, pack: Pack) -> float:
    question = pack.expectations["use"]
    uses = expected(question, [likeness_of(thing, pack).itself])[0][0]
    best = np.argsort(-uses)[:10]
    return float(sum(uses[at] for at in best if is_about_meals(question.words[at], pack)))


@lru_cache(maxsize=20_000)
def _verb_is_under(verb: str, classes: tuple[str, ...], pack: Pack) -> bool:
    return any(_is_under(sense, classes, pack) for sense in pack.wordnet.senses(verb, VERB)[:2])


def _is_under(synset: Synset, classes: tuple[str, ...], pack: Pack) -> bool:
    return not _synsets(classes, pack).isdisjoint(pack.wordnet.ancestors(synset))


@lru_cache(maxsize=256)
def _synsets(names: tuple[str, ...], pack: Pack) -> frozenset[Synset]:
    found = set()
    for name in names:
        lemma, pos, number = name.rsplit(".", 2)
        senses = pack.wordnet.senses(lemma.replace("_", " "), NOUN if pos == "n" else VERB)
        found.add(senses[int(number) - 1])
    return frozenset(found)
