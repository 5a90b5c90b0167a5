"""What the harness itself adds to an attempt, on the bundled tasks.

The agent makes one small change and the verifier only writes its report, so all the time measured is
ours: the workspace and its commit, two sandboxes, the diff, the copy, the judging and the stored result.
"""

import json
import os
import statistics
import subprocess
import time
from pathlib import Path

from benchmarks.support import report, side_by_side
from threescore.bench.access import Grants
from threescore.bench.attempt import FinishedAttempt, Harness
from threescore.bench.attempt_store import AttemptStore
from threescore.bench.costs import Pricing
from threescore.bench.runs import publish
from threescore.bench.sandbox import Host
from threescore.bench.subjects.command import CommandSubject
from threescore.bench.suites import BUNDLED, write_bundled
from threescore.bench.tasks import SuiteFolder, load_suite

ROUNDS = 3
TARGET_SECONDS = 0.3
BARE_SANDBOX = ("bwrap", "--unshare-all", "--ro-bind", "/", "/", "--proc", "/proc", "/bin/true")


def with_instant_verifiers(folder: Path) -> SuiteFolder:
    for task in load_suite(folder).tasks:
        names = task.rules.must_pass + task.rules.must_stay_passing
        ctrf = json.dumps({"results": {"tests": [{"name": name, "status": "passed"} for name in names]}})
        (task.folder / "tests/test.sh").write_text(f"echo '{ctrf}' > /logs/verifier/ctrf.json\n")
    return load_suite(folder)


def seconds_by_task(suite: SuiteFolder, catalog: Path, grants: Grants) -> list[float]:
    harness, agent = (
        Harness.for_suite(suite, grants),
        CommandSubject("echo more >> README.md", "idle", grants),
    )
    store = AttemptStore(
        catalog, publish(catalog, suite, agent).suite, agent, harness.sandbox.name, Pricing()
    )
    samples: dict[str, list[float]] = {task.id: [] for task in suite.tasks}
    for number in range(ROUNDS):
        for task in suite.tasks:
            started = time.perf_counter()
            attempt = harness.attempt(task, agent)
            assert isinstance(attempt, FinishedAttempt), attempt
            store.add(attempt, number)
            samples[task.id].append(time.perf_counter() - started)
    return [statistics.median(seconds) for seconds in samples.values()]


def main(home: Path) -> None:
    suites = [with_instant_verifiers(write_bundled(name, home / name)) for name in BUNDLED]
    bare = side_by_side({"bare": lambda: subprocess.run(BARE_SANDBOX, check=True)}, rounds=15)["bare"]
    # The relay is set up as for a real agent. Nothing connects through it.
    cases = {"no network": Grants(), "with the relay": Grants(hosts=[Host("localhost", 8000)])}
    for number, (case, grants) in enumerate(cases.items()):
        before = sum(os.times()[:4])
        seconds = [each for suite in suites for each in seconds_by_task(suite, home / str(number), grants)]
        processor = (sum(os.times()[:4]) - before) / (len(seconds) * ROUNDS)
        middle, worst = statistics.median(seconds), max(seconds)
        figure = f"{middle:.3f} s, {middle / bare:.0f}x bwrap; worst {worst:.3f} s"
        report(
            f"harness overhead an attempt, {case}",
            figure,
            f"under {TARGET_SECONDS} s",
            worst < TARGET_SECONDS,
        )
        report("  of which processor time", f"{processor:.3f} s")
