"""How Claude Code's calls are billed, and what they carry."""

import json

import pytest

from tests.support.logs.claude_code import ClaudeLog
from tests.support.logs.reading import entered, stored_calls, stored_events, tokens_of
from tests.support.stored import only_session, stored_tasks, synced, texts, tokens
from threescore.agents.reading.context import LoadedItem, UsedTool
from threescore.agents.reading.events import Mark, Prompt
from threescore.history.timeline import lay_out

MODEL = "claude-sonnet-4-5-20250929"


@pytest.fixture
def log(home):
    return ClaudeLog(home)


def totals(log, input, cache_read, output):
    counts = {"inputTokens": input, "cacheReadInputTokens": cache_read, "outputTokens": output}
    return log.add({"type": "cost-state", "startTime": 1, "modelUsage": {f"{MODEL}[1m]": counts}})


def subagent_of(log, name):
    class SubagentLog(ClaudeLog):
        path = log.path.with_suffix("") / "subagents" / f"agent-{name}.jsonl"

    subagent = SubagentLog(log.home, start=log.now)
    subagent.session = log.session
    return subagent


def test_speed_region_and_cache_lifetime_are_kept(log):
    written = {"ephemeral_1h_input_tokens": 50}
    log.prompt("go").reply(usage={"speed": "standard", "inference_geo": "not_available"})
    log.reply(
        cache_write=50, usage={"speed": "fast", "inference_geo": "us", "cache_creation": written}
    ).save()
    assert [(call.tier, call.region, call.cache_seconds) for call in stored_calls()] == [
        (None, None, None),
        ("fast", "us", 3600),
    ]


def test_an_advisor_is_a_call_of_its_own_model_however_often_it_is_logged(log):
    own = {"type": "message", "input_tokens": 10}
    advice = {
        "type": "advisor_message",
        "model": "claude-opus-4-7",
        "input_tokens": 9000,
        "output_tokens": 400,
    }
    log.prompt("go").reply(usage={"iterations": [own, advice]}).add(log.records[-1]).save()
    assert [(call.model, call.side, call.input) for call in stored_calls()] == [
        (MODEL, None, 10),
        ("claude-opus-4-7", "advisor", 9000),
    ]


def test_a_compactions_call_is_what_the_totals_hold_beyond_all_logged_calls(log):
    log.ask("go")
    subagent_of(log, "a1").prompt("look").reply(1000, 2000, 30).save()
    log.wait(seconds=9).compact(tokens_before=5000).save()
    assert tokens(only_session()) == (1010, 2100, 0, 35)
    totals(log, 1010 + 700, 2100 + 5000, 35 + 900).save()
    [call] = [call for call in stored_calls() if call.side]
    assert (call.side, call.input, call.cache_read, call.output) == ("compaction", 700, 5000, 900)


def test_totals_that_a_fork_inherited_are_not_taken_for_a_compaction(log):
    totals(log.compact().ask("go on"), 900_000, 900_000, 9000).save()
    assert tokens(only_session()) == (10, 100, 0, 5)
    log.records.pop()
    totals(log.compact(tokens_before=20_000), 900_000, 900_000, 9000).save()
    [call] = [call for call in stored_calls() if call.side]
    assert call.estimated and call.input + call.cache_read < 35_000


def test_rounds_that_a_compaction_keeps_are_in_the_new_context(log):
    log.prompt("go").command("make", 0, "m" * 4000).read("/a.py")
    kept = {"preservedSegment": {"headUuid": log.records[-2]["uuid"]}}
    log.record("system", subtype="compact_boundary", compactMetadata=kept).reply().save()
    assert entered(stored_calls()[-1]) == [("replies", "Read", ""), ("files", "Read", "/a.py")]


def test_a_subagent_has_its_own_context_and_type(log):
    log.prompt("go").call("Agent", {"subagent_type": "Explore"}).wait(seconds=1)
    subagent = subagent_of(log, "a1").prompt("look").read("/a.py").reply().save()
    subagent.path.with_suffix(".meta.json").write_text(json.dumps({"agentType": "Explore"}))
    log.wait(seconds=9).result("Found it.").reply().save()
    first, *inside, last = stored_calls()
    assert {(call.context, call.subagent_type) for call in inside} == {("a1", "Explore")}
    assert tokens_of("files", inside) and not tokens_of("files", [first, last])
    assert first.used == (UsedTool("subagent", "Explore"),) and ("tools", "subagent:Explore", "") in entered(
        last
    )


def test_what_was_loaded_and_what_was_used(log):
    for attachment in (
        {"type": "instructions", "files": [{"path": "/CLAUDE.md", "content": "x" * 400}]},
        {"type": "skill_listing", "content": "- deploy: Ships it now", "names": ["deploy"]},
        {"type": "deferred_tools_delta", "addedNames": ["WebFetch", "mcp__jira__find"]},
    ):
        log.record("attachment", attachment=attachment)
    log.prompt("go").call("mcp__jira__find", {}).result("None.").call("Skill", {"skill": "deploy"}).save()
    first, second = stored_calls()
    assert first.loaded == (
        LoadedItem("instructions", "/CLAUDE.md", 100),
        LoadedItem("skill", "deploy", 5),
        LoadedItem("mcp", "jira", 4),
    )
    assert (first.used, second.used) == ((UsedTool("mcp", "jira"),), (UsedTool("skill", "deploy"),))


def test_a_picture_is_not_measured_by_its_file(log):
    picture = {"type": "image", "source": {"data": "A" * 900_000}}
    log.prompt("go").call("Read", {"file_path": "/a.png"}).result([picture]).reply().save()
    assert tokens_of("files", stored_calls()) == pytest.approx(1500, abs=20)


def test_slash_commands_and_refusals_are_marked(log):
    log.prompt("<command-name>/review</command-name>\n<command-args>12 API_KEY=abcd1234</command-args>")
    log.call("Bash", {"command": "rm x"}).result("Permission to use Bash was denied.", is_error=True)
    log.call("Edit", {"file_path": "/a"}).result("<tool_use_error>No match", is_error=True).save()
    assert [(mark.kind, mark.command, mark.arguments) for mark in stored_events(Mark)] == [
        ("aside", "/review", "12 API_KEY=[redacted]"),
        ("refusal", "", ""),
    ]


def test_cowork_sessions_are_found_and_their_audit_logs_are_not(home):
    cowork = home / "Library/Application Support/Claude/local-agent-mode-sessions"
    log = ClaudeLog(cowork / "account/team/local_1").ask("sort my notes").save()
    (log.home / "audit.jsonl").write_bytes(log.content())
    assert synced().found["claude-code"] == 1 and texts(only_session()) == ["sort my notes"]
    assert stored_calls()[0].account.endswith("local-agent-mode-sessions")


def test_a_compaction_while_idle_does_not_join_two_tasks(log):
    log.ask("fix the discount").wait(minutes=20).compact()
    totals(log, 900, 900, 90).wait(minutes=20).ask("fix the discount again").save()
    assert len(stored_tasks()) == 2


def test_a_tool_that_was_searched_for_joins_the_fixed_context(log):
    found = [{"type": "tool_reference", "tool_name": "WebFetch"}]
    log.prompt("go").call("ToolSearch", {}).result(found).reply().save()
    assert tokens_of("fixed", stored_calls()) == pytest.approx(1000, abs=20)


def test_a_refusal_is_no_answer_to_the_correction_given_with_it():
    events = [Prompt("p", 1, text="use the other file"), Mark("m", 1, kind="refusal")]
    assert [turn.answered for task in lay_out(events).tasks for turn in task.turns] == [False]
