"""Finding the pack that a saved network was built from."""

from collections.abc import Mapping
from contextlib import suppress

from ...common.errors import FileError
from ...knowledge import Pack


def find_pack(record: Mapping[str, str], given: Pack | None) -> Pack | None:
    """That very pack, if it is at hand. A network of any release's starter gets today's."""
    fingerprint = record["fingerprint"] if "folder" in record else Pack.open().fingerprint
    if given is not None:
        if given.fingerprint not in (fingerprint, record["fingerprint"]):
            raise FileError(
                f"this network was built from the pack {record['name']} {record['fingerprint']}, "
                f"and {given.folder} holds {given.name} {given.fingerprint}"
            )
        return given
    with suppress(FileError):
        pack = Pack.open(record.get("folder"))
        if pack.fingerprint == fingerprint:
            return pack
    return None
