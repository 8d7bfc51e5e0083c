"""The file that makes a folder of tables a pack, and putting a new pack in an old one's place."""

import hashlib
import json
import re
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ...common.errors import FileError
from ...common.files import atomic_write, exclusive_access
from ..pack.pack import FORMAT, MANIFEST, OWN_ROWS, STARTER, VERSION, Pack, part_files, stored_files

_OWN_FOLDER = re.compile(r"tables-[0-9a-f]{16}|\.draft-\w+")
_OWN_FILE = re.compile(r"wordnet\.npz|\.[0-9a-f]{32}\.tmp")


def fingerprint_of(files: Sequence[Path]) -> str:
    """Networks know their pack by this."""
    digest = hashlib.sha256()
    for path in files:
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


def write_manifest(
    folder: Path,
    name: str,
    sources: dict[str, list[str]],
    inputs: Sequence[dict[str, Any]] = (),
    tables: str = ".",
) -> None:
    """`sources` credits each part, and `inputs` tells what became of each file's rows."""
    manifest = {
        "format": FORMAT,
        "version": VERSION,
        "name": name,
        "fingerprint": fingerprint_of(stored_files(folder, tables)),
        "tables": tables,
        "sources": sources,
        "inputs": list(inputs),
    }
    with atomic_write(folder / MANIFEST) as stream:
        stream.write(f"{json.dumps(manifest, indent=2)}\n".encode())


def check_destination(folder: Path) -> None:
    """Refuse a folder in which a build could destroy anything but an earlier pack."""
    if folder.resolve() == STARTER.resolve():
        raise FileError(f"{folder} is the starter pack: build into another folder")
    try:
        if (folder / MANIFEST).exists():
            is_ours = FORMAT.encode() in (folder / MANIFEST).read_bytes()
        else:
            is_ours = not folder.exists() or all(map(_is_left_by_a_build, folder.iterdir()))
    except NotADirectoryError as error:
        raise FileError(f"{folder} is a file, and a pack is a folder") from error
    except OSError as error:
        raise FileError(f"cannot read {folder}: {error.strerror}") from error
    if not is_ours:
        raise FileError(f"{folder} holds other files and no pack: name a new or empty folder")


@contextmanager
def drafting(folder: Path) -> Iterator[Path]:
    """An empty folder for new tables. If the block fails, `folder` is left as it was."""
    try:
        check_destination(folder)
        is_new = not folder.exists()
        folder.mkdir(parents=True, exist_ok=True)
        with exclusive_access(folder):
            try:
                with tempfile.TemporaryDirectory(prefix=".draft-", dir=folder) as scratch:
                    (draft := Path(scratch, "tables")).mkdir()
                    yield draft
            finally:
                if is_new and not any(folder.iterdir()):
                    folder.rmdir()
    except OSError as error:
        raise FileError(f"cannot write {folder}: {error.strerror or error}") from error


def publish(
    draft: Path, folder: Path, sources: dict[str, list[str]], inputs: Sequence[dict[str, Any]]
) -> Pack:
    """Switch `folder` to the drafted tables in one step, which is the writing of its manifest.

    Tables lie under their fingerprint, so a program that still has the old pack open gets an
    error from them, and never a mixture of two packs.
    """
    drafts = part_files(draft)
    tables = folder / f"tables-{fingerprint_of(stored_files(draft))}"
    tables.mkdir(exist_ok=True)
    for part, path in part_files(folder, tables.name).items():
        drafts[part].replace(path)
    if (draft / OWN_ROWS).exists():
        shutil.copytree(draft / OWN_ROWS, tables / OWN_ROWS, dirs_exist_ok=True)
    write_manifest(folder, folder.resolve().name, sources, inputs, tables.name)
    for old in folder.iterdir():
        if _OWN_FOLDER.fullmatch(old.name) and old not in (tables, draft.parent):
            shutil.rmtree(old)
    return Pack.open(folder)


def _is_left_by_a_build(path: Path) -> bool:
    return bool(_OWN_FOLDER.fullmatch(path.name) or _OWN_FILE.fullmatch(path.name))
