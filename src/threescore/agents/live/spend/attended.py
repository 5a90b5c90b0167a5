"""Whether a person is at the agent's terminal. No payload says so, and any doubt counts as no."""

import os
import subprocess
import termios
from collections.abc import Sequence

_MOST_SHELLS = 3
_PS_SECONDS = 2
_LOCAL_MODES = 3  # their place among a terminal's attributes


def is_attended(program: str, headless_words: Sequence[str]) -> bool:
    """The hook's parent is `program`, without the arguments of a headless run, and is reading keys."""
    if os.environ.get("CI"):
        return False
    try:
        pid, terminal, words = _agent_process()
        return (
            any(program in word for word in words)
            and not any(word.partition("=")[0] in headless_words for word in words)
            and _is_on(terminal, pid)
            and _reads_keys(terminal)
        )
    except (OSError, ValueError, subprocess.SubprocessError, termios.error):
        return False


def _agent_process() -> tuple[str, str, list[str]]:
    """The first above the shells that run the hook's line: its id, its terminal and its arguments."""
    parent = str(os.getppid())
    for _ in range(_MOST_SHELLS):
        pid = parent
        command = ["ps", "-ww", "-o", "ppid=", "-o", "tty=", "-o", "args=", "-p", pid]
        listed = subprocess.run(command, capture_output=True, timeout=_PS_SECONDS, check=True).stdout
        parent, terminal, *words = os.fsdecode(listed).split()
        if not ("hook" in words and any("threescore" in word for word in words)):
            return pid, f"/dev/{terminal}", words
    raise ValueError("no agent above the hook")


def _is_on(terminal: str, pid: str) -> bool:
    """A pipe at either end makes an agent headless. Only Linux shows where they lead."""
    streams = [f"/proc/{pid}/fd/{stream}" for stream in (0, 1)]
    return not os.path.isdir("/proc/self") or all(os.path.samefile(path, terminal) for path in streams)


def _reads_keys(terminal: str) -> bool:
    """An interactive interface takes the terminal out of line mode."""
    descriptor = os.open(terminal, os.O_RDONLY | os.O_NOCTTY | os.O_NONBLOCK)
    try:
        return not termios.tcgetattr(descriptor)[_LOCAL_MODES] & termios.ICANON
    finally:
        os.close(descriptor)
