"""The one taxonomy of the catalogue and WordNet."""

import random

import pytest

from situated.knowledge import (
    Pack,
    all_things,
    is_general,
    is_under,
    kinds_of,
    read_thing,
    things_under,
)
from situated.knowledge.lexicon.things import thing_of_sense

PACK = Pack.open()


def thing(name):
    return read_thing(name, PACK).thing


@pytest.mark.parametrize(
    ("name", "kind", "truth"),
    [
        *(("mug", "container", True), ("skillet", "pan", True), ("hammer", "artifact", True)),
        *(("apple", "food", True), ("haggis", "food", True), ("halberd", "weapon", True)),
        *(("scissors", "knife", False), ("spoon", "container", False), ("pan", "skillet", False)),
        *(("paper towel roll", "food", False), ("toadstool", "food", False)),
    ],
)
def test_kinds_are_those_of_everyday_speech(name, kind, truth):
    assert is_under(thing(name), thing(kind), PACK) == truth


def test_the_taxonomy_is_transitive():
    lowest = random.Random(0).sample(all_things(PACK), 60)
    lowest += map(thing, ["holly berry", "garden kettle", "haggis", "halberd", "toadstool"])
    chains = 0
    for low in lowest:
        senses = PACK.wordnet.ancestors(low.synset)
        kinds = {*kinds_of(low, PACK), *(thing_of_sense(sense, "", PACK) for sense in senses)}
        kinds |= {above for kind in kinds for above in kinds_of(kind, PACK)}
        for middle in (kind for kind in kinds if is_under(low, kind, PACK)):
            for top in (kind for kind in kinds if is_under(middle, kind, PACK)):
                assert is_under(low, top, PACK), (low, middle, top)
                chains += len({low, middle, top}) == 3
    assert chains > 500


@pytest.mark.parametrize("kind", ["knife", "container", "food", "edge_tool.n.01", "garden kettle"])
def test_the_things_under_a_kind_are_those_that_are_under_it(kind):
    kind = thing(kind)
    assert set(things_under(kind, PACK)) == {t for t in all_things(PACK) if is_under(t, kind, PACK)}


def test_kinds_come_nearest_first():
    assert [kind.name for kind in kinds_of(thing("skillet"), PACK)][:2] == ["pan", "cookware"]


def test_only_a_category_is_general():
    names = ["tool", "artifact", "knife", "halberd", "garden mug"]
    assert [is_general(thing(name), PACK) for name in names] == [True, True, False, False, False]
