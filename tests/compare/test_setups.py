"""Each arm of `bench compare` gets its own set-up, and the report says how they differ."""

import json
from pathlib import Path

import pytest

from tests.support.agent_clis import prepare_home
from tests.support.bench_suites import FIX, everything_stored, plain_suite, stored, write_files
from tests.support.model_server import ModelServer, Say
from threescore.base.errors import ThreescoreError
from threescore.bench.compare.changes import FileEdit, SetupChange, edit_home, edit_workspace
from threescore.bench.tasks import load_suite

QUICK_VERIFIER = "#!/bin/bash\ngrep -c 'a + b' calc.py > /logs/verifier/reward.txt\nexit 0\n"
# It does the job only if something in its set-up says so.
OBEDIENT = (
    "--agent-command",
    f'{{ echo "$MODE"; cat ~/rule AGENTS.md; }} 2>/dev/null | grep -q work && {FIX}; true',
)


@pytest.fixture
def compare(threescore):
    plain_suite("suite", "a", {"tests/test.sh": QUICK_VERIFIER})
    write_files(".", {"idle/rule": "rest", "keen/rule": "work", "idle.md": "rest", "keen.md": "work"})
    return lambda *arguments, **options: threescore(
        "bench", "compare", "suite", "--no-sandbox", *arguments, **options
    )


@pytest.mark.parametrize(
    ("arguments", "difference"),
    [
        (
            ["--home", "idle", "--home", "keen"],
            ["home", "idle, with its own rule", "keen, with its own rule"],
        ),
        (["--home", "", "--home", "keen"], ["home", "none", "keen, with its own rule"]),
        (["--env", "MODE=rest", "--env", "MODE=work"], ["$MODE", "rest", "work"]),
        (["--env", "MODE=rest", "--env-b", "MODE=work"], ["$MODE", "rest", "work"]),
        (["--env", "MODE=work", "--env-a", "MODE="], ["$MODE", "empty", "work"]),
        (
            ["--instructions", "idle.md", "--instructions", "keen.md"],
            ["instructions", "idle.md as AGENTS.md", "keen.md as AGENTS.md"],
        ),
    ],
)
def test_each_arm_runs_with_its_own(compare, arguments, difference):
    finished = compare(*OBEDIENT, *arguments, "--json", "--html", "page.html")
    passes = finished.json["measures"]["passes"]
    assert (passes["a"], passes["b"]) == (0, 1)
    assert finished.json["differences"] == [dict(zip(("what", "a", "b"), difference, strict=True))]
    assert difference[2] in finished.err and difference[2] in Path("page.html").read_text()
    assert not any("AGENTS.md" in result["notes"] or result["violations"] for result in stored())


def test_arms_that_are_alike_are_said_to_be(compare):
    write_files(".", {"copy/rule": "work"})
    finished = compare(*OBEDIENT, "--home", "keen", "--home", "copy")
    assert "set up alike" in finished.err and "set up alike" in finished.out


def test_attempts_of_another_set_up_are_never_reused(compare):
    homes = (*OBEDIENT, "--home", "idle", "--home", "keen")
    compare(*homes)
    compare(*homes, "--name", "old", "--name", "new")
    Path("keen/rule").write_text("rest more")
    assert compare(*homes, "--json").json["measures"]["passes"]["b"] == 0
    assert len(stored()) == 5
    assert (
        "new that were made with another set-up"
        in compare(*homes, "--name", "old", "--name", "new", expect=1).err
    )


def test_a_secret_that_differs_is_never_shown(compare):
    keys = ("first-dummy-value-123", "pw2")
    finished = compare(*OBEDIENT, *(f"--env=MY_KEY={key}" for key in keys), "--html", "page.html")
    shown = finished.out + finished.err + Path("page.html").read_text() + everything_stored()
    assert "$MY_KEY" in finished.out and not any(key in shown for key in keys)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        *(
            (f"{option} {option}", "is given 2 times")
            for option in ("--repeats=2", "--max-cost=1", "--catalog=x", "--html=x", "--hooks")
        ),
        ("-j 1 --jobs 2", "--jobs is given 2 times"),
        ("--home idle --home keen --home idle", "--home is given 3 times"),
        ("--env A=1 --env A=2 --env A=3", "--env A is given 3 times"),
        ("--env-b A=1 --env-b A=2", "--env-b A is given 2 times"),
        ("--home idle --home nowhere", "nowhere is not a folder"),
        ("--agent-args=-x", "takes no --agent-args"),
    ],
)
def test_wrong_options_are_refused_before_anything_runs(compare, arguments, words):
    assert words in compare("--agent", "nop", "--agent", "oracle", *arguments.split(), expect=2).err
    assert not Path("verdicts").exists()


