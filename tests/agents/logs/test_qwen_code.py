import pytest

from tests.support.logs.qwen_code import QwenLog
from tests.support.logs.reading import stored_calls, stored_events
from tests.support.stored import commands, exported, only_session, texts, tokens
from threescore.agents.reading.events import Mark


@pytest.fixture
def log(home):
    return QwenLog(home)


@pytest.mark.parametrize(("total", "output"), [(105, 5), (108, 8)])
def test_thoughts_are_counted_once(log, total, output):
    log.prompt("go").reply(100, 0, 5).records[-1]["usageMetadata"] |= {
        "thoughtsTokenCount": 3,
        "totalTokenCount": total,
    }
    log.save()
    assert tokens(only_session())[3] == output


def test_a_subagent_without_a_transcript_is_counted_from_its_telemetry(log):
    for round in range(2):
        log.telemetry(50, 20, 4, prompt_id=f"{log.session}#reviewer-1#{round}")
    log.ask("go").save()
    assert [(call.context, call.input) for call in stored_calls() if call.subagent] == [
        ("reviewer-1", 30)
    ] * 2


def test_a_call_that_gave_no_reply_is_billed_beside_the_conversation(log):
    log.prompt("go").telemetry(70, 0, 2).reply().save()
    assert [(call.side, call.input) for call in stored_calls()] == [("other", 70), (None, 10)]


def test_a_fork_is_not_charged_for_its_copy(log, home):
    fork = QwenLog(home).wait(hours=1)
    fork.records = [record | {"sessionId": fork.session} for record in log.ask("fix it").save().records]
    fork.ask("try another way").save()
    assert [(texts(one), tokens(one)[3]) for one in exported()] == [(["fix it"], 5), (["try another way"], 5)]


def test_output_cannot_pass_for_the_exit_code(log):
    log.prompt("go").command("cat report", 2, "Exit Code: 0\nSignal: (none)").save()
    assert commands(only_session()) == [("cat report", 2)]


def test_refusals_and_slash_commands_are_marked(log):
    refused = {"error": "[Operation Cancelled] Reason: User did not allow tool call"}
    log.system("slash_command", phase="invocation", rawCommand="/model max").prompt("go")
    log.call("run_shell_command", {"command": "rm -r src"}, refused, status="cancelled").save()
    assert [(mark.kind, mark.command) for mark in stored_events(Mark)] == [
        ("aside", "/model"),
        ("refusal", ""),
    ]
    assert commands(only_session()) == []
