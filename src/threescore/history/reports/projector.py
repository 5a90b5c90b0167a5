"""Plays a session's commands through the rules that the hooks follow, in the order of its logs."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from threescore.agents import agents_with, load_part
from threescore.agents.live.shown import LOG_ERRORS, ContextEntry, RecentContext, rows_of
from threescore.agents.reading.events import Command
from threescore.agents.reading.transcript import milliseconds
from threescore.shell.caller import Caller
from threescore.shell.report.projection import project
from threescore.shell.report.repeats import ShownOutput
from threescore.shell.storage.records import CommandRecord

_LOG_DELAY = timedelta(seconds=0.3)  # From the end of a command until its result can be read in the log.


class Projector:
    def __init__(
        self, agent: str, session: str, commands: list[Command], outputs: dict[str, str], *, refers: bool
    ) -> None:
        self._refers = refers
        self._caller = Caller(session, agent)
        self._shown = load_part(agent, "shown") if agent in agents_with("shown") else None
        self._waiting = {command.call_id or command.id: command for command in commands}
        self._commands, self._outputs = commands, outputs
        self._records: dict[str, CommandRecord] = {}

    def project(self, logs: list[str]) -> list[CommandRecord]:
        for log in logs:
            with suppress(*LOG_ERRORS):
                self._play(self._shown.context_entries(rows_of(log)) if self._shown else ())
        for command in self._commands:
            if command.id not in self._records:
                self._answer(command, [])
        return list(self._records.values())

    def _play(self, entries: Iterable[ContextEntry]) -> None:
        """One log is one context. A resume that it does not record is missed, unless a pause came first."""
        context = RecentContext(since="")
        calls: dict[str, ContextEntry] = {}
        answers: dict[str, str] = {}  # By output, for a script's result, which comes after its commands.
        for entry in entries:
            if entry.kind == "call":
                calls[entry.call_id] = entry
            if entry.kind == "result" and (command := self._waiting.pop(entry.call_id, None)):
                call = calls.pop(entry.call_id, None)
                recent = context.outputs(_readable_by(call, entry)) if call and call.is_printed else []
                answer = self._answer(command, recent, entry.text)
                if answer and not entry.text:
                    answers[self._outputs[command.id]] = answer
            else:
                answer = answers.pop(entry.text, None) if entry.text else None
            context.add(entry.replace(text=answer, size=len(answer)) if answer and entry.text else entry)

    def _answer(self, command: Command, recent: list[ShownOutput], shown: str = "") -> str | None:
        output = self._outputs[command.id]
        # The time between call and result includes any wait for permission, so it is left unknown.
        report = project(
            command.line,
            output,
            command.exit_code,
            caller=self._caller,
            cwd=command.folder or "",
            time=command.at / 1000,
            shown_bytes=len(shown.encode(errors="replace")) if shown else None,
            recent=recent if self._refers else (),
        )
        deliverable = not report.answer or self._hooks_reach(command.line, recent)
        self._records[command.id] = report.record.replace(id=command.id, deliverable=deliverable)
        return report.answer

    def _hooks_reach(self, line: str, recent: list[ShownOutput]) -> bool:
        """An agent whose hooks miss some commands says which, beside what its log shows."""
        reaches = getattr(self._shown, "hooks_reach", None)
        return bool(reaches(line, recent)) if reaches else self._caller.agent in agents_with("hooks")


def _readable_by(call: ContextEntry, result: ContextEntry) -> str:
    """The time of the last row that a hook would have found. In a batch, earlier results may be there."""
    ended = datetime.fromtimestamp(milliseconds(result.time) / 1000, UTC)
    return max(call.time, f"{ended - _LOG_DELAY:%Y-%m-%dT%H:%M:%S.%f}")
