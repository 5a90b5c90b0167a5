"""Watching a child process: feed it, keep a bounded amount of its output, and stop it on time."""

import os
import selectors
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from threading import Event

from threescore.bench.sandbox.jobs import Cancelled, Finished, SandboxFault, SandboxJob

MAX_OUTPUT_BYTES = 32_000_000
_POLL_SECONDS = 0.05
_CHUNK_BYTES = 1 << 16


class _Capture:
    """The start and the end of a stream. The end matters most: that is where agents report usage."""

    def __init__(self) -> None:
        self._head = bytearray()
        self._tail = bytearray()
        self._dropped = 0

    def add(self, chunk: bytes) -> None:
        half = MAX_OUTPUT_BYTES // 2
        (self._head if len(self._head) < half else self._tail).extend(chunk)
        excess = max(0, len(self._tail) - half)
        del self._tail[:excess]
        self._dropped += excess

    def text(self) -> str:
        gap = f"\n[{self._dropped:,} bytes left out]\n".encode() if self._dropped else b""
        return (self._head + gap + self._tail).decode(errors="replace")


def supervise(
    argv: Sequence[str],
    job: SandboxJob,
    *,
    kill: Callable[[int], None],
    cancelled: Event,
    env: Mapping[str, str],
    cwd: str = "/",
    pass_fds: Sequence[int] = (),
) -> Finished:
    """Run `argv` for `job`. `kill` gets the child's id, and must end it and all that it started."""
    if cancelled.is_set():
        raise Cancelled
    with tempfile.TemporaryFile() as stdin:
        stdin.write(job.stdin.encode(errors="replace"))
        stdin.seek(0)
        started = time.monotonic()
        try:
            child = subprocess.Popen(
                argv,
                stdin=stdin,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                env=env,
                cwd=cwd,
                pass_fds=pass_fds,
                start_new_session=True,
            )
        except (OSError, ValueError) as error:
            raise SandboxFault(f"Cannot start {argv[0]}: {error}.") from error
    stdout, stderr = _Capture(), _Capture()
    with child, selectors.DefaultSelector() as streams:
        assert child.stdout and child.stderr
        streams.register(child.stdout, selectors.EVENT_READ, stdout)
        streams.register(child.stderr, selectors.EVENT_READ, stderr)
        try:
            while child.poll() is None and time.monotonic() - started < job.timeout:
                if cancelled.is_set():
                    raise Cancelled
                _read_ready(streams, _POLL_SECONDS if streams.get_map() else 0.001)
            seconds, timed_out = time.monotonic() - started, child.poll() is None
        finally:
            kill(child.pid)
        child.wait()
        # A pipe holds at most a megabyte. The bound is for a writer that outlived an unconfined job.
        for _ in range(32):
            _read_ready(streams, 0)
    return Finished(child.returncode, stdout.text(), stderr.text(), seconds, timed_out)


def _read_ready(streams: selectors.BaseSelector, timeout: float) -> None:
    for key, _ in streams.select(timeout):
        if chunk := os.read(key.fd, _CHUNK_BYTES):
            key.data.add(chunk)
        else:
            streams.unregister(key.fileobj)
