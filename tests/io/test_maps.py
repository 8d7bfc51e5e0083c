"""Maps in each form, and the messages for bad ones."""

import json
import random

import pytest

from situated.bln.io.maps import read_map
from situated.common.errors import SituatedError

PLACES = [
    {"id": "007", "kind": "drawer", "within": "NO", "position": {"x": 1.5, "y": 2}},
    {"id": "no", "within": "kitchen"},
]
BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))


def read(folder, text):
    (folder / "flat").write_text(text, encoding="utf-8")
    return read_map(folder / "flat")


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(PLACES),
        json.dumps({"name": "flat", "places": PLACES}),
        "- {id: 007, kind: drawer, within: NO, position: [1.5, 2]}\n- {id: no, in: kitchen}",
        "d: &d {kind: drawer}\nfurniture:\n- <<: *d\n  id: 007\n  within: NO\n"
        "  position: 1.5, 2\nrooms:\n- {id: no, within: kitchen, position: ~}\n---\n",
        "My flat\nID;Kind;Within;X;Y;Z;Note\n007;drawer;NO;1,5;2;;top\nno;;kitchen;;;;\n",
        'id,kind,parent,position\n007,drawer,NO,"(1.5, 2)"\nno,,kitchen,\n',
    ],
)
def test_each_form_gives_the_same_map(tmp_path, text):
    assert [entry[:4] for entry in read(tmp_path, text)] == [
        ("no", "", "kitchen", None),
        ("007", "drawer", "NO", (1.5, 2.0)),
    ]


def test_a_deep_shuffled_map_comes_parents_first():
    places = [{"id": f"p{n}", "within": f"p{n - 1}"} for n in range(3000)]
    random.Random(0).shuffle(places)
    entries = read_map(places)
    assert [entry.id for entry in entries] == [f"p{n}" for n in range(3000)]
    assert entries[0].where == f"the map, item {places.index({'id': 'p0', 'within': 'p-1'}) + 1}"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,within\nc,a\na,b\nb,A", "line 3: the places form a cycle: a within b within a"),
        ("- id: a\n- id: b\n- id: A", "line 3: the id 'A' is used twice, first in .*line 1"),
        ('[{"id": "a"}, {"id": "b", "position": [1]}]', "item 2: the position must be two"),
        ('[{"id": "a", "position": [1, NaN]}]', "item 1: the position"),
        ("id,x,y,z\na,1,,3", "line 2: the position"),
        ("- id: a\n  position: 1,5, 2", "decimal points"),
        ("- id: a\n  withn: b", 'line 1: "withn" is not a field: did you mean "within"'),
        ("- id: a\n  children:\n  - id: b", 'each with "within"'),
        ("- id: a\n  id: b", "line 2: the key 'id' is given twice"),
        ("- kind: sofa", "line 1: the id is missing"),
        ("- id: [a]", '"id" must be text'),
        ('["sofa"]', "item 1: expected a place"),
        ("sofa: {within: lounge}", "must be a list of places"),
        ("places: [{id: a}]\nobjects: [{id: b}]", 'move "objects"'),
        ("- id: a\n---\n- id: b", "several YAML documents"),
        ("name,kind\na,sofa", "has the column id"),
        ("[]", "holds no places"),
        ("places: &a [*a]", "line 1: no value &a"),
        ("places: " + "[" * 500, "too many levels"),
        (BOMB, "aliases written out"),
    ],
)
def test_bad_maps(tmp_path, text, message):
    with pytest.raises(SituatedError, match=message):
        read(tmp_path, text)


def test_yaml_tags_construct_nothing(tmp_path):
    assert read(tmp_path, "- id: !!python/name:os.getcwd 1e3")[0].id == "1e3"
