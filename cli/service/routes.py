"""The endpoints. Each is one call to the Python API, and its docstring is its documentation."""

from functools import partial

from fastapi import FastAPI, HTTPException, Response

from ... import bln
from ...bln.io.detections import detections_from
from ...common.limits import MAX_REQUEST_SECONDS, MAX_REQUEST_WORDS, check_limit
from ...knowledge import choose_senses
from .. import documents
from ..documents import records
from . import bodies, replies
from .networks import Networks
from .replies import list_of


def add_questions(app: FastAPI, networks: Networks) -> None:
    @app.post("/query", response_model=replies.Result)
    async def query(body: bodies.Query) -> Response:
        """Answer a query, as `situated query --json` does."""
        settings = body.model_dump(include={"method", "samples", "seed"})
        impromptu = partial(bln.network_for_query, body.query)

        def question(network: bln.Network) -> documents.Record:
            return network.query(body.query, time_budget=MAX_REQUEST_SECONDS, **settings).as_json()

        if body.network is not None:
            return await networks.ask(body.network, question)
        return await networks.ask_once((body.query, *settings.values()), question, impromptu)

    @app.post("/rank", response_model=list_of(replies.Answer))
    async def rank(body: bodies.Rank) -> Response:
        """Rank concepts for one thing, the likeliest first."""
        return await networks.ask(
            body.network,
            lambda network: records(network.rank(body.relation, body.name, body.among)),
            partial(bln.build, [body.name]),
        )

    @app.post("/substitute", response_model=list_of(replies.Substitute))
    async def substitute(body: bodies.Substitution) -> Response:
        """Find what would do in place of a missing thing. An empty list means nothing suitable."""
        job = body.missing, body.purpose, body.among
        return await networks.ask(
            body.network,
            lambda network: records(
                network.substitutes(
                    *job, require=body.require, min_probability=body.min_probability
                )
            ),
            partial(bln.network_for_substitution, *job),
        )

    @app.post("/locate", response_model=list_of(replies.Place))
    async def locate(body: bodies.Locate) -> Response:
        """List where to look for a thing, in search order. The probabilities sum to 1."""
        return await networks.ask(
            body.network,
            lambda network: records(network.locate(body.name, body.searched)),
            partial(bln.build, [body.name]),
        )

    @app.post("/explain", response_model=replies.Explanation)
    async def explain(body: bodies.Explain) -> Response:
        """Show the fragments, facts and observations behind an answer."""
        return await networks.ask(
            body.network,
            lambda network: documents.explanation_record(network.explain(body.query)),
            partial(bln.network_for_query, body.query),
        )

    @app.post("/scene", response_model=replies.Matches)
    async def scene(body: bodies.Scene) -> Response:
        """Say how likely each detected object is to meet a condition, the likeliest first."""
        labels = {label for found in detections_from(body.detections) for label in found.scores}
        check_limit("different labels", len(labels), MAX_REQUEST_WORDS)
        return await networks.ask(
            body.network,
            lambda network: documents.scene_record(network.scene(body.detections), body.condition),
            partial(bln.network_for_scene, body.detections),
        )

    @app.post("/draw", response_model=replies.Picture)
    async def draw(body: bodies.Draw) -> Response:
        """Draw the network, or one query's neighbourhood."""
        return await networks.ask(
            body.network,
            lambda network: documents.picture_record(
                network.draw(body.query, body.format), body.format
            ),
            None if body.query is None else partial(bln.network_for_query, body.query),
        )


def add_upkeep(app: FastAPI, networks: Networks) -> None:
    @app.post("/observe", response_model=replies.Observed)
    async def observe(body: bodies.Observe) -> Response:
        """Count what the robot saw. It is in the served file before the answer is sent."""
        facts = [body.facts] if isinstance(body.facts, str) else body.facts
        observations = [bln.Observation(text, body.track, time=body.time) for text in facts]
        change = documents.Change(lambda network: network.observe_all(observations))
        return await networks.update(change, change.observed_record)

    @app.post("/forget", response_model=replies.Forgotten)
    async def forget(body: bodies.Forget) -> Response:
        """Take back observations, a name or preferences. Give exactly one field."""
        change = documents.Change(lambda network: network.forget(**body.model_dump()))
        return await networks.update(change, change.forgotten_record)

    @app.post("/senses", response_model=list_of(replies.Sense))
    async def senses(body: bodies.Seeds) -> Response:
        """Choose each word's WordNet sense, in the light of the others."""
        choose = partial(choose_senses, pack=networks.pack, profile=networks.profile)
        return await networks.in_build_lane(
            lambda: documents.sense_records(choose(body.words, networks.environment_of(body)))
        )

    @app.post("/build", response_model=replies.Summary)
    async def build(body: bodies.Seeds) -> Response:
        """Build a trial network in memory. The served network and its file stay as they are.

        To ask it something, send this same body as the `network` of any question.
        """
        return await networks.ask(body, bln.Network.summary)

    @app.get("/network", response_model=replies.Summary)
    async def network() -> Response:
        """Describe the served network."""
        return await networks.ask(None, bln.Network.summary)

    @app.get("/health", response_model=replies.Health)
    def health() -> dict[str, str]:
        """Say "ok", or answer 503 while the served file cannot be read."""
        if networks.file is not None:
            networks.file.current()
            if networks.file.problem is not None:
                raise HTTPException(503, networks.file.problem)
        return {"status": "ok"}
