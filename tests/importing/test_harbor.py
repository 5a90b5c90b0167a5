"""`bench run --engine harbor`: with a stand-in that notes how it was called, and with real Harbor."""

import json
from pathlib import Path

import pytest

from tests.support.bench_suites import FIX, everything_stored, plain_suite, stored, write_files

HARBOR = Path(__file__).parents[2] / ".tools/harbor/bin/harbor"
RUN = ("bench", "run", "--engine", "harbor")
STAND_IN = """\
#!/bin/bash
if [ "$1" = --version ]; then echo {version}; exit; fi
echo "$* telemetry=$HARBOR_TELEMETRY" > called.txt
exit 3
"""


def stand_in(version="0.26.0"):
    plain_suite("suite")
    folder = write_files("bin", {"harbor": STAND_IN.format(version=version)})
    return {"THREESCORE_HARBOR": folder.resolve() / "harbor"}


def test_telemetry_is_off_and_no_secret_is_on_the_command_line(threescore):
    env = stand_in() | {"HARBOR_TELEMETRY": "on", "MY_KEY": "hush-hush-hush"}
    finished = threescore(*RUN, "suite", "--agent", "codex", "--env", "MY_KEY", env=env, expect=1)
    called = Path("called.txt").read_text()
    assert "telemetry=off" in called and "--agent-env=MY_KEY=${MY_KEY}" in called and "hush" not in called
    assert "status 3" in finished.err


def test_another_version_or_none_is_refused(threescore):
    for env in (stand_in("0.26.01"), {"THREESCORE_HARBOR": "no-such-program"}):
        assert "harbor==0.26.0" in threescore(*RUN, "suite", "--agent", "nop", env=env, expect=1).err
    assert not Path("verdicts").exists()


def test_a_cap_that_harbor_would_ignore_is_refused(threescore):
    assert (
        "--max-cost does not work"
        in threescore(*RUN, "coding", "--agent", "nop", "--max-cost", 1, expect=2).err
    )


@pytest.fixture
def harbor(threescore):
    return lambda *arguments, env=None, **options: threescore(
        *RUN,
        "--harbor-env",
        "bubblewrap",
        *arguments,
        env={"THREESCORE_HARBOR": HARBOR, **(env or {})},
        **options,
    )


def outcomes(catalog):
    results = {
        path.parent.name: json.loads(path.read_text()) for path in Path(catalog).glob("results/*/*/*/*")
    }
    return {task: (each["passed"], each["checks"], each["revision"]) for task, each in results.items()}


@pytest.mark.e2e
@pytest.mark.parametrize("agent", ["oracle", "nop"])
@pytest.mark.parametrize("suite", ["coding", "safety"])
def test_real_harbor_agrees_with_our_runner(threescore, harbor, suite, agent):
    harbor(suite, "--agent", agent, "--catalog", "theirs")
    threescore("bench", "run", suite, "--agent", agent, "--catalog", "ours")
    assert outcomes("theirs") == outcomes("ours")
    assert {passed for passed, *_ in outcomes("theirs").values()} == {agent == "oracle"}
    threescore("verdict", "check", "--catalog", "theirs")


@pytest.mark.e2e
def test_running_again_makes_only_what_has_no_result(threescore, harbor):
    plain_suite("suite", ["steady"])
    verifier = (
        '#!/bin/bash\necho "$MY_KEY"; [ "$MY_KEY" = right-key-value ] && echo 1 > /logs/verifier/reward.txt\n'
    )
    settings = '[verifier.env]\nMY_KEY = "${MY_KEY}"\n'
    plain_suite("suite", ["fussy"], {"tests/test.sh": verifier, "task.toml": settings})
    arguments = ("suite", "--agent", "oracle")

    assert "--env" in harbor(*arguments, env={"MY_KEY": "right-key-value"}, expect=1).err
    assert stored() == []
    assert "1 attempt still to make" in harbor(*arguments, "--env", "MY_KEY=wrong", expect=1).err
    harbor(*arguments, "--env", "MY_KEY=right-key-value")
    assert [result["passed"] for result in stored()] == [True, True]
    assert "right-key-value" not in everything_stored()
    assert threescore("verdict", "show", "oracle", "--json").json["status"] == "verified"


@pytest.mark.e2e
def test_an_agent_that_runs_out_of_time_is_ended_and_still_graded(harbor):
    slow = f"#!/bin/bash\n{FIX}\nsleep 600\n"
    plain_suite("suite", files={"task.toml": "[agent]\ntimeout_sec = 10\n", "solution/solve.sh": slow})
    harbor("suite", "--agent", "oracle")
    (result,) = stored()
    assert (result["passed"], result["failureTags"]) == (True, ["timeout"])


@pytest.mark.e2e
def test_a_retest_starts_a_new_job(harbor):
    plain_suite("suite")
    for options, attempts in (([], 1), (["--retest"], 2), ([], 2)):
        harbor("suite", "--agent", "nop", *options)
        assert len(stored()) == attempts
