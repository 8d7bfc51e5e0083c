"""What an object detector's label means."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from ..catalogue.table import Line, read_lines
from ..pack.pack import Pack
from .disambiguation import read_thing
from .labels import label_of
from .method import ProfileLike, uses_catalogue
from .things import Described


def detected_thing(
    label: str,
    pack: Pack,
    profile: ProfileLike = "default",
    context: Sequence[str] = (),
    environment: str | None = None,
) -> Described:
    """As `read_thing`, but COCO's labels keep the meanings that the data set gave them."""
    if (name := coco_name(label, pack, profile)) is not None:
        return read_thing(name, pack, profile)
    return read_thing(label, pack, profile, context, environment)


def coco_name(label: str, pack: Pack, profile: ProfileLike = "default") -> str | None:
    """The unambiguous name for one of COCO's labels, with or without an instance number."""
    words, hints, sense, *_ = label_of(label, pack)
    line = _coco_lines().get(" ".join(words))
    if line is None or hints or sense is not None:
        return None
    return (uses_catalogue(profile) and line.cell("name")) or line.cell("sense")


@cache
def _coco_lines() -> dict[str, Line]:
    lines = read_lines(Path(__file__).with_name("coco.txt"))
    return {line.cell("label"): line for line in lines}
