import json
import re
import shlex
from concurrent.futures import ThreadPoolExecutor

import pytest
from click.testing import CliRunner

from situated.bln import load
from situated.cli.main import main

QUERY = "P(UsedFor(x,Cut) | IsA(x,Knife))"
WILDCARD = "P(AtLocation(x,*) | IsA(x,Sock))"
CHANGES = ("/observe", "/forget", "/map", "/prefer", "/name", "/rename")
DETECTIONS = [{"id": 7, "hypotheses": [["knife", 0.8], ["xqzzy", 0.1]]}]


def close_to(document):
    """Strengths are scored in single precision, so their last digits depend on the batch."""
    if isinstance(document, dict):
        return {key: close_to(value) for key, value in document.items()}
    if isinstance(document, list | tuple):
        return [close_to(item) for item in document]
    return pytest.approx(document, abs=1e-5) if isinstance(document, float) else document


def ros_message(class_id):
    results = [{"hypothesis": {"class_id": class_id, "score": 0.8}}]
    return {"header": {"frame_id": "camera"}, "detections": [{"id": "4", "results": results}]}


def printed(command, *more):
    result = CliRunner().invoke(main, [*shlex.split(command), *map(str, more), "--json"])
    assert result.exit_code == 0, result.output
    return close_to(json.loads(result.stdout))


@pytest.mark.parametrize(
    ("command", "body"),
    [
        (f"query '{QUERY}'", {"query": QUERY}),
        (f"query '{WILDCARD}'", {"query": WILDCARD}),
        (
            f"query '{QUERY}' --method lw --samples 2000 --seed 3",
            {"query": QUERY, "method": "lw", "samples": 2000, "seed": 3},
        ),
        (f"explain '{QUERY}'", {"query": QUERY}),
        (f"draw '{QUERY}' --format dot", {"query": QUERY, "format": "dot"}),
        ("locate sock --searched drawer", {"name": "sock", "searched": ["drawer"]}),
        ("locate egg --among fridge,sofa", {"name": "egg", "among": ["fridge", "sofa"]}),
        ("put-away sock --among oven,drawer", {"name": "sock", "among": ["oven", "drawer"]}),
        ("describe 'air fryer'", {"name": "air fryer"}),
        ("check 'tin can' --for microwave", {"name": "tin can", "purpose": "microwave"}),
        (
            "substitute skillet --for fry --among wok,sock --min-probability 0",
            {
                "missing": "skillet",
                "purpose": "fry",
                "among": ["wok", "sock"],
                "min_probability": 0,
            },
        ),
    ],
)
def test_answers_are_the_command_lines(service, command, body):
    answer = service.post("/" + command.split()[0], **body).json()
    assert answer and answer == printed(command, "-n", service.path)


def test_senses_builds_and_scenes_are_the_command_lines(service, tmp_path):
    seeds = {"words": ["iron", "sock"], "environment": "house"}
    assert service.post("/senses", **seeds).json() == printed(
        "senses iron sock --environment house"
    )
    built = printed("build iron sock --environment house -o", tmp_path / "built.bln")
    assert service.post("/build", **seeds).json() == built
    (tmp_path / "scene.json").write_text(json.dumps(DETECTIONS))
    seen = printed("scene", tmp_path / "scene.json", "UsedFor(x,Cut)", "-n", service.path)
    assert service.post("/scene", detections=DETECTIONS, condition="UsedFor(x,Cut)").json() == seen


@pytest.mark.parametrize(
    ("detections", "classes"),
    [
        ([{"name": "knife", "class": 43, "confidence": 0.8, "box": {"x1": 1}}], None),
        ([{"image_id": 1, "category_id": 49, "score": 0.8, "bbox": [0, 0, 9, 9]}], "coco"),
        (ros_message("43"), "coco80"),
        (ros_message("1"), ["sock", "knife"]),
        (ros_message("7"), {"7": "knife"}),
    ],
)
def test_a_scene_takes_what_detectors_send(service, home, detections, classes):
    condition = "UsedFor(x,Cut)"
    answer = service.post("/scene", detections=detections, classes=classes, condition=condition)
    [match] = answer.json()["matches"]
    assert match["label"] == "knife" and 0.7 < match["probability"] < 0.85


