"""What the model received from each real CLI, with the hooks installed."""

import json
import re
import sqlite3
from contextlib import closing

import pytest

from tests.support.live import DELEGATION, PLUGIN_AGENTS, UNATTENDED, fetches, journal
from tests.support.model_server import Shell, Tool

pytestmark = pytest.mark.e2e

AGENTS = list(UNATTENDED)
PASSING, FAILING = "pytest -v test_good.py", "pytest -v test_bad.py"
PIPELINE, CHAIN = "pytest -v test_bad.py 2>&1 | tail -100", "cd . && pytest -v test_bad.py -k test_"
COUNTING = "pytest -v test_good.py | grep PASSED | wc -l"
REDIRECT = "pytest -v test_good.py > out.txt"
CAPTURE = 'all=$(pytest -v test_good.py); echo "$all" > captured.txt'
A_PASSING_LINE = "test_good[57] PASSED"
WAIT = {"codex": {"yield_time_ms": 30_000}, "copilot-cli": {"initial_wait": 120}}


def shell(agent, command):
    return Shell(command, WAIT.get(agent))


def is_summary(text):
    return "threescore show" in text and A_PASSING_LINE not in text


def logged_sessions(desk):
    """The ids that the agent's own logs give to the sessions that the user started."""
    if desk.agent in PLUGIN_AGENTS:
        with closing(sqlite3.connect(desk.home / f".local/share/{desk.agent}/{desk.agent}.db")) as database:
            return {row[0] for row in database.execute("SELECT id FROM session WHERE parent_id IS NULL")}
    if desk.agent == "claude-code":
        return {path.stem for path in desk.home.glob(".claude/projects/*/*.jsonl")}
    if desk.agent == "copilot-cli":
        return {path.parent.name for path in desk.home.glob(".copilot/session-state/*/events.jsonl")}
    pattern = ".codex/sessions/*/*/*/*.jsonl" if desk.agent == "codex" else ".gemini/tmp/*/chats/*.jsonl"
    heads = [json.loads(path.read_text().partition("\n")[0]) for path in desk.home.glob(pattern)]
    heads = [head.get("payload", head) for head in heads]
    return {head.get("sessionId") or head["id"] for head in heads if not head.get("parent_thread_id")}


@pytest.mark.parametrize(
    ("agent", "options"), [*((agent, []) for agent in AGENTS), ("codex", ["-m", "gpt-5.5"])], ids=str
)
def test_a_session_from_prompt_to_journal(desk_for, agent, options):
    desk = desk_for(agent)
    desk.install()
    commands = [PASSING, FAILING, PIPELINE, CHAIN, COUNTING, REDIRECT, CAPTURE]

    finished = desk.run([shell(agent, command) for command in commands], [*UNATTENDED[agent], *options])

    told = desk.model.result_of
    assert finished.code == 0, finished
    assert is_summary(told(PASSING)) and "120 passed" in told(PASSING)
    for command in (FAILING, PIPELINE, CHAIN):
        assert is_summary(told(command)) and "test_total" in told(command), told(command)
        assert told(command).count("threescore show") == 1
    assert "exit 1" in told(FAILING) and "exit 1" in told(CHAIN)
    assert re.search(r'(^|Output: |Output:\n|"output":")120\b', told(COUNTING)), told(COUNTING)
    assert (desk.workspace / "out.txt").read_text().count("PASSED") == 120
    assert (desk.workspace / "captured.txt").read_text().count("PASSED") == 120

    records = journal()
    assert [record.summarized for record in records] == [True] * 4 + [False] * 3
    assert {(record.agent, record.session) for record in records} == {(agent, *logged_sessions(desk))}
    # The prompt was scored and found wanting, and the model heard nothing of it.
    (task,) = (desk.home / ".local/share/threescore/prompts").iterdir()
    assert json.loads(task.read_text())["band"] == "Risk"
    assert not any("threescore: " in request for request in desk.model.requests)
    assert not (desk.home / ".local/share/threescore/hook-failure.txt").exists()


