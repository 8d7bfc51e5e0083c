"""Taking in a map, drawing it, the commands, and the example."""

import json
import runpy
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from situated.bln import SituatedError, load
from situated.cli.main import main


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def answer(*arguments):
    result = run(*arguments, "--json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


@pytest.fixture
def saved(network, tmp_path):
    network.save(tmp_path / "home.bln")
    return tmp_path / "home.bln"


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("box_1,box,box_2\nbox_2,box,box_1", "line 3: the places form a cycle"),
        ("desk_1,desk,study_9", "line 3: 'desk_1' is within 'study_9'"),
        ("desk_1,desk,attic", "line 3: 'desk_1' is within 'attic'"),
        ("Hall_1,hallway,", "line 3: the id 'Hall_1' is used twice"),
        ("qzxv_1,,hall_1", "line 3: give 'qzxv_1' a kind"),
    ],
)
def test_a_bad_map_is_refused_at_its_line_and_changes_nothing(saved, tmp_path, rows, cause):
    (tmp_path / "map.csv").write_text(f"id,kind,within\nhall_1,hallway,\n{rows}\n")
    before, result = saved.read_bytes(), run("map", tmp_path / "map.csv", "-n", saved)
    assert result.exit_code == 1
    assert cause in result.output
    assert saved.read_bytes() == before


def test_a_map_may_use_simulators_names_and_words_for_rooms(network, tmp_path):
    (tmp_path / "map.csv").write_text("id,room,x,y\nCounterTop_1,kitchen,1,2\nTotal,,1,2\n")
    home = network.with_map(tmp_path / "map.csv")
    assert home.places == {"CounterTop_1": "counter"}
    assert home.locate("toaster")[0][::3] == ("CounterTop_1", "kitchen")


def test_the_commands_give_the_python_apis_answers(saved, examples):
    assert "fridge_1" in answer("map", examples / "flat.yaml", "-n", saved)["places"]
    answer("prefer", "shirt", "basket_1", "-n", saved)
    home, among = load(saved), ["desk_1", "bed_1", "basket_1"]
    found = answer("locate", "keys", "--among", ",".join(among), "--start", "hall_1", "-n", saved)
    assert found == [p._asdict() for p in home.locate("keys", among=among, start="hall_1")]
    assert (
        answer("put-away", "blouse", "--among", ",".join(among), "-n", saved)[0]["name"] == among[2]
    )
    assert "fridge" in run("put-away", "milk").output


def test_the_picture_shows_each_place_with_its_chance(flat, network):
    home = flat.with_map([{"id": "<b>&", "kind": "desk", "within": "hall_1"}])
    picture = ElementTree.fromstring(home.draw(locate="milk", start="hall_1"))
    texts = [text.text for text in picture.iter("{http://www.w3.org/2000/svg}text")]
    names = [text.rpartition(". ")[2] for text in texts]
    assert set(home.places) <= set(names)
    shown = texts[names.index("fridge_1") + 1]
    assert float(shown) == pytest.approx(home.locate("milk")[0].probability, abs=0.005)
    with pytest.raises(SituatedError, match="no map"):
        network.draw(locate="milk")


def test_the_example_runs(examples, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(examples / "flat.py"))
    printed = capsys.readouterr().out
    for line in ("with: scissors", "mug_3 is at: nightstand_1", "sweater: basket_1"):
        assert line in printed
    assert load("flat.bln").put_away("teddy bear")[0].name == "chest_1"
    assert run("draw", "-n", "flat.bln", "--locate", "keys").output.startswith("<svg")
