"""The service put together: its endpoints, its pages, and what each kind of error becomes."""

from importlib.metadata import version
from importlib.resources import files

from fastapi import APIRouter, FastAPI, Request, Response
from starlette.exceptions import HTTPException

from ...common.errors import FileError, SituatedError
from .endpoint import Endpoint
from .explorer import add_explorer
from .guard import Access, Guard, error_response
from .networks import Networks
from .reference import reference_page
from .replies import Refusal
from .routes import add_changes, add_questions, add_tasks, add_upkeep

_DESCRIPTION = (
    "Commonsense reasoning for robots. Send JSON with `Content-Type: application/json`, and "
    "`Authorization: Bearer TOKEN` if the service has a token. Answers are the command line's "
    'JSON. A refusal is `{"error": "..."}`, with a 4xx status if the request is at fault.'
)
_PAGE_FILES = {
    "style.css": "text/css",
    **{f"{name}.js": "text/javascript" for name in ("explorer", "page", "picture", "panels")},
}
_PAGE_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
}


def create_app(networks: Networks, access: Access) -> FastAPI:
    app = FastAPI(
        title="Situated",
        version=version("situated"),
        description=_DESCRIPTION,
        docs_url=None,
        redoc_url=None,
        responses={"4XX": {"model": Refusal, "description": "A refusal, with its cause."}},
        generate_unique_id_function=lambda route: route.name,
    )
    pages, app.router.route_class = APIRouter(include_in_schema=False), Endpoint
    for add in (add_questions, add_tasks, add_changes, add_upkeep, add_explorer):
        add(app, networks)
    _add_pages(pages)
    app.include_router(pages)
    for error in (SituatedError, HTTPException):
        app.add_exception_handler(error, _refuse)
    app.add_middleware(Guard, access=access)
    return app


def _add_pages(pages: APIRouter) -> None:
    @pages.get("/")
    def explorer() -> Response:
        return _page_file("index.html", "text/html")

    @pages.get("/page/{name}")
    def asset(name: str) -> Response:
        if name not in _PAGE_FILES:
            raise HTTPException(404)
        return _page_file(name, _PAGE_FILES[name])

    @pages.get("/docs")
    def reference(request: Request) -> Response:
        return Response(reference_page(request.app.openapi()), 200, _PAGE_HEADERS, "text/html")


def _page_file(name: str, media_type: str) -> Response:
    content = (files(__package__) / "page" / name).read_bytes()
    return Response(content, 200, _PAGE_HEADERS, media_type)


async def _refuse(_: Request, error: Exception) -> Response:
    if not isinstance(error, HTTPException):
        # No request names a file, so trouble with one is never the caller's fault.
        error = HTTPException(503 if isinstance(error, FileError) else 400, str(error))
    elif error.status_code == 404:
        error = HTTPException(404, "there is no such endpoint: /docs lists them")
    elif error.status_code == 405:
        allowed = error.headers or {}
        error = HTTPException(405, f"this endpoint takes {allowed.get('Allow')} only", allowed)
    return error_response(error)
