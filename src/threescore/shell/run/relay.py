"""Holding a command's output back, and passing on what has not been shown."""

import os

from threescore.shell.report.output import Output
from threescore.shell.report.reporting import Printed
from threescore.shell.storage.places import write_all

STDOUT, STDERR = 1, 2
_MOST_SEGMENTS = 100_000
_SAMPLE_BYTES = 4_096
_KILLED_BY_SIGPIPE = 141
_FULL_SCREEN = b"\x1b[?1049h"
# Reads offsets until its pipe closes, which happens without warning only if we are killed outright.
_WATCHDOG_SCRIPT = 'while read -r offset; do from=$offset; done; exec tail -c "+$from" "$0"'


class Relay:
    def __init__(self, output: Output) -> None:
        self.output = output
        self.shown = 0  # Output before this offset has been printed, or a summary of it has.
        self.verbatim_bytes = 0
        self.own_text = b""  # What was printed in words of ours.
        self.first_printed = self.last_printed = b""
        self.is_live = False
        self.names_raw = False  # Whether the reader was told where the raw output is.
        self.write_error: OSError | None = None
        self.closed: set[int] = set()  # Streams that nobody reads any more.
        self.segments: list[list[int]] = []  # [stream, offset where the segment ends], until it goes live.
        self._watchdog: tuple[int, int] | None = None

    @property
    def held(self) -> int:
        return self.output.size - self.shown

    def printed(self) -> Printed:
        return Printed(
            covered_bytes=self.shown,
            verbatim_bytes=self.verbatim_bytes,
            own_text=self.own_text,
            is_streamed=self.is_live,
            names_raw=self.names_raw,
        )

    def exit_code_after(self, exit_code: int) -> int:
        """Output that could not be written is a failure, and is named as one."""
        if self.write_error is None:
            return exit_code
        self.say(STDERR, f"threescore: cannot write the output: {self.write_error.strerror}\n".encode())
        return 1 if exit_code in (0, _KILLED_BY_SIGPIPE) else exit_code

    def receive(self, stream: int, chunk: bytes) -> None:
        start = self.output.size
        if start < _SAMPLE_BYTES and (b"\0" in chunk or _FULL_SCREEN in chunk):
            self.go_live()
        can_be_given_back = self.output.add(chunk)
        if can_be_given_back and not self.is_live:
            if not self.segments or (self.segments[-1][0] != stream and len(self.segments) < _MOST_SEGMENTS):
                self.segments.append([stream, 0])
            self.segments[-1][1] = self.output.size
            return
        self.go_live()
        self._print(stream, chunk)
        self.verbatim_bytes += len(chunk)
        self.shown = self.output.size

    def release(self) -> None:
        """Print what is held as it came, each part on its own stream."""
        for stream, end in self.segments:
            for chunk in self.output.between(self.shown, end) if end > self.shown else ():
                self._print(stream, chunk)
                self.shown += len(chunk)
                self.verbatim_bytes += len(chunk)
        self._update_watchdog()

    def replace(self, text: bytes) -> None:
        """Print `text` in place of what is held."""
        self.names_raw = True
        self.say(STDOUT, text)
        self.shown = self.output.size
        self._update_watchdog()

    def say(self, stream: int, text: bytes) -> None:
        starts_line = self.last_printed[-1:] in (b"", b"\n")
        self.own_text += text
        self._print(stream, text if starts_line else b"\n" + text)

    def go_live(self) -> None:
        if not self.is_live:
            self.release()
            self.stop_watchdog()
            self.is_live = True
            self.output.give_up_summary()

    def start_watchdog(self) -> None:
        """Start a small process that prints what is held if we get SIGKILL, as on many timeouts."""
        if self._watchdog or not self.output.store() or self.output.file is None:
            return
        reader, writer = os.pipe()
        os.set_blocking(writer, False)
        pid = os.posix_spawn(
            "/bin/sh",
            ["sh", "-c", _WATCHDOG_SCRIPT, self.output.file.path],
            {"PATH": os.environ.get("PATH", "") + os.pathsep + os.defpath},
            file_actions=[(os.POSIX_SPAWN_DUP2, reader, 0)],
            setpgroup=0,
        )
        os.close(reader)
        self._watchdog = pid, writer
        self._update_watchdog()

    def stop_watchdog(self) -> None:
        if self._watchdog:
            (pid, writer), self._watchdog = self._watchdog, None
            os.kill(pid, 9)
            os.waitpid(pid, 0)
            os.close(writer)

    def _update_watchdog(self) -> None:
        try:
            if self._watchdog:
                os.write(self._watchdog[1], b"%d\n" % (self.shown + 1))
        except OSError:
            self.stop_watchdog()

    def _print(self, stream: int, content: bytes) -> None:
        self.first_printed += content[: _SAMPLE_BYTES - len(self.first_printed)]
        self.last_printed = (self.last_printed + content[-_SAMPLE_BYTES:])[-_SAMPLE_BYTES:]
        try:
            if stream not in self.closed:
                write_all(stream, content)
        except OSError as error:
            self.closed.add(stream)
            if not isinstance(error, ConnectionError):  # That only means that the reader has had enough.
                self.write_error = error
