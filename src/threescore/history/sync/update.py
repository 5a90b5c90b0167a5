"""Reads what is new into the store.

A source's events and its bookmark are saved in one transaction, and reading anything twice changes
nothing. That is what makes a sync safe to kill.
"""

import json
import os
from collections import Counter
from dataclasses import dataclass, field
from functools import partial

from threescore.agents.reading.reader import reader_for
from threescore.base.text import counted, listed
from threescore.history.progress import Progress
from threescore.history.store.chunks import add_chunk
from threescore.history.store.database import Store
from threescore.history.sync.fold_journal import fold_journal
from threescore.history.sync.log_folders import Folders, account_name, log_folders
from threescore.history.sync.mask_stored import is_masked, mask_stored
from threescore.history.sync.read_logs import ForgottenEvents, SourceRead, Unread, read_batch
from threescore.history.sync.settle import is_settled, settle
from threescore.history.workers import in_batches, run_in_order

# Raise it when the readers learn something that makes the logs worth reading again.
READERS_VERSION = 3
_BATCH_BYTES = 16_000_000
_BYTES_PER_OPEN = 20_000


@dataclass
class SyncReport:
    folders: Folders
    found: Counter[str] = field(default_factory=Counter)
    read: int = 0
    broken: Counter[str] = field(default_factory=Counter)
    half_written: list[str] = field(default_factory=list)
    unreadable: dict[str, str] = field(default_factory=dict)

    def note_error(self, error: OSError) -> None:
        self.unreadable[str(error.filename)] = error.strerror or str(error)

    def skipped(self) -> str | None:
        """One line on all that was skipped."""
        parts = []
        if self.broken:
            parts.append(f"{counted(self.broken.total(), 'broken record')} in {listed(list(self.broken), 2)}")
        if self.half_written:
            parts.append(f"a half-written end, until it is finished, in {listed(self.half_written, 2)}")
        if self.unreadable:
            named = [f"{path} ({reason})" for path, reason in self.unreadable.items()]
            parts.append(f"unreadable {listed(named, 2)}")
        return f"Skipped {'; '.join(parts)}." if parts else None


def sync(store: Store, progress: Progress | None = None, folders: Folders | None = None) -> SyncReport:
    """Read `folders`, by default those of every agent on this machine."""
    progress = progress or Progress()
    report = SyncReport(log_folders() if folders is None else folders)
    with store.only_writer(progress.waiting):
        if not is_masked(store):
            mask_stored(store, progress)
        _read_logs(store, _find_unread(store, report), report, progress)
        if torn := fold_journal(store):
            report.broken[str(store.folder / "journal")] += torn
        if not is_settled(store):
            settle(store, progress)
    return report


def catch_up(store: Store, progress: Progress | None = None) -> None:
    """Without reading any log: close tasks that have ended, and apply new rules."""
    if not (is_settled(store) and is_masked(store)):
        progress = progress or Progress()
        with store.only_writer(progress.waiting):
            (settle if is_masked(store) else mask_stored)(store, progress)


def _find_unread(store: Store, report: SyncReport) -> list[Unread]:
    if store.meta("read_with") != str(READERS_VERSION):
        with store.transaction():
            store.db.execute("UPDATE sources SET stamp = '', bookmark = NULL")
            store.set_meta("read_with", str(READERS_VERSION))
    unread = []
    for agent, folders in report.folders.items():
        stamps = {
            (path, part): (key, stamp)
            for key, path, part, stamp in store.db.execute(
                "SELECT key, path, part, stamp FROM sources WHERE agent = ?", (agent,)
            )
        }
        for folder in folders:
            account = account_name(folder)
            for source in reader_for(agent).find(folder, report.note_error):
                report.found[agent] += 1
                key, stamp = stamps.get((os.fsencode(source.path), source.part), (None, None))
                if stamp != source.stamp:
                    bookmark = key and store.value("SELECT bookmark FROM sources WHERE key = ?", (key,))
                    unread.append(Unread(agent, source, bookmark, account))
    return unread


def _read_logs(store: Store, unread: list[Unread], report: SyncReport, progress: Progress) -> None:
    if not unread:
        return
    forgotten = ForgottenEvents(
        hash for (hash,) in store.db.execute("SELECT hash FROM forgotten ORDER BY hash")
    )
    batches = list(in_batches(unread, lambda one: one.source.size + _BYTES_PER_OPEN, _BATCH_BYTES))
    with progress.step("Reading logs", sum(one.source.size for one in unread)) as advance:

        def save(readings: list[SourceRead]) -> None:
            for reading in readings:
                _save(store, reading, report)
            advance(sum(reading.source.size for reading in readings))

        read = run_in_order(partial(read_batch, forgotten=forgotten), batches, parallel=len(batches) > 2)
        store.write_each(read, save)


def _save(store: Store, reading: SourceRead, report: SyncReport) -> None:
    source = reading.source
    if reading.error:
        report.unreadable[source.path] = reading.error
        return
    report.read += 1
    if reading.broken:
        report.broken[source.path] += reading.broken
    if reading.half_written:
        report.half_written.append(source.path)
    source_key = _save_source(store, reading)
    for chunk in reading.chunks:
        store.db.execute(
            "INSERT OR IGNORE INTO session_sources (session, source) VALUES (?, ?)",
            (add_chunk(store, chunk), source_key),
        )


def _save_source(store: Store, reading: SourceRead) -> int:
    name = (reading.agent, os.fsencode(reading.source.path), reading.source.part)
    known = store.rows(
        "SELECT key, broken, unknown_types FROM sources WHERE agent = ? AND path = ? AND part = ?", name
    )
    key, broken_so_far, unknown_so_far = known[0] if known else (None, 0, "{}")
    broken, unknown = reading.broken, reading.unknown_types
    if reading.resumed:
        broken += broken_so_far
        unknown = Counter(unknown) + Counter(json.loads(unknown_so_far))
    return store.add(
        "REPLACE INTO sources (key, agent, path, part, stamp, bookmark, broken, unknown_types)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        (
            key,
            *name,
            reading.source.stamp,
            reading.bookmark,
            broken,
            json.dumps(unknown) if unknown else "{}",
        ),
    )
