"""The endpoints. Each is one call to the Python API, and its docstring is its documentation."""

import json
from collections.abc import Sequence
from functools import partial
from typing import Any

from fastapi import FastAPI, HTTPException

from ... import bln
from ...bln.io.detections import detections_from
from ...bln.io.maps import read_map
from ...common.errors import InputError
from ...common.limits import (
    MAX_REQUEST_ITEMS,
    MAX_REQUEST_SECONDS,
    MAX_REQUEST_WORDS,
    check_limit,
)
from ...knowledge import choose_senses
from .. import documents
from ..documents import records
from . import bodies, replies
from .lanes import Lane
from .networks import Networks
from .replies import AsciiResponse, list_of

# Proxies and clients refuse long headers.
_HEADER_CHARACTERS = 3_000


def add_questions(app: FastAPI, networks: Networks) -> None:
    @app.post("/query", response_model=replies.Result)
    async def query(body: bodies.Query) -> Any:
        """Answer a query, as `situated query --json` does."""
        return await networks.ask_once(
            body,
            lambda network: network.query(
                body.query,
                body.method,
                samples=body.samples,
                seed=body.seed,
                time_budget=MAX_REQUEST_SECONDS,
            ).as_json(),
            partial(bln.network_for_query, body.query),
        )

    @app.post("/rank", response_model=list_of(replies.Answer))
    async def rank(body: bodies.Rank) -> Any:
        """Rank concepts for one thing, the likeliest first."""
        return await networks.ask(
            body,
            lambda network: records(network.rank(body.relation, body.name, body.among)),
            partial(bln.build, [body.name]),
        )

    @app.post("/describe", response_model=replies.Description)
    async def describe(body: bodies.Describe) -> Any:
        """Give a thing's kinds, size, mass, materials, uses, hazards and places."""
        return await networks.ask(
            body,
            lambda network: network.describe(body.name)._asdict(),
            partial(bln.build, [body.name]),
        )

    @app.post("/explain", response_model=replies.Explanation)
    async def explain(body: bodies.Explain) -> Any:
        """Show the fragments, facts and observations behind an answer."""
        return await networks.ask(
            body,
            lambda network: documents.explanation_record(network.explain(body.query)),
            partial(bln.network_for_query, body.query),
        )

    @app.post("/draw", response_model=replies.Picture)
    async def draw(body: bodies.Draw) -> Any:
        """Draw the network, or one query's neighbourhood."""
        return await networks.ask(
            body,
            lambda network: documents.picture_record(
                network.draw(body.query, body.format), body.format
            ),
            None if body.query is None else partial(bln.network_for_query, body.query),
        )


def add_tasks(app: FastAPI, networks: Networks) -> None:
    @app.post("/substitute", response_model=list_of(replies.Substitute) | replies.Offers)
    async def substitute(body: bodies.Substitution) -> Any:
        """Find what would do in place of a missing thing. An empty list means nothing suitable.

        Then the header `Situated-Turned-Down` has the nearest things and their reasons, as JSON.
        """
        job = body.missing, body.purpose, body.among
        offers: bln.Offers = await networks.ask(
            body,
            lambda network: network.substitutes(
                *job, require=body.require, min_probability=body.min_probability
            ),
            partial(bln.network_for_substitution, *job),
        )
        if body.turned_down:
            return {"substitutes": records(offers), "turned_down": records(offers.turned_down)}
        headers = None if offers else {"Situated-Turned-Down": _as_header(offers.turned_down)}
        return AsciiResponse(records(offers), headers=headers)

    @app.post("/check", response_model=replies.Verdict)
    async def check(body: bodies.Check) -> Any:
        """Say whether using a thing for a purpose is ok, harmful, or something to confirm."""
        return await networks.ask(
            body,
            lambda network: network.check(body.name, body.purpose)._asdict(),
            partial(bln.build, [body.name]),
        )

    @app.post("/locate", response_model=list_of(replies.Place))
    async def locate(body: bodies.Locate) -> Any:
        """List where to look for a thing, in search order. The probabilities sum to 1."""
        search = body.name, body.searched, body.among, body.start
        return await networks.ask(
            body, lambda network: records(network.locate(*search)), partial(bln.build, [body.name])
        )

    @app.post("/put-away", response_model=list_of(replies.Placement))
    async def put_away(body: bodies.PutAway) -> Any:
        """List where a thing belongs, the best place first, and why."""
        return await networks.ask(
            body,
            lambda network: records(network.put_away(body.name, body.among)),
            partial(bln.build, [body.name]),
        )

    @app.post("/scene", response_model=replies.Matches)
    async def scene(body: bodies.Scene) -> Any:
        """Say how likely each detected object is to meet a condition, the likeliest first."""
        await networks.lanes.ask(partial(_check_size_of, body), body.lane)
        return await networks.ask(
            body,
            lambda network: documents.scene_record(
                network.scene(body.detections, body.classes), body.condition
            ),
            partial(bln.network_for_scene, body.detections, classes=body.classes),
        )


