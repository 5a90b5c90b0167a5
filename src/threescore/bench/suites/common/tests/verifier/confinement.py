"""Starting the agent's code so that it cannot read the checks, write the reports or outlive the grading.

The walls are Landlock's (Linux 5.13; signals from 6.12). An older kernel leaves the rest: the code is in
another process, cannot read this one's memory, and has ended before the reports are written.
"""

import contextlib
import ctypes
import os
import signal
import struct
import subprocess
import sys
from pathlib import Path

from verifier.places import LOGS, SOLUTION, TESTS

_SET_DUMPABLE, _SET_CHILD_SUBREAPER, _SET_NO_NEW_PRIVS = 4, 36, 38
_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_ASK_VERSION = _PATH_BENEATH = 1
_EXECUTE, _WRITE_FILE, _READ_FILE, _LIST_FOLDER = 1, 2, 4, 8
_SCOPE_SIGNALS = 1 << 1
# How many kinds of file access each version of Landlock knows; later versions know at least the last.
_RIGHTS_BY_VERSION = {1: 13, 2: 14, 3: 15}

_IS_LINUX = sys.platform == "linux"
_libc = ctypes.CDLL(None, use_errno=True)


def guard_this_process():
    """Keep children out of this process's memory, and adopt any that try to slip away."""
    if _IS_LINUX:
        _libc.prctl(_SET_DUMPABLE, 0, 0, 0, 0)
        _libc.prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def start(command, *, writable, **options):
    """Like `subprocess.Popen`, for a child that can write only under the folders in `writable`."""
    ruleset = _make_ruleset(writable) if _IS_LINUX else None

    def enter():
        if ruleset is not None:
            _libc.prctl(_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
            _call(_RESTRICT_SELF, ruleset, 0)

    try:
        return subprocess.Popen(command, preexec_fn=enter, start_new_session=True, **options)
    finally:
        if ruleset is not None:
            os.close(ruleset)


def stop(process):
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def end_descendants():
    """Kill children until there are none. Each death hands this process the children of the dead."""
    with contextlib.suppress(ChildProcessError):
        while _IS_LINUX:
            os.waitpid(-1, os.WNOHANG)
            for child in _children():
                os.kill(child, signal.SIGKILL)


def _children():
    for status in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            if int(status.read_bytes().rpartition(b")")[2].split()[1]) == os.getpid():
                yield int(status.parent.name)


def _make_ruleset(writable):
    try:
        version = _call(_CREATE_RULESET, None, 0, _ASK_VERSION)
    except OSError:
        return None
    everything = (1 << _RIGHTS_BY_VERSION[min(version, 3)]) - 1
    handled = struct.pack("=QQQ", everything, 0, _SCOPE_SIGNALS if version >= 6 else 0)
    ruleset = _call(_CREATE_RULESET, handled, len(handled), 0)
    _allow(ruleset, Path("/"), _LIST_FOLDER)
    for path in _all_but({TESTS, LOGS, SOLUTION}, Path("/")):
        _allow(ruleset, path, _EXECUTE | _READ_FILE)
    _allow(ruleset, os.devnull, _WRITE_FILE)
    for path in writable:
        _allow(ruleset, path, everything)
    return ruleset


def _all_but(private, folder):
    """Landlock can only allow, so a folder is hidden by allowing everything beside it."""
    for path in folder.iterdir():
        if any(path in hidden.parents for hidden in private):
            yield from _all_but(private, path)
        elif path not in private and not path.is_symlink():
            yield path


def _allow(ruleset, path, rights):
    # What has vanished or cannot be opened stays forbidden.
    with contextlib.suppress(OSError):
        handle = os.open(path, os.O_PATH)
        try:
            _call(_ADD_RULE, ruleset, _PATH_BENEATH, struct.pack("=Qi", rights, handle), 0)
        finally:
            os.close(handle)


def _call(number, *arguments):
    words = (ctypes.c_long(value) if isinstance(value, int) else value for value in (number, *arguments))
    result = _libc.syscall(*words)
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result
