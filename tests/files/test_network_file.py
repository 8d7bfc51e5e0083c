"""A saved network loses nothing, whatever befalls its writers."""

import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from situated.bln import Observation, SituatedError, build, load, update
from situated.bln.io import network_file
from situated.knowledge.compile.build import build_pack

SEEN = "IsA(x,Mug), AtLocation(x,Garage)"
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX processes")


@pytest.fixture(scope="module")
def network():
    return build(["mug", "steel bowl", "garden kettle"], "house").observe(SEEN, track="first")


@pytest.fixture
def path(network, tmp_path):
    network.save(tmp_path / "home.bln")
    return tmp_path / "home.bln"


def count(network):
    return network.situation.experience.observations


def run(path, program):
    start = f"import os, sys\nfrom situated.bln import *\npath, SEEN = sys.argv[1], {SEEN!r}\n"
    return subprocess.run([sys.executable, "-c", start + program, path], capture_output=True)


def test_a_copy_of_the_one_file_is_whole(path, tmp_path):
    update(path, lambda old: old.observe(SEEN))
    assert count(load(shutil.copy(path, tmp_path / "copy ?#%.bln"))) == 2


def test_the_same_seeds_give_the_same_bytes(tmp_path):
    for name, words in {"a": ["mug", "sock"], "b": ["sock", "mug"]}.items():
        build(words).save(tmp_path / name)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()


@pytest.mark.parametrize(
    "fate",
    [
        lambda path: update(path, lambda old: old.observe(SEEN, track="second")),
        lambda path: update(path, lambda old: old.forget(track="first")),
        lambda path: path.write_bytes(b"overwritten"),
        Path.unlink,
    ],
)
def test_a_loaded_network_outlives_its_file(path, tmp_path, fate):
    loaded = load(path)
    fate(path)
    assert count(loaded.observe(SEEN, track="first")) == 1
    assert count(loaded.observe(SEEN, track="second")) == 2
    loaded.save(tmp_path / "again.bln")
    assert count(load(tmp_path / "again.bln").forget(track="first")) == 0


def test_threads_share_a_loaded_network(path):
    loaded = load(path)
    with ThreadPoolExecutor(4) as pool:
        counts = pool.map(lambda t: count(loaded.observe(SEEN, t)), ["first", "second"] * 100)
        assert list(counts) == [1, 2] * 100


def test_any_network_that_an_update_returns_is_what_is_saved(path, network, monkeypatch):
    monkeypatch.setattr(network_file, "MOST_RECENT", 6)
    earlier = update(path, lambda old: old.observe(SEEN))
    for number in range(10):
        update(path, lambda old, track=number % 8: old.observe(SEEN, track))
    assert count(load(path)) == 10
    update(path, lambda _: earlier.observe(SEEN))
    assert count(load(path)) == 3
    update(path, lambda old: network.save(path) or old.observe(SEEN))
    assert count(load(path)) == 4


def test_a_camera_that_repeats_itself_does_not_fill_the_file(path):
    def watch(start):
        frames = range(start, start + 150)
        log = [Observation(SEEN, n, time=1.7e9 + f / 30) for f in frames for n in range(10)]
        update(path, lambda old: old.observe_all(log))
        return path.stat().st_size

    sizes = [watch(start) for start in range(0, 3000, 150)]
    assert sizes[-1] < 1.1 * sizes[9]
    assert count(load(path)) == 11


def test_what_is_forgotten_leaves_the_file(path):
    update(path, lambda old: old.with_object("secret_1", "mug").observe(SEEN, track="secret"))
    update(path, lambda old: old.observe("AtLocation(secret_1,Sofa)"))
    update(path, lambda old: old.forget(track="secret").forget(name="secret_1"))
    assert b"secret" not in path.read_bytes()


KILLED_WHILE_WRITING = """
from situated.bln.io import network_file
def die(database, *_):
    database.execute("PRAGMA cache_size = 1")
    database.execute("INSERT INTO documents VALUES (99, zeroblob(200000), 0)")
    os.kill(os.getpid(), 9)
network_file._commit = die
update(path, lambda old: old.observe_all(Observation(SEEN, n) for n in range(1000)))
"""


