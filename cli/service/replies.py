"""How answers are sent, and their shapes for the OpenAPI document."""

import json
from typing import Any, get_type_hints

from pydantic import BaseModel, create_model
from starlette.responses import JSONResponse

from ... import bln


class AsciiResponse(JSONResponse):
    """An answer may quote half of a surrogate pair, which JSON can spell and UTF-8 cannot."""

    def render(self, content: Any) -> bytes:
        return content if isinstance(content, bytes) else encoded(content)


def encoded(document: Any) -> bytes:
    return json.dumps(document).encode()


def _model_of(record: type) -> Any:
    fields: dict[str, Any] = {name: (hint, ...) for name, hint in get_type_hints(record).items()}
    return create_model(record.__name__, **fields)


Answer = _model_of(bln.Answer)
Description = _model_of(bln.Description)
Match = _model_of(bln.Match)
Place = _model_of(bln.Place)
Placement = _model_of(bln.Placement)
Substitute = _model_of(bln.Substitute)
Verdict = _model_of(bln.Verdict)


def list_of(model: Any) -> Any:
    return list[model]


Result = create_model(
    "Result", answers=(list_of(Answer), ...), method=(str, ...), samples=(int, ...)
)
Offers = create_model(
    "Offers",
    substitutes=(list_of(Substitute), ...),
    turned_down=(list_of(_model_of(bln.Rejection)), ...),
)
Matches = create_model(
    "Matches",
    matches=(list_of(Match), ...),
    senses=(dict[str, str], ...),
    unknown_labels=(dict[str, str], ...),
)


class Sense(BaseModel):
    word: str
    synset: str
    confidence: float
    runner_up: str | None
    runner_up_confidence: float


class Summary(BaseModel):
    senses: dict[str, str]
    environment: str | None
    profile: str
    pack: str
    kinds: int
    attributes: int
    fragments: int
    observations: int
    places: list[str]
    objects: list[str]
    rules: list[str]
    preferences: dict[str, str]


class Observed(Summary):
    new: int


class Forgotten(Summary):
    forgotten: int


class Explanation(BaseModel):
    explanation: list[str]


class Picture(BaseModel):
    format: str
    picture: str


class Health(BaseModel):
    status: str


class Refusal(BaseModel):
    error: str
