import os
import signal
import sqlite3
import subprocess
import time
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.command import THREESCORE
from tests.support.logs.claude_code import ClaudeLog
from tests.support.stored import EVERYTHING, exported, only_session, stored_tasks, synced, texts
from threescore.agents.reading import json_lines
from threescore.base.errors import ThreescoreError
from threescore.history.reports.health import log_health
from threescore.history.reports.pulse import local_pulse
from threescore.history.store.database import open_store
from threescore.history.sync import settle
from threescore.history.sync.update import catch_up, sync


def pulse_in(folder=None):
    with open_store(folder) as store:
        sync(store)
        return local_pulse(store, EVERYTHING).pulse


@pytest.fixture
def large_history(home):
    """Large enough for workers and several transactions."""
    for number in range(160):
        log = ClaudeLog(home).wait(hours=number).ask(f"fix bug {number} in src/cart.py")
        log.command("pytest", number % 2, "x" * 250_000).ask("still broken").save()


def test_nothing_is_read_twice(home):
    ClaudeLog(home).ask("fix it").save()
    assert (synced().read, synced().read) == (1, 0)


def test_only_the_appended_part_is_read(home):
    log = ClaudeLog(home).ask("fix it").save()
    with log.path.open("ab") as file:
        file.write(b"broken\n")
    assert synced().broken.total() == 1
    with log.path.open("ab") as file:
        file.write(ClaudeLog(home).ask("again").content())
    assert (synced().broken.total(), len(exported())) == (0, 2)


def test_a_replaced_log_is_read_from_its_start(home):
    log = ClaudeLog(home).ask("first").save()
    synced()
    log.records.clear()
    log.ask("a longer second prompt").ask("third").save()
    assert texts(only_session()) == ["first", "a longer second prompt", "third"]


def test_a_moved_log_changes_nothing(home):
    log = ClaudeLog(home).ask("fix it").command("ls").save()
    before = exported()
    log.path.parent.rename(log.path.parent.with_name("renamed"))
    assert exported() == before


def test_a_line_past_the_limit_costs_only_itself(home, monkeypatch):
    monkeypatch.setattr(json_lines, "MAX_LINE_BYTES", 1000)
    monkeypatch.setattr(json_lines, "_BLOCK_BYTES", 500)
    ClaudeLog(home).ask("first").prompt("x" * 5000).ask("third").save()
    assert (synced().broken.total(), texts(only_session())) == (1, ["first", "third"])


def test_all_that_was_skipped_is_one_line(home, threescore):
    log = ClaudeLog(home).ask("fix it").save()
    log.path.write_bytes(b"oops\n" + log.content() + b'{"type": "us')
    log.path.with_name("loop.jsonl").symlink_to("loop.jsonl")
    done = threescore("export")
    [warning] = done.err.splitlines()
    assert all(words in warning for words in ("1 broken record", "half-written", "unreadable", "loop.jsonl"))
    assert texts(done.json) == ["fix it"]


def test_unknown_record_types_are_counted(home):
    ClaudeLog(home).ask("fix it").add({"type": "hologram"}).add({"type": "hologram", "message": 3}).save()
    with open_store() as store:
        health = log_health(store, sync(store))[0]
    assert (health.prompts, health.broken_records, health.unknown_types) == (1, 0, {"hologram": 2})


def test_users_can_add_folders(home, tmp_path, monkeypatch):
    ClaudeLog(tmp_path / "laptop").ask("fix it").save()
    monkeypatch.setenv("THREESCORE_HOME", str(home))
    (home / "settings.toml").write_text(f"[logs.folders]\nclaude-code = ['{tmp_path}/laptop/.claude']")
    assert len(exported()) == 1
    (home / "settings.toml").write_text("[logs.folders]\nclaude = []")
    with pytest.raises(ThreescoreError, match=r"Did you mean logs\.folders\.claude-code"):
        synced()


