"""Who may call the service, and with what. Nothing else sees a request that is refused here.

Any web page that the user opens can send requests to loopback, so loopback alone protects nothing.
The Host check stops a page whose own name has been rebound to this address. The Origin check stops
other pages, and so does the content type: a browser asks before it sends JSON to another origin.
"""

import hmac
import ipaddress
import re
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ...common.errors import InputError
from ...common.limits import MAX_REQUEST_BYTES
from .replies import AsciiResponse

_TOKEN = re.compile(r"[!-~]{16,}")
_LOOPBACK_NAMES = ("localhost", "127.0.0.1", "::1")
_HOST_HEADER = re.compile(r"(?:\[([0-9a-f:.]+)\]|([^:\[\]]+))(?::\d+)?")
# These hold nothing of the user's, and a browser cannot send a token when it opens a page.
_PUBLIC_PATHS = re.compile(r"/|/docs|/openapi\.json|/page/[\w.]+")
_NO_TOKEN = "this service needs its token: send 'Authorization: Bearer TOKEN'"
_WRONG_TOKEN = "that token is wrong: use the one that the service was started with"


class Access(NamedTuple):
    hosts: frozenset[str]
    token: str | None

    @staticmethod
    def for_address(host: str, token: str | None, other_names: Iterable[str] = ()) -> "Access":
        if token is None and not _is_loopback(host):
            raise InputError(
                f"other machines could reach '{host}', so it needs a token: "
                "set SITUATED_TOKEN to a secret of 16 characters or more"
            )
        if token is not None and not _TOKEN.fullmatch(token):
            raise InputError("a token needs 16 or more ASCII characters, and no spaces")
        names = [*_LOOPBACK_NAMES, host, *other_names]
        return Access(frozenset(name.lower() for name in names), token)


class Guard:
    """ASGI middleware."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        headers = Headers(scope=scope)
        try:
            self._check_caller(scope, headers)
            if scope["method"] == "POST":
                _check_body(headers)
        except HTTPException as refusal:
            await error_response(refusal)(scope, receive, send)
        else:
            await self._app(scope, _within_limit(receive), send)

    def _check_caller(self, scope: Scope, headers: Headers) -> None:
        host = headers.get("host", "").lower()
        match = _HOST_HEADER.fullmatch(host)
        own_address = scope["server"][0]
        if not match or (match[1] or match[2]) not in (*self._access.hosts, own_address):
            raise HTTPException(403, f"this service is not '{host}': see --allow-host")
        origin = headers.get("origin")
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            raise HTTPException(403, "pages from other origins may not call this service")
        token = self._access.token
        if token is not None and not _PUBLIC_PATHS.fullmatch(scope["path"]):
            scheme, _, offered = headers.get("authorization", "").partition(" ")
            if scheme.lower() != "bearer" or not hmac.compare_digest(
                offered.encode(), token.encode()
            ):
                is_offered = scheme.lower() == "bearer" and offered
                message = _WRONG_TOKEN if is_offered else _NO_TOKEN
                raise HTTPException(401, message, {"WWW-Authenticate": "Bearer"})


def error_response(refusal: HTTPException) -> AsciiResponse:
    """Every refusal has this one shape."""
    return AsciiResponse({"error": refusal.detail}, refusal.status_code, refusal.headers)


def _is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host.lower() == "localhost"


def _check_body(headers: Headers) -> None:
    _check_size(int(headers.get("content-length", 0)))
    if headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
        raise HTTPException(415, "send JSON, with 'Content-Type: application/json'")


def _check_size(size: int) -> None:
    if size > MAX_REQUEST_BYTES:
        raise HTTPException(
            413,
            f"the body is too large: the limit is {MAX_REQUEST_BYTES:,} bytes",
        )


def _within_limit(receive: Receive) -> Receive:
    """A chunked body states no length, so it is counted as it arrives."""
    size = 0

    async def receive_counted() -> Message:
        nonlocal size
        message = await receive()
        size += len(message.get("body", b""))
        _check_size(size)
        return message

    return receive_counted
