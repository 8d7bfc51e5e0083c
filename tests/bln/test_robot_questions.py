"""Locating, explaining, and scenes from a detector."""

import pytest

from situated.bln import SituatedError, build

COCO = """person, bicycle, car, motorcycle, airplane, bus, train, truck, boat, traffic light,
fire hydrant, stop sign, parking meter, bench, bird, cat, dog, horse, sheep, cow, elephant, bear,
zebra, giraffe, backpack, umbrella, handbag, tie, suitcase, frisbee, skis, snowboard, sports ball,
kite, baseball bat, baseball glove, skateboard, surfboard, tennis racket, bottle, wine glass, cup,
fork, knife, spoon, bowl, banana, apple, sandwich, orange, broccoli, carrot, hot dog, pizza, donut,
cake, chair, couch, potted plant, bed, dining table, toilet, tv, laptop, mouse, remote, keyboard,
cell phone, microwave, oven, toaster, sink, refrigerator, book, clock, vase, scissors, teddy bear,
hair drier, toothbrush"""


@pytest.fixture(scope="module")
def network():
    return build(["frying pan", "saucepan", "sock", "mug", "knife"], environment="house")


def test_a_search_shares_out_what_the_searched_place_had(network):
    before = {place.name: place.probability for place in network.locate("sock")}
    first = next(iter(before))
    after = {place.name: place.probability for place in network.locate("sock", [first])}
    assert sum(before.values()) == pytest.approx(1) == sum(after.values())
    assert list(after)[-1] == "elsewhere"
    assert first not in after
    second = list(before)[1]
    assert after[second] == pytest.approx(before[second] / (1 - before[first]))


def test_own_places_learn_their_own_counts(network):
    for name in ("cabinet_1", "oven"):  # An id is never read as a word.
        network = network.with_place(name, "cabinet", within="kitchen")
    for _ in range(10):
        network = network.observe("IsA(x,Mug), AtLocation(x,oven)")
    places = [place.name for place in network.locate("mug")]
    assert places[0] == "oven"
    assert "cabinet_1" in places
    assert "oven" not in [place.name for place in network.locate("mug", ["kitchen"])]
    with pytest.raises(SituatedError, match="cabinet_2"):
        network.locate("mug", ["cabinet_2"])


def test_an_explanation_gives_the_fragment_its_facts_and_the_observations(network):
    seen = network.observe("IsA(x,Knife), UsedFor(x,Cut)")
    text = seen.explain("P(UsedFor(x,Cut) | IsA(x,Knife))")
    for part in ("IsA(x,Knife) -> UsedFor(x,Cut)", "catalogue: knife", "1 of 1"):
        assert part in text


def test_a_scene_returns_the_callers_ids_and_reports_unknown_labels(network):
    scene = network.scene(
        [
            {"id": 7, "hypotheses": [("sock", 0.9)]},
            {"id": "left", "hypotheses": [("saucepan", 0.8), ("qwzx", 0.1)]},
        ]
    )
    assert [match.id for match in scene.which("UsedFor(x,Saute)")] == ["left", 7]
    assert list(scene.unknown_labels) == ["qwzx"]


def test_a_score_is_the_labels_probability(network):
    scene = network.scene([{"id": "d", "hypotheses": [("mug", 0.6), ("saucepan", 0.3)]}])
    assert scene.query("P(IsA(d,Mug))").probability == pytest.approx(0.6)
    by_inference = scene.query("P(UsedFor(d,Drink))").probability
    assert scene.which("UsedFor(x,Drink)")[0].probability == pytest.approx(by_inference)


def test_every_coco_label_is_read_in_its_own_sense(network):
    labels = [label.strip() for label in COCO.split(",")]
    scene = network.scene([{"id": label, "hypotheses": [(label, 1)]} for label in labels])
    assert len(scene.senses) == 80
    assert {
        "mouse": "mouse.n.04",
        "toaster": "toaster.n.02",
        "microwave": "microwave.n.02",
        "cake": "cake.n.03",
        "dog": "dog.n.01",
        "wine glass": "wineglass.n.01",
        "cell phone": "cellular_telephone.n.01",
        "remote": "remote_control.n.01",
        "sports ball": "ball.n.01",
        "skis": "ski.n.01",
    }.items() <= scene.senses.items()