def add_changes(app: FastAPI, networks: Networks) -> None:
    @app.post("/observe", response_model=replies.Observed)
    async def observe(body: bodies.Observe) -> Any:
        """Count what the robot saw. It is in the served file before the answer is sent."""
        facts = [body.facts] if isinstance(body.facts, str) else body.facts
        observations = [bln.Observation(text, body.track, time=body.time) for text in facts]
        change = documents.Change(lambda network: network.observe_all(observations))
        return await networks.update(change, change.observed_record)

    @app.post("/forget", response_model=replies.Forgotten)
    async def forget(body: bodies.Forget) -> Any:
        """Take back observations, a name or preferences. Give exactly one field."""
        change = documents.Change(lambda network: network.forget(**body.model_dump()))
        return await networks.update(change, change.forgotten_record)

    @app.post("/map", response_model=replies.Summary)
    async def add_map(body: bodies.Map) -> Any:
        """Name a home's rooms, furniture and containers."""

        def change(network: bln.Network) -> bln.Network:
            check_limit("places", len(read_map(body.places)), MAX_REQUEST_ITEMS)
            return network.with_map(body.places)

        return await networks.update(change)

    @app.post("/prefer", response_model=replies.Summary)
    async def prefer(body: bodies.Prefer) -> Any:
        """Say where a thing belongs in this home."""
        return await networks.update(lambda old: old.with_preference(body.thing, body.place))

    @app.post("/name", response_model=replies.Summary)
    async def name(body: bodies.Name) -> Any:
        """Name a real place or object. To move a place, name it again."""
        if body.what == "place":
            place = body.id, body.kind, body.within, body.position
            return await networks.update(lambda network: network.with_place(*place))
        if body.within is not None or body.position is not None:
            raise InputError('"within" and "position" are for places: observe where an object is')
        return await networks.update(lambda network: network.with_object(body.id, body.kind))

    @app.post("/rename", response_model=replies.Summary)
    async def rename(body: bodies.Rename) -> Any:
        """Give a named place another id, and keep all that is known of it."""
        return await networks.update(lambda old: old.with_place_renamed(body.id, body.new_id))


def add_upkeep(app: FastAPI, networks: Networks) -> None:
    @app.post("/senses", response_model=list_of(replies.Sense))
    async def senses(body: bodies.Seeds) -> Any:
        """Choose each word's WordNet sense, in the light of the others."""
        choose = partial(choose_senses, pack=networks.pack, profile=networks.profile)
        return await networks.lanes.ask(
            lambda: documents.sense_records(choose(body.words, networks.environment_of(body))),
            body.lane,
        )

    @app.post("/build", response_model=replies.Summary)
    async def build(body: bodies.Seeds) -> Any:
        """Build a trial network in memory. The served network and its file stay as they are.

        To ask it something, send this same body as the `network` of any question.
        """
        return await networks.ask(bodies.Question(network=body), bln.Network.summary)

    @app.get("/network", response_model=replies.Summary)
    async def network() -> Any:
        """Describe the served network."""
        return await networks.ask(bodies.Question(), bln.Network.summary)

    @app.get("/health", response_model=replies.Health)
    async def health() -> Any:
        """Say "ok", or answer 503 while the served file cannot be read."""
        if (file := networks.file) is not None:
            if file.at_hand() is None:
                await networks.lanes.ask(file.current, Lane.QUICK)
            if file.problem is not None:
                raise HTTPException(503, file.problem)
        return {"status": "ok"}


def _check_size_of(scene: bodies.Scene) -> None:
    detections = detections_from(scene.detections, scene.classes)
    labels = {label for detection in detections for label in detection.scores}
    check_limit("detections", len(detections), MAX_REQUEST_ITEMS)
    check_limit("different labels", len(labels), MAX_REQUEST_WORDS)


def _as_header(rejections: Sequence[bln.Rejection]) -> str:
    """As many as fit. JSON escapes every character that a header forbids, but for DEL."""
    text = json.dumps(records(rejections)).replace("\x7f", "\\u007f")
    return text if len(text) <= _HEADER_CHARACTERS else _as_header(rejections[:-1])
