"""Everything stored about each session, in the form that scripts read."""

from collections.abc import Iterator

import msgspec

from threescore.agents.reading.events import Command, Event, FileUse, Mark, Response
from threescore.base.times import iso_time
from threescore.history.reports.cost import TokenTotals, session_tokens
from threescore.history.reports.filters import Filters
from threescore.history.store.chunks import events_of_each
from threescore.history.store.database import Store
from threescore.history.store.live_events import Run, runs_missing_from_log
from threescore.history.timeline import Timeline, lay_out
from threescore.scoring.prompt import RULES_VERSION


class _Exported(msgspec.Struct, rename="camel"):
    pass


class ExportedPrompt(_Exported):
    text: str
    kind: str
    role: str | None
    score: int | None
    band: str | None
    dimensions: dict[str, int] | None
    signals: list[str]
    at: str
    task: int
    repo: str | None
    branch: str | None
    scripted: bool


class ExportedCommand(_Exported):
    command: str
    exit_code: int | None
    failed: bool
    at: str
    subagent: bool


class ExportedSession(_Exported):
    id: str
    agent: str
    repo: str | None
    branch: str | None
    started_at: str
    ended_at: str
    scripted: bool
    rules_version: int
    prompts: list[ExportedPrompt]
    commands: list[ExportedCommand]
    edited_files: list[str]
    interrupts: int
    models: list[str]
    tokens: TokenTotals


def export_sessions(store: Store, filters: Filters) -> Iterator[ExportedSession]:
    """Whole sessions, oldest first: those that match the filters, or have a task that does."""
    own, own_values = filters.where("overviews")
    by_task, task_values = filters.where("tasks")
    sessions = store.rows(
        "SELECT key, id, sessions.agent, repo, branch, started, ended, scripted"
        " FROM overviews JOIN sessions ON key = session"
        f" WHERE ({own}) OR key IN (SELECT session FROM tasks WHERE {by_task}) ORDER BY started, id",
        [*own_values, *task_values],
    )
    for session, events in zip(sessions, events_of_each(store, [key for key, *_ in sessions]), strict=True):
        key, id, agent, repo, branch, started, ended, scripted = session
        yield ExportedSession(
            *(id, agent, repo, branch, iso_time(started), iso_time(ended), bool(scripted), RULES_VERSION),
            prompts=list(_prompts(lay_out(events))),
            commands=list(_commands(events)),
            edited_files=sorted(
                {one.path for one in events if type(one) is FileUse and one.action == "edit"}
            ),
            interrupts=sum(type(one) is Mark and one.kind == "interrupt" for one in events),
            models=sorted({one.model for one in events if type(one) is Response and one.model}),
            tokens=session_tokens(store, key),
        )


def _prompts(timeline: Timeline) -> Iterator[ExportedPrompt]:
    for number, task in enumerate(timeline.tasks, 1):
        for turn, scored in zip(task.turns, task.scores, strict=True):
            if scored.kind == "command":
                continue
            dimensions = scored.dimensions._asdict() if scored.dimensions else None
            signals = [signal.id for signal in scored.signals]
            yield ExportedPrompt(
                *(turn.text, scored.kind, scored.role, scored.score, scored.band, dimensions, signals),
                *(iso_time(turn.at), number, turn.repo, turn.branch, turn.scripted),
            )


def _commands(events: list[Event]) -> Iterator[ExportedCommand]:
    only_live = {run.id for run in runs_missing_from_log(events)}
    for event in events:
        if type(event) is Run and event.id in only_live:
            record = event.parsed()
            yield ExportedCommand(
                record.command, record.exit_code, bool(record.exit_code), iso_time(event.at), False
            )
        elif type(event) is Command:
            yield ExportedCommand(
                event.line, event.exit_code, event.failed, iso_time(event.at), event.subagent
            )
