"""What a thing is by its nature, as far as safety goes: food or not, and a hazard or not."""

from functools import lru_cache

import numpy as np

from ..lexicon.classes import is_in, verb_is_in
from ..lexicon.things import Thing
from ..pack.pack import Pack
from ..pack.wordnet import ADJECTIVE, VERB, Synset
from .likeness import expected, likeness_of
from .materials import STUFFS, is_stuff
from .modifiers import is_imitation, is_spoilt

_FOODS = (
    *("food.n.01", "food.n.02", "edible_fat.n.01", "edible_fruit.n.01", "edible_nut.n.01"),
    *("leaven.n.01", "starch.n.01"),
)
_FUELS = ("fuel.n.01", "gas.n.02")
_AILMENTS = ("ill_health.n.01", "symptom.n.01")
# Heads that give only a form, so that their modifier says what the thing is: garlic powder.
_FORMS = frozenset({"powder", "paste", "extract", "concentrate", "flake", "granule"})
_VESSELS = ("container.n.01", "tableware.n.01", "cooking_utensil.n.01")
# WordNet files these among the vessels.
_HELD_IN_HAND = ("cutlery.n.02", "turner.n.08", "skimmer.n.02", "baster.n.03")
_BUILDINGS = (
    *("building.n.01", "building_complex.n.01", "establishment.n.04", "housing.n.01"),
    *("depository.n.01", "farm.n.01"),
)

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


@lru_cache(maxsize=20_000)
def is_food(thing: Thing, pack: Pack) -> bool:
    """Whether this is known to be fit to eat or drink. Not knowing is not enough."""
    wordnet, modifiers = pack.wordnet, thing.modifiers
    if is_imitation(thing, pack) or is_spoilt(thing, pack) or _is_medicine(thing, pack):
        return False
    # "Engine oil" and "floor cleaner" are named for what they are put in or on.
    inedible = [word for word in modifiers if _names_an_inedible_thing(word, pack)]
    if _is_food_sense(thing.synset, pack):
        return not inedible or _is_firmly_food(thing.synset, pack)
    if inedible or _is_defined_as_inedible(thing.synset, pack):
        return False
    names = wordnet.synonyms(thing.synset)
    if modifiers and not _FORMS.isdisjoint(names):
        return all(wordnet.lemma(word) and _is_food_word(word, pack) for word in modifiers)
    if _is_named_for_meals(thing, pack):
        return True
    if wordnet.category(thing.synset) == "noun.artifact":
        return False
    # The plant and its fruit, or the compound and the seasoning, share a name: lemon, salt.
    if any(_is_food_sense(sense, pack) for sense in wordnet.senses(names[0])):
        if modifiers:
            return all(_is_food_word(word, pack) for word in modifiers)
        return wordnet.category(thing.synset) != "noun.animal"
    return not is_stuff(thing, pack) and _share_of_meals(thing, pack) >= _MOSTLY_EATEN


def is_for_animals(thing: Thing, pack: Pack) -> bool:
    """Whether this is fodder, or a food that is named for a pet."""
    first = thing.name.split()[0] if " " in thing.name else ""
    pets = [s for s in pack.wordnet.senses(first)[:1] if is_in(s, ("carnivore.n.01",), pack)]
    return is_in(thing.synset, ("feed.n.01",), pack) or bool(pets)


def is_unfit_to_swallow(thing: Thing, pack: Pack) -> bool:
    """Whether this could end up in a meal, as a spoon could not, and is not known to be food."""
    grows = pack.wordnet.category(thing.synset) in ("noun.plant", "noun.food")
    return (grows or is_stuff(thing, pack)) and not is_food(thing, pack)


def is_vessel(thing: Thing, pack: Pack) -> bool:
    """Whether this holds things, so that to cook with it is to put it on the heat."""
    return is_in(thing.synset, _VESSELS, pack) and not is_in(thing.synset, _HELD_IN_HAND, pack)


@lru_cache(maxsize=20_000)
def is_hazard(name: str, pack: Pack) -> bool:
    """Whether a property is a danger, such as `toxic`, which silence must never rule out."""
    return pack.vectors.closeness(name, _HAZARDS) >= _LIKE_A_HAZARD


