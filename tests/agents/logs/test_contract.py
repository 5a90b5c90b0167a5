"""What every log reader must do. Add an agent by adding its writer to `WRITERS`."""

import hashlib
import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.logs.aider import AiderLog
from tests.support.logs.claude_code import ClaudeLog
from tests.support.logs.cline import ClineLog
from tests.support.logs.codex import CodexLog
from tests.support.logs.copilot_cli import CopilotLog
from tests.support.logs.cursor import CursorEditorLog, CursorTranscript
from tests.support.logs.gemini_cli import GeminiLog
from tests.support.logs.kilo import KiloLog
from tests.support.logs.opencode import OpenCodeLog
from tests.support.logs.pi import PiLog
from tests.support.logs.qwen_code import QwenLog
from tests.support.stored import commands, exported, only_session, stored_tasks, synced, texts, tokens
from threescore.agents import agents_with
from threescore.agents.reading.reader import Source, reader_for
from threescore.agents.reading.transcript import Transcript

WRITERS = [
    ClaudeLog,
    CodexLog,
    GeminiLog,
    OpenCodeLog,
    CopilotLog,
    KiloLog,
    PiLog,
    QwenLog,
    ClineLog,
    CursorTranscript,
    CursorEditorLog,
    AiderLog,
]


def for_readers(*needs):
    able = [writer for writer in WRITERS if writer.logs >= set(needs)]
    return pytest.mark.parametrize("log", able, ids=lambda writer: writer.__name__, indirect=True)


@pytest.fixture
def log(request, home):
    return request.param(home)


def a_days_work(log):
    log.injected().prompt("fix the discount").wait(seconds=2).command("pytest -q", 1, "1 failed").edit(
        "cart.py"
    )
    return log.reply().wait(minutes=1).prompt("ship it").wait(seconds=2).command("git commit -am x").reply()


def test_every_reader_has_a_writer():
    assert {writer.agent for writer in WRITERS} == set(agents_with("logs"))


@for_readers()
def test_only_what_the_person_typed_is_a_prompt(log):
    a_days_work(log).save()
    session = only_session()
    assert session["agent"] == log.agent
    assert [(one["text"], one["kind"]) for one in session["prompts"]] == [
        ("fix the discount", "ask"),
        ("ship it", "approval"),
    ]
    assert [os.path.basename(path) for path in session["editedFiles"]] == ["cart.py"]


@for_readers()
def test_the_worked_example_scores_as_published(log):
    log.ask("fix the rate limiter").ask("no, the other one")
    log.ask("src/mw/rate_limit.go, token bucket, 100 rps burst 20, tests must pass").save()
    assert [prompt["score"] for prompt in only_session()["prompts"]] == [22, 18, 91]
    [task] = stored_tasks()
    assert (task.score, task.asks, task.rework_loop, task.first_try_win) == (44, 3, False, False)


@for_readers()
def test_text_arrives_as_typed_with_secrets_masked(log):
    typed = '<div> 价格 "x" \u2028 € is wrong\nsecond line'
    log.ask(typed).ask("yes").ask("yes").ask(
        "use OPENAI_API_KEY=sk-proj-abc123def456ghi789jkl012 here"
    ).save()
    assert texts(only_session()) == [typed, "yes", "yes", "use OPENAI_API_KEY=[redacted] here"]


@for_readers("commands")
def test_commands_are_kept(log):
    a_days_work(log).save()
    codes = [1, 0] if "exit codes" in log.logs else [None, None]
    assert commands(only_session()) == list(zip(["pytest -q", "git commit -am x"], codes, strict=True))


@for_readers("exit codes")
def test_output_is_handed_over_only_on_request(log):
    a_days_work(log).save()
    reader = reader_for(log.agent)
    for wanted in (True, False):
        found = Transcript(keep_output=wanted)
        for folder in reader.folders():
            for source in reader.find(folder, pytest.fail):
                reader.read(source, found)
        assert ("1 failed" in [output.strip() for output in found.outputs.values()]) == wanted


@for_readers("tokens")
def test_input_is_counted_without_the_cache(log):
    log.prompt("fix it").reply(10, 100, 5).wait(seconds=1).reply(20, 300, 7).save()
    assert tokens(only_session()) == (30, 400, 0, 12)


@for_readers("interrupts")
def test_an_interrupted_task_is_no_win(log):
    log.ask("fix the discount").interrupt().save()
    [task] = stored_tasks()
    assert (task.interrupted, task.first_try_win) == (True, False)


