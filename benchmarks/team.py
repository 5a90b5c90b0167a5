"""The team server on loopback: submissions a second, pages over a large history, and crashes under load.

`python -m benchmarks.team 0.02` tries it at a fraction of the full size.
"""

import random
import sys
import time
from functools import partial
from pathlib import Path

import httpx
from sqlalchemy import func, select

from benchmarks.support import report, scratch_home, side_by_side
from tests.support.postgres import Cluster, private_cluster
from tests.support.team_load import Load, audit, varied_body
from tests.support.team_server import TeamServer
from threescore.scoring.submission import decode
from threescore.team.intake import DAY_SECONDS, accept
from threescore.team.store.database import Database, open_database, upsert
from threescore.team.store.sessions import Upload, store_sessions
from threescore.team.store.tables import sessions, tallies
from threescore.team.store.tokens import add_token
from threescore.team.wire import TeamSubmission

PEOPLE = 20
DAYS = 1000
SESSIONS = 1_000_000
SUBMISSIONS = 10_000
PAGES = (
    "/?since=30d",
    "/?since=all",
    "/me?since=all",
    "/leaderboard?since=1d",
    "/leaderboard?since=all",
    "/me/sessions",
)


def main(home: Path, scale: float = 1) -> None:
    count = max(1000, int(SUBMISSIONS * scale))
    for workers, what in ((1, "SQLite, 1 worker"), (2, "SQLite, 2 workers")):
        file = str(home / f"team-{workers}.sqlite3")
        with open_database(file) as database, TeamServer("--database", file, "--workers", workers) as server:
            tokens = add_people(database)
            measure_rate(what, server, tokens, count)
            if workers == 1:
                measure_rate(f"{what}, with cost", server, tokens, count, with_spend=True)
    with private_cluster() as cluster:
        measure_crashes(cluster, count // 2)
        url = cluster.new_database()
        with open_database(url) as database:
            tokens = add_people(database)
            size = fill(database, max(10, int(DAYS * scale)))
            with TeamServer("--database", url, "--workers", 2) as server:
                measure_pages(server, tokens[0], size)
                measure_rate(f"PostgreSQL at {size:,}, 2 workers", server, tokens, count)


def add_people(database: Database) -> list[str]:
    return [add_token(database, f"person-{number}") for number in range(PEOPLE)]


def measure_rate(
    what: str, server: TeamServer, tokens: list[str], count: int, *, with_spend: bool = False
) -> None:
    """The baseline is one client that waits for each reply, and so shares no commit."""
    load = partial(Load, [server.port], tokens, with_spend=with_spend)
    alone = load(count // 10, connections=1, seconds=15, prefix=f"alone-{with_spend}")
    together = load(count, connections=64, seconds=40, prefix=f"together-{with_spend}")
    alone.run()
    together.run()
    baseline, rate = (len(one.acknowledged) / one.elapsed for one in (alone, together))
    met = rate >= 500 and set(together.outcomes) == {201}
    report(f"accepted a second: {what}", f"{rate:,.0f} ({rate / baseline:.1f}x one client)", "500", met)


def measure_crashes(cluster: Cluster, count: int) -> None:
    url = cluster.new_database()
    with open_database(url) as database, TeamServer("--database", url, "--workers", 2) as server:
        load = Load([server.port], add_people(database), count, seconds=60)
        load.start()
        load.wait_for(count // 3)
        server.kill()
        server.start()
        load.wait_for(2 * count // 3)
        cluster.crash()
        cluster.start()
        load.join()
        lost, inexact = audit(database, load.acknowledged)
        doubled = count_rows(database) - len(load.acknowledged) + lost
    report(
        f"server killed, database crashed: {len(load.acknowledged):,} acknowledged",
        f"{lost} lost, {doubled} doubled, {inexact} sums off",
        "none",
        (lost, doubled, inexact, len(load.acknowledged)) == (0, 0, 0, count),
    )


def fill(database: Database, days: int) -> int:
    """Submits a session for each person and day, then copies them in SQL and scales the tallies to match."""
    chance, copies = random.Random(1), SESSIONS // (PEOPLE * DAYS)
    for day in range(days):
        started_at = time.time() - day * DAY_SECONDS
        bodies = (varied_body(chance, started_at, with_spend=True) for _ in range(PEOPLE))
        documents = [decode(body, TeamSubmission) for body in bodies]
        for document in documents:
            document["sessionId"] = f"{chance.getrandbits(128):032x}"
        store_sessions(database, [Upload(index + 1, accept(each)) for index, each in enumerate(documents)])
    columns = ", ".join(column.name for column in sessions.c if column.name != "session_id")
    with database.writing() as connection:
        connection.exec_driver_sql(
            f"INSERT INTO sessions (session_id, {columns}) SELECT session_id || '-' || n, {columns} "
            f"FROM (SELECT * FROM sessions ORDER BY started_at) AS seed, generate_series(2, {copies}) AS n"
        )
        scaled = [
            {"owner": owner, "day": day, "counts": {key: count * copies for key, count in counts.items()}}
            for owner, day, counts in connection.execute(select(tallies)).all()
        ]
        connection.execute(upsert(database.kind, tallies), scaled)
        connection.exec_driver_sql("ANALYZE")
    return count_rows(database)


def count_rows(database: Database) -> int:
    with database.reading() as connection:
        return connection.execute(select(func.count()).select_from(sessions)).scalar_one()


def measure_pages(server: TeamServer, token: str, size: int) -> None:
    with httpx.Client(base_url=server.url, headers={"Authorization": f"Bearer {token}"}, timeout=60) as http:

        def fetch(path: str) -> None:
            http.get(path).raise_for_status()

        seconds = side_by_side({path: partial(fetch, path) for path in ("/healthz", *PAGES)}, rounds=15)
    for path in PAGES:
        figure = f"{seconds[path] * 1000:.0f} ms ({seconds[path] / seconds['/healthz']:.0f}x /healthz)"
        report(f"{path} at {size:,} sessions", figure, "200 ms", seconds[path] <= 0.2)


if __name__ == "__main__":
    with scratch_home() as folder:
        main(folder, *map(float, sys.argv[1:2]))
