import json
import sys

import pytest
from click.testing import CliRunner

from situated.bln import build, load
from situated.cli.main import main
from situated.cli.output import print_rows

QUERY = "P(UsedFor(x,Cut) | IsA(x,Knife))"


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    path = tmp_path_factory.mktemp("drawing") / "home.bln"
    build(["knife", "sock"]).save(path)
    return path


def run(*arguments):
    return CliRunner().invoke(main, ["draw", *map(str, arguments)])


def test_words_a_file_or_a_query_are_drawn(path):
    network = load(path)
    assert run("sock", "knife").stdout == run("-n", path).stdout == network.draw()
    assert run("-n", path, QUERY).stdout == network.draw(QUERY)
    assert run("--query", QUERY).stdout == build(["Knife"]).draw(QUERY)
    document = json.loads(run("-n", path, "--format", "DOT", "--json").stdout)
    assert document == {"format": "dot", "picture": network.draw(format="dot")}


@pytest.mark.parametrize(("name", "format"), [("a.svg", "svg"), ("a.DOT", "dot"), ("a.gv", "dot")])
def test_the_files_name_gives_the_format(path, tmp_path, name, format):
    assert run("-n", path, "-o", tmp_path / name).exit_code == 0
    assert (tmp_path / name).read_text() == load(path).draw(format=format)


def test_mistakes_are_refused_and_nothing_is_overwritten(path, tmp_path):
    before = path.read_bytes()
    for arguments, cause in [
        ((), "give some seed words"),
        (("-n", path, "sock"), "not both"),
        (("-n", path, "-o", path, "--format", "svg"), "is an input too"),
        (("-n", path, "-o", tmp_path / "a.png"), "does not end in .svg or .dot"),
        (("-n", path, "-o", tmp_path / "no" / "a.svg"), "cannot write"),
    ]:
        result = run(*arguments)
        assert result.exit_code and cause in result.output
    assert path.read_bytes() == before
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("is_terminal", [True, False])
def test_tables_have_bars_on_a_terminal_only(capsys, monkeypatch, is_terminal):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: is_terminal)
    print_rows([{"name": "drawer", "probability": 0.75}])
    printed = capsys.readouterr().out
    if is_terminal:
        assert "0.750 " + "█" * 15 + "·" * 5 in printed
    else:
        assert printed == "name    probability\ndrawer  0.750\n"
