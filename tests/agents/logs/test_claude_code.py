import pytest

from tests.support.logs.claude_code import ClaudeLog
from tests.support.stored import commands, exported, only_session, stored_tasks, synced, texts, tokens

REFUSAL = "The user doesn't want to proceed with this tool use. The tool use was rejected. "


@pytest.fixture
def log(home):
    return ClaudeLog(home)


@pytest.mark.parametrize(
    ("content", "fields"),
    [
        ("Warmup", {"isSidechain": True}),
        ("Summary of earlier work", {"isCompactSummary": True}),
        ("This session is being continued from a previous conversation.", {}),
        ("<command-message>init</command-message>\n<command-name>/init</command-name>", {}),
        ("<command-name>/review</command-name><command-args>the cart</command-args>", {}),
        ("/compact", {}),
        ("<local-command-stdout>ok</local-command-stdout>", {}),
        ("<bash-input>ls</bash-input>", {}),
        ("<task-notification>done</task-notification>", {}),
        ('<teammate-message teammate_id="a">hi</teammate-message>', {}),
        ("Stop hook feedback:\nrun the tests", {}),
        ("<system-reminder>be brief</system-reminder>", {}),
        ("carry on", {"promptSource": "system"}),
        ("carry on", {"origin": {"kind": "task-notification"}}),
    ],
)
def test_injected_text_is_no_prompt(log, content, fields):
    log.ask("fix the discount").prompt(content, **fields).save()
    assert texts(only_session()) == ["fix the discount"]


def test_known_tags_are_stripped_and_the_persons_own_are_kept(log):
    opened = {"type": "text", "text": "<ide_opened_file>a.py</ide_opened_file>"}
    log.prompt(
        [opened, {"type": "text", "text": "<b>fix</b> it<system-reminder>x</system-reminder>"}]
    ).reply()
    log.ask("[urgent] /tmp is full").save()
    assert texts(only_session()) == ["<b>fix</b> it", "[urgent] /tmp is full"]


def test_a_plan_is_a_handoff_with_no_score(log):
    log.ask("Implement the following plan:\n1. Edit src/cart.py; tests must pass").save()
    [prompt], [task] = only_session()["prompts"], stored_tasks()
    assert (prompt["kind"], prompt["score"], task.asks, task.score) == ("handoff", None, 1, None)


def test_headless_prompts_are_flagged(log):
    log.queue("enqueue", "fix it").queue("dequeue").prompt("fix it", entrypoint="sdk-cli").reply().save()
    assert [(one["text"], one["scripted"]) for one in only_session()["prompts"]] == [("fix it", True)]


@pytest.mark.parametrize("sync_between", [False, True])
def test_queued_prompts_count_once_however_they_come_back(log, sync_between):
    def queued(text):
        log.wait(seconds=1).queue("enqueue", text)
        if sync_between:
            log.save()
            synced()
        return log.wait(seconds=1)

    log.ask("start")
    queued("as a record").queue("dequeue").ask("as a record")
    queued("as an attachment").queue("remove")
    log.record(
        "attachment",
        attachment={"type": "queued_command", "commandMode": "prompt", "prompt": "as an attachment"},
    )
    queued("never again").queue("remove").reply()
    queued("taken back").queue("popAll", "taken back").ask("edited")
    queued("<task-notification>done</task-notification>").queue("dequeue")
    queued("/model opus").queue("dequeue")
    queued("one")
    queued("two").queue("dequeue").queue("dequeue").ask("one\ntwo").ask("never again").save()
    assert texts(only_session()) == [
        *("start", "as a record", "as an attachment", "never again", "edited", "one\ntwo", "never again")
    ]


@pytest.mark.parametrize(
    ("error", "version"),
    [
        (REFUSAL + "To tell you how to proceed, the user said:\nplease use pnpm", "2.1.100"),
        (REFUSAL + "The user provided the following reason for the rejection:  please use pnpm", "2.0.50"),
        ("please use pnpm", "2.0.5"),
    ],
)
def test_a_correction_in_a_refused_call_is_a_prompt_and_no_command(log, error, version):
    log.prompt("add vite").call("Bash", {"command": "npm i vite"}).result(
        error, is_error=True, version=version
    )
    log.reply().save()
    assert (texts(only_session()), commands(only_session())) == (["add vite", "please use pnpm"], [])


