"""`bench run` and `bench check`, as a user types them."""

import os
import re
import shlex
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.support.bench_suites import FIX, plain_suite, stored
from tests.support.command import THREESCORE
from tests.support.places import ROOT
from threescore.bench.access import Grants
from threescore.bench.runs import publish
from threescore.bench.subjects.reference import Nop
from threescore.bench.tasks import load_suite

e2e = pytest.mark.e2e


def test_running_without_a_sandbox_is_said_and_recorded(threescore):
    plain_suite("suite")
    line = f"""{FIX}; echo '{{"costUsd": 0.25, "model": "m1"}}' > "$THREESCORE_USAGE" """
    done = threescore("bench", "run", "suite", "--agent-command", line, "--name", "mine", "--no-sandbox")
    (result,) = stored()
    assert (result["passed"], result["sandboxed"], result["costUsd"], result["model"]) == (
        True,
        False,
        0.25,
        "m1",
    )
    assert "No sandbox" in done.err
    assert "threescore verdict assess mine ux" in done.out


def test_running_a_revised_suite_marks_the_other_agents_for_a_retest(threescore):
    plain_suite("suite")
    threescore("bench", "run", "suite", "--agent", "nop", "--no-sandbox")
    plain_suite("suite", files={"instruction.md": "Mend add().\n"})
    threescore("bench", "run", "suite", "--agent", "oracle", "--no-sandbox")
    assert '"needs-retest"' in Path("verdicts/agents/nop.json").read_text()


def test_runs_that_start_together_publish_the_suite_once():
    suite = load_suite(plain_suite("suite", "abcdef"))
    agents = [Nop(Grants()).renamed(f"nop-{number}") for number in range(6)]
    with ThreadPoolExecutor(len(agents)) as pool:
        outcomes = list(pool.map(lambda agent: publish(Path("verdicts"), suite, agent), agents))
    assert sum(published.is_new for published in outcomes) == 1


def test_check_names_each_problem(threescore):
    plain_suite("suite", ["good"])
    plain_suite("suite", ["free"], {"tests/test.sh": "echo 1 > /logs/verifier/reward.txt"})
    plain_suite("suite", ["unsolved"], {"solution/solve.sh": "true"})
    plain_suite("suite", ["unproved"], {"solution/solve.sh": None})
    plain_suite("suite", ["told"], {"solution/solve.sh": FIX, "environment/hint.py": FIX})
    report = threescore("bench", "check", "suite", "--json", "--no-sandbox", expect=1).json
    assert {task["task"]: " ".join(task["problems"])[:26] for task in report["tasks"]} == {
        "free": "It passes with nothing don",
        "good": "",
        "told": "The agent can see the solu",
        "unproved": "It has no solution/solve.s",
        "unsolved": "The solution fails the ver",
    }


@e2e
@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        ("suite", 2, "Name one agent"),
        ("suite --agent-command true", 2, "Add --name"),
        ("suite --agent-command true --name ../x", 2, "cannot name an agent"),
        ("suite --agent-command true --name oracle", 2, "reference agent"),
        ("suite --agent cursor", 2, "no driver"),
        ("suite --agent nop --task ad", 2, "add"),
        ("suite --agent nop --max-cost nan", 2, "not a number"),
        ("suite --agent nop --env UNSET", 2, "UNSET is not set"),
        ("suite/add --agent nop", 2, "--task add"),
        ("codng --agent nop", 2, "coding, safety"),
    ],
)
def test_wrong_usage_stores_nothing(threescore, arguments, code, words):
    plain_suite("suite")
    assert words in threescore("bench", "run", *arguments.split(), expect=code).err
    assert not Path("verdicts").exists()


@e2e
def test_the_documented_commands_reach_a_verified_score_and_a_site(threescore):
    first_example = re.search(r"```sh\n(.*?)```", (ROOT / "docs/benchmarks.md").read_text(), re.S)[1]
    for line in first_example.splitlines():
        threescore(*shlex.split(line, comments=True)[1:])
    oracle, nop = (threescore("verdict", "show", name, "--json").json for name in ("oracle", "nop"))
    assert (oracle["status"], oracle["score"]) == ("verified", 100)
    assert (nop["status"], nop["axes"]["taskCompletion"]["points"]) == ("verified", 0)
    assert "Reference agent" in Path("site/index.html").read_text()


@e2e
def test_a_bundled_task_is_sound_without_a_sandbox_too(threescore):
    assert "Sound" in threescore("bench", "check", "coding", "--task", "invoice-rounding", "--no-sandbox").out


@e2e
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_stopped_run_resumes(threescore, tmp_path, stop):
    plain_suite("suite", "abc")
    (gate := tmp_path / "gate").mkdir()
    line = f"[ $THREESCORE_TASK = a ] || [ -e {gate}/open ] || sleep 600; {FIX}"
    arguments = [
        "bench",
        "run",
        "suite",
        "--agent-command",
        line,
        "--name",
        "slow",
        "--mount",
        gate,
        "-j",
        "2",
    ]
    env = {**os.environ, "TMPDIR": str(tmp_path)}
    with subprocess.Popen([*THREESCORE, *arguments], env=env, stderr=subprocess.PIPE, text=True) as process:
        next(line for line in process.stderr if "1/3 pass" in line)
        process.send_signal(stop)
        assert stop == signal.SIGKILL or ("To resume" in process.stderr.read() and process.wait() == 130)
    (first,) = stored()
    (gate / "open").touch()
    assert "1 of 3 attempts already stored" in threescore(*arguments).err
    assert [result["passed"] for result in stored()] == [True] * 3
    assert stored()[0] == first


@e2e
def test_stopping_at_the_cap_is_no_completed_run(threescore):
    plain_suite("suite", "abc")
    arguments = ["--agent-command", FIX, "--name", "dear", "--cost-each", "1", "--max-cost", "2"]
    assert "Counted $2.00" in threescore("bench", "run", "suite", *arguments, expect=1).err
    assert threescore("verdict", "show", "dear", "--json").json["score"] is None
