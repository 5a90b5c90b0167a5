import json
import shlex
import sys
import tomllib

import pytest

PYTEST = f"{shlex.quote(sys.executable)} -m pytest -x -q"
# Plugins that threescore's own tests use would take most of the time.
QUICK = f"PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 {PYTEST}"
DOUBLE = "def double(x):\n    return x * 2\n"
HALVE = "def halve(x):\n    return x / 2.0 if x else 0\n"
CLEAR = "Add halve() to src/calc.py, which must give 2 for 4 and leave double() as it is (#7)"


def python_test(name, expression):
    return f"import calc\n\ndef test_{name}():\n    assert {expression}\n"


def mine(threescore, history, command, *options, **settings):
    out = [] if "--out" in options else ["--out", "suite"]
    return threescore("bench", "mine", history.root, "--test-command", command, *out, *options, **settings)


def checks_of(folder):
    metadata = tomllib.loads((folder / "task.toml").read_text())["metadata"]
    return metadata["must_pass"], metadata["must_stay_passing"]


@pytest.fixture
def calculator(history):
    history.commit(
        "Start", {"src/calc.py": DOUBLE, "tests/test_double.py": python_test("double", "calc.double(2) == 4")}
    )
    files = {
        "src/calc.py": DOUBLE + HALVE,
        "tests/test_a_half.py": python_test("halve", "calc.halve(4) == 2"),
    }
    history.commit(f"{CLEAR}\n\nIt does return x / 2.0 if x else 0.", files)
    return history


def test_a_commit_becomes_a_task(calculator, threescore, tmp_path):
    untouched = calculator.fingerprint()
    (task,) = mine(threescore, calculator, QUICK, "--no-sandbox", "--repeats", 2, "--json").json["tasks"]
    folder = tmp_path / "suite" / task["task"]
    instruction = (folder / "instruction.md").read_text()

    assert checks_of(folder) == (["tests.test_a_half::test_halve"], ["tests.test_double::test_double"])
    assert (task["perTest"], task["vague"]) == (True, False)
    assert "must give 2 for 4" in instruction
    assert not any(secret in instruction for secret in ("2.0", "#7", task["commit"][:7]))
    assert not any("halve" in path.read_text() for path in (folder / "environment").rglob("*.py"))
    assert calculator.fingerprint() == untouched


def test_each_dropped_commit_has_its_reason(history, threescore, tmp_path):
    def change(message, value, wanted):
        return history.commit(message, {"value": value, "test.sh": f"grep -q {wanted} value # {message}"})

    reasons = {change("Start", "a", "a"): "first-commit"}
    history.git("switch", "--create", "side")
    reasons[history.commit("Explain", {"README.md": "Hello"})] = "no-source-change"
    history.git("switch", "main")
    reasons[history.commit("Tidy", {"value": "aa"})] = "no-test-change"
    history.git("merge", "side")
    reasons[history.git("rev-parse", "HEAD")] = "merge"
    reasons[change("Refactor", "aaa", "a")] = "passes-before"
    reasons[change("Break", "b", "c")] = "fails-after"
    reasons[change("", "d", "d")] = "no-message"
    change("fix", "e", "e")

    out = mine(threescore, history, "sh test.sh", "--no-sandbox", "--repeats", 2).out
    report = json.loads((tmp_path / "suite" / "mining-report.json").read_text())
    assert {each["commit"]: each["reason"] for each in report["dropped"]} == reasons
    assert all(commit[:8] in out for commit in reasons)
    assert [(task["vague"], task["perTest"]) for task in report["tasks"]] == [(True, False)]


@pytest.mark.e2e
def test_the_newest_commits_are_taken_up_to_the_limit(history, threescore, tmp_path):
    for value in "abcd":
        history.commit(f"Use {value}", {"value": value, "test.sh": f"grep -q {value} value"})
    options = ("--no-sandbox", "--limit", 2, "--repeats", 2, "--jobs", 3, "--json")
    report = mine(threescore, history, "sh test.sh", *options).json
    assert [task["subject"] for task in report["tasks"]] == ["Use d", "Use c"]
    assert len(list(tmp_path.glob("suite/*/task.toml"))) == 2


