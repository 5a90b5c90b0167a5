"""The journal, the spool, the caps and forgetting."""

import json
import os
import shutil
import subprocess
import time
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.command import THREESCORE
from tests.support.shell import commands, fake_pytest, pytest_output, raw_id_of
from threescore.agents.live.commands import turn_ended
from threescore.base import quick_json
from threescore.base.errors import ThreescoreError
from threescore.base.settings import Settings
from threescore.shell.caller import Caller
from threescore.shell.forget import forget_runs
from threescore.shell.report.observe import observe
from threescore.shell.report.output import Output
from threescore.shell.storage import journal
from threescore.shell.storage.journal import prune_journal, read_journal
from threescore.shell.storage.places import dated_files, find_raw, spool_name
from threescore.shell.storage.records import FetchRecord, new_id
from threescore.shell.storage.show import show
from threescore.shell.storage.spool import adopt_spool
from threescore.shell.storage.tidy import tidy

SAMPLE = Path(__file__).parent / "samples/journal-v1.jsonl"


@pytest.fixture
def data(home, monkeypatch):
    monkeypatch.setenv("THREESCORE_HOME", str(home / "data"))
    monkeypatch.setenv("TMPDIR", str(home))
    return home / "data"


def add(tokens):
    journal.append(FetchRecord(id=new_id(), time=time.time(), cwd="/a", raw_id="1", tokens=tokens))


def tokens_in(batch):
    return [record.tokens for record in batch.records]


def stored(cwd="."):
    return raw_id_of(observe("pytest", pytest_output(), 0, caller=Caller("s", "codex"), cwd=cwd))


def test_reading_goes_on_from_a_position_past_torn_lines(data):
    add(1)
    first = read_journal()
    with next(data.glob("journal/*.jsonl")).open("ab") as file:
        file.write(b'\n{"version":1,"kind":"comm')
    waiting = read_journal(first.position)
    add(2)
    second = read_journal(waiting.position)
    assert (tokens_in(first), waiting.records, tokens_in(second), second.skipped) == ([1], [], [2], 1)
    assert not read_journal(second.position).records


def test_a_journal_that_was_begun_again_is_read_from_its_start(data):
    add(1)
    position = read_journal().position
    shutil.rmtree(data)
    add(2), add(3)
    assert tokens_in(read_journal(position)) == tokens_in(read_journal("nonsense")) == [2, 3]


def test_the_frozen_sample_opens_and_only_read_days_are_pruned(data):
    add(1)
    old = Path(shutil.copy(SAMPLE, data / "journal/2020-01-01.jsonl"))
    prune_journal("")
    batch = read_journal()
    command, fetch = batch.records
    assert (command.command, command.exit_code, command.raw_id) == ("pytest -x", 1, fetch.raw_id)
    rest = read_journal(batch.position)
    prune_journal(rest.position)
    assert not old.exists()
    assert tokens_in(read_journal()) == tokens_in(rest) == [1]


def test_a_newer_journal_is_refused_untouched(data):
    add(1)
    newer = data / "journal/2020-01-01.jsonl"
    newer.write_text(text := '{"version":2}\n')
    for action in (read_journal, forget_runs):
        with pytest.raises(ThreescoreError, match="newer"):
            action()
    assert newer.read_text() == text


def test_twenty_wrappers_at_once_lose_nothing_and_share_a_session():
    runs = [subprocess.Popen([*THREESCORE, "run", "--", "true", str(n)]) for n in range(20)]
    assert [run.wait() for run in runs] == [0] * 20
    assert sorted(record.command for record in commands()) == sorted(f"true {n}" for n in range(20))
    assert len({record.session for record in commands()}) == 1


