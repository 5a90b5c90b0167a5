import json
import os
import re
import sqlite3
import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from datetime import date
from pathlib import Path

import pytest
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.config import Config
from alembic.migration import MigrationContext

from tests.support.submissions import MARCH_FIRST, from_logs, spent, submission, task
from tests.support.team_load import audit
from threescore.base.errors import ThreescoreError
from threescore.scoring.submission import decode
from threescore.team import store
from threescore.team.intake import DAY_SECONDS, accept, accept_from_logs
from threescore.team.store.database import Database, open_database
from threescore.team.store.reports import Period, leaderboard_of, pulse_of, spend_of
from threescore.team.store.sessions import (
    Upload,
    delete_names_of,
    delete_session,
    delete_sessions_of,
    forget_person,
    holdings_of,
    store_sessions,
)
from threescore.team.store.tables import metadata
from threescore.team.store.tokens import add_token, holders_of, list_tokens
from threescore.team.wire import HeldSession, LogSubmission, TeamSubmission

TODAY = date(2026, 3, 1)
FROZEN = Path(__file__).with_name("frozen") / "team-0001.sql"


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


def load_first_version(location):
    """The released migration makes the tables, in either database, and the frozen rows fill them."""
    config = Config()
    config.set_main_option("script_location", str(Path(store.__file__).with_name("migrations")))
    with closing(Database(location)) as database, database.writing() as connection:
        config.attributes["connection"] = connection
        command.upgrade(config, "0001")
        for line in FROZEN.read_text().splitlines():
            if re.match('INSERT INTO "(people|tokens)"', line):
                connection.exec_driver_sql(line)
        for line in FROZEN.read_text().splitlines():
            if re.match('INSERT INTO "(sessions|tallies)"', line):
                connection.exec_driver_sql(line.replace(",73,0,", ",73,FALSE,"))


def test_the_first_version_migrates_whole(location):
    if location.startswith("postgresql"):
        load_first_version(location)
    else:
        with closing(sqlite3.connect(location)) as old:
            old.executescript(FROZEN.read_text())
    with open_database(location) as database:
        with database.reading() as connection:
            assert compare_metadata(MigrationContext.configure(connection), metadata) == []
        (ada,) = holders_of(database, ["tsk_frozen"])
        ((rank, session),) = leaderboard_of(database, Period.of("1d", TODAY)).places
        pulse = pulse_of(database, Period.of("1d", TODAY))
        assert (ada, rank, session.scored.score, pulse.scored.mean_score) == ((1, "ada"), 1, 73, 91)
        assert holdings_of(database, ada).sessions == {"s1": HeldSession(None, scored=True)}
        store_sessions(
            database,
            [Upload(1, accept_from_logs(decode(json.dumps(from_logs(spent(files=1))), LogSubmission)))],
        )
        assert delete_session(database, 1, "s1")
        assert audit(database, ["log"]) == (0, 0)


def test_the_second_version_opens_whole(tmp_path):
    location = str(tmp_path / "team.sqlite3")
    with closing(sqlite3.connect(location)) as old:
        old.executescript(FROZEN.with_name("team-0002.sql").read_text())
    with open_database(location) as database:
        with database.reading() as connection:
            assert compare_metadata(MigrationContext.configure(connection), metadata) == []
        (ada,) = holders_of(database, ["tsk_frozen"])
        held = holdings_of(database, ada).sessions
        assert {id: session.scored for id, session in held.items()} == {"s1": True, "log": False}
        assert spend_of(database, Period.of("1d", TODAY), 1).spans
        assert audit(database, ["s1", "log"]) == (0, 0)


@pytest.mark.parametrize(
    "remove",
    [
        lambda database: [delete_session(database, 1, f"s{number}") for number in range(40)],
        lambda database: delete_sessions_of(database, 1),
        lambda database: delete_names_of(database, 1),
        lambda database: forget_person(database, "ada"),
        lambda database: store_sessions(database, [upload(session_id=f"s{number}") for number in range(40)]),
    ],
    ids=["one by one", "all", "names", "person", "sent again"],
)
def test_removed_names_are_in_none_of_sqlites_files(tmp_path, remove):
    def on_disk():
        return b"".join(path.read_bytes() for path in tmp_path.glob("team.sqlite3*"))

    with open_database(str(tmp_path / "team.sqlite3")) as database:
        for name in ("ada", "bo"):
            add_token(database, name)
        for number in range(40):
            named = replace(
                upload(session_id=f"s{number}").session, repo="canary-repo", branch="canary-branch"
            )
            store_sessions(database, [Upload(1, named), upload(2, session_id=f"s{number}")])
        assert b"canary" in on_disk()
        remove(database)
        assert b"canary" not in on_disk()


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
