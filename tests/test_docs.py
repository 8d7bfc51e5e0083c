"""The docs' examples run, and print what the docs show."""

import doctest
import importlib
import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from situated.bln import Network, build
from situated.cli.main import main

ROOT = Path(__file__).parent.parent
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
NUMBER = re.compile(r"[-+]?\d+\.\d+")
# These change with any row of the catalogue.
COUNT = re.compile(r"^(kinds|attributes|fragments) +\d+$", re.MULTILINE)


def blocks(page, language):
    text = (ROOT / page).read_text(encoding="utf-8")
    found = re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
    assert found
    return found


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", ["README.md", "docs/tutorial.md", "docs/one-answer.md"])
def test_commands_print_what_is_shown(page):
    for step in "".join(blocks(page, "console")).split("$ situated ")[1:]:
        command, _, shown = step.partition("\n")
        command, silenced, _ = command.partition(" > /dev/null")
        result = CliRunner().invoke(main, shlex.split(command))
        assert result.exit_code == 0, result.output
        printed = "" if silenced else result.output
        printed, shown = (COUNT.sub(r"\1", text) for text in (printed, shown))
        assert NUMBER.sub("", printed).split() == NUMBER.sub("", shown).split()
        figures = [list(map(float, NUMBER.findall(text))) for text in (printed, shown)]
        assert figures[0] == pytest.approx(figures[1], abs=0.03)


@pytest.mark.parametrize(
    "page",
    [
        "README.md",
        "docs/python.md",
        "docs/robots.md",
        "docs/home.md",
        "docs/affordances.md",
        "docs/substitutes.md",
    ],
)
def test_python_examples_run(page):
    build(["frying pan", "saucepan", "mug"], "house").save("home.bln")
    exec("\n".join(blocks(page, "python")), {})


def test_the_example_queries_have_answers():
    network = build(["broom", "knife"])
    for query in blocks("docs/queries.md", "text")[0].splitlines():
        assert network.query(query).answers


@pytest.mark.parametrize(
    "module",
    [
        "knowledge.pack.spelling",
        "knowledge.lexicon.disambiguation",
        "knowledge.actions",
        "bln.drawing.style",
    ],
)
def test_docstring_examples(module):
    failed, tried = doctest.testmod(importlib.import_module(f"situated.{module}"))
    assert (failed, tried > 0) == (0, True)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]+)#?([^)]*)\)", page.read_text("utf-8")):
        assert (page.parent / target).exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", (page.parent / target).read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_every_command_is_in_the_reference():
    text = (ROOT / "docs/commands.md").read_text(encoding="utf-8")
    assert [name for name in main.commands if f"`{name}" not in text] == []


def test_every_method_is_in_the_reference():
    text = (ROOT / "docs/python.md").read_text(encoding="utf-8")
    assert [name for name in dir(Network) if name[0] != "_" and f"`{name}" not in text] == []
