import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.hook_payloads import LONG_PASS, TOOL_EVENTS, sample, tool_payload
from tests.support.live import fetches, journal
from threescore.agents.claude_code.failed_output import command_in
from threescore.agents.live.copies import delete_stale_copies
from threescore.shell.forget import forget_runs


@pytest.fixture
def finish(hook, tmp_path):
    def call(agent, output=LONG_PASS, command="pytest -v", **changes):
        printed = hook(agent, TOOL_EVENTS[agent], tool_payload(agent, command, output, tmp_path) | changes)
        return json.loads(printed) if printed else None

    return call


def summary_file(answer):
    return Path(answer["hookSpecificOutput"]["tailToolCallRequest"]["args"]["file_path"])


@pytest.mark.parametrize("agent", ["claude-code", "gemini-cli", "opencode", "copilot-cli"])
def test_a_summary_is_returned_and_no_decision_with_it(finish, agent):
    answer = finish(agent)
    text = summary_file(answer).read_text() if agent == "gemini-cli" else json.dumps(answer)
    assert "80 passed" in text and "threescore show" in text and "PASSED" not in text
    assert "decision" not in json.dumps(answer).lower()
    assert finish(agent, "clean\n", "git status") is None


@pytest.mark.parametrize(
    ("agent", "name", "session", "call", "code"),
    [
        ("claude-code", "PostToolUse.subagent", "dd321d88", "toolu_b6bee4790df64ac9b29a3a", 0),
        ("claude-code", "PostToolUseFailure.failed", "6a9bfbda", "toolu_4523eac906124f7ebd2886", 2),
        ("codex", "PostToolUse.subagent", "01a2ac62-5ebc", "exec-32c06464-eb47-4077-990e-78261f301add", None),
        ("gemini-cli", "AfterTool.failed", "fab38b86", "", 2),
        ("copilot-cli", "postToolUse.subagent", "7cc185cc", "", 0),
    ],
)
def test_a_record_names_the_session_and_call_of_the_agents_own_log(hook, agent, name, session, call, code):
    hook(agent, name.partition(".")[0], sample(agent, name))
    (record,) = journal()
    assert (record.agent, record.call_id, record.exit_code) == (agent, call, code)
    assert record.session.startswith(session)


def test_claude_codes_saved_output_is_summarised_in_place_of_its_cut_one(finish, tmp_path):
    (tmp_path / "whole.txt").write_text(LONG_PASS)
    cut = {"stdout": LONG_PASS[:2000], "persistedOutputPath": str(tmp_path / "whole.txt")}
    assert "80 passed" in json.dumps(finish("claude-code", tool_response=cut))
    (tmp_path / "whole.txt").unlink()
    assert finish("claude-code", tool_response=cut) is None


@pytest.mark.parametrize("field", ["interrupted", "backgroundTaskId", "isImage", "returnCodeInterpretation"])
def test_claude_codes_unusual_endings_are_left_alone(finish, field):
    assert finish("claude-code", tool_response={"stdout": LONG_PASS, field: "yes"}) is None


def test_copilot_reads_no_file_that_a_commands_output_merely_names(finish, tmp_path):
    (tmp_path / "private.txt").write_text(LONG_PASS)
    assert (
        finish("copilot-cli", f"Output too large to read at once. Saved to: {tmp_path}/private.txt\n") is None
    )


def test_geminis_summary_keeps_its_frame_and_is_deleted_once_read(finish, hook):
    path = summary_file(finish("gemini-cli"))
    assert path.read_text().startswith("<untrusted_context>\nOutput: ")
    assert path.read_text().endswith("\nProcess Group PGID: 141\n</untrusted_context>")

    read = sample("gemini-cli", "AfterTool", tool_name="read_file", tool_input={"file_path": str(path)})
    assert hook("gemini-cli", "AfterTool", read) == ""
    assert not path.exists() and not fetches()


def test_gemini_keeps_the_raw_output_if_read_file_would_cut_the_summary(finish, monkeypatch):
    monkeypatch.setattr("threescore.agents.gemini_cli.hooks._MOST_LINES", 1)
    assert finish("gemini-cli") is None
    assert [fetch.raw_id for fetch in fetches()] == [record.raw_id for record in journal()]


def test_gemini_gets_no_more_summaries_once_one_was_never_read(finish):
    os.utime(summary_file(finish("gemini-cli")), (1, 1))
    assert finish("gemini-cli") is None


