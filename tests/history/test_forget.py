from datetime import UTC, datetime
from pathlib import Path

import pytest

from tests.history.test_sessions import FAILING
from tests.support.logs.claude_code import ClaudeLog
from tests.support.stored import exported, texts
from threescore.base.folders import data_folder
from threescore.shell.caller import Caller
from threescore.shell.report.observe import observe


def stored_bytes():
    return b"".join(path.read_bytes() for path in Path(data_folder()).rglob("*") if path.is_file())


@pytest.fixture
def logs(home):
    old = ClaudeLog(home, folder="/gone/client").ask("rename the walrus").command("echo walrus")
    old.queue("enqueue", "a withdrawn walrus").queue("popAll").call(
        "Bash", {"command": "sleep walrus"}
    ).save()
    return old, ClaudeLog(home, start=datetime.now(UTC)).ask("fix the discount").save()


@pytest.mark.parametrize("choice", [("--older-than", "7d"), ("--repo", "client"), ("--repo", "/gone/client")])
def test_what_is_forgotten_is_gone_and_stays_gone(logs, threescore, choice):
    old, _ = logs
    assert threescore("forget", *choice, "--yes").out == "Forgot 1 prompt and 2 commands from 1 session.\n"
    old.path.rename(old.path.with_name("moved.jsonl"))
    assert [texts(session) for session in exported()] == [["fix the discount"]]
    assert b"walrus" not in stored_bytes()
    assert threescore("--since", "all", "--json").json["tasks"] == 1


def test_later_work_in_a_forgotten_session_is_kept(logs, threescore):
    threescore("forget", "--all", "--yes")
    assert exported() == []
    logs[1].ask("add a changelog").save()
    assert [texts(session) for session in exported()] == [["add a changelog"]]


def test_one_repository_goes_from_a_session_in_two(home, threescore):
    log = ClaudeLog(home).ask("fix the discount")
    log.folder = "/gone/client"
    log.ask("rename the walrus").save()
    threescore("forget", "--repo", "client", "--yes")
    assert [texts(session) for session in exported()] == [["fix the discount"]]


def test_live_commands_and_their_output_go_too(tmp_path, threescore):
    observe("pytest -k walrus", FAILING, 1, caller=Caller("s1", "codex", "c1"), cwd=str(tmp_path))
    assert b"test_discount" in stored_bytes()
    threescore("forget", "--repo", ".", "--yes")
    assert exported() == []
    assert b"walrus" not in stored_bytes()
    assert b"test_discount" not in stored_bytes()


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        (("--yes",), 2, "Say what to forget"),
        (("--older-than", "all", "--yes"), 2, "Say what to forget"),
        (("--all",), 1, "Nothing was changed"),
        (("--repo", "cleint", "--yes"), 1, "Nothing is stored"),
    ],
)
def test_nothing_goes_without_a_clear_yes(logs, threescore, arguments, code, words):
    assert words in threescore("forget", *arguments, expect=code).err
    assert len(exported()) == 2
