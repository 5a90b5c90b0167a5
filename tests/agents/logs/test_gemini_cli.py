import json

import pytest

from tests.support.logs.gemini_cli import GeminiLog
from tests.support.stored import commands, only_session, synced, texts, tokens


@pytest.fixture
def log(home):
    return GeminiLog(home)


def test_the_last_copy_of_a_message_wins_and_thoughts_are_output(log):
    log.prompt("go").reply(10, 100, 1)
    log.add(log.records[-1] | {"tokens": {"input": 110, "cached": 100, "output": 5, "thoughts": 3}}).save()
    assert tokens(only_session()) == (10, 100, 0, 8)


def test_what_was_typed_is_told_from_what_was_added(log):
    log.prompt("You are an AI agent", displayContent=[{"text": "/init"}]).prompt("System: Please continue.")
    log.prompt("fix @a.py\n--- Content from referenced files ---\nimport os").prompt(
        "/etc/hosts is wrong"
    ).save()
    assert texts(only_session()) == ["fix @a.py", "/etc/hosts is wrong"]


def test_compaction_and_rewinding_keep_prompts_and_drop_the_summary(log):
    log.ask("fix the discount").add({"$rewindTo": log.records[1]["id"]}).prompt("Cart work").save()
    synced()
    log.message("gemini", [{"text": "Got it. Thanks for the additional context!"}])
    log.add({"$patch": {"removeIds": [log.records[1]["id"]]}}).add({"$set": {"messages": []}}).save()
    assert (texts(only_session()), tokens(only_session())) == (["fix the discount"], (10, 100, 0, 5))


def test_an_older_chat_merges_with_its_resumed_copy(log):
    header, *messages = log.ask("fix the discount").save().records
    log.path.with_suffix(".json").write_text(json.dumps(header | {"messages": messages}, indent=2))
    log.ask("ship it").save()
    assert (texts(only_session()), tokens(only_session())) == (
        ["fix the discount", "ship it"],
        (20, 200, 0, 10),
    )


def test_exit_codes_come_from_the_trailer_alone(log):
    log.prompt("go").command("cat log", 0, "Exit Code: 9\nmore")
    older = "Command: make\nDirectory: (root)\nOutput: no\nError: (none)\nExit Code: 2\nSignal: (none)"
    log.call("run_shell_command", {"command": "make"}, older)
    log.call("run_shell_command", {"command": "pytest"}, "A hook's words", "error")
    log.call("run_shell_command", {"command": "rm -r x"}, "", "cancelled").save()
    assert commands(only_session()) == [("cat log", 0), ("make", 2), ("pytest", None)]


def test_a_command_is_kept_as_asked_for_though_a_hook_rewrote_it(home):
    log = GeminiLog(home).prompt("run the tests").command("pytest -q", 1)
    log.records[-2]["toolCalls"][0]["args"] = {"command": "wrap pytest -q"}
    log.save()
    assert commands(only_session()) == [("pytest -q", 1)]


def test_chats_from_the_macos_sandbox_are_found(home):
    GeminiLog(home / ".cache").ask("fix it").save()
    assert texts(only_session()) == ["fix it"]


def test_a_subagents_subagent_belongs_to_the_top_session(home):
    parent = top = GeminiLog(home).ask("delegate").save()
    for _ in range(2):
        child = GeminiLog(home).ask("look")
        (top.path.parent / parent.session).mkdir()
        (top.path.parent / parent.session / f"{child.session}.jsonl").write_bytes(child.content())
        parent = child
    assert tokens(only_session()) == (30, 300, 0, 15)