def test_changes_are_the_command_lines(serving, home, tmp_path):
    places = [
        {"id": "hall_1", "position": [0, 0]},
        {"id": "basket_1", "within": "hall_1", "position": [1, 0]},
        {"id": "drawer_1", "within": "hall_1", "position": [30, 0]},
    ]
    (tmp_path / "flat.json").write_text(json.dumps(places))
    box = {"what": "place", "id": "box_1", "kind": "box", "within": "hall_1", "position": [2, 1]}
    steps = [
        (f"map {tmp_path / 'flat.json'}", {"places": places}),
        ("name place box_1 box --within hall_1 --position 2,1", box),
        ("name object mug_3 mug", {"what": "object", "id": "mug_3", "kind": "mug"}),
        ("rename box_1 box_2", {"id": "box_1", "new_id": "box_2"}),
        ("prefer shirt basket_1", {"thing": "shirt", "place": "basket_1"}),
        ("put-away sweater", {"name": "sweater"}),
        ("locate keys --start drawer_1", {"name": "keys", "start": "drawer_1"}),
        ("forget --name mug_3", {"name": "mug_3"}),
    ]
    served, twin = tmp_path / "served.bln", tmp_path / "twin.bln"
    home.save(served)
    home.save(twin)
    with serving(served) as service:
        for command, body in steps:
            answer = service.post("/" + command.split()[0], **body).json()
            assert answer == printed(command, "-n", twin), command
    assert load(served).summary() == load(twin).summary() != home.summary()


def test_an_empty_answer_says_why_things_were_turned_down(service, home):
    job = {"missing": "plate", "purpose": "heat soup in microwave", "among": ["tin can", "sock"]}
    expected = [rejection._asdict() for rejection in home.substitutes(**job).turned_down]
    answer = service.post("/substitute", **job)
    assert answer.json() == [] and len(expected) == 2
    assert json.loads(answer.headers["Situated-Turned-Down"]) == close_to(expected)
    in_body = service.post("/substitute", **job, turned_down=True).json()
    assert in_body == {"substitutes": [], "turned_down": close_to(expected)}


def test_rank_is_the_librarys(service, home):
    ranked = service.post("/rank", relation="AtLocation", name="sock", among=["oven", "Dresser"])
    assert ranked.json() == close_to(
        [a._asdict() for a in home.rank("AtLocation", "sock", ["oven", "Dresser"])]
    )


def test_a_trial_network_leaves_the_served_one_alone(service, home):
    before, query = service.path.read_bytes(), "P(IsA(x,*) | UsedFor(x,Sweep))"
    trial = service.post("/query", query=query, network={"words": ["broom"]}).json()
    assert "broom" in [answer["name"] for answer in trial["answers"]]
    assert service.post("/query", query=query).json() == close_to(home.query(query).as_json())
    assert service.get("/network").json() == home.summary()
    assert service.path.read_bytes() == before


def test_without_a_file_each_question_builds_its_own_network(locked):
    headers = {"Authorization": f"Bearer {locked.token}"}
    answer = locked.send("POST", "/query", json={"query": QUERY}, headers=headers)
    assert answer.json() == printed("query", QUERY)
    refusal = locked.send("POST", "/observe", json={"facts": "IsA(x,Mug)"}, headers=headers)
    assert refusal.status_code == 409 and "-n FILE" in refusal.json()["error"]


def test_concurrent_and_repeated_answers_equal_serial_ones(service, home):
    queries = [
        f"P({relation}(x,*) | IsA(x,{word}))"
        for word in home.senses
        for relation in ("UsedFor", "HasProperty", "AtLocation")
    ] * 5
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda q: service.post("/query", query=q).json(), queries))
    assert answers == close_to([home.query(query).as_json() for query in queries])


def test_a_kept_answer_is_not_given_for_other_settings(service):
    def ask(**settings):
        return service.post("/query", query=WILDCARD, **settings).json()

    assert [ask()["samples"], ask(method="lw", samples=3000)["samples"]] == [0, 3000]


def test_the_references_examples_work_and_its_shapes_are_true(service):
    document = service.get("/openapi.json").json()

    def schema_of(message):
        schema = message["content"]["application/json"]["schema"]
        schema = schema.get("anyOf", [schema])[0]
        name = schema.get("items", schema)["$ref"].rpartition("/")[2]
        return document["components"]["schemas"][name]["properties"]

    page = service.get("/docs").text
    for path, operations in document["paths"].items():
        assert f" {path}</h2>" in page
        if "post" in operations and path not in CHANGES:
            fields = schema_of(operations["post"]["requestBody"])
            example = {name: f["examples"][0] for name, f in fields.items() if "examples" in f}
            answer = service.post(path, **example).json()
            first = answer[0] if isinstance(answer, list) else answer
            assert first.keys() == schema_of(operations["post"]["responses"]["200"]).keys(), path


@pytest.mark.parametrize("path", ["/", "/docs", "/page/explorer.js", "/page/style.css"])
def test_no_page_refers_to_another_machine(service, path):
    response = service.get(path)
    assert response.status_code == 200 and not re.search(r"https?://", response.text)
    assert "default-src 'self'" in response.headers["Content-Security-Policy"]