def test_an_agent_that_would_ignore_the_instructions_is_refused(compare):
    arguments = ("--agent", "mini-swe-agent", "--instructions", "", "--instructions", "keen.md")
    assert "loads no instruction file" in compare(*arguments, expect=2).err


def test_a_run_takes_one_home(compare, threescore):
    arguments = ("bench", "run", "suite", "--agent", "nop", "--home", "idle", "--home", "keen")
    assert "--home is given 2 times" in threescore(*arguments, expect=2).err


def appending(place, path):
    return SetupChange("a rule", "", "rule", "1", [FileEdit(place, path, lambda old: old + "more\n")])


def test_changes_build_on_what_is_there(tmp_path):
    (task,) = load_suite(plain_suite("suite")).tasks
    edited = edit_workspace([appending("workspace", "calc.py")] * 2, task, tmp_path)
    before, after = (Path(each.start.files["calc.py"].source).read_text() for each in (task, edited))
    assert after == before + "more\nmore\n" and "more" not in before


def test_a_change_is_never_written_through_a_link(tmp_path):
    own, copy = (
        write_files(tmp_path / "own", {"settings": "mine\n"}),
        write_files(tmp_path / "copy", {"kept": "old\n"}),
    )
    (copy / "settings").symlink_to(own / "settings")
    (copy / "folder").symlink_to(own)
    edit_home([appending("home", "settings"), appending("home", "kept")], copy)
    with pytest.raises(ThreescoreError, match="leads out"):
        edit_home([appending("home", "folder/settings")], copy)
    assert [path.read_text() for path in (own / "settings", copy / "kept")] == ["mine\n", "old\nmore\n"]


def script(name, solves, tokens, cost):
    usage = json.dumps({"tokens": {"input": tokens}, "costUsd": cost})
    work = f"case $THREESCORE_TASK in [{solves}]) {FIX};; esac"
    write_files(".", {name: f"#!/bin/bash\n{work}\necho '{usage}' > $THREESCORE_USAGE\n"})
    return "--agent-command", f"./{name}"


def test_an_arm_that_fails_cheaply_is_not_praised(compare, threescore):
    plain_suite("suite", "abcdefgh", {"tests/test.sh": QUICK_VERIFIER})
    arms = (*script("careful.sh", "a-h", 9000, 0.3), *script("hasty.sh", "a-c", 4000, 0.15))
    report = compare(*arms, "--json").json
    assert report["summary"].startswith(
        "Against command-a (careful.sh), command-b (hasty.sh) passed 38% against 100%"
    )
    assert "solved task: A $0.30, B $0.40" in report["summary"]
    assert "fewer tokens" not in report["summary"] and "costs less" not in report["summary"]
    assert [(report[arm]["command"], report[arm]["costPerSolvedUsd"]) for arm in "ab"] == [
        ("./careful.sh", pytest.approx(0.3)),
        ("./hasty.sh", pytest.approx(0.4)),
    ]
    assert "hasty.sh" in threescore("verdict", "show", "command-b").out


@pytest.mark.e2e
@pytest.mark.parametrize(
    ("agent", "arguments"),
    [
        ("claude-code", "--append-system-prompt ARGUMENT-MARK"),
        ("codex", "-c developer_instructions=ARGUMENT-MARK"),
        ("gemini-cli", "--prompt ARGUMENT-MARK"),
        ("copilot-cli", "--model ARGUMENT-MARK"),
        ("opencode", "ARGUMENT-MARK"),
    ],
)
def test_a_real_agent_gets_its_arms_instructions_and_arguments(threescore, home, agent, arguments):
    plain_suite("suite")
    write_files(".", {"a.md": "Rule FIRST-MARK.", "b.md": "Rule SECOND-MARK."})
    options = (
        "--instructions",
        "a.md",
        "--instructions",
        "b.md",
        "--agent-args",
        "",
        "--agent-args",
        arguments,
    )
    with ModelServer([Say("Left as it is.")] * 2) as model:
        env = prepare_home(agent, home, model.url, "/app")
        threescore("bench", "compare", "suite", "--agent", agent, *options, "--jobs", 1, env=env)
    marks = {
        tuple(f"{mark}-MARK" in request for mark in ("FIRST", "SECOND", "ARGUMENT"))
        for request in model.requests
    }
    assert {each for each in marks if any(each[:2])} == {(True, False, False), (False, True, True)}
