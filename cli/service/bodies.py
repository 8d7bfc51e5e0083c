"""What a request may hold. No field is a path, and an unknown field is an error."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from ...common.limits import (
    MAX_REQUEST_CHARACTERS,
    MAX_REQUEST_ITEMS,
    MAX_REQUEST_SAMPLES,
    MAX_REQUEST_WORDS,
)
from .lanes import Lane

_MANY_ITEMS, _SHORT_QUERY = 100, 200

Text = Annotated[str, Field(max_length=MAX_REQUEST_CHARACTERS)]
Names = Annotated[list[Text], Field(max_length=MAX_REQUEST_ITEMS)]
Position = Annotated[list[float], Field(max_length=3)]
# A list or a message that holds one. Never text, which the library would take for a file's path.
Records = Annotated[list[dict[str, Any]], Field(max_length=MAX_REQUEST_ITEMS)] | dict[str, Any]


def _described(description: str, *examples: Any, **settings: Any) -> Any:
    return Field(description=description, examples=list(examples) or None, **settings)


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)

    @property
    def lane(self) -> Lane:
        """Where to try it first. What is plainly large need not hold up the quicker lanes."""
        values = vars(self).values()
        items = sum(len(value) for value in values if isinstance(value, list | dict))
        has_large_part = any(isinstance(part, Body) and part.lane == Lane.SLOW for part in values)
        return Lane.SLOW if items >= _MANY_ITEMS or has_large_part else Lane.QUICK


class Seeds(Body):
    words: list[Text] = _described(
        "Seed words. A name such as iron.n.04 pins a sense.",
        ["iron", "washer", "sock"],
        min_length=1,
        max_length=MAX_REQUEST_WORDS,
    )
    environment: Text | None = _described("Where the robot is, such as kitchen.", default=None)


class Question(Body):
    network: Seeds | None = _described(
        "Ask a trial network, given as for /build, in place of the served one.", default=None
    )


class Explain(Question):
    query: Text = _described("A query.", "P(UsedFor(x,Cut) | IsA(x,Knife))")


class Query(Explain):
    method: Literal["auto", "exact", "lw", "gibbs"] = _described("How to infer.", default="auto")
    samples: int | None = _described(
        "Draw exactly this many.", default=None, ge=1, le=MAX_REQUEST_SAMPLES
    )
    seed: int = _described("The sampler's random seed.", default=0, ge=0, lt=2**63)

    @property
    def lane(self) -> Lane:
        if self.method in ("lw", "gibbs") or self.samples:
            return Lane.SLOW
        is_small = self.method == "auto" and len(self.query) <= _SHORT_QUERY and not self.network
        return Lane.INSTANT if is_small else super().lane


class Rank(Question):
    relation: Text = _described("The relation to rank by.", "AtLocation")
    name: Text = _described("The thing.", "sock")
    among: Names | None = _described(
        "The concepts to rank. By default, the network's own.", ["dresser", "oven"], default=None
    )


class Substitution(Question):
    missing: Text = _described("What is missing.", "frying pan")
    purpose: Text | None = _described("What it was wanted for.", "fry", default=None)
    among: Names | None = _described(
        "What is at hand. By default, the network's objects.", ["wok", "sock"], default=None
    )
    require: Names = _described("Facts to meet, such as !HasProperty(x,Toxic).", default=[])
    min_probability: float = _described("The least to be offered.", default=0.5, ge=0, le=1)
    turned_down: bool = _described(
        "Answer {substitutes, turned_down}, with the nearest things that were not offered.",
        default=False,
    )


class Describe(Question):
    name: Text = _described("The thing.", "air fryer")


class Check(Question):
    name: Text = _described("The thing.", "steel bowl")
    purpose: Text = _described("What it is to be used for.", "heat soup in microwave")


class Locate(Question):
    name: Text = _described("The thing to find.", "sock")
    searched: Names = _described("The places where it was not found.", ["dresser"], default=[])
    among: Names | None = _described("The only places to search.", default=None)
    start: Text | Position | None = _described(
        "Where the robot is, as a place of the map or a position.", default=None
    )


class PutAway(Question):
    name: Text = _described("The thing to put away.", "sweater")
    among: Names | None = _described("The places on offer.", ["drawer", "fridge"], default=None)


class Scene(Question):
    detections: Records = _described(
        "Each has an id, and hypotheses as [label, score]. Or a ROS detection array, "
        "Ultralytics' JSON, or the COCO results for one image.",
        [{"id": 7, "hypotheses": [["knife", 0.8], ["spoon", 0.1]]}],
    )
    classes: Literal["coco", "coco80"] | list[Text] | dict[Text, Any] | None = _described(
        "Names for the detector's class numbers.", default=None
    )
    condition: Text = _described("What the wanted object x must meet.", "UsedFor(x,Cut)")


class Draw(Question):
    query: Text | None = _described(
        "Draw only what bears on this query.", "P(AtLocation(x,*) | IsA(x,Sock))", default=None
    )
    format: Literal["svg", "dot"] = _described("The picture's format.", default="svg")


class Observe(Body):
    facts: Text | Annotated[Names, Field(min_length=1)] = _described(
        "One observation, or a list that counts wholly or not at all.",
        "IsA(x,Mug), AtLocation(x,Garage)",
    )
    track: Text | int | float | None = _described(
        "What one id soon repeats of one thing counts once, which makes a retry safe.", default=None
    )
    time: Text | float | None = _described(
        "When it was seen: ISO 8601 text, or seconds since 1970. By default, now.", default=None
    )


class Forget(Body):
    track: Text | int | None = _described("Every observation under this id.", 7, default=None)
    name: Text | None = _described(
        "A named object or place, or a thing's preferences.", default=None
    )
    last: int | None = _described("The latest few observations and preferences.", default=None)


class Map(Body):
    places: Records = _described(
        "Each has an id, and optionally its kind, what it is within, and a position.",
        [{"id": "kitchen_1"}, {"id": "cabinet_1", "within": "kitchen_1", "position": [1, 2]}],
    )


class Prefer(Body):
    thing: Text = _described("A thing. Similar things will follow it.", "shirt")
    place: Text = _described("Where it belongs in this home.", "basket")


class Name(Body):
    what: Literal["place", "object"] = _described("What is named.", "object")
    id: Text = _described("Its name from now on.", "mug_3")
    kind: Text = _described("What it is.", "mug")
    within: Text | None = _described("For a place: the room or place around it.", default=None)
    position: Position | None = _described("For a place: where it is, in metres.", default=None)


class Rename(Body):
    id: Text = _described("A named place.", "cabinet_1")
    new_id: Text = _described("Its name from now on.", "cabinet_2")


class Suppose(Question):
    facts: dict[Text, bool] = Field(default={}, max_length=MAX_REQUEST_WORDS)


class Variant(Question):
    name: Text
    traits: Names
