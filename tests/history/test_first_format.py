"""A store as format 1 wrote it, with its logs long gone. The sample is never edited."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.stored import EVERYTHING, commands, exported, texts, tokens
from threescore.history.reports.pulse import local_pulse
from threescore.history.reports.sessions import list_sessions, session_report
from threescore.history.store.database import open_store
from threescore.history.sync import settle
from threescore.history.sync.update import sync


@pytest.fixture(params=["as stored", "derived anew"])
def folder(tmp_path, request, monkeypatch):
    with closing(sqlite3.connect(tmp_path / "history.db")) as db:
        db.executescript(Path(__file__).with_name("frozen").joinpath("history-1.sql").read_text())
    if request.param == "derived anew":
        monkeypatch.setattr(settle, "DERIVATION_VERSION", settle.DERIVATION_VERSION + 1)
    return tmp_path


def test_its_events_are_all_there(folder):
    logged, live = exported(folder)
    assert texts(logged) == ["fix it", "still broken"]
    assert (commands(logged), commands(live)) == ([("pytest", 1), ("pytest", 0)], [("pytest", 1)])
    assert (logged["editedFiles"], logged["interrupts"], logged["branch"]) == (["cart.py"], 1, "main")
    assert tokens(logged, live) == (30, 300, 0, 15)


def test_its_pulse_is_whole(folder):
    with open_store(folder) as store:
        sync(store)
        pulse = local_pulse(store, EVERYTHING).pulse
    assert (pulse.tasks, pulse.scored.prompts) == (2, 3)


def test_its_live_and_projected_sessions_keep_their_figures(folder):
    with open_store(folder) as store:
        sync(store)
        live, logged = (session_report(store, session) for session in list_sessions(store, EVERYTHING))
    assert (live.projected, live.scored.totals.saved_tokens) == (False, 952)
    assert (logged.projected, logged.scored.totals.saved_tokens) == (True, 2077)
    assert [waste.kind for waste in logged.waste] == ["reread"]