@pytest.mark.parametrize(
    ("name", "text", "is_summarised"),
    [
        ("settings.json", '{"tools": {"exclude": ["read_file"]}}', False),
        ("settings.json", '{"tools": {"core": ["run_shell_command"]}}', False),
        ("settings.json", '{"tools": {"core": ["read_file"], "exclude": ["web_fetch"]}}', True),
        ("policies/a.toml", "[[rule]]\ntoolName = '*'\ndecision = 'ask_user'", False),
        ("policies/a.toml", '[[rule]]\ntoolName = "run_shell_command"\ndecision = "deny"', True),
        ("agents/runner.md", "---\ntools:\n  - run_shell_command\n---\nNever use read_file.", False),
    ],
)
def test_gemini_is_asked_to_read_only_where_it_surely_may(finish, home, name, text, is_summarised):
    (home / ".gemini" / name).parent.mkdir(parents=True)
    (home / ".gemini" / name).write_text(text)
    assert bool(finish("gemini-cli")) == is_summarised
    assert [record.summarized for record in journal()] == [is_summarised]


def test_a_lent_copy_is_private_counts_when_read_and_goes_with_its_original(finish):
    copy = Path(re.search(r"read (\S+) or run", finish("opencode")["output"])[1])
    assert copy.read_text() == LONG_PASS and not copy.stat().st_mode & 0o077

    assert finish("opencode", command=f"cat {copy}") is None
    assert len(fetches()) == 1
    delete_stale_copies()
    assert copy.exists()
    forget_runs()
    delete_stale_copies()
    assert not copy.exists()


@settings(max_examples=60)
@given(st.text("a '\"\\$&;\n", min_size=1, max_size=12))
def test_the_command_is_found_in_claude_codes_script(command):
    assert command_in(f"source x && eval {shlex.quote(command)} < /dev/null && pwd") == command


@pytest.fixture
def claude_shell(hook, monkeypatch, tmp_path):
    """Runs a line as Claude Code does, with both streams in one file. Returns the exit code and output."""
    tools, output = tmp_path / "tools", tmp_path / "s1/tasks/a.output"
    tools.mkdir()
    output.parent.mkdir(parents=True)
    (tools / "pytest").write_text(f"#!/bin/sh\nprintf %s '{LONG_PASS}'\nexit ${{1:-0}}\n")
    (tools / "pytest").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tools}:{os.defpath}")
    monkeypatch.setenv("CLAUDE_ENV_FILE", str(tmp_path / "env.sh"))
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", "s1")
    for _ in range(2):
        hook("claude-code", "SessionStart", sample("claude-code", "SessionStart.startup"))
    environment = (tmp_path / "env.sh").read_text()
    assert environment.count(str(Path(sys.executable).with_name("threescore"))) == 1

    def run(line, profile=":"):
        with output.open("w") as file:
            script = f"{profile}\n{environment}: && eval {shlex.quote(line)} < /dev/null"
            code = subprocess.run(["bash", "-c", script], stdout=file, stderr=file).returncode
        return code, output.read_text()

    return run


@pytest.mark.parametrize("line", ["pytest 3", "tools/pytest 3", "set -e -o pipefail; pytest 3 | cat"])
def test_a_failure_in_claude_codes_shell_is_summarised_and_counted_once(claude_shell, hook, line):
    code, shown = claude_shell(line)
    failure = {"session_id": "s1", "tool_input": {"command": line}, "error": f"Exit code 3\n{shown}"}
    hook("claude-code", "PostToolUseFailure", sample("claude-code", "PostToolUseFailure.failed", **failure))

    assert code == 3 and "exit 3" in shown and shown.count("threescore show") == 1
    assert [record.summarized for record in journal()] == [True]
    assert claude_shell(re.search(r"threescore show \d+", shown)[0]) == (0, LONG_PASS)


def test_claude_codes_shell_keeps_the_users_own_things(claude_shell):
    assert claude_shell("pytest", profile="pytest() { echo mine; }") == (0, "mine\n")
    assert claude_shell("exit 2", profile="trap 'echo mine' EXIT") == (2, "mine\n")
    assert claude_shell("mypy 2>/dev/null") == (127, "")
    assert claude_shell("pytest | grep -c PASSED") == (0, "80\n")
    assert claude_shell("exec 9>kept; pytest >&9 2>&9; grep -c PASSED kept") == (0, "80\n")


@pytest.mark.parametrize(("limit", "is_cut"), [(4_000, True), (None, False)])
def test_the_saving_is_counted_against_claude_codes_own_setting(hook, home, tmp_path, limit, is_cut):
    (home / ".claude").mkdir()
    (home / ".claude/settings.json").write_text(json.dumps({"bashOutputMaxChars": limit}))
    hook("claude-code", "PostToolUse", tool_payload("claude-code", "pytest", LONG_PASS * 2, tmp_path))
    (record,) = journal()
    assert (record.shown_tokens < record.raw_tokens) == is_cut
