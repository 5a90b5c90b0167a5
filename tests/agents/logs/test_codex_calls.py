"""How Codex's calls are billed, and what they carry."""

import pytest

from tests.support.logs.codex import CodexLog
from tests.support.logs.reading import entered, stored_calls, tokens_of
from tests.support.stored import exported, only_session, tokens
from threescore.agents.reading.context import LoadedItem
from threescore.agents.reading.reader import Source, reader_for
from threescore.agents.reading.transcript import Transcript


@pytest.fixture
def log(home):
    return CodexLog(home)


def spawned_by(parent, depth=1):
    spawn = {"parent_thread_id": parent.session, "depth": depth, "agent_role": "explorer"}
    return CodexLog(parent.home, meta={"source": {"subagent": {"thread_spawn": spawn}}}, start=parent.now)


def test_the_tier_holds_until_the_settings_change(log):
    for settings in ({"service_tier": "priority", "model_provider_id": "azure"}, {}):
        log.record("event_msg", type="thread_settings_applied", thread_settings=settings).ask("go").ask("on")
    log.save()
    assert [(call.provider, call.tier) for call in stored_calls()] == [("azure", "priority")] * 2 + [
        ("azure", None)
    ] * 2


@pytest.mark.parametrize("parent_is_gone", [False, True])
@pytest.mark.parametrize("names_parent", [False, True])
def test_history_that_a_subagent_copied_is_carried_but_not_billed_again(log, parent_is_gone, names_parent):
    log.ask("fix it").command("cat a.py", 0, "a" * 4000).reply().reply()
    if not parent_is_gone:
        log.save()
    for _ in range(2):
        child = spawned_by(log).inherit(log)
        if not names_parent:
            del child.records[2]
        child.wait(seconds=5).reply(1, 2, 3).save()
    assert tokens(only_session()) == ((2, 4, 0, 6) if parent_is_gone else (32, 304, 0, 21))
    own = [call for call in stored_calls() if call.context]
    assert [(call.subagent_type, tokens_of("files", [call]) // 100) for call in own] == [("explorer", 10)] * 2


def test_a_fork_whose_parents_log_is_gone_is_billed_for_its_own_calls(log, home):
    log.ask("fix it")
    for _ in range(2):
        fork = CodexLog(home, meta={"forked_from_id": log.session}, start=log.now)
        fork.inherit(log).ask("try another way").save()
    assert tokens(*exported()) == (20, 200, 0, 10)


def test_a_subagents_subagent_belongs_to_the_top_session(log):
    child = spawned_by(log.ask("delegate").save()).wait(seconds=5).reply(1, 0, 1).save()
    spawned_by(child, depth=2).wait(seconds=5).reply(2, 0, 2).save()
    assert (only_session()["id"], tokens(only_session())) == (log.session, (13, 100, 0, 8))
    assert len({call.context for call in stored_calls()}) == 3


def test_a_scripts_output_is_shared_among_what_it_ran(log):
    log.prompt("go").record("response_item", type="custom_tool_call", name="exec", call_id="c", input="run()")
    log.reply().item(type="CommandExecution", id="1", command="cat a.py", aggregated_output="a" * 3000)
    log.item(type="CommandExecution", id="2", command="make", aggregated_output="m" * 1000)
    log.record("response_item", type="custom_tool_call_output", call_id="c", output="x" * 4000).reply().save()
    calls = stored_calls()
    assert (tokens_of("files", calls), tokens_of("commands", calls)) == (750, 250)


def test_the_call_that_wrote_a_summary_is_a_side_call(log):
    log.ask("go").record("token_usage_record", response_id="r", usage={"input_tokens": 900})
    log.record("compacted", message="We fixed it.", compaction_response_id="r").save()
    assert [(call.side, call.input) for call in stored_calls()] == [(None, 10), ("compaction", 900)]


def test_early_versions_count_a_call_before_they_log_its_words(log):
    log.prompt("go")
    for text in ("Looking.", "Shall I?"):
        log.reply(text=text)
        log.records[-2:] = reversed(log.records[-2:])
    log.save()
    assert [(entered(call), call.asked) for call in stored_calls()] == [
        ([("prompts", "prompt", "")], False),
        ([("replies", "text", "")], True),
    ]


def test_what_was_loaded(log):
    for role, text in (
        ("developer", "<skills_instructions>\n- deploy: Ships (file: r1/deploy/SKILL.md)\n- Note: no skill"),
        ("developer", "<tools>\n- goals: Tools.\n- mcp__jira: Tickets"),
        ("user", "# AGENTS.md instructions for /shop\n" + "x" * 365),
    ):
        log.record("response_item", type="message", role=role, content=[{"text": text}])
    log.ask("go").save()
    assert stored_calls()[0].loaded == (
        LoadedItem("skill", "deploy", 11),
        LoadedItem("mcp", "jira", 5),
        LoadedItem("instructions", "/shop/AGENTS.md", 100),
    )


def test_records_that_say_nothing_of_cost_are_known(log):
    for kind in (
        "dynamic_tools_updated",
        "inter_agent_communication",
        "security_risk_score",
        "realtime_item",
    ):
        log.record(kind, id="x")
    found = Transcript()
    reader_for("codex").read(Source(str(log.save().path), "", 0), found)
    assert not found.unknown
