"""Logs with only the fields that matter to the case, since any other can be absent."""

import json
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.stored import commands, exported, only_session, stored_tasks, synced, texts, tokens

CLAUDE = ".claude/projects/p/s1.jsonl"
CODEX = ".codex/sessions/2026/03/02/rollout-2026-03-02T09-00-00-t1.jsonl"
GEMINI = ".gemini/tmp/p/chats/session-1.jsonl"
COPILOT = ".copilot/session-state/s1/events.jsonl"


def at(minutes):
    return (datetime(2026, 3, 2, 9, tzinfo=UTC) + timedelta(minutes=minutes)).isoformat()


@pytest.fixture
def append(home):
    def append(name, *records):
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        with open(home / name, "a", encoding="utf-8") as file:
            file.writelines(one if isinstance(one, str) else json.dumps(one) + "\n" for one in records)

    return append


def user(minutes, content, **fields):
    return {"type": "user", "timestamp": at(minutes), "message": {"content": content}, **fields}


def assistant(minutes, content="Done."):
    return {
        "type": "assistant",
        "timestamp": at(minutes),
        "message": {"id": f"m{minutes}", "content": content},
    }


def asks_by_task():
    return [task.asks for task in stored_tasks()]


def test_a_branch_counts_without_a_folder(append):
    append(CLAUDE, user(0, "fix it", gitBranch="main"), assistant(1), user(2, "add docs", gitBranch="docs"))
    assert [task.branch for task in stored_tasks()] == ["main", "docs"]


def test_the_case_of_a_drive_letter_is_no_other_repository(append):
    append(CLAUDE, user(0, "fix it", cwd="c:\\shop"), assistant(1), user(2, "add docs", cwd="C:\\shop\\docs"))
    assert asks_by_task() == [2]


def test_words_typed_with_an_interrupt_are_a_prompt(append):
    blocks = [{"type": "text", "text": text} for text in ("[Request interrupted by user]", "use a set")]
    append(CLAUDE, user(0, "remove duplicates"), assistant(1), user(2, blocks), assistant(3))
    session = only_session()
    assert (texts(session), session["interrupts"]) == (["remove duplicates", "use a set"], 1)


@pytest.mark.parametrize(
    ("error", "corrections"),
    [
        ("The tool use was rejected. To tell you how to proceed, the user said:\nuse pnpm", ["use pnpm"]),
        ("Exit code 1\nthe user said: hello", []),
        ("FAILED test_chat\nthe user said: hello", []),
    ],
)
def test_a_correction_is_found_however_the_refusal_begins(append, error, corrections):
    result = {"type": "tool_result", "tool_use_id": "t1", "is_error": True, "content": error}
    append(CLAUDE, user(0, "install it"), assistant(1), user(2, [result]))
    assert texts(only_session()) == ["install it", *corrections]


@pytest.mark.parametrize("sync_between", [False, True])
def test_history_written_again_later_does_not_close_the_gaps(append, sync_between):
    call = assistant(1, [{"type": "tool_use", "id": "t1", "name": "Bash", "input": {"command": "ls"}}])
    first = [user(0, "fix it", uuid="u1"), call, user(2, [{"type": "tool_result", "tool_use_id": "t1"}])]
    append(CLAUDE, *first, user(100, "add docs"), assistant(101), user(200, "add tests"), assistant(201))
    if sync_between:
        synced()
    append(CLAUDE, *first)
    assert asks_by_task() == [1, 1, 1]
    assert commands(only_session()) == [("ls", 0)]


def test_a_record_cut_short_does_not_cost_the_next_on_its_line(append):
    append(CLAUDE, user(0, "fix it"), json.dumps(assistant(1))[:70], user(2, "add docs"))
    assert synced().broken.total() == 1
    assert texts(only_session()) == ["fix it", "add docs"]


@pytest.mark.parametrize("count", [12.0, "12"])
def test_a_count_may_be_written_another_way(append, count):
    append(CLAUDE, {"type": "assistant", "message": {"usage": {"input_tokens": count}}})
    assert tokens(only_session())[0] == 12


def row(minutes, kind, **payload):
    return {"timestamp": at(minutes), "type": kind, "payload": payload}


def said(minutes, kind, message):
    return row(minutes, "event_msg", type=kind, message=message)


def usage(count):
    return {"input_tokens": count, "output_tokens": 1}


def token_count(**info):
    return row(1, "event_msg", type="token_count", info=info)


def test_the_same_words_from_the_agent_are_activity_each_time(append):
    updates = [said(minutes, "agent_message", "Still waiting.") for minutes in (20, 40, 60)]
    append(CODEX, said(0, "user_message", "fix it"), *updates, said(80, "user_message", "add docs"))
    assert asks_by_task() == [2]


def test_a_parent_thread_alone_marks_a_subagent(append):
    append(CODEX, row(0, "session_meta", id="t1"), said(0, "user_message", "fix it"))
    append(
        CODEX.replace("t1", "t2"),
        row(1, "session_meta", id="t2", parent_thread_id="t1"),
        said(1, "user_message", "look for callers"),
        row(1, "token_usage_record", usage=usage(7)),
    )
    session = only_session()
    assert (texts(session), tokens(session)) == (["fix it"], (7, 0, 0, 1))


