"""Sample history, in a store of its own."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from threescore.base.times import day_of, now_ms, start_of
from threescore.history.demo.sitting import SampleCommand, SampleSession
from threescore.history.demo.story import sample_sessions
from threescore.history.store.database import Store, open_store
from threescore.history.sync.update import sync
from threescore.scoring.waste import repeats
from threescore.shell.caller import Caller
from threescore.shell.report.figures import as_run
from threescore.shell.report.projection import project
from threescore.shell.storage import journal
from threescore.shell.storage.places import new_raw_id
from threescore.shell.storage.raw import RawFile
from threescore.shell.storage.records import CommandRecord
from threescore.summaries import summarize

_DAYS_INSTALLED = 5
_LOG_FOLDERS = {"claude-code": "projects", "codex": "sessions"}


@contextmanager
def demo_store() -> Iterator[Store]:
    """While it is open, our data folder is a temporary one: the user's own is neither read nor written."""
    with tempfile.TemporaryDirectory(prefix="threescore-demo-") as scratch, _data_folder_at(scratch):
        logs = Path(scratch, "logs")
        for session in sample_sessions(start_of(day_of(now_ms()))):
            session.log.save(logs / session.agent / _LOG_FOLDERS[session.agent])
            if session.days_ago <= _DAYS_INSTALLED:
                _record_live(session)
        with open_store() as store:
            sync(store, folders={agent: [logs / agent] for agent in _LOG_FOLDERS})
            yield store


@contextmanager
def _data_folder_at(folder: str) -> Iterator[None]:
    before = os.environ.get("THREESCORE_HOME")
    os.environ["THREESCORE_HOME"] = folder
    try:
        yield
    finally:
        del os.environ["THREESCORE_HOME"]
        if before is not None:
            os.environ["THREESCORE_HOME"] = before


def _record_live(session: SampleSession) -> None:
    records = [_record(session, command) for command in session.commands]
    hits = repeats(map(as_run, records))
    for record in records:
        record.hit = record.id in hits
        # The story repeats a passing check only when nothing has changed.
        record.replayed = record.hit and record.exit_code == 0
        journal.append(record)


def _record(session: SampleSession, command: SampleCommand) -> CommandRecord:
    caller, folder = Caller(session.log.session, session.agent, command.call_id), session.log.folder
    record = project(
        command.line,
        command.output,
        command.exit_code,
        caller=caller,
        cwd=folder,
        time=command.at / 1000,
        seconds=command.seconds,
    ).record
    record.source = "hook"
    record.workspace_before = record.workspace_after = f"after {command.edits_before} edits"
    if record.summarized:
        record.raw_id = new_raw_id()
        summary = summarize(
            command.output, command.line, command.exit_code, raw_hint=f"threescore show {record.raw_id}"
        )
        raw = RawFile(record.raw_id, folder)
        raw.write(command.output.encode())
        raw.note(summary.text or "")
        raw.close()
    return record
