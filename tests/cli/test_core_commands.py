"""The commands that ask and teach, as a script would call them."""

import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from situated.bln import load
from situated.cli.main import main

QUERY = "P(UsedFor(x,Saute) | IsA(x,Frying_pan))"


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def answer(*arguments):
    result = run(*arguments, "--json")
    assert result.exit_code == 0, result.output
    return json.loads(result.output)


@pytest.fixture
def saved(tmp_path):
    (tmp_path / "seeds.txt").write_text("saucepan\nsock\n")
    path = tmp_path / "home.bln"
    answer("build", "frying pan", "--seeds", tmp_path / "seeds.txt", "-o", path)
    return path


@pytest.mark.parametrize("method", ["exact", "lw", "gibbs"])
def test_query_gives_the_python_apis_answer(saved, method):
    found = answer("query", QUERY, "-n", saved, "--method", method, "--seed", 3)
    assert found == load(saved).query(QUERY, method, seed=3).as_json()
    assert {"atom", "probability", "stderr"} <= found["answers"][0].keys()


def test_a_query_with_no_kind_draws_on_the_catalogue():
    found = answer("query", "P(IsA(x,*) | UsedFor(x,Sweep), !HasProperty(x,Electrical))")
    assert "broom" in [found["name"] for found in found["answers"][:6]]


def test_senses_and_substitute():
    assert answer("senses", "iron", "washer")[0]["synset"] == "iron.n.04"
    [found] = answer("substitute", "frying pan", "--for", "saute", "--among", "saucepan,sock")
    assert found["name"] == "saucepan"
    assert run("substitute", "knife", "--among", "sock").output.startswith("nothing suitable\n")


def test_teaching_a_saved_network(saved, tmp_path):
    answer("name", "place", "box_1", "box", "--within", "bedroom", "-n", saved)
    (tmp_path / "log").write_text("IsA(x,Sock), AtLocation(x,box_1)\n" * 9)
    assert answer("observe", "--log", tmp_path / "log", "-n", saved)["observations"] == 9
    assert "mug" in answer("seeds", "--add", "mug", "-n", saved)["senses"]
    assert answer("locate", "sock", "-n", saved)[0]["name"] == "box_1"
    assert "9 of 9" in run("explain", "P(AtLocation(x,box_1) | IsA(x,Sock))", "-n", saved).output


def test_build_does_not_overwrite_what_cannot_be_rebuilt(saved, tmp_path):
    answer("observe", "IsA(x,Sock), AtLocation(x,Sofa)", "-n", saved)
    for path in (saved, tmp_path / "seeds.txt"):
        before = path.read_bytes()
        assert "--force" in run("build", "mug", "-o", path).output
        assert path.read_bytes() == before


def test_a_scene_file_needs_no_network(tmp_path):
    (tmp_path / "scene.csv").write_text("id,label,score\na,knife,0.9\nb,banana,0.8\n")
    found = answer("scene", tmp_path / "scene.csv", "UsedFor(x,Cut)")
    assert [match["id"] for match in found["matches"]] == ["a", "b"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["query", "P(IsA(x"], "syntax error"),
        (["query", QUERY, "-n", "absent.bln"], "cannot read absent.bln"),
        (["query", QUERY, "--pack", "absent"], "not a knowledge pack"),
        (["senses", "hamer"], "hammer"),
        (["query", "P(\x1b[2J"], "syntax error"),
        (["eval", "recipes"], "neither a file nor one of"),
    ],
)
def test_a_refusal_is_one_message(arguments, message):
    result = run(*arguments)
    assert (result.exit_code, result.output.count("Error:")) == (1, 1)
    assert message in result.output
    assert "\x1b" not in result.output


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [(["--help"], {"numpy"}), (["query", QUERY], {"nltk", "numba", "pgmpy", "scipy", "networkx"})],
)
def test_a_quick_command_imports_nothing_slow(arguments, unwanted):
    program = f"""
import sys
from situated.cli.main import main
main({arguments!r}, standalone_mode=False)
print(*sys.modules)
"""
    printed = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True)
    assert unwanted.isdisjoint(printed.stdout.decode().splitlines()[-1].split())
