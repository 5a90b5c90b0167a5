"""Serves the pages on loopback until it is told to stop."""

import signal
import socket
from collections.abc import Callable
from typing import NamedTuple

import uvicorn

from threescore.base.errors import ThreescoreError
from threescore.web.local.app import local_app
from threescore.web.local.frame import LocalSite

_HOST = "127.0.0.1"
_SHUTDOWN_SECONDS = 3
_STOP_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


class Entrances(NamedTuple):
    """`for_browser` works once, and leads to `lasting`."""

    lasting: str
    for_browser: str


def listen(port: int) -> socket.socket:
    """Port 0 is any that is free."""
    try:
        return socket.create_server((_HOST, port))
    except OSError as error:
        reason = str(error.strerror).partition(" (while")[0]
        raise ThreescoreError(
            f"Cannot listen on port {port}: {reason}.", fix="Choose another --port, or leave it out."
        ) from error


def serve(site: LocalSite, listener: socket.socket, on_ready: Callable[[Entrances], None]) -> None:
    config = uvicorn.Config(
        local_app(site),
        log_level="error",
        access_log=False,
        server_header=False,
        proxy_headers=False,
        lifespan="off",
        ws="none",
        timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
    )
    server = uvicorn.Server(config)
    # Uvicorn raises the signal again once it has stopped, which would skip the caller's cleaning up.
    for stop in _STOP_SIGNALS:
        if signal.getsignal(stop) != signal.SIG_IGN:
            signal.signal(stop, lambda *_: setattr(server, "should_exit", True))
    site.refresher.start()
    root = f"http://{_HOST}:{listener.getsockname()[1]}"
    on_ready(Entrances(root + site.front_page, f"{root}/open?ticket={site.keys.ticket}"))
    server.run([listener])
