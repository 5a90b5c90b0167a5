import sqlite3
from contextlib import closing

import pytest

from tests.support.logs.copilot_cli import CopilotLog
from tests.support.logs.reading import stored_calls
from tests.support.stored import only_session, stored_tasks, texts, tokens


@pytest.fixture
def log(home):
    return CopilotLog(home).prompt("fix it").wait(seconds=1).event("assistant.message", outputTokens=5)


def shut_down(log, sent, cached, output):
    usage = {"inputTokens": sent, "cacheReadTokens": cached, "outputTokens": output}
    return log.event("session.shutdown", modelMetrics={"gpt-4.1": {"usage": usage}})


def test_input_is_unknown_until_the_shutdown_counts_it(log):
    log.save()
    assert [only_session()["tokens"][key] for key in ("input", "output", "complete")] == [None, 5, False]
    shut_down(log, 110, 100, 5).save()
    assert (tokens(only_session()), only_session()["tokens"]["complete"]) == ((10, 100, 0, 5), True)


@pytest.mark.parametrize(
    ("second", "total"), [((220, 200, 10), (20, 200, 0, 10)), ((55, 50, 1), (15, 150, 0, 6))]
)
def test_a_resumed_total_runs_on_or_starts_again(log, second, total):
    shut_down(log, 110, 100, 5).wait(minutes=1).event("session.resume").prompt("more")
    shut_down(log, *second).save()
    assert tokens(only_session()) == total


def test_the_usage_database_replaces_the_shutdown_total(log, home):
    shut_down(log, 110, 100, 5).save()
    only_session()
    with closing(sqlite3.connect(home / ".copilot/session-store.db")) as db, db:
        columns = "session_id, model, input_tokens, output_tokens, cache_read_tokens, created_at"
        db.execute(f"CREATE TABLE assistant_usage_events (id INTEGER PRIMARY KEY, {columns})")
        for session in (log.session, log.session, "another"):
            db.execute(
                "INSERT INTO assistant_usage_events VALUES (NULL, ?, 'm', 60, 4, 50, ?)",
                (session, log.stamp()),
            )
    assert tokens(only_session()) == (20, 100, 0, 8)


def test_a_window_left_open_does_not_stretch_the_task(log):
    shut_down(log.wait(hours=2), 110, 100, 5).event("session.resume").ask("add a changelog").save()
    assert len(stored_tasks()) == 2


def test_a_cache_kept_for_an_hour_is_known(home):
    usage = {"model": "claude-opus-4.8", "inputTokens": 500, "cacheWriteTokens": 400, "cacheTtlSeconds": 3600}
    CopilotLog(home).prompt("go").event("session.usage_record", usage=usage).save()
    [call] = stored_calls()
    assert (call.provider, call.cache_seconds, call.cache_write_hour) == ("github-copilot", 3600, 400)


def test_what_one_agent_tells_another_is_no_prompt(home):
    CopilotLog(home).ask("fix it").prompt("I have finished.", source="agent-7").save()
    assert texts(only_session()) == ["fix it"]


@pytest.mark.parametrize("also_a_record", [False, True])
def test_a_compactions_call_counts_once(home, also_a_record):
    log, usage = CopilotLog(home).ask("go"), {"model": "gpt-4.1", "inputTokens": 900, "outputTokens": 70}
    if also_a_record:
        log.event("session.usage_record", usage=usage)
    log.compact(compactionTokensUsed=usage).save()
    assert [(call.side, call.input) for call in stored_calls()] == [(None, 10), ("compaction", 900)]
