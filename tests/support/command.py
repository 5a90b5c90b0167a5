"""Runs `threescore` as a user would."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass

THREESCORE = (sys.executable, "-m", "threescore")


@dataclass
class Finished:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def json_lines(self):
        return [json.loads(line) for line in self.out.split("\n") if line]


def run_threescore(*arguments, stdin="", env=None, cwd=None, expect=0):
    """Fails the test on a traceback, or unless the exit code is `expect` (None allows any)."""
    done = subprocess.run(
        [*THREESCORE, *map(str, arguments)],
        input=stdin if isinstance(stdin, bytes) else stdin.encode(),
        env={**os.environ, **{name: str(value) for name, value in (env or {}).items()}},
        cwd=cwd,
        capture_output=True,
        timeout=900,
    )
    finished = Finished(
        done.returncode, done.stdout.decode(errors="replace"), done.stderr.decode(errors="replace")
    )
    assert "Traceback (most recent call last)" not in finished.err, finished.err
    assert expect in (None, finished.code), finished
    return finished
