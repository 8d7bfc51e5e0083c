"""What detectors send: our own layout, ROS messages, Ultralytics' JSON and COCO results."""

import re
from collections.abc import Iterable, Mapping
from itertools import islice
from numbers import Integral
from reprlib import repr as brief
from typing import Any

from ...common.errors import FileError, InputError
from ...common.files import PathLike, read_text
from ...common.limits import MAX_SEEDS, check_limit
from ...common.tables import Row, find_header, rows_in
from ..tasks.scenes import Detection
from ..updates.stamps import is_no_track
from .classes import Classes, class_names, renamed
from .documents import Unquoted, document_in, is_document, number_in, number_of

_COLUMNS = ("id", "label", "score")
# A name comes before a number, since it does not depend on how the classes are counted.
_LABEL_FIELDS = ("label", "class_name", "name", "class_id", "category_id", "class")
_TRACK_FIELDS = ("track", "track_id", "tracking_id")
_MESSAGE_END = re.compile(r"^---[ \t]*$", re.MULTILINE)


def detections_from(value: Any, classes: Classes = None) -> list[Detection]:
    """Read a list of detections, or a message or mapping that has one under `detections`.

    `classes` is as for `class_names`. A class number that it does not name stays as its digits.
    """
    items = _items(value)
    names = class_names(classes)
    # Some ROS nodes fill `id` with the class or a constant. Ids that repeat are no tracks.
    ids = [str(track) for item in items if (track := _ros_id(item)) is not None]
    has_ros_ids = len(set(ids)) == len(ids)
    found: dict[str, Detection] = {}
    for number, item in enumerate(items, start=1):
        detection = _detection(item, number, names, has_ros_ids)
        if found.setdefault(str(detection.id), detection) is not detection:
            raise InputError(f"two detections have the id {detection.id!r}")
    labels = {label for detection in found.values() for label in detection.scores}
    check_limit("different labels", len(labels), MAX_SEEDS)
    return list(found.values())


def read_detections(path: PathLike, classes: Classes = None) -> list[dict[str, Any]]:
    """A file's detections, each with "id", "hypotheses" and, if known, "track" and "size_cm"."""
    text = read_text(path)
    if find_header(text, _COLUMNS):
        document = _table(rows_in(text, path, _COLUMNS))
    elif is_document(text):
        document = document_in(_last_message(text), path)
    else:
        document = None
    if not isinstance(document, list | dict):
        raise FileError(
            f"{path} is neither JSON, YAML nor a table with a header line that has the columns "
            + ", ".join(_COLUMNS)
        )
    if isinstance(document, dict) and "detections" not in document:
        raise FileError(
            f'{path} must hold a list of detections, bare or under "detections", or be a table '
            f"with the columns {', '.join(_COLUMNS)}"
        )
    return [_plain(detection) for detection in detections_from(document, classes)]


def _plain(detection: Detection) -> dict[str, Any]:
    fields = {
        "id": detection.id,
        "hypotheses": [[label, score] for label, score in detection.scores.items()],
        "track": detection.track,
        "size_cm": detection.size_cm,
    }
    return {key: value for key, value in fields.items() if value is not None}


def _last_message(text: str) -> str:
    """The latest message of `ros2 topic echo`, after blank lines that keep its line numbers."""
    parts = _MESSAGE_END.split(text)
    while len(parts) > 1 and not re.search(r"(?m)^ *[^#\s]", parts[-1]):
        parts.pop()
    return "\n" * sum(part.count("\n") for part in parts[:-1]) + parts[-1]


def _table(rows: list[Row]) -> list[dict[str, Any]]:
    found: dict[str, dict[str, Any]] = {}
    for where, cells in rows:
        if empty := [name for name in _COLUMNS if not cells[name]]:
            raise FileError(f"{where}: the {empty[0]} is empty")
        cell = cells["score"]
        score = number_in(cell.removesuffix("%"))
        full = 100 if "%" in cell else 1
        if score is None or not 0 <= score <= full:
            raise FileError(f"{where}: the score '{cell}' is not a number from 0 to 1")
        detection = found.setdefault(cells["id"], {"id": cells["id"], "hypotheses": []})
        detection["hypotheses"].append((cells["label"], score / full))
        for field in (*_TRACK_FIELDS, "size_cm"):
            if cell := cells.get(field.replace("_", " "), ""):
                value = Unquoted(cell.replace(",", "."))
                if detection.setdefault(field, value) != value:
                    raise FileError(f"{where}: '{cells['id']}' has another {field} further up")
    return list(found.values())


