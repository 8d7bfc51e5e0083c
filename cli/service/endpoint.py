"""From a request's bytes to an endpoint's argument, with refusals in plain words."""

import json
from collections.abc import Callable, Coroutine, Sequence
from difflib import get_close_matches
from typing import Any, get_type_hints

from fastapi import HTTPException, Request, Response
from fastapi.routing import APIRoute
from pydantic import ValidationError
from pydantic_core import ErrorDetails

from .bodies import Body
from .replies import AsciiResponse

_EXPECTED = {
    "string_type": "text",
    "int_type": "a whole number",
    "float_type": "a number",
    "bool_type": "true or false",
    "list_type": "a list",
    "dict_type": "an object",
    "model_type": "an object",
}
_FLAWS = {
    "missing": "is missing",
    "too_short": "is empty: give at least one",
    "too_long": "has {actual_length:,} items, and the limit is {max_length:,}",
    "string_too_long": "is too long: the limit is {max_length:,} characters",
    "string_unicode": "holds half of a character",
    "greater_than_equal": "must be at least {ge:,}",
    "less_than_equal": "must be at most {le:,}",
    "less_than": "must be less than {lt:,}",
    "finite_number": "must be a finite number",
}


class Endpoint(APIRoute):
    """A route whose only argument, if any, is `body`. It returns a response or a JSON document.

    FastAPI's own handler solves dependencies, which takes longer than a query does.
    """

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        model = get_type_hints(self.endpoint).get("body")

        async def handle(request: Request) -> Response:
            arguments = [_read(model, await request.body())] if model else []
            answer = await self.endpoint(*arguments)
            return answer if isinstance(answer, Response) else AsciiResponse(answer)

        return handle


def _read(model: type[Body], content: bytes) -> Body:
    try:
        return model.model_validate(json.loads(content))
    except ValidationError as error:
        raise HTTPException(422, _in_plain_words(model, error.errors())) from None
    except json.JSONDecodeError as error:
        where = f"at character {error.pos}" if content else "it is empty"
        raise HTTPException(422, f"the body is not valid JSON: {where}") from None
    except UnicodeDecodeError:
        raise HTTPException(400, "the body is not UTF-8 text") from None
    except (RecursionError, ValueError):
        raise HTTPException(400, "the body nests too deeply, or a number is too long") from None


def _in_plain_words(model: type[Body], flaws: Sequence[ErrorDetails]) -> str:
    """The most telling flaw. A field of several types has one for each type."""
    flaw = min(flaws, key=lambda flaw: (flaw["type"] != "extra_forbidden", _expects(flaw) != ""))
    kind, where = flaw["type"], _place_of(flaw)
    if kind == "extra_forbidden":
        fields = model.model_fields if len(flaw["loc"]) == 1 else {}
        close = get_close_matches(str(flaw["loc"][-1]), fields, 1)
        return f"{where} is not a field here: " + (
            f'did you mean "{close[0]}"?' if close else "/docs lists them"
        )
    if _expects(flaw):
        deepest = max(map(_place_of, filter(_expects, flaws)), key=lambda p: "item" in p)
        choices = dict.fromkeys(_expects(other) for other in flaws if _place_of(other) == deepest)
        return f"{deepest} must be {' or '.join(filter(None, choices))}"
    return f"{where} {_FLAWS.get(kind, 'is not as /docs describes').format(**flaw.get('ctx', {}))}"


def _expects(flaw: ErrorDetails) -> str:
    is_choice = flaw["type"] == "literal_error"
    return flaw["ctx"]["expected"] if is_choice else _EXPECTED.get(flaw["type"], "")


def _place_of(flaw: ErrorDetails) -> str:
    """The validator's path also names the types that it tried, which are left out."""
    path = flaw["loc"]
    if not path:
        return "the body"
    names = path[:2] if path[0] == "network" else path[:1]
    items = [f"item {part + 1} of " for part in reversed(path) if isinstance(part, int)]
    return f'{"".join(items)}"{".".join(map(str, names))}"'
