"""A store as format 2 wrote it, before calls said what they carried. The sample is never edited."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.stored import EVERYTHING, commands, exported, texts, tokens
from threescore.history.reports.cost_report import cost_report
from threescore.history.reports.post_mortem import post_mortem
from threescore.history.reports.sessions import find_session, session_report
from threescore.history.store.database import open_store
from threescore.history.sync.update import catch_up


@pytest.fixture
def store(tmp_path):
    with closing(sqlite3.connect(tmp_path / "history.db")) as db:
        db.executescript(Path(__file__).with_name("frozen").joinpath("history-2.sql").read_text())
    with open_store(tmp_path) as store:
        catch_up(store)
        yield store


def test_its_events_are_all_there(store):
    sessions = {session["agent"]: session for session in exported(store.folder)}
    claude, codex = sessions["claude-code"], sessions["codex"]
    assert (texts(claude), texts(codex)) == (["fix it", "still broken"], ["add a route"])
    assert (commands(claude), tokens(claude)) == ([("pytest", 1)], (25, 20_000, 24_900, 550))
    assert session_report(store, find_session(store, "claude-one")).scored.totals.commands == 1


def test_its_bill_is_the_same_and_says_why_it_is_unexplained(store):
    report = cost_report(store, EVERYTHING, "cause")
    assert report.total.cost_usd == pytest.approx(0.152805)
    assert sum(row.cost_usd for row in report.rows) == pytest.approx(report.total.cost_usd, abs=1e-5)
    assert {row.name for row in report.rows if row.cost_usd} == {"unexplained", "output"}
    assert [row.name for row in report.unexplained] == ["log-gone"]


def test_its_calls_keep_their_sizes(store):
    found = post_mortem(store, find_session(store, "claude-one").key)
    assert [call.context_tokens for call in found.main_calls] == [20_010, 20_910]
