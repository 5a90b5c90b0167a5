from contextlib import closing

import pytest

from tests.support.logs.opencode import SCHEMA, OpenCodeLog
from tests.support.logs.reading import stored_calls
from tests.support.stored import commands, exported, only_session, synced, texts, tokens

GENERATIONS = ["save_files", "save", "save_second"]


@pytest.fixture
def log(home):
    return OpenCodeLog(home)


@pytest.mark.parametrize("save", GENERATIONS)
def test_every_generation_reads_alike_with_its_subagents(log, home, save):
    helper = OpenCodeLog(home).wait(seconds=30).prompt("run the tests").command("pytest", 1).reply(1, 2, 3)
    helper.parent = log.session
    for one in (log.injected().ask("delegate"), helper):
        getattr(one, save)()
    session = only_session()
    assert (texts(session), commands(session), tokens(session)) == (
        ["delegate"],
        [("pytest", 1)],
        (11, 102, 0, 8),
    )
    assert (session["repo"], session["models"]) == ("/home/dev/shop", ["gpt-5.2-codex"])


def test_upgrades_double_nothing_and_lose_nothing(log, home):
    OpenCodeLog(home).wait(days=-1).ask("only in files").save_files()
    for save in GENERATIONS:
        getattr(log.ask(f"before {save}").command("ls"), save)()
        sessions = exported()
    assert [(len(one["prompts"]), len(one["commands"])) for one in sessions] == [(1, 0), (3, 3)]
    assert tokens(*sessions) == (40, 400, 0, 20)


def test_a_fork_is_not_charged_for_its_copy(log, home):
    fork = OpenCodeLog(home).wait(hours=1)
    fork.records = [(f"copy-{id}", *rest) for id, *rest in log.ask("fix the discount").save().records]
    fork.ask("try another way").save()
    assert [(texts(one), tokens(one)[3]) for one in exported()] == [
        (["fix the discount"], 5),
        (["try another way"], 5),
    ]


def test_only_a_changed_session_is_read_again_even_from_the_wal(log, home):
    OpenCodeLog(home).wait(days=-1).ask("other").save()
    log.ask("fix it").save()
    assert synced().read == 2
    with closing(log.connect(SCHEMA)) as agent:
        agent.execute("SELECT * FROM session").fetchall()
        log.ask("again").save()
        assert synced().read == 1
    assert texts(exported()[1]) == ["fix it", "again"]


def test_a_headless_run_is_unquoted_and_scripted(log):
    log.permission = '[{"permission":"question","pattern":"*","action":"deny"}]'
    log.ask('"make \\"pytest -q\\" pass"').save()
    assert (texts(only_session()), only_session()["scripted"]) == (['make "pytest -q" pass'], True)


@pytest.mark.parametrize(("counts", "output"), [({}, 5), ({"total": 115}, 5), ({"total": 118}, 8)])
def test_reasoning_is_counted_once(log, counts, output):
    log.prompt("go").reply(10, 100, 5, reasoning=3, **counts).save()
    assert tokens(only_session())[3] == output


def test_feedback_on_a_refusal_is_a_prompt(log):
    error = (
        "The user rejected permission to use this specific tool call with the following feedback: use pnpm"
    )
    log.prompt("add vite").call("bash", {"command": "npm i"}, status="error", error=error).save()
    assert (texts(only_session()), commands(only_session())) == (["add vite", "use pnpm"], [])


def test_a_damaged_database_is_reported_and_the_files_are_still_read(log):
    log.ask("fix it").save_files().path.write_text("not a database " * 100)
    assert (list(synced().unreadable), texts(only_session())) == ([str(log.path)], ["fix it"])


def test_the_provider_is_kept(home):
    log = OpenCodeLog(home).ask("go")
    log.records[-1][1]["providerID"] = "zai"
    log.save()
    assert [call.provider for call in stored_calls()] == ["zai"]
