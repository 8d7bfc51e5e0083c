"""What real detectors send, from the file to the command's answer."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from situated.bln import build, read_detections
from situated.cli.main import main

INPUTS = Path(__file__).parent / "inputs"


def scene(name, condition="UsedFor(x,Cut)", *options):
    result = CliRunner().invoke(main, ["scene", str(INPUTS / name), condition, *options, "--json"])
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


@pytest.mark.parametrize(
    ("name", "options", "knife"),
    [
        ("ros-detections-json.json", [], "a"),
        ("ros-topic-echo.yaml", [], "detection_1"),
        ("ultralytics-json.json", [], 7),
        ("coco-results.json", ["--classes", "coco"], "detection_1"),
        ("numeric-class-ids.json", ["--classes", "coco80"], "a"),
    ],
)
def test_the_knife_cuts_about_as_surely_as_it_was_seen(name, options, knife):
    first, *others = scene(name, "UsedFor(x,Cut)", *options)["matches"]
    assert (first["id"], first["label"]) == (knife, "knife")
    assert first["probability"] == pytest.approx(0.89, abs=0.06)
    assert all(other["probability"] < 0.4 for other in others)


def test_a_bare_number_is_never_a_word():
    found = scene("numeric-class-ids.json")
    assert found["senses"] == {}
    assert sorted(found["unknown_labels"]) == ["0", "15", "43", "44"]
    assert all("class number" in reason for reason in found["unknown_labels"].values())


def test_a_label_means_the_same_with_a_number():
    found = {
        match["id"]: match["probability"] for match in scene("numbered-labels.json")["matches"]
    }
    plain = [{"id": n, "hypotheses": [[n, 0.9]]} for n in ("butterknife", "knife", "spoon")]
    expected = build(["knife"]).scene(plain).which("UsedFor(x,Cut)")
    expected = {match.id: match.probability for match in expected}
    assert [found[name] for name in "abc"] == pytest.approx(
        [expected[name] for name in ("butterknife", "knife", "spoon")], abs=0.02
    )
    assert min(found["a"], found["b"]) > 0.5 > found["c"]


def test_paper_and_soap_are_no_food():
    found = scene("paper-is-food.json", "IsA(x,Food)", "--environment", "kitchen")["matches"]
    assert [match["id"] for match in found if match["probability"] > 0.1] == ["apple"]


def test_the_size_of_a_box_is_evidence():
    def detection(metres):
        results = [{"hypothesis": {"class_id": "bottle", "score": 1.0}}]
        return {
            "id": str(metres),
            "results": results,
            "bbox": {"size": dict.fromkeys("xyz", metres)},
        }

    found = build(["bottle"]).scene([detection(0.1), detection(0.45)]).which("HasProperty(x,Small)")
    assert [(match.id, round(match.probability)) for match in found] == [("0.1", 1), ("0.45", 0)]


def test_a_spreadsheets_track_is_a_whole_number(tmp_path):
    (tmp_path / "scene.csv").write_text("id,label,score,track\na,cup,.9,7.0\nb,cup,.9,007\n")
    assert [found["track"] for found in read_detections(tmp_path / "scene.csv")] == [7, "007"]


def test_json_may_come_in_a_markdown_fence(tmp_path):
    path = INPUTS / "ultralytics-json.json"
    (tmp_path / "scene.json").write_text(f"```json\n{path.read_text()}\n```\n")
    assert read_detections(tmp_path / "scene.json") == read_detections(path)
