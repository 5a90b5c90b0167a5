"""What an agent's log must say before output is replaced by a reference, live and in a projection."""

import json
import time
from datetime import UTC, datetime, timedelta

import pytest

from tests.shell.test_observe import write_settings
from tests.shell.test_repeats import lines
from tests.support.hook_payloads import tool_payload
from tests.support.logs.claude_code import ClaudeLog
from tests.support.logs.codex import CodexLog
from tests.support.stored import EVERYTHING
from threescore.agents.codex.shown import context_entries
from threescore.history.reports.sessions import list_sessions, summaries
from threescore.history.store.database import open_store
from threescore.history.sync.update import sync

TEXT = lines(1, 60)


def said(role, content, **more):
    return {"type": role, "message": {"content": content}, **more}


def call(id, command):
    return said("assistant", [{"type": "tool_use", "id": id, "name": "Bash", "input": {"command": command}}])


@pytest.fixture
def answer(hook, tmp_path):
    """What Claude Code's hook says to a second `cat`, with these rows between the two."""
    log = tmp_path / "session.jsonl"

    def start():
        time.sleep(0.002)  # Logs tell the time in milliseconds.
        hook("claude-code", "SessionStart", {"transcript_path": str(log)})
        time.sleep(0.002)

    def second_read(*between, shown=TEXT, is_started=True, is_resumed=False, **changes):
        if is_started:
            start()
        result = said("user", [{"type": "tool_result", "tool_use_id": "first", "content": shown}])
        rows = [said("user", "go"), call("first", "cat a.py"), result, *between, call("second", "cat a.py")]
        now = datetime.now(UTC)
        with log.open("w") as file:
            for number, row in enumerate(rows):
                now += timedelta(minutes=row.get("pause", 0))
                place = {"uuid": str(number), "parentUuid": str(number - 1), "timestamp": now.isoformat()}
                print(row.get("damage") or json.dumps(place | row), file=file)
        if is_resumed:
            start()
        payload = tool_payload("claude-code", "cat a.py", TEXT, tmp_path)
        return hook(
            "claude-code",
            "PostToolUse",
            payload | {"transcript_path": str(log), "tool_use_id": "second"} | changes,
        )

    return second_read


def test_a_reference_reaches_an_earlier_turn_only_if_a_resume_would_be_known(answer):
    turn = said("assistant", "Done."), said("user", "once more")
    assert "the same as lines" in answer(is_started=False)
    assert not answer(*turn, is_started=False)
    assert "the same as lines" in answer(*turn)


@pytest.mark.parametrize(
    "between",
    [
        [{"type": "system", "subtype": "compact_boundary"}],
        [{"type": "system", "subtype": "microcompact_boundary"}],
        [said("assistant", "Done."), said("user", "rewound", parentUuid="0")],
        [said("assistant", "long " * 25_000)],
        [said("user", "back from lunch", pause=45)],
        [{"type": "assistant", "message": {"usage": {"input_tokens": n}}} for n in (90_000, 40_000)],
        [{"damage": '{"type": "sys'}],
    ],
    ids=["compaction", "trimming", "rewind", "long ago", "pause", "shrunk", "damaged"],
)
def test_whatever_may_have_emptied_the_context_brings_the_whole_text(answer, between):
    assert not answer(*between)


@pytest.mark.parametrize(
    "case",
    [{"is_resumed": True}, {"agent_id": "sub"}, {"tool_use_id": "not-yet-logged"}, {"shown": TEXT[:300]}],
    ids=lambda case: next(iter(case)),
)
def test_so_does_another_reader_or_one_that_never_saw_it(answer, case):
    assert not answer(**case)


def test_the_switch(answer, home):
    write_settings(home, "[run]\nreferences = false")
    assert not answer()


@pytest.mark.parametrize(
    ("script", "is_printed"),
    [
        ("text(await tools.exec_command({cmd: 'cat output.py'}));", True),
        ("const r = await tools.exec_command({cmd: 'cat a'}); text(r.output);", True),
        ("const r = await tools.exec_command({cmd: 'cat a'}); text(r.output.length);", False),
        ("const {output} = await tools.exec_command({cmd: 'cat a'}); text(output[9]);", False),
        ("store('a', await tools.exec_command({cmd: 'cat a'}));", False),
    ],
)
def test_a_codex_script_that_works_on_the_output_gets_no_reference(script, is_printed):
    row = {"type": "response_item", "payload": {"name": "exec", "call_id": "c", "input": script}}
    assert [entry.is_printed for entry in context_entries([row])] == [is_printed]


def projected():
    with open_store() as store:
        sync(store)
        [summary] = summaries(store, list_sessions(store, EVERYTHING))
    return summary


def test_a_projection_follows_the_same_rules(home):
    log = ClaudeLog(home).ask("look")
    for _ in range(3):  # The third is asking again.
        log.command("cat a.py", output=TEXT)
    log.save()
    summary = projected()
    assert summary.deliverable_tokens == summary.saved_against_shown
    assert 0.25 < summary.saved_against_shown / summary.shown_tokens < 1 / 3


def test_a_projection_follows_the_switch_even_after_it_was_stored(home):
    ClaudeLog(home).ask("look").command("cat a.py", output=TEXT).command("cat a.py", output=TEXT).save()
    saved = projected().saved_against_shown
    write_settings(home, "[run]\nreferences = false")
    assert projected().saved_against_shown == 0 < saved
    write_settings(home, "")
    assert projected().saved_against_shown == saved


@pytest.mark.parametrize(("seconds_apart", "is_referred_to"), [(0, False), (2, True)])
def test_a_projection_refers_to_a_result_of_the_same_batch_once_it_is_in_the_log(
    home, seconds_apart, is_referred_to
):
    log = ClaudeLog(home).ask("look").call("Bash", {"command": "cat a.py"}, "first")
    log.call("Bash", {"command": "head -99 a.py"}, "second").wait(seconds=1)
    for log.last_call in ("first", "second"):
        log.result(TEXT).wait(seconds=seconds_apart)
    log.save()
    assert (projected().saved_against_shown > 0) is is_referred_to


@pytest.mark.parametrize(("command", "share"), [("cat a.py", 1), ("cat $FILE", 0)])
def test_a_projection_says_what_the_hooks_can_deliver(home, command, share):
    CodexLog(home).ask("look").command("cat a.py", output=TEXT).command(command, output=TEXT).save()
    summary = projected()
    assert summary.saved_against_shown > 0
    assert summary.deliverable_tokens == share * summary.saved_against_shown
