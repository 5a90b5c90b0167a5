"""Starting the command as a shell would, and passing signals on to it."""

from __future__ import annotations

import os
import sys

from threescore.base.fast_imports import signal
from threescore.base.files import find_program

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    Started = TypeVar("Started")

NOT_EXECUTABLE = 126
NOT_FOUND = 127
SIGNAL_BASE = 128
INTERRUPTED = 130
_SECONDS_TO_FINISH = 3


class Child:
    """The command. It stays in our process group, so the terminal and `killpg` reach it as before."""

    def __init__(self) -> None:
        # One pipe keeps the exact order. Two are needed only if the streams go to different places.
        self._streams = (1,) if os.path.sameopenfile(1, 2) else (1, 2)
        self.pipes: dict[int, int] = {}  # Each pipe from the command, with the stream of ours that it feeds.
        self.exit_code: int | None = None
        self.is_told_to_stop = False
        self.wake_up, self._waker = os.pipe()
        self._pid = 0
        self._early_signals: list[int] = []
        self._from_keyboard = (signal.SIGINT, signal.SIGQUIT) if _is_in_foreground() else ()

    def start(self, argv: list[str]) -> None:
        """If this raises, the command has not started."""
        self._listen()
        ends = {stream: os.pipe() for stream in self._streams}
        actions = [(os.POSIX_SPAWN_DUP2, ends.get(stream, ends[1])[1], stream) for stream in (1, 2)]
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, self._from_keyboard)
        try:
            self._pid = _as_a_shell_would(
                argv,
                lambda words: os.posix_spawnp(
                    words[0], words, environment(), file_actions=actions, setsigmask=mask, setsigdef=_muted()
                ),
            )
        except BaseException:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
            raise
        finally:
            for _, writer in ends.values():
                os.close(writer)
        self.pipes = {reader: stream for stream, (reader, _) in ends.items()}
        for number in self._early_signals:
            self._forward(number)

    def has_ended(self) -> bool:
        self._take_keyboard_signals()
        if self.exit_code is None:
            pid, status = os.waitpid(self._pid, os.WNOHANG)
            if pid:
                code = os.waitstatus_to_exitcode(status)
                self.exit_code = code if code >= 0 else SIGNAL_BASE - code
        return self.exit_code is not None

    def _listen(self) -> None:
        os.set_blocking(self._waker, False)
        signal.set_wakeup_fd(self._waker, warn_on_full_buffer=False)
        signal.signal(signal.SIGCHLD, lambda *_: None)
        for name in ("SIGHUP", "SIGINT", "SIGQUIT", "SIGTERM", "SIGUSR1", "SIGUSR2"):
            # A signal that is ignored, as under `nohup`, stays ignored for the command too.
            if signal.getsignal(getattr(signal, name)) != signal.SIG_IGN:
                signal.signal(getattr(signal, name), self._forward)

    def _forward(self, number: int, _frame: object = None) -> None:
        self.is_told_to_stop |= number not in (signal.SIGUSR1, signal.SIGUSR2)
        if self.exit_code is not None:
            signal.alarm(_SECONDS_TO_FINISH)  # Time to print what is held, without being unstoppable.
        elif not self._pid:
            self._early_signals.append(number)
        else:
            try:
                os.kill(self._pid, number)
            except OSError:  # It has just ended, or runs as another user.
                return

    def _take_keyboard_signals(self) -> None:
        """Ctrl-C reaches the command by itself, and a second one would cut its clean-up short."""
        for number in signal.sigpending() & set(self._from_keyboard):
            self.is_told_to_stop = True
            if sys.platform == "darwin":  # It cannot say who sent a signal.
                signal.sigwait([number])
            elif signal.sigwaitinfo([number]).si_pid:
                self._forward(number)


def hand_over(argv: list[str]) -> int:
    """Become the command. This returns only if it cannot start, or on Windows."""
    try:
        if os.name != "posix":
            import shutil
            import subprocess

            return subprocess.call([shutil.which(argv[0]) or argv[0], *argv[1:]])
        for number in _muted():
            signal.signal(number, signal.SIG_DFL)
        return _as_a_shell_would(argv, lambda words: os.execvpe(words[0], words, environment()))
    except (OSError, ValueError) as error:
        message, exit_code = explain_failed_start(argv[0], error)
        os.write(2, message)
        return exit_code


def explain_failed_start(program: str, error: Exception) -> tuple[bytes, int]:
    is_missing = isinstance(error, FileNotFoundError | NotADirectoryError | ValueError)
    reason = "command not found" if is_missing else getattr(error, "strerror", error)
    return os.fsencode(f"threescore: {program}: {reason}\n"), NOT_FOUND if is_missing else NOT_EXECUTABLE


def environment() -> dict[str, str]:
    """Our environment, less the LC_CTYPE that Python sets for itself in the C locale."""
    variables = {name: value for name, value in os.environ.items() if name}
    if variables.get("LC_CTYPE") == "C.UTF-8" and os.path.exists("/proc/self/environ"):
        with open("/proc/self/environ", "rb") as file:
            given = [item[9:] for item in file.read().split(b"\0") if item.startswith(b"LC_CTYPE=")]
        del variables["LC_CTYPE"]
        variables.update(("LC_CTYPE", os.fsdecode(value)) for value in given)
    return variables


def _as_a_shell_would(argv: list[str], start: Callable[[list[str]], Started]) -> Started:
    """A script with no `#!` line is given to sh."""
    try:
        return start(argv)
    except OSError as error:
        import errno

        if error.errno != errno.ENOEXEC:
            raise
        return start(["/bin/sh", find_program(argv[0]) or argv[0], *argv[1:]])


def _muted() -> tuple[int, ...]:
    """Python ignores these for itself, and the command must not inherit that."""
    return signal.SIGPIPE, signal.SIGXFSZ


def _is_in_foreground() -> bool:
    try:
        with open("/dev/tty", "rb", buffering=0) as terminal:
            return os.tcgetpgrp(terminal.fileno()) == os.getpgrp()
    except OSError:
        return False
