"""Runs the workers until a signal asks them to stop."""

import signal
import socket
import sys
from dataclasses import dataclass

import uvicorn

from threescore.base.errors import ThreescoreError
from threescore.team.server.logs import log_settings
from threescore.team.server.options import ServerOptions

SHUTDOWN_SECONDS = 20


@dataclass(frozen=True, slots=True)
class Listener:
    host: str
    port: int

    @classmethod
    def checked(cls, host: str, port: int) -> "Listener":
        """Tries the address first, for a plain message. Port 0 becomes one that is free."""
        try:
            family = socket.AF_INET6 if ":" in host else socket.AF_INET
            with socket.create_server((host, port), family=family) as trial:
                return cls(host, trial.getsockname()[1])
        except (OSError, TypeError, UnicodeError) as error:
            reason = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
            raise ThreescoreError(
                f"Cannot listen on {host}, port {port}: {reason}.", fix="Choose another --port or --host."
            ) from error

    @property
    def url(self) -> str:
        return f"http://[{self.host}]:{self.port}" if ":" in self.host else f"http://{self.host}:{self.port}"


def serve(factory: str, options: ServerOptions, listener: Listener, workers: int, proxies: str) -> None:
    """`factory` names a function that makes the app, as `module:function`; each worker calls it."""
    options.pass_to_workers()
    # Uvicorn finishes the requests in hand and then raises the signal again. That is a clean end.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    uvicorn.run(
        factory,
        factory=True,
        host=listener.host,
        port=listener.port,
        workers=workers,
        forwarded_allow_ips=proxies,
        timeout_graceful_shutdown=SHUTDOWN_SECONDS,
        log_config=log_settings(),
        access_log=False,
        server_header=False,
        ws="none",
    )
