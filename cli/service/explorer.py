"""What the explorer page needs beyond the endpoints that robots use."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

from fastapi import FastAPI

from ...bln import Network
from ...bln.drawing import Picture, as_svg, network_picture
from ...bln.model.facts import BELONGS_AT
from ...bln.query.inquiry import Inquiry
from ...bln.query.questions import WILDCARD, claim_of, literal_of, understand
from ...common.allowance import check_time
from ...common.errors import InputError
from ...knowledge import HAS_PROPERTY, IS_A, USED_FOR, Pack, Thing, read_name
from ...knowledge.pack.wordnet import Link
from . import bodies
from .networks import Networks

_SYNONYMS_SHOWN, _GLOSS_WORDS_SHOWN = 2, 5
_EFFECTS_SHOWN = {USED_FOR: 6, HAS_PROPERTY: 5, BELONGS_AT: 3}


def add_explorer(app: FastAPI, networks: Networks) -> None:
    @app.post("/explorer/seeds", include_in_schema=False)
    async def seeds(body: bodies.Question) -> Any:
        return await networks.ask(body, _seeds) | {"is_serving": networks.file is not None}

    @app.post("/explorer/picture", include_in_schema=False)
    async def picture(body: bodies.Suppose) -> Any:
        return await networks.ask(body, lambda network: _picture(network, body.facts))

    @app.post("/explorer/effects", include_in_schema=False)
    async def effects(body: bodies.Variant) -> Any:
        return await networks.ask(body, lambda network: _effects(network, body.name, body.traits))


def _picture(network: Network, facts: dict[str, bool]) -> dict[str, Any]:
    """`facts` are the oldest first. Any that cannot hold with newer ones are left out."""
    bare = _bare_picture(network)
    try:
        picture = network_picture(network.situation, facts) if facts else bare
    except InputError:
        facts = _consistent(network, facts)
        picture = network_picture(network.situation, facts)
    nodes = [
        {**node._asdict(), "prior": before.probability}
        for node, before in zip(picture.nodes, bare.nodes, strict=True)
    ]
    return {"svg": as_svg(picture), "nodes": nodes, "facts": list(facts.items())}


@lru_cache(maxsize=2)
def _bare_picture(network: Network) -> Picture:
    return network_picture(network.situation)


def _consistent(network: Network, facts: Mapping[str, bool]) -> dict[str, bool]:
    kept: dict[str, bool] = {}
    for atom in reversed(list(facts)):
        wider = {atom: facts[atom], **kept}
        evidence = ", ".join("!" * (not value) + other for other, value in wider.items())
        check_time()
        with suppress(InputError):
            network.query(f"P({atom} | {evidence})")
            kept = wider
    return kept


def _effects(network: Network, name: str, traits: Sequence[str]) -> list[dict[str, Any]]:
    """Of each relation, what a thing's material and state move most, and then its likeliest."""

    def chances(relation: str, concepts: Sequence[str], given: Sequence[str]) -> dict[str, float]:
        evidence = [literal_of(IS_A, "x", name), *(literal_of(HAS_PROPERTY, "x", t) for t in given)]
        targets = [[literal_of(relation, "x", concept)] for concept in concepts]
        question = understand(network.situation, targets, evidence)
        return {a.name: a.probability for a in Inquiry(network.situation, question).result()}

    catalogue, rows = network.situation.knowledge.pack.catalogue, []
    for relation, most in _EFFECTS_SHOWN.items():
        listed = {**chances(relation, [WILDCARD], ()), **chances(relation, [WILDCARD], traits)}
        names = catalogue.properties if relation == HAS_PROPERTY and traits else listed
        if not (concepts := [concept for concept in names if concept not in traits]):
            continue
        before, after = chances(relation, concepts, ()), chances(relation, concepts, traits)
        concepts.sort(key=lambda c: (-round(abs(after[c] - before[c]), 1), -after[c]))
        rows += [
            {"relation": relation, "name": c, "before": before[c], "after": after[c]}
            for c in concepts[:most]
        ]
    return rows


def _seeds(network: Network) -> dict[str, Any]:
    pack = network.situation.knowledge.pack
    seeds = [
        {
            "word": word,
            "name": thing.name,
            "atom": str(claim_of("x", thing)),
            "synset": thing.sense,
            "senses": _senses_of(thing, pack),
        }
        for word, (thing, _, _) in network.situation.setting.seeds.items()
    ]
    return {
        "environment": network.environment,
        "seeds": seeds,
        "materials": sorted(pack.catalogue.materials),
        "states": [row.name for row in pack.catalogue.properties.values() if row.sort == "state"],
    }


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
