"""Logs, scenes and tables of labels, as programs and spreadsheets save them."""

import numpy as np
import pytest

from situated.bln import SituatedError, read_detections, read_observations
from situated.bln.io.detections import detections_from
from situated.bln.model.rules import parse_rule
from situated.knowledge.actions.pairs import read_pairs
from situated.scenarios import read_labels

FACTS = "IsA(x,mug), !AtLocation(x,garage)"
SIGHTINGS = "object,relation,concept"


def read(reader, folder, text):
    (folder / "file").write_bytes(text.encode())
    return reader(folder / "file")


@pytest.mark.parametrize(
    "text",
    [
        f"```\n{FACTS} @ 017\n```\n",
        f'{{"Facts": "{FACTS}", "track_id": "017", "time": 3}}\n',
        f'[\n {{"facts": "{FACTS}",\n  "track": "017"}}\n]',
        f"facts;Track ID\n{FACTS};017\n",
        "Monday\r\n\r\nTrack;Object;Relation;Concept;Value;\r\n017;mug;at location;garage;No;\r\n",
        f"{SIGHTINGS},value,track\n# a, note, of, more, than, five\nmug,AtLocation,garage,0,017",
    ],
)
def test_each_form_of_log_gives_the_same_observation(tmp_path, text):
    assert [seen[:2] for seen in read(read_observations, tmp_path, text)] == [(FACTS, "017")]


def test_tracks_are_the_same_only_if_they_mean_the_same(tmp_path):
    tracks = {"17": "17", "17.0": "17", "017": "017", "0": "0", "NaN": None, "-1": None, "": None}
    text = f"{SIGHTINGS},track\n" + "".join(f"mug,AtLocation,sofa,{cell}\n" for cell in tracks)
    assert [seen.track for seen in read(read_observations, tmp_path, text)] == [*tracks.values()]


def test_scores_may_have_decimal_commas_and_ids_keep_their_zeros(tmp_path):
    text = "ID;Label;Score\n007;mug;0,8\n7;mug;25%\n007;bowl;1,25E-01\n"
    found = detections_from(read(read_detections, tmp_path, text))
    assert {one.id: one.scores for one in found} == {
        "007": {"mug": 0.8, "bowl": 0.125},
        "7": {"mug": 0.25},
    }


def test_a_detector_may_give_numpy_values():
    detection = {"id": np.int64(7), "hypotheses": [("mug", np.float32(0.5))]}
    assert detections_from([detection])[0][:2] == (7, {"mug": 0.5})


@pytest.mark.parametrize(
    "score", [10**400, float("nan"), -0.1, True, "0.5", None], ids=lambda s: str(s)[:9]
)
def test_a_score_is_a_number_from_0_to_1(score):
    with pytest.raises(SituatedError, match="'mug' for 'd1' must be a number from 0 to 1"):
        detections_from([{"id": "d1", "hypotheses": [("mug", score)]}])


def test_cells_that_look_the_same_are_one_group(tmp_path):
    text = "activity,word,synset\nwash up,iron,iron.n.04\nWash\xa0up,sock,\n"
    assert read(read_labels, tmp_path, text).lists == [[("iron", "iron.n.04"), ("sock", "")]]


def test_names_in_one_cell_may_have_any_separator(tmp_path):
    text = "missing,purpose,available,acceptable\npan,fry,wok; sock,wok\n"
    assert read(read_labels, tmp_path, text).cases[0].available == ("wok", "sock")


def test_a_fragment_may_have_a_decimal_comma():
    assert parse_rule(" P(AtLocation(x,Garage) | IsA(x,Mug)) = 0,9. ").probability == 0.9


@pytest.mark.parametrize(
    ("reader", "text", "message"),
    [
        (read_observations, f"{SIGHTINGS},seen\nmug,AtLocation,sofa,no", "name it value"),
        (read_observations, f"{SIGHTINGS},count\nmug,AtLocation,sofa,5", "each row counts once"),
        (read_observations, f'{{"facts": "{FACTS}", "count": 5}}', "each entry counts once"),
        (read_observations, f'{{"facts": "{FACTS}", "time": "noon"}}', "line 1: 'noon' is no time"),
        (read_observations, f"facts;time\n{FACTS};2e9\n{FACTS};noon", "line 3: 'noon' is no time"),
        (read_observations, f"facts;value\n{FACTS};0", "write ! before each false fact"),
        (read_observations, f"{SIGHTINGS}\nmug,Near,sofa", "line 2: unknown relation 'Near'"),
        (read_observations, "object,concept\nmug,sofa", "columns object, relation, concept"),
        (read_observations, '{"facts": ["IsA(x,Mug)"]}', 'line 1: .* text under "facts"'),
        (read_detections, "id,label,score,\nd1,mug,0,8", "line 2: more cells than columns"),
        (read_detections, "id,label,score\nd1,mug,80", "line 2: the score '80' is not a number"),
        (read_detections, "id,label,score\n#1,mug,0.8", "line 2: '#1' may be a number"),
        (read_detections, "id,class,score\nd1,mug,0.8", "columns id, label, score"),
        (read_detections, '"id,label,score"\n"d1,mug,0.8"', "header is quoted as one cell"),
        (read_detections, '{"objects": []}', 'under "detections"'),
        (read_pairs, "object,action,label,label\nknife,cut,1,0", "the column label twice"),
        (read_labels, "[candidates]\nIsA = ['tool']\nisa = ['toy']", "one key twice"),
        (read_labels, "name = " + "9" * 5000, "not a valid scenario"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else None,
)
def test_a_file_that_could_mislead_is_refused(tmp_path, reader, text, message):
    with pytest.raises(SituatedError, match=message):
        read(reader, tmp_path, text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"{SIGHTINGS},Timestamp\nmug,AtLocation,sofa,2001-09-09T01:46:40Z", 1e9),
        (f'{{"facts": "{FACTS}", "time": 100}}', 100),
        (f"facts;time\n{FACTS};1000000000,5", 1e9 + 0.5),
        (f"facts;time\n{FACTS};46391,4", None),
        (f'{{"facts": "{FACTS}", "timestamp": 1799055000000}}', None),
        (f"facts;time\n{FACTS};09:30", None),
    ],
)
def test_a_log_may_give_times(tmp_path, text, expected):
    assert [seen.time for seen in read(read_observations, tmp_path, text)] == [expected]
