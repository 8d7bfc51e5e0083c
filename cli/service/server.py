"""Listening on a port."""

import gc
import socket
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress

import uvicorn

from ...common.errors import SituatedError
from ..options import Source
from .app import create_app
from .guard import Access
from .networks import Networks

_KEEP_ALIVE_SECONDS = 75
_SWITCH_SECONDS = 0.0002


def run(
    source: Source,
    announce: Callable[[str], None],
    host: str,
    port: int,
    token: str | None,
    allow_host: Iterable[str] | None,
) -> None:
    """Serve until interrupted. `announce` gets the URL as soon as clients can connect."""
    access, networks = Access.for_address(host, token, allow_host or ()), Networks(source)
    config = uvicorn.Config(
        create_app(networks, access),
        log_level="warning",
        access_log=False,
        proxy_headers=False,
        http="h11",  # httptools is faster, but takes headers of any length.
        ws="none",
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
    )
    with _listen(host, port) as listener, suppress(KeyboardInterrupt):
        networks.warm_up()
        _tune_interpreter()
        name = f"[{host}]" if ":" in host else host
        announce(f"http://{name}:{listener.getsockname()[1]}")
        uvicorn.Server(config).run([listener])


def _tune_interpreter() -> None:
    # What is loaded by now stays. A full collection over it would stall every query in flight.
    gc.freeze()
    # A request takes the interpreter several times, and beside a build waits this long each time.
    sys.setswitchinterval(_SWITCH_SECONDS)


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise SituatedError(
            f"cannot listen on {host}, port {port}: {error.strerror}. Try another --port or --host"
        ) from error
    # Without this, each answer's body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
