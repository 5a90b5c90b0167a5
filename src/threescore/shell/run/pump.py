"""Reading a command's pipes until it ends."""

import os
import select
import stat
import time

from threescore.base.fast_imports import Callable
from threescore.shell.run.process import Child
from threescore.shell.run.relay import STDERR, Relay
from threescore.shell.storage.places import CHUNK_BYTES

TICK_SECONDS = 0.2
# How long after the command's end a helper such as `tee` may go on writing to its pipe,
# and how long if what it writes after that would be lost.
LINGER_SECONDS, LAST_CHANCE_SECONDS = 0.15, 1.0
_CUT_NOTICE = b"[a background process still has the output open; what it prints from now on is not shown]\n"


def pump(child: Child, relay: Relay, on_tick: Callable[[float, float], None]) -> None:
    """`on_tick` is told how long the command has run, and how long it has been quiet."""
    started = last_output = last_tick = time.monotonic()
    while not child.has_ended():
        if _read(child, relay, TICK_SECONDS):
            last_output = time.monotonic()
        now = time.monotonic()
        if now - last_tick >= TICK_SECONDS:
            last_tick = now
            on_tick(now - started, now - last_output)
    is_safe = all(map(_outlasts_us, child.pipes.values()))
    deadline = time.monotonic() + (LINGER_SECONDS if is_safe else LAST_CHANCE_SECONDS)
    _read(child, relay, 0)  # One read empties a pipe, so this has all that the command itself wrote.
    while child.pipes and (remaining := deadline - time.monotonic()) > 0:
        _read(child, relay, remaining)


def leave_to_background(child: Child, relay: Relay) -> None:
    """A background process still has the pipe, and would die of SIGPIPE if nobody read it."""
    if not all(map(_outlasts_us, child.pipes.values())):
        relay.say(STDERR, _CUT_NOTICE)
    for pipe, stream in child.pipes.items():
        actions: list[tuple[int | str, ...]] = [
            (os.POSIX_SPAWN_DUP2, pipe, 0),
            (os.POSIX_SPAWN_DUP2, stream, 1)
            if _outlasts_us(stream)
            else (os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0),
            (os.POSIX_SPAWN_CLOSE, 2),
        ]
        os.posix_spawn("/bin/sh", ["sh", "-c", "exec cat"], {}, file_actions=actions, setpgroup=0)


def _outlasts_us(stream: int) -> bool:
    """Holding on to a pipe of our caller's would make it wait, so only files and devices are fed later."""
    mode = os.fstat(stream).st_mode
    return stat.S_ISREG(mode) or stat.S_ISCHR(mode)


def _read(child: Child, relay: Relay, seconds: float) -> bool:
    """Returns whether there was output."""
    poll = select.poll()
    for descriptor in (*child.pipes, child.wake_up):
        poll.register(descriptor, select.POLLIN)
    for stream in child.pipes.values():
        if stat.S_ISFIFO(os.fstat(stream).st_mode):
            poll.register(stream, 0)  # Only to hear that its reader has gone.
    has_output = False
    for descriptor, _ in poll.poll(seconds * 1000):
        if descriptor == child.wake_up:
            os.read(descriptor, 512)
        elif descriptor not in child.pipes:
            relay.closed.add(descriptor)
        elif chunk := os.read(descriptor, CHUNK_BYTES):
            has_output = True
            relay.receive(child.pipes[descriptor], chunk)
        else:
            _close(child, descriptor)
    # Closing the pipe tells the command that nobody is reading, as it would be told without us.
    for pipe in [pipe for pipe, stream in child.pipes.items() if stream in relay.closed]:
        _close(child, pipe)
    return has_output


def _close(child: Child, pipe: int) -> None:
    os.close(pipe)
    del child.pipes[pipe]
