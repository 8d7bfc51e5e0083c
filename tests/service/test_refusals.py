import json
import sys
from urllib.parse import urlsplit

import pytest
from click.testing import CliRunner

from situated.cli.main import main

GOOD = {"query": "P(UsedFor(x,Cut) | IsA(x,Knife))"}
JSON = {"Content-Type": "application/json"}
SCENE = {"detections": [], "condition": "UsedFor(x,Cut)"}
CROWD = [{"hypotheses": [[f"label {number}", 1]]} for number in range(201)]

BAD_BODIES = {
    "broken JSON": ("/query", b'{"query": ', 422, "not valid JSON"),
    "no body": ("/query", b"", 422, "the body"),
    "not UTF-8": ("/query", b'{"query": "\xff"}', 400, "body"),
    "deep JSON": ("/query", b"[" * 200_000, 400, "body"),
    "a list": ("/query", [], 422, "the body"),
    "a number": ("/query", {"query": 3}, 422, "query"),
    "a broken query": ("/query", {"query": "P(UsedFor(x,Cut) |"}, 400, "expected"),
    "a misspelling": ("/query", {"query": "P(IsA(x,Knfie))"}, 400, "knife"),
    "impossible": (
        "/query",
        {"query": "P(IsA(x,Pan)|IsA(x,Sock),IsA(x,Knife))"},
        400,
        "impossible",
    ),
    "half a letter": ("/query", {"query": "P(\ud800"}, 422, "query"),
    "half a label": (
        "/scene",
        {"detections": [{"id": "\ud800"}], "condition": "a(x)"},
        400,
        "hypo",
    ),
    "a long query": ("/query", {"query": "P(" * 50_000}, 422, "limit is 5,000 characters"),
    "many samples": ("/query", {**GOOD, "samples": 10**9}, 422, "samples"),
    "no samples": ("/query", {**GOOD, "samples": 0}, 422, "samples"),
    "many words": ("/build", {"words": ["sock"] * 201}, 422, "201 items, and the limit is 200"),
    "many labels": ("/scene", {"detections": CROWD, "condition": "a(x)"}, 400, "labels"),
    "NaN": ("/substitute", b'{"missing": "pan", "min_probability": NaN}', 422, "min_probability"),
    "a path to read": ("/query", {**GOOD, "network": "other.bln"}, 422, "network"),
    "a path to write": ("/build", {"words": ["sock"], "output": "a.bln"}, 422, "output"),
    "a pack": ("/senses", {"words": ["sock"], "pack": "."}, 422, "pack"),
    "oversized": ("/query", b" " * 2_000_000, 413, "limit is 1,000,000"),
    "no such endpoint": ("/delete", {}, 404, "/docs lists them"),
    "another method": ("/health", {}, 405, "takes GET"),
    "no seeds": ("/draw", {"network": {"words": []}}, 422, '"network.words" is empty'),
    "a missing field": ("/check", {"name": "mug"}, 422, '"purpose" is missing'),
    "a misspelt field": ("/query", {"qeury": "P()"}, 422, 'did you mean "query"?'),
    "a wrong item": ("/build", {"words": ["a", 1]}, 422, 'item 2 of "words" must be text'),
    "a wrong choice": ("/draw", {"format": "png"}, 422, "must be 'svg' or 'dot'"),
    "neither type": ("/observe", {"facts": 3}, 422, '"facts" must be text or a list'),
    "a long number": ("/query", b'{"seed": 1' + b"0" * 5000 + b"}", 400, "too long"),
    "a map's path": ("/map", {"places": "flat.yaml"}, 422, "must be a list or an object"),
    "a nested path": ("/map", {"places": {"places": "flat.yaml"}}, 400, "must be a list"),
    "a large map": (
        "/map",
        {"places": {"places": [{"id": f"box_{number}"} for number in range(1001)]}},
        400,
        "limit is 1,000",
    ),
    "the classes' path": ("/scene", {**SCENE, "classes": "names.txt"}, 422, "'coco' or 'coco80'"),
    "the detections' path": ("/scene", {**SCENE, "detections": "a.json"}, 422, "must be a list"),
    "an object within": (
        "/name",
        {"what": "object", "id": "mug_3", "kind": "mug", "within": "kitchen"},
        400,
        "for places",
    ),
}


