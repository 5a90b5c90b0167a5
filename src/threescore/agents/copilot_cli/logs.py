"""Reads Copilot CLI's events. Later ones revise earlier counts, so a changed file is read from its start."""

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from threescore.agents.copilot_cli.log_context import CONTEXT_EVENTS, TOOLS, CallNotes, is_typed, result_text
from threescore.agents.copilot_cli.log_records import (
    Context,
    CopilotRecord,
    CopilotUsage,
    Data,
)
from threescore.agents.copilot_cli.log_usage import (
    DATABASE,
    UsageReconciler,
    rows_by_session,
    rows_of,
)
from threescore.agents.reading.documents import first_text, object_in
from threescore.agents.reading.json_lines import JsonLines
from threescore.agents.reading.reader import OnError, Source, file_source, folders_from
from threescore.agents.reading.transcript import Transcript

_PLACE_EVENTS = ("session.start", "session.resume", "session.context_changed")
_WORK_EVENTS = (
    "user.message",
    "assistant.message",
    "tool.execution_start",
    "tool.execution_complete",
    "abort",
)
_READ_TYPES = frozenset(
    {*_PLACE_EVENTS, *_WORK_EVENTS, *CONTEXT_EVENTS, "session.model_change", "session.shutdown"}
)
_IGNORED_GROUPS = (
    "session.",
    "assistant.",
    "system.",
    "hook.",
    "model.",
    "subagent.",
    "tool.",
    "skill.",
    "permission.",
)
_EXIT_LINE = re.compile(r"\n?<(?:exited|shellId: \S{1,100} completed) with exit code (-?\d{1,10})>\s*\Z")
_FEEDBACK = re.compile(r"[Uu]ser feedback:\s*")
_LINES = JsonLines(CopilotRecord, _READ_TYPES)


def folders() -> list[Path]:
    return folders_from("COPILOT_HOME", "~/.copilot")


def find(folder: Path, on_error: OnError) -> Iterable[Source]:
    try:
        usage_rows = rows_by_session(folder / DATABASE)
    except OSError as error:
        on_error(error)
        usage_rows = {}
    sessions = folder / "session-state"
    for path in sorted([*sessions.glob("*/events.jsonl"), *sessions.glob("*.jsonl")]):
        try:
            source = file_source(str(path), path.stat())
        except OSError as error:
            on_error(error)
        else:
            yield replace(source, stamp=f"{source.stamp}:{usage_rows.get(_name_of(path), 0)}")


def read(source: Source, log: Transcript) -> None:
    log.start_over()
    path = Path(source.path)
    session = _Session(log, _name_of(path))
    for number, record in enumerate(_LINES.open(source.path, log)):
        if record.type in _READ_TYPES:
            session.take(record, record.id or f"{session.id}:{number}")
        elif not (record.type or "").startswith(_IGNORED_GROUPS):
            log.note_unknown(record.type)
    rows = []
    with suppress(OSError):  # `find` reports it.
        rows = rows_of(path.parents[2 if path.name == "events.jsonl" else 1] / DATABASE, session.id)
    log.enter(session.id)
    session.ledger.report(log, rows, session.last_work)


def _name_of(path: Path) -> str:
    return path.parent.name if path.name == "events.jsonl" else path.stem


class _Session:
    def __init__(self, log: Transcript, id: str) -> None:
        self.log, self.id, self.ledger = log, id, UsageReconciler()
        self.last_work = 0
        self._notes = CallNotes(log, self.ledger)
        self._model: str | None = None
        self._calls: dict[str, list[str]] = {}

    def take(self, record: CopilotRecord, event_id: str) -> None:
        log, data, id = self.log, record.data or Data(), f"{self.id}:{event_id}"
        log.enter(self.id, subagent=bool(record.agent_id or data.parent_tool_call_id))
        log.tick(record.timestamp)
        self._model = data.new_model or data.selected_model or self._model
        self._notes.take(id, record, data, self._model)
        if record.type in _WORK_EVENTS:
            self.last_work = log.here.now
            self._work(record.type, id, data)
        elif record.type in _PLACE_EVENTS:
            self._arrive(data.context or data, resumed=record.type == "session.resume")
        for model, metrics in (data.model_metrics or {}).items():
            # Dated by the last work: the window may have stood open for hours.
            self.ledger.add_shutdown_total(id, self.last_work, model, metrics.usage or CopilotUsage())

    def _arrive(self, place: Context, *, resumed: bool) -> None:
        if resumed:
            self.ledger.resumed(self.log.here.now)
        if place.cwd:
            self.log.move_to(place.cwd)
            self.log.on_branch(place.branch)

    def _work(self, kind: str, id: str, data: Data) -> None:
        log, call_id = self.log, data.tool_call_id or id
        if kind == "user.message" and isinstance(data.content, str):
            if is_typed(data):
                log.prompt(id, data.content)
            elif str(data.source).startswith("agent-"):
                log.withdraw(id)  # An earlier version may have stored it as a prompt.
        elif kind == "assistant.message":
            log.mark("activity", id)
        elif kind == "tool.execution_start":
            self._calls[call_id] = TOOLS.report(
                log, f"{self.id}:{call_id}", data.tool_name, data.arguments, call_id
            )
        elif kind == "tool.execution_complete":
            self._finish(id, self._calls.pop(call_id, []), data)
        elif kind == "abort":
            log.mark("interrupt", id)

    def _finish(self, id: str, events: list[str], data: Data) -> None:
        error = object_in(data.error)
        if error.get("code") in ("rejected", "denied"):
            for event in events:
                self.log.refuse(event)
            self.log.prompt(id, "".join(_FEEDBACK.split(first_text(error, "message"), 1)[1:]))
            return
        output = result_text(data)
        exit_line = _EXIT_LINE.search(output, max(0, len(output) - 200))
        exit_code = (
            data.shell_execution.exit_code if data.shell_execution else exit_line and int(exit_line[1])
        )
        for event in events:
            printed = output[: exit_line.start()] if exit_line else output
            self.log.finish(event, exit_code=exit_code, failed=data.success is False, output=printed)
