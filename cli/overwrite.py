"""The check that every command makes before it writes a file."""

import os
from collections.abc import Iterable
from contextlib import suppress

import click

from ..common.files import check_regular_file
from .options import check_distinct

force_option = click.option(
    "--force", is_flag=True, help="Replace the output file even if that loses what it holds."
)

# The entries of a network's summary that no build can bring back.
_TAUGHT = ("observations", "places", "objects", "rules", "preferences")
_HEAD_BYTES = 1024


def check_output(
    path: str, force: bool, inputs: Iterable[str | None] = (), *, is_network: bool = False
) -> None:
    """Refuse to write over an input or a special file, and without `force`, to lose anything.

    Any output may replace a network that can be built again. Text may also replace text, so that
    a command can be run twice.
    """
    check_distinct(path, inputs)
    check_regular_file(path)
    if force or not os.path.exists(path) or not os.path.getsize(path):
        return
    if (is_network or not _is_text(path)) and (loss := _loss_of(path)):
        raise click.ClickException(f"{path} {loss}: choose another file, or give --force")


def _is_text(path: str) -> bool:
    with suppress(OSError), open(path, "rb") as stream:
        return b"\0" not in stream.read(_HEAD_BYTES)
    return False


def _loss_of(path: str) -> str | None:
    from ..bln import SituatedError, load

    try:
        summary = load(path).summary()
    except SituatedError:
        return "exists, and is not a network that this release can read"
    if any(summary[entry] for entry in _TAUGHT):
        return "holds observations, names or rules ('situated seeds' keeps them)"
    return None