def test_an_open_task_closes_with_time_alone(home, monkeypatch):
    ClaudeLog(home, start=datetime.now(UTC) - timedelta(minutes=5)).ask("fix it").save()
    assert (stored_tasks()[0].open, pulse_in().wins.total) == (True, 0)
    monkeypatch.setattr(settle, "now_ms", lambda: int(time.time() + 1800) * 1000)
    with open_store() as store:
        catch_up(store)
        assert local_pulse(store, EVERYTHING).pulse.wins.count == 1


def test_new_rules_reach_history_whose_log_is_gone(home, monkeypatch):
    log = ClaudeLog(home).ask("fix the rate limiter").save()
    synced()
    log.path.unlink()
    with open_store() as store:
        store.db.execute("UPDATE tasks SET score = 1")
    monkeypatch.setattr(settle, "RULES_VERSION", -1)
    assert stored_tasks()[0].score == 22


def test_our_files_are_private(home):
    ClaudeLog(home).ask("fix it").save()
    with open_store() as store:
        sync(store)
        assert {path.stat().st_mode & 0o077 for path in (store.folder, *store.folder.iterdir())} == {0}


def test_a_newer_store_is_refused_untouched(tmp_path):
    with closing(sqlite3.connect(tmp_path / "history.db")) as db:
        db.execute("PRAGMA user_version = 99")
    before = (tmp_path / "history.db").read_bytes()
    with pytest.raises(ThreescoreError, match="Upgrade threescore"):
        synced(tmp_path)
    assert (tmp_path / "history.db").read_bytes() == before


def test_a_damaged_store_is_named(tmp_path):
    (tmp_path / "history.db").write_text("not a database " * 100)
    with pytest.raises(ThreescoreError, match="move it aside"):
        synced(tmp_path)


def test_syncs_at_once_store_everything_once(large_history, tmp_path):
    running = [subprocess.Popen([*THREESCORE, "sync"], stdout=subprocess.DEVNULL) for _ in range(3)]
    assert [process.wait() for process in running] == [0, 0, 0]
    assert exported() == exported(tmp_path / "clean")
    assert pulse_in().scored.prompts == 320


@pytest.mark.parametrize("table", ["chunks", "tasks"])
def test_a_killed_sync_ends_up_like_a_clean_one(large_history, tmp_path, table):
    with open_store() as store:
        process = subprocess.Popen([*THREESCORE, "sync"], stdout=subprocess.PIPE)
        while process.poll() is None and not store.value(f"SELECT 1 FROM {table}"):
            time.sleep(0.001)
    if process.poll() is None:
        os.kill(process.pid, signal.SIGKILL)
    # The pipe closes only when the workers have followed their parent.
    process.communicate(timeout=60)
    assert exported() == exported(tmp_path / "clean")
    assert pulse_in() == pulse_in(tmp_path / "clean")


@pytest.mark.parametrize("block_bytes", [1, 7, 300, 301, 5000])
def test_where_a_block_ends_makes_no_difference(home, tmp_path, monkeypatch, block_bytes):
    log = ClaudeLog(home).ask("fix the 价格").command("pytest", 1, "x" * 900).ask("again").save()
    log.path.write_bytes(log.content().replace(b"\n", b"\nbroken\n", 1) + b'{"type": "us')
    in_one_block = exported(tmp_path / "whole")
    monkeypatch.setattr(json_lines, "_BLOCK_BYTES", block_bytes)
    report = synced()
    assert (report.broken.total(), report.half_written) == (1, [str(log.path)])
    assert exported() == in_one_block


def test_chunks_do_not_pile_up(home):
    log = ClaudeLog(home)
    with open_store() as store:
        for number in range(40):
            log.ask(f"fix bug {number}").save()
            sync(store)
        assert store.value("SELECT count(*) FROM chunks") < 40
    assert len(texts(only_session())) == 40


def test_a_prompt_that_was_taken_back_leaves_the_store(home):
    log = ClaudeLog(home).ask("fix it").queue("enqueue", "second thoughts").save()
    synced()
    log.queue("popAll", "second thoughts").save()
    with open_store() as store:
        sync(store)
        assert b"second thoughts" not in b"".join(store.column("SELECT events FROM chunks"))
