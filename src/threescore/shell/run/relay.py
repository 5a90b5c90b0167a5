"""Holding a command's output back, and passing on what has not been shown."""

from __future__ import annotations

import os

from threescore.shell.storage.places import write_all

TYPE_CHECKING = False
if TYPE_CHECKING:
    from threescore.shell.report.output import Output

STDOUT, STDERR = 1, 2
_MOST_TURNS = 100_000
_SAMPLE_BYTES = 4_096
_FULL_SCREEN = b"\x1b[?1049h"
# Reads offsets until its pipe closes, which happens without warning only if we are killed outright.
_HEIR = 'while read -r offset; do from=$offset; done; exec tail -c "+$from" "$0"'


class Relay:
    def __init__(self, output: Output) -> None:
        self.output = output
        self.shown = 0  # Output before this offset has been printed, or a summary of it has.
        self.verbatim_bytes = 0
        self.own_text = b""  # What was printed in words of ours.
        self.first_printed = self.last_printed = b""
        self.is_live = False
        self.closed: set[int] = set()  # Streams that nobody reads any more.
        self.turns: list[list[int]] = []  # [stream, offset where its turn ends], until it goes live.
        self._heir: tuple[int, int] | None = None

    @property
    def held(self) -> int:
        return self.output.size - self.shown

    def receive(self, stream: int, chunk: bytes) -> None:
        start = self.output.size
        if start < _SAMPLE_BYTES and (b"\0" in chunk or _FULL_SCREEN in chunk):
            self.go_live()
        can_be_given_back = self.output.add(chunk)
        if can_be_given_back and not self.is_live:
            if not self.turns or (self.turns[-1][0] != stream and len(self.turns) < _MOST_TURNS):
                self.turns.append([stream, 0])
            self.turns[-1][1] = self.output.size
            return
        self.go_live()
        self._print(stream, chunk)
        self.verbatim_bytes += len(chunk)
        self.shown = self.output.size

    def release(self) -> None:
        """Print what is held as it came, each part on its own stream."""
        for stream, end in self.turns:
            for chunk in self.output.between(self.shown, end) if end > self.shown else ():
                self._print(stream, chunk)
                self.shown += len(chunk)
                self.verbatim_bytes += len(chunk)
        self._tell_heir()

    def replace(self, text: bytes) -> None:
        """Print `text` in place of what is held."""
        self.say(STDOUT, text)
        self.shown = self.output.size
        self._tell_heir()

    def say(self, stream: int, text: bytes) -> None:
        starts_line = self.last_printed[-1:] in (b"", b"\n")
        self.own_text += text
        self._print(stream, text if starts_line else b"\n" + text)

    def go_live(self) -> None:
        if not self.is_live:
            self.release()
            self.dismiss_heir()
            self.is_live = True
            self.output.give_up_summary()

    def appoint_heir(self) -> None:
        """Start a small process that prints what is held if we get SIGKILL, as on many timeouts."""
        if self._heir or not self.output.store() or self.output.file is None:
            return
        reader, writer = os.pipe()
        os.set_blocking(writer, False)
        pid = os.posix_spawn(
            "/bin/sh",
            ["sh", "-c", _HEIR, self.output.file.path],
            {"PATH": os.environ.get("PATH", "") + os.pathsep + os.defpath},
            file_actions=[(os.POSIX_SPAWN_DUP2, reader, 0)],
            setpgroup=0,
        )
        os.close(reader)
        self._heir = pid, writer
        self._tell_heir()

    def dismiss_heir(self) -> None:
        if self._heir:
            (pid, writer), self._heir = self._heir, None
            os.kill(pid, 9)
            os.waitpid(pid, 0)
            os.close(writer)

    def _tell_heir(self) -> None:
        try:
            if self._heir:
                os.write(self._heir[1], b"%d\n" % (self.shown + 1))
        except OSError:
            self.dismiss_heir()

    def _print(self, stream: int, content: bytes) -> None:
        self.first_printed += content[: _SAMPLE_BYTES - len(self.first_printed)]
        self.last_printed = (self.last_printed + content[-_SAMPLE_BYTES:])[-_SAMPLE_BYTES:]
        try:
            if stream not in self.closed:
                write_all(stream, content)
        except OSError:
            self.closed.add(stream)
