"""A store that is damaged, read-only, moved or full of forks still answers."""

import os
import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import msgspec
import pytest

from tests.support.logs.claude_code import ClaudeLog
from tests.support.stored import EVERYTHING, exported, synced, texts
from threescore.base.errors import ThreescoreError
from threescore.base.folders import data_folder
from threescore.cli.filters import synced_store
from threescore.history.reports.cost import total_cost
from threescore.history.reports.export import export_sessions
from threescore.history.reports.sessions import list_sessions, summaries
from threescore.history.store import chunks
from threescore.history.store.damage import mend
from threescore.history.store.database import open_store


def tamper(statement, *values):
    with closing(sqlite3.connect(Path(data_folder(), "history.db"))) as db, db:
        return db.execute(statement, values).fetchall()


@pytest.fixture
def log(home):
    log = ClaudeLog(home).ask("fix it").command("pytest", 1, "1 failed").ask("still broken").save()
    synced()
    return log


@pytest.mark.parametrize(
    "damage",
    ["UPDATE chunks SET events = x'c1'; UPDATE sessions SET stale_at = 0", "UPDATE day_totals SET tally = 7"],
)
def test_pulse_makes_a_damaged_record_again_and_says_so(log, threescore, damage):
    sound = threescore("pulse", "--since", "all", "--json").json
    for statement in damage.split(";"):
        tamper(statement)
    mended = threescore("pulse", "--since", "all", "--json")
    assert (mended.json, "1 damaged record" in mended.err) == (sound, True)


@pytest.mark.parametrize("place", ["chunks.events", "task_figures.figures", "days.tally", "spend.origins"])
@pytest.mark.parametrize("junk", [b"\x92\x01", "text", b"\x01"])
def test_damage_of_any_kind_is_found_once(log, place, junk):
    before = exported()
    tamper("UPDATE {} SET {} = ?".format(*place.split(".")), junk)
    with open_store() as store:
        assert (mend(store).records, mend(store)) == (1, None)
    assert exported() == before


def test_without_its_log_a_session_loses_only_the_damaged_event(log, threescore):
    log.path.unlink()
    [(blob,)] = tamper("SELECT events FROM chunks")
    events = [
        {**one, "at": "?"} if one.get("text") == "fix it" else one for one in msgspec.msgpack.decode(blob)
    ]
    tamper("UPDATE chunks SET events = ?", msgspec.msgpack.encode(events))
    assert f"No log is left of session {log.session}" in threescore("doctor", "--json", expect=None).out
    assert texts(*exported()) == ["still broken"]


def test_a_log_with_a_damaged_bookmark_is_read_from_its_start(log):
    tamper("UPDATE sources SET bookmark = x'c1'")
    log.ask("again").save()
    assert texts(*exported()) == ["fix it", "still broken", "again"]


def test_junk_in_the_lock_is_cleared(log):
    Path(data_folder(), "history.lock").write_bytes(b"junk" * 999)
    log.ask("again").save()
    assert synced().read == 1


def test_a_lock_that_cannot_be_taken_is_named(log):
    lock = Path(data_folder(), "history.lock")
    lock.unlink()
    lock.mkdir()
    with pytest.raises(ThreescoreError, match=r"history\.lock"):
        synced()


def test_a_read_only_store_answers_without_a_sync_and_is_left_alone(log, monkeypatch):
    def contents():
        return {path: path.read_bytes() for path in Path(data_folder()).glob("history*")}

    tamper("UPDATE sessions SET stale_at = 0")
    before = contents()
    monkeypatch.setattr(os, "access", lambda *_: False)  # Permissions do not bind root.
    with synced_store(no_sync=True) as opened:
        assert total_cost(opened.store, EVERYTHING).cost_usd > 0
        assert summaries(opened.store, list_sessions(opened.store, EVERYTHING))[0].known
    assert contents() == before
    with pytest.raises(ThreescoreError, match="--no-sync"):
        synced()


def test_a_move_between_zones_that_change_their_clocks_on_other_dates_is_noticed(home, threescore):
    ClaudeLog(home, start=datetime(2026, 4, 10, 21, 30, tzinfo=UTC)).ask("fix it").save()
    zones = ("EET-2EEST,M3.5.0/3,M10.5.0/4", "EET-2EEST,M4.5.5/0,M10.5.4/24")
    reports = [threescore("cost", "--since", "all", "--json", env={"TZ": zone}).json for zone in zones]
    assert [report["rows"][0]["name"] for report in reports] == ["2026-04-11", "2026-04-10"]


def test_score_says_that_the_log_is_gone(log, threescore):
    log.path.unlink()
    assert f"{log.session} is unknown: its log is gone" in threescore("score", expect=1).err


def test_each_fork_is_decoded_once_for_a_report(home, monkeypatch):
    parent = ClaudeLog(home).ask("fix it").save()
    for number in range(12):
        fork = ClaudeLog(home).wait(hours=1)
        fork.records = [{**record, "sessionId": fork.session} for record in parent.records]
        fork.ask(f"try way {number}").command("pytest").save()
    synced()
    decoded, decode = [], chunks.decode_events
    monkeypatch.setattr(chunks, "decode_events", lambda chunk: decoded.append(chunk) or decode(chunk))
    with open_store() as store:
        assert len(list(export_sessions(store, EVERYTHING))) == len(decoded) == 13
        assert len(summaries(store, list_sessions(store, EVERYTHING))) == 12
    assert len(decoded) == 2 * 13
