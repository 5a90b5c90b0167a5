"""Summarises the output of a command line that failed, as its shell exits.

No hook can replace a failure, and Claude Code keeps only the start of a long one. But the shell's stdout
is a scratch file that Claude Code reads afterwards, so the summary can still take the output's place.
"""

from __future__ import annotations

import os
import sys

from threescore.agents.claude_code import FAILURE_LIMIT
from threescore.agents.claude_code.limit_setting import inline_limit
from threescore.agents.live.commands import command_finished, is_switched_off_in
from threescore.base.command_line import read_line
from threescore.base.text import counted
from threescore.shell.rules import load_rules
from threescore.shell.storage.claims import claimable_words, leave_claim, take_claims
from threescore.shell.storage.places import new_raw_id, write_all
from threescore.shell.storage.raw import RawFile, chunks_of
from threescore.summaries import as_bytes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from threescore.shell.caller import Caller

_STDOUT = 1
_TOO_SMALL_BYTES = 400
_HEAD_SHARE, _TAIL_SHARE = 0.3, 0.6  # of what Claude Code shows of a failure


def summarise_in_place(caller: Caller, exit_code: int, script: str) -> None:
    """`script` is all that the shell was given to run."""
    path, size = _stdout_path(), os.fstat(_STDOUT).st_size
    # The command may have pointed stdout at a file of the user's, which must never be touched.
    if size < _TOO_SMALL_BYTES or not (f"/{caller.session}/tasks/" in path and path.endswith(".output")):
        return
    command = command_in(script)
    if not command or is_switched_off_in(command) or load_rules(os.getcwd()).excludes(command):
        return
    limit = inline_limit()
    head_bytes, tail_bytes = (int(share * min(limit, FAILURE_LIMIT)) for share in (_HEAD_SHARE, _TAIL_SHARE))
    with open(path, "rb") as file:
        head = file.read(limit)
        tail = os.pread(file.fileno(), tail_bytes, max(0, size - tail_bytes))
    summary = None
    if not take_claims(caller, command, head + b"\n" + tail):
        summary = command_finished(caller, command, chunks_of(path), exit_code, os.getcwd())
    text = None if summary is None else as_bytes(summary)
    if text is None and size > limit:
        text = _both_ends(path, size, head[:head_bytes], tail)
    # The hook that comes next must know that this line has been counted.
    leave_claim(caller, claimable_words(command)[0], text or head)
    if text and os.fstat(_STDOUT).st_size == size:  # or else a background job is still writing
        os.ftruncate(_STDOUT, 0)
        os.lseek(_STDOUT, 0, os.SEEK_SET)
        write_all(_STDOUT, text)


def command_in(script: str) -> str:
    """The model's command, which Claude Code's script ends by passing to `eval`. Empty if it does not."""
    words = read_line(script.partition(" && eval ")[2]).words
    return words[0] if words else ""


def _both_ends(path: str, size: int, head: bytes, tail: bytes) -> bytes:
    """For output that gets no summary. Claude Code would cut it anyway, and would cut off its end."""
    raw_id = new_raw_id()
    raw = RawFile(raw_id, os.getcwd())
    for chunk in chunks_of(path):
        raw.write(chunk)
    raw.close()
    head, tail = head[: head.rfind(b"\n") + 1] or head + b"\n", tail.partition(b"\n")[2] or tail
    left_out = counted(size - len(head) - len(tail), "byte")
    return head + f"[{left_out} left out: threescore show {raw_id}]\n".encode() + tail


def _stdout_path() -> str:
    if sys.platform == "darwin":
        import fcntl

        return os.fsdecode(fcntl.fcntl(_STDOUT, fcntl.F_GETPATH, bytes(1024)).rstrip(b"\0"))
    return os.readlink(f"/proc/self/fd/{_STDOUT}")
