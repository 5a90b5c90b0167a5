import pytest

from tests.support.logs.pi import PiLog
from tests.support.logs.reading import entered, stored_calls, stored_events, tokens_of
from tests.support.stored import commands, exported, only_session, synced, texts, tokens
from threescore.agents.reading.events import Mark


@pytest.fixture
def log(home):
    return PiLog(home)


def test_an_abandoned_branch_is_paid_for_but_leaves_the_context(log):
    fork_point = log.prompt("fix it").command("make", 0, "x" * 400).reply().wait(seconds=5).leaf
    log.prompt("try this").command("make all", 0, "y" * 8000).reply().wait(seconds=5).leaf = fork_point
    log.ask("try that instead").save()
    last = stored_calls()[-1]
    assert (last.reset, tokens_of("commands", [last])) == ("clearing", 100)
    assert tokens(only_session()) == (30, 300, 0, 15)


def test_a_compaction_keeps_the_latest_entries(log):
    log.prompt("fix it").command("make", 0, "x" * 8000).prompt("go on")
    first_kept = log.leaf
    log.command("make test", 0, "y" * 400).compact(first_kept, usage={"input": 70, "output": 9})
    log.reply().save()
    *_, summary, after = stored_calls()
    assert (summary.side, summary.model, summary.input) == ("compaction", "gpt-5.2", 70)
    assert (after.reset, tokens_of("commands", [after])) == ("compaction", 100)


def test_a_fork_is_not_charged_for_its_copy(log, home):
    fork = PiLog(home, start=log.ask("fix the discount").save().wait(hours=1).now)
    fork.records, fork.leaf = [*fork.records, *log.records[1:]], log.leaf
    fork.ask("try another way").save()
    found = [(texts(one), tokens(one)[3]) for one in exported()]
    assert found == [(["fix the discount"], 5), (["try another way"], 5)]


def test_upgrading_a_file_of_the_first_version_doubles_nothing(log):
    upgraded = log.ask("fix it").command("ls").records
    log.records = [upgraded[0], *({**entry, "id": None, "parentId": None} for entry in upgraded[1:])]
    log.save()
    synced()
    log.records = upgraded
    log.save()
    session = only_session()
    assert (texts(session), commands(session), tokens(session)[3]) == (["fix it"], [("ls", 0)], 5)


def test_skills_shell_escapes_and_attached_files_are_not_prompts(log):
    log.ask('<skill name="review" location="/s/SKILL.md">\nLook closely.\n</skill>\n\nthe cart')
    log.message("bashExecution", command="git status", output="clean")
    log.ask('<file name="/home/dev/a.py">\nprint(1)\n</file>\nexplain this').save()
    assert (texts(only_session()), commands(only_session())) == (["explain this"], [])
    asides = [(mark.command, mark.arguments) for mark in stored_events(Mark) if mark.kind == "aside"]
    assert asides == [("/skill:review", "the cart"), ("!", "git status")]
    assert {("tools", "skill:review", ""), ("files", "attachment", "")} <= set(entered(*stored_calls()))


def test_instruction_files_are_named(log):
    section = f'<project_instructions path="/shop/AGENTS.md">{"a<b " * 100}</project_instructions>'
    log.message("system", sections={"project": section}).ask("go").save()
    [item] = stored_calls()[0].loaded
    assert (item.name, item.tokens) == ("/shop/AGENTS.md", 100)


def test_a_command_that_timed_out_has_no_exit_code(log):
    log.prompt("go").call("bash", {"command": "make"}, "Command timed out after 5 seconds", True).save()
    assert commands(only_session()) == [("make", None)]


def test_a_moved_session_folder_is_read(log, home, monkeypatch):
    log.ask("fix it").save().path.parent.rename(home / "elsewhere")
    monkeypatch.setenv("PI_CODING_AGENT_SESSION_DIR", str(home / "elsewhere"))
    assert texts(only_session()) == ["fix it"]
