"""Which turns of a log count as attempts, and what the store and the export say of their roles."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.logs.claude_code import ClaudeLog
from tests.support.stored import exported, only_session, stored_tasks, texts, tokens
from threescore.agents.reading.injected import is_typed
from threescore.history.reports.task_detail import turns_of
from threescore.history.store.database import open_store
from threescore.scoring.task_figures import task_figures
from threescore.scoring.tasks import Turn, group_tasks

RELEASED_STORE = Path(__file__).parents[1] / "history/frozen/history-2-notices.sql"


def slash(name, arguments):
    return f"<command-name>{name}</command-name>\n<command-args>{arguments}</command-args>"


def test_each_prompt_has_its_role_and_only_attempts_count(home):
    log = ClaudeLog(home).prompt("add a search box").edit("search.ts").reply()
    log.prompt("I don't see it on the page").reply(text="It is hidden on phones. Which layout do you use?")
    log.ask("the narrow one").ask("how does it rank results?").ask("open a draft PR").save()
    roles = ["new", "correction", "answer", "question", "chore"]
    assert [prompt["role"] for prompt in only_session()["prompts"]] == roles
    [task] = stored_tasks()
    assert (task.asks, task.corrections) == (3, 1)
    with open_store() as store:
        assert store.column("SELECT role FROM prompts ORDER BY turn") == roles
        assert store.column("SELECT turn FROM prompts WHERE habit IS NOT NULL ORDER BY turn") == [1, 2]


def test_a_task_that_is_only_a_chore_is_no_win(home):
    ClaudeLog(home).ask("rebase this onto origin/develop").save()
    [task] = stored_tasks()
    assert (task.asks, task.first_try_win) == (0, False)


def test_a_slash_command_with_a_request_is_shown_and_its_follow_up_is_no_win(home):
    ClaudeLog(home).ask(slash("/fix", "the search box")).ask("add a test for it").save()
    [task] = stored_tasks()
    assert (task.title, task.asks, task.first_try_win) == ("/fix the search box", 1, False)
    assert texts(only_session()) == ["add a test for it"]
    with open_store() as store:
        turns = turns_of(store, store.value("SELECT key FROM sessions"), 1)
    assert [(one.score.kind, one.score.role) for one in turns] == [("command", None), ("ask", "refinement")]


@pytest.mark.parametrize("command", [slash("/model", "opus"), slash("/init", "")])
def test_a_slash_command_without_a_request_changes_nothing(home, command):
    ClaudeLog(home).ask(command).ask("add a search box").save()
    assert [task.first_try_win for task in stored_tasks()] == [True]


def test_a_slash_command_alone_is_no_task_but_its_tokens_count(home):
    ClaudeLog(home).ask(slash("/fix", "the search box")).save()
    assert (stored_tasks(), tokens(only_session())) == ([], (10, 100, 0, 5))


def test_notices_leave_a_store_of_the_release_whose_logs_are_gone(tmp_path):
    with closing(sqlite3.connect(tmp_path / "history.db")) as db:
        db.executescript(RELEASED_STORE.read_text())
        assert db.execute("SELECT asks FROM tasks").fetchall() == [(4,)]
    [session] = exported(tmp_path)
    assert texts(session) == ["add a search box", "open a pull request for it"]
    assert tokens(session) == (40, 400, 0, 20)
    with open_store(tmp_path) as store:
        assert store.rows("SELECT asks, rules_version FROM tasks") == [(1, 2)]
        assert store.column("SELECT role FROM prompts ORDER BY turn") == ["new", "chore"]


@pytest.mark.parametrize(
    "text", ['{"task_id": 7, "task_type": "export"} is what the queue gets, why?', '{"name": "shop"}']
)
def test_json_that_a_person_pasted_is_typed(text):
    assert is_typed(text)


def test_an_ask_in_an_unknown_language_is_no_evidence_that_nothing_was_corrected():
    [task] = group_tasks(
        [Turn(text, 0, 0, answered=True) for text in ("fix the cart", "всё ещё не работает")]
    )
    figures = task_figures(task, may_go_on=False)
    assert (figures.asks, figures.corrections, figures.unknown_roles) == (2, 0, 1)
