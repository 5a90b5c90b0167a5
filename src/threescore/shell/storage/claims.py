"""How a hook learns that `run` has already dealt with a command.

`run` leaves a claim: the program's name, and digests of the first and last line that it printed.
The hook that then sees that program and one of those lines takes the claim away. Going by the output
keeps apart subagents that share a session, and `pytest` from a `pytest | tail` that was not wrapped.
"""

import os
import time

from threescore.base.command_line import read_line
from threescore.base.text import without_colour
from threescore.shell.caller import Caller
from threescore.shell.storage.places import files_in, open_private, remove, writable_folder
from threescore.shell.storage.records import digest_of, new_id

LIFETIME_SECONDS = 3_600
_NOT_ALPHANUMERIC = bytes(byte for byte in range(256) if not bytes([byte]).isalnum())
_ANY = "any"


def leave_claim(caller: Caller, program: str, printed: bytes) -> None:
    """All of it is in the name of an empty file, so taking a claim is one atomic step."""
    lines = printed.strip().splitlines()
    first, last = (_line_key(lines[0]), _line_key(lines[-1])) if lines else (_ANY, _ANY)
    parts = (_key(caller.session), _key(caller.call_id), _key(os.path.basename(program)), first, last)
    path = os.path.join(writable_folder("claims"), "-".join((*parts, new_id())))
    os.close(open_private(path, os.O_WRONLY | os.O_CREAT))


def take_claims(caller: Caller, command: str, output: bytes) -> bool:
    """Whether `run` counted some part of this command line."""
    claims = [entry for entry in files_in("claims") if entry.name.startswith(_key(caller.session))]
    if not claims:
        return False
    programs = [_key(os.path.basename(word)) for word in claimable_words(command)]
    lines = {_line_key(line) for line in _outer_lines(output)} | {_ANY}
    taken = False
    for claim in claims:
        _, call, program, first, last, _ = claim.name.split("-")
        is_same_call = bool(caller.call_id) and call == _key(caller.call_id)
        is_seen = program in programs and (first in lines or last in lines)
        if (is_same_call or is_seen) and _take(claim):
            taken = True
            if is_seen:
                programs.remove(program)
    return taken


def claimable_words(command: str) -> list[str]:
    """Any word may be the program that `run` was given. There is always one."""
    return read_line(command).words or [command]


def _take(claim: os.DirEntry[str]) -> bool:
    try:
        is_current = time.time() - claim.stat().st_mtime < LIFETIME_SECONDS
    except FileNotFoundError:
        return False
    return remove(claim.path) and is_current


def _outer_lines(output: bytes) -> list[bytes]:
    return output[:100_000].splitlines() + output[100_000:][-100_000:].splitlines()


def _line_key(line: bytes) -> str:
    """Agents may drop colour, spaces and bytes that are not UTF-8, so only letters and digits count."""
    return digest_of(without_colour(line[:2_000]).translate(None, _NOT_ALPHANUMERIC)[:200])[:12]


def _key(text: str) -> str:
    return digest_of(text)[:12]
