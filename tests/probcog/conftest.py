import json
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from situated.cli.main import main


@pytest.fixture
def models(tmp_path, monkeypatch):
    """A working folder with a copy of the small models, and a way to spoil one of them."""
    shutil.copytree(Path(__file__).parent / "models", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)

    def edit(name, old, new):
        text = Path(name).read_text()
        assert old in text
        Path(name).write_text(text.replace(old, new, 1))

    return edit


@pytest.fixture
def run():
    def result_of(*arguments):
        result = CliRunner().invoke(main, [*map(str, arguments), "--json"], catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return json.loads(result.output[result.output.index("{") :])

    return result_of


@pytest.fixture
def refusal():
    def message_of(*arguments):
        result = CliRunner().invoke(main, arguments, catch_exceptions=False)
        assert result.exit_code != 0
        return result.output

    return message_of


@pytest.fixture
def published():
    folder = Path(__file__).parents[3] / "shared" / "data" / "probcog"
    if not folder.is_dir():
        pytest.skip("needs ProbCog's example models")
    return folder
