"""Version 1 of the network file: a zip of one JSON document and two arrays.

Its things and concepts are read again, so that it answers from today's knowledge.
"""

import json
import math
import time
import zipfile
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import Any, BinaryIO

import numpy as np

from ...common.errors import InputError
from ...common.limits import MAX_NETWORK_BYTES, MAX_RULES, check_limit
from ...knowledge import (
    AT_LOCATION,
    HAS_PROPERTY,
    IS_A,
    PROFILES,
    Described,
    Pack,
    Thing,
    concept_named,
    plain_name,
    trait_named,
)
from ..model.experience import Experience, OwnObject, OwnPlace, Tally
from ..model.facts import (
    ID_MARK,
    LIKELY,
    QUERY_RELATIONS,
    Attribute,
    Fact,
    Meaning,
    as_scored,
    is_own_place,
    meaning_of,
)
from ..model.history import History
from ..model.knowledge import Knowledge
from ..model.rules import Rule
from ..model.sightings import Record, Sighting
from ..model.structure import Holder, Structure
from ..query.names import thing_named
from ..structure.situation import Setting, Situation
from ..updates.stamps import track_of
from .packs import find_pack

FORMAT = "situated-network"

_DOCUMENT, _COUNTS, _BASES = "network.json", "counts.u16", "bases.u8"
_SIMULATED_OBJECTS = 10_000


def read(stream: BinaryIO, pack: Pack | None) -> Situation:
    """Raises whatever a damaged zip or document raises."""
    with zipfile.ZipFile(stream) as archive:
        size = sum(member.file_size for member in archive.infolist())
        check_limit("bytes in a network", size, MAX_NETWORK_BYTES)
        document = json.loads(_member(archive, _DOCUMENT))
        _require(document["format"] == FORMAT and _count(document["version"]) == 1)
        record = {_text(key): _text(value) for key, value in document["pack"].items()}
        found, profile = find_pack(record, pack), PROFILES[document["profile"]]
        reader = _Reader(document, Knowledge.of(found or Pack.open(), profile))
        setting = reader.setting()
        if found is None:
            setting = reader.without_pack(
                record, _member(archive, _COUNTS), _member(archive, _BASES)
            )
    return Situation(setting, reader.experience(Situation(reader.setting())))


