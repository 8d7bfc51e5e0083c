"""Each detector's layout gives the same detections."""

import json
from types import SimpleNamespace

import numpy as np
import pytest

from situated.bln.io.classes import is_class_number
from situated.bln.io.detections import Detection, detections_from, read_detections
from situated.common.errors import LimitError, SituatedError

BOX = {"size": {"x": 0.02, "y": 0.31, "z": 0.01}}
KNIFE = {"class_id": "knife", "score": 0.9}
ECHO = """header:
  frame_id: camera
detections:
- results:
  - hypothesis:
      class_id: {label}
      score: 9.0e-01
  bbox: {{size_x: 5.0, size_y: 9.0}}
  id: '007'
---
"""


def as_message(value):
    if isinstance(value, dict):
        return SimpleNamespace(**{key: as_message(inner) for key, inner in value.items()})
    return [as_message(inner) for inner in value] if isinstance(value, list) else value


def saved(folder, text, name="scene"):
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name


@pytest.mark.parametrize(
    ("item", "name", "track", "size"),
    [
        ({"id": "d1", "hypotheses": [["knife", 0.9]]}, "d1", None, None),
        ({"hypotheses": [KNIFE], "track": 3, "size_cm": 20}, "detection_1", 3, 20),
        ({"id": "a", "results": [{"hypothesis": KNIFE}], "bbox": BOX}, "a", "a", 31),
        ({"id": "", "results": [{"hypothesis": KNIFE}], "bbox": {}}, "detection_1", None, None),
        ({"tracking_id": "4", "results": [{"id": 43, "score": 0.9}]}, "4", "4", None),
        ({**KNIFE, "class_id": 0, "class_name": "knife", "id": "5", "bbox3d": BOX}, "5", "5", 31),
        (
            {"class_name": "knife", "score": 0.9, "id": "-1", "bbox": {"size": {"x": 9, "y": 9}}},
            *("detection_1", None, None),
        ),
        ({"name": "knife", "class": 1, "confidence": 0.9, "track_id": 0}, 0, 0, None),
        ({"image_id": 1, "category_id": 43, "score": 0.9}, "detection_1", None, None),
    ],
)
def test_layouts_as_mappings_objects_and_files(tmp_path, item, name, track, size):
    message, expected = {"detections": [item]}, [Detection(name, {"knife": 0.9}, track, size)]
    from_file = read_detections(saved(tmp_path, json.dumps(message)), "coco80")
    for value in ([item], message, as_message(message), expected):
        assert detections_from(value, "coco80") == expected
    assert detections_from(from_file) == expected


def test_the_last_echoed_message_is_the_scene(tmp_path):
    path = saved(tmp_path, ECHO.format(label="spoon") + ECHO.format(label="knife"))
    assert read_detections(path) == [{"id": "007", "hypotheses": [["knife", 0.9]], "track": "007"}]


def test_a_table(tmp_path):
    text = "Shelf\nID;Label;Score;Track ID;size_cm\nd1;mug;80%;7;9,5\nd1;bowl;0,1;;\n"
    assert read_detections(saved(tmp_path, text)) == [
        {"id": "d1", "hypotheses": [["mug", 0.8], ["bowl", 0.1]], "track": "7", "size_cm": 9.5}
    ]


def test_ros_ids_that_repeat_are_no_tracks():
    found = detections_from([{"id": "knife", "results": [KNIFE]}] * 2)
    assert [(one.id, one.track) for one in found] == [("detection_1", None), ("detection_2", None)]


@pytest.mark.parametrize("side", [0.0, float("nan")])
def test_an_unmeasured_box_gives_no_size(side):
    item = {"results": [KNIFE], "bbox": {"size": dict.fromkeys("xyz", side)}}
    assert detections_from([item])[0].size_cm is None


def test_numpy_numbers():
    item = {"id": np.int64(2), "hypotheses": {np.int64(43): np.float32(0.5)}}
    assert detections_from([item]) == [Detection(2, {"43": 0.5})]


def test_class_numbers():
    assert all(map(is_class_number, ["0", "43", "-1", "15.0"]))
    assert not any(map(is_class_number, ["7 up", "mug", "", "iron.n.04"]))


def label_of(label, classes):
    [detection] = detections_from([{"hypotheses": [[label, 1]]}], classes)
    return next(iter(detection.scores))


@pytest.mark.parametrize(
    ("label", "classes", "expected"),
    [
        (49, "coco", "knife"),
        (90, "coco", "toothbrush"),
        (12, "coco", "12"),
        ("0", "coco80", "person"),
        ("64", "coco80", "computer mouse"),
        (1, ["mug", "bowl"], "bowl"),
        (1, {1: "mouse", "Mouse": "mouse.n.04"}, "mouse.n.04"),
    ],
)
def test_classes(label, classes, expected):
    assert label_of(label, classes) == expected


@pytest.mark.parametrize(
    "text",
    [
        "# Note: ours\nmug\nbowl\n\n",
        "name\nn/a\nbowl\n",
        "5 mug\n1 bowl\n",
        "path: ../data\nnames:\n  0: no\n  1: bowl\n",
        "nc: 2\nnames: [mug, bowl]\n",
        '{"bowl": 1}',
        '{"categories": [{"id": 1, "name": "bowl"}]}',
        "Name;ID\nbowl;1\n",
        "label,sense\n1,bowl\n",
    ],
)
def test_class_files(tmp_path, text):
    assert label_of(1, saved(tmp_path, text)) == "bowl"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("mug\n\nbowl\n", "line 2 has no name"),
        ("mug,bowl\n", "line 1: expected one name"),
        ("id,name\n1,mug\n01,bowl", "two names"),
        ("", "no class names"),
    ],
)
def test_bad_class_files(tmp_path, text, message):
    with pytest.raises(SituatedError, match=message):
        label_of(1, saved(tmp_path, text))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (json.dumps([{"image_id": n, **KNIFE} for n in (1, 2)]), r"several images \(1, 2\)"),
        (json.dumps([{"id": 1, **KNIFE}, {"id": "1", **KNIFE}]), "two detections have the id"),
        ('[{"id": "a", "score": 0.5}]', 'detection 1 needs "hypotheses"'),
        ('[{"hypotheses": [["mug", "0.8"]]}]', "number from 0 to 1"),
        ('[{"hypotheses": ["mug"]}]', r"must be \[label, score\]"),
        ('[{"hypotheses": [], "size_cm": -1}]', "positive number"),
        ('{"objects": []}', 'under "detections"'),
        ("detections:\n- '...'\n", "--full-length"),
        (ECHO.format(label="mug") + "detections: ]\n", "line 11 is not valid YAML"),
        ("id,label,score\nd1,mug,80", "line 2: the score '80' is not a number"),
        ("id,class,score\nd1,mug,0.8", "columns id, label, score"),
    ],
)
def test_bad_scenes(tmp_path, text, message):
    with pytest.raises(SituatedError, match=message):
        read_detections(saved(tmp_path, text))


def test_an_endless_scene_is_refused():
    with pytest.raises(LimitError, match="detections"):
        detections_from(iter(lambda: {"hypotheses": []}, None))
