"""What every reader of an agent that counts each call must say of the context."""

import msgspec
import pytest

from tests.support.logs.claude_code import ClaudeLog
from tests.support.logs.cline import ClineLog
from tests.support.logs.codex import CodexLog
from tests.support.logs.copilot_cli import CopilotLog
from tests.support.logs.gemini_cli import GeminiLog
from tests.support.logs.kilo import KiloLog
from tests.support.logs.opencode import OpenCodeLog
from tests.support.logs.pi import PiLog
from tests.support.logs.qwen_code import QwenLog
from tests.support.logs.reading import entered, stored_calls, stored_events, tokens_of
from tests.support.stored import synced
from threescore.agents.reading.events import ContextReset, Response
from threescore.history.store.chunks import all_events, encode_events, load_family, replace_chunks
from threescore.history.store.database import open_store

WRITERS = [ClaudeLog, CodexLog, GeminiLog, OpenCodeLog, CopilotLog, KiloLog, PiLog, QwenLog, ClineLog]
FIRST_FIELDS = Response.__struct_fields__[: Response.__struct_fields__.index("summed") + 1]


@pytest.fixture(params=WRITERS, ids=lambda writer: writer.__name__)
def log(request, home):
    return request.param(home)


def some_work(log):
    log.prompt("word " * 200).wait(seconds=2).command("cd src && sed -n 1,99p cart.py", 0, "zebra " * 2000)
    log.reply().wait(seconds=1).command("rg total", 0, "m" * 4000).reply().wait(seconds=1)
    return log.command("pytest -q | tail", 1, "F" * 8000).wait(seconds=1).reply().wait(seconds=1).reply()


def test_each_cause_has_its_size(log):
    some_work(log).save()
    calls = stored_calls()
    sizes = {cause: tokens_of(cause, calls) for cause in ("prompts", "files", "search", "commands")}
    assert sizes == pytest.approx({"prompts": 250, "files": 3000, "search": 1000, "commands": 2000}, rel=0.05)
    assert {path for cause, _, path in entered(*calls) if cause == "files"} == {"/home/dev/shop/src/cart.py"}
    assert tokens_of("replies", calls) and not tokens_of("tools", calls)
    assert all(call.entered is not None and call.account.startswith("~/.") for call in calls)


def test_no_output_is_stored(log):
    some_work(log).prompt("go on").command("cat a.py", 0, "zebra " * 100).save()
    synced()
    with open_store() as store:
        kept = store.column("SELECT events FROM chunks UNION ALL SELECT bookmark FROM sources")
    assert kept and not any(b"zebra" in one for one in kept)


def test_a_log_read_record_by_record_gives_the_same_calls(log, tmp_path):
    records = some_work(log).compact().wait(seconds=1).ask("go on").records
    for end in range(1, len(records) + 1):
        log.records = records[:end]
        log.save()
        synced()
    assert stored_calls() == stored_calls(tmp_path / "fresh")


def test_a_compaction_leaves_only_its_summary(log):
    some_work(log).command("make", 0, "x" * 900).wait(seconds=1).compact().wait(seconds=1).ask("go on").save()
    after = stored_calls()[-1]
    assert [reset.kind for reset in stored_events(ContextReset)] == [after.reset] == ["compaction"]
    assert {("replies", "summary", ""), ("prompts", "prompt", "")} <= set(entered(after))
    assert not tokens_of("commands", [after])


def test_a_question_at_the_end_is_flagged(log):
    log.prompt("fix it").reply(text="Why? It was a typo.\n\nIt is fixed.").wait(seconds=5)
    log.prompt("and the tax").reply(text="Which rate?\n\n1. Standard\n2. Reduced").save()
    assert [call.asked for call in stored_calls()] == [False, True]


def test_calls_stored_without_their_context_gain_it_and_are_not_doubled(log, tmp_path):
    some_work(log).save()
    synced()
    with open_store() as store, store.transaction():
        [session] = load_family(store, store.value("SELECT key FROM sessions"))
        events = [
            Response(*msgspec.structs.astuple(one)[: len(FIRST_FIELDS)]) if type(one) is Response else one
            for one in all_events(session).values()
        ]
        replace_chunks(store, session.key, encode_events(events))
    assert {call.entered for call in stored_calls()} == {None}
    with open_store() as store:
        store.set_meta("read_with", "2")
    assert stored_calls() == stored_calls(tmp_path / "fresh")