@pytest.mark.parametrize("agent", AGENTS)
def test_a_subagent_gets_summaries_within_its_parents_session(desk_for, agent):
    desk = desk_for(agent)
    desk.install()
    ending = [Tool("complete_task", {"result": {"response": "Done."}})] if agent == "gemini-cli" else []

    desk.run(DELEGATION[agent], subagent_steps=[shell(agent, FAILING), *ending])

    assert is_summary(desk.model.result_of(FAILING))
    assert [record.session for record in journal()] == list(logged_sessions(desk))
    (task,) = (desk.home / ".local/share/threescore/prompts").iterdir()
    assert json.loads(task.read_text())["turns"] == ["fix the thing"]


@pytest.mark.parametrize("agent", [agent for agent in AGENTS if agent != "codex"])
def test_the_end_of_a_long_failing_script_reaches_the_model(desk_for, agent):
    desk = desk_for(agent)
    desk.install()

    desk.run([shell(agent, "./long.sh")])

    told = desk.model.result_of("./long.sh")
    assert "the last words" in told and "exit 3" in told and len(told) < 3_000
    (record,) = journal()
    assert record.exit_code == 3 and record.raw_tokens > record.shown_tokens > record.returned_tokens
    assert desk.threescore("show", record.raw_id).count("went well") == 9_000


def fetch_step(agent):
    def step(summary):
        if agent in ("claude-code", "codex"):
            return Shell(re.search(r"threescore show \d+", summary)[0])
        path = re.search(r"read (.+) or run threescore show", summary)[1]
        readers = {"gemini-cli": ("read_file", "file_path"), "copilot-cli": ("view", "path")}
        tool, key = readers.get(agent, ("read", "filePath"))
        return Tool(tool, {key: path})

    return step


@pytest.mark.parametrize("agent", AGENTS)
def test_raw_output_comes_back_when_only_pytest_is_allowed(desk_for, agent):
    desk = desk_for(agent)
    desk.install()
    if agent in PLUGIN_AGENTS:
        desk.merge(
            f".config/{agent}/{agent}.json", {"permission": {"bash": {"*": "ask", "pytest *": "allow"}}}
        )
    only_pytest = {
        "claude-code": ["--permission-mode=default", "--allowedTools=Bash(pytest:*)", "-p"],
        "gemini-cli": ["--allowed-tools=run_shell_command(pytest)", "-p"],
        "copilot-cli": ["--allow-tool=shell(pytest:*)", "-p"],
        "kilo": ["run"],
    }

    desk.run([shell(agent, FAILING), fetch_step(agent)], only_pytest.get(agent))

    summary, raw = desk.model.results
    assert is_summary(summary)
    assert raw.count("PASSED") == 120, raw
    assert [fetch.raw_id for fetch in fetches()] == [record.raw_id for record in journal()]


@pytest.mark.parametrize("agent", AGENTS)
def test_hooks_in_both_scopes_answer_once_and_are_harmless_once_threescore_is_gone(desk_for, agent):
    desk = desk_for(agent)
    desk.install()
    desk.install("--project")
    desk.run([shell(agent, PASSING), shell(agent, "git status --short")])
    desk.program.unlink()
    finished = desk.run([shell(agent, FAILING)])

    assert is_summary(desk.model.result_of(PASSING))
    assert len(journal()) == 2
    assert finished.code == 0 and "assert 2 + 2 == 5" in desk.model.result_of(FAILING)
    assert not re.search("threescore (show|run)|not found", desk.model.result_of(FAILING))


@pytest.mark.parametrize("agent", AGENTS)
def test_hooks_in_the_project_alone(desk_for, agent):
    desk = desk_for(agent)
    desk.install("--project")
    if agent == "copilot-cli":  # Headless, it reads a repository's hooks only when told to.
        desk.environment["GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS"] = "true"

    desk.run([shell(agent, FAILING)])

    assert is_summary(desk.model.result_of(FAILING))
