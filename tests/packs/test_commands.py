"""`situated data build`, `info` and `move`, and what survives a failure."""

import gzip
import json
import shutil

import pytest

from situated import bln
from situated.common.errors import FileError, SituatedError
from situated.knowledge import Pack
from situated.knowledge.compile import manifest
from situated.knowledge.compile.build import build_pack
from situated.knowledge.pack.pack import STARTER

OWN_FACTS = (
    "# Licence: CC0\nrelation,start,end,weight\nUsedFor,sock,dust,20\nIsA,zorblat,knife,\n"
    "IsA,quuxlet,zorblat,\nUsedFr,sock,wear,1\n"
)


@pytest.fixture(scope="module")
def own_pack(tmp_path_factory):
    folder = tmp_path_factory.mktemp("own")
    (folder / "own.csv").write_text(OWN_FACTS)
    return build_pack(folder / "lab", [folder / "own.csv"])


@pytest.fixture
def copy(own_pack, tmp_path):
    return Pack.open(shutil.copytree(own_pack.folder, tmp_path / "copy"))


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_own_facts_change_answers_and_the_rest_is_the_starters(own_pack):
    query = "P(UsedFor(x,Dust) | IsA(x,Sock))"
    before, after = (bln.build(["sock"], pack=p).query(query).probability for p in (None, own_pack))
    assert after > before
    assert len(own_pack.facts) == len(Pack.open().facts) + 3
    for part in ("wordnet", "esa", "expectations"):
        assert own_pack.files[part].read_bytes() == Pack.open().files[part].read_bytes()


def test_new_words_get_vectors_even_through_each_other(own_pack):
    zorblat, quuxlet, knife, sock = own_pack.vectors.of(["zorblat", "quuxlet", "knife", "sock"])
    assert min(zorblat @ knife, quuxlet @ knife) > 0.9 > 0.5 > zorblat @ sock
    assert (knife == Pack.open().vectors.of(["knife"])[0]).all()


def test_info_shows_sources_counts_and_licences(run, own_pack):
    about = json.loads(run("data", "info", "--pack", own_pack.folder, "--json").stdout)
    assert about["sources"]["conceptnet"][1:] == ["own.csv, edge list (CC0)"]
    assert about["counts"]["facts"] == len(own_pack.facts) == sum(about["relations"].values())
    assert [(source["kept"], source["malformed"]) for source in about["inputs"]] == [(3, 1)]
    assert "WordNet licence" in run("data", "info").stdout


def test_info_notices_changed_tables(run, copy):
    shutil.copyfile(Pack.open().files["conceptnet"], copy.files["conceptnet"])
    result = run("data", "info", copy.folder)
    assert result.exit_code == 1
    assert "have been changed" in result.stderr


def test_rebuilding_in_place_with_other_facts(run, copy, write):
    facts = write("few.tsv", "relation\tstart\tend\nUsedFor\tmop\tclean\nIsA\tmop\n")
    folders = ("--pack", copy.folder, "-o", copy.folder)
    result = run("data", "build", "--conceptnet", facts, "--replace-facts", *folders, "--json")
    about = json.loads(result.stdout)
    assert about["counts"]["facts"] == 1
    assert about["sources"]["conceptnet"] == ["few.tsv, edge list (licence not stated)"]
    assert "few.tsv: 1 malformed and left out (line 3: a term is missing)" in result.stderr
    assert len(list(copy.folder.glob("tables-*"))) == 1
    with pytest.raises(FileError, match="open it again"):  # Never the new pack's facts, silently.
        copy.facts.about("mop")
    assert bln.build(["mop", "sock"], pack=copy.folder).rank("UsedFor", "mop")


def test_a_failed_build_leaves_the_pack_whole(copy, write, tmp_path):
    before = contents(copy.folder)
    cut = write("cut.gz", gzip.compress(b"relation,start,end\n" + b"#\n" * 50_000)[:-20])
    for folder in (copy.folder, tmp_path / "new"):
        with pytest.raises(FileError, match=r"cut\.gz is cut short"):
            build_pack(folder, [cut])
    assert contents(copy.folder) == before
    assert not (tmp_path / "new").exists()


def test_an_interrupt_at_the_last_step_leaves_the_pack_whole(run, copy, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(manifest, "write_manifest", interrupt)
        assert run("data", "build", "-o", copy.folder).exit_code == 1
    about = json.loads(run("data", "info", copy.folder, "--json").stdout)
    assert about["fingerprint"] == copy.fingerprint
    assert build_pack(copy.folder).fingerprint == Pack.open().fingerprint
    assert len(list(copy.folder.iterdir())) == len(["pack.json", "wordnet.npz", "tables"])


def test_a_build_overwrites_nothing_but_a_pack(write, tmp_path):
    notes = write("notes.txt", "mine")
    for folder, complaint in (
        (tmp_path, "other files"),
        (notes, "is a file"),
        (STARTER, "starter"),
    ):
        with pytest.raises(FileError, match=complaint):
            manifest.check_destination(folder)
    with pytest.raises(FileError, match="other files"):
        build_pack(tmp_path)
    assert list(tmp_path.iterdir()) == [notes]


def test_a_network_outlives_its_pack_and_moves_with_its_observations(run, copy, tmp_path):
    path, seen = tmp_path / "home.bln", "P(AtLocation(x,Drawer) | IsA(x,Sock))"
    network = bln.build(["sock", "pan"], pack=copy)
    for _ in range(20):
        network = network.observe("IsA(x,Sock), AtLocation(x,Drawer)")
    network.save(path)
    with_its_pack = network.query(seen).probability
    shutil.rmtree(copy.folder)

    assert bln.load(path).query(seen).probability == pytest.approx(with_its_pack)
    with pytest.raises(SituatedError, match=copy.name):
        bln.load(path).query("P(UsedFor(x,Sweep) | IsA(x,Broom))")
    with pytest.raises(FileError, match=copy.fingerprint):
        bln.load(path, STARTER)

    summary = json.loads(run("data", "move", "-n", path, "--json").stdout)
    assert (summary["pack"], summary["observations"]) == ("starter", 20)
    unobserved = bln.build(["sock", "pan"]).query(seen).probability
    assert bln.load(path).query(seen).probability > unobserved
    assert bln.load(path).query("P(UsedFor(x,Sweep) | IsA(x,Broom))").probability > 0