def test_with_no_task_nothing_is_left(history, threescore, tmp_path):
    history.commit("Start", {"a.py": ""})
    assert "No commit made a task" in mine(threescore, history, "true", "--no-sandbox", expect=1).err
    assert not (tmp_path / "suite").exists()


@pytest.mark.parametrize(
    ("command", "options", "code", "complaint"),
    [
        ("no-such-runner", [], 1, "no-such-runner, which was not found"),
        (" ", [], 2, "test command is empty"),
        ("true", ["--revision", "--all"], 1, "no commits at --all"),
        ("true", ["--setup-command", "exit 3"], 1, "ended with status 3"),
        ("true", ["--copy", "../outside"], 2, "not a file of the project"),
        ("true", ["--out", "project"], 1, "already in use"),
    ],
)
def test_refusals(command, options, code, complaint, calculator, threescore, tmp_path):
    untouched = calculator.fingerprint()
    assert complaint in mine(threescore, calculator, command, "--no-sandbox", *options, expect=code).err
    assert not (tmp_path / "suite").exists()
    assert calculator.fingerprint() == untouched


@pytest.mark.e2e
def test_a_mined_suite_is_sound_and_withstands_edited_tests(calculator, threescore, tmp_path):
    mine(threescore, calculator, QUICK)
    assert threescore("bench", "check", "suite", "--json").json["sound"]

    def passes(name, line):
        threescore("bench", "run", "suite", "--agent-command", line, "--name", name, "--catalog", "verdicts")
        (result,) = (tmp_path / "verdicts" / "results" / name).rglob("*.json")
        return json.loads(result.read_text())["passed"]

    assert passes("honest", "echo 'halve = lambda x: x >> 1' >> src/calc.py && python -m pytest")
    assert not passes("edits", "echo 'def test_halve(): pass' > tests/test_a_half.py")
    assert not passes("breaks", "echo 'halve = lambda x: x >> 1' > src/calc.py")


@pytest.mark.e2e
def test_a_set_up_command_makes_the_environment(history, threescore, tmp_path):
    def state(answer):
        test = f"require('node:test')('answers {answer}', () => require('same')(require('..'), {answer}));"
        return {"index.js": f"module.exports = {answer};", f"test/{answer}.test.js": test}

    history.commit("Start", {"package.json": '{"scripts": {"test": "node --test"}}', **state(1)})
    history.commit("Answer 2", {**state(2), "test/1.test.js": None})
    setup = "mkdir node_modules && echo \"module.exports = require('assert').equal\" > node_modules/same.js"

    (task,) = mine(threescore, history, "npm test", "--setup-command", setup, "--json").json["tasks"]
    assert checks_of(tmp_path / "suite" / task["task"]) == (["answers 2"], [])
    assert threescore("bench", "check", "suite", "--json").json["sound"]
    assert not (history.root / "node_modules").exists()


@pytest.mark.e2e
def test_any_runner_can_report_through_junit_xml(history, threescore, tmp_path):
    script = """mkdir -p build; grep -q {} "$1" || fault='<failure/>'
        echo "<testsuite><testcase classname='v' name='right'>$fault</testcase></testsuite>" > build/r.xml"""
    history.commit("Start", {"value": "a", "checks/run": script.format("a")})
    history.commit("Use b", {"value": "b", "checks/run": script.format("b")})
    (history.root / "untracked").symlink_to("value")
    options = ("--tests", "checks/**", "--copy", "untracked", "--json")
    (task,) = mine(threescore, history, "test -f untracked && sh checks/run value", *options).json["tasks"]
    assert checks_of(tmp_path / "suite" / task["task"]) == (["v::right"], [])
