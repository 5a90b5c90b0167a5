"""Moves what `run` and the hooks recorded from the journal into the store."""

from collections import defaultdict
from functools import cache

from threescore.agents.reading.events import Event, Place
from threescore.agents.reading.repositories import repository_of
from threescore.history.store.chunks import add_chunk, make_chunk
from threescore.history.store.database import Store
from threescore.history.store.live_events import Fetch, Run
from threescore.shell.caller import NO_AGENT
from threescore.shell.storage.journal import prune_journal, read_journal
from threescore.shell.storage.records import CommandRecord, FetchRecord
from threescore.shell.storage.spool import adopt_spool

_Sessions = defaultdict[tuple[str, str], list[Event]]


def fold_journal(store: Store) -> int:
    """Returns the number of damaged lines that were skipped."""
    adopt_spool()
    position, skipped = store.meta("journal_position") or "", 0
    while (batch := read_journal(position)).position != position:
        position, skipped = batch.position, skipped + batch.skipped
        with store.transaction():
            _add_runs(store, [record for record in batch.records if isinstance(record, CommandRecord)])
            _add_fetches(store, [record for record in batch.records if isinstance(record, FetchRecord)])
            store.set_meta("journal_position", position)
    prune_journal(position)
    return skipped


def _add_runs(store: Store, records: list[CommandRecord]) -> None:
    sessions: _Sessions = defaultdict(list)
    repository = cache(repository_of)
    for record in records:
        at, repo = int(record.time * 1000), repository(record.cwd)
        events = sessions[record.agent, record.session]
        if not events:
            events.append(Place(f"{record.session}:place", at, repo=repo))
        ended = at + int((record.seconds or 0) * 1000)
        events.append(Run(f"run:{record.id}", at, ended, record=record.to_json(), repo=repo))
    for (agent, session_id), events in sessions.items():
        if agent == NO_AGENT:  # THREESCORE_SESSION may name a session that is known from a log.
            agent = store.value("SELECT agent FROM sessions WHERE id = ?", (session_id,)) or agent
        key = add_chunk(store, make_chunk(agent, session_id, events))
        raw_ids = (event.record["rawId"] for event in events if type(event) is Run)
        store.db.executemany(
            "REPLACE INTO raw_outputs (raw_id, session) VALUES (?, ?)", [(id, key) for id in raw_ids if id]
        )


def _add_fetches(store: Store, records: list[FetchRecord]) -> None:
    for record in records:
        for agent, session_id in store.rows(
            "SELECT agent, sessions.id FROM raw_outputs JOIN sessions ON key = session WHERE raw_id = ?",
            (record.raw_id,),
        ):
            fetch = Fetch(f"fetch:{record.id}", int(record.time * 1000), record=record.to_json())
            add_chunk(store, make_chunk(agent, session_id, [fetch]))
