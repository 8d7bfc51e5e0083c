"""The default method, fitting, cross-validation and the command."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from situated.bln import SituatedError, build
from situated.cli.affordances import afford
from situated.cli.main import main
from situated.knowledge import Pack, UnknownWordError
from situated.knowledge.actions import affordances, fit_affordances
from situated.knowledge.actions import pairs as pairs_module
from situated.knowledge.actions.methods import METHODS
from situated.knowledge.actions.model import AffordanceModel
from situated.knowledge.actions.pairs import read_pairs, resolve
from situated.knowledge.actions.patterns import Cluster, all_patterns
from situated.scenarios.affordances import Answers, figures, folds_of, held_out

GOLD = Path(__file__).parents[3] / "shared" / "data" / "gold"
OBJECTS = ["knife", "apple", "shirt", "house", "guitar", "bus"]
TRUE = {
    "cut": ["knife", "apple"],
    "eat": ["apple"],
    "wear": ["shirt"],
    "lift": ["knife", "apple", "shirt", "guitar"],
}
LABELLED = [(name, action, name in able) for action, able in TRUE.items() for name in OBJECTS]


def run(*arguments):
    return CliRunner().invoke(main, ["afford", *map(str, arguments)])


@pytest.fixture
def labels(tmp_path):
    path = tmp_path / "labels.csv"
    rows = [f"{name},{action},{int(label)}\n" for name, action, label in LABELLED]
    path.write_text("object,action,label\n" + "".join(rows))
    return path


@pytest.mark.parametrize(
    ("action", "able", "unable"),
    [("lift", "cup", "church"), ("ride", "horse", "cup"), ("chop", "tomato", "bus")],
)
def test_actions_that_were_never_labelled(action, able, unable):
    yes, no = affordances([(able, action), (unable, action)])
    assert 1 > yes > 0.5 > no > 0


def test_a_tomato_can_be_cut_but_is_no_knife():
    assert affordances([("tomato", "cut")])[0] > 0.5
    network = build(["knife", "tomato", "cleaver"])
    assert network.query("P(UsedFor(x,Cut) | IsA(x,Tomato))").probability < 0.5
    offered = network.substitutes("knife", purpose="cut", among=["tomato", "cleaver"])
    assert [found.name for found in offered] == ["cleaver"]


@pytest.mark.parametrize("method", METHODS)
def test_a_pair_scores_the_same_alone_and_in_any_block(method, monkeypatch):
    pairs = [pair[:2] for pair in LABELLED[::7]]
    together = affordances(pairs, method)
    monkeypatch.setattr(pairs_module, "_OBJECTS_PER_BLOCK", 3)
    monkeypatch.setattr(pairs_module, "_ACTIONS_PER_BLOCK", 2)
    assert affordances(pairs[::-1], method)[::-1] == pytest.approx(together, abs=1e-4)
    assert affordances(pairs[:1], method) == pytest.approx(together[:1], abs=1e-4)


def test_spellings_and_synonyms_agree():
    pairs = [("frying pan", "wash"), ("Frying_pans", "Washing"), ("skillet", "to wash")]
    assert np.ptp(affordances(pairs)) < 1e-6
    assert affordances([]) == []


def test_the_signals_add_up_to_the_probability():
    log_odds = sum(AffordanceModel.open().explain("rope", "pull").signals.values())
    assert affordances([("rope", "pull")]) == pytest.approx([1 / (1 + np.exp(-log_odds))], abs=1e-4)


@pytest.mark.parametrize(
    ("pairs", "message"),
    [
        (("knife", "cut"), "list of pairs"),
        ("knife", "list of pairs"),
        ([("knife",)], "list of pairs"),
        ([("knife", None)], "list of pairs"),
        ([("knife", "")], "no word"),
        ([("knife", "the")], "not the name of an action"),
        ([("knife", "cut")] * 100_001, "too many pairs"),
    ],
)
def test_bad_pairs_are_refused(pairs, message):
    with pytest.raises(SituatedError, match=message):
        affordances(pairs)


def test_an_unknown_word_is_an_error_with_suggestions():
    with pytest.raises(UnknownWordError, match="did you mean hammer"):
        affordances([("hammmer", "hit")])


def test_what_a_thing_is_made_for_can_be_done_with_it():
    pairs = [("frying pan", "saute"), ("whisk", "beat eggs"), ("mop", "clean"), ("sock", "saute")]
    *made_for, other = affordances(pairs)
    assert min(made_for) > 0.7 and other < 0.3


def test_a_model_of_format_1_keeps_what_it_was_taught():
    # Version 0.1 fitted it to the opposite of LABELLED's answers for "lift".
    model = AffordanceModel.open(Path(__file__).parent / "format_1.json")
    found = dict(
        zip(OBJECTS, affordances([(n, "lift") for n in OBJECTS], model=model), strict=True)
    )
    assert max(found[name] for name in TRUE["lift"]) < 0.1 < found["bus"] and found["house"] > 0.5
    wear, eat = affordances([("coat", "wear"), ("coat", "eat")], model=model)
    assert wear > 0.5 > eat


def test_fitting_follows_the_users_labels_and_survives_saving(tmp_path):
    contrary = [(name, action, not label) for name, action, label in LABELLED] * 50
    model = fit_affordances(contrary)
    fitted = affordances(LABELLED, model=model)
    assert [p < 0.5 for p in fitted] == [label for *_, label in LABELLED]
    model.save(tmp_path / "model.json")
    assert affordances(LABELLED, model=tmp_path / "model.json") == pytest.approx(fitted, abs=5e-3)
    with pytest.raises(SituatedError, match="labelled 1 and pairs labelled 0"):
        fit_affordances([("knife", "cut", 1)])


def test_folds_keep_objects_and_actions_apart():
    pairs = resolve([*LABELLED, ("knives", "cutting", 1)], Pack.open())
    for by, keys in (("object", pairs.things), ("action", pairs.actions)):
        assert len(set(zip(keys, folds_of(pairs, by), strict=True))) == len(set(keys))
    folds = folds_of(pairs, "pair")
    assert (len(set(folds)), folds[0]) == (10, folds[-1])


def test_a_held_out_pair_does_not_teach_its_own_answer():
    # Each pair has a pattern of its own, which only a leak could give a weight.
    found, labels = np.eye(4, len(all_patterns()), dtype=bool), np.array([True, True, False, False])
    assert Cluster({}).refitted({"found": found}, labels).scores({"found": found}).any()
    assert not held_out(Cluster({}), {"found": found}, labels, np.arange(4)).scores.any()


@pytest.mark.skipif(not GOLD.is_dir(), reason="needs the public gold sets")
@pytest.mark.parametrize("name", ["zhu", "text2afford"])
def test_targets_on_the_gold_sets(name):
    pack, model = Pack.open(), AffordanceModel.open()
    pairs = resolve(read_pairs(GOLD / f"{name}.tsv"), pack)
    found = figures(Answers.of(model.judge, model.measure(pairs, pack)), pairs)
    share = pairs.labels().mean()
    assert found["AUC"] >= 0.82
    assert found["F1"] >= 2 * share / (1 + share) + 0.15


def test_the_command_explains_one_pair():
    answer = json.loads(run("knife", "cut", "--json").stdout)
    assert answer["probability"] == pytest.approx(affordances([("knife", "cut")])[0])
    assert "knife -UsedFor-> cut" in [found["example"] for found in answer["patterns"]]
    assert "knife -UsedFor-> cut" in run("knife", "cut").stdout
    [choices] = [option.type.choices for option in afford.params if option.name == "method"]
    assert list(choices) == list(METHODS)


def test_an_unknown_label_is_reported_by_line_and_the_rest_are_scored(tmp_path):
    path = tmp_path / "pairs.csv"
    text = "\ufeffMy pairs\r\nAction;Object\r\ncut;knife\r\n\r\ncut;xqzzy\r\n;cup\r\neat;apple\r\n"
    path.write_bytes(text.encode())
    result = run("--pairs", path, "--json")
    answer = json.loads(result.stdout)
    assert result.exit_code == 0
    assert [pair["object"] for pair in answer["pairs"]] == ["knife", "apple"]
    assert [pair["where"][-6:] for pair in answer["skipped"]] == ["line 5", "line 6"]
    assert "line 5: unknown word 'xqzzy'" in result.stderr


def test_a_row_with_an_unreadable_answer_or_another_relation_is_skipped(tmp_path):
    path = tmp_path / "gold.csv"
    rows = ["Affords,knife,cut,maybe", "AtLocation,sock,drawer,1", "Affords,apple,eat,yes"]
    path.write_text("\n".join(["relation,object,concept,label", *rows]))
    pairs = resolve(read_pairs(path), Pack.open(), labelled=True)
    assert [pair[:3] for pair in pairs.pairs] == [("apple", "eat", True)]
    assert "line 2: label: expected 1 or 0" in pairs.problems[0]
    assert "line 3: the relation is AtLocation" in pairs.problems[1]


@pytest.mark.parametrize("method", METHODS)
def test_the_command_fits_and_uses_a_model(method, labels, tmp_path):
    model = tmp_path / "model.json"
    assert run("--pairs", labels, "--method", method, "--fit", model).exit_code == 0
    answer = json.loads(run("--pairs", labels, "--model", model, "--json").stdout)
    expected = affordances(LABELLED, model=fit_affordances(LABELLED, method))
    assert answer["method"] == method
    assert [pair["probability"] for pair in answer["pairs"]] == pytest.approx(expected, abs=5e-3)


def test_the_command_prints_table_1(labels):
    answer = json.loads(run("--pairs", labels, "--cross-validate", "--json").stdout)
    methods, patterns, clusters = (table["rows"] for table in answer["tables"])
    always = {"accuracy": 8 / 24, "recall": 1, "precision": 8 / 24, "F1": 16 / 32, "AUC": 0.5}
    assert methods[0] == {"method": "always yes", **always}
    assert {row["method"].split(",")[0] for row in methods[1:]} == set(METHODS)
    assert len(patterns) == 20
    assert [row["cluster"] for row in clusters] == ["RelatedTo-Synonym", "UsedFor-Synonym"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("knife", "an object and an action"),
        ("knife cut --cross-validate", "give --pairs"),
        ("knife cut --threshold nan", "above 0 and below 1"),
        ("knife cut --top-k 3", "embedding"),
        ("knife cut --cluster UsedFor", "goes with the method patterns"),
        ("knife cut --method patterns --cluster IsA", "unknown relation"),
        ("knife cut --model {}", "not an affordance model"),
        ("--pairs {} --fit {}", "is an input too"),
    ],
)
def test_the_command_refuses(arguments, message, labels):
    result = run(*(labels if word == "{}" else word for word in arguments.split()))
    assert result.exit_code != 0
    assert message in result.stderr


def test_scoring_by_default_imports_nothing_heavy():
    code = (
        "import sys; from situated.knowledge.actions import affordances;"
        "affordances([('knife', 'cut')]);"
        "sys.exit(any(name in sys.modules for name in ('scipy', 'networkx', 'nltk')))"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
