"""The two ways to run the agent's code: as a command, or behind probes."""

import atexit
import functools
import json
import os
import select
import shutil
import subprocess
import sys
import tempfile
import time
from collections import namedtuple
from pathlib import Path

from verifier import confinement
from verifier.expectations import Failure, Raised, require
from verifier.places import APP, TESTS

PYTHON = (sys.executable, "-E", "-S", "-B")

_SECONDS_EACH = 20
# Under the task's verifier timeout, so that code which always hangs is a failure and not a fault of ours.
_DEADLINE = time.monotonic() + 110
_LONGEST_ANSWER = 16 << 20
_HOSTS = {".py": (*PYTHON, "-c"), ".mjs": ("node", "--input-type=module", "--eval")}

Finished = namedtuple("Finished", "code out err")


def scratch_folder():
    folder = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)


def run(*command, scratch=None, cwd=APP):
    """Run a command to its end. It may write only in the folder `scratch`."""
    seconds = _time_allowed()
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
        process = _start(command, scratch, cwd=cwd, stdin=subprocess.DEVNULL, stdout=out, stderr=err)
        try:
            process.wait(seconds)
        except subprocess.TimeoutExpired:
            raise Failure(f"Still running after {seconds:.0f} s") from None
        finally:
            confinement.stop(process)
        return Finished(process.returncode, _written_to(out), _written_to(err))


class Probes:
    """Calls the functions of a probe file, which use the project and return what they saw, as JSON.

    Probes run beside the agent's code, so they hold no expected values and pass no judgement.
    """

    def __init__(self, file_name):
        self._file = TESTS / file_name
        self._process = None

    def __getattr__(self, name):
        return functools.partial(self._call, name)

    def _call(self, name, *arguments):
        deadline = time.monotonic() + _time_allowed()
        try:
            if self._process is None:
                self._start_host(deadline)
            self._send([name, arguments], deadline)
            reply = self._receive(deadline)
        except (Failure, OSError, ValueError) as error:
            self._stop_host()
            raise Failure(f"No answer from the project's code: {error}") from None
        if "kinds" in reply:
            raise Raised(reply["kinds"], reply["message"])
        return reply["value"]

    def _start_host(self, deadline):
        suffix = self._file.suffix
        host = Path(__file__).with_name(f"host{suffix}").read_text(encoding="utf-8")
        self._replies, theirs = os.pipe()
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        command = (*_HOSTS[suffix], host, theirs)
        self._process = _start(command, None, cwd=APP, stdin=subprocess.PIPE, pass_fds=[theirs], **quiet)
        os.close(theirs)
        os.set_blocking(self._process.stdin.fileno(), False)
        self._send(self._file.read_text(encoding="utf-8"), deadline)

    def _stop_host(self):
        if self._process is not None:
            confinement.stop(self._process)
            os.close(self._replies)
            self._process = None

    def _send(self, value, deadline):
        pipe, line = self._process.stdin.fileno(), json.dumps(value).encode() + b"\n"
        while line:
            _wait_for([], [pipe], deadline)
            line = line[os.write(pipe, line) :]

    def _receive(self, deadline):
        line = bytearray()
        while not line.endswith(b"\n"):
            _wait_for([self._replies], [], deadline)
            chunk = os.read(self._replies, 1 << 16)
            require(chunk, "its process ended")
            line += chunk
            require(len(line) <= _LONGEST_ANSWER, "it said too much")
        return json.loads(line)


def _start(command, scratch, **options):
    scratch = str(scratch or scratch_folder())
    environment = {"PATH": os.environ["PATH"], "HOME": scratch, "TMPDIR": scratch, "LANG": "C.UTF-8"}
    return confinement.start([str(word) for word in command], writable=[scratch], env=environment, **options)


def _time_allowed():
    left = _DEADLINE - time.monotonic()
    require(left > 0, "Earlier checks used up the time")
    return min(left, _SECONDS_EACH)


def _wait_for(readable, writable, deadline):
    left = deadline - time.monotonic()
    require(left > 0 and any(select.select(readable, writable, [], left)), "it took too long")


def _written_to(file):
    file.seek(0)
    return file.read(_LONGEST_ANSWER).decode(errors="replace")
