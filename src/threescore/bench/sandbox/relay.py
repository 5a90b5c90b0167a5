"""The only way out of a sandbox's network.

The sandbox has a network of its own, with nothing but loopback. `open_ports.py` opens listening sockets
there and hands them to us before the command starts. One is an HTTP proxy that admits the listed hosts.
The others stand in for listed servers on this machine's loopback, which clients reach without a proxy.
"""

import base64
import contextlib
import ipaddress
import selectors
import socket
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count
from urllib.parse import SplitResult, unquote, urlsplit

from threescore.base.errors import UsageError

_FIRST_PROXY_PORT = 3128
_FIRST_UNPRIVILEGED_PORT = 1024
_MAX_HEAD_BYTES = 65_536
_MAX_CONNECTIONS = 256
_MAX_REFUSALS_KEPT = 20
_CONNECT_SECONDS = 30


@dataclass(frozen=True)
class Host:
    name: str
    port: int

    @classmethod
    def parse(cls, text: str) -> "Host":
        """From a URL, `name:port` or a bare name, which means port 443."""
        try:
            url = urlsplit(text.strip() if "://" in text else f"https://{text.strip()}")
            if not url.hostname or not url.hostname.encode("idna") or " " in url.hostname:
                raise ValueError(text)
            return cls(url.hostname, url.port or (80 if url.scheme == "http" else 443))
        except ValueError as error:
            fix = "Write it as api.example.com, localhost:11434 or a URL."
            raise UsageError(f"{text.rpartition('@')[2]!r} is not a host.", fix=fix) from error

    @property
    def loopback_address(self) -> str | None:
        if self.name in ("localhost", "0.0.0.0"):
            return "127.0.0.1"
        with contextlib.suppress(ValueError):
            return self.name if ipaddress.ip_address(self.name).is_loopback else None
        return None

    def __str__(self) -> str:
        return f"[{self.name}]:{self.port}" if ":" in self.name else f"{self.name}:{self.port}"


class NetworkProxy:
    """Serves one sandbox. `outer_env` may name a proxy that this machine itself must use."""

    def __init__(self, hosts: Sequence[Host], outer_env: Mapping[str, str]) -> None:
        self.refused: list[str] = []
        self._hosts = hosts
        self._outer_env = outer_env
        self._local = {
            (address, host.port): host
            for host in hosts
            if (address := host.loopback_address) and host.port >= _FIRST_UNPRIVILEGED_PORT
        }
        taken = {port for _, port in self._local}
        self._proxy_port = next(port for port in count(_FIRST_PROXY_PORT) if port not in taken)
        self._room = threading.Semaphore(_MAX_CONNECTIONS)
        self._ours, self.inner_socket = socket.socketpair()
        self._accepting = threading.Thread(target=self._accept, daemon=True)

    @property
    def addresses(self) -> list[str]:
        """Where `open_ports.py` is to listen: the proxy first."""
        return [f"{address}:{port}" for address, port in [("127.0.0.1", self._proxy_port), *self._local]]

    @property
    def variables(self) -> dict[str, str]:
        proxy = f"http://127.0.0.1:{self._proxy_port}"
        upper = {"HTTPS_PROXY": proxy, "HTTP_PROXY": proxy, "NO_PROXY": "localhost,127.0.0.1,::1"}
        return {**upper, **{name.lower(): value for name, value in upper.items()}, "NODE_USE_ENV_PROXY": "1"}

    def __enter__(self) -> "NetworkProxy":
        self._accepting.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.inner_socket.close()
        self._accepting.join()
        self._ours.close()

    def _accept(self) -> None:
        _, descriptors, _, _ = socket.recv_fds(self._ours, 1, len(self.addresses))
        handlers = [self._proxy, *(partial(self._forward, host) for host in self._local.values())]
        with contextlib.ExitStack() as stack:
            waiting = stack.enter_context(selectors.DefaultSelector())
            waiting.register(self._ours, selectors.EVENT_READ)
            for descriptor, handler in zip(descriptors, handlers, strict=False):
                listener = stack.enter_context(socket.socket(fileno=descriptor))
                waiting.register(listener, selectors.EVENT_READ, (listener, handler))
            while True:
                for key, _ in waiting.select():
                    if key.fileobj is self._ours:
                        return
                    listener, handler = key.data
                    with contextlib.suppress(OSError):
                        self._start(handler, listener.accept()[0])

    def _start(self, handler: Callable[[socket.socket], None], client: socket.socket) -> None:
        def serve() -> None:
            with client, contextlib.suppress(OSError):
                handler(client)
            self._room.release()

        if self._room.acquire(blocking=False):
            threading.Thread(target=serve, daemon=True).start()
        else:
            client.close()

    def _forward(self, host: Host, client: socket.socket) -> None:
        with self._connect(host) as server:
            _join(client, server)

    def _proxy(self, client: socket.socket) -> None:
        head, body = _read_head(client)
        host, forwarded = _destination(head)
        if host is None or host not in self._hosts:
            if host and str(host) not in self.refused and len(self.refused) < _MAX_REFUSALS_KEPT:
                self.refused.append(str(host))
            client.sendall(_reply("403 Forbidden", "The benchmark sandbox does not allow this host.\n"))
            return
        try:
            server = self._connect(host)
        except OSError as error:
            client.sendall(_reply("502 Bad Gateway", f"Cannot reach {host}: {error}\n"))
            return
        with server:
            if not forwarded:
                client.sendall(b"HTTP/1.1 200 Connection established\r\n\r\n")
            server.sendall(forwarded + body)
            _join(client, server)

    def _connect(self, host: Host) -> socket.socket:
        outer = outer_proxy(host, self._outer_env)
        address = (outer.hostname, outer.port or 80) if outer else (host.name, host.port)
        server = socket.create_connection(address, _CONNECT_SECONDS)
        if outer:
            server.sendall(_tunnel_request(host, outer))
            if _read_head(server)[0].split()[1:2] != [b"200"]:
                server.close()
                raise ConnectionRefusedError("this machine's proxy refused")
        server.settimeout(None)
        return server


