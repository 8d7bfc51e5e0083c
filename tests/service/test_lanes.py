"""Every request's cost is bounded, and small ones do not wait for large ones."""

import asyncio
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from situated.bln import build
from situated.common.allowance import OutOfTimeError, check_time, within
from situated.common.errors import LimitError
from situated.knowledge import Pack

pytest.importorskip("fastapi")
from situated.cli.service import lanes


def spin(seconds):
    end = time.thread_time() + seconds
    while time.thread_time() < end:
        check_time()
    return threading.current_thread().name


@pytest.mark.parametrize(
    ("seconds", "thread"), [(0, "Main"), (0.015, "QUICK"), (0.1, "STEADY"), (0.45, "SLOW")]
)
def test_work_ends_in_the_first_lane_that_allows_its_cost(seconds, thread):
    asked = lanes.Lanes().ask(lambda: spin(seconds), lanes.Lane.INSTANT)
    assert asyncio.run(asked).startswith(thread)


def test_endless_work_is_stopped_and_refused(monkeypatch):
    monkeypatch.setitem(lanes._SECONDS, lanes.Lane.SLOW, 0.05)
    with pytest.raises(LimitError, match="seconds of work"):
        asyncio.run(lanes.Lanes().ask(lambda: spin(float("inf")), lanes.Lane.SLOW))


@pytest.mark.parametrize(
    "work",
    [
        lambda net: net.query("P(IsA(x,Mug) | UsedFor(x,Hypnotize))"),
        lambda net: net.query("P(IsA(x,Mug))", "gibbs", samples=10**7),
        lambda net: net.rank("UsedFor", "mug", ["yodel", "juggle"]),
        lambda net: net.substitutes("mug", "drink", ["sextant"]),
        lambda net: net.scene([{"hypotheses": [["sextant", 1]]}]).which("IsA(x,Mug)"),
        lambda net: net.locate("astrolabe"),
        lambda net: net.draw("P(UsedFor(x,*) | IsA(x,Theodolite))"),
    ],
)
def test_questions_stop_when_their_allowance_is_spent(work):
    network = build(["mug"])
    with pytest.raises(OutOfTimeError):
        within(0, lambda: work(network))


def test_small_questions_overtake_large_ones(service):
    things = list(Pack.open().catalogue.things)[:1000]
    with ThreadPoolExecutor(10) as pool:
        large = [
            pool.submit(service.post, "/substitute", missing="mug", among=things) for _ in range(10)
        ]
        time.sleep(0.1)
        assert service.post("/query", query="P(UsedFor(x,Dig) | IsA(x,Spade))").ok
        assert service.post("/check", name="spade", purpose="dig").ok
        assert sum(reply.done() for reply in large) <= 2
    assert all(reply.result().ok for reply in large)