def _items(value: Any) -> list[Any]:
    value = _field(value, "detections", default=value)
    if isinstance(value, str | bytes | Mapping) or not isinstance(value, Iterable):
        raise InputError('a scene is a list of detections, each {"id": ..., "hypotheses": [...]}')
    items = list(islice(value, MAX_SEEDS + 1))
    images = {str(_field(item, "image_id")) for item in items if not _is_own_layout(item)}
    if len(images) > 1:
        raise InputError(
            f"these results are for several images ({', '.join(sorted(images)[:3])}): "
            "a scene is one image, so keep those of one image_id"
        )
    check_limit("detections", len(items), MAX_SEEDS)
    if any(isinstance(item, str) and item == "..." for item in items):
        raise InputError("the list of detections is cut short: use ros2 topic echo --full-length")
    return items


def _detection(item: Any, number: int, names: Mapping[str, str], has_ros_ids: bool) -> Detection:
    hypotheses = _field(item, "hypotheses", "scores", "results")
    if hypotheses is None:
        if _field(item, *_LABEL_FIELDS) is None:
            raise InputError(f'detection {number} needs "hypotheses": [[label, score], ...]')
        hypotheses = [item]
    track = _track(_field(item, *_TRACK_FIELDS), number)
    if track is None and has_ros_ids:
        track = _ros_id(item)
    name = None if _is_ros_layout(item) else _field(item, "id")
    if name is None and not _is_own_layout(item):
        name = track
    if not isinstance(name, str | Integral | None) or isinstance(name, bool):
        raise InputError(f"the id of detection {number} must be text or a whole number")
    name = f"detection_{number}" if name is None else _text_or_int(name)
    return Detection(name, _scores(hypotheses, name, names), track, _size_cm(item, name))


def _is_own_layout(item: Any) -> bool:
    return _field(item, "hypotheses", "scores") is not None


def _is_ros_layout(item: Any) -> bool:
    return not _is_own_layout(item) and _field(item, "results", "class_name") is not None


def _ros_id(item: Any) -> str | int | None:
    """In ROS messages, `id` stays the same from one message to the next: it is the track."""
    value = _field(item, "id") if _is_ros_layout(item) else None
    is_track = isinstance(value, str | Integral) and not is_no_track(value)
    return _text_or_int(value) if is_track else None


def _track(value: Any, number: int) -> str | int | None:
    # A column of whole numbers that has gaps is often saved as 7.0. But 007 is not 7.
    is_number = not isinstance(value, str) or value.endswith(".0")
    if is_number and (whole := number_of(value)) is not None and whole % 1 == 0:
        value = int(whole) if isinstance(value, str) else int(value)
    if is_no_track(value):
        return None
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise InputError(f"the track of detection {number} must be text or a whole number")
    return _text_or_int(value)


def _scores(hypotheses: Any, name: str | int, names: Mapping[str, str]) -> dict[str, float]:
    pairs = list(hypotheses.items()) if isinstance(hypotheses, Mapping) else hypotheses
    if not isinstance(pairs, list | tuple):
        raise InputError(f"the hypotheses of {name!r} must be a list of [label, score] pairs")
    scores: dict[str, float] = {}
    for given in pairs:
        pair = given
        if not isinstance(given, list | tuple):
            inner = _field(given, "hypothesis", default=given)
            # Up to ROS 2 Foxy, a hypothesis has its class under `id`.
            label = _field(inner, *_LABEL_FIELDS, "id")
            pair = label, _field(inner, "score", "confidence")
        if len(pair) != 2 or not isinstance(pair[0], str | Integral) or isinstance(pair[0], bool):
            raise InputError(
                f"each hypothesis of {name!r} must be [label, score], not {brief(given)}"
            )
        label, score = renamed(str(pair[0]), names), number_of(pair[1])
        if score is None or not 0 <= score <= 1:
            raise InputError(f"the score of '{label}' for {name!r} must be a number from 0 to 1")
        scores[label] = max(scores.get(label, 0.0), score)
    return scores


def _size_cm(item: Any, name: str | int) -> float | None:
    """As given, or the longest side of a 3D box. A 2D box is in pixels, and says nothing."""
    sides, unit = [_field(item, "size_cm", default=0)], 1
    box = _field(_field(item, "bbox3d", "bbox"), "size")
    if _field(item, "size_cm") is None and _is_ros_layout(item) and _field(box, "z") is not None:
        sides, unit = [_field(box, axis, default=0) for axis in "xyz"], 100
    # Depth cameras send NaN where they measured nothing, and an unset box is all zeros.
    if any(str(side).lower().lstrip("-.") in ("nan", "inf") for side in sides):
        return None
    lengths = [length for side in sides if (length := number_of(side)) is not None and length >= 0]
    if len(lengths) < len(sides):
        raise InputError(f"the size of {name!r} must be a positive number")
    return round(max(lengths) * unit, 4) or None


def _field(record: Any, *names: str, default: Any = None) -> Any:
    """The first of these fields that is filled, in a mapping or in a message object."""
    for name in names:
        value = record.get(name) if isinstance(record, Mapping) else getattr(record, name, None)
        if value is not None and not (isinstance(value, str) and not value):
            return value
    return default


def _text_or_int(value: Any) -> str | int:
    return str(value) if isinstance(value, str) else int(value)
