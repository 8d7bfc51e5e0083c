"""Networks as the first release saved them. The files are never rebuilt.

Those of the two profiles were told: mugs in box_1 (tracks 1 to 3), a sock (4) and a towel (5) on
the sofa, a dry towel (6), mug_3 in cab_1 (7), and no kettle in the refrigerator.
"""

import json
import shutil
import zipfile
from pathlib import Path

import pytest

from situated.bln import SituatedError, load, update

FILE = Path(__file__).with_name("version_1.bln")
TOLD = [
    ("IsA(x,Mug), AtLocation(x,box_1)", 2),
    ("IsA(x,Sock), AtLocation(x,Sofa)", 4),
    ("IsA(x,Towel), HasProperty(x,Dry)", 6),
    ("AtLocation(mug_3,cab_1)", 7),
]


@pytest.fixture(params=["default", "paper"])
def path(request, tmp_path):
    return Path(shutil.copy(FILE.with_name(f"version_1_{request.param}.bln"), tmp_path))


def count(network):
    return network.summary()["observations"]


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
    assert count(network.observe("IsA(x,Red_sock), AtLocation(x,Sofa)", track="t1")) == 21


def test_an_update_keeps_everything_and_counts_no_track_twice(path):
    before = load(path)
    for facts, track in TOLD * 2:
        assert count(update(path, lambda old, f=facts, t=track: old.observe(f, t))) == 8
    after = load(path)
    assert path.read_bytes().startswith(b"SQLite")
    assert after.summary() == before.summary()
    for query, expected in {
        "P(AtLocation(x,box_1) | IsA(x,Mug))": 3 / (3 + 5),
        "P(AtLocation(x,cab_1) | IsA(x,Sock))": 0,
        "P(AtLocation(x,Garage) | IsA(x,Kettle))": 0.9,
        "P(UsedFor(mug_3,Drink))": 0,
    }.items():
        assert after.query(query).probability == pytest.approx(expected, abs=0.01)
    assert count(after.observe("IsA(x,Kettle), AtLocation(x,Sofa)", track=4)) == 9
    assert after.query("P(UsedFor(x,Sweep) | IsA(x,Broom))").probability > 0.5


def test_a_track_is_taken_back_if_its_kind_can_be_told(path):
    network = load(path)
    assert count(network.forget(track=2)) == 7
    with pytest.raises(SituatedError, match="version 1"):
        network.forget(track=4)  # A sock or a towel.
    with pytest.raises(SituatedError, match="only 0"):
        network.forget(last=1)


def test_without_its_pack_it_answers_from_its_cells_before_and_after_an_update(path):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    document = json.loads(members["network.json"])
    document["pack"] = {"name": "lab", "fingerprint": "0" * 16, "folder": "no-such-folder"}
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in {**members, "network.json": json.dumps(document)}.items():
            archive.writestr(name, data)
    query = "P(UsedFor(x,Drink) | IsA(x,Mug))"
    before = load(path).query(query).probability
    update(path, lambda old: old.observe(TOLD[0][0]))
    after = load(path)
    assert (count(after), after.query(query).probability) == (9, pytest.approx(before, abs=1e-4))
    with pytest.raises(SituatedError, match="not at hand"):
        after.query("P(UsedFor(x,Sweep) | IsA(x,Broom))")
