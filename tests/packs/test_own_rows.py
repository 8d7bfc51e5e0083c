"""Users' own rows for the catalogue, and packs from before there was one."""

import hashlib
import json
import shutil

import pytest

from situated.common.errors import FileError
from situated.knowledge import Pack, concept_named, is_under, read_thing
from situated.knowledge.compile import building
from situated.knowledge.compile.build import build_pack
from situated.knowledge.compile.summary import describe

THINGS = 'names,kind,g,kept\n"flux key, zorb key",wrench,250,locker\n'


def built(folder, *tables, base=None):
    return build_pack(folder / "lab", catalogue=tables, base=base)


def test_own_things_and_uses_are_read_like_ours(run, write, tmp_path):
    things = write("things.csv", "names,kind,made for\nflux key,wrench,tune flux\n")
    uses = write("uses.csv", 'names,role\n"tune flux, set flux",tool\n')
    result = run(
        "data", "build", "--catalogue", things, "--catalogue", uses, "-o", tmp_path / "lab"
    )
    assert result.exit_code == 0, result.output
    pack = Pack.open(tmp_path / "lab")
    key = read_thing("FluxKeys_2", pack).thing
    assert key.is_catalogued
    assert is_under(key, read_thing("tool", pack).thing, pack)
    assert list(pack.catalogue.things["flux key"].made_for) == ["tune flux"]
    assert concept_named("UsedFor", "setting the flux", pack) == "tune flux"
    assert "flux key" not in Pack.open().catalogue.things


def test_a_table_may_be_saved_in_any_usual_way(write, tmp_path):
    typed = "\ufeffOur tools\r\n\r\nKept;G;Notes;Kind;Name\r\n"
    typed += "Locker;250;new;Wrench;Flux_Key, zorb key\r\n"
    clean = built(tmp_path, write("clean.csv", THINGS)).fingerprint
    assert built(tmp_path, write("typed.csv", typed)).fingerprint == clean
    assert built(tmp_path, write("other.csv", THINGS.replace("250", "260"))).fingerprint != clean


def test_a_row_for_a_catalogued_thing_changes_only_its_own_cells(write, tmp_path):
    ours = Pack.open().catalogue.things["bleach"]
    pack = built(tmp_path, write("things.csv", "names,kept,hazards\nBleach,locker,+ sharp\n"))
    theirs = pack.catalogue.things["bleach"]
    assert list(theirs.kept) == ["locker"]
    assert set(theirs.hazards) == {*ours.hazards, "sharp"}
    assert (theirs.names, theirs.made_for) == (ours.names, ours.made_for)


def test_rows_are_kept_by_a_pack_that_builds_on_them(write, tmp_path):
    first = built(tmp_path, write("things.csv", THINGS))
    more = write("more.csv", "names,kind,g\nzorb key,,300\nbig flux key,flux key,\n")
    second = built(tmp_path, more, base=first)
    third = build_pack(tmp_path / "third", base=second)
    assert third.catalogue.things["big flux key"].mass_g == 300
    assert describe(third)["fingerprint"] == second.fingerprint != first.fingerprint


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (THINGS + "\nzap key,wrnch,,\n", "things.csv, line 4: 'wrnch' is not a declared thing"),
        (THINGS + "zorb key,wrench,,\n", "things.csv, line 3: 'zorb key' also names"),
        (THINGS + "zap key,wrench,heavy,\n", "things.csv, line 3: 'heavy' is not a positive"),
        (THINGS + "zap key,wrench,1.250,\n", "things.csv, line 3: '1.250' is ambiguous"),
        (THINGS + ",wrench,,\n", "things.csv, line 3: a row must begin with a name"),
        (THINGS + '"zap key, knife",wrench,,\n', "things.csv, line 3: 'knife' already names"),
        ("names,kind,sense\nzap key,wrench,zap.n.09\n", "line 2: WordNet has no sense"),
        ("names,kind,hazzards\nzap key,wrench,toxic\n", "did you mean hazards"),
        ("kind,cm\nwrench,3\n", "needs a header line"),
    ],
)
def test_a_bad_table_is_refused_and_nothing_is_written(write, tmp_path, table, message):
    with pytest.raises(FileError, match=message):
        built(tmp_path, write("things.csv", table))
    assert not (tmp_path / "lab").exists()


def test_a_changed_row_is_noticed(write, tmp_path):
    pack = built(tmp_path, write("things.csv", THINGS))
    stored = pack.own_rows / "things" / "own.txt"
    stored.write_text(stored.read_text().replace("250", "2"))
    with pytest.raises(FileError, match="have been changed"):
        describe(pack)


def test_a_pack_of_the_first_release_opens_with_todays_catalogue(tmp_path):
    """That release stored five parts, and took its fingerprint from them in alphabetical order."""
    parts = ["conceptnet", "esa", "expectations", "vectors", "wordnet"]
    (tables := tmp_path / "old" / "tables-0123456789abcdef").mkdir(parents=True)
    paths = [(tables.parent if part == "wordnet" else tables) / f"{part}.npz" for part in parts]
    for path in paths:
        shutil.copyfile(Pack.open().files.get(path.stem, Pack.open().files["esa"]), path)
    manifest = {
        "format": "situated-pack",
        "version": 1,
        "name": "old",
        "fingerprint": hashlib.sha256(b"".join(p.read_bytes() for p in paths)).hexdigest()[:16],
        "tables": tables.name,
        "sources": {part: ["A source (a licence)"] for part in parts},
        "inputs": [],
    }
    (tables.parent / "pack.json").write_text(json.dumps(manifest))
    pack = Pack.open(tables.parent)
    assert describe(pack)["fingerprint"] == manifest["fingerprint"]
    assert read_thing("air fryer", pack).thing.is_catalogued
    assert len(build_pack(tmp_path / "new", base=pack).facts) == len(pack.facts)


def test_build_pack_is_where_the_first_release_had_it():
    assert building.build_pack is build_pack
