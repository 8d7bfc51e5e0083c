"""A network as the first release saved it. The file is never rebuilt."""

from pathlib import Path

import pytest

from situated.bln import load

FILE = Path(__file__).with_name("version_1.bln")


@pytest.mark.parametrize("move", [False, True], ids=["as saved", "moved to today's pack"])
def test_it_opens_whole(move):
    network = load(FILE).with_pack(None) if move else load(FILE)
    summary = network.summary()
    assert summary["senses"] == {"mug": "mug.n.04", "red sock": "sock.n.01"}
    assert (summary["environment"], summary["observations"]) == ("house", 21)
    assert (summary["places"], summary["objects"]) == (["shelf_1"], ["mug_3"])
    assert len(network.rules) == 1
    assert network.locate("mug_3")[0].name == "shelf_1"
    assert network.query("P(AtLocation(x,Sofa) | IsA(x,Red_sock))").basis == "observed"
    assert network.query("P(AtLocation(x,Oven) | IsA(x,Red_sock))").probability == 0
    again = network.observe("IsA(x,Red_sock), AtLocation(x,Sofa)", track="t1")
    assert again.summary()["observations"] == 21


def test_its_counts_and_provenance_are_the_saved_ones():
    network = load(FILE)
    assert network.query("P(UsedFor(x,Drink) | IsA(x,Mug))").probability == pytest.approx(0.9907)
    [link] = [link for link in network.links() if str(link) == "IsA(x,Mug) -> UsedFor(x,Drink)"]
    assert link.basis == "stated"
    assert link.support.facts
    assert link.support.signals
