import pytest

from tests.support.logs.cline import ClineLog, command_result
from tests.support.logs.reading import stored_calls, tokens_of
from tests.support.stored import commands, only_session, stored_tasks, synced, texts, tokens


@pytest.fixture
def log(home):
    return ClineLog(home)


def test_each_command_of_a_call_has_its_own_result(log):
    lines = ["cat a.py", {"command": "make", "args": ["the tests"]}]
    results = [command_result("cat a.py", 0, "x" * 4000), command_result("make", 2, "y" * 8000)]
    log.prompt("go").call("run_commands", {"commands": lines}, results).reply().save()
    assert commands(only_session()) == [("cat a.py", 0), ("make 'the tests'", 2)]
    sizes = [tokens_of(cause, stored_calls()) for cause in ("files", "commands")]
    assert sizes == pytest.approx([1000, 2000], rel=0.03)


def test_a_refused_command_did_not_run(log):
    refusal = '{"error": "Denied -- NOT a tool or system failure. Clarify with user before proceeding."}'
    log.prompt("go").call("run_commands", {"commands": ["rm -r src"]}, refusal, is_error=True).save()
    assert commands(only_session()) == []


def test_what_was_imported_from_another_agent_is_not_counted_again(log):
    log.ask("asked in another agent")
    log.metadata["importedFrom"] = {"importedAt": log.stamp()}
    log.wait(seconds=1).ask("asked here").save()
    assert (texts(only_session()), tokens(only_session())) == (["asked here"], (10, 100, 0, 5))


def test_quitting_after_the_answer_is_no_interrupt(log):
    log.ask("fix the discount").status = "cancelled"
    log.save()
    assert [task.interrupted for task in stored_tasks()] == [False]


def test_an_odd_message_costs_only_itself(log):
    log.ask("fix it").add({"role": "user", "content": 7}).ask("and the tax").save()
    assert (synced().broken.total(), texts(only_session())) == (1, ["fix it", "and the tax"])


@pytest.mark.parametrize(
    ("variable", "folder"),
    [("CLINE_DIR", ""), ("CLINE_DATA_DIR", "data"), ("CLINE_SESSION_DATA_DIR", "data/sessions")],
)
def test_a_moved_folder_is_read(log, home, monkeypatch, variable, folder):
    log.ask("fix it").save()
    (home / ".cline" / folder).rename(home / "elsewhere")
    monkeypatch.setenv(variable, str(home / "elsewhere"))
    assert texts(only_session()) == ["fix it"]