def test_a_sandboxed_run_spools_and_is_adopted_once(threescore, home, data):
    data.write_text("in the way, as a sandbox is")
    raw_id = raw_id_of(threescore("run", "--", fake_pytest(home / "bin")).out)
    assert threescore("show", raw_id).out == pytest_output()
    adopt_spool()
    assert not read_journal().records
    data.unlink()
    adopt_spool(), adopt_spool()
    assert [record.raw_id for record in read_journal().records] == [raw_id, raw_id]
    assert (data / "raw" / raw_id).read_text() == pytest_output()
    assert not (data / "cache").exists()
    forget_runs()
    assert find_raw(raw_id) is None


@pytest.mark.parametrize("is_link", [True, False])
def test_a_spool_that_others_could_reach_is_not_used(threescore, home, data, is_link):
    data.touch()
    (home / "open").mkdir()
    (home / "open").chmod(0o700 if is_link else 0o777)
    (home / spool_name()).symlink_to("open") if is_link else (home / "open").rename(home / spool_name())
    assert threescore("run", "--", fake_pytest(home / "bin")).out == pytest_output()
    assert not list((home / spool_name()).iterdir())


def test_raw_output_is_capped_by_age_and_size(data):
    ids = [stored() for _ in range(4)]
    for raw_id, days in zip(ids, (0, 1, 2, 8), strict=True):
        os.truncate(find_raw(raw_id), 400_000)
        os.utime(find_raw(raw_id), (0, time.time() - days * 86_400))
    limits = Settings()
    for megabytes, kept in ((500, 3), (1, 2), (0, 1)):
        limits.run_keep_megabytes = megabytes
        tidy(limits)
        assert [raw_id for raw_id in ids if find_raw(raw_id)] == ids[:kept]


def test_old_raw_output_goes_when_a_turn_ends_though_nothing_new_was_stored(data):
    raw_id = stored()
    for path in (data / "raw").iterdir():
        os.utime(path, (0, time.time() - 8 * 86_400))
    turn_ended(Caller("s1", "claude-code"))
    assert not find_raw(raw_id)


def test_one_output_over_the_cap_evicts_no_other(data):
    older, huge = stored(), stored()
    os.utime(find_raw(older), (0, time.time() - 3_600))
    os.truncate(find_raw(huge), 501_000_000)
    tidy(Settings())
    assert find_raw(older) and find_raw(huge)


def test_forgetting_by_age_folder_and_all(data, tmp_path):
    here, beside = stored(tmp_path / "shop/api"), stored(tmp_path / "shop-two")
    forget_runs(before=time.time() - 3_600)
    assert len(commands()) == len(dated_files("cache")) == 2
    forget_runs(folder=str(tmp_path / "shop"))
    assert find_raw(beside) and len(dated_files("cache")) == 1
    assert find_raw(here) is None and [record.raw_id for record in commands()] == [beside]
    forget_runs()
    assert not [path for path in data.rglob("*") if path.is_file() and path.read_bytes().strip()]


@settings(max_examples=30)
@given(st.lists(st.binary(max_size=300), max_size=8), st.integers(0, 8))
def test_show_returns_any_bytes(chunks, stored_from):
    output = Output(".", None)
    for number, chunk in enumerate(chunks):
        output.add(chunk)
        if number == stored_from:
            output.store()
    output.store()
    output.close(keep=True)
    for options in ({}, {"lines": "1:"}, {"grep": ""}):
        pieces = []
        show(output.raw_id, pieces.append, **options)
        assert b"".join(pieces) == b"".join(chunks)


SCALARS = (
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text()
)


@given(st.recursive(SCALARS, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=8))
def test_quick_json_agrees_with_json(value):
    assert json.loads(quick_json.dumps(value)) == quick_json.loads(json.dumps(value, indent=1)) == value


@given(st.integers(0, 600), st.binary(max_size=4))
def test_a_damaged_line_is_never_an_error(at, damage):
    line = SAMPLE.read_bytes().split(b"\n")[0]
    record = journal.parse_line(line[: at + 20] + damage + line[at + 21 :], "journal")
    assert record is None or isinstance(record.raw_tokens, int)
