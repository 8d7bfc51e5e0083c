"""The network file: a zip of one JSON document and two arrays. docs/formats.md describes it."""

import json
import math
import zipfile
import zlib
from contextlib import suppress
from typing import Any

import numpy as np

from ...common.errors import FileError, InputError
from ...common.files import PathLike, as_path, atomic_write
from ...common.limits import MAX_NETWORK_BYTES, MAX_RULES, check_limit
from ...knowledge import (
    AT_LOCATION,
    PROFILES,
    RELATIONS,
    Basis,
    Pack,
    Profile,
    Support,
    Thing,
    plain_name,
)
from ..asking.naming import QUERY_RELATIONS
from ..ruled.rules import Rule
from ..state.experience import Experience, OwnPlace, Tally, is_own_place
from ..state.graphs import add_acyclic
from ..state.knowing import Knowledge
from ..state.learning import SIMULATED_OBJECTS
from ..state.situation import Situation
from ..state.tables import Attribute, Holder, Kind, Tables

FORMAT = "situated-network"
VERSION = 1

_DOCUMENT, _COUNTS, _BASES = "network.json", "counts.u16", "bases.u8"
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError),
    *(ValueError, TypeError, LookupError, AttributeError, OverflowError, InputError),
)


def pack_record(pack: Pack) -> dict[str, str]:
    """What a network remembers of its pack, to find it again and to accept no other."""
    record = {"name": pack.name, "fingerprint": pack.fingerprint}
    return (
        record
        if pack.fingerprint == Pack.open().fingerprint
        else {**record, "folder": str(pack.folder)}
    )


def write(situation: Situation, path: PathLike) -> None:
    tables = situation.tables
    members = {
        _DOCUMENT: json.dumps(_document(situation)).encode(),
        _COUNTS: tables.counts.astype("<u2").tobytes(),
        _BASES: tables.bases.astype("u1").tobytes(),
    }
    check_limit("bytes in a network", sum(map(len, members.values())), MAX_NETWORK_BYTES)
    with atomic_write(path) as stream, zipfile.ZipFile(stream, "w") as archive:
        for name, content in members.items():
            # A bare ZipInfo has a fixed date, so that one network is always the same bytes.
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, 1)


def read(path: PathLike, pack: PathLike | Pack | None) -> Situation:
    path, pack = as_path(path), None if pack is None else Pack.open(pack)
    try:
        with open(path, "rb") as stream, zipfile.ZipFile(stream) as archive:
            size = sum(member.file_size for member in archive.infolist())
            check_limit(f"bytes in {path}", size, MAX_NETWORK_BYTES)
            document = json.loads(_member(archive, _DOCUMENT))
            _require(document["format"] == FORMAT)
            if _count(document["version"]) != VERSION:
                raise FileError(
                    f"{path} has format version {document['version']}, and this release reads "
                    f"version {VERSION}: upgrade Situated"
                )
            return _situation(document, _member(archive, _COUNTS), _member(archive, _BASES), pack)
    except (FileNotFoundError, IsADirectoryError, NotADirectoryError, PermissionError) as error:
        raise FileError(f"cannot read {path}: {error.strerror}") from error
    except (*_DAMAGE, OSError) as error:
        raise FileError(
            f"{path} is not a Situated network, or it is damaged or cut short"
        ) from error


def _member(archive: zipfile.ZipFile, name: str) -> bytes:
    """No more than its declared size is unpacked, which only these two methods can promise."""
    member = archive.getinfo(name)
    _require(member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED))
    with archive.open(member) as stream:
        return stream.read(member.file_size + 1)


def _document(situation: Situation) -> dict[str, Any]:
    tables, experience = situation.tables, situation.experience
    observed = [thing for tallies in experience.tallies.values() for thing in tallies]
    owned = [thing for _, thing in experience.objects.values()]
    ruled = [thing for rule in experience.rules for thing in rule.things]
    things = list(dict.fromkeys([*tables.row_of, *observed, *owned, *ruled]))
    number = {thing: at for at, thing in enumerate(things)}
    return {
        "format": FORMAT,
        "version": VERSION,
        "pack": situation.pack_record,
        "profile": situation.profile,
        "environment": situation.environment,
        "things": [[t.name, t.sense, t.synset, t.modifiers] for t in things],
        "seeds": {word: number[thing] for word, thing in sorted(tables.seeds.items())},
        "parents": [[number[parent] for parent in kind.parents] for kind in tables.kinds],
        "attributes": tables.attributes,
        "holders": tables.holders,
        "supports": [[*cell, *support] for cell, support in sorted(tables.supports.items())],
        "places": list(experience.places.values()),
        "objects": [[name, number[thing]] for name, thing in experience.objects.values()],
        "observations": [
            [number[thing], *attribute, *tally]
            for attribute, tallies in experience.tallies.items()
            for thing, tally in tallies.items()
        ],
        "tracks": sorted(
            [track, *attribute, value] for track, attribute, value in experience.tracks
        ),
        "rules": [
            [r.text, [number[s] if isinstance(s, Thing) else s for s in r.subjects], r.objects]
            for r in experience.rules
        ],
    }


