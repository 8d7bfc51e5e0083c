"""What version 2 of the network file says, as JSON. network_file.py keeps that in SQLite.

Things are stored by name and sense and read again, so that a file answers from today's knowledge.
"""

import base64
import zlib
from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np

from ...knowledge import PROFILES, Described, Pack, Thing, catalogued_thing, current_thing
from ...knowledge.catalogue import Bound, Need
from ..model.experience import Experience, OwnObject, OwnPlace, Preference
from ..model.facts import Attribute, Fact, Meaning, Subject, as_scored, is_own_place, meaning_of
from ..model.knowledge import Knowledge
from ..model.rules import Rule
from ..model.sightings import Sighting, Total
from ..model.structure import Holder, Structure
from ..structure.situation import Setting, Situation
from .packs import find_pack


def document_of(situation: Situation) -> dict[str, Any]:
    """All but the observations."""
    setting, experience, knowledge = situation.setting, situation.experience, situation.knowledge
    return {
        "pack": dict(knowledge.record),
        "profile": knowledge.profile.name,
        "environment": setting.environment,
        "seeds": {word: _described(seed) for word, seed in sorted(setting.seeds.items())},
        "places": list(experience.places.values()),
        "objects": [[own.id, _described(own.described)] for own in experience.objects.values()],
        "rules": [
            [rule.text, [[[_subject(s), v] for s, v in m] for m in rule.meanings], rule.objects]
            for rule in experience.rules
        ],
        "preferences": [
            [name, described and _described(described), *rest]
            for name, described, *rest in experience.preferences_told
        ],
        "structure": _structure(situation) if holds_cells(situation) else None,
    }


def holds_cells(situation: Situation) -> bool:
    """Any pack but the starter may be missing where the file is opened."""
    return "folder" in situation.knowledge.record


def subjects_taught(experience: Experience) -> set[Subject]:
    """The kinds and the attributes that need cells, besides those of the structure."""
    found: set[Subject] = {own.described.thing for own in experience.objects.values()}
    found |= {seen.thing for by_kind in experience.tallies.values() for seen in by_kind}
    told = [fact.subject for rule in experience.rules for fact in rule.facts]
    told += [fact.subject for own in experience.objects.values() for fact in own.facts]
    found |= {as_scored(s) if isinstance(s, Attribute) else s for s in (*experience.tallies, *told)}
    return {s for s in found if not (isinstance(s, Attribute) and is_own_place(s.concept))}


def total_as_json(total: Total) -> list[Any]:
    described, own, attribute, value = total.sighting
    return [
        described and _described(described),
        own,
        *attribute,
        value,
        total.weight,
        *total.latest,
    ]


def _described(described: Described) -> list[Any]:
    return [_thing(described.thing), described.traits, described.ignored]


def _thing(thing: Thing) -> list[Any]:
    return [thing.name, thing.sense, thing.modifiers, thing.entry]


def _subject(subject: Subject) -> dict[str, Any]:
    if isinstance(subject, Thing):
        return {"kind": _thing(subject)}
    return {"attribute" if isinstance(subject, Attribute) else "bound": subject}


def _structure(situation: Situation) -> dict[str, Any]:
    """With its cells, so that the network can answer where its pack is not at hand."""
    structure, taught = situation.setting.structure, subjects_taught(situation.experience)
    kinds = sorted({*structure.parents, *(s for s in taught if isinstance(s, Thing))})
    attributes = sorted({*structure.attributes, *(s for s in taught if isinstance(s, Attribute))})
    row_of = {kind: at for at, kind in enumerate(kinds)}
    column_of = {attribute: at for at, attribute in enumerate(attributes)}
    strengths = np.zeros((len(kinds), len(attributes)), "<f4")
    bases = np.zeros(strengths.shape, "u1")
    for relation in {attribute.relation for attribute in attributes}:
        columns = [at for at, a in enumerate(attributes) if a.relation == relation]
        strengths[:, columns], bases[:, columns] = situation.knowledge.score(
            kinds, relation, [attributes[at].concept for at in columns]
        )
    return {
        "kinds": list(map(_thing, kinds)),
        "parents": [sorted(row_of[above] for above in structure.parents.get(k, ())) for k in kinds],
        "attributes": attributes,
        "likely": [[column_of[a] for a in structure.likely.get(kind, ())] for kind in kinds],
        "holders": structure.holders,
        "strengths": base64.b64encode(zlib.compress(strengths.tobytes())).decode(),
        "bases": base64.b64encode(zlib.compress(bases.tobytes())).decode(),
    }