@for_readers("times")
def test_a_gap_starts_another_task(log):
    log.ask("fix the discount").wait(minutes=31).ask("add a changelog").save()
    assert [(task.repo, task.first_try_win) for task in stored_tasks()] == [("shop", True), ("shop", True)]


@for_readers("branch")
def test_the_branch_is_known(log):
    log.ask("fix the discount").save()
    assert only_session()["branch"] == "main"


@for_readers()
def test_a_growing_log_reads_like_a_finished_one(log, tmp_path):
    log.ask("fix the discount").save()
    synced()
    a_days_work(log).save()
    grown, fresh = exported(), exported(tmp_path / "fresh")
    assert len(grown[0]["prompts"]) == 3
    assert (texts(grown[0]), commands(grown[0])) == (texts(fresh[0]), commands(fresh[0]))
    assert grown == fresh or "times" not in log.logs


@for_readers("lines", "times")
def test_a_log_can_be_cut_at_any_byte_between_syncs(log, tmp_path):
    whole = a_days_work(log).save().content()
    for end in range(0, len(whole), 211):
        log.path.write_bytes(whole[:end])
        assert not synced().broken
    log.save()
    assert exported() == exported(tmp_path / "fresh")


@for_readers()
def test_history_outlives_the_log(log):
    a_days_work(log).save()
    before = exported()
    log.path.unlink()
    assert exported() == before


@for_readers("lines")
def test_a_log_that_shrank_loses_nothing(log):
    a_days_work(log).save()
    before = exported()
    del log.records[len(log.records) // 2 :]
    log.save()
    assert exported() == before


@for_readers()
def test_logs_are_never_written_to(log, home):
    def fingerprints():
        files = (path for path in home.rglob("*") if path.is_file() and "threescore" not in path.parts)
        return {path: hashlib.sha256(path.read_bytes()).digest() for path in files}

    a_days_work(log).save()
    before = fingerprints()
    assert synced().read
    assert fingerprints() == before


DAMAGE = {
    "byte-order mark": (lambda lines: [b"\xef\xbb\xbf" + lines[0], *lines[1:]], 0),
    "CRLF": (lambda lines: [line.replace(b"\n", b"\r\n") for line in lines], 0),
    "blank lines": (lambda lines: [line + b"\n  \n" for line in lines], 0),
    "no final newline": (lambda lines: [*lines[:-1], lines[-1].rstrip()], 0),
    "records run together": (lambda lines: [line.rstrip() for line in lines], 0),
    "broken line": (lambda lines: [*lines[:2], b'{"type": "user", "mess\n', *lines[2:]], 1),
    "binary line": (lambda lines: [*lines[:2], b"\xff\xfe\x00\x01\n", *lines[2:]], 1),
    "not an object": (lambda lines: [*lines[:2], b"[1, 2]\n", *lines[2:]], 1),
    "deep nesting": (lambda lines: [*lines[:2], b'{"a":' * 100_000 + b"\n", *lines[2:]], 1),
    "20 MB line": (
        lambda lines: [lines[0], b'{"type":"x","a":"' + b"A" * 20_000_000 + b'"}\n', *lines[1:]],
        0,
    ),
}


@for_readers("lines")
@pytest.mark.parametrize("damage", DAMAGE)
def test_damage_costs_only_its_own_record(log, damage):
    change, broken = DAMAGE[damage]
    lines = a_days_work(log).save().content().splitlines(keepends=True)
    log.path.write_bytes(b"".join(change(lines)))
    assert synced().broken.total() == broken
    assert texts(only_session()) == ["fix the discount", "ship it"]


@for_readers("lines")
def test_a_lone_surrogate_costs_one_character(log):
    log.ask("fix the \ud83d icon").save()
    assert texts(only_session()) == ["fix the \ufffd icon"]


@for_readers("lines")
@settings(max_examples=30)
@given(data=st.data())
def test_no_field_of_the_wrong_type_stops_a_reader(log, data):
    anything = st.sampled_from([None, True, -1, 10**30, 1.5, "", "x", [], [None], [1], {}, {"type": 1}])

    def mutated(value):
        if data.draw(st.integers(0, 24)) == 0:
            return data.draw(anything)
        if isinstance(value, dict):
            return {key: mutated(inner) for key, inner in value.items()}
        return [mutated(inner) for inner in value] if isinstance(value, list) else value

    fresh = a_days_work(type(log)(log.home))
    fresh.records = [mutated(record) for record in fresh.records]
    found = Transcript()
    reader_for(log.agent).read(Source(str(fresh.save().path), "", 0), found)
    assert found.bookmark()
