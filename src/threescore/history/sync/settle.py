"""Brings the derived tables up to date with the stored events, the rules and the clock."""

import json
from functools import partial

import msgspec

from threescore.base.times import now_ms, zone_key
from threescore.history.progress import Progress
from threescore.history.reports.projections import projection_rules
from threescore.history.store.chunks import StoredSession, load_family, replace_chunks
from threescore.history.store.database import Store
from threescore.history.sync.derive import COLUMNS, WHERE, Derived, derive_families
from threescore.history.workers import in_batches, run_in_order
from threescore.scoring import session
from threescore.scoring.prompt import RULES_VERSION
from threescore.scoring.pulse import add_up_by

# Raise it when a change to tasks, tallies or rows should apply to history that is already stored.
DERIVATION_VERSION = 6
_BATCH_BYTES = 1_000_000
_FEWEST_SESSIONS_FOR_WORKERS = 150


def is_settled(store: Store) -> bool:
    waiting = store.value(
        "SELECT 1 FROM sessions WHERE stale_at <= ? UNION ALL SELECT 1 FROM stale_days", (now_ms(),)
    )
    return not waiting and store.meta("derived_with") == _derived_with()


def settle(store: Store, progress: Progress) -> None:
    """The caller must be the store's only writer."""
    if store.meta("derived_with") != _derived_with():
        with store.transaction():
            store.db.execute("UPDATE sessions SET stale_at = 0")
            store.set_meta("derived_with", _derived_with())
    now = now_ms()
    stale = store.column(
        "SELECT min(key) FROM sessions WHERE stale_at <= ? GROUP BY coalesce(family, key)", (now,)
    )
    batches = in_batches((load_family(store, key) for key in stale), _size_of, _BATCH_BYTES)
    parallel = len(stale) >= _FEWEST_SESSIONS_FOR_WORKERS
    with progress.step("Scoring prompts", len(stale)) as advance:

        def write(derived: Derived) -> None:
            _write(store, derived)
            advance(len(derived.stale_at))

        store.write_each(run_in_order(partial(derive_families, now=now), batches, parallel=parallel), write)
    with store.transaction():
        for day in store.column("SELECT day FROM stale_days"):
            _add_up_day(store, day)
        store.db.execute("DELETE FROM stale_days")


def _derived_with() -> str:
    return f"{DERIVATION_VERSION} {RULES_VERSION} {session.RULES_VERSION} {zone_key()} {projection_rules()}"


def _size_of(family: list[StoredSession]) -> int:
    return sum(len(chunk) for member in family for chunk in member.chunks)


def _write(store: Store, derived: Derived) -> None:
    keys = (json.dumps(list(derived.stale_at)),)
    of_these = "WHERE session IN (SELECT value FROM json_each(?))"
    mark_days = f"INSERT OR IGNORE INTO stale_days (day) SELECT day FROM tasks {of_these}"
    store.db.execute(mark_days, keys)
    for table in (*COLUMNS, "session_scores"):
        store.db.execute(f"DELETE FROM {table} {of_these}", keys)
    for table, rows in derived.rows.items():
        store.insert(table, COLUMNS[table], rows)
    store.db.execute(mark_days, keys)
    for key, events in derived.joined.items():
        replace_chunks(store, key, events)
    store.db.executemany("UPDATE sessions SET stale_at = ?2 WHERE key = ?1", derived.stale_at.items())


def _add_up_day(store: Store, day: str) -> None:
    tasks = store.rows(
        "SELECT agent, tasks.day, repo, repo_name, branch, scripted, tally"
        " FROM task_figures CROSS JOIN tasks USING (session, number) WHERE task_figures.day = ?",
        (day,),
    )
    by_place = add_up_by((tuple(where), msgspec.msgpack.decode(tally)) for *where, tally in tasks)
    totals = add_up_by(((day, where[-1]), tally) for where, tally in by_place.items())
    for table, columns, tallies in (("days", WHERE, by_place), ("day_totals", "day, scripted", totals)):
        store.db.execute(f"DELETE FROM {table} WHERE day = ?", (day,))
        rows = [(*key, msgspec.msgpack.encode(dict(tally))) for key, tally in tallies.items()]
        store.insert(table, f"{columns}, tally", rows)