def _situation(document: Any, counts: bytes, bases: bytes, pack: Pack | None) -> Situation:
    things = [
        Thing(_count(synset), tuple(map(_name, modifiers)), _name(name), _text(sense))
        for name, sense, synset, modifiers in document["things"]
    ]
    record = {_text(key): _text(value) for key, value in document["pack"].items()}
    _require(document["profile"] in PROFILES and {"name", "fingerprint"} <= record.keys())
    found = _find_pack(record, pack)
    if found is not None:
        _require(all(found.wordnet.synset(thing.sense) == thing.synset for thing in things))
    environment = document["environment"]
    return Situation(
        _tables(document, things, counts, bases),
        None if environment is None else _name(environment),
        document["profile"],
        record if found is None else pack_record(found),
        None if found is None else Knowledge(found, Profile.named(document["profile"])),
        _experience(document, things),
    )


def _tables(document: Any, things: list[Thing], counts: bytes, bases: bytes) -> Tables:
    kinds = tuple(
        Kind(things[at], tuple(things[_count(parent)] for parent in parents))
        for at, parents in enumerate(document["parents"])
    )
    attributes = tuple(_attribute(*pair) for pair in document["attributes"])
    shape = len(kinds), len(attributes)
    tables = Tables(
        seeds={word: things[_count(at)] for word, at in document["seeds"].items()},
        kinds=kinds,
        attributes=attributes,
        counts=np.frombuffer(counts, "<u2").reshape(shape),
        bases=np.frombuffer(bases, "u1").reshape(shape),
        supports={
            (_count(row), _count(column)): Support(
                tuple(map(_text, facts)), tuple((_text(name), _number(x)) for name, x in signals)
            )
            for row, column, facts, signals in document["supports"]
        },
        holders=tuple(Holder(_text(a), _text(b), _number(x)) for a, b, x in document["holders"]),
    )
    edges = [holder[:2] for holder in tables.holders]
    _require(len(tables.above) == len(kinds) and len(tables.column_of) == len(attributes))
    _require(tables.seeds and tables.row_of.keys() >= set(tables.seeds.values()))
    _require(all(a.relation in RELATIONS for a in attributes) and add_acyclic({}, edges) == edges)
    _require(all(Attribute(AT_LOCATION, end) in tables.column_of for edge in edges for end in edge))
    _require(all(0 <= holder.strength <= 1 for holder in tables.holders))
    _require(not any(is_own_place(attribute.concept) for attribute in attributes))
    _require(all(row < shape[0] and column < shape[1] for row, column in tables.supports))
    _require(tables.counts.max(initial=0) <= SIMULATED_OBJECTS)
    _require(tables.bases.max(initial=0) <= max(Basis))
    return tables


def _experience(document: Any, things: list[Thing]) -> Experience:
    places: dict[str, OwnPlace] = {}
    named = set()
    for name, kind, within in document["places"]:
        # A place can only be within an earlier one, which rules out cycles.
        _require(within is None or within in named or not is_own_place(_name(within)))
        _require(not is_own_place(_name(kind)) and _text(name).casefold() not in places)
        places[name.casefold()] = OwnPlace(name, kind, within)
        named.add(places[name.casefold()].concept)
    tallies: dict[Attribute, dict[Thing, Tally]] = {}
    for at, relation, concept, true, total in document["observations"]:
        _require(_count(true) <= _count(total) and (not is_own_place(concept) or concept in named))
        tallies.setdefault(_attribute(relation, concept), {})[things[_count(at)]] = Tally(
            true, total
        )
    objects = {
        _text(name).casefold(): (name, things[_count(at)]) for name, at in document["objects"]
    }
    _require(len(document["rules"]) <= MAX_RULES)
    rules = tuple(_rule(things, *entry) for entry in document["rules"])
    for rule in rules:
        _require(objects.keys() >= set(rule.objects))
        _require(all(c in named for _, c in rule.attributes if is_own_place(c)))
    return Experience(
        places,
        objects,
        tallies,
        frozenset((_text(t), _attribute(r, c), _truth(v)) for t, r, c, v in document["tracks"]),
        rules,
    )


def _rule(things: list[Thing], text: Any, subjects: Any, objects: Any) -> Rule:
    meant = [_attribute(*s) if isinstance(s, list) else things[_count(s)] for s in subjects]
    rule = Rule(_text(text), tuple(meant), tuple(objects))
    _require(
        [len(literal.atom.arguments) for literal in rule.statement.literals] == [2] * len(meant)
    )
    return rule


def _find_pack(record: dict[str, str], given: Pack | None) -> Pack | None:
    """The pack that the network was built from, if it is at hand. Never any other."""
    if given is not None:
        if given.fingerprint != record["fingerprint"]:
            raise FileError(
                f"this network was built from the pack {record['name']} {record['fingerprint']}, "
                f"and {given.folder} holds {given.name} {given.fingerprint}"
            )
        return given
    with suppress(FileError):
        pack = Pack.open(record.get("folder"))
        if pack.fingerprint == record["fingerprint"]:
            return pack
    return None


def _attribute(relation: Any, concept: Any) -> Attribute:
    _require(relation in QUERY_RELATIONS)
    return Attribute(relation, concept if is_own_place(concept) else _name(concept))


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
