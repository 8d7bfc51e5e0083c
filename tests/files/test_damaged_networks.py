"""A damaged network is refused when it is loaded, and not at some later query."""

import json
import random
import zipfile
from contextlib import suppress

import pytest

from situated.bln import SituatedError, build, load
from situated.common.errors import FileError

QUERY = "P(AtLocation(x,*) | IsA(x,Sock))"


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("networks") / "home.bln"
    network = build(["sock", "mug"], "house").with_object("mug_3", "mug")
    network.observe("IsA(x,Sock), AtLocation(x,Sofa)", track=3).save(path)
    return path


def rewritten(saved, folder, keys=("format",), value="situated-network", method=zipfile.ZIP_STORED):
    with zipfile.ZipFile(saved) as old, zipfile.ZipFile(folder / "new.bln", "w", method) as new:
        part = document = json.loads(old.read("network.json"))
        for key in keys[:-1]:
            part = part[key]
        part[keys[-1]] = value
        for name in old.namelist():
            new.writestr(name, json.dumps(document) if name == "network.json" else old.read(name))
    return folder / "new.bln"


def test_a_network_that_was_only_zipped_again_is_whole(saved, tmp_path):
    assert load(rewritten(saved, tmp_path)).query(QUERY).answers == load(saved).query(QUERY).answers


@pytest.mark.parametrize(
    ("keys", "value"),
    [
        (["environment"], " "),
        (["holders", 0, 1], "#"),
        (["holders", 0, 2], 1.5),
        (["attributes", -1, 1], ""),
        (["attributes", -1, 1], "\ud800"),
        (["things", 0, 0], ""),
        (["supports", 0, 3], [["stated", float("nan")]]),
        (["observations", 0, 0], -1),
        (["objects", 0, 1], True),
        (["tracks", 0, 3], "false"),
    ],
)
def test_a_value_that_breaks_the_format_is_refused(saved, tmp_path, keys, value):
    with pytest.raises(FileError, match="damaged"):
        load(rewritten(saved, tmp_path, keys, value))


def test_a_compression_whose_output_cannot_be_bounded_is_refused(saved, tmp_path):
    with pytest.raises(FileError, match="not a Situated network"):
        load(rewritten(saved, tmp_path, method=zipfile.ZIP_LZMA))


def test_a_changed_byte_is_refused_or_changes_nothing(saved, tmp_path):
    whole, chance, links = saved.read_bytes(), random.Random(0), load(saved).links()
    for at in [*range(-200, 0), *chance.sample(range(len(whole)), 50)]:
        damaged = bytearray(whole)
        damaged[at] ^= chance.randrange(1, 256)
        (tmp_path / "damaged.bln").write_bytes(damaged)
        with suppress(SituatedError):
            assert load(tmp_path / "damaged.bln").links() == links
