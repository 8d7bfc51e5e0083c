"""A damaged network is refused when it is loaded, and not at some later query."""

import json
import random
import zipfile
from contextlib import suppress
from pathlib import Path

import pytest

from situated.bln import SituatedError, load
from situated.common.errors import FileError

QUERY = "P(AtLocation(x,*) | IsA(x,Sock))"


@pytest.fixture
def saved():
    return Path(__file__).parents[1] / "bln" / "version_1_default.bln"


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
        (["things", 0, 0], ""),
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


@pytest.mark.parametrize("version", [1, 2])
def test_a_changed_byte_is_refused_or_changes_no_answer(saved, tmp_path, version):
    def taught(network):
        return network.senses, network.rules, network.situation.experience.tallies

    load(saved).save(tmp_path / "new.bln")
    whole = (saved if version == 1 else tmp_path / "new.bln").read_bytes()
    chance, expected = random.Random(0), taught(load(saved))
    used = [at for at, byte in enumerate(whole) if byte]
    for at in [*range(100), *range(-100, 0), *chance.sample(used, 300)]:
        damaged = bytearray(whole)
        damaged[at] ^= chance.randrange(1, 256)
        (tmp_path / "damaged.bln").write_bytes(damaged)
        with suppress(SituatedError):
            network = load(tmp_path / "damaged.bln")
            assert taught(network) == expected
            network.observe("IsA(x,Sock), AtLocation(x,Sofa)", 4).save(tmp_path / "again.bln")
            network.forget(track=2)