@pytest.mark.parametrize("name", BAD_BODIES)
def test_bad_requests_are_refused_and_the_service_goes_on(service, name):
    path, body, status, cause = BAD_BODIES[name]
    content = body if isinstance(body, bytes) else json.dumps(body)
    refusal = service.send("POST", path, data=content, headers=JSON)
    assert (refusal.status_code, cause in refusal.json()["error"]) == (status, True), refusal.text
    assert refusal.elapsed.total_seconds() < 3
    assert service.post("/query", **GOOD).status_code == 200


def test_an_oversized_body_of_unstated_length_is_refused(service):
    chunks = (b" " * 100_000 for _ in range(11))
    assert service.send("POST", "/query", data=chunks, headers=JSON).status_code == 413


def test_any_id_that_json_can_spell_comes_back(service):
    detections = [{"id": "\ud800 é", "hypotheses": [["knife", 1]]}]
    answer = service.post("/scene", detections=detections, condition="UsedFor(x,Cut)")
    assert answer.json()["matches"][0]["id"] == "\ud800 é"


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:1"}, 200),
        ({"Host": "[::1]:1", "Origin": "http://[::1]:1"}, 200),
        ({"Content-Type": "Application/JSON; charset=utf-8"}, 200),
        ({"Host": "rebound.test", "Origin": "http://rebound.test"}, 403),
        ({"Host": "localhost.rebound.test"}, 403),
        ({"Origin": "http://other.test"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Content-Type": "text/plain"}, 415),
        ({"Content-Type": "application/x-www-form-urlencoded"}, 415),
        ({"Content-Type": None}, 415),
    ],
)
def test_only_this_host_this_origin_and_json_are_accepted(service, headers, status):
    response = service.send("POST", "/query", data=json.dumps(GOOD), headers=JSON | headers)
    assert response.status_code == status
    assert "Access-Control-Allow-Origin" not in response.headers


def test_pages_are_guarded_too(service):
    assert service.get("/", headers={"Host": "rebound.test"}).status_code == 403
    assert service.get("/page/..%2Fapp.py").status_code == 404


def test_a_token_guards_everything_but_the_pages(locked):
    def status(path, authorization=None, **headers):
        return locked.get(path, headers={"Authorization": authorization, **headers}).status_code

    right = f"Bearer {locked.token}"
    for wrong in (None, "Bearer", right[:-1], right + "é", f"Basic {locked.token}"):
        assert status("/health", wrong) == 401
    assert "send" in locked.get("/health").json()["error"]
    assert "wrong" in locked.get("/health", headers={"Authorization": right[:-1]}).json()["error"]
    assert locked.post("/explorer/seeds").status_code == 401
    assert status("/") == status("/health", right) == 200
    assert status("/health", right, Host="robot.test:8000") == 200
    assert status("/health", right, Host="other.test") == 403


def test_a_service_that_cannot_start_says_why(service, monkeypatch):
    monkeypatch.delenv("SITUATED_TOKEN", raising=False)
    port = str(urlsplit(service.url).port)
    for arguments, cause in [
        (["--host", "0.0.0.0"], "needs a token"),
        (["--host", ""], "needs a token"),
        (["--token", "short"], "16 or more"),
        (["-n", "nowhere.bln"], "cannot read nowhere.bln"),
        ([], "cannot listen"),
    ]:
        result = CliRunner().invoke(main, ["serve", "--port", port, *arguments])
        assert result.exit_code == 1 and cause in result.output


def test_without_the_extra_the_remedy_is_named(monkeypatch):
    monkeypatch.delitem(sys.modules, "situated.cli.service.server", raising=False)
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    result = CliRunner().invoke(main, ["serve"])
    assert result.exit_code == 1 and "pip install '.[serve]'" in result.output
