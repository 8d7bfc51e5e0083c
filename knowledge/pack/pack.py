"""A knowledge pack: a folder of compiled sources that opens in milliseconds."""

import json
from functools import cache
from pathlib import Path
from typing import Any

from ...common.arguments import tuple_of
from ...common.errors import FileError
from ...common.files import PathLike, as_path, read_text
from ..catalogue import SHIPPED, Catalogue
from .esa import Esa
from .expectations import Expectations
from .facts import Facts
from .storage import Part
from .vectors import Vectors
from .wordnet import WordNet

FORMAT = "situated-pack"
VERSION = 1
MANIFEST = "pack.json"
OWN_ROWS = "catalogue"
PARTS = ("wordnet", "conceptnet", "esa", "vectors", "expectations")
STARTER = Path(__file__).parents[1] / "starter"


class Pack:
    """WordNet, ConceptNet's facts, an ESA index, term vectors and a language model's expectations.

    Tables are read on first use and never change, so a pack can be shared between threads.
    """

    def __init__(self, folder: Path, manifest: dict[str, Any]) -> None:
        self.folder = folder
        self.name: str = manifest["name"]
        self.fingerprint: str = manifest["fingerprint"]
        self.sources: dict[str, list[str]] = manifest["sources"]
        self.inputs: list[dict[str, Any]] = manifest.get("inputs", [])
        self.tables: str = manifest.get("tables", ".")
        self.files = part_files(folder, self.tables)
        self.own_rows = folder / self.tables / OWN_ROWS
        has_rows = OWN_ROWS in self.sources
        if has_rows and not self.own_rows.is_dir():
            raise FileError(f"{self.own_rows} is missing: build the pack again")
        # Read now, since a rebuild removes the folder, and its rows must not just vanish.
        self.catalogue = Catalogue([SHIPPED, self.own_rows]) if has_rows else Catalogue.shipped()
        if has_rows:
            _ = self.catalogue.things, self.catalogue.uses
            _ = self.catalogue.places, self.catalogue.materials
        self.wordnet = WordNet(Part(self.files["wordnet"]))
        self.facts = Facts(Part(self.files["conceptnet"]))
        self.esa = Esa(Part(self.files["esa"]), self.wordnet)
        self.vectors = Vectors(Part(self.files["vectors"]), self.wordnet)
        self.expectations = Expectations(Part(self.files["expectations"]), self.vectors)

    @staticmethod
    def open(folder: "PathLike | Pack | None" = None) -> "Pack":
        """The pack in `folder`, or the starter pack. An open pack is returned as it is."""
        if isinstance(folder, Pack):
            return folder
        return _starter() if folder is None else _read(as_path(folder))

    def relatedness(self, first: str, second: str) -> float:
        """ESA's cosine of two words or phrases; 0.0 if either is unknown."""
        return self.esa.relatedness(*tuple_of([first, second], str, "words"))

    def __repr__(self) -> str:
        return f"<Pack {self.name} {self.fingerprint}>"


def part_files(folder: Path, tables: str = ".") -> dict[str, Path]:
    """Where each part lies. A build never changes WordNet, and keeps the rest in a subfolder."""
    return {part: folder / ("." if part == "wordnet" else tables) / f"{part}.npz" for part in PARTS}


def stored_files(folder: Path, tables: str = ".") -> list[Path]:
    """Every file of a pack's knowledge. An older pack may have parts that are no longer read."""
    parts = {*part_files(folder, tables).values(), *(folder / tables).glob("*.npz")}
    own_rows = (folder / tables / OWN_ROWS).rglob("*.txt")
    return [*sorted(parts, key=lambda path: path.name), *sorted(own_rows)]


@cache
def _starter() -> Pack:
    return _read(STARTER)


def _read(folder: Path) -> Pack:
    if not (folder / MANIFEST).is_file():
        raise FileError(f"{folder} is not a knowledge pack: it has no {MANIFEST}")
    try:
        manifest = json.loads(read_text(folder / MANIFEST))
        if (manifest["format"], manifest["version"]) != (FORMAT, VERSION):
            raise FileError(
                f"{folder} is a pack of another format version than {VERSION}: "
                "upgrade Situated, or build the pack again"
            )
        return Pack(folder.resolve(), manifest)
    except (ValueError, KeyError, TypeError) as error:
        raise FileError(f"{folder / MANIFEST} is damaged: build the pack again") from error
