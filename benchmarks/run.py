"""What `threescore run` costs: start-up, a replay, memory on 1 GB, and records under contention."""

import os
import resource
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

from benchmarks.support import THREESCORE, released_program, report, report_start_up, side_by_side
from threescore.shell.storage.journal import session_records

ROUNDS = 100
WRAPPERS = 20
RUN = (THREESCORE, "run", "--")
_LOG_LINE = "2026-03-01 09:00:00 INFO worker handled request 4711 in 12 ms"
_PEAK_MEMORY = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL); "
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def main(home: Path) -> None:
    project = home / "project"
    (project / ".git").mkdir(parents=True)
    _start_up(project, released_program(home / "release"))
    _replay(project)
    _memory(project)
    _contention(project)


def _start_up(project: Path, release: str) -> None:
    pytest = _stand_in_for_pytest(project)
    for program in (THREESCORE, release):
        assert b"threescore show" in _quietly(project, program, "run", "--", pytest), "it was not summarised"
    for what, command, limit in (
        ("run -- true", "true", 3),
        ("run, summarising a failing pytest", pytest, 4),
    ):
        actions = {
            "python": partial(_quietly, project, sys.executable, "-c", "pass"),
            "now": partial(_quietly, project, *RUN, command),
            "release": partial(_quietly, project, release, "run", "--", command),
        }
        report_start_up(what, side_by_side(actions, ROUNDS), limit)


def _stand_in_for_pytest(project: Path) -> str:
    """Prints what the real pytest printed for 200 tests, so that only our own time is measured."""
    tests = "import pytest\n\n@pytest.mark.parametrize('n', range(200))\ndef test_n(n):\n    assert n % 70\n"
    (project / "test_numbers.py").write_text(tests)
    (project / "pytest.txt").write_bytes(_quietly(project, sys.executable, "-m", "pytest", "-v"))
    script = project / "pytest"
    script.write_text("#!/bin/sh\ncat pytest.txt\nexit 1\n")
    script.chmod(0o755)
    return str(script)


def _replay(project: Path) -> None:
    """Our own source is installed as editable, so editing it meanwhile rightly spoils the replays."""
    mypy = (str(Path(sys.executable).with_name("mypy")), "test_numbers.py")
    _quietly(project, *RUN, *mypy)
    answers: list[bytes] = []
    seconds = side_by_side(
        {
            "mypy": lambda: _quietly(project, *mypy),
            "replay": lambda: answers.append(_quietly(project, *RUN, *mypy)),
        },
        5,
    )
    replays = sum(b"replayed" in answer for answer in answers)
    figure = f"{seconds['replay'] * 1000:.0f} ms against {seconds['mypy'] * 1000:.0f} ms"
    report("replay against mypy with a warm cache", f"{figure}, {replays} of 5 replayed")


def _memory(project: Path) -> None:
    peaks = {}
    for label, size in (("10 MB", 10**7), ("1 GB", 10**9)):
        command = (*RUN, "sh", "-c", f"yes '{_LOG_LINE}' | head -c {size}")
        started = time.perf_counter()
        peak = int(_quietly(project, sys.executable, "-c", _PEAK_MEMORY, *command))
        peaks[label] = peak / (1e6 if sys.platform == "darwin" else 1e3)
        figure = f"{peaks[label]:.0f} MB in {time.perf_counter() - started:.1f} s"
        is_flat = peaks[label] <= 1.5 * peaks["10 MB"]
        report(f"peak memory on {label} of output", figure, "flat" if label == "1 GB" else "", is_flat)


def _contention(project: Path) -> None:
    """A file-size limit stops one wrapper part-way through its record, and another gets SIGKILL."""
    environment = {**os.environ, "THREESCORE_SESSION": "contention"}
    journal = max(Path.home().glob(".local/share/threescore/journal/*.jsonl"))
    limit = journal.stat().st_size + 100

    def start(*command: str, **options: object) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            [*RUN, *command], cwd=project, env=environment, stdout=subprocess.PIPE, **options
        )

    start("true", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))).wait()
    assert not journal.read_bytes().endswith(b"\n"), "no record was torn"
    victim = start("yes")
    wrappers = [start("echo", str(number)) for number in range(WRAPPERS)]
    victim.send_signal(signal.SIGKILL)
    for wrapper in (victim, *wrappers):
        wrapper.communicate()
    found = len(session_records("contention"))
    report(
        "records of 20 wrappers at once, one killed", f"{found} of {WRAPPERS}", "none lost", found == WRAPPERS
    )


def _quietly(folder: Path, *command: str) -> bytes:
    return subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True).stdout
