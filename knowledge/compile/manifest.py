"""The file that makes a folder of tables a pack."""

import hashlib
import json
from pathlib import Path

from ...common.files import atomic_write
from ..pack import FORMAT, MANIFEST, VERSION


def write_manifest(folder: Path, name: str, sources: dict[str, list[str]]) -> None:
    """`sources` credits each part. Networks know their pack by the fingerprint of its tables."""
    digest = hashlib.sha256()
    for part in sorted(folder.glob("*.npz")):
        digest.update(part.read_bytes())
    manifest = {
        "format": FORMAT,
        "version": VERSION,
        "name": name,
        "fingerprint": digest.hexdigest()[:16],
        "sources": sources,
    }
    with atomic_write(folder / MANIFEST) as stream:
        stream.write(f"{json.dumps(manifest, indent=2)}\n".encode())
