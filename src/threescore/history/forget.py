"""Deletes stored data for good. Only a hash of each event's id stays, so that no sync brings it back."""

from collections.abc import Iterator
from dataclasses import dataclass

from threescore.agents.live.copies import delete_stale_copies
from threescore.agents.live.task_state import forget_tasks
from threescore.agents.reading.events import Command, Event, Prompt, Withdrawn
from threescore.base.errors import ThreescoreError
from threescore.history.progress import Progress
from threescore.history.reports.filters import is_repo
from threescore.history.store.chunks import (
    all_events,
    encode_events,
    event_hash,
    family_events,
    load_family,
    replace_chunks,
)
from threescore.history.store.database import Store
from threescore.history.store.live_events import Fetch, Run, runs_missing_from_log
from threescore.history.sync.settle import settle
from threescore.history.timeline import lay_out
from threescore.shell.forget import forget_runs


@dataclass(frozen=True)
class Unwanted:
    """What happened before `before` (Unix milliseconds) and in `repo`. With neither, everything."""

    before: int | None = None
    repo: str | None = None

    def includes(self, event: Event, repo: str | None) -> bool:
        return (self.before is None or event.at < self.before) and (
            self.repo is None or is_repo(self.repo, repo)
        )


@dataclass
class Counts:
    sessions: int = 0
    prompts: int = 0
    commands: int = 0


def count_unwanted(store: Store, unwanted: Unwanted) -> Counts:
    if unwanted.repo and not any(is_repo(unwanted.repo, repo) for repo in _repos(store)):
        raise ThreescoreError(
            f"Nothing is stored for a repository called {unwanted.repo!r}.",
            fix="`threescore cost --by repo --since all` lists them.",
        )
    counts = Counts()
    for key in _families(store):
        for events in family_events(load_family(store, key)).values():
            doomed = list(_unwanted_in(events, unwanted))
            counts.sessions += bool(doomed)
            counts.prompts += sum(type(event) is Prompt for event in doomed)
            counts.commands += sum(type(event) is Command for event in doomed) + len(
                runs_missing_from_log(doomed)
            )
    return counts


def forget(store: Store, unwanted: Unwanted, progress: Progress) -> None:
    with store.only_writer(progress.waiting):
        before = None if unwanted.before is None else unwanted.before / 1000
        folders = {repo for repo in _repos(store) if is_repo(unwanted.repo, repo)} if unwanted.repo else set()
        with store.transaction():
            for key in _families(store):
                folders |= _forget_in_family(store, key, unwanted)
            store.db.execute("DELETE FROM meta WHERE name GLOB 'kept *'")
            if unwanted == Unwanted():
                store.db.execute("DELETE FROM sources")
        for folder in folders if unwanted.repo else [None]:
            forget_runs(before, folder)
            forget_tasks(before, folder)
        delete_stale_copies()
        settle(store, progress)
        with store.transaction():
            store.db.execute("DELETE FROM sessions WHERE key NOT IN (SELECT session FROM chunks)")
            for table in ("claims", "raw_outputs", "session_sources"):
                store.db.execute(f"DELETE FROM {table} WHERE session NOT IN (SELECT key FROM sessions)")
        store.wipe_free_space()


def _repos(store: Store) -> list[str]:
    return store.column(
        "SELECT repo FROM tasks WHERE repo NOT NULL UNION SELECT repo FROM overviews WHERE repo NOT NULL"
    )


def _families(store: Store) -> list[int]:
    return store.column("SELECT min(key) FROM sessions GROUP BY coalesce(family, key)")


def _unwanted_in(events: list[Event], unwanted: Unwanted) -> Iterator[Event]:
    if unwanted.repo is None:
        yield from (event for event in events if unwanted.includes(event, None))
        return
    timeline = lay_out(events)
    began_in = timeline.place.repo if timeline.place else None
    placed = [(event, began_in) for event in (*timeline.outside_tasks, *filter(None, [timeline.place]))]
    placed += [
        (event, task.repo) for index, task in enumerate(timeline.tasks) for event in timeline.events_in(index)
    ]
    for event, repo in placed:
        if unwanted.includes(event, event.repo if type(event) is Run else repo):
            yield event


def _forget_in_family(store: Store, key: int, unwanted: Unwanted) -> set[str]:
    """Returns the folders of the live commands that went, since a worktree lies outside its repository."""
    family = load_family(store, key)
    doomed = [event for events in family_events(family).values() for event in _unwanted_in(events, unwanted)]
    ids = {event.id for event in doomed}
    for session in family if ids else ():
        events = all_events(session).values()
        # A withdrawn prompt has no text here, but it has in the log, and needs its hash too.
        gone = {
            event.id
            for event in events
            if event.id in ids
            or event.copy_of in ids
            or (type(event) is Withdrawn and unwanted.includes(event, None))
        }
        store.db.executemany(
            "INSERT OR IGNORE INTO forgotten (hash) VALUES (?)",
            [(event_hash(session.agent, id),) for id in gone],
        )
        store.db.executemany(
            "DELETE FROM projections WHERE session = ? AND event = ?", [(session.key, id) for id in gone]
        )
        kept = [event for event in events if event.id not in gone]
        replace_chunks(
            store,
            session.key,
            encode_events(kept) if any(type(one) is not Withdrawn for one in kept) else None,
        )
        store.db.execute("UPDATE sessions SET stale_at = 0 WHERE key = ?", (session.key,))
        # A bookmark can hold an unfinished command.
        store.db.execute(
            "UPDATE sources SET stamp = '', bookmark = NULL"
            " WHERE key IN (SELECT source FROM session_sources WHERE session = ?)",
            (session.key,),
        )
    return {event.record["cwd"] for event in doomed if isinstance(event, Run | Fetch)}
