"""Retesting a score, and what a run stores for a site to publish."""

import json
import re
import shlex
from datetime import timedelta
from pathlib import Path

import pytest

from tests.support.bench_suites import FIX, plain_suite, stored, write_files
from threescore.catalog.dates import today

QUICK_VERIFIER = "#!/bin/bash\ngrep -c 'a + b' calc.py > /logs/verifier/reward.txt\nexit 0\n"


@pytest.fixture
def run(threescore):
    plain_suite("suite", "ab", {"tests/test.sh": QUICK_VERIFIER})
    return lambda *arguments, **options: threescore(
        "bench", "run", "suite", "--no-sandbox", *arguments, **options
    )


def backdate(days):
    then = (today() - timedelta(days=days)).isoformat()
    for path in Path("verdicts").rglob("*.json"):
        path.write_text(re.sub(r'("(?:testedAt|publishedOn)": )"[^"]*"', rf'\1"{then}"', path.read_text()))


@pytest.mark.parametrize(("days", "attempts"), [(92, 2), (93, 4)])
def test_running_again_retests_an_overdue_score_once(run, threescore, days, attempts):
    run("--agent", "oracle")
    backdate(days)
    for _ in range(2):
        run("--agent", "oracle")
        assert len(stored()) == attempts
    assert not threescore("verdict", "show", "oracle", "--json").json["overdue"]
    threescore("verdict", "check")


def test_a_retest_has_its_own_score_and_resumes(run, threescore):
    agent = ("--agent-command", f'[ "$WORKS" = no ] || {{ {FIX}; }}', "--name", "bot", "--cost-each", 1)
    run(*agent)
    backdate(10)
    retest = (*agent, "--env", "WORKS=no", "--retest", "--jobs", 1)
    run(*retest, "--max-cost", 1, expect=1)
    assert threescore("verdict", "show", "bot", "--json").json["evidence"]["passed"] == 2
    run(*retest)
    shown = threescore("verdict", "show", "bot", "--json").json
    scores = [
        (each["evidence"]["passed"], each["evidence"]["attempts"]) for each in (shown, *shown["otherScores"])
    ]
    assert scores == [(0, 2), (2, 2)]
    threescore("verdict", "site", "--out", "site")
    assert len(list(Path("site/agents/bot").iterdir())) == 2


@pytest.mark.parametrize("days", [10, 100])
def test_the_command_that_due_gives_makes_the_retest(run, threescore, days):
    run("--agent", "nop", "--name", "idle", "--model", "m")
    backdate(days)
    (due,) = threescore("verdict", "due", "--json").json
    assert due["command"] in threescore("verdict", "due").out
    threescore(*shlex.split(due["command"])[1:])
    assert threescore("verdict", "show", "idle", "--json").json["testedOn"] == today().isoformat()
    assert threescore("verdict", "due", "--within", 30, "--json").json == []


def test_a_crash_publishes_no_folder_of_the_operators(run, home):
    crash = f"Cannot open {home}/acme/key.pem, {home} or /home/ada/acme/agent.py"
    write_files(".", {"agent.sh": f"#!/bin/bash\necho '{crash}' >&2\nexit 3\n"})
    run("--agent-command", "./agent.sh", "--name", "bot")
    assert "status 3: Cannot open …/key.pem, ~ or …/agent.py." in stored()[0]["notes"]
    assert "acme" not in json.dumps(stored())


def test_an_attempt_counts_its_checks_in_one_way(threescore):
    report = {"results": {"tests": [{"name": name, "status": "passed"} for name in ("a", "b", "old")]}}
    files = {
        "task.toml": '[metadata]\nmust_pass = ["a", "b"]\nmust_stay_passing = ["old"]\n',
        "tests/test.sh": f"echo '{json.dumps(report)}' > /logs/verifier/ctrf.json\n",
    }
    plain_suite("suite", files=files)
    threescore("bench", "run", "suite", "--agent", "oracle", "--no-sandbox")
    threescore("verdict", "site", "--out", "site")
    page = Path("site/agents/oracle/index.html").read_text()
    assert set(re.findall(r"(\d+ of \d+) (?:\w+ )?checks", page)) == {"2 of 2"}
    assert "Broke none that passed before." in page
