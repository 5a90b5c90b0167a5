"""Reads pi's sessions. One can go back to any earlier entry, so a changed file is read from its start."""

import re
from collections.abc import Iterable
from pathlib import Path

from threescore.agents.pi.log_context import SKILL, TOOLS, note_entry, refill, typed_text
from threescore.agents.pi.log_records import PiEntry, PiMessage, PiUsage
from threescore.agents.reading.context import BillingTerms, SideCall
from threescore.agents.reading.context_tracker import ContextNews
from threescore.agents.reading.json_lines import JsonLines
from threescore.agents.reading.reader import OnError, Source, find_files, folders_from
from threescore.agents.reading.transcript import Transcript, text_key

_READ_TYPES = frozenset({"session", "message", "compaction", "branch_summary", "usage", "custom_message"})
_OTHER_TYPES = ("model_change", "thinking_level_change", "custom", "label", "session_info", "context_edit")
_OTHER_ROLES = ("system", "custom", "hookMessage")
_LINES = JsonLines(PiEntry, _READ_TYPES)
_EXIT_CODE = re.compile(r"\s{0,2}Command exited with code (-?\d{1,10})\s*\Z")
_BLOCKED = "Tool execution was blocked"


def folders() -> list[Path]:
    usual = folders_from("PI_CODING_AGENT_DIR", "~/.pi/agent")
    return [*usual, *folders_from("PI_CODING_AGENT_SESSION_DIR")]


def find(folder: Path, on_error: OnError) -> Iterable[Source]:
    if folder not in folders_from("PI_CODING_AGENT_SESSION_DIR") and folder.name != "sessions":
        folder /= "sessions"
    return find_files(folder, (".jsonl",), on_error)


def read(source: Source, log: Transcript) -> None:
    log.start_over()
    log.enter(Path(source.path).stem.rpartition("_")[2])
    session = _PiSession(log)
    for entry in _LINES.open(source.path, log):
        if entry.type == "session":
            # A fork's header is later than the entries that it copied, so it does not move the clock.
            log.enter(entry.id or log.here.session)
            log.move_to(entry.cwd)
        elif entry.type in _READ_TYPES or entry.type in _OTHER_TYPES:
            session.read(entry)
        else:
            log.note_unknown(entry.type)
            session.follow(entry)


class _PiSession:
    def __init__(self, log: Transcript) -> None:
        self._log, self._context = log, log.here.context()
        self._tree: dict[str, PiEntry] = {}
        self._leaf: str | None = None
        self._ids: set[str] = set()
        self._running: dict[str | None, list[str]] = {}
        self._last_reply = PiMessage()

    def follow(self, entry: PiEntry) -> None:
        """Moves to `entry`, whose parent is not the last one if the person went back."""
        if not entry.id:
            return
        parent = self._tree.get(entry.parent_id or "")
        if entry.parent_id != self._leaf and (parent or not entry.parent_id):
            self._context.start_again("clearing")
            refill(parent, self._tree, self._context, self._log.here.folder)
        self._tree[entry.id], self._leaf = entry, entry.id

    def read(self, entry: PiEntry) -> None:
        log, context, message = self._log, self._context, entry.message
        self.follow(entry)
        log.tick(entry.timestamp)
        id = self._id_of(entry)
        if usage := entry.usage or (message and message.role == "toolResult" and message.usage):
            # A summary is written by the session's model; a tool does not say which one it asked.
            by = entry if entry.model or message else self._last_reply
            side: SideCall = "compaction" if entry.type == "compaction" else "other"
            self._call(f"{id}:side", by.model, by.provider, usage, ContextNews(), side)
        if entry.type == "compaction":
            log.reset(id, context, tokens_before=entry.tokens_before)
            refill(entry, self._tree, context, log.here.folder)
        elif message and message.role == "assistant":
            self._reply(id, entry, message)
        else:
            note_entry(entry, context, log.here.folder)
            if message:
                self._received(id, message)

    def _id_of(self, entry: PiEntry) -> str:
        """pi's own ids are short, and are given anew when it upgrades a file. A fork keeps all else."""
        message = entry.message or PiMessage()
        words = message.text() if message.role == "user" else str(message.usage or entry.usage or "")
        id = f"{entry.timestamp}:{message.role or entry.type}:{text_key(words)}"
        while id in self._ids:
            id += "+"
        self._ids.add(id)
        return id

    def _reply(self, id: str, entry: PiEntry, message: PiMessage) -> None:
        log, context, calls = self._log, self._context, message.blocks("toolCall")
        usage, is_cut = message.usage or PiUsage(), message.stop_reason in ("error", "aborted")
        self._last_reply = message
        if not is_cut or usage.input or usage.cache_read or usage.cache_write or usage.output:
            context.send()
            note_entry(entry, context, log.here.folder)
            model = message.response_model or message.model
            acted = bool(calls or message.text()) or not is_cut
            self._call(id, model, message.provider, usage, context.take(), acted=acted)
        # The calls of a reply that was cut short are never run.
        for number, call in enumerate(() if is_cut else calls):
            call_id = f"{id}:{call.id or number}"
            self._running[call.id] = TOOLS.report(log, call_id, call.name, call.arguments, call.id)
        if message.stop_reason == "aborted":
            log.mark("interrupt", f"{id}:aborted")

    def _call(
        self,
        id: str,
        model: str | None,
        provider: str | None,
        usage: PiUsage,
        news: ContextNews,
        side: SideCall | None = None,
        acted: bool = True,
    ) -> None:
        self._log.response(
            id,
            model,
            input=usage.input,
            cache_read=usage.cache_read,
            cache_write=usage.cache_write,
            cache_write_hour=usage.cache_write_hour or 0,
            output=usage.output,
            acted=acted,
            terms=BillingTerms(provider),
            side=side,
            news=news,
        )

    def _received(self, id: str, message: PiMessage) -> None:
        log = self._log
        if message.role == "user":
            typed = typed_text(message)
            if skill := SKILL.match(typed):
                log.aside(id, f"/skill:{skill[1]} {typed[skill.end() :]}")
            else:
                log.prompt(id, typed)
        elif message.role == "toolResult":
            for event in self._running.pop(message.tool_call_id, ()):
                _finish(event, message, log)
        elif message.role == "bashExecution":
            log.aside(id, f"!{message.command or ''}")
        elif message.role not in _OTHER_ROLES:
            log.note_unknown(message.role)


def _finish(id: str, result: PiMessage, log: Transcript) -> None:
    text = result.text()
    if not result.is_error:
        log.finish(id, exit_code=0, output=text)
    elif text == _BLOCKED:
        log.refuse(id)
    elif code := _EXIT_CODE.search(text, max(0, len(text) - 100)):
        log.finish(id, exit_code=int(code[1]), failed=True, output=text[: code.start()])
    else:
        log.finish(id, failed=True, output=text)