class _Reader:
    def __init__(self, document: Any, knowledge: Knowledge) -> None:
        self._document = document
        self._knowledge = knowledge
        self._around = {ID_MARK + id: (kind, within) for id, kind, within in document["places"]}
        self._things = [
            knowledge.today(
                Described(
                    Thing(_count(synset), tuple(map(_name, words)), _name(name), _text(sense)),
                    (),
                    (),
                )
            )._replace(ignored=())
            for name, sense, synset, words in document["things"]
        ]

    def setting(self) -> Setting:
        seeds = {
            _name(word): self._things[_count(at)] for word, at in self._document["seeds"].items()
        }
        _require(seeds)
        environment = self._document["environment"]
        return Setting(seeds, environment and self._place(environment), self._knowledge)

    def without_pack(self, record: dict[str, str], counts: bytes, bases: bytes) -> Setting:
        """The saved cells stand in for the pack."""
        document, setting = self._document, self.setting()
        kinds = [described.thing for described in self._things[: len(document["parents"])]]
        facts = [self._fact(*pair) for pair in document["attributes"]]
        strengths = np.frombuffer(counts, "<u2").reshape(len(kinds), -1) / _SIMULATED_OBJECTS
        codes = np.frombuffer(bases, "u1").reshape(strengths.shape)
        cells = {
            (kind, attribute): (strength if value else 1 - strength, code)
            for kind, row, own in zip(kinds, strengths.tolist(), codes.tolist(), strict=True)
            for (attribute, value), strength, code in zip(facts, row, own, strict=True)
        }
        attributes = tuple(sorted({attribute for attribute, _ in facts}))
        structure = Structure(
            parents={
                kind: tuple({kinds[_count(at)] for at in parents} - {kind})
                for kind, parents in zip(kinds, document["parents"], strict=True)
            },
            likely={k: tuple(a for a in attributes if cells[k, a][0] >= LIKELY) for k in kinds},
            attributes=attributes,
            holders=tuple(
                Holder(self._place(place), self._place(holder), _number(strength))
                for place, holder, strength in document["holders"]
            ),
        )
        knowledge = Knowledge(self._knowledge.pack, self._knowledge.profile, record, cells)
        return Setting(setting.seeds, setting.environment, knowledge, structure)

    def experience(self, situation: Situation) -> Experience:
        document = self._document
        places: dict[str, OwnPlace] = {}
        for name, kind, within in document["places"]:
            # A place can only be within an earlier one, which rules out cycles.
            _require(within is None or not is_own_place(within) or within[1:].casefold() in places)
            _require(not is_own_place(kind) and _text(name).casefold() not in places)
            places[name.casefold()] = OwnPlace(
                name, self._place(kind), within and self._place(within)
            )
        objects = {
            _text(name).casefold(): OwnObject(name, self._things[_count(at)])
            for name, at in document["objects"]
        }
        _require(len(document["rules"]) <= MAX_RULES)
        rules = tuple(self._rule(situation, *entry) for entry in document["rules"])
        tallies = self._tallies()
        named = {ID_MARK + place.id for place in places.values()}
        subjects = [*tallies, *(fact.subject for rule in rules for fact in rule.facts)]
        _require(
            all(
                s.concept in named
                for s in subjects
                if isinstance(s, Attribute) and is_own_place(s.concept)
            )
        )
        _require(all(objects.keys() >= set(rule.objects) for rule in rules))
        records = self._records(tallies)
        history = History(last_id=len(records), recent=records)
        return Experience(places, objects, rules=rules).with_history(history)

    def _records(self, tallies: dict[Attribute, dict[Described, Tally]]) -> tuple[Record, ...]:
        """The file has no times, so its tracks are taken to have been seen just now.

        Nor has it their kinds, which can be told only where one kind alone was seen with the fact.
        """
        untracked: dict[tuple[Attribute, bool], dict[Described, int]] = {}
        for attribute, by_kind in tallies.items():
            for described, (true, total) in by_kind.items():
                for value, weight in ((True, true), (False, total - true)):
                    if weight:
                        untracked.setdefault((attribute, value), {})[described] = weight
        found: list[tuple[Sighting, str | None, int]] = []
        for track, fact in self._tracks():
            kinds = untracked.get(fact, {})
            kind = next(iter(kinds)) if len(kinds) == 1 and any(kinds.values()) else None
            if kind is not None:
                kinds[kind] -= 1
            found.append((Sighting(kind, None, *fact), track, int(kind is not None)))
        for fact, kinds in untracked.items():
            found += [(Sighting(kind, None, *fact), None, n) for kind, n in kinds.items() if n]
        now = time.time()
        return tuple(
            Record(id, 0, sighting, track, now, weight)
            for id, (sighting, track, weight) in enumerate(found, start=1)
        )

    def _tracks(self) -> Iterator[tuple[str | None, tuple[Attribute, bool]]]:
        tracks, fact_of = self._document["tracks"], cache(self._fact)
        echoes = {
            (track, relation, outer, True)
            for track, relation, concept, value in tracks
            for outer in (self._around.get(concept, ()) if value else ())
        }
        for track, relation, concept, value in tracks:
            if (_text(track), relation, concept, _truth(value)) not in echoes:
                attribute, is_same = fact_of(relation, concept)
                yield track_of(track), (attribute, is_same == value)

    def _tallies(self) -> dict[Attribute, dict[Described, Tally]]:
        """The file also counts a sighting in a named place at its kind and its holder."""
        echoes: Counter[tuple[int, str, str]] = Counter()
        for at, relation, concept, true, _ in self._document["observations"]:
            for outer in filter(None, self._around.get(concept, ())):
                echoes[at, relation, outer] += true
        tallies: dict[Attribute, dict[Described, Tally]] = {}
        for at, relation, concept, true, total in self._document["observations"]:
            _require(_count(true) <= _count(total))
            echoed = min(echoes[at, relation, concept], true)
            (attribute, value), thing = self._fact(relation, concept), self._things[_count(at)]
            true, total = true - echoed, total - echoed
            if total:
                before = tallies.setdefault(attribute, {}).get(thing, Tally())
                tallies[attribute][thing] = Tally(
                    before.true + (true if value else total - true), before.total + total
                )
        return tallies

    def _rule(self, situation: Situation, text: Any, subjects: Any, objects: Any) -> Rule:
        def meaning(subject: Any) -> Meaning:
            if not isinstance(subject, list):
                return meaning_of(self._things[_count(subject)])
            if subject[0] == IS_A and self._knowledge.profile.uses_catalogue:
                with suppress(InputError):
                    return meaning_of(thing_named(situation, _name(subject[1])))
            return (Fact(*self._fact(*subject)),)

        rule = Rule(_text(text), tuple(map(meaning, subjects)), tuple(map(_text, objects)))
        _require(
            [len(literal.atom.arguments) for literal in rule.parsed.literals] == [2] * len(subjects)
        )
        return rule

    def _fact(self, relation: Any, concept: Any) -> tuple[Attribute, bool]:
        """Today's name for a concept, and False if that names its opposite."""
        _require(relation in QUERY_RELATIONS and (is_own_place(concept) or _name(concept)))
        attribute, pack, profile = (
            Attribute(relation, concept),
            self._knowledge.pack,
            self._knowledge.profile,
        )
        with suppress(InputError):  # A word of the user's own pack stays as it is.
            if relation == HAS_PROPERTY:
                name, value = trait_named(_name(concept), pack, profile)
                return Attribute(relation, str(name)), value
            if not is_own_place(concept):
                scored = as_scored(attribute).relation
                return Attribute(
                    relation, concept_named(scored, _name(concept), pack, profile)
                ), True
        return attribute, True

    def _place(self, concept: Any) -> str:
        return self._fact(AT_LOCATION, concept)[0].concept


def _member(archive: zipfile.ZipFile, name: str) -> bytes:
    """No more than its declared size is unpacked, which only these two methods can promise."""
    member = archive.getinfo(name)
    _require(member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED))
    with archive.open(member) as stream:
        return stream.read(member.file_size + 1)


def _text(value: Any) -> str:
    _require(isinstance(value, str))
    return value


def _name(value: Any) -> str:
    """Words that a pack is asked about. Encoding refuses what could never be printed."""
    _require(plain_name(value) and value.encode())
    return value


def _count(value: Any) -> int:
    _require(type(value) is int and 0 <= value < 2**53)
    return value


def _number(value: Any) -> float:
    _require(math.isfinite(value))
    return float(value)


def _truth(value: Any) -> bool:
    _require(isinstance(value, bool))
    return value


def _require(condition: object) -> None:
    if not condition:
        raise ValueError("the file breaks the format")
