"""A store as format 6 wrote it, with roles and what each call carried. The sample is never edited."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.stored import EVERYTHING, commands, exported, tokens
from threescore.history.reports.cost_report import cost_report
from threescore.history.store.database import open_store
from threescore.history.sync.update import catch_up


@pytest.fixture
def store(tmp_path):
    with closing(sqlite3.connect(tmp_path / "history.db")) as db:
        db.executescript(Path(__file__).with_name("frozen").joinpath("history-6.sql").read_text())
    with open_store(tmp_path) as store:
        # As after a change of the rules, when only the events are left to go by.
        store.set_meta("derived_with", "other rules")
        catch_up(store)
        yield store


def test_its_events_are_all_there(store):
    sessions = {session["agent"]: session for session in exported(store.folder)}
    claude, codex = sessions["claude-code"], sessions["codex"]
    assert [(prompt["text"], prompt["role"]) for prompt in claude["prompts"]] == [
        ("fix the cart", "new"),
        ("still broken", "correction"),
        ("open a draft PR", "chore"),
    ]
    assert commands(claude) == [("pytest", 1)]
    assert (tokens(claude), tokens(codex)) == ((30, 41_000, 21_300, 555), (10, 100, 0, 5))


def test_its_bill_is_explained_without_the_logs(store):
    report = cost_report(store, EVERYTHING, "cause")
    assert report.total.cost_usd == pytest.approx(0.100695)
    assert {"fixed", "files", "commands", "prompts"} <= {row.name for row in report.rows if row.cost_usd}
    assert "log-gone" not in [row.name for row in report.unexplained]
