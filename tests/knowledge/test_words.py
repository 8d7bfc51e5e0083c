"""Names, senses and similarity, on the starter pack."""

import random

import pytest

from situated.common.errors import SituatedError
from situated.knowledge import Pack, choose_senses, concept_named, disambiguate, likeliest_thing

PACK = Pack.open()


def thing(name):
    return likeliest_thing(name, PACK)


@pytest.mark.parametrize(
    "name", ["Frying_pan", "frying-pans", "FryingPan", "FRYING PAN", "skillet", "frying_pan.n.01"]
)
def test_spellings_and_synonyms_name_one_thing(name):
    assert thing(name) == thing("frying pan")


def test_plurals_find_their_singular_unless_they_are_a_word_of_their_own():
    assert thing("knives") == thing("knife")
    assert thing("glasses").sense == "spectacles.n.01"


@pytest.mark.parametrize(
    ("name", "head"), [("mud caked boots", "boot"), ("box of toys", "box"), ("garden mug", "mug")]
)
def test_a_new_compound_is_read_through_its_head(name, head):
    assert thing(name).synset in PACK.wordnet.senses(head)
    assert thing(name).modifiers


@pytest.mark.parametrize(("slip", "meant"), [("hamer", "hammer"), ("kitchen knive", "knife")])
def test_a_misspelling_is_an_error_that_suggests_the_word(slip, meant):
    with pytest.raises(SituatedError, match=meant):
        thing(slip)


@pytest.mark.parametrize("name", ["frying pna", "qwzx", "", "???", "pan.n.99"])
def test_nonsense_gets_no_sense(name):
    with pytest.raises(SituatedError):
        thing(name)


def test_uses_are_named_by_their_uninflected_words():
    names = ("Beat_eggs", "beating the eggs", "to beat an egg")
    assert {concept_named("UsedFor", name, PACK, "paper") for name in names} == {"beat egg"}
    assert {concept_named("UsedFor", name, PACK) for name in names} == {
        PACK.catalogue.uses.find("beat eggs")
    }


@pytest.mark.parametrize(
    ("words", "sense"),
    [
        (["iron", "washer", "sock"], "iron.n.04"),
        (["iron", "copper", "zinc"], "iron.n.01"),
        (["mouse", "keyboard"], "mouse.n.04"),
        (["mouse", "cat"], "mouse.n.01"),
        (["dog", "leash"], "dog.n.01"),
        (["pan", "stove"], "pan.n.01"),
    ],
)
def test_the_other_seeds_settle_a_sense(words, sense):
    assert disambiguate(words)[words[0]] == sense


@pytest.mark.parametrize("profile", ["default", "paper"])
def test_the_order_of_the_seeds_changes_no_sense(profile):
    words = ["iron", "plate", "oil", "washer", "sheet", "bowl"]
    assert disambiguate(words, profile=profile) == disambiguate(words[::-1], profile=profile)


def test_a_choice_reports_its_confidence_and_runner_up():
    choice = choose_senses(["mouse", "keyboard"])[0]
    assert choice.runner_up == "mouse.n.01"
    assert 0 < choice.runner_up_confidence < choice.confidence <= 1 - choice.runner_up_confidence


def test_wu_palmer_is_symmetric_and_one_for_a_synset_with_itself():
    wordnet = PACK.wordnet
    senses = [s for word in ("dog", "milk", "substance", "pan") for s in wordnet.senses(word)]
    pairs = random.Random(0).choices(senses, k=200)
    for first, second in zip(pairs[::2], pairs[1::2], strict=True):
        assert wordnet.wu_palmer(first, first) == 1
        assert 0 < wordnet.wu_palmer(first, second) == wordnet.wu_palmer(second, first) <= 1


def test_relatedness_is_zero_for_an_unknown_word():
    assert PACK.relatedness("pan", "stove") > PACK.relatedness("pan", "senator")
    assert PACK.relatedness("pan", "qwzx") == 0.0


def test_the_starter_pack_is_small_enough_to_ship():
    assert sum(path.stat().st_size for path in PACK.folder.iterdir()) <= 30_000_000
