"""Examples 1 to 4 of Vassiliades et al. (2021), and its graph."""

import numpy as np
import pytest

from situated.knowledge import Pack
from situated.knowledge.actions import affordances, fit_affordances
from situated.knowledge.actions.graph import Graph
from situated.knowledge.actions.link_predictor import LinkPredictor
from situated.knowledge.actions.methods import Cutoff
from situated.knowledge.actions.model import AffordanceModel
from situated.knowledge.actions.pairs import resolve
from situated.knowledge.actions.patterns import all_patterns


def judged(method, pack, thing="knife", action="fold"):
    model = AffordanceModel.open(method=method)
    [answer] = model.answers(resolve([(thing, action)], pack), pack)
    return answer.score, model.explain(thing, action, pack).signals


@pytest.fixture(scope="module")
def example(pack_of):
    return pack_of(
        [
            ("knife", "UsedFor", "butter"),
            ("knife", "LocatedAt", "kitchen"),
            ("fold", "HasContext", "cooking"),
            ("butter", "UsedFor", "cooking"),
        ]
    )


def test_example_1_connecting_paths(example):
    # The paper has (1 + 1) / (2 + 1). Its denominator counts only paths that can go no further,
    # though equation 1 defines it as all paths. On the line kitchen, knife, butter, cooking, fold
    # there are four from each label. The numerator reproduces.
    score, signals = judged("connecting-paths", example)
    assert signals == {"connecting paths": 1 + 1, "all paths": 4 + 4}
    assert score == (1 + 1) / (4 + 4)


def test_example_2_common_nodes(example):
    # The paper has 1 / 5, with "cooking" left out of the knife's subgraph. It is two hops away, by
    # the very edge that the fold's subgraph holds, so section 3.1 puts it in both.
    assert judged("common-nodes", example) == (2 / 5, {"common nodes": 2, "all nodes": 5})


def test_example_3_wu_palmer():
    pack = Pack.open()
    wordnet = pack.wordnet
    knife, geological, pen = map(wordnet.synset, ("knife.n.01", "fold.n.03", "fold.n.06"))
    # The paper's depths are those of the geological fold. The first sense, a crease, has depth 6
    # too, but meets a knife only at the root.
    assert (wordnet.depth(knife), wordnet.depth(geological)) == (12, 6)
    assert wordnet.wu_palmer(knife, geological) == pytest.approx(2 * 2 / (12 + 6))
    # It does not say how it chose that sense. We take the most similar: a sheep pen, an artifact.
    assert wordnet.depth(pen) == 10
    assert judged("wu-palmer", pack, "knife.n.01")[0] == pytest.approx(2 * 5 / (12 + 10))


def test_wu_palmer_reads_a_verb_with_no_noun_sense_through_its_derivation():
    assert judged("wu-palmer", Pack.open(), "apple", "eat")[0] > 0


def test_example_4_weight_of_a_pattern(pack_of):
    facts = [("blade", "RelatedTo", "knife"), ("knife", "CapableOf", "stab")]
    pack = pack_of(facts + [("blade", "UsedFor", action) for action in ("cut", "stab", "fold")])
    labelled = [("knife", "cut", True), ("knife", "stab", True), ("knife", "fold", False)]
    model = fit_affordances(labelled, "patterns", pack=pack)
    precision, recall = 2 / (2 + 1), 2 / (2 + 0)
    weight = model.judge.weights["RelatedTo UsedFor"]
    assert weight == pytest.approx(2 * precision * recall / (precision + recall))
    # The paper reads its 0.8 as the share of pairs classified rightly. That share is 2 of 3.
    said = np.array(affordances(labelled, model=model, pack=pack)) > 0.5
    assert said.tolist() == [True, True, True]

    def yes(**adjustment):
        scores = affordances(labelled, model=model.adjusted(**adjustment), pack=pack)
        return [score > 0.5 for score in scores]

    assert yes(cluster=["capableof"]) == [False, True, False]
    assert yes(threshold=0.81) == [False, False, False]
    best = model.explain("knife", "cut", pack).patterns[0]
    assert best[1:] == (0.8, 1, "knife <-RelatedTo-> blade -UsedFor-> cut")


def test_patterns_are_all_but_those_of_synonyms_alone():
    # The paper's 155 is 5 + 25 + 125, for three edges, yet its Table 1 lists patterns of four.
    assert len(all_patterns()) == 5 + 5**2 + 5**3 + 5**4 - 4


def test_a_subgraph_has_two_hops_of_listed_relations_and_is_pruned(pack_of):
    pack = pack_of(
        [
            ("knife", "HasA", "blade"),
            ("sword", "HasA", "blade"),
            ("sword", "AtLocation", "castle"),  # Three hops.
            ("knife", "HasProperty", "shiny"),  # An adjective has no super-class.
            ("knife", "UsedFor", "spread jam"),  # Not in WordNet.
            ("chef", "Desires", "knife"),
            ("knife", "IsA", "spoon", -1.0),
        ]
    )
    terms = pack.facts.terms
    rows = Graph(pack).subgraphs([terms.index("knife"), terms.index("shiny"), None]).toarray()
    subgraphs = [{terms[node] for node in np.flatnonzero(row)} for row in rows]
    assert subgraphs == [{"knife", "blade", "sword"}, {"shiny", "knife", "blade"}, set()]


def test_the_threshold_with_the_best_f1_is_chosen():
    random = np.random.default_rng(0)
    scores = random.integers(0, 12, 200) / 12
    labels = random.random(200) < scores

    def f1(threshold):
        yes = scores > threshold
        return 2 * (yes & labels).sum() / (yes.sum() + labels.sum())

    fitted = Cutoff().refitted({"score": scores}, labels)
    assert f1(fitted.threshold) == max(map(f1, scores))


def test_the_link_predictor_ranks_the_true_relation_far_above_chance():
    pack = Pack.open()
    predictor = LinkPredictor.of(pack)
    for relation, starts, ends in (
        ("AtLocation", ["spatula", "pillow", "stapler"], ["kitchen", "bedroom", "office"]),
        ("MadeOf", ["bottle", "shirt", "table"], ["glass", "cotton", "wood"]),
        ("ReceivesAction", ["apple", "letter", "shirt"], ["eaten", "written", "worn"]),
    ):
        assert predictor.ranks(starts, relation, ends).max() <= 3


def test_the_embedding_method_says_yes_within_the_top_k():
    model, pair = AffordanceModel.open(method="embedding"), ("mountain", "breakfast")
    [rank] = model.explain(*pair).signals.values()
    within, past = (affordances([pair], model=model.adjusted(top_k=k)) for k in (rank, rank - 1))
    assert within[0] > 0.5 > past[0]
