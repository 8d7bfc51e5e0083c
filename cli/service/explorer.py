"""What the explorer page needs beyond the endpoints that robots use."""

from typing import Any

from fastapi import FastAPI, Response

from ...bln import Network
from ...bln.drawing import as_svg, network_picture
from ...knowledge import Pack, Thing, read_name
from ...knowledge.pack.wordnet import Link
from . import bodies
from .networks import Networks

_SYNONYMS_SHOWN, _GLOSS_WORDS_SHOWN = 2, 5


def add_explorer(app: FastAPI, networks: Networks) -> None:
    @app.post("/explorer/seeds", include_in_schema=False)
    async def seeds(body: bodies.Question) -> Response:
        return await networks.ask(body.network, _seeds)

    @app.post("/explorer/picture", include_in_schema=False)
    async def picture(body: bodies.Suppose) -> Response:
        return await networks.ask(body.network, lambda network: _picture(network, body.facts))


def _picture(network: Network, facts: dict[str, bool]) -> dict[str, Any]:
    picture = network_picture(network.situation, facts)
    return {"svg": as_svg(picture), "nodes": [node._asdict() for node in picture.nodes]}


def _seeds(network: Network) -> dict[str, Any]:
    pack = network.situation.knowledge.pack
    seeds = [
        {
            "word": word,
            "name": thing.name,
            "synset": thing.sense,
            "senses": _senses_of(thing, pack),
        }
        for word, (thing, _, _) in network.situation.setting.seeds.items()
    ]
    return {"environment": network.environment, "seeds": seeds}


def _senses_of(thing: Thing, pack: Pack) -> list[dict[str, str]]:
    """Every sense of a seed's head noun. `pin` is the seed word that would choose it."""
    wordnet = pack.wordnet
    head = read_name(thing.name, pack).head
    senses = []
    for number, synset in enumerate(wordnet.senses(head), start=1):
        synonyms = [word for word in wordnet.synonyms(synset) if word != head][:_SYNONYMS_SHOWN]
        above = [wordnet.synonyms(kind)[0] for kind in wordnet.linked(synset, Link.HYPERNYM)[:1]]
        keywords = [word for word in wordnet.gloss_words(synset) if word not in (head, *above)]
        senses.append(
            {
                "synset": wordnet.name(synset),
                "pin": f"{head.replace(' ', '_')}.n.{number:02}",
                "meaning": ", ".join([*above, *synonyms]),
                "keywords": ", ".join(keywords[:_GLOSS_WORDS_SHOWN]),
            }
        )
    return senses
