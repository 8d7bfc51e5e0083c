"""No command loses what a file holds, and none ends in a traceback when it cannot print."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from situated import bln
from situated.cli.main import main
from situated.common.errors import FileError

MODELS = Path(__file__).parents[1] / "probcog" / "models"
WRITERS = {
    "build": ("build", "mug", "-o"),
    "move": ("data", "move", "-n", "plain.bln", "-o"),
    "export": ("export", "-n", "plain.bln", "-o"),
    "export a model": ("export", MODELS / "lawn.bif", "-o"),
    "draw": ("draw", "-n", "plain.bln", "--format", "dot", "-o"),
    "learn": ("learn", MODELS / "kitchen.blnd", MODELS / "kitchen.blogdb", "-o"),
    "fit": ("afford", "--pairs", "pairs.csv", "--fit"),
    "csv": ("eval", "laundry", "--csv"),
}
TEACHING = {
    "observation": ("observe", "IsA(x,Mug), AtLocation(x,Garage)"),
    "place": ("name", "place", "cabinet_1", "cabinet"),
    "object": ("name", "object", "mug_1", "mug"),
    "rule": ("rules", "--add", "P(AtLocation(x,Garage) | IsA(x,Mug)) = 0.9"),
}


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture(scope="module")
def networks(tmp_path_factory):
    folder, network = tmp_path_factory.mktemp("networks"), bln.build(["mug"])
    network.save(folder / "plain.bln")
    for name, command in TEACHING.items():
        network.save(folder / f"{name}.bln")
        assert run(*command, "-n", folder / f"{name}.bln").exit_code == 0
    return folder


@pytest.fixture(autouse=True)
def folder(networks, tmp_path, monkeypatch):
    shutil.copytree(networks, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("writer", WRITERS)
def test_no_command_replaces_what_was_taught_or_cannot_be_read(writer):
    Path("damaged.bln").write_bytes(Path("rule.bln").read_bytes()[:200])
    for path in [Path(f"{name}.bln") for name in (*TEACHING, "damaged")]:
        before = path.read_bytes()
        result = run(*WRITERS[writer], path)
        assert (result.exit_code, path.read_bytes()) == (1, before)
        assert "--force" in result.output


@pytest.mark.parametrize("writer", ["build", "move", "export", "draw", "learn"])
def test_force_replaces_it_and_a_second_run_needs_no_force(writer):
    before = Path("observation.bln").read_bytes()
    assert run(*WRITERS[writer], "observation.bln", "--force").exit_code == 0
    assert Path("observation.bln").read_bytes() != before
    assert run(*WRITERS[writer], "observation.bln").exit_code == 0


@pytest.mark.parametrize("writer", ["build", "move"])
def test_a_network_does_not_replace_text(writer):
    Path("notes.txt").write_text("milk\n")
    assert "--force" in run(*WRITERS[writer], "notes.txt").output
    assert Path("notes.txt").read_text() == "milk\n"


def test_a_network_can_be_moved_onto_itself():
    assert run("data", "move", "-n", "place.bln", "-o", "./place.bln").exit_code == 0
    assert bln.load("place.bln").summary()["places"] == ["cabinet_1"]


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_never_replaced():
    os.mkfifo("pipe")
    for command in WRITERS.values():
        assert "not a regular file" in run(*command, "pipe", "--force").output
    with pytest.raises(FileError, match="not a regular file"):
        bln.load("plain.bln").save("pipe")
    assert Path("pipe").is_fifo()


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs Linux")
@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("locate mug -n plain.bln >/dev/full", "No space left on device"),
        ("draw -n plain.bln >/dev/full", "No space left on device"),
        ("--help >/dev/full", "No space left on device"),
        ("locate mug -n plain.bln >&-", "standard output is closed"),
    ],
)
def test_output_that_cannot_be_written_is_one_line_of_error(command, cause):
    program = "from situated.cli.main import main; main()"
    shell = ["sh", "-c", f'"$0" -c "{program}" {command}', sys.executable]
    result = subprocess.run(shell, capture_output=True, text=True, check=False)
    assert (result.returncode, result.stderr) == (1, f"Error: cannot write the output: {cause}\n")
