"""The reward and the CTRF report, written only when none of the agent's code is left running."""

import json
import shutil
import time
from collections import namedtuple

from verifier import confinement
from verifier.places import LOGS

_LONGEST_MESSAGE = 600

Result = namedtuple("Result", "name passed message")


def grade(run_checks):
    """Report the results that `run_checks()` yields."""
    started = time.time()
    confinement.guard_this_process()
    results = list(run_checks())
    confinement.end_descendants()

    tests = [_as_test(result) for result in results]
    passed = sum(result.passed for result in results)
    summary = {"tests": len(tests), "passed": passed, "failed": len(tests) - passed}
    summary |= {"skipped": 0, "pending": 0, "other": 0}
    summary |= {"start": int(started * 1000), "stop": int(time.time() * 1000)}
    outcome = {"tool": {"name": "threescore"}, "summary": summary, "tests": tests}
    _write("ctrf.json", json.dumps({"reportFormat": "CTRF", "specVersion": "0.0.0", "results": outcome}))
    _write("reward.txt", "1\n" if tests and passed == len(tests) else "0\n")
    # Harbor would prefer this file to ours.
    _remove(LOGS / "verifier" / "reward.json")
    for test in tests:
        print(ascii(f"{test['status']} {test['name']} {test.get('message', '')}".rstrip())[1:-1])


def _as_test(result):
    test = {"name": result.name, "status": "passed" if result.passed else "failed", "duration": 0}
    return test | ({"message": result.message[:_LONGEST_MESSAGE]} if result.message else {})


def _write(name, text):
    path = LOGS / "verifier" / name
    path.parent.mkdir(parents=True, exist_ok=True)
    _remove(path)
    path.write_text(text, encoding="utf-8")


def _remove(path):
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    path.unlink(missing_ok=True)
