import tracemalloc

import pytest

from tests.support.logs.aider import AiderLog
from tests.support.stored import exported, only_session, stored_tasks, texts, tokens
from threescore.agents.aider import logs
from threescore.agents.reading.reader import Source
from threescore.agents.reading.transcript import Transcript


@pytest.fixture
def log(home):
    return AiderLog(home)


def test_each_run_is_one_undated_task_and_empty_runs_are_none(log):
    log.ask("fix the discount").ask("still broken").wait(days=1).start().wait(days=1).start().ask(
        "add tests"
    ).save()
    assert [(task.started_at[:10], task.asks, task.undated) for task in stored_tasks()] == [
        ("2026-03-02", 2, True),
        ("2026-03-04", 1, True),
    ]


def test_a_file_can_begin_in_the_middle_of_a_run(log):
    log.records.clear()
    log.ask("fix the discount").start().ask("add tests").save()
    assert sorted(map(texts, exported())) == [["add tests"], ["fix the discount"]]


def test_commands_are_no_prompts_but_the_words_after_ask_are(log):
    log.prompt("/ask why?").prompt(" why?").reply().prompt("!ls").prompt("<blank>").ask("/code fix it").save()
    assert texts(only_session()) == ["why?", "fix it"]


def test_rounded_counts_are_estimates(log):
    log.prompt("go").said(
        "Tokens: 2.4k sent, 1.9k cache write, 99 received. Cost: $0.01 message, $0.01 session."
    )
    log.said("Tokens: 5,244 sent, 1 received. Cost: $0.02 request, $0.03 session.").save()
    assert (tokens(only_session()), only_session()["tokens"]["estimated"]) == ((5_744, 0, 1_900, 100), True)


def test_a_file_saved_on_windows_in_a_named_place(log, home, monkeypatch):
    (home / "chat.md").write_bytes(b"\xef\xbb\xbf" + log.ask("one\ntwo").content().replace(b"\n", b"\r\n"))
    monkeypatch.setenv("AIDER_CHAT_HISTORY_FILE", str(home / "chat.md"))
    assert texts(only_session()) == ["one\ntwo"]


def test_a_history_with_only_carriage_returns_is_read(log):
    log.ask("fix the discount\nin cart.py").save()
    log.path.write_bytes(log.path.read_bytes().replace(b"\n", b"\r"))
    assert texts(only_session()) == ["fix the discount\nin cart.py"]


def test_a_history_is_never_held_whole(home):
    log = AiderLog(home).ask("fix the discount").save()
    with log.path.open("a") as file:
        file.write(f"{'a line of a long reply ' * 10}\n" * 20_000)
    tracemalloc.start()
    logs.read(Source(str(log.path), "", 0), Transcript())
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < log.path.stat().st_size / 5
