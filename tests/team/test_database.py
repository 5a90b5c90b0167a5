import json
import os
import sqlite3
import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import date
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from tests.support.submissions import MARCH_FIRST, submission, task
from tests.support.team_load import audit
from threescore.base.errors import ThreescoreError
from threescore.scoring.submission import decode
from threescore.team.intake import DAY_SECONDS, accept
from threescore.team.store.database import open_database
from threescore.team.store.reports import Period, leaderboard_of, pulse_of
from threescore.team.store.sessions import Upload, delete_session, forget_person, store_sessions
from threescore.team.store.tables import metadata
from threescore.team.store.tokens import add_token, holders_of, list_tokens
from threescore.team.wire import TeamSubmission

TODAY = date(2026, 3, 1)


def upload(person_id=1, tasks=(), **details):
    document = json.dumps({**submission(**details), "tasks": list(tasks)})
    return Upload(person_id, accept(decode(document, TeamSubmission)))


def test_the_migrations_build_the_tables_that_the_code_expects(database):
    with database.reading() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_a_newer_database_is_refused_untouched(database, location):
    with database.writing() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(ThreescoreError, match="newer threescore"), open_database(location):
        pass
    with database.reading() as connection:
        assert connection.exec_driver_sql("SELECT * FROM alembic_version").all() == [("9999",)]


def test_the_first_version_still_opens(tmp_path):
    with closing(sqlite3.connect(tmp_path / "old.sqlite3")) as old:
        old.executescript(Path(__file__).with_name("frozen").joinpath("team-0001.sql").read_text())
    with open_database(str(tmp_path / "old.sqlite3")) as database:
        assert holders_of(database, ["tsk_frozen"]) == [(1, "ada")]
        ((rank, session),) = leaderboard_of(database, Period.of("1d", TODAY)).places
        assert (rank, session.scored.score, pulse_of(database, Period.of("1d", TODAY)).scored.mean_score) == (
            1,
            73,
            91,
        )
        assert delete_session(database, 1, "s1")
        assert audit(database, []) == (0, 0)


def test_the_default_database_is_a_private_file_in_the_data_folder(home):
    with open_database(None) as database:
        assert Path(database.name).is_relative_to(home)
        assert stat.S_IMODE(os.stat(database.name).st_mode) == 0o600


@pytest.mark.parametrize(
    "url",
    [
        "mysql://a:hunter2@/b",
        "sqlite://",
        "postgresql://a:hunter2@:x/b",
        "postgres://a:hunter2@/b?host={folder}",
    ],
)
def test_a_database_that_cannot_be_used_is_named_without_its_password(url, tmp_path):
    with pytest.raises(ThreescoreError) as caught, open_database(url.format(folder=tmp_path)):
        pass
    assert "hunter2" not in str(caught.value) and caught.value.fix


def test_writers_that_race_keep_the_tallies_exact(database):
    add_token(database, "ada")

    def write(number):
        store_sessions(database, [upload(session_id=f"s{number % 3}", saved=number * 100, tasks=[task()])])

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(write, range(24)))
    assert audit(database, ["s0", "s1", "s2"]) == (0, 0)
    assert pulse_of(database, Period.of("all", TODAY)).tasks == 3


def test_a_failed_commit_leaves_nothing_behind(database):
    add_token(database, "ada")
    with pytest.raises(ThreescoreError):
        store_sessions(database, [upload(), upload(person_id=99)])
    assert audit(database, ["s1"]) == (1, 0)


def test_forgetting_a_person_removes_all_trace_of_them(database):
    for name in ("ada", "bo"):
        add_token(database, name)
    store_sessions(database, [upload(1, [task()]), upload(2, [task()])])
    assert forget_person(database, "ada") == 1
    assert [token.name for token in list_tokens(database)] == ["bo"]
    assert (pulse_of(database, Period.of("all", TODAY)).tasks, audit(database, ["s1"])) == (1, (0, 0))


def test_the_leaderboard_ranks_a_periods_sessions_and_leaves_out_limited_data(database):
    add_token(database, "ada")
    week_starts = MARCH_FIRST - 9 * 3600 - 6 * DAY_SECONDS
    store_sessions(
        database,
        [
            upload(session_id="weak", saved=0),
            upload(session_id="tied, older", started_at=week_starts),
            upload(session_id="tied, newer"),
            upload(session_id="limited", commands=2, hits=2, lookups=2),
            upload(session_id="last week", started_at=week_starts - 1, hits=2, lookups=2),
            upload(session_id="tomorrow", started_at=MARCH_FIRST + DAY_SECONDS),
        ],
    )
    board = leaderboard_of(database, Period.of("7d", TODAY))
    places = [(rank, session.session_id) for rank, session in board.places]
    assert places == [(1, "tied, newer"), (1, "tied, older"), (3, "weak")]
    assert (board.ranked, board.limited, board.mean_score) == (3, 1, 61)
    assert leaderboard_of(database, Period.of("all", TODAY)).places[0][1].session_id == "last week"


def test_pulse_compares_with_the_period_before_and_dates_each_task_itself(database):
    add_token(database, "ada")
    earlier = task([(0, 8, 55, 40)] * 2, MARCH_FIRST - 7 * DAY_SECONDS)
    store_sessions(database, [upload(tasks=[earlier, task()])])
    pulse = pulse_of(database, Period.of("7d", TODAY))
    assert (pulse.tasks, pulse.wins.percent, pulse.wins_before.percent) == (1, 100, 0)
