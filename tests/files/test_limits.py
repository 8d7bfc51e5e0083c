"""The limits are all on one page, and what is past one is refused."""

import itertools
import re
import zipfile
from pathlib import Path

import pytest

from situated.bln import load, read_observations, read_seeds
from situated.bln.io import version_1
from situated.bln.io.detections import detections_from
from situated.bln.model.rules import parse_rule
from situated.common import files, limits
from situated.common.errors import LimitError

PACKAGES = ("common", "bln", "knowledge", "inference", "scenarios", "cli")


def test_the_page_states_every_limit_and_no_other():
    root = Path(limits.__file__).parents[1]
    source = "".join(p.read_text("utf-8") for name in PACKAGES for p in (root / name).rglob("*.py"))
    page = (Path(__file__).parents[2] / "docs" / "limits.md").read_text("utf-8")
    defined = re.findall(r"(?m)^(MAX_\w+) = (.*)", source)
    stated = re.findall(r"(?m)^- `(MAX_\w+)`: ([\d,]+) ", page)
    assert sorted(stated) == sorted((name, f"{int(value):,}") for name, value in defined)


def test_an_amount_may_be_too_large_for_a_float():
    with pytest.raises(LimitError, match="too many entries: over 10"):
        limits.check_limit("entries", 10**400, 5)


def test_a_seed_file_may_reach_the_limit_and_not_pass_it(tmp_path):
    path = tmp_path / "seeds.txt"
    path.write_text("".join(f"pan{n}\n" for n in range(limits.MAX_SEEDS)))
    assert len(read_seeds(path)) == limits.MAX_SEEDS
    path.write_text(path.read_text() + "sock")
    with pytest.raises(LimitError, match="seed words: 5,001"):
        read_seeds(path)


def test_a_long_log_is_refused_before_it_is_parsed(tmp_path):
    (tmp_path / "log").write_text("{\n" * (limits.MAX_LINES + 1))
    with pytest.raises(LimitError, match="lines in"):
        read_observations(tmp_path / "log")


def test_a_long_rule_is_refused_before_it_is_matched():
    with pytest.raises(LimitError, match="characters in a rule"):
        parse_rule("P(" + ")=" * limits.MAX_QUERY_CHARACTERS)


def test_endless_detections_are_refused():
    with pytest.raises(LimitError, match="detections"):
        detections_from(itertools.repeat({"hypotheses": {"pan": 0.5}}))


@pytest.mark.skipif(not Path("/dev/zero").exists(), reason="needs a stream with no end")
def test_an_endless_stream_is_refused(monkeypatch):
    monkeypatch.setattr(files, "MAX_TEXT_FILE_BYTES", 1000)
    with pytest.raises(LimitError, match="characters in /dev/zero"):
        files.read_text("/dev/zero")


def test_a_network_is_measured_before_it_is_unpacked(tmp_path, monkeypatch):
    monkeypatch.setattr(version_1, "MAX_NETWORK_BYTES", 1000)
    with zipfile.ZipFile(tmp_path / "big.bln", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("network.json", " " * 1001)
    with pytest.raises(LimitError, match=r"bytes in .*: 1,001"):
        load(tmp_path / "big.bln")