class Reader:
    """Raises whatever a document that breaks the format raises."""

    def __init__(self, document: Any, pack: Pack | None) -> None:
        self._document = document
        self._pack = find_pack(document["pack"], pack)
        self._knowledge = Knowledge.of(self._pack or Pack.open(), PROFILES[document["profile"]])
        self._today = cache(partial(_today, self._knowledge))

    def setting(self) -> Setting:
        document, knowledge = self._document, self._knowledge
        seeds = {word: self._described(seed) for word, seed in document["seeds"].items()}
        if self._pack is not None:
            return Setting(seeds, document["environment"], knowledge)
        structure, cells = self._structure(document["structure"])
        knowledge = Knowledge(knowledge.pack, knowledge.profile, document["pack"], cells)
        return Setting(seeds, document["environment"], knowledge, structure)

    def experience(self) -> Experience:
        """Without its observations."""
        document = self._document
        places: dict[str, OwnPlace] = {}
        for id, kind, within, position, is_mapped in document["places"]:
            # A place can only be within an earlier one, which rules out cycles.
            is_orphan = within and is_own_place(within) and within[1:].casefold() not in places
            if is_orphan or id.casefold() in places:
                raise ValueError("the file breaks the format")
            places[id.casefold()] = OwnPlace(
                id, kind, within, position and tuple(position), is_mapped
            )
        return Experience(
            places,
            {
                id.casefold(): OwnObject(id, self._described(kind))
                for id, kind in document["objects"]
            },
            rules=tuple(
                Rule(text, tuple(map(self._meaning, meanings)), tuple(objects))
                for text, meanings, objects in document["rules"]
            ),
            preferences_told=tuple(
                Preference(name, described and self._described(described), *rest)
                for name, described, *rest in document["preferences"]
            ),
        )

    def total(self, stored: Any) -> Total:
        described, own, relation, concept, value, weight, time, id = stored
        described = described and self._described(described)._replace(ignored=())
        sighting = Sighting(described, own, Attribute(relation, concept), value)
        return Total(sighting, weight, (time, id))

    def _thing(self, stored: Any) -> Described:
        name, sense, modifiers, entry = stored
        return self._today(name, sense, tuple(modifiers), entry)

    def _described(self, stored: Any) -> Described:
        thing, traits, ignored = stored
        today = self._thing(thing)
        needs = [Need(t if isinstance(t, str) else Bound(*t), value) for t, value in traits]
        return Described(today.thing, tuple(dict.fromkeys([*needs, *today.traits])), tuple(ignored))

    def _meaning(self, stored: Any) -> Meaning:
        facts: list[Fact] = []
        for subject, value in stored:
            if "kind" in subject:
                facts += meaning_of(self._thing(subject["kind"]))
            elif "bound" in subject:
                facts.append(Fact(Bound(*subject["bound"]), value))
            else:
                facts.append(Fact(Attribute(*subject["attribute"]), value))
        return tuple(dict.fromkeys(facts))

    def _structure(self, stored: Any) -> tuple[Structure, dict[Any, tuple[float, int]]]:
        kinds = [self._thing(kind).thing for kind in stored["kinds"]]
        attributes = tuple(Attribute(*attribute) for attribute in stored["attributes"])
        keys = [(kind, attribute) for kind in kinds for attribute in attributes]
        strengths, bases = (
            np.frombuffer(_unpacked(stored[name], 4 * len(keys)), dtype).tolist()
            for name, dtype in (("strengths", "<f4"), ("bases", "u1"))
        )
        structure = Structure(
            parents={
                kind: tuple(kinds[at] for at in above if kinds[at] != kind)
                for kind, above in zip(kinds, stored["parents"], strict=True)
            },
            likely={
                kind: tuple(attributes[at] for at in columns)
                for kind, columns in zip(kinds, stored["likely"], strict=True)
            },
            attributes=attributes,
            holders=tuple(Holder(*holder) for holder in stored["holders"]),
        )
        return structure, dict(zip(keys, zip(strengths, bases, strict=True), strict=True))


def _today(
    knowledge: Knowledge, name: str, sense: str, modifiers: tuple[str, ...], entry: str
) -> Described:
    """The stored thing in today's catalogue: its own row, or a new row in place of a guess."""
    pack = knowledge.pack
    today = current_thing(name, sense, modifiers, pack, knowledge.profile)
    if entry in pack.catalogue.things and not (modifiers and today.thing.is_catalogued):
        row = catalogued_thing(entry, pack)
        return Described(replace(row, name=name, sense=sense, modifiers=modifiers))
    return today


def _unpacked(text: str, most_bytes: int) -> bytes:
    return zlib.decompressobj().decompress(base64.b64decode(text), most_bytes + 1)
