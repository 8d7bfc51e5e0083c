"""The service put together: its endpoints, its pages, and what each kind of error becomes."""

from importlib.metadata import version
from importlib.resources import files

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from ...common.errors import FileError, SituatedError
from ..options import Source
from .explorer import add_explorer
from .guard import Access, Guard, error_response
from .networks import Networks
from .reference import reference_page
from .replies import Refusal
from .routes import add_questions, add_upkeep

_DESCRIPTION = (
    "Commonsense reasoning for robots. Send JSON with `Content-Type: application/json`, and "
    "`Authorization: Bearer TOKEN` if the service has a token. Answers are the command line's "
    'JSON. A refusal is `{"error": "..."}`, with a 4xx status if the request is at fault.'
)
_PAGE_FILES = {"explorer.js": "text/javascript", "style.css": "text/css"}
_PAGE_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
}


def create_app(source: Source, access: Access) -> FastAPI:
    app = FastAPI(
        title="Situated",
        version=version("situated"),
        description=_DESCRIPTION,
        docs_url=None,
        redoc_url=None,
        responses={"4XX": {"model": Refusal, "description": "A refusal, with its cause."}},
        generate_unique_id_function=lambda route: route.name,
    )
    networks = Networks(source)
    add_questions(app, networks)
    add_upkeep(app, networks)
    add_explorer(app, networks)
    _add_pages(app)
    for error in (SituatedError, RequestValidationError, HTTPException):
        app.add_exception_handler(error, _refuse)
    app.add_middleware(Guard, access=access)
    return app


def _add_pages(app: FastAPI) -> None:
    @app.get("/", include_in_schema=False)
    def explorer() -> Response:
        return _page_file("index.html", "text/html")

    @app.get("/page/{name}", include_in_schema=False)
    def asset(name: str) -> Response:
        if name not in _PAGE_FILES:
            raise HTTPException(404)
        return _page_file(name, _PAGE_FILES[name])

    @app.get("/docs", include_in_schema=False)
    def reference() -> Response:
        return Response(reference_page(app.openapi()), 200, _PAGE_HEADERS, "text/html")


def _page_file(name: str, media_type: str) -> Response:
    content = (files(__package__) / "page" / name).read_bytes()
    return Response(content, 200, _PAGE_HEADERS, media_type)


async def _refuse(_: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        error = HTTPException(422, _first_flaw(error))
    elif not isinstance(error, HTTPException):
        # No request names a file, so trouble with one is never the caller's fault.
        error = HTTPException(503 if isinstance(error, FileError) else 400, str(error))
    return error_response(error)


def _first_flaw(error: RequestValidationError) -> str:
    flaw = error.errors()[0]
    if flaw["type"] == "json_invalid":
        return f"the body is not valid JSON: {flaw['ctx']['error']} at character {flaw['loc'][1]}"
    where = ".".join(str(part) for part in flaw["loc"][1:]) or "the body"
    return f"{where}: {flaw['msg']}"