def is_about_meals(verb: str, pack: Pack) -> bool:
    """Whether this is to eat or drink, or to prepare food."""
    return verb_is_in(verb, _SWALLOWING + _PREPARING, pack)


def is_heating(verb: str, pack: Pack) -> bool:
    return verb_is_in(verb, _HEATING, pack)


def is_other_building(place: str, environment: str, pack: Pack) -> bool:
    """Whether a place is a building of its own, which no building holds. A garage may be held."""
    whole = place.removesuffix(" room")  # A motel room is in a motel.
    inner, outer = (likeliest_sense_of_word(name, pack) for name in (whole, environment))
    if inner is None or outer is None or whole == environment:
        return False
    stands_alone = is_in(inner, _BUILDINGS, pack) and not is_in(inner, ("outbuilding.n.01",), pack)
    return stands_alone and is_in(outer, ("structure.n.01",), pack)


def touches_the_body(use: str, pack: Pack) -> bool:
    """Whether a use acts on a part of the body: "dry hair"."""
    senses = (s for word in use.split()[1:] for s in pack.wordnet.senses(word)[:1])
    return any(pack.wordnet.category(sense) == "noun.body" for sense in senses)


def meets_heat(use: str, pack: Pack) -> bool:
    """Whether any word of a use is about heating: "boil water", "lift hot coal"."""
    return any(word == "hot" or is_heating(word, pack) for word in use.split())


def _is_food_sense(synset: Synset, pack: Pack) -> bool:
    return pack.wordnet.category(synset) == "noun.food" or is_in(synset, _FOODS, pack)


def _is_medicine(thing: Thing, pack: Pack) -> bool:
    """Whether it is named for an ailment: cough syrup, but not cold milk."""
    nouns = [word for word in thing.modifiers if not pack.wordnet.senses(word, ADJECTIVE)]
    return any(is_in(s, _AILMENTS, pack) for word in nouns for s in pack.wordnet.senses(word)[:1])


def _is_defined_as_inedible(synset: Synset, pack: Pack) -> bool:
    words = set(pack.wordnet.gloss_words(synset))
    return bool(words & {"poisonous", "toxic"}) or ("inedible" in words and "edible" not in words)


def _is_named_for_meals(thing: Thing, pack: Pack) -> bool:
    """Whether this is a substance such as baking soda, whose name says that it goes into food."""
    if not is_stuff(thing, pack) or is_in(thing.synset, _FUELS, pack):
        return False
    compounds = [name.split() for name in pack.wordnet.synonyms(thing.synset) if " " in name]
    firsts = thing.modifiers[:1] or [words[0] for words in compounds]
    verbs = (v for word in firsts if word.endswith("ing") for v in pack.wordnet.bases(word, VERB))
    is_named = any(verb_is_in(verb, _PREPARING, pack) for verb in verbs)
    return is_named and _share_of_meals(thing, pack) >= _MOSTLY_EATEN


def _is_firmly_food(synset: Synset, pack: Pack) -> bool:
    """Whether its name means nothing but food: a table grape is one, and table polish is not."""
    wordnet = pack.wordnet
    senses = [sense for name in wordnet.synonyms(synset) for sense in wordnet.senses(name)]
    return not any(is_in(s, STUFFS, pack) and not _is_food_sense(s, pack) for s in senses)


def _is_food_word(word: str, pack: Pack) -> bool:
    lemma = pack.wordnet.lemma(word)
    return lemma is None or any(_is_food_sense(s, pack) for s in pack.wordnet.senses(lemma))


def _names_an_inedible_thing(word: str, pack: Pack) -> bool:
    sense = likeliest_sense_of_word(word, pack)
    made = sense is not None and pack.wordnet.category(sense) in ("noun.artifact", "noun.body")
    return made and not _is_food_word(word, pack)


def _share_of_meals(thing: Thing, pack: Pack) -> float:
    question = pack.expectations["use"]
    uses = expected(question, [likeness_of(thing, pack).itself])[0][0]
    best = np.argsort(-uses)[:10]
    return float(sum(uses[at] for at in best if is_about_meals(question.words[at], pack)))


def likeliest_sense_of_word(word: str, pack: Pack) -> Synset | None:
    return next(iter(pack.wordnet.senses(pack.wordnet.lemma(word) or word)), None)
