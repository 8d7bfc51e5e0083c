"""Matrix products against enumeration, on a random graph of real words."""

import math
import random
from collections import Counter
from itertools import pairwise, permutations

import networkx as nx
import numpy as np
import pytest

from situated.knowledge import USED_FOR, likeliest_thing
from situated.knowledge.actions.baselines import connecting_paths
from situated.knowledge.actions.graph import Graph
from situated.knowledge.actions.patterns import Cluster, all_patterns, count_walks
from situated.knowledge.scoring.patterns import pattern_features, pattern_path
from situated.knowledge.scoring.phrases import phrase_of

KEPT = ["knife", "sofa", "couch", "apple", "spoon", "kitchen", "river", "violin", "fold", "cut"]
PRUNED = ["sew", "shiny", "spread jam"]
WORDS = sorted(KEPT + PRUNED)
SYNONYMS = [("sofa", "Synonym", "couch")]
RELATIONS = ["RelatedTo", "UsedFor", "ReceivesAction", "CapableOf", "AtLocation"]


@pytest.fixture(scope="module")
def facts():
    edges = [(a, relation, b) for a, b in permutations(WORDS, 2) for relation in RELATIONS]
    return random.Random(0).sample(edges, 70)


@pytest.fixture(scope="module")
def pack(pack_of, facts):
    return pack_of(facts)


@pytest.fixture(scope="module")
def steps(facts):
    undirected = [fact for fact in facts + SYNONYMS if fact[1] in ("RelatedTo", "Synonym")]
    return {*facts, *undirected, *(fact[::-1] for fact in undirected)}


def test_walk_counts_equal_enumeration(pack, steps):
    listed = Counter()
    walks = [(word, (), word) for word in WORDS]
    for _ in range(4):
        walks = [(s, (*rs, r), b) for s, rs, end in walks for a, r, b in steps if a == end]
        listed.update(walks)
        walks = [walk for walk in walks if walk[2] in KEPT]
    patterns = [tuple(name.split()) for name in all_patterns()]
    expected = [[[listed[a, pattern, b] for pattern in patterns] for b in WORDS] for a in WORDS]
    nodes = [*range(len(WORDS)), None]
    counts = count_walks(Graph.of(pack), nodes, nodes)
    assert counts.max() > 5
    np.testing.assert_array_equal(counts[:-1, :-1], expected)
    assert not counts[-1].any()
    assert not counts[:, -1].any()


def test_connecting_paths_equal_enumeration(pack, facts):
    network = nx.Graph((start, end) for start, _, end in facts + SYNONYMS)
    objects, actions = ["knife", "sofa", "spoon", "apple"], ["fold", "cut", "sew", "spoon"]
    found = connecting_paths([likeliest_thing(name, pack) for name in objects], actions, pack)

    def paths(source, other):
        own = network.subgraph([*KEPT, source, other])
        every = nx.all_simple_paths(own, source, set(own) - {source}, cutoff=4)
        return [path for path in every if set(path[1:-1]) <= set(KEPT)]

    for row, thing in enumerate(objects):
        for column, action in enumerate(actions):
            there, back = paths(thing, action), paths(action, thing)
            connecting = sum(p[-1] == action for p in there) + sum(p[-1] == thing for p in back)
            assert found["connecting paths"][row, column] == connecting
            assert found["all paths"][row, column] == len(there) + len(back)


def test_each_example_is_a_walk_of_the_pruned_graph(pack, steps):
    for name, pattern in list(all_patterns().items())[::7]:
        for finding in Cluster({name: 1.0}).findings(likeliest_thing("knife", pack), "sew", pack):
            stops = finding.example.split()[::2]
            assert (stops[0], stops[-1]) == ("knife", "sew")
            assert set(stops[1:-1]) <= set(KEPT)
            for (start, end), step in zip(pairwise(stops), pattern, strict=True):
                assert (start, step.relations[0], end) in steps
    every = Cluster(dict.fromkeys(all_patterns(), 1.0))
    assert len(every.findings(likeliest_thing("knife", pack), "sew", pack)) == 5


def features_of(pack, names, uses):
    things = [likeliest_thing(name, pack) for name in names]
    return pattern_features(things, [phrase_of(USED_FOR, use, pack) for use in uses], pack)


@pytest.fixture(scope="module")
def kitchen(pack_of):
    return pack_of(
        [
            ("knife", "UsedFor", "cutting bread"),
            ("knife", "UsedFor", "stab"),
            ("dagger", "UsedFor", "stab"),
            ("cleaver", "RelatedTo", "knife"),
            ("tomato", "ReceivesAction", "cut"),
            ("ball", "ReceivesAction", "thrown far"),
            ("spoon", "UsedFor", "cut", -1.0),
            ("fork", "UsedFor", "cutlery"),
        ]
    )


def test_by_and_on_are_kept_apart(kitchen):
    names = ["knife", "cleaver", "dagger", "tomato", "spoon", "fork"]
    features = features_of(kitchen, names, ["cut"])
    having = {name: [names[at] for at in np.flatnonzero(v)] for name, v in features.items()}
    assert having["patterns.by"] == ["knife", "cleaver"]
    assert having["patterns.by_peers"] == ["knife", "dagger"]
    assert having["patterns.on"] == ["tomato"]


def test_a_walk_is_divided_by_the_roots_of_its_degrees(kitchen):
    # The knife has two uses, and two things are for stabbing.
    feature = features_of(kitchen, ["knife"], ["stab"])["patterns.by"]
    assert feature.item() == pytest.approx(math.log1p(1 / math.sqrt(2 * 2) / 1e-3))


def test_paths_are_in_words_and_meet_inflections(kitchen):
    phrase = phrase_of(USED_FOR, "throw", kitchen)
    ball, knife = likeliest_thing("ball", kitchen), likeliest_thing("knife", kitchen)
    assert pattern_path(ball, phrase, kitchen) == "ball -ReceivesAction-> thrown far"
    assert pattern_path(knife, phrase, kitchen) is None


def test_a_feature_depends_on_its_own_cell_only(pack):
    names, uses = [*KEPT[:7], "zebra"], ["cut", "fold", "sew", "spread", "yodel"]
    together = features_of(pack, names, uses)
    assert all(values.any() for values in together.values())
    for row, name in enumerate(names):
        for column, use in enumerate(uses):
            for feature, alone in features_of(pack, [name], [use]).items():
                assert alone.item() == pytest.approx(together[feature][row, column])