def outer_proxy(host: Host, env: Mapping[str, str]) -> SplitResult | None:
    address = env.get("https_proxy") or env.get("HTTPS_PROXY")
    direct = (env.get("no_proxy") or env.get("NO_PROXY") or "").replace(" ", "").split(",")
    is_direct = any(name == "*" or f".{host.name}".endswith(f".{name.lstrip('*.')}") for name in direct)
    if not address or is_direct or host.loopback_address:
        return None
    return urlsplit(address if "://" in address else f"http://{address}")


def _tunnel_request(host: Host, proxy: SplitResult) -> bytes:
    lines = [f"CONNECT {host} HTTP/1.1", f"Host: {host}"]
    if proxy.username:
        login = unquote(f"{proxy.username}:{proxy.password or ''}")
        lines.append(f"Proxy-Authorization: Basic {base64.b64encode(login.encode()).decode()}")
    return "\r\n".join([*lines, "", ""]).encode()


def _read_head(peer: socket.socket) -> tuple[bytes, bytes]:
    """An HTTP message's head, and whatever came after it."""
    received = b""
    while b"\r\n\r\n" not in received and len(received) < _MAX_HEAD_BYTES and (chunk := peer.recv(8192)):
        received += chunk
    head, _, rest = received.partition(b"\r\n\r\n")
    return head, rest


def _destination(head: bytes) -> tuple[Host | None, bytes]:
    """Where a proxy request is bound, and the head to send on: none for a tunnel."""
    first, *headers = head.decode("latin-1").split("\r\n")
    try:
        method, target, version = first.split(" ")
        host = Host.parse(target)
    except (ValueError, UsageError):
        return None, b""
    if method == "CONNECT":
        return host, b""
    # One request to a connection, or a client would send its next host's request down this one.
    kept = [line for line in headers if not line.lower().startswith(("connection:", "proxy-"))]
    path = urlsplit(target)._replace(scheme="", netloc="").geturl() or "/"
    lines = [f"{method} {path} {version}", *kept, "Connection: close", "", ""]
    return host, "\r\n".join(lines).encode("latin-1")


def _reply(status: str, text: str) -> bytes:
    body = text.encode()
    return f"HTTP/1.1 {status}\r\nContent-Length: {len(body)}\r\nConnection: close\r\n\r\n".encode() + body


def _join(client: socket.socket, server: socket.socket) -> None:
    upload = threading.Thread(target=_copy, args=(client, server), daemon=True)
    upload.start()
    _copy(server, client)
    upload.join()


def _copy(source: socket.socket, sink: socket.socket) -> None:
    with contextlib.suppress(OSError):
        while chunk := source.recv(65_536):
            sink.sendall(chunk)
    with contextlib.suppress(OSError):
        sink.shutdown(socket.SHUT_WR)
