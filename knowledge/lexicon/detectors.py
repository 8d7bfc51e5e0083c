"""What an object detector's label means."""

from functools import cache
from pathlib import Path

from ..catalogue.table import read_lines
from ..pack.pack import Pack
from .disambiguation import read_thing
from .labels import label_of
from .method import ProfileLike
from .things import Described


def detected_thing(
    label: str,
    pack: Pack,
    profile: ProfileLike = "default",
    context: tuple[str, ...] = (),
    environment: str | None = None,
) -> Described:
    """As `read_thing`, but COCO's labels keep the meanings that the data set gave them."""
    if (name := coco_name(label, pack)) is not None:
        return read_thing(name, pack, profile)
    return read_thing(label, pack, profile, context, environment)


def coco_name(label: str, pack: Pack) -> str | None:
    """The unambiguous name for one of COCO's labels, with or without an instance number."""
    words, hints, sense, _ = label_of(label, pack)
    return None if hints or sense is not None else _coco_names().get(" ".join(words))


@cache
def _coco_names() -> dict[str, str]:
    lines = read_lines(Path(__file__).with_name("coco.txt"))
    return {line.cell("label"): line.cell("name") for line in lines}
