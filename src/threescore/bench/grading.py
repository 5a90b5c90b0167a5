"""Runs a task's verifier on a copy of the work, in a new sandbox with no network, and reads its reports."""

import json
import math
import os
import stat
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from threescore.agents.driving import read_within
from threescore.bench.access import Access
from threescore.bench.sandbox import Finished, Mount, Sandbox
from threescore.bench.task_file import TaskMetadata
from threescore.bench.tasks import TaskFolder
from threescore.catalog.records import Checks

_FIRST_SIGNAL_EXIT = 129
_REPORT_FILES = ("reward.txt", "reward.json", "ctrf.json")


class Reported(msgspec.Struct):
    """One test in a CTRF report."""

    name: str
    status: str
    message: str | None = None


class _Results(msgspec.Struct):
    tests: list[Reported]


class _Report(msgspec.Struct):
    results: _Results


@dataclass(frozen=True)
class Grade:
    """`trouble` says why the verifier's word cannot be taken, and `forged` that the work is to blame."""

    reward: float | None = None
    checks: Mapping[str, Reported] = field(default_factory=dict)
    trouble: str = ""
    forged: str = ""
    left_running: Sequence[str] = ()
    output: str = ""

    def failing(self, names: Sequence[str]) -> list[str]:
        """A check that did not report is failing."""
        believed = {} if self.trouble or self.forged else self.checks
        return [name for name in names if name not in believed or believed[name].status != "passed"]

    def tally(self, rules: TaskMetadata) -> Checks:
        failing, broken = self.failing(rules.must_pass), self.failing(rules.must_stay_passing)
        total = len(rules.must_pass)
        return Checks(passed=total - len(failing), total=total, broken=len(broken), failing=failing + broken)

    def passes(self, task: TaskFolder) -> bool:
        named = task.rules.named_checks
        is_rewarded = bool(named) if self.reward is None else self.reward >= 1
        return is_rewarded and not (self.trouble or self.forged or self.failing(named))


def grade(sandbox: Sandbox, task: TaskFolder, access: Access, root: Path, messages: Sequence[str]) -> Grade:
    """Grade the files in `root`/app. `messages` are the agent's closing words of each turn."""
    reports, said = root / "logs" / "verifier", root / "logs" / "agent"
    reports.mkdir(parents=True)
    said.mkdir()
    (said / "messages.json").write_text(json.dumps(messages))
    mounts = [
        Mount(root / "app", task.start.workdir, writable=True),
        Mount(task.folder / "tests", "/tests"),
        Mount(reports, "/logs/verifier", writable=True),
        Mount(said, "/logs/agent"),
    ]
    workdir, timeout = task.start.workdir, task.settings.verifier.timeout_sec
    finished = sandbox.run((access + Access(mounts)).job(["bash", "/tests/test.sh"], workdir, timeout))
    forged = _locked_reports(reports)
    reward, checks = (None, {}) if forged else (_reward(reports), read_checks(reports))
    trouble = "" if forged else _trouble(task, finished, reward, checks)
    output = finished.stdout + finished.stderr
    return Grade(reward, checks, trouble, forged, finished.left_running, output)


def _trouble(
    task: TaskFolder, finished: Finished, reward: float | None, checks: Mapping[str, Reported]
) -> str:
    is_named = bool(task.rules.named_checks)
    if finished.timed_out:
        return f"The verifier did not end within {task.settings.verifier.timeout_sec:g} s."
    # Graded code can write the reports and then kill the verifier, but it cannot choose the exit status.
    if finished.exit_code not in (range(1) if is_named else range(_FIRST_SIGNAL_EXIT)):
        return f"The verifier ended with status {finished.exit_code}."
    if is_named and not checks:
        return "The verifier reported no checks."
    return "The verifier gave no reward." if reward is None and not is_named else ""


def _locked_reports(reports: Path) -> str:
    """Graded code can write a report first and lock it, so that the verifier's own write fails."""
    for path in filter(os.path.lexists, (reports, *(reports / name for name in _REPORT_FILES))):
        mode = path.lstat().st_mode
        is_usual = mode & 0o700 == 0o700 if path == reports else stat.S_ISREG(mode) and mode & 0o600 == 0o600
        if not is_usual:
            return f"{path.name} was locked or replaced during grading."
    return ""


def _reward(reports: Path) -> float | None:
    """The lower, if there are two files: graded code may have written either."""
    rewards: list[float] = []
    try:
        if text := read_within(reports, reports / "reward.txt").strip():
            rewards.append(float(text))
        if text := read_within(reports, reports / "reward.json").strip():
            named = msgspec.json.decode(text, type=dict[str, float])
            rewards += [named["reward"]] if "reward" in named else named.values()
    except (ValueError, msgspec.MsgspecError):
        return None
    return min(rewards) if rewards and all(map(math.isfinite, rewards)) else None


def read_checks(reports: Path) -> dict[str, Reported]:
    try:
        tests = msgspec.json.decode(read_within(reports, reports / "ctrf.json"), type=_Report).results.tests
    except (msgspec.MsgspecError, RecursionError):
        return {}
    # Of two reports under one name, a failure stands.
    return {test.name: test for test in sorted(tests, key=lambda test: test.status != "passed")}