def test_usage_records_replace_all_the_counts_that_they_repeat(append):
    append(
        CODEX,
        token_count(total_token_usage=usage(10), last_token_usage=usage(10) | {"cached_input_tokens": 0}),
        token_count(total_token_usage=usage(30), last_token_usage=usage(20)),
        row(1, "token_usage_record", response_id="a", usage=usage(10)),
        row(1, "token_usage_record", response_id="b", usage=usage(20)),
    )
    assert tokens(only_session()) == (30, 0, 0, 2)


def test_a_call_counts_without_a_running_total(append):
    append(CODEX, token_count(last_token_usage=usage(10)), token_count(last_token_usage=usage(20)))
    assert tokens(only_session()) == (30, 0, 0, 2)


def message(id, kind, content="", **fields):
    return {"id": id, "type": kind, "timestamp": at(0), "content": content, **fields}


@pytest.mark.parametrize("sync_between", [False, True])
def test_a_summary_is_known_by_the_messages_that_it_replaces(append, sync_between):
    append(GEMINI, message("a", "user", "fix it"), message("b", "gemini"), message("s", "user", "Cart work"))
    if sync_between:
        synced()
    append(GEMINI, {"$patch": {"removeIds": ["a", "b"]}}, message("c", "user", "add docs"))
    assert texts(only_session()) == ["fix it", "add docs"]


def test_a_prompt_that_is_removed_at_once_is_no_summary(append):
    append(GEMINI, message("a", "user", "fix it"), {"$patch": {"removeIds": ["a"]}})
    assert texts(only_session()) == ["fix it"]


def test_a_copy_without_tokens_does_not_unspend_them(append):
    spent = message("b", "gemini", tokens={"input": 10, "output": 2})
    append(GEMINI, spent, {"$set": {"messages": [message("b", "gemini")]}})
    assert tokens(only_session()) == (10, 0, 0, 2)


@pytest.mark.parametrize(
    "output",
    [
        "Exit Code: 2",
        "1 failed\nExit Code: 2\n",
        "Command: make\nStdout: (empty)\nStderr: no\nError: (none)\nExit Code: 2\nSignal: (none)",
    ],
)
@pytest.mark.parametrize("status", ["success", None])
def test_an_exit_code_is_read_from_any_trailer(append, output, status):
    result = [{"functionResponse": {"response": {"output": output}}}]
    call = {"name": "run_shell_command", "args": {"command": "make"}, "status": status, "result": result}
    append(GEMINI, message("b", "gemini", toolCalls=[call]))
    assert commands(only_session()) == [("make", 2)]


def test_a_chat_without_times_is_dated_by_its_header(append):
    append(GEMINI, {"sessionId": "g", "startTime": at(0)}, {"type": "user", "content": "fix it"})
    assert only_session()["startedAt"].startswith("2026-03-02")


def test_usage_rows_without_times_stand_for_every_run(append, home):
    def event(minutes, kind, **data):
        return {"type": kind, "timestamp": at(minutes), "data": data}

    def run(minutes, total):
        metrics = {"m": {"usage": {"inputTokens": total, "outputTokens": 0}}}
        return event(minutes, "user.message", content="fix it"), event(
            minutes, "session.shutdown", modelMetrics=metrics
        )

    append(COPILOT, *run(0, 10), event(5, "session.resume"), *run(6, 30))
    with closing(sqlite3.connect(home / ".copilot/session-store.db")) as db, db:
        db.execute("CREATE TABLE assistant_usage_events (session_id, input_tokens)")
        db.execute("INSERT INTO assistant_usage_events VALUES ('s1', 10), ('s1', 20)")
    assert tokens(only_session())[0] == 30


def test_a_part_that_changes_alone_is_read_again(home):
    def tool(**state):
        return json.dumps({"type": "tool", "tool": "bash", "state": {"input": {"command": "make"}, **state}})

    (home / ".local/share/opencode").mkdir(parents=True)
    with closing(sqlite3.connect(home / ".local/share/opencode/opencode.db", isolation_level=None)) as db:
        db.executescript(
            "CREATE TABLE session (id); CREATE TABLE message (id, session_id, data);"
            "CREATE TABLE part (id, message_id, data); INSERT INTO session VALUES ('s')"
        )
        db.execute("INSERT INTO message VALUES ('m', 's', ?)", [json.dumps({"role": "assistant"})])
        db.execute("INSERT INTO part VALUES ('p', 'm', ?)", [tool(status="running")])
        assert commands(only_session()) == [("make", None)]
        db.execute("UPDATE part SET data = ?", [tool(status="completed", metadata={"exit": 2})])
        assert commands(only_session()) == [("make", 2)]


def test_aider_without_blank_lines_or_an_edit_format(append, home, monkeypatch):
    lines = ["> Model: gpt-4o", "#### /ask why?  ", "#### why?  ", "So.", "> Tokens: 9 sent, 2 received."]
    append("shop/.aider.chat.history.md", *(f"{line}\n" for line in lines))
    monkeypatch.chdir(home / "shop")
    [session] = exported()
    assert (texts(session), session["models"]) == (["why?"], ["gpt-4o"])


@pytest.mark.parametrize("line", ["Model: gpt-4o⚡ with whole edit format", "Models: ['o1', 'o3']"])
def test_aiders_cache_mark_and_a_printed_list_name_no_other_model(line, append, home, monkeypatch):
    lines = ["> Model: gpt-4o", "#### why?  ", f"> {line}", "> Tokens: 9 sent, 2 received."]
    append("shop/.aider.chat.history.md", *(f"{line}\n" for line in lines))
    monkeypatch.chdir(home / "shop")
    assert only_session()["models"] == ["gpt-4o"]
