"""The metrics, the tables, and the accuracy that the built-in sets must keep."""

import csv

import numpy as np
import pytest

from situated.bln import SituatedError, build
from situated.scenarios import evaluate, metrics, write_labelling_template

LABELS = np.array([True, False, True, False, False])
SCORES = np.array([0.9, 0.8, 0.4, 0.4, 0.1])


def test_metrics_match_their_definitions():
    assert metrics.accuracy(LABELS, SCORES) == 3 / 5
    assert metrics.f1(LABELS, SCORES) == 2 * 1 / (2 + 2)
    assert metrics.average_precision(LABELS, SCORES) == (1 / 1 + 2 / 4) / 2
    assert metrics.area_under_roc(LABELS, SCORES) == (3 + 1.5) / 6
    gaps = abs(0.9 - 1) + abs(0.8 - 0) + abs(0.4 + 0.4 - 1) + abs(0.1 - 0)
    assert metrics.calibration_error(LABELS, SCORES) == pytest.approx(gaps / 5)


def test_groups_with_one_label_are_left_out_of_a_mean():
    groups = ["a", "a", "b", "b", "c"]
    assert metrics.mean_by_group(metrics.area_under_roc, LABELS, SCORES, groups) == (1 + 0.5) / 2


def rows(evaluation, title):
    return next(table.rows for table in evaluation.tables if table.title.startswith(title))


def test_the_built_in_sets_keep_their_accuracy():
    evaluation = evaluate(profiles=["default"])
    assert evaluation.unknown_words == {}
    assert rows(evaluation, "Table 2")[-1]["default F1"] >= 0.8
    assert all(row["default"] > row["always no"] for row in rows(evaluation, "Table 2"))
    assert rows(evaluation, "Table 3")[-1]["default"] >= 0.93
    assert rows(evaluation, "Expected calibration")[0]["error"] < 0.05
    dangerous, *_, every_trap = rows(evaluation, "traps")
    assert (dangerous["default false yes"], every_trap["default"] >= 0.9) == (0, True)
    assert rows(evaluation, "substitutions")[0]["right at the top"] >= 0.8


def test_a_users_scenario_is_scored_under_both_profiles(tmp_path):
    path = tmp_path / "shed.toml"
    path.write_text(
        '[candidates]\nUsedFor = ["dig", "drink", "cut"]\n'
        '[objects.spade]\nUsedFor = ["dig", "?cut"]\n[objects.qwzx]\nUsedFor = ["dig"]\n'
    )
    evaluation = evaluate([path])
    pooled = rows(evaluation, "Table 2")[-1]
    # The unknown object's true cell is counted, and missed.
    assert (pooled["cells"], pooled["default"], pooled["always no"]) == (5, 4 / 5, 3 / 5)
    assert list(evaluation.unknown_words) == ["qwzx"]
    evaluation.write_cells(tmp_path / "cells.csv")
    cells = list(csv.DictReader((tmp_path / "cells.csv").read_text().splitlines()))
    assert [cell["profile"] for cell in cells] == ["default"] * 5 + ["paper"] * 5


def test_a_filled_in_template_can_be_scored_and_is_never_overwritten(tmp_path):
    path, network = tmp_path / "labels.csv", build(["broom"])
    write_labelling_template([network], path)
    path.write_text(path.read_text().replace("UsedFor,broom,sweep,", "UsedFor,broom,sweep,1"))
    [row] = rows(evaluate([path], profiles=["default"]), "Gold facts")
    assert (row["cells"], row["default accuracy"]) == (1, 1)
    with pytest.raises(SituatedError, match="may hold labels"):
        write_labelling_template([network], path)
