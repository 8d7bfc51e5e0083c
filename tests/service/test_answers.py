import json
import re
import shlex
from concurrent.futures import ThreadPoolExecutor

import pytest
from click.testing import CliRunner

from situated.cli.main import main

QUERY = "P(UsedFor(x,Cut) | IsA(x,Knife))"
WILDCARD = "P(AtLocation(x,*) | IsA(x,Sock))"
DETECTIONS = [{"id": 7, "hypotheses": [["knife", 0.8], ["xqzzy", 0.1]]}]


def close_to(document):
    """Strengths are scored in single precision, so their last digits depend on the batch."""
    if isinstance(document, dict):
        return {key: close_to(value) for key, value in document.items()}
    if isinstance(document, list | tuple):
        return [close_to(item) for item in document]
    return pytest.approx(document, abs=1e-6) if isinstance(document, float) else document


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
        name = schema.get("items", schema)["$ref"].rpartition("/")[2]
        return document["components"]["schemas"][name]["properties"]

    page = service.get("/docs").text
    for path, operations in document["paths"].items():
        assert f" {path}</h2>" in page
        if "post" in operations and path not in ("/observe", "/forget"):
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