@posix_only
@pytest.mark.parametrize("then", ["load", "save another"])
def test_a_writer_that_is_killed_leaves_what_was_there(path, then):
    before = path.read_bytes()
    assert run(path, KILLED_WHILE_WRITING).returncode == -9
    assert path.read_bytes() != before and Path(f"{path}-journal").exists()
    if then == "save another":
        build(["sock"]).save(path)
    assert count(load(path)) == (then == "load")
    assert not Path(f"{path}-journal").exists()


@posix_only
@pytest.mark.parametrize("further", ["", ".with_seeds(['sock'])"], ids=["append", "rewrite"])
def test_a_full_disk_is_reported_and_loses_nothing(path, further):
    program = f"""
import resource
most = resource.getrlimit(resource.RLIMIT_FSIZE)
resource.setrlimit(resource.RLIMIT_FSIZE, (os.path.getsize(path) + 8192, most[1]))
log = [Observation(SEEN, n) for n in range(1500)]
try:
    update(path, lambda old: old.observe_all(log){further})
except SituatedError as error:
    print(error, load(path).summary()["observations"])
resource.setrlimit(resource.RLIMIT_FSIZE, most)
update(path, lambda old: old.observe(SEEN, 0))
"""
    said = run(path, program).stdout.decode()
    assert said.startswith("cannot write") and said.split()[-1] == "1"
    assert count(load(path)) == 2
    assert {file.name for file in path.parent.iterdir()} <= {"home.bln", ".home.bln.lock"}


@pytest.mark.skipif(os.name != "posix" or os.geteuid() != 0, reason="needs root")
def test_root_leaves_the_file_and_its_lock_to_their_owner(network):
    with tempfile.TemporaryDirectory() as folder:
        network.save(path := Path(folder) / "home.bln")
        path.chmod(0o640)
        for owned in (folder, path):
            os.chown(owned, 12345, 12346)
        update(path, lambda old: old.with_seeds(["sock"]))
        update(path, lambda old: old.observe(SEEN))
        assert {(f.stat().st_uid, f.stat().st_gid) for f in Path(folder).iterdir()} == {
            (12345, 12346)
        }
        assert path.stat().st_mode & 0o777 == 0o640
        as_owner = "update(path, lambda old: old.observe(SEEN))\n"
        assert not run(path, f"{as_owner}os.setuid(12345)\n{as_owner}").stderr
        assert count(load(path)) == 4


def test_a_newer_version_is_named_and_left_alone(path):
    database = sqlite3.connect(path)
    database.execute("PRAGMA user_version = 3")
    database.close()
    before = path.read_bytes()
    with pytest.raises(SituatedError, match=r"version 3.*upgrade"):
        update(path, lambda old: old.observe(SEEN))
    assert path.read_bytes() == before


def test_a_pack_of_ones_own_may_be_missing(tmp_path):
    (tmp_path / "lab.csv").write_text(
        '/a/x\t/r/UsedFor\t/c/en/pipette\t/c/en/titrate\t{"weight": 4}\n'
    )
    build_pack(tmp_path / "lab", [tmp_path / "lab.csv"])
    build(["pipette"], pack=tmp_path / "lab").save(path := tmp_path / "home.bln")
    taught = update(
        path, lambda old: old.observe_all([Observation("IsA(x,Sock), AtLocation(x,Piano)")])
    )
    queries = ["P(UsedFor(x,Titrate) | IsA(x,Pipette))", "P(AtLocation(x,Piano) | IsA(x,Sock))"]
    expected = [taught.query(query).probability for query in queries]
    shutil.move(tmp_path / "lab", tmp_path / "moved")
    for opened in (load(path), load(path, tmp_path / "moved")):
        found = [opened.query(query).probability for query in queries]
        assert found == pytest.approx(expected, abs=1e-3)
    with pytest.raises(SituatedError, match="not at hand"):
        load(path).query("P(UsedFor(x,Sweep) | IsA(x,Broom))")
