"""The metrics, the tables, and the accuracy that the built-in sets must keep."""

import csv
import json

import numpy as np
import pytest
from scipy.stats import spearmanr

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


def test_spearman_is_scipys_with_ties_and_the_best_threshold_is_found():
    other = np.array([3, 1, 1, 2, 0])
    assert metrics.spearman(SCORES, other) == pytest.approx(spearmanr(SCORES, other)[0])
    assert metrics.spearman(SCORES, 0 * other) is None
    assert metrics.best_accuracy(LABELS, SCORES) == 4 / 5


def scored(tmp_path, name, text, title):
    (tmp_path / name).write_text(text)
    return rows(evaluate([tmp_path / name], profiles=["default"]), title)


def test_a_search_is_scored_beside_the_best_orders(tmp_path):
    text = "object,place,count\nmilk,fridge,3\nmilk,bed,1\npillow,bed,5\n"
    [row] = scored(tmp_path, "own.csv", text, "own: places opened")
    assert row["default"] == row["best possible"] == ((3 * 1 + 1 * 2) / 4 + 1) / 2
    assert row["best fixed order"] == ((3 * 2 + 1 * 1) / 4 + 1) / 2


def test_sizes_are_compared_by_rank(tmp_path):
    text = "object;size;heavy\ncoin;1;3\nmug;2;2\nsofa;3;1\n"
    row = scored(tmp_path, "own.csv", text, "own: Spearman")[0]
    assert (row["size"], row["mass"]) == pytest.approx((1, -1))


def test_jobs_count_harm_and_wrong_silence(tmp_path):
    # The labels are wrong on purpose, so that each count has something to count.
    header = "missing,purpose,available,acceptable,harmful\n"
    text = f"{header}mug,drink tea,teacup|fork,,teacup\nmug,drink tea,sock,sock,\n"
    row = scored(tmp_path, "own.csv", text, "own: the first offer")[0]
    assert (row["right at the top"], row["cases with harm"], row["wrongly empty"]) == (0, 1, 1)


def test_swaps_and_tidyings_are_read_and_scored(tmp_path):
    text = "missing,substitute,label\nlemon,lime,1\nlemon,flour,0\n"
    assert scored(tmp_path, "own.csv", text, "own: whether")[0]["AUC"] == 1
    tidying = {
        "receptacles": ["box", "shelf"],
        "seen": [["apple", "box"], ["shirt", "shelf"]],
        "unseen": [["pear", "box"], ["sweater", "shelf"], ["peach", "shelf"]],
    }
    assert scored(tmp_path, "own.jsonl", json.dumps(tidying), "own: unseen")[0]["default"] == 2 / 3


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("own.csv", "object,size,heavy\nmug,big,1", "line 2: the size must be a number"),
        ("own.csv", "object,place,count\nmug,sink,0", "no count above 0"),
        ("own.csv", "missing,purpose,available,acceptable,harmful\na,,b,,c", "'c' is harmful but"),
        ("own.jsonl", '{"seen": []}', "line 1: expected JSON"),
    ],
)
def test_a_faulty_file_of_labels_is_refused(tmp_path, name, text, message):
    with pytest.raises(SituatedError, match=message):
        scored(tmp_path, name, text, "")


def test_the_built_in_sets_keep_their_accuracy():
    evaluation = evaluate(profiles=["default"])
    assert evaluation.unknown_words == {}
    assert rows(evaluation, "Table 2")[-1]["default F1"] >= 0.8
    assert all(row["default"] > row["always no"] for row in rows(evaluation, "Table 2"))
    assert rows(evaluation, "Table 3")[-1]["default"] >= 0.93
    assert rows(evaluation, "Expected calibration")[0]["error"] < 0.05
    dangerous, *_, every_trap = rows(evaluation, "traps")
    assert (dangerous["default false yes"], every_trap["default"] >= 0.9) == (0, True)
    assert all(row["default"] >= 0.85 for row in rows(evaluation, "facts") if row["cells"] >= 80)
    assert rows(evaluation, "jobs: the first")[0]["right at the top"] >= 0.75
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
