import itertools
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
import requests

from situated.bln import load, update
from situated.common.files import exclusive_access

FACTS = "IsA(x,Sock), AtLocation(x,Sofa)"
QUERY = "P(AtLocation(x,Sofa) | IsA(x,Sock))"


@pytest.fixture(scope="module")
def running(serving, home, tmp_path_factory):
    path = tmp_path_factory.mktemp("observations") / "home.bln"
    home.save(path)
    with serving(path) as service:
        yield service


@pytest.fixture
def service(running, home):
    home.save(running.path)
    return running


def ask(service):
    return service.post("/query", query=QUERY).json()


def test_an_acknowledged_observation_is_on_disk_and_in_the_answers(service, home):
    assert ask(service) == home.query(QUERY).as_json()
    for new in (1, 0):  # A retry under the same track counts once.
        reply = service.post("/observe", facts=FACTS, track=7).json()
        assert (reply["observations"], reply["new"]) == (1, new)
    expected = home.observe(FACTS).query(QUERY).as_json()
    assert ask(service) == load(service.path).query(QUERY).as_json() == expected


def test_every_acknowledged_observation_counts_until_it_is_forgotten(service):
    def new(**body):
        return service.post("/observe", **{"facts": FACTS} | body).json()["new"]

    assert new(facts=[FACTS.replace("Sock", kind) for kind in ("Sock", "Mug", "Pen")], track=7) == 3
    assert [new(track=track) for track in (-1, "", "null") * 2] == [1] * 6
    assert [new(track=7, time=time) for time in ("2020-01-01T00:00Z", 1577836801)] == [1, 0]
    assert service.post("/observe", facts=FACTS, time="noon").status_code == 400
    assert service.post("/forget", track=7).json()["forgotten"] == 4
    assert service.post("/forget").status_code == 400
    assert load(service.path).summary()["observations"] == 6


def test_a_list_with_one_fault_counts_for_nothing(service):
    before = service.path.read_bytes()
    assert service.post("/observe", facts=[FACTS, "AtLocation(x,Sofa)"]).status_code == 400
    assert service.post("/observe", facts=FACTS, network={"words": ["sock"]}).status_code == 422
    assert service.path.read_bytes() == before
    later = update(service.path, lambda network: network.observe(FACTS))
    assert ask(service) == later.query(QUERY).as_json()


def test_the_service_and_another_process_lose_none_of_each_others(service):
    with ThreadPoolExecutor(3) as pool:
        replies = [pool.submit(service.post, "/observe", facts=FACTS) for _ in range(8)]
        for _ in range(8):
            update(service.path, lambda network: network.observe(FACTS))
    assert [reply.result().status_code for reply in replies] == [200] * 8
    assert service.get("/network").json()["observations"] == 16


def test_queries_go_on_while_observations_wait_for_the_file(service, home):
    with ThreadPoolExecutor(10) as pool, exclusive_access(service.path):
        waiting = [pool.submit(service.post, "/observe", facts=FACTS) for _ in range(10)]
        time.sleep(0.2)
        assert ask(service) == home.query(QUERY).as_json()
        assert not any(reply.done() for reply in waiting)
    assert load(service.path).summary()["observations"] == 10


def test_a_damaged_file_is_reported_and_not_overwritten(service, home):
    before = ask(service)
    service.path.write_bytes(b"half a copy")
    assert ask(service) == before
    for response in (service.get("/health"), service.post("/observe", facts=FACTS)):
        assert response.status_code == 503 and "damaged" in response.json()["error"]
    assert service.path.read_bytes() == b"half a copy"
    home.save(service.path)
    assert service.get("/health").json() == {"status": "ok"}


def test_kill_9_loses_no_acknowledged_observation(serving, home, tmp_path):
    home.save(tmp_path / "home.bln")
    acknowledged, enough = [], threading.Event()

    def observe(name):
        with suppress(requests.RequestException):
            for track in (f"{name}{number}" for number in itertools.count()):
                service.post("/observe", facts=FACTS, track=track).raise_for_status()
                acknowledged.append(track)
                if len(acknowledged) >= 10:
                    enough.set()
                ask(service)

    with ThreadPoolExecutor(3) as pool, serving(tmp_path / "home.bln") as service:
        pool.map(observe, "abc")
        assert enough.wait(30)
    kept = load(service.path)
    for track in acknowledged:
        assert kept.observe(FACTS, track).summary() == kept.summary()