def test_output_that_quotes_a_refusal_is_no_prompt(log):
    log.prompt("search").command("grep -r said", 1, "the user said: hello").command(
        "cat a", 0, REFUSAL
    ).save()
    assert texts(only_session()) == ["search"]


def test_an_exit_code_that_was_not_logged_is_unknown(log):
    log.prompt("go").call("Bash", {"command": "make"}).result("make: *** failed", is_error=True)
    log.call("Bash", {"command": "npm start", "run_in_background": True}).result("Running in the background")
    log.call("Bash", {"command": "sleep 99"}).save()
    session = only_session()
    assert [(one["exitCode"], one["failed"]) for one in session["commands"]] == [
        (None, True),
        *[(None, False)] * 2,
    ]


def test_a_failed_edit_changed_no_file(log):
    log.prompt("go").call("Edit", {"file_path": "a.py"}).result("String not found", is_error=True).save()
    assert only_session()["editedFiles"] == []


def test_a_streamed_response_counts_once_at_its_largest(log):
    log.prompt("go").reply(10, 100, 1, id="msg_1").reply(10, 100, 50, id="msg_1").reply(
        10, 100, 2, id="msg_1"
    )
    log.reply(999, 0, 999, model="<synthetic>").save()
    assert tokens(only_session()) == (10, 100, 0, 50)


@pytest.mark.parametrize("original_first", [True, False])
def test_a_resumed_copy_is_credited_to_the_original(home, original_first):
    resumed, original = ClaudeLog(home), ClaudeLog(home).ask("fix the discount").command("ls")
    resumed.records = [record | {"sessionId": resumed.session} for record in original.records]
    resumed.wait(hours=2).ask("add a changelog")
    for log in (original, resumed) if original_first else (resumed, original):
        log.save()
        sessions = exported()
    assert [(one["id"], texts(one), len(one["commands"])) for one in sessions] == [
        (original.session, ["fix the discount"], 1),
        (resumed.session, ["add a changelog"], 0),
    ]
    assert tokens(*sessions) == (20, 200, 0, 10)


def test_subagents_add_tokens_and_commands_but_no_prompts(log, home):
    helper = ClaudeLog(home)
    helper.session = log.session
    helper.wait(seconds=1).prompt("You are a helper").command("pytest").reply(7, 0, 3, id="msg_helper")
    place = log.path.with_suffix("") / "subagents/agent-a1.jsonl"
    place.parent.mkdir(parents=True)
    place.write_bytes(helper.content())
    nested = [
        {"type": "assistant", "message": helper.records[-1]["message"] | {"id": id}}
        for id in ("msg_helper", "m")
    ]
    log.ask("delegate").record("progress", data={"message": nested[0]}).record(
        "progress", data={"message": nested[1]}
    )
    log.save()
    session = only_session()
    assert (texts(session), tokens(session)) == (["delegate"], (24, 100, 0, 11))
    assert session["commands"][0]["subagent"]


def test_escape_before_any_answer_replaces_the_prompt(log):
    log.prompt("fix the dicsount", parentUuid="p").wait(seconds=3).prompt("fix the discount", parentUuid="p")
    log.reply().save()
    assert (texts(only_session()), stored_tasks()[0].first_try_win) == (["fix the discount"], True)


def test_a_slash_command_after_a_break_does_not_bridge_it(log):
    log.ask("fix the discount").wait(hours=3).prompt("<command-name>/init</command-name>").edit("CLAUDE.md")
    log.wait(minutes=1).ask("add a changelog").save()
    assert [(task.asks, task.changed_files) for task in stored_tasks()] == [(1, False), (1, False)]


def test_times_that_step_back_keep_the_file_order(log):
    log.ask("first").wait(seconds=-60).ask("second").save()
    assert texts(only_session()) == ["first", "second"]


def test_the_location_variable_is_honoured(log, home, monkeypatch):
    log.ask("fix it").save()
    (home / ".claude").rename(home / "moved")
    assert exported() == []
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(home / "moved"))
    assert len(exported()) == 1
